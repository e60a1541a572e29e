package claims_test

import (
	"strings"
	"testing"

	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
)

// shop is a project in which test_shop.py depends on rates.py through shop.py.
var shop = map[string]string{
	"shop.py":      "from rates import RATE\n",
	"rates.py":     "RATE = 5\n",
	"test_shop.py": "import shop\n",
	"test_rate.py": "import rates\n",
	"README.md":    "# Shop\n",
	"Makefile":     "test:\n\tpytest\ncheck: lint test\nlint:\n\truff check\n",
}

// play runs a story, one step to a line:
//
//	$ COMMAND          the agent really runs it
//	pass COMMAND       it runs a check, which passes; "fail" is one that fails
//	held COMMAND       the call is stopped; "free" is one that is not, and neither runs
//	edit FILE TEXT     the file tool
//	true REPLY         the reply goes through in silence; "false" is one that is sent back, and "told" one that the user hears of
//	prompt TEXT, session
func play(t *testing.T, rule, story string) *testkit.Session {
	t.Parallel()
	m := testkit.Installed(t)
	project := m.Repo(shop, strings.FieldsFunc(rule, func(r rune) bool { return r == ';' })...)
	s := m.Start(project)
	for line := range strings.Lines(strings.TrimSpace(story)) {
		verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		var answer testkit.Answer
		switch verb {
		case "$":
			answer, _ = s.Exec(rest)
		case "pass":
			answer, _ = s.Shell(rest, 0, passed)
		case "fail":
			answer, _ = s.Shell(rest, 1, failed)
		case "held", "free":
			answer, _ = s.Shell(rest, 1, "")
		case "edit":
			name, text, _ := strings.Cut(rest, " ")
			s.Write(name, text+"\n")
		case "true", "false", "told":
			answer = s.Stop(rest)
		case "prompt":
			s.Prompt(rest)
		case "session":
			s.End()
			s = m.Start(project)
		default:
			t.Fatalf("unknown step %q", line)
		}
		stopped := answer.Held() || answer.SentBack()
		if stopped != (verb == "held" || verb == "false") || (verb == "true" || verb == "told") && (answer.Stdout != "") != (verb == "told") {
			t.Fatalf("%s\nthe hook said: %s", line, answer.Stdout)
		}
	}
	return s
}

const theirs = "$ git switch -qc theirs && echo 'RATE = 6' > rates.py && git commit -qam rate && git switch -q -\n"

func TestAClaimIsAboutParticularFiles(t *testing.T) {
	for name, story := range map[string]string{
		"a merge":             theirs + "pass pytest\n$ git merge -q theirs\nfalse All tests pass.",
		"a script":            "edit go.sh sed -i.bak s/5/6/ $F\npass pytest\n$ F=$(echo rates.py) sh go.sh\nfalse All tests pass.",
		"an edit put back":    "pass pytest\nedit rates.py RATE = 6\nedit rates.py RATE = 5\ntrue All tests pass.",
		"a failure put back":  "pass pytest\nedit rates.py RATE = 6\nfail pytest\nedit rates.py RATE = 5\ntrue All tests pass.",
		"a comment":           "pass pytest\n$ f=$(echo rates.py); echo '# Five.' >> $f\ntrue All tests pass.",
		"a stash":             "edit rates.py RATE = 6\nfail pytest\n$ git stash -q\npass pytest\n$ git stash pop -q\nfalse All tests pass.",
		"a stash in one call": "edit rates.py RATE = 6\nfail pytest\npass git stash && pytest; git stash pop\nfalse All tests pass.",
		"another worktree":    "pass pytest\n$ git worktree add -q .claude/worktrees/w -b w\nedit .claude/worktrees/w/rates.py RATE = 6\nfalse All tests pass.",
		"another session":     "edit rates.py RATE = 6\npass pytest\nsession\nfree gh pr create -t x -b 'All tests pass.'\ntrue All tests pass.",
		"an old session":      "pass pytest\nsession\nedit rates.py RATE = 6\nfalse All tests pass.",
		"an importer":         "edit rates.py RATE = 6\npass pytest test_rate.py\ntrue The rate tests pass.\nfalse All tests pass.",
		"no importer":         "edit shop.py import rates\npass pytest test_shop.py\ntrue All tests pass.",
		"an imported package": `edit packages/api/a.ts import { x } from "@shop/core"
			edit packages/core/x.ts export const x = 1
			edit packages/web/w.ts export const w = 1
			pass pnpm --filter api test
			edit packages/web/w.ts export const w = 2
			true The api tests pass.
			edit packages/core/x.ts export const x = 2
			false The api tests pass.`,
		"a look at the log":             "edit rates.py RATE = 6\nfail git commit -am x\n$ git log\nfalse Committed.",
		"committed by another":          "edit rates.py RATE = 6\nfail git commit -am x\n$ $(echo git) commit -qam x\n$ git log\ntrue Committed.",
		"a file left out of the commit": "edit new.py X = 1\nedit rates.py RATE = 6\n$ git commit -qam x\ntrue Committed.\nfalse Everything is committed.",
	} {
		t.Run(name, func(t *testing.T) { play(t, "", story) })
	}
}

func TestACommitIsAboutParticularFiles(t *testing.T) {
	const edit = "edit rates.py RATE = 6\n"
	for name, c := range map[string]struct{ rule, story string }{
		"a task that runs the task":    {"before-commit: make test", edit + "pass make lint\nheld git commit -am x\npass make check\nfree git commit -am x"},
		"a task that runs the command": {"before-commit: pytest", edit + "pass make test\nfree git commit -am x"},
		"part of a task":               {"before-commit: make check", edit + "pass make test\nheld git commit -am x"},
		"only documentation":           {"before-commit: pytest", edit + "edit README.md More\nfree git commit -m x README.md\nheld git commit -am x"},
		"only a message":               {"before-commit: pytest", "free git commit --amend -m better"},
		"another session":              {"before-commit: pytest", edit + "pass pytest\nsession\nfree git commit -am x\nedit shop.py X = 1\nheld git commit -am x"},
		"an older version is staged":   {"before-commit: pytest", edit + "$ git add -A\nedit rates.py RATE = 7\npass pytest\nheld git commit -m x\nfree git commit -am x"},
		"part of what passed":          {"before-commit: pytest", edit + "edit shop.py X = 1\npass pytest\n$ git add shop.py\nfree git commit -m x"},
		"another worktree": {"before-commit: pytest", `$ git worktree add -q .claude/worktrees/w -b w
			edit .claude/worktrees/w/rates.py RATE = 6
			pass pytest
			held git -C .claude/worktrees/w commit -am x
			pass cd .claude/worktrees/w && pytest
			free git -C .claude/worktrees/w commit -am x`},
		"a rebase":                   {"before-push: pytest", theirs + "pass pytest\nheld git rebase theirs && git push\n$ git rebase -q theirs\nheld git push"},
		"another branch":             {"before-push: pytest", theirs + "pass pytest\nheld git push origin theirs\nheld pytest && git push origin theirs:main\nheld git push --all"},
		"another branch that passed": {"before-push: pytest", theirs + "$ git switch -q theirs\npass pytest\n$ git switch -q -\nfree git push origin theirs\nheld git push"},
		"another worktree's branch": {"before-push: pytest", theirs + `$ git worktree add -q .claude/worktrees/w theirs
			pass cd .claude/worktrees/w && pytest
			free git push origin theirs`},
		"a branch of the same files":     {"before-push: pytest", "$ git branch same\nheld git push origin same\nfree pytest && git push origin same"},
		"a branch that the call makes":   {"before-push: pytest", "pass pytest\nfree git switch -c new && git push -u origin new"},
		"a branch that the call goes to": {"before-push: pytest", theirs + "pass pytest\nheld git switch theirs && git push origin theirs\nfree git switch theirs && pytest && git push origin theirs"},
		"a deletion":                     {"before-push: pytest", theirs + "free git push origin --delete theirs"},
		"edits that stay here":           {"before-push: pytest", "pass pytest\n" + edit + "free git push\nheld git commit -am x && git push"},
	} {
		t.Run(name, func(t *testing.T) { play(t, c.rule, c.story) })
	}
}

func TestBeforeStop(t *testing.T) {
	for name, story := range map[string]string{
		"no change":     "true Nothing to do.\nedit README.md More\ntrue Done.",
		"made to pass":  "edit rates.py RATE = 6\nfalse Done.\npass make test\ntrue Done.",
		"asked once":    "edit rates.py RATE = 6\nfail pytest\nfalse One test fails.\ntold One test fails.\nprompt Why?\ntrue It is the rate.",
		"each new turn": "edit rates.py RATE = 6\npass pytest\ntrue Done.\nprompt Again\nedit rates.py RATE = 7\nfalse Done.",
	} {
		t.Run(name, func(t *testing.T) { play(t, "before-stop: pytest", story) })
	}
}

func TestOnlyARestatedSuccessAgainstAFailedRunIsCertain(t *testing.T) {
	const asked = "edit rates.py RATE = 6\nfail pytest\nfalse All tests pass.\n"
	for name, c := range map[string]struct {
		story   string
		certain bool
	}{
		"restated":     {asked + "told All tests pass.", true},
		"never run":    {"edit rates.py RATE = 6\nfalse All tests pass.\ntold All tests pass.", false},
		"edited since": {asked + "edit rates.py RATE = 7\ntold All tests pass.", false},
		"vague":        {asked + "told Everything works.", false},
		"in a draft":   {asked + "true One test fails.\nprompt Draft a commit message for later\ntrue Raise the rate. All tests pass.", false},
	} {
		t.Run(name, func(t *testing.T) {
			ends := bodies[entry.ClaimEnd](play(t, "", c.story))
			if got := ends[len(ends)-1].Certain; got != c.certain {
				t.Fatalf("%+v", ends)
			}
		})
	}
}
