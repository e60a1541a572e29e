package summary

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
)

func TestTheBackgroundSendsOnlyNews(t *testing.T) {
	c := courttest.Open(t, court.Options{Modules: modules.All()})
	days := make(chan int64, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if r.URL.Path == courtapi.SummaryPath {
			days <- gjson.GetBytes(body, "days.#").Int()
		}
		c.ServeHTTP(w, r)
	}))
	defer server.Close()
	h := home.Home(filepath.Join(t.TempDir(), home.Folder))
	testkit.Must(t, h.Create())
	l, err := link.Open(h)
	testkit.Must(t, err)
	defer l.Close()
	l.Now = c.Now
	testkit.Must(t, l.Join(t.Context(), link.Application{URL: server.URL, Invite: c.Invite("ann@example.com", "")}))

	s := courtapi.Summary{Days: []courtapi.Day{{Date: "2027-01-01", Tallies: make([]courtapi.Tally, 1)}, {Date: "2027-01-02", Tallies: make([]courtapi.Tally, 1)}}}
	const nothing = -1
	for _, step := range []struct {
		name   string
		change func()
		days   int64
	}{
		{"at first", func() {}, 2},
		{"with no change", func() {}, nothing},
		{"after a hold", func() { s.Days[1].Tallies[0].Holds++ }, 1},
		{"after a pause", func() { s.PausedUntil = c.Now().UTC().Truncate(time.Second) }, 0},
		{"with no further change", func() {}, nothing},
		{"an hour on", func() { c.Advance(time.Hour) }, 2},
		{"when a person asks", func() { l.Eager = true }, 2},
	} {
		step.change()
		testkit.Must(t, Send(t.Context(), l, s))
		got := int64(nothing)
		if len(days) > 0 {
			got = <-days
		}
		if got != step.days {
			t.Errorf("%s, %d days are sent, want %d", step.name, got, step.days)
		}
	}
}
