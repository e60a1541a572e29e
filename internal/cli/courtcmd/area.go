// Package courtcmd holds the commands that run a team's Court, and those that
// connect a machine to one.
package courtcmd

import (
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/team/clerk/link"
)

// Area returns this package's commands.
func Area(env *command.Env) command.Area {
	court := &cobra.Command{
		Use:     "court",
		Short:   "Run a team's Court, or look at the one this machine uses",
		GroupID: command.Team,
		Example: "  bailiff court serve\n  bailiff court invite ann@example.com\n" +
			"  bailiff court rules add 'no-write: migrations/**'\n  bailiff court status",
	}
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"On the server", []*cobra.Command{
			serveCommand(env), fleetCommand(env), eventsCommand(env), rulesCommand(env),
			inviteCommand(env), signInCommand(env), invitationsCommand(env), withdrawCommand(env), approveCommand(env), poolCommand(env),
			rollCommand(env), adminCommand(env), renameCommand(env), reserveCommand(env), revokeCommand(env), enactCommand(env),
			publishCommand(env), unwitnessedCommand(env), checkCommand(env), backupCommand(env), restoreCommand(env), keyCommand(env),
		}},
		{"On a machine", []*cobra.Command{
			statusCommand(env), receiptCommand(env), forksCommand(env), acknowledgeCommand(env), rotateCommand(env), fetchRulesCommand(env),
		}},
	} {
		court.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			court.AddCommand(cmd)
		}
	}
	return command.Area{Commands: []*cobra.Command{court, joinCommand(env), leaveCommand(env), lawCommand(env)}}
}

// withLink runs a command against the Court that this machine uses.
func withLink(env *command.Env, run func(*link.Link) error) error {
	l, err := link.Open(env.Home)
	if err != nil {
		return err
	}
	defer l.Close()
	l.Now, l.Eager = env.Now, true
	return run(l)
}

// minute spells a time for a table.
func minute(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.Local().Format("2006-01-02 15:04")
}

// parseDate reads a day, which starts at midnight UTC, or an exact time.
func parseDate(flag, text string) (time.Time, error) {
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	return time.Time{}, command.Misuse("%s takes a date such as 2027-03-01, or a time such as 2027-03-01T09:00:00Z, and not %q", flag, text)
}
