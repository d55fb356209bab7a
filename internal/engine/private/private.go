// Package private holds what the engine remembers beside a resource's
// attributes. Terraform can drop it, and the resource then counts as newly
// adopted, so no data may depend on it.
package private

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Key is where a State lies within a resource's private state.
const Key = "patched"

// State is held by released state files, so a field may be added but never
// renamed or given a new meaning.
type State struct {
	// Applied is true once one of our applies has succeeded.
	Applied bool `json:"applied,omitempty"`
	// Imported is true from an import to the first update.
	Imported bool `json:"imported,omitempty"`
	// Configured holds the addresses that our last apply saw set.
	Configured []string `json:"configured,omitempty"`
	// Unread says why the last refresh could not read an attribute, by path.
	Unread map[string]string `json:"unread,omitempty"`
	// Omitted holds the addresses whose stored values the last refresh kept,
	// although its answer had none and a plan should say so.
	Omitted []string `json:"omitted,omitempty"`
	// Foreign holds the addresses, with all keys, of items in the state that the
	// configuration did not set.
	Foreign []string `json:"foreign,omitempty"`
	// Rewritten says, by address, what the cloud made of a value of the create.
	Rewritten map[string]Rewrite `json:"rewritten,omitempty"`
	// Unverified holds the paths that no read has told of since the create.
	Unverified []string `json:"unverified,omitempty"`
	// Replacement goes from one call of a plan to the next, and is never stored.
	Replacement *Replacement `json:"replacement,omitempty"`
	// Facts are those of Remember.
	Facts map[string]string `json:"remembered,omitempty"`

	mu sync.Mutex // Cloud code reaches Facts from several goroutines.
}

// Rewrite is a value that the cloud did not keep as it was sent. Either side is
// null for a block that only the other has.
type Rewrite struct {
	Sent value.Value `json:"sent"`
	Kept value.Value `json:"kept"`
}

// Replacement is what the plan of a resource tells the plan of its successor,
// to which Terraform gives no state. Every plan leaves one, as it cannot see -replace.
type Replacement struct {
	// State is the resource in the protocol's packed form.
	State []byte `json:"state"`
	// Refusals are the reasons why this plan must not also replace.
	Refusals []string `json:"refusals,omitempty"`
}

// WasConfigured reports whether our last apply saw the address set.
func (s *State) WasConfigured(address string) bool { return slices.Contains(s.Configured, address) }

// Remember keeps a fact for cloud code.
func (s *State) Remember(key, fact string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Facts == nil {
		s.Facts = map[string]string{}
	}
	s.Facts[key] = fact
}

// Remembered returns what Remember kept, or "".
func (s *State) Remembered(key string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Facts[key]
}

// Decode takes what Encode gave.
func (s *State) Decode(encoded []byte) error {
	if encoded == nil {
		return nil
	}
	if err := json.Unmarshal(encoded, s); err != nil {
		return fmt.Errorf("reading private state: %w", err)
	}
	return nil
}

// Encode returns nil if there is nothing to remember.
func (s *State) Encode() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	encoded, _ := json.Marshal(s) // Strings and bools always encode.
	if string(encoded) == "{}" {
		return nil
	}
	return encoded
}
