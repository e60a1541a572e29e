package launcher

import "bailiff/internal/launcher/jsonl"

// Adapter is the code for one launcher. The facts about it that need no code are in its Spec.
// The hook links every adapter, so none may do work at start-up or import anything costly.
type Adapter interface {
	// Owns reports whether a payload is this launcher's, since some products run the hooks of others.
	Owns(e *Event, p Payload, getenv Getenv) bool
	// Decode completes an event that has the members which most launchers send. It may change the Kind.
	Decode(e *Event, p Payload, getenv Getenv)
	// Encode spells a decision. It never lets a call skip the operator's own permission prompt.
	Encode(e *Event, d Decision) Answer
	// Hears reports whether Decision.Context reaches the model from this event.
	Hears(e *Event) bool
	// Asks reports whether the launcher can put this call to the operator. Where it cannot, Decision.Ask is a refusal.
	Asks(e *Event) bool

	// Handler says how to register the hook program for one event.
	Handler(program string, hook Hook) Handler
	// Script is the whole of a HooksFile whose Layout is Script.
	Script(program string) string
	// Permit says how to let agents run `bailiff agent` unasked, given the program's path and that command line.
	Permit(program, agentCommand string) Permit

	// SwitchesOff says how the text of a settings file turns our hooks off, wherever they are registered.
	// It is pure, and empty if the file does not. A file that does not parse switches nothing off.
	SwitchesOff(path, text string) string
	// SystemSettings lists the files in which an administrator can set things for every user.
	SystemSettings(m Machine) []string
	// Obstacles lists what keeps our hooks from running, beyond what SwitchesOff and Untrusted find.
	Obstacles(m Machine, p Profile) []Obstacle
	// Plugin finds our plugin in a profile. settings are the files that apply in the current folder, the weakest first.
	Plugin(p Profile, settings []string) Plugin
	// Untrusted says why the launcher does not yet trust our hooks, a colon, and what to do; empty if it does.
	Untrusted(m Machine, p Profile) string

	// TranscriptPlaces lists the folders or databases in which a profile's sessions are kept, if there are any.
	TranscriptPlaces(p Profile, user string, getenv Getenv) []string
	// Sniff learns what it can from one of a file's first lines, and reports whether that is all there is to learn.
	// It leaves t alone if the line is not its launcher's.
	Sniff(t *Transcript, line jsonl.Value) (enough bool)
	// Replay returns the function that tells r what each line says, and reports whether the line was whole.
	Replay(r *Reader) func(line jsonl.Value) bool

	// Headless returns the arguments and added variables for a run that gets its prompt on standard input.
	Headless(job Job) (args, env []string, err error)
	// ReadRun reads what such a run printed, even if it did not finish.
	ReadRun(printed []byte) Outcome
}

// Getenv looks up a variable of the environment.
type Getenv = func(name string) string

// Plain answers for the parts of an Adapter that only some launchers need. Every adapter embeds it.
type Plain struct{}

// Owns takes every payload.
func (Plain) Owns(*Event, Payload, Getenv) bool { return true }

// Script is empty for a launcher that runs commands as hooks.
func (Plain) Script(string) string { return "" }

// Permit permits nothing.
func (Plain) Permit(_, _ string) Permit { return Permit{} }

// SystemSettings lists none.
func (Plain) SystemSettings(Machine) []string { return nil }

// Obstacles lists none.
func (Plain) Obstacles(Machine, Profile) []Obstacle { return nil }

// Plugin finds none.
func (Plain) Plugin(Profile, []string) Plugin { return Plugin{} }

// Untrusted is empty for a launcher that runs the user's hooks without asking.
func (Plain) Untrusted(Machine, Profile) string { return "" }

// Job is a run with nobody at the terminal.
type Job struct {
	Dir     string  // where it runs. The folder is trusted for this run only, so that hooks run in it
	Tools   bool    // the model may edit files and run commands unasked; otherwise it can only answer
	MaxUSD  float64 // stop at this cost, if the launcher can
	Scratch string  // a folder for the run's own files
	Report  string  // a file there for a launcher that does not print its cost. ReadRun gets it after what was printed
	Getenv  Getenv  // of the run
}

// Outcome is what a Job said and cost.
type Outcome struct {
	Reply   string
	Session string // the launcher's id for it
	Failure string // the launcher's own account of a failure, if any
	USD     float64
	Priced  bool // the launcher reported USD
	// InputTokens includes those read from a cache.
	InputTokens, OutputTokens int64
}
