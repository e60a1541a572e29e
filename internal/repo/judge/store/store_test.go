package store

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"bailiff/internal/repo/judge/protocol"
	"bailiff/internal/testkit"
	"bailiff/record"
)

func request(id string) Request {
	return Request{Version: Version, ID: id, Kind: Compare, Agents: []Agent{{"a", "1"}, {"b", "2"}},
		World: protocol.Manifest{Name: "w", Version: "1", SeedBits: 12, Clamp: 3}}
}

func newStore(t *testing.T) Store { return Store(filepath.Join(t.TempDir(), "store")) }

func TestSeedsAreOddAndNeverIssuedTwice(t *testing.T) {
	s, issued := newStore(t), make([][]uint64, 8)
	var all sync.WaitGroup
	for i := range issued {
		all.Go(func() {
			first, err1 := s.Seeds(request(strconv.Itoa(i)), 50)
			again, err2 := s.Seeds(request(strconv.Itoa(i)), 100)
			if err := errors.Join(err1, err2); err != nil || !slices.Equal(first, again[:50]) {
				t.Errorf("a request did not keep its seeds: %v", err)
			}
			issued[i] = again
		})
	}
	all.Wait()
	seeds := slices.Compact(slices.Sorted(slices.Values(slices.Concat(issued...)))) // 800 of 2,048 would collide by chance
	if len(seeds) != 800 || slices.ContainsFunc(seeds, func(s uint64) bool { return s%2 == 0 || s >= 1<<12 }) {
		t.Errorf("got %d distinct seeds: %v", len(seeds), seeds)
	}
	if _, err := s.Seeds(request("more"), 1000); err == nil {
		t.Error("a world that is running out of seeds was not refused")
	}
}

func sit(t *testing.T, s Store, id string) {
	t.Helper()
	w, err := s.Open(request(id))
	testkit.Must(t, err)
	defer w.Close()
	if _, err := s.Open(request(id)); err == nil {
		t.Error("two judges opened one evaluation")
	}
	testkit.Must(t, errors.Join(w.Sit(Sitting{}), w.Add(Episode{Arm: 1, Utility: 5}), w.Add(Episode{Utility: 4}), w.Sign(&Result{Verdict: Undecided})))
}

// rechain rewrites a chain so that its links hold, as a careful forger would.
func rechain(t *testing.T, path string, edit func([]record.Line) []record.Line) {
	lines, _, err := readChain(path)
	testkit.Must(t, errors.Join(err, os.Remove(path)))
	for _, line := range edit(lines) {
		testkit.Must(t, appendLine(path, line.Kind, line.Body, false))
	}
}

func TestTamperingIsFound(t *testing.T) {
	for name, tamper := range map[string]func(s Store){
		"a score": func(s Store) {
			rechain(t, s.chain("second"), func(lines []record.Line) []record.Line {
				lines[2].Body = bytes.Replace(lines[2].Body, []byte(`"utility":5`), []byte(`"utility":9`), 1)
				return lines
			})
		},
		"a deleted chain": func(s Store) { testkit.Must(t, os.Remove(s.chain("second"))) },
		"an earlier evaluation and its head": func(s Store) {
			testkit.Must(t, os.Remove(s.chain("first")))
			rechain(t, s.path("heads.jsonl"), func(lines []record.Line) []record.Line { return lines[1:] })
		},
		"another key": func(s Store) {
			testkit.Must(t, os.Remove(s.path("key")))
			sit(t, s, "third")
		},
	} {
		s := newStore(t)
		sit(t, s, "first")
		sit(t, s, "second")
		if e, err := s.Load("second"); err != nil || e.Result == nil || len(e.Path) != 1 || e.Path[0].Difference != 1 {
			t.Fatalf("%+v, %v", e, err)
		}
		tamper(s)
		list, err := s.List()
		if err != nil || !slices.ContainsFunc(list, func(e *Evaluation) bool { return e.ID == "second" && e.Problem != "" }) {
			t.Errorf("%s: not found (%v)", name, err)
		}
	}
}

func TestAnUnsignedVerdictIsNoneAndATornHeadIsRepaired(t *testing.T) {
	s := newStore(t)
	w, err := s.Open(request("a"))
	testkit.Must(t, errors.Join(err, appendLine(s.chain("a"), "verdict", Result{Verdict: Adopt}, false)))
	w.Close()
	if e, err := s.Load("a"); err != nil || e.Result != nil {
		t.Errorf("%+v, %v", e, err)
	}
	testkit.Must(t, os.WriteFile(s.path("heads.jsonl"), []byte(`{"seq":1,"pr`), 0o600))
	sit(t, s, "a")
	if e, err := s.Load("a"); err != nil || e.Result.Verdict != Undecided {
		t.Errorf("%+v, %v", e, err)
	}
}

func TestTheBetIgnoresTheOrderInWhichEpisodesEnd(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	e := Evaluation{Request: request("a")}
	for i := range 400 {
		e.Episodes = append(e.Episodes, Episode{Index: i / 2, Arm: i % 2, Utility: random.NormFloat64() + float64(i%2)})
	}
	want := e.Tally()
	random.Shuffle(400, func(i, j int) { e.Episodes[i], e.Episodes[j] = e.Episodes[j], e.Episodes[i] })
	if got := e.Tally(); !slices.Equal(got.Path, want.Path) || got.Decision() != Adopt || got.Path[len(got.Path)-2].Wealth >= 20 {
		t.Errorf("got %v, want %v", got.Path, want.Path)
	}
}

func TestTheFirstFormatOpensAndANewerIsRefused(t *testing.T) {
	e, err := Store("testdata/v1").Load("first")
	if err != nil || e.Result.Verdict != Adopt || e.Result.Wealth != e.Path[len(e.Path)-1].Wealth {
		t.Fatalf("%+v, %v", e, err)
	}
	if issues, err := Store("testdata/v1").issues(); err != nil || len(issues[0].Keys) != 12 {
		t.Errorf("%+v, %v", issues, err)
	}
	s, newer := newStore(t), request("newer")
	newer.Version++
	w, err := s.Open(newer)
	testkit.Must(t, err)
	w.Close()
	if _, err := s.Load("newer"); err == nil || !strings.Contains(err.Error(), "update Bailiff") {
		t.Errorf("got %v", err)
	}
}
