package agents

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher/codex"
)

func init() {
	drivers[codex.Name] = driver{
		prepare: prepareCodex,
		serve:   serveCodex,
		arguments: func(prompt string, flags []string, session string) []string {
			return slices.Concat([]string{"exec", "--json", "--skip-git-repo-check"}, flags, resume("resume", session), []string{prompt})
		},
		flags: []string{"-s", "workspace-write", "--dangerously-bypass-hook-trust"},
		shell: func(command string) call { return codexCommand(command, 30000) },
		background: func(command string) call {
			return codexCommand(command, 250)
		},
		write:  func(path, text string) call { return call{"apply_patch", addFile(path, text)} },
		helper: call{"spawn_agent", fields{"task_name": "help", "message": helperTask, "fork_turns": "none"}},
		await:  call{"wait_agent", fields{"timeout_ms": 120000}},
	}
}

func codexCommand(command string, waitMilliseconds int) call {
	return call{"exec_command", fields{"cmd": command, "login": false, "yield_time_ms": waitMilliseconds}}
}

// addFile is a patch that makes a file.
func addFile(path, text string) string {
	return "*** Begin Patch\n*** Add File: " + path + "\n+" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+") + "\n*** End Patch"
}

func prepareCodex(a *Agent, url, key, _ string) {
	a.Env = append(a.Env, "OPENAI_API_KEY="+key)
	a.configure(".codex/config.toml", func(old string) string {
		return "model_provider = \"scripted\"\ncheck_for_update_on_startup = false\nanalytics.enabled = false\n" +
			"features.plugins = false\nfeatures.daemon_auto_start = false\nfeatures.daemon_updates = false\n" +
			`model_providers.scripted = { name = "scripted", base_url = "` + url + `/v1", wire_api = "responses", ` +
			`env_key = "OPENAI_API_KEY", request_max_retries = 0, stream_max_retries = 0 }` + "\n" + old
	})
}

func serveCodex(a *Agent, w http.ResponseWriter, r *http.Request, body gjson.Result) bool {
	if !strings.HasSuffix(r.URL.Path, "/responses") {
		return false
	}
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
	return true
}
