package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"bailiff/internal/shell/lex"
)

// input is a command's standard input.
type input struct {
	text     string
	file     string // not read yet
	contents contents
	from     span // the commands that print it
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
	outer, inner := a.at, a.at
	first, firstWrite, firstRead := len(a.e.Commands), len(a.e.Writes), len(a.e.Reads)
	var stdout *opened
	for _, r := range s.Redirs {
		if in := a.inputOf(r); in != nil {
			inner.in, inner.piped = in, true
		} else {
			stdout = a.redirectOutput(r, &inner, stdout)
		}
	}
	writes, reads := span{firstWrite, len(a.e.Writes)}, span{firstRead, len(a.e.Reads)}
	a.at = inner
	r := a.command(s.Cmd)
	a.at = outer
	a.closeRedirections(first, writes, reads, stdout, inner.out)
	return r
}

// closeRedirections completes the writes and reads of a statement's redirections, once its commands, from first on, have printed out.
func (a *analyzer) closeRedirections(first int, writes, reads span, stdout *opened, out *strings.Builder) {
	// The files were opened before it was known for which command.
	for i := len(a.e.Commands) - 1; i >= first; i-- {
		if c := a.e.Commands[i]; c.Parent == a.at.parent {
			a.credit(i, a.e.Writes[writes.first:writes.end], a.e.Reads[reads.first:reads.end])
			if c.Program == "exec" {
				stdout = nil // the rest of the shell's output goes there too
			}
			break
		}
	}
	if stdout != nil && Known(out.String()) {
		w := &a.e.Writes[stdout.write]
		w.Content, w.HasContent = out.String(), true
		if a.nodes[w.Real].kind == regular {
			a.apply(*w, stdout.old)
		}
	}
}

// credit names the command that writes and reads belong to, unless they have one of their own.
func (a *analyzer) credit(command int, writes []Write, reads []Read) {
	for i := range writes {
		if writes[i].Command == a.at.parent {
			writes[i].Command = command
		}
	}
	for i := range reads {
		if reads[i].Command == a.at.parent {
			reads[i].Command = command
		}
	}
}

// inputOf returns the input that a redirection gives, or nil if it is another kind.
func (a *analyzer) inputOf(r *syntax.Redirect) *input {
	a.quoted = nil
	first := len(a.e.Commands)
	var in input
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		in.text = a.heredoc(r)
		in.contents = a.quoted
	case syntax.WordHdoc:
		in.text = a.text(r.Word) + "\n"
		in.contents = a.quoted
	case syntax.RdrIn:
		name := a.target(r)
		in.file, in.contents = a.abs(name), a.reading(name)
	default:
		return nil
	}
	in.from = span{first, len(a.e.Commands)}
	return &in
}

// redirectOutput applies a redirection to a frame, and returns the file that the standard output then goes to.
func (a *analyzer) redirectOutput(r *syntax.Redirect, f *frame, stdout *opened) *opened {
	isStdout := r.N == nil || r.N.Value == "1"
	switch name := a.target(r); {
	case r.Op == syntax.DplIn || name == "/dev/stdout":
	case r.Op == syntax.DplOut && strings.Trim(name, "0123456789-") == "":
		if isStdout {
			f.out, f.outlet = nil, nil
			return nil
		}
	case !isStdout || r.Op == syntax.RdrInOut:
		a.open(name, strings.Contains(r.Op.String(), ">>"))
	default:
		return a.outputTo(name, strings.Contains(r.Op.String(), ">>"), f)
	}
	return stdout
}

// outputTo sends a frame's standard output to a file, and returns that file unless it is a device.
func (a *analyzer) outputTo(name string, appends bool, f *frame) *opened {
	if s := a.sinkNamed(name); s != nil {
		f.out, f.cheap, f.output, f.outlet, f.redirected = &s.text, false, "", &s.pipe, true
		return nil
	}
	f.out, f.output, f.outlet = nil, "", outletTo(name)
	f.redirected = f.outlet != nil
	stdout := a.open(name, appends)
	if stdout != nil {
		f.out, f.cheap, f.output = new(strings.Builder), true, a.abs(name)
	}
	if f.redirected {
		f.outlet.file = a.abs(name)
	}
	return stdout
}

// outletTo returns the kind of outlet that a redirection to name makes.
func outletTo(name string) *outlet {
	switch {
	case name == "/dev/stderr" || name == "/dev/tty":
		return nil
	case strings.HasPrefix(name, "/dev/tcp/") || strings.HasPrefix(name, "/dev/udp/"):
		return &outlet{to: Sent}
	case device(name):
		return &outlet{to: Used}
	}
	return &outlet{to: Copied}
}

// opened is a file that a redirection has opened, whose content is known only once the command has run.
type opened struct {
	write int // index in Writes
	old   node
}

func (a *analyzer) open(name string, appends bool) *opened {
	if device(name) && !diskDevice(name) {
		return nil
	}
	o := opened{len(a.e.Writes), a.stat(name)}
	if o.old.kind == folder || a.settled() && !a.isFolder(filepath.Dir(name)) {
		a.opaque("a redirection that may fail")
	}
	a.write(name, Write{Append: appends}, follow)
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
	return lex.At(names, 0)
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

// diskDevice reports whether name is a disk or a part of one, on Linux or macOS.
func diskDevice(name string) bool {
	rest, ok := strings.CutPrefix(name, "/dev/")
	return ok && slices.ContainsFunc(strings.Fields("sd hd vd xvd nvme mmcblk disk rdisk mapper/ md loop dm-"), func(kind string) bool {
		return strings.HasPrefix(rest, kind)
	})
}
