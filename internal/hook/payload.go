package hook

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"
)

const (
	maxPayload  = 128 << 20
	payloadWait = 4 * time.Second // for a launcher that has gone quiet with half a payload sent
	pause       = 10 * time.Millisecond
)

var errQuiet = errors.New("the launcher did not finish sending its payload")

// readPayload reads to the end of in or, if the launcher leaves it open, of one JSON value.
func readPayload(in *os.File) (string, error) {
	buf := make([]byte, 0, 8<<10)
	text := func() string { return unsafe.String(unsafe.SliceData(buf), len(buf)) } // what was read is never written again
	for wait := pause; ; {
		if len(buf) == cap(buf) {
			buf = slices.Grow(buf, min(7*len(buf), maxPayload+1-len(buf)))
		}
		n, err := readWithin(in, buf[len(buf):cap(buf)], wait)
		buf = buf[:len(buf)+n]
		switch {
		case len(buf) > maxPayload:
			return "", fmt.Errorf("the payload is over the limit of %d MB", maxPayload>>20)
		case errors.Is(err, io.EOF), errors.Is(err, errQuiet) && gjson.Valid(text()):
			return text(), nil
		case errors.Is(err, errQuiet) && wait == pause:
			wait = payloadWait
		case err != nil:
			return "", err
		default:
			wait = pause
		}
	}
}
