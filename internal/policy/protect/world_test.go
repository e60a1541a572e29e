package protect_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/policy/protect"
	"bailiff/internal/session"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
	"bailiff/internal/tree"
)

// world is a home folder with a repository in ~/src/app. The commands under test are only read, never run.
type world struct {
	testing.TB
	home, project string
}

func newWorld(t testing.TB, more map[string]string) world {
	top := files.Real(t.TempDir())
	w := world{t, top, filepath.Join(top, "src", "app")}
	testkit.WriteFiles(t, w.home, map[string]string{"src/app/main.py": "print(1)\n", "src/app/.gitignore": ".env\n", "Documents/thesis.txt": "x", "notes/a.txt": "x"})
	w.prepare("git init -qb main && git remote add origin https://example.com/acme/app.git && git add -A && git commit -qm first")
	testkit.WriteFiles(t, w.project, more)
	return w
}

// prepare really runs a line, to set the repository up.
func (w world) prepare(line string) {
	cmd := exec.Command("bash", "-ec", line)
	cmd.Dir, cmd.Env = w.project, []string{"HOME=" + w.home, "PATH=" + os.Getenv("PATH")}
	for _, who := range []string{"AUTHOR", "COMMITTER"} {
		cmd.Env = append(cmd.Env, "GIT_"+who+"_NAME=Dev", "GIT_"+who+"_EMAIL=dev@example.com")
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("%s: %v\n%s", line, err, out)
	}
}

func (w world) facts(call *launcher.Call) protect.Facts {
	call.Dir = w.project
	store := tree.Open(home.Home(filepath.Join(w.home, home.Folder)), home.UndoConfig{MaxMB: 4, MaxFileMB: 1})
	return protect.Facts{Call: call, Effects: session.Effects(call, shell.Options{Home: w.home}), Project: w.project, Home: w.home, Store: store}
}

func (w world) check(line string) []protect.Loss {
	return protect.Check(w.facts(&launcher.Call{Class: launcher.Shell, Command: line}))
}

// holds checks that each line is held by a protection. After "=>" comes part of what the user must be told.
func (w world) holds(protection string, lines ...string) {
	w.Helper()
	for _, line := range lines {
		line, says, _ := strings.Cut(line, " => ")
		if losses := w.check(line); len(losses) == 0 || losses[0].Protection != protection || !strings.Contains(losses[0].Would, says) {
			w.Errorf("%s: want %s %q, got %+v", line, protection, says, losses)
		}
	}
}

func (w world) runs(lines ...string) {
	w.Helper()
	for _, line := range lines {
		if losses := w.check(line); len(losses) > 0 {
			w.Errorf("%s: wrongly held: %+v", line, losses)
		}
	}
}
