package instance

import (
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

// OCI gives these fields even when they are empty or off. So an answer that lacks
// one says nothing, and must cause no reboot, removal or failed create. Rows that
// can replace need no entry, unless they have EmptyIsReported.

type omissions = map[instancePath]bool

var (
	definedTagsPath      = t.Path("defined_tags")
	freeformTagsPath     = t.Path("freeform_tags")
	vnicDefinedTagsPath  = t.Path("create_vnic_details.defined_tags")
	vnicFreeformTagsPath = t.Path("create_vnic_details.freeform_tags")
	optionsPath          = t.Path("instance_options")
)

func notReportedIf(read *readPhase, all omissions) {
	for path, omitted := range all {
		if omitted {
			read.NotReported(nil, path)
		}
	}
}

func noteOmitted(read *readPhase, live core.Instance) {
	stored, size := read.Stored, values.From(live.ShapeConfig)
	notReportedIf(read, omissions{
		faultDomainPath: live.FaultDomain == nil,
		sizePath:        live.ShapeConfig == nil,
		ocpusPath:       size.Ocpus == nil,
		vcpusPath:       size.Vcpus == nil,
		memoryPath:      size.MemoryInGBs == nil,

		definedTagsPath:      live.DefinedTags == nil,
		freeformTagsPath:     live.FreeformTags == nil,
		metadataPath:         live.Metadata == nil,
		extendedMetadataPath: live.ExtendedMetadata == nil,

		encryptionPath: values.From(live.LaunchOptions).IsPvEncryptionInTransitEnabled == nil && isOn(values.From(stored.LaunchOptions).PVEncryption),
		optionsPath:    values.From(live.InstanceOptions).AreLegacyImdsEndpointsDisabled == nil && values.From(stored.Options).LegacyEndpointsDisabled,
	})
}

func noteOmittedOfVNIC(read *readPhase, live core.Vnic) {
	notReportedIf(read, omissions{
		vnicDefinedTagsPath:  live.DefinedTags == nil,
		vnicFreeformTagsPath: live.FreeformTags == nil,
		nsgIDsPath:           live.NsgIds == nil && len(values.From(read.Stored.VNIC).NSGIDs) > 0,
	})
}
