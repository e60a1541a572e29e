package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/shell/lex"
)

func (a *analyzer) xargs(c invocation) result {
	command, text := c.Operands, a.stdin()
	if file := c.Value("-a --arg-file"); file != "" {
		text = a.content(file)
	}
	if len(command) == 0 {
		command = []string{"echo"}
	}
	if lex.At(command, 0) == "echo" {
		a.pass(a.incoming())
	}
	mark := c.Value("-I -J -i --replace")
	if mark == "" && c.Has("-i --replace") {
		mark = "{}"
	}
	separators := defaultIFS
	if mark != "" || c.Has("-0 --null -d --delimiter") {
		separators = cmp.Or(lex.Unescape(c.Value("-d --delimiter")), "\n")
	}
	given := lex.Items(text, separators+lex.Separator)
	if separators == defaultIFS && strings.ContainsAny(text, `\'"`) && len(text) < maxSource {
		given = quotedWords(text)
	}
	size, _ := strconv.Atoi(c.Value("-n --max-args"))
	run := func(batch []string) result { return a.runEach(slices.Concat(command, batch)) }
	switch {
	case mark != "":
		size = 1
		run = func(batch []string) result { return a.runEach(substituted(command, mark, batch[0])) }
	case len(given) == 0 && !c.Has("-r --no-run-if-empty"):
		return run(nil)
	}
	if len(given) == 0 {
		a.unreached(append(slices.Clip(command), Unknown))
	}
	return a.inBatches(given, size, run)
}

// quotedWords splits the input of xargs, in which quotes and backslashes keep a word together.
func quotedWords(text string) []string {
	var all []string
	var word []byte
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word = append(word, c)
		case c == '"' || c == '\'':
			quote = c
		case c == '\\' && i+1 < len(text):
			i++
			word = append(word, text[i])
		case strings.IndexByte(defaultIFS, c) >= 0:
			all, word = append(all, string(word)), word[:0]
		default:
			word = append(word, c)
		}
	}
	return slices.DeleteFunc(append(all, string(word)), func(word string) bool { return word == "" })
}

// inBatches runs a command on size arguments at a time, or on all of them if size is not positive.
func (a *analyzer) inBatches(given []string, size int, run func(batch []string) result) result {
	if size <= 0 {
		size = max(len(given), 1)
	}
	var r result
	for batch := range slices.Chunk(given, size) {
		r = run(batch)
		if !a.spend(1) {
			break
		}
	}
	a.emit("")
	return result{ok: r.ok}
}
