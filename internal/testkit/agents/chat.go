package agents

import (
	"crypto/rand"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// serveChat is the model behind OpenAI's chat completions, which many launchers can use.
func serveChat(a *Agent, w http.ResponseWriter, r *http.Request, body gjson.Result) bool {
	if !strings.HasSuffix(r.URL.Path, "/chat/completions") {
		return false
	}
	messages := body.Get("messages")
	reply, c, tokens := "<state_snapshot>"+summary+"</state_snapshot>", call{}, a.largest.Load() // a summary is of all that there was
	if (body.Get("tools.0").Exists() || a.toolless()) && !asksForSummary(messages) {
		reply, c = a.next(strings.Contains(texts(messages.Get(`#(role=="user")#.content`)), helperTask), texts(messages))
		tokens = max(100, a.Tokens.Swap(0))
		a.largest.Store(max(tokens, a.largest.Load()))
	}
	message, finish := fields{"role": "assistant", "content": reply}, "stop"
	if c.tool != "" {
		function := fields{"name": c.tool, "arguments": encode(c.input)}
		message["tool_calls"], finish = []fields{{"index": 0, "id": "call_" + rand.Text(), "type": "function", "function": function}}, "tool_calls"
	}
	id, model := rand.Text(), body.Get("model").Str
	usage := fields{"prompt_tokens": tokens, "completion_tokens": 10, "total_tokens": tokens + 10}
	answer := func(object string, choice fields) fields {
		choice["index"] = 0
		return fields{"id": id, "object": object, "created": time.Now().Unix(), "model": model, "choices": []fields{choice}, "usage": usage}
	}
	if !body.Get("stream").Bool() {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, encode(answer("chat.completion", fields{"message": message, "finish_reason": finish})))
		return true
	}
	const chunk = "chat.completion.chunk"
	stream(w, answer(chunk, fields{"delta": message}), answer(chunk, fields{"delta": fields{}, "finish_reason": finish}))
	_, _ = io.WriteString(w, "data: [DONE]\n\n")
	return true
}

// asksForSummary reports whether the launcher is compacting the history, which some do with the tools still on offer.
func asksForSummary(messages gjson.Result) bool {
	last := messages.Get("@reverse.0")
	text := texts(last)
	asks := strings.Contains(text, "<checkpoint_title>") || strings.Contains(text, "<state_snapshot>") && !strings.Contains(text, summary)
	return asks && last.Get("role").Str == "user"
}
