package shell

import (
	"slices"
	"strings"
)

func (a *analyzer) sed(args []string) {
	// BSD's -i takes the suffix as a word of its own.
	if i := slices.Index(args, "-i"); i >= 0 && i+2 < len(args) && (args[i+1] == "" || listed(".bak .orig .tmp", args[i+1])) {
		args = slices.Concat(args[:i], []string{"-i" + args[i+1]}, args[i+2:])
	}
	o := flagStyle{values: "-e --expression -f --file -l", attached: "-i -I"}.parse(args)
	scripts, files := o.all("-e --expression"), o.operands
	for _, file := range o.all("-f --file") {
		scripts = append(scripts, a.content(file))
	}
	if len(scripts) == 0 {
		scripts, files = []string{o.operand(0)}, from(files, 1)
	}
	for _, script := range scripts {
		a.sedScript(script)
	}
	if !o.has("-i -I --in-place") {
		if s := scripts[0]; a.heard() && len(files) == 0 && len(scripts) == 1 && len(s) > 3 && s[0] == 's' && strings.Count(s[1:], s[1:2]) == 3 {
			parts := strings.Split(s[2:], s[1:2])
			a.emit(a.replaced(parts[0], parts[1], parts[2]))
		}
		return
	}
	a.emit("")
	for _, file := range files {
		a.inPlace(file, o.value("-i -I --in-place"), o.has("--follow-symlinks"))
	}
}

// replaced returns the input after one substitution of plain text, which may be tied to an end of the line.
func (a *analyzer) replaced(pattern, with, modifiers string) string {
	old, start := strings.CutPrefix(pattern, "^")
	old, end := strings.CutSuffix(old, "$")
	text, count := a.stdin(), 1
	if modifiers == "g" {
		count = -1
	} else if modifiers != "" {
		return Unknown
	}
	if strings.ContainsAny(strings.ReplaceAll(old, `\.`, ""), `\.*[(+?|{`) || strings.ContainsAny(with, `&\`) || start && end || len(text)*(len(with)+1) > maxValue {
		return Unknown
	}
	old = strings.ReplaceAll(old, `\.`, ".")
	var b strings.Builder
	for _, line := range items(text, "\n") {
		switch {
		case start && strings.HasPrefix(line, old):
			line = with + line[len(old):]
		case end && strings.HasSuffix(line, old):
			line = line[:len(line)-len(old)] + with
		case !start && !end:
			line = strings.Replace(line, old, with, count)
		}
		b.WriteString(line + "\n")
	}
	return b.String()
}

// inPlace records an edit that replaces a file, and perhaps keeps a copy.
func (a *analyzer) inPlace(file, suffix string, followLink bool) {
	if a.stat(file).kind == folder || a.settled() && a.stat(file).kind == missing && strings.Contains(file, "*") {
		return
	}
	a.unsettled = a.unsettled || a.stat(file).kind == missing
	if suffix != "" && a.searches[file] == nil {
		a.write(file+suffix, Write{}, replace)
	}
	a.write(file, Write{}, followLink)
}

// sedScript finds the commands that write a file or run a program.
func (a *analyzer) sedScript(s string) {
	if strings.HasPrefix(s, Unknown) {
		a.opaque("sed")
	}
	// skip returns what follows the next delimiter that is not escaped.
	skip := func(s string, delimiter byte) string {
		for i := 0; i < len(s); i++ {
			switch s[i] {
			case '\\':
				i++
			case delimiter:
				return s[i+1:]
			}
		}
		return ""
	}
	for s != "" {
		c := s[0]
		switch s = s[1:]; {
		case c == '/':
			s = skip(s, '/')
		case c == '\\' && s != "":
			s = skip(s[1:], s[0])
		case (c == 's' || c == 'y') && s != "":
			s = strings.TrimLeft(skip(skip(s[1:], s[0]), s[0]), "gpiImM0123456789")
		case c == 'w' || c == 'W':
			var file string
			file, s, _ = strings.Cut(s, "\n")
			a.modify(strings.TrimSpace(file))
		case c == 'e':
			a.opaque("sed")
		case strings.IndexByte("aicrR#", c) >= 0:
			s = skip(s, '\n')
		case strings.IndexByte(":btT", c) >= 0:
			s = s[strings.IndexAny(s+";", ";\n"):]
		}
	}
}

// lineEditor runs ed, ex and vim, which write their files unless their commands are known not to.
func (a *analyzer) lineEditor(name string, args []string) {
	a.opaque(name)
	o := flagStyle{values: "-c --cmd -u -U -S -i -T -p", words: true}.parse(args)
	script, files := o.all("-c --cmd"), []string(nil)
	for _, operand := range o.operands {
		if command, ok := strings.CutPrefix(operand, "+"); ok {
			script = append(script, command)
		} else {
			files = append(files, operand)
		}
	}
	if a.at.in != nil || len(script) == 0 {
		script = append(script, a.stdin())
	}
	text := strings.Join(script, "\n")
	writes := !Known(text) || o.has("-S")
	for _, command := range items(text, "\n|") {
		verb, file, _ := strings.Cut(strings.TrimLeft(command, " :%,$0123456789"), " ")
		switch verb = strings.TrimSuffix(verb, "!"); {
		case !listed("w W wq x wa wqa xa up update write sav saveas ZZ", verb):
		case strings.TrimSpace(file) == "":
			writes = true
		default:
			a.modify(strings.TrimSpace(file))
		}
	}
	for _, file := range files {
		if writes && !o.has("-R -M") {
			a.modify(file)
		}
	}
}

// substituteIn records sd's edit of files, which it makes only where the pattern is found.
func (a *analyzer) substituteIn(pattern string, files []string) {
	match, known := searchPattern(pattern, false)
	for _, file := range files {
		if text := a.content(file); !known || !Known(text) || match(text) {
			a.modify(file)
		}
	}
}

func (a *analyzer) awk(args []string) {
	o := leading(args, "-F -v -f -i --include -e")
	code, files := o.operand(0), from(o.operands, 1)
	if o.has("-f") {
		code, files = a.content(o.value("-f")), o.operands
	}
	if o.has("-i=inplace --include=inplace") {
		for _, file := range files {
			if !strings.Contains(file, "=") {
				a.inPlace(file, "", replace)
			}
		}
	}
	if !Known(code) {
		a.opaque("awk")
	}
	tokens := tokenize(&awkLanguage, code)
	printing, depth := false, 0
	for i, t := range tokens {
		next := token{}
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		switch {
		case t.kind == literal:
		case t.text == "print" || t.text == "printf":
			printing, depth = true, 0
		case t.text == "(":
			depth++
		case t.text == ")":
			depth--
		case t.text == ";" || t.text == "}" || t.text == "\n":
			printing = false
		case t.text == "system" && i+2 < len(tokens):
			a.opaque("awk")
			if tokens[i+2].kind == literal {
				a.spawn(awkText(tokens[i+2:], o))
			}
		case t.text == "|":
			a.opaque("awk")
		case printing && depth == 0 && t.text == ">" && next.text != ">":
			a.modify(awkText(tokens[i+1:], o))
		}
	}
}

// awkText returns the value of the strings and variables that tokens start with.
func awkText(tokens []token, o options) string {
	text := ""
	for _, t := range tokens[:min(len(tokens), 16)] {
		value := Unknown
		switch {
		case t.kind == literal:
			value = t.text
		case t.text == "(":
			continue
		case t.kind == mark && strings.Contains(");}\n", t.text):
			return text
		}
		for _, setting := range o.all("-v") {
			if given, ok := strings.CutPrefix(setting, t.text+"="); ok && t.kind == identifier {
				value = given
			}
		}
		text += value
	}
	return text
}

// database runs sqlite3, which changes its file only if a statement does.
func (a *analyzer) database(args []string) {
	o := flagStyle{values: "-cmd -init -separator -newline -nullvalue -c", words: true}.parse(args)
	statements := slices.Concat(o.all("-cmd -c"), from(o.operands, 1))
	if len(statements) == 0 {
		statements = []string{a.stdin()}
	}
	changes := a.at.in != nil && a.at.in.text == Unknown
	for _, text := range statements {
		if !Known(text) || len(text) > maxValue {
			a.opaque("a database's statements")
			continue
		}
		for _, statement := range items(text, ";\n") {
			verb, rest, _ := strings.Cut(strings.TrimSpace(statement), " ")
			switch verb = strings.ToLower(verb); {
			case listed(".output .once .backup .save .clone", verb):
				a.modify(strings.Trim(rest, ` '"`))
			case listed("insert update delete create drop alter replace vacuum reindex analyze .import .restore .read", verb):
				changes = true
			case listed("attach copy with pragma .shell .system", verb):
				a.opaque("a database's statements")
			}
		}
	}
	if file := o.operand(0); changes && file != ":memory:" && !o.has("-readonly --readonly") {
		a.modify(file)
	}
}
