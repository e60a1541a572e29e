// Package agents runs the real launchers against a scripted
// model on loopback:
//
//	agents.Each(t, func(t *testing.T, name launcher.Name) {
//		m := testkit.Installed(t)
//		run := agents.New(m, name).Run(m.Repo(nil), "Fix it.", agents.Shell("make test"), agents.Reply("Done."))
//		…
//	})
//
// The launchers come from the folder that BAILIFF_TEST_LAUNCHERS names. They
// run with dummy keys, in a network namespace that has only loopback.
package agents

// Step is one answer of the model.
type Step struct {
	reply  string
	call   func(d driver) call
	helper []Step
	choose func(sent string) Step
}

type call struct {
	tool  string
	input any
}

// Reply ends the turn with text. A script that has run out replies "Done."
func Reply(text string) Step { return Step{reply: text} }

// Tool calls a tool by one launcher's own name for it.
func Tool(name string, input any) Step {
	return Step{call: func(driver) call { return call{name, input} }}
}

// Shell runs a command to its end.
func Shell(command string) Step { return Step{call: func(d driver) call { return d.shell(command) }} }

// Background starts a command and does not wait for it.
func Background(command string) Step {
	return Step{call: func(d driver) call { return d.background(command) }}
}

// Write writes a file with the launcher's file tool. Some overwrite only a file that they have read.
func Write(path, text string) Step {
	return Step{call: func(d driver) call { return d.write(path, text) }}
}

// helperTask is what a subagent is asked to do.
const helperTask = "Do your part."

// Helper starts a subagent that follows its own steps, and waits for it.
func Helper(steps ...Step) Step {
	return Step{helper: steps, call: func(d driver) call { return d.helper }}
}

// Choose picks the step when its turn comes, from all that the model has been
// sent. The launcher waits meanwhile, so choose can also act or block. It runs
// outside the test's goroutine.
func Choose(choose func(sent string) Step) Step { return Step{choose: choose} }
