package store

import (
	"context"
	"sync"
	"time"
)

const (
	maxGroup     = 4096
	groupTimeout = time.Minute
)

// Group lets concurrent callers share a transaction. Whoever arrives while one
// is under way joins the next, so a lone caller never waits for company and a
// crowd pays for one sync between them.
type Group[T any] struct {
	// Run handles the jobs of one group, leaving each one's result in it.
	Run func(ctx context.Context, jobs []T) error

	mu      sync.Mutex
	waiting []*round[T]
	busy    bool
}

type round[T any] struct {
	jobs []T
	done chan struct{}
	err  error
}

// Do adds job to the next group and waits for it. If ctx ends first, the job may still run.
func (g *Group[T]) Do(ctx context.Context, job T) error {
	g.mu.Lock()
	if n := len(g.waiting); n == 0 || len(g.waiting[n-1].jobs) == maxGroup {
		g.waiting = append(g.waiting, &round[T]{done: make(chan struct{})})
	}
	r := g.waiting[len(g.waiting)-1]
	r.jobs = append(r.jobs, job)
	if !g.busy {
		g.busy = true
		go g.drain()
	}
	g.mu.Unlock()
	select {
	case <-r.done:
		return r.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g *Group[T]) drain() {
	for r := g.next(); r != nil; r = g.next() {
		ctx, cancel := context.WithTimeout(context.Background(), groupTimeout)
		r.err = g.Run(ctx, r.jobs)
		cancel()
		close(r.done)
	}
}

func (g *Group[T]) next() *round[T] {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.busy = len(g.waiting) > 0
	if !g.busy {
		return nil
	}
	r := g.waiting[0]
	g.waiting[0], g.waiting = nil, g.waiting[1:]
	return r
}
