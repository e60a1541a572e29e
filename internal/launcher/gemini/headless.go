package gemini

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
)

func (adapter) Headless(job launcher.Job) (args, env []string, err error) {
	args, env = []string{"--output-format=stream-json"}, []string{trustVariable + "=true"}
	if job.Tools {
		return append(args, "--approval-mode=yolo"), env, nil
	}
	policy := filepath.Join(job.Scratch, "no-tools.toml")
	err = os.WriteFile(policy, []byte("[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n"), 0o600)
	return append(args, "--policy="+policy), env, err
}

func (adapter) ReadRun(printed []byte) (r launcher.Outcome) {
	var reply []byte // it comes in pieces, and only what follows the last call is final
	for line := range bytes.Lines(printed) {
		switch e := gjson.ParseBytes(line); e.Get("type").Str {
		case "init":
			r.Session = e.Get("session_id").Str
		case "tool_use":
			reply = nil
		case "message":
			if e.Get("role").Str == "assistant" {
				reply = append(reply, e.Get("content").Str...)
			}
		case "result":
			r.InputTokens, r.OutputTokens = e.Get("stats.input_tokens").Int(), e.Get("stats.output_tokens").Int()
			if status := e.Get("status").Str; status != "success" {
				r.Failure = cmp.Or(e.Get("error.message").Str, status)
			}
		}
	}
	r.Reply = string(reply)
	return r
}
