package shell

import (
	"cmp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A sink is the commands in ">(…)". They are read after the statement that writes to them, when their input is known.
type sink struct {
	name  string
	stmts []*syntax.Stmt
	text  strings.Builder
	pipe  outlet
}

// newSink returns the name of the pipe that leads to some commands.
func (a *analyzer) newSink(stmts []*syntax.Stmt) string {
	s := &sink{name: "/dev/fd/sink" + strconv.Itoa(len(a.sinks)), stmts: stmts}
	a.sinks = append(a.sinks, s)
	return s.name
}

// sinkNamed returns nil for any other file.
func (a *analyzer) sinkNamed(name string) *sink {
	number, isSink := strings.CutPrefix(name, "/dev/fd/sink")
	if !isSink {
		return nil
	}
	at, err := strconv.Atoi(number)
	if err != nil || at < 0 || at >= len(a.sinks) {
		return nil
	}
	return a.sinks[at]
}

// drainSinks runs the sinks from first on, whose writers are the commands from firstWriter on.
func (a *analyzer) drainSinks(first, firstWriter int) {
	outer, writers := a.at, span{firstWriter, len(a.e.Commands)}
	for _, s := range a.sinks[first:] {
		a.at.in = &input{text: cmp.Or(s.text.String(), Unknown), contents: s.pipe.held, from: writers}
		a.at.piped, a.at.inSink = true, true
		a.subshell(func() result { return a.stmts(s.stmts) })
		a.at = outer
	}
	a.sinks = a.sinks[:first]
}
