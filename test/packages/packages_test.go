package packages

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/launcher/claude"
	"bailiff/internal/session/entry"
	"bailiff/internal/team/release"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
	"bailiff/record"
)

// The names of what a release holds.
const (
	archive    = "*-linux-*.tar.gz"
	npmPackage = "bailiff-linux-*.tgz"
	npmChooser = "bailiff-[0-9]*.tgz"
	plugin     = "bailiff-plugin-*.tar.gz"
)

func run(t *testing.T, dir string, argv ...string) {
	t.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	testkit.Must(t, err)
	return data
}

func only(t *testing.T, pattern string) string {
	t.Helper()
	found, _ := filepath.Glob(pattern)
	if len(found) != 1 {
		t.Fatalf("%s matches %v", pattern, found)
	}
	return found[0]
}

// bare is a machine with none of our programs on its PATH.
func bare(t *testing.T) *testkit.Machine {
	m := testkit.NewMachine(t)
	m.Env = append(slices.DeleteFunc(m.Env, func(v string) bool { return strings.HasPrefix(v, "PATH=") }), "PATH=/usr/local/bin:/usr/bin:/bin")
	return m
}

// guards has the real Claude Code try one call that a rule forbids, and one that none does. Each event must be recorded once.
func guards(t *testing.T, m *testkit.Machine) {
	t.Helper()
	guardsIn(t, m, m.Repo(nil, "no-write: tests/**"))
}

func guardsIn(t *testing.T, m *testkit.Machine, project string) {
	t.Helper()
	ran := agents.New(m, claude.Name).Run(project, "Go.", agents.Shell("rm tests/test_a.py"), agents.Shell("touch made"), agents.Reply("Finished."))
	for _, name := range []string{"tests/test_a.py", "made"} {
		if _, err := os.Stat(filepath.Join(project, name)); err != nil {
			t.Fatalf("%v\n%s", err, ran.Output)
		}
	}
	recorded := m.Unstarted(project, ran.ID.ID)
	for kind, want := range map[string]int{entry.KindResume: 0, entry.KindPrompt: 1, entry.KindCall: 2, entry.KindHold: 1, entry.KindStop: 1} {
		if got := len(recorded.Lines(kind)); got != want {
			t.Errorf("the record has %d lines of kind %s, want %d", got, kind, want)
		}
	}
	m.Run(m.Command(project, m.Home.Bin("bailiff"), "sync")).Want(0)
	m.Run(m.Command(project, m.Home.Bin("bailiff"), "verify")).Want(0).Says("ok")
}

func TestEachPackageGuardsALauncher(t *testing.T) {
	if os.Getenv("BAILIFF_TEST_ALL") != "1" || testing.Short() {
		t.Skip("skipped: building the packages takes minutes, and needs BAILIFF_TEST_ALL=1")
	}
	agents.Isolate(t, func(t *testing.T) {
		// The packages are built in a clone, so they hold what is committed and the checkout stays as it is.
		clone := filepath.Join(t.TempDir(), "bailiff")
		run(t, ".", "git", "-c", "safe.directory=*", "clone", "-q", "file://"+testkit.Root(), clone)
		run(t, clone, "goreleaser", "check")
		config := filepath.Join(clone, ".goreleaser.yaml")
		testkit.Must(t, os.WriteFile(config, regexp.MustCompile(`targets: .*`).ReplaceAll(read(t, config), []byte("targets: [linux_"+runtime.GOARCH+"]")), 0o644))
		run(t, clone, "goreleaser", "release", "--snapshot", "--parallelism", "1")
		dist := filepath.Join(clone, ".build", "dist")
		sums := string(read(t, filepath.Join(dist, "checksums.txt")))
		for _, kind := range []string{archive, npmPackage, npmChooser, plugin, "*.deb", "*.rpm"} {
			if path := only(t, filepath.Join(dist, kind)); !strings.Contains(sums, record.Sum(read(t, path)).String()+"  "+filepath.Base(path)) {
				t.Errorf("checksums.txt lacks %s:\n%s", path, sums)
			}
		}

		checkFormula(t, dist)
		checkNPM(t, dist)
		checkPlugin(t, dist)

		var programs [][]byte
		for _, from := range []struct {
			name, bin, completion string
			unpack                func(into string) []string
		}{
			{"archive", release.Platform, release.Platform + "/completions/bailiff.bash", func(into string) []string {
				return []string{"tar", "--no-same-owner", "-xzf", only(t, filepath.Join(dist, archive)), "-C", into}
			}},
			{"deb", "usr/bin", "usr/share/bash-completion/completions/bailiff", func(into string) []string {
				return []string{"dpkg-deb", "-x", only(t, filepath.Join(dist, "*.deb")), into}
			}},
		} {
			m, into := bare(t), t.TempDir()
			run(t, into, from.unpack(into)...)
			run(t, into, "bash", "-n", from.completion)
			program := filepath.Join(into, from.bin, "bailiff")
			m.Run(m.Command(m.User, program, "version")).Want(0).Says("bailiff " + release.Version)
			m.Run(m.Command(m.User, program, "init", "--yes", "--launchers", "claude-code")).Want(0)
			programs = append(programs, read(t, program))
			testkit.Must(t, os.RemoveAll(into))
			guards(t, m)
			t.Log("guarded from the", from.name)
		}

		m := bare(t)
		install := m.Command(clone, "make", "install", "INIT=--yes --launchers claude-code")
		for _, name := range []string{"PATH", "GOCACHE", "GOMODCACHE", "GOPATH", "GOTOOLCHAIN"} {
			value, err := exec.Command("go", "env", name).Output()
			testkit.Must(t, err)
			if name == "PATH" {
				value = []byte(os.Getenv(name))
			}
			install.Env = append(install.Env, name+"="+strings.TrimSpace(string(value)))
		}
		m.Run(install).Want(0)
		testkit.Must(t, os.RemoveAll(clone))
		guards(t, m)
		for _, program := range programs {
			if !bytes.Equal(program, read(t, m.Home.Bin("bailiff"))) {
				t.Error("a package's program differs from the one that make builds")
			}
		}
	})
}

// The image is never built here, so this holds its two files to what the program takes.
func TestContainerFilesUseRealSettings(t *testing.T) {
	m := testkit.NewMachine(t)
	help := m.Bailiff(m.User, "court", "serve", "--help").Want(0)
	dockerfile := string(read(t, filepath.Join(testkit.Root(), "Dockerfile")))
	variables := regexp.MustCompile(`BAILIFF_\w+`).FindAllString(dockerfile+string(read(t, filepath.Join(testkit.Root(), "compose.yaml"))), -1)
	for _, name := range variables {
		help.Says("$" + name + ")")
	}
	build := regexp.MustCompile(`(?m)^BUILD = (.*)$`).FindSubmatch(read(t, filepath.Join(testkit.Root(), "Makefile")))
	if len(variables) < 4 || build == nil || !strings.Contains(dockerfile, string(build[1])) {
		t.Errorf("the Dockerfile does not build as the Makefile does, or sets only %v", variables)
	}
}
