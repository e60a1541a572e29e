// Package cli is the bailiff command. Its packages parse arguments and print
// results; the rules live below them.
package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/assizecmd"
	"bailiff/internal/cli/auditcmd"
	"bailiff/internal/cli/clerkcmd"
	"bailiff/internal/cli/command"
	"bailiff/internal/cli/courtcmd"
	"bailiff/internal/cli/judgecmd"
	"bailiff/internal/cli/mattercmd"
	"bailiff/internal/cli/overlapcmd"
	"bailiff/internal/cli/recordcmd"
	"bailiff/internal/cli/rulescmd"
	"bailiff/internal/cli/setupcmd"
	"bailiff/internal/cli/uicmd"
	"bailiff/internal/cli/undocmd"
	"bailiff/internal/hook"
	"bailiff/internal/sys/home"
)

var areas = []func(*command.Env) command.Area{
	setupcmd.Area,
	undocmd.Area,
	rulescmd.Area,
	auditcmd.Area,
	overlapcmd.Area,
	recordcmd.Area,
	courtcmd.Area,
	clerkcmd.Area,
	mattercmd.Area,
	assizecmd.Area,
	judgecmd.Area,
	uicmd.Area,
}

// Main runs the command line and returns the exit status.
func Main(args []string) int {
	if len(args) > 0 && args[0] == "hook" {
		return hook.Main(args[1:])
	}
	env := &command.Env{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Now: time.Now}
	var err error
	if env.Home, err = home.Find(); err != nil {
		env.Warnf("error: %v", err)
		return command.ExitFailure
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends a command that ignored the first

	root := Root(env)
	if len(args) > 0 && args[0] == "--version" {
		args[0] = "version"
	}
	root.SetArgs(args)
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	exit, ok := errors.AsType[*command.ExitError](err)
	switch {
	case !ok && started:
		exit = &command.ExitError{Status: command.ExitFailure, Err: err}
	case !ok: // cobra refused the command line
		if strings.Contains(err.Error(), " arg(s), ") { // its count of arguments does not say which are wanted
			err = errors.New("usage: " + strings.TrimSuffix(cmd.UseLine(), " [flags]"))
		}
		exit = &command.ExitError{Status: command.ExitMisuse, Err: err}
	}
	if exit.Err != nil {
		env.Warnf("error: %s", strings.TrimSpace(err.Error()))
	}
	if exit.Status == command.ExitMisuse && !strings.Contains(err.Error(), "hint: ") {
		env.Warnf("hint: see `%s --help`", cmd.CommandPath())
	}
	return exit.Status
}

// Root returns the whole tree of commands.
func Root(env *command.Env) *cobra.Command {
	cobra.EnableCommandSorting, cobra.EnableTraverseRunHooks = false, true
	root := &cobra.Command{
		Use:           home.Program,
		Short:         "Hold coding agents to their word",
		Example:       "  bailiff audit    # what it would have caught so far; needs no set-up\n  bailiff init     # guard every session from now on",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(env.In)
	root.SetOut(env.Out)
	root.SetErr(env.Err)
	addHelp(root)
	verbs := []command.Verb{acceptVerb(env)}
	for _, newArea := range areas {
		area := newArea(env)
		root.AddCommand(area.Commands...)
		verbs = append(verbs, area.Verbs...)
	}
	root.AddCommand(agentCommand(env, verbs), carryCommand(env, verbs))
	for _, cmd := range root.Commands() {
		refuseUnknown(cmd)
	}
	return root
}

// refuseUnknown makes a mistyped subcommand a misuse. Left alone, cobra prints the help and succeeds.
func refuseUnknown(cmd *cobra.Command) {
	if cmd.HasSubCommands() && !cmd.Runnable() {
		cmd.Args = cobra.NoArgs
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	for _, sub := range cmd.Commands() {
		refuseUnknown(sub)
	}
}
