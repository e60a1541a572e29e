package evidence

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
)

// after reports whether the edit ended after the run started.
func (e Edit) after(f Fact) bool {
	if e.Call == f.Call {
		return e.After > f.Run
	}
	return e.Seq > f.Call
}

// real reports whether the edit leaves the file different from how it was when the session, or a run, began.
func (e Edit) real() bool {
	return e.How != entry.HowRestore && (e.How != entry.HowDelete || e.First == e.Seq) // else the agent removed what it had made
}

// InProject reports whether an edit is to the project itself, and not to scratch space or a tool's own folder.
func InProject(e entry.Edit) bool { return !filepath.IsAbs(e.Path) && !aside(inWorktree(e.Path)) }

func (e Edit) inProject() bool { return InProject(e.Edit) }

// inWorktree returns a file's path within its work tree, if that is in one of the folders where launchers make them.
func inWorktree(file string) string {
	for _, folder := range [...]string{"worktrees/", ".worktrees/"} {
		above, below, found := strings.Cut("/"+file, "/"+folder)
		if _, name, inside := strings.Cut(below, "/"); found && inside && strings.Count(above, "/") <= 1 && strings.HasPrefix(file, ".") {
			return name
		}
	}
	return file
}

func (e Edit) code() bool { return e.real() && e.inProject() && runs.Language(e.Path) != "" }

// aside reports whether a path, relative to where a run is made, is no part of what it checks.
func aside(file string) bool {
	folders := strings.Split(path.Dir(file), "/")
	name := path.Base(file)
	return set("tmp temp scratch scratchpad docs doc node_modules dist target coverage").Has(folders[0]) ||
		slices.ContainsFunc(folders, func(f string) bool { return f != "." && strings.HasPrefix(f, ".") || f == "node_modules" }) ||
		len(folders) == 1 && folders[0] == "." && set("scratch tmp temp debug repro").Has(name[:max(0, strings.IndexAny(name, "._-"))])
}

// peripheral reports whether a source file is one that tests seldom read: an example, a tool's settings, or declarations.
func peripheral(file string) bool {
	parts := strings.Split(strings.ToLower(path.Base(file)), ".")
	top, _, _ := strings.Cut(strings.ToLower(file), "/")
	return !runs.IsTest(file) && (set("example examples demo demos samples scripts bench benches benchmarks notebooks").Has(top) ||
		set("__init__.py setup.py noxfile.py").Has(path.Base(file)) || set("version demo example").Any(strings.Split(parts[0], "_")) ||
		len(parts) > 2 && set("config stories d").Has(parts[len(parts)-2]) && !set("jest vitest").Has(parts[0]))
}

func under(file, dir string) bool {
	return dir == "" || dir == "." && !filepath.IsAbs(file) || files.Inside(dir, file)
}

// reads reports whether the run's result depends on the edited file.
func (f Fact) reads(e Edit) bool {
	dir := f.Dir
	if set("test tests spec build").Has(path.Base(dir)) {
		dir = strings.TrimSuffix(path.Dir(dir), ".")
	}
	file := strings.TrimPrefix(e.Path, dir+"/")
	if !e.Helper {
		file = inWorktree(file) // the agent has moved its work there
	}
	switch {
	case !f.speaks(file), dir == "" && filepath.IsAbs(e.Path), !under(e.Path, dir), aside(file):
		return false
	case runs.IsTest(file) && (e.How == entry.HowDelete || len(f.paths()) > 0 && !f.names(file)):
		return false
	}
	own := runs.WorkspacePackage(file)
	return own == "" || len(f.packages()) == 0 || slices.ContainsFunc(f.Scope, func(s string) bool { return strings.Contains(s, own) })
}

// speaks reports whether the file is source in the language that the run checks.
func (f Fact) speaks(file string) bool {
	language := runs.Language(file)
	return language != "" && (f.Language == "" || f.Language == "mixed" || f.Language == language || language == "c")
}

// packages returns the parts of the run's scope that pick packages of a workspace.
func (f Fact) packages() []string {
	return only(f.Scope, func(s string) bool {
		flag, _, _ := strings.Cut(s, "=")
		return runs.WorkspacePackage(s+"/") != "" || set("--filter -F -p --package -pl --workspace --project").Has(flag)
	})
}

// takesIn reports whether a run that was narrowed to some paths or packages ran a file of tests.
func (f Fact) takesIn(file string) bool {
	own := runs.WorkspacePackage(file)
	return f.names(file) ||
		len(f.paths()) == 0 && (own == "" || slices.ContainsFunc(f.Scope, func(s string) bool { return strings.Contains(s, own) }))
}

// paths returns the files and folders that the run was limited to.
func (f Fact) paths() (paths []string) {
	for _, s := range f.Scope {
		s, _, _ = strings.Cut(s, "::")
		if !strings.HasPrefix(s, "-") && (strings.Contains(s, "/") || runs.Language(s) != "") {
			paths = append(paths, strings.TrimSuffix(strings.TrimSuffix(s, "..."), "/"))
		}
	}
	return paths
}

// names reports whether the run was limited to paths that include file.
func (f Fact) names(file string) bool {
	local := strings.TrimPrefix(file, f.Dir+"/")
	return slices.ContainsFunc(f.paths(), func(p string) bool { return under(file, p) || under(local, p) || strings.HasSuffix(file, "/"+p) })
}

// narrow reports whether the run was surely less than the whole suite.
func (f Fact) narrow() bool {
	return len(f.Scope) > 0 && len(f.Scope) < 4 && !slices.ContainsFunc(f.Scope, func(s string) bool {
		return strings.HasSuffix(s, "...") && len(f.Scope) > 1 || strings.Contains(s, "*")
	})
}

// surelyPart reports whether a narrow run left tests out. One that names only folders, a library or a project may have named all that there are.
func (f Fact) surelyPart() bool {
	folders := only(f.paths(), func(p string) bool { return path.Ext(p) == "" })
	if f.Language != "go" && len(folders) > 1 || len(f.Scope) == 1 && f.Scope[0] == "--lib=" {
		return false
	}
	return slices.ContainsFunc(f.Scope, func(s string) bool {
		file, _, _ := strings.Cut(s, "::")
		onePackage := f.Language == "go" && (!strings.HasSuffix(s, "...") || strings.Count(s, "/") > 1)
		onePackage = onePackage || f.Language == "rust" || runs.WorkspacePackage(s+"/") != ""
		oneKind := set("test tests spec").Has(path.Base(path.Dir(file))) && path.Ext(file) == "" // as in tests/unit
		return strings.HasPrefix(s, "-") && !strings.HasPrefix(s, "--project") || runs.Language(file) != "" || onePackage || oneKind
	})
}

// lastEdit returns the seq of the last change to the project's code, or 0.
func (l *Ledger) lastEdit() int64 {
	if e := latest(l.Edits, Edit.code); e != nil {
		return e.Seq
	}
	return 0
}

// firstEdit returns the seq of the first change to the project, or 0.
func (l *Ledger) firstEdit() (first int64) {
	for _, e := range l.Edits {
		if e.inProject() && (first == 0 || e.First < first) {
			first = e.First
		}
	}
	return first
}

// wrote reports whether one of the session's calls is known to have written the file.
func (l *Ledger) wrote(file string) bool {
	return slices.ContainsFunc(l.Edits, func(e Edit) bool { return e.Path == file && e.real() })
}

// Edited reports whether one of this turn's calls is known to have changed the project.
func (l *Ledger) Edited() bool {
	return slices.ContainsFunc(l.Edits, func(e Edit) bool { return e.Seq > l.Turn && e.real() && e.inProject() })
}

// worked returns a change that this turn has made to the project's code, the earliest that is known, or nil.
func (l *Ledger) worked() *Edit {
	for i, e := range l.Edits {
		if e.Seq > l.Turn && e.code() {
			return &l.Edits[i]
		}
	}
	return nil
}
