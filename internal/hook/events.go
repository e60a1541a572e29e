package hook

import (
	"cmp"
	"os"
	"strings"

	"bailiff/internal/claims"
	"bailiff/internal/hook/wall"
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/mcptool"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
	"bailiff/record"
)

// maxReport bounds the stored copy of a final reply.
const maxReport = 256 << 10

// prepare fills in what the checks need for the event. It returns a function
// that gives the event's own line once they have spoken, or nil if it has none.
func (r *run) prepare() func() entry.Body {
	e := r.Event
	fixed := func(body entry.Body) func() entry.Body { return func() entry.Body { return body } }
	mcptool.Recognise(e, r.Config.Wall.Tools)
	switch e.Kind {
	case launcher.Start:
		for _, line := range r.Home.TakeAlerts() {
			r.Notify(line)
		}
		r.wake = true // a resumed session, too, should get fresh rules and standing
	case launcher.Before:
		r.derive()
		return func() entry.Body { return *r.Call }
	case launcher.After:
		r.findCall()
		r.Protected = func() session.Protected { return wall.Protected(r.Step) }
		r.Result = r.NewResult(e, r.CallLine.Seq)
		return func() entry.Body { return *r.Result }
	case launcher.Prompt:
		return fixed(entry.Prompt{Note: secret.Note(e.Prompt, session.NoteLimit), Input: r.Keyed(e.Prompt)})
	case launcher.Stop:
		if e.Cumulative {
			e.Reply = r.sinceSentBack(e.Reply)
		}
		return r.stop
	case launcher.Interrupt:
		return fixed(entry.Stop{Interrupted: true})
	case launcher.HelperStart:
		return fixed(r.engage())
	case launcher.HelperStop:
		return fixed(entry.HelperEnd{
			ID: home.SafeName(e.Helper.ID), Note: secret.Note(e.Reply, session.NoteLimit), Transcript: secret.Path(e.Helper.Transcript),
		})
	case launcher.End:
		if !r.Ended() {
			return fixed(entry.End{Reason: plain.Line(cmp.Or(e.Source, "exit"), 40), Transcript: secret.Path(e.Transcript)})
		}
	default:
	}
	return nil
}

// derive works out what the call would do.
func (r *run) derive() {
	err := guarded(func() error {
		r.Effects = session.Effects(&r.Event.Call, shell.Options{Home: r.Home.User(), Wrappers: r.Config.Wall.Wrappers, Getenv: os.Getenv})
		return nil
	})
	if err != nil {
		r.Effects = &shell.Effects{Opaque: []string{r.Event.Call.Tool}}
	}
	r.Call = r.NewCall(r.Event, r.Effects)
	if err != nil {
		r.failed(err, true)
	}
	if err := guarded(func() error { claims.Plan(r.Step); return nil }); err != nil {
		r.failed(err, false) // without these facts the call is merely unverified
	}
}

// findCall finds the line of the call that ended. If its start was never seen, it writes one now.
func (r *run) findCall() {
	line, found := r.FindCall(home.SafeName(r.Event.Call.ID))
	if call, err := entry.Decode[entry.Call](line); found && err == nil {
		r.Call, r.CallLine = &call, line
		return
	}
	r.derive()
	if r.append(*r.Call) == nil {
		r.CallLine = r.Last
	}
}

// sinceSentBack removes from the start of a turn's text the replies that were already sent back.
func (r *run) sinceSentBack(text string) string {
	var sentBack []record.Hash
	for line := range r.Lines(entry.KindStop) {
		if stop, _ := entry.Decode[entry.Stop](line); stop.SentBack && len(stop.Lodge) > 0 {
			sentBack = append(sentBack, stop.Lodge[0].SHA256)
		} else {
			sentBack = nil
		}
	}
	text = secret.Mask(text) // as the stored replies are
	for _, hash := range sentBack {
		if reply, err := r.Document(hash); err == nil {
			if _, rest, found := strings.Cut(text, string(reply)); found {
				text = rest
			}
		}
	}
	return strings.TrimSpace(text)
}

// stop lodges the final reply as the turn's report.
func (r *run) stop() entry.Body {
	reply := plain.Cut(secret.Mask(plain.Cut(r.Event.Reply, 2*maxReport)), maxReport)
	stop := entry.Stop{Note: plain.Line(reply, session.NoteLimit), Model: plain.Line(r.Event.Model, 100), SentBack: r.refused}
	if reply != "" && r.unsaved == nil {
		if hash, err := r.Keep([]byte(reply)); err == nil {
			stop.Lodges = entry.Lodge(entry.LeafDelivery, ":report", hash)
		}
	}
	return stop
}
