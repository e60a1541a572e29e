// Package undocmd holds `bailiff undo`, `bailiff changes` and `bailiff agent undo`.
package undocmd

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	hookundo "bailiff/internal/hook/undo"
	"bailiff/internal/sys/git"
	"bailiff/internal/tree"
	"bailiff/internal/tree/undo"
)

// Area returns this package's commands and its verb.
func Area(env *command.Env) command.Area {
	return command.Area{Commands: []*cobra.Command{undoCommand(env), changesCommand(env)}, Verbs: []command.Verb{undoVerb()}}
}

// openStore returns the store, with the limits that the operator has set.
func openStore(env *command.Env) (*tree.Store, error) {
	h, err := env.Installed()
	if err != nil {
		return nil, err
	}
	config, err := h.Config()
	if err != nil {
		env.Warnf("warning: %v", err) // a mistake in the settings must not stand between anyone and their files
	}
	store := tree.Open(h, config.Undo)
	store.Patient = true
	return store, nil
}

// projectHere returns the top of the work tree that the command runs in, or else its folder.
func projectHere() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		// The agent may have deleted the very folder that the user's shell is in.
		dir = os.Getenv("PWD")
		if !filepath.IsAbs(dir) {
			return "", err
		}
	}
	dir = filepath.Dir(undo.RealPath(filepath.Join(dir, "x")))
	if repo, ok := git.Find(dir); ok {
		return repo.Root, nil
	}
	return dir, nil
}

// splitArgs returns the id before "--", if there is one, and the paths after it made absolute.
func splitArgs(cmd *cobra.Command, args []string) (id string, paths []string, err error) {
	dash := cmd.ArgsLenAtDash()
	if dash < 0 {
		dash = len(args)
	}
	if dash > 1 {
		return "", nil, command.Misuse("give one id at most, and put paths after --")
	} else if dash == 1 {
		id = args[0]
	}
	for _, arg := range args[dash:] {
		path, err := filepath.Abs(arg)
		if err != nil {
			return "", nil, err
		}
		paths = append(paths, undo.RealPath(path))
	}
	return id, paths, nil
}

func undoVerb() command.Verb {
	cmd := &cobra.Command{
		Use:   hookundo.Verb + " ID [-- PATH…]",
		Short: "Put back exactly what changed during one of your calls",
		Long: "Put back what changed while one of this session's calls ran, and remove what it created.\n" +
			"What is replaced is saved first, and your user is told. Bailiff gives the id when it reports a change.",
		Example: "  bailiff agent undo 3f9c01a -- tests/test_a.py",
	}
	return command.Verb{
		Command: cmd,
		Request: func(args []string) (any, error) {
			id, paths, err := splitArgs(cmd, args)
			if err == nil && id == "" {
				err = command.Misuse("give the id of the call: bailiff agent %s", cmd.Use)
			}
			return hookundo.AgentRequest{ID: id, Paths: paths}, err
		},
		Carry: func(context.Context, command.Caller, json.RawMessage) (string, error) {
			return "", errors.New("only the hook carries out an agent's undo, since it has to tell the user")
		},
	}
}
