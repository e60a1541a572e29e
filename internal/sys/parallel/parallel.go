// Package parallel spreads a loop over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// share is how many items a processor takes at once. A loop that is no longer than that starts no goroutine.
const share = 64

// Each calls do for every item, in no order, and returns once all are done.
func Each[T any](items []T, do func(i int, item T)) {
	var taken atomic.Int64
	work := func() {
		for end := int(taken.Add(share)); end-share < len(items); end = int(taken.Add(share)) {
			for i := end - share; i < min(end, len(items)); i++ {
				do(i, items[i])
			}
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, (len(items)-1)/share) {
		others.Go(work)
	}
	work()
	others.Wait()
}

// Map returns what do gives for each item, in the items' order.
func Map[T, R any](items []T, do func(T) R) []R {
	results := make([]R, len(items))
	Each(items, func(i int, item T) { results[i] = do(item) })
	return results
}
