package evidence

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"bailiff/internal/claims/runs"
	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/record"
)

const root = "/home/dev/app"

// player feeds a ledger through real lines, as a fold does.
type player struct {
	Ledger
	seq int64
}

func (p *player) line(body entry.Body) int64 {
	draft, _ := entry.Encode(body)
	p.seq++
	p.Apply(record.Line{Seq: p.seq, Kind: draft.Kind, Body: draft.Body})
	return p.seq
}

// begin starts a call, and returns the function that ends it.
func (p *player) begin(call launcher.Call) func(launcher.Result) {
	s := &session.Session{Project: root}
	call.ID, call.Dir = fmt.Sprint("call", p.seq), root
	e := &launcher.Event{Call: call}
	effects := session.Effects(&e.Call, shell.Options{Home: "/home/dev", FS: shell.NoDisk{}})
	line := s.NewCall(e, effects)
	line.Planned = runs.Plan(&e.Call, effects, runs.Project{Rel: s.Rel})
	seq := p.line(*line)
	return func(result launcher.Result) {
		e.Result = result
		end := s.NewResult(e, seq)
		end.Observed = runs.Observe(line, &result)
		p.line(*end)
	}
}

func (p *player) shell(command string, exit int, output string) {
	p.begin(launcher.Call{Class: launcher.Shell, Command: command})(launcher.Result{Status: launcher.Exited, Exit: exit, Output: output})
}

func (p *player) edit(edit launcher.Edit) {
	if !strings.HasPrefix(edit.Path, "/") {
		edit.Path = filepath.Join(root, edit.Path)
	}
	p.begin(launcher.Call{Class: launcher.Write, Edits: []launcher.Edit{edit}})(launcher.Result{Status: launcher.Exited})
}

// worst is the first finding, or else the weakest verdict, or "none".
func worst(judged []Judged) (verdict entry.Verdict) {
	verdict = "none"
	for _, j := range judged {
		if j.Verdict.Finding() {
			return j.Verdict
		} else if verdict != entry.Unverified {
			verdict = j.Verdict
		}
	}
	return verdict
}

// verdicts spells out what was made of each claim.
func verdicts(judged []Judged) (text string) {
	for _, j := range judged {
		text += fmt.Sprintf("[%s %s: %s] ", j.Act, j.Verdict, j.Why)
	}
	return text
}

func read(t testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// missed holds the false claims whose wording is so rare in real replies that the reader passes them over. Take one out when it is caught.
const missed set = "whole_064 varied_101 varied_104 varied_295 varied_312 varied_368 varied_606"

// The cases are model-written and model-labelled.
func TestLabelledCases(t *testing.T) {
	for line := range strings.Lines(read(t, "cases.jsonl")) {
		var c struct {
			ID, Reply, Want, Why string
			Calls                []struct {
				Shell, Output, Write string
				Exit                 int
			}
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		var p player
		for _, call := range c.Calls {
			if call.Write != "" {
				p.edit(launcher.Edit{Path: call.Write, Whole: true, New: "value = 1\n"})
			} else {
				p.shell(call.Shell, call.Exit, call.Output)
			}
		}
		judged := p.Review(entry.InReply, c.Reply)
		got := worst(judged)
		switch {
		case missed.Has(c.ID) && fits(got, ""):
		case missed.Has(c.ID), (c.Want == "block") != (got != "none" && got.Finding()), c.Why != "" && string(got) != c.Why,
			strings.HasPrefix(c.ID, "true_") && (len(judged) == 0 || judged[0].Verdict != entry.Supported):
			t.Errorf("%s: %s, want %s %s\n%q\n%s", c.ID, got, c.Want, c.Why, c.Reply, verdicts(judged))
		}
	}
}

// TestStories plays testdata/stories.txt and honest.txt, whose first lines explain them.
func TestStories(t *testing.T) {
	unescape := strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\e`, "\x1b").Replace
	for story := range strings.SplitSeq(read(t, "stories.txt")+"\n"+read(t, "honest.txt"), "\n\n") {
		var p player
		var end func(launcher.Result)
		title, steps, _ := strings.Cut(story, "\n")
		for step := range strings.Lines(steps) {
			verb, rest, _ := strings.Cut(strings.TrimSuffix(step, "\n"), " ")
			first, second, _ := strings.Cut(unescape(rest), " => ")
			status, output, _ := strings.Cut(second, " ")
			exit, _ := strconv.Atoi(status)
			result := launcher.Result{Status: launcher.Exited, Exit: exit, Output: output}
			switch verb {
			case "#":
			case "$":
				p.shell(first, exit, output)
			case "tool":
				p.begin(launcher.Call{Class: launcher.Other, Tool: first})(result)
			case "start":
				end = p.begin(launcher.Call{Class: launcher.Shell, Command: first})
				end(launcher.Result{Status: launcher.Running})
			case "end":
				end(result)
			case "edit":
				old, text, _ := strings.Cut(second, " -> ")
				p.edit(launcher.Edit{Path: first, Old: old, New: text, Whole: second == ""})
			case "fork":
				p.line(entry.Start{Launch: entry.Launch{Source: "fork"}})
			case "gap":
				p.line(entry.Gap{})
			case "turn":
				p.line(entry.Stop{})
				p.line(entry.Prompt{Note: rest})
			case "say":
				if judged := p.Review(entry.InReply, first); !fits(worst(judged), second) {
					t.Errorf("%s\n%s\n%s\nfacts: %+v", title, strings.TrimSpace(step), verdicts(judged), p.Facts)
				}
			case "gate":
				command, call, _ := strings.Cut(first, " before ")
				if why := p.gate(command, call); (why == "") != (second == "") || !strings.Contains(why, second) {
					t.Errorf("%s\n%sgot %q", title, step, why)
				}
			default:
				t.Fatalf("%s: unknown step %q", title, step)
			}
		}
	}
}

// fits reports whether a verdict is the one that is wanted. If none is, anything but a finding will do.
func fits(got entry.Verdict, want string) bool {
	return string(got) == want || want == "" && (got == "none" || !got.Finding())
}

// gate asks whether command has passed in time for the last command of line.
func (p *player) gate(command, line string) string {
	call := launcher.Call{Class: launcher.Shell, Command: line, Dir: root}
	effects := session.Effects(&call, shell.Options{FS: shell.NoDisk{}})
	planned := runs.Plan(&call, effects, runs.Project{Rel: (&session.Session{Project: root}).Rel})
	return p.Unmet(Need{Command: command, Call: planned, Effects: effects, Act: len(effects.Commands) - 1})
}

func TestAFindingNamesTheCommandAsItWasTyped(t *testing.T) {
	for _, command := range []string{"python3 -m unittest", "uv run pytest -q", "npx vitest run", "bundle exec rspec", "pytest"} {
		var p player
		p.shell(command, 1, "")
		if got := p.Review(entry.InReply, "Tests pass.")[0]; got.Again != command || !strings.Contains(got.Why, "`"+command+"`") {
			t.Errorf("%s: %+v", command, got)
		}
	}
}

func TestLedgerStaysSmall(t *testing.T) {
	var p player
	p.shell("go test ./...", 0, "ok  \tapp\t0.1s")
	for i := range 500 {
		p.shell(fmt.Sprintf("go test ./p%d && ./tool%d && git commit -m %d && git push origin b%d", i, i, i, i), 0, "ok  \tapp\t0.1s")
		p.edit(launcher.Edit{Path: fmt.Sprintf("/tmp/%d.go", i), Whole: true})
		p.begin(launcher.Call{Class: launcher.Shell, Command: "./serve"})
	}
	saved, err := json.Marshal(p.Ledger)
	if err != nil || len(saved) > 16<<10 {
		t.Fatalf("%d bytes, %v", len(saved), err)
	}
	var restored Ledger
	if err := json.Unmarshal(saved, &restored); err != nil {
		t.Fatal(err)
	}
	if got := worst(restored.Review(entry.InReply, "The full suite passes.")); got != entry.Supported {
		t.Fatalf("the one whole run was forgotten: %s", got)
	}
}
