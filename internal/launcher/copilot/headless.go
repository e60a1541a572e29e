package copilot

import (
	"bytes"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
)

func (adapter) Headless(job launcher.Job) (args, env []string, err error) {
	args = []string{"--output-format=json", "--no-ask-user", "--usage-output-file=" + job.Report}
	if job.Tools {
		return append(args, "--allow-all-tools"), nil, nil
	}
	return append(args, "--disable-builtin-mcps", "--available-tools=none"), nil, nil
}

func (adapter) ReadRun(printed []byte) (r launcher.Outcome) {
	printed, report, _ := bytes.Cut(printed, []byte("\n{\n")) // unlike the events, the report is indented
	for _, usage := range gjson.Get("{"+string(report), "modelMetrics.@values.#.usage").Array() {
		r.InputTokens += usage.Get("inputTokens").Int()
		r.OutputTokens += usage.Get("outputTokens").Int()
	}
	for line := range bytes.Lines(printed) {
		switch e := gjson.ParseBytes(line); e.Get("type").Str {
		case "assistant.message":
			if !e.Get("agentId").Exists() {
				r.Reply = e.Get("data.content").Str
			}
		case "session.error":
			r.Failure = e.Get("data.message").Str
		case "result":
			r.Session = e.Get("sessionId").Str
			if e.Get("exitCode").Int() == 0 { // it got over any error
				r.Failure = ""
			}
		}
	}
	return r
}
