package recordcmd

import (
	"bytes"
	"iter"

	"bailiff/internal/sys/parallel"
	"bailiff/record"
)

// batchBytes is about how much of a chain is in memory at once.
const batchBytes = 1 << 20

// batches yields the wanted lines many at a time, and they stay valid. An error comes with the lines before it.
func batches(lines iter.Seq2[record.Line, error], wanted func(record.Line) bool) iter.Seq2[[]record.Line, error] {
	return func(yield func([]record.Line, error) bool) {
		var batch []record.Line
		size := 0
		flush := func(err error) bool {
			kept := make([]record.Line, 0, len(batch))
			for i, isWanted := range parallel.Map(batch, wanted) {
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
