package shell

import (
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
	outer, first := a.at, len(a.e.Commands)
	inner := outer
	var targets []Write
	stdout := -1 // in targets
	for _, r := range s.Redirs {
		fd := ""
		if r.N != nil {
			fd = r.N.Value
		}
		if r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc {
			inner.in = &input{text: a.heredoc(r)}
			continue
		}
		name := a.target(r)
		switch r.Op {
		case syntax.WordHdoc:
			inner.in = &input{text: name + "\n"}
			continue
		case syntax.RdrIn:
			inner.in = &input{file: a.abs(name)}
			continue
		case syntax.DplIn:
			continue
		case syntax.DplOut:
			if strings.Trim(name, "0123456789-") == "" {
				if fd == "" || fd == "1" {
					inner.out = nil
				}
				continue
			}
		}
		if (fd == "" || fd == "1") && r.Op != syntax.RdrInOut && name != "/dev/stdout" {
			inner.out, inner.output, stdout = nil, "", -1
			if inner.redirected = name != "/dev/stderr" && name != "/dev/tty"; !device(name) {
				inner.out, inner.cheap, inner.output, stdout = new(strings.Builder), true, a.abs(name), len(targets)
			}
		}
		if !device(name) {
			targets = append(targets, Write{Path: a.abs(name), Append: r.Op == syntax.AppOut || r.Op == syntax.AppAll})
		}
	}
	a.at = inner
	r := a.command(s.Cmd)
	writer := outer.parent
	for i := first; i < len(a.e.Commands); i++ {
		if c := &a.e.Commands[i]; c.Parent == outer.parent {
			writer = i
		}
	}
	if writer >= first && a.e.Commands[writer].Program == "exec" {
		stdout = -1 // the rest of the shell's output goes there
	}
	a.at = outer
	a.at.parent = writer
	for i, w := range targets {
		if i == stdout {
			w.Content = inner.out.String()
			w.HasContent = Known(w.Content)
		}
		a.write(w.Path, w, follow)
	}
	a.at.parent = outer.parent
	return r
}

// target expands the word of a redirection, where a pattern counts if it matches one file.
func (a *analyzer) target(r *syntax.Redirect) string {
	if r.Op == syntax.WordHdoc {
		return a.text(r.Word)
	}
	return strings.Join(a.fields([]*syntax.Word{r.Word}), " ")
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
	if text = a.body(text); r.Op == syntax.DashHdoc && len(text) < maxSource {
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
