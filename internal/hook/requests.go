package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"bailiff/internal/hook/undo"
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
)

// requestWait bounds all of one call's requests, within the launchers' 30 seconds.
const requestWait = 25 * time.Second

// carryRequests has `bailiff` carry out what the call's `bailiff agent` commands printed.
func (r *run) carryRequests() {
	if r.Event.Kind != launcher.After || len(r.Call.Verbs) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), requestWait)
	defer cancel()
	verbs := slices.Clone(r.Call.Verbs)
	for _, request := range entry.Requests(r.Event.Result.Output) {
		// Text that merely looks like a request, such as a file the call printed, has no command to match it.
		if i := slices.Index(verbs, request.Verb); i >= 0 {
			verbs = slices.Delete(verbs, i, i+1)
			r.Tell(r.carry(ctx, entry.Carried{Request: request, Session: r.ID.String(), Helper: r.Call.Helper}))
			r.wake = true
		}
	}
}

func (r *run) carry(ctx context.Context, request entry.Carried) string {
	input, err := json.Marshal(request)
	var answer []byte
	if request.Verb == undo.Verb { // it has a line for the user too, which only the hook can give
		var text string
		text, err = undo.CarryForAgent(r.Step, request.Args)
		answer = []byte(text)
	} else if err == nil {
		cmd := exec.CommandContext(ctx, r.Home.Bin(home.Program), "carry")
		cmd.Dir, cmd.Env, cmd.Stdin, cmd.WaitDelay = string(r.Home), r.Home.Environ(), bytes.NewReader(input), time.Second
		answer, err = cmd.CombinedOutput()
	}
	text := strings.TrimSpace(string(answer))
	if err == nil {
		return text
	}
	if text == "" {
		text = err.Error()
	}
	return "`bailiff agent " + request.Verb + "` was not carried out. " + text
}

// deliver keeps context that the launcher would drop for the next event that can pass it on.
func (r *run) deliver() {
	name := session.UntoldFile
	if r.Event.Helper.ID != "" {
		name += "-" + home.SafeName(r.Event.Helper.ID)
	}
	hears := adapters.Hears(r.Event) && r.Event.Kind != launcher.Stop // there, context would cost a turn
	if !hears && r.Decision.Context == "" {
		return
	}
	if untold, err := files.Read(r.Path(name), 1<<20); err == nil && os.Remove(r.Path(name)) == nil {
		told := r.Decision.Context
		r.Decision.Context = strings.TrimSpace(string(untold))
		r.Tell(told)
	}
	if !hears {
		_ = files.Replace(r.Path(name), []byte(r.Decision.Context)) // the record does not depend on it
		r.Decision.Context = ""
	}
}
