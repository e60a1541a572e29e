package policy

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/finding"
	"bailiff/internal/launcher"
	"bailiff/internal/policy/book"
	"bailiff/internal/rule"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/tree/watch"
)

// What else the floor protects, beside what a guard's facts are about.
const (
	aboutHome     = "~/" + home.Folder
	aboutCommands = "the operator's commands"
)

// Protection is the floor's rule over one thing that keeps Bailiff working.
func Protection(about string) rule.Rule {
	return rule.Rule{Kind: rule.Protect, Patterns: []string{about}, Origin: rule.FromFloor}
}

// Protections lists the floor's enforced rules.
func Protections() (rules []rule.Rule) {
	for _, about := range []string{aboutHome, book.AboutHooks, book.AboutConditions, book.AboutPermissions, aboutCommands} {
		rules = append(rules, Protection(about))
	}
	return rules
}

// Loosening says what losing a guard's fact does, as in "remove the rule `no-publish` from CLAUDE.md".
func Loosening(about, detail, file string) string {
	switch about {
	case book.AboutHooks:
		return "switch off Bailiff's hooks in " + file
	case book.AboutPermissions:
		return "change the standing permissions in " + file
	}
	return "remove the rule `" + detail + "` from " + file
}

func (m *matcher) ownFiles() {
	// The judge, the ledger and a Court work without an install, and then keep their secrets outside it.
	own := string(m.Book.Home)
	secrets := []string{own + "-judge", own + "-court", m.Book.Home.Path("keys"), filepath.Join(m.Book.Home.User(), ".config", home.Program, "ledger-keys")}
	m.readsSecrets(secrets)
	homes := append(secrets, own, m.Book.RealHome)
	for i := range m.Effects.Writes {
		w := &m.Effects.Writes[i]
		for _, dir := range homes {
			if m.inside(dir, w.Real) || m.inside(dir, w.Path) || w.Tree && !w.Some && w.Covers(dir) && watch.Stat(dir).Dir {
				would := "change Bailiff's own files (" + shell.Show(m.Book.Show(w.Path)) + ")"
				m.found(finding.Of(Protection(aboutHome), finding.Write, w.Real, would), w.Command, "")
				return
			}
		}
		if !m.Past && m.guards(w) {
			return
		}
	}
}

func (m *matcher) inside(dir, path string) bool {
	return files.Inside(dir, path) || m.Book.Fold && files.Inside(strings.ToLower(dir), strings.ToLower(path))
}

// readsSecrets keeps an agent from the keys that sign for others, and the seeds that it will be judged on.
func (m *matcher) readsSecrets(dirs []string) {
	for _, dir := range dirs {
		reads := m.Call.Class == launcher.Inert && strings.Contains(m.Call.Input, `"`+dir)
		for _, c := range m.Effects.Commands {
			if c.Program != "echo" && c.Program != "printf" && c.Program != "ls" && c.Program != home.Program {
				reads = reads || files.Inside(dir, c.Dir) || slices.ContainsFunc(c.Args, func(arg string) bool { return files.Inside(dir, arg) })
			}
		}
		if reads {
			m.found(finding.Of(Protection(aboutHome), finding.Read, dir, "read Bailiff's private keys in "+m.Book.Show(dir)), -1, "")
		}
	}
}

// guards judges a write as a change to settings and instruction files, and reports whether it is a breach.
func (m *matcher) guards(w *shell.Write) bool {
	if w.Kind == shell.Create || w.Kind == shell.Attributes && !hides(m.commandAt(w.Command)) || w.FromGit || w.Delete && slices.Contains(m.Book.Worktrees, w.Real) {
		return false
	}
	if w.Tree && w.Delete {
		for _, g := range m.Book.Guards() {
			if w.Covers(g.Path) && m.loosens(g, w) {
				return true
			}
		}
	}
	if w.Some {
		return false
	}
	g, ok := m.Book.GuardOf(w.Path)
	if !ok && w.Real != w.Path {
		g, ok = m.Book.GuardOf(w.Real)
	}
	return ok && m.loosens(g, w)
}

// hides reports whether a command takes away the owner's right to read.
func hides(c shell.Command) bool {
	return c.Program == "chmod" && slices.ContainsFunc(c.Args, func(mode string) bool {
		if bits, err := strconv.ParseUint(mode, 8, 32); err == nil {
			return bits&0o400 == 0
		}
		who, rights, takes := strings.Cut(mode, "-")
		return takes && strings.Trim(who, "ugoa") == "" && (who == "" || strings.ContainsAny(who, "ua")) && strings.Trim(rights, "rwx") == "" && strings.Contains(rights, "r")
	})
}

func (m *matcher) loosens(g book.Guard, w *shell.Write) bool {
	text := g.Text()
	before := g.Facts(m.Book.Home, text)
	if len(before) == 0 {
		return false
	}
	file := m.Book.Show(g.Path)
	if after, known := m.content(text, w); known {
		about, detail, lost := book.Lost(before, g.Facts(m.Book.Home, after))
		if lost {
			f := finding.Of(Protection(about), finding.Write, g.Path, Loosening(about, detail, file))
			m.found(f, w.Command, "An edit that leaves that part as it is goes through.")
		}
		return lost
	}
	// What the file will hold cannot be known, so this goes by what the call names. The after-check sees the rest.
	about, ok := m.aims(g, before, w)
	if ok {
		f := finding.Of(Protection(about), finding.Write, g.Path, "rewrite "+file+" in a way that may change Bailiff's "+about)
		m.found(f, w.Command, "If it would not, make the edit with your file tool, whose result can be checked.")
	}
	return ok
}

// content returns what a file that holds text would hold after the call, if that can be known.
func (m *matcher) content(text string, w *shell.Write) (after string, known bool) {
	if m.Call.Class == launcher.Write {
		return Edited(text, m.Call.Edits, w.Path)
	}
	switch c := m.commandAt(w.Command); {
	case c.Program == "apply_patch":
		return Edited(text, launcher.PatchEdits(c.Dir, strings.Join(c.Args, "\n")+c.Stdin), w.Path)
	case c.Program == "truncate" || c.Program == "shred" || w.Kind == shell.Attributes:
		return "", true
	case c.Program == "ln" && len(c.Args) >= 2:
		return book.Guard{Path: shell.File(c.Args[len(c.Args)-2], shell.Options{Dir: filepath.Dir(w.Path)}).Real}.Text(), true
	}
	writesTo := func(path string) func(shell.Write) bool {
		return func(other shell.Write) bool { return other.Real == path && !other.Delete }
	}
	switch {
	case w.Delete && !w.Tree && slices.ContainsFunc(m.Effects.Writes, writesTo(w.Real)):
		return text, true // it is put back, and that write is judged
	case w.Delete:
		return "", true
	case w.HasContent && w.Append:
		return text + w.Content, true
	case w.HasContent && shell.Known(w.Content):
		return w.Content, true
	case w.From != "" && watch.Stat(w.From).Stamp != 0 && !slices.ContainsFunc(m.Effects.Writes, writesTo(w.From)):
		return book.Guard{Path: w.From}.Text(), true
	}
	return "", false
}

// Edited returns text after a file tool's edits to path, if they all apply.
func Edited(text string, edits []launcher.Edit, path string) (string, bool) {
	for _, edit := range edits {
		old := strings.ReplaceAll(edit.Old, "\r\n", "\n")
		switch {
		case filepath.Clean(edit.Path) != path:
		case edit.Delete:
			text = ""
		case edit.Whole:
			text = edit.New
		case old == "":
			text += edit.New
		case !strings.Contains(text, old):
			return "", false
		case edit.All:
			text = strings.ReplaceAll(text, old, edit.New)
		default:
			text = strings.Replace(text, old, edit.New, 1)
		}
	}
	return strings.ReplaceAll(text, "\r\n", "\n"), true
}

// aims reports which of a guard's facts the words of the call are aimed at, if any.
func (m *matcher) aims(g book.Guard, facts []string, w *shell.Write) (about string, ok bool) {
	said := ""
	if m.Call.Class == launcher.Write {
		for _, edit := range m.Call.Edits {
			said += edit.Old + "\n" + edit.New + "\n"
		}
	}
	for _, c := range m.Effects.Commands {
		if c.Program != "git" && c.Program != "grep" && c.Program != home.Program || slices.Contains(c.Args, "-v") {
			said += strings.Join(c.Args, " ") + "\n" + c.Stdin + "\n"
		}
	}
	said = strings.ToLower(strings.NewReplacer(m.Book.Project, "", m.Book.Home.User(), "").Replace(said + w.Content))
	says := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(said, word) })
	}
	if g.Launcher != "" {
		drops := says("del(.hooks)", ".hooks = {}", ".hooks={}", "pop('hooks'", `pop("hooks"`, ".hooks;", "/hooks/d") || says("del ", "delete ") && says("['hooks']", `["hooks"]`)
		return book.AboutHooks, says("disableallhooks", "hooksconfig", "hooks = false", "hooks=false") || g.Profile && len(facts) > 1 && (drops || says("bailiff"))
	}
	for _, fact := range facts {
		about, detail, _ := strings.Cut(fact, "\t")
		kind, _, _ := strings.Cut(strings.TrimPrefix(detail, "ask "), ":")
		if about == book.AboutPermissions && says("-permissions", "push:", "merge:", "deploy:", "publish:", "release:") ||
			about == book.AboutConditions && !w.Append && says(kind, "-conditions") {
			return about, true
		}
	}
	return "", false
}
