package web

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"math"
	"slices"
	"strings"
	"time"

	"bailiff/internal/audit"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/web/index"
	"bailiff/record"
)

// sharedEvidence is how many findings of each kind have their evidence in a shared page. Each costs a reading of its transcript.
const sharedEvidence = 50

// WriteAudit writes an audit as one page that needs nothing else.
func WriteAudit(path string, h home.Home, result *audit.Result, now time.Time) error {
	excerpts := map[string]*excerpted{}
	for _, f := range slices.Concat(someOf(result.Findings, sharedEvidence).Shown, someOf(untoldIn(result), sharedEvidence).Shown) {
		excerpts[f.ID()] = evidenceOf(f)
	}
	d := auditData(result, math.MaxInt)
	d["At"], d["Evidence"] = now, excerpts
	return share(path, h, now, &page{Name: "audit", Title: "Audit", Data: d})
}

// WriteSession writes the wanted lines of a session, each call with its results, as one page that needs nothing else.
func WriteSession(path string, s *session.Session, wanted []int64, now time.Time) error {
	var t timeline
	sum := index.Session{Ref: s.ID.String(), Agent: s.Agent, Project: s.Project, Model: s.Launch().Model, Ended: s.Ended(), Lines: s.Last.Seq}
	for line, err := range s.Lines() {
		if err != nil {
			return err
		}
		t.add(line)
		tallyLine(&sum, line)
	}
	keys, err := link.CourtKeys(s.Home)
	if err != nil {
		return err
	}
	seal := sealing{Report: evidence.Verify(s.Home, s.ID, keys), Against: "its seals"}
	all := len(t.Rows)
	t.keep(wanted)
	t.finish(&t, seal.upTo())
	d := data{"Session": sum, "Rows": t.Rows, "Seal": seal, "LeftOut": all - len(t.Rows)}
	return share(path, s.Home, now, &page{Name: "session", Title: "Session " + sum.Ref, Data: d})
}

func tallyLine(sum *index.Session, line record.Line) {
	switch line.Kind {
	case entry.KindCall:
		sum.Calls++
	case entry.KindHold:
		if hold, _ := entry.Decode[entry.Hold](line); hold.Stops() {
			sum.Holds++
		}
	case entry.KindClaim:
		sum.Claims++
	}
	if index.IsFinding(line) {
		sum.Findings++
	}
}

// keep leaves out the rows that have no wanted line, so that not even a claim's evidence shows them.
func (t *timeline) keep(wanted []int64) {
	kept := map[*row]bool{}
	for _, seq := range wanted {
		kept[t.bySeq[seq]] = true
	}
	rows, day := t.Rows, ""
	t.Rows = nil
	for _, r := range rows {
		if r.Day != "" {
			day = r.Day
		}
		if kept[r] {
			r.Day, day = day, ""
			t.Rows = append(t.Rows, r)
		}
	}
	for seq, r := range t.bySeq {
		if !kept[r] {
			delete(t.bySeq, seq)
		}
	}
}

func share(path string, h home.Home, now time.Time, p *page) error {
	style, err := embedded.ReadFile("assets/style.css")
	if err != nil {
		return err
	}
	css := strings.ReplaceAll(string(style), "\r", "") // a browser hashes it with Unix line ends
	hash := sha256.Sum256([]byte(css))
	s := newSite("shared", func() time.Time { return now })
	s.user = h.User()
	var out bytes.Buffer
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
	err = s.render(&out, "shared", p, data{"Now": now, "Style": template.CSS(css), "Policy": policy})
	if err != nil {
		return err
	}
	return files.Write(path, out.Bytes(), 0o600)
}
