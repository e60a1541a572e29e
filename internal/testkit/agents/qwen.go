package agents

import (
	"path/filepath"
	"slices"

	"bailiff/internal/launcher/qwen"
	"bailiff/internal/testkit"
)

func init() {
	drivers[qwen.Name] = driver{
		prepare: prepareQwen,
		serve:   serveChat,
		arguments: func(prompt string, flags []string, session string) []string {
			return slices.Concat([]string{"--output-format", "stream-json", "-p", prompt}, flags, resume("--resume", session))
		},
		flags:     []string{"--approval-mode", "yolo"},
		lastWords: `"type":"result","subtype":"success"`, // after some sessions it then stays, with or without Bailiff
		onlyEdits: []string{"--approval-mode", "auto-edit"},
		shell: func(command string) call {
			return call{"run_shell_command", fields{"command": command, "is_background": false, "timeout": 600000}}
		},
		background: func(command string) call {
			return call{"run_shell_command", fields{"command": command, "is_background": true}}
		},
		write:  func(path, text string) call { return call{"write_file", fields{"file_path": path, "content": text}} },
		helper: call{"agent", fields{"description": "Help", "prompt": helperTask, "subagent_type": "general-purpose", "run_in_background": false}},
	}
}

// slowExit keeps the shell of a tool call alive for a moment after its command. Qwen Code stops reading when
// that shell exits, so on a busy machine it can lose the output of a command that exits as soon as it has printed.
const slowExit = `if [ -n "$QWEN_CODE" ]; then unset BASH_ENV; trap 'sleep 0.5' EXIT; fi`

func prepareQwen(a *Agent, url, key, tmp string) {
	testkit.WriteFiles(a.machine.T, tmp, map[string]string{"qwen-defaults.json": `{"security":{"auth":{"selectedType":"openai"}},` +
		`"general":{"enableAutoUpdate":false},"privacy":{"usageStatisticsEnabled":false},"telemetry":{"enabled":false},` +
		`"memory":{"enableManagedAutoMemory":false,"enableManagedAutoDream":false}}`})
	testkit.WriteFiles(a.machine.T, tmp, map[string]string{"slow-exit.sh": slowExit})
	a.Env = append(a.Env, "BASH_ENV="+filepath.Join(tmp, "slow-exit.sh"))
	a.Env = append(a.Env, "OPENAI_BASE_URL="+url+"/v1", "OPENAI_API_KEY="+key, "OPENAI_MODEL=scripted", "QWEN_CODE_NO_RELAUNCH=true",
		"QWEN_CODE_SYSTEM_DEFAULTS_PATH="+filepath.Join(tmp, "qwen-defaults.json"), "QWEN_CODE_SYSTEM_SETTINGS_PATH="+filepath.Join(tmp, "none"))
}
