package suggest

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// folder is the project that an instruction file speaks of.
type folder struct {
	files fs.FS
	// programs are the first words of the lines in the instruction file's blocks of shell.
	programs []string
}

// shows reports whether the instruction file shows a command's program being run, and the command has more to it.
func (f *folder) shows(command string) bool {
	program, _, more := strings.Cut(command, " ")
	return more && slices.Contains(f.programs, program)
}

func (f *folder) stat(name string) (exists, isFolder bool) {
	info, err := fs.Stat(f.files, name)
	return err == nil, err == nil && info.IsDir()
}

func (f *folder) has(name string) bool {
	exists, _ := f.stat(name)
	return exists
}

func (f *folder) text(name string) string {
	data, _ := fs.ReadFile(f.files, name) // what cannot be read names no command
	return string(data)
}

// named returns a glob for each of the names that the project has, at its top or just below. A folder's ends in a slash.
func (f *folder) named(names []string) (globs []string) {
	for _, name := range names {
		for _, depth := range []string{"", "*/", "*/*/"} {
			found, _ := fs.Glob(f.files, depth+strings.TrimSuffix(name, "/")) // the pattern is ours
			found = slices.DeleteFunc(found, func(p string) bool { return p[0] == '.' || strings.Contains(path.Dir(p), "node_modules") })
			if len(found) > 0 {
				globs = append(globs, f.globFor(found, name))
				break
			}
		}
	}
	return globs
}

func (f *folder) globFor(found []string, name string) string {
	switch {
	case !strings.HasSuffix(name, "/"):
		return name
	case len(found) == 1:
		return found[0] + "/**"
	}
	return "**/" + name + "**"
}

// lockfiles say which package manager a JavaScript project uses.
var lockfiles = [][2]string{{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"}}

// usualCommands run a check in a project that has a certain file, and no task for it.
var usualCommands = []struct{ task, file, command string }{
	{"test", "go.mod", "go test ./..."},
	{"test", "Cargo.toml", "cargo test"},
	{"test", "pytest.ini", "pytest"},
	{"test", "pyproject.toml", "pytest"},
	{"test", "pom.xml", "mvn test"},
	{"test", "gradlew", "./gradlew test"},
	{"test", "mix.exs", "mix test"},
	{"pre-commit", ".pre-commit-config.yaml", "pre-commit run"},
	{"lint", "Cargo.toml", "cargo clippy"},
	{"build", "go.mod", "go build ./..."},
}

// commandFor returns the command that runs the project's task, such as "test", or "".
func (f *folder) commandFor(task string) string {
	if gjson.Get(f.text("package.json"), "scripts."+task).Exists() {
		manager := "npm"
		for _, lock := range lockfiles {
			if f.has(lock[0]) {
				manager = lock[1]
			}
		}
		return manager + " run " + task
	}
	target := regexp.MustCompile(`(?m)^` + task + `:`)
	for _, runner := range [][2]string{{"Makefile", "make"}, {"justfile", "just"}} {
		if target.MatchString(f.text(runner[0])) {
			return runner[1] + " " + task
		}
	}
	for _, usual := range usualCommands {
		if usual.task == task && f.has(usual.file) {
			return usual.command
		}
	}
	return ""
}
