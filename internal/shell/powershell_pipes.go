package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/shell/pwsh"
)

// store is the end of a pipeline that keeps its input from being shown.
type store struct{ file string } // empty if the input is thrown away

// wholeText is the latest output that is one item although it has several lines, as that of "Get-Content -Raw" is.
type wholeText struct{ printed, item string }

// stage is what one stage of a pipeline did.
type stage struct {
	commands span
	result   result
	native   bool // it ran a program, and so set $LASTEXITCODE
}

func (p *powerShell) pipelineOf(n *pwsh.Pipeline) result {
	if n.Background {
		p.at.background = true
		p.subshell(func() result { return p.stages(n.Stages) })
		return result{}
	}
	if len(n.Stages) == 1 {
		return p.redirectedStage(n.Stages[0])
	}
	return p.stages(n.Stages)
}

func (p *powerShell) stages(list []pwsh.Stage) result {
	// Output is worked out only as far as a later stage acts on it.
	last := len(list) - 1
	lastReader := last
	for !p.heard() && lastReader > 0 && onlyShows(list[lastReader]) {
		lastReader--
	}
	outer, before, start := p.at, p.sh.passed, len(p.e.Commands)
	done := make([]stage, len(list))
	for i, s := range list {
		first, exitCode := len(p.e.Commands), p.lookup(p.prefix+lastExitCode)
		p.stored = nil
		if i < last {
			done[i].result = p.intoPipe(i < lastReader, func() result { return p.redirectedStage(s) })
			p.at.in.from = span{start, len(p.e.Commands)}
		} else {
			done[i].result = p.redirectedStage(s)
		}
		done[i].commands, done[i].native = span{first, len(p.e.Commands)}, p.lookup(p.prefix+lastExitCode) != exitCode
	}
	p.at = outer
	p.noteFilters(done)
	return p.statusOf(done, before)
}

// onlyShows reports whether a stage can do nothing with its input but show it.
func onlyShows(s pwsh.Stage) bool {
	command, ok := s.Node.(*pwsh.Command)
	if !ok || len(s.Redirects) > 0 {
		return false
	}
	name, ok := command.Name.(*pwsh.Text)
	if !ok {
		return false
	}
	cmdlet := pwsh.Find(name.Value)
	return cmdlet != nil && (cmdlet.Does == pwsh.Passes || cmdlet.Does == pwsh.Discards ||
		listed("Select-Object Sort-Object Measure-Object Out-String Out-Host", cmdlet.Name))
}

// noteFilters tells each command of a pipeline where its output goes.
func (p *powerShell) noteFilters(done []stage) {
	programs := make([]string, len(done))
	for i, s := range done {
		programs[i] = "cat" // a block that runs no command
		if s.commands.end > s.commands.first {
			programs[i] = p.e.Commands[s.commands.end-1].Program
		}
	}
	for i, s := range done[:len(done)-1] {
		for j := s.commands.first; j < s.commands.end; j++ {
			command := &p.e.Commands[j]
			switch {
			case command.Redirected || command.Filters != nil:
			case p.stored != nil:
				command.Redirected, command.Output = true, p.stored.file
			default:
				command.Filters = programs[i+1:]
			}
		}
	}
}

// statusOf returns what a pipeline's status says. A cmdlet hands on the failure of a program before it,
// unless it stops that program early, as "Select-Object -First" does. Of several programs, only the last sets $LASTEXITCODE.
func (p *powerShell) statusOf(done []stage, before *passed) result {
	r := result{ok: done[len(done)-1].result.ok}
	for i, s := range slices.Backward(done) {
		if s.native && i < len(done)-1 {
			r.ok = allPassed(r.ok, []*passed{s.result.ok}, before)
		}
		if s.native {
			break
		}
		if slices.ContainsFunc(p.e.Commands[s.commands.first:s.commands.end], func(c Command) bool { return c.Program == "head" }) {
			p.noteExitCode(nil)
			break
		}
	}
	return r
}

// redirectedStage runs a stage under its redirections.
func (p *powerShell) redirectedStage(s pwsh.Stage) result {
	if len(s.Redirects) == 0 {
		return p.statement(s.Node)
	}
	outer, inner := p.at, p.at
	first, firstWrite, firstRead := len(p.e.Commands), len(p.e.Writes), len(p.e.Reads)
	var stdout *opened
	for _, r := range s.Redirects {
		name := p.redirectTarget(r)
		switch {
		case r.Input:
			inner.in, inner.piped = &input{file: p.abs(name), contents: p.reading(name)}, true
		case r.Output:
			stdout = p.outputTo(name, r.Append, &inner)
		default:
			p.open(name, r.Append)
		}
	}
	writes, reads := span{firstWrite, len(p.e.Writes)}, span{firstRead, len(p.e.Reads)}
	p.at = inner
	r := p.statement(s.Node)
	p.at = outer
	p.closeRedirections(first, writes, reads, stdout, inner.out)
	return r
}

func (p *powerShell) redirectTarget(r pwsh.Redirect) string {
	target := p.evaluate(r.File)
	name := target.Text()
	if name == "" || strings.EqualFold(name, "nul") {
		return "/dev/null"
	}
	names := p.paths(target, true)
	if len(names) != 1 {
		p.opaque("a redirection that may fail")
		return "/dev/null"
	}
	return names[0]
}

// output writes a value to the pipeline.
func (p *powerShell) output(o object) {
	p.pass(o.contents)
	if len(o.Items) == 0 {
		return
	}
	p.status, p.at.origins = nil, nil
	if !o.trueIfPassed {
		p.status = o.status
	}
	if len(o.Items) == 1 && strings.Contains(o.Items[0], "\n") {
		p.whole = wholeText{o.Items[0] + "\n", o.Items[0]}
	}
	p.print("printf", []string{"%s\n", o.lines()})
}

// captured returns what f writes to the pipeline.
func (p *powerShell) captured(f func() result) (object, result) {
	outer := p.at
	var out strings.Builder
	var kept outlet
	p.at.out, p.at.cheap, p.at.redirected, p.at.output, p.at.outlet = &out, false, true, "", &kept
	r := f()
	p.at = outer
	return object{Value: p.itemsIn(out.String()), contents: kept.held}, r
}

// piped returns the items that are piped into the running command.
func (p *powerShell) piped() object {
	if p.at.in == nil {
		return object{}
	}
	return object{Value: p.itemsIn(p.stdin()), contents: p.incoming()}
}

func (p *powerShell) itemsIn(text string) pwsh.Value {
	p.work += len(text) >> 8
	switch {
	case text == "":
		return pwsh.Value{}
	case text == p.whole.printed:
		return pwsh.One(p.whole.item)
	case len(text) > maxValue || strings.Count(text, "\n") > 4*maxWords:
		return pwsh.Unknown()
	}
	return pwsh.Many(strings.Split(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n"))
}

// storeIn runs f, which puts its input in a file, or if that is "" nowhere.
func (p *powerShell) storeIn(file string, f func() result) result {
	p.emit("")
	outer := p.at
	p.at.out, p.at.outlet = nil, &outlet{}
	r := f()
	p.at = outer
	p.stored = &store{}
	if path := p.abs(file); file != "" && Known(path) {
		p.stored.file = filepath.Clean(path)
	}
	return r
}
