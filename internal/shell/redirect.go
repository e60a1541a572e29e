package shell

import (
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// input is a command's standard input.
type input struct {
	text string
	file string // not read yet
}

func (in *input) left() int {
	if in == nil {
		return 0
	}
	return len(in.text) + len(in.file)
}

// stdin returns what is left of the running command's input.
func (a *analyzer) stdin() string {
	in := a.at.in
	if in == nil {
		return Unknown
	}
	if in.file != "" {
		in.text, in.file = a.content(in.file), ""
	}
	return in.text
}

// redirected runs a statement's command under its redirections.
func (a *analyzer) redirected(s *syntax.Stmt) result {
	if len(s.Redirs) == 0 {
		return a.command(s.Cmd)
	}
	outer, first, firstWrite := a.at, len(a.e.Commands), len(a.e.Writes)
	inner := outer
	var stdout *opened
	for _, r := range s.Redirs {
		fd := "1"
		if r.N != nil {
			fd = r.N.Value
		}
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			inner.in = &input{text: a.heredoc(r)}
			continue
		case syntax.WordHdoc:
			inner.in = &input{text: a.text(r.Word) + "\n"}
			continue
		}
		name := a.target(r)
		switch {
		case r.Op == syntax.RdrIn:
			inner.in = &input{file: a.abs(name)}
		case r.Op == syntax.DplIn || name == "/dev/stdout":
		case r.Op == syntax.DplOut && strings.Trim(name, "0123456789-") == "":
			if fd == "1" {
				inner.out = nil
			}
		case fd != "1" || r.Op == syntax.RdrInOut:
			a.open(name, r.Op)
		default:
			inner.out, inner.output, inner.redirected = nil, "", name != "/dev/stderr" && name != "/dev/tty"
			stdout = a.open(name, r.Op)
			if stdout != nil {
				inner.out, inner.cheap, inner.output = new(strings.Builder), true, a.abs(name)
			}
		}
	}
	a.at = inner
	endWrite := len(a.e.Writes)
	r := a.command(s.Cmd)
	a.at = outer
	for i := first; i < len(a.e.Commands) && firstWrite < endWrite; i++ {
		if c := a.e.Commands[i]; c.Parent == outer.parent {
			for j := firstWrite; j < endWrite; j++ {
				a.e.Writes[j].Command = i
			}
			if c.Program == "exec" {
				stdout = nil // the rest of the shell's output goes there too
			}
		}
	}
	if stdout != nil && Known(inner.out.String()) {
		w := &a.e.Writes[stdout.write]
		w.Content, w.HasContent = inner.out.String(), true
		if a.nodes[w.Real].kind == regular {
			a.apply(*w, stdout.old)
		}
	}
	return r
}

// opened is a file that a redirection has opened, whose content is known only once the command has run.
type opened struct {
	write int // index in Writes
	old   node
}

func (a *analyzer) open(name string, op syntax.RedirOperator) *opened {
	if device(name) {
		return nil
	}
	o := opened{len(a.e.Writes), a.stat(name)}
	if o.old.kind == folder || a.settled() && !a.isFolder(filepath.Dir(name)) {
		a.opaque("a redirection that may fail")
	}
	a.write(name, Write{Append: op == syntax.AppOut || op == syntax.AppAll}, follow)
	if len(a.e.Writes) == o.write {
		return nil
	}
	return &o
}

// target expands the word of a redirection, where a pattern counts if it matches one file.
func (a *analyzer) target(r *syntax.Redirect) string {
	names := a.fields([]*syntax.Word{r.Word})
	if len(names) != 1 {
		a.opaque("a redirection that may fail")
	}
	return at(names, 0)
}

func (a *analyzer) heredoc(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	var text string
	if tag := r.Word.Lit(); tag == "" || strings.Contains(tag, `\`) {
		text = strings.ReplaceAll(r.Hdoc.Lit(), unknownVariable, Unknown)
	} else {
		x := expansion{a: a, document: true}
		x.parts(r.Hdoc.Parts, true)
		text = string(x.value)
	}
	text = a.body(text)
	if r.Op == syntax.DashHdoc && len(text) < maxSource {
		var b strings.Builder
		for line := range strings.Lines(text) {
			b.WriteString(strings.TrimLeft(line, "\t"))
		}
		text = b.String()
	}
	return text
}

// device reports whether a write to name changes no file.
func device(name string) bool {
	return name == "" || strings.HasPrefix(name, "/dev/") && !strings.HasPrefix(name, "/dev/shm/") && !strings.Contains(name, "..")
}
