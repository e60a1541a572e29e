// Package bigstack grows the main goroutine's stack once, while it is still shallow.
//
// Left alone the stack doubles three times in an ordinary call, and each time
// the runtime pages in the tables of every function on it: a twentieth of the
// hook's whole time. The package imports nothing, so it is initialised first.
package bigstack

var needed bool // never set: the frame is reserved on entry, and its pages stay untouched

func init() { reserve() }

//go:noinline
func reserve() byte {
	if needed {
		var frame [40 << 10]byte
		return first(frame[:])
	}
	return 0
}

//go:noinline
func first(b []byte) byte { return b[0] }
