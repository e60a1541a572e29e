// Package uicmd holds `bailiff ui`.
package uicmd

import (
	"context"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/setup"
	"bailiff/internal/web"
)

// Area returns this package's commands.
func Area(env *command.Env) command.Area {
	var port uint16
	var noOpen bool
	cmd := &cobra.Command{
		Use:     "ui",
		Short:   "See what your agents did, in a browser",
		GroupID: command.Everyday,
		Long: "Serves this machine's sessions, rules and matters on loopback until you stop it.\n" +
			"The link that it prints has a token, which is new each time. Whoever has the\n" +
			"link can allow calls and undo changes, so do not give it to an agent.",
		Example: "  bailiff ui\n  bailiff ui --no-open --port 8471",
		Args:    cobra.NoArgs,
		PreRunE: command.OperatorOnly,
		RunE:    func(cmd *cobra.Command, _ []string) error { return serve(cmd.Context(), env, port, !noOpen) },
	}
	cmd.Flags().Uint16Var(&port, "port", 0, "the `port` to listen on, by default any that is free")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "only print the link")
	return command.Area{Commands: []*cobra.Command{cmd}}
}

func serve(ctx context.Context, env *command.Env, port uint16, open bool) error {
	h, err := env.Installed()
	if err != nil {
		return err
	}
	machine, err := setup.Open(h, env.Now())
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(int(port)))
	if err != nil {
		return command.Hint(err, "leave out --port, and any free one is taken")
	}
	defer listener.Close()
	pages, err := web.NewLocal(ctx, machine, listener.Addr().String(), env.Now)
	if err != nil {
		return err
	}
	defer pages.Close()
	env.Printf("%s\n", pages.URL())
	env.Warnf("Bailiff's pages are at that link until you press Ctrl-C.")
	if opener := opener(); open && opener != nil {
		go func() {
			if err := exec.Command(opener[0], append(opener[1:], pages.Ticket())...).Run(); err != nil {
				env.Warnf("No browser was opened (%v), so open the link yourself.", err)
			}
		}()
	}
	return pages.Serve(listener)
}

// opener is the command that shows a link, or nil where there is no desktop to show it on.
func opener() []string {
	switch browser := os.Getenv("BROWSER"); {
	case browser != "":
		return []string{browser}
	case runtime.GOOS == "darwin":
		return []string{"open"}
	case runtime.GOOS == "windows":
		return []string{"rundll32", "url.dll,FileProtocolHandler"}
	case os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != "":
		return []string{"xdg-open"}
	}
	return nil
}
