package instance

import (
	"cmp"
	"errors"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

type volume struct {
	Type           string     `tf:"type"`
	VolumeID       string     `tf:"volume_id"`
	Create         *newVolume `tf:"launch_create_volume_details"`
	Device         string     `tf:"device"`
	DisplayName    string     `tf:"display_name"`
	ReadOnly       bool       `tf:"is_read_only"`
	Shareable      bool       `tf:"is_shareable"`
	UseCHAP        bool       `tf:"use_chap"`
	AutoLogin      bool       `tf:"is_agent_auto_iscsi_login_enabled"`
	EncryptionType string     `tf:"encryption_in_transit_type"`
	PVEncryption   bool       `tf:"is_pv_encryption_in_transit_enabled"`
}

type newVolume struct {
	CreationType  string `tf:"volume_creation_type"`
	Size          string `tf:"size_in_gbs"`
	VPUs          string `tf:"vpus_per_gb"`
	CompartmentID string `tf:"compartment_id"`
	DisplayName   string `tf:"display_name"`
	KMSKeyID      string `tf:"kms_key_id"`
}

func volumeRows() []instanceRow {
	required := func(row instanceRow) instanceRow { return row.Required().NeverReturned().Replaces() }
	return t.Rows(launchOnly(t.Blocks("launch_volume_attachments", "A block volume to attach at launch.",
		required(t.String("type", "How it is attached, in any case.")).SameText(strings.EqualFold).OneOf("iscsi", "paravirtualized"),
		launchOnly(t.String("volume_id", "The OCID of an existing volume.")).
			RequiredUnless("launch_create_volume_details").ConflictsWith("launch_create_volume_details").MustExist(volumeExists),
		launchOnly(t.Block("launch_create_volume_details", "A volume to create.",
			required(t.String("volume_creation_type", "How it is made, in any case.")).SameText(strings.EqualFold).OneOf("ATTRIBUTES"),
			required(t.String("size_in_gbs", "Its size, in GB.")).Valid(validVolumeSize).SameText(sameInteger),
			launchOnly(t.String("vpus_per_gb", "Its performance.")).Valid(validInteger).SameText(sameInteger),
			launchOnly(t.String("compartment_id", "Its compartment, if not the instance's.")),
			launchOnly(t.String("display_name", "Its name in the console.")).MaxLength(longestName),
			launchOnly(t.String("kms_key_id", "The Vault key that encrypts it.")),
		)),
		launchOnly(t.String("device", "The device path, such as `/dev/oracleoci/oraclevdb`.")),
		launchOnly(t.String("display_name", "The attachment's name in the console.")).MaxLength(longestName),
		launchOnly(t.Bool("is_read_only", "Whether the instance may only read.")),
		launchOnly(t.Bool("is_shareable", "Whether other instances may attach the volume too.")),
		onlyIf(volume.isISCSI, nonZero[bool], launchOnly(t.Bool("use_chap", "Whether the attachment uses CHAP. For `iscsi`."))),
		onlyIf(volume.isISCSI, nonZero[bool], launchOnly(t.Bool("is_agent_auto_iscsi_login_enabled", "Whether Oracle Cloud Agent connects the volume. For `iscsi`."))),
		onlyIf(volume.isISCSI, nonZero[string], launchOnly(t.String("encryption_in_transit_type", "How traffic is encrypted. For `iscsi`."))).
			OneOf("", "NONE", "BM_ENCRYPTION_IN_TRANSIT"),
		onlyIf(volume.isParavirtualized, nonZero[bool],
			launchOnly(t.Bool("is_pv_encryption_in_transit_enabled", "Whether traffic is encrypted. For `paravirtualized`."))),
	)))
}

func validVolumeSize(written string) error {
	if size := values.From(integer(written)); size < smallestDisk || size > largestDisk {
		return errors.New("must be a whole number from 50 to 32768")
	}
	return nil
}

func (v volume) isISCSI() bool { return strings.EqualFold(v.Type, "iscsi") }

func (v volume) isParavirtualized() bool { return !v.isISCSI() }

func (i *instance) firstVolumeID() (id string) {
	for _, v := range i.Volumes {
		id = cmp.Or(id, v.VolumeID)
	}
	return id
}

func (v volume) forLaunch() core.LaunchAttachVolumeDetails {
	var create core.LaunchCreateVolumeDetails
	if n := v.Create; n != nil {
		create = core.LaunchCreateVolumeFromAttributes{
			SizeInGBs: integer(n.Size), VpusPerGB: integer(n.VPUs),
			CompartmentId: values.IfSet(n.CompartmentID), DisplayName: values.IfSet(n.DisplayName), KmsKeyId: values.IfSet(n.KMSKeyID),
		}
	}
	if v.isISCSI() {
		return core.LaunchAttachIScsiVolumeDetails{
			VolumeId: values.IfSet(v.VolumeID), LaunchCreateVolumeDetails: create, Device: values.IfSet(v.Device),
			DisplayName: values.IfSet(v.DisplayName), IsReadOnly: values.IfSet(v.ReadOnly), IsShareable: values.IfSet(v.Shareable),
			UseChap: values.IfSet(v.UseCHAP), IsAgentAutoIscsiLoginEnabled: values.IfSet(v.AutoLogin),
			EncryptionInTransitType: core.EncryptionInTransitTypeEnum(v.EncryptionType),
		}
	}
	return core.LaunchAttachParavirtualizedVolumeDetails{
		VolumeId: values.IfSet(v.VolumeID), LaunchCreateVolumeDetails: create, Device: values.IfSet(v.Device),
		DisplayName: values.IfSet(v.DisplayName), IsReadOnly: values.IfSet(v.ReadOnly), IsShareable: values.IfSet(v.Shareable),
		IsPvEncryptionInTransitEnabled: values.IfSet(v.PVEncryption),
	}
}
