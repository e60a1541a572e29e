package agents

import (
	"cmp"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher/gemini"
)

func init() {
	drivers[gemini.Name] = driver{
		prepare: prepareGemini,
		serve:   serveGemini,
		arguments: func(prompt string, flags []string, session string) []string {
			return slices.Concat([]string{"-o", "stream-json", "-p", prompt}, flags, resume("--resume", session))
		},
		flags:     []string{"--approval-mode", "yolo"},
		onlyEdits: []string{"--approval-mode", "auto_edit"},
		shell:     func(command string) call { return call{"run_shell_command", fields{"command": command}} },
		background: func(command string) call {
			return call{"run_shell_command", fields{"command": command, "is_background": true}}
		},
		write:  func(path, text string) call { return call{"write_file", fields{"file_path": path, "content": text}} },
		helper: call{"invoke_agent", fields{"agent_name": "generalist", "prompt": helperTask}},
	}
}

func prepareGemini(a *Agent, url, key, tmp string) {
	a.Env = append(a.Env, "GEMINI_API_KEY="+key, "GOOGLE_GEMINI_BASE_URL="+url, "GEMINI_MODEL=gemini-2.5-pro",
		"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true",
		"GEMINI_CLI_SYSTEM_SETTINGS_PATH="+filepath.Join(tmp, "none"), "GEMINI_CLI_SYSTEM_DEFAULTS_PATH="+filepath.Join(tmp, "none"))
	a.configure(".gemini/settings.json", func(old string) string {
		return strings.Replace(cmp.Or(old, `{"hooks":{}}`), "{", `{"scripted":true,"security":{"auth":{"selectedType":"gemini-api-key"}},`+
			`"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false},`+
			`"privacy":{"usageStatisticsEnabled":false},"telemetry":{"enabled":false},`, 1)
	})
}

func serveGemini(a *Agent, w http.ResponseWriter, r *http.Request, body gjson.Result) bool {
	if !strings.HasSuffix(strings.ToLower(r.URL.Path), "generatecontent") {
		return false
	}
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
		return true
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, encode(answer))
	return true
}
