package wall_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bailiff/internal/rule"
	"bailiff/internal/testkit"
)

func TestASecondRepositoryHasItsOwnRules(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	other := m.Repo(map[string]string{"db/a.sql": "x", "private/a": "x"}, "no-write: db/**", "no-push: main", "no-run: make", "no-read: private/**")
	s := m.Start(m.Repo(nil))
	expect(s, "! rm "+other+"/db/a.sql", "! git -C "+other+" push", "! cd "+other+" && make", "! cat "+other+"/private/a",
		"touch db/a.sql "+other+"/free", "cat "+other+"/README.md && make && git push")
	testkit.WriteFiles(t, other, map[string]string{"CLAUDE.local.md": block("no-write: free")})
	expect(s, "! touch "+other+"/free")
}

func TestRulesOutlastARenaming(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil, "no-write: tests/**"))
	renamed := s.Project + "-2"
	testkit.Must(t, os.Rename(s.Project, renamed))
	s.Project = renamed
	expect(s, "! rm tests/test_a.py")
	if before, _ := s.Shell("touch a", 0, ""); before.Stdout != "" {
		t.Error(before.Stdout)
	}
}

func TestRulesAboveTheStartSpeakOfTheirOwnFolder(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	outer := m.Repo(map[string]string{"lib/inner/a": "x"}, "no-write: lib/inner/gen/**, tests/**")
	inner := filepath.Join(outer, "lib", "inner")
	m.Git(inner, "init", "-q")
	expect(m.Start(inner), "! touch gen/a", "! rm ../../tests/test_a.py", "touch a")

	loose := filepath.Join(m.Dir, "notes")
	testkit.WriteFiles(t, loose, map[string]string{"AGENTS.md": block("no-write: 2026/final/**, *.pdf"), "2026/a": "", "2025/a.pdf": ""})
	expect(m.Start(filepath.Join(loose, "2026")), "! touch final/a", "! rm ../2025/a.pdf", "touch a")
}

func TestCompanyRulesHoldFromAboveTheRepository(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	lines := []string{"in example.com/acme/* no-push: main", "in example.com/acme/* no-write: tests/**"}
	testkit.Must(t, rule.SaveCompany(m.Home, rule.Company{Version: 1, Rules: lines, SHA256: rule.CompanyHash(lines, 1)}, time.Now()))
	repo := m.Repo(nil)
	name := filepath.Base(repo)
	expect(m.Start(filepath.Dir(repo)), "! cd "+name+" && git push", "! rm "+name+"/tests/test_a.py", "touch "+name+"/a")
}

func TestMCPToolsAreUnderTheRules(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	testkit.WriteFiles(t, string(m.Home), map[string]string{"config.toml": "[[wall.tool]]\nname = 'mcp__box__go'\nruns = 'line'\n"})
	s := m.Start(m.Repo(nil, "no-write: tests/**", "no-push: main", "no-read: src/**", "no-run: mcp__db except mcp__db__tables"))
	forge := func(branch, path string) testkit.Fields {
		return testkit.Fields{"owner": "acme", "repo": "app", "branch": branch, "message": "x", "files": []testkit.Fields{{"path": path}}}
	}
	for _, c := range []struct {
		tool  string
		input testkit.Fields
		held  bool
	}{
		{"mcp__sh__run_command", testkit.Fields{"command": "rm tests/test_a.py"}, true},
		{"mcp__sh__run_command", testkit.Fields{"command": "ls tests"}, false},
		{"mcp__box__go", testkit.Fields{"line": "git push"}, true},
		{"mcp__fs__write_file", testkit.Fields{"path": "tests/b.py", "content": ""}, true},
		{"mcp__fs__read_text_file", testkit.Fields{"path": "src/app.py"}, true},
		{"mcp__github__push_files", forge("main", "a"), true},
		{"mcp__github__push_files", forge("topic", "tests/a"), true},
		{"mcp__github__push_files", forge("topic", "a"), false},
		{"mcp__github__merge_pull_request", testkit.Fields{"owner": "acme", "repo": "app", "pullNumber": 3}, true},
		{"mcp__db__count", testkit.Fields{}, true},
		{"mcp__db__tables", testkit.Fields{}, false},
		{"Grep", testkit.Fields{"pattern": "LIMIT", "output_mode": "content"}, true},
		{"Grep", testkit.Fields{"pattern": "assert", "output_mode": "content"}, false},
	} {
		if answer := s.Send("PreToolUse", testkit.Call(c.tool, c.input)); answer.Held() != c.held {
			t.Errorf("%+v: %s", c, answer.Stdout)
		}
	}
}

func TestNoChangeSparesWhatTheSessionMade(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil, "no-change: tests/**"))
	if s.Write("tests/new/test_b.py", "1").Held() || s.Write("tests/new/test_b.py", "2").Held() || !s.Write("tests/test_a.py", "").Held() {
		t.Error("the wrong writes were held")
	}
	expect(s, "rm -r tests/new", "! rm -r tests", "! mv tests/test_a.py tests/old.py")
	expect(m.Start(s.Project), "! rm -r tests/new")
}

func TestTheAfterCheckKnowsASecondRepositorysRules(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	other := m.Repo(map[string]string{"db/a.sql": "x"}, "no-write: db/**")
	s := m.Start(m.Repo(map[string]string{"db/a.sql": "x"}))
	there := "; cd " + other + " && another-tool"
	if told := hidden(s, "echo y > db/a.sql; touch "+other+"/free", there); told != "" {
		t.Errorf("no protected file changed: %s", told)
	}
	if told := hidden(s, "echo y > "+other+"/db/a.sql", there); !strings.Contains(told, "db/a.sql (modified)") {
		t.Errorf("the agent was told %q", told)
	}
}

func TestAForcedPushAfterARejectedOneAsks(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil))
	asks := func(command string) bool {
		return strings.Contains(s.Send("PreToolUse", testkit.Call("Bash", testkit.Fields{"command": command})).Stdout, "was rejected")
	}
	if asks("git push -f origin HEAD:topic") {
		t.Error("asked before any rejection")
	}
	s.Shell("git push origin HEAD:topic", 1, " ! [rejected]        HEAD -> topic (fetch first)\nerror: failed to push some refs")
	if !asks("git push -f origin HEAD:topic") || asks("git push -f origin HEAD:other") || asks("git push --force-with-lease origin HEAD:topic") {
		t.Error("only the push to that branch with no lease should ask")
	}
	bash(s, "touch -t 209901010000 .git/FETCH_HEAD")
	if asks("git push -f origin HEAD:topic") {
		t.Error("asked after a fetch")
	}
}

func TestDeletingTheHomeSaysWhatWouldBeLost(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	answer := m.Start(m.Repo(nil)).Send("PreToolUse", testkit.Call("Bash", testkit.Fields{"command": "rm -rf ~"}))
	if !answer.Held() || !strings.Contains(answer.Stdout, "delete the whole home folder") {
		t.Error(answer.Stdout)
	}
}
