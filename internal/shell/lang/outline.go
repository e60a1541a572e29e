package lang

import (
	"path/filepath"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/words"
)

// Outline is what a program in another language names, outside its comments.
type Outline struct {
	Python  bool
	Strings []string
	// Imports holds modules as they are spelled. Python's "from a import b" gives a and a.b.
	Imports []string
	Spawns  bool // it uses one of its language's ways of starting a program
}

// languageRunBy returns the language that a program runs, or nil.
func languageRunBy(program string) *language {
	return languageOf(catalog.Lookup(catalog.Usual(program)).Language)
}

// Interprets reports whether program runs a language that OutlineOf reads.
func Interprets(program string) bool { return program != "uv" && languageRunBy(program) != nil }

// The modules and the functions that start programs.
const (
	spawningModules words.Set = "child_process node:child_process execa zx shelljs cross-spawn open3"
	spawningPython  words.Set = "subprocess pexpect plumbum sh runpy"
	spawningCalls   words.Set = "system popen spawn spawnSync execv execvp execlp shell_exec proc_open passthru " +
		"create_subprocess_exec create_subprocess_shell"
)

// OutlineOf reads code for the interpreter named.
func OutlineOf(interpreter, code string) (o Outline) {
	l := languageRunBy(interpreter)
	if l == nil {
		return o
	}
	o.Python = l == &python
	r := reader{l: l, tokens: tokenize(l, code)}
	for ; r.i < len(r.tokens); r.i++ {
		switch t := r.peek(0); {
		case t.kind == literal && r.atModuleName():
			o.Imports = append(o.Imports, t.text)
			o.Spawns = o.Spawns || spawningModules.Has(t.text)
		case t.kind == literal:
			o.Strings = append(o.Strings, t.text)
			o.Spawns = o.Spawns || t.quote == '`' && (l != &javaScript || r.is(-1, "$"))
		case r.atPythonImport():
			modules := r.pythonImports()
			o.Imports = append(o.Imports, modules...)
			o.Spawns = o.Spawns || spawningPython.Any(modules)
		default:
			o.Spawns = o.Spawns || r.atSpawningCall()
		}
	}
	return o
}

func (r *reader) atModuleName() bool {
	called := r.is(-1, "(") && (r.is(-2, "require") || r.is(-2, "import"))
	return r.l != &python && (called || r.is(-1, "from") || r.is(-1, "import") || r.is(-1, "require"))
}

func (r *reader) atPythonImport() bool {
	startsStatement := r.i == 0 || r.is(-1, "\n") || r.is(-1, ";") || r.is(-1, ":")
	return r.l == &python && startsStatement && (r.is(0, "import") || r.is(0, "from"))
}

func (r *reader) atSpawningCall() bool {
	needsNoBrackets := r.l != &javaScript && r.l != &python
	return r.is(1, "(") && spawningCalls.Has(r.peek(0).text) || r.is(0, "Command") && r.is(-2, "Deno") || r.is(0, "system") && needsNoBrackets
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
	if line, ok := strings.CutPrefix(text[:lex.LineLength(text)], "#!"); ok {
		for word := range strings.FieldsSeq(line) {
			switch name := catalog.Usual(lex.Base(word)); catalog.Lookup(name).Language {
			case "":
			case "sh", "zsh":
				return "sh"
			default:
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
