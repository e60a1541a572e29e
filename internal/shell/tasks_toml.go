package shell

import (
	"slices"
	"strconv"
	"strings"
)

// tomlTask runs a task that a runner keeps in a TOML file. It reports false if args name none.
func (a *analyzer) tomlTask(program string, args []string) (result, bool) {
	files, table := "pyproject.toml", "tool.poe.tasks"
	switch program {
	case "mise":
		files, table = "mise.toml .mise.toml", "tasks"
	case "pixi":
		files, table = "pixi.toml", "tasks"
	case "pipenv":
		files, table = "Pipfile", "scripts"
	case "pdm":
		table = "tool.pdm.scripts"
	}
	o := leading(args, "")
	if listed("run r", o.operand(0)) && len(o.flags) == 0 {
		o = leading(o.operands[1:], "")
	}
	if len(o.operands) == 0 || o.has("-n -d --dry-run -h --help") {
		return result{}, false
	}
	text := a.content(a.firstFile(files))
	a.work += len(text) >> 6
	name := o.operands[0]
	needs, lines := tomlRecipe(text, table, name)
	if len(needs)+len(lines) == 0 {
		return result{}, false
	}
	if len(lines) > 0 {
		lines[len(lines)-1] = strings.TrimSpace(lines[len(lines)-1]) + " " + quote(o.operands[1:])
	}
	for i, need := range needs {
		needs[i] = program + " run " + need
	}
	a.opaque(program + " " + name)
	return a.newShell(program+" "+name, "("+strings.Join(slices.Concat(needs, lines), "\n) && (")+"\n)"), true
}

// tomlRecipe finds a task that is a key of the table, or a table of its own under it.
func tomlRecipe(text, table, name string) (needs, lines []string) {
	unquoted := func(s string) string { return strings.ReplaceAll(strings.TrimSpace(s), `"`, "") }
	var path, key string // of the table, and of the value that is being read
	for depth := 0; text != "" && len(path)+len(key) < maxPath; {
		switch c := text[0]; {
		case c == '#':
			text = text[len(upTo(text, "\n")):]
		case c == '[' && key == "":
			header := upTo(text, "]\n")
			path, text = unquoted(header[1:]), text[len(header):]
		case key == "" && !strings.ContainsRune(" \t\r\n]", rune(c)):
			word := upTo(text, "=\n")
			key, text = path+"."+unquoted(word), text[len(word):]
		case c == '"' || c == '\'':
			var value string
			value, text = tomlString(text)
			if field, ours := strings.CutPrefix(key, table+"."+name); ours && (field == "" || listed(".run .cmd .shell", field)) {
				lines = append(lines, value)
			} else if ours && listed(".depends .depends-on .deps .sequence .composite", field) {
				needs = append(needs, value)
			}
		case c == '{' || c == ',' && depth == 0: // an inline table's next field
			field := upTo(text[1:], "=\n")
			if c == ',' {
				key = key[:max(0, strings.LastIndexByte(key, '.'))]
			}
			key, text = key+"."+unquoted(field), text[1+len(field):]
		default:
			depth += strings.Count(text[:1], "[") - strings.Count(text[:1], "]")
			if c == '\n' && depth <= 0 {
				key, depth = "", 0
			}
			text = text[1:]
		}
	}
	return needs, lines
}

// tomlString reads the string that text starts with.
func tomlString(text string) (value, rest string) {
	mark := text[:1]
	if strings.HasPrefix(text, mark+mark+mark) {
		mark = text[:3]
	} else if literal, err := strconv.QuotedPrefix(text); mark == `"` && err == nil {
		value, _ = strconv.Unquote(literal) // it has just been found valid
		return value, text[len(literal):]
	}
	value, rest, _ = strings.Cut(text[len(mark):], mark)
	return value, rest
}

// upTo returns what precedes the first of the bytes, or everything.
func upTo(text, stops string) string {
	if i := strings.IndexAny(text, stops); i >= 0 {
		return text[:i]
	}
	return text
}
