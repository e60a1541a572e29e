package opencode

import (
	"bytes"
	"cmp"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
)

func (adapter) Headless(job launcher.Job) (args, env []string, err error) {
	permission := `{"*":"deny"}`
	if job.Tools {
		permission = `{"bash":"allow","edit":"allow"}`
	}
	return []string{"run", "--format=json"}, []string{"OPENCODE_PERMISSION=" + permission}, nil
}

func (adapter) ReadRun(printed []byte) (r launcher.Outcome) {
	for line := range bytes.Lines(printed) {
		e := gjson.ParseBytes(line)
		r.Session = cmp.Or(r.Session, e.Get("sessionID").Str)
		switch e.Get("type").Str {
		case "step_start":
			r.Reply = ""
		case "text":
			r.Reply += e.Get("part.text").Str
		case "step_finish":
			tokens := e.Get("part.tokens")
			r.InputTokens += tokens.Get("input").Int() + tokens.Get("cache.read").Int() + tokens.Get("cache.write").Int()
			r.OutputTokens += tokens.Get("output").Int() + tokens.Get("reasoning").Int()
			r.USD += e.Get("part.cost").Num
			r.Priced = r.USD > 0 // it says 0 for a model whose price it does not know
		case "error":
			r.Failure = cmp.Or(e.Get("error.data.message").Str, e.Get("error.name").Str, "the run failed")
		}
	}
	return r
}
