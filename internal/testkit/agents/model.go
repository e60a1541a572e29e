package agents

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"bailiff/internal/testkit"
)

type fields = testkit.Fields

// byKey finds an Agent by its dummy key, so that one address serves them all.
var byKey sync.Map

var server = sync.OnceValue(func() *httptest.Server { return httptest.NewServer(http.HandlerFunc(serve)) })

func serve(w http.ResponseWriter, r *http.Request) {
	key := cmp.Or(r.Header.Get("X-Api-Key"), r.Header.Get("X-Goog-Api-Key"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	found, _ := byKey.Load(key)
	a, ok := found.(*Agent)
	data, err := io.ReadAll(r.Body)
	if !ok || err != nil || r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	body := gjson.ParseBytes(data)
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/v1/messages"):
		a.claude(w, r, body)
	case strings.HasSuffix(path, "/responses"):
		a.codex(w, r, body)
	case strings.HasSuffix(strings.ToLower(path), "generatecontent"):
		a.gemini(w, r, body)
	default:
		http.NotFound(w, r)
	}
}

// texts returns every string within the values, a line apiece.
func texts(values ...gjson.Result) string {
	var b strings.Builder
	var walk func(_, v gjson.Result) bool
	walk = func(_, v gjson.Result) bool {
		if v.IsObject() || v.IsArray() {
			v.ForEach(walk)
		} else if v.Str != "" {
			b.WriteString(v.Str + "\n")
		}
		return true
	}
	for _, v := range values {
		walk(v, v)
	}
	return b.String()
}

// next records a request and takes its step from the script.
func (a *Agent) next(helper bool, sent string) (reply string, c call) {
	a.mu.Lock()
	a.requests = append(a.requests, Request{helper, sent})
	script, step := &a.steps, Reply("Done.")
	if helper {
		script = &a.helperSteps
	}
	if len(*script) > 0 {
		step, *script = (*script)[0], (*script)[1:]
	}
	a.mu.Unlock()
	for step.choose != nil {
		step = step.choose(sent)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	c = step.calls[a.Launcher]
	if step.helper != nil {
		a.helperSteps = step.helper
	}
	if c.tool == "spawn_agent" {
		a.steps = append([]Step{Tool("wait_agent", fields{"timeout_ms": 120000})}, a.steps...)
	}
	return step.reply, c
}

func encode(v any) string {
	data, _ := json.Marshal(v) // scripts hold only what encodes
	return string(data)
}

func stream(w http.ResponseWriter, events ...fields) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if kind, ok := event["type"]; ok {
			_, _ = fmt.Fprintf(w, "event: %s\n", kind)
		}
		_, _ = fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

const summary = "Earlier work, summarised."

func (a *Agent) claude(w http.ResponseWriter, r *http.Request, body gjson.Result) {
	sent := texts(body.Get("messages"))
	reply, c := "<summary>"+summary+"</summary>", call{}
	if !strings.Contains(sent, "TEXT ONLY") && (body.Get("tools.0").Exists() || a.toolless()) {
		reply, c = a.next(r.Header.Get("X-Claude-Code-Agent-Id") != "", sent)
	}
	block, delta, stop := fields{"type": "text", "text": ""}, fields{"type": "text_delta", "text": reply}, "end_turn"
	if c.tool != "" {
		block = fields{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": c.tool, "input": fields{}}
		delta, stop = fields{"type": "input_json_delta", "partial_json": encode(c.input)}, "tool_use"
	}
	stream(w,
		fields{"type": "message_start", "message": fields{
			"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": body.Get("model").Str,
			"content": []any{}, "usage": fields{"input_tokens": 100, "output_tokens": 1},
		}},
		fields{"type": "content_block_start", "index": 0, "content_block": block},
		fields{"type": "content_block_delta", "index": 0, "delta": delta},
		fields{"type": "content_block_stop", "index": 0},
		fields{"type": "message_delta", "delta": fields{"stop_reason": stop}, "usage": fields{"output_tokens": 10}},
		fields{"type": "message_stop"})
}

func (a *Agent) codex(w http.ResponseWriter, r *http.Request, body gjson.Result) {
	var history []gjson.Result
	for _, item := range body.Get("input").Array() {
		if item.Get("type").Str != "additional_tools" {
			history = append(history, item)
		}
	}
	sent := texts(history...)
	reply, c := summary, call{}
	if !strings.Contains(sent, "CONTEXT CHECKPOINT COMPACTION") {
		reply, c = a.next(r.Header.Get("X-Openai-Subagent") != "", sent)
	}
	id, tokens := rand.Text(), max(100, a.Tokens.Swap(0))
	item := fields{"type": "message", "role": "assistant", "id": "msg_" + id, "content": []fields{{"type": "output_text", "text": reply}}}
	if strings.HasSuffix(c.tool, "_agent") {
		item = fields{"type": "function_call", "call_id": id, "namespace": "collaboration", "name": c.tool, "arguments": encode(c.input)}
	} else if c.tool != "" {
		item = fields{"type": "custom_tool_call", "call_id": id, "name": "exec",
			"input": "// @exec: {\"yield_time_ms\": 120000}\ntext(await tools." + c.tool + "(" + encode(c.input) + "));"}
	}
	stream(w,
		fields{"type": "response.created", "response": fields{"id": id}},
		fields{"type": "response.output_item.done", "item": item},
		fields{"type": "response.completed", "response": fields{"id": id, "usage": fields{
			"input_tokens": tokens, "output_tokens": 10, "total_tokens": tokens + 10,
		}}})
}

func (a *Agent) gemini(w http.ResponseWriter, r *http.Request, body gjson.Result) {
	streams, helper := r.URL.Query().Get("alt") == "sse", strings.Contains(body.Get("tools").Raw, `"name":"complete_task"`)
	reply, c := "<state_snapshot>"+summary+"</state_snapshot>", call{}
	if streams {
		reply, c = a.next(helper, texts(body.Get("contents")))
	}
	if helper && c.tool == "" {
		c = call{"complete_task", fields{"result": fields{"response": reply}}}
	}
	part := fields{"text": reply}
	if c.tool != "" {
		part = fields{"functionCall": fields{"name": c.tool, "args": c.input}}
	}
	answer := fields{
		"candidates":    []fields{{"content": fields{"role": "model", "parts": []fields{part}}, "finishReason": "STOP", "index": 0}},
		"usageMetadata": fields{"promptTokenCount": max(100, a.Tokens.Swap(0)), "candidatesTokenCount": 10, "totalTokenCount": 110},
	}
	if streams {
		stream(w, answer)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, encode(answer))
}

// toolless reports whether a request of Claude Code's that offers no tools is a
// turn. In a Run it is not, but the product starts launchers with their tools off.
func (a *Agent) toolless() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return !a.running
}
