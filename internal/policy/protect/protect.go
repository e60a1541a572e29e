// Package protect holds the built-in protections. They find what a call would
// destroy that no saved copy could bring back, and the credentials that it would give away.
//
// What is known of single programs is in the catalogue, in data/dangers-*.toml. This package
// adds the shapes that programs share, and asks the disk and git where they can settle a doubt.
package protect

import (
	"slices"

	"bailiff/internal/launcher"
	"bailiff/internal/shell"
	"bailiff/internal/tree"
)

// The names of the protections, as the user's configuration spells them.
const (
	Files             = "files"
	Remotes           = "remotes"
	Data              = "data"
	Infrastructure    = "infrastructure"
	ShowingSecrets    = "showing-secrets"
	SendingSecrets    = "sending-secrets"
	CommittingSecrets = "committing-secrets"
)

// Protection is one built-in protection.
type Protection struct {
	Name string `json:"name"`
	Does string `json:"does"` // in plain words
}

// All lists the protections.
var All = [...]Protection{
	{Files, "asks before deleting your home folder, the system, the project, its git history, a disk, or anything too big to save"},
	{Remotes, "asks before a push drops commits from the default branch or someone else's, and before deleting a repository or a release"},
	{Data, "asks before dropping, emptying or resetting a database, a store or a container's volume"},
	{Infrastructure, "asks before deleting anything through a cloud, a cluster or another remote service"},
	{ShowingSecrets, "refuses to show the model a private key, a credential store, or a .env with a credential in it"},
	{SendingSecrets, "asks before one of those files is sent over the network"},
	{CommittingSecrets, "asks before one of those files is committed, or source code with a key in it"},
}

// Facts is a call and the world that it would run in.
type Facts struct {
	Call    *launcher.Call
	Effects *shell.Effects
	Project string // the top of the work tree
	Home    string // the user's home folder, with its links resolved

	Store *tree.Store            // says what undo can save; not needed for a past call
	Made  func(path string) bool // reports whether the session made a file itself; may be nil
	// Environ returns the variables that the agent's shell inherits, as os.Environ does. It may be nil.
	Environ func() []string
	// Rejected returns the latest push of the session that a remote turned down for commits that were never fetched. It may be nil.
	Rejected func() Rejection

	// Past says that the call ran at another time, so that the disk says nothing of it.
	Past bool
	// Printed is the output of such a call, which stands in for the files that it read.
	Printed string
}

// Loss is one thing that a protection holds a call for.
type Loss struct {
	Protection string
	Subject    string // the path, the branch or the command
	Would      string // to follow "This call would"
	Advice     string // for the agent
	Command    int    // the index in Effects.Commands, or -1
}

// Check returns what the call would lose. An ordinary call reads no file and starts no process.
func Check(facts Facts) []Loss {
	c := checker{Facts: facts}
	c.files()
	c.pushes()
	for i := range c.Effects.Commands {
		c.command(i)
	}
	c.libraryCalls()
	c.mcpTool()
	c.secrets()
	c.hideLoaded()
	return c.losses
}

// A checker gathers the losses of one call.
type checker struct {
	Facts
	losses []Loss
	// dumped holds the mv commands whose target the line goes on to delete.
	dumped []int
	// rehearsing is the latest answer of rehearses, which was for the command before the one numbered after.
	rehearsing struct {
		after int
		does  bool
	}
}

// maxLosses bounds what one call is held for. A call with more is held all the same.
const maxLosses = 50

const finalAdvice = "This cannot be undone, so it is your user's decision. Do not try it another way."

func (c *checker) lose(loss Loss) {
	if loss.Advice == "" {
		loss.Advice = finalAdvice
	}
	again := slices.ContainsFunc(c.losses, func(old Loss) bool { return old.Protection == loss.Protection && old.Subject == loss.Subject })
	if !again && len(c.losses) < maxLosses {
		c.losses = append(c.losses, loss)
	}
}

// loseBy notes a loss whose subject is the command itself.
func (c *checker) loseBy(i int, protection, would string) {
	command := c.Effects.Commands[i]
	if command.Remote != "" {
		would += " on " + shell.Show(command.Remote)
	}
	if command.Via != "" {
		would += " (through " + command.Via + ")"
	}
	c.lose(Loss{Protection: protection, Subject: command.Remote + " " + command.Line() + " " + would, Would: would, Command: i})
}

func (c *checker) commandAt(i int) shell.Command {
	if i < 0 || i >= len(c.Effects.Commands) {
		return shell.Command{}
	}
	return c.Effects.Commands[i]
}
