// Package overlapcmd holds the verbs by which an agent answers the application guard.
package overlapcmd

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/overlap/apps"
)

// Area returns this package's verbs.
func Area(env *command.Env) command.Area {
	found := &cobra.Command{
		Use:   "found CAUSE --changed TEXT",
		Short: "Record why an application failed, so that it may be started again",
		Long: "After a launch of a guarded application fails, the next is stopped until its cause\n" +
			"is on the record. After a second failure, only your user can allow another.",
		Example: `  bailiff agent found "The input was an empty file" --changed "It is downloaded again"`,
	}
	checked := &cobra.Command{
		Use:   "checked SCRIPT --changed TEXT",
		Short: "Record what a script that starts an application does now",
		Long: "A script that starts a guarded application is stopped until it has been checked, once\n" +
			"in a session. Name the file that the refusal names.",
		Example: `  bailiff agent checked tools/convert.py --changed "One soffice call converts every file"`,
	}
	return command.Area{Verbs: []command.Verb{
		verb(found, func(from command.Caller, r request) (string, error) {
			return apps.Found(from.Session, r.Subject, r.Changed, env.Now())
		}),
		verb(checked, func(from command.Caller, r request) (string, error) {
			path := r.Subject
			if !filepath.IsAbs(path) {
				path = filepath.Join(r.Dir, path)
			}
			return apps.Checked(from.Session, r.Subject, filepath.Clean(path), r.Changed, env.Now())
		}),
	}}
}

type request struct {
	Subject string `json:"subject"`
	Changed string `json:"changed"`
	Dir     string `json:"dir"`
}

func verb(cmd *cobra.Command, carry func(command.Caller, request) (string, error)) command.Verb {
	cmd.Args = cobra.ExactArgs(1)
	changed := cmd.Flags().String("changed", "", "what you changed, or why nothing needed changing")
	return command.Verb{
		Command: cmd,
		Request: func(args []string) (any, error) {
			if strings.TrimSpace(args[0]) == "" || strings.Trim(*changed, " \t\n.…") == "" {
				return nil, command.Misuse("give both parts in your own words: bailiff agent %s", cmd.Use)
			}
			dir, err := filepath.Abs(".")
			return request{args[0], *changed, dir}, err
		},
		Carry: func(_ context.Context, from command.Caller, raw json.RawMessage) (string, error) {
			var r request
			if err := json.Unmarshal(raw, &r); err != nil {
				return "", err
			}
			return carry(from, r)
		},
	}
}
