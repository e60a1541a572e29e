package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// maxValues bounds the strings that one expression may stand for.
const maxValues = 256

// value is what an expression of another language may be. The zero value is unknown.
type value struct {
	texts []string // each string that it may be, or the items of a list
	list  bool
	width int    // of each row, if the list is rows laid end to end
	name  string // how it was spelled, if it is a module or a function
}

func one(text string) value     { return value{texts: []string{text}} }
func list(items []string) value { return value{texts: items, list: true} }

// each returns the strings that v may be.
func (v value) each() []string {
	if v.texts == nil && !v.list {
		return []string{Unknown}
	}
	return v.texts
}

func (v value) text() string { return at(v.each(), 0) }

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
			if len(texts) == maxValues || len(x)+len(y) > maxPath {
				return value{}
			}
			texts = append(texts, f(x, y))
		}
	}
	return value{texts: texts}
}

func concat(x, y string) string { return x + y }

func joinPath(x, y string) string {
	if filepath.IsAbs(y) && !Known(x) {
		return y
	}
	return join(x, y)
}

func parent(path string) string {
	if !Known(base(path)) {
		return Unknown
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
		r.work += 1 + len(v.texts)>>2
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
		default:
			return v
		}
	}
}

// fillIn puts the values in place of the marks in a format.
func fillIn(format, mark string, values value) string {
	for _, text := range values.each() {
		if len(format) < maxPath {
			format = strings.Replace(format, mark, text, 1)
		}
	}
	if i := strings.Index(format, mark[:1]); i >= 0 {
		return format[:i] + Unknown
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
		}
	default:
		return value{}
	}
	return r.members(v)
}

// members reads the fields, methods and indexes that follow a value.
func (r *reader) members(v value) value {
	for r.work < 2*budget {
		r.work += len(v.texts) >> 2
		switch {
		case !r.l.sigils && r.is(0, ".") && r.peek(1).kind == identifier:
			r.i += 2
		case (r.is(0, ":") && r.is(1, ":") || r.is(0, "-") && r.is(1, ">")) && r.peek(2).kind == identifier:
			r.i += 3
		case r.accept("["):
			n, err := strconv.Atoi(r.peek(0).text)
			slice, next := r.is(1, ":"), value{}
			r.arguments("]")
			if err == nil && v.list && slice {
				next = list(from(v.texts, n))
			} else if err == nil && v.list && n < len(v.texts) {
				next = one(v.texts[n])
			}
			v = next
			continue
		default:
			return v
		}
		v = r.maybeCall(v, r.peek(-1).text)
	}
	return v
}

// maybeCall reads what follows the name of a field or a function.
func (r *reader) maybeCall(receiver value, name string) value {
	c := call{receiver: receiver, name: name, bare: !r.is(-2, ".") && !r.is(-2, ">") || r.l.sigils}
	next := r.peek(0)
	switch {
	case r.accept("("):
		if listed("forEach each map", name) && receiver.list {
			r.bindParameter(receiver)
		}
		c.args, c.named = r.arguments(")")
	case r.l == &ruby && name == "each" && receiver.list:
		r.bindParameter(receiver)
	case (r.l == &ruby || r.l == &perl) && (next.kind == literal || next.kind == identifier && next.text != "do" && !listed("if unless or and", next.text) && sinkOf(name) != noSink),
		name == "$" && next.quote == '`':
		c.args, c.named = r.arguments("")
	case r.l != &ruby:
		full := strings.TrimPrefix(receiver.name+"."+name, ".")
		if known, ok := r.vars[full]; ok && known.texts != nil {
			return known
		}
		if receiver.texts != nil {
			return field(receiver, name)
		}
		return value{name: full[max(len(full)-64, 0):]}
	}
	r.enter(c)
	r.effect(c)
	return r.result(c)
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
		v = receiver.with(base)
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
	for fresh := true; r.i < len(r.tokens) && r.work < 2*budget && (end == "" || !r.accept(end)); {
		start, t := r.i, r.peek(0)
		switch {
		case end == "" && t.kind != literal && (strings.Contains(";\n})", t.text) || listed("or if unless do", t.text)):
			return args, named
		case r.accept(","):
			fresh = true
		case t.kind == identifier && (r.is(1, "=") && !r.is(2, "=") && !r.is(2, ">") && r.l == &python || r.is(1, ":") && !r.is(2, ":") && r.l != &python):
			r.i += 2
			if named == nil {
				named = map[string]value{}
			}
			named[t.text], fresh = r.expression(), false
		case fresh:
			args, fresh = append(args, r.expression()), false
		default:
			if len(args) > 0 && t.kind == mark && strings.Contains("?|-*", t.text) {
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

func flatten(items []value) value {
	texts := []string{}
	for _, item := range items[:min(len(items), maxValues)] {
		if len(texts) < maxValues {
			texts = append(texts, item.each()...)
		}
	}
	v := list(texts)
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
		for t.filled && strings.Contains(text, r.l.fill) && r.spend(1) {
			before, rest, _ := strings.Cut(text, r.l.fill)
			var code string
			if r.l.sigils {
				end := strings.IndexFunc(rest+" ", func(c rune) bool { return c > 0x7f || !nameByte(byte(c)) })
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
		r.spawn(v.text())
		return value{}
	}
	return v
}

// result returns the value of a call that builds a path or a list.
func (r *reader) result(c call) value {
	subject, rest := c.receiver, c.args
	method := subject.texts != nil
	if !method && len(rest) > 0 {
		subject, rest = rest[0], rest[1:]
	}
	switch c.name {
	case "require", "__import__", "import":
		return value{name: strings.TrimPrefix(subject.text(), "node:")}
	case "join", "joinpath", "resolve", "Path", "PurePath", "PosixPath", "Pathname", "catfile":
		if method && c.name == "join" && len(rest) == 1 && (rest[0].list || r.l == &python) || subject.list {
			if subject.list && len(rest) == 1 {
				return one(strings.Join(subject.texts, rest[0].text()))
			}
			return one(strings.Join(c.arg(0).each(), subject.text()))
		}
		if len(c.args) == 0 && !method && c.name == "Path" {
			return one(".")
		}
		for _, part := range rest {
			subject = subject.combine(part, joinPath)
		}
		return subject
	case "str", "String", "abspath", "realpath", "normpath", "normalize", "absolute", "fspath", "fileURLToPath", "as_posix", "toString", "to_s", "strip", "sorted", "list":
		return subject
	case "expanduser", "expand_path":
		return subject.with(r.tilde)
	case "dirname":
		return subject.with(parent)
	case "basename":
		return subject.with(base)
	case "with_suffix":
		return subject.combine(c.arg(0), func(x, y string) string { return strings.TrimSuffix(x, filepath.Ext(x)) + y })
	case "with_name":
		return subject.with(parent).combine(c.arg(0), joinPath)
	case "format":
		return subject.with(func(s string) string { return fillIn(s, "{}", flatten(rest)) })
	case "split":
		if len(rest) == 0 || rest[0].text() == " " {
			return list(strings.Fields(subject.text()))
		}
	case "items", "keys": // only a dictionary's keys are kept
		if subject.list {
			return value{texts: subject.texts, list: true, width: 1}
		}
	case "walk":
		if c.receiver.name == "os" {
			return value{texts: []string{join(subject.text(), Unknown)}, list: true, width: 1}
		}
	case "cwd", "getcwd", "pwd":
		return one(r.value("PWD"))
	case "home", "homedir":
		return one(r.value("HOME"))
	case "glob", "iglob", "globSync", "rglob", "iterdir", "listdir", "readdirSync":
		return r.listing(c, subject.text())
	}
	if len(c.args) == 0 && c.receiver.texts == nil {
		return value{name: c.name} // Ruby's File, a call without brackets
	}
	return value{}
}

func (r *reader) listing(c call, subject string) value {
	pattern, names := subject, c.name == "listdir" || c.name == "readdirSync"
	switch {
	case names || c.name == "iterdir":
		pattern = join(subject, "*")
	case c.name == "rglob":
		pattern = join(subject, "**/"+c.arg(0).text())
	case c.receiver.texts != nil:
		pattern = join(subject, c.arg(0).text())
	}
	if !Known(pattern) {
		return value{}
	}
	found := r.glob(pattern, true)
	found = found[:min(len(found), maxValues)]
	if names {
		found = list(found).with(base).texts
	}
	return list(append([]string{}, found...))
}
