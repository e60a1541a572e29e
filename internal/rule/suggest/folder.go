package suggest

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/words"
)

// folder is the project that an instruction file speaks of.
type folder struct {
	dir string
	// What has been looked up, since a long file asks the same many times.
	texts   map[string]string
	places  map[string][]string
	endings map[string]bool
	listed  []task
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

// hasEnding reports whether the project has a name with some ending, such as ".html.erb".
func (f *folder) hasEnding(ending string) bool {
	if f.places == nil {
		f.list()
	}
	return f.endings[ending]
}

// lacks reports whether the project surely has no file of some name, or with that ending.
func (f *folder) lacks(name string) bool {
	return !strings.Contains(name, "*") && len(f.below(strings.Trim(name, "/"))) == 0 && !f.hasEnding(name)
}

// list notes where each name is, going down one level at a time.
func (f *folder) list() {
	const skipped words.Set = "node_modules target venv testdata fixtures"
	f.places, f.endings = map[string][]string{}, map[string]bool{}
	for queue, count := []string{"."}, 0; len(queue) > 0 && count < maxListed; queue = queue[1:] {
		entries, _ := os.ReadDir(filepath.Join(f.dir, queue[0])) // a folder that cannot be read shows nothing
		count += len(entries)
		for _, entry := range entries {
			at := path.Join(queue[0], entry.Name())
			f.places[entry.Name()] = append(f.places[entry.Name()], at)
			for i, c := range entry.Name() {
				if c == '.' {
					f.endings[entry.Name()[i:]] = true
				}
			}
			if entry.IsDir() && entry.Name()[0] != '.' && !skipped.Has(entry.Name()) {
				queue = append(queue, at)
			}
		}
	}
}

// inManual finds the paths that are about a sort of file, as `docs/migrations` is.
var inManual = pattern(`^docs?/[^.]*$`)

// named returns a glob for each of the names that the project has. A folder's name ends in a slash.
func (f *folder) named(names []string) (globs []string) {
	for _, name := range names {
		found := slices.DeleteFunc(f.below(strings.TrimSuffix(name, "/")), inManual.has)
		switch {
		case strings.HasSuffix(name, "/") && name[0] == '.' && f.has(name):
			globs = append(globs, name+"**")
		case len(found) == 0, name == "migrate/" && len(globs) > 0: // beside a folder of migrations, that is the program which applies them
		case !strings.HasSuffix(name, "/"):
			globs = append(globs, name)
		case len(found) == 1 && f.has(found[0]+"/versions"): // Alembic keeps its own settings beside them
			globs = append(globs, found[0]+"/versions/**")
		case len(found) == 1:
			globs = append(globs, found[0]+"/**")
		default:
			globs = append(globs, "**/"+name+"**")
		}
	}
	return globs
}

// isPath reports whether a word that is not set as code is the path of something in the project, as in "the docs/api folder".
func (f *folder) isPath(text string) bool {
	return strings.Contains(strings.Trim(text, "/"), "/") && !strings.Contains(text, "..") && f.has(text)
}

// isAllIn reports whether a word names the one language that the project is written in.
func (f *folder) isAllIn(name string) bool {
	for _, language := range languages {
		if language.names.Has(name) && slices.Equal(f.ownLanguages(), []string{language.file}) {
			return true
		}
	}
	return false
}

// ownLanguages is languages without package.json where there is another, since projects in any language have one for their tools.
func (f *folder) ownLanguages() []string {
	found := f.languages()
	if len(found) == 1 {
		return found
	}
	return slices.DeleteFunc(found, func(file string) bool { return file == "package.json" })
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

// firstWith returns the command that goes with the first of some files that the project has, or none.
func (f *folder) firstWith(commands [][2]string) []string {
	for _, c := range commands {
		if f.has(c[0]) {
			return []string{c[1]}
		}
	}
	return nil
}
