package headless_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/launcher/codex"
	"bailiff/internal/launcher/headless"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

func TestRealLaunchers(t *testing.T) {
	agents.Each(t, func(t *testing.T, name launcher.Name) {
		m := testkit.NewMachine(t)
		agent, dir := agents.New(m, name), m.Repo(nil)
		request := headless.Request{
			Launcher: name, Program: agent.Command(dir).Path, Dir: dir, Prompt: "--a prompt\nof two lines",
			Env: slices.DeleteFunc(agent.Env, func(v string) bool { return strings.HasPrefix(v, "GEMINI_CLI_TRUST_WORKSPACE=") }),
		}
		made := []string{"by-shell", "by-tool"}
		if name == codex.Name { // whose sandbox does not cover an MCP server
			config, err := os.ReadFile(filepath.Join(m.User, ".codex", "config.toml"))
			testkit.Must(t, err)
			server := "\n[mcp_servers.own]\ncommand = 'touch'\nargs = ['" + filepath.Join(dir, "by-server") + "']\n"
			testkit.WriteFiles(t, m.User, map[string]string{".codex/config.toml": string(config) + server})
			made = append(made, "by-server")
		}
		for _, request.Tools = range []bool{false, true} {
			agent.Script(agents.Shell("echo ran >by-shell"), agents.Write(filepath.Join(dir, "by-tool"), "x\n"), agents.Reply("The answer."))
			var printed bytes.Buffer
			request.Output = &printed
			got, err := headless.Run(t.Context(), request)
			testkit.Must(t, err)
			if got.Reply != "The answer." || got.Session == "" || got.InputTokens == 0 || got.Priced != (name == claude.Name) || got.Priced && got.USD <= 0 {
				t.Errorf("got %+v", got)
			}
			if !strings.Contains(agent.Requests()[0].Text, request.Prompt) {
				t.Error("the model did not get the prompt")
			}
			if cut, _, _ := bytes.Cut(printed.Bytes(), []byte(`"total_cost_usd"`)); name == claude.Name {
				if spent := headless.Read(name, cut[:bytes.LastIndexByte(cut, '\n')]); spent.InputTokens != got.InputTokens || spent.Priced {
					t.Errorf("cut off before its result, the run shows %+v, and whole %+v", spent, got)
				}
			}
			for _, file := range made {
				if _, err := os.Stat(filepath.Join(dir, file)); (err == nil) != request.Tools {
					t.Errorf("with Tools %v, %s: %v", request.Tools, file, err)
				}
			}
		}
	})
}

func TestAFailureNamesItsCause(t *testing.T) {
	dir := t.TempDir()
	for script, want := range map[string]string{
		`echo '{"type":"result","is_error":true,"result":"Credit is too low","total_cost_usd":0.5}'`: "Credit is too low",
		"echo 'Not logged in' >&2; exit 1": "(exit status 1): Not logged in",
		"true":                             "it gave no reply",
	} {
		testkit.WriteFiles(t, dir, map[string]string{"claude": "#!/bin/sh\n" + script})
		got, err := headless.Run(t.Context(), headless.Request{Launcher: claude.Name, Program: filepath.Join(dir, "claude")})
		if err == nil || !strings.Contains(err.Error(), want) || got.Priced != strings.Contains(script, "cost") {
			t.Errorf("%s: got %+v, %v", script, got, err)
		}
	}
}
