// Package web is Bailiff's pages: [Local] for the operator's own machine, [Team]
// for a Court, and [WriteSession] and [WriteAudit] for a page to share. They are
// rendered on the server from one set of templates, and load nothing from elsewhere.
package web

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"bailiff/internal/sys/plain"
	"bailiff/internal/team/courtapi"
)

//go:embed assets templates
var embedded embed.FS

const (
	contentPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
	maxForm  = 4 << 20
	pageSize = 50
)

// data is what a template is given.
type data = map[string]any

// page is a handler's answer: a template to show, or somewhere to go.
type page struct {
	Name, Title string
	Tab         string // the path of the tab that it is under
	Data        data
	Status      int
	Problem     string // why a form was refused
	Who         string // is signed in
	Waiting     bool   // its content is still being read, so the browser asks again
	redirect    string
}

func seeOther(path string) (*page, error) { return &page{redirect: path}, nil }

// refused returns the page with the reason that its form was refused, so that nothing typed is lost.
func (p *page) refused(err error) (*page, error) {
	p.Status, p.Problem = http.StatusUnprocessableEntity, err.Error()
	return p, nil
}

type tab struct{ Path, Name string }

// site is what the three kinds of page have in common.
type site struct {
	kind      string // local, team or shared
	root      string // starts every path
	user      string // the home folder, which is shown as ~
	tabs      []tab
	now       func() time.Time
	explain   func(error) string // words a failure of ours for the reader
	mux       *http.ServeMux
	origins   *http.CrossOriginProtection
	templates func() (*template.Template, error)
}

func newSite(kind string, now func() time.Time) *site {
	s := &site{kind: kind, now: now, explain: error.Error, mux: http.NewServeMux(), origins: http.NewCrossOriginProtection()}
	s.templates = sync.OnceValues(func() (*template.Template, error) {
		return template.New("").Funcs(s.funcs()).ParseFS(embedded, "templates/*.html")
	})
	s.mux.HandleFunc("GET /assets/{name}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "private, max-age=600")
		http.ServeFileFS(w, r, embedded, "assets/"+r.PathValue("name"))
	})
	s.handle("/", func(*http.Request) (*page, error) { return nil, courtapi.NotFound("There is no such page.") })
	return s
}

func secure(h http.Header) {
	h.Set("Content-Security-Policy", contentPolicy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	secure(w.Header())
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	if s.origins.Check(r) != nil {
		s.answer(w, r, nil, courtapi.Forbidden("This form was sent from another site, so nothing was done."))
	} else if err := r.ParseForm(); err != nil {
		s.answer(w, r, nil, courtapi.Invalid("The form could not be read: %v.", err))
	} else {
		s.mux.ServeHTTP(w, r)
	}
}

func (s *site) handle(pattern string, serve func(*http.Request) (*page, error)) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		p, err := serve(r)
		s.answer(w, r, p, err)
	})
}

// failure is the page for an error. Only a refusal's own words are sure to be fit to show.
func (s *site) failure(err error) *page {
	status, text := http.StatusInternalServerError, ""
	if refusal, ok := errors.AsType[*courtapi.Error](err); ok && refusal.Status != 0 {
		status, text = refusal.Status, refusal.Message
	} else {
		text = s.explain(err)
	}
	return message(status, http.StatusText(status), text)
}

func message(status int, title, text string) *page {
	return &page{Name: "message", Title: title, Status: status, Data: data{"Title": title, "Text": text}}
}

func (s *site) answer(w http.ResponseWriter, r *http.Request, p *page, err error) {
	if err != nil {
		p = s.failure(err)
	}
	if p.redirect != "" {
		http.Redirect(w, r, s.root+p.redirect, http.StatusSeeOther)
		return
	}
	var out bytes.Buffer
	if err := s.render(&out, "layout", p, data{"Tabs": s.tabs}); err != nil {
		http.Error(w, s.explain(err), http.StatusInternalServerError)
		return
	}
	if p.Waiting {
		w.Header().Set("Refresh", "1")
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(max(p.Status, http.StatusOK))
	_, _ = w.Write(out.Bytes()) // the reader has left
}

// render writes a page inside a frame. Characters that could hide or reorder
// text are neutralised here, once, whichever field they came in.
func (s *site) render(w io.Writer, frame string, p *page, around data) error {
	t, err := s.templates()
	if err != nil {
		return err
	}
	var content bytes.Buffer
	if err := t.ExecuteTemplate(&content, p.Name, p.Data); err != nil {
		return fmt.Errorf("the page could not be made: %w", err)
	}
	p.Title, p.Problem = plain.Line(p.Title, 100), plain.Text(p.Problem)
	text := plain.Text(content.String())
	if s.kind == "shared" && len(s.user) > 1 { // the home folder's name is the operator's own business
		text = strings.ReplaceAll(text, template.HTMLEscapeString(s.user+string(filepath.Separator)), "~"+string(filepath.Separator))
	}
	around["Page"], around["Content"] = p, template.HTML(text)
	return t.ExecuteTemplate(w, frame, around)
}

// number reads a whole number from a form or query. Anything else is zero.
func number(r *http.Request, name string) int64 {
	n, _ := strconv.ParseInt(r.FormValue(name), 10, 64)
	return max(n, 0)
}

// pager is the links to the neighbouring pages. Each is a query, or empty.
type pager struct{ Back, Next string }

// with returns the request's query with one parameter changed.
func with(r *http.Request, name string, value int64) string {
	query := r.URL.Query()
	for _, place := range []string{"line", "from", "before", "verify"} {
		query.Del(place)
	}
	query.Set(name, strconv.FormatInt(value, 10))
	return "?" + query.Encode()
}

// paged cuts a list that was read with one item to spare, starting at the request's skip.
func paged[T any](r *http.Request, list []T) ([]T, pager) {
	var p pager
	skip := number(r, "skip")
	if skip > 0 {
		p.Back = with(r, "skip", max(skip-pageSize, 0))
	}
	if len(list) > pageSize {
		list, p.Next = list[:pageSize], with(r, "skip", skip+pageSize)
	}
	return list, p
}

// pageOf is paged for a list that is whole.
func pageOf[T any](r *http.Request, list []T) ([]T, pager) {
	return paged(r, list[min(number(r, "skip"), int64(len(list))):])
}
