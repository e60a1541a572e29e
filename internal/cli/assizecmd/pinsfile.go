package assizecmd

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo"
	"bailiff/internal/repo/pins"
	"bailiff/internal/sys/plain"
)

func pinsAddCommand(env *command.Env) *cobra.Command {
	var pin pins.Pin
	var keep bool
	cmd := &cobra.Command{
		Use: "add NAME [FILE...]", Short: "Turn the uncommitted diff into a mutant",
		Long: "Break the code on purpose, then run this. The change to the FILEs, or to all tracked files, becomes a mutant of the pin NAME.\n" +
			"The files are then put back, with the change saved as a patch, and the pin is run.",
		Example: "  sed -i 's/n <= limit/true/' limit.go\n  bailiff pins add limit --check 'go test -run TestLimit .'",
		Args:    cobra.MinimumNArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&pin.Check, "check", "", "the `COMMAND` that must catch the change (needed for a new pin)")
	flags.StringVar(&pin.Build, "build", "", "a `COMMAND` to run first; if it fails, the check has proved nothing")
	flags.StringVar(&pin.Guards, "guards", "", "the property that the pin guards")
	flags.IntSliceVar(&pin.Fails, "fails", nil, "the exit statuses that mean the check failed (by default 1)")
	flags.StringArrayVar((*[]string)(&pin.Paths), "path", nil, "a `GLOB` that the check depends on; may be repeated")
	flags.BoolVar(&keep, "keep", false, "leave the change in the files, and run nothing")
	return inRepo(cmd, func(r *repo.Repo, args []string) error {
		var paths []string
		for _, arg := range args[1:] {
			path, err := filepath.Abs(arg)
			if err != nil {
				return err
			}
			paths = append(paths, path)
		}
		diff, err := pins.ReadDiff(r, paths...)
		if err != nil {
			return err
		}
		pin.Name = args[0]
		if err := pins.Add(r.Root, pin, diff.Edits); err != nil {
			return misconfigured(err)
		}
		env.Printf("Added a mutant of %s to the pin %s in %s.\n", plain.Count(len(diff.Edits), "edit"), pin.Name, pins.FileName)
		if keep {
			return nil
		}
		patch, err := diff.Undo(r)
		if err != nil {
			return err
		}
		env.Printf("Put %s back. `git apply %s` makes the change again.\n", plain.Count(len(diff.Paths), "file"), patch)
		return (&pinsRun{}).run(cmd.Context(), env, r, args[:1])
	})
}

// listedPin is a pin as `pins list --json` prints it.
type listedPin struct {
	Name    string             `json:"name"`
	Guards  string             `json:"guards,omitzero"`
	Check   string             `json:"check"`
	Mutants int                `json:"mutants"`
	Last    pins.MutantVerdict `json:"last,omitzero"` // on this machine
}

func pinsListCommand(env *command.Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the pins, and each one's last verdict here, running nothing",
		Example: "  bailiff pins list", Args: cobra.NoArgs,
	}
	command.JSONFlag(cmd, &asJSON)
	return inRepo(cmd, func(r *repo.Repo, _ []string) error {
		file, err := pins.Load(r.Root)
		if err != nil {
			return misconfigured(err)
		}
		listed := []listedPin{}
		rows := [][]string{{"PIN", "LAST", "MUTANTS", "GUARDS", "CHECK"}}
		for i, last := range file.Last(r.Root) {
			pin := file.Pins[i]
			listed = append(listed, listedPin{pin.Name, pin.Guards, pin.Check, len(pin.Mutants), last.Verdict})
			rows = append(rows, []string{
				pin.Name, cmp.Or(string(last.Verdict), "not run"), strconv.Itoa(len(pin.Mutants)),
				cmp.Or(plain.Line(pin.Guards, 60), "-"), plain.Line(pin.Check, 80),
			})
		}
		switch {
		case asJSON:
			return env.JSON(listed)
		case len(listed) == 0:
			env.Printf("%v\n", pins.ErrNone)
		default:
			env.Table(rows)
		}
		return nil
	})
}

func pinsRemoveCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "rm NAME...", Short: "Take pins out of " + pins.FileName, Example: "  bailiff pins rm limit",
		Long: "The rest of the file stays as it is. What is removed is printed, in case it was never committed.",
		Args: cobra.MinimumNArgs(1), PreRunE: command.OperatorOnly,
	}
	return inRepo(cmd, func(r *repo.Repo, names []string) error {
		removed, err := pins.Remove(r.Root, names...)
		if err != nil {
			return misconfigured(err)
		}
		env.Printf("Removed from %s:\n\n%s\n", pins.FileName, strings.TrimSpace(removed))
		return nil
	})
}
