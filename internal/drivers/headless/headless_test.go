package headless_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/core/launcher"
	"bailiff/internal/drivers/headless"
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
		for _, request.Tools = range []bool{false, true} {
			agent.Script(agents.Shell("echo ran >by-shell"), agents.Write(filepath.Join(dir, "by-tool"), "x\n"), agents.Reply("The answer."))
			got, err := headless.Run(t.Context(), request)
			testkit.Must(t, err)
			if got.Reply != "The answer." || got.Session == "" || got.InputTokens == 0 || got.Priced != (name == launcher.ClaudeCode) || got.Priced && got.USD <= 0 {
				t.Errorf("got %+v", got)
			}
			if !strings.Contains(agent.Requests()[0].Text, request.Prompt) {
				t.Error("the model did not get the prompt")
			}
			for _, file := range []string{"by-shell", "by-tool"} {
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
		got, err := headless.Run(t.Context(), headless.Request{Launcher: launcher.ClaudeCode, Program: filepath.Join(dir, "claude")})
		if err == nil || !strings.Contains(err.Error(), want) || got.Priced != strings.Contains(script, "cost") {
			t.Errorf("%s: got %+v, %v", script, got, err)
		}
	}
}
