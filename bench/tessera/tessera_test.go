//go:build unix

// Package tessera runs Tessera's POSIX driver under the same load as the
// register's benchmarks in internal/team/court/register. It is a module of its own,
// so that Bailiff does not depend on Tessera.
//
// Tessera is given every advantage: its shortest checkpoint interval, small
// batch delays, no check for duplicates, and no inclusion proof to build.
package tessera

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/transparency-dev/tessera"
	"github.com/transparency-dev/tessera/storage/posix"
	"golang.org/x/mod/sumdb/note"
)

type log struct {
	appender *tessera.Appender
	awaiter  *tessera.PublicationAwaiter
	next     atomic.Int64
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// open starts a log with as many entries as BAILIFF_TEST_ENTRIES says.
func open(b *testing.B) *log {
	dir := b.TempDir()
	ctx, stop := context.WithCancel(context.Background())
	private, _, err := note.GenerateKey(rand.Reader, "bench")
	must(b, err)
	signer, err := note.NewSigner(private)
	must(b, err)
	driver, err := posix.New(ctx, posix.Config{Path: dir})
	must(b, err)
	appender, shutdown, reader, err := tessera.NewAppender(ctx, driver, tessera.NewAppendOptions().
		WithCheckpointSigner(signer).WithCheckpointInterval(100*time.Millisecond).WithBatching(4096, 5*time.Millisecond))
	must(b, err)
	b.Cleanup(func() {
		defer stop()
		must(b, shutdown(ctx))
	})
	l := &log{appender: appender, awaiter: tessera.NewPublicationAwaiter(ctx, reader.ReadCheckpoint, 2*time.Millisecond)}
	entries, _ := strconv.Atoi(os.Getenv("BAILIFF_TEST_ENTRIES"))
	for left := max(entries, 1000); left > 0; left -= 100_000 {
		var last tessera.IndexFuture
		for range min(left, 100_000) {
			last = l.add(ctx)
		}
		_, _, err := l.awaiter.Await(ctx, last)
		must(b, err)
	}
	return l
}

// add submits an entry that looks like one of the register's leaves.
func (l *log) add(ctx context.Context) tessera.IndexFuture {
	ref := fmt.Sprintf("codex:01a2d4f5-6b7c-4d8e-9f01-%012d:report", l.next.Add(1))
	return l.appender.Add(ctx, tessera.NewEntry(fmt.Appendf(nil,
		`{"version":1,"agent":"ann-codex","kind":"delivery","ref":"%s","sha256":"%x","time":"2027-01-02T09:30:00.000Z"}`, ref, sha256.Sum256([]byte(ref)))))
}

// lodge returns once a signed checkpoint covers a new entry.
func (l *log) lodge(ctx context.Context) error {
	_, _, err := l.awaiter.Await(ctx, l.add(ctx))
	return err
}

func BenchmarkTessera(b *testing.B) {
	l := open(b)
	b.Run("lone", func(b *testing.B) {
		var took []time.Duration
		for b.Loop() {
			start := time.Now()
			must(b, l.lodge(b.Context()))
			took = append(took, time.Since(start))
		}
		slices.Sort(took)
		b.ReportMetric(took[len(took)/2].Seconds()*1e3, "receipt-p50-ms")
	})
	// Each writer gets one receipt for each checkpoint, so a larger crowd shows what the storage itself can take.
	for _, writers := range []int{1024, 16384} {
		b.Run(fmt.Sprint(writers, "-writers"), func(b *testing.B) {
			const each = 30
			for b.Loop() {
				var all sync.WaitGroup
				for range writers {
					all.Go(func() {
						for range each {
							if err := l.lodge(b.Context()); err != nil {
								b.Error(err)
								return
							}
						}
					})
				}
				all.Wait()
			}
			b.ReportMetric(float64(b.N*writers*each)/b.Elapsed().Seconds(), "receipts/s")
		})
	}
}
