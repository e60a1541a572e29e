package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"bailiff/internal/sys/git"
)

// repoState is a repository as the line has left it so far.
type repoState struct {
	git.Repo
	from     string // the folder that it was looked for from
	found    bool
	branch   string // if the line has switched; Unknown for a detached HEAD
	previous string
	settings git.Config // set by the line
	added    GitAct     // what the line has staged
	emptied  bool       // what was staged before the line no longer is
	config   func() git.Config
	index    func() git.Index
}

// repo returns the repository of the working folder.
func (a *analyzer) repo() *repoState {
	for _, r := range a.repos {
		if r.from == a.sh.dir {
			return r
		}
	}
	r := &repoState{from: a.sh.dir}
	if a.onDisk && Known(a.sh.dir) && a.spend(4*diskCost) {
		r.Repo, r.found = git.Find(a.sh.dir)
	}
	for _, other := range a.repos {
		if r.found && other.Root == r.Root {
			return other
		}
	}
	home := ""
	if a.onDisk {
		home = a.Home
	}
	r.config = sync.OnceValue(func() git.Config { return r.Config(home) })
	r.index = sync.OnceValue(func() (index git.Index) {
		if r.found {
			index, _ = r.Index() // if it cannot be read, the after-check remains
		}
		return index
	})
	if len(a.repos) < 64 {
		a.repos = append(a.repos, r)
	}
	return r
}

// current returns the branch that is checked out, or "".
func (r *repoState) current() string {
	if r.branch == "" && r.found {
		r.branch = cmp.Or(r.Branch(), Unknown)
	}
	if !Known(r.branch) {
		return ""
	}
	return r.branch
}

// ignored returns a test for whether git ignores a file under dir. It reads nothing until asked.
func (a *analyzer) ignored(dir string) func(file string) bool {
	load := sync.OnceValues(func() (git.Repo, *git.Ignore) {
		if repo, ok := git.Find(dir); ok {
			return repo, repo.Ignore()
		}
		return git.Repo{}, nil
	})
	return func(file string) bool {
		if !a.onDisk {
			return false
		}
		repo, ignore := load()
		name, inside := repo.Rel(file)
		return inside && ignore.Match(name)
	}
}

// gitCall is one run of git.
type gitCall struct {
	*analyzer
	given git.Config // with -c
}

func (a *analyzer) git(args []string) result {
	o := leading(args, "-C -c --git-dir --work-tree --namespace --config-env")
	if len(o.operands) == 0 {
		return result{}
	}
	g := gitCall{analyzer: a}
	for _, setting := range o.all("-c") {
		key, value, _ := strings.Cut(setting, "=")
		g.given = append(g.given, git.Setting{Key: git.Key(key), Value: value})
	}
	return a.subshell(func() result {
		for _, dir := range o.all("-C") {
			a.sh.dir = a.folder(dir)
		}
		if tree := cmp.Or(o.value("--work-tree"), a.variable("GIT_WORK_TREE")); tree != "" {
			if _, inside := within(a.folder(tree), a.sh.dir); !inside {
				a.sh.dir = a.folder(tree)
			}
		}
		c := a.current()
		c.Args, c.Dir = o.operands, ""
		if Known(a.sh.dir) {
			c.Dir = a.sh.dir
		}
		if o.has("--help -h --version") {
			return result{}
		}
		return g.subcommand(o.operands[0], o.operands[1:])
	})
}

func (g gitCall) config() git.Config {
	r := g.repo()
	return slices.Concat(r.config(), r.settings, g.given)
}

func (g gitCall) subcommand(name string, args []string) result {
	if at(args, 0) == "-h" || at(args, 0) == "--help" || at(args, len(args)-1) == "--help" && at(args, len(args)-2) != "-m" {
		return result{}
	}
	switch name {
	case "status", "blame", "annotate", "shortlog", "describe", "ls-tree", "ls-remote", "cat-file", "rev-list", "show-ref", "show-branch", "for-each-ref", "reflog",
		"merge-base", "merge-tree", "name-rev", "cherry", "range-diff", "check-ignore", "check-attr", "count-objects", "fsck", "help", "version", "var", "whatchanged",
		"verify-commit", "verify-tag", "diff-tree", "diff-index", "diff-files", "hash-object", "write-tree", "commit-tree", "update-ref", "update-index",
		"fetch", "tag", "notes", "gc", "prune", "repack", "maintenance":
		return result{check: true}
	case "log", "show", "diff", "archive", "format-patch", "bundle":
		g.report(name, args)
		return result{check: true}
	case "rev-parse", "symbolic-ref", "ls-files", "grep":
		return g.query(name, args)
	case "push", "send-pack":
		g.push(args)
	case "subtree", "lfs", "svn", "flow", "submodule":
		return g.extension(name, args)
	case "add", "stage":
		g.add(args)
	case "commit":
		g.commit(args)
	case "checkout", "switch":
		g.checkout(name, args)
	case "restore":
		g.restore(args)
	case "branch":
		g.branch(args)
	case "reset":
		g.reset(args)
	case "stash":
		g.stash(args)
	case "clean":
		g.clean(args)
	case "rm", "mv":
		g.move(name, args)
	case "apply", "am":
		g.applyPatches(name, args)
	case "merge", "pull", "rebase", "cherry-pick", "revert":
		g.merge(name, args)
	case "config", "remote":
		g.configure(name, args)
	case "clone", "init", "worktree":
		g.create(name, args)
	case "bisect", "filter-branch", "filter-repo", "sparse-checkout", "checkout-index", "read-tree", "merge-file", "mergetool", "difftool":
		g.opaque("git " + name)
	default:
		return g.alias(name, args)
	}
	return result{}
}

func (g gitCall) alias(name string, args []string) result {
	alias := g.config().Get("alias." + strings.ToLower(name))
	if alias == "" || !g.spend(20*commandCost) {
		g.opaque("git " + name)
		return result{}
	}
	if code, ok := strings.CutPrefix(alias, "!"); ok {
		return g.in(g.repo().Root, func() result { return g.newShell("git "+name, code+` "$@"`, append([]string{name}, args...)...) })
	}
	words := []string{"git"}
	for _, setting := range g.given {
		words = append(words, "-c", setting.Key+"="+setting.Value)
	}
	return g.newShell("git "+name, quote(words)+" "+alias+" "+quote(args))
}

// report runs the commands that only read, unless told where to write.
func (g gitCall) report(name string, args []string) {
	values := "--output"
	if name == "archive" || name == "format-patch" {
		values += " -o --output-directory"
	}
	switch o := (flagStyle{values: values, words: true}).parse(args); {
	case name == "bundle" && o.operand(0) == "create":
		g.modify(o.operand(1))
	case name == "format-patch" && !o.has("--stdout --output"):
		g.modify(join(cmp.Or(o.value("-o --output-directory"), "."), Unknown+".patch"))
	case o.has("--name-only") && o.dashes >= 0 && o.dashes == len(o.operands)-1 && g.heard() && g.isFolder(o.operands[o.dashes]):
		g.emit(join(o.operands[o.dashes], Unknown) + "\n")
	default:
		g.modify(o.value("--output -o"))
	}
}

// query works out the answers that scripts build paths and branch names from.
func (g gitCall) query(name string, args []string) result {
	if !g.heard() {
		return result{check: true}
	}
	r, o := g.repo(), flags(args, "-e")
	switch {
	case !r.found:
	case o.has("--show-toplevel"):
		g.emit(filepath.ToSlash(r.Root) + "\n")
		return result{truth: yes}
	case o.has("--git-dir --absolute-git-dir"):
		g.emit(filepath.ToSlash(r.Dir) + "\n")
		return result{truth: yes}
	case o.has("--abbrev-ref --short") && (name == "symbolic-ref" || o.has("--abbrev-ref")) && o.operand(0) == "HEAD" && r.current() != "":
		g.emit(r.current() + "\n")
		return result{truth: yes}
	case name == "grep":
		g.grep("rg", args)
	case name == "ls-files" && !o.has("-s --stage -t -v"):
		tracked := !o.has("-o --others") || o.has("-c --cached")
		specs, omitted := g.specs(orHere(o.operands))
		listedFile := func(file string) bool { return specsMatch(specs, file) && !specsMatch(omitted, file) }
		var lines []string
		if index := r.index(); tracked && !o.has("-m --modified -d --deleted -o --others") && len(index) < maxSearched && g.spend(len(index)) {
			for _, e := range index {
				if file := filepath.Join(r.Root, e.Path); listedFile(file) {
					rel, _ := filepath.Rel(g.sh.dir, file) // both are absolute
					lines = append(lines, filepath.ToSlash(rel))
				}
			}
			if len(lines) <= maxFound {
				g.emitLines(lines, o.has("-z"))
				break
			}
		}
		dir, ignored := g.sh.dir, g.ignored(g.sh.dir)
		g.emitLines([]string{g.deferSearch(".", func(rel string) bool {
			file := filepath.Join(dir, rel)
			isTracked, modified := r.state(file, o.has("-m --modified -d --deleted"))
			return listedFile(file) && (isTracked && (modified || tracked && !o.has("-m --modified -d --deleted")) ||
				!isTracked && o.has("-o --others") && (!o.has("--exclude-standard") || ignored(file) == o.has("-i --ignored")))
		})}, o.has("-z"))
	}
	return result{check: true}
}

// state reports whether file is tracked and, if asked, whether it differs from the index.
func (r *repoState) state(file string, compare bool) (tracked, modified bool) {
	name, _ := r.Rel(file)
	e, tracked := r.index().Find(name)
	return tracked, tracked && compare && r.Modified(e)
}

// specs makes git's path patterns absolute, and sets apart those that exclude.
func (g gitCall) specs(given []string) (specs, omitted []string) {
	for _, spec := range given {
		list := &specs
		for _, magic := range [...]string{":!", ":^", ":(exclude)"} {
			if rest, ok := strings.CutPrefix(spec, magic); ok {
				spec, list = rest, &omitted
			}
		}
		if rest, ok := strings.CutPrefix(spec, ":/"); ok {
			spec = join(g.top(), rest)
		}
		if path := g.folder(strings.TrimPrefix(spec, ":(glob)")); path != "" {
			*list = append(*list, path)
		}
	}
	if len(specs) == 0 && len(omitted) > 0 {
		specs = []string{g.sh.dir}
	}
	return specs, omitted
}

// top returns the top of the work tree, as far as it is known.
func (g gitCall) top() string { return cmp.Or(g.repo().Root, g.sh.dir, Unknown) }

func (g gitCall) act(act GitAct) {
	act.Command = g.at.parent
	if Known(g.sh.dir) {
		act.Dir = g.sh.dir
	}
	if !Known(act.Branch) {
		act.Branch = ""
	}
	act.written = slices.Clip(g.e.Writes)
	g.e.Git = append(g.e.Git, act)
}

// hooks notes that git may run one of the repository's hooks.
func (g gitCall) hooks(names string) {
	r := g.repo()
	active := !r.found || g.config().Get("core.hookspath") != ""
	for name := range strings.FieldsSeq(names) {
		active = active || g.stat(filepath.Join(r.Common, "hooks", name)).kind != missing
	}
	if active {
		g.opaque("git's hooks")
	}
}

func (g gitCall) configure(name string, args []string) {
	o := flags(args, "-f --file -t -m")
	words := o.operands
	if name == "remote" {
		if listed("add set-url", o.operand(0)) {
			g.repo().settings = append(g.repo().settings, git.Setting{Key: "remote." + o.operand(1) + ".url", Value: o.operand(2)})
		}
		return
	}
	unsets := o.has("--unset --unset-all --remove-section") || o.operand(0) == "unset"
	if listed("set unset", o.operand(0)) {
		words = words[1:]
	}
	if !unsets && (len(words) < 2 || o.has("--get --get-all --get-regexp") || listed("get list", words[0])) {
		return
	}
	r := g.repo()
	r.settings = append(r.settings, git.Setting{Key: git.Key(at(words, 0)), Value: at(words, 1)})
	if o.has("--global") {
		g.modify(g.tilde("~/.gitconfig"))
	}
	g.modify(o.value("-f --file"))
}

func (g gitCall) create(name string, args []string) {
	o := flags(args, "-b -B --branch -o --origin --depth -c --config --reference --template --filter -j --reason")
	dir := o.operand(1)
	switch {
	case name == "clone":
		dir = cmp.Or(dir, strings.TrimSuffix(base(o.operand(0)), ".git"))
	case name == "init":
		dir = o.operand(0)
	case o.operand(0) == "remove":
		g.remove(dir, true)
		return
	case o.operand(0) != "add":
		return
	case o.has("-b -B"):
		g.act(GitAct{Kind: GitBranch, Branch: o.value("-b -B")})
	}
	g.makeFolders(dir)
	g.unsettled = true
}

func (g gitCall) extension(name string, args []string) result {
	o := flags(args, "-P --prefix -m")
	switch verb := o.operand(0); {
	case name == "subtree" && verb == "push":
		g.push([]string{o.operand(1), "HEAD:" + o.operand(2)})
	case name == "svn" && verb == "dcommit", name == "lfs" && verb == "push", name == "flow" && o.operand(1) == "publish":
		if !o.has("-n --dry-run") {
			g.publish(Publish{Act: Push})
		}
	case name == "submodule" && verb == "foreach":
		g.sh.dir = ""
		return g.newShell("", strings.Join(leading(from(args, slices.Index(args, verb)+1), "").operands, " "))
	case verb != "status" && verb != "ls-files":
		g.opaque("git " + name)
	}
	return result{}
}

func (g gitCall) applyPatches(name string, args []string) {
	o := flags(args, "-p -C --directory --include --exclude --whitespace")
	if o.has("--check --stat --numstat --summary --cached") && !o.has("--apply") || o.has("--abort --continue --skip --quit") {
		return
	}
	strip, _ := strconv.Atoi(cmp.Or(o.value("-p"), "-1"))
	files := o.operands
	if len(files) == 0 {
		files = []string{"-"}
	}
	for _, file := range files {
		text, dir := g.content(file), o.value("--directory")
		if strings.Contains(text, "diff --git ") { // its paths start at the top
			dir = join(g.top(), dir)
		}
		if o.has("--include --exclude") || o.has("--reject") {
			g.opaque("git " + name)
		}
		first := len(g.e.Writes)
		g.in(dir, func() result { g.patch(text, strip); return result{} })
		kept := slices.DeleteFunc(g.e.Writes[first:], func(w Write) bool {
			picks := func(pattern string) bool { return wildcard("*/"+pattern, filepath.ToSlash(w.Path)) }
			return slices.ContainsFunc(o.all("--exclude"), picks) || o.has("--include") && !slices.ContainsFunc(o.all("--include"), picks)
		})
		g.e.Writes = g.e.Writes[:first+len(kept)]
	}
}
