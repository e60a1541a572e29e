package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"bailiff/internal/shell/lex"
)

// values returns a parameter's values. It reports false for one that the line
// has not set, which comes from an environment that we do not see.
func (a *analyzer) values(name string) (values []string, seen bool) {
	if n, err := strconv.Atoi(name); err == nil {
		switch args := a.sh.args; {
		case n == 0:
			return []string{cmp.Or(a.sh.zero, "bash")}, true
		case n > 0 && n <= len(args):
			return args[n-1 : n], true
		}
		return nil, true
	}
	if b := a.lookup(name); b != nil {
		a.status = cmp.Or(b.status, a.status)
		return b.values, true
	}
	value := ""
	switch name {
	case "@", "*":
		return a.sh.args, true
	case "#":
		if Known(strings.Join(a.sh.args, "")) {
			value = strconv.Itoa(len(a.sh.args))
		}
	case "?":
		a.status = a.sh.last
	case "HOME", "USERPROFILE":
		value = filepath.ToSlash(a.Home) // in a pattern, a backslash would be an escape
	case "PWD":
		value = filepath.ToSlash(a.sh.dir)
	case "BASH_SOURCE":
		value = a.sh.zero
	default:
		value = a.inheritedPath(name)
	}
	return []string{cmp.Or(value, Unknown)}, value != "" || name == "__unknown"
}

// inheritedPath returns a variable of the environment if it names something on the disk, and so is no credential.
func (a *analyzer) inheritedPath(name string) string {
	// Launchers give the project's folder to their hooks, and not to their shells. $SHELL is read as sh.
	if a.Getenv == nil || a.at.machine != nil || strings.HasSuffix(name, "_PROJECT_DIR") || listed("SHELL OLDPWD _", name) {
		return ""
	}
	path := a.Getenv(name)
	if !filepath.IsAbs(path) || a.stat(path).kind == missing {
		return ""
	}
	a.guessed = true
	return filepath.ToSlash(path)
}

func (a *analyzer) value(name string) string {
	values, _ := a.values(name)
	return strings.Join(values, " ")
}

func (x *expansion) parameter(p *syntax.ParamExp, modifiers []string, quoted bool) {
	a := x.a
	if p.Param == nil || p.Flags != nil || p.IsSet || p.Names != 0 {
		x.quoted(Unknown)
		return
	}
	name := p.Param.Value
	if p.Excl {
		name = a.value(name)
	}
	values, seen := a.values(name)
	if !seen && givesWholeValue(p) {
		a.quoteFrom(a.inheritedValue(name))
	}
	values, each := a.elements(p, name, values, seen)
	if p.Exp != nil && x.fallback(p, strings.Join(values, " "), len(values) > 0, seen, quoted) {
		return
	}
	if p.Slice != nil {
		a.arithmetic(p.Slice.Offset)
		a.arithmetic(p.Slice.Length)
	}
	if p.Length || p.Slice != nil || len(values) > 8 && !a.spend(len(values)>>2) {
		x.quoted(Unknown)
		return
	}
	if !seen {
		x.noteUnset(p, name)
	}
	edit := a.edit(p)
	x.addValues(a.lookup(name), values, func(value string) string { return a.modified(edit(value), modifiers) }, each, a.treatmentOf(p, quoted))
}

// addValues adds the values of a variable, which are fields of their own if each is set or they are not quoted.
func (x *expansion) addValues(b *binding, values []string, edit func(string) string, each bool, t treatment) {
	for i, value := range values {
		if i > 0 && x.split && (each || !t.quoted) {
			x.flush()
		} else if i > 0 {
			x.quoted(" ")
		}
		value = edit(value)
		x.a.quoteFrom(x.a.contentsOf(b, value))
		x.expanded(value, t)
	}
	if len(values) == 0 && t.quoted && !each {
		x.quoted("")
	}
}

// elements returns the values that a parameter's index picks, and whether each is a field even in quotes.
func (a *analyzer) elements(p *syntax.ParamExp, name string, values []string, seen bool) (picked []string, each bool) {
	index := ""
	if word, ok := p.Index.(*syntax.Word); ok {
		index = a.text(word)
	} else if p.Index != nil {
		index = Unknown
	}
	n, err := strconv.Atoi(cmp.Or(index, "0"))
	switch {
	case name == "PIPESTATUS" || name == "pipestatus":
		return a.stageStatus(name, n), false
	case index == "@" || index == "*" || name == "@" || name == "*":
		return values, index == "@" || name == "@"
	case a.inZsh():
		return a.zshElements(name, index, values), false
	case err != nil || n < 0 || n > 0 && !seen:
		return []string{Unknown}, false
	}
	return values[min(n, len(values)):min(n+1, len(values))], false
}

// stageStatus expands the status of one stage of the last pipeline. Each shell has its own name for it, and leaves the other's unset.
func (a *analyzer) stageStatus(name string, n int) []string {
	if a.inZsh() != (name == "pipestatus") {
		return nil
	}
	if a.inZsh() {
		n-- // it counts from 1
	}
	if last := len(a.sh.stages) - 1; last >= 0 {
		a.status = a.sh.stages[min(max(n, 0), last)]
	}
	return []string{Unknown}
}

// noteUnset counts a variable that may be empty without the line noticing.
func (x *expansion) noteUnset(p *syntax.ParamExp, name string) {
	a := x.a
	switch {
	case a.sh.nounset || !syntax.ValidName(name) || name == "RANDOM" || slices.Contains(a.checked, name):
	case a.at.testing || p.Exp != nil && strings.HasSuffix(p.Exp.Op.String(), "?"):
		a.checked = append(a.checked[:min(len(a.checked), maxOrigins)], name)
	default:
		x.unset = cmp.Or(x.unset, name)
		x.unsets++
	}
}

// fallback expands ${x:-word} and its kin, and reports whether the variable's own value is done with.
func (x *expansion) fallback(p *syntax.ParamExp, value string, set, seen, quoted bool) bool {
	op, t := p.Exp.Op.String(), x.a.treatmentOf(p, quoted)
	empty := !set || value == "" && op[0] == ':'
	switch strings.TrimPrefix(op, ":") {
	case "-", "=":
		if seen && !empty {
			return false
		}
		if !seen { // the default is the best answer there is, but not a sure one
			x.a.opaque("$" + p.Param.Value)
		}
		if strings.HasSuffix(op, "=") {
			value = x.a.text(p.Exp.Word)
			x.a.set(p.Param.Value, value)
			x.expanded(value, t)
			return true
		}
	case "+":
		if !Known(value) {
			x.a.text(p.Exp.Word)
			return false
		}
		if empty {
			x.expanded("", t)
			return true
		}
	default:
		return false
	}
	x.expanded("", t)
	if p.Exp.Word != nil {
		x.parts(p.Exp.Word.Parts, quoted)
	}
	return true
}

// edit returns the change that an expansion such as ${x%.py} makes to each value.
func (a *analyzer) edit(p *syntax.ParamExp) func(string) string {
	if p.Repl != nil {
		old, with, count := a.pattern(p.Repl.Orig), a.text(p.Repl.With), 1
		if p.Repl.All {
			count = -1
		}
		return func(s string) string {
			if old == "" || strings.ContainsAny(old, "*?[\\#%"+Unknown) || len(s)*len(with) > maxValue {
				return Unknown
			}
			return strings.Replace(s, old, with, count)
		}
	}
	op := ""
	if p.Exp != nil {
		op = p.Exp.Op.String()
	}
	switch op {
	case "#", "##", "%", "%%":
		pattern := a.pattern(p.Exp.Word)
		return func(s string) string {
			if !Known(pattern) || len(s) > 512 || !a.spend(len(s)>>2) {
				return Unknown
			}
			return trim(s, pattern, op[0] == '%', len(op) == 2)
		}
	case "^^":
		return strings.ToUpper
	case ",,":
		return strings.ToLower
	case "^", ",", "@":
		return func(string) string { return Unknown }
	}
	return func(s string) string { return s }
}

// trim removes the shortest or longest match of pattern from one end of s.
func trim(s, pattern string, suffix, longest bool) string {
	for n := range len(s) + 1 {
		if longest {
			n = len(s) - n
		}
		cut, rest := s[:n], s[n:]
		if suffix {
			cut, rest = s[len(s)-n:], s[:len(s)-n]
		}
		if lex.Match(pattern, cut) {
			if !Known(cut) {
				return Unknown
			}
			return rest
		}
	}
	return s
}
