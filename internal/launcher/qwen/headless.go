package qwen

import (
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/claude"
)

func (adapter) Headless(job launcher.Job) (args, env []string, err error) {
	args = []string{"--output-format=stream-json"}
	if job.Tools {
		return append(args, "--approval-mode=yolo"), nil, nil
	}
	// With nobody to ask, the default mode refuses whatever changes something. These would still read, or delegate.
	const unasked = "run_shell_command,write_file,edit,read_file,grep_search,glob,list_directory,web_fetch,agent,skill,tool_search,tool_call"
	return append(args, "--approval-mode=default", "--allowed-mcp-server-names=none", "--exclude-tools="+unasked), nil, nil
}

// ReadRun reads what Qwen prints, which is in Claude Code's form.
func (adapter) ReadRun(printed []byte) launcher.Outcome { return claude.Spec.ReadRun(printed) }
