// Package shell works out what a command line would do, without running it.
//
// [Analyze] walks the syntax tree as the shell would and returns [Effects]. It
// follows every branch, so Effects says what may happen, not what will. What a
// program writes and publishes is a line in the table in programs.go.
package shell

import (
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/shell/lang"
	"bailiff/internal/shell/lex"
)

// Unknown stands for the part of a word, a path or a text that cannot be known
// without running something: "tests/run-$(date +%s).txt" is
// "tests/run-" + Unknown + ".txt". No real argument can contain it.
const Unknown = lex.Unknown

// RemoteHome stands for the folder that a remote command starts in.
const RemoteHome = "/~"

// Known reports whether all of s is known.
func Known(s string) bool { return lex.Known(s) }

// Show returns s for people to read, with an ellipsis for each unknown part.
func Show(s string) string { return strings.ReplaceAll(s, Unknown, "…") }

// Effects is everything known about what a command line would do.
type Effects struct {
	// Commands holds every simple command that may run, in order and at every
	// level: "sudo npm test" gives sudo, npm and each command of the test script.
	Commands  []Command
	Writes    []Write
	Reads     []Read
	Publishes []Publish
	Git       []GitAct
	// RemoteWrites holds what remote commands write on their own machine or in
	// their container. They start in [RemoteHome], which also stands for "~" there.
	RemoteWrites []Write
	// IfUnset holds what is written instead if a variable from the environment turns out to be empty.
	IfUnset []UnsetWrite
	// Calls holds the calls in other languages that may reach a database or a service.
	Calls []LibraryCall
	// Scripts holds the files that were read as code, by absolute path.
	Scripts []string
	// Opaque names the programs and constructs that may write somewhere not in
	// Writes. If it is empty, Writes is complete, apart from git's own folder
	// and what git brings from existing commits.
	Opaque []string
	// Limit says why part of the line was not read at all, if it is too long or
	// too deeply nested. What that part runs is then missing from Commands.
	Limit string
}

// LibraryCall is a call in a program in another language.
type LibraryCall struct {
	lang.Call
	Code    string // the whole program
	File    string // absolute; empty for code that is given inline
	Command int    // index in Commands
}

// Command is one simple command.
type Command struct {
	// Program is the base name, without ".exe" or a package's "@version". For
	// "python -m pip" and "npx tsc" a second Command follows, for pip or tsc.
	Program string
	Path    string   // the program as it was spelled
	Args    []string // expanded; any of them may hold Unknown. Git's global options are left out
	Env     []string // NAME=value, as set for this command alone
	Dir     string   // absolute; empty if unknown
	Stdin   string   // a here-document, a here-string or the text echoed into it
	// StdinFiles holds the files that it is fed whole, as by "< file" or "cat file |".
	StdinFiles []string
	// GitSettings holds the NAME=value of each -c among git's global options.
	GitSettings []string

	// PackageScript is the script of package.json that a package manager is asked to run.
	PackageScript string
	// Role says what kind of program it is, if the catalogue does.
	Role catalog.Role
	// Remote names the host, container or pod that it runs in, under ssh, "docker exec" and
	// their like. It is empty for a command on this machine, and may hold Unknown.
	Remote string

	// Parent is the index of the command that runs this one, or -1.
	Parent int
	// Wrapper says that it only runs the commands whose Parent it is: env,
	// timeout, "uv run", "sh -c", or a script or task that was read in full.
	Wrapper bool
	// Via names the outermost script or task that it comes from, such as
	// "npm run test", "make check" or "scripts/ci.sh". It is empty for a
	// command that is spelled out in the line.
	Via string
	// Task says that Via names a task, and not a file.
	Task bool

	// Decides says that if the whole line exits 0, this command ran and
	// succeeded. It is false before ";" or "||", in the background, after "!",
	// and before "|" unless pipefail is set.
	Decides bool
	// Last says that nothing runs after it which could fail, so that a line
	// which fails after reaching it failed here.
	Last bool
	// StatusEcho is the text that a later echo or printf prints this command's
	// exit status in, with Unknown in its place: "exit=" + Unknown.
	StatusEcho string
	// Conditional says that it may not be reached although nothing failed: it
	// is in a branch or a loop, or after "||".
	Conditional bool

	Filters    []string // the programs that its output is piped through, in order
	Redirected bool     // its output goes to a file or a substitution, and is not shown
	Output     string   // the file that its output goes to, if there is one
	Background bool     // after "&", or under a program that detaches it

	inSink             bool // its status is lost, so it cannot fail the line
	after              *passed
	names              *binding
	piped, substituted span // the commands whose output is its input, and its first operand
}

// span is the indexes from first up to end.
type span struct{ first, end int }

func (s span) has(i int) bool { return s.first <= i && i < s.end }

// FedBy reports whether the output of Commands[i] is what c works on: through
// a pipe, or as in "sh -c "$(curl …)"" and "sh <(curl …)".
func (c Command) FedBy(i int) bool {
	operand := lex.At(leading(c.Args, "").Operands, 0)
	return c.piped.has(i) || c.substituted.has(i) && (strings.HasPrefix(operand, Unknown) || strings.HasPrefix(operand, "/dev/fd/"))
}

// Variable returns what the line has set a variable to by the time that the
// command runs, whether or not it is exported. It reports false if the line has not set it.
func (c Command) Variable(name string) (value string, set bool) {
	for b := c.names; b != nil; b = b.next {
		if b.name == name {
			return strings.Join(b.values, " "), len(b.values) > 0
		}
	}
	return "", false
}

// Line returns the program and its arguments, joined by spaces.
func (c Command) Line() string {
	if len(c.Args) == 0 {
		return Show(c.Program)
	}
	return Show(c.Program + " " + strings.Join(c.Args, " "))
}

// Follows reports whether c runs only once Commands[i] has succeeded, as in an
// "&&" list or under "set -e".
func (c Command) Follows(i int) bool {
	for p := c.after; p != nil; p = p.next {
		if p.command == i {
			return true
		}
	}
	return false
}

// passed is a list of commands that are known to have succeeded.
type passed struct {
	command int
	next    *passed
}

// Act is a way of publishing.
type Act string

// The ways of publishing. A dry run, a preview deployment and a call for help are none of them.
const (
	Push    Act = "push"    // git push
	Merge   Act = "merge"   // of a pull request, on the forge
	Deploy  Act = "deploy"  // to production
	Package Act = "publish" // a package or an image, to a registry
	Release Act = "release" // a release on the forge
)

// Publish is an act that others will see.
type Publish struct {
	Act Act
	// Place is HOST/OWNER/REPO for a push, a merge or a release, the package or
	// image for a publish, and the service, such as "vercel", for a deploy. It
	// is empty if unknown.
	Place string
	// Branches holds the branches that a push changes on the remote, resolved as
	// git would. It is empty if they are unknown or only tags are pushed. For a
	// merge it is the base branch if named, and otherwise the remote's default.
	Branches []string
	Force    bool // it overwrites or deletes what is there
	Command  int  // index in Commands

	// The rest is known only for "git push".
	Remote  string // as given, or as git would choose it
	Mirror  bool   // --mirror or --prune: it also deletes the branches that the remote alone has
	Updates []RefUpdate
}

// RefUpdate is what a push does to one branch of the remote.
type RefUpdate struct {
	Source string // the revision that is pushed; empty if the branch is deleted
	Branch string
	Force  bool
}

// GitKind is a kind of local git act.
type GitKind string

// The local git acts that other checks care about.
const (
	GitCommit   GitKind = "commit"
	GitMerge    GitKind = "merge"    // of Source into Branch
	GitStash    GitKind = "stash"    // takes uncommitted changes out of the work tree
	GitReset    GitKind = "reset"    // --hard only
	GitClean    GitKind = "clean"    // removes untracked files
	GitCheckout GitKind = "checkout" // discards changes: checkout or restore of paths, or a forced switch
	GitSwitch   GitKind = "switch"   // to the existing Branch
	GitBranch   GitKind = "branch"   // creates Branch
)

// GitAct is something that git does to a local repository.
type GitAct struct {
	Kind GitKind
	Dir  string // where git runs; empty if unknown
	// Branch is the branch committed to, merged into, switched to or created,
	// counting switches earlier in the line. It is empty if unknown.
	Branch string
	Source string // what a merge brings in
	// Tracked and Untracked hold the absolute paths, folders and git patterns
	// under which changes to such files are carried, stashed or destroyed. For a
	// commit they include what "git add" stages earlier in the line.
	Tracked, Untracked []string
	// Staged says that a commit also carries what is staged already.
	Staged  bool
	Command int // index in Commands

	forced  []string // added although ignored
	omitted []string // unstaged, or excluded by a pattern
	written []Write  // what the line writes before this act
}
