package web

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/courttest"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/team/court/register"
	"bailiff/internal/testkit"
)

func benchPages(b *testing.B, h http.Handler, root string, paths []string, headers ...string) {
	for _, path := range paths {
		b.Run("/"+strings.ReplaceAll(path, "/", "_"), func(b *testing.B) {
			for ask(h, root+path, nil, headers...).Header().Get("Refresh") != "" {
			}
			var slowest time.Duration
			for b.Loop() {
				start := time.Now()
				if w := ask(h, root+path, nil, headers...); w.Code != http.StatusOK {
					b.Fatalf("%d\n%s", w.Code, w.Body)
				}
				slowest = max(slowest, time.Since(start))
			}
			b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
		})
	}
}

// BenchmarkMachinePages has 10,000 sessions within 30 days, and one of over 100,000 lines.
func BenchmarkMachinePages(b *testing.B) {
	l := emptyLocal(b)
	for n := range 10_000 {
		sample(b, l.machine.Home, n, 12, time.Now().Add(-time.Duration(n)*4*time.Minute))
	}
	ref := sample(b, l.machine.Home, 10_000, 40_000, time.Now()).String()
	start := time.Now()
	testkit.Must(b, l.index.Sweep(b.Context()))
	fmt.Printf("the first indexing took %v\n", time.Since(start))
	long := "sessions/" + ref
	benchPages(b, l, l.URL(), []string{
		"", "?days=90", "sessions", "sessions?skip=9900", "sessions?only=findings&project=/src/shop",
		long, long + "?from=1", long + "?line=50000", long + "?only=claims", long + "?only=failed", long + "?only=helpers",
		"search?q=src", "search?q=pytest+part39999", "search?q=par", "search?q=absent", "search?q=tests+pass&skip=5000", "search?q=git+diff&in=" + ref,
		"rules", "audit", "matters", "repository",
	})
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
	benchPages(b, Team(c.Court), "/", []string{"", "rules", "matters", "agents/" + agent.Handle, "law", "receipt", "install", "approve", "sign-in"}, "Cookie", cookieOf(b, c, agent.Email))
}
