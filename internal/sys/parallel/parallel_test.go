package parallel

import (
	"sync/atomic"
	"testing"
)

func TestEveryItemIsDoneOnceAndKeepsItsPlace(t *testing.T) {
	for _, count := range []int{0, 1, share - 1, share, share + 1, 10*share + 3} {
		items := make([]int, count)
		for i := range items {
			items[i] = i
		}
		var calls atomic.Int64
		doubled := Map(items, func(n int) int { calls.Add(1); return 2 * n })
		if int(calls.Load()) != count || len(doubled) != count {
			t.Errorf("%d items gave %d calls and %d results", count, calls.Load(), len(doubled))
		}
		for i, n := range doubled {
			if n != 2*i {
				t.Fatalf("of %d items, place %d has %d", count, i, n)
			}
		}
	}
}
