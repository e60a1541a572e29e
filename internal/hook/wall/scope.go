package wall

import (
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/policy"
	"bailiff/internal/policy/book"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/tree"
	"bailiff/record"
)

// withByHand starts the key of a scope that also has the rules which only forbid editing by hand.
const withByHand = "p"

// withOthers ends the key of a scope that also covers other projects. A file of the session, named after the key, lists them.
const (
	withOthers = "o"
	othersFile = "watched-"
)

// maxWatched bounds the folders that are watched for one call.
const maxWatched = 20

// A scope is the files that the after-check compares.
type scope struct {
	key     string // the same for the same rules over the same work trees
	rules   []rule.Rule
	fences  []*rule.Fence // one for each of rules
	visited []string      // the other projects that some of the rules are from
	others  []string      // work trees inside these, which have a scope of their own
}

// Protected returns the scope of a call that has ended, or nil if no rule is about files.
func Protected(s *session.Step) session.Protected {
	b, _ := load(s, nil)
	return scopeAfter(s, b).orNil()
}

// scopeAfter makes the scope again that the call's line names.
func scopeAfter(s *session.Step, own *book.Book) *scope {
	var elsewhere []*book.Book
	if strings.HasSuffix(s.Call.Watch, withOthers) {
		list, _ := files.Read(s.Path(othersFile+s.Call.Watch), 1<<20) // without it only the session's own project is compared
		for _, site := range own.Elsewhere(book.Touched{Worked: strings.Split(string(list), "\x00")}) {
			elsewhere = append(elsewhere, loadElsewhere(s, site, nil))
		}
	}
	return scopeOf(s, own, elsewhere, strings.HasPrefix(s.Call.Watch, withByHand))
}

// protectedBefore is Protected for a call that is about to run.
func protectedBefore(s *session.Step, facts policy.Facts, worked []string) session.Protected {
	byHand := slices.ContainsFunc(facts.Book.Rules, func(r rule.Rule) bool { return policy.ByHandOnly(r) && watches(s, r, true) })
	elsewhere := slices.DeleteFunc(slices.Clone(facts.Elsewhere), func(other *book.Book) bool {
		return !slices.ContainsFunc(worked, func(dir string) bool { return files.Inside(other.Project, dir) })
	})
	sc := scopeOf(s, facts.Book, elsewhere, byHand && policy.OwnCode(facts))
	if len(sc.visited) > 0 {
		_ = files.Replace(s.Path(othersFile+sc.key), []byte(strings.Join(sc.visited, "\x00"))) // see scopeAfter
	}
	return sc.orNil()
}

func (sc *scope) orNil() session.Protected {
	if len(sc.rules) == 0 {
		return nil
	}
	return sc
}

func watches(s *session.Step, r rule.Rule, byHand bool) bool {
	return r.Kind.Writes() && !r.Shadow && (byHand || !policy.ByHandOnly(r)) && !Lifts(s.Session).FreesRule(r)
}

// scopeOf covers the project, the work tree that the call starts in, and the other projects that it works in.
func scopeOf(s *session.Step, b *book.Book, elsewhere []*book.Book, byHand bool) *scope {
	sc, roots := new(scope), slices.Compact([]string{b.Project, policy.RootOf(b, s.Event.Call.Dir)})
	var key []byte
	cover := func(from *book.Book, r rule.Rule, root string) {
		sc.rules, sc.fences = append(sc.rules, r), append(sc.fences, policy.Fence(from, r, root))
		key = append(append(key, root...), r.Key()...)
	}
	for _, r := range b.Rules {
		if watches(s, r, byHand) {
			for _, root := range roots {
				cover(b, r, root)
			}
		}
	}
	for _, other := range elsewhere {
		for _, r := range other.Rules {
			if watches(s, r, false) && !r.Kind.Spec().Outside { // "only-write" there says nothing of the session's own project
				cover(other, r, other.Project)
				sc.visited = slices.Compact(append(sc.visited, other.Project))
			}
		}
	}
	sc.others = slices.DeleteFunc(slices.Clone(b.Worktrees), func(root string) bool { return slices.Contains(roots, root) })
	sc.key = record.Sum(key).String()[:8]
	if byHand {
		sc.key = withByHand + sc.key
	}
	if len(sc.visited) > 0 {
		sc.key += withOthers
	}
	return sc
}

func (sc *scope) Key() string { return sc.key }

func (sc *scope) Enters(dir string) bool {
	return !slices.Contains(sc.others, dir) && slices.ContainsFunc(sc.fences, func(f *rule.Fence) bool { return f.Enters(dir) })
}

func (sc *scope) Protects(file string) bool {
	return slices.ContainsFunc(sc.fences, func(f *rule.Fence) bool { return f.Protects(file) })
}

// Beyond gives each folder a watch of its own, so that one with too many files blinds no other rule.
func (sc *scope) Beyond(looks []tree.State) (dirs []string) {
	add := func(dir string) {
		if len(dirs) < maxWatched && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	for i, f := range sc.fences {
		for _, top := range f.Tops() {
			if _, seen := tree.Covering(looks, top); !seen && (!sc.rules[i].Kind.Spec().Outside || len(looks) > 0) {
				add(top)
			}
		}
	}
	for _, look := range looks {
		for _, gap := range look.Gaps {
			if sc.isAbout(gap.Path) && files.Lstat(gap.Path).Dir {
				add(gap.Path)
			}
		}
	}
	return dirs
}

// isAbout reports whether a rule is about a folder that a look leaves out, such as build output, which can be far larger than the project.
func (sc *scope) isAbout(dir string) bool {
	for i, f := range sc.fences {
		if !f.Enters(dir) || sc.rules[i].Kind.Spec().Outside || slices.Contains(sc.others, dir) {
			continue
		}
		if f.Names(dir) || slices.Contains(f.Tops(), dir) || strings.Contains(sc.rules[i].String(), filepath.Base(dir)+"/") {
			return true
		}
	}
	return false
}
