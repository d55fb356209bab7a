package sim

import (
	"net/http"
	"slices"
)

// Call is one request that a simulator received.
type Call struct {
	Operation string
	Write     bool
	Subject   string
	URL       string
	Header    http.Header
	Body      string
	// Status is 0 if the answer was dropped.
	Status    int
	RequestID string
	Answer    string
}

// Calls is a record of calls, oldest first.
type Calls []Call

// Calls returns every call so far.
func (s *Server) Calls() Calls {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// TakeCalls returns every call so far and starts a new record.
func (s *Server) TakeCalls() Calls {
	s.mu.Lock()
	defer s.mu.Unlock()
	calls := s.calls
	s.calls = nil
	return calls
}

// Writes keeps the calls that ask for a change, refused ones too.
func (c Calls) Writes() Calls {
	return c.where(func(call Call) bool { return call.Write })
}

// Named keeps the calls of the given operations.
func (c Calls) Named(operations ...string) Calls {
	return c.where(func(call Call) bool { return slices.Contains(operations, call.Operation) })
}

// About keeps the calls that concern one of the subjects.
func (c Calls) About(subjects ...string) Calls {
	return c.where(func(call Call) bool { return slices.Contains(subjects, call.Subject) })
}

// Operations returns the operation of each call.
func (c Calls) Operations() []string {
	var names []string
	for _, call := range c {
		names = append(names, call.Operation)
	}
	return names
}

func (c Calls) where(keep func(Call) bool) Calls {
	return slices.DeleteFunc(slices.Clone(c), func(call Call) bool { return !keep(call) })
}
