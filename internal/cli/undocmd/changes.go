package undocmd

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"bailiff/internal/claims/weakened"
	"bailiff/internal/cli/command"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
	"bailiff/internal/tree"
	"bailiff/internal/tree/patch"
	"bailiff/internal/tree/undo"
)

type changesOptions struct {
	undo.Request
	turn, patch, asJSON bool
	branch              baseOptions
}

// changed is what `bailiff changes --json` prints.
type changed struct {
	Session  string           `json:"session,omitempty"`
	Files    []patch.File     `json:"files"`
	Weakened []entry.Weakened `json:"weakened"`
}

func changesCommand(env *command.Env) *cobra.Command {
	var o changesOptions
	cmd := &cobra.Command{
		Use:     "changes [SESSION] [-- PATH…]",
		Short:   "Show what an agent changed, by any means",
		GroupID: command.Everyday,
		Long: "Show the files that changed while a session's calls ran, whether by a file tool, a command or a script.\n" +
			"With no SESSION, this takes the latest one that changed something in this project. The id of one call works too.",
		Example: "  bailiff changes\n  bailiff changes --turn --patch\n  bailiff changes --base main --check",
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if o.patch { // it shows the contents of files that the agent may not read
				return command.OperatorOnly(cmd, args)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if o.branch.wanted(cmd) {
				return o.branch.run(cmd.Context(), env, args, o.asJSON)
			}
			if o.ID, o.Paths, err = splitArgs(cmd, args); err != nil {
				return err
			}
			return o.run(env)
		},
	}
	cmd.Flags().BoolVar(&o.turn, "turn", false, "only the latest turn that changed something")
	cmd.Flags().BoolVar(&o.patch, "patch", false, "show the changed lines")
	o.branch.addFlags(cmd)
	command.JSONFlag(cmd, &o.asJSON)
	return cmd
}

func (o changesOptions) run(env *command.Env) error {
	store, err := openStore(env)
	if err != nil {
		return err
	}
	if o.Project, err = projectHere(); err != nil {
		return err
	}
	o.Span = undo.Session
	if o.turn {
		o.Span = undo.Turn
	}
	found, err := undo.Changes(store, o.Request)
	if err != nil && (o.ID != "" || !errors.Is(err, undo.ErrNothing)) {
		return err
	}
	result := changed{Files: patch.Of(store, found.Files)}
	result.Weakened, err = weakened.InCalls(found.Timeline, found.Calls, found.Files)
	if err != nil {
		return err
	}
	if len(found.Calls) > 0 {
		result.Session = found.Calls[0].Session.String()
	}
	switch {
	case o.asJSON:
		for i := range result.Files {
			if !o.patch {
				result.Files[i].Patch = ""
			}
		}
		return env.JSON(result)
	case o.patch:
		return printPatch(env, result.Files)
	}
	printChanges(env, o.Project, result)
	printWeakened(env, result.Weakened)
	return nil
}

// printPatch gives a pipe the exact bytes, so that `git apply` can take them.
func printPatch(env *command.Env, files []patch.File) error {
	for _, f := range files {
		if command.IsTerminal(env.Out) {
			env.Printf("%s", f.Patch)
		} else if _, err := io.WriteString(env.Out, f.Patch); err != nil {
			return err
		}
	}
	return nil
}

// manyFiles is how many files a folder must have gone with, to be shown in one row. Otherwise a removed worktree would hide all the rest.
const manyFiles = 10

// goneFolder returns the highest folder that a deleted file's name leads through and that is gone too, if there is one.
func goneFolder(project string, f patch.File) (gone string) {
	if f.How != tree.Deleted {
		return ""
	}
	for dir := filepath.Dir(f.Name); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		path := dir
		if !filepath.IsAbs(dir) {
			path = filepath.Join(project, dir)
		}
		if !files.Lstat(path).Exists() {
			gone = filepath.ToSlash(dir) + "/"
		}
	}
	return gone
}

func printChanges(env *command.Env, project string, result changed) {
	if len(result.Files) == 0 {
		env.Printf("No file has changed.\n")
		return
	}
	folders, went := make([]string, len(result.Files)), map[string]int{}
	for i, f := range result.Files {
		folders[i] = goneFolder(project, f)
		went[folders[i]]++
	}
	var rows [][]string
	for i, f := range result.Files {
		switch folder := folders[i]; {
		case folder != "" && went[folder] >= manyFiles:
			rows = append(rows, []string{f.How, folder, plain.Count(went[folder], "file")})
		case f.Hidden != "":
			rows = append(rows, []string{f.How, f.Name, ""})
		default:
			rows = append(rows, []string{f.How, f.Name, fmt.Sprintf("+%d -%d", f.Added, f.Removed)})
		}
	}
	env.Table(slices.CompactFunc(rows, slices.Equal))
	env.Printf("%s changed in %s.\n", plain.Count(len(result.Files), "file"), result.Session)
}
