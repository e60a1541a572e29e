package shell

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"bailiff/internal/shell/lex"
)

// powerShell reads text for PowerShell or cmd. All such text comes through here.
// A command that is found goes to [analyzer.run], in Unix words if it is a cmdlet, and a redirection to [analyzer.modify].
func (a *analyzer) powerShell(text string) result {
	a.wordByWord(text)
	return result{}
}

// windowsShell runs the code that powershell or cmd is given.
func (a *analyzer) windowsShell(c invocation) {
	args := c.Args
	a.opaque(c.Name)
	for i, arg := range args {
		code, via := strings.Join(args[i+1:], " "), ""
		switch arg := strings.ToLower(arg); {
		case listed("-c -command /c //c /k", arg):
		case listed("-e -ec -enc -encodedcommand", arg):
			wide, _ := base64.StdEncoding.DecodeString(lex.At(args, i+1)) // what is not base64 runs nothing
			code = strings.ReplaceAll(string(wide), "\x00", "")
		case strings.HasSuffix(arg, ".ps1"):
			via = args[i]
			code, _ = a.script(via)
		default:
			continue
		}
		a.subshell(func() result { return a.nested(via, func() result { return a.powerShell(code) }) })
		return
	}
}

// wordByWord reads text that is not for a Unix shell, or does not parse, as
// commands between separators. Quotes are respected, and a backslash is part of a path.
func (a *analyzer) wordByWord(text string) {
	if len(text) > maxSource {
		a.limit("the command is too long to read")
		return
	}
	a.opaque("text that is not a Unix shell's")
	s := splitter{analyzer: a}
	for text != "" {
		text = s.step(text)
	}
	s.endCommand()
}

// splitter gathers the words of one command at a time.
type splitter struct {
	*analyzer
	words   []string
	word    []byte
	started bool // there is a word, though it may be empty
}

func (s *splitter) add(text string) { s.word, s.started = append(s.word, text...), true }

func (s *splitter) endWord() {
	if s.started {
		s.words = append(s.words, string(s.word))
	}
	s.word, s.started = s.word[:0], false
}

func (s *splitter) endCommand() {
	s.endWord()
	s.windowsCommand(s.words)
	s.words = nil
}

// step reads what text starts with, and returns the rest.
func (s *splitter) step(text string) string {
	switch c := text[0]; {
	case c == '"' || c == '\'':
		return s.quotation(text)
	case c == '$':
		return s.variableWord(text)
	case c == '#' && !s.started:
		return text[lex.LineLength(text):]
	case c == '`' && len(text) > 1:
		return text[2:]
	case c == ' ' || c == '\t' || c == '\r' || c == ',':
		s.endWord()
	case c == '>':
		if listed("1 2 *", string(s.word)) { // the stream that is redirected
			s.started = false
		}
		s.endWord()
		s.words = append(s.words, ">")
	case strings.IndexByte("\n;|&(){}", c) >= 0:
		s.endCommand()
	default:
		s.add(text[:1])
	}
	return text[1:]
}

func (s *splitter) quotation(text string) (rest string) {
	end := text[:1]
	if string(s.word) == "@" { // a here-string
		end, s.word = "\n"+end+"@", s.word[:0]
	}
	body, rest, _ := strings.Cut(text[1:], end)
	if text[0] == '"' {
		body = s.windowsVariables(body)
	}
	s.add(body)
	return rest
}

// variableWord adds a variable's value, or its name if it is being assigned to.
func (s *splitter) variableWord(text string) (rest string) {
	end := 1
	for end < len(text) && (lex.NameByte(text[end]) || text[end] == ':') {
		end++
	}
	name, rest := text[:end], text[end:]
	if !strings.HasPrefix(strings.TrimLeft(rest[:min(len(rest), 8)], " "), "=") {
		name = s.windowsVariables(name)
	}
	s.add(name)
	return rest
}

// windowsVariables replaces PowerShell's variables in s.
func (a *analyzer) windowsVariables(s string) string {
	var b strings.Builder
	for b.Len() < maxPath {
		before, rest, ok := strings.Cut(s, "$")
		b.WriteString(before)
		if !ok {
			return b.String()
		}
		end := strings.IndexFunc(rest+" ", func(c rune) bool { return c > 0x7f || c != ':' && !lex.NameByte(byte(c)) })
		name := strings.ToUpper(rest[:end])
		s = rest[end:]
		if name == "NULL" {
			b.WriteString("/dev/null")
		} else {
			b.WriteString(a.value(strings.TrimPrefix(name, "ENV:")))
		}
	}
	return b.String() + Unknown
}

func (a *analyzer) windowsCommand(given []string) {
	var words []string
	for i := 0; i < len(given); i++ {
		word := strings.ReplaceAll(given[i], `\`, "/")
		switch {
		case word == ">" && lex.At(given, i+1) != ">":
			i++
			if !strings.EqualFold(lex.At(given, i), "nul") {
				a.modify(a.tilde(strings.ReplaceAll(lex.At(given, i), `\`, "/")))
			}
		case word == ">" || len(words) == 0 && listed("if then else do ! call", word):
		default:
			words = append(words, a.tilde(word))
		}
	}
	if len(words) > 2 && words[1] == "=" && strings.HasPrefix(words[0], "$") {
		name := strings.TrimPrefix(strings.ToUpper(words[0][1:]), "ENV:")
		words = words[2:]
		if len(words) == 1 {
			a.set(name, words[0])
			return
		}
		a.set(name, Unknown)
	}
	if len(words) == 0 {
		return
	}
	if listed("invoke-expression iex", strings.ToLower(words[0])) && a.deeper() {
		a.wordByWord(strings.Join(words[1:], " "))
		a.nesting--
		return
	}
	a.run(a.unixWords(words), nil)
}

// unixWords returns the Unix command that does to files what a cmdlet or a command of cmd does.
func (a *analyzer) unixWords(words []string) []string {
	var unix []string
	most := maxWords
	switch strings.ToLower(words[0]) {
	case "remove-item", "ri", "rm", "del", "erase", "rd", "rmdir":
		unix = []string{"rm", "-r"}
	case "set-content", "add-content", "ac", "clear-content", "clc", "out-file", "tee-object",
		"export-csv", "export-clixml", "new-item", "ni", "set-itemproperty":
		unix, most = []string{"tee"}, 1
	case "copy-item", "cpi", "cp", "copy", "xcopy", "robocopy":
		unix = []string{"cp", "-r"}
	case "move-item", "mi", "mv", "move":
		unix = []string{"mv"}
	case "rename-item", "rni", "ren":
		unix, most = []string{"rm", "-r"}, 1
	case "md", "mkdir":
		unix = []string{"mkdir", "-p"}
	case "set-location", "sl", "cd", "push-location":
		unix = []string{"cd"}
	case "invoke-webrequest", "iwr", "invoke-restmethod", "irm":
		unix, most = []string{"tee"}, 0
	default:
		return words
	}
	var named, plain, last []string
	for i := 1; i < len(words); i++ {
		switch flag := strings.ToLower(words[i]); {
		case flag == "-whatif":
			return words
		case listed("-path -literalpath -filepath -outfile", flag):
			named = append(named, lex.At(words, i+1))
			i++
		case flag == "-name" && len(named) > 0:
			named[0] = lex.Join(named[0], lex.At(words, i+1))
			i++
		case flag == "-destination":
			last = []string{lex.At(words, i+1)}
			i++
		case listed("-value -encoding -itemtype -type -newname -erroraction -inputobject -uri -method -filter -include -exclude", flag):
			i++
			if strings.EqualFold(lex.At(words, i), "directory") {
				unix = []string{"mkdir", "-p"}
			}
		case !strings.HasPrefix(flag, "-") && (len(flag) != 2 || flag[0] != '/'):
			plain = append(plain, words[i])
		}
	}
	unix = append(unix, "--")
	for _, path := range slices.Concat(named, plain[:min(len(plain), max(most-len(named), 0))], last) {
		unix = append(unix, a.expandItself(cmp.Or(path, Unknown))...)
	}
	return unix
}
