package court

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"math"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strconv"
	"strings"
	"time"

	"bailiff/internal/team/court/register"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// Access says who may call a route.
type Access int

// The kinds of access. The zero value is the strictest.
const (
	Personal Access = iota // signed by a key of a person's machine, and not of a pool's
	Enrolled               // signed by a key on the roll
	Newcomer               // signed by any key that is not revoked
	Public
)

const defaultMaxBody = 64 << 10

// Route is one row of the Court's table. The handler checks size, signature,
// replay, revocation and allowance before a route sees a request. Keeping one
// account from another's data is the route's own job: answer [courtapi.NotFound].
type Route struct {
	Pattern string // a method and path, as for http.ServeMux
	Summary string
	Access  Access
	MaxBody int64    // in bytes; by default 64 KiB
	Query   []string // the names of its query parameters, for OpenAPI

	in, out reflect.Type
	serve   func(*Court, *Call) (any, error)
}

// Call is a request that has passed its route's checks.
type Call struct {
	*http.Request
	Key   string         // the id of the key that signed it
	Agent courtapi.Agent // for an Enrolled route
	body  []byte
}

// Lodger is the caller as the register names it.
func (c *Call) Lodger() register.Lodger {
	return register.Lodger{ID: c.Agent.ID, Handle: c.Agent.Handle, Account: c.Agent.Account}
}

// None is the body of a request or answer that has nothing to say.
type None struct{}

// Raw is an answer that is not JSON.
type Raw struct {
	Type      string
	Body      []byte
	Immutable bool // it may be cached for ever
}

// Handle returns a route that reads an In and answers with an Out. A
// *courtapi.Error is the caller's to see; any other error is only logged.
func Handle[In, Out any](pattern, summary string, access Access, serve func(context.Context, *Call, In) (Out, error)) Route {
	return Route{Pattern: pattern, Summary: summary, Access: access, in: reflect.TypeFor[In](), out: reflect.TypeFor[Out](),
		serve: func(c *Court, call *Call) (any, error) {
			var in In
			if _, none := any(in).(None); !none {
				if err := json.Unmarshal(call.body, &in); err != nil {
					return nil, courtapi.Invalid("the request's body: %v", err)
				}
			}
			writes := 1
			if batch, ok := any(in).(courtapi.LodgeRequest); ok {
				writes = max(1, len(batch.Lodgements))
			}
			if call.Agent.ID != 0 { // a stranger has paid already
				if err := c.spend(call, writes); err != nil {
					return nil, err
				}
			}
			return serve(call.Context(), call, in)
		}}
}

// Limit sets the largest body that the route takes.
func (r Route) Limit(maxBody int64) Route {
	r.MaxBody = maxBody
	return r
}

// Takes names the route's query parameters.
func (r Route) Takes(query ...string) Route {
	r.Query = query
	return r
}

// Routes returns the whole table.
func (c *Court) Routes() []Route {
	routes := append(append(c.registerRoutes(), c.rollRoutes()...), c.serviceRoutes()...)
	for _, m := range c.Modules {
		if m.Routes != nil {
			routes = append(routes, m.Routes(c)...)
		}
	}
	for i := range routes {
		routes[i].MaxBody = cmp.Or(routes[i].MaxBody, defaultMaxBody)
	}
	return routes
}

func (c *Court) newMux() *http.ServeMux {
	mux := http.NewServeMux()
	for _, route := range c.Routes() {
		tally := c.metrics.add(route.Pattern)
		mux.HandleFunc(route.Pattern, func(w http.ResponseWriter, r *http.Request) { c.serve(route, tally, w, r) })
	}
	// A newer machine must keep what an older Court has no route for, so this is not a refusal for good.
	mux.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		c.refuse(w, r, courtapi.Refuse(http.StatusNotFound, courtapi.CodeUnavailable, "this Court has no route %s %.200q", r.Method, r.URL.Path))
	})
	return mux
}

// ServeHTTP answers the routes in the table, and whatever was mounted.
func (c *Court) ServeHTTP(w http.ResponseWriter, r *http.Request) { c.handler().ServeHTTP(w, r) }

// Mount serves a pattern outside the table, such as "/" for web pages, with none of its checks.
func (c *Court) Mount(pattern string, handler http.Handler) { c.handler().Handle(pattern, handler) }

// RoundTrip answers a request in-process, so that a Court can be a client's transport.
func (c *Court) RoundTrip(r *http.Request) (*http.Response, error) {
	answer := httptest.NewRecorder()
	c.ServeHTTP(answer, r)
	return answer.Result(), nil
}

// Client returns a client that calls the Court in-process.
func (c *Court) Client(signer courtapi.Signer) *courtapi.Client {
	return &courtapi.Client{URL: "http://localhost", Transport: c, CourtKey: c.PublicKey(), Signer: signer, Now: c.Now}
}

func (c *Court) serve(route Route, tally *tally, w http.ResponseWriter, r *http.Request) {
	start, call := time.Now(), &Call{Request: r}
	answer, err := c.answer(route, w, call)
	status, level := http.StatusOK, slog.LevelDebug
	if err != nil {
		status, level = c.refuse(w, r, err), slog.LevelInfo
	} else {
		reply(w, status, answer)
	}
	took := time.Since(start)
	tally.count(status, took)
	// Anyone can be refused, any number of times, so only some of that is logged. The metrics count it all.
	if err != nil && call.Agent.ID == 0 && (courtapi.Is(err, courtapi.CodePending) || !c.strangerLog.Allow()) {
		level = slog.LevelDebug
	}
	// The pattern is logged and not the path, which can hold a code or a document's hash.
	c.Log.LogAttrs(r.Context(), level, "request", slog.String("route", route.Pattern), slog.Int("status", status),
		slog.String("agent", call.Agent.Handle), slog.String("from", r.RemoteAddr), slog.Duration("took", took))
}

func (c *Court) answer(route Route, w http.ResponseWriter, call *Call) (_ Raw, err error) {
	if call.body, err = readBody(w, call.Request, route.MaxBody); err != nil {
		return Raw{}, err
	}
	if route.Access != Public {
		if err := c.authenticate(route.Access, call); err != nil {
			return Raw{}, err
		}
	}
	if route.Access == Personal && call.Agent.Pool {
		return Raw{}, courtapi.Forbidden("a member of a pool cannot do that")
	}
	if !storable(call) {
		return Raw{}, courtapi.Invalid("the request holds a NUL, or bytes that are not UTF-8")
	}
	out, err := route.serve(c, call)
	if raw, ok := out.(Raw); ok || err != nil {
		return raw, err
	}
	return asJSON(out)
}

// storable reports whether both databases can take the request's text.
func storable(call *Call) bool {
	text := call.URL.Path
	for _, values := range call.URL.Query() {
		text += strings.Join(values, " ")
	}
	nul := []byte(`\u0000`)
	escaped := bytes.Contains(call.body, nul) && bytes.Contains(bytes.ReplaceAll(call.body, []byte(`\\`), []byte(" ")), nul)
	return store.CanHold(text) && !escaped
}

func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	tooLarge := func() error {
		return courtapi.Refuse(http.StatusRequestEntityTooLarge, courtapi.CodeTooLarge,
			"the request is larger than this route's limit of %d bytes", limit)
	}
	if r.ContentLength > limit {
		return nil, tooLarge()
	} else if r.Body == nil {
		return nil, nil
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge()
	} else if err != nil {
		return nil, courtapi.Refuse(http.StatusRequestTimeout, courtapi.CodeUnavailable, "the request broke off")
	}
	return body, nil
}

func asJSON(v any) (Raw, error) {
	body, err := json.Marshal(v)
	return Raw{Type: "application/json", Body: append(body, '\n')}, err
}

func reply(w http.ResponseWriter, status int, answer Raw) {
	cache := "no-store"
	if answer.Immutable {
		cache = "public, max-age=31536000, immutable"
	}
	h := w.Header()
	h.Set("Content-Type", answer.Type)
	h.Set("Content-Length", strconv.Itoa(len(answer.Body)))
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", cache)
	w.WriteHeader(status)
	_, _ = w.Write(answer.Body) // a caller that has gone cannot be told
}

func (c *Court) refuse(w http.ResponseWriter, r *http.Request, err error) (status int) {
	refusal, ok := errors.AsType[*courtapi.Error](err)
	if !ok {
		refusal = courtapi.Refuse(http.StatusServiceUnavailable, courtapi.CodeUnavailable, "the Court could not do this just now; its log says why")
		if c.Embedded {
			refusal.Message = "the embedded Court: " + err.Error()
		} else if r.Context().Err() == nil {
			c.Log.ErrorContext(r.Context(), "request failed", "route", r.Pattern, "error", err)
		}
	}
	if refusal.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(refusal.RetryAfter.Seconds()))))
	}
	answer, _ := asJSON(refusal) // strings and numbers always encode
	status = cmp.Or(refusal.Status, http.StatusServiceUnavailable)
	reply(w, status, answer)
	return status
}
