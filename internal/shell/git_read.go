package shell

import (
	"cmp"
	"path/filepath"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/shell/lex"
)

// This file has the git commands that only read.

// history follows the files whose text is printed, as far as they are named.
func (g gitCall) history(name string, o options) {
	const summaries = "--stat --shortstat --numstat --name-only --name-status --quiet --check --no-patch -s -t -e"
	if name == "log" && !o.Has("-p -u --patch") || o.Has(summaries) && !o.Has("-p -u --patch") {
		return
	}
	var read contents
	for i, operand := range o.Operands {
		revision, file, inRevision := strings.Cut(operand, ":")
		switch isPath := o.Dashes >= 0 && i >= o.Dashes; {
		case inRevision && !isPath && file != "":
			if !strings.HasPrefix(file, "./") && !strings.HasPrefix(file, "../") {
				file = lex.Join(g.top(), file)
			}
			read = append(read, g.readingAs(file, Read{Revision: cmp.Or(revision, ":")})...)
		case isPath || g.stat(operand).kind != missing:
			read = append(read, g.readingFromGit(name, operand, o)...)
		}
	}
	g.pass(read)
}

// readingFromGit reads what a command prints of a path: the files that git tracks, and for a plain diff those that differ.
func (g gitCall) readingFromGit(name, path string, o options) contents {
	if o.Has("--no-index") {
		return g.readingTree(path, nil)
	}
	r := g.repo()
	changesOnly := name == "diff" && !o.Has("--cached --staged") && o.Dashes <= 0 && g.stat(o.Operand(0)).kind != missing
	printed := func(file string) bool {
		tracked, modified := r.state(file, changesOnly)
		return modified || tracked && !changesOnly
	}
	if g.stat(path).kind == regular && r.found && !printed(g.folder(path)) {
		return nil
	}
	return g.readingTree(path, printed)
}

// search runs "git grep", which opens the files that git tracks.
func (g gitCall) search(args []string) {
	call, _ := catalog.Find("grep", append([]string{"-r"}, args...), described)
	search := g.newGrep(invocation{call, call.Options()})
	if r := g.repo(); !search.Has("--no-index --untracked") {
		search.only = func(file string) bool {
			tracked, _ := r.state(file, false)
			return tracked
		}
	}
	search.run()
}

// report runs the commands that write only if they are told where.
func (g gitCall) report(name string, o options) {
	switch {
	case name == "bundle" && o.Operand(0) == "create":
		g.modify(o.Operand(1))
	case name == "format-patch" && !o.Has("--stdout --output"):
		g.modify(lex.Join(cmp.Or(o.Value("-o --output-directory"), "."), Unknown+".patch"))
	case o.Has("--name-only") && o.Dashes >= 0 && o.Dashes == len(o.Operands)-1 && g.heard() && g.isFolder(o.Operands[o.Dashes]):
		g.emit(lex.Join(o.Operands[o.Dashes], Unknown) + "\n")
	default:
		g.modify(o.Value("--output -o"))
	}
}

// query works out the answers that scripts build paths and branch names from.
func (g gitCall) query(name string, o options) result {
	if !g.heard() || !g.repo().found {
		return result{check: true}
	}
	r := g.repo()
	asksForBranch := o.Operand(0) == "HEAD" && (o.Has("--abbrev-ref") || name == "symbolic-ref" && o.Has("--short"))
	switch {
	case o.Has("--show-toplevel"):
		g.emit(filepath.ToSlash(r.Root) + "\n")
	case o.Has("--git-dir --absolute-git-dir"):
		g.emit(filepath.ToSlash(r.Dir) + "\n")
	case asksForBranch && r.current() != "":
		g.emit(r.current() + "\n")
	case name == "ls-files" && !o.Has("-s --stage -t -v"):
		g.emitLines(g.listFiles(o), o.Has("-z"))
		return result{check: true}
	default:
		return result{check: true}
	}
	return result{truth: yes}
}

// listFiles returns what "git ls-files" prints, or a name that stands for it.
func (g gitCall) listFiles(o options) []string {
	r, dir := g.repo(), g.sh.dir
	specs, omitted := g.specs(orHere(o.Operands))
	isNamed := func(file string) bool { return specsMatch(specs, file) && !specsMatch(omitted, file) }
	changed, others := o.Has("-m --modified -d --deleted"), o.Has("-o --others")
	if index := r.index(); !changed && !others && len(index) < maxSearched && g.spend(len(index)) {
		var lines []string
		for _, e := range index {
			if file := filepath.Join(r.Root, e.Path); isNamed(file) {
				rel, _ := filepath.Rel(dir, file) // both are absolute
				lines = append(lines, filepath.ToSlash(rel))
			}
		}
		if len(lines) <= maxFound {
			return lines
		}
	}
	allTracked, ignored := !changed && (!others || o.Has("-c --cached")), g.ignored(dir)
	return []string{g.deferSearch(".", func(rel string) bool {
		file := filepath.Join(dir, rel)
		tracked, modified := r.state(file, changed)
		if tracked {
			return isNamed(file) && (modified || allTracked)
		}
		return isNamed(file) && others && (!o.Has("--exclude-standard") || ignored(file) == o.Has("-i --ignored"))
	})}
}
