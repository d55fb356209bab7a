package instance

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const (
	amdVM   = "AMD_VM"
	intelVM = "INTEL_VM"
)

// platform has the API's JSON names, so that the SDK can pick its own struct for
// each of the nine types.
type platform struct {
	Type                string            `tf:"type" json:"type"`
	SecureBoot          *bool             `tf:"is_secure_boot_enabled" json:"isSecureBootEnabled,omitempty"`
	MeasuredBoot        *bool             `tf:"is_measured_boot_enabled" json:"isMeasuredBootEnabled,omitempty"`
	TPM                 *bool             `tf:"is_trusted_platform_module_enabled" json:"isTrustedPlatformModuleEnabled,omitempty"`
	MemoryEncryption    *bool             `tf:"is_memory_encryption_enabled" json:"isMemoryEncryptionEnabled,omitempty"`
	MultiThreading      *bool             `tf:"is_symmetric_multi_threading_enabled" json:"isSymmetricMultiThreadingEnabled,omitempty"`
	AccessControl       *bool             `tf:"is_access_control_service_enabled" json:"isAccessControlServiceEnabled,omitempty"`
	VirtualInstructions *bool             `tf:"are_virtual_instructions_enabled" json:"areVirtualInstructionsEnabled,omitempty"`
	IOMMU               *bool             `tf:"is_input_output_memory_management_unit_enabled" json:"isInputOutputMemoryManagementUnitEnabled,omitempty"`
	NUMANodes           string            `tf:"numa_nodes_per_socket" json:"numaNodesPerSocket,omitempty"`
	PercentageOfCores   int               `tf:"percentage_of_cores_enabled" json:"percentageOfCoresEnabled,omitempty"`
	ConfigMap           map[string]string `tf:"config_map" json:"configMap,omitempty"`
}

type launchOptions struct {
	BootVolumeType       string `tf:"boot_volume_type"`
	NetworkType          string `tf:"network_type"`
	RemoteDataVolumeType string `tf:"remote_data_volume_type"`
	Firmware             string `tf:"firmware"`
	PVEncryption         *bool  `tf:"is_pv_encryption_in_transit_enabled"`
	ConsistentNaming     *bool  `tf:"is_consistent_volume_naming_enabled"`
}

var (
	launchEncryptionPath = t.Path("is_pv_encryption_in_transit_enabled")
	encryptionPath       = t.Path("launch_options.is_pv_encryption_in_transit_enabled")
)

func platformRows() []instanceRow {
	atLaunch := func(row instanceRow) instanceRow { return row.Optional().Computed().ChangesWith("shape").Replaces() }
	// OCI may report no platform at all, and these are then off.
	protection := func(row instanceRow) instanceRow {
		return row.Optional().Computed().ChangesWith("shape").ReplacesIf("it turns on or off", byValues(flips)).Protective(turnedOff).StateOnly()
	}
	orEmpty := func(choices []string) []string { return append([]string{""}, choices...) }
	return t.Rows(
		t.Block("platform_config", "Settings of the processor and the firmware.",
			t.String("type", "The platform of the shape, in any case.").Required().SameText(strings.EqualFold).
				OneOf(amdVM, intelVM, "AMD_MILAN_BM", "AMD_MILAN_BM_GPU", "AMD_ROME_BM", "AMD_ROME_BM_GPU", "GENERIC_BM", "INTEL_ICELAKE_BM", "INTEL_SKYLAKE_BM").
				ReplacesIf("the old or the new type is bare metal", onBareMetal).
				RefusedIf("`shape` stays the same", refusePlatformWithoutShape).Updates(reconfigure),
			t.Bool("is_symmetric_multi_threading_enabled", "Whether each core runs two threads.").Optional().Computed().ChangesWith("shape").
				ReplacesIf("the type is bare metal", onBareMetal, "type").Updates(reconfigure),
			protection(t.Bool("is_secure_boot_enabled", "Whether only signed boot loaders may run.")),
			protection(t.Bool("is_measured_boot_enabled", "Whether each boot is measured.")),
			protection(t.Bool("is_trusted_platform_module_enabled", "Whether the instance has a TPM.")),
			protection(t.Bool("is_memory_encryption_enabled", "Whether memory is encrypted.")),
			onlyIf(platform.hasAMDSettings, isOn,
				atLaunch(t.Bool("is_access_control_service_enabled", "Whether PCIe devices are isolated. For AMD and generic bare metal."))),
			onlyIf(platform.hasAMDSettings, isOn,
				atLaunch(t.Bool("are_virtual_instructions_enabled", "Whether the instance can be a hypervisor. For AMD and generic bare metal."))),
			onlyIf(platform.isBareMetal, isOn,
				atLaunch(t.Bool("is_input_output_memory_management_unit_enabled", "Whether the IOMMU is on. For bare metal."))),
			onlyIf(platform.isBareMetal, nonZero[string],
				atLaunch(t.String("numa_nodes_per_socket", "The NUMA nodes of each socket. For bare metal.")).OneOf("", "NPS0", "NPS1", "NPS2", "NPS4", "NPS6")),
			onlyIf(platform.canDisableCores, nonZero[int],
				atLaunch(t.Number("percentage_of_cores_enabled", "The share of the cores that run. For bare metal without GPUs.")).Between(0, 100)),
			onlyIf(platform.isBareMetal, func(entries map[string]string) bool { return len(entries) > 0 },
				atLaunch(t.Map("config_map", "Further settings of the firmware. For bare metal."))),
		).Optional().Computed().ChangesWith("shape").ByFields(),

		t.Block("launch_options", "The hardware that the instance sees. The image sets the defaults.",
			t.String("boot_volume_type", "How the boot volume is attached.").Optional().Computed().OneOf(orEmpty(core.GetLaunchOptionsBootVolumeTypeEnumStringValues())...).
				ReplacesIf("the new value is `SCSI`, `IDE` or `VFIO`", byValues(needsLaunchForBootVolumeType)).Updates(reconfigure),
			t.String("network_type", "The kind of network card.").Optional().Computed().OneOf(orEmpty(core.GetLaunchOptionsNetworkTypeEnumStringValues())...).
				ReplacesIf("the new value is `E1000`", byValues(needsLaunchForNetworkType)).Updates(reconfigure),
			t.String("remote_data_volume_type", "How other volumes are attached.").Optional().Computed().
				OneOf(orEmpty(core.GetLaunchOptionsRemoteDataVolumeTypeEnumStringValues())...).Replaces(),
			t.String("firmware", "The firmware.").Optional().Computed().OneOf("", "BIOS", "UEFI_64").Replaces(),
			t.Bool("is_pv_encryption_in_transit_enabled", "Whether traffic to paravirtualized volumes is encrypted.").
				Optional().Computed().Protective(turnedOff).Updates(reconfigure),
			t.Bool("is_consistent_volume_naming_enabled", "Whether volumes keep their device paths.").Optional().Computed().Replaces(),
		).Optional().Computed().ByFields(),
		t.Bool("is_pv_encryption_in_transit_enabled", "The launch-time value of the argument of this name in `launch_options`.").
			Optional().Computed().Protective(turnedOff).StateOnly().
			ReplacesIf("it differs from the value in `launch_options`", contradictsLaunchOptions,
				"is_pv_encryption_in_transit_enabled", "launch_options.is_pv_encryption_in_transit_enabled"),
		t.String("launch_mode", "How the image is run, such as `PARAVIRTUALIZED`.").Computed(),
		t.String("ipxe_script", "A script that replaces the default network boot.").Optional().Computed().Replaces(),
	)
}

func flips(old, wanted *bool) bool { return values.From(old) != values.From(wanted) }

func (p platform) isBareMetal() bool { return strings.Contains(strings.ToUpper(p.Type), "_BM") }

func onBareMetal(_ context.Context, plan *planPhase) (bool, error) {
	return values.From(plan.Old.Platform).isBareMetal() || values.From(plan.New.Platform).isBareMetal(), nil
}

func (p platform) hasAMDSettings() bool {
	return p.isBareMetal() && !strings.HasPrefix(strings.ToUpper(p.Type), "INTEL")
}

func (p platform) canDisableCores() bool {
	return p.isBareMetal() && !strings.HasSuffix(strings.ToUpper(p.Type), "GPU")
}

func refusePlatformWithoutShape(_ context.Context, plan *planPhase) error {
	if plan.Changed(shapePath) || plan.Old.Platform == nil {
		return nil
	}
	return errors.New("the platform follows from the shape; change shape too, or restore the type")
}

func needsLaunchForBootVolumeType(_, wanted string) bool {
	return !slices.Contains(core.GetUpdateLaunchOptionsBootVolumeTypeEnumStringValues(), wanted)
}

func needsLaunchForNetworkType(_, wanted string) bool { return wanted == "E1000" }

func contradictsLaunchOptions(_ context.Context, plan *planPhase) (bool, error) {
	return values.From(plan.New.PVEncryption) != values.From(values.From(plan.New.LaunchOptions).PVEncryption), nil
}

func recode(from, to any) error {
	encoded, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, to)
}

func (p *platform) forLaunch() (core.LaunchInstancePlatformConfig, error) {
	if p == nil {
		return nil, nil
	}
	sent := *p
	sent.Type = strings.ToUpper(p.Type)
	var details core.LaunchInstanceDetails
	err := recode(map[string]platform{"platformConfig": sent}, &details)
	return details.PlatformConfig, err
}

func (p platform) forUpdate() core.UpdateInstancePlatformConfig {
	switch strings.ToUpper(p.Type) {
	case amdVM:
		return core.AmdVmUpdateInstancePlatformConfig{IsSymmetricMultiThreadingEnabled: p.MultiThreading}
	case intelVM:
		return core.IntelVmUpdateInstancePlatformConfig{IsSymmetricMultiThreadingEnabled: p.MultiThreading}
	default:
		return nil
	}
}

// reportedFlag leaves a flag that the answer omits as not reported, if it is stored
// as on. Otherwise it is off, so that a configured false replaces nothing.
func reportedFlag(live, stored *bool) *bool {
	if values.From(stored) {
		return live
	}
	return new(values.From(live))
}

func (p *platform) flags() []**bool {
	return []**bool{&p.SecureBoot, &p.MeasuredBoot, &p.TPM, &p.MemoryEncryption, &p.MultiThreading, &p.AccessControl, &p.VirtualInstructions, &p.IOMMU}
}

func platformOf(live core.PlatformConfig, stored platform) (*platform, error) {
	if live == nil {
		return nil, nil
	}
	p := new(platform)
	err := recode(live, p)
	storedFlags := stored.flags()
	for i, flag := range p.flags() {
		*flag = reportedFlag(*flag, *storedFlags[i])
	}
	return p, err
}

func (o *launchOptions) forLaunch() *core.LaunchOptions {
	if o == nil {
		return nil
	}
	return &core.LaunchOptions{
		BootVolumeType:                  core.LaunchOptionsBootVolumeTypeEnum(o.BootVolumeType),
		NetworkType:                     core.LaunchOptionsNetworkTypeEnum(o.NetworkType),
		RemoteDataVolumeType:            core.LaunchOptionsRemoteDataVolumeTypeEnum(o.RemoteDataVolumeType),
		Firmware:                        core.LaunchOptionsFirmwareEnum(o.Firmware),
		IsPvEncryptionInTransitEnabled:  o.PVEncryption,
		IsConsistentVolumeNamingEnabled: o.ConsistentNaming,
	}
}

func launchOptionsUpdate(old, wanted launchOptions) *core.UpdateLaunchOptions {
	return values.IfSet(core.UpdateLaunchOptions{
		BootVolumeType:                 core.UpdateLaunchOptionsBootVolumeTypeEnum(values.From(values.IfChanged(old.BootVolumeType, wanted.BootVolumeType))),
		NetworkType:                    core.UpdateLaunchOptionsNetworkTypeEnum(values.From(values.IfChanged(old.NetworkType, wanted.NetworkType))),
		IsPvEncryptionInTransitEnabled: values.IfChanged(values.From(old.PVEncryption), values.From(wanted.PVEncryption)),
	})
}

func launchOptionsOf(live *core.LaunchOptions, stored launchOptions) *launchOptions {
	if live == nil {
		return nil
	}
	return &launchOptions{
		BootVolumeType: string(live.BootVolumeType), NetworkType: string(live.NetworkType),
		RemoteDataVolumeType: string(live.RemoteDataVolumeType), Firmware: string(live.Firmware),
		PVEncryption:     reportedFlag(live.IsPvEncryptionInTransitEnabled, stored.PVEncryption),
		ConsistentNaming: reportedFlag(live.IsConsistentVolumeNamingEnabled, stored.ConsistentNaming),
	}
}

// launchEncryption returns the top-level flag, which no call reports. Right after
// the launch launch_options shows it, unless that has a value of its own.
func launchEncryption(read *readPhase, live *core.LaunchOptions) *bool {
	sent := read.Stored.PVEncryption
	if read.During != engine.AfterCreate || sent == nil || values.From(read.Stored.LaunchOptions).PVEncryption != nil {
		return sent
	}
	return reportedFlag(values.From(live).IsPvEncryptionInTransitEnabled, sent)
}
