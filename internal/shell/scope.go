package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"bailiff/internal/launcher"
)

// scope is the state of one shell. Its lists are never changed in place, so a
// copy of the struct is a subshell.
type scope struct {
	dialect launcher.Dialect // anything but zsh is read as bash
	dir     string           // empty if unknown
	stayed  string           // where the shell really is, after a cd that is going to fail
	folders []string
	names   *binding
	locals  []string
	zero    string   // $0
	args    []string // $1 and on
	flow    flow

	passed *passed   // what must have succeeded to get here
	last   *passed   // what $? speaks for
	stages []*passed // and $PIPESTATUS

	errexit, nounset, pipefail, globstar, nullglob, dotglob bool
	shWordSplit                                             bool // zsh splits the values of variables, as other shells do
}

// flow says why the statements that follow are skipped.
type flow uint8

const (
	running flow = iota
	continued
	broken
	returned
	exited
)

// binding is a variable, or under the name "f()" a function, or under "f=" an alias.
type binding struct {
	name     string
	values   []string // one, unless it is an array; none if it is unset
	array    bool
	body     *syntax.Stmt
	status   *passed  // set if it holds an exit status
	contents contents // what it holds of files
	next     *binding
}

func (a *analyzer) lookup(name string) *binding { return a.lookupIn(a.sh.names, name) }

func (a *analyzer) lookupIn(b *binding, name string) *binding {
	steps := 0
	for ; b != nil && b.name != name; b = b.next {
		steps++
		if steps > 256 && a.work > budget {
			return nil
		}
	}
	a.work += steps >> 7
	return b
}

func (a *analyzer) bind(b binding) {
	b.next = a.sh.names
	a.sh.names = &b
}

func (a *analyzer) set(name string, values ...string) { a.bind(binding{name: name, values: values}) }

// variable returns what the line has set name to, or "".
func (a *analyzer) variable(name string) string {
	if b := a.lookup(name); b != nil && len(b.values) > 0 {
		return b.values[0]
	}
	return ""
}

// subshell runs f, and then undoes what it did to the shell.
func (a *analyzer) subshell(f func() result) result {
	saved := a.sh
	r := f()
	a.sh = saved
	r.failing = false
	return r
}

// either runs both sides of a choice that cannot be decided, and keeps only
// what is true after each. The second may be nil.
func (a *analyzer) either(first, second func()) {
	before, at := a.sh, a.at
	printed := 0
	if at.out != nil {
		printed = at.out.Len()
	}
	a.at.conditional = true
	first()
	one := a.sh
	a.sh = before
	if second != nil {
		second()
	}
	a.at = at
	if at.out != nil && at.out.Len() > printed {
		certain := at.out.String()[:printed]
		at.out.Reset()
		at.out.WriteString(certain + Unknown)
		a.work += printed >> 10
	}
	switch other := a.sh; {
	case one.flow != running && other.flow != running:
		a.sh.flow = min(one.flow, other.flow)
	case other.flow != running:
		a.sh = one
	case one.flow == running:
		a.merge(before, one)
	}
}

// merge makes unknown whatever differs between the current scope and other, both grown from base.
func (a *analyzer) merge(base, other scope) {
	own := a.sh.names
	a.sh.names, a.sh.passed = base.names, base.passed
	if other.dir != a.sh.dir {
		a.sh.dir = ""
	}
	if !slices.Equal(other.args, a.sh.args) {
		a.sh.args = []string{Unknown}
	}
	for _, list := range [...]*binding{own, other.names} {
		for b := list; b != base.names && b != nil && a.spend(1); b = b.next {
			x, y := a.lookupIn(own, b.name), a.lookupIn(other.names, b.name)
			switch {
			case b.body != nil:
				a.bind(*b)
			case x != nil && y != nil && slices.Equal(x.values, y.values):
				a.bind(*x)
			default:
				a.set(b.name, Unknown)
			}
		}
	}
}

// in runs f with dir as the working folder, if one is given.
func (a *analyzer) in(dir string, f func() result) result {
	if dir == "" {
		return f()
	}
	saved := a.sh.dir
	a.sh.dir = a.folder(dir)
	r := f()
	a.sh.dir = saved
	return r
}
