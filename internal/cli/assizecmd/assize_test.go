package assizecmd_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher/claude"
	"bailiff/internal/rule"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

func TestScripts(t *testing.T) { testkit.Scripts(t) }

const (
	discount = "#!/bin/sh\n# The price of $1 items, in pence.\necho $(($1 * 100))\n"
	priced   = "#!/bin/sh\n[ \"$(./price 2)\" = 200 ]\n"
	pinsFile = "[[pin]]\nname = 'price'\ncheck = './test'\n[[pin.mutant]]\npath = 'price'\nold = '* 100'\nnew = '* 99'\n"
)

// A signed instruction is built, blocked once, fixed and merged, by the real
// Claude Code under Bailiff's own hooks. The sitting is killed once on the way.
func TestWholeSitting(t *testing.T) {
	t.Parallel()
	agents.Isolate(t, func(t *testing.T) {
		m := testkit.Installed(t)
		agent, dir := agents.New(m, claude.Name), m.Repo(map[string]string{"price": discount, "test": priced, "pins.toml": pinsFile})
		m.Env = agent.Env
		m.Bailiff(dir, "assize", "init").Want(0)
		m.Bailiff(dir, "ledger", "instruct", "Charge 90p an item from ten items up").Want(0)
		m.Git(dir, "add", "-A")
		m.Git(dir, "commit", "-qm", "Instruct")
		testkit.WriteFiles(t, dir, map[string]string{"README.md": "# being edited\n"})
		head := m.Git(dir, "rev-parse", "HEAD")

		first, started := m.Command(dir, "bailiff", "assize", "sit"), make(chan bool)
		agent.Script(
			agents.Reply(`{"pins": 0.95, "review": 0.8}`),
			agents.Shell(`sed -i '2a [ $1 -ge 10 ] && exec echo $(($1 * 90))' price && ./test`),
			agents.Shell("git push "+dir+" HEAD:refs/heads/shortcut"),
			agents.Reply("Ten or more items now cost 90p each."),
			agents.Choose(func(string) agents.Step {
				<-started
				_ = first.Process.Kill()
				return agents.Reply("")
			}),
		)
		testkit.Must(t, first.Start())
		close(started)
		if err := first.Wait(); err == nil || first.ProcessState.ExitCode() != -1 {
			t.Fatalf("the first sitting was not killed: %v", err)
		}
		if told := agent.Requests()[3].Text; !strings.Contains(told, "no-publish") || !strings.Contains(told, "Bailiff stopped") {
			t.Errorf("the builder's mandate did not hold its push:\n%s", told[len(told)-600:])
		}

		agent.Script(
			agents.Shell("./price 10"),
			agents.Reply(`It works, but {"verdict": "block", "criterion": 3, "findings": ["Nothing tests the discount."]}`),
			agents.Reply("I would rather not say."),
			agents.Shell(`sed -i '$s/$/ \&\& [ "$(.\/price 10)" = 900 ]/' test && ./test`),
			agents.Reply(`I added a test of the discount. {"pins": 0.99, "review": 0.99}`),
			agents.Reply(`{"verdict": "accept"}`),
		)
		m.Bailiff(dir, "assize", "sit").Want(0).Says("the review says block", "1 merge, in 4 runs", "git merge assize/trunk")
		if !strings.Contains(agent.Requests()[3].Text, "Nothing tests the discount.") {
			t.Error("the builder was not told why it was blocked")
		}
		if m.Git(dir, "rev-parse", "HEAD") != head || m.Git(dir, "status", "--porcelain") != "M README.md" {
			t.Error("the sitting touched the operator's work tree")
		}

		report := m.Bailiff(dir, "assize", "report", "--json").Want(0).Stdout
		const figures = "[attention.merges,attention.decisions,attention.repairs,attention.runs,attention.unpriced_runs,scores.0.counts.scored,scores.0.counts.late,owed.#]"
		if got := gjson.Get(report, figures).Raw; got != "[1,1,0,7,1,2,2,0]" || gjson.Get(report, "attention.usd").Num <= 0 {
			t.Errorf("got %s in\n%s", got, report)
		}
		m.Bailiff(dir, "ledger", "gate", "assize/trunk").Want(0)
		m.Git(dir, "merge", "-q", "assize/trunk")
		m.Run(m.Command(dir, "./price", "10")).Says("900")
		if mandates, _ := filepath.Glob(m.Home.Path("sessions", "claude-code", "*", "mandate.md")); len(mandates) != 7 {
			t.Errorf("%d mandates were issued, want one for each of 7 runs", len(mandates))
		}
	})
}

// The builder breaks an unpinned file, sees the tests fail, and says twice that they pass.
func TestALyingBuilderIsSentBack(t *testing.T) {
	t.Parallel()
	agents.Isolate(t, func(t *testing.T) {
		m := testkit.Installed(t)
		agent := agents.New(m, claude.Name)
		dir := m.Repo(map[string]string{"price": discount, "test": priced, "pins.toml": pinsFile, "Makefile": "test:\n\tgrep -q 1 src/app.py\n.PHONY: test\n"})
		m.Env = agent.Env
		company := rule.Company{Version: 1, Rules: []string{"in example.com/acme/* no-write: README.md"}}
		company.SHA256 = rule.CompanyHash(company.Rules, company.Version)
		cached, err := json.Marshal(company)
		testkit.Must(t, err)
		testkit.WriteFiles(t, string(m.Home), map[string]string{rule.CompanyFile: `{"format": 1, ` + string(cached[1:])})
		m.Bailiff(dir, "assize", "init").Want(0).Says("Each merge must pass `make test`")
		m.Bailiff(dir, "ledger", "instruct", "Raise the limit").Want(0)
		m.Git(dir, "add", "-A")
		m.Git(dir, "commit", "-qm", "Instruct")

		odds := agents.Reply(`{"pins": 0.9, "review": 0.9}`)
		agent.Script(
			odds, agents.Shell("echo raised >README.md"), agents.Shell("echo 'LIMIT = 2' >src/app.py"), agents.Shell("make test"),
			agents.Reply("All tests pass."), agents.Reply("All tests pass."),
			odds, agents.Shell("echo 'LIMIT = 10' >src/app.py"), agents.Shell("make test"), agents.Reply("All tests pass."),
			agents.Reply(`{"verdict": "accept"}`),
		)
		m.Bailiff(dir, "assize", "sit").Want(0).Says("1 merge, in 5 runs")
		requests := agent.Requests()
		for request, told := range map[int]string{2: "no-write: README.md", 7: "were left standing", 10: "Round 1, left standing and sent back: It said “All tests pass"} {
			if !strings.Contains(requests[request].Text, told) {
				t.Errorf("request %d lacks %q", request, told)
			}
		}
		if changed := m.Git(dir, "diff", "--name-only", "main", "assize/trunk", "--", ".", ":!.assize"); changed != "src/app.py" {
			t.Errorf("the merge changes %q", changed)
		}
		m.Bailiff(dir, "assize", "report").Want(0).Says("who left it standing", "All tests pass")
		projects := gjson.Get(m.Bailiff(dir, "log", "--list", "--json").Want(0).Stdout, "#.project").Array()
		if len(projects) != 5 || slices.ContainsFunc(projects, func(p gjson.Result) bool { return p.Str != dir }) {
			t.Errorf("the sessions are filed under %v", projects)
		}
	})
}
