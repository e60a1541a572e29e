package lang

import (
	"encoding/base64"
	"path/filepath"
	"strings"

	"bailiff/internal/shell/lex"
)

// result returns the value of a call that builds a path or a list.
func (r *reader) result(c call) value {
	subject, rest := c.receiver, c.args
	method := subject.texts != nil
	if !method && len(rest) > 0 {
		subject, rest = rest[0], rest[1:]
	}
	if getsVariable(c) {
		return r.variable(c.arg(0).text())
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
	case "str", "String", "abspath", "realpath", "normpath", "normalize", "absolute", "fspath",
		"fileURLToPath", "as_posix", "toString", "to_s", "decode", "text", "SQL", "strip", "sorted", "list":
		return subject
	case "expanduser", "expand_path":
		return subject.with(r.Abs)
	case "dirname":
		return subject.with(parent)
	case "basename":
		return subject.with(lex.Base)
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
			return value{texts: []string{lex.Join(subject.text(), lex.Unknown)}, list: true, width: 1}
		}
	case "b64decode", "urlsafe_b64decode", "decode64", "base64_decode", "atob":
		return c.arg(0).with(fromBase64)
	case "from":
		if strings.HasPrefix(c.arg(1).text(), "base64") {
			return c.arg(0).with(fromBase64)
		}
	case "cwd", "getcwd", "pwd":
		return one(filepath.Clean(r.Abs(".")))
	case "home", "homedir":
		return one(r.Abs("~"))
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
		pattern = lex.Join(subject, "*")
	case c.name == "rglob":
		pattern = lex.Join(subject, "**/"+c.arg(0).text())
	case c.receiver.texts != nil:
		pattern = lex.Join(subject, c.arg(0).text())
	}
	if !lex.Known(pattern) {
		return value{}
	}
	found := r.Glob(pattern)
	found = found[:min(len(found), maxValues)]
	if names {
		found = list(found).with(lex.Base).texts
	}
	return list(append([]string{}, found...))
}

func fromBase64(text string) string {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(text))
	if err != nil {
		return lex.Unknown
	}
	return string(decoded)
}
