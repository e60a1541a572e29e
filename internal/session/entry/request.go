package entry

import (
	"encoding/json"
	"strings"
)

// Request is something an agent asks of Bailiff. A sandboxed agent can reach
// neither our folder nor a socket, so `bailiff agent VERB` prints its request
// and the hook that sees the output has it carried out.
type Request struct {
	Verb string          `json:"verb"`
	Args json.RawMessage `json:"args"`
}

// Carried is a Request with the caller that the hook vouches for.
type Carried struct {
	Request
	Session string `json:"session"` // its ref
	Helper  string `json:"helper,omitempty"`
}

// RequestPrefix starts the line of output that holds a Request.
const RequestPrefix = "bailiff-request "

// MaxRequest keeps a request's line inside what every launcher passes to a hook.
const MaxRequest = 20_000

// Requests finds the requests in a command's output.
func Requests(output string) (found []Request) {
	for line := range strings.Lines(output) {
		var r Request
		if _, text, ok := strings.Cut(line, RequestPrefix); ok && json.Unmarshal([]byte(text), &r) == nil {
			found = append(found, r)
		}
	}
	return found
}
