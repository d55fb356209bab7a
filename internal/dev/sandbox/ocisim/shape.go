package ocisim

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// ShapeConfig is the size of an instance.
type ShapeConfig struct {
	OCPUs                float64 `json:"ocpus"`
	VCPUs                int     `json:"vcpus"`
	MemoryInGBs          float64 `json:"memoryInGBs"`
	Baseline             string  `json:"baselineOcpuUtilization,omitempty"`
	ResourceManagement   string  `json:"resourceManagement,omitempty"`
	Processor            string  `json:"processorDescription"`
	BandwidthInGbps      float64 `json:"networkingBandwidthInGbps"`
	MaxVNICAttachments   int     `json:"maxVnicAttachments"`
	GPUs                 int     `json:"gpus"`
	LocalDisks           int     `json:"localDisks"`
	LocalDisksInGBs      float64 `json:"localDisksTotalSizeInGBs,omitempty"`
	LocalDiskDescription string  `json:"localDiskDescription,omitempty"`
	LocalVolumeInGBs     int     `json:"localVolumeSizeInGBs,omitempty"`
}

type shapeDetails struct {
	OCPUs, MemoryInGBs                          *float64
	VCPUs, NVMes, LocalVolumeSizeInGBs          *int
	BaselineOcpuUtilization, ResourceManagement *string
}

type shape struct {
	processor, platform  string
	ocpus, memoryPerOCPU float64
}

const (
	milan   = "2.55 GHz AMD EPYC 7J13 (Milan)"
	iceLake = "2.6 GHz Intel Xeon Platinum 8358 (Ice Lake)"
	skylake = "2.0 GHz Intel Xeon Platinum 8167M (Skylake)"

	nvmeInGBs = 6800
)

var shapes = map[string]shape{
	"VM.Standard.E4.Flex": {milan, "AMD_VM", 1, 16},
	"VM.Standard.E5.Flex": {"2.4 GHz AMD EPYC 9J14 (Genoa)", "AMD_VM", 1, 12},
	"VM.DenseIO.E4.Flex":  {milan, "AMD_VM", 8, 16},
	"VM.DenseLV.E4.Flex":  {milan, "AMD_VM", 1, 16},
	"VM.Standard3.Flex":   {iceLake, "INTEL_VM", 1, 16},
	"VM.Standard.A1.Flex": {"3.0 GHz Ampere Altra", "", 1, 6},
	"VM.Standard2.1":      {skylake, "INTEL_VM", 1, 15},
	"VM.Standard2.2":      {skylake, "INTEL_VM", 2, 15},
	"BM.Standard.E4.128":  {milan, "AMD_MILAN_BM", 128, 16},
	"BM.Standard3.64":     {iceLake, "INTEL_ICELAKE_BM", 64, 16},
}

func (*Cloud) listShapes(in call) (sim.Response, *refusal) {
	var rows []map[string]any
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		if s := shapes[name]; in.filter("shape", name) {
			rows = append(rows, map[string]any{"shape": name, "ocpus": s.ocpus, "memoryInGBs": s.ocpus * s.memoryPerOCPU})
		}
	}
	return compartmentPage(in, rows)
}

func isBareMetal(name string) bool { return strings.HasPrefix(name, "BM.") }

// size works out a shape's configuration. A value left out is the shape's default.
func size(name string, sent *shapeDetails) (ShapeConfig, *refusal) {
	s, known := shapes[name]
	flexible, dense := strings.HasSuffix(name, ".Flex"), strings.Contains(name, "DenseIO")
	if !known {
		return ShapeConfig{}, invalid("Shape %q is not valid", name)
	}
	if flexible && sent == nil {
		return ShapeConfig{}, invalid("Shape %s requires a shapeConfig", name)
	}
	sent = cmp.Or(sent, &shapeDetails{})

	config := ShapeConfig{OCPUs: s.ocpus, Processor: s.processor}
	set(&config.OCPUs, sent.OCPUs)
	if sent.VCPUs != nil {
		config.OCPUs = float64(*sent.VCPUs) / 2
	}
	config.VCPUs, config.MemoryInGBs = int(config.OCPUs*2), config.OCPUs*s.memoryPerOCPU
	config.BandwidthInGbps, config.MaxVNICAttachments = config.OCPUs, max(2, int(config.OCPUs))
	set(&config.MemoryInGBs, sent.MemoryInGBs)
	set(&config.Baseline, sent.BaselineOcpuUtilization)
	set(&config.ResourceManagement, sent.ResourceManagement)
	set(&config.LocalVolumeInGBs, sent.LocalVolumeSizeInGBs)
	if dense {
		config.LocalDisks = 1
		set(&config.LocalDisks, sent.NVMes)
		config.LocalDisksInGBs, config.LocalDiskDescription = float64(config.LocalDisks*nvmeInGBs), "NVMe SSD"
	}

	return config, cmp.Or(
		unless(sent.OCPUs == nil || sent.VCPUs == nil, invalid("ocpus and vcpus cannot both be given")),
		unless(config.OCPUs >= 1 && config.VCPUs%2 == 0, invalid("ocpus must be a whole number, and vcpus a multiple of 2")),
		unless(config.MemoryInGBs >= config.OCPUs && config.MemoryInGBs <= 64*config.OCPUs, invalid("Memory must be 1 to 64 GB for each OCPU")),
		unless(flexible || config.OCPUs == s.ocpus && config.MemoryInGBs == s.ocpus*s.memoryPerOCPU && config.Baseline == "",
			invalid("Shape %s has a fixed size", name)),
		unless(sent.NVMes == nil || dense && *sent.NVMes > 0, invalid("nvmes is not valid for shape %s", name)),
		unless(strings.Contains(name, "DenseLV") == (sent.LocalVolumeSizeInGBs != nil),
			invalid("localVolumeSizeInGBs is required for DenseLV shapes, and valid for no other")),
		oneOf("baselineOcpuUtilization", sent.BaselineOcpuUtilization, "BASELINE_1_8", "BASELINE_1_2", "BASELINE_1_1"),
		oneOf("resourceManagement", sent.ResourceManagement, "DYNAMIC", "STATIC"),
	)
}

func oneOf(name string, sent *string, values ...string) *refusal {
	return unless(sent == nil || slices.Contains(values, *sent), invalid("%s must be one of %s", name, strings.Join(values, ", ")))
}

// PlatformConfig has the fields of its type, by their names on the wire.
type PlatformConfig map[string]any

const multiThreading = "isSymmetricMultiThreadingEnabled"

// platform lays what was sent over the defaults of a shape.
func platform(name string, sent PlatformConfig) (PlatformConfig, *refusal) {
	kind := shapes[name].platform
	if kind == "" {
		return nil, unless(sent == nil, invalid("Shape %s takes no platformConfig", name))
	}
	config := PlatformConfig{
		"type": kind, multiThreading: true, "isSecureBootEnabled": false, "isMeasuredBootEnabled": false,
		"isTrustedPlatformModuleEnabled": false, "isMemoryEncryptionEnabled": false,
	}
	if isBareMetal(name) {
		maps.Copy(config, PlatformConfig{
			"numaNodesPerSocket": "NPS1", "percentageOfCoresEnabled": 100, "configMap": nil,
			"isInputOutputMemoryManagementUnitEnabled": false,
		})
	}
	if kind == "AMD_MILAN_BM" {
		config["isAccessControlServiceEnabled"], config["areVirtualInstructionsEnabled"] = false, true
	}
	for field := range sent {
		if _, ok := config[field]; !ok || sent["type"] != kind {
			return nil, invalid("platformConfig of type %v with %s does not suit shape %s", sent["type"], field, name)
		}
	}
	maps.Copy(config, sent)
	return config, nil
}
