package shell

import (
	"strings"

	"bailiff/internal/shell/lex"
	"bailiff/internal/shell/pwsh"
)

// unparsed reads text that is not a Unix shell's. It may be PowerShell's.
func (a *analyzer) unparsed(text string) {
	a.opaque("text that does not parse")
	a.subshell(func() result { return a.powerShell(text) })
}

// wordByWord reads text that does not parse as commands between separators.
// Quotes are respected, and a backslash is part of a path.
func (p *powerShell) wordByWord(text string) {
	p.opaque("text that does not parse")
	s := splitter{powerShell: p}
	for text != "" {
		text = s.step(text)
	}
	s.endCommand()
}

// splitter gathers the words of one command at a time.
type splitter struct {
	*powerShell
	words      []string
	word       []byte
	started    bool // there is a word, though it may be empty
	redirected bool // the word is a file that is written
}

func (s *splitter) add(text string) { s.word, s.started = append(s.word, text...), true }

func (s *splitter) endWord() {
	word := string(s.word)
	switch {
	case !s.started:
		return
	case s.redirected:
		s.modify(s.tilde(windowsPath(word)))
	case len(s.words) > 0 || !listed("if then else do ! call", word):
		s.words = append(s.words, word)
	}
	s.word, s.started, s.redirected = s.word[:0], false, false
}

func (s *splitter) endCommand() {
	s.endWord()
	if len(s.words) > 0 {
		arguments := argumentsOf(s.words[1:])
		for i := range arguments {
			arguments[i].bare = true
		}
		s.byName(textObject(s.words[0]), arguments, false)
	}
	s.words, s.redirected = nil, false
}

// step reads what text starts with, and returns the rest.
func (s *splitter) step(text string) string {
	switch c := text[0]; {
	case c == '"' || c == '\'':
		body, rest, _ := strings.Cut(text[1:], text[:1])
		if c == '"' && strings.Contains(body, "$") {
			body = body[:strings.IndexByte(body, '$')] + Unknown
		}
		s.add(body)
		return rest
	case c == '$':
		return s.variableWord(text)
	case c == '#' && !s.started:
		return text[lex.LineLength(text):]
	case c == ' ' || c == '\t' || c == '\r':
		s.endWord()
	case c == '>':
		if listed("1 2 *", string(s.word)) { // the stream that is redirected
			s.word, s.started = s.word[:0], false
		}
		s.endWord()
		s.redirected = true
	case c == '{' && s.started && strings.HasSuffix(windowsPath(string(s.word)), "/"): // bash's .\{a,b} does not mean the whole folder
		s.add("{")
	case strings.IndexByte("\n;|&(){}`", c) >= 0:
		s.endCommand()
	default:
		s.add(text[:1])
	}
	return text[1:]
}

func (s *splitter) variableWord(text string) (rest string) {
	end := 1
	for end < len(text) && (lex.NameByte(text[end]) || text[end] == ':') {
		end++
	}
	value := s.variableNamed(strings.ToLower(text[1:end]))
	if len(value.Items) == 0 {
		value.Value = pwsh.One("/dev/null")
	}
	s.add(value.Text())
	return text[end:]
}
