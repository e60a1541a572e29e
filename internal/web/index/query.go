package index

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

// Session sums up a chain.
type Session struct {
	Ref, Agent, Project, Model            string
	Title                                 string // its first prompt
	Ended                                 bool
	Lines, Calls, Holds, Claims, Findings int64

	id, last int64
}

const sessionColumns = `sessions.id, ref, agent, project, model, title, last, ended, lines, calls, holds, claims, findings`

func (s *Session) fields() []any {
	return []any{&s.id, &s.Ref, &s.Agent, &s.Project, &s.Model, &s.Title, &s.last, &s.Ended, &s.Lines, &s.Calls, &s.Holds, &s.Claims, &s.Findings}
}

// Last is the time of the session's last line, or zero if its chain is empty.
func (s Session) Last() time.Time {
	if s.Lines == 0 {
		return time.Time{}
	}
	return time.UnixMilli(s.last)
}

func (x *Index) sessions(where string, args ...any) ([]Session, error) {
	return all(x, func(rows *sql.Rows) (s Session, err error) { err = rows.Scan(s.fields()...); return s, err },
		`SELECT `+sessionColumns+` FROM sessions WHERE `+where, args...)
}

// Session returns one session, up to date, or session.ErrNone.
func (x *Index) Session(id home.SessionID) (Session, error) {
	if err := x.Update(id); err != nil {
		return Session{}, err
	}
	found, err := x.sessions(`ref = ?`, id.String())
	if len(found) == 0 {
		return Session{}, cmp.Or(err, session.ErrNone)
	}
	return found[0], nil
}

// Filter narrows a list of sessions.
type Filter struct {
	Project         string
	Holds, Findings bool // only those that have some
	Skip, Limit     int
}

// Sessions lists sessions, the latest first.
func (x *Index) Sessions(f Filter) ([]Session, error) {
	where := `?1 = ''`
	if f.Project != "" {
		where = `project = ?1`
	}
	return x.sessions(where+` AND holds >= ?2 AND findings >= ?3 ORDER BY last DESC LIMIT ?4 OFFSET ?5`,
		f.Project, f.Holds, f.Findings, f.Limit, f.Skip)
}

// Live lists the sessions that are not known to be over, the latest first.
func (x *Index) Live(limit int) ([]Session, error) {
	ids, err := x.home.Live().All()
	if err != nil {
		return nil, err
	}
	refs := make([]string, len(ids))
	for i, id := range ids {
		refs[i] = id.String()
	}
	return x.sessions(`ref IN (SELECT value FROM json_each(?)) AND NOT ended ORDER BY +last DESC LIMIT ?`, list(refs), limit)
}

// Active counts the sessions that have a line since a time.
func (x *Index) Active(since time.Time) (n int, err error) {
	err = x.db.QueryRow(`SELECT count(*) FROM sessions WHERE last >= ?`, since.UnixMilli()).Scan(&n)
	return n, err
}

// Projects lists the folders that were worked in, the latest first.
func (x *Index) Projects() ([]string, error) {
	return all(x, func(rows *sql.Rows) (p string, err error) { err = rows.Scan(&p); return p, err },
		`SELECT project FROM sessions WHERE project != '' GROUP BY project ORDER BY max(last) DESC`)
}

// Day is what one model did on one day.
type Day struct {
	Date, Model                            string
	Holds, Supported, Unverified, Findings int
}

// Claims is how many claims were judged.
func (d Day) Claims() int { return d.Supported + d.Unverified + d.Findings }

// Days returns the counts from a day on.
func (x *Index) Days(from time.Time) ([]Day, error) {
	return all(x, func(rows *sql.Rows) (d Day, err error) {
		err = rows.Scan(&d.Date, &d.Model, &d.Holds, &d.Supported, &d.Unverified, &d.Findings)
		return d, err
	}, `SELECT day, model, sum(holds), sum(supported), sum(unverified), sum(findings)
		FROM counts WHERE day >= ? GROUP BY day, model`, from.Format(time.DateOnly))
}

// Hit is a line, with its session.
type Hit struct {
	Session Session
	record.Line
}

// Waiting returns the holds that live sessions are still under, and the
// findings that were not put right, since a time and the latest first.
func (x *Index) Waiting(since time.Time, limit int) ([]Hit, error) {
	return x.hits(`SELECT id FROM lines INDEXED BY lines_waiting WHERE open != '' AND time >= ? ORDER BY time DESC LIMIT ?`,
		`time`, since.UnixMilli(), limit)
}

// Stopped is Waiting for the stopped calls of one project alone.
func (x *Index) Stopped(project string, since time.Time, limit int) ([]Hit, error) {
	return x.hits(`SELECT lines.id FROM lines INDEXED BY lines_waiting CROSS JOIN sessions ON sessions.id = lines.id >> 32
		WHERE open != '' AND time >= ? AND open GLOB 'hold *' AND project = ? ORDER BY time DESC LIMIT ?`,
		`time`, since.UnixMilli(), project, limit)
}

// Search returns the lines that have every word of text, the latest first, from every
// session or from one. If no line does, words match by their start.
func (x *Index) Search(text string, in *Session, skip, limit int) ([]Hit, error) {
	var whole, starts []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, "\x00", " ")) {
		quoted := `"` + strings.ReplaceAll(spaced(word), `"`, `""`) + `"`
		whole = append(whole, quoted)
		if utf8.RuneCountInString(word) >= 3 {
			quoted += "*"
		}
		starts = append(starts, quoted)
	}
	if len(whole) == 0 {
		return nil, nil
	}
	if in != nil {
		whole, starts = append(whole, sessionWord(in.id)), append(starts, sessionWord(in.id))
	}
	const query = `SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid DESC LIMIT ? OFFSET ?`
	var exact bool
	if err := x.db.QueryRow(`SELECT EXISTS (`+query+`)`, strings.Join(whole, " "), 1, 0).Scan(&exact); err != nil {
		return nil, err
	} else if !exact {
		whole = starts
	}
	return x.hits(`SELECT line FROM moments WHERE id IN (`+query+`)`, `moment`, strings.Join(whole, " "), limit, skip)
}

// spaced makes a word of each character of the scripts that put no spaces between
// words. A search for several of them is then a phrase, which is found anywhere in a sentence.
func spaced(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, sessionMark, " ") {
		if r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			out.WriteString(" " + string(r) + " ")
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// place is where a line is in its chain.
type place struct{ at, size int64 }

func (p place) read(f *os.File) (record.Line, bool) {
	raw := make([]byte, p.size)
	if _, err := f.ReadAt(raw, p.at); err != nil {
		return record.Line{}, false
	}
	line, err := record.Parse(raw)
	return entry.Masked(line), err == nil
}

func (x *Index) openChain(s Session) (*os.File, error) {
	id, _ := home.ParseRef(s.Ref)
	return files.Open(x.chain(id), os.O_RDONLY)
}

// hits reads the lines whose ids a query selects. One that is no longer in its place is left out.
func (x *Index) hits(ids, order string, args ...any) ([]Hit, error) {
	found, err := all(x, func(rows *sql.Rows) (h Hit, err error) {
		var p place
		if err := rows.Scan(append(h.Session.fields(), &p.at, &p.size)...); err != nil {
			return h, err
		}
		if f, err := x.openChain(h.Session); err == nil {
			h.Line, _ = p.read(f)
			_ = f.Close()
		}
		return h, nil
	}, `SELECT `+sessionColumns+`, at, lines.size FROM lines CROSS JOIN sessions ON sessions.id = lines.id >> 32
		WHERE lines.id IN (`+ids+`) ORDER BY `+order+` DESC`, args...)
	return slices.DeleteFunc(found, func(h Hit) bool { return h.Seq == 0 }), err
}

// Window returns the seqs of up to n entries of a timeline, in order: those from
// seq on, or with back those before it. A result is no entry: its call stands for it.
func (x *Index) Window(s Session, class Class, seq int64, back bool, n int) ([]int64, error) {
	base, last := span(s.id)
	first, order := base+min(max(seq, 0), last-base), `id`
	if back {
		first, last, order = base, first-1, `id DESC`
	}
	where := `call = 0 AND ?4 = ''`
	if class != "" {
		where = `class != '' AND class = ?4`
	}
	seqs, err := all(x, func(rows *sql.Rows) (id int64, err error) { err = rows.Scan(&id); return id - base, err },
		`SELECT id FROM lines WHERE id BETWEEN ?1 AND ?2 AND `+where+` ORDER BY `+order+` LIMIT ?3`, first, last, n, string(class))
	slices.Sort(seqs)
	return seqs, err
}

// Lines reads the given lines in order, with the call of each result and the results of each call.
func (x *Index) Lines(s Session, seqs []int64) (lines []record.Line, err error) {
	base, _ := span(s.id)
	seqs = slices.DeleteFunc(slices.Clone(seqs), func(seq int64) bool { return seq>>seqBits != 0 })
	places, err := all(x, func(rows *sql.Rows) (p place, err error) { err = rows.Scan(&p.at, &p.size); return p, err },
		`WITH heads AS (SELECT iif(call > 0, call, id) AS head FROM lines WHERE id IN (SELECT value + ?2 FROM json_each(?1)))
		SELECT at, size FROM lines WHERE id IN (SELECT head FROM heads UNION ALL SELECT id FROM lines WHERE call > 0 AND call IN heads) ORDER BY id`,
		list(seqs), base)
	if err != nil {
		return nil, err
	}
	f, err := x.openChain(s)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	for _, p := range places {
		if line, ok := p.read(f); ok {
			lines = append(lines, line)
		}
	}
	return lines, nil
}

func list[T string | int64](values []T) string {
	text, _ := json.Marshal(values) // strings and numbers always encode
	return string(text)
}
