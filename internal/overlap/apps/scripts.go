package apps

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/shell"
	"bailiff/internal/shell/lang"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
)

// passedOver reports whether a file is a test or an installed dependency, which are not read.
func (f *finder) passedOver(path string) bool {
	rel, inProject := strings.CutPrefix(filepath.ToSlash(path), filepath.ToSlash(f.project)+"/")
	folders := strings.Split(rel, "/")
	name := folders[len(folders)-1]
	return strings.HasPrefix(name, "test_") || strings.Contains(name, "_test.") ||
		strings.Contains(name, ".test.") || strings.Contains(name, ".spec.") ||
		slices.ContainsFunc(folders, func(folder string) bool {
			return slices.Contains([]string{"node_modules", "site-packages", "dist-packages", ".venv", home.Folder}, folder) ||
				inProject && slices.Contains([]string{"test", "tests", "__tests__", "vendor", "venv"}, folder)
		})
}

// isScript tells a script from a document whose path stands where a program's would.
func isScript(path string) bool {
	text, _ := files.Read(path, maxScript)
	return lang.InterpreterOf(path, files.Text(text)) != ""
}

// enqueue reads s.path if it is a script not seen before, and reports whether
// there is such a file. The shell's reading has followed a shell script already,
// unless other code names it.
func (f *finder) enqueue(s source, named bool) bool {
	if slices.Contains(f.read, s.path) {
		return true
	} else if s.depth > maxDepth || len(f.read) == maxFiles || s.interpreter == "" && !named &&
		strings.HasSuffix(s.path, ".sh") || f.passedOver(s.path) || f.late() {
		return false
	}
	data, err := files.Read(s.path, maxScript)
	if err != nil {
		return false
	}
	f.read, s.text = append(f.read, s.path), files.Text(data)
	if s.interpreter == "" {
		s.interpreter = lang.InterpreterOf(s.path, s.text)
	}
	if s.spawning == nil {
		s.spawning, s.entry = new(spawning), filepath.Dir(s.path)
	}
	switch {
	case s.interpreter == "" || s.interpreter == "sh" && !named:
	case named:
		f.queue = slices.Insert(f.queue, 0, s) // what is started is likelier to start it than what is imported
	default:
		f.queue = append(f.queue, s)
	}
	return true
}

// code reads one piece of code.
func (f *finder) code(s source) (launch, bool) {
	if s.interpreter == "sh" {
		return f.commands(shell.Analyze("bash "+plain.Quote(s.path)+" \"$ARGUMENTS\"", shell.Options{Dir: s.dir, Home: f.user}), s.depth)
	}
	o := lang.OutlineOf(s.interpreter, s.text)
	for _, app := range f.apps {
		l := launch{app: app, script: s.path}
		if slices.ContainsFunc(o.Imports, func(module string) bool { return slices.Contains(app.Libraries, module) }) {
			return l, true
		} else if slices.ContainsFunc(o.Strings, func(text string) bool { return namedIn(app, text) }) && (s.spawning.named == nil || o.Spawns) {
			s.spawning.named = &l
		}
	}
	s.spawning.can = s.spawning.can || o.Spawns
	if s.spawning.can && s.spawning.named != nil {
		return *s.spawning.named, true
	}
	for _, module := range o.Imports {
		f.follow(s, module, o.Python)
	}
	for _, text := range o.Strings {
		if o.Spawns && len(text) < 1000 && !strings.Contains(text, "\n") {
			f.followNamed(s, text)
		}
	}
	return launch{}, false
}

// namedIn reports whether a string is one of the app's programs, a path to
// one, or a command line that runs one. A sentence about it is none of those.
func namedIn(app home.App, text string) bool {
	if strings.Contains(text, "\n") || strings.Contains(text, "://") && !strings.Contains(text, " ") {
		return false
	}
	words := strings.Fields(text)
	for i, word := range words {
		if !starts(app, strings.Trim(word, `"'`)) {
			continue
		}
		path := strings.ContainsAny(word, `/\`)
		if i == len(words)-1 {
			return i == 0 || path
		}
		first := i == 0 || path || strings.ContainsAny(words[i-1], "&;|0123456789") ||
			slices.Contains([]string{"nohup", "exec", "sudo", "xvfb-run", "env"}, words[i-1])
		if next := words[i+1]; first && strings.ContainsAny(next[:1], `-{$%"'`) && next != "--version" && next != "--help" {
			return true
		}
	}
	return false
}

// follow queues the local file that an import stands for.
func (f *finder) follow(s source, module string, python bool) {
	here := s.dir
	if s.path != "" {
		here = filepath.Dir(s.path)
	}
	var paths []string
	switch name := strings.TrimLeft(module, "."); {
	case python && name != "":
		dirs := slices.Compact([]string{here, s.entry, s.dir})
		if dots := len(module) - len(name); dots > 0 {
			dirs = []string{filepath.Join(here, strings.Repeat("../", dots-1))}
		}
		for _, dir := range dirs {
			stem := filepath.Join(dir, strings.ReplaceAll(name, ".", "/"))
			paths = append(paths, stem+".py", filepath.Join(stem, "__init__.py"))
		}
	case !python && name != module:
		stem := filepath.Join(here, module)
		if lang.InterpreterOf(stem, "") != "" {
			paths, stem = []string{stem}, strings.TrimSuffix(stem, filepath.Ext(stem)) // TypeScript imports x.ts as x.js
		}
		for _, ending := range []string{".ts", ".js", ".mjs", ".cjs", ".mts", ".tsx", ".jsx", "/index.ts", "/index.js"} {
			paths = append(paths, filepath.Clean(stem+ending))
		}
	}
	for _, path := range paths {
		if f.enqueue(source{path: path, dir: s.dir, entry: s.entry, depth: s.depth + 1, spawning: s.spawning}, false) {
			return
		}
	}
}

// followNamed queues the scripts that a string names: beside the file, in a folder above it within the project, or where the command runs.
func (f *finder) followNamed(s source, text string) {
	for word := range strings.FieldsSeq(text) {
		word = strings.Trim(word, `"'`)
		if _, rest, filled := strings.Cut(word, "}"); filled { // as in `${root}/plan.ts`
			word = strings.TrimPrefix(rest, "/")
		}
		if lang.InterpreterOf(word, "") == "" && (filepath.Ext(word) != "" || !strings.Contains(word, "/")) {
			continue
		}
		dirs := []string{""}
		if !filepath.IsAbs(word) {
			dirs = append(f.above(s.path), s.dir)
		}
		for _, dir := range dirs {
			if f.enqueue(source{path: filepath.Join(dir, word), dir: s.dir, depth: s.depth + 1}, true) {
				break
			}
		}
	}
}

// above returns a file's folder and those above it, up to the project's root.
func (f *finder) above(path string) (dirs []string) {
	for dir := filepath.Dir(path); path != ""; dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
		if !strings.HasPrefix(dir, f.project+string(os.PathSeparator)) {
			break
		}
	}
	return dirs
}
