package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// The protocol's answers to a line that is no message. Neither can say which request it was.
const (
	notJSON    = `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"the line is not JSON"}}` + "\n"
	notMessage = `{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"the line is not a JSON-RPC message"}}` + "\n"
)

// messagesOnly passes on the lines of in that are messages, and answers any other with an error. The SDK would hang up.
func messagesOnly(in io.Reader, answers io.Writer) io.ReadCloser {
	messages, pass := io.Pipe()
	go func() {
		lines := bufio.NewReader(in)
		for {
			line, err := lines.ReadBytes('\n')
			line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
			if refusal := refusalOf(line); refusal != "" {
				_, _ = io.WriteString(answers, refusal) // the next real answer meets the same failure
			} else if len(line) > 0 {
				_, _ = pass.Write(append(line, '\n')) // it fails only once the server has stopped
			}
			if err != nil {
				pass.CloseWithError(err)
				return
			}
		}
	}()
	return messages
}

func refusalOf(line []byte) string {
	if len(line) == 0 {
		return ""
	}
	if !json.Valid(line) {
		return notJSON
	}
	if _, err := jsonrpc.DecodeMessage(line); err != nil {
		return notMessage
	}
	return ""
}

// lineWriter keeps the lines of two writers apart.
type lineWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *lineWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(line)
}

// Close leaves the stream open, since it is the caller's.
func (*lineWriter) Close() error { return nil }
