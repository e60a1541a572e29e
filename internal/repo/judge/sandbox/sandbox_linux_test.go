package sandbox

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bailiff/internal/testkit"
)

var roomy = Limits{CPUs: 1, Memory: 1 << 30, Processes: 64}

// start runs a script in a sandbox, which ends with the test at the latest.
func start(ctx context.Context, t *testing.T, spec Spec, script string) *Process {
	t.Helper()
	box, err := Find(ctx, Bubblewrap, roomy)
	testkit.Need(t, err == nil, fmt.Sprint(err))
	spec.Argv, spec.Dir = []string{"/bin/bash", "-c", script}, "/"
	p, err := box.Start(ctx, spec)
	testkit.Must(t, err)
	t.Cleanup(p.Close)
	return p
}

// printed returns all that a program prints, once it has ended.
func printed(t *testing.T, p *Process) string {
	t.Helper()
	testkit.Must(t, p.Stdout.SetReadDeadline(time.Now().Add(2*time.Minute)))
	out, err := io.ReadAll(p.Stdout)
	testkit.Must(t, err)
	return string(out)
}

func TestAProgramHasOnlyWhatItIsGiven(t *testing.T) {
	t.Setenv("NOT_PASSED", "1")
	host := t.TempDir()
	testkit.WriteFiles(t, host, map[string]string{"private": "", "shown/file": "", "work/file": ""})
	spec := Spec{Limits: roomy, Env: []string{"GIVEN=a b"}, Mounts: []Mount{
		{Host: host + "/shown", Inside: "/shown"}, {Host: host + "/work", Inside: "/work", Writable: true},
	}}
	p := start(t.Context(), t, spec, `for try in 'test -e `+host+`/private' 'test -e /shown/file' 'touch /shown/new' 'touch /work/new' 'touch /new' 'touch ~/new'; do
			if eval "$try"; then printf y; else printf n; fi
		done; echo " $GIVEN$NOT_PASSED"; grep CapEff /proc/self/status`)
	if got := printed(t, p); got != "nynyny a b\nCapEff:\t0000000000000000\n" {
		t.Errorf("got %q", got)
	}
	if _, err := os.Stat(host + "/work/new"); err != nil {
		t.Error(err)
	}
}

func TestTheNetworkIsThereOnlyIfAskedFor(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	defer listener.Close()
	for _, network := range []bool{false, true} {
		limits := roomy
		limits.Network = network
		p := start(t.Context(), t, Spec{Limits: limits}, "echo >/dev/tcp/"+strings.Replace(listener.Addr().String(), ":", "/", 1)+" && echo reached")
		if got := printed(t, p); (got != "") != network {
			t.Errorf("with Network %v, it printed %q", network, got)
		}
	}
}

func TestAProgramOverALimitIsKilled(t *testing.T) {
	limits := roomy
	limits.Memory = 32 << 20
	for script, want := range map[string]string{
		"head -c 64M /dev/zero >/tmp/hoard; sleep 600": "more than 32 MiB of memory",
		"yes >&2": "printed more than 64 MiB",
	} {
		p := start(t.Context(), t, Spec{Limits: limits}, script)
		printed(t, p)
		if got := p.Failure(); !strings.Contains(got, want) {
			t.Errorf("%s: got %q", script, got)
		}
	}
}

func TestWhatIsLeftRunningIsCountedAndEnded(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var output strings.Builder
	p := start(ctx, t, Spec{Limits: roomy, Output: &output}, "echo; read _; setsid sleep 600 & echo last words >&2; echo; read _")
	line := make([]byte, 1)
	_, err := p.Stdout.Read(line)
	testkit.Must(t, err)
	own := p.Pids()
	_, err = p.Stdin.WriteString("\n")
	testkit.Must(t, err)
	_, err = p.Stdout.Read(line)
	testkit.Must(t, err)
	if strays := p.Strays(own, 50*time.Millisecond); strays != 1 {
		t.Errorf("%d strays were seen", strays)
	}
	cancel()
	printed(t, p) // the stray holds its output open for as long as it lives
	p.Close()
	if p.LastWords() != "last words" || output.String() != "last words\n" {
		t.Errorf("got %q and %q", p.LastWords(), output.String())
	}
}

func TestAHiddenFolderIsExposedThroughAParentAChildOrALink(t *testing.T) {
	host := t.TempDir()
	testkit.WriteFiles(t, host, map[string]string{"hidden/key": "", "hidden-not/file": ""})
	testkit.Must(t, os.Symlink("hidden", filepath.Join(host, "link")))
	for mount, want := range map[string]bool{".": true, "hidden/key": true, "link": true, "link/unmade": true, "hidden-not": false} {
		spec := Spec{Mounts: []Mount{{Host: filepath.Join(host, mount)}}}
		if _, got := spec.Exposes(filepath.Join(host, "hidden")); got != want {
			t.Errorf("%s: got %v", mount, got)
		}
	}
}

func TestWithNoEngineNothingRuns(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := Find(t.Context(), "", roomy); err == nil || !strings.Contains(err.Error(), "bwrap is not installed") {
		t.Errorf("got %v", err)
	}
}
