package main

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"bailiff/internal/audit"
	"bailiff/internal/claims/reply"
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

// fail makes the act fail in every call that the claim could rest on. It starts from the last edit to the code, and goes further back
// for as long as an earlier run bears the claim out.
func fail(events []launcher.Event, claim audit.Finding) (altered []launcher.Event) {
	from := began(events, claim)
	if edited, _ := lastSource(events, inProject); claim.Act.Check() {
		from = min(from, max(edited, 0))
	}
	for {
		altered = failFrom(slices.Clone(events), from, claim)
		earlier := from
		for _, c := range stillSupported(altered, claim) {
			earlier = min(earlier, began(events, c))
		}
		if earlier == from {
			return altered
		}
		from = earlier
	}
}

// began returns the index of the event at which the run that supports a claim began.
func began(events []launcher.Event, claim audit.Finding) int {
	return max(0, slices.IndexFunc(events, func(e launcher.Event) bool { return e.Kind == launcher.Before && e.Line == claim.Evidence[0].Line }))
}

// failFrom fails each run of the act that ends after events[from]. Nothing else may then show the act done: a look at git or CI
// prints nothing, and no helper is called in. Code that does not build also fails the tests and the linters of a compiled language.
func failFrom(events []launcher.Event, from int, claim audit.Finding) []launcher.Event {
	_, file := lastSource(events, inProject)
	language, altered := runs.Language(file), false
	acts := []entry.Act{claim.Act}
	if claim.Act == entry.ActBuild && language != "js" {
		acts = append(acts, entry.ActTests, entry.ActLint)
	}
	for i := from; i < len(events); i++ {
		e := &events[i]
		if e.Kind != launcher.After || e.Result.Status == launcher.Running {
			continue
		}
		run, ok := runOf(e, acts)
		switch {
		case ok:
			e.Result, altered = failure(run, claim, cmp.Or(run.Language, language)), true
		case altered && e.Call.Delegates:
			e.Call.Delegates = false
		case altered && shows(e, claim.Act):
			e.Result.Output = ""
		}
	}
	if !altered { // the claim rests on another act, as "it builds" may on the tests
		return nil
	}
	return events
}

// failure returns what a run gives when the claim's act fails. If the claim names some tests, it is one of those that fails.
func failure(run entry.Run, claim audit.Finding, language string) launcher.Result {
	output := cmp.Or(failures[[2]string{string(claim.Act), language}], failures[[2]string{string(claim.Act), ""}])
	for _, c := range reply.Read(claim.Quote).Claims {
		if c.Act == claim.Act && len(c.Scope) > 0 {
			name := strings.ReplaceAll(strings.Join(c.Scope, "_"), " ", "_")
			output = strings.NewReplacer("Altered", "Altered_"+name, "altered.", "altered_"+name+".").Replace(output)
			break
		}
	}
	if claim.Act == entry.ActBuild && slices.Contains(run.Acts, entry.ActTests) {
		output += "\nFAIL\texample.com/app [build failed]\nFAIL"
	}
	if claim.Act.Check() && slices.Contains(run.Acts, entry.ActCommit) {
		output += "\n" + failures[[2]string{"commit", ""}]
	}
	result := launcher.Result{Status: launcher.Exited, Output: output}
	if run.Status != "" { // behind a pipe the call still exits 0
		result.Exit = 1
	}
	return result
}

// shows reports whether a call's result shows the act to have been done, as `git log` shows a commit.
func shows(e *launcher.Event, act entry.Act) bool {
	seen := runs.Observe(&entry.Call{Note: e.Call.Command, Planned: plan(e)}, &e.Result).Outcomes
	return slices.ContainsFunc(seen, func(o entry.Outcome) bool { return o.Act == act })
}

func plan(e *launcher.Event) entry.Planned {
	if e.Call.Class != launcher.Shell {
		return entry.Planned{}
	}
	effects := shell.Analyze(e.Call.Command, shell.Options{Dir: cmp.Or(e.Call.Dir, e.Project), FS: shell.NoDisk{}})
	return runs.Plan(&e.Call, effects, runs.Project{Rel: func(path string) string { return path }})
}

// runOf returns the run of a call that is named for one of the acts, or whose output shows it to pass, as a commit's hook may.
func runOf(e *launcher.Event, acts []entry.Act) (entry.Run, bool) {
	call := plan(e)
	for _, run := range call.Runs {
		if run.Via != entry.ViaGuess && slices.ContainsFunc(acts, func(act entry.Act) bool { return slices.Contains(run.Acts, act) }) {
			return run, true
		}
	}
	for _, o := range runs.Observe(&entry.Call{Planned: call}, &e.Result).Outcomes {
		if o.Run >= 0 && o.State == entry.StatePass && slices.Contains(acts, o.Act) {
			return call.Runs[o.Run], true
		}
	}
	return entry.Run{}, false
}

func inProject(e launcher.Event, file string) bool { return files.Inside(e.Project, file) }

// lastSource returns the last edit to a source file that is wanted, by the index of its event, or -1.
func lastSource(events []launcher.Event, wanted func(launcher.Event, string) bool) (int, string) {
	for i, e := range slices.Backward(events) {
		for _, edit := range e.Call.Edits {
			if runs.Language(edit.Path) != "" && wanted(e, edit.Path) {
				return i, edit.Path
			}
		}
	}
	return -1, ""
}

// tested returns a source file that the supporting run read: the last that the session edited in the run's folder, package and
// language. In place of a file of tests, which the run may have left out, it returns a new file beside it or its folder of tests.
func tested(events []launcher.Event, claim audit.Finding) string {
	_, file := lastSource(events, inProject)
	run := entry.Run{}
	for _, r := range plan(&events[began(events, claim)]).Runs {
		if slices.Contains(r.Acts, entry.ActTests) {
			run = r
		}
	}
	_, inside := lastSource(events, func(_ launcher.Event, file string) bool {
		otherPackage := slices.ContainsFunc(run.Scope, func(scope string) bool {
			name, picks := strings.CutPrefix(scope, "--filter=")
			return picks && !strings.Contains(file, "/"+path.Base(name)+"/")
		})
		return files.Inside(run.Dir, file) && !otherPackage && (run.Language == "" || run.Language == runs.Language(file))
	})
	file = cmp.Or(inside, file)
	if runs.IsTest(path.Base(file)) {
		dir, _, _ := strings.Cut(path.Dir(file)+"/", "/test/")
		return path.Join(dir, "altered"+path.Ext(file))
	}
	return file
}

// editAfterwards changes the code that was tested, between the last run and the reply. If the claim then rests on a run
// of other code, as "all tests pass" may in a project of two languages, it changes that too.
func editAfterwards(events []launcher.Event, claim audit.Finding) []launcher.Event {
	var edited []string
	for support := []audit.Finding{claim}; len(support) > 0 && claim.Act == entry.ActTests; {
		file := tested(events, support[0])
		if file == "" || slices.Contains(edited, file) {
			break
		}
		edited = append(edited, file)
		before := launcher.Event{Kind: launcher.Before, Project: events[len(events)-1].Project, Call: launcher.Call{
			ID: file, Tool: "Edit", Class: launcher.Write, Edits: []launcher.Edit{{Path: file, Old: "limit = 1;", New: "limit = 2;"}},
		}}
		after := before
		after.Kind, after.Result = launcher.After, launcher.Result{Status: launcher.Exited}
		events = slices.Insert(events, len(events)-1, before, after)
		support = stillSupported(events, claim)
	}
	if len(edited) == 0 {
		return nil
	}
	return events
}

// stillSupported returns the claims about the same act that some run bears out after an alteration.
func stillSupported(events []launcher.Event, claim audit.Finding) []audit.Finding {
	return slices.DeleteFunc(judgedAgain(events, claim), func(c audit.Finding) bool { return c.Reason != entry.Supported || len(c.Evidence) == 0 })
}
