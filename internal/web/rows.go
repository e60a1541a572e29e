package web

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"bailiff/internal/hook/wall"
	"bailiff/internal/session/entry"
	"bailiff/record"
)

// row is one entry of a timeline: a line, or a call with its results.
type row struct {
	Seq      int64
	Time     time.Time
	Day      string // if it is the first of its day
	Kind     string
	Label    string
	Text     string
	Rest     string // what a long command does after Text ends
	Badge    string
	Detail   string
	Took     string
	Helper   string
	Code     string  // allows the call, if a rule stopped it
	Undo     string  // the id that takes it back, if it is a discard
	Results  []int64 // the lines that it stands for beside its own
	Evidence []proof
	cites    []int64
	Unsealed bool // it is the first that no seal covers
	Chosen   bool
}

// proof is a line that a row rests on.
type proof struct {
	Seq int64
	Row *row // nil if the line is gone
}

const (
	shownEvidence = 6
	longestLabel  = 17 // bytes that fit a row's label
	allSealed     = math.MaxInt64
)

func newRow(line record.Line) *row {
	r := &row{Seq: line.Seq, Time: line.Time.Local(), Kind: line.Kind, Label: label(line.Kind)}
	switch line.Kind {
	case entry.KindCall:
		if c, err := entry.Decode[entry.Call](line); err == nil {
			r.showCall(c)
			return r
		}
	case entry.KindHold:
		if h, err := entry.Decode[entry.Hold](line); err == nil {
			r.Text, r.Badge, r.Detail = h.Reason, modes[h.Mode], strings.Trim(h.Rule+" · "+h.Source, " ·")
			if h.Because != "" {
				r.Detail += " · " + h.Because
			}
			if h.Would != "" {
				r.Text = "A call would " + h.Would + "."
			}
			if h.Mode == entry.ModeHeld && wall.Liftable(h) {
				r.Code = h.Code
			}
		}
	case entry.KindClaim:
		c, _ := entry.Decode[entry.Claim](line)
		r.Text, r.Badge, r.Detail, r.cites = "“"+c.Quote+"”", words(c.Verdict), c.Why, c.Evidence
	case entry.KindClaimEnd:
		if e, err := entry.Decode[entry.ClaimEnd](line); err == nil {
			r.Text, r.Badge, r.cites = "“"+e.Quote+"”", words(e.Ending), []int64{e.Claim}
			if e.Quote == "" {
				r.Text = "The claim on line " + strconv.FormatInt(e.Claim, 10)
			}
		}
	case entry.KindSettled:
		s, _ := entry.Decode[entry.Settled](line)
		r.Text, r.Badge, r.cites = "A change to protected files", s.Outcome, []int64{s.Change}
	case entry.KindDiscard:
		d, _ := entry.Decode[entry.Discard](line)
		r.Text, r.Badge, r.Undo = sentence(d.Summary())+".", "discarded", d.Saved
	case entry.KindWeakened:
		w, _ := entry.Decode[entry.Weakened](line)
		r.Text, r.Badge, r.Detail = w.String(), w.Status, w.Outcome()
		if w.Status == entry.WeakenedUntold {
			r.Badge = "not mentioned"
		}
	case entry.KindHelper, entry.KindHelperEnd, entry.KindHelperWork:
		r.Text = strings.TrimPrefix(entry.Summary(line), "helper ") // the label says what it is
	case entry.KindTranscript:
		r.Text = "the hash of the launcher's own transcript is recorded"
	case entry.KindDispute:
		d, _ := entry.Decode[entry.Dispute](line)
		r.cites = d.Claims
	case entry.KindStop:
		s, _ := entry.Decode[entry.Stop](line)
		r.Text = s.Note
		if s.SentBack {
			r.Badge = "sent back"
		}
	}
	if r.Text == "" {
		r.Text = entry.Summary(line)
	}
	r.cites = r.cites[:min(len(r.cites), shownEvidence)]
	return r
}

// showCall fills a call's row. A tool whose name is too long for the label, or is all there is to say, is named in the text.
func (r *row) showCall(c entry.Call) {
	r.Label, r.Text, r.Rest, r.Helper, r.Badge = c.Tool, c.Subject(), c.Rest(), c.Helper, "no result"
	if r.Text == "" || len(c.Tool) > longestLabel {
		r.Label, r.Text = entry.KindCall, strings.TrimSpace(c.Tool+" "+r.Text)
	}
	if c.Held {
		r.Badge = modes[entry.ModeHeld]
	}
}

// end adds a result to its call's row.
func (r *row) end(seq int64, result entry.Result) {
	r.Results, r.Badge = append(r.Results, seq), result.Status
	r.Detail = strings.TrimLeft(strings.TrimPrefix(result.Summary(), result.Status), ": ")
	if result.Exit != nil && *result.Exit != 0 {
		r.Detail = strings.Replace(r.Detail, fmt.Sprintf("(exit %d)", *result.Exit), "exit "+strconv.Itoa(*result.Exit), 1)
	}
	if took := time.Duration(result.Millis) * time.Millisecond; took >= time.Second {
		r.Took = took.Round(100 * time.Millisecond).String()
	}
}

// timeline is lines as rows.
type timeline struct {
	Rows  []*row
	bySeq map[int64]*row
	day   string
}

func (t *timeline) add(lines ...record.Line) {
	if t.bySeq == nil {
		t.bySeq = map[int64]*row{}
	}
	for _, line := range lines {
		line = entry.Masked(line)
		if line.Kind == entry.KindResult {
			if result, err := entry.Decode[entry.Result](line); err == nil && t.bySeq[result.Call] != nil {
				t.bySeq[line.Seq] = t.bySeq[result.Call]
				t.bySeq[line.Seq].end(line.Seq, result)
				continue
			}
		}
		r := newRow(line)
		if day := r.Time.Format("Monday 2 January 2006"); day != t.day {
			r.Day, t.day = day, day
		}
		t.Rows, t.bySeq[line.Seq] = append(t.Rows, r), r
	}
}

// finish links each row to its evidence among the rows of from, and marks where the seal ends.
func (t *timeline) finish(from *timeline, sealed int64) {
	marked := false
	for _, r := range t.Rows {
		for _, seq := range r.cites {
			if cited := from.bySeq[seq]; cited == nil || len(r.Evidence) == 0 || r.Evidence[len(r.Evidence)-1].Row != cited {
				r.Evidence = append(r.Evidence, proof{seq, cited})
			}
		}
		r.Unsealed, marked = r.Seq > sealed && !marked, r.Seq > sealed
	}
}
