package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/shell/filter"
	"bailiff/internal/shell/lex"
)

// builtin runs a command that is part of the shell.
func (a *analyzer) builtin(name string, args []string) (r result, ok bool) {
	switch name {
	case "cd", "pushd", "popd", "chdir":
		r = a.cd(name, args)
	case "echo", "printf":
		a.print(name, args)
		r.truth = yes
	case "true", ":":
		r.truth = yes
	case "false":
		r.truth = no
	case "test", "[":
		if name == "[" && len(args) > 0 {
			args = args[:len(args)-1]
		}
		r = result{truth: a.test(args), check: true}
	case "exit", "return":
		r = a.exit(name, lex.At(args, 0))
	case "break":
		a.sh.flow = broken
	case "continue":
		a.sh.flow = continued
	case "set":
		a.setOptions(args)
	case "shopt", "setopt", "unsetopt":
		for _, option := range args {
			a.option(option, name != "unsetopt" && !slices.Contains(args, "-u"))
		}
	case "shift":
		n, _ := strconv.Atoi(cmp.Or(lex.At(args, 0), "1"))
		a.sh.args = lex.From(a.sh.args, max(n, 0))
	case "unset":
		for _, name := range args {
			a.set(name)
			a.set(name + "()")
		}
	case "alias":
		for _, arg := range args {
			if name, value, ok := strings.Cut(arg, "="); ok {
				a.set(name+"=", value)
			}
		}
	case "read":
		r = result{truth: a.readLine(args), check: true}
	case "mapfile", "readarray":
		a.set(cmp.Or(flags(args, "-d -n -O -s -u -C -c").Operand(0), "MAPFILE"), lex.Items(a.stdin(), "\n"+lex.Separator)...)
	case "getopts":
		a.set(lex.At(args, 1), Unknown)
		r.check = true
		if !strings.HasPrefix(lex.At(a.sh.args, 0), "-") && Known(lex.At(a.sh.args, 0)) {
			r.truth = no
		}
	case "eval":
		r = a.nested("", func() result { return a.source(strings.Join(args, " ")) })
	case "source", ".":
		r = a.sourceFile(args)
	case "trap":
		if code := leading(args, "").Operands; len(code) > 1 && code[0] != "-" {
			a.at.conditional = true
			a.subshell(func() result { return a.nested("", func() result { return a.source(code[0]) }) })
			a.e.Commands[a.at.parent].Wrapper = false
		}
	case "pwd":
		a.emit(a.value("PWD") + "\n")
	case "wait", "disown", "umask", "ulimit", "hash", "unalias", "jobs":
	default:
		return r, false
	}
	a.emit("")
	return r, true
}

func (a *analyzer) cd(name string, args []string) result {
	old, o := a.sh.dir, flags(args, "")
	target := o.Operand(0)
	switch {
	case name == "popd" && len(a.sh.folders) == 0:
		return result{}
	case name == "popd":
		last := len(a.sh.folders) - 1
		target, a.sh.folders = cmp.Or(a.sh.folders[last], Unknown), a.sh.folders[:last]
	case target == "-":
		target = a.value("OLDPWD")
	case len(o.Operands) == 0:
		target = a.value("HOME")
	}
	if name == "pushd" {
		a.sh.folders = append(slices.Clip(a.sh.folders), old)
	}
	a.set("OLDPWD", cmp.Or(old, Unknown))
	a.sh.dir = a.folder(target)
	if a.sh.dir == "" || !Known(a.sh.dir) || a.noDisk {
		return result{}
	}
	if o.Has("-P") {
		a.sh.dir = a.resolve(a.abs(a.sh.dir), true)
	}
	if a.isFolder(a.sh.dir) {
		return result{truth: yes}
	}
	if a.settled() { // what follows "&&" is still read as it was meant, but not what follows ";"
		a.sh.stayed = cmp.Or(a.sh.stayed, old)
	} else {
		a.opaque("a folder that may not exist")
	}
	return result{}
}

func (a *analyzer) exit(name, code string) result {
	a.sh.flow = returned
	if name == "exit" {
		a.sh.flow = exited
	}
	switch {
	case code == "0":
		return result{truth: yes}
	case code == "":
		return result{ok: a.sh.last, failing: a.at.conditional}
	case !Known(code):
		return result{ok: a.status, failing: a.at.conditional && a.status != nil}
	}
	return result{truth: no, failing: true}
}

func (a *analyzer) setOptions(args []string) {
	if len(args) == 0 {
		a.printVariables(nil)
	}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			a.sh.args = args[i+1:]
			return
		}
		if !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+") {
			a.sh.args = args[i:]
			return
		}
		if strings.Contains(arg, "e") {
			a.sh.errexit = arg[0] == '-'
		}
		if strings.Contains(arg, "u") {
			a.sh.nounset = arg[0] == '-'
		}
		if strings.HasSuffix(arg, "o") {
			i++
			a.option(lex.At(args, i), arg[0] == '-')
		}
	}
}

func (a *analyzer) option(name string, on bool) {
	switch strings.ToLower(strings.ReplaceAll(name, "_", "")) { // zsh takes any spelling
	case "errexit":
		a.sh.errexit = on
	case "nounset":
		a.sh.nounset = on
	case "pipefail":
		a.sh.pipefail = on
	case "globstar":
		a.sh.globstar = on
	case "nullglob":
		a.sh.nullglob = on
	case "shwordsplit":
		a.sh.shWordSplit = on
	case "dotglob", "globdots":
		a.sh.dotglob = on
	}
}

func (a *analyzer) readLine(args []string) truth {
	o := flags(args, "-d -p -t -n -N -u -a")
	names := o.Operands
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	text, t := a.stdin(), yes
	switch {
	case a.at.in == nil || o.Has("-u -n -N -a"):
		text, t = Unknown, maybe
	case text == "":
		t = no
	default:
		end := len(text)
		if i := strings.IndexAny(text, "\n"+lex.Separator); i >= 0 {
			end = i
		}
		text, a.at.in.text = text[:end], text[min(end+1, len(text)):]
		if !Known(text) {
			t = maybe
		}
	}
	ifs := a.ifs()
	for i, name := range names {
		value := strings.Trim(text, ifs)
		if cut := strings.IndexAny(value, ifs); cut >= 0 && i < len(names)-1 {
			value, text = value[:cut], value[cut:]
		} else if Known(value) {
			text = ""
		}
		held := a.incoming()
		if len(ifs) == 1 && i < len(names)-1 { // the last name takes the rest of the line
			held = held.through(filter.Cut(ifs, strconv.Itoa(i+1)))
		}
		a.bind(binding{name: name, values: []string{value}, contents: held})
	}
	return t
}

func (a *analyzer) print(name string, args []string) {
	status, into := a.status, ""
	if name == "printf" && lex.At(args, 0) == "-v" {
		into, args = lex.At(args, 1), lex.From(args, 2)
	}
	if into == "" {
		a.pass(a.quotedIn(args...))
	}
	if a.at.out == nil && status == nil && into == "" {
		return
	}
	var text string
	if name == "printf" {
		text = printf(leading(args, "").Operands)
	} else {
		end, escapes := "\n", a.inZsh()
		for ; len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == ""; args = args[1:] {
			escapes = (escapes || strings.Contains(args[0], "e")) && !strings.Contains(args[0], "E")
			if strings.Contains(args[0], "n") {
				end = ""
			}
		}
		text = strings.Join(args, " ") + end
		if escapes {
			text = lex.Unescape(text)
		}
	}
	if into != "" {
		a.set(into, text)
		return
	}
	for p := status; p != nil && p != a.sh.passed && !a.at.redirected && a.spend(0); p = p.next {
		a.e.Commands[p.command].StatusEcho = strings.TrimSpace(text)
	}
	a.emit(text)
}

func printf(args []string) string {
	if len(args) == 0 {
		return ""
	}
	var b strings.Builder
	format, args := lex.Unescape(args[0]), args[1:]
	for {
		left := len(args)
		for i := 0; i < len(format); i++ {
			if format[i] != '%' {
				b.WriteByte(format[i])
				continue
			}
			verb := strings.TrimLeft(format[i+1:], "0123456789.-+ #")
			plain := len(verb) == len(format)-i-1
			i = len(format) - len(verb)
			switch {
			case strings.HasPrefix(verb, "%"):
				b.WriteByte('%')
				continue
			case !plain || verb == "" || !strings.Contains("sdbq", verb[:1]):
				b.WriteString(Unknown)
			case verb[0] == 'b':
				b.WriteString(lex.Unescape(lex.At(args, 0)))
			default:
				b.WriteString(lex.At(args, 0))
			}
			args = lex.From(args, 1)
		}
		if b.Len() > maxValue {
			return Unknown
		}
		if len(args) == 0 || len(args) == left {
			return b.String()
		}
	}
}

func (a *analyzer) sourceFile(args []string) result {
	name := lex.At(args, 0)
	// What a Python environment's activation does is known, and long.
	if lex.Base(name) == "activate" {
		return result{}
	}
	a.at.sourced = a.reading(name)
	text, ok := a.script(name)
	if !ok {
		return result{}
	}
	outer := a.sh
	a.set("BASH_SOURCE", filepath.ToSlash(name))
	if len(args) > 1 {
		a.sh.args = args[1:]
	}
	r := a.nested(name, func() result { return a.source(text) })
	a.set("BASH_SOURCE", outer.zero)
	if a.sh.flow == returned {
		a.sh.flow = running
	}
	a.sh.args = outer.args
	return r
}
