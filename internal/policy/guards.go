package policy

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/finding"
	"bailiff/internal/launcher"
	"bailiff/internal/policy/book"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
)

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

// guards judges a write as a change to settings and instruction files, and reports whether it is a breach.
func (m *matcher) guards(w *shell.Write) bool {
	switch {
	case w.Kind == shell.Create, w.FromGit, w.Possible:
		return false
	case w.Kind == shell.Attributes && !hides(m.commandAt(w.Command)):
		return false
	case w.Delete && slices.Contains(m.Book.Worktrees, w.Real):
		return false
	}
	if m.takesGuardAway(w) {
		return true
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

// takesGuardAway judges a write to a folder or a link on the way to a guard, as that guard's deletion.
func (m *matcher) takesGuardAway(w *shell.Write) bool {
	deletesTree := w.Tree && w.Delete
	onDisk := files.Lstat(w.Real)
	replacesLink := w.Kind != shell.Attributes && onDisk.Mode&fs.ModeSymlink != 0
	if !deletesTree && !replacesLink || !onDisk.Exists() {
		return false
	}
	deletion := *w
	deletion.Delete, deletion.Tree = true, true
	for _, g := range m.Book.Guards() {
		picked := w.Some && (w.Covers(g.Path) || w.Covers(files.Real(g.Path)))
		if (picked || m.displaces(w, g.Path)) && m.loosens(g, &deletion) {
			return true
		}
	}
	return false
}

// hides reports whether a command takes away the owner's right to read.
func hides(c shell.Command) bool {
	return c.Program == "chmod" && slices.ContainsFunc(c.Args, func(mode string) bool {
		if bits, err := strconv.ParseUint(mode, 8, 32); err == nil {
			return bits&0o400 == 0
		}
		who, rights, takes := strings.Cut(mode, "-")
		fromOwner := strings.Trim(who, "ugoa") == "" && (who == "" || strings.ContainsAny(who, "ua"))
		return takes && fromOwner && strings.Trim(rights, "rwx") == "" && strings.Contains(rights, "r")
	})
}

// loosens reports, and notes, that a write would take from a guard something that it does for Bailiff.
func (m *matcher) loosens(g book.Guard, w *shell.Write) bool {
	text := g.Text()
	before := g.Facts(m.Book.Home, text)
	if len(before) == 0 {
		return false
	}
	file := m.Book.Show(g.Path)
	if after, known := m.contentAfter(text, w); known {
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

// contentAfter returns what a file that holds text would hold after the call, if that can be known.
func (m *matcher) contentAfter(text string, w *shell.Write) (after string, known bool) {
	if m.Call.Class == launcher.Write {
		return Edited(text, m.Call.Edits, w.Path)
	}
	switch c := m.commandAt(w.Command); {
	case c.Program == "apply_patch":
		return Edited(text, launcher.PatchEdits(c.Dir, strings.Join(c.Args, "\n")+c.Stdin), w.Path)
	case c.Program == "truncate" || c.Program == "shred" || w.Kind == shell.Attributes:
		return "", true
	case c.Program == "ln" && len(c.Args) >= 2 && !w.Delete:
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
	case w.From != "" && files.Stat(w.From).Stamp != 0 && !slices.ContainsFunc(m.Effects.Writes, writesTo(w.From)):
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
	said := m.wording(w)
	says := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(said, word) })
	}
	if g.Launcher != "" {
		switchesOff := says("disableallhooks", "hooksconfig", "hooks = false", "hooks=false") || says(launcher.PluginPrefix) && says("false")
		dropsHooks := says("del(.hooks)", ".hooks = {}", ".hooks={}", "pop('hooks'", `pop("hooks"`, ".hooks;", "/hooks/d") ||
			says("del ", "delete ") && says("['hooks']", `["hooks"]`)
		registersOurs := slices.ContainsFunc(facts, func(fact string) bool {
			_, detail, _ := strings.Cut(fact, "\t")
			return detail != "" && detail != launcher.PluginNotOff
		})
		return book.AboutHooks, switchesOff || registersOurs && (dropsHooks || says("bailiff"))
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

// wording returns what the call says, in small letters and without the paths that happen to name Bailiff.
func (m *matcher) wording(w *shell.Write) string {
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
	return strings.ToLower(strings.NewReplacer(m.Book.Project, "", m.Book.Home.User(), "").Replace(said + w.Content))
}
