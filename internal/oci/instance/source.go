package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const (
	fromImage      = "image"
	fromBootVolume = "bootVolume"

	smallestDisk = 50
	largestDisk  = 32768
)

type source struct {
	Type     string       `tf:"source_type"`
	ID       string       `tf:"source_id"`
	Filter   *imageFilter `tf:"instance_source_image_filter_details"`
	Size     string       `tf:"boot_volume_size_in_gbs"`
	VPUs     string       `tf:"boot_volume_vpus_per_gb"`
	KMSKeyID string       `tf:"kms_key_id"`
	Preserve bool         `tf:"is_preserve_boot_volume_enabled"`
}

type imageFilter struct {
	CompartmentID string            `tf:"compartment_id"`
	DefinedTags   map[string]string `tf:"defined_tags_filter"`
	OS            string            `tf:"operating_system"`
	OSVersion     string            `tf:"operating_system_version"`
}

func sourceRows() []instanceRow {
	const filter = "instance_source_image_filter_details"
	return t.Rows(
		t.Block("source_details", "What the instance boots from.",
			t.String("source_type", "The kind of source, in any case.").Required().SameText(strings.EqualFold).
				OneOf(fromImage, fromBootVolume).Checked(sourceFits, filter).Replaces().HiddenUpstream(),
			t.String("source_id", "The OCID of the image or the boot volume.").Optional().Computed().MustExist(sourceExists).Replaces(),
			t.Block(filter, "Picks the newest image that matches, if `source_id` is unset.",
				t.String("compartment_id", "The compartment that holds the image.").Required().NeverReturned().Replaces(),
				launchOnly(t.Map("defined_tags_filter", "The image's defined tags, keyed `Namespace.key`.")).Checked(keysLike("Namespace.key")),
				launchOnly(t.String("operating_system", "The image's operating system.")),
				launchOnly(t.String("operating_system_version", "The version of that system.")),
			).Optional().Computed().NeverReturned().Replaces(),
			t.String("boot_volume_size_in_gbs", "The boot volume's size, from 50 to 32768 GB. Growing it leaves the partitions as they are.").
				Optional().Computed().Valid(validInteger).SameText(sameInteger).RefusedIf("the volume would shrink", refuseShrinking).Updates(resizeDisk),
			t.String("boot_volume_vpus_per_gb", "The boot volume's performance: 10, 20, or 30 to 120.").
				Optional().Computed().Valid(validVPUs).SameText(sameInteger).Updates(resizeDisk),
			t.String("kms_key_id", "The Vault key that encrypts the boot volume. While it is unset, a key that was set elsewhere stays.").
				Optional().Protective(otherThanSet).Updates(rekeyDisk).HiddenUpstream(),
			t.Bool("is_preserve_boot_volume_enabled", "The same as `preserve_boot_volume`.").Optional().ObeyedByDelete(losesBootVolume).StateOnly(),
		).Optional().Computed().ByFields(),
		t.String("image", "The OCID of the image.").Optional().Computed().Deprecated("Use source_details.source_id.").
			Checked(agreesWith("source_details.source_id", (*instance).sourceImage), "source_details").MustExist(imageExists).Replaces(),
		t.String("boot_volume_id", "The OCID of the attached boot volume.").Computed(),
	)
}

func (s source) isBootVolume() bool { return strings.EqualFold(s.Type, fromBootVolume) }

func (i *instance) sourceImage() string {
	if s := values.From(i.Source); !s.isBootVolume() {
		return s.ID
	}
	return ""
}

func sourceFits(config *configPhase) error {
	if s := config.Model.Source; s.Filter != nil && s.isBootVolume() {
		return engine.NoEffect("names a boot volume, so instance_source_image_filter_details is not sent")
	}
	return nil
}

func validVPUs(written string) error {
	if vpus := values.From(integer(written)); vpus != 10 && vpus != 20 && (vpus < 30 || vpus > 120) {
		return errors.New("must be 10, 20, or from 30 to 120")
	}
	return nil
}

// checkDiskSize is for a size that will be sent. An image's own may be smaller.
func checkDiskSize(written string) error {
	if size := integer(written); size != nil && (*size < smallestDisk || *size > largestDisk) {
		return fmt.Errorf("a boot volume takes a size from %d to %d GB", smallestDisk, largestDisk)
	}
	return nil
}

func refuseShrinking(_ context.Context, plan *planPhase) error {
	old, wanted := values.From(plan.Old.Source).Size, plan.New.Source.Size
	if values.From(integer(wanted)) < values.From(integer(old)) {
		return errors.New("a boot volume cannot shrink; set it to the size in the state, or more")
	}
	return checkDiskSize(wanted)
}

func (i *instance) sourceForLaunch() core.InstanceSourceDetails {
	s := values.From(i.Source)
	switch {
	case i.Source == nil && i.Image == "":
		return nil // An instance configuration supplies the source.
	case s.isBootVolume():
		return core.InstanceSourceViaBootVolumeDetails{BootVolumeId: &s.ID}
	}
	details := core.InstanceSourceViaImageDetails{
		ImageId: values.IfSet(cmp.Or(s.ID, i.Image)), KmsKeyId: values.IfSet(s.KMSKeyID),
		BootVolumeSizeInGBs: integer(s.Size), BootVolumeVpusPerGB: integer(s.VPUs),
	}
	if f := s.Filter; f != nil {
		details.InstanceSourceImageFilterDetails = &core.InstanceSourceImageFilterDetails{
			CompartmentId: &f.CompartmentID, DefinedTagsFilter: nest(f.DefinedTags),
			OperatingSystem: values.IfSet(f.OS), OperatingSystemVersion: values.IfSet(f.OSVersion),
		}
	}
	return details
}

// sourceOf describes the source. The boot volume supplies the other rows.
func sourceOf(live core.Instance, stored source) *source {
	var read source
	switch details := live.SourceDetails.(type) {
	case core.InstanceSourceViaImageDetails:
		read = source{Type: fromImage, ID: cmp.Or(values.From(details.ImageId), values.From(live.ImageId))}
	case core.InstanceSourceViaBootVolumeDetails:
		read = source{Type: fromBootVolume, ID: values.From(details.BootVolumeId)}
	default:
		// An instance that boots from a volume has an image id too.
		if !stored.isBootVolume() {
			read = source{Type: fromImage, ID: values.From(live.ImageId)}
		}
	}
	return &read
}
