package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/files"
)

// This file has the git commands that change the index or the work tree.

func (g gitCall) add(o options) {
	if o.Has("-n --dry-run") {
		return
	}
	paths := o.Operands
	if len(paths) == 0 && o.Has("-A --all -u --update") {
		paths = []string{g.top()}
	}
	specs, omitted := g.specs(paths)
	added := &g.repo().added
	added.Tracked, added.omitted = append(added.Tracked, specs...), append(added.omitted, omitted...)
	if !o.Has("-u --update") {
		added.Untracked = append(added.Untracked, specs...)
	}
	for _, spec := range specs {
		if o.Has("-f --force") && g.stat(spec).kind == regular {
			added.forced = append(added.forced, spec)
		}
	}
}

func (g gitCall) unstage(paths []string) {
	r := g.repo()
	if len(paths) == 0 {
		r.added, r.emptied = GitAct{}, true
	}
	specs, _ := g.specs(paths)
	r.added.omitted = append(r.added.omitted, specs...)
}

func (g gitCall) commit(o options) {
	if o.Has("--dry-run --short --porcelain") {
		return
	}
	r := g.repo()
	act := r.added
	act.Staged = !r.emptied
	specs, _ := g.specs(o.Operands)
	if len(specs) > 0 && !o.Has("-i --include") {
		act = GitAct{}
		for _, spec := range specs {
			if specsMatch(r.added.Untracked, spec) {
				act.Untracked = append(act.Untracked, spec)
			}
		}
	} else {
		r.added, r.emptied = GitAct{}, true
	}
	if o.Has("-a --all") {
		specs = []string{g.top()}
	}
	act.Kind, act.Branch, act.Tracked = GitCommit, r.current(), slices.Concat(act.Tracked, specs)
	g.act(act)
	g.hooks("pre-commit commit-msg post-commit")
}

// discard records an act that puts uncommitted changes under paths back as
// git has them. A path that is named is written whether or not it has any.
func (g gitCall) discard(kind GitKind, paths []string, named, untracked bool) {
	r := g.repo()
	specs, omitted := g.specs(paths)
	act := GitAct{Kind: kind, Tracked: specs, omitted: omitted}
	if untracked {
		act.Untracked = specs
	}
	g.act(act)
	if len(specs) < len(paths)-len(omitted) {
		g.opaque("git " + string(kind))
	}
	for i, spec := range specs {
		top, w := specTop(spec), Write{FromGit: true}
		whole := spec == r.Root || spec == g.sh.dir && lex.At(paths, i) == "."
		if named && !whole && top == spec && len(omitted) == 0 {
			w.Tree = true
			g.write(spec, w, replace)
			continue
		}
		_, real := g.locate(top, follow)
		ignored := g.ignored(top)
		g.some(top, w, func(file string) bool {
			rest, _ := files.Below(real, file)
			file = filepath.Join(top, rest)
			tracked, modified := r.state(file, true)
			return act.Reaches(file, tracked) && (modified || tracked && named && !whole || !tracked && r.found && !ignored(file) && !inGitFolder(file))
		})
	}
}

// specTop returns the folder above the first wildcard of a pattern, or all of a plain path.
func specTop(spec string) string {
	if i := strings.IndexAny(spec, "*?["); i >= 0 {
		return filepath.Dir(spec[:i] + "x")
	}
	return spec
}

func inGitFolder(file string) bool { return strings.Contains(filepath.ToSlash(file)+"/", "/.git/") }

func (g gitCall) checkout(name string, o options) {
	r, target, paths := g.repo(), o.Operand(0), lex.From(o.Operands, 1)
	created := o.Value("-b -B -c -C --create --force-create --orphan")
	switch {
	case name == "switch" || created != "":
		paths = nil
	case o.Dashes >= 0:
		paths = o.Operands[o.Dashes:]
	case g.isPath(target):
		paths = o.Operands
	}
	if len(paths) > 0 {
		g.discard(GitCheckout, paths, true, false)
		return
	}
	if o.Has("-f --force --discard-changes") {
		g.discard(GitCheckout, []string{g.top()}, false, false)
	}
	old := r.current()
	g.unsettled = g.unsettled || target != ""
	switch {
	case created != "":
		g.act(GitAct{Kind: GitBranch, Branch: created})
		target = created
	case target == "":
		return
	case target == "-":
		target = cmp.Or(r.previous, Unknown)
	case o.Has("-t --track"):
		_, target, _ = strings.Cut(target, "/")
	case o.Has("-d --detach") || r.detaches(target):
		target = Unknown
	case target == "HEAD":
		return
	}
	if created == "" {
		g.act(GitAct{Kind: GitSwitch, Branch: target})
	}
	r.previous, r.branch = old, cmp.Or(target, Unknown)
}

// detaches reports whether checking out a name leaves no branch checked out.
func (r *repoState) detaches(name string) bool {
	return strings.ContainsAny(name, "~^") || strings.HasPrefix(name, "origin/") || r.found && r.Resolve("refs/tags/"+name) != ""
}

// isPath reports whether git takes the first operand of checkout for a path, and not a commit.
func (g gitCall) isPath(name string) bool {
	if r := g.repo(); r.found && name != "." && r.Resolve("refs/heads/"+name) != "" {
		return false
	}
	return name == "." || strings.HasSuffix(name, "/") || strings.Contains(name, "*") || name != "" && g.stat(name).kind != missing
}

func (g gitCall) restore(o options) {
	if o.Has("-S --staged") && len(o.Operands) > 0 {
		g.unstage(o.Operands)
	}
	if !o.Has("-S --staged") || o.Has("-W --worktree") {
		g.discard(GitCheckout, o.Operands, true, false)
	}
}

func (g gitCall) branch(o options) {
	switch {
	case o.Has("--show-current") && g.heard():
		g.emit(cmp.Or(g.repo().current(), Unknown) + "\n")
	case o.Has("-m -M --move") && len(o.Operands) == 1:
		g.repo().branch = o.Operand(0)
	case len(o.Operands) > 0 && !o.Has("-d -D --delete -l --list -a -r -m -M --move -u --set-upstream-to --unset-upstream --merged --no-merged -v"):
		g.act(GitAct{Kind: GitBranch, Branch: o.Operand(0)})
	}
}

func (g gitCall) reset(o options) {
	switch {
	case o.Has("--hard"):
		g.discard(GitReset, []string{g.top()}, false, false)
		g.unstage(nil)
	case o.Has("--soft --keep --merge"):
		g.unsettled = true
	case o.Dashes >= 0:
		g.unstage(o.Operands[o.Dashes:])
	case g.isPath(o.Operand(0)):
		g.unstage(o.Operands)
	default:
		g.unstage(lex.From(o.Operands, 1))
	}
}

func (g gitCall) stash(o options) {
	paths := o.Operands
	switch verb := o.Operand(0); {
	case o.Dashes == 0:
	case verb == "push":
		paths = paths[1:]
	case verb == "" || verb == "save":
		paths = nil
	default: // pop and apply bring content from commits
		g.unsettled = g.unsettled || !listed("list show", verb)
		return
	}
	if len(paths) == 0 {
		paths = []string{g.top()}
	}
	g.discard(GitStash, paths, false, o.Has("-u --include-untracked -a --all"))
}

func (g gitCall) clean(o options) {
	if o.Has("-n --dry-run") {
		return
	}
	r, here := g.repo(), g.sh.dir
	specs, omitted := g.specs(orHere(o.Operands))
	act := GitAct{Kind: GitClean, Untracked: specs, omitted: omitted}
	if !o.Has("-X") {
		g.act(act)
	}
	ignored, kept := g.ignored(here), named(strings.ReplaceAll(strings.Join(o.All("-e --exclude"), " "), "/", ""))
	for _, spec := range specs {
		g.some(specTop(spec), Write{Kind: Remove}, func(file string) bool {
			tracked, _ := r.state(file, false)
			return r.found && !tracked && !inGitFolder(file) && act.Reaches(file, false) &&
				!slices.ContainsFunc(strings.Split(file, slash), kept) && (o.Has("-x") || ignored(file) == o.Has("-X"))
		})
	}
}

func (g gitCall) move(name string, o options) {
	if o.Has("-n --dry-run") {
		return
	}
	specs, _ := g.specs(o.Operands)
	r := g.repo()
	if o.Has("--cached") {
		return
	}
	r.added.Tracked = append(r.added.Tracked, specs...)
	if name == "mv" {
		r.added.Untracked = append(r.added.Untracked, lex.From(specs, len(specs)-1)...)
		g.as("mv", append([]string{"--"}, o.Operands...)...)
		return
	}
	for _, path := range o.Operands {
		if spec := g.folder(path); specTop(spec) == spec {
			g.remove(path, true)
		} else {
			g.some(specTop(spec), Write{Kind: Remove}, func(file string) bool {
				tracked, _ := r.state(file, false)
				return tracked && specsMatch([]string{spec}, file)
			})
		}
	}
}

// merge runs the commands that bring content from existing commits.
func (g gitCall) merge(name string, o options) {
	g.unsettled = true
	g.hooks("post-merge post-rewrite")
	if name == "merge" && !o.Has("--abort --quit --continue") {
		g.act(GitAct{Kind: GitMerge, Branch: g.repo().current(), Source: Show(o.Operand(0))})
	}
	if listed("cherry-pick revert", name) && !o.Has("-n --no-commit --abort --quit --skip") {
		g.act(GitAct{Kind: GitCommit, Branch: g.repo().current()}) // of what other commits hold, and of nothing uncommitted
	}
	if name == "rebase" && o.Has("-x --exec") {
		g.newShell("", o.Value("-x --exec"))
	}
}
