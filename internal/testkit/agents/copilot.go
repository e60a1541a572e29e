package agents

import (
	"os"
	"path/filepath"
	"slices"

	"bailiff/internal/launcher/copilot"
)

func init() {
	drivers[copilot.Name] = driver{
		prepare: prepareCopilot,
		serve:   serveChat,
		arguments: func(prompt string, flags []string, session string) []string {
			return slices.Concat([]string{"-p", prompt, "--output-format", "json"}, flags, resume("--resume", session))
		},
		// It has no lasting permission for one program outside the project, such as ours.
		onlyEdits: []string{"--allow-all-tools", "--allow-all-paths"},
		flags:     []string{"--allow-all-tools"},
		shell: func(command string) call {
			return call{"bash", fields{"command": command, "description": "Run", "initial_wait": 200}}
		},
		background: func(command string) call {
			return call{"bash", fields{"command": command, "description": "Run", "mode": "async"}}
		},
		write:  func(path, text string) call { return call{"create", fields{"path": path, "file_text": text}} },
		helper: call{"task", fields{"description": "Help", "prompt": helperTask, "agent_type": "general-purpose", "name": "helper"}},
	}
}

func prepareCopilot(a *Agent, url, key, _ string) {
	unpacked := filepath.Join(os.Getenv(binVariable), "..", ".cache") // it would unpack itself into each new home
	a.Env = append(a.Env, "COPILOT_PROVIDER_BASE_URL="+url+"/v1", "COPILOT_PROVIDER_API_KEY="+key, "COPILOT_MODEL=scripted",
		"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_PKG_CACHE_HOME="+unpacked)
}
