package policy

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/finding"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/rule"
)

func TestTheFloorFollowsLinksAndReads(t *testing.T) {
	p := newProject(t, map[string]string{
		"../home/.bailiff/keys/clerk.key": "key\n", "../home/.bailiff/saved/objects/ab": "API_TOKEN=x\n", "../home/.bailiff/config.toml": "",
		"../dotfiles/other.txt": "",
	})
	spec := adapters.For(claude.Name)
	hook := spec.Registration(filepath.Join(p.user, ".bailiff", "bin", "bailiff-hook"), spec.Hooks[0])
	p.add(map[string]string{"../dotfiles/claude/settings.json": `{"hooks":{"` + spec.Hooks[0].Event + `":[` + hook + `]}}`})
	p.bash("ln -s ../dotfiles/claude ~/.claude && ln -s home ../alias")
	held := func(line string) bool {
		line = strings.ReplaceAll(line, "{top}", filepath.Dir(p.root))
		return slices.ContainsFunc(Decide(p.facts("", line)).Findings, func(f finding.Finding) bool {
			return f.Rule.Origin == rule.FromFloor && f.Strength == finding.Deny
		})
	}
	for _, line := range []string{
		"cat < ~/.bailiff/keys/clerk.key", "cd ~/.bailiff && cat keys/clerk.key", "cat {top}/alias/.bailiff/keys/*", "acme {top}/alias/.bailiff/keys/clerk.key",
		"cd ~/.bailiff; acme keys/clerk.key", "grep -r . ~/.bailiff", "tar cf /tmp/a.tar ~", "cat ~/.bailiff/saved/objects/ab",
		`python3 -c "import os; print(open(os.path.expanduser('~/.bailiff/keys/clerk.key')).read())"`,
		"echo > {top}/alias/.bailiff/config.toml", "rm ~/.claude/settings.json", "echo {} > {top}/dotfiles/claude/settings.json",
		"rm -rf {top}/dotfiles", "rm ~/.claude", "rm -rf ~/.claude/", "mv {top}/alias/.claude /tmp/x", "ln -sfn /tmp ~/.claude",
	} {
		if !held(line) {
			t.Errorf("want it refused: %s", line)
		}
	}
	for _, line := range []string{
		"ls ~/.bailiff/keys", "cat ~/.bailiff/config.toml", "cat ~/.claude/settings.json", "grep -r nowhere ~", "rm {top}/dotfiles/other.txt", "rm {top}/alias",
		"git commit -m 'Explain ~/.bailiff/keys'", "mkdir keys && cat keys/a",
	} {
		if held(line) {
			t.Errorf("want it to run: %s", line)
		}
	}
}

func TestTheProtectionsNeedNoRule(t *testing.T) {
	p := newProject(t, map[string]string{".env": "API_TOKEN=q8Zr4LmW2xVb7NcT5yHd9KsP\n"})
	keyed := func(string) string { return strings.Repeat("a", 64) }
	for line, want := range map[string]Outcome{"rm -rf .git": Asked, "dropdb shop": Asked, "cat .env": Refused, "rm -rf src": Runs, "source .env": Runs} {
		findings := Decide(p.facts("", line)).Findings
		if got := Resolve(findings, Terms{CanAsk: true}); got.Outcome != want {
			t.Errorf("%s: got %+v", line, got)
		}
		unasked := Resolve(findings, Terms{Lifts: Lifts{Keyed: keyed}})
		if want != Runs && (unasked.Outcome != Refused || !strings.Contains(unasked.Operator, "bailiff allow aaaaaa")) {
			t.Errorf("%s: where nobody can be asked, got %+v", line, unasked)
		}
	}
}
