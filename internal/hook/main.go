package hook

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"bailiff/internal/hook/shared"
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/jsonl"
	"bailiff/internal/sys/home"
)

// Main is the whole hook process. Its arguments are the launcher and the
// launcher's name for the event. It returns the exit status, which is never 2:
// launchers read that as a refusal.
func Main(args []string) int {
	if len(args) == 0 && isPayload(os.Stdin) {
		// Copilot and Cursor run Claude Code's hooks without their arguments, and Copilot takes a failure for a refusal.
		return 0
	}
	if len(args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: bailiff-hook LAUNCHER EVENT < PAYLOAD\nLaunchers run this program. `bailiff init` sets that up.")
		return 1
	}
	// A fatal error in the runtime would exit 2. Die by a signal instead, leaving no core.
	debug.SetTraceback("crash")
	forbidCoreDumps()

	self, _ := os.Executable() // without it, the user's home is the best guess
	h, err := home.Of(self)
	if err != nil {
		fmt.Fprintln(os.Stderr, "bailiff-hook: this session is not guarded:", err)
		return 1
	}
	payload, readErr := readPayload(os.Stdin)
	var answer Answer
	var duty shared.Duty
	var e *launcher.Event
	err = guarded(func() (err error) {
		e, err = adapters.Decode(launcher.Name(args[0]), args[1], payload, os.Getenv)
		if readErr != nil {
			return readErr
		}
		if err == nil && e.Kind != launcher.Ignored {
			duty = shared.Begin(h, self, e)
		}
		if duty.Answer {
			answer = Handle(h, e, time.Now())
		}
		return err
	})
	if err != nil && e == nil {
		fmt.Fprintln(os.Stderr, "bailiff-hook:", err)
		return 1
	} else if err != nil {
		answer = Unreadable(h, e, time.Now(), err)
	}
	if out := adapters.Encode(e, answer.Decision); len(out) > 0 {
		_, _ = os.Stdout.Write(out)
	}
	if duty.Install {
		shared.Install(h, self)
	}
	if answer.Wake {
		_ = h.Wake() // the outbox keeps the work for the next one
	}
	return 0
}

// isPayload reports whether the input is from a launcher, and not a person's terminal.
func isPayload(in *os.File) bool {
	if info, err := in.Stat(); err != nil || info.Mode()&os.ModeCharDevice != 0 {
		return false
	}
	text, _ := readPayload(in)
	return jsonl.Value(strings.TrimSpace(text)).IsObject()
}
