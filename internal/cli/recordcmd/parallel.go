package recordcmd

import (
	"bytes"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"

	"bailiff/record"
)

// inParallel applies do to each item on every processor, and returns the results in the items' order.
func inParallel[T, R any](items []T, do func(T) R) []R {
	const share = 64 // items that a processor takes at once
	results := make([]R, len(items))
	var taken atomic.Int64
	var all sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		all.Go(func() {
			for end := int(taken.Add(share)); end-share < len(items); end = int(taken.Add(share)) {
				for i := end - share; i < min(end, len(items)); i++ {
					results[i] = do(items[i])
				}
			}
		})
	}
	all.Wait()
	return results
}

// batchBytes is about how much of a chain is in memory at once.
const batchBytes = 1 << 20

// batches yields the wanted lines many at a time, and they stay valid. An error comes with the lines before it.
func batches(lines iter.Seq2[record.Line, error], wanted func(record.Line) bool) iter.Seq2[[]record.Line, error] {
	return func(yield func([]record.Line, error) bool) {
		var batch []record.Line
		size := 0
		flush := func(err error) bool {
			kept := make([]record.Line, 0, len(batch))
			for i, isWanted := range inParallel(batch, wanted) {
				if isWanted {
					kept = append(kept, batch[i])
				}
			}
			batch, size = batch[:0], 0
			return yield(kept, err)
		}
		for line, err := range lines {
			if err != nil {
				flush(err)
				return
			}
			line.Body = bytes.Clone(line.Body)
			batch, size = append(batch, line), size+len(line.Body)
			if size >= batchBytes && !flush(nil) {
				return
			}
		}
		flush(nil)
	}
}
