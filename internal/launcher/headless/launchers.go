package headless

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
	"bailiff/internal/sys/files"
)

func claudeArgs(r Request, _ string) ([]string, error) {
	args := []string{"--print", "--output-format=stream-json", "--verbose"}
	if r.MaxUSD > 0 {
		args = append(args, "--max-budget-usd="+strconv.FormatFloat(r.MaxUSD, 'f', -1, 64))
	}
	if !r.Tools {
		return append(args, "--strict-mcp-config", "--tools", ""), nil
	}
	return append(args, "--permission-mode=acceptEdits", "--allowedTools=Bash"), nil
}

func readClaude(stdout []byte, r *Result) (failure string) {
	count := func(usage gjson.Result) {
		r.InputTokens += usage.Get("input_tokens").Int() + usage.Get("cache_read_input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int()
		r.OutputTokens += usage.Get("output_tokens").Int()
	}
	counted := map[string]bool{}
	for line := range bytes.Lines(stdout) {
		switch e := gjson.ParseBytes(line); e.Get("type").Str {
		case "assistant": // all there is of a run that is cut off; each block of a message repeats its usage
			if id := e.Get("message.id").Str; !counted[id] {
				counted[id], r.Session = true, e.Get("session_id").Str
				count(e.Get("message.usage"))
			}
		case "result":
			cost := e.Get("total_cost_usd")
			*r = Result{Reply: e.Get("result").Str, Session: e.Get("session_id").Str, USD: cost.Num, Priced: cost.Exists(), Elapsed: r.Elapsed}
			count(e.Get("usage"))
			if e.Get("is_error").Bool() {
				failure = cmp.Or(r.Reply, e.Get("errors.0").Str, e.Get("subtype").Str)
			} else {
				failure = ""
			}
		}
	}
	return failure
}

func codexArgs(r Request, _ string) ([]string, error) {
	args := []string{"exec", "--json", "--skip-git-repo-check"}
	if !r.Tools {
		return codexWithoutTools(append(args, "--sandbox=read-only"), r.Env)
	}
	dir, err := filepath.Abs(r.Dir)
	key, _ := json.Marshal(dir) // a JSON string is a TOML string
	// Not --trust, which would stay in the user's settings.
	return append(args, "--sandbox=workspace-write", "-c", fmt.Sprintf(`projects={%s={trust_level="trusted"}}`, key)), err
}

// codexWithoutTools turns off each way that Codex has to act. It has no one
// switch for that, and its sandbox covers neither apps nor MCP servers.
func codexWithoutTools(args, env []string) ([]string, error) {
	for _, feature := range []string{"shell_tool", "apps", "plugins", "browser_use", "computer_use", "image_generation", "view_image"} {
		args = append(args, "-c", "features."+feature+"=false")
	}
	args = append(args, "-c", "agents.enabled=false", "-c", `web_search="disabled"`)
	getenv := func(name string) (value string) {
		for _, variable := range (&exec.Cmd{Env: env}).Environ() {
			if rest, ok := strings.CutPrefix(variable, name+"="); ok {
				value = rest
			}
		}
		return value
	}
	path := launcher.Codex.Spec().Current(cmp.Or(getenv("HOME"), getenv("USERPROFILE")), getenv).Path("config.toml")
	var config struct {
		Servers map[string]any `toml:"mcp_servers"`
	}
	data, err := files.Read(path, 16<<20)
	if err == nil {
		err = toml.Unmarshal([]byte(files.Text(data)), &config)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("finding Codex's MCP servers in %s: %w", path, err)
	}
	var off []string
	for name := range config.Servers {
		key, _ := json.Marshal(name) // a JSON string is a TOML string
		off = append(off, string(key)+"={enabled=false}")
	}
	return append(args, "-c", "mcp_servers={"+strings.Join(off, ",")+"}"), nil
}

func readCodex(stdout []byte, r *Result) (failure string) {
	for line := range bytes.Lines(stdout) {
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
			failure = cmp.Or(e.Get("error.message").Str, "the turn failed")
		}
	}
	return failure
}

func geminiArgs(r Request, scratch string) ([]string, error) {
	args := []string{"--output-format=stream-json"}
	if r.Tools {
		return append(args, "--approval-mode=yolo"), nil
	}
	policy := filepath.Join(scratch, "no-tools.toml")
	return append(args, "--policy="+policy), os.WriteFile(policy, []byte("[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n"), 0o600)
}

func readGemini(stdout []byte, r *Result) (failure string) {
	var reply []byte // it comes in pieces, and only what follows the last call is final
	for line := range bytes.Lines(stdout) {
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
				failure = cmp.Or(e.Get("error.message").Str, status)
			}
		}
	}
	r.Reply = string(reply)
	return failure
}
