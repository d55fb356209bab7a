package instance

import (
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

type agent struct {
	MonitoringDisabled bool     `tf:"is_monitoring_disabled"`
	ManagementDisabled bool     `tf:"is_management_disabled"`
	AllPluginsDisabled bool     `tf:"are_all_plugins_disabled"`
	Plugins            []plugin `tf:"plugins_config"`
}

type plugin struct {
	Name         string `tf:"name"`
	DesiredState string `tf:"desired_state"`
}

type availability struct {
	LiveMigration  *bool  `tf:"is_live_migration_preferred"`
	RecoveryAction string `tf:"recovery_action"`
}

type instanceOptions struct {
	LegacyEndpointsDisabled bool `tf:"are_legacy_imds_endpoints_disabled"`
}

type license struct {
	Type        string `tf:"type"`
	LicenseType string `tf:"license_type"`
	OSVersion   string `tf:"os_version"`
}

func optionRows() []instanceRow {
	option := func(row instanceRow) instanceRow { return row.Optional().Computed().Updates(editInstance) }
	group := func(row instanceRow) instanceRow { return row.Optional().Computed().ByFields() }
	return t.Rows(
		group(t.Block("agent_config", "Settings of Oracle Cloud Agent.",
			option(t.Bool("is_monitoring_disabled", "Whether the monitoring plugins are off.")),
			option(t.Bool("is_management_disabled", "Whether the management plugins are off.")),
			option(t.Bool("are_all_plugins_disabled", "Whether every plugin is off.")),
			option(t.Blocks("plugins_config", "The wanted state of one plugin.",
				t.String("name", "The plugin's name.").Required().Updates(editInstance),
				t.String("desired_state", "Whether it runs.").Required().OneOf("ENABLED", "DISABLED").Updates(editInstance),
			)).KeyedBy("name").ClearedBy(engine.EmptyValueOrRemoval),
		)),
		group(t.Block("availability_config", "What maintenance of the host does to the instance.",
			option(t.Bool("is_live_migration_preferred", "Whether to move the instance while it runs. If never set, OCI chooses.")),
			option(t.String("recovery_action", "Its power state afterwards.")).OneOf("", "RESTORE_INSTANCE", "STOP_INSTANCE"),
		)),
		group(t.Block("instance_options", "Settings of the metadata service.",
			option(t.Bool("are_legacy_imds_endpoints_disabled", "Whether version 1 of the service is off.")).Protective(allowsLegacyEndpoints),
		)),
		// Oracle does not say that a new licence needs no reboot, so it shares the call that may cause one.
		group(t.Block("licensing_configs", "The licence of a Windows image.",
			t.String("type", "The operating system, in any case.").Required().SameText(strings.EqualFold).OneOf("WINDOWS").Updates(reconfigure),
			t.String("license_type", "Who supplies the licence.").Optional().Computed().
				OneOf("", "OCI_PROVIDED", "BRING_YOUR_OWN_LICENSE").Updates(reconfigure),
			t.String("os_version", "The version that is licensed.").Computed(),
		)),
		option(t.Bool("is_ai_enterprise_enabled", "Whether NVIDIA AI Enterprise is on.")),
	)
}

func allowsLegacyEndpoints(c *comparison) bool {
	actual, wanted := engine.Values[bool](c)
	return wanted && !actual
}

func pluginsToSend(plugins []plugin) []core.InstanceAgentPluginConfigDetails {
	sent := make([]core.InstanceAgentPluginConfigDetails, len(plugins))
	for i, p := range plugins {
		sent[i] = core.InstanceAgentPluginConfigDetails{Name: &p.Name, DesiredState: core.InstanceAgentPluginConfigDetailsDesiredStateEnum(p.DesiredState)}
	}
	return sent
}

func (a *agent) forLaunch() *core.LaunchInstanceAgentConfigDetails {
	if a == nil {
		return nil
	}
	return &core.LaunchInstanceAgentConfigDetails{
		IsMonitoringDisabled: values.IfSet(a.MonitoringDisabled), IsManagementDisabled: values.IfSet(a.ManagementDisabled),
		AreAllPluginsDisabled: values.IfSet(a.AllPluginsDisabled), PluginsConfig: pluginsToSend(a.Plugins),
	}
}

func agentUpdate(old, wanted, live agent) *core.UpdateInstanceAgentConfigDetails {
	details := &core.UpdateInstanceAgentConfigDetails{
		IsMonitoringDisabled:  values.IfChanged(old.MonitoringDisabled, wanted.MonitoringDisabled),
		IsManagementDisabled:  values.IfChanged(old.ManagementDisabled, wanted.ManagementDisabled),
		AreAllPluginsDisabled: values.IfChanged(old.AllPluginsDisabled, wanted.AllPluginsDisabled),
	}
	if !slices.Equal(old.Plugins, wanted.Plugins) {
		details.PluginsConfig = pluginsToSend(oci.MergedList(old.Plugins, wanted.Plugins, live.Plugins, func(p plugin) string { return p.Name }))
	}
	return details
}

func agentOf(live *core.InstanceAgentConfig) *agent {
	if live == nil {
		return nil
	}
	read := &agent{
		MonitoringDisabled: values.From(live.IsMonitoringDisabled), ManagementDisabled: values.From(live.IsManagementDisabled),
		AllPluginsDisabled: values.From(live.AreAllPluginsDisabled),
	}
	for _, p := range live.PluginsConfig {
		read.Plugins = append(read.Plugins, plugin{values.From(p.Name), string(p.DesiredState)})
	}
	return read
}

func (a availability) forLaunch() *core.LaunchInstanceAvailabilityConfigDetails {
	return values.IfSet(core.LaunchInstanceAvailabilityConfigDetails{
		IsLiveMigrationPreferred: a.LiveMigration,
		RecoveryAction:           core.LaunchInstanceAvailabilityConfigDetailsRecoveryActionEnum(a.RecoveryAction),
	})
}

var liveMigrationPath = t.Path("availability_config.is_live_migration_preferred")

func availabilityUpdate(update *updatePhase) *core.UpdateInstanceAvailabilityConfigDetails {
	old, wanted := values.From(update.Old.Availability), values.From(update.New.Availability)
	details := core.UpdateInstanceAvailabilityConfigDetails{
		RecoveryAction: core.UpdateInstanceAvailabilityConfigDetailsRecoveryActionEnum(values.From(values.IfChanged(old.RecoveryAction, wanted.RecoveryAction))),
	}
	if update.Changed(liveMigrationPath) {
		details.IsLiveMigrationPreferred = wanted.LiveMigration
	}
	return values.IfSet(details)
}

func availabilityOf(live *core.InstanceAvailabilityConfig) *availability {
	if live == nil {
		return nil
	}
	return &availability{LiveMigration: live.IsLiveMigrationPreferred, RecoveryAction: string(live.RecoveryAction)}
}

func optionsUpdate(old, wanted instanceOptions) *core.InstanceOptions {
	return values.IfSet(core.InstanceOptions{AreLegacyImdsEndpointsDisabled: values.IfChanged(old.LegacyEndpointsDisabled, wanted.LegacyEndpointsDisabled)})
}

func (o *instanceOptions) forLaunch() *core.InstanceOptions {
	if o == nil {
		return nil
	}
	return &core.InstanceOptions{AreLegacyImdsEndpointsDisabled: &o.LegacyEndpointsDisabled}
}

func optionsOf(live *core.InstanceOptions) *instanceOptions {
	if live == nil {
		return nil
	}
	return &instanceOptions{values.From(live.AreLegacyImdsEndpointsDisabled)}
}

func (l *license) forLaunch() []core.LaunchInstanceLicensingConfig {
	if l == nil {
		return nil
	}
	return []core.LaunchInstanceLicensingConfig{
		core.LaunchInstanceWindowsLicensingConfig{LicenseType: core.LaunchInstanceLicensingConfigLicenseTypeEnum(l.LicenseType)},
	}
}

func (l license) forUpdate() []core.UpdateInstanceLicensingConfig {
	return []core.UpdateInstanceLicensingConfig{
		core.UpdateInstanceWindowsLicensingConfig{LicenseType: core.UpdateInstanceLicensingConfigLicenseTypeEnum(l.LicenseType)},
	}
}

func licenseOf(live []core.LicensingConfig) *license {
	if len(live) == 0 {
		return nil
	}
	return &license{Type: string(live[0].Type), LicenseType: string(live[0].LicenseType), OSVersion: values.From(live[0].OsVersion)}
}
