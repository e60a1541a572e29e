package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"bailiff/internal/catalog"
	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/words"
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

func (a *analyzer) git() result {
	o := catalog.Lookup("git").BeforeSubcommand(a.current().Args)
	if len(o.Operands) == 0 {
		return result{}
	}
	g := gitCall{analyzer: a, given: a.gitEnvironment(o)}
	for _, setting := range o.All("-c") {
		key, value, _ := strings.Cut(setting, "=")
		g.given = append(g.given, git.Setting{Key: git.Key(key), Value: value})
	}
	return a.subshell(func() result {
		for _, dir := range o.All("-C") {
			a.sh.dir = a.folder(dir)
		}
		if tree := cmp.Or(o.Value("--work-tree"), a.variable("GIT_WORK_TREE")); tree != "" {
			if !files.Inside(a.folder(tree), a.sh.dir) {
				a.sh.dir = a.folder(tree)
			}
		}
		c := a.current()
		c.Args, c.Dir, c.GitSettings = o.Operands, a.knownDir(), o.All("-c")
		if o.Has("--help -h --version") {
			return result{}
		}
		return g.subcommand(o.Operands[0], o.Operands[1:])
	})
}

// gitEnvironment returns the settings that the line gives git through variables.
func (a *analyzer) gitEnvironment(o options) (given git.Config) {
	if a.sh.names == nil {
		return nil
	}
	add := func(key, value string) { given = append(given, git.Setting{Key: git.Key(key), Value: value}) }
	count, _ := strconv.Atoi(a.variable("GIT_CONFIG_COUNT"))
	for i := range min(count, 64) {
		add(a.variable("GIT_CONFIG_KEY_"+strconv.Itoa(i)), a.variable("GIT_CONFIG_VALUE_"+strconv.Itoa(i)))
	}
	for _, setting := range quotedWords(a.variable("GIT_CONFIG_PARAMETERS")) {
		key, value, _ := strings.Cut(setting, "=")
		add(key, value)
	}
	for _, setting := range o.All("--config-env") {
		key, name, _ := strings.Cut(setting, "=")
		add(key, a.variable(name))
	}
	return given
}

func (g gitCall) config() git.Config {
	r := g.repo()
	return slices.Concat(r.config(), r.settings, g.given)
}

func (g gitCall) subcommand(name string, args []string) result {
	if lex.At(args, 0) == "-h" || lex.At(args, 0) == "--help" || lex.At(args, len(args)-1) == "--help" && lex.At(args, len(args)-2) != "-m" {
		return result{}
	}
	entry := catalog.Lookup("git " + name)
	if entry.Shortened != "" {
		args = spelledOut(args, entry.Shortened)
		g.current().Args = append([]string{name}, args...)
	}
	o := entry.Style().Parse(args)
	if listed("push fetch pull clone ls-remote", name) || o.Has("--remote") || name == "remote" && o.Operand(0) == "update" {
		g.transport()
	}
	switch name {
	case "log", "show", "diff", "blame", "annotate", "cat-file":
		g.history(name, o)
		g.report(name, o)
	case "archive", "format-patch", "bundle":
		g.report(name, o)
	case "grep":
		g.search(args)
	case "rev-parse", "symbolic-ref", "ls-files":
		return g.query(name, o)
	case "push", "send-pack":
		g.push(o)
	case "subtree", "lfs", "svn", "flow", "submodule":
		return g.extension(name, o, args)
	case "add", "stage":
		g.add(o)
	case "commit":
		g.commit(o)
	case "checkout", "switch":
		g.checkout(name, o)
	case "restore":
		g.restore(o)
	case "branch":
		g.branch(o)
	case "reset":
		g.reset(o)
	case "stash":
		g.stash(o)
	case "clean":
		g.clean(o)
	case "rm", "mv":
		g.move(name, o)
	case "apply", "am":
		g.applyPatches(name, o)
	case "merge", "pull", "rebase", "cherry-pick", "revert":
		g.merge(name, o)
	case "config", "remote":
		g.configure(name, o)
	case "clone", "init", "worktree":
		g.create(name, o)
	default:
		if !entry.Question {
			return g.alias(name, args)
		}
	}
	return result{check: entry.Question}
}

// transport runs the command that the line tells git to reach a remote with.
func (g gitCall) transport() {
	line := cmp.Or(g.variable("GIT_SSH_COMMAND"), g.given.Get("core.sshcommand"), g.variable("GIT_SSH"))
	if line != "" && !strings.HasPrefix(line, "ssh") {
		g.spawn(line)
	}
}

// spelledOut returns args with each start of one of the flags replaced by the whole flag.
func spelledOut(args []string, flags words.Set) []string {
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		for flag := range flags.All() {
			if len(args[i]) > len("--x") && strings.HasPrefix(flag, args[i]) {
				args[i] = flag
				break
			}
		}
	}
	return args
}

func (g gitCall) alias(name string, args []string) result {
	alias := g.config().Get("alias." + strings.ToLower(name))
	if alias == "" || !g.spend(20*commandCost) {
		g.opaque("git " + name)
		return result{}
	}
	if code, ok := strings.CutPrefix(alias, "!"); ok {
		return g.in(g.repo().Root, func() result { return g.inTask("git "+name, code+` "$@"`, append([]string{name}, args...)...) })
	}
	words := []string{"git"}
	for _, setting := range g.given {
		words = append(words, "-c", setting.Key+"="+setting.Value)
	}
	return g.inTask("git "+name, lex.Quote(words)+" "+alias+" "+lex.Quote(args))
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
			spec = lex.Join(g.top(), rest)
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
	if !g.isLocal(g.sh.dir) {
		return
	}
	act.Command, act.Dir = g.at.parent, g.knownDir()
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

func (g gitCall) configure(name string, o options) {
	words := o.Operands
	if name == "remote" {
		if listed("add set-url", o.Operand(0)) {
			g.repo().settings = append(g.repo().settings, git.Setting{Key: "remote." + o.Operand(1) + ".url", Value: o.Operand(2)})
		}
		return
	}
	unsets := o.Has("--unset --unset-all --remove-section") || o.Operand(0) == "unset"
	if listed("set unset", o.Operand(0)) {
		words = words[1:]
	}
	if !unsets && (len(words) < 2 || o.Has("--get --get-all --get-regexp") || listed("get list", words[0])) {
		return
	}
	r := g.repo()
	r.settings = append(r.settings, git.Setting{Key: git.Key(lex.At(words, 0)), Value: lex.At(words, 1)})
	if o.Has("--global") {
		g.modify(g.tilde("~/.gitconfig"))
	}
	g.modify(o.Value("-f --file"))
}

func (g gitCall) create(name string, o options) {
	dir := o.Operand(1)
	switch {
	case name == "clone":
		dir = cmp.Or(dir, strings.TrimSuffix(lex.Base(o.Operand(0)), ".git"))
	case name == "init":
		dir = o.Operand(0)
	case o.Operand(0) == "remove":
		g.remove(dir, true)
		return
	case o.Operand(0) != "add":
		return
	case o.Has("-b -B"):
		g.act(GitAct{Kind: GitBranch, Branch: o.Value("-b -B")})
	}
	g.makeFolders(dir)
	g.unsettled = true
}

func (g gitCall) extension(name string, o options, args []string) result {
	switch verb := o.Operand(0); {
	case name == "subtree" && verb == "push":
		g.push(options{Operands: []string{o.Operand(1), "HEAD:" + o.Operand(2)}})
	case name == "svn" && verb == "dcommit", name == "lfs" && verb == "push", name == "flow" && o.Operand(1) == "publish":
		if !o.Has("-n --dry-run") {
			g.publish(Publish{Act: Push})
		}
	case name == "submodule" && verb == "foreach":
		g.sh.dir = ""
		return g.newShell("", strings.Join(leading(lex.From(args, slices.Index(args, verb)+1), "").Operands, " "))
	case verb != "status" && verb != "ls-files":
		g.opaque("git " + name)
	}
	return result{}
}

func (g gitCall) applyPatches(name string, o options) {
	if o.Has("--check --stat --numstat --summary --cached") && !o.Has("--apply") || o.Has("--abort --continue --skip --quit") {
		return
	}
	strip, _ := strconv.Atoi(cmp.Or(o.Value("-p"), "-1"))
	files := o.Operands
	if len(files) == 0 {
		files = []string{"-"}
	}
	for _, file := range files {
		text, dir := g.content(file), o.Value("--directory")
		if strings.Contains(text, "diff --git ") { // its paths start at the top
			dir = lex.Join(g.top(), dir)
		}
		if o.Has("--include --exclude") || o.Has("--reject") {
			g.opaque("git " + name)
		}
		first := len(g.e.Writes)
		g.in(dir, func() result {
			g.patch(text, strip)
			return result{}
		})
		kept := slices.DeleteFunc(g.e.Writes[first:], func(w Write) bool {
			picks := func(pattern string) bool { return lex.Match("*/"+pattern, filepath.ToSlash(w.Path)) }
			return slices.ContainsFunc(o.All("--exclude"), picks) || o.Has("--include") && !slices.ContainsFunc(o.All("--include"), picks)
		})
		g.e.Writes = g.e.Writes[:first+len(kept)]
	}
}
