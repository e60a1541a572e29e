package web

import (
	"sync"
	"time"
)

// patience is how long a page waits for something slow before it is shown without it.
const patience = 50 * time.Millisecond

// slow is something whose cost has no bound, such as an audit. It is read in
// the background, one reading at a time, and pages show the latest there is.
type slow[T any] struct {
	mu      sync.Mutex
	latest  reading[T]
	running chan struct{}
}

type reading[T any] struct {
	Value T
	Err   error
	At    time.Time // zero until there is one
}

// get returns the latest reading, having started another if that one is older than fresh.
func (s *slow[T]) get(fresh time.Duration, read func() (T, error)) reading[T] {
	s.mu.Lock()
	if s.running == nil && time.Since(s.latest.At) > fresh {
		done := make(chan struct{})
		s.running = done
		go func() {
			defer close(done)
			value, err := read()
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.running == done {
				s.latest, s.running = reading[T]{value, err, time.Now()}, nil
			}
		}()
	}
	running := s.running
	s.mu.Unlock()
	if running != nil {
		select {
		case <-running:
		case <-time.After(patience):
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.latest
}

// forget drops what was read, and what is being read.
func (s *slow[T]) forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest, s.running = reading[T]{}, nil
}
