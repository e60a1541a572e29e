package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"bailiff/internal/shell/lex"
)

const (
	defaultIFS = " \t\n"
	maxBraces  = 32  // groups in one word
	maxOrigins = 256 // for the words of one command
)

// expansion turns the parts of a word into fields.
type expansion struct {
	a        *analyzer
	split    bool // into fields, with patterns matched against the disk
	document bool // the word is a here-document

	fields     []string
	value      []byte
	magic      []int // where in value the characters are that a pattern gives meaning to
	started    bool
	qualifiers string // of zsh's pattern

	unset  string // a variable in the word that the line neither sets nor tests
	unsets int    // how many such there are
}

// fields expands words into a command's arguments.
func (a *analyzer) fields(words []*syntax.Word) []string {
	x := expansion{a: a, split: true, fields: make([]string, 0, len(words))}
	for _, word := range words {
		lit, plain := word.Parts[0].(*syntax.Lit)
		if plain && len(word.Parts) == 1 && !strings.ContainsAny(lit.Value, `\*?[{~`) {
			x.fields = append(x.fields, lit.Value)
			continue
		}
		for _, parts := range a.braces(word) {
			first := len(x.fields)
			a.quoted, x.unset, x.unsets = nil, "", 0
			x.parts(parts, false)
			x.flush()
			x.noteOrigins(x.fields[first:])
		}
	}
	a.work += len(x.fields) >> 3
	return x.fields
}

// noteOrigins keeps what is known of the fields of one word, besides their text.
func (x *expansion) noteOrigins(fields []string) {
	if len(x.a.quoted) == 0 && x.unsets == 0 {
		return
	}
	for _, field := range fields[:min(len(fields), maxOrigins-len(x.a.origins))] {
		o := origin{word: field, contents: x.a.quoted}
		if x.unsets > 0 && x.unsets == strings.Count(field, Unknown) {
			o.unset, o.ifUnset = x.unset, strings.ReplaceAll(field, Unknown, "")
		}
		x.a.origins = append(x.a.origins, o)
	}
}

// text expands a word that is neither split nor matched, as in an assignment.
func (a *analyzer) text(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	x := expansion{a: a}
	x.parts(word.Parts, false)
	return string(x.value)
}

// pattern expands a word into a pattern in which what was quoted is escaped.
func (a *analyzer) pattern(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	x := expansion{a: a}
	x.parts(word.Parts, false)
	return x.pattern()
}

func (x *expansion) pattern() string {
	var b strings.Builder
	magic := x.magic
	for i, c := range x.value {
		if len(magic) > 0 && magic[0] == i {
			magic = magic[1:]
		} else if c == '*' || c == '?' || c == '[' || c == '\\' {
			b.WriteByte('\\')
		}
		b.WriteByte(c)
	}
	return b.String()
}

// flush ends a field.
func (x *expansion) flush() {
	if !x.started {
		return
	}
	var found []string
	a, value := x.a, string(x.value)
	isPattern := (len(x.magic) > 0 || x.qualifiers != "") && Known(value) && value != "["
	if isPattern && a.inZsh() {
		found = a.zshGlob(x.pattern(), x.qualifiers)
	} else if isPattern {
		found = a.glob(x.pattern(), a.sh.globstar)
	}
	mayVanish := isPattern && !a.noDisk && (a.sh.nullglob || strings.Contains(x.qualifiers, "N"))
	if len(found) == 0 && !mayVanish {
		x.fields = append(x.fields, value)
	}
	x.fields = append(x.fields, found...)
	x.value, x.magic, x.started, x.qualifiers = x.value[:0], x.magic[:0], false, ""
}

func (x *expansion) quoted(s string) {
	x.a.work += len(s) >> 11
	if len(x.value)+len(s) > maxData || x.a.work > 2*budget && len(s) > 4096 {
		s = Unknown
	}
	x.value, x.started = append(x.value, s...), true
}

func (x *expansion) bare(c byte) {
	if c == '*' || c == '?' || c == '[' {
		x.magic = append(x.magic, len(x.value))
	}
	x.value, x.started = append(x.value, c), true
}

// treatment says what becomes of the value of a variable or a substitution.
type treatment struct {
	quoted      bool // it is a field even if it is empty
	split, glob bool
}

// treatmentOf returns the treatment of a variable, or if p is nil of a substitution.
// Unless it is asked to, zsh splits only substitutions, and takes neither for a pattern.
func (a *analyzer) treatmentOf(p *syntax.ParamExp, quoted bool) treatment {
	switch {
	case !a.inZsh():
		return treatment{quoted, !quoted, !quoted}
	case p == nil:
		return treatment{quoted, !quoted, false}
	}
	return treatment{quoted, p.Split == syntax.OptOn || a.sh.shWordSplit && !quoted, p.GlobSubst == syntax.OptOn && !quoted}
}

// expanded adds the value of a variable or a substitution.
func (x *expansion) expanded(s string, t treatment) {
	if !t.split && !t.glob {
		if t.quoted || s != "" {
			x.quoted(s)
		}
		return
	}
	if len(s) > 256 && (!x.a.spend(len(s)>>6) || len(s) > maxValue) {
		s = Unknown
	}
	ifs := x.a.ifs()
	for i := range len(s) {
		switch {
		case x.split && t.split && strings.IndexByte(ifs, s[i]) >= 0:
			x.flush()
		case t.glob:
			x.bare(s[i])
		default:
			x.value, x.started = append(x.value, s[i]), true
		}
	}
}

func (a *analyzer) ifs() string {
	if b := a.lookup("IFS"); b != nil && len(b.values) > 0 && Known(b.values[0]) {
		return b.values[0]
	}
	return defaultIFS
}

func (x *expansion) parts(parts []syntax.WordPart, quoted bool) {
	taken := 0 // from the start of this part, by the variable before it
	for i, part := range parts {
		skip := taken
		taken = 0
		switch p := part.(type) {
		case *syntax.Lit:
			x.text(p.Value[skip:], quoted, i == 0, i == len(parts)-1)
		case *syntax.SglQuoted:
			s := strings.ReplaceAll(p.Value, unknownVariable, Unknown)
			if p.Dollar {
				s = lex.Unescape(s)
			}
			x.quoted(s)
		case *syntax.DblQuoted:
			x.parts(p.Parts, true)
			if len(p.Parts) == 0 {
				x.quoted("")
			}
		case *syntax.ParamExp:
			var modifiers []string
			modifiers, taken = x.a.modifiersOf(p, parts[i+1:])
			x.parameter(p, modifiers, quoted)
		case *syntax.CmdSubst:
			text, held := x.a.substitute(p.Stmts)
			x.a.quoteFrom(held)
			x.expanded(strings.TrimRight(text, "\n"), x.a.treatmentOf(nil, quoted))
		case *syntax.ProcSubst:
			x.quoted(x.a.process(p))
		case *syntax.ArithmExp:
			x.a.arithmetic(p.X)
			x.quoted(Unknown)
		default:
			x.quoted(Unknown)
		}
	}
}

// text adds a part that is spelled out, which may be the first or the last of its word.
func (x *expansion) text(s string, quoted, first, last bool) {
	switch end := strings.IndexByte(s+"/", '/'); {
	case quoted:
	case first && strings.HasPrefix(s, "~") && (end < len(s) || last):
		x.quoted(x.a.tilde(s[:end]))
		s = s[end:]
	case x.split && strings.HasPrefix(s, "(") && strings.HasSuffix(s, ")"):
		x.group(s, last && !first)
		return
	}
	x.literal(s, quoted)
}

func (x *expansion) literal(s string, quoted bool) {
	for i := 0; i < len(s); i++ {
		escaped := s[i] == '\\' && i+1 < len(s) &&
			(!quoted || strings.IndexByte("$`\\\n", s[i+1]) >= 0 || s[i+1] == '"' && !x.document)
		switch {
		case escaped:
			i++
			if s[i] != '\n' {
				x.value, x.started = append(x.value, s[i]), true
			}
		case quoted:
			x.value, x.started = append(x.value, s[i]), true
		default:
			x.bare(s[i])
		}
	}
}

// tilde expands a leading "~".
func (a *analyzer) tilde(path string) string {
	if !strings.HasPrefix(path, "~") {
		return path
	}
	end := strings.IndexAny(path+"/", `/\`)
	switch user := path[1:end]; {
	case user == "":
		return a.value("HOME") + path[end:]
	case user == "+":
		return a.value("PWD") + path[end:]
	case a.Home != "" && user == lex.Base(a.Home):
		return a.Home + path[end:]
	}
	return Unknown + path[end:]
}

// substitute returns what statements print, and what that holds of files.
func (a *analyzer) substitute(list []*syntax.Stmt) (string, contents) {
	if len(list) == 1 && list[0].Cmd == nil && len(list[0].Redirs) == 1 && list[0].Redirs[0].Op == syntax.RdrIn {
		name := a.text(list[0].Redirs[0].Word)
		return a.content(name), a.reading(name)
	}
	outer, status, quoted, origins := a.at, a.status, a.quoted, a.origins
	var out strings.Builder
	var captured outlet
	a.at.out, a.at.cheap, a.at.redirected, a.at.output, a.at.outlet = &out, false, true, "", &captured
	a.substituted = a.subshell(func() result { return a.stmts(list) })
	a.at, a.status, a.quoted, a.origins = outer, status, quoted, origins
	return out.String(), captured.held
}

// process runs a process substitution, and returns the name of the pipe that stands for it.
func (a *analyzer) process(p *syntax.ProcSubst) string {
	if p.Op == syntax.CmdOut {
		return a.newSink(p.Stmts)
	}
	in := a.at.in
	a.at.in = nil
	text, held := a.substitute(p.Stmts)
	a.at.in = in
	name := "/dev/fd/" + strconv.Itoa(len(a.e.Commands)+63)
	a.remember(name, node{kind: regular, content: text, written: true})
	a.hold(name, held)
	return name
}
