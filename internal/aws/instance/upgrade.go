package instance

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
)

func refuseFlatState(map[string]json.RawMessage) error {
	return errors.New("this state is too old to read. Run `terraform apply -refresh-only` with the hashicorp/aws provider first, " +
		"or remove the resource from the state and import it")
}

// moveCPUOptions moves the two top-level CPU attributes of version 1 into their
// block, where it lacks them.
func moveCPUOptions(attributes map[string]json.RawMessage) error {
	type block struct {
		SEVSNP  string `json:"amd_sev_snp"`
		Cores   int    `json:"core_count"`
		Threads int    `json:"threads_per_core"`
	}
	var (
		blocks []block
		flat   block
		err    error
	)
	for name, target := range map[string]any{"cpu_options": &blocks, "cpu_core_count": &flat.Cores, "cpu_threads_per_core": &flat.Threads} {
		if stored, ok := attributes[name]; ok {
			err = errors.Join(err, json.Unmarshal(stored, target))
		}
	}
	if err != nil || flat == (block{}) {
		return err
	}
	nested := lists.First(blocks)
	nested.Cores, nested.Threads = cmp.Or(nested.Cores, flat.Cores), cmp.Or(nested.Threads, flat.Threads)
	attributes["cpu_options"], err = json.Marshal([]block{nested})
	return err
}
