package shell

import (
	"cmp"
	"strings"

	"bailiff/internal/shell/pwsh"
)

func (p *powerShell) statements(list []pwsh.Node) result {
	r := result{ok: p.sh.passed, truth: yes}
	for _, n := range list {
		if p.sh.flow != running {
			break
		}
		r = p.statement(n)
		p.sh.last = r.ok
		if p.sh.stayed != "" && !strings.EqualFold(p.variable(p.prefix+"erroractionpreference"), "stop") {
			p.stay()
		}
	}
	return r
}

func (p *powerShell) statement(n pwsh.Node) result {
	if !p.deeper() {
		return result{ok: p.sh.passed}
	}
	at := p.at
	p.work++
	r := p.byKind(n)
	p.at = at
	if r.ok == nil {
		r.ok = p.sh.passed
	}
	p.nesting--
	return r
}

func (p *powerShell) byKind(n pwsh.Node) result {
	switch n := n.(type) {
	case *pwsh.Pipeline:
		return p.pipelineOf(n)
	case *pwsh.Command:
		return p.commandOf(n)
	case *pwsh.Chain:
		return p.chain(n)
	case *pwsh.Assign:
		_, r := p.assignment(n)
		return r
	case *pwsh.If:
		return p.branch(p.evaluate(n.Condition), n.Then, n.Else)
	case *pwsh.ForEach:
		p.forEach(p.evaluate(n.In), n.Variable, func() { p.statements(n.Body) })
	case *pwsh.Loop:
		p.statements(n.Start)
		p.someTimes(func() { p.statements(n.Body) })
	case *pwsh.Switch:
		p.forEach(p.evaluate(n.Subject), "_", func() { p.switchCases(n) })
	case *pwsh.Try:
		return p.try(n)
	case *pwsh.Function:
		p.setVariable("function:"+n.Name, p.evaluate(n.Block))
	case *pwsh.Leave:
		return p.leave(n)
	case *pwsh.Unread:
		p.opaque(n.What)
	default:
		p.output(p.evaluate(n))
		return result{truth: yes}
	}
	return result{}
}

// chain follows && and ||. What comes after && is taken to run, as in bash.
func (p *powerShell) chain(n *pwsh.Chain) result {
	r := p.statement(n.First)
	for _, link := range n.Links {
		before := p.sh.passed
		switch {
		case p.sh.flow != running:
		case link.And:
			p.sh.passed = r.ok
			r = p.statement(link.Next)
			p.sh.passed, p.sh.flow = before, running // the script goes on if the left side fails
		default:
			r = p.otherwise(r, link.Next)
		}
	}
	return r
}

// otherwise runs what follows ||.
func (p *powerShell) otherwise(left result, next pwsh.Node) result {
	fails := false
	p.either(func() {
		p.stay()
		fails = p.statement(next).failing
	}, nil)
	if fails {
		p.sh.passed = left.ok
	}
	return result{ok: p.sh.passed}
}

// branch follows a choice, and what its condition says of earlier commands.
func (p *powerShell) branch(condition object, then, otherwise []pwsh.Node) result {
	switch condition.truth() {
	case yes:
		return p.statements(then)
	case no:
		return p.statements(otherwise)
	}
	before := p.sh.passed
	var fails [2]bool
	side := func(i int, body []pwsh.Node, succeeded bool) func() {
		return func() {
			if succeeded && condition.status != nil {
				p.sh.passed = condition.status
			}
			fails[i] = p.statements(body).failing
		}
	}
	p.either(side(0, then, condition.trueIfPassed), side(1, otherwise, !condition.trueIfPassed))
	p.sh.passed = before
	// "if ($LASTEXITCODE -ne 0) { exit 1 }" lets only a success through.
	if condition.status != nil && (condition.trueIfPassed && fails[1] || !condition.trueIfPassed && fails[0]) {
		p.sh.passed = condition.status
	}
	return result{ok: p.sh.passed}
}

// forEach runs turn with a variable set to each item.
func (p *powerShell) forEach(list object, variable string, turn func()) {
	for i, item := range list.Items {
		if i > 0 && !p.spend(1) {
			return
		}
		p.setVariable(variable, p.part(list, item))
		if !Known(item) {
			p.someTimes(turn)
			continue
		}
		turn()
		if p.leaves() {
			return
		}
	}
	if len(list.Items) == 0 {
		p.unreachedCode(func() {
			p.setVariable(variable, textObject(Unknown))
			turn()
		})
	}
}

// unreachedCode lists the commands of a loop for which there is nothing at the moment. They write nothing.
func (p *powerShell) unreachedCode(turn func()) {
	if !p.spend(1) {
		return
	}
	writes, at, sh := len(p.e.Writes), p.at, p.sh
	p.at.conditional, p.at.out = true, nil
	turn()
	p.e.Writes, p.at, p.sh = p.e.Writes[:writes], at, sh
}

// someTimes runs a loop of unknown length: once, and again if that changed what the body depends on.
func (p *powerShell) someTimes(turn func()) {
	before := p.sh
	once := func() {
		turn()
		p.leaves()
	}
	p.either(once, nil)
	if p.moved(before) && p.spend(1) {
		p.either(once, nil)
	}
}

func (p *powerShell) switchCases(n *pwsh.Switch) {
	subject, anyFits := p.variableNamed("_"), no
	for _, c := range n.Cases {
		fits := p.evaluate(c.Pattern)
		if block := p.blockOf(fits); block != nil {
			fits = p.valueOf(block.Body)
		} else {
			fits = p.operate(n.Operator, subject, fits)
		}
		anyFits = max(anyFits, fits.truth())
		p.branch(fits, c.Body, nil)
	}
	p.branch(truthObject(anyFits), nil, n.Default)
}

func (p *powerShell) try(n *pwsh.Try) result {
	outer := p.catching
	p.catching = outer || len(n.Catches) > 0
	r := p.statements(n.Body)
	p.catching = outer
	flow := p.sh.flow
	p.sh.flow = running
	for _, catch := range n.Catches {
		p.either(func() { p.statements(catch) }, nil)
	}
	if len(n.Finally) > 0 {
		last := p.statements(n.Finally)
		if flow != exited {
			r = last
		}
	}
	p.sh.flow = max(p.sh.flow, flow)
	return r
}

func (p *powerShell) leave(n *pwsh.Leave) result {
	var given object
	if n.Value != nil {
		given = p.evaluate(n.Value)
	}
	switch n.Keyword {
	case "break":
		p.sh.flow = broken
	case "continue":
		p.sh.flow = continued
	case "return":
		p.output(given)
		p.sh.flow = returned
	case "throw":
		if !p.catching {
			return p.exit("exit", "1")
		}
	default:
		p.status = nil
		if !given.trueIfPassed {
			p.status = given.status
		}
		return p.exit("exit", cmp.Or(given.Text(), "0"))
	}
	return result{}
}

// body runs the parts of a block, given what is piped into it.
func (p *powerShell) body(block *pwsh.Block, piped *object) result {
	r := p.statements(block.Body)
	if block.Process != nil && p.sh.flow == running {
		items := textObject(Unknown)
		if piped != nil {
			items = *piped
		}
		p.forEach(items, "_", func() { p.turn(block.Process) })
		r = result{}
	}
	if block.End != nil {
		r = p.statements(block.End)
	}
	return r
}

// turn runs statements for one item of a pipeline. Their "return" only ends that turn.
func (p *powerShell) turn(list []pwsh.Node) {
	p.statements(list)
	if p.sh.flow == returned {
		p.sh.flow = running
	}
}

// callBlock runs a function, a script or a script block. Unless it is called with a dot, the variables that it sets are its own.
func (p *powerShell) callBlock(block *pwsh.Block, arguments []argument, dot bool) result {
	outer := p.sh.names
	call, fits := p.bindCall(block.Signature(), arguments)
	for _, parameter := range block.Parameters {
		value, given := call.given[parameter.Name]
		if !given && parameter.Default != nil {
			value = p.evaluate(parameter.Default)
		}
		p.setVariable(parameter.Name, value)
	}
	rest := call.given["args"]
	if !fits {
		rest = listOf(nativeWords(arguments))
	}
	rest.List = true
	p.setVariable("args", rest)
	var piped *object
	if p.at.in != nil {
		items := p.piped()
		piped = &items
		p.setVariable("input", items)
	}
	in := p.at.in
	p.at.in = nil
	r := p.body(block, piped)
	p.at.in = in
	if p.sh.flow == returned {
		p.sh.flow = running
	}
	for b := p.sh.names; b != outer && b != nil && !dot && p.spend(1); b = b.next {
		if name, own := strings.CutPrefix(b.name, p.prefix); own && !p.shared[name] && name != lastExitCode {
			p.restore(outer, b.name)
		}
	}
	return r
}
