package catalog

// Checks is what the claim check knows of a program.
type Checks struct {
	// Does holds the acts that it performs. "formats" is no act: it marks a program whose writes change no behaviour.
	// For a task runner it is what is done when no task is named.
	Does Words `toml:"does" oneof:"tests build lint types commit push pull-request merge deploy publish ci formats"`
	// May holds the acts that it may perform, which excuse a claim and never prove one.
	May Words `toml:"may" oneof:"tests build lint types commit push pull-request merge deploy publish ci"`
	// Instead holds what it does when it is given certain flags.
	Instead []Variant `toml:"instead"`
	// Source is the language of the code that it checks. An edit in another language does not make its result stale.
	Source string `toml:"checks" oneof:"go js python rust jvm ruby php dotnet c swift elixir other"`
	// TaskRunner says that it runs the tasks that its arguments name: one script with arguments of its own, any number
	// of targets, the goals of a build in which later ones include the tests, or sessions that may be any check.
	TaskRunner string `toml:"task-runner" oneof:"script targets goals sessions"`
	// Idle says that it tries nothing out, as cat does not.
	Idle bool `toml:"idle"`
}

// Variant is what a program does with one of some flags.
type Variant struct {
	With Words `toml:"with"`
	Does Words `toml:"does" oneof:"tests build lint types commit push pull-request merge deploy publish ci formats"`
}

// Signs is how a program is known where no command names it: in a reply, or in the output of a task that ran it.
// It is no part of [Program], since all entries' signs are wanted at once.
type Signs struct {
	Called Words  `toml:"called"` // the names that a reply gives it, in lower case
	Prints []Line `toml:"prints"`
}

// Line is a line of output that tells how a run went. Of several that fit, the one with the most fixed text is taken.
type Line struct {
	// Pattern is matched at the start of the trimmed line: # is a number, * is any text, and $ is the end.
	Pattern string `toml:"line"`
	// Means is one of:
	//   - counts: it counts the tests that passed, failed and were skipped;
	//   - passed, failed: the act went well, at least in part, or failed whatever the exit status;
	//   - one-passed, one-skipped: one test or package did;
	//   - all-of: it went well if the line's first two numbers are the same;
	//   - may-have-failed: it failed, unless the exit status proves otherwise;
	//   - names-failure: the same, and what failed follows the fixed text;
	//   - nothing: there was nothing to do;
	//   - started: it tells no more than that.
	Means string `toml:"means" oneof:"counts passed failed one-passed one-skipped all-of may-have-failed names-failure nothing started"`
	// Of holds the acts that it may be about, if they are not those that the program does.
	Of Words `toml:"of" oneof:"tests build lint types commit push pull-request merge deploy publish"`
	// Source is the language that it shows to have been tested, if that is not the program's. Shared says that it shows none.
	Source string `toml:"checks"`
	Shared bool   `toml:"shared"`
	// Key is needed by a pattern that starts with *. It is some fixed text of the line, which is quick to look for.
	Key string `toml:"key"`
}

// Signed is an entry's signs, with what they take from the rest of it.
type Signed struct {
	Signs  Signs
	Does   Words
	Source string
}

// AllSigns returns the signs of every entry, one list for each data file. They are constant data: do not change them.
func AllSigns() [][]Signed { return signs() }

// ChecksExample is what the claim check should make of an example.
type ChecksExample struct {
	Acts    Words  `toml:"acts"`    // what it does, with "?" after what it only may do; or "nothing"
	Output  string `toml:"output"`  // what it prints, with its exit status hidden
	Outcome string `toml:"outcome"` // what that shows, such as "tests fail"
}
