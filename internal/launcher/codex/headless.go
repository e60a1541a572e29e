package codex

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
	"bailiff/internal/sys/files"
)

func (adapter) Headless(job launcher.Job) (args, env []string, err error) {
	args = []string{"exec", "--json", "--skip-git-repo-check"}
	if !job.Tools {
		args, err = withoutTools(append(args, "--sandbox=read-only"), job.Getenv)
		return args, nil, err
	}
	dir, err := filepath.Abs(job.Dir)
	// Not --trust, which would stay in the user's settings. A JSON string is a TOML string.
	return append(args, "--sandbox=workspace-write", "-c", "projects={"+jsonl.Quote(dir)+`={trust_level="trusted"}}`), nil, err
}

// withoutTools turns off each way that Codex has to act. It has no one
// switch for that, and its sandbox covers neither apps nor MCP servers.
func withoutTools(args []string, getenv launcher.Getenv) ([]string, error) {
	for _, feature := range []string{"shell_tool", "apps", "plugins", "browser_use", "computer_use", "image_generation", "view_image"} {
		args = append(args, "-c", "features."+feature+"=false")
	}
	args = append(args, "-c", "agents.enabled=false", "-c", `web_search="disabled"`)
	path := Spec.ProfileOf("", getenv).Path("config.toml")
	var config struct {
		Servers map[string]any `toml:"mcp_servers"`
	}
	data, err := files.Read(path, launcher.MaxSettings)
	if err == nil {
		err = toml.Unmarshal([]byte(files.Text(data)), &config)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("finding Codex's MCP servers in %s: %w", path, err)
	}
	var off []string
	for name := range config.Servers {
		off = append(off, jsonl.Quote(name)+"={enabled=false}")
	}
	return append(args, "-c", "mcp_servers={"+strings.Join(off, ",")+"}"), nil
}

func (adapter) ReadRun(printed []byte) (r launcher.Outcome) {
	for line := range bytes.Lines(printed) {
		switch e := gjson.ParseBytes(line); e.Get("type").Str {
		case "thread.started":
			r.Session = e.Get("thread_id").Str
		case "item.completed":
			if e.Get("item.type").Str == "agent_message" {
				r.Reply = e.Get("item.text").Str
			}
		case "turn.completed":
			r.InputTokens += e.Get("usage.input_tokens").Int()
			r.OutputTokens += e.Get("usage.output_tokens").Int()
		case "turn.failed":
			r.Failure = cmp.Or(e.Get("error.message").Str, "the turn failed")
		}
	}
	return r
}
