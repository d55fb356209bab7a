package instance

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// The state has room for one instance. Where the replicants disagree it shows the
// value that has strayed, so that the plan has an update, which reaches them all.

// trait is an argument that an update can give every replicant.
type trait struct {
	path engine.Path[model]
	// key tells several of one path apart.
	key  string
	of   func(*model) string
	take func(to, from *model)
}

func field[T any](path engine.Path[model], at func(*model) *T) trait {
	return trait{
		path: path,
		of:   func(m *model) string { return fmt.Sprintf("(%v)", *at(m)) },
		take: func(to, from *model) { *at(to) = *at(from) },
	}
}

func (tr trait) comparedBy(of func(*model) string) trait {
	tr.of = of
	return tr
}

// wantedKey is for the value that the replicants should share, while they do not.
func (tr trait) wantedKey() string {
	return strings.TrimSpace("replicants " + tr.path.String() + " " + tr.key)
}

var numbers = regexp.MustCompile(`^(\d+-)+|(-\d+)+$`)

var commonTraits = []trait{
	field(namePath, func(m *model) *string { return &m.Name }).
		comparedBy(func(m *model) string { return numbers.ReplaceAllString(m.Name, "") }),
	field(t.Path("pi_memory"), func(m *model) *float64 { return &m.Memory }),
	field(processorsPath, func(m *model) *float64 { return &m.Processors }),
	field(processorTypePath, func(m *model) *string { return &m.ProcessorType }),
	field(coresPath, func(m *model) *int64 { return &m.Cores }),
	field(sapProfilePath, func(m *model) *string { return &m.SAPProfile }),
	field(t.Path("pi_preferred_processor_compatibility_mode"), func(m *model) *string { return &m.ProcessorMode }),
	field(placementGroupPath, func(m *model) *string { return &m.PlacementGroup }),
	field(t.Path("pi_pin_policy"), func(m *model) *string { return &m.PinPolicy }),
	field(remoteRestartPath, func(m *model) **bool { return &m.RemoteRestart }).
		comparedBy(func(m *model) string { return fmt.Sprint(values.From(m.RemoteRestart)) }),
	field(storageTypePath, func(m *model) *string { return &m.StorageType }),
	field(t.Path("pi_storage_pool_affinity"), func(m *model) *bool { return &m.OnePool }),
	field(t.Path("pi_ibmi_css"), func(m *model) *bool { return &m.CSS }),
	field(t.Path("pi_ibmi_pha"), func(m *model) *bool { return &m.PHA }),
	field(t.Path("pi_ibmi_rds_users"), func(m *model) *int64 { return &m.RDSUsers }),
	field(capacityPath, func(m *model) *int64 { return &m.RepositoryCapacity }),
	field(metadataPath, func(m *model) **metadataService { return &m.Metadata }).
		comparedBy(func(m *model) string { return fmt.Sprint(values.From(m.Metadata).Enabled) }),
	field(profilePath, func(m *model) **trustedProfile { return &m.Profile }).
		comparedBy(func(m *model) string { return fmt.Sprint(m.profileTarget()) }),
	field(tagsPath, func(m *model) *[]string { return &m.Tags }).
		comparedBy(func(m *model) string {
			return fmt.Sprint(slices.Sorted(slices.Values(lists.Map(m.Tags, strings.ToLower))))
		}),
}

// traitsOf adds the security group of each interface, which its MAC names.
func traitsOf(m *model) []trait {
	traits := slices.Clone(commonTraits)
	for _, block := range m.Networks {
		groups := field(securityGroupsPath, func(m *model) *[]string {
			if i := slices.IndexFunc(m.Networks, func(n network) bool { return n.MAC == block.MAC }); i >= 0 {
				return &m.Networks[i].SecurityGroups
			}
			return new([]string)
		})
		if groups.key = block.MAC; !block.isNew() {
			traits = append(traits, groups)
		}
	}
	return traits
}

// showReplicants makes the first of the models stand for them all.
func showReplicants(read *read, servers []*server, described []*model) {
	m := described[0]
	if _, ids := m.splitID(); m.Replicants > len(ids) {
		read.Warn("some replicants are not managed", "The id names fewer instances than pi_replicants, so updates and deletes miss the others. "+
			"Remove the resource from the state, and import it with the id of every replicant.")
	}
	for i, other := range described[1:] {
		m.keepWhatIsShared(read.Stored, servers[i+1], other)
	}
	for _, tr := range traitsOf(read.Stored) {
		if !slices.ContainsFunc(described, func(other *model) bool { return tr.of(other) != tr.of(m) }) {
			if read.Remembered(tr.wantedKey()) != "" {
				read.Remember(tr.wantedKey(), "")
			}
			continue
		}
		// Once the state shows the stray value, it no longer tells which one that is.
		if read.Remembered(tr.wantedKey()) == "" {
			read.Remember(tr.wantedKey(), tr.of(read.Stored))
		}
		stray, _ := lists.Find(described, func(other *model) bool { return tr.of(other) != read.Remembered(tr.wantedKey()) })
		tr.take(m, stray)
		if read.During == engine.InRefresh {
			read.Warn("the replicants differ in "+tr.path.String(), fmt.Sprintf("The state shows the value of replicant %s. "+
				"An update of that argument reaches every replicant.", stray.InstanceID))
		}
	}
}

// keepWhatIsShared drops the attachments that another replicant lacks, for the plan
// to add again, and narrows the range of a live resize to what suits that one too.
func (m *model) keepWhatIsShared(stored *model, s *server, other *model) {
	m.Volumes = slices.DeleteFunc(m.Volumes, func(id string) bool { return !slices.Contains(other.Volumes, id) })
	m.VPMEM = slices.DeleteFunc(m.VPMEM, func(volume vpmemVolume) bool { return !s.hasVPMEM(volume) })
	if other.Serial == nil {
		m.Serial = nil
	}

	tracked := slices.DeleteFunc(slices.Clone(stored.Networks), network.isNew)
	other.Networks = nil
	for i, n := range s.interfaces(m, tracked) {
		if n == nil {
			m.Networks = slices.DeleteFunc(m.Networks, func(block network) bool { return block.MAC == tracked[i].MAC })
			continue
		}
		other.Networks = append(other.Networks, network{MAC: tracked[i].MAC, SecurityGroups: n.NetworkSecurityGroupIDs})
	}

	m.MinMemory, m.MaxMemory = max(m.MinMemory, other.MinMemory), min(m.MaxMemory, other.MaxMemory)
	m.MinProcessors, m.MaxProcessors = max(m.MinProcessors, other.MinProcessors), min(m.MaxProcessors, other.MaxProcessors)
	m.MinCores, m.MaxCores = max(m.MinCores, other.MinCores), min(m.MaxCores, other.MaxCores)
	if m.Health == healthy {
		m.Health = other.Health
	}
}

// rememberWanted lets a read tell which replicants a failed update has not reached.
func rememberWanted(update *update) {
	for _, tr := range traitsOf(update.New) {
		if update.Old.replicated() && update.Changed(tr.path) {
			update.Remember(tr.wantedKey(), tr.of(update.New))
		}
	}
}

// A replicant that was deleted from outside lowers pi_replicants in the state, and
// stays in the id. That is no cause to replace the others.
func asksForANewCount(_ context.Context, plan *plan) (bool, error) {
	_, ids := plan.Old.splitID()
	return plan.New.Replicants < plan.Old.Replicants || plan.New.Replicants > len(ids), nil
}

func refuseMissingReplicants(_ context.Context, plan *plan) error {
	_, ids := plan.Old.splitID()
	return fmt.Errorf("%d of the %d replicants in the id no longer exist, and the cloud cannot add one to a set. The others are "+
		"not replaced for that. To finish a destroy, pass -refresh=false to it. Otherwise "+
		"either lower it to %d, and give what is missing a resource of its own; or create that in the cloud, run "+
		"`terraform state rm`, and import the resource with every id", len(ids)-plan.Old.Replicants, len(ids), plan.Old.Replicants)
}
