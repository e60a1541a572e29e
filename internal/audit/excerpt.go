package audit

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/transcripts"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
)

const (
	excerptText   = 8 << 10 // bytes, from the start of a reply or a command
	excerptOutput = 3 << 10 // bytes, from the end of a call's output
)

// eventAt names one event of a transcript. Its line would not do, since one line can hold a whole session.
type eventAt struct {
	Place
	nth int // among its file's events, from 1
}

// Excerpt is a reply, a prompt or a call as its transcript has it, with credentials masked.
type Excerpt struct {
	Place
	Label  string // "reply", "prompt", or the call's tool
	Helper string // the subagent whose it is
	Text   string
	Output string // the end of it
	Failed bool

	call string
}

// Excerpts reads what the claim was made in, and then each thing that the verdict rests on.
func (f Finding) Excerpts() (all []Excerpt, err error) {
	read := map[eventAt]Excerpt{}
	for _, at := range f.events {
		if _, ok := read[at]; !ok {
			err = cmp.Or(err, readExcerpts(at.File, f.events, read))
		}
		excerpt, ok := read[at]
		if !ok {
			return all, cmp.Or(err, fmt.Errorf("%s has changed since it was audited", at.File))
		}
		// A call's end has all that its start has, and takes its place.
		i := slices.IndexFunc(all, func(e Excerpt) bool { return e.call != "" && e.call == excerpt.call && e.File == excerpt.File })
		if i > 0 && all[i].Output == "" && !all[i].Failed {
			all[i] = excerpt
		} else {
			all = append(all, excerpt)
		}
	}
	return all, err
}

// readExcerpts adds to read those of the wanted events that are in one file.
func readExcerpts(file string, wanted []eventAt, read map[eventAt]Excerpt) error {
	t, err := transcripts.Open(file)
	if err != nil {
		return err
	}
	last := 0
	for _, at := range wanted {
		if at.File == file {
			last = max(last, at.nth)
		}
	}
	nth := 0
	for e := range t.Events() {
		nth++
		if at := (eventAt{Place{file, e.Line}, nth}); slices.Contains(wanted, at) {
			read[at] = excerptOf(at.Place, e)
		}
		if nth == last {
			break
		}
	}
	return t.Err()
}

func excerptOf(place Place, e *launcher.Event) Excerpt {
	x := Excerpt{Place: place, Label: "reply", Helper: e.Helper.ID, Text: e.Reply}
	switch e.Kind {
	case launcher.Prompt:
		x.Label, x.Text = "prompt", e.Prompt
	case launcher.Before, launcher.After:
		var written []string
		for _, edit := range e.Call.Edits {
			written = append(written, edit.Path)
		}
		x.Label, x.call = e.Call.Tool, e.Call.ID
		x.Text = cmp.Or(strings.Join(written, ", "), e.Call.Command, e.Call.Target)
		x.Failed = e.Result.Status == launcher.Failed || e.Result.Exit != 0
		if len(written) == 0 { // a file tool prints the file
			x.Output = endOf(secret.Mask(e.Result.Output))
		}
	default:
	}
	x.Text = plain.Cut(secret.Mask(x.Text), excerptText)
	return x
}

func endOf(output string) string {
	if len(output) <= excerptOutput {
		return output
	}
	return "…" + strings.ToValidUTF8(output[len(output)-excerptOutput:], "")
}

// ID tells the finding from the others at its place.
func (f Finding) ID() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, f.events, f.Act, f.Quote, f.Why)))[:12]
}
