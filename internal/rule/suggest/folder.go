package suggest

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"bailiff/internal/rule/command"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/words"
)

// folder is the project that an instruction file speaks of.
type folder struct {
	dir string
	// What has been looked up, since a long file asks the same many times.
	texts  map[string]string
	places map[string][]string
}

func newFolder(dir string) *folder {
	return &folder{dir: dir, texts: map[string]string{}}
}

func (f *folder) find(name string) (exists, isFolder bool) {
	info := files.Stat(filepath.Join(f.dir, name))
	return info.Stamp != 0, info.Dir
}

func (f *folder) has(name string) bool {
	exists, _ := f.find(name)
	return exists
}

const maxTaskFile = 1 << 20

func (f *folder) text(name string) string {
	text, known := f.texts[name]
	if !known {
		data, _ := files.Read(filepath.Join(f.dir, name), maxTaskFile) // what cannot be read names no command
		text = string(data)
		f.texts[name] = text
	}
	return text
}

// maxListed bounds the search for a name. Past it, the name is taken as it is written.
const maxListed = 50_000

// below returns the places where the project has a name, or a path's last names.
func (f *folder) below(name string) []string {
	if f.places == nil {
		f.list()
	}
	return slices.DeleteFunc(slices.Clone(f.places[path.Base(name)]), func(p string) bool { return !strings.HasSuffix("/"+p, "/"+name) })
}

// list notes where each name is, going down one level at a time.
func (f *folder) list() {
	const skipped words.Set = "node_modules target venv testdata fixtures"
	f.places = map[string][]string{}
	for queue, count := []string{"."}, 0; len(queue) > 0 && count < maxListed; queue = queue[1:] {
		entries, _ := os.ReadDir(filepath.Join(f.dir, queue[0])) // a folder that cannot be read shows nothing
		count += len(entries)
		for _, entry := range entries {
			at := path.Join(queue[0], entry.Name())
			f.places[entry.Name()] = append(f.places[entry.Name()], at)
			if entry.IsDir() && entry.Name()[0] != '.' && !skipped.Has(entry.Name()) {
				queue = append(queue, at)
			}
		}
	}
}

// named returns a glob for each of the names that the project has. A folder's name ends in a slash.
func (f *folder) named(names []string) (globs []string) {
	for _, name := range names {
		found := slices.DeleteFunc(f.below(strings.TrimSuffix(name, "/")), func(p string) bool { return strings.Count(p, "/") > 2 })
		switch {
		case len(found) == 0:
		case !strings.HasSuffix(name, "/"):
			globs = append(globs, name)
		case len(found) == 1:
			globs = append(globs, found[0]+"/**")
		default:
			globs = append(globs, "**/"+name+"**")
		}
	}
	return globs
}

// taskFiles are where projects keep their tasks.
var taskFiles = []string{"package.json", "Makefile", "justfile", "Justfile", "Taskfile.yml", "Taskfile.yaml", "mise.toml", ".mise.toml", "tox.ini"}

// tasksMention reports whether a task of the project may run a command.
func (f *folder) tasksMention(line string) bool {
	mention := regexp.MustCompile(`(?m)(?:^|[\s"'@])` + regexp.QuoteMeta(line) + `(?:$|[\s"'])`)
	return slices.ContainsFunc(taskFiles, func(name string) bool {
		if name == "package.json" {
			return mention.MatchString(gjson.Get(f.text(name), "scripts").Raw)
		}
		return mention.MatchString(f.text(name))
	})
}

// stops reports whether a no-run pattern would stop a command line in this project.
func (f *folder) stops(forbidden, line string) bool {
	effects := shell.Analyze(blanks.replace(line, "x"), shell.Options{Dir: f.dir})
	return len(command.Find(forbidden, effects, command.Place{Root: f.dir})) > 0
}

// languages are the names of languages, and the files that show a project to be written in them.
var languages = []struct {
	named phrase
	file  string
}{
	{pattern(` go( (?:code|source|files?|changes))`), "go.mod"},
	{pattern(` rust( (?:code|source|files?|changes))`), "Cargo.toml"},
	{pattern(` python( (?:code|source|files?|changes))`), "pyproject.toml"},
	{pattern(` swift( (?:code|source|files?|changes))`), "Package.swift"},
	{pattern(` php( (?:code|source|files?|changes))`), "composer.json"},
	{pattern(` elixir( (?:code|source|files?|changes))`), "mix.exs"},
	{pattern(` dart( (?:code|source|files?|changes))`), "pubspec.yaml"},
	{pattern(` (?:java|kotlin)( (?:code|source|files?|changes))`), "gradlew"},
	{pattern(` java( (?:code|source|files?|changes))`), "pom.xml"},
	{pattern(` ruby( (?:code|source|files?|changes))`), "Gemfile"},
	{pattern(` (?:typescript|javascript)( (?:code|source|files?|changes))`), "package.json"},
}

// withoutLanguage makes "Go code" plain "code", if the project has no other.
func (f *folder) withoutLanguage(words string) string {
	for _, language := range languages {
		if language.named.has(words) && slices.Equal(f.languages(), []string{language.file}) {
			return language.named.replace(words, "$1")
		}
	}
	return words
}

// languages returns the file of each language that the project has at its top.
func (f *folder) languages() (found []string) {
	for _, language := range languages {
		if f.has(language.file) {
			found = append(found, language.file)
		}
	}
	return found
}

// lockfiles say which package manager a JavaScript project uses.
var lockfiles = [][2]string{{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"}}

// firstWith returns the command that goes with the first of some files that the project has, or none.
func (f *folder) firstWith(commands [][2]string) []string {
	for _, c := range commands {
		if f.has(c[0]) {
			return []string{c[1]}
		}
	}
	return nil
}

// firstTask returns the command of the first of some tasks that the project has, or none.
func (f *folder) firstTask(names ...string) []string {
	for _, name := range names {
		if line := f.task(name); line != "" {
			return []string{line}
		}
	}
	return nil
}

// task returns the command that runs the project's task of some name, or "".
func (f *folder) task(name string) string {
	target := regexp.MustCompile(`(?m)^` + name + `(?: [^:=\n]*)?:(?:[^=]|$)`)
	for _, runner := range [][2]string{{"Makefile", "make"}, {"justfile", "just"}, {"Justfile", "just"}} {
		if target.MatchString(f.text(runner[0])) {
			return runner[1] + " " + name
		}
	}
	if !gjson.Get(f.text("package.json"), "scripts."+name).Exists() {
		return ""
	}
	manager := "npm"
	for _, lock := range lockfiles {
		if f.has(lock[0]) {
			manager = lock[1]
		}
	}
	return manager + " run " + name
}
