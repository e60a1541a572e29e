package clerkcmd

import (
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/hook"
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/mcp"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/setup"
	"bailiff/internal/sys/home"
)

func mcpCommand(env *command.Env) *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve the mandate's tools to a chat application, on standard input and output",
		GroupID: command.Agent,
		Long: "Offers sign_mandate, accept_mandate and lodge_report. A chat application runs no\n" +
			"hooks, so nothing that it does is stopped.",
		Example: "  bailiff init --launchers claude-desktop    # has Claude Desktop run this\n  bailiff mcp --launcher my-chat",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if home.SafeName(name) != name || adapters.For(launcher.Name(name)) != nil || name == entry.Clerk || name == "operator" || name == "judge" {
				return command.Misuse("--launcher takes a name of letters, digits and hyphens that is not otherwise in use, and not %q", name)
			}
			return mcp.Server{Home: env.Home, Launcher: name, Now: env.Now}.Serve(cmd.Context(), env.In, env.Out)
		},
	}
	cmd.Flags().StringVar(&name, "launcher", string(setup.Desktop), "the `name` to record its sessions under")
	return cmd
}

func aiderCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "aider [ARGUMENT...]",
		Short:   "Run aider under a mandate",
		GroupID: command.Agent,
		Long: "Issues a mandate, gives it to aider to read, and at the end lodges the hash of aider's\n" +
			"chat history. aider runs no hooks, so nothing that it does is stopped. Every argument is aider's.",
		Example:            "  bailiff aider src/app.py\n  bailiff init --launchers aider    # so that plain `aider` does this",
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			asks := len(args) == 1 && (args[0] == "--help" || args[0] == "-h" || args[0] == "--version")
			program, err := setup.FindAider()
			if err != nil && asks {
				return cmd.Help()
			} else if err != nil {
				return err
			} else if asks {
				return launch(program, args)
			}
			s, err := beginAider(env)
			if err != nil {
				env.Warnf("Bailiff is not recording this run: %v", err)
				return launch(program, args)
			}
			reads := []string{"--read", s.Path(session.MandateFile)}
			for _, own := range aiderReads(env.Home.User(), s.Launch().Cwd, args) {
				reads = append(reads, "--read="+own)
			}
			err = launch(program, append(reads, args...))
			if unsaved := s.Append(env.Now(), entry.End{Reason: "exit", Transcript: filepath.Join(s.Project, ".aider.chat.history.md")}); unsaved != nil {
				env.Warnf("Bailiff could not record the end of this run: %v", unsaved)
			}
			_ = env.Home.Wake() // the outbox keeps the work for the next one
			return err
		},
	}
}

// beginAider issues the mandate and accepts it, as aider cannot.
func beginAider(env *command.Env) (*session.Session, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	s, err := hook.Issue(env.Home, &launcher.Event{
		Kind: launcher.Start, Launcher: setup.Aider, Session: strings.ToLower(rand.Text()), Cwd: dir, PID: os.Getpid(), Source: "wrapper",
	}, env.Now())
	if err != nil {
		return nil, err
	}
	start, _ := s.Start()
	err = s.Append(env.Now(), hook.Acceptance(start.Mandate, "by the wrapper, for aider"))
	_ = env.Home.Wake()
	return s, err
}

// launch runs a program at the terminal, and ends as it does.
func launch(program string, args []string) error {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer close(signals)
	defer signal.Stop(signals)
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() {
		for s := range signals {
			if s != os.Interrupt { // the terminal sends that to both, and aider uses it to stop one reply
				_ = cmd.Process.Signal(s)
			}
		}
	}()
	err := cmd.Wait()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &command.ExitError{Status: max(exit.ExitCode(), command.ExitFailure)}
	}
	return err
}
