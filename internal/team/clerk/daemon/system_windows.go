package daemon

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/svc"

	"bailiff/internal/session/witness"
	"bailiff/internal/sys/service"
)

// listen opens a pipe that Windows lets only the Clerk, the operator and administrators open.
func listen(c *witness.Clerk) (net.Listener, error) {
	self, _, _, err := windows.LookupSID("", c.Account)
	if err != nil {
		return nil, err
	}
	return winio.ListenPipe(c.Address(), &winio.PipeConfig{
		SecurityDescriptor: "O:" + self.String() + "D:P(A;;GA;;;" + self.String() + ")(A;;GRGW;;;BA)(A;;GRGW;;;" + c.Operator + ")",
	})
}

// admit has nothing to add to the pipe's own access list.
func admit(net.Conn, string) error { return nil }

// stamp changes whenever a file does.
type stamp struct{ size, changed int64 }

func stampOf(path string) (stamp, error) {
	f, err := os.Open(path)
	if err != nil {
		return stamp{}, err
	}
	defer f.Close()
	basic, err := winio.GetFileBasicInfo(f)
	info, statErr := f.Stat()
	if err = errors.Join(err, statErr); err != nil {
		return stamp{}, err
	}
	return stamp{info.Size(), basic.ChangeTime.Nanoseconds()}, nil
}

func runnable(string) bool { return true }

// Administrator reports whether this process may install a Clerk.
func Administrator() bool { return windows.GetCurrentProcessToken().IsElevated() }

// give lets the Clerk write a path. A private one is closed to all others but administrators.
func give(ctx context.Context, account, path string, private bool) error {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return err // a file inherits from its folder
	}
	argv := []string{"icacls", path, "/grant:r", account + ":(OI)(CI)F", "*S-1-5-32-544:(OI)(CI)F"}
	if private {
		argv = append(argv, "/inheritance:r")
	}
	_, err := service.Run(ctx, argv...)
	return err
}

// runAs has nothing to do, as an elevated process is still its user's.
func runAs(*exec.Cmd, *witness.Clerk) error { return nil }

// host runs the Clerk as a Windows service, and as the newest program that it trusts.
func host(ctx context.Context, c *witness.Clerk, serve func(context.Context) error) error {
	managed, err := svc.IsWindowsService()
	if err != nil || !managed {
		return errors.Join(err, serve(ctx))
	}
	// The service manager follows this process, so a newer program runs as its child.
	return svc.Run(c.Name(), handler(func(ctx context.Context) error {
		for {
			argv := serveArguments(c, Program(c))
			err := exec.CommandContext(ctx, argv[0], argv[1:]...).Run()
			if ctx.Err() != nil || Program(c) == argv[0] {
				return err
			}
		}
	}))
}

type handler func(context.Context) error

func (run handler) Execute(_ []string, requests <-chan svc.ChangeRequest, status chan<- svc.Status) (bool, uint32) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	done := make(chan error, 1)
	go func() { done <- run(ctx) }()
	status <- svc.Status{State: svc.Running, Accepts: svc.AcceptStop | svc.AcceptShutdown}
	for {
		select {
		case <-done:
			return true, 1
		case request := <-requests:
			if request.Cmd == svc.Stop || request.Cmd == svc.Shutdown {
				stop()
				<-done
				return false, 0
			}
			status <- request.CurrentStatus
		}
	}
}
