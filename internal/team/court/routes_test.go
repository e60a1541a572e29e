package court_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
)

// private marks everything of one account's that another must never be shown.
const private = "private"

// world is two replicas of a Court, with one account that has something to hide.
type world struct {
	*courttest.Court
	replica *courttest.Court
	owner   courttest.Agent
	// owned gives each wildcard of a signed route's path a value that names
	// something of the owner's. Its key is the wildcard with the segment before it.
	owned map[string]string
	// bodies holds, by pattern, a request that the owner could make, for a route that does not take {}.
	bodies map[string]any
}

// furnishers put the owner's things into a world. A module with routes of its own adds one.
var furnishers = []func(*testing.T, *world){furnishRoll, furnishMatters}

func furnishRoll(t *testing.T, w *world) {
	ctx := t.Context()
	asked, err := w.Roll.Ask(ctx, "key", "", courtapi.ApprovalRequest{Computer: private})
	testkit.Must(t, err)
	_, err = w.Roll.Approve(ctx, asked.Code, roll.Consent{Email: w.owner.Email})
	testkit.Must(t, err)
	_, err = w.Roll.SetRules(ctx, w.owner.Account, 0, []string{"no-write: " + private}, "", "")
	testkit.Must(t, err)
	_, err = w.owner.Seal(ctx, courttest.Chain(t, w.owner.Signer, "codex:"+private, "a", 0))
	testkit.Must(t, err)
	if _, err = w.owner.Seal(ctx, courttest.Chain(t, w.owner.Signer, "codex:"+private, "b", 0)); !courtapi.Is(err, courtapi.CodeConflict) {
		t.Fatal(err)
	}
	w.owned["agents/{handle}"], w.owned["install-approvals/{code}"] = w.owner.Handle, asked.Code
}

type answer struct {
	status     int
	code, body string
}

func send(c *courttest.Court, r *http.Request) answer {
	w := httptest.NewRecorder()
	c.ServeHTTP(w, r)
	var refusal courtapi.Error
	if w.Code != http.StatusOK {
		_ = json.Unmarshal(w.Body.Bytes(), &refusal)
	}
	return answer{w.Code, refusal.Code, w.Body.String()}
}

var wildcard = regexp.MustCompile(`[^/]*/\{[^}]*\}`)

// request makes a call of a route, aimed at the owner's things.
func (w *world) request(t *testing.T, route court.Route, client *courtapi.Client, body []byte) *http.Request {
	method, path, _ := strings.Cut(route.Pattern, " ")
	path = wildcard.ReplaceAllStringFunc(path, func(key string) string {
		if w.owned[key] == "" && route.Access != court.Public {
			t.Fatalf("nothing of the owner's stands for %s: add a furnisher", key)
		}
		return key[:strings.Index(key, "/")+1] + cmp.Or(w.owned[key], "0")
	})
	if body == nil && method != http.MethodGet {
		body = []byte("{}")
		if sample := w.bodies[route.Pattern]; sample != nil {
			body, _ = json.Marshal(sample)
		}
	}
	r, err := client.NewRequest(t.Context(), method, path, body)
	testkit.Must(t, err)
	return r
}

func TestEveryRouteRefuses(t *testing.T) {
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		options := court.Options{Database: newDatabase(), Modules: modules.All(), Dir: t.TempDir()}
		w := &world{Court: courttest.Open(t, options), replica: courttest.Open(t, options), owned: map[string]string{}, bodies: map[string]any{}}
		w.owner = w.Machine(private+"@example.com", private)
		for _, furnish := range furnishers {
			furnish(t, w)
		}
		revoked := w.Machine("gone@example.com", private)
		_, err := revoked.Me(t.Context()) // one replica knows the key, and the other revokes it
		testkit.Must(t, err)
		testkit.Must(t, w.replica.Roll.Revoke(t.Context(), roll.Any, revoked.Handle))
		before := w.ownersView(t)
		for _, route := range w.Routes() {
			t.Run(route.Pattern, func(t *testing.T) {
				stranger := w.Machine("bo@example.com", "other")
				w.refusesOversized(t, route, stranger.Client)
				if route.Access == court.Public {
					if !strings.HasPrefix(route.Pattern, "GET ") {
						t.Error("anyone may call a route that is not a read")
					}
				} else {
					w.refusesBadSignatures(t, route, stranger.Client, revoked.Client)
				}
				w.refusesStranger(t, route, stranger.Client)
			})
		}
		if after := w.ownersView(t); after != before || !strings.Contains(after, private) {
			t.Errorf("others' requests changed the owner's view from\n%s\nto\n%s", before, after)
		}
	})
}

// isSigned reports whether a route takes only keys that are on the roll.
func isSigned(route court.Route) bool {
	return route.Access == court.Enrolled || route.Access == court.Personal
}

func (w *world) ownersView(t *testing.T) (view string) {
	for _, route := range w.Routes() {
		if isSigned(route) && strings.HasPrefix(route.Pattern, "GET ") {
			got := send(w.Court, w.request(t, route, w.owner.Client, nil))
			view += got.body
			if got.status != http.StatusOK {
				t.Errorf("the owner cannot %s: %+v", route.Pattern, got)
			}
		}
	}
	return view
}

func (w *world) refusesOversized(t *testing.T, route court.Route, client *courtapi.Client) {
	for _, declared := range []int64{route.MaxBody + 1, -1} {
		r := w.request(t, route, client, bytes.Repeat([]byte(" "), int(route.MaxBody)+1))
		r.ContentLength = declared
		if got := send(w.Court, r); got.status != http.StatusRequestEntityTooLarge {
			t.Errorf("oversized, declared as %d: %+v", declared, got)
		}
	}
}

func (w *world) refusesBadSignatures(t *testing.T, route court.Route, good, revoked *courtapi.Client) {
	vary := func(change func(*courtapi.Client)) *http.Request {
		client := *good
		change(&client)
		return w.request(t, route, &client, nil)
	}
	altered := w.request(t, route, good, nil)
	altered.Body = io.NopCloser(strings.NewReader("[]"))
	requests := map[string][]*http.Request{
		courtapi.CodeUnsigned: {
			altered, vary(func(c *courtapi.Client) { c.Signer = nil }), vary(func(c *courtapi.Client) { c.CourtKey = "bailiff/court/other" }),
		},
		courtapi.CodeClock: {
			vary(func(c *courtapi.Client) { c.Now = func() time.Time { return time.Now().Add(-time.Hour) } }),
			vary(func(c *courtapi.Client) { c.Now = func() time.Time { return time.Now().Add(time.Hour) } }),
		},
		courtapi.CodeRevoked: {w.request(t, route, revoked, nil)},
	}
	if isSigned(route) {
		requests[courtapi.CodeUnknownKey] = []*http.Request{vary(func(c *courtapi.Client) { c.Signer = courtapi.NewKey() })}
	}
	for code, all := range requests {
		for i, r := range all {
			if got := send(w.Court, r); got.code != code {
				t.Errorf("request %d was to be refused as %s: %+v", i, code, got)
			}
		}
	}
}

// refusesStranger sends a well-signed request from another account, and then replays it to the other replica.
func (w *world) refusesStranger(t *testing.T, route court.Route, stranger *courtapi.Client) {
	r := w.request(t, route, stranger, nil)
	got := send(w.Court, r)
	if got.status == http.StatusUnauthorized || got.status >= http.StatusInternalServerError {
		t.Errorf("a well-signed request: %+v", got)
	}
	if got.status == http.StatusOK && strings.Contains(got.body, private) {
		t.Errorf("another account was shown %s", got.body)
	}
	if route.Access == court.Public {
		return
	}
	if strings.Contains(route.Pattern, "{") && got.code != courtapi.CodeNotFound && got.code != courtapi.CodeForbidden {
		t.Errorf("another account's request: %+v", got)
	}
	r.Body, _ = r.GetBody()
	// A request that revoked its own key is refused for that.
	if got := send(w.replica, r); got.code != courtapi.CodeReplayed && got.code != courtapi.CodeRevoked {
		t.Errorf("replayed: %+v", got)
	}
}
