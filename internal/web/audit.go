package web

import (
	"net/http"
	"slices"

	"bailiff/internal/audit"
	"bailiff/internal/launcher/transcripts"
	"bailiff/internal/team/courtapi"
)

func (l *Local) readAudit() reading[*audit.Result] {
	return l.audit.start(auditFresh, func() (*audit.Result, error) {
		h := l.machine.Home
		l.audited.Store(0)
		return audit.Run(l.ctx, audit.Options{
			Paths: transcripts.Dirs(h.User(), l.machine.Getenv), Home: h,
			Progress: func(done, total int64) { l.audited.Store(100 * done / max(total, 1)) },
		})
	})()
}

// some is the start of a list.
type some[T any] struct {
	Shown     []T
	All, More int
}

func someOf[T any](list []T, limit int) some[T] {
	shown := list[:min(len(list), limit)]
	return some[T]{shown, len(list), len(list) - len(shown)}
}

func untoldIn(result *audit.Result) (untold []audit.Finding) {
	for _, w := range result.Untold() {
		untold = append(untold, w.Finding())
	}
	return untold
}

// auditData has each list that `bailiff audit` prints. All but the findings are cut at a limit.
func auditData(result *audit.Result, limit int) data {
	return data{
		"Result": result, "Findings": result.Findings, "Untold": someOf(untoldIn(result), limit), "Groups": someOf(result.Groups, limit),
		"WouldStop": someOf(result.WouldStop, limit), "WouldSave": someOf(result.WouldSave, limit), "WouldHold": someOf(result.WouldHold, limit),
	}
}

// excerpted is a finding's evidence, or why it cannot be read.
type excerpted struct {
	Excerpts []audit.Excerpt
	Err      error
}

func evidenceOf(f audit.Finding) *excerpted {
	excerpts, err := f.Excerpts()
	return &excerpted{excerpts, err}
}

func (l *Local) auditPage(r *http.Request) (*page, error) {
	read := l.readAudit()
	d := data{}
	if read.Value != nil {
		d = auditData(read.Value, pageSize)
		d["Findings"], d["Pager"] = pageOf(r, read.Value.Findings)
	}
	d["At"], d["Percent"], d["Err"] = read.At, l.audited.Load(), read.Err
	return &page{Name: "audit", Title: "Audit", Tab: "/audit", Waiting: read.Pending, Data: d}, nil
}

func (l *Local) auditAgain(*http.Request) (*page, error) {
	l.audit.forget()
	return seeOther("/audit")
}

// auditFinding shows a finding with its evidence. It opens only the files that the latest audit names.
func (l *Local) auditFinding(r *http.Request) (*page, error) {
	result := l.readAudit().Value
	if result == nil {
		return seeOther("/audit")
	}
	place := audit.Place{File: r.FormValue("file"), Line: int(number(r, "line"))}
	all := slices.Concat(result.Findings, untoldIn(result))
	i := slices.IndexFunc(all, func(f audit.Finding) bool { return f.Place == place && f.ID() == r.FormValue("id") })
	if i < 0 {
		return nil, courtapi.NotFound("The latest audit has no such finding.")
	}
	return &page{Name: "finding", Title: "A finding", Tab: "/audit", Data: data{"Finding": all[i], "Evidence": evidenceOf(all[i])}}, nil
}
