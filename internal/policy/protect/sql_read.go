package protect

import (
	"iter"
	"strings"
	"unicode"
)

// An sqlReader splits a script as a database's client does, including the dumps that the databases' own tools write.
type sqlReader struct {
	rest      string
	isMySQL   bool   // a backslash escapes in every string, and # starts a comment
	delimiter string // what ends a statement, after MySQL's DELIMITER
	block     string // the dollar quote of the DO block that is open
	current   statement
}

// statements yields a script's statements, without comments, what strings hold, rows of data and the bodies of routines.
// A statement is only valid until the next.
func statements(script string, isMySQL bool) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		r := sqlReader{rest: script, isMySQL: isMySQL, delimiter: ";"}
		for r.rest != "" {
			r.current = r.current[:0]
			r.readStatement()
			if len(r.current) > 0 && !yield(r.current) {
				return
			}
		}
	}
}

func (r *sqlReader) readStatement() {
	for r.rest != "" {
		if rest, ends := strings.CutPrefix(r.rest, r.delimiter); ends {
			r.rest = rest
			break
		}
		switch token := r.token(); {
		case token == "":
		case token == "delimiter" && len(r.current) == 0:
			r.delimiter = strings.TrimSpace(r.line())
			if r.delimiter == "" {
				r.delimiter = ";"
			}
		case token == "go", token == `\`, token == ";" && !r.current.starts("create"):
			return
		default:
			r.current = append(r.current, token)
		}
	}
	if r.current.starts("copy") && r.current.after("from") == "stdin" {
		_, afterRows, found := strings.Cut(r.rest, "\n\\.")
		if found { // else the rows come from elsewhere
			r.rest = afterRows
		}
	}
}

// token takes the next token, which is empty for a space or a comment.
func (r *sqlReader) token() string {
	switch text := r.rest; {
	case text[0] <= ' ':
		r.rest = text[1:]
	case text[0] == '\'':
		r.skipString()
		return "'"
	case text[0] == '\\': // a client's own command ends with its line
		r.line()
		return `\`
	case strings.HasPrefix(text, "--"), strings.HasPrefix(text, "# "), r.isMySQL && text[0] == '#':
		r.line()
	case strings.HasPrefix(text, "/*!"): // MySQL runs what is in these
		r.rest, r.isMySQL = strings.TrimLeft(text[len("/*!"):], "0123456789"), true
	case strings.HasPrefix(text, "*/"):
		r.rest = text[len("*/"):]
	case strings.HasPrefix(text, "/*"):
		r.skipComment()
	case text[0] == '$' && !r.isMySQL && dollarQuote(text) != "":
		return r.dollarQuoted(dollarQuote(text))
	default:
		return r.name()
	}
	return ""
}

// line takes the rest of the line.
func (r *sqlReader) line() (line string) {
	end := strings.IndexAny(r.rest, "\r\n")
	if end < 0 {
		end = len(r.rest)
	}
	line, r.rest = r.rest[:end], r.rest[end:]
	return line
}

func (r *sqlReader) skipString() {
	escapes := r.isMySQL || len(r.current) > 0 && r.current[len(r.current)-1] == "e" // PostgreSQL's E'…'
	for at := 1; at < len(r.rest); at++ {
		switch {
		case r.rest[at] == '\\' && escapes:
			at++
		case r.rest[at] != '\'':
		case strings.HasPrefix(r.rest[at:], "''"):
			at++
		default:
			r.rest = r.rest[at+1:]
			return
		}
	}
	r.rest = ""
}

// skipComment takes comments not to nest. Where they do, the rest is read as statements, which errs towards asking.
func (r *sqlReader) skipComment() { _, r.rest, _ = strings.Cut(r.rest[len("/*"):], "*/") }

// dollarQuote returns the quote that text starts with, such as $$ or $body$, if it starts with one.
func dollarQuote(text string) string {
	end := 1 + strings.IndexFunc(text[1:], func(r rune) bool { return r != '_' && !unicode.IsLetter(r) })
	if end == 0 || text[end] != '$' {
		return ""
	}
	return text[:end+1]
}

// dollarQuoted goes into a DO block, which runs now, and passes over any other text, such as a function's body.
func (r *sqlReader) dollarQuoted(quote string) (token string) {
	r.rest = r.rest[len(quote):]
	switch {
	case quote == r.block:
		r.block = ""
	case r.block == "" && r.current.starts("do"):
		r.block = quote
	default:
		_, r.rest, _ = strings.Cut(r.rest, quote)
		return "'"
	}
	return ""
}

// name takes a name, or else one sign.
func (r *sqlReader) name() string {
	name := r.rest[:max(nameSize(r.rest, r.delimiter), 1)]
	r.rest = r.rest[len(name):]
	return strings.Map(unquoted, name)
}

// unquoted maps a name to small letters without its quotes.
func unquoted(r rune) rune {
	if strings.ContainsRune("\"`[]", r) {
		return -1
	}
	return unicode.ToLower(r)
}

// nameSize is the length of the name that text starts with, such as public."Order Items".
func nameSize(text, delimiter string) int {
	quoted := false
	for at, r := range text {
		switch {
		case r == '"' || r == '`':
			quoted = !quoted
		case !quoted && r != 0 && (r <= ' ' || strings.ContainsRune(";,()'=<>*+/-\\", r) || strings.HasPrefix(text[at:], delimiter)):
			return at
		}
	}
	return len(text)
}
