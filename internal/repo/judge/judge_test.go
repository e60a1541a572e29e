package judge

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"bailiff/internal/repo/judge/protocol"
	"bailiff/internal/repo/judge/sandbox"
	"bailiff/internal/repo/judge/store"
	"bailiff/internal/testkit"
)

func TestTheWholeAllowanceCostsAHalf(t *testing.T) {
	limits := store.Limits{Limits: sandbox.Limits{CPUs: 1, Memory: 1 << 30}, Episode: 600 * time.Second}
	for usage, want := range map[sandbox.Usage]float64{
		{}: 0, {CPUSeconds: 600}: 0.25, {MemorySeconds: 300}: 0.125, {CPUSeconds: 600, MemorySeconds: 600}: 0.5, {CPUSeconds: 9000}: 0.25,
	} {
		if got := cost(usage, limits); math.Abs(got-want) > 1e-12 {
			t.Errorf("%+v costs %g, want %g", usage, got, want)
		}
	}
}

func TestScriptsAsPeopleSaveThem(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a", "#!/usr/bin/env python3\r\npass\r\n", "[/usr/bin/env python3 /a]"},
		{"a", "\ufeff#!/usr/bin/python3\npass\n", "[/usr/bin/python3 /a]"},
		{"a.py", "pass\n", "[python3 /a.py]"},
		{"a.sh", "true", "[/bin/sh /a.sh]"},
		{"a", "#!/bin/sh -e\ntrue\n", "[/bin/sh -e /a]"},
		{"a", "#!/bin/sh\r\ntrue\r\n", "[/bin/sh /a]"},
		{"a.txt", "hello\n", "[]"},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		testkit.Must(t, os.WriteFile(path, []byte(c.text), 0o600))
		if got, err := runnable(path, "/"+c.name); fmt.Sprint(got) != c.want || (err != nil) != (c.want == "[]") {
			t.Errorf("%q runs as %v, %v", c.text, got, err)
		}
	}
}

// BAILIFF_TEST_CRAFTER names a Python that has Crafter. No package manager that
// CI uses carries it, so this is skipped even there.
func TestCrafterIsRepeatable(t *testing.T) {
	python := os.Getenv("BAILIFF_TEST_CRAFTER")
	if python == "" {
		t.Skip("skipped: BAILIFF_TEST_CRAFTER does not name a Python that has Crafter")
	}
	w, err := new(Judge).openWorld(t.Context(), "crafter:"+python, "")
	if err != nil || len(w.manifest.Actions) != 17 || len(w.manifest.Targets) != 6 {
		t.Fatalf("%+v, %v", w.manifest, err)
	}
	replay := func(seeds ...uint64) map[uint64]string {
		remote, err := startWorld(t.Context(), w.argv)
		testkit.Must(t, err)
		defer remote.close()
		hashes := map[uint64]string{}
		for _, seed := range seeds {
			digest := newDigest()
			var state protocol.State
			state, err = remote.Reset(seed)
			for step := uint64(0); err == nil && !state.Terminal; step++ {
				fmt.Fprintf(digest, "%s %v", state.Observation, state.Score)
				state, err = remote.Step(w.manifest.Actions[(step*step+step/3)%6])
			}
			testkit.Must(t, err)
			hashes[seed] = spell(digest)
		}
		return hashes
	}
	first, second := replay(1, 3, 5, 7, 9, 1<<32-1), replay(1<<32-1, 9, 7, 5, 3, 1)
	if fmt.Sprint(first) != fmt.Sprint(second) || first[1] == first[3] {
		t.Errorf("the same seeds played as\n%v\n%v", first, second)
	}
}
