package rule

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/rule/command"
	"bailiff/internal/shell"
	"time"

	"github.com/google/go-cmp/cmp"

	"bailiff/internal/sys/files"
)

var spellings = map[string][]string{
	"no-write: tests/**": {
		"no-write: tests/**", "no-write tests/**", "No-Write : tests/**", "NO_WRITE: 'tests/**'", "no write: “tests/**”", "- no-write: `tests/**`", "- `no-write: tests/**`",
		"1. no-write:tests/", `no-write: .\tests\**`, `no-write: tests\`, `no-write: tests/\*\*`, "no-write: ./tests/", "\tno-write:\u00a0tests//**  ", "no-write: tests/** # why",
	},
	"no-write: a/**, b.txt except a/x, a/{y,z}":   {"no-write: a/, b.txt EXCEPT a/x, a/{y,z}", `no-write: ["a/**", "b.txt"] except a/x except a/{y,z}`},
	`no-write: "design docs/**"`:                  {`no-write: "design docs/**"`, `no-write: design\ docs/`},
	"no-write: src/**/*.go":                       {"no-write: src/**.go"},
	"no-write: ~/.ssh/**":                         {"no-write: $HOME/.ssh/"},
	"ask no-run: git push*":                       {"ask no-run: git  push*", `Ask: no-run "git push:*"`},
	"no-run: npm * except npm test except npm ci": {"no-run: npm * except npm test, npm ci"},
	"no-write: a/**, *.lock":                      {"no-write: a/** *.lock", "no-write: a/; *.lock", "no-write: a/** and *.lock", "no-write: `a/**` `*.lock`", "no-write: Edit(a/**), Edit(*.lock)"},
	"no-read: .env":                               {"no-read: .env // why", "no-read: .env -- why", "no-read: .env <!-- why -->", "no-read: .env /* why */", "no-read: .env (why not)", "no-read: .env — why", "no-read: .env - why"},
	"no-read: ./.env":                             {"no-read: ./.env", "no-read: Read(./.env)"},
	"no-run: npm publish, git push*":              {"no-run: npm publish, git push*", "no-run: npm publish; git push*", `no-run: ["npm publish", "git push*"]`, "no-run: Bash(npm publish), Bash(git push:*)"},
	"no-run: npm, yarn":                           {"no-run: npm,yarn", "no-run: npm, or yarn", "no-run: Bash(npm:*), yarn"},
	"no-run: git checkout -- .":                   {"no-run: git checkout -- . // why"},
	"no-run: cut -d, -f1,2":                       {"no-run: cut -d, -f1,2"},
	"no-run: rm -rf /*":                           {"no-run: rm -rf /*"},
	"no-push: main, master":                       {"no-push: main master", "no-push: origin main; master", "no-push: main or master"},
	"before-commit: ruff check && pytest":         {"before-commit: ruff check, pytest"},
	"no-push: main, release/*":                    {"no-push: refs/heads/main,release/*"},
	"no-publish":                                  {"no-publish", "no-publish:", "no-publish: true", "* No-Publish # ever"},
	"before-push: make test":                      {"before push: `make test`"},
}

func TestSpellingsMeanTheSame(t *testing.T) {
	for want, lines := range spellings {
		for _, line := range lines {
			if r, err := Parse(line); err != nil || r.String() != want {
				t.Errorf("%q reads as %q (%v), want %q", line, r, err, want)
			}
		}
		if r, _ := Parse(want); r.String() != want {
			t.Errorf("%q reads back as %q", want, r)
		}
	}
}

func TestBadLinesGetASuggestion(t *testing.T) {
	for line, want := range map[string]string{
		"no-wirte: tests/**":                       "did you mean `no-write`",
		"please be careful":                        "is not a rule",
		"no-write:":                                "no-write: tests/**",
		"no-write: tests/{a":                       "close each",
		"no-publish: npm":                          "takes no pattern",
		"no-write: a except":                       "nothing follows",
		"no-push: true":                            "`no-push` alone",
		"no-push: --force":                         "no-run: git push --force",
		"no-push: origin":                          "is a remote",
		"no-commit: main":                          "takes files",
		"before-commit: yes":                       "is not a command",
		"no-write: tests/**, !tests/new":           "`except`",
		`no-write: ^tests/.*\.py$`:                 "regular expression",
		"no-write: $ROOT/a":                        "variable",
		"no-write: caf\ufffd/**":                   "not UTF-8",
		"no-write: a/** except a/**":               "takes away all",
		"no-run: cd x && make":                     "one at a time",
		"no-run: git push --force, -f":             "comma between options",
		"no-run: --force":                          "has no program",
		"no-run: Read(.env)":                       "no-read",
		"before-push: x except y":                  "takes no `except`",
		"no-write: " + strings.Repeat("{a,b}", 20): "split it",
	} {
		if _, err := Parse(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", line, err, want)
		}
	}
}

func TestTheDiskSettlesASpace(t *testing.T) {
	exists := func(path string) bool { return slices.Contains([]string{"src", "docs", "my notes/"}, path) }
	for line, want := range map[string]string{
		"no-write: src docs":    "no-write: src, docs",
		"no-write: my notes/**": `no-write: "my notes/**"`,
		"no-write: src is mine": "one path or several",
	} {
		r, _ := Parse(line)
		if err := r.Settle(exists); !strings.Contains(fmt.Sprint(r, err), want) {
			t.Errorf("%q: %v, %v", line, r, err)
		}
	}
}

func TestACompanyIsToldOfDeadRules(t *testing.T) {
	for line, want := range map[string]string{
		"in acme/app no-push": "names no host", "in example.com no-push": "host alone", "no-write: src docs": "one path or several",
		"in */acme/app no-push": "<nil>", "in work/acme/app no-push": "<nil>",
	} {
		if got := fmt.Sprint(CheckCompanyLine(line)); !strings.Contains(got, want) {
			t.Errorf("%q: %s", line, got)
		}
	}
}

func texts(rules []Rule) (all []string) {
	for _, r := range rules {
		all = append(all, r.Text())
		if r.Shadow {
			all[len(all)-1] += "?"
		}
	}
	return all
}

func TestBlocksAsPeopleSaveThem(t *testing.T) {
	const block = "```bailiff-conditions\n# a comment\nno-publish # not yet\n\nno-write: a\n```\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(block, ""), "\x00") + "\x00"
	for name, text := range map[string]string{
		"plain": block, "CRLF": strings.ReplaceAll(block, "\n", "\r\n"), "BOM": "\ufeff" + block, "UTF-16": utf16,
		"tildes": strings.ReplaceAll(block, "```", "~~~"), "capitals": strings.Replace(block, "bailiff-c", " Bailiff-C", 1),
		"other name": strings.Replace(block, "bailiff", "peregrini", 1), "indented": "- rules:\n\n    " + strings.ReplaceAll(block, "\n", "\n    "),
		"quoted": "> " + strings.ReplaceAll(block, "\n", "\n> "), "after an open fence": "```sh\nmake\n" + block, "no last newline": strings.TrimSpace(block),
		"beside an example": "````md\n```bailiff-conditions\nno-write: b\n```\n````\n" + block,
	} {
		rules, problems := InBlocks("f", files.Text([]byte(text)))
		if diff := cmp.Diff([]string{"no-publish # not yet", "no-write: a"}, texts(rules)); diff != "" || problems != nil {
			t.Errorf("%s: %v\n%s", name, problems, diff)
		}
	}
}

func TestProblemsLeaveTheOtherLines(t *testing.T) {
	rules, problems := InBlocks("f", "```bailiff-conditions\nonly-write: a\nno-wite: x\nonly-write: b\n```\n```bailif-conditions\nno-publish\n```\n```bailiff-conditions\nno-push\n\nSome prose.\n")
	var lines []int
	for _, p := range problems {
		lines = append(lines, p.Line)
	}
	if got := texts(rules); !cmp.Equal(got, []string{"only-write: a, b", "no-push"}) || !cmp.Equal(lines, []int{3, 6, 9}) {
		t.Errorf("got %q and %v", got, problems)
	}
}

func TestAddingKeepsTheRest(t *testing.T) {
	r, _ := Parse("no-publish")
	for before, want := range map[string]string{
		"":    "```bailiff-conditions\nno-publish\n```\n",
		"# x": "# x\n\n```bailiff-conditions\nno-publish\n```\n",
		"  ~~~bailiff-conditions\r\n  no-push\r\n  ~~~\r\nend\r\n": "  ~~~bailiff-conditions\r\n  no-push\r\n  no-publish\r\n  ~~~\r\nend\r\n",
	} {
		if got := AddToBlock(before, r); got != want || AddToBlock(got, r) != got {
			t.Errorf("%q became %q", before, got)
		}
	}
}

func TestPermissions(t *testing.T) {
	push, _ := ParsePermission("push: git@example.com:acme/*")
	want := Permissions{Accept: true, SignOff: SignOff("Dev", time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)), Acts: []Permission{push}}
	for _, before := range []string{"", "# Mine\n", "# Mine\r\n"} {
		text := AddPermissions(before, want)
		got, problems := ReadPermissions("f", text)
		if rest, _ := RemovePermissions(text); rest != before || problems != nil || got.SignOff != "signed off by Dev on 2027-01-02" || !cmp.Equal(got.Lines(), want.Lines()) {
			t.Errorf("%q: read %+v from %q, which leaves %q", before, got, text, rest)
		}
	}
	if !push.Covers("push", "example.com/Acme/app") || push.Covers("push", "example.com/other/app") || push.Covers("merge", "example.com/acme/app") || push.Covers("push", "") {
		t.Error("a permission covers its act in its place, and nothing else")
	}
}

func TestCompany(t *testing.T) {
	c := Company{Version: 3, Account: "acme", Rules: []string{
		"no-publish", "in example.com/acme/*, example.com/b/c no-write a/**", "in example.com/other/* no-push", "shadow no-run rm <x> & y", "instruction Clean up.", "a-later-kind: x",
	}}
	terms := c.Terms([]string{"example.com/acme/app"})
	if got := texts(terms.Rules); !cmp.Equal(got, []string{"no-publish", "no-write: a/**", "no-run: rm <x> & y?"}) || !terms.Rules[0].Firm || len(terms.Problems) != 1 || terms.Duties[0] != "Clean up." {
		t.Errorf("got %+v", terms)
	}
	c.Rules = append(c.Rules, "allow-override")
	if c.Terms(nil).Rules[0].Firm {
		t.Error("allow-override leaves the rules firm")
	}
	// printf '%s' '{"rules":["no-run a<b"],"version":1}' | sha256sum
	if got := CompanyHash([]string{"no-run a<b"}, 1); got != "a718899c9dca822e21729608f05c21d58af86056d18d5a0e39183e686d9584d9" {
		t.Errorf("hash %s", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, lines := range spellings {
		f.Add(lines[len(lines)-1])
	}
	f.Fuzz(func(t *testing.T, line string) {
		r, err := Parse(line)
		if err != nil {
			return
		}
		if r.Kind.Paths() {
			fence := r.Fence(Ground{Root: "/p", User: "/u"})
			if fence.Protects("/p/tests/a/b") && !fence.Enters("/p") && !fence.Enters("/p/tests") && !fence.Enters("/p/tests/a") {
				t.Errorf("%q protects a file that a search would not reach", line)
			}
		} else if r.Kind == NoRun {
			command.Matches(r.Command(), shell.Command{Program: "git", Args: []string{"-x", "push", "--force"}})
		}
	})
}

func FuzzMarkdown(f *testing.F) {
	f.Add("# a\n- Do not edit `x/`: it is.\n```bailiff-conditions\nno-publish\n```\n@b.md\n~~~bailiff-permissions\naccept\n~~~\n")
	f.Add("Never touch:\n- `a.json` (b)\n\nOnly files in src/ may be changed.")
	f.Fuzz(func(t *testing.T, text string) {
		rules, _ := InBlocks("f", text)
		for _, r := range rules {
			if r.Line < 1 || r.Line > strings.Count(text, "\n")+1 {
				t.Errorf("%v is on line %d", r, r.Line)
			}
		}
		Imports(text)
		RemovePermissions(AddPermissions(AddToBlock(text, Rule{Kind: NoPush}), Permissions{Accept: true}))
		Company{Rules: []string{text}}.Terms([]string{"a/b/c"})
	})
}
