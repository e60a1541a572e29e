package packages

import (
	"bytes"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"bailiff/internal/launcher/claude"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/release"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
	"bailiff/record"
)

// checkFormula stands in for Homebrew: it fetches the archive, checks its sum, and looks for what the formula installs.
func checkFormula(t *testing.T, dist string) {
	formula := string(read(t, filepath.Join(dist, "bailiff.rb")))
	source := regexp.MustCompile(`url "(.*)"\n *sha256 "(.*)"`).FindStringSubmatch(formula)
	installs := regexp.MustCompile(`\.install "([^"]*)"(?:, "([^"]*)")?`).FindAllStringSubmatch(formula, -1)
	if source == nil || len(installs) == 0 {
		t.Fatalf("the formula names no archive, or installs nothing:\n%s", formula)
	}
	address, err := url.Parse(source[1])
	testkit.Must(t, err)
	if sum := record.Sum(read(t, address.Path)).String(); sum != source[2] {
		t.Errorf("the formula has the sum %s for an archive whose sum is %s", source[2], sum)
	}
	into := t.TempDir()
	run(t, into, "tar", "--no-same-owner", "--strip-components=1", "-xzf", address.Path)
	for _, names := range installs {
		run(t, into, "test", "-e", "./"+names[1], "-a", "-e", "./"+names[2])
	}
}

func checkNPM(t *testing.T, dist string) {
	npm, err := exec.LookPath("npm")
	testkit.Must(t, err)
	packed := only(t, filepath.Join(dist, npmPackage))
	m := bare(t)
	m.Env = append(m.Env, "PATH="+filepath.Dir(npm)+":/usr/bin:/bin", "npm_config_offline=true")
	npx := func(args ...string) testkit.Ran {
		return m.Run(m.Command(m.User, filepath.Join(filepath.Dir(npm), "npx"), append([]string{"--yes", "--package", packed, "bailiff"}, args...)...))
	}
	npx("audit").Want(0)
	npx("init", "--launchers", "none").Want(2) // the program's own status
	npx("init", "--yes", "--launchers", "claude-code").Want(0)
	testkit.Must(t, os.RemoveAll(filepath.Join(m.User, ".npm")))
	if !bytes.HasPrefix(read(t, m.Home.Bin(home.HookProgram)), []byte("\x7fELF")) {
		t.Error("the hook that npx installed is not a native program")
	}
	guards(t, m)

	// As from a registry: the package named bailiff starts the program of the one for this platform.
	both := t.TempDir()
	m.Run(m.Command(both, npm, "install", "--prefix", both, only(t, filepath.Join(dist, npmChooser)), packed)).Want(0)
	chooser := filepath.Join(both, "node_modules", "bailiff", "bailiff.mjs")
	if manifest := read(t, filepath.Join(filepath.Dir(chooser), "package.json")); bytes.Contains(manifest, []byte("bailiff-")) {
		t.Errorf("a local build would fetch packages that anyone could publish:\n%s", manifest)
	}
	m.Run(m.Command(both, chooser, "version")).Want(0).Says(release.Version)
	testkit.Must(t, os.RemoveAll(filepath.Join(both, "node_modules", "bailiff-"+release.Platform)))
	m.Run(m.Command(both, chooser, "version")).Want(1).Says("is not installed")

	// As on a cloud agent's machine: the package is installed, and the project's hooks do the rest.
	m, prefix := bare(t), t.TempDir()
	m.Env = append(m.Env, "PATH="+filepath.Join(prefix, "bin")+":"+filepath.Dir(npm)+":/usr/bin:/bin")
	m.Run(m.Command(m.User, npm, "install", "--global", "--offline", "--prefix", prefix, packed)).Want(0)
	project := m.Repo(nil, "no-write: tests/**")
	m.Run(m.Command(project, filepath.Join(prefix, "bin", "bailiff"), "init", "--project", "--yes", "--launchers", "claude-code")).Want(0)
	guardsIn(t, m, project)
	t.Log("guarded from the npm package")
}

func checkPlugin(t *testing.T, dist string) {
	m := bare(t)
	run(t, m.Dir, "tar", "--no-same-owner", "-xzf", only(t, filepath.Join(dist, plugin)))
	folder := filepath.Join(m.Dir, "a folder")
	testkit.Must(t, os.Rename(filepath.Join(m.Dir, "bailiff-plugin"), folder))
	agent := agents.New(m, claude.Name)
	m.Run(agent.Command(m.User, "plugin", "validate", folder)).Want(0)
	m.Run(agent.Command(m.User, "plugin", "validate", filepath.Join(folder, "bailiff"))).Want(0)
	m.Run(agent.Command(m.User, "plugin", "marketplace", "add", folder)).Want(0)
	m.Run(agent.Command(m.User, "plugin", "install", "bailiff@bailiff")).Want(0)
	m.Run(agent.Command(m.User, "plugin", "list")).Want(0).Says(release.Version)
	bailiff := func(dir string, args ...string) testkit.Ran {
		return m.Run(m.Command(dir, filepath.Join(folder, "bailiff", "bin", "bailiff"), args...))
	}
	bailiff(m.User, "doctor").Want(0).Says("through the plugin")
	guards(t, m)
	if said := bailiff(m.User, "doctor").Want(0).Says("through the plugin").Stdout; strings.Contains(said, "warning") {
		t.Errorf("doctor warns of a sound plugin:\n%s", said)
	}
	off := m.Repo(map[string]string{".claude/settings.json": `{"enabledPlugins": {"bailiff@bailiff": false}}`})
	bailiff(off, "doctor").Want(1).Says("turns Bailiff's plugin off")

	// With init's hooks too: the first session in which the plugin meets them, and a later one.
	bailiff(m.User, "uninstall", "--yes").Want(0).Says("remain")
	bailiff(m.User, "init", "--yes").Want(0)
	guards(t, m)
	guards(t, m)
	bailiff(m.User, "doctor").Want(0).Says("your own settings and the plugin")

	// This policy silences the user's own hooks, and spares the plugin's.
	testkit.WriteFiles(t, m.Dir, map[string]string{"etc/claude-code/managed-settings.json": `{"strictPluginOnlyCustomization": ["hooks"]}`})
	t.Run("under a policy of plugins only", func(t *testing.T) {
		agents.Deploy(t, m.Dir)
		guards(t, m)
		bailiff(m.User, "doctor").Want(0).Says("answer, through the plugin")
	})
	t.Log("guarded from the plugin")
}
