package shell

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
)

// windowsShell runs the code that powershell or cmd is given.
func (a *analyzer) windowsShell(c invocation) {
	args := c.Args
	a.opaque(c.Name)
	for i, arg := range args {
		code, via := strings.Join(args[i+1:], " "), ""
		switch arg = strings.ToLower(arg); {
		case listed("-c -command /c //c /k", arg):
		case listed("-e -ec -enc -encodedcommand", arg):
			wide, _ := base64.StdEncoding.DecodeString(at(args, i+1)) // what is not base64 runs nothing
			code = strings.ReplaceAll(string(wide), "\x00", "")
		case strings.HasSuffix(arg, ".ps1"):
			via = args[i]
			code, _ = a.script(via)
		default:
			continue
		}
		a.subshell(func() result { return a.nested(via, func() result { a.wordByWord(code); return result{} }) })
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
	var words []string
	var word []byte
	started := false
	endWord := func() {
		if started {
			words = append(words, string(word))
		}
		word, started = word[:0], false
	}
	for i := 0; i <= len(text); i++ {
		c := byte('\n')
		if i < len(text) {
			c = text[i]
		}
		switch {
		case c == '"' || c == '\'':
			quote := string(c)
			if len(word) == 1 && word[0] == '@' { // a here-string
				quote, word = "\n"+quote+"@", word[:0]
			}
			body, _, _ := strings.Cut(text[i+1:], quote)
			i = min(i+len(body)+len(quote), len(text)-1)
			if c == '"' {
				body = a.windowsVariables(body)
			}
			word, started = append(word, body...), true
		case c == '#' && !started:
			i += lineLength(text[i:]) - 1
		case c == '`' && i+1 < len(text):
			i++
		case c == ' ' || c == '\t' || c == '\r' || c == ',':
			endWord()
		case c == '>':
			if len(word) == 1 && strings.ContainsAny(string(word), "12*") {
				started = false
			}
			endWord()
			words = append(words, ">")
		case strings.IndexByte("\n;|&(){}", c) >= 0:
			endWord()
			a.windowsCommand(words)
			words = nil
		case c == '$':
			end := i + 1
			for end < len(text) && (nameByte(text[end]) || text[end] == ':') {
				end++
			}
			name := text[i:end]
			if !strings.HasPrefix(strings.TrimLeft(text[end:min(end+8, len(text))], " "), "=") {
				name = a.windowsVariables(name)
			}
			word, started, i = append(word, name...), true, end-1
		default:
			word, started = append(word, c), true
		}
	}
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
		end := strings.IndexFunc(rest+" ", func(c rune) bool { return c > 0x7f || c != ':' && !nameByte(byte(c)) })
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
		case word == ">" && at(given, i+1) != ">":
			i++
			if !strings.EqualFold(at(given, i), "nul") {
				a.modify(a.tilde(strings.ReplaceAll(at(given, i), `\`, "/")))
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
	case "set-content", "add-content", "ac", "clear-content", "clc", "out-file", "tee-object", "export-csv", "export-clixml", "new-item", "ni", "set-itemproperty":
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
			named = append(named, at(words, i+1))
			i++
		case flag == "-name" && len(named) > 0:
			named[0] = join(named[0], at(words, i+1))
			i++
		case flag == "-destination":
			last = []string{at(words, i+1)}
			i++
		case listed("-value -encoding -itemtype -type -newname -erroraction -inputobject -uri -method -filter -include -exclude", flag):
			i++
			if strings.EqualFold(at(words, i), "directory") {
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
