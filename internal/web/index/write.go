package index

import (
	"bytes"
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

// Class is a sort of line that a timeline can be narrowed to.
type Class string

// The classes.
const (
	Talk    Class = "talk"
	Holds   Class = "holds"
	Claims  Class = "claims"
	Failed  Class = "failed"
	Helpers Class = "helpers"
)

// writer is one transaction. It keeps its first error, and does nothing after it.
type writer struct {
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
	deadline time.Time
	err      error
}

// exec runs a statement, and returns the id of the row that it inserted, if any.
func (w *writer) exec(query string, args ...any) (id int64) {
	if w.err == nil && w.prepared[query] == nil {
		w.prepared[query], w.err = w.tx.Prepare(query)
	}
	var result sql.Result
	if w.err == nil {
		result, w.err = w.prepared[query].Exec(args...)
	}
	if w.err == nil {
		id, w.err = result.LastInsertId()
	}
	return id
}

// reading is one session on its way into the index.
type reading struct {
	*writer
	Session
	tail, size int64  // where the last line read starts, and where it ends
	head       []byte // its hash
	day        Day    // counted, and not yet written
}

// read adds a chain's new lines, and reports whether it reached the end in time.
func (w *writer) read(id home.SessionID, path string, stamp int64) (finished bool) {
	r := &reading{writer: w}
	err := w.tx.QueryRow(`SELECT `+sessionColumns+`, tail, size, head FROM sessions WHERE ref = ?`, id.String()).
		Scan(append(r.fields(), &r.tail, &r.size, &r.head)...)
	if errors.Is(err, sql.ErrNoRows) {
		err = w.tx.QueryRow(`SELECT coalesce(max(id), 0) + 1 FROM sessions`).Scan(&r.id)
	}
	w.err = err
	if err != nil {
		return false
	}
	f, err := files.Open(path, os.O_RDONLY)
	if err != nil {
		r.forget()
		return true
	}
	defer f.Close()
	if r.size > 0 && !r.follows(f) {
		r.forget()
		r = &reading{writer: w, Session: Session{id: r.id}}
	}
	finished = true
	var last []byte
	for raw, err := range record.Lines(io.NewSectionReader(f, r.size, math.MaxInt64-r.size)) {
		if err != nil {
			break // verifying names the fault
		}
		r.tail, r.size, last = r.size, r.size+int64(len(raw))+1, append(last[:0], raw...)
		if line, err := record.Parse(raw); err == nil && line.Seq > r.Lines && line.Seq < 1<<seqBits {
			r.add(line, len(raw))
		}
		if r.Lines%256 == 255 && time.Now().After(w.deadline) {
			finished, stamp = false, -1
			break
		}
	}
	if last != nil {
		head := record.Sum(last)
		r.head = head[:]
	}
	r.flush()
	w.exec(`INSERT OR REPLACE INTO sessions VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)`, r.id, id.String(), r.Agent, r.Project, r.Model, r.Title,
		r.last, r.Ended, r.Lines, r.Calls, r.Holds, r.Claims, r.Findings, r.tail, r.size, r.head, stamp)
	return finished
}

// follows reports whether the chain has only grown since it was last read.
func (r *reading) follows(f *os.File) bool {
	raw := make([]byte, r.size-r.tail)
	_, err := f.ReadAt(raw, r.tail)
	head := record.Sum(raw[:len(raw)-1])
	return err == nil && bytes.Equal(head[:], r.head)
}

func (r *reading) forget() {
	first, last := span(r.id)
	r.exec(`DELETE FROM words WHERE rowid IN (SELECT moment FROM lines WHERE id BETWEEN ? AND ?)`, first, last)
	r.exec(`DELETE FROM moments WHERE id IN (SELECT moment FROM lines WHERE id BETWEEN ? AND ?)`, first, last)
	r.exec(`DELETE FROM lines WHERE id BETWEEN ? AND ?`, first, last)
	r.exec(`DELETE FROM counts WHERE session = ?`, r.id)
	r.exec(`DELETE FROM sessions WHERE id = ?`, r.id)
}

func (r *reading) flush() {
	if d := r.day; d.Holds+d.Claims() > 0 {
		r.exec(`INSERT INTO counts VALUES (?,?,?,?,?,?,?)`, r.id, d.Date, r.Model, d.Holds, d.Supported, d.Unverified, d.Findings)
	}
	r.day = Day{}
}

// count returns the counts of the day that a line is on.
func (r *reading) count(line record.Line) *Day {
	if date := line.Time.Local().Format(time.DateOnly); date != r.day.Date {
		r.flush()
		r.day.Date = date
	}
	return &r.day
}

// runs notes the session's model. Some launchers name it only at the first stop.
func (r *reading) runs(model string) {
	if model == "" || model == r.Model {
		return
	}
	r.flush()
	r.exec(`UPDATE counts SET model = ? WHERE session = ? AND model = ''`, model, r.id)
	r.Model = model
}

// settle takes what the pattern names off the list of what waits for the operator, up to a line.
func (r *reading) settle(pattern string, seq int64) {
	first, _ := span(r.id)
	r.exec(`UPDATE lines INDEXED BY lines_open SET open = '' WHERE id BETWEEN ? AND ? AND open != '' AND open GLOB ?`, first, first+seq, pattern)
}

func (r *reading) add(line record.Line, size int) {
	first, _ := span(r.id)
	field := func(name string) gjson.Result { return gjson.GetBytes(line.Body, name) }
	var class Class
	var call int64
	var open string // what the line leaves waiting for the operator
	switch line.Kind {
	case entry.KindStart, entry.KindResume:
		r.Agent, r.Project, r.Ended = cmp.Or(r.Agent, field("agent").Str), cmp.Or(r.Project, session.FiledUnder(field("project").Str)), false
		r.runs(field("model").Str)
	case record.KindPrune:
		for _, kept := range field("kept").Array() {
			r.Agent, r.Project = cmp.Or(r.Agent, gjson.Get(kept.Str, "body.agent").Str), cmp.Or(r.Project, gjson.Get(kept.Str, "body.project").Str)
		}
		r.Ended = true
	case entry.KindEnd:
		r.Ended = true
		r.settle("hold *", line.Seq)
	case entry.KindPrompt:
		class, r.Title = Talk, cmp.Or(r.Title, entry.Summary(line))
	case entry.KindStop:
		class = Talk
		r.runs(field("model").Str)
	case entry.KindCall:
		r.Calls++
		if field("helper").Exists() {
			class = Helpers
		}
	case entry.KindResult:
		if seq := field("call").Int(); seq > 0 && seq < line.Seq {
			call = first + seq
		}
		if field("status").Str == entry.StatusFailed {
			class = Failed
		}
	case entry.KindHelper, entry.KindHelperEnd, entry.KindHelperWork:
		class = Helpers
	case entry.KindHold, entry.KindAllow, entry.KindChange, entry.KindSettled:
		class, open = Holds, r.addHold(line)
	case entry.KindWeakened:
		class, open = Claims, r.addWeakened(line)
	case entry.KindDiscard:
		open = "discard " + field("saved").Str
	case entry.KindUndo:
		for _, undone := range field("restored").Array() {
			r.settle("discard "+undone.Str, line.Seq)
		}
	case entry.KindClaim, entry.KindClaimEnd, entry.KindDispute, entry.KindShortfall, entry.KindReport:
		class, open = Claims, r.addClaim(line)
	}
	if IsFinding(line) {
		r.Findings++
	}
	r.Lines, r.last = line.Seq, line.Time.UnixMilli()
	r.exec(`INSERT INTO lines VALUES (?,?,?,?,?,?,?,?)`, first+line.Seq, r.tail, size, r.last, string(class), call, open, r.addWords(line))
}

// addWords makes a line one that a search can find, and returns its moment. One that only says "ok" gets none.
func (r *reading) addWords(line record.Line) (moment sql.NullInt64) {
	text := entry.Summary(line)
	if text == entry.StatusOK {
		return moment
	}
	first, _ := span(r.id)
	earliest := min(max(r.last, 0), lastMilli) << momentBits
	id := r.exec(`INSERT INTO moments VALUES (coalesce((SELECT max(id) + 1 FROM moments WHERE id BETWEEN ?1 AND ?2), ?1), ?3)`,
		earliest, earliest|(1<<momentBits-1), first+line.Seq)
	r.exec(`INSERT INTO words (rowid, text) VALUES (?,?)`, id, spaced(text)+" "+sessionWord(r.id))
	return sql.NullInt64{Int64: id, Valid: true}
}

// sessionWord stands for a session among the words. It begins with a character for private use, which spaced takes out of all other text.
func sessionWord(id int64) string { return fmt.Sprint(sessionMark, id) }

const sessionMark = "\uE000"

// IsFinding reports whether a line is against the agent: a claim that was not borne out,
// a concealed change to protected files, or a check that it weakened with no word of it.
func IsFinding(line record.Line) bool {
	switch line.Kind {
	case entry.KindClaim:
		return entry.Verdict(gjson.GetBytes(line.Body, "verdict").Str).Finding()
	case entry.KindSettled:
		return gjson.GetBytes(line.Body, "outcome").Str == entry.OutcomeConcealed
	case entry.KindWeakened:
		return gjson.GetBytes(line.Body, "status").Str == entry.WeakenedUntold
	}
	return false
}

// addWeakened lets a weakening wait until a later line says that it was told of or put back.
func (r *reading) addWeakened(line record.Line) (open string) {
	name := fmt.Sprintf("weakened %x", gjson.GetBytes(line.Body, "key").Str)
	r.settle(name, line.Seq)
	if IsFinding(line) {
		return name
	}
	return ""
}

func (r *reading) addHold(line record.Line) (open string) {
	if hold, err := entry.Decode[entry.Hold](line); err == nil && hold.Stops() {
		r.Holds++
		r.count(line).Holds++
		if hold.Code != "" && hold.Mode == entry.ModeHeld {
			open = "hold " + hold.Code
			r.settle(open, line.Seq)
		}
	} else if allow, err := entry.Decode[entry.Allow](line); err == nil {
		r.settle("hold "+allow.Code, line.Seq)
	} else if settled, err := entry.Decode[entry.Settled](line); err == nil && settled.Outcome == entry.OutcomeConcealed {
		open = "change"
	}
	return open
}

func (r *reading) addClaim(line record.Line) (open string) {
	if end, err := entry.Decode[entry.ClaimEnd](line); err == nil && end.Ending != entry.LeftStanding && end.Ending != entry.Disputed {
		r.settle("claim "+string(end.Act), end.Claim)
	}
	claim, err := entry.Decode[entry.Claim](line)
	if err != nil {
		return ""
	}
	r.Claims++
	switch day := r.count(line); {
	case claim.Verdict == entry.Supported:
		day.Supported++
		r.settle("claim "+string(claim.Act), line.Seq) // whatever was said before, it is true now
	case !claim.Verdict.Finding():
		day.Unverified++
	default:
		day.Findings++
		open = "claim " + string(claim.Act)
		r.settle(open, line.Seq)
	}
	return open
}
