package agents

import (
	"slices"

	"bailiff/internal/launcher/opencode"
)

func init() {
	drivers[opencode.Name] = driver{
		prepare: prepareOpenCode,
		serve:   serveChat,
		arguments: func(prompt string, flags []string, session string) []string {
			return slices.Concat([]string{"run", "--format", "json"}, flags, resume("--session", session), []string{prompt})
		},
		shell: func(command string) call { return call{"bash", fields{"command": command}} },
		background: func(command string) call {
			return call{"bash", fields{"command": "(" + command + ") >/dev/null 2>&1 &"}} // it has no way of its own
		},
		write:  func(path, text string) call { return call{"write", fields{"filePath": path, "content": text}} },
		helper: call{"task", fields{"description": "Help", "prompt": helperTask, "subagent_type": "general"}},
	}
}

func prepareOpenCode(a *Agent, url, key, _ string) {
	provider := fields{
		"npm": "@ai-sdk/openai-compatible", "options": fields{"baseURL": url + "/v1", "apiKey": key},
		"models": fields{"model": fields{"tool_call": true, "limit": fields{"context": 200000, "output": 8000}}},
	}
	config := fields{
		"model": "scripted/model", "enabled_providers": []string{"scripted"}, "provider": fields{"scripted": provider},
		"share": "disabled", "agent": fields{"title": fields{"disable": true}},
	}
	a.Env = append(a.Env, "OPENCODE_CONFIG_CONTENT="+encode(config), "npm_config_offline=true")
	for _, name := range []string{"AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"} {
		a.Env = append(a.Env, "OPENCODE_DISABLE_"+name+"=1")
	}
}
