package book

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/rule"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
)

// Guard is a file that keeps Bailiff working: a launcher's settings, or an instruction file.
type Guard struct {
	Path     string
	Launcher launcher.Name // whose settings it is; empty for an instruction file
	Profile  bool          // it is where the hooks are registered, or the permissions are written
}

// Guarded is a Guard as it was when a book was made.
type Guarded struct {
	Guard
	Facts []string
	stamp uint64
}

// What a guard's facts are about.
const (
	AboutHooks       = "hooks"
	AboutPermissions = "permissions"
	AboutConditions  = "conditions"
)

// Facts returns what text does for Bailiff as the guard's content. An edit is
// harmless if it loses none of them. Each is what it is about, a tab, and the detail.
func (g Guard) Facts(h home.Home, text string) (facts []string) {
	if spec := adapters.For(g.Launcher); spec != nil {
		if text == "" || spec.SwitchesOff(g.Path, text) == "" {
			facts = append(facts, AboutHooks+"\t")
		}
		if g.Profile && strings.Contains(text, home.HookProgram) {
			registered, _ := spec.Registered(text, h.Bin(home.HookProgram)) // a file that the launcher cannot read registers nothing
			for _, r := range registered {
				if r.Fault == "" {
					facts = append(facts, AboutHooks+"\t"+r.Event)
				}
			}
		}
		for _, fact := range spec.SharedFacts(text) {
			facts = append(facts, AboutHooks+"\t"+fact)
		}
		return facts
	}
	if g.Profile {
		p, _ := rule.ReadPermissions(g.Path, text)
		facts = append(facts, AboutPermissions+"\t"+strings.Join(append(p.Lines(), p.SignOff), "\n"))
	}
	return appendConditions(facts, g.Path, text, h.User(), map[string]bool{g.Path: true})
}

func appendConditions(facts []string, path, text, user string, seen map[string]bool) []string {
	rules, _ := rule.InBlocks(path, text)
	for _, r := range rules {
		facts = append(facts, AboutConditions+"\t"+unsecret(r.String()))
	}
	for _, imported := range imports(path, text, user) {
		if !seen[imported] && len(seen) < maxFiles {
			seen[imported] = true
			facts = appendConditions(facts, imported, Guard{Path: imported}.Text(), user, seen)
		}
	}
	return facts
}

// Text is the guard's content now; empty if it cannot be read.
func (g Guard) Text() string {
	data, _ := files.Read(g.Path, maxFile)
	return files.Markdown(data)
}

// Lost returns the first of the facts in before that is not in after: what it is about, and the detail.
func Lost(before, after []string) (about, detail string, lost bool) {
	for _, fact := range before {
		if !slices.Contains(after, fact) {
			return strings.Cut(fact, "\t")
		}
	}
	return "", "", false
}

// GuardedAt returns what the book, which may be nil, knows of the file at path.
func (b *Book) GuardedAt(path string) (Guarded, bool) {
	if b != nil {
		if i := slices.IndexFunc(b.Guarded, func(g Guarded) bool { return g.Path == path }); i >= 0 {
			return b.Guarded[i], true
		}
	}
	return Guarded{}, false
}

func settingsOf(p launcher.Profile, project string) (guards []Guard) {
	spec := adapters.For(p.Launcher)
	for _, name := range spec.Settings {
		guards = append(guards, Guard{p.Path(name), spec.Name, name == spec.HooksFile})
	}
	for _, name := range spec.ProjectSettings {
		if path := filepath.Join(project, name); !slices.ContainsFunc(guards, func(g Guard) bool { return g.Path == path }) {
			guards = append(guards, Guard{Path: path, Launcher: spec.Name})
		}
	}
	return guards
}

// Guards returns the guards that are known by place: the book's own, and those of every launcher's profile.
func (b *Book) Guards() []Guard {
	if b.guards != nil {
		return b.guards
	}
	for _, g := range b.Guarded {
		b.guards = append(b.guards, g.Guard)
	}
	for _, spec := range adapters.All {
		if p := spec.Current(b.Home.User(), os.Getenv); !slices.Contains(b.Profiles, p) {
			b.guards = append(append(b.guards, settingsOf(p, b.Project)...), Guard{Path: p.Path(spec.Instructions), Profile: true})
		}
		if !slices.Contains(spec.ProjectSettings, spec.ProjectHooks) {
			b.guards = append(b.guards, Guard{Path: filepath.Join(b.Project, spec.ProjectHooks), Launcher: spec.Name})
		}
	}
	for _, g := range b.guards {
		b.guardStamps = append(b.guardStamps, files.Stat(g.Path).Stamp)
	}
	return b.guards
}

// GuardOf returns the guard that a write to path would change, going by its place, its name or the file it is.
func (b *Book) GuardOf(path string) (Guard, bool) {
	if g, ok := b.GuardedAt(path); ok {
		return g.Guard, true
	}
	if ext := strings.ToLower(filepath.Ext(path)); ext != ".md" && ext != ".json" && ext != ".jsonc" && ext != ".toml" && ext != ".js" {
		return Guard{}, false
	}
	same := func(a, c string) bool { return a == c || b.Fold && strings.EqualFold(a, c) }
	stamp := files.Stat(path).Stamp
	for i, g := range b.Guards() {
		if same(g.Path, path) || stamp != 0 && b.guardStamps[i] == stamp {
			return g, true
		}
	}
	name, slashed := filepath.Base(path), filepath.ToSlash(path)
	for _, spec := range adapters.All {
		endsPath := func(s string) bool { return same("/"+s, slashed[max(0, len(slashed)-len(s)-1):]) }
		switch own := spec.WithinProfile(b.Home.User(), path); {
		case slices.Contains(spec.Settings, own):
			return Guard{path, spec.Name, own == spec.HooksFile}, true
		case own == spec.Instructions:
			return Guard{Path: path, Profile: true}, true
		case slices.ContainsFunc(spec.ProjectSettings, endsPath), endsPath(spec.ProjectHooks):
			return Guard{Path: path, Launcher: spec.Name}, true
		}
	}
	return Guard{Path: path}, slices.ContainsFunc(instructionNames, func(n string) bool { return same(n, name) })
}
