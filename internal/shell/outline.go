package shell

import (
	"path/filepath"
	"strings"

	"bailiff/internal/catalog"
)

// Outline is what a program in another language names, outside its comments.
type Outline struct {
	Python  bool
	Strings []string
	// Imports holds modules as they are spelled. Python's "from a import b" gives a and a.b.
	Imports []string
	Spawns  bool // it uses one of its language's ways of starting a program
}

// Interprets reports whether program runs a language that OutlineOf reads.
func Interprets(program string) bool {
	return program != "uv" && languageOf(catalog.Usual(program)) != nil
}

// OutlineOf reads code for the interpreter named.
func OutlineOf(interpreter, code string) (o Outline) {
	l := languageOf(catalog.Usual(interpreter))
	if l == nil {
		return o
	}
	o.Python = l == &python
	r := reader{tokens: tokenize(l, code)}
	for ; r.i < len(r.tokens); r.i++ {
		switch t := r.peek(0); {
		case t.kind == literal && !o.Python && (r.is(-1, "from") || r.is(-1, "import") || r.is(-1, "require") || r.is(-1, "(") && (r.is(-2, "require") || r.is(-2, "import"))):
			o.Imports = append(o.Imports, t.text)
			o.Spawns = o.Spawns || listed("child_process node:child_process execa zx shelljs cross-spawn open3", t.text)
		case t.kind == literal:
			o.Strings = append(o.Strings, t.text)
			o.Spawns = o.Spawns || t.quote == '`' && (l != &javaScript || r.is(-1, "$"))
		case t.kind != identifier:
		case o.Python && (t.text == "import" || t.text == "from") && (r.i == 0 || r.is(-1, "\n") || r.is(-1, ";") || r.is(-1, ":")):
			for _, module := range r.pythonImports() {
				o.Imports = append(o.Imports, module)
				o.Spawns = o.Spawns || listed("subprocess pexpect plumbum sh runpy", module)
			}
		default:
			o.Spawns = o.Spawns || r.is(1, "(") && listed("system popen spawn spawnSync execv execvp execlp shell_exec proc_open passthru create_subprocess_exec create_subprocess_shell", t.text) ||
				t.text == "Command" && r.is(-2, "Deno") || t.text == "system" && l != &javaScript && !o.Python
		}
	}
	return o
}

// pythonImports reads an import statement up to its last token.
func (r *reader) pythonImports() (modules []string) {
	var from, name string
	for r.i+1 < len(r.tokens) && !r.is(1, "\n") && !r.is(1, ";") {
		r.i++
		switch t := r.peek(0); t.text {
		case "import":
			modules, from, name = append(modules, name), strings.TrimSuffix(name, ".")+".", ""
		case ",":
			modules, name = append(modules, from+name), ""
		case "as":
			r.i++
		case "(", ")", "*":
		default:
			name += t.text
		}
	}
	return append(modules, from+name)
}

// InterpreterOf names the program that runs a file, going by its "#!" line or
// its extension. It is "sh" for every shell, and "" for what is not a script.
func InterpreterOf(path, text string) string {
	if line, ok := strings.CutPrefix(text[:lineLength(text)], "#!"); ok {
		for word := range strings.FieldsSeq(line) {
			if name := catalog.Usual(base(word)); listed("sh bash zsh dash ksh ash", name) {
				return "sh"
			} else if languageOf(name) != nil {
				return name
			}
		}
	}
	switch filepath.Ext(path) {
	case ".sh", ".bash", ".zsh":
		return "sh"
	case ".py":
		return "python"
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx":
		return "node"
	case ".rb":
		return "ruby"
	case ".pl":
		return "perl"
	case ".php":
		return "php"
	}
	return ""
}
