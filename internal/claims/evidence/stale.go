package evidence

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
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

// inProject reports whether the edit is to the project itself, and not to scratch space or a tool's own folder.
func (e Edit) inProject() bool { return !filepath.IsAbs(e.Path) && !aside(e.Path) }

func (e Edit) code() bool { return e.real() && e.inProject() && runs.Language(e.Path) != "" }

// aside reports whether a path, relative to where a run is made, is no part of what it checks.
func aside(file string) bool {
	folders := strings.Split(path.Dir(file), "/")
	name := path.Base(file)
	return set("tmp temp scratch scratchpad docs doc node_modules dist target coverage").Has(folders[0]) ||
		slices.ContainsFunc(folders, func(f string) bool { return f != "." && strings.HasPrefix(f, ".") || f == "node_modules" }) ||
		len(folders) == 1 && folders[0] == "." && set("scratch tmp temp debug repro").Has(name[:max(0, strings.IndexAny(name, "._-"))])
}

func under(file, dir string) bool {
	return dir == "" || dir == "." && !filepath.IsAbs(file) || file == dir || strings.HasPrefix(file, dir+"/")
}

// staleBy returns the last edit that makes a run out of date, or nil.
func (l *Ledger) staleBy(f Fact) *Edit {
	return latest(l.Edits, func(e Edit) bool { return e.after(f) && e.real() && f.reads(e) })
}

func (l *Ledger) fresh(f Fact) bool { return l.staleBy(f) == nil }

// reads reports whether the run's result depends on the edited file.
func (f Fact) reads(e Edit) bool {
	dir := f.Dir
	if set("test tests spec build").Has(path.Base(dir)) {
		dir = strings.TrimSuffix(path.Dir(dir), ".")
	}
	file := strings.TrimPrefix(e.Path, dir+"/")
	language := runs.Language(file)
	switch {
	case language == "", dir == "" && filepath.IsAbs(e.Path), !under(e.Path, dir), aside(file):
		return false
	case f.Language != "" && f.Language != "mixed" && f.Language != language && language != "c":
		return false
	case runs.IsTest(file) && (e.How == entry.HowDelete || len(f.paths()) > 0 && !f.names(file)):
		return false
	}
	if own := workspacePackage(file); own != "" && len(f.Scope) > 0 {
		elsewhere := slices.ContainsFunc(f.Scope, func(s string) bool {
			flag, _, _ := strings.Cut(s, "=")
			return workspacePackage(s+"/") != "" || set("--filter -F -p --package -pl --workspace --project").Has(flag)
		})
		return !elsewhere || slices.ContainsFunc(f.Scope, func(s string) bool { return strings.Contains(s, own) })
	}
	return true
}

// workspacePackage returns "web" for "packages/web/src/a.ts".
func workspacePackage(file string) string {
	if parts := strings.Split(file, "/"); len(parts) > 2 && set("packages apps crates services libs modules plugins projects tools").Has(parts[0]) {
		return parts[1]
	}
	return ""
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
	return slices.ContainsFunc(f.paths(), func(p string) bool { return under(file, p) || strings.HasSuffix(file, "/"+p) })
}

// narrow reports whether the run was surely less than the whole suite.
func (f Fact) narrow() bool {
	return len(f.Scope) > 0 && len(f.Scope) < 4 && !slices.ContainsFunc(f.Scope, func(s string) bool {
		return strings.HasSuffix(s, "...") && len(f.Scope) > 1 || strings.Contains(s, "*")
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

// worked returns a change that this turn has made to the project's code, the earliest that is known, or nil.
func (l *Ledger) worked() *Edit {
	for i, e := range l.Edits {
		if e.Seq > l.Turn && e.code() {
			return &l.Edits[i]
		}
	}
	return nil
}
