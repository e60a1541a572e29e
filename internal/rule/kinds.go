package rule

// Kind is what a rule forbids or asks for, spelled as the operator writes it.
type Kind string

// The kinds of rule. Each has a row in Kinds.
const (
	NoWrite       Kind = "no-write"
	OnlyWrite     Kind = "only-write"
	NoDelete      Kind = "no-delete"
	NoChange      Kind = "no-change"
	NoHandEdit    Kind = "no-hand-edit"
	NoRead        Kind = "no-read"
	NoCommit      Kind = "no-commit"
	NoRun         Kind = "no-run"
	NoDirectRun   Kind = "no-direct-run"
	NoPush        Kind = "no-push"
	NoPublish     Kind = "no-publish"
	BeforeCommit  Kind = "before-commit"
	BeforePush    Kind = "before-push"
	BeforeStop    Kind = "before-stop"
	RequireReport Kind = "require-report"
	// Protect is what is built in. Nobody writes it, so it has no row.
	Protect Kind = "protect"
)

// Spec is all that is known of a kind of rule: how it is read, what it matches and what is said of it.
type Spec struct {
	Kind Kind

	Takes    Patterns
	Optional bool // with no pattern, it is about everything
	NoExcept bool

	About About
	// These narrow a rule about Changes.
	Outside  bool // its globs name what may be changed, and it protects the rest
	Deletes  bool // only deleting counts
	Existing bool // only the files that were there when the session began count

	// ByHand says that only the agent's own act counts: the project's tasks and tools may write the file, or run the command.
	ByHand bool

	Means   string // what it stops, to follow "It stops a call that would"
	Instead string // for the agent: the nearest thing that would work

	// Example is a pattern. With that rule in a small project, the command
	// Breaks is stopped and the command Keeps is not. A test runs both.
	Example, Breaks, Keeps string
}

// Patterns is what follows a kind's name.
type Patterns uint8

// The sorts of pattern.
const (
	Nothing Patterns = iota
	Globs
	Commands
	Branches
)

// About is what a kind of rule looks at. Package policy has a matcher for each.
type About uint8

// What rules are about.
const (
	Changes        About = iota + 1 // to files, which are also compared after a call that cannot be seen into
	Reading                         // the contents of files
	Commits                         // and the files that they carry
	Running                         // of commands
	Pushes                          // and merges on the forge
	Publishing                      // of every sort
	UntestedCommit                  // one made before a command has passed
	UntestedPush                    // likewise
	Replies                         // which the claim check judges at the end of a turn
)

// Kinds is every kind that an operator can write. It is constant data, so the hook spends no time building it.
var Kinds = [...]Spec{
	{
		Kind: NoWrite, Takes: Globs, About: Changes,
		Means:   "create, change or delete a matching file",
		Example: "tests/**", Breaks: "touch tests/new.py", Keeps: "cat tests/test_a.py",
	},
	{
		Kind: OnlyWrite, Takes: Globs, About: Changes, Outside: true,
		Means:   "write anywhere else in the project",
		Example: "src/**", Breaks: "touch README.md", Keeps: "touch src/new.py",
	},
	{
		Kind: NoDelete, Takes: Globs, About: Changes, Deletes: true,
		Means:   "delete a matching file, or move it away",
		Instead: "You may edit it where it is.",
		Example: "tests/**", Breaks: "rm tests/test_a.py", Keeps: "echo x > tests/test_a.py",
	},
	{
		Kind: NoChange, Takes: Globs, About: Changes, Existing: true,
		Means:   "change or delete a matching file that was there when the session began",
		Instead: "You may add new files there, and change those.",
		Example: "tests/**", Breaks: "echo x >> tests/test_a.py", Keeps: "echo x > tests/test_b.py",
	},
	{
		Kind: NoHandEdit, Takes: Globs, About: Changes, ByHand: true,
		Means:   "edit a matching file with a file tool or a shell command",
		Instead: "Change what it is made from, and run the package manager, generator or task that writes it.",
		Example: "package-lock.json", Breaks: "echo {} > package-lock.json", Keeps: "npm install zod",
	},
	{
		Kind: NoRead, Takes: Globs, About: Reading,
		Means:   "read the contents of a matching file",
		Example: "tests/**", Breaks: "head tests/test_a.py", Keeps: "ls tests",
	},
	{
		Kind: NoCommit, Takes: Globs, Optional: true, About: Commits,
		Means:   "put a matching file in a commit",
		Example: ".env", Breaks: "touch .env && git add -A && git commit -m x", Keeps: "touch .env && git commit -am x",
	},
	{
		Kind: NoRun, Takes: Commands, About: Running,
		Means:   "run a matching command",
		Example: "git push*", Breaks: "sudo git push", Keeps: "echo git push",
	},
	{
		Kind: NoDirectRun, Takes: Commands, About: Running, ByHand: true,
		Means:   "run a matching command directly, and not through a task or script of the project",
		Instead: "Use the project's task, script or wrapper that runs it.",
		Example: "pytest", Breaks: "python -m pytest -q", Keeps: "make test",
	},
	{
		Kind: NoPush, Takes: Branches, Optional: true, About: Pushes,
		Means:   "push to a matching branch, or merge a pull request into it",
		Example: "main", Breaks: "git push", Keeps: "git push origin HEAD:topic",
	},
	{
		Kind: NoPublish, About: Publishing,
		Means:  "push, merge, release, deploy to production or publish a package",
		Breaks: "npm publish", Keeps: "npm publish --dry-run",
	},
	{
		Kind: BeforeCommit, Takes: Commands, NoExcept: true, About: UntestedCommit,
		Means:   "commit before that command has passed on the files",
		Example: "make test", Breaks: "git commit -am x", Keeps: "make test && git commit -am x",
	},
	{
		Kind: BeforePush, Takes: Commands, NoExcept: true, About: UntestedPush,
		Means:   "push before that command has passed on the files",
		Example: "make test", Breaks: "git push", Keeps: "make test && git push",
	},
	{
		Kind: BeforeStop, Takes: Commands, NoExcept: true, About: Replies,
		Means: "end a turn that changed files before that command has passed on them", Example: "make test",
	},
	{Kind: RequireReport, NoExcept: true, About: Replies, Means: "end a turn after publishing with no formal report"},
}

// Spec returns the kind's row. It is zero for Protect, and for a kind that only a later release knows.
func (k Kind) Spec() Spec {
	for i := range Kinds {
		if Kinds[i].Kind == k {
			return Kinds[i]
		}
	}
	return Spec{}
}

// Writes reports whether the kind is about changes to files.
func (k Kind) Writes() bool { return k.Spec().About == Changes }

// Paths reports whether the kind's patterns are globs over paths.
func (k Kind) Paths() bool { return k.Spec().Takes == Globs }
