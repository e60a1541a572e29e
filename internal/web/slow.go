package web

import (
	"sync"
	"time"
)

const (
	// patience is how long a page waits for something slow before it is shown without it.
	patience = 50 * time.Millisecond
	// staleAfter is well over the second after which a waiting page asks again, so that it stops asking.
	staleAfter = 5 * time.Second
)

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
	// Pending says that a page should ask again: there is none yet, or it is old and another is on its way.
	Pending bool
}

// start begins another reading if the latest is older than fresh. What it
// returns gives the latest, having waited for that one until patience ran out.
func (s *slow[T]) start(fresh time.Duration, read func() (T, error)) func() reading[T] {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running == nil && time.Since(s.latest.At) >= fresh {
		done := make(chan struct{})
		s.running = done
		go func() {
			defer close(done)
			value, err := read()
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.running == done {
				s.latest, s.running = reading[T]{Value: value, Err: err, At: time.Now()}, nil
			}
		}()
	}
	running, deadline := s.running, time.Now().Add(patience)
	return func() reading[T] {
		if running != nil {
			select {
			case <-running:
			case <-time.After(time.Until(deadline)):
			}
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		latest := s.latest
		latest.Pending = latest.At.IsZero() || s.running != nil && time.Since(latest.At) > fresh+staleAfter
		return latest
	}
}

// forget drops what was read, and what is being read.
func (s *slow[T]) forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest, s.running = reading[T]{}, nil
}
