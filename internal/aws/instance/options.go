package instance

import (
	"cmp"
	"context"
	"fmt"
	"regexp"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const (
	enabled  = "enabled"
	disabled = "disabled"
)

var (
	creditsPath      = t.Path("credit_specification")
	cpuCreditsPath   = t.Path("credit_specification.cpu_credits")
	coresPath        = t.Path("cpu_options.core_count")
	threadsPath      = t.Path("cpu_options.threads_per_core")
	nestedPath       = t.Path("cpu_options.nested_virtualization")
	maintenancePath  = t.Path("maintenance_options")
	metadataPath     = t.Path("metadata_options")
	tokensPath       = t.Path("metadata_options.http_tokens")
	dnsPath          = t.Path("private_dns_name_options")
	hostnameTypePath = t.Path("private_dns_name_options.hostname_type")
)

var optionRows = t.Rows(
	t.Block("cpu_options", "The processor's layout and features.",
		t.String("amd_sev_snp", "Whether AMD SEV-SNP encrypts the memory.").
			Optional().Computed().OneOf(choices[types.AmdSevSnpSpecification]()...).SameText(sameSwitch).Replaces().Protective(fallsShortOf(enabled)),
		stopping(t.Number("core_count", "The number of cores."), setCPU).Optional().Computed().AtLeast(0).ChangesWith("instance_type"),
		stopping(t.Number("threads_per_core", "The number of threads on each core."), setCPU).Optional().Computed().AtLeast(0).ChangesWith("instance_type"),
		stopping(t.String("nested_virtualization", "Whether the instance can run virtual machines."), setCPU).
			Optional().Computed().OneOf(choices[types.NestedVirtualizationSpecification]()...).SameText(sameSwitch).ChangesWith("instance_type"),
	).Optional().Computed().ByFields(),

	t.Block("credit_specification", "How a burstable type spends CPU credits. Other types have none, and setting it for one gets a warning.",
		t.String("cpu_credits", "Whether the instance may burst beyond its credits, at a charge.").
			Optional().Computed().OneOf("standard", "unlimited", "").Updates(setCredits),
	).Optional().Computed().ByFields(),

	t.Block("enclave_options", "Nitro Enclaves.",
		t.Bool("enabled", "Whether the instance can run enclaves.").Optional().Computed().SameIf(sameEnclave).Replaces(),
	).Optional().Computed().ByFields(),

	t.Block("maintenance_options", "What EC2 does about failing hardware.",
		t.String("auto_recovery", "Whether EC2 moves the instance to sound hardware.").
			Optional().Computed().OneOf(choices[types.InstanceAutoRecoveryState]()...).Updates(setMaintenance),
	).Optional().Computed().ByFields(),

	t.Block("metadata_options", "The instance metadata service.",
		t.String("http_endpoint", "Whether the service answers.").
			Optional().Default(enabled).OneOf(choices[types.InstanceMetadataEndpointState]()...).Updates(setMetadata),
		t.String("http_protocol_ipv6", "Whether it answers over IPv6.").
			Optional().Default(disabled).OneOf(choices[types.InstanceMetadataProtocolState]()...).Updates(setMetadata),
		t.Number("http_put_response_hop_limit", "How many network hops a token may travel.").Optional().Computed().Between(1, 64).Updates(setMetadata),
		t.String("http_tokens", "Whether requests need a token, as in IMDSv2.").
			Optional().Computed().OneOf(choices[types.HttpTokensState]()...).Updates(setMetadata).Protective(fallsShortOf(types.HttpTokensStateRequired)),
		t.String("instance_metadata_tags", "Whether it serves the instance's tags.").
			Optional().Computed().OneOf(choices[types.InstanceMetadataTagsState]()...).Updates(setMetadata),
	).Optional().Computed().ByFields(),

	t.Block("private_dns_name_options", "The instance's host name within its VPC.",
		stopping(t.String("hostname_type", "Whether the name is made from the address or from the id."), setDNS).
			Optional().Computed().OneOf(choices[types.HostnameType]()...),
		t.Bool("enable_resource_name_dns_a_record", "Whether the name made from the id has an A record.").Optional().Computed().Updates(setDNSRecords),
		t.Bool("enable_resource_name_dns_aaaa_record", "Whether the name made from the id has an AAAA record.").Optional().Computed().Updates(setDNSRecords),
	).Optional().Computed().ByFields(),
)

// EC2 leaves out a processor feature that is off.
func sameSwitch(a, b string) bool { return cmp.Or(a, disabled) == cmp.Or(b, disabled) }

// fallsShortOf is the rule of a Protective row with one safe value.
func fallsShortOf[T ~string](safe T) func(*comparison) bool {
	return func(c *comparison) bool {
		actual, wanted := engine.Values[string](c)
		return wanted == string(safe) && actual != wanted
	}
}

func sameEnclave(c *comparison) bool {
	wanted := values.From(c.Wanted.Enclave).Enabled
	return wanted != nil && *wanted == values.From(values.From(c.Actual.Enclave).Enabled)
}

// ifWritten keeps ignore_changes from forcing the old type's layout on a new type.
func ifWritten[T any](update *updatePhase, path attributePath, planned T) (wanted T) {
	if update.Sets(path) {
		return planned
	}
	return wanted
}

// setCPU also follows a new type, which may have reset what is configured.
var setCPU = newStep("changing the CPU options", func(ctx context.Context, update *updatePhase) error {
	planned := values.From(update.New.CPU)
	wanted := cpuOptions{
		Cores: ifWritten(update, coresPath, planned.Cores), Threads: ifWritten(update, threadsPath, planned.Threads), Nested: ifWritten(update, nestedPath, planned.Nested),
	}
	if wanted == (cpuOptions{}) {
		return nil
	}
	// Only once the new type shows do the live options belong to it.
	live, err := await(ctx, update.Client, update.Old.ID, "the new type to show", func(live *aws.Instance) string {
		if update.Changed(typePath) && string(live.InstanceType) != update.New.Type {
			return fmt.Sprintf("the type is %s", live.InstanceType)
		}
		return wait.Done
	})
	if err != nil {
		return err
	}
	current := values.From(live.CpuOptions)
	input := ec2.ModifyInstanceCpuOptionsInput{InstanceId: &update.Old.ID}
	cores, threads := cmp.Or(wanted.Cores, values.From(current.CoreCount)), cmp.Or(wanted.Threads, values.From(current.ThreadsPerCore))
	if cores != values.From(current.CoreCount) || threads != values.From(current.ThreadsPerCore) {
		input.CoreCount, input.ThreadsPerCore = &cores, &threads
	}
	if wanted.Nested != "" && !sameSwitch(wanted.Nested, string(current.NestedVirtualization)) {
		input.NestedVirtualization = types.NestedVirtualizationSpecification(wanted.Nested)
	}
	if input.CoreCount == nil && input.NestedVirtualization == "" {
		return nil
	}
	return aws.Send(ctx, update.Client.EC2.ModifyInstanceCpuOptions, &input)
}, "ec2:ModifyInstanceCpuOptions").NeedsStop()

// The T families from T2 on are the burstable ones, so no call need ask.
var isBurstable = regexp.MustCompile(`^t[2-9]`).MatchString

func warnOfUnusedCredits(draft *draftPhase) {
	if draft.Configured(cpuCreditsPath) && draft.New.Type != "" && !isBurstable(draft.New.Type) {
		draft.Warn("cpu_credits is recorded, not sent", "instance_type is not a burstable type. The value takes effect if the type changes to one.")
	}
}

var setCredits = newStep("changing the CPU credits", func(ctx context.Context, update *updatePhase) error {
	wanted := values.From(update.New.Credits).CPUCredits
	if wanted == "" || !isBurstable(update.New.Type) || isBurstable(update.Old.Type) && !update.Changed(creditsPath) {
		return nil
	}
	out, err := aws.Call(ctx, update.Client.EC2.ModifyInstanceCreditSpecification, &ec2.ModifyInstanceCreditSpecificationInput{
		InstanceCreditSpecifications: []types.InstanceCreditSpecificationRequest{{InstanceId: &update.Old.ID, CpuCredits: &wanted}},
	})
	if failure := lists.First(values.From(out).UnsuccessfulInstanceCreditSpecifications).Error; failure != nil {
		return fmt.Errorf("ec2:ModifyInstanceCreditSpecification: %s (%s)", values.From(failure.Message), failure.Code)
	}
	return err
}, "ec2:ModifyInstanceCreditSpecification")

var setMaintenance = newStep("changing the maintenance options", func(ctx context.Context, update *updatePhase) error {
	return aws.Send(ctx, update.Client.EC2.ModifyInstanceMaintenanceOptions, &ec2.ModifyInstanceMaintenanceOptionsInput{
		InstanceId: &update.Old.ID, AutoRecovery: types.InstanceAutoRecoveryState(update.New.Maintenance.AutoRecovery),
	})
}, "ec2:ModifyInstanceMaintenanceOptions")

var setMetadata = newStep("changing the metadata options", func(ctx context.Context, update *updatePhase) error {
	old, wanted := values.From(update.Old.Metadata), update.New.Metadata
	// Not every instance takes the first two, so they go only if they change.
	err := aws.Send(ctx, update.Client.EC2.ModifyInstanceMetadataOptions, &ec2.ModifyInstanceMetadataOptionsInput{
		InstanceId:              &update.Old.ID,
		HttpProtocolIpv6:        types.InstanceMetadataProtocolState(values.ZeroIfSame(old.IPv6, wanted.IPv6)),
		InstanceMetadataTags:    types.InstanceMetadataTagsState(values.ZeroIfSame(old.Tags, wanted.Tags)),
		HttpEndpoint:            types.InstanceMetadataEndpointState(wanted.Endpoint),
		HttpPutResponseHopLimit: values.IfSet(wanted.HopLimit),
		HttpTokens:              types.HttpTokensState(wanted.Tokens),
	})
	if err != nil {
		return err
	}
	_, err = await(ctx, update.Client, update.Old.ID, "the metadata options to apply", func(live *aws.Instance) string {
		if live.StateName() == running && values.From(live.MetadataOptions).State == types.InstanceMetadataOptionsStatePending {
			return "they are pending"
		}
		return wait.Done
	})
	return err
}, "ec2:ModifyInstanceMetadataOptions")

var setDNS = newStep("changing the host name type", func(ctx context.Context, update *updatePhase) error {
	return aws.Send(ctx, update.Client.EC2.ModifyPrivateDnsNameOptions, &ec2.ModifyPrivateDnsNameOptionsInput{
		InstanceId: &update.Old.ID, PrivateDnsHostnameType: types.HostnameType(update.New.DNS.HostnameType),
	})
}, "ec2:ModifyPrivateDnsNameOptions").NeedsStop()

var setDNSRecords = newStep("changing the DNS records", func(ctx context.Context, update *updatePhase) error {
	return aws.Send(ctx, update.Client.EC2.ModifyPrivateDnsNameOptions, &ec2.ModifyPrivateDnsNameOptionsInput{
		InstanceId: &update.Old.ID, EnableResourceNameDnsARecord: update.New.DNS.A, EnableResourceNameDnsAAAARecord: update.New.DNS.AAAA,
	})
}, "ec2:ModifyPrivateDnsNameOptions")

func (m *model) launchOptions(input *ec2.RunInstancesInput) {
	cpu, metadata, dns := values.From(m.CPU), values.From(m.Metadata), values.From(m.DNS)
	input.CpuOptions = values.IfSet(types.CpuOptionsRequest{
		CoreCount: values.IfSet(cpu.Cores), ThreadsPerCore: values.IfSet(cpu.Threads),
		AmdSevSnp: types.AmdSevSnpSpecification(cpu.SEVSNP), NestedVirtualization: types.NestedVirtualizationSpecification(cpu.Nested),
	})
	input.CreditSpecification = values.IfSet(types.CreditSpecificationRequest{CpuCredits: values.IfSet(values.From(m.Credits).CPUCredits)})
	input.EnclaveOptions = values.IfSet(types.EnclaveOptionsRequest{Enabled: values.From(m.Enclave).Enabled})
	input.MaintenanceOptions = values.IfSet(types.InstanceMaintenanceOptionsRequest{AutoRecovery: types.InstanceAutoRecoveryState(values.From(m.Maintenance).AutoRecovery)})
	input.MetadataOptions = values.IfSet(types.InstanceMetadataOptionsRequest{
		HttpEndpoint: types.InstanceMetadataEndpointState(metadata.Endpoint), HttpProtocolIpv6: types.InstanceMetadataProtocolState(metadata.IPv6),
		HttpPutResponseHopLimit: values.IfSet(metadata.HopLimit), HttpTokens: types.HttpTokensState(metadata.Tokens),
		InstanceMetadataTags: types.InstanceMetadataTagsState(metadata.Tags),
	})
	input.PrivateDnsNameOptions = values.IfSet(types.PrivateDnsNameOptionsRequest{
		HostnameType: types.HostnameType(dns.HostnameType), EnableResourceNameDnsARecord: dns.A, EnableResourceNameDnsAAAARecord: dns.AAAA,
	})
}

// fitToType drops credits that the type cannot have, and completes a processor
// layout, of which EC2 takes only both halves.
func fitToType(ctx context.Context, c *aws.Client, m *model, input *ec2.RunInstancesInput) error {
	cpu := values.From(m.CPU)
	partial := (cpu.Cores == 0) != (cpu.Threads == 0)
	if !partial && input.CreditSpecification == nil {
		return nil
	}
	_, name, err := launchBasis(ctx, c, m)
	if !isBurstable(name) {
		input.CreditSpecification = nil
	}
	if err != nil || !partial {
		return err
	}
	info, err := c.TypeInfo(ctx, name)
	input.CpuOptions.CoreCount = cmp.Or(input.CpuOptions.CoreCount, values.From(info.VCpuInfo).DefaultCores)
	input.CpuOptions.ThreadsPerCore = cmp.Or(input.CpuOptions.ThreadsPerCore, values.From(info.VCpuInfo).DefaultThreadsPerCore)
	return err
}

func (m *model) reportOptions(live *aws.Instance, missing *gaps) {
	if o := live.CpuOptions; o != nil {
		m.CPU = &cpuOptions{SEVSNP: string(o.AmdSevSnp), Cores: values.From(o.CoreCount), Nested: string(o.NestedVirtualization), Threads: values.From(o.ThreadsPerCore)}
	}
	if o := live.EnclaveOptions; o != nil {
		m.Enclave = &enclaveOptions{o.Enabled}
	}
	if o := live.MaintenanceOptions; o != nil {
		m.Maintenance = &maintenanceOptions{string(o.AutoRecovery)}
	}
	if o := live.MetadataOptions; o != nil {
		m.Metadata = &metadataOptions{
			Endpoint: string(o.HttpEndpoint), IPv6: string(o.HttpProtocolIpv6), HopLimit: values.From(o.HttpPutResponseHopLimit),
			Tokens: string(o.HttpTokens), Tags: string(o.InstanceMetadataTags),
		}
	}
	if o := live.PrivateDnsNameOptions; o != nil {
		m.DNS = &dnsOptions{A: new(values.From(o.EnableResourceNameDnsARecord)), AAAA: new(values.From(o.EnableResourceNameDnsAAAARecord)), HostnameType: string(o.HostnameType)}
	}
	missing.omitted(values.From(m.CPU).Cores == 0, coresPath)
	missing.omitted(values.From(m.CPU).Threads == 0, threadsPath)
	missing.omitted(m.Maintenance == nil, maintenancePath)
	missing.omitted(m.Metadata == nil, metadataPath)
	missing.omitted(values.From(m.Metadata).Tokens == "", tokensPath)
	missing.omitted(m.DNS == nil, dnsPath)
	missing.omitted(values.From(m.DNS).HostnameType == "", hostnameTypePath)
}
