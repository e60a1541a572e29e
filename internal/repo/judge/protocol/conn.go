package protocol

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"
)

// ErrInvalid reports a line that is not the answer to the request.
var ErrInvalid = errors.New("invalid reply")

// Conn asks another process one question at a time.
type Conn struct {
	to, from *os.File
	lines    *bufio.Scanner
	id       int64
	request  []byte
}

// NewConn speaks over two pipes, which stay the caller's to close.
func NewConn(to, from *os.File) *Conn { return &Conn{to: to, from: from, lines: newScanner(from)} }

func newScanner(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 16<<10), MaxLine+1)
	return lines
}

// Call sends a request, whose params are JSON on one line, and decodes the
// reply into result, if that is not nil. The error is [ErrInvalid],
// [os.ErrDeadlineExceeded], or else means that the other side has gone.
func (c *Conn) Call(deadline time.Time, method string, params []byte, result any) error {
	c.id++
	r := strconv.AppendInt(append(c.request[:0], `{"jsonrpc":"2.0","id":`...), c.id, 10)
	r = append(append(r, `,"method":"`...), method...)
	c.request = append(append(append(r, `","params":`...), params...), "}\n"...)
	// Pipes on Windows take no deadline; no agent is run there.
	_, _ = c.to.SetWriteDeadline(deadline), c.from.SetReadDeadline(deadline)
	if _, err := c.to.Write(c.request); err != nil {
		return err
	}
	got := c.lines.Scan()
	switch err := c.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("%w: a line is longer than %d bytes", ErrInvalid, MaxLine)
	case err != nil:
		return err
	case !got:
		return io.ErrUnexpectedEOF
	}
	return decodeReply(c.lines.Bytes(), c.id, result)
}

func decodeReply(line []byte, id int64, result any) error {
	reply := struct {
		ID     int64
		Result any
		Error  *struct{ Message string }
	}{Result: result}
	switch err := json.Unmarshal(line, &reply); {
	case err != nil:
		return fmt.Errorf("%w: %w, in %s", ErrInvalid, err, line)
	case reply.Error != nil:
		return fmt.Errorf("%w: it answered with the error: %s", ErrInvalid, reply.Error.Message)
	case reply.ID != id:
		return fmt.Errorf("%w: its id is not %d, in %s", ErrInvalid, id, line)
	case result != nil && reply.Result == nil:
		return fmt.Errorf("%w: its result is null", ErrInvalid)
	}
	return nil
}

// ServeAgent answers the judge with act's moves until the input ends.
func ServeAgent(in io.Reader, out io.Writer, act func(Turn) Move) error {
	lines, replies := newScanner(in), json.NewEncoder(out)
	for lines.Scan() {
		var request struct {
			ID     int64
			Method string
			Params Turn
		}
		if err := json.Unmarshal(lines.Bytes(), &request); err != nil {
			return fmt.Errorf("reading the judge's request: %w", err)
		}
		reply := struct {
			RPC    string `json:"jsonrpc"`
			ID     int64  `json:"id"`
			Result any    `json:"result"`
		}{"2.0", request.ID, struct{}{}}
		if request.Method == "step" && len(request.Params.Legal) > 0 {
			reply.Result = act(request.Params)
		}
		if err := replies.Encode(reply); err != nil {
			return err
		}
	}
	return lines.Err()
}
