package hook

import (
	"context"
	"os/exec"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
)

// lost deals with lines that could not be written, as on a disk that is full or has turned read-only.
// The verdict on a call stands.
func (r *run) lost(err error) {
	if r.Event.Kind == launcher.Stop {
		// What the checks found rests on a record that lacks the latest calls, and nothing would keep the reply from being sent back for ever.
		r.Decision.Refuse, r.Decision.Operator = "", ""
	}
	if r.once(r.GapMarkers()...) {
		r.Notify("Bailiff cannot write its record of this session, and may be unable to save files for undo. It still applies your rules. " +
			"The cause: " + secret.Note(err.Error(), 300) + ".")
	}
	if r.Event.Kind == launcher.Stop && r.Event.Reply != "" {
		r.Notify(r.checkByTranscript())
	}
}

// checkByTranscript has the reply checked against the launcher's own transcript, and returns what the user should hear.
func (r *run) checkByTranscript() string {
	ctx, cancel := context.WithTimeout(context.Background(), requestWait)
	defer cancel()
	cmd := exec.CommandContext(ctx, r.Home.Bin(home.Program), "check-reply", "--", r.Event.Transcript)
	cmd.Env, cmd.Stdin = r.Home.Environ(), strings.NewReader(r.Event.Reply)
	line, err := cmd.Output()
	if err != nil {
		return "Bailiff could not check this reply, since it cannot write its record."
	}
	return string(line)
}
