package shell

import (
	"errors"
	"runtime"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxFrames = 3000     // of the stack while parsing: some 300 levels of "$("
	largeBody = 16 << 10 // a here-document of this size is kept from the parser
	bodyMark  = "\x02body "
)

var errDeep = errors.New("the command is nested too deeply to read")

// shallowReader stops the parser, which recurses without a limit, when the
// stack grows deep. The parser asks for a kilobyte at a time.
type shallowReader struct{ strings.Reader }

func (r *shallowReader) Read(p []byte) (int, error) {
	var pc [1]uintptr
	if r.Len() > 0 && int64(r.Len()) < r.Size() && runtime.Callers(maxFrames, pc[:]) > 0 {
		return 0, errDeep
	}
	return r.Reader.Read(p)
}

func parse(text string, variant syntax.LangVariant) (*syntax.File, error) {
	var r shallowReader
	r.Reset(text)
	return syntax.NewParser(syntax.Variant(variant)).Parse(&r, "")
}

// parseEither parses code for bash or zsh, and failing that for the other, whose parser may know more of it.
func parseEither(code string, zsh bool) (*syntax.File, error) {
	first, second := syntax.LangBash, syntax.LangZsh
	if zsh {
		first, second = second, first
	}
	file, err := parse(code, first)
	if err == nil || errors.Is(err, errDeep) {
		return file, err
	}
	if tag, open := openHeredoc(err); open { // a shell runs a here-document that the text ends in
		return parse(code+"\n"+tag+"\n", first)
	}
	if len(code) > maxSource/4 && !zsh {
		return nil, err
	}
	return parse(code, second)
}

// source runs shell text in the current shell.
func (a *analyzer) source(text string) result {
	if len(text) > 4*largeBody {
		text = a.setBodiesAside(text)
	}
	if len(text) > maxSource {
		a.limit("the command is too long to read")
		return result{}
	}
	if a.nesting > 0 {
		a.work += len(text) >> 3
	}
	// The parser drops a NUL, so an unknown part becomes a variable that is never set.
	code := strings.ReplaceAll(text, Unknown, unknownVariable)
	file, err := parseEither(code, a.inZsh())
	switch {
	case errors.Is(err, errDeep):
		a.limit(err.Error())
	case err != nil:
		a.unparsed(text)
	default:
		return a.stmts(file.Stmts)
	}
	return result{}
}

const unknownVariable = "${__unknown}"

func openHeredoc(err error) (tag string, open bool) {
	_, tag, open = strings.Cut(err.Error(), "unclosed here-document ")
	return strings.Trim(tag, "`'\""), open
}

// setBodiesAside replaces the body of each large here-document by a mark,
// because the parser is far slower than a search for the closing line. Of a
// body that the shell expands, the lines that can run something stay.
func (a *analyzer) setBodiesAside(text string) string {
	var kept strings.Builder
	for range 64 {
		start := strings.Index(text, "<<")
		if start < 0 || kept.Len()+start > maxSource {
			break
		}
		line, _, _ := strings.Cut(text[start+2:], "\n")
		word := strings.TrimLeft(line, "- \t")
		word = word[:strings.IndexAny(word+" ", " \t;|&<>)")]
		tag := strings.Trim(word, `'"\`)
		bodyAt := start + 2 + len(line)
		end := -1
		if tag != "" && bodyAt < len(text) {
			end = closingLine(text[bodyAt:], tag)
		}
		if end < largeBody {
			next := start + 2
			if end >= 0 {
				next = bodyAt + end
			}
			kept.WriteString(text[:next])
			text = text[next:]
			continue
		}
		body := text[bodyAt+1 : bodyAt+end+1]
		kept.WriteString(text[:bodyAt+1] + bodyMark + strconv.Itoa(len(a.bodies)) + "\n")
		if tag == word && (strings.Contains(body, "$(") || strings.Contains(body, "`")) {
			for line := range strings.Lines(body) {
				if kept.Len() <= maxSource && (strings.Contains(line, "$(") || strings.Contains(line, "`")) {
					kept.WriteString(line)
				}
			}
		}
		if tag == word && strings.Contains(body, "$") {
			body += Unknown
		}
		a.bodies = append(a.bodies, body)
		text = text[bodyAt+end+1:]
	}
	if kept.Len() == 0 {
		return text
	}
	return kept.String() + text[:min(len(text), maxSource+1)]
}

// closingLine returns the offset of the newline before the first line that is tag, or -1.
func closingLine(text, tag string) int {
	for at := 0; ; {
		i := strings.Index(text[at:], tag)
		if i < 0 {
			return -1
		}
		before := strings.TrimRight(text[at:at+i], "\t")
		start := at + len(before)
		at += i + len(tag)
		if strings.HasSuffix(before, "\n") && (at == len(text) || text[at] == '\n') {
			return start - 1
		}
	}
}

// body returns a here-document's text, given what the parser saw of it.
func (a *analyzer) body(seen string) string {
	if rest, ok := strings.CutPrefix(seen, bodyMark); ok {
		number, _, _ := strings.Cut(rest, "\n")
		if i, err := strconv.Atoi(number); err == nil && i >= 0 && i < len(a.bodies) {
			return a.bodies[i]
		}
	}
	return seen
}
