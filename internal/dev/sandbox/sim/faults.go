package sim

import "net/http"

// FaultKind is a way for a call to go wrong.
type FaultKind string

// The first five are worded by each cloud's Protocol, and do no work.
const (
	Throttled   FaultKind = "throttled"
	ServerError FaultKind = "server error"
	Denied      FaultKind = "denied"
	NotFound    FaultKind = "false not-found"
	// Unsupported is the answer of a region or partition that lacks the call.
	Unsupported FaultKind = "unsupported"
	// AnswerLost does the work, then drops the connection.
	AnswerLost FaultKind = "answer lost"
	// ErrorPage does no work and answers like a broken proxy, in HTML.
	ErrorPage FaultKind = "error page"
)

const noAnswer = 0

// Fault makes calls go wrong. With no Kind the call is served as usual, which
// leaves only the effect of Before and Rewrite.
type Fault struct {
	Kind FaultKind
	// Operation limits the fault to calls of one operation.
	Operation string
	// WritesOnly limits it to the calls that change the cloud.
	WritesOnly bool
	// Skip lets so many matching calls pass first.
	Skip int
	// Times is how many calls are hit. Zero means all.
	Times int
	// Before runs as a call is hit, under the server's lock.
	Before func()
	// Rewrite edits the answer to a call that is hit.
	Rewrite func(Response) Response
}

type armedFault struct {
	Fault
	matched, hit int
}

// Inject arms a fault until LiftFaults. The function tells how many calls it has hit.
func (s *Server) Inject(fault Fault) (hits func() int) {
	armed := &armedFault{Fault: fault}
	s.Do(func() { s.faults = append(s.faults, armed) })
	return func() (hit int) {
		s.Do(func() { hit = armed.hit })
		return hit
	}
}

// Deny refuses every call of the operations, as a missing permission would.
func (s *Server) Deny(operations ...string) {
	for _, operation := range operations {
		s.Inject(Fault{Kind: Denied, Operation: operation})
	}
}

// LiftFaults ends all faults.
func (s *Server) LiftFaults() {
	s.Do(func() { s.faults = nil })
}

func (f *armedFault) hits(operation Operation) bool {
	if f.Operation != "" && f.Operation != operation.Name || f.WritesOnly && !operation.Write {
		return false
	}
	f.matched++
	return f.matched > f.Skip && (f.Times == 0 || f.matched <= f.Skip+f.Times)
}

func (s *Server) serve(request *Request, operation Operation) Response {
	var fault Fault
	for _, armed := range s.faults {
		if armed.hits(operation) {
			fault = armed.Fault
			armed.hit++
			break
		}
	}
	if fault.Before != nil {
		fault.Before()
	}

	var response Response
	switch fault.Kind {
	case Throttled, ServerError, Denied, NotFound, Unsupported:
		response = s.protocol.Refuse(request, operation, fault.Kind)
	case AnswerLost:
		operation.Serve(request)
		response = Response{Status: noAnswer}
	case ErrorPage:
		response = Response{
			Status: http.StatusBadGateway,
			Header: http.Header{"Content-Type": {"text/html"}},
			Body:   []byte("<!DOCTYPE html>\n<html><body><h1>502 Bad Gateway</h1><hr>proxy</body></html>\n"),
		}
	default:
		response = operation.Serve(request)
	}
	if fault.Rewrite != nil {
		response = fault.Rewrite(response)
	}
	return response
}
