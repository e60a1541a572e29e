package claude

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
)

func (adapter) Headless(job launcher.Job) (args, env []string, err error) {
	args = []string{"--print", "--output-format=stream-json", "--verbose"}
	if job.MaxUSD > 0 {
		args = append(args, "--max-budget-usd="+strconv.FormatFloat(job.MaxUSD, 'f', -1, 64))
	}
	if !job.Tools {
		return append(args, "--strict-mcp-config", "--tools", ""), nil, nil
	}
	return append(args, "--permission-mode=acceptEdits", "--allowedTools=Bash"), nil, nil
}

func (adapter) ReadRun(printed []byte) (r launcher.Outcome) {
	count := func(usage gjson.Result) {
		r.InputTokens += usage.Get("input_tokens").Int() + usage.Get("cache_read_input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int()
		r.OutputTokens += usage.Get("output_tokens").Int()
	}
	counted := map[string]bool{}
	for line := range bytes.Lines(printed) {
		switch e := gjson.ParseBytes(line); e.Get("type").Str {
		case "assistant": // all there is of a run that is cut off; each block of a message repeats its usage
			if id := e.Get("message.id").Str; !counted[id] {
				counted[id], r.Session = true, e.Get("session_id").Str
				count(e.Get("message.usage"))
			}
		case "result":
			cost := e.Get("total_cost_usd")
			r = launcher.Outcome{Reply: e.Get("result").Str, Session: e.Get("session_id").Str, USD: cost.Num, Priced: cost.Exists()}
			count(e.Get("usage"))
			if e.Get("is_error").Bool() {
				r.Failure = cmp.Or(r.Reply, e.Get("errors.0").Str, e.Get("error.message").Str, e.Get("subtype").Str)
			}
		}
	}
	return r
}
