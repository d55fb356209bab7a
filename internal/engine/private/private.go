// Package private holds what the engine remembers beside a resource's
// attributes. Terraform can drop it, and the resource then counts as newly
// adopted, so no data may depend on it.
package private

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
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
	// Facts are those of Remember.
	Facts map[string]string `json:"remembered,omitempty"`

	mu sync.Mutex // Cloud code reaches Facts from several goroutines.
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
