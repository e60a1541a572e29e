package hook

import (
	"os"
	"time"
)

func forbidCoreDumps() {}

type chunk struct {
	data []byte
	err  error
}

// pending is the read that an earlier readWithin gave up waiting for.
var pending chan chunk

// readWithin is in.Read that gives up with errQuiet. buf is no smaller than at the call that gave up.
func readWithin(in *os.File, buf []byte, wait time.Duration) (int, error) {
	if pending == nil {
		pending = make(chan chunk, 1)
		go func(done chan<- chunk, data []byte) {
			n, err := in.Read(data)
			done <- chunk{data[:n], err}
		}(pending, make([]byte, min(len(buf), 64<<10)))
	}
	select {
	case c := <-pending:
		pending = nil
		return copy(buf, c.data), c.err
	case <-time.After(wait):
		return 0, errQuiet
	}
}
