package instance

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

const fullBaseline = "BASELINE_1_1"

type size struct {
	OCPUs              float32 `tf:"ocpus"`
	VCPUs              int     `tf:"vcpus"`
	Memory             float32 `tf:"memory_in_gbs"`
	Baseline           string  `tf:"baseline_ocpu_utilization"`
	NVMes              int     `tf:"nvmes"`
	LocalVolume        int     `tf:"local_volume_size_in_gbs"`
	ResourceManagement string  `tf:"resource_management"`

	Processor            string  `tf:"processor_description"`
	Bandwidth            float32 `tf:"networking_bandwidth_in_gbps"`
	MaxVNICs             int     `tf:"max_vnic_attachments"`
	GPUs                 int     `tf:"gpus"`
	GPUDescription       string  `tf:"gpu_description"`
	LocalDisks           int     `tf:"local_disks"`
	LocalDisksSize       float32 `tf:"local_disks_total_size_in_gbs"`
	LocalDiskDescription string  `tf:"local_disk_description"`
}

var (
	shapePath       = t.Path("shape")
	sizePath        = t.Path("shape_config")
	ocpusPath       = t.Path("shape_config.ocpus")
	vcpusPath       = t.Path("shape_config.vcpus")
	memoryPath      = t.Path("shape_config.memory_in_gbs")
	nvmesPath       = t.Path("shape_config.nvmes")
	baselinePath    = t.Path("shape_config.baseline_ocpu_utilization")
	localVolumePath = t.Path("shape_config.local_volume_size_in_gbs")
)

func shapeRows() []instanceRow {
	setting := func(row instanceRow, changesWith ...string) instanceRow {
		return row.Optional().Computed().ChangesWith(append(changesWith, "shape")...).Updates(reconfigure).
			RefusedIf("the shape has a fixed size", refuseResizingFixedShape)
	}
	outcome := func(row instanceRow) instanceRow { return row.Computed().ChangesWith("shape", "shape_config") }
	return t.Rows(
		t.String("shape", "The shape, such as `VM.Standard.E4.Flex`.").Optional().Computed().
			ReplacesIf("the old or the new shape is bare metal", byValues(involvesBareMetal)).UpdatesWhileUnknown().MustExist(shapeExists).
			RefusedIf("the new shape has a fixed size that an edit of `shape_config` contradicts", refuseSizeOfNewShape).Updates(reconfigure),
		t.Block("shape_config", "The size of a flexible shape.",
			setting(t.Number("ocpus", "The number of OCPUs."), "vcpus").AtLeast(0),
			setting(t.Number("vcpus", "The number of virtual CPUs, in place of `ocpus`."), "ocpus", "platform_config").AtLeast(0).
				Checked(vcpusFit, "ocpus", "shape"),
			setting(t.Number("memory_in_gbs", "The memory, in GB.")).AtLeast(0),
			setting(t.String("baseline_ocpu_utilization", "The share of each OCPU that a burstable instance always has.")).
				OneOf("", "BASELINE_1_8", "BASELINE_1_2", fullBaseline).SameText(sameBaseline),
			setting(t.Number("nvmes", "The number of NVMe drives of a dense I/O shape."), "ocpus", "vcpus").AtLeast(0).HiddenUpstream(),
			setting(t.Number("local_volume_size_in_gbs", "The local storage of a DenseLV shape, in GB.")).AtLeast(0),
			setting(t.String("resource_management", "How OCI manages the instance's resources.")).OneOf("", "DYNAMIC", "STATIC"),

			outcome(t.String("processor_description", "The processor.")),
			outcome(t.Number("networking_bandwidth_in_gbps", "The network's bandwidth, in Gbit/s.")),
			outcome(t.Number("max_vnic_attachments", "How many VNICs the instance can have.")),
			outcome(t.Number("gpus", "The number of GPUs.")),
			outcome(t.String("gpu_description", "The kind of GPU.")),
			outcome(t.Number("local_disks", "The number of local disks.")),
			outcome(t.Number("local_disks_total_size_in_gbs", "The size of all local disks, in GB.")),
			outcome(t.String("local_disk_description", "The kind of local disk.")),
		).Optional().Computed().ChangesWith("shape", "platform_config").ByFields(),
		outcome(t.Bool("is_cross_numa_node", "Whether the instance spans NUMA nodes.")),
	)
}

func involvesBareMetal(old, wanted string) bool {
	return strings.HasPrefix(old, "BM.") || strings.HasPrefix(wanted, "BM.")
}

func isFlexible(shape string) bool {
	return strings.Contains(shape, "Flex") || strings.Contains(shape, "Generic")
}

var processorSeries = regexp.MustCompile(`\.([AE])\d`)

// processorOf tells the makers apart: "A" is Ampere, "E" is AMD, and "" is Intel.
func processorOf(shape string) string {
	if found := processorSeries.FindStringSubmatch(shape); found != nil {
		return found[1]
	}
	return ""
}

func sameBaseline(a, b string) bool { return cmp.Or(a, fullBaseline) == cmp.Or(b, fullBaseline) }

// vcpusFit allows both counts only if they agree, since just one can be sent.
func vcpusFit(config *configPhase) error {
	wanted, perOCPU := config.Model.Size, float32(2)
	if strings.Contains(config.Model.Shape, ".A1.") {
		perOCPU = 1
	}
	switch {
	case wanted.VCPUs != 0 && wanted.OCPUs != 0 && float32(wanted.VCPUs) != perOCPU*wanted.OCPUs:
		return errors.New("contradicts ocpus; set only one of them")
	case wanted.OCPUs == 0 && wanted.VCPUs%2 != 0:
		return errors.New("must be a multiple of 2")
	}
	return nil
}

var errFixedSize = errors.New("the shape has a fixed size; remove shape_config, or choose a flexible shape")

func refuseResizingFixedShape(_ context.Context, plan *planPhase) error {
	if plan.Changed(shapePath) || isFlexible(plan.New.Shape) {
		return nil
	}
	return errFixedSize
}

func refuseSizeOfNewShape(ctx context.Context, plan *planPhase) error {
	if isFlexible(plan.New.Shape) || !plan.Configured(sizePath) || plan.Unknown(sizePath) {
		return nil
	}
	listed, err := plan.Client.ListShapes(ctx, core.ListShapesRequest{CompartmentId: &plan.Old.CompartmentID, Shape: &plan.New.Shape})
	if err != nil {
		return engine.CannotTell("Whether shape_config fits the new shape is not known: " + err.Error() + ".")
	}
	wanted := plan.New.Size
	for _, shape := range listed.Items {
		if values.From(shape.Shape) != plan.New.Shape {
			continue
		}
		for path, differs := range map[instancePath]bool{
			ocpusPath:       wanted.OCPUs != values.From(shape.Ocpus),
			vcpusPath:       float32(wanted.VCPUs) != 2*values.From(shape.Ocpus),
			memoryPath:      wanted.Memory != values.From(shape.MemoryInGBs),
			nvmesPath:       wanted.NVMes != values.From(shape.LocalDisks),
			baselinePath:    !sameBaseline(wanted.Baseline, ""),
			localVolumePath: wanted.LocalVolume != 0,
		} {
			switch {
			case differs && plan.Configured(path) && plan.Changed(path):
				return errFixedSize
			case differs && plan.Configured(path):
				// It may be there only because ignore_changes has copied it from the state.
				plan.Warn("shape_config has no effect on the new shape",
					"The shape has a fixed size, which the instance will get. Remove shape_config, unless it is under ignore_changes.")
			}
		}
	}
	return nil
}

func (s *size) forLaunch() *core.LaunchInstanceShapeConfigDetails {
	if s == nil {
		return nil
	}
	details := &core.LaunchInstanceShapeConfigDetails{
		Ocpus: values.IfSet(s.OCPUs), MemoryInGBs: values.IfSet(s.Memory), Nvmes: values.IfSet(s.NVMes), LocalVolumeSizeInGBs: values.IfSet(s.LocalVolume),
		BaselineOcpuUtilization: core.LaunchInstanceShapeConfigDetailsBaselineOcpuUtilizationEnum(s.Baseline),
		ResourceManagement:      core.LaunchInstanceShapeConfigDetailsResourceManagementEnum(s.ResourceManagement),
	}
	if s.OCPUs == 0 {
		details.Vcpus = values.IfSet(s.VCPUs)
	}
	return details
}

// sizeUpdate returns the whole size, because a value that is left out goes back
// to the shape's default. What the plan does not change stays as it is live.
func sizeUpdate(old, wanted, live size) *core.UpdateInstanceShapeConfigDetails {
	details := &core.UpdateInstanceShapeConfigDetails{
		MemoryInGBs:          values.IfSet(cmp.Or(values.ZeroIfSame(old.Memory, wanted.Memory), live.Memory, old.Memory)),
		Nvmes:                values.IfSet(oci.Merged(old.NVMes, wanted.NVMes, live.NVMes)),
		LocalVolumeSizeInGBs: values.IfSet(oci.Merged(old.LocalVolume, wanted.LocalVolume, live.LocalVolume)),
		BaselineOcpuUtilization: core.UpdateInstanceShapeConfigDetailsBaselineOcpuUtilizationEnum(
			cmp.Or(values.ZeroIfSame(old.Baseline, wanted.Baseline), live.Baseline)),
		ResourceManagement: core.UpdateInstanceShapeConfigDetailsResourceManagementEnum(
			oci.Merged(old.ResourceManagement, wanted.ResourceManagement, live.ResourceManagement)),
	}
	// Only one count can be sent. Under ignore_changes the other is known too, and stale.
	if ocpus := values.ZeroIfSame(old.OCPUs, wanted.OCPUs); ocpus == 0 && wanted.VCPUs != 0 && (wanted.VCPUs != old.VCPUs || wanted.OCPUs == 0) {
		details.Vcpus = new(oci.Merged(old.VCPUs, wanted.VCPUs, cmp.Or(live.VCPUs, old.VCPUs)))
	} else {
		details.Ocpus = values.IfSet(cmp.Or(ocpus, live.OCPUs, old.OCPUs))
	}
	return details
}

func sizeOf(live *core.InstanceShapeConfig) *size {
	if live == nil {
		return nil
	}
	return &size{
		OCPUs: values.From(live.Ocpus), VCPUs: values.From(live.Vcpus), Memory: values.From(live.MemoryInGBs),
		Baseline: string(live.BaselineOcpuUtilization), ResourceManagement: string(live.ResourceManagement),
		NVMes: values.From(live.LocalDisks), LocalVolume: values.From(live.LocalVolumeSizeInGBs),
		Processor: values.From(live.ProcessorDescription), Bandwidth: values.From(live.NetworkingBandwidthInGbps),
		MaxVNICs: values.From(live.MaxVnicAttachments), GPUs: values.From(live.Gpus), GPUDescription: values.From(live.GpuDescription),
		LocalDisks: values.From(live.LocalDisks), LocalDisksSize: values.From(live.LocalDisksTotalSizeInGBs),
		LocalDiskDescription: values.From(live.LocalDiskDescription),
	}
}
