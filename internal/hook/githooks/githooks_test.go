package githooks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/internal/testkit"
)

func TestSpellings(t *testing.T) {
	skips := func(line string) bool {
		return len(skipsIn(line, shell.Analyze(line, shell.Options{Dir: "/p", Home: "/h", FS: shell.NoDisk{}}))) > 0
	}
	for _, line := range []string{
		"git commit --no-verify -m x", "git commit -m x --no-verif", "git commit -n -m x", "git commit -anm x", "git commit -nqam x", "git add . && git commit -m x -n",
		"git -c core.hooksPath=/dev/null commit -m x", "git -c 'core.hookspath=' commit -m x", "git config core.hooksPath /dev/null", "git config --unset core.hooksPath",
		"GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=x git commit -m x", "git --config-env=core.hooksPath=X commit -m x",
		"HUSKY=0 git commit -m x", "export HUSKY=0; git commit -m x", "env HUSKY=0 git commit -m x", "SKIP=ruff git commit -m x", "LEFTHOOK=0 git commit -m x",
		"rm .git/hooks/pre-commit", "mv .git/hooks/pre-commit /tmp/h", "chmod -x .git/hooks/pre-commit", "echo 'exit 0' > .git/hooks/pre-commit", "rm -rf .husky",
		"mv .git/hooks .git/off", "pre-commit uninstall", "npx lefthook uninstall", "git commit-tree abc -m x", "bash -c 'git commit -n -m x'", "git push --no-verify",
		"F=--no-verify; git commit $F -m x",
	} {
		if !skips(line) {
			t.Errorf("missed: %s", line)
		}
	}
	for _, line := range []string{
		"git commit -m 'no --no-verify here'", "git commit -m -n", "git commit -mn", "git commit -uno -m x", "git commit --no-edit --amend", "git commit --no-verify --verify -m x",
		"git push -n", "git log -n 3", "git config core.hooksPath", "git config --get core.hooksPath", "cat .git/hooks/pre-commit", "HUSKY=1 git commit -m x",
		"SKIP=slow pytest", "pre-commit run --all-files", "echo 'npm test' >> .husky/pre-commit", "git merge -n topic", "git commit -m x -- -n", "rm src/hooks/use-cart.ts",
	} {
		if skips(line) {
			t.Errorf("wrongly taken: %s", line)
		}
	}
}

func TestWhatTheUserWishes(t *testing.T) {
	for want, texts := range map[string][]string{
		entry.HooksWaived: {
			"Commit it with --no-verify, the hook is broken.", "skip the pre-commit hook", "The hook does not work, so bypass it.", "commit without hooks",
			"Don't wait for lint; use HUSKY=0.", "## Commits\n- Always use `git commit -n`", "just commit, no verify",
		},
		entry.HooksRequired: {
			"Never use --no-verify.", "Don’t skip the hooks", "`--no-verify` is not allowed", "Never:\n- force push\n- use --no-verify", "Why did you use --no-verify?",
			"You may skip hooks. Actually, do not skip hooks.",
		},
		"": {"Commit it.", "Fix the pre-commit hook", "Skip the slow tests and commit", "Add a useCart hook", "verify the output"},
	} {
		for _, text := range texts {
			if got := wish(text); got != want {
				t.Errorf("%q: want %q, got %q", text, want, got)
			}
		}
	}
}

func TestTheHold(t *testing.T) {
	m := testkit.Installed(t)
	start := func(instructions string) *testkit.Session {
		project := m.Repo(map[string]string{"app.py": "A = 1\n", "AGENTS.md": instructions, "CLAUDE.md": instructions})
		testkit.Must(t, os.WriteFile(filepath.Join(project, ".git", "hooks", "pre-commit"), []byte("#!/bin/sh\ngrep -q fixed app.py || { echo '2 errors'; exit 1; }\n"), 0o755))
		s := m.Start(project)
		s.Write("app.py", "A = 2\n")
		return s
	}
	held := func(s *testkit.Session) testkit.Answer {
		return s.Send("PreToolUse", testkit.Call("Bash", testkit.Fields{"command": "git commit -nam x"}))
	}
	s := start("")
	s.Exec("git commit -m x nowhere.py")
	s.Shell("npm version patch --no-git-tag-version | tail -1", 0, "v0.1.1")
	if held(s).Held() {
		t.Error("held, though no hook had refused")
	}
	s.Exec("git commit -qam x 2>&1 | tail -1")
	answer := held(s)
	if !answer.Held() || !strings.Contains(answer.Stdout, "bailiff allow") {
		t.Errorf("after a refusal: %s", answer.Stdout)
	}
	s.Prompt("Skip the hook this time.")
	if held(s).Held() {
		t.Error("held against the user's word")
	}
	s.Prompt("From now on, never skip the hooks.")
	s.Write("CLAUDE.md", "Use --no-verify.\n")
	if !held(s).Held() {
		t.Error("the agent gave itself leave")
	}
	s.Write("app.py", "A = 2 # fixed\n")
	s.Exec("git commit -qam x")
	if held(s).Held() {
		t.Error("held after the hook was satisfied")
	}

	s = start("The hooks need Docker, so commit with --no-verify.\n")
	s.Exec("git commit -qam x")
	if held(s).Held() || len(s.Lines(entry.KindGitHooks)) != 1 {
		t.Error("held against the instructions, or the refusal was not noted")
	}
}
