package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"bailiff/internal/shell/lex"
)

func (a *analyzer) ifClause(c *syntax.IfClause) (r result) {
	if c == nil || !a.deeper() {
		return result{}
	}
	defer func() { a.nesting-- }()
	if len(c.Cond) == 0 {
		return a.stmts(c.Then)
	}
	first, before := len(a.e.Commands), a.sh.passed
	cond := a.tested(func() result { return a.stmts(c.Cond) })
	var thenFails, elseFails bool
	then := func() {
		a.sh.passed = cond.ok
		r = a.stmts(c.Then)
		thenFails = r.failing
	}
	otherwise := func() {
		a.stay()
		r = a.ifClause(c.Else)
		elseFails = r.failing
	}
	switch cond.truth {
	case yes:
		then()
	case no:
		otherwise()
	default:
		last := len(a.e.Commands) - 1
		a.either(then, otherwise)
		r, a.sh.passed = result{}, before
		// "if ! tests; then exit 1; fi" is as good as "tests || exit 1".
		if elseFails {
			a.sh.passed = cond.ok
		} else if thenFails && last == first && len(c.Cond) == 1 && c.Cond[0].Negated {
			a.sh.passed = &passed{first, before}
		}
		r.ok = a.sh.passed
	}
	return r
}

func (a *analyzer) cases(subject string, items []*syntax.CaseItem) result {
	for i, item := range items {
		match := no
		for _, word := range item.Patterns {
			match = max(match, matches(a.pattern(word), subject))
		}
		if match == no {
			continue
		}
		arm := func() result {
			r := a.stmts(item.Stmts)
			for j := i; items[j].Op != syntax.Break && j+1 < len(items) && a.spend(1); j++ {
				r = a.stmts(items[j+1].Stmts)
			}
			return r
		}
		if match == yes {
			return arm()
		}
		if a.deeper() {
			a.either(func() { arm() }, func() { a.cases(subject, items[i+1:]) })
			a.nesting--
		}
		break
	}
	return result{}
}

func matches(pattern, subject string) truth {
	switch {
	case pattern == "*":
		return yes
	case !Known(pattern) || !Known(subject):
		return maybe
	}
	return truthOf(lex.Match(pattern, subject))
}

func (a *analyzer) forClause(c *syntax.ForClause) (r result) {
	list, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		if loop, ok := c.Loop.(*syntax.CStyleLoop); ok {
			a.arithmetic(loop.Init)
			a.arithmetic(loop.Cond)
			a.arithmetic(loop.Post)
		}
		a.repeat(nil, c.Do)
		return result{}
	}
	items := a.sh.args
	a.origins = nil
	if list.InPos.IsValid() {
		items = a.fields(list.Items)
	}
	a.at.origins = a.origins
	for i, item := range items {
		if i > 0 && !a.spend(1) {
			break
		}
		a.bind(binding{name: list.Name.Value, values: []string{item}, contents: a.quotedIn(item)})
		if !Known(item) {
			a.repeat(nil, c.Do)
			r = result{}
			continue
		}
		r = a.stmts(c.Do)
		if a.leaves() {
			break
		}
	}
	return r
}

// leaves ends one turn of a loop, and reports whether the loop ends too.
func (a *analyzer) leaves() bool {
	flow := a.sh.flow
	if flow <= broken {
		a.sh.flow = running
	}
	return flow >= broken
}

// while follows a loop turn by turn as long as it uses up its input or its arguments.
func (a *analyzer) while(c *syntax.WhileClause) {
	for {
		args, in := len(a.sh.args), a.at.in.left()
		cond := a.tested(func() result { return a.stmts(c.Cond) }).truth
		if c.Until {
			cond = -cond
		}
		if cond == no {
			return
		}
		if cond == maybe {
			a.repeat(c.Cond, c.Do)
			return
		}
		before := a.sh
		a.stmts(c.Do)
		if a.leaves() || !a.spend(1) {
			return
		}
		if len(a.sh.args) >= args && a.at.in.left() == in {
			if a.moved(before) {
				a.merge(before, before)
				a.repeat(nil, c.Do)
			}
			return
		}
	}
}

// repeat runs a loop of unknown length: once, and again if that changed what
// the body depends on, which is unknown from then on.
func (a *analyzer) repeat(cond, body []*syntax.Stmt) {
	before := a.sh
	turn := func() {
		a.stmts(body)
		a.leaves()
	}
	a.either(turn, nil)
	if a.moved(before) && a.spend(1) {
		a.either(func() {
			a.stmts(cond)
			turn()
		}, nil)
	}
}

// moved reports whether the folder or a known variable differs from what it was.
func (a *analyzer) moved(before scope) bool {
	for b := a.sh.names; b != before.names && b != nil && a.spend(1); b = b.next {
		if old := a.lookupIn(before.names, b.name); old != nil && !slices.Equal(old.values, b.values) {
			return true
		}
	}
	return a.sh.dir != before.dir
}

// simple runs a command with its assignments, or the assignments alone.
func (a *analyzer) simple(c *syntax.CallExpr) result {
	a.status, a.origins = nil, nil
	a.at.testing = len(c.Args) > 0 && listed("test [", c.Args[0].Lit())
	first := len(a.e.Commands)
	words := a.fields(c.Args)
	a.at.origins, a.at.substituted = a.origins, span{first, len(a.e.Commands)}
	if len(words) == 0 {
		r := result{}
		for _, assign := range c.Assigns {
			a.substituted = result{}
			a.assign(assign)
			r = a.substituted
		}
		return r
	}
	if len(c.Assigns) == 0 {
		return a.call(words, nil)
	}
	var env []string
	outer := a.sh.names
	for _, assign := range c.Assigns {
		a.assign(assign)
		if assign.Name != nil {
			env = append(env, assign.Name.Value+"="+a.variable(assign.Name.Value))
		}
	}
	r := a.call(words, env)
	for _, setting := range env {
		name, _, _ := strings.Cut(setting, "=")
		a.restore(outer, name)
	}
	return r
}

// restore gives name the value that it has in an earlier list of bindings.
func (a *analyzer) restore(earlier *binding, name string) {
	if b := a.lookupIn(earlier, name); b != nil {
		a.bind(*b)
	} else if name == "IFS" {
		a.set(name, defaultIFS)
	} else {
		a.set(name, Unknown)
	}
}

// call runs an alias, a function or a program.
func (a *analyzer) call(words, env []string) result {
	if len(words) > 1 && (words[0] == "--" || words[0] == "!") { // the parser leaves these after "time"
		return a.call(words[1:], env)
	}
	if a.sh.names == nil {
		return a.run(words, env)
	}
	if alias := a.variable(words[0] + "="); alias != "" && a.spend(commandCost) {
		a.set(words[0] + "=")
		defer a.set(words[0]+"=", alias)
		return a.source(alias + " " + lex.Quote(words[1:]))
	}
	f := a.lookup(words[0] + "()")
	if f == nil || f.body == nil {
		return a.run(words, env)
	}
	if a.calls[f.body] > 1 || !a.spend(commandCost) && a.calls[f.body] != 0 {
		a.opaque("the function " + words[0])
		return result{}
	}
	if a.calls == nil {
		a.calls = map[*syntax.Stmt]int{}
	}
	a.calls[f.body]++
	outer := a.sh
	a.sh.args, a.sh.locals = words[1:], nil
	r := a.stmt(f.body)
	for _, name := range a.sh.locals {
		a.restore(outer.names, name)
	}
	a.sh.args, a.sh.locals = outer.args, outer.locals
	if a.sh.flow == returned {
		a.sh.flow, r.failing = running, false
	}
	if a.work <= budget { // past it, each function is read only once
		a.calls[f.body]--
	}
	// A "return" on a path that could not be decided may have given another status.
	if returnsEarly(f.body) {
		r.truth = maybe
	}
	return r
}

func returnsEarly(body *syntax.Stmt) bool {
	block, ok := body.Cmd.(*syntax.Block)
	return !ok || len(block.Stmts) > 1
}

func (a *analyzer) assign(as *syntax.Assign) {
	if as.Name == nil || as.Naked {
		return
	}
	var values []string
	a.status, a.quoted = nil, nil
	if as.Array != nil {
		for _, element := range as.Array.Elems {
			if element.Value != nil {
				values = append(values, a.fields([]*syntax.Word{element.Value})...)
			}
		}
	} else {
		values = []string{a.text(as.Value)}
	}
	if as.Append || as.Index != nil {
		old := []string{Unknown}
		if b := a.lookup(as.Name.Value); b != nil {
			old = b.values
		}
		if as.Array != nil || as.Index != nil {
			values = append(slices.Clip(old), values...)
		} else {
			values[0] = strings.Join(old, "") + values[0]
		}
	}
	a.work += len(values) >> 5
	if len(values) > 4*maxWords || len(values) == 1 && len(values[0]) > maxValue {
		values = []string{Unknown}
	}
	held := a.quoted
	if len(held) == 0 && Known(strings.Join(values, "")) {
		held = a.at.sourced
	}
	a.bind(binding{name: as.Name.Value, values: values, array: as.Array != nil || as.Index != nil, status: a.status, contents: held})
}

func (a *analyzer) declare(c *syntax.DeclClause) {
	if len(c.Args) == 0 || len(c.Args) == 1 && c.Args[0].Name == nil && listed("-p -x", c.Args[0].Value.Lit()) {
		a.printVariables(nil)
	}
	prints := len(c.Args) > 1 && c.Args[0].Name == nil && c.Args[0].Value.Lit() == "-p"
	for _, as := range c.Args {
		if prints && as.Name != nil {
			a.printVariables([]string{as.Name.Value})
		}
		if as.Name == nil {
			if name, value, ok := strings.Cut(a.text(as.Value), "="); ok {
				a.set(name, value)
			}
			continue
		}
		a.assign(as)
		if c.Variant.Value == "local" {
			a.sh.locals = append(slices.Clip(a.sh.locals), as.Name.Value)
			if as.Naked {
				a.set(as.Name.Value)
			}
		}
	}
}

// arithmetic runs the substitutions in an expression, and forgets what it assigns to.
func (a *analyzer) arithmetic(x syntax.ArithmExpr) {
	for pending := []syntax.ArithmExpr{x}; len(pending) > 0; {
		x, pending = pending[len(pending)-1], pending[:len(pending)-1]
		var target syntax.ArithmExpr
		switch x := x.(type) {
		case *syntax.Word:
			if x.Lit() == "" {
				a.text(x)
			}
		case *syntax.ParenArithm:
			pending = append(pending, x.X)
		case *syntax.UnaryArithm:
			pending = append(pending, x.X)
			if x.Op == syntax.Inc || x.Op == syntax.Dec {
				target = x.X
			}
		case *syntax.BinaryArithm:
			pending = append(pending, x.Y, x.X)
			if listed("= += -= *= /= %= &= |= ^= <<= >>=", x.Op.String()) {
				target = x.X
			}
		}
		if name, ok := target.(*syntax.Word); ok {
			a.set(name.Lit(), Unknown)
		}
	}
}
