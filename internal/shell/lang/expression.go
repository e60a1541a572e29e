package lang

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/shell/lex"
)

// maxValues bounds the strings that one expression may stand for.
const maxValues = 256

// value is what an expression of another language may be. The zero value is unknown.
type value struct {
	texts []string // each string that it may be, or the items of a list
	list  bool
	width int      // of each row, if the list is rows laid end to end
	name  string   // how it was spelled, if it is a module or a function
	holds []Source // the files whose text it holds
}

func one(text string) value     { return value{texts: []string{text}} }
func list(items []string) value { return value{texts: items, list: true} }

// each returns the strings that v may be.
func (v value) each() []string {
	if v.texts == nil && !v.list {
		return []string{lex.Unknown}
	}
	return v.texts
}

func (v value) text() string { return lex.At(v.each(), 0) }

func (v value) with(f func(string) string) value {
	texts := slices.Clone(v.each())
	for i, text := range texts {
		texts[i] = f(text)
	}
	return value{texts: texts}
}

// combine returns f of each pair of what v and other may be.
func (v value) combine(other value, f func(x, y string) string) value {
	texts := []string{}
	for _, x := range v.each() {
		for _, y := range other.each() {
			if len(texts) == maxValues || len(x)+len(y) > lex.MaxPath {
				return value{}
			}
			texts = append(texts, f(x, y))
		}
	}
	return value{texts: texts, holds: held(v, other)}
}

func concat(x, y string) string { return x + y }

func joinPath(x, y string) string {
	if filepath.IsAbs(y) && !lex.Known(x) {
		return y
	}
	return lex.Join(x, y)
}

func parent(path string) string {
	if !lex.Known(lex.Base(path)) {
		return lex.Unknown
	}
	return filepath.Dir(path)
}

func (r *reader) expression() value {
	r.depth++
	if r.depth > 100 {
		r.i = len(r.tokens)
	}
	defer func() { r.depth-- }()
	v := r.operand()
	for {
		r.Spend(1 + len(v.texts)>>2)
		switch {
		case r.accept("+") || r.l.sigils && r.accept("."):
			if other := r.operand(); v.list {
				v = list(slices.Concat(v.texts[:min(len(v.texts), maxValues)], other.each()))
			} else {
				v = v.combine(other, concat)
			}
		case r.accept("/"):
			v = v.combine(r.operand(), joinPath)
		case v.texts != nil && r.accept("%"):
			other := r.operand()
			v = v.with(func(s string) string { return fillIn(s, "%s", other) })
		case v.holds != nil && r.accept("as"): // with open(…) as f
			r.vars[r.peek(0).text] = value{holds: v.holds}
			return v
		default:
			return v
		}
	}
}

// fillIn puts the values in place of the marks in a format.
func fillIn(format, mark string, values value) string {
	for _, text := range values.each() {
		if len(format) < lex.MaxPath {
			format = strings.Replace(format, mark, text, 1)
		}
	}
	if i := strings.Index(format, mark[:1]); i >= 0 {
		return format[:i] + lex.Unknown
	}
	return format
}

func (r *reader) operand() (v value) {
	for r.is(0, "await") || r.is(0, "new") || r.is(0, "my") || r.is(0, "const") || r.is(0, "let") || r.is(0, "var") {
		r.i++
	}
	switch t := r.peek(0); {
	case t.kind == literal:
		v = r.literal()
	case r.is(0, "("):
		r.i++
		if items, _ := r.arguments(")"); len(items) == 1 {
			v = items[0]
		} else {
			v = flatten(items)
		}
	case r.accept("["):
		items, _ := r.arguments("]")
		v = flatten(items)
	case r.l == &python && r.accept("{"):
		keys, _ := r.arguments("}")
		v = flatten(keys)
	case t.kind == identifier && !listed("def function if elif for foreach sub", t.text):
		r.i++
		if r.is(0, "=") && !r.is(1, "=") && !r.is(1, ">") && !r.is(1, "~") {
			r.i++
			v = r.expression()
			if r.is(0, "if") || r.is(0, "?") {
				v = value{}
			}
			r.vars[t.text] = v
			return v
		}
		if known, ok := r.vars[t.text]; ok && (known.texts != nil || known.list) {
			v = known
		} else {
			v = r.maybeCall(value{}, cmp.Or(r.renamed[t.text], t.text))
			v.holds = held(v, known)
		}
	default:
		return value{}
	}
	return r.members(v)
}

// members reads the fields, methods and indexes that follow a value.
func (r *reader) members(v value) value {
	for !r.Exhausted() {
		r.Spend(len(v.texts) >> 2)
		switch {
		case !r.l.sigils && r.is(0, ".") && r.peek(1).kind == identifier:
			r.i += 2
			v = r.maybeCall(v, r.peek(-1).text)
		case (r.is(0, ":") && r.is(1, ":") || r.is(0, "-") && r.is(1, ">")) && r.peek(2).kind == identifier:
			r.i += 3
			v = r.maybeCall(v, r.peek(-1).text)
		case r.accept("["):
			v = r.index(v)
		default:
			return v
		}
	}
	return v
}

// index reads what is in the square brackets after a value.
func (r *reader) index(v value) value {
	n, err := strconv.Atoi(r.peek(0).text)
	isSlice, key := r.is(0, ":") || r.is(1, ":"), r.peek(0)
	r.arguments("]")
	switch {
	case environments.Has(v.name):
		return r.variable(key.text)
	case key.kind == literal:
		return picked(v, key.text)
	case err == nil && v.list && isSlice:
		return list(lex.From(v.texts, max(n, 0)))
	case err == nil && v.list && n >= 0 && n < len(v.texts):
		return one(v.texts[n])
	case isSlice && !slices.ContainsFunc(v.holds, func(s Source) bool { return s.Setting != "" }): // a part of one value gives little away
		return value{holds: v.holds}
	}
	return value{}
}

// takesBareArguments reports whether a function's arguments follow its name without brackets.
func (r *reader) takesBareArguments(name string) bool {
	switch next := r.peek(0); {
	case name == "$":
		return next.quote == '`'
	case r.l != &ruby && r.l != &perl && (r.l != &php || !printers.Has(name)):
		return false
	case next.kind == identifier:
		return !listed("do if unless or and", next.text) && (sinkOf(name) != noSink || printers.Has(name))
	default:
		return next.kind == literal
	}
}

// maybeCall reads what follows the name of a field or a function.
func (r *reader) maybeCall(receiver value, name string) value {
	c := call{receiver: receiver, name: name, bare: !r.is(-2, ".") && !r.is(-2, ">") || r.l.sigils}
	switch {
	case r.accept("("):
		if listed("forEach each map", name) && receiver.list {
			r.bindParameter(receiver)
		}
		c.args, c.named = r.arguments(")")
	case r.l == &ruby && name == "each" && receiver.list:
		r.bindParameter(receiver)
	case r.takesBareArguments(name):
		c.args, c.named = r.arguments("")
	case r.l != &ruby:
		full := strings.TrimPrefix(receiver.name+"."+name, ".")
		if known, ok := r.vars[full]; ok && known.texts != nil {
			return known
		}
		if receiver.texts != nil {
			return field(receiver, name)
		}
		v := r.fromEnvironment(full)
		v.name = full[max(len(full)-64, 0):]
		return v
	}
	r.tellOfService(c)
	r.noteLoading(c)
	r.enter(c)
	r.effect(c)
	v := r.result(c)
	v.holds = r.passOn(c)
	return v
}

// bindParameter gives a callback's first parameter each of the list's items.
func (r *reader) bindParameter(items value) {
	for j := range 4 {
		if t := r.peek(j); t.kind == identifier && !listed("async function do", t.text) {
			r.vars[t.text] = value{texts: items.texts}
			return
		}
	}
}

// field returns a field of a path.
func field(receiver value, name string) (v value) {
	switch name {
	case "parent":
		v = receiver.with(parent)
	case "name":
		v = receiver.with(lex.Base)
	case "parents":
		var parents []string
		for path := receiver.text(); len(parents) < 6; parents = append(parents, path) {
			path = parent(path)
		}
		v = list(parents)
	}
	return v
}

// arguments reads up to end, or without one to the end of the statement.
func (r *reader) arguments(end string) (args []value, named map[string]value) {
	r.comprehension()
	for fresh := true; r.i < len(r.tokens) && !r.Exhausted() && (end == "" || !r.accept(end)); {
		start, t := r.i, r.peek(0)
		switch {
		case end == "" && t.kind != literal && (strings.Contains(";\n})", t.text) || listed("or if unless do", t.text)):
			return args, named
		case r.accept(","):
			fresh = true
		case r.atNamedArgument():
			r.i += 2
			if named == nil {
				named = map[string]value{}
			}
			named[t.text], fresh = r.expression(), false
		case fresh:
			args, fresh = append(args, r.expression()), false
		default:
			if len(args) > 0 && t.kind != literal && listed("? | - * = ! & is in if", t.text) {
				args[len(args)-1] = value{} // part of an expression that is not followed
			}
			r.depth++
			if r.depth < 100 {
				r.statement()
			}
			r.depth--
		}
		r.i = max(r.i, start+1)
	}
	return args, named
}

func (r *reader) atNamedArgument() bool {
	if r.l == &python {
		return r.peek(0).kind == identifier && r.is(1, "=") && !r.is(2, "=") && !r.is(2, ">")
	}
	return r.peek(0).kind == identifier && r.is(1, ":") && !r.is(2, ":")
}

func flatten(items []value) value {
	texts := []string{}
	for _, item := range items[:min(len(items), maxValues)] {
		if len(texts) < maxValues {
			texts = append(texts, item.each()...)
		}
	}
	v := list(texts)
	v.holds = held(items...)
	if len(items) > 0 && !slices.ContainsFunc(items, func(row value) bool { return !row.list || len(row.texts) != len(items[0].texts) }) {
		v.width = len(items[0].texts)
	}
	return v
}

// column returns what the item at i of each row may be.
func (v value) column(i int) (items value) {
	for ; i < len(v.texts); i += v.width {
		items.texts = append(items.texts, v.texts[i])
	}
	return items
}

// literal reads a string, with the variables in it, and any that follow at once.
func (r *reader) literal() value {
	v := one("")
	quote := r.peek(0).quote
	for first := true; r.peek(0).kind == literal && (first || r.l == &python); r.i, first = r.i+1, false {
		t := r.peek(0)
		text := t.text
		if r.l == &perl && t.filled {
			text = strings.ReplaceAll(text, "$ENV{HOME}", r.Abs("~"))
		}
		for t.filled && strings.Contains(text, r.l.fill) && r.Spend(1) {
			before, rest, _ := strings.Cut(text, r.l.fill)
			var code string
			if r.l.sigils {
				end := strings.IndexFunc(rest+" ", func(c rune) bool { return c > 0x7f || !lex.NameByte(byte(c)) })
				code, text = "$"+rest[:end], rest[end:]
			} else {
				code, text, _ = strings.Cut(rest, "}")
			}
			inner := *r
			inner.tokens, inner.i = tokenize(r.l, code), 0
			v = v.combine(one(before), concat).combine(inner.expression(), concat)
		}
		v = v.combine(one(text), concat)
	}
	if quote == '`' && r.l != &javaScript {
		r.StartShell(".", v.text())
		return value{}
	}
	return v
}
