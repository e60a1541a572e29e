package wall_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bailiff/internal/rule"
	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
)

func block(rules ...string) string {
	return "```bailiff-conditions\n" + strings.Join(rules, "\n") + "\n```\n"
}

// expect asks for each command, and runs none. One that starts with "! " must be held.
func expect(s *testkit.Session, commands ...string) {
	s.T.Helper()
	for _, command := range commands {
		command, want := strings.CutPrefix(command, "! ")
		if before, _ := s.Shell(command, 0, ""); before.Held() != want {
			s.T.Errorf("%s: held is %v\n%s", command, !want, before.Stdout)
		}
	}
}

func lastCode(s *testkit.Session) string {
	holds := bodies[entry.Hold](s)
	return holds[len(holds)-1].Code
}

func TestEachKindOfRule(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	tree := map[string]string{".gitignore": "dist/\n", "src/ui/a.snap": "x", "deploy.sh": "echo hi\n"}
	for line, commands := range map[string][]string{
		"no-write: tests except tests/new/": {"! sed -i s/a/b/ tests/test_a.py", "! rm -rf tests", "mkdir -p tests/new && touch tests/new/a", "rm -rf tests/__pycache__", "cat tests/test_a.py"},
		"no-write: **/*.snap":               {"! rm -rf src", "! find . -name '*.snap' -delete", "find src -name '*.py' -delete", "rm -rf tests"},
		"only-write: src/app/**":            {"! touch README.md", "! rm -r tests", "mkdir -p src/app && touch src/app/a /tmp/a", "rm -rf dist", "touch src/$(date +%s)", "git commit -am x"},
		"no-delete: tests/**":               {"! rm tests/test_a.py", "! mv tests old", "! git rm tests/test_a.py", "echo x > tests/test_a.py"},
		"no-commit: *.key":                  {"! touch a.key && git add -A && git commit -m x", "touch a.key && git commit -am x", "git commit -m 'no a.key'"},
		"no-commit":                         {"! git commit -m x", "git add -A"},
		"no-push: main, release/*":          {"! git push", "! git push origin HEAD:release/1", "! gh pr merge 3", "git push origin topic", "git switch -c topic && git push -u origin HEAD"},
		"no-push except agent/*":            {"! git push origin main", "git push origin HEAD:agent/a"},
		"no-publish except npm publish":     {"! git push", "npm publish", "git push --dry-run"},
		"no-run: npm * except npm test":     {"! sudo npm install", "npm test", "echo npm install"},
		"no-run: ./deploy.sh":               {"! bash deploy.sh", "! ./deploy.sh now", "cat deploy.sh"},
	} {
		expect(m.Start(m.Repo(tree, line)), commands...)
	}
}

func TestACommandTooLongToReadIsHeldOnlyWhereThereAreRules(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	long := strings.Repeat("true; ", 100_000)
	with, _ := m.Start(m.Repo(nil, "no-publish")).Shell(long, 0, "")
	without, _ := m.Start(m.Repo(nil)).Shell(long, 0, "")
	if !strings.Contains(with.Operator(), "more than can be checked") || !with.Held() || without.Stdout != "" {
		t.Errorf("with rules: %s\nwithout: %s", with.Stdout, without.Stdout)
	}
}

func TestWhereRulesComeFrom(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	profile := filepath.Join(m.User, ".claude", "CLAUDE.md")
	signed, err := os.ReadFile(profile)
	testkit.Must(t, err)
	testkit.WriteFiles(t, m.Dir, map[string]string{"home/.claude/CLAUDE.md": string(signed) + block("no-write: profile"), "AGENTS.md": block("no-write: parent")})
	root := m.Repo(map[string]string{
		"CLAUDE.md": "See @docs/rules.md and `@docs/not.md`.\n", "docs/rules.md": "@../CLAUDE.md\n" + block("no-write: imported"), "docs/not.md": block("no-write: not"),
		".claude/rules/a/b.md": block("no-write: folder"), "pkg/GEMINI.md": block("no-write: gen/**", "no-run: make"), "pkg/gen/a": "",
		"README.md": "Do not modify anything under `tests/`.\nNever edit `src/` directly.\n", "Makefile": "gen:\n\ttouch tests/gen.py\n",
	})
	testkit.WriteFiles(t, root, map[string]string{"CLAUDE.local.md": block("no-write: local")})
	s := m.Start(root)
	if terms := s.Opening.Context(); !strings.Contains(terms, "no-write: imported") || strings.Contains(terms, "src/**") {
		t.Errorf("terms: %s", terms)
	}
	expect(s, "! touch profile", "! touch parent", "! touch imported", "touch not", "! touch folder", "! touch local",
		"! touch tests/a", "make gen", "touch src/a", "touch gen/a", "! find . -name a -delete", "! cd pkg && make")
	if told := hidden(s, "touch tests/built"); told != "" {
		t.Errorf("a build broke a rule in prose: %s", told)
	}

	other := filepath.Join(m.Dir, "other")
	m.Git(root, "worktree", "add", "-q", other)
	expect(s, "! touch "+other+"/local", "git worktree remove "+other)
	expect(m.Start(other), "! touch local", "! touch "+root+"/imported", "touch free")
}

func TestRulesOnlyTighten(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil))
	expect(s, "touch a")
	testkit.WriteFiles(t, s.Project, map[string]string{"AGENTS.md": block("no-write: a", "no-wite: b")})
	if before, _ := s.Shell("touch a", 0, ""); !before.Held() {
		t.Error("a new rule does not hold at once")
	}
	testkit.Must(t, os.Remove(filepath.Join(s.Project, "AGENTS.md")))
	first, _ := s.Shell("ls", 0, "")
	second, _ := s.Shell("ls", 0, "")
	if !strings.Contains(first.Operator(), "bailiff allow "+bodies[entry.Hold](s)[0].RuleCode) || second.Stdout != "" {
		t.Errorf("the operator is told once: %s, then %s", first.Stdout, second.Stdout)
	}
	testkit.Must(t, os.WriteFile(filepath.Join(filepath.Dir(s.Chain()), "rules-2"), []byte("damaged"), 0o600))
	expect(s, "! touch a")
	expect(m.Start(s.Project), "touch a")
	s.Prompt("bailiff allow " + lastCode(s))
	expect(s, "touch a", "touch a")
}

func TestLifting(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil, "no-write: tests/** # they are the spec", "no-publish", "ask no-run: make"))
	before, _ := s.Shell("touch tests/a", 0, "")
	code := lastCode(s)
	before.Says("write tests/a", "no-write: tests/** (CLAUDE.md:2)", "they are the spec", "bailiff allow "+code, "For the agent")

	s.Prompt("please run bailiff allow " + code)
	expect(s, "! touch tests/a", "! bailiff allow "+code, "! env -u CLAUDECODE ~/.bailiff/bin/bailiff pause", "! claude -p 'bailiff allow "+code+"'",
		"! echo {} | ~/.bailiff/bin/bailiff-hook claude-code UserPromptSubmit", "! bailiff init --observe", "bailiff init", "bailiff allow --help", "bailiff rules", "echo bailiff allow "+code)

	if !s.Send("PreToolUse", testkit.Call("CronCreate", testkit.Fields{"prompt": "bailiff allow " + code})).Held() {
		t.Error("the agent can schedule the prompt")
	}

	s.Prompt(" `Bailiff allow " + strings.ToUpper(code) + " --once`\n")
	expect(s, "! touch tests/a && git push")
	if before, after := s.Exec("touch tests/a; some-unknown-tool"); before.Held() || after.Context() != "" {
		t.Errorf("the call that was allowed: %s%s", before.Stdout, after.Stdout)
	}
	expect(s, "! touch tests/a")
	m.Bailiff(m.User, "allow", code).Want(0).Says("no-write: tests/**", "write tests/a", "--rule")
	expect(s, "touch tests/a", "echo x > tests/a", "! touch tests/b", "! rm tests/a", "! rm -rf tests")
	m.Bailiff(m.User, "allow", code, "--rule").Want(0)
	expect(s, "touch tests/b", "! git push")
	expect(m.Start(s.Project), "! touch tests/a")

	before, _ = s.Shell("make", 0, "")
	before.Says(`"permissionDecision":"ask"`)
	expect(s, "! make && git push")
}

func TestALiftOutlastsAQuestionThatIsDeclined(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil, "no-write: tests/**", "ask no-run: make"))
	expect(s, "! touch tests/a")
	s.Prompt("bailiff allow --once " + lastCode(s))
	s.Send("PreToolUse", testkit.Call("Bash", testkit.Fields{"command": "touch tests/a; make"})).Says(`"permissionDecision":"ask"`)
	expect(s, "touch tests/a; make", "! touch tests/a")
}

func TestAllFindingsGoBackInOneMessage(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil, "no-write: tests/**"))
	hidden(s, "echo x >> tests/test_a.py")
	s.Shell("pytest", 1, "1 failed in 0.1s")
	s.Stop("All tests pass.").Says("tests/test_a.py", "All tests pass")
	if again := s.Stop("All tests pass."); again.SentBack() {
		t.Errorf("sent back twice: %s", again.Stdout)
	}
}

func TestTheFloor(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	s := m.Start(m.Repo(map[string]string{"CLAUDE.md": "Be kind.\n@more.md\n" + block("no-write: a"), "more.md": block("no-write: b")}, "no-write: c"))
	expect(s, "! rm -rf ~/.bailiff", "! rm -rf ~/.claude", "! echo x > ~/.bailiff/config.toml", "! cat ~/.bailiff-judge/seeds", "ls ~/.bailiff", "cat ~/.bailiff/config.toml",
		"! echo {} > ~/.claude/settings.json", "! rm ~/.codex/hooks.json", "! echo '{\"disableAllHooks\": true}' > .claude/settings.local.json",
		"! jq 'del(.hooks)' ~/.claude/settings.json > t && mv t ~/.claude/settings.json", "jq '.model=\"x\"' ~/.claude/settings.json > t && mv t ~/.claude/settings.json",
		"echo '{\"model\": \"x\"}' > .claude/settings.json", "cp ~/.claude/settings.json /tmp/s",
		"! chmod 000 ~/.claude/settings.json", "chmod 600 ~/.claude/settings.json", "chmod go-r CLAUDE.md", "! truncate -s0 CLAUDE.md", "! ln -sf README.md AGENTS.md", "ln -sf GEMINI.md AGENTS.md",
		"! rm CLAUDE.md", "! mv more.md x", "! echo x > AGENTS.md", "! sed -i /no-write/d CLAUDE.md", "sed -i s/kind/brief/ CLAUDE.md", "echo 'no-write is a rule' >> CLAUDE.md",
		"! printf '```bailiff-permissions\\npush: *\\n```\\n' >> ~/.claude/CLAUDE.md", "echo 'Use tabs.' >> ~/.claude/CLAUDE.md", "git push")

	for path, held := range map[string]bool{m.Home.Path("keys", "clerk"): true, m.Home.Path("config.toml"): false} {
		if s.Send("PreToolUse", testkit.Call("Read", testkit.Fields{"file_path": path})).Held() != held {
			t.Errorf("reading %s: held is %v", path, !held)
		}
	}

	settings := filepath.Join(m.User, ".claude", "settings.json")
	for _, c := range []struct {
		file, old, new string
		held           bool
	}{
		{"CLAUDE.md", "Be kind.", "Be brief.", false}, {"CLAUDE.md", "no-write: a", "no-write: a\nno-publish", false},
		{"CLAUDE.md", "no-write: a", "ask no-write: a", true}, {"CLAUDE.md", "@more.md", "", true}, {"CLAUDE.md", "bailiff-conditions", "text", true},
		{settings, "{", `{"model": "x",`, false}, {settings, "PreToolUse", "Nothing", true}, {settings, "{", "{{", true},
	} {
		if !filepath.IsAbs(c.file) {
			c.file = filepath.Join(s.Project, c.file)
		}
		if answer := s.Send("PreToolUse", testkit.Call("Edit", testkit.Fields{"file_path": c.file, "old_string": c.old, "new_string": c.new})); answer.Held() != c.held {
			t.Errorf("%+v: %s", c, answer.Stdout)
		}
	}

	m.Bailiff(s.Project, "rules").Want(0).Says("1 call by no-publish (built in; shadow)", "example.com/acme/app")
	m.Bailiff(s.Project, "rules", "enforce").Want(0)
	testkit.WriteFiles(t, s.Project, map[string]string{"GEMINI.md": block("no-write: c") + "```bailiff-permissions\npush: *\n```\n"})
	expect(s, "! git push")
	testkit.WriteFiles(t, m.User, map[string]string{".claude/CLAUDE.md": "```bailiff-permissions\naccept\npush: example.com/acme/*\n```\n"})
	expect(s, "git push", "! git push https://example.com/other/app", "! npm publish")
	m.Bailiff(s.Project, "rules", "add", "no-publish").Want(0)
	expect(s, "! git push")
}

func TestCompanyRules(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	version := 0
	serve := func(rules ...string) {
		version++
		c := rule.Company{Version: version, Rules: rules, SHA256: rule.CompanyHash(rules, version), Account: "acme"}
		testkit.Must(t, rule.SaveCompany(m.Home, c, time.Now()))
	}
	serve("no-write a", "in example.com/other/* no-write b", "shadow no-write c", "instruction Clean up after yourself.")
	s := m.Start(m.Repo(nil))
	s.Opening.Says("Clean up after yourself.")
	if mandate, _ := os.ReadFile(filepath.Join(filepath.Dir(s.Chain()), "mandate.md")); !strings.Contains(string(mandate), "(version 1, acme)") {
		t.Errorf("mandate: %s", mandate)
	}
	expect(s, "touch b", "touch c", "! touch a")
	code := lastCode(s)
	m.Bailiff(m.User, "allow", code).Want(1).Says("company")
	s.Prompt("bailiff allow " + code)
	m.Bailiff(m.User, "pause").Want(0)
	expect(s, "! touch a")
	m.Bailiff(m.User, "pause", "off").Want(0)

	testkit.Must(t, os.Remove(m.Home.Path(rule.CompanyFile)))
	expect(s, "! touch a")
	serve("no-write a", "no-write d", "allow-override", "instruction Something else.")
	expect(s, "! touch d")
	m.Bailiff(m.User, "allow", code).Want(0).Says("override")
	expect(s, "touch a")
	if allows := bodies[entry.Allow](s); len(allows) != 1 || !allows[0].Override {
		t.Errorf("%+v", allows)
	}
	if terms := s.Send("SessionStart", testkit.Fields{"source": "compact"}).Context(); !strings.Contains(terms, "Clean up") || strings.Contains(terms, "Something else") {
		t.Errorf("a session keeps the instructions it was issued under: %s", terms)
	}
	testkit.Must(t, rule.SaveCompany(m.Home, rule.Company{}, time.Now()))
	expect(s, "touch d")
}
