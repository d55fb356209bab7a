package sim

import "time"

// defaultTransitionTime is long enough for a client's first poll to see a
// pending state, and short enough for its second to see the end of it.
const defaultTransitionTime = 30 * time.Millisecond

type transition struct {
	began  time.Time
	finish func()
}

// SetTransitionTime sets how long a pending state lasts, those under way too.
// A very long time freezes the cloud, and a short one thaws it again.
func (s *Server) SetTransitionTime(duration time.Duration) {
	s.Do(func() { s.transitionTime = duration })
}

// Later runs finish once the transition time has passed. It may be called only
// under the server's lock: from an operation, from Do, or from another finish.
func (s *Server) Later(finish func()) {
	s.transitions = append(s.transitions, transition{began: s.servingSince, finish: finish})
}

// Settle finishes every transition now, and those that they start.
func (s *Server) Settle() {
	s.Do(func() {
		for len(s.transitions) > 0 {
			s.finishOldest()
		}
	})
}

// LastTransition returns when a pending state last ran out.
func (s *Server) LastTransition() (ended time.Time) {
	s.Do(func() { ended = s.lastTransition })
	return ended
}

// advance finishes the transitions that are due. One that another starts counts
// from that one's end, so the cloud's pace does not depend on being polled.
func (s *Server) advance() {
	for len(s.transitions) > 0 && time.Since(s.transitions[0].began) >= s.transitionTime {
		s.servingSince = s.transitions[0].began.Add(s.transitionTime)
		s.lastTransition = s.servingSince
		s.finishOldest()
	}
	s.servingSince = time.Now()
}

func (s *Server) finishOldest() {
	oldest := s.transitions[0]
	s.transitions = s.transitions[1:]
	oldest.finish()
}
