package lend

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/record"
)

//go:embed redirect.py
var redirect string

// maxScript is the largest file of a virtual environment's bin that is read, to see if it names the environment.
const maxScript = 64 << 10

func isVenv(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "pyvenv.cfg"))
	return err == nil
}

// addVenv lends a virtual environment as a new one, which has no packages but sees all of the original's.
func (l *Loan) addVenv(dir string) {
	l.python = true
	if l.venv == "" && path.Dir(dir) == "." {
		l.venv = dir
	}
	sites, _ := filepath.Glob(filepath.Join(l.source(dir), "lib", "*", "site-packages"))
	settings, err := os.ReadFile(filepath.Join(l.source(dir), "pyvenv.cfg"))
	if len(sites) != 1 || err != nil { // Windows lays it out otherwise, with programs that cannot be rewritten
		l.link(dir)
		return
	}
	site := path.Join(dir, "lib", filepath.Base(filepath.Dir(sites[0])), "site-packages")
	module := "_bailiff_" + record.Sum([]byte(l.from)).String()[:8] // a copy of a copy has two
	l.Files = append(l.Files,
		File{Path: dir + "/pyvenv.cfg", Text: fixed(string(settings))},
		File{Path: dir + "/.gitignore", Text: fixed("*\n")},
		File{Path: dir + "/lib64", Link: "lib"},
		File{Path: site + "/" + module + ".pth", Text: fixed("import " + module + "\n")},
		File{Path: site + "/" + module + ".py", Text: func(top string) string {
			return redirect + "\nimport site" + call("site.addsitedir", sites[0]) + call("redirect", l.from, top)
		}},
	)
	programs, _ := os.ReadDir(filepath.Join(l.source(dir), "bin"))
	for _, program := range programs {
		l.addProgram(dir, path.Join(dir, "bin", program.Name()))
	}
	for _, data := range []string{"etc", "include", "share"} {
		if _, err := os.Stat(filepath.Join(l.source(dir), data)); err == nil {
			l.link(dir + "/" + data)
		}
	}
}

// addProgram rewrites a script that names its virtual environment, as `pytest` and `activate` do, and links to any other.
func (l *Loan) addProgram(venv, name string) {
	text, err := files.Read(l.source(name), maxScript)
	if err != nil || bytes.IndexByte(text, 0) >= 0 || !bytes.Contains(text, []byte(l.source(venv))) {
		l.link(name)
		return
	}
	l.Files = append(l.Files, File{Path: name, Mode: 0o755, Text: func(top string) string {
		return strings.ReplaceAll(string(text), l.source(venv), filepath.Join(top, venv))
	}})
}

// addGenerated copies what a build wrote among the source, since a build in the copy would write it again.
func (l *Loan) addGenerated(name string) {
	if entries, err := os.ReadDir(l.source(name)); err == nil {
		for _, entry := range entries {
			l.addGenerated(path.Join(name, entry.Name()))
		}
		return
	}
	l.Files = append(l.Files, File{Path: name, Text: func(string) string {
		text, _ := os.ReadFile(l.source(name)) // if it has just gone, the check will say so
		return string(text)
	}})
}

// call spells a Python statement. A JSON string is a Python one too.
func call(function string, arguments ...string) string {
	list, _ := json.Marshal(arguments) // strings always encode
	return fmt.Sprintf("\n%s(*%s)\n", function, list)
}

// pythonEnv activates the project's virtual environment, unless the user has
// chosen another, and has every Python import the project from the copy.
func (l *Loan) pythonEnv(top string, env *environment) error {
	venv := l.external
	if l.venv != "" {
		venv = filepath.Join(top, l.venv)
	}
	active, _ := filepath.EvalSymlinks(env.get("VIRTUAL_ENV"))
	chosen := env.get("VIRTUAL_ENV") != "" && !files.Inside(l.from, active)
	if venv != "" && !chosen {
		programs := "bin"
		if runtime.GOOS == "windows" {
			programs = "Scripts"
		}
		env.set("VIRTUAL_ENV", venv)
		env.prepend("PATH", filepath.Join(venv, programs))
	}
	if l.venv != "" {
		env.set("UV_NO_SYNC", "1") // or `uv run` would install all afresh for each run
	}
	// An environment outside the work tree, such as conda's, can be reached only through its start-up module.
	startup := top + ".python"
	env.prepend("PYTHONPATH", startup)
	text := redirect + "\nrun_other_startup(__file__)" + call("redirect", l.from, top)
	return errors.Join(os.MkdirAll(startup, 0o700), files.Replace(filepath.Join(startup, "sitecustomize.py"), []byte(text)))
}

// venvKeepers are the tools that keep a project's virtual environment outside
// it, and find it by the project's path. They would make a copy a new, empty one.
var venvKeepers = []struct {
	lock string
	ask  []string
}{
	{"poetry.lock", []string{"poetry", "env", "info", "--path"}},
	{"Pipfile.lock", []string{"pipenv", "--venv"}},
}

func externalVenv(ctx context.Context, root string) string {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for _, keeper := range venvKeepers {
		if _, err := os.Stat(filepath.Join(root, keeper.lock)); err != nil {
			continue
		}
		cmd := exec.CommandContext(ctx, keeper.ask[0], keeper.ask[1:]...)
		cmd.Dir = root
		out, _ := cmd.Output() // the tool may not be installed, or may have made none
		dir := strings.TrimSpace(string(out))
		if dir != "" && isVenv(dir) {
			return dir
		}
	}
	return ""
}
