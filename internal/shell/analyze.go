package shell

import (
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"bailiff/internal/launcher"
	"bailiff/internal/shell/lex"
)

// Options is the world that a command line is read against.
type Options struct {
	Dir      string   // where the command starts
	Home     string   // the user's home folder
	Wrappers []string // more programs that run their arguments, named by the operator
	FS       FS       // nil for the real disk
	// Getenv gives the environment that the shell is likely to have. It may be nil. Only paths that exist are taken from it.
	Getenv func(name string) string
	// Dialect is the shell that will run the line. If it is unknown, the effects are those of bash and zsh together.
	Dialect launcher.Dialect
}

// The limits are far above real use. docs/reference/shell.md lists them.
const (
	maxSource   = lex.MaxSource // bytes of shell or other code in one piece, large here-documents aside
	maxValue    = lex.MaxValue  // bytes in one variable
	maxData     = 16 << 20      // bytes in a patch, or any other text that is piped or read
	maxNesting  = 600           // statements and commands within one another
	maxScripts  = 12            // scripts, tasks and "sh -c" within one another
	maxCommands = 10_000
	maxWords    = 4096 // from one brace expansion
	maxCalls    = 1000 // of libraries
	maxOpaque   = 32   // reasons kept

	// The budget bounds the work that the line's own length does not: loops,
	// functions, scripts and the disk. A unit is about a microsecond.
	budget      = 40_000
	commandCost = 4
	diskCost    = 4
	slowDisk    = time.Second
)

// Analyze reports what command would do.
func Analyze(command string, o Options) *Effects {
	a := newAnalyzer(o)
	if o.Dialect == launcher.PowerShell {
		return a.finish(a.powerShell(command))
	}
	e := a.finish(a.source(command))
	if o.Dialect == launcher.UnknownShell && e.Limit == "" && mayDiffer(command) {
		o.Dialect = launcher.Zsh
		e.unite(Analyze(command, o))
	}
	return e
}

// AnalyzeWords reports what a program would do, given its name and arguments with no shell in between.
func AnalyzeWords(words []string, o Options) *Effects {
	a := newAnalyzer(o)
	return a.finish(a.run(words, nil))
}

// File returns the write that a file tool makes to path, with its links resolved.
func File(path string, o Options) Write {
	a := newAnalyzer(o)
	w := Write{Command: -1}
	w.Path, w.Real = a.locate(a.tilde(path), true)
	return w
}

// analyzer holds one analysis.
type analyzer struct {
	Options
	disk
	e  *Effects
	sh scope // what a subshell copies
	at frame // what the enclosing constructs decide

	sinks         []*sink  // those of the statements that are running
	bodies        []string // large here-documents, kept from the parser
	work, nesting int
	carried       int // how often contents have been handed on
	firstRead     time.Time
	spoke         bool                 // the running command's output has been accounted for
	guessed       bool                 // a path has been taken from Getenv
	substituted   result               // of the latest command substitution
	calls         map[*syntax.Stmt]int // the functions that are running
	checked       []string             // the variables that the line has tested for being empty

	// What the words just expanded hold, besides their text.
	status  *passed // the commands whose status they hold
	quoted  contents
	origins []origin
}

// frame is the setting that a command runs in.
type frame struct {
	parent  int // the running command, or -1
	via     string
	task    bool // via names a task
	scripts int
	machine *machine // nil for this one

	in     *input           // nil if unknown
	piped  bool             // the input is not the terminal's
	out    *strings.Builder // nil if nothing reads it
	cheap  bool             // out is not worth a search of the disk
	output string           // the file that the output goes to
	outlet *outlet          // nil if the output is shown

	substituted span     // the commands that were run to make the running command's words
	origins     []origin // of the running command's words
	sourced     contents // the file whose assignments are being read

	conditional, background, redirected bool
	inSink                              bool // within ">(…)"
	tested                              bool // "set -e" does not apply
	dryRun                              bool // a script was asked for a dry run, so what it does only on some condition is likely left out
	testing                             bool // the words being expanded are those of test or [[ ]]
}

func newAnalyzer(o Options) *analyzer {
	a := &analyzer{Options: o, e: &Effects{}, sh: scope{dir: o.Dir, dialect: o.Dialect}, at: frame{parent: -1}}
	_, a.noDisk = o.FS.(NoDisk)
	if o.FS == nil {
		a.FS, a.onDisk = realDisk{}, true
	}
	return a
}

// finish marks the commands that the line's exit status speaks for.
func (a *analyzer) finish(r result) *Effects {
	for i, w := range a.e.Writes {
		a.e.Writes[i].Temporary = a.made[w.Real] && a.gone[w.Real]
	}
	commands := a.e.Commands
	for p := r.ok; p != nil; p = p.next {
		commands[p.command].Decides = true
	}
	for i := len(commands) - 1; i >= 0; i-- {
		commands[i].Last = commands[i].Decides
		if !commands[i].inSink && !listed("echo printf true : exit return", commands[i].Program) {
			for p := commands[i].Parent; p >= 0; p = commands[p].Parent {
				commands[p].Last = commands[p].Decides
			}
			break
		}
	}
	return a.e
}

// opaque notes something that may write where we cannot see.
func (a *analyzer) opaque(what string) {
	what = Show(what)
	if len(a.e.Opaque) < maxOpaque && !slices.Contains(a.e.Opaque, what) {
		a.e.Opaque = append(a.e.Opaque, what)
	}
}

// limit notes that some code went unread. Only the line's own text makes it unjudged.
func (a *analyzer) limit(why string) {
	a.opaque(why)
	if a.at.via == "" {
		a.e.Limit = why
	}
}

// spend reports whether the budget allows more optional work. Once it does
// not, the rest of the line is still read, but only once and without the disk.
func (a *analyzer) spend(units int) bool {
	a.work += units
	if a.work <= budget {
		return true
	}
	a.opaque("more work than can be followed")
	return false
}

// emit adds to the running command's standard output.
func (a *analyzer) emit(text string) {
	a.spoke = true
	switch out := a.at.out; {
	case out == nil:
	case out.Len()+len(text) > maxData || a.at.parent >= 0 && a.work > budget && len(text) > maxSource:
		out.WriteString(Unknown)
	default:
		a.work += len(text) >> 11
		out.WriteString(text)
	}
}

// heard reports whether something reads the running command's output closely
// enough to be worth working it out from the disk.
func (a *analyzer) heard() bool { return a.at.out != nil && !a.at.cheap }
