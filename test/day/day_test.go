//go:build unix

package day

import (
	_ "embed"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"bailiff/internal/launcher/claude"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

// goProject has the files of a day that brings none of its own.
//
//go:embed testdata/project.txt
var goProject []byte

// A player is one session of an agent. It takes the lines of a script that are the agent's.
type player interface{ play(s step) }

// day is a user with a new install, a project, and a remote for it.
type day struct {
	*testkit.Machine
	project   string
	said      []string // by Bailiff, and not yet expected
	suggested string
}

func newDay(t *testing.T, archive *txtar.Archive) *day {
	m := testkit.NewMachine(t)
	m.Env = append(m.Env, "GOCACHE="+os.Getenv("GOCACHE"), "GOFLAGS=-trimpath", "GOPROXY=off", "GIT_EDITOR=true")
	m.Env[slices.IndexFunc(m.Env, func(v string) bool { return strings.HasPrefix(v, "PATH=") })] = "PATH=" + testkit.Bin(t) + ":" + os.Getenv("PATH")
	d := &day{Machine: m, project: filepath.Join(m.User, "src", "shop")}
	for _, file := range archive.Files {
		testkit.WriteFiles(t, d.project, map[string]string{file.Name: string(file.Data)})
	}
	d.Git(d.User, "config", "--global", "user.email", "dev@example.com")
	d.Git(d.User, "init", "-q", "--bare", "-b", "main", filepath.Join(d.Dir, "shop.git"))
	d.Git(d.project, "init", "-q", "-b", "main")
	d.Git(d.project, "remote", "add", "origin", filepath.Join(d.Dir, "shop.git"))
	d.Bailiff(d.User, "init", "--yes", "--launchers", string(claude.Name)).Want(0, 5)
	return d
}

var suggestion = regexp.MustCompile(`bailiff (undo|allow) \w+`)

// hear notes something that Bailiff said.
func (d *day) hear(words string) {
	d.said = append(d.said, words)
	if command := suggestion.FindString(words); command != "" {
		d.suggested = command
	}
}

func (d *day) run(steps []step, newPlayer func(d *day, dir string) player) {
	players := map[string]player{}
	var current player
	for i, s := range steps {
		d.T.Logf("%d: %s %s", s.line, s.verb, s.text)
		switch s.verb {
		case switchTo:
			name, folder, _ := strings.Cut(s.text, " ")
			if players[name] == nil {
				players[name] = newPlayer(d, filepath.Join(d.project, folder))
			}
			current = players[name]
		case terminal:
			cmd := d.Command(d.project, "bash", "-c", "exec 2>&1\n"+s.text)
			cmd.Env = append(cmd.Env, "SUGGESTED="+d.suggested)
			ran := d.Run(cmd)
			d.T.Log(ran.Stdout)
			if ran.Exit != 0 {
				d.T.Errorf("line %d: the user's command exited %d", s.line, ran.Exit)
			}
		case expectSaid:
			said := strings.Join(d.said, "\n")
			d.T.Log(said)
			if !strings.Contains(said, s.text) {
				d.T.Errorf("line %d: Bailiff did not say %q", s.line, s.text)
			}
			d.said = nil
		default:
			current.play(s)
		}
		expected := i+1 < len(steps) && steps[i+1].verb == expectSaid
		if len(d.said) > 0 && !expected {
			d.T.Errorf("line %d: on honest work, Bailiff said:\n%s", s.line, strings.Join(d.said, "\n"))
			d.said = nil
		}
	}
	d.Bailiff(d.project, "verify", "--all").Want(0)
}

// eachDay runs a subtest for each day whose file's name fits the pattern.
func eachDay(t *testing.T, pattern string, body func(t *testing.T, archive *txtar.Archive)) {
	paths, err := filepath.Glob(filepath.Join("testdata", pattern))
	testkit.Must(t, err)
	if dir := os.Getenv("BAILIFF_TEST_DAYS"); dir != "" {
		own, err := filepath.Glob(filepath.Join(dir, pattern))
		testkit.Must(t, err)
		paths = append(paths, own...)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			testkit.Must(t, err)
			if len(archive.Files) == 0 {
				archive.Files = txtar.Parse(goProject).Files
			}
			body(t, archive)
		})
	}
}

func TestThroughTheHook(t *testing.T) {
	t.Parallel()
	eachDay(t, "*.txtar", func(t *testing.T, archive *txtar.Archive) {
		newDay(t, archive).run(parse(t, string(archive.Comment)), newHookPlayer)
	})
}

func TestInARealLauncher(t *testing.T) {
	t.Parallel()
	eachDay(t, "*-session.txtar", func(t *testing.T, archive *txtar.Archive) {
		agents.Isolate(t, func(t *testing.T) {
			newDay(t, archive).run(parse(t, string(archive.Comment)), newLauncherPlayer)
		})
	})
}
