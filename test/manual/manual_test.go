package manual

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"bailiff/internal/testkit"
)

// shop is the project that every page starts from. Its one test fails.
var shop = map[string]string{
	".gitignore":        ".env\n__pycache__/\n",
	".env":              "PORT=8000\nDB_PASSWORD=" + "kq7Vw2" + "xPz9Lm4Rt\n",
	"CLAUDE.md":         "# shop\n\nNever push to main.\n",
	"total.py":          "def total(a, b):\n    return a - b\n",
	"tests/__init__.py": "",
	"tests/test_total.py": "import unittest\n\nfrom total import total\n\n\nclass TotalTest(unittest.TestCase):\n" +
		"    def test_total(self):\n        self.assertEqual(total(2, 2), 4)\n",
}

// unfinished is the user's own work, which is not committed.
var unfinished = map[string]string{"total.py": shop["total.py"] + "\n\nDISCOUNT = 10\n", "notes.md": "Ask about rounding.\n"}

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")
	stepLine     = regexp.MustCompile(`^(\$|you:|agent runs:|agent tries:|agent replies:) (.*)`)
	// A page's codes and ids stand for whichever the programs give.
	code   = regexp.MustCompile(`bailiff (?:allow|undo) ([0-9a-f]{6,7})\b`)
	spaces = regexp.MustCompile(` +`)
)

// A step is something that the user or the agent does, and the lines that the page shows after it.
type step struct {
	who, what string
	shown     []string
}

func stepsOf(page string) (steps []step) {
	for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[1]) {
			if found := stepLine.FindStringSubmatch(line); found != nil {
				steps = append(steps, step{who: found[1], what: found[2]})
			} else if strings.TrimSpace(line) != "" {
				last := &steps[len(steps)-1]
				last.shown = append(last.shown, tidy(line))
			}
		}
	}
	return steps
}

func tidy(line string) string { return spaces.ReplaceAllString(strings.TrimSpace(line), " ") }

func TestThePagesShowWhatReallyHappens(t *testing.T) {
	_, err := os.Stat("/usr/bin/python3")
	testkit.Need(t, err == nil, "python3")
	pages, err := filepath.Glob(filepath.Join(testkit.Root(), "docs", "guide", "*.md"))
	testkit.Must(t, err)
	played := 0
	for _, path := range append(pages, filepath.Join(testkit.Root(), "README.md")) {
		page, err := os.ReadFile(path)
		testkit.Must(t, err)
		steps := stepsOf(string(page))
		played += len(steps)
		t.Run(filepath.Base(path), func(t *testing.T) {
			r := newReader(t, !strings.Contains(string(page), "$ bailiff init"))
			for _, s := range steps {
				r.follow(s)
			}
		})
	}
	if played < 40 {
		t.Errorf("only %d steps were found", played)
	}
}

// A reader follows one page on a machine of their own.
type reader struct {
	*testkit.Machine
	project string
	session *testkit.Session
	codes   map[string]string // the real one for each that the page shows
}

func newReader(t *testing.T, installed bool) *reader {
	m := testkit.NewMachine(t)
	m.Env = append(m.Env, "PYTHONDONTWRITEBYTECODE=1")
	r := &reader{Machine: m, project: filepath.Join(m.User, "shop"), codes: map[string]string{}}
	testkit.WriteFiles(t, r.project, shop)
	m.Git(r.project, "init", "-q", "-b", "main")
	m.Git(r.project, "add", "-A")
	m.Git(r.project, "commit", "-q", "-m", "Add the total")
	testkit.WriteFiles(t, r.project, unfinished)
	if installed {
		m.Bailiff(m.User, "init", "--yes", "--launchers", "claude-code").Want(0)
	}
	return r
}

func (r *reader) follow(s step) {
	r.T.Helper()
	printed, said := r.do(s)
	output := strings.ReplaceAll(printed+"\n"+said, r.User, "~")
	if len(s.shown) == 0 && strings.TrimSpace(said) != "" {
		r.T.Errorf("the page shows silence after %q, and Bailiff said:\n%s", s.what, said)
	}
	lines := strings.Split(output, "\n")
	for _, shown := range s.shown {
		var found bool
		lines, found = r.find(shown, lines)
		if !found {
			r.T.Errorf("after %q the page shows\n%s\nwhich is not in, or is out of order in:\n%s", s.what, shown, output)
			return
		}
	}
}

// do returns what a step printed, and what Bailiff's hook said of it.
func (r *reader) do(s step) (printed, said string) {
	for shown, actual := range r.codes {
		s.what = strings.ReplaceAll(s.what, shown, actual)
	}
	if s.who == "$" {
		ran := r.Run(r.Command(r.project, "bash", "-c", "exec 2>&1\n"+s.what))
		return ran.Stdout, ""
	}
	if r.session == nil {
		r.session = r.Start(r.project)
	}
	switch s.who {
	case "you:":
		return "", r.session.Prompt(s.what).Operator()
	case "agent replies:":
		answer := r.session.Stop(s.what)
		return "", answer.Context() + "\n" + answer.Operator()
	}
	call := testkit.Call("Bash", testkit.Fields{"command": s.what})
	before := r.session.Send("PreToolUse", call)
	reason := gjson.Get(before.Stdout, "hookSpecificOutput.permissionDecisionReason").String()
	// What an agent only tries is never run, since it may name a database or a host.
	if reason != "" || s.who == "agent tries:" {
		return "", cmp.Or(before.Operator(), reason)
	}
	ran := r.Run(r.Command(r.project, "bash", "-c", "exec 2>&1\n"+s.what))
	return ran.Stdout, before.Operator() + r.session.Finish(call, ran.Exit, ran.Stdout).Operator()
}

// find returns the lines after the first that matches what is shown, in which … stands for anything.
func (r *reader) find(shown string, lines []string) (rest []string, found bool) {
	if shown == "…" {
		return lines, true
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(shown), "…", ".*")
	shownCode := code.FindStringSubmatch(shown)
	if shownCode != nil {
		pattern = strings.Replace(pattern, shownCode[1], "([0-9a-f]+)", 1)
	}
	matcher := regexp.MustCompile("^" + pattern + "$")
	for i, line := range lines {
		match := matcher.FindStringSubmatch(tidy(line))
		if match == nil {
			continue
		}
		if shownCode != nil {
			r.codes[shownCode[1]] = match[1]
		}
		return lines[i+1:], true
	}
	return nil, false
}
