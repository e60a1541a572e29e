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

func (l *Local) auditPage(r *http.Request) (*page, error) {
	read := l.readAudit()
	d := data{"Result": read.Value, "At": read.At, "Percent": l.audited.Load(), "Err": read.Err}
	if result := read.Value; result != nil {
		d["Findings"], d["Pager"] = pageOf(r, result.Findings)
		d["Groups"] = result.Groups[:min(len(result.Groups), pageSize)]
	}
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
	i := slices.IndexFunc(result.Findings, func(f audit.Finding) bool { return f.Place == place && f.ID() == r.FormValue("id") })
	if i < 0 {
		return nil, courtapi.NotFound("The latest audit has no such finding.")
	}
	excerpts, err := result.Findings[i].Excerpts()
	return &page{Name: "finding", Title: "A finding", Tab: "/audit", Data: data{"Finding": result.Findings[i], "Excerpts": excerpts, "Err": err}}, nil
}
