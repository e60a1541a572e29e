package agents

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher/claude"
)

func init() {
	drivers[claude.Name] = driver{
		prepare: prepareClaude,
		serve:   serveClaude,
		arguments: func(prompt string, flags []string, session string) []string {
			return slices.Concat([]string{"-p", prompt, "--output-format", "stream-json", "--verbose"}, flags, resume("--resume", session))
		},
		flags:     []string{"--permission-mode", "default", "--allowedTools", "Bash,Read,Write,Edit,Agent,Skill"},
		onlyEdits: []string{"--permission-mode", "acceptEdits"},
		shell:     func(command string) call { return call{"Bash", fields{"command": command}} },
		background: func(command string) call {
			return call{"Bash", fields{"command": command, "run_in_background": true}}
		},
		write:  func(path, text string) call { return call{"Write", fields{"file_path": path, "content": text}} },
		helper: call{"Agent", fields{"description": "Help", "prompt": helperTask, "subagent_type": "general-purpose", "run_in_background": false}},
	}
}

func prepareClaude(a *Agent, url, key, tmp string) {
	a.Env = append(a.Env, "ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY="+key, "CLAUDE_CODE_TMPDIR="+tmp, "CLAUDE_CODE_MAX_RETRIES=0",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1")
}

func serveClaude(a *Agent, w http.ResponseWriter, r *http.Request, body gjson.Result) bool {
	if !strings.HasSuffix(r.URL.Path, "/v1/messages") {
		return false
	}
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
	return true
}
