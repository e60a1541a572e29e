package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
)

// firstRelease is the commit that was released first.
const firstRelease = "fe2f2a5"

// FirstRelease builds the first release's programs from the project's history, once, and returns the path of its `bailiff`.
func FirstRelease(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds another release")
	}
	dir := filepath.Join(Root(), ".build", "release-"+firstRelease)
	program := filepath.Join(dir, home.Program)
	Must(t, os.MkdirAll(filepath.Dir(dir), 0o755))
	unlock, err := files.Lock(dir+".lock", 20*time.Minute)
	Must(t, err)
	defer unlock()
	if files.Stat(dir).Exists() {
		return program
	}
	source := t.TempDir()
	archive := filepath.Join(source, "source.tar")
	err = exec.Command("git", "-C", Root(), "archive", "-o", archive, firstRelease).Run()
	Need(t, err == nil, "this checkout's history does not reach the first release")
	for _, args := range [][]string{{"tar", "xf", archive}, {"go", "build", "-o", dir + ".new/", "./cmd/..."}} {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Env = source, append(os.Environ(), "CGO_ENABLED=0")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", args, err, out)
		}
	}
	Must(t, os.Rename(dir+".new", dir))
	return program
}
