package shell

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/words"
)

const (
	// maxSearched is how many entries a search looks at before it is kept as a root and a filter.
	maxSearched = 8000
	// maxFound is how many results are followed one by one.
	maxFound = 500
)

// found is a path as find sees it.
type found struct {
	path string
	kind nodeKind
}

// finder evaluates find's expression for one path at a time.
type finder struct {
	args    []string
	at      int
	depth   int
	file    found
	pruned  bool
	reached func(action int, sure truth)
}

// findValues holds the tests and actions that take one word.
const findValues words.Set = "-name -iname -path -ipath -wholename -iwholename -regex -iregex -regextype -type -xtype -maxdepth -mindepth " +
	"-mtime -mmin -atime -amin -ctime -cmin -size -perm -user -group -uid -gid -links -inum -lname -samefile -fstype " +
	"-printf -fprint -fprint0 -fls"

// findArity returns how many words belong to the test or action at args[i].
func findArity(args []string, i int) int {
	switch name := args[i]; {
	case listed("-exec -execdir -ok -okdir", name):
		for j := i + 1; j < len(args); j++ {
			if args[j] == ";" || args[j] == "+" && args[j-1] == "{}" {
				return j - i
			}
		}
		return len(args) - i
	case name == "-fprintf":
		return 2
	case strings.HasPrefix(name, "-newer") || findValues.Has(name):
		return 1
	}
	return 0
}

// or reads alternatives. live says whether evaluation gets this far.
func (f *finder) or(live truth) truth {
	t := f.and(live)
	for listed("-o -or ,", lex.At(f.args, f.at)) {
		f.at++
		t = max(t, f.and(min(live, -t)))
	}
	return t
}

func (f *finder) and(live truth) truth {
	t := yes
	for f.at < len(f.args) && !listed("-o -or , )", f.args[f.at]) {
		t = min(t, f.primary(min(live, t)))
	}
	return t
}

func (f *finder) primary(live truth) truth {
	i := f.at
	if i >= len(f.args) {
		return maybe
	}
	name, value := f.args[i], lex.At(f.args, i+1)
	f.at += 1 + findArity(f.args, i)
	subject := f.file.path
	switch name {
	case "!", "-not":
		return -f.primary(live)
	case "(":
		t := f.or(live)
		f.at++
		return t
	case "-name", "-iname", "-path", "-ipath", "-wholename", "-iwholename":
		if strings.HasSuffix(name, "name") && !strings.Contains(name, "whole") {
			subject = lex.Base(subject)
		}
		if name[1] == 'i' {
			value, subject = strings.ToLower(value), strings.ToLower(subject)
		}
		return matches(value, subject)
	case "-type":
		return truthOf(strings.Contains(value, [...]string{"?", "f", "d", "l"}[f.file.kind]))
	case "-prune":
		f.pruned = f.pruned || live == yes
	case "-false":
		return no
	case "-a", "-and", "-true", "-depth", "-xdev", "-maxdepth", "-mindepth", "-follow", "-regextype":
	case "-delete", "-print", "-print0", "-exec", "-execdir", "-ok", "-okdir":
		if live != no {
			f.reached(i, live)
		}
		if name[1] == 'e' || name[1] == 'o' {
			return maybe
		}
	default:
		return maybe
	}
	return yes
}

func (a *analyzer) find(c invocation) {
	args := c.Args
	for len(args) > 0 && listed("-H -L -P -E -x -s", args[0]) {
		if args[0] == "-L" || args[0] == "-H" {
			a.opaque("find " + args[0])
		}
		args = args[1:]
	}
	n := slices.IndexFunc(append(slices.Clip(args), "-"), func(s string) bool { return strings.HasPrefix(s, "-") || s == "(" || s == "!" })
	roots, expr := orHere(args[:n]), args[n:]
	if len(expr) > maxNesting {
		a.opaque("find")
		return
	}
	var actions []int
	acts, prints := false, false
	for i := 0; i < len(expr); i += 1 + findArity(expr, i) {
		switch name := expr[i]; {
		case listed("-fprint -fprint0 -fprintf -fls", name):
			a.modify(lex.At(expr, i+1))
		case listed("-printf -ls", name):
			a.emit(Unknown)
			prints = true
		case listed("-delete -exec -execdir -ok -okdir -print -print0", name):
			actions, acts, prints = append(actions, i), acts || name[1] != 'p', true
		}
	}
	if !acts && !a.heard() {
		return
	}
	if !prints {
		expr = slices.Concat([]string{"("}, expr, []string{")", "-print"})
		actions = []int{len(expr) - 1}
	}
	hits := map[int][]string{}
	for _, root := range roots {
		a.search(root, expr, actions, hits)
	}
	for _, i := range actions {
		a.findAction(expr[i:min(i+max(findArity(expr, i), 1), len(expr))], lex.At(expr, i+findArity(expr, i)) == "+", hits[i])
	}
	a.emit("")
}

// findRoot is find's expression, with one of the folders that it starts from.
type findRoot struct {
	root               string
	expr               []string
	minDepth, maxDepth int
}

func newFindRoot(root string, expr []string) findRoot {
	limit := func(flag string, usual int) int {
		if i := slices.Index(expr, flag); i >= 0 {
			usual, _ = strconv.Atoi(lex.At(expr, i+1))
		}
		return usual
	}
	return findRoot{root, expr, limit("-mindepth", 0), limit("-maxdepth", maxPath)}
}

// visit evaluates one path, and reports whether find goes on into it.
func (s findRoot) visit(rel string, kind nodeKind, reached func(action int, sure truth)) bool {
	f := finder{args: s.expr, file: found{s.root, kind}, reached: reached}
	if rel != "" {
		f.file.path, f.depth = strings.TrimSuffix(s.root, "/")+"/"+rel, strings.Count(rel, "/")+1
	}
	if f.depth >= s.minDepth {
		f.or(yes)
	}
	return !f.pruned && f.depth < s.maxDepth
}

// reaches reports whether an action is taken on a file or, as with "rm -r", on one of
// its folders. A test that we cannot make counts only below a root that was named.
func (s findRoot) reaches(action int, rel string) bool {
	hit := false
	note := func(reached int, sure truth) {
		hit = hit || reached == action && (sure == yes || lex.Base(s.root) != ".")
	}
	for end := range len(rel) {
		if (end == 0 || rel[end] == '/') && (!s.visit(rel[:end], folder, note) || hit) {
			return hit
		}
	}
	s.visit(rel, regular, note)
	return hit
}

// search adds to hits the paths under root that reach each action.
func (a *analyzer) search(root string, expr []string, actions []int, hits map[int][]string) {
	_, top := a.locate(root, replace)
	kind := missing
	if Known(top) {
		kind = a.lstat(top).kind
	}
	if kind == missing && a.settled() && Known(top) {
		return
	}
	s := newFindRoot(root, expr)
	own, count, doubtful := map[int][]string{}, 0, false
	each := func(rel string, kind nodeKind) bool {
		return a.spend(len(expr)>>2) && s.visit(rel, kind, func(action int, sure truth) {
			if sure == maybe { // after a test that we cannot make, such as -mtime
				doubtful = true
				return
			}
			own[action] = append(own[action], strings.TrimSuffix(lex.Join(root, rel), slash))
			count++
		})
	}
	whole := kind != missing && (!each("", kind) || kind != folder || a.walk(root, maxSearched, each))
	if doubtful || !a.settled() {
		a.opaque("find")
	}
	for _, action := range actions {
		if whole && count <= maxFound && !doubtful {
			hits[action] = append(hits[action], own[action]...)
		} else {
			hits[action] = append(hits[action], a.deferSearch(root, func(rel string) bool { return s.reaches(action, rel) }))
		}
	}
}

// deferSearch returns a name that stands for the files under root that pick
// will choose, given their paths from there.
func (a *analyzer) deferSearch(root string, pick func(rel string) bool) string {
	if a.searches == nil {
		a.searches = map[string]func(string) bool{}
	}
	name := strings.TrimSuffix(root, "/") + "/" + strings.Repeat(Unknown, len(a.searches)%64+2)
	_, top := a.locate(root, follow)
	a.searches[name] = func(file string) bool {
		rest, _ := files.Below(top, file)
		return rest != "" && pick(filepath.ToSlash(rest))
	}
	return name
}

func (a *analyzer) findAction(action []string, together bool, paths []string) {
	switch name, command := action[0], action[1:]; {
	case name == "-delete":
		for _, path := range slices.Backward(paths) {
			a.remove(path, false)
		}
	case name == "-print" || name == "-print0":
		a.emitLines(paths, name == "-print0")
	case len(paths) == 0:
		a.unreached(substituted(command, "{}", Unknown))
	case together && len(paths) > 0 && len(command) > 0 && name == "-exec":
		a.runEach(slices.Concat(command[:len(command)-1], paths))
	default:
		for i, path := range paths {
			if i > 0 && !a.spend(1) {
				return
			}
			dir := ""
			if strings.HasSuffix(name, "dir") && Known(path) {
				dir, path = filepath.Dir(path), "./"+lex.Base(path)
			}
			a.in(dir, func() result { return a.runEach(substituted(command, "{}", path)) })
		}
	}
}

func (a *analyzer) emitLines(lines []string, zero bool) {
	end := "\n"
	if zero {
		end = lex.Separator
	}
	for _, line := range lines {
		a.emit(line + end)
	}
	a.emit("")
}

// runEach runs one of the commands that a search makes, which gets no input of its own.
func (a *analyzer) runEach(words []string) result {
	in := a.at.in
	a.at.in = nil
	r := a.wrap(words)
	a.at.in = in
	return r
}

// unreached lists a command for which a search finds nothing at the moment.
// It is still what the line asks to run, but it writes nothing.
func (a *analyzer) unreached(words []string) {
	writes, at := len(a.e.Writes), a.at
	a.at.conditional, a.at.out = true, nil
	a.runEach(words)
	a.e.Writes, a.at = a.e.Writes[:writes], at
}

func substituted(words []string, old, with string) []string {
	words = slices.Clone(words)
	for i, word := range words {
		if len(word)*len(with) < maxValue {
			words[i] = strings.ReplaceAll(word, old, with)
		}
	}
	return words
}
