// Package models is a scripted model provider on loopback. Its streams and
// errors have the shapes that Anthropic and OpenRouter document.
package models

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// Key is the only key that the server accepts.
const Key = "dummy"

// Reply is what the server does with one prompt.
type Reply struct {
	Text       string
	Status     int    // an error in place of the stream
	RetryAfter string // with Status
	Midstream  int    // the status of an error that ends the stream
	Stop       string // the stop reason, if not the usual one
	Drop       bool   // the stream breaks off
	Hang       bool   // it never ends
}

// Server serves /v1/messages and /chat/completions.
type Server struct {
	URL     string
	mu      sync.Mutex
	prompts []string
}

// Prompts returns every prompt so far.
func (s *Server) Prompts() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.prompts)
}

// Serve answers each prompt as script says, until the test ends.
func Serve(t testing.TB, script func(prompt string) Reply) *Server {
	s := new(Server)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request, anthropic := gjson.ParseBytes(body), r.URL.Path == "/v1/messages"
		var reply Reply
		switch {
		case anthropic && r.Header.Get("X-Api-Key") != Key, !anthropic && r.Header.Get("Authorization") != "Bearer "+Key:
			reply.Status = http.StatusUnauthorized
		case anthropic && (r.Header.Get("Anthropic-Version") == "" || request.Get("max_tokens").Int() == 0),
			request.Get("model").Str == "", !request.Get("stream").Bool():
			reply.Status = http.StatusBadRequest
		default:
			prompt := request.Get("messages.0.content").Str
			s.mu.Lock()
			s.prompts = append(s.prompts, prompt)
			reply = script(prompt)
			s.mu.Unlock()
		}
		reply.send(w, anthropic)
		if reply.Hang {
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

func failure(status int, anthropic bool) string {
	if !anthropic {
		return fmt.Sprintf(`{"error":{"code":%d,"message":"Refused"},"choices":[{"index":0,"delta":{"content":""},"finish_reason":"error"}]}`, status)
	}
	kind := map[int]string{400: "invalid_request", 401: "authentication", 402: "billing", 429: "rate_limit", 500: "api", 529: "overloaded"}[status]
	return fmt.Sprintf(`{"type":"error","error":{"type":"%s_error","message":"Refused"}}`, kind)
}

func (reply Reply) send(w http.ResponseWriter, anthropic bool) {
	if reply.Status != 0 {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", reply.RetryAfter)
		w.WriteHeader(reply.Status)
		_, _ = io.WriteString(w, failure(reply.Status, anthropic))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	event := func(data string) {
		if anthropic {
			_, _ = fmt.Fprintf(w, "event: %s\n", gjson.Get(data, "type").Str)
		}
		_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
	}
	delta, stop := `{"choices":[{"index":0,"delta":{"content":%s},"finish_reason":null}],"usage":null}`, "stop"
	if anthropic {
		delta, stop = `{"type":"content_block_delta","index":1,"delta":{"type":"text_delta","text":%s}}`, "end_turn"
		event(`{"type":"message_start","message":{"id":"msg_1","role":"assistant","content":[],"usage":{"input_tokens":1000,"output_tokens":1}}}`)
		event(`{"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"Let me see."}}`)
		event(`{"type":"ping"}`)
		event(`{"type":"content_block_start","index":1,"content_block":{"type":"text","text":""}}`)
	} else {
		_, _ = io.WriteString(w, ": OPENROUTER PROCESSING\n\n")
	}
	for piece := range slices.Chunk([]rune(reply.Text), 7) {
		text, _ := json.Marshal(string(piece))
		event(fmt.Sprintf(delta, text))
	}
	if reply.Stop != "" {
		stop = reply.Stop
	}
	switch {
	case reply.Drop, reply.Hang:
	case reply.Midstream != 0:
		event(failure(reply.Midstream, anthropic))
	case anthropic:
		event(`{"type":"content_block_stop","index":1}`)
		event(`{"type":"message_delta","delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":200}}`)
		event(`{"type":"message_stop"}`)
	default:
		event(`{"choices":[{"index":0,"delta":{},"finish_reason":"` + stop + `"}]}`)
		event(`{"choices":[],"usage":{"prompt_tokens":1000,"completion_tokens":200,"cost":0.25}}`)
		event("[DONE]")
	}
}
