package web

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shirou/gopsutil/v4/process"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/team/court/register"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/internal/testkit/pg"
)

// timeProcessors returns a function that says how many milliseconds this process and its descendants, such as PostgreSQL,
// have run for since. Unlike the time on the clock, other work on the machine adds little to that.
func timeProcessors() func() float64 {
	all := []*process.Process{{Pid: int32(os.Getpid())}}
	for i := 0; i < len(all); i++ {
		children, _ := all[i].Children()
		all = append(all, children...)
	}
	sum := func() (ms float64) {
		for _, p := range all {
			if times, err := p.Times(); err == nil {
				ms += (times.User + times.System) * 1000
			}
		}
		return ms
	}
	before := sum()
	return func() float64 { return sum() - before }
}

func benchPages(b *testing.B, h http.Handler, root string, paths []string, headers ...string) {
	for _, path := range paths {
		b.Run("/"+strings.ReplaceAll(path, "/", "_"), func(b *testing.B) {
			for ask(h, root+path, nil, headers...).Header().Get("Refresh") != "" {
				time.Sleep(100 * time.Millisecond)
			}
			var slowest time.Duration
			busy := timeProcessors()
			for b.Loop() {
				start := time.Now()
				if w := ask(h, root+path, nil, headers...); w.Code != http.StatusOK {
					b.Fatalf("%d\n%s", w.Code, w.Body)
				}
				slowest = max(slowest, time.Since(start))
			}
			b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
			b.ReportMetric(busy()/float64(b.N), "cpu-ms")
		})
	}
}

// BenchmarkCourtPages has 100 machines that have sealed 10,000 sessions.
func BenchmarkCourtPages(b *testing.B) {
	c := courttest.Open(b, court.Options{Modules: modules.All(), URL: "http://example.com"})
	var agent courttest.Agent
	for i := range 100 {
		agent = c.Machine(fmt.Sprintf("dev%d@example.com", i), "acme")
		for j := range 100 {
			_, err := c.Register.Seal(b.Context(), register.Lodger{ID: agent.ID, Handle: agent.Handle}, agent.Machine, courttest.Chain(b, agent.Signer, fmt.Sprintf("codex:%d", j), "abc", 0))
			testkit.Must(b, err)
		}
	}
	testkit.Must(b, c.Roll.SetAdmin(b.Context(), "acme", agent.Email, true))
	benchPages(b, Team(c.Court, nil), "/", []string{"", "machines", "people", "rules", "matters", "agents/" + agent.Handle, "law", "receipt", "install", "approve", "sign-in"}, "Cookie", cookieOf(b, c, agent.Email))
}

// BenchmarkFleet has 5,000 machines with 90 days of summaries, on each database. It times
// the pages, and then receipts with and without summaries arriving, in alternate turns.
func BenchmarkFleet(b *testing.B) {
	for _, database := range []struct {
		name string
		make func(*testing.B) string
	}{
		{"sqlite", func(b *testing.B) string { return courttest.SQLite(b) }},
		{"postgres", func(b *testing.B) string { return pg.Start(b).NewDatabase() }},
	} {
		b.Run(database.name, func(b *testing.B) {
			c := courttest.Open(b, court.Options{Database: database.make(b), Modules: modules.All(), URL: "http://example.com", WriteAllowance: 1 << 30})
			clerks := sampleFleet(b, c, 200, 90)
			multiplyFleet(b, c, 200, 25)
			if store.IsPostgres(c.Database) { // or it would do this by itself, in the middle of the timing
				testkit.Must(b, c.DB.Each(b.Context(), nil, "VACUUM ANALYZE"))
			}
			benchPages(b, Team(c.Court, nil), "/", []string{"", "?days=90", "machines", "machines?days=90&person=" + clerks[9].Email, "people", "rules"},
				"Cookie", cookieOf(b, c, clerks[0].Email))
			b.Run("receipts", func(b *testing.B) { benchReceiptsBesideSummaries(b, c, clerks) })
		})
	}
}

// multiplyFleet copies the rows of the first machines and their people, which takes seconds where reporting for each would take minutes.
func multiplyFleet(b *testing.B, c *courttest.Court, first, times int64) {
	for n := int64(1); n < times; n++ {
		testkit.Must(b, c.DB.Write(b.Context(), func(tx store.Tx) (err error) {
			for _, statement := range []string{
				`INSERT INTO people SELECT id + $1, account, (id + $1) || email, name, prefix, proven, admin, added, removed, accepted, subject, pool FROM people WHERE id <= $2`,
				`INSERT INTO invitations SELECT (person + $1) || id, (person + $1) || token_hash, person + $1, invited_by, purpose, capacity, used, issued, lapses, withdrawn, admits, promotes
					FROM invitations WHERE person <= $2`,
				`INSERT INTO machines SELECT id + $1, person + $1, computer, invitation, approval, joined, seen, revoked FROM machines WHERE id <= $2`,
				`INSERT INTO agents SELECT id + $1, machine + $1, name, handle, sponsor, vouched, enrolled, revoked FROM agents WHERE id <= $2`,
				`INSERT INTO fleet_machines SELECT machine + $1, reported, version, launchers, observing, paused_until, rules_version, left_at, week FROM fleet_machines WHERE machine <= $2`,
				`INSERT INTO fleet_days SELECT machine + $1, member, day, tallies FROM fleet_days WHERE machine <= $2`,
			} {
				if _, err := tx.Exec(b.Context(), statement, n*first, first); err != nil {
					return err
				}
			}
			return nil
		}))
	}
	if rows, err := store.Count(b.Context(), c.DB, `SELECT count(*) FROM fleet_days`); err != nil || rows != first*times*90 {
		b.Fatalf("there are %d days (%v)", rows, err)
	}
}

// summariesASecond is each of 5,000 machines having news every five minutes. Once an hour, one sends all its days.
const summariesASecond = 5000.0 / 300

func benchReceiptsBesideSummaries(b *testing.B, c *courttest.Court, clerks []courttest.Agent) {
	const turn = 500 * time.Millisecond
	var next atomic.Int64
	// The machines' own work is done before each turn, since it is not the Court's.
	prepare := func() (requests []*http.Request) {
		for range int(math.Ceil(summariesASecond * turn.Seconds())) {
			i := int(next.Add(1))
			s := sampleSummary(i%len(clerks), c.Now(), 1)
			if i%12 == 0 {
				s = sampleSummary(i%len(clerks), c.Now(), courtapi.SummaryDays)
			}
			s.Days[len(s.Days)-1].Tallies[2].Holds += int64(i)
			body, _ := json.Marshal(s)
			r, err := clerks[i%len(clerks)].NewRequest(b.Context(), http.MethodPost, courtapi.SummaryPath, body)
			testkit.Must(b, err)
			requests = append(requests, r)
		}
		return requests
	}
	lodge := func(summaries []*http.Request) (receipts float64) {
		var lodged atomic.Int64
		var all errgroup.Group
		start := time.Now()
		for i, r := range summaries {
			all.Go(func() error {
				time.Sleep(turn * time.Duration(i) / time.Duration(len(summaries)))
				w := httptest.NewRecorder()
				c.ServeHTTP(w, r)
				if w.Code != http.StatusOK {
					return errors.New(w.Body.String())
				}
				return nil
			})
		}
		for _, clerk := range clerks[:8] {
			all.Go(func() (err error) {
				for err == nil && time.Since(start) < turn {
					_, err = clerk.Lodge(b.Context(), courttest.Document(rand.Text()))
					lodged.Add(1)
				}
				return err
			})
		}
		testkit.Must(b, all.Wait())
		return float64(lodged.Load()) / time.Since(start).Seconds()
	}
	var alone, ratios []float64
	for b.Loop() {
		for range 4 {
			summaries := prepare()
			alone = append(alone, lodge(nil))
			ratios = append(ratios, lodge(summaries)/alone[len(alone)-1])
		}
	}
	var summaries []*http.Request
	for len(summaries) < 500 {
		summaries = append(summaries, prepare()...)
	}
	busy := timeProcessors()
	for _, r := range summaries {
		c.ServeHTTP(httptest.NewRecorder(), r)
	}
	b.ReportMetric(busy()/float64(len(summaries)), "cpu-ms/summary")
	slices.Sort(alone)
	slices.Sort(ratios)
	b.ReportMetric(alone[len(alone)/2], "receipts/s-alone")
	b.ReportMetric(ratios[len(ratios)/2], "rate-beside-summaries")
}
