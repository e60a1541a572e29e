package book

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/rule"
	"bailiff/internal/rule/prose"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/secret"
	"bailiff/record"
)

const (
	maxFile        = 4 << 20 // bytes of an instruction file
	maxImportDepth = 5       // as in Claude Code
	maxImports     = 500     // in one file
	maxFiles       = 2000
)

// instructionNames are read in every folder, whichever launcher runs: a rule written once holds for all.
// So are the files within instructionFolders.
var instructionNames, instructionFolders = adapters.InstructionNames()

type loader struct {
	*Book
	now  time.Time
	seen map[read]bool
	keys map[string]int // by a rule's key, its place in Rules
}

// A read is a file that has been read for a folder. It goes by the stamp, which a link shares.
type read struct {
	stamp uint64
	base  string
}

// A source is a file to read rules from.
type source struct {
	path    string
	dir     string // the folder whose files its prose speaks of
	base    string // see rule.Rule.Base
	above   string // see rule.Rule.Above
	near    bool
	readme  bool
	profile bool
	depth   int
}

// stamp makes the book depend on path.
func (l *loader) stamp(path string) files.Info {
	info := files.Stat(path)
	if !slices.ContainsFunc(l.stamps, func(s stamp) bool { return s.path == path }) {
		l.stamps = append(l.stamps, stamp{path: path, value: settled(info, l.now)})
	}
	return info
}

func (l *loader) profile(p launcher.Profile, earlier *Book) {
	spec := adapters.For(p.Launcher)
	path := p.Path(spec.Instructions)
	l.stamp(path)
	if !l.file(source{path: path, dir: l.Project, near: true, profile: true}) {
		l.Guarded = append(l.Guarded, Guarded{Guard{Path: path, Profile: true}, Guard{Profile: true}.Facts(l.Home, ""), 0})
	}
	for _, name := range spec.MoreInstructions {
		l.named(p.Dir, name, source{dir: l.Project, near: true})
	}
	for _, guard := range settingsOf(p, l.Project) {
		g := Guarded{Guard: guard, stamp: l.stamp(guard.Path).Stamp}
		if was, ok := earlier.GuardedAt(guard.Path); ok && was.stamp == g.stamp && slices.Contains(earlier.stamps, stamp{path: g.Path, value: g.stamp}) {
			g.Facts = was.Facts
		} else {
			g.Facts = guard.Facts(l.Home, guard.Text())
		}
		l.Guarded = append(l.Guarded, g)
	}
}

// folder reads the instruction files in dir, and returns its holdings.
func (l *loader) folder(dir, base string, near bool) string {
	value := settled(files.Stat(dir), l.now)
	holds := l.holdings(dir)
	if near {
		l.stamps = append(l.stamps, stamp{dir, value, holds})
	}
	from := source{dir: filepath.Join(l.Project, base), base: base, near: near}
	if dir != l.Project && files.Inside(dir, l.Project) {
		above, _ := filepath.Rel(l.Project, dir) // one is inside the other
		from.above = filepath.ToSlash(above)
	}
	for _, name := range instructionNames {
		if strings.Contains(holds, "/"+name+"/") {
			from.path = filepath.Join(dir, name)
			l.file(from)
		}
	}
	if !near || dir == l.Home.User() { // there a launcher's folder is a profile, which speaks only to its own sessions
		return holds
	}
	for _, spec := range adapters.All {
		for _, name := range spec.ProjectInstructions {
			if folder, _, nested := strings.Cut(name, "/"); nested && strings.Contains(holds, "/"+folder+"/") {
				l.named(dir, name, from)
			}
		}
	}
	return holds
}

// named reads the file, or the folder of files, that a launcher's Spec names within dir.
func (l *loader) named(dir, name string, from source) {
	from.path = filepath.Join(dir, filepath.FromSlash(name))
	if strings.HasSuffix(name, "/") {
		l.rulesFolder(from.path, from, 0)
		return
	}
	l.stamp(from.path)
	l.file(from)
}

// rulesFolder reads the Markdown files that a launcher loads from a rules folder.
func (l *loader) rulesFolder(dir string, from source, depth int) {
	if depth > maxImportDepth || !l.stamp(dir).Dir {
		return
	}
	entries, _ := os.ReadDir(dir) // what cannot be listed, the launcher does not read either
	for _, e := range entries {
		from.path = filepath.Join(dir, e.Name())
		if strings.HasSuffix(e.Name(), ".md") {
			l.file(from)
		} else if !e.Type().IsRegular() {
			l.rulesFolder(from.path, from, depth+1)
		}
	}
}

// file reads one file and those it imports, and reports whether it is there.
func (l *loader) file(s source) bool {
	info := files.Stat(s.path)
	if info.Stamp == 0 || info.Dir {
		return false
	}
	if s.near {
		l.stamp(s.path)
	}
	if (l.seen[read{info.Stamp, ""}] || l.seen[read{info.Stamp, s.base}]) && !s.profile || len(l.seen) >= maxFiles {
		return true
	}
	l.seen[read{info.Stamp, s.base}] = true
	data, err := files.Read(s.path, maxFile)
	if err != nil {
		if !s.readme && s.depth == 0 {
			l.problem(s.path, err)
		}
		return true
	}
	text, had := files.Markdown(data), len(l.Rules)
	if !s.readme {
		l.blocks(s, text, info)
	}
	// A file with a header is one that Claude Code reads only for some paths.
	if s.near && (s.depth == 0 || strings.HasSuffix(s.path, ".md")) && !strings.HasPrefix(text, "---\n") {
		l.prose(s, text)
	}
	if s.near && !s.readme || len(l.Rules) > had {
		l.stamp(s.path)
		l.Files = append(l.Files, File{s.path, record.Sum(data), s.base})
	}
	if !s.readme && s.depth < maxImportDepth {
		for _, path := range imports(s.path, text, l.Home.User()) {
			if !l.file(source{path: path, dir: s.dir, base: s.base, above: s.above, near: s.near, depth: s.depth + 1}) &&
				s.near && strings.HasSuffix(path, ".md") {
				l.stamp(path)
			}
		}
	}
	return true
}

func (l *loader) blocks(s source, text string, info files.Info) {
	rules, problems := rule.InBlocks(s.path, text)
	for _, r := range rules {
		r.Base = s.base
		if s.above != "" && r.Kind.Paths() {
			r.Above = []string{s.above}
		}
		if err := r.Settle(Exists(s.dir, l.Home.User())); err != nil {
			problems = append(problems, rule.Problem{File: r.File, Line: r.Line, Message: err.Error()})
		}
		if s.near || r.Kind.Paths() && len(r.Patterns) > 0 {
			l.add(r)
		}
	}
	permissions, more := rule.ReadPermissions(s.path, text)
	if s.profile {
		l.Permissions.Accept = l.Permissions.Accept || permissions.Accept
		l.Permissions.Acts = append(l.Permissions.Acts, permissions.Acts...)
		if permissions.SignOff != "" {
			l.Permissions.SignOff = permissions.SignOff
		}
		problems = append(problems, more...)
	}
	if s.near {
		l.Problems = append(l.Problems, problems...)
	}
	if s.near || len(rules) > 0 {
		guard := Guard{Path: s.path, Profile: s.profile}
		l.Guarded = append(l.Guarded, Guarded{guard, guard.Facts(l.Home, text), info.Stamp})
	}
}

func (l *loader) prose(s source, text string) {
	// A file from outside the project speaks of many projects, so it is held to the README's test.
	inside := strings.HasPrefix(s.path, l.Project+string(filepath.Separator))
	found := prose.Rules(prose.Text{File: s.path, Text: text, Readme: s.readme || !inside, Find: func(name string) (bool, bool) {
		info := files.Stat(filepath.Join(s.dir, name))
		return info.Stamp != 0, info.Dir
	}})
	for _, r := range found {
		r.Base = s.base
		written := r.Written()
		if _, inBlock := l.keys[written.Key()]; !inBlock && !slices.Contains(l.Ignored, r.ID()) {
			l.add(r)
		}
	}
}

// add keeps the first of the rules that mean the same.
func (l *loader) add(r rule.Rule) {
	r.Reason = secret.Note(r.Reason, 300)
	for _, patterns := range [][]string{r.Patterns, r.Except} {
		for i := range patterns {
			patterns[i] = unsecret(patterns[i])
		}
	}
	key := r.Key()
	if i, seen := l.keys[key]; seen {
		l.Rules[i].Above = append(l.Rules[i].Above, r.Above...)
		return
	}
	l.keys[key] = len(l.Rules)
	l.Rules = append(l.Rules, r)
}

// Exists returns the function that says whether a path in a rule is there, seen from dir.
func Exists(dir, user string) func(path string) bool {
	return func(path string) bool {
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			return files.Stat(filepath.Join(user, rest)).Stamp != 0
		}
		return files.Stat(filepath.Join(dir, path)).Stamp != 0 || filepath.IsAbs(path) && files.Stat(path).Stamp != 0
	}
}

// unsecret puts a wildcard where a pattern holds a credential, since rules go on the record.
func unsecret(pattern string) string {
	masked := secret.Mask(pattern)
	if masked == pattern {
		return pattern
	}
	words, was := strings.Fields(masked), strings.Fields(pattern)
	for i, word := range words {
		if !slices.Contains(was, word) {
			words[i] = "*"
		}
	}
	return strings.Join(words, " ")
}

// imports returns the files that the text of the file at path pulls in.
func imports(path, text, user string) []string {
	paths := rule.Imports(text)
	paths = paths[:min(len(paths), maxImports)]
	for i, name := range paths {
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			paths[i] = filepath.Join(user, rest)
		} else if !filepath.IsAbs(name) {
			paths[i] = filepath.Join(filepath.Dir(path), name)
		}
	}
	return paths
}
