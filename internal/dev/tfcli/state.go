package tfcli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Instance is one resource instance in a state file.
type Instance struct {
	SchemaVersion int64           `json:"schema_version"`
	IndexKey      json.RawMessage `json:"index_key"`
	Status        string          `json:"status"`
	Attributes    json.RawMessage `json:"attributes"`
	Identity      json.RawMessage `json:"identity"`
	Private       []byte          `json:"private"`
}

// ReadState returns the instances in a state file, by address.
func ReadState(path string) (map[string]Instance, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var state struct {
		Resources []struct {
			Module, Type, Name string
			Instances          []Instance
		}
	}
	if err := json.Unmarshal(content, &state); err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	instances := map[string]Instance{}
	for _, resource := range state.Resources {
		for _, instance := range resource.Instances {
			address := strings.TrimPrefix(resource.Module+"."+resource.Type+"."+resource.Name, ".")
			if instance.IndexKey != nil {
				address += "[" + string(instance.IndexKey) + "]"
			}
			instances[address] = instance
		}
	}
	return instances, nil
}

// StateFile returns the path of the workspace's state.
func (w *Workspace) StateFile() string { return filepath.Join(w.Dir, "terraform.tfstate") }

var providerInState = regexp.MustCompile(`provider\[\\"[^"]*\\"\]`)

// WithProvider returns the text of a state file with every resource given to
// another provider, as `terraform state replace-provider` would.
func WithProvider(state, source string) string {
	return providerInState.ReplaceAllLiteralString(state, `provider[\"`+source+`\"]`)
}
