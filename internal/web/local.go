package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"bailiff/internal/audit"
	"bailiff/internal/hook/wall"
	"bailiff/internal/overlap"
	judged "bailiff/internal/repo/judge/store"
	"bailiff/internal/setup"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/runner"
	"bailiff/internal/tree/history"
	"bailiff/internal/web/index"
)

// Local is the pages of the operator's own machine.
//
// Its token is the start of every path. A cookie would not do: browsers send
// those to every port of a host, and so to any server that an agent starts.
type Local struct {
	*site
	ctx     context.Context // ends the work that outlives a request
	machine setup.Machine
	index   *index.Index
	address string
	ticket  string
	spent   atomic.Bool
	undoing sync.Mutex
	trouble atomic.Pointer[error] // of the last sweep

	records      *records
	broken       slow[[]brokenRecord]
	longRecords  sync.Map // of a session to its *slow[stampedReport]
	shadowed     slow[[]wall.Shadow]
	cases        slow[[]*runner.Case]
	live         slow[[]overlap.Session]
	audit        slow[*audit.Result]
	audited      atomic.Int64 // percent
	evaluations  slow[[]*judged.Evaluation]
	repositories sync.Map // of a folder to its *slow[assize.Overview]
	listings     sync.Map // of a folder to its *slow[wall.Listing]
}

// NewLocal returns the pages of a machine, to be served at a loopback address.
func NewLocal(ctx context.Context, m *setup.Machine, address string, now func() time.Time) (*Local, error) {
	x, err := index.Open(ctx, m.Home)
	if err != nil {
		return nil, err
	}
	l := &Local{site: newSite("local", now), ctx: ctx, machine: *m, index: x, address: address, ticket: rand.Text()}
	l.records = &records{home: m.Home, reports: map[home.SessionID]stampedReport{}}
	l.root, l.user = "/"+rand.Text(), m.Home.User()
	l.tabs = []tab{
		{"/", "Overview"}, {"/sessions", "Sessions"}, {"/rules", "Rules"},
		{"/audit", "Audit"}, {"/matters", "Matters"}, {"/repository", "Repository"},
	}
	for pattern, serve := range map[string]func(*http.Request) (*page, error){
		"GET /{$}":                  l.overview,
		"GET /sessions":             l.sessions,
		"GET /sessions/{ref}":       l.timeline,
		"POST /sessions/{ref}/lift": l.lift,
		"GET /changes":              l.changes,
		"GET /undo":                 l.undoPage,
		"POST /undo":                l.undoPage,
		"GET /audit/finding":        l.auditFinding,
		"GET /search":               l.search,
		"GET /rules":                l.rules,
		"GET /audit":                l.auditPage,
		"POST /audit":               l.auditAgain,
		"GET /matters":              l.matters,
		"GET /matters/{id}":         l.matter,
		"POST /matters/{id}":        l.matter,
		"GET /repository":           l.repository,
	} {
		l.handle(pattern, func(r *http.Request) (*page, error) {
			if err := x.Catch(); err != nil {
				return nil, err
			}
			return serve(r)
		})
	}
	return l, nil
}

// URL is the address of the first page, with the token.
func (l *Local) URL() string { return "http://" + l.address + l.root + "/" }

// Ticket leads to URL, once. It is for a browser's command line, which other programs can read.
func (l *Local) Ticket() string { return "http://" + l.address + "/" + l.ticket }

// Close closes the index.
func (l *Local) Close() error { return l.index.Close() }

func (l *Local) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	secure(w.Header())
	_, port, _ := net.SplitHostPort(l.address)
	first, _, inside := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	is := func(secret string) bool { return subtle.ConstantTimeCompare([]byte(first), []byte(secret)) == 1 }
	switch {
	case r.Host != l.address && r.Host != "localhost:"+port:
		http.Error(w, "Bailiff answers only at "+l.address+".", http.StatusMisdirectedRequest)
	case is(l.root[1:]) && inside:
		http.StripPrefix(l.root, l.site).ServeHTTP(w, r)
	case is(l.root[1:]), is(l.ticket) && !l.spent.Swap(true):
		http.Redirect(w, r, l.root+"/", http.StatusSeeOther)
	default:
		http.Error(w, "Open the link that `bailiff ui` printed. It changes each time the command starts.", http.StatusForbidden)
	}
}

// Serve answers on listener, and keeps the index up to date, until the context ends.
func (l *Local) Serve(listener net.Listener) error {
	server := &http.Server{Handler: l, ReadHeaderTimeout: 10 * time.Second}
	ctx, stop := context.WithCancel(l.ctx)
	var sweeping sync.WaitGroup
	defer sweeping.Wait()
	defer stop()
	context.AfterFunc(ctx, func() { _ = server.Close() })
	sweeping.Go(func() { l.index.Keep(ctx, func(err error) { l.trouble.Store(&err) }) })
	sweeping.Go(func() { history.Warm(l.store()) })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// project returns the folder that a request is about, and those that it may be
// about: where the command was started, and where sessions have worked.
func (l *Local) project(r *http.Request) (chosen string, known []string, err error) {
	known, err = l.index.Projects()
	here := l.machine.Project
	chosen = r.FormValue("project")
	if here == l.user && len(known) > 0 {
		here = known[0]
	} else if !slices.Contains(known, here) {
		known = slices.Insert(known, 0, here)
	}
	if chosen == "" {
		chosen = here
	} else if err == nil && !slices.Contains(known, chosen) {
		err = courtapi.NotFound("No session has worked in that folder.")
	}
	return chosen, known, err
}

// slowFor returns the slow thing that is kept under a key.
func slowFor[T any](kept *sync.Map, key string) *slow[T] {
	s, _ := kept.LoadOrStore(key, new(slow[T]))
	return s.(*slow[T])
}
