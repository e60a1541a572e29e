package register_test

import (
	"context"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"bailiff/internal/court"
	"bailiff/internal/court/courttest"
	"bailiff/internal/drivers/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/pg"
)

// Each benchmark counts until a durable receipt, with its proof and signed
// checkpoint. BAILIFF_TEST_ENTRIES sets how many entries the log starts with.

// bench is a Court whose log has been filled.
type bench struct {
	*courttest.Court
	next atomic.Int64
}

func onBoth(b *testing.B, run func(*testing.B, *bench)) {
	for _, kind := range []string{"sqlite", "postgres"} {
		b.Run(kind, func(b *testing.B) {
			database := courttest.SQLite(b)
			if kind == "postgres" {
				database = pg.Start(b).NewDatabase()
			}
			c := &bench{Court: courttest.Open(b, court.Options{Database: database, WriteAllowance: 1 << 30})}
			entries, _ := strconv.ParseInt(os.Getenv("BAILIFF_TEST_ENTRIES"), 10, 64)
			for left := max(entries, 1000); left > 0; left -= 100_000 {
				batch := make([]courtapi.Lodgement, min(left, 100_000))
				for i := range batch {
					batch[i] = c.document()
				}
				_, err := c.Register.Lodge(b.Context(), codex, batch...)
				testkit.Must(b, err)
			}
			run(b, c)
		})
	}
}

func (c *bench) document() courtapi.Lodgement { return document(c.next.Add(1) - 1) }

func timed(b *testing.B, into *[]time.Duration, f func() error) {
	start := time.Now()
	err := f()
	*into = append(*into, time.Since(start))
	testkit.Must(b, err)
}

func report(b *testing.B, name string, took []time.Duration) {
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2].Seconds()*1e3, name+"-p50-ms")
	b.ReportMetric(took[len(took)*99/100].Seconds()*1e3, name+"-p99-ms")
}

// crowd has the writers lodge as fast as they can, for a fixed number of receipts.
func crowd(b *testing.B, writers int, receipts int64, lodge func(ctx context.Context, writer int) error) {
	for b.Loop() {
		var left atomic.Int64
		left.Store(receipts)
		var all sync.WaitGroup
		for writer := range writers {
			all.Go(func() {
				for left.Add(-1) >= 0 {
					if err := lodge(b.Context(), writer); err != nil {
						b.Error(err)
						return
					}
				}
			})
		}
		all.Wait()
	}
	b.ReportMetric(float64(int64(b.N)*receipts)/b.Elapsed().Seconds(), "receipts/s")
}

// overHTTP enrols agents that call the Court on loopback. Each signs its requests and verifies its receipts.
func (c *bench) overHTTP(b *testing.B, agents int) (clients []*courtapi.Client) {
	server := httptest.NewServer(c)
	b.Cleanup(server.Close)
	clerk := c.Machine("ann@example.com", "")
	for i := range agents {
		client := c.Vouched(clerk, "agent"+strconv.Itoa(i)).Client
		transport := &http.Transport{}
		b.Cleanup(transport.CloseIdleConnections)
		client.URL, client.Transport = server.URL, transport
		clients = append(clients, client)
	}
	return clients
}

func BenchmarkRegister(b *testing.B) {
	onBoth(b, func(b *testing.B, c *bench) {
		lodge := func(ctx context.Context, _ int) error {
			_, err := c.Register.Lodge(ctx, codex, c.document())
			return err
		}
		clients := c.overHTTP(b, 256)
		post := func(ctx context.Context, writer int) error {
			_, err := clients[writer].Lodge(ctx, c.document())
			return err
		}
		b.Run("proof", func(b *testing.B) { benchmarkProofs(b, c) })
		b.Run("lone", func(b *testing.B) {
			f, err := os.Create(filepath.Join(b.TempDir(), "sync"))
			testkit.Must(b, err)
			defer f.Close()
			var syncs, direct, posted []time.Duration
			for b.Loop() {
				_, err := f.Write(make([]byte, 4096))
				testkit.Must(b, err)
				timed(b, &syncs, f.Sync)
				timed(b, &direct, func() error { return lodge(b.Context(), 0) })
				timed(b, &posted, func() error { return post(b.Context(), 0) })
			}
			report(b, "sync", syncs)
			report(b, "receipt", direct)
			report(b, "http", posted)
		})
		b.Run("1024-writers", func(b *testing.B) { crowd(b, 1024, 200_000, lodge) })
		b.Run("http", func(b *testing.B) { crowd(b, len(clients), 30_000, post) })
	})
}

func benchmarkProofs(b *testing.B, c *bench) {
	size := c.next.Load()
	var inclusion, consistency []time.Duration
	for b.Loop() {
		n := rand.Int64N(size)
		timed(b, &inclusion, func() error {
			found, err := c.Register.Find(b.Context(), document(n).SHA256)
			if err == nil && len(found) != 1 {
				b.Fatalf("entry %d has %d receipts", n, len(found))
			}
			return err
		})
		timed(b, &consistency, func() error {
			_, err := c.Register.Consistency(b.Context(), n, size)
			return err
		})
	}
	report(b, "inclusion", inclusion)
	report(b, "consistency", consistency)
}
