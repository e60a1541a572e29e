package register_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"bailiff/internal/team/court"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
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

// crowd has the writers get a number of receipts, as fast as they can.
func crowd(b *testing.B, writers, receipts int, lodge func(ctx context.Context, n int) error) {
	var next atomic.Int64
	var all sync.WaitGroup
	start, cpu := time.Now(), cpuSeconds(b)
	for range writers {
		all.Go(func() {
			for n := int(next.Add(1)); n <= receipts; n = int(next.Add(1)) {
				if err := lodge(b.Context(), n-1); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	all.Wait()
	b.ReportMetric(float64(receipts)/time.Since(start).Seconds(), "receipts/s")
	b.ReportMetric((cpuSeconds(b)-cpu)*1e6/float64(receipts), "cpu-us/receipt")
}

// cpuSeconds is what this process has used, which depends less on what else the machine is doing.
func cpuSeconds(b *testing.B) float64 {
	times, err := (&process.Process{Pid: int32(os.Getpid())}).Times()
	testkit.Must(b, err)
	return times.User + times.System
}

// overHTTP serves the Court on loopback, and enrols agents that call it there.
func (c *bench) overHTTP(b *testing.B, agents int) (clients []*courtapi.Client) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(b, err)
	transport, served := &http.Transport{MaxIdleConnsPerHost: agents}, make(chan error)
	ctx, stop := context.WithCancel(context.Background())
	go func() { served <- c.Serve(ctx, listener, nil) }()
	b.Cleanup(func() {
		transport.CloseIdleConnections()
		stop()
		testkit.Must(b, <-served)
	})
	clerk := c.Machine("ann@example.com", "")
	for i := range agents {
		client := c.Vouched(clerk, "agent"+strconv.Itoa(i)).Client
		client.URL, client.Transport = "http://"+listener.Addr().String(), transport
		clients = append(clients, client)
	}
	return clients
}

// presigned times the Court, which checks each signature and nonce, with the agents' own
// cryptography left to before and after, as it would be on their own machines.
func (c *bench) presigned(b *testing.B, clients []*courtapi.Client, receipts int) {
	requests, answers := make([]bytes.Buffer, receipts), make([][]byte, receipts)
	for n := range requests {
		body, err := json.Marshal(courtapi.LodgeRequest{Lodgements: []courtapi.Lodgement{c.document()}})
		testkit.Must(b, err)
		request, err := clients[n%len(clients)].NewRequest(b.Context(), http.MethodPost, courtapi.V1+"/notarise", body)
		testkit.Must(b, err)
		testkit.Must(b, request.Write(&requests[n]))
	}
	// Plain connections, since an http.Client would take a good share of the Court's processors.
	idle := make(chan *bufio.ReadWriter, len(clients))
	for _, client := range clients {
		conn, err := net.Dial("tcp", strings.TrimPrefix(client.URL, "http://"))
		testkit.Must(b, err)
		defer conn.Close()
		idle <- bufio.NewReadWriter(bufio.NewReader(conn), bufio.NewWriter(conn))
	}
	crowd(b, len(clients), receipts, func(_ context.Context, n int) error {
		conn := <-idle
		defer func() { idle <- conn }()
		_, _ = conn.Write(requests[n].Bytes()) // Flush reports a failure
		if err := conn.Flush(); err != nil {
			return err
		}
		response, err := http.ReadResponse(conn.Reader, nil)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		answers[n], err = io.ReadAll(response.Body)
		return err
	})
	for _, answer := range answers {
		var got courtapi.Lodged
		if json.Unmarshal(answer, &got) != nil || len(got.Receipts) != 1 {
			b.Fatalf("the Court answered %s", answer)
		}
		_, err := got.Receipts[0].Verify(c.PublicKey())
		testkit.Must(b, err)
	}
}

func BenchmarkRegister(b *testing.B) {
	onBoth(b, func(b *testing.B, c *bench) {
		lodge := func(ctx context.Context, _ int) error {
			_, err := c.Register.Lodge(ctx, codex, c.document())
			return err
		}
		clients := c.overHTTP(b, 256)
		post := func(ctx context.Context, n int) error {
			_, err := clients[n%len(clients)].Lodge(ctx, c.document())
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
		for _, load := range []struct {
			name string
			run  func(*testing.B)
		}{
			{"1024-writers", func(b *testing.B) { crowd(b, 1024, 100_000, lodge) }},
			{"http", func(b *testing.B) { c.presigned(b, clients, 20_000) }},
			// Here the agents also sign, and verify each receipt, on the Court's processors.
			{"agents-too", func(b *testing.B) { crowd(b, len(clients), 10_000, post) }},
		} {
			b.Run(load.name, func(b *testing.B) {
				for b.Loop() {
					load.run(b)
				}
			})
		}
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
