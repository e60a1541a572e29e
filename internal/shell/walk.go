package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// truth is what is known of an exit status.
type truth int8

const (
	no    truth = -1
	maybe truth = 0
	yes   truth = 1
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// result is what a statement's exit status says.
type result struct {
	ok    *passed // what has succeeded if it is 0
	truth truth
	// check marks a question, such as test or grep, whose failure is as likely
	// as its success. Any other command is taken to succeed.
	check   bool
	failing bool // it leaves the shell with a status that is not 0
}

func (a *analyzer) stmts(list []*syntax.Stmt) result {
	r := result{ok: a.sh.passed, truth: yes}
	for i, s := range list {
		if a.sh.flow != running {
			break
		}
		r = a.stmt(s)
		a.sh.last = r.ok
		strict := a.sh.errexit && !a.at.tested
		if b, list := s.Cmd.(*syntax.BinaryCmd); strict && (!list || b.Op != syntax.AndStmt) {
			a.sh.passed = r.ok
		}
		if !strict && (!a.at.tested || i < len(list)-1) {
			a.stay()
		}
	}
	return r
}

// stay takes back a cd that is going to fail.
func (a *analyzer) stay() {
	if a.sh.stayed != "" {
		a.sh.dir, a.sh.stayed = a.sh.stayed, ""
	}
}

// deeper reports whether one more level may be entered; the caller then leaves it.
func (a *analyzer) deeper() bool {
	if a.nesting >= maxNesting {
		a.limit(errDeep.Error())
		return false
	}
	a.nesting++
	return true
}

func (a *analyzer) stmt(s *syntax.Stmt) result {
	if !a.deeper() {
		return result{ok: a.sh.passed}
	}
	at, before := a.at, a.sh.passed
	firstSink, firstCommand := len(a.sinks), len(a.e.Commands)
	var r result
	a.work++
	a.at.tested = at.tested || s.Negated
	if s.Background || s.Disown || s.Coprocess {
		a.at.background = true
		a.subshell(func() result { return a.redirected(s) })
	} else if s.Negated {
		r = result{truth: -a.redirected(s).truth, check: true}
	} else {
		r = a.redirected(s)
	}
	a.at = at
	if len(a.sinks) > firstSink {
		a.drainSinks(firstSink, firstCommand)
	}
	if r.ok == nil {
		r.ok = before
	}
	a.nesting--
	return r
}

func (a *analyzer) command(c syntax.Command) result {
	switch c := c.(type) {
	case *syntax.CallExpr:
		return a.simple(c)
	case *syntax.BinaryCmd:
		if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
			return a.pipeline(c)
		}
		return a.list(c)
	case *syntax.Block:
		return a.stmts(c.Stmts)
	case *syntax.Subshell:
		return a.subshell(func() result { return a.stmts(c.Stmts) })
	case *syntax.IfClause:
		return a.ifClause(c)
	case *syntax.CaseClause:
		return a.cases(a.text(c.Word), c.Items)
	case *syntax.ForClause:
		return a.forClause(c)
	case *syntax.WhileClause:
		a.while(c)
	case *syntax.FuncDecl:
		if c.Name != nil {
			a.bind(binding{name: c.Name.Value + "()", body: c.Body})
		} else {
			a.stmt(c.Body) // zsh runs one without a name at once
		}
	case *syntax.DeclClause:
		a.declare(c)
	case *syntax.TestClause:
		a.at.testing = true
		return result{truth: a.testExpr(c.X), check: true}
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return a.stmt(c.Stmt)
		}
	case *syntax.CoprocClause:
		a.at.background = true
		a.subshell(func() result { return a.stmt(c.Stmt) })
	case *syntax.ArithmCmd:
		a.arithmetic(c.X)
		return result{check: true}
	case *syntax.LetClause:
		for _, x := range c.Exprs {
			a.arithmetic(x)
		}
	}
	return result{}
}

// tested runs f where its failure does not end a shell under "set -e".
func (a *analyzer) tested(f func() result) result {
	saved := a.at.tested
	a.at.tested = true
	r := f()
	a.at.tested, a.sh.last = saved, r.ok
	return r
}

// list runs a chain of "&&" and "||", which the parser nests to the left.
func (a *analyzer) list(c *syntax.BinaryCmd) result {
	links := []*syntax.BinaryCmd{c}
	for {
		left, ok := c.X.Cmd.(*syntax.BinaryCmd)
		if !ok || left.Op != syntax.AndStmt && left.Op != syntax.OrStmt || c.X.Negated || len(c.X.Redirs) > 0 {
			break
		}
		c, links = left, append(links, left)
	}
	r := a.tested(func() result { return a.stmt(c.X) })
	for _, link := range slices.Backward(links) {
		switch {
		case a.sh.flow != running:
		case link.Op == syntax.AndStmt:
			r = a.and(r, link.Y)
		default:
			r = a.or(r, link.Y)
		}
		a.sh.last = r.ok
	}
	return r
}

func (a *analyzer) and(left result, s *syntax.Stmt) (r result) {
	if left.truth == no {
		return left
	}
	before := a.sh
	right := func() {
		a.sh.passed = left.ok
		r = a.stmt(s)
	}
	if left.truth == maybe && left.check {
		a.either(right, nil)
	} else {
		right()
		if left.truth == maybe && a.sh.flow != running { // the shell goes on if the left side fails
			a.sh = before
		}
	}
	a.sh.passed = before.passed
	r.truth, r.check = min(left.truth, r.truth), r.check || left.check && left.truth == maybe
	r.failing = r.failing && left.truth == yes
	return r
}

func (a *analyzer) or(left result, s *syntax.Stmt) (r result) {
	switch left.truth {
	case yes:
		return left
	case no:
		return a.stmt(s)
	}
	leaves := false
	stayed := a.sh.stayed
	a.either(func() {
		a.stay()
		r = a.stmt(s)
		leaves = a.sh.flow != running
	}, nil)
	a.sh.stayed = stayed
	if leaves {
		a.sh.stayed = ""
	} else if stayed != "" {
		a.opaque("a folder that may not exist")
	}
	switch {
	case leaves && r.failing:
		a.sh.passed = left.ok
		return result{ok: left.ok, truth: yes}
	case r.truth == no:
		return left
	}
	return result{ok: a.sh.passed, truth: r.truth, check: r.check}
}

// stagesOf returns the stages of a pipeline, which the parser nests to the left.
func stagesOf(c *syntax.BinaryCmd) []*syntax.Stmt {
	stages := []*syntax.Stmt{c.Y}
	for {
		left, ok := c.X.Cmd.(*syntax.BinaryCmd)
		if !ok || left.Op != syntax.Pipe && left.Op != syntax.PipeAll || len(c.X.Redirs) > 0 {
			break
		}
		c, stages = left, append(stages, left.Y)
	}
	stages = append(stages, c.X)
	slices.Reverse(stages)
	return stages
}

func (a *analyzer) pipeline(c *syntax.BinaryCmd) result {
	stages := stagesOf(c)
	last := len(stages) - 1
	// Output is worked out only as far as a later stage acts on it.
	lastReader := last
	for !a.heard() && lastReader > 0 && onlyPrints(stages[lastReader]) {
		lastReader--
	}
	outer, before, start := a.at, a.sh.passed, len(a.e.Commands)
	programs, statuses := make([]string, len(stages)), make([]*passed, len(stages))
	var r result
	for i, s := range stages {
		first := len(a.e.Commands)
		switch {
		case i < last:
			r = a.intoPipe(i < lastReader, func() result { return a.subshell(func() result { return a.stmt(s) }) })
			a.at.in.from = span{start, len(a.e.Commands)}
		case a.inZsh(): // it runs the last stage itself
			r = a.stmt(s)
		default:
			r = a.subshell(func() result { return a.stmt(s) })
		}
		for j := first; j < len(a.e.Commands); j++ {
			command := &a.e.Commands[j]
			if i < last && !command.Redirected && command.Filters == nil {
				command.Filters = programs[i+1:]
			}
			programs[i] = command.Program
		}
		statuses[i] = r.ok
	}
	a.at, a.sh.stages = outer, statuses
	if a.sh.pipefail {
		r.ok, r.truth = allPassed(r.ok, statuses[:last], before), min(r.truth, maybe)
	}
	return r
}

// intoPipe runs a stage of a pipeline, and makes its output the input of the next. heard says whether its text matters.
func (a *analyzer) intoPipe(heard bool, stage func() result) result {
	outer, pipe := a.at, &outlet{}
	var out *strings.Builder
	if heard {
		out = new(strings.Builder)
	}
	a.at.out, a.at.cheap, a.at.output, a.at.redirected, a.at.outlet = out, false, "", false, pipe
	r := stage()
	next := &input{text: Unknown, contents: pipe.held}
	if heard {
		next.text = out.String()
	}
	a.at = outer
	a.at.in, a.at.piped = next, true
	return r
}

// allPassed adds to a list the commands of other lists, as far back as the part that they share.
func allPassed(list *passed, others []*passed, shared *passed) *passed {
	for _, other := range others {
		for p := other; p != shared && p != nil; p = p.next {
			list = &passed{p.command, list}
		}
	}
	return list
}

// onlyPrints reports whether a stage of a pipeline can do nothing with its input but show it.
func onlyPrints(s *syntax.Stmt) bool {
	c, ok := s.Cmd.(*syntax.CallExpr)
	return ok && len(c.Args) > 0 && len(s.Redirs) == 0 &&
		listed("head tail grep egrep rg wc sort uniq cut tr cat less jq sed awk column nl", c.Args[0].Lit())
}
