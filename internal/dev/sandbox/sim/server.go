// Package sim is what the four simulators share: a loopback server that records
// calls, injects faults and lets pending states run their course.
package sim

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"
)

// Protocol is one cloud's API. The server calls it with its lock held, so a
// simulator needs no lock of its own.
type Protocol interface {
	// Route names the operation that a request asks for. It changes nothing.
	Route(*Request) Operation
	// Refuse words a Throttled, ServerError, Denied, NotFound or Unsupported fault as the
	// cloud would for that request.
	Refuse(*Request, Operation, FaultKind) Response
}

// Operation is a routed request.
type Operation struct {
	// Name is the API's name for the call, such as "RunInstances".
	Name string
	// Write is true for a call that changes the cloud. A sign-in does not.
	Write bool
	Serve func(*Request) Response
}

// Request is an HTTP request whose body has been read.
type Request struct {
	*http.Request
	Payload []byte
	// ID is the request id, which the answer should carry as the cloud's would.
	ID string
	// Subject is set by the simulator to the id of the instance, add-on or
	// orchestration that a write concerns, even if the call names a part of it.
	Subject string
}

// Response is an HTTP answer.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Server serves a Protocol on a loopback port. Simulators embed it.
type Server struct {
	// URL is the endpoint, as http://127.0.0.1:port.
	URL string

	protocol Protocol
	listener *httptest.Server

	mu             sync.Mutex
	calls          []Call
	requests       int
	faults         []*armedFault
	latency        time.Duration
	transitionTime time.Duration
	transitions    []transition
	servingSince   time.Time
	lastTransition time.Time
}

// Start serves protocol until Close.
func Start(protocol Protocol) *Server {
	s := &Server{protocol: protocol, transitionTime: defaultTransitionTime}
	s.listener = httptest.NewServer(s)
	s.URL = s.listener.URL
	return s
}

// Close stops the server.
func (s *Server) Close() {
	s.listener.CloseClientConnections()
	s.listener.Close()
}

// Do runs change under the server's lock, after any transitions that are due.
// It is how a test looks at a simulator's records or edits them from outside.
func (s *Server) Do(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.advance()
	change()
}

// SetLatency delays every answer.
func (s *Server) SetLatency(latency time.Duration) {
	s.Do(func() { s.latency = latency })
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	payload, err := io.ReadAll(r.Body)
	if err != nil {
		return // The client went away.
	}
	var (
		response Response
		latency  time.Duration
	)
	s.Do(func() { response, latency = s.answer(&Request{Request: r, Payload: payload}), s.latency })

	select {
	case <-time.After(latency):
	case <-r.Context().Done():
	}
	if response.Status == noAnswer {
		panic(http.ErrAbortHandler) // net/http's way to drop a connection
	}
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(response.Status)
	_, _ = w.Write(response.Body) // A client that left has no use for an error.
}

func (s *Server) answer(request *Request) Response {
	s.requests++
	request.ID = fmt.Sprintf("5a4db0c5-0000-4000-8000-%012d", s.requests)
	operation := s.protocol.Route(request)
	response := s.serve(request, operation)
	s.calls = append(s.calls, Call{
		Operation: operation.Name,
		Write:     operation.Write,
		Subject:   request.Subject,
		URL:       request.URL.RequestURI(),
		Header:    request.Header,
		Body:      string(request.Payload),
		Status:    response.Status,
		RequestID: request.ID,
		Answer:    string(response.Body),
	})
	return response
}
