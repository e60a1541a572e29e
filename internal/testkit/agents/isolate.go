package agents

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/testkit"
)

const (
	binVariable    = "BAILIFF_TEST_LAUNCHERS"
	insideVariable = "BAILIFF_TEST_ISOLATED"
)

func isolated() bool { return os.Getenv(insideVariable) != "" }

var prepared = sync.OnceValue(prepareNamespace)

// Isolate runs body in a copy of the test process that has no network but
// loopback, and so must be all that the test does. It skips the test where the launchers are absent.
func Isolate(t *testing.T, body func(t *testing.T)) {
	t.Helper()
	if isolated() {
		testkit.Must(t, prepared())
		body(t)
		return
	}
	need(t, adapters.Usual())
	testkit.Bin(t) // building may need the network
	self, err := os.Executable()
	testkit.Must(t, err)
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	cmd := exec.CommandContext(t.Context(), self, "-test.v", "-test.run", pattern)
	cmd.Env = append(os.Environ(), insideVariable+"=1")
	var out bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &out
	if err := startIsolated(cmd); err != nil {
		testkit.Need(t, false, "the real launchers need a network namespace of their own: "+err.Error())
	}
	if err := cmd.Wait(); err != nil || !strings.Contains(out.String(), "--- PASS: "+t.Name()+" ") {
		t.Fatalf("isolated test: %v\n%s", err, &out)
	}
	t.Log(&out)
}

func need(t *testing.T, spec *launcher.Spec) {
	t.Helper()
	_, err := exec.LookPath(filepath.Join(os.Getenv(binVariable), spec.Program))
	testkit.Need(t, os.Getenv(binVariable) != "" && err == nil,
		"a real launcher is absent: run `npm install` in test/launchers, and set "+binVariable+" to its node_modules/.bin")
}

// Each runs body as an isolated subtest for each launcher that can run with no account, in parallel.
func Each(t *testing.T, body func(t *testing.T, name launcher.Name)) {
	t.Helper()
	Among(t, adapters.Headless(), body)
}

// Among is Each for some launchers.
func Among(t *testing.T, names []launcher.Name, body func(t *testing.T, name launcher.Name)) {
	t.Helper()
	for _, name := range names {
		t.Run(string(name), func(t *testing.T) {
			t.Parallel()
			need(t, adapters.For(name))
			Isolate(t, func(t *testing.T) { body(t, name) })
		})
	}
}
