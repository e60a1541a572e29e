package setup

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"bailiff/internal/launcher"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
)

// The launchers that run no hooks. They are set up only on request, and nothing that they do is held.
const (
	Desktop launcher.Name = "claude-desktop"
	Aider   launcher.Name = "aider"
)

// planHookless returns what init would change for the named ones.
func (m *Machine) planHookless(names []launcher.Name) (plan Plan) {
	if slices.Contains(names, Desktop) {
		e := m.desktopEdit()
		change := Change{Path: e.path, What: e.adds, apply: func(context.Context) error { return m.add(launcher.Profile{Launcher: Desktop}, e) }}
		f, text, err := edited(e)
		if err != nil {
			change.Failed = err.Error()
		}
		if err != nil || text != f.text {
			plan = append(plan, change)
		}
	}
	if path := m.wrapperPath(); slices.Contains(names, Aider) && !m.isWrapper(path) {
		change := Change{Path: path, What: "add a wrapper that tells each run of aider your rules"}
		change.apply = func(context.Context) error { return m.writeWrapper() }
		if _, err := os.Lstat(path); err == nil {
			change.Failed = "something else is there, probably aider's own launcher. Start aider with `bailiff aider` instead"
		} else if runtime.GOOS == "windows" {
			change.Failed = "there is no wrapper for Windows. Start aider with `bailiff aider` instead"
		}
		plan = append(plan, change)
	}
	return plan
}

func (m *Machine) planRemoveHookless() (plan Plan) {
	for _, path := range m.desktopFiles() {
		e := m.desktopEditOf(path)
		if f, text, err := m.restored(e); err == nil && text != f.text {
			plan = append(plan, Change{Path: e.path, What: e.takes, apply: func(context.Context) error { return m.remove(e) }})
		} else if err != nil && strings.Contains(launcher.ReadText(e.path), quoted(m.Home.Bin(home.Program))) {
			plan = append(plan, Change{Path: e.path, What: e.takes, Failed: err.Error()})
		}
	}
	if path := m.wrapperPath(); m.isWrapper(path) {
		plan = append(plan, Change{Path: path, What: "remove the wrapper", apply: func(context.Context) error { return os.Remove(path) }})
	}
	return plan
}

// desktopFiles lists where Claude Desktop may keep its settings, in the order that it looks.
func (m *Machine) desktopFiles() (paths []string) {
	user := m.Home.User()
	dirs := []string{cmp.Or(m.Getenv("XDG_CONFIG_HOME"), filepath.Join(user, ".config"))}
	switch runtime.GOOS {
	case "darwin":
		dirs = []string{filepath.Join(user, "Library", "Application Support")}
	case "windows":
		// Windows gives a packaged app a folder of its own in place of the usual one.
		packages := filepath.Join(cmp.Or(m.Getenv("LOCALAPPDATA"), filepath.Join(user, "AppData", "Local")), "Packages")
		dirs, _ = fs.Glob(os.DirFS(packages), "Claude_*") // the pattern is sound
		for i, name := range dirs {
			dirs[i] = filepath.Join(packages, name, "LocalCache", "Roaming")
		}
		dirs = append(dirs, cmp.Or(m.Getenv("APPDATA"), filepath.Join(user, "AppData", "Roaming")))
	}
	for _, dir := range dirs {
		paths = append(paths, filepath.Join(dir, "Claude", "claude_desktop_config.json"))
	}
	return paths
}

// desktopEdit changes the file that Claude Desktop reads: the first that exists, or else the first.
func (m *Machine) desktopEdit() edit {
	paths := m.desktopFiles()
	return m.desktopEditOf(paths[max(slices.IndexFunc(paths, exists), 0)])
}

func (m *Machine) desktopEditOf(path string) edit {
	program := m.Home.Bin(home.Program)
	return edit{
		path: path,
		adds: "add Bailiff's MCP server (quit Claude Desktop first, or it writes over this)", takes: "remove Bailiff's MCP server",
		add:    func(text string) (string, error) { return addServer(text, program) },
		remove: func(text string) (string, error) { return removeServer(text, program) },
	}
}

const serversKey = "mcpServers"

func addServer(text, program string) (string, error) {
	d, err := parseDocument(text, false)
	if err != nil {
		return "", err
	}
	at, err := d.inside(serversKey, home.Program, `{"command": `+quoted(program)+`, "args": ["mcp"]}`)
	if err != nil {
		return "", err
	}
	if stringOf(member(at, "command")) != program {
		return "", errors.New("it already has another server named bailiff")
	}
	return d.String(), nil
}

func removeServer(text, program string) (string, error) {
	if !strings.Contains(text, home.Program) {
		return text, nil
	}
	d, err := parseDocument(text, false)
	if err != nil {
		return "", err
	}
	if drop(member(&d.root, serversKey), func(_ string, server *hujson.Value) bool { return stringOf(member(server, "command")) == program }) {
		drop(&d.root, func(name string, _ *hujson.Value) bool { return name == serversKey })
	}
	return d.String(), nil
}

const wrapperMark = "#!/bin/sh\n# Bailiff's wrapper. `bailiff uninstall` removes it.\n"

func (m *Machine) wrapperPath() string {
	return filepath.Join(m.Home.User(), ".local", "bin", string(Aider))
}

func (m *Machine) wrapper() string {
	return wrapperMark + "exec " + plain.ShellWord(m.Home.Bin(home.Program)) + " aider \"$@\"\n"
}

// isWrapper reports whether path is this install's wrapper, and no link to it.
func (m *Machine) isWrapper(path string) bool {
	info, err := os.Lstat(path)
	data, _ := files.Read(path, 4096)
	return err == nil && info.Mode().IsRegular() && string(data) == m.wrapper()
}

// writeWrapper only ever creates. pipx and uv keep a link here, and writing through that would replace aider itself.
func (m *Machine) writeWrapper() error {
	if err := os.MkdirAll(filepath.Dir(m.wrapperPath()), 0o755); err != nil {
		return err
	}
	f, err := os.OpenFile(m.wrapperPath(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return err
	}
	_, err = f.WriteString(m.wrapper())
	err = errors.Join(err, f.Close())
	if err != nil {
		_ = os.Remove(f.Name()) // half a wrapper would hide aider
	}
	return err
}

// FindAider returns the first aider on the PATH that is not a wrapper of ours.
func FindAider() (string, error) {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, string(Aider))); err == nil && filepath.IsAbs(dir) {
			if data, _ := files.Read(path, 4096); !strings.HasPrefix(string(data), wrapperMark) {
				return path, nil
			}
		}
	}
	return "", &exec.Error{Name: string(Aider), Err: exec.ErrNotFound}
}
