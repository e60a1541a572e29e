// Package mattercmd holds the commands for matters, standing and the runner.
package mattercmd

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/runner"
)

// Area returns this package's commands.
func Area(env *command.Env) command.Area {
	matter := &cobra.Command{
		Use:     "matter",
		Short:   "See, judge or dismiss complaints, or take any step by hand",
		GroupID: command.Accountability,
		Long: "What the record proves goes from complaint to finding by itself. What an agent disputes waits\n" +
			"for you, or for a model that you have set up. MATTER is an id or its start, a number, a citation\n" +
			"or the session that the matter is about.",
		Example: "  bailiff matter list\n  bailiff matter show 3\n  bailiff matter dismiss 3",
	}
	matter.AddGroup(&cobra.Group{ID: usual, Title: usual}, &cobra.Group{ID: byHand, Title: byHand})
	for _, cmd := range []*cobra.Command{
		listCommand(env), showCommand(env), complainCommand(env), referCommand(env), readingsCommand(env), helperCommand(env), retryCommand(env),
	} {
		cmd.GroupID = usual
		matter.AddCommand(cmd)
	}
	matter.AddCommand(append(stepCommands(env), bringCommand(env))...)
	return command.Area{
		Commands: []*cobra.Command{matter, standingCommand(env), sweepCommand(env), runnerCommand(env)},
		Verbs:    verbs(env),
	}
}

// The groups in the help of `bailiff matter`.
const (
	usual  = "Matters:"
	byHand = "Steps by hand:"
)

// withRunner runs do with this machine's runner.
func withRunner(env *command.Env, do func(*runner.Runner) error) error {
	l, err := link.Open(env.Home)
	if err != nil {
		return err
	}
	l.Now = env.Now
	r, err := runner.New(l)
	if err == nil {
		err = do(r)
	}
	return errors.Join(err, l.Close())
}

// withCase runs do on the matter that the operator names.
func withCase(ctx context.Context, env *command.Env, name string, do func(*runner.Runner, *runner.Case) error) error {
	return withRunner(env, func(r *runner.Runner) error {
		c, err := r.Find(ctx, name)
		if errors.Is(err, runner.ErrNoMatter) {
			return command.Hint(err, "`bailiff matter list` shows them")
		} else if err != nil {
			return err
		}
		return do(r, c)
	})
}

// seal seals every chain, since only a sealed line can be cited.
func seal(ctx context.Context, env *command.Env) error {
	h, err := env.Installed()
	if err == nil {
		_, err = drain.Run(ctx, h, drain.Options{Now: env.Now})
	}
	return err
}
