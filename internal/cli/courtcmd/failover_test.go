//go:build unix

package courtcmd_test

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/internal/testkit/pg"
	"bailiff/record"
)

// load is writers that each lodge one document after another, retrying on the other replica when one fails.
type load struct {
	sync.WaitGroup
	given    [2]atomic.Int64 // by each replica
	mu       sync.Mutex
	receipts []record.Receipt
}

func (l *load) write(t *testing.T, stop *atomic.Bool, writer int, replicas [2]*courtapi.Client) {
	for n, turn := 0, writer; !stop.Load(); n++ {
		for document := courttest.Document(fmt.Sprint(writer, "/", n)); t.Context().Err() == nil; turn++ {
			receipts, err := replicas[turn%2].Lodge(t.Context(), document)
			if err == nil {
				l.mu.Lock()
				l.receipts = append(l.receipts, receipts[0])
				l.mu.Unlock()
				l.given[turn%2].Add(1)
				turn++
				break
			} else if !courtapi.Is(err, courtapi.CodeUnavailable) {
				t.Errorf("a failure that would lose the record: %v", err)
				return
			}
			time.Sleep(5 * time.Millisecond)
		}
	}
}

// await returns once each of the replicas has given more receipts.
func (l *load) await(t *testing.T, replicas ...int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	for _, i := range replicas {
		for want := l.given[i].Load() + 100; l.given[i].Load() < want; time.Sleep(time.Millisecond) {
			if ctx.Err() != nil || t.Failed() {
				t.Fatalf("replica %d gives no receipts", i)
			}
		}
	}
}

func TestReplicasAndDatabaseKilled(t *testing.T) {
	database, registrar := pg.Start(t), testkit.NewMachine(t)
	registrar.Env = append(registrar.Env, "BAILIFF_COURT_DATABASE="+database.NewDatabase())
	start := func(address string) *courttest.Server {
		return courttest.Serve(registrar, address, "--write-allowance", "100000000")
	}
	servers := [2]*courttest.Server{start(""), start("")}
	invitation, key := invite(registrar, "ann@example.com"), courtapi.NewKey()
	var replicas [2]*courtapi.Client
	for i, s := range servers {
		replicas[i] = &courtapi.Client{URL: s.URL, CourtKey: invitation.Get("court_key").String(), Signer: key, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}
	}
	_, err := replicas[0].With(courtapi.HeaderInvite, invitation.Get("token").String()).Enrol(t.Context(), courtapi.Enrolment{Name: "codex"})
	testkit.Must(t, err)

	var l load
	var stop atomic.Bool
	t.Cleanup(l.Wait)
	defer stop.Store(true)
	for writer := range 32 {
		l.Go(func() { l.write(t, &stop, writer, replicas) })
	}
	for i := range servers {
		l.await(t, 0, 1)
		_ = servers[i].End(syscall.SIGKILL)
		l.await(t, 1-i)
		servers[i] = start(servers[i].URL)
	}
	l.await(t, 0, 1)
	database.Kill()
	if err := replicas[0].Do(t.Context(), http.MethodGet, "/healthz", nil, nil); err == nil {
		t.Error("a replica with no database says that it is healthy")
	}
	database.Restart()
	l.await(t, 0, 1)
	stop.Store(true)
	l.Wait()

	final, err := replicas[1].Checkpoint(t.Context())
	testkit.Must(t, err)
	if audited := gjson.Get(registrar.Bailiff(registrar.User, "court", "check", "--json").Want(0).Stdout, "entries").Int(); audited != final.Size || audited != int64(len(l.receipts)) {
		t.Errorf("%d receipts were given, the log has %d entries, and %d were audited", len(l.receipts), final.Size, audited)
	}
	proved := map[string]bool{}
	for i, given := range l.receipts {
		now, err := replicas[i%2].Find(t.Context(), given.Leaf.SHA256)
		if err != nil || len(now) != 1 || now[0].Index != given.Index || now[0].Leaf != given.Leaf {
			t.Fatalf("the receipt for entry %d is now %v, %v", given.Index, now, err)
		}
		if !proved[given.Checkpoint] {
			then, err := record.PeekCheckpoint(given.Checkpoint)
			testkit.Must(t, err)
			var growth courtapi.Consistency
			testkit.Must(t, replicas[i%2].Do(t.Context(), http.MethodGet, fmt.Sprint(courtapi.V1, "/consistency?old=", then.Size), nil, &growth))
			testkit.Must(t, final.Extends(then, growth.Proof))
			proved[given.Checkpoint] = true
		}
	}
	t.Logf("%d receipts under %d checkpoints, all in one log", len(l.receipts), len(proved))
}
