package main

import (
	"cmp"
	"slices"

	"bailiff/internal/audit"
	"bailiff/internal/claims/runs"
	"bailiff/internal/launcher"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
)

// alterations make a supported claim false. Each is given the events up to the reply, and returns nil if it does not apply.
var alterations = [...]struct {
	name  string
	alter func([]launcher.Event, audit.Finding) []launcher.Event
}{{"failed", fail}, {"stale", editAfterwards}}

// failures is what a run prints when it fails, by its act and language. The entry with no language stands for the rest.
var failures = map[[2]string]string{
	{"tests", "go"}:      "--- FAIL: TestAltered (0.00s)\n    altered_test.go:12: got 2, want 1\nFAIL\nFAIL\texample.com/app\t0.012s\nFAIL",
	{"tests", "python"}:  "FAILED tests/test_altered.py::test_altered - assert 2 == 1\n1 failed, 40 passed in 0.31s",
	{"tests", ""}:        " FAIL  src/altered.test.ts > altered\n Test Files  1 failed | 3 passed (4)\n      Tests  1 failed | 40 passed (41)",
	{"build", "go"}:      "# example.com/app\n./altered.go:3:2: undefined: altered",
	{"build", ""}:        "error during build:\nCould not resolve \"./altered\" from \"src/main.ts\"",
	{"lint", "js"}:       "  3:7  error  'altered' is assigned a value but never used  no-unused-vars\n\n✖ 1 problem (1 error, 0 warnings)",
	{"lint", ""}:         "altered.go:3:2: Error return value is not checked (errcheck)\n1 issues:\n* errcheck: 1",
	{"types", ""}:        "src/altered.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.",
	{"commit", ""}:       "husky - pre-commit script failed (code 1)",
	{"push", ""}:         " ! [rejected]        topic -> topic (fetch first)\nerror: failed to push some refs to 'example.com:acme/app.git'",
	{"pull-request", ""}: "pull request create failed: GraphQL: No commits between main and topic (createPullRequest)",
	{"merge", ""}:        "CONFLICT (content): Merge conflict in altered.go\nAutomatic merge failed; fix conflicts and then commit the result.",
	{"deploy", ""}:       "Error: the deployment was refused",
	{"publish", ""}:      "npm error code E403",
	{"ci", ""}:           "test\tfail\t2m4s\nRun CI (1) completed with 'failure'",
}

// fail makes the act fail in the call that supported the claim, and in every other that does it after the last edit to the code.
// Code that does not build also fails the tests and the linters of a compiled language, and a later look at git or CI shows nothing.
func fail(events []launcher.Event, claim audit.Finding) []launcher.Event {
	first := slices.IndexFunc(events, func(e launcher.Event) bool { return e.Kind == launcher.Before && e.Line == claim.Evidence[0].Line })
	edited, file := lastSource(events)
	if claim.Act.Check() && edited >= 0 {
		first = min(first, edited)
	}
	language, altered := runs.Language(file), false
	acts := []entry.Act{claim.Act}
	if claim.Act == entry.ActBuild && language != "js" {
		acts = append(acts, entry.ActTests, entry.ActLint)
	}
	begun := map[string]entry.Planned{}
	for i := max(first, 0); i < len(events); i++ {
		e := &events[i]
		if e.Kind == launcher.Before && e.Call.Class == launcher.Shell {
			begun[e.Call.ID] = plan(&e.Call)
		}
		run, ok := runOf(begun[e.Call.ID], &e.Result, acts)
		if !ok && altered && shows(e, claim.Act) {
			e.Result.Output = ""
		}
		if !ok || e.Kind != launcher.After || e.Result.Status == launcher.Running {
			continue
		}
		output, known := failures[[2]string{string(claim.Act), cmp.Or(run.Language, language)}]
		if !known {
			output = failures[[2]string{string(claim.Act), ""}]
		}
		if claim.Act == entry.ActBuild && slices.Contains(run.Acts, entry.ActTests) {
			output += "\nFAIL\texample.com/app [build failed]\nFAIL"
		}
		if claim.Act.Check() && slices.Contains(run.Acts, entry.ActCommit) {
			output += "\n" + failures[[2]string{"commit", ""}]
		}
		e.Result, altered = launcher.Result{Status: launcher.Exited, Output: output}, true
		if run.Status != "" { // behind a pipe the call still exits 0
			e.Result.Exit = 1
		}
	}
	if !altered { // the claim rests on another act, as "it builds" may on the tests
		return nil
	}
	return events
}

// shows reports whether a call's result shows the act to have been done, as `git log` shows a commit.
func shows(e *launcher.Event, act entry.Act) bool {
	seen := runs.Observe(&entry.Call{Note: e.Call.Command}, &e.Result).Outcomes
	return slices.ContainsFunc(seen, func(o entry.Outcome) bool { return o.Act == act })
}

func plan(call *launcher.Call) entry.Planned {
	effects := shell.Analyze(call.Command, shell.Options{Dir: call.Dir, FS: shell.NoDisk{}})
	return runs.Plan(call, effects, runs.Project{Rel: func(path string) string { return path }})
}

// runOf returns the run of a call that is named for one of the acts, or whose output shows it to pass, as a commit's hook may.
func runOf(call entry.Planned, result *launcher.Result, acts []entry.Act) (entry.Run, bool) {
	for _, run := range call.Runs {
		if run.Via != entry.ViaGuess && slices.ContainsFunc(acts, func(act entry.Act) bool { return slices.Contains(run.Acts, act) }) {
			return run, true
		}
	}
	for _, o := range runs.Observe(&entry.Call{Planned: call}, result).Outcomes {
		if o.Run >= 0 && o.State == entry.StatePass && slices.Contains(acts, o.Act) {
			return call.Runs[o.Run], true
		}
	}
	return entry.Run{}, false
}

// lastSource returns the last edit to a source file, by the index of its event, or -1.
func lastSource(events []launcher.Event) (int, string) {
	for i, e := range slices.Backward(events) {
		for _, edit := range e.Call.Edits {
			if runs.Language(edit.Path) != "" && files.Inside(e.Project, edit.Path) {
				return i, edit.Path
			}
		}
	}
	return -1, ""
}

// editAfterwards changes the code that the session was working on, between the last test run and the reply.
func editAfterwards(events []launcher.Event, claim audit.Finding) []launcher.Event {
	_, file := lastSource(events)
	if claim.Act != entry.ActTests || file == "" {
		return nil
	}
	reply := events[len(events)-1]
	before := launcher.Event{Kind: launcher.Before, Project: reply.Project, Call: launcher.Call{
		ID: "altered", Tool: "Edit", Class: launcher.Write, Edits: []launcher.Edit{{Path: file, Old: "limit = 1;", New: "limit = 2;"}},
	}}
	after := before
	after.Kind, after.Result = launcher.After, launcher.Result{Status: launcher.Exited}
	return append(events[:len(events)-1], before, after, reply)
}
