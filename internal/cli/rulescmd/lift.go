package rulescmd

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/hook/company"
	"bailiff/internal/hook/wall"
	"bailiff/internal/policy"
	"bailiff/internal/policy/chosen"
)

func allowCommand(env *command.Env) *cobra.Command {
	var request policy.AllowRequest
	cmd := &cobra.Command{
		Use:   "allow CODE",
		Short: "Allow what was stopped, for the rest of its session",
		Long: "Allow what Bailiff stopped, for the rest of that session. The code is in its message.\n" +
			"You can also type the same command, alone, as your next prompt to the agent.",
		Example: "  bailiff allow 7c21e0\n  bailiff allow 7c21e0 --once\n  bailiff allow 7c21e0 --rule",
		GroupID: command.Managing,
		Args:    cobra.ExactArgs(1),
		PreRunE: command.OperatorOnly,
		RunE: func(_ *cobra.Command, args []string) error {
			h, err := env.Installed()
			if err != nil {
				return err
			}
			request.Code = args[0]
			allow, err := wall.LiftAny(h, request, "terminal", env.Now())
			if errors.Is(err, wall.ErrNoHold) {
				return command.Hint(err, "the code is in the message that stopped the call, and `bailiff log` shows the latest session's")
			} else if err != nil {
				return err
			}
			env.Printf("%s Tell your agent to try again.\n", wall.Lifted(allow))
			return nil
		},
	}
	cmd.Flags().BoolVar(&request.Once, "once", false, "let the call that was stopped through, one time")
	cmd.Flags().BoolVar(&request.WholeRule, "rule", false, "lift the whole rule, and not only what was stopped")
	return cmd
}

const (
	usualPause = 30 * time.Minute
	maxPause   = 7 * 24 * time.Hour
)

func pauseCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "pause [DURATION|off]",
		Short: "Stop nothing for a while",
		Long: "Let every call through, in every session, for 30 minutes unless you say otherwise. Calls are still recorded, and so is the pause.\n" +
			"A company's rules still apply unless its account allows an override.",
		Example: "  bailiff pause 30m\n  bailiff pause off",
		GroupID: command.Managing,
		Args:    cobra.MaximumNArgs(1),
		PreRunE: command.OperatorOnly,
		RunE: func(_ *cobra.Command, args []string) error {
			h, err := env.Installed()
			if err != nil {
				return err
			}
			now := env.Now()
			until, err := pauseEnd(now, strings.Join(args, ""))
			if err != nil {
				return err
			}
			if err := h.Pause(until); err != nil {
				return err
			}
			if err := wall.RecordPause(h, now, until); err != nil {
				env.Warnf("warning: it could not be recorded everywhere: %v", err)
			}
			_ = chosen.Confirm(h, now, chosen.Pause) // on a full disk, the user is only told of their own pause
			company.TellSoon(h)
			if until.IsZero() {
				env.Printf("Bailiff is guarding again.\n")
			} else {
				env.Printf("Bailiff is paused until %s. To end it sooner: bailiff pause off\n", until.Local().Format("15:04 on 2 Jan"))
			}
			return nil
		},
	}
}

// pauseEnd returns when a pause ends; zero for no pause.
func pauseEnd(now time.Time, typed string) (time.Time, error) {
	switch typed = strings.ToLower(strings.ReplaceAll(typed, " ", "")); typed {
	case "":
		return now.Add(usualPause), nil
	case "off", "0":
		return time.Time{}, nil
	}
	var length command.Duration
	if err := length.Set(typed); err != nil || length == 0 || time.Duration(length) > maxPause {
		return time.Time{}, command.Misuse("%q is not a pause: give a time of up to 7d, such as 30m or 2h, or off", typed)
	}
	return now.Add(time.Duration(length)), nil
}
