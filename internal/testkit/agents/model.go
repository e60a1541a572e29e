package agents

import (
	"cmp"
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
	if !a.driver.serve(a, w, r, gjson.ParseBytes(data)) {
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
	if step.call != nil {
		c = step.call(a.driver)
	}
	if step.helper != nil {
		a.helperSteps = step.helper
	}
	if step.helper != nil && a.driver.await.tool != "" {
		a.steps = append([]Step{Tool(a.driver.await.tool, a.driver.await.input)}, a.steps...)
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

// toolless reports whether a request that offers no tools is a
// turn. In a Run it is not, but the product starts launchers with their tools off.
func (a *Agent) toolless() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return !a.running
}
