package fleet_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"golang.org/x/sync/errgroup"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/fleet"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
)

const day = 24 * time.Hour

var guarded = []courtapi.Launcher{{Name: "codex", Guarded: true}}

func TestFleet(t *testing.T) {
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		for name, test := range map[string]func(*testing.T, *courttest.Court){
			"who is guarded": testGuarded, "counts agree with a model": testCounts, "bad summaries": testBadSummaries,
			"retention": testRetention, "metrics": testMetrics,
		} {
			t.Run(name, func(t *testing.T) {
				// Noon, so that no test straddles a day.
				c := courttest.Open(t, court.Options{Database: newDatabase(), Modules: modules.All(), MetricsToken: "secret"})
				c.Advance(time.Until(time.Now().Truncate(day).Add(36 * time.Hour)))
				test(t, c)
			})
		}
	})
}

func report(t testing.TB, a courttest.Agent, s courtapi.Summary) {
	t.Helper()
	testkit.Must(t, a.Do(t.Context(), http.MethodPost, courtapi.SummaryPath, s, nil))
}

func holds(c *courttest.Court, daysAgo int, rule string, n int64) courtapi.Day {
	date := c.Now().UTC().AddDate(0, 0, -daysAgo).Format(time.DateOnly)
	return courtapi.Day{Date: date, Tallies: []courtapi.Tally{{Model: "model-a", Rule: rule, Counts: courtapi.Counts{Holds: n}}}}
}

func machines(t *testing.T, c *courttest.Court, account string) []fleet.Machine {
	t.Helper()
	all, err := fleet.Machines(t.Context(), c.DB, account, c.Now())
	testkit.Must(t, err)
	return all
}

func testGuarded(t *testing.T, c *courttest.Court) {
	ctx, ann := t.Context(), c.Machine("ann@example.com", "acme")
	c.Machine("bo@example.com", "other")
	want := func(guarded bool, attention string) {
		t.Helper()
		all := machines(t, c, "acme")
		if got := strings.Join(all[0].Attention, "; "); len(all) != 1 || all[0].Guarded != guarded || got != attention {
			t.Errorf("got %+v, want %v and %q", all, guarded, attention)
		}
	}
	want(false, "does not say how it stands: it needs a newer Bailiff")
	report(t, ann, courtapi.Summary{Launchers: guarded})
	want(true, "")
	report(t, ann, courtapi.Summary{Launchers: append([]courtapi.Launcher{{Name: "gemini"}}, guarded...)})
	want(false, "hooks are off in gemini")
	report(t, ann, courtapi.Summary{Observing: true})
	want(false, "no launcher has hooks; only observing")
	report(t, ann, courtapi.Summary{Launchers: guarded, PausedUntil: c.Now().Add(time.Hour)})
	want(false, "paused")
	c.Advance(time.Hour)
	want(true, "")
	c.Advance(5 * day)
	want(false, "silent for 5 days")

	_, err := c.Roll.SetRules(ctx, "acme", 0, []string{"no-publish"}, "", "")
	testkit.Must(t, err)
	c.Advance(time.Hour)
	report(t, ann, courtapi.Summary{Launchers: guarded})
	want(true, "has version 0 of the rules, not 1")
	testkit.Must(t, ann.Do(ctx, http.MethodPost, courtapi.LeavePath, nil, nil))
	want(false, "has left")
	report(t, ann, courtapi.Summary{Launchers: guarded, RulesVersion: 1})
	want(true, "")

	logged, err := events.Latest(ctx, c.DB, "acme", 100)
	testkit.Must(t, err)
	var kinds []string
	for _, e := range slices.Backward(logged) {
		if kind, ok := strings.CutPrefix(string(e.Kind), "machine."); ok {
			kinds = append(kinds, kind)
		}
	}
	if got := strings.Join(kinds, " "); got != "joined unguarded unguarded unguarded guarded left" {
		t.Errorf("the events are %s", got)
	}
	testkit.Must(t, c.Roll.RevokeMachine(ctx, "acme", ann.Machine))
	if left := machines(t, c, "acme"); len(left) != 0 {
		t.Errorf("a revoked machine is listed: %+v", left)
	}
}

// testCounts has two machines and two members of a pool send days that grow, repeat and shrink, as time passes.
func testCounts(t *testing.T, c *courttest.Court) {
	ctx, random := t.Context(), rand.New(rand.NewPCG(1, 2))
	pool, err := c.Roll.IssuePoolToken(ctx, "acme", "ci", day)
	testkit.Must(t, err)
	senders := []courttest.Agent{c.Machine("ann@example.com", "acme"), c.Machine("bo@example.com", "acme"), c.Member(pool.Token), c.Member(pool.Token)}
	type cell struct {
		sender, day int
		rule        string
	}
	highest, today := map[cell]int64{}, 0
	for range 12 {
		var sending errgroup.Group
		for range 12 {
			at, n := cell{random.IntN(4), today - random.IntN(9), fmt.Sprint("rule ", random.IntN(2))}, random.Int64N(10)
			highest[at] = max(highest[at], n)
			s := courtapi.Summary{Member: fmt.Sprint(at.sender), Days: []courtapi.Day{holds(c, today-at.day, at.rule, n)}}
			sending.Go(func() error { return senders[at.sender].Do(ctx, http.MethodPost, courtapi.SummaryPath, s, nil) })
		}
		testkit.Must(t, sending.Wait())
		passed := random.IntN(3) * random.IntN(5)
		today += passed
		c.Advance(time.Duration(passed) * day)

		wantWeek, wantRule := map[int64]int64{}, map[string]int64{}
		for at, n := range highest {
			if today-at.day < fleet.WeekDays {
				wantWeek[senders[at.sender].Machine] += n
			}
			if today-at.day < 30 {
				wantRule[at.rule] += n
			}
		}
		var ids []int64
		for _, m := range machines(t, c, "acme") {
			ids = append(ids, m.ID)
			if m.Holds != wantWeek[m.ID] {
				t.Fatalf("on day %d, %s has %d holds, want %d", today, m.Email, m.Holds, wantWeek[m.ID])
			}
		}
		account, err := fleet.OfAccount(ctx, c.DB, "acme", c.Now(), 30)
		testkit.Must(t, err)
		each, err := fleet.OfMachines(ctx, c.DB, ids, c.Now(), 30)
		if err != nil || len(ids) != 3 || !reflect.DeepEqual(account, each) {
			t.Fatalf("the account has %+v, and its machines %v have %+v (%v)", account, ids, each, err)
		}
		for _, line := range account.Rules {
			if line.Holds != wantRule[line.Name] || account.Total.Holds != wantRule["rule 0"]+wantRule["rule 1"] {
				t.Fatalf("on day %d, the account has %+v, want %v", today, account, wantRule)
			}
		}
	}
}

func testBadSummaries(t *testing.T, c *courttest.Court) {
	ann := c.Machine("ann@example.com", "acme")
	for name, days := range map[string][]courtapi.Day{
		"a negative count": {holds(c, 0, "", -1)}, "a huge count": {holds(c, 0, "", 1<<62)}, "no date": {{Date: "today"}},
		"too many days": make([]courtapi.Day, 100), "a NUL": {holds(c, 0, "\x00", 1)},
	} {
		if err := ann.Do(t.Context(), http.MethodPost, courtapi.SummaryPath, courtapi.Summary{Days: days}, nil); !courtapi.Is(err, courtapi.CodeInvalid) {
			t.Errorf("%s: %v", name, err)
		}
	}
	report(t, ann, courtapi.Summary{Days: []courtapi.Day{holds(c, -400, "", 1), holds(c, 400, "", 10), holds(c, -1, "", 100)}})
	if got := machines(t, c, "acme")[0].Holds; got != 100 {
		t.Errorf("of days far off and tomorrow, %d holds are counted", got)
	}
}

func testRetention(t *testing.T, c *courttest.Court) {
	ctx, ann := t.Context(), c.Machine("ann@example.com", "acme")
	pool, err := c.Roll.IssuePoolToken(ctx, "acme", "ci", day)
	testkit.Must(t, err)
	for _, sender := range []courttest.Agent{ann, c.Member(pool.Token)} {
		report(t, sender, courtapi.Summary{Member: "m", Days: []courtapi.Day{holds(c, 0, "", 1)}})
	}
	c.Advance(40 * day)
	report(t, ann, courtapi.Summary{Days: []courtapi.Day{holds(c, 0, "", 10)}})
	c.Invite("bo@example.com", "acme")
	for _, step := range []struct{ keep, holds, rows, oldEvents int64 }{{0, 12, 3, 4}, {60, 12, 3, 4}, {30, 10, 1, 0}} {
		c.Retention.Counts = time.Duration(step.keep) * day
		testkit.Must(t, c.Tick(ctx))
		period, _ := fleet.OfAccount(ctx, c.DB, "acme", c.Now(), 90)
		rows, _ := store.Count(ctx, c.DB, `SELECT count(*) FROM fleet_days`)
		old, _ := store.Count(ctx, c.DB, `SELECT count(*) FROM events WHERE at < $1`, c.Now().Add(-day).UnixMilli())
		if period.Total.Holds != step.holds || rows != step.rows || old != step.oldEvents {
			t.Errorf("%+v: there are %d holds, %d rows and %d old events", step, period.Total.Holds, rows, old)
		}
	}
	if _, text := scrape(c, ""); !strings.Contains(text, "bailiff_fleet_holds_total 12\n") {
		t.Errorf("the counter fell:\n%s", text)
	}
}

func scrape(c *courttest.Court, token string) (status int, text string) {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/metrics", nil)
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	c.ServeHTTP(w, r)
	return w.Code, w.Body.String()
}

func testMetrics(t *testing.T, c *courttest.Court) {
	const rule = `no-run: echo "é\n" }`
	report(t, c.Machine("ann@example.com", "acme"), courtapi.Summary{Launchers: guarded, Days: []courtapi.Day{holds(c, 0, rule, 2), holds(c, 1, rule, 3)}})
	if status, _ := scrape(c, "guess"); status != http.StatusForbidden {
		t.Errorf("a wrong token is answered with %d", status)
	}
	_, public := scrape(c, "")
	if !strings.Contains(public, "bailiff_fleet_holds_total 5\n") || !strings.Contains(public, `bailiff_fleet_machines{guarded="true"} 1`) ||
		regexp.MustCompile("acme|ann|model-a|echo").MatchString(public) {
		t.Errorf("anyone is shown:\n%s", public)
	}
	_, named := scrape(c, "secret")
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(named))
	testkit.Must(t, err)
	series := families["bailiff_fleet_holds_total"].GetMetric()[0]
	if labels := series.GetLabel(); series.GetCounter().GetValue() != 5 || labels[0].GetValue() != "acme" || labels[2].GetValue() != rule {
		t.Errorf("the series is %v", series)
	}
}
