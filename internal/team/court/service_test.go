package court_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/tidwall/gjson"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
)

func TestOpenAPIDescribesEveryRoute(t *testing.T) {
	c := courttest.Open(t, court.Options{Modules: modules.All()})
	paths := gjson.Get(get(c, "/openapi.json").body, "paths").Map()
	for _, route := range c.Routes() {
		method, path, _ := strings.Cut(strings.ReplaceAll(route.Pattern, "...", ""), " ")
		if op := paths[path].Get(strings.ToLower(method)); op.Get("summary").String() == "" || op.Get("security.0").Exists() == (route.Access == court.Public) {
			t.Errorf("%s is described as %s", route.Pattern, op)
		}
	}
	ann := c.Machine("ann@example.com", "")
	_, err := c.Roll.SetRules(t.Context(), ann.Account, 0, []string{"no-publish"}, "", "")
	testkit.Must(t, err)
	_, err = ann.Lodge(t.Context(), documents(3)...)
	testkit.Must(t, err)
	_, err = ann.Seal(t.Context(), courttest.Chain(t, ann.Signer, "codex:s1", "a", 0))
	testkit.Must(t, err)
	for _, path := range []string{"/api/v1/agents/me", "/api/v1/chains", "/api/v1/consistency"} {
		var schema jsonschema.Schema
		var answer any
		testkit.Must(t, json.Unmarshal([]byte(paths[path].Get("get.responses.200.content.application/json.schema").Raw), &schema))
		testkit.Must(t, ann.Do(t.Context(), http.MethodGet, path, nil, &answer))
		resolved, err := schema.Resolve(nil)
		testkit.Must(t, err)
		testkit.Must(t, resolved.Validate(answer))
	}
}

func TestHealthAndMetrics(t *testing.T) {
	c := courttest.Open(t, court.Options{})
	value := func(name string) float64 {
		parser := expfmt.NewTextParser(model.LegacyValidation)
		families, err := parser.TextToMetricFamilies(strings.NewReader(get(c, "/metrics").body))
		testkit.Must(t, err)
		m := families["bailiff_court_"+name].GetMetric()[0]
		return m.GetGauge().GetValue() + m.GetCounter().GetValue() + float64(m.GetHistogram().GetSampleCount())
	}
	_, err := c.Machine("ann@example.com", "").Lodge(t.Context(), documents(300)...)
	testkit.Must(t, err)
	for name, want := range map[string]float64{"register_entries": 300, "database_up": 1, "requests_total": 2, "request_duration_seconds": 2} {
		if got := value(name); got != want {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	healthy := get(c, "/healthz")
	testkit.Must(t, c.Close())
	if broken := get(c, "/healthz"); healthy.status != http.StatusOK || broken.status != http.StatusServiceUnavailable || value("database_up") != 0 {
		t.Errorf("health was %+v, and with no database %+v", healthy, broken)
	}
}

func TestShutdownFinishesRequests(t *testing.T) {
	started, finish := make(chan struct{}), make(chan struct{})
	c := courttest.Open(t, court.Options{Modules: []court.Module{{Routes: func(*court.Court) []court.Route {
		return []court.Route{court.Handle("GET /slow", "", court.Public, func(ctx context.Context, _ *court.Call, _ court.None) (court.None, error) {
			close(started)
			<-finish
			return court.None{}, ctx.Err()
		})}
	}}}})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	results := make(chan error, 2)
	go func() { results <- c.Serve(ctx, listener, nil) }()
	go func() {
		results <- (&courtapi.Client{URL: "http://" + listener.Addr().String()}).Do(t.Context(), http.MethodGet, "/slow", nil, nil)
	}()
	<-started
	stop()
	select {
	case err := <-results:
		t.Fatalf("it ended with a request under way: %v", err)
	case <-time.After(50 * time.Millisecond):
	}
	close(finish)
	testkit.Must(t, <-results)
	testkit.Must(t, <-results)
}

func TestRefusingStrangersWritesNothingAndLogsLittle(t *testing.T) {
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		var log bytes.Buffer
		stopped := time.Now()
		c := courttest.Open(t, court.Options{
			Database: newDatabase(), WriteAllowance: 10, Log: slog.New(slog.NewJSONHandler(&log, nil)), Now: func() time.Time { return stopped },
		})
		ask := func(from string) int {
			r, err := c.Client(courtapi.NewKey()).NewRequest(t.Context(), http.MethodPost, courtapi.V1+"/install-approvals", []byte("{}"))
			testkit.Must(t, err)
			r.RemoteAddr = from
			return send(c, r).status
		}
		statuses := map[int]int{}
		for n := range 300 {
			statuses[ask(fmt.Sprintf("[2001:db8::%x]:1000", n))]++
		}
		rows, err := store.Count(t.Context(), c.DB, `SELECT (SELECT count(*) FROM nonces) + (SELECT count(*) FROM approvals)`)
		if lines := strings.Count(log.String(), "\n"); err != nil || statuses[http.StatusTooManyRequests] != 290 || rows != 10 || lines > 60 {
			t.Errorf("the statuses %v left %d rows and %d lines (%v)", statuses, rows, lines, err)
		}
		if status := ask("192.0.2.1:1000"); status != http.StatusOK {
			t.Errorf("someone else is answered with %d", status)
		}
	})
}
