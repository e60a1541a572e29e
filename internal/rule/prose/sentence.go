package prose

import (
	"strings"
	"unicode"

	"bailiff/internal/rule"
	"bailiff/internal/sys/words"
)

// A Sentence is one sentence of a passage.
type Sentence struct {
	Text   string // as written, without the marks of a list or a heading
	Line   int
	Tokens []Token // at least one
}

// A Token is a word, a mark or a piece of inline code.
type Token struct {
	Text string // as written
	Word string // in lower case; empty for code
}

// maxPassage is the size in bytes past which a passage is taken for data, and not read.
const maxPassage = 8 << 10

// Sentences takes a passage apart. The cells of a table's row are read as if they had colons between them.
func (p Passage) Sentences() (all []Sentence) {
	if len(p.Text) > maxPassage || p.Form == Code {
		return nil
	}
	line := p.Line
	for text := p.running(); text != ""; {
		end := sentenceEnd(text)
		tokens := Tokens(text[:end])
		if len(tokens) > 0 {
			all = append(all, Sentence{Text: strings.TrimSpace(text[:end]), Line: line, Tokens: tokens})
		}
		text, line = text[end:], line+strings.Count(text[:end], "\n")
	}
	return all
}

// running returns the text without the marks that give the passage its form.
func (p Passage) running() string {
	lines := strings.Split(p.Text, "\n")
	for i, line := range lines {
		lines[i] = rule.Tidy(strings.TrimLeft(line, " \t>#\ufeff"))
	}
	text := strings.Join(lines, "\n")
	if p.Form == Row {
		return strings.ReplaceAll(strings.Trim(text, "| \n"), " | ", ": ")
	}
	for _, box := range [...]string{"[ ] ", "[x] ", "[X] "} {
		text = strings.TrimPrefix(text, box)
	}
	return text
}

// sentenceEnd returns where the second sentence of text starts, or its length.
func sentenceEnd(text string) int {
	const abbreviations words.Set = "e.g i.e etc vs"
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '`':
			_, size := codeSpan(text[i:])
			i += size - 1
		case '\n': // people leave out the full stop at the end of a line
			if startsSentence(text[i+1:]) {
				return i + 1
			}
		case '.', '!', '?':
			closed := strings.TrimLeft(text[i+1:], `*_"')`)
			next := strings.TrimLeft(closed, " \n")
			word := text[strings.LastIndexAny(text[:i], " \n(")+1 : i]
			if len(next) < len(closed) && !abbreviations.Has(strings.ToLower(word)) {
				return len(text) - len(next)
			}
		}
	}
	return len(text)
}

// startsSentence reports whether a line starts with a word that has a capital only at the start of a sentence.
func startsSentence(line string) bool {
	const openers words.Set = "Do Don't DO Never NEVER Always ALWAYS It This These The Use Run Make Ensure If When Before After You We Please"
	first, _, _ := strings.Cut(line, " ")
	return openers.Has(first)
}

// codeSpan reads the inline code that text starts with. Backticks that nothing closes are passed over.
func codeSpan(text string) (code string, size int) {
	rest := strings.TrimLeft(text, "`")
	marks := text[:len(text)-len(rest)]
	code, _, closed := strings.Cut(rest, marks)
	if !closed {
		return "", len(marks)
	}
	return strings.Join(strings.Fields(code), " "), len(code) + 2*len(marks)
}

// Tokens cuts text into words, marks and code. Emphasis, quotes and signs are left out, and every dash is "-".
func Tokens(text string) (tokens []Token) {
	for {
		at := strings.IndexByte(text, '`')
		if at < 0 {
			return appendWords(tokens, text)
		}
		tokens = appendWords(tokens, text[:at])
		code, size := codeSpan(text[at:])
		if code != "" {
			tokens = append(tokens, Token{Text: code})
		}
		text = text[at+size:]
	}
}

func appendWords(tokens []Token, text string) []Token {
	add := func(text string) { tokens = append(tokens, Token{text, strings.ToLower(text)}) }
	for strings.Contains(text, "](") { // a link counts as its text
		before, after, _ := strings.Cut(text, "](")
		_, after, _ = strings.Cut(after, ")")
		text = before + after
	}
	for _, mark := range [...][2]string{{"—", " - "}, {"–", " - "}, {"→", " - "}, {" -- ", " - "}, {"(", " ( "}, {")", " ) "}} {
		text = strings.ReplaceAll(text, mark[0], mark[1])
	}
	for word := range strings.FieldsSeq(text) {
		if among(word, "- ( ) & /") {
			add(word)
			continue
		}
		body, marks := splitWord(word)
		if strings.ContainsFunc(body, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			add(body)
		}
		if marks != "" {
			add(marks[len(marks)-1:])
		}
	}
	return tokens
}

// splitWord parts a word from the marks that follow it, and drops its emphasis. The stars of a glob stay.
func splitWord(word string) (body, marks string) {
	body = strings.TrimRight(word, `.,:;!?*_"']`)
	marks = strings.Trim(word[len(body):], `*_"']`)
	if strings.HasSuffix(body, "/") && strings.HasPrefix(word[len(body):], "*") && word[0] != '*' {
		body += "**"
	}
	switch {
	case strings.HasPrefix(body, "*."):
		return body, marks
	case strings.ContainsAny(body, "./"):
		return strings.TrimLeft(body, `*["'`), marks
	}
	return strings.TrimLeft(body, `*_["'`), marks
}
