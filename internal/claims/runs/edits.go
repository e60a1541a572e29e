package runs

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"bailiff/internal/catalog"
	"bailiff/internal/launcher"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
)

var languages = [...]struct {
	name       string
	extensions set
}{
	{"go", ".go"},
	{"js", ".ts .tsx .js .jsx .mjs .cjs .mts .cts .vue .svelte .astro"},
	{"python", ".py .pyx"},
	{"rust", ".rs"},
	{"jvm", ".java .kt .scala .groovy .clj"},
	{"ruby", ".rb .erb"},
	{"php", ".php"},
	{"dotnet", ".cs .fs .vb .razor"},
	{"c", ".c .h .cc .cpp .cxx .hpp .hh .m .mm"},
	{"swift", ".swift"},
	{"elixir", ".ex .exs .heex .erl"},
	{"other", ".dart .zig .hs .ml .lua .pl .sol .r .R .jl .nim"},
}

// Language returns the language of a source file, or "" for any other file.
func Language(file string) string {
	ext := path.Ext(file)
	for _, l := range languages {
		if l.extensions.Has(ext) {
			return l.name
		}
	}
	return ""
}

// IsTest reports whether a file holds tests, going by its name.
func IsTest(file string) bool {
	return set("test tests spec").Any(nameParts(file)) || set("test tests spec __tests__").Any(strings.Split(path.Dir(file), "/"))
}

// WorkspacePackage returns "web" for "packages/web/src/a.ts".
func WorkspacePackage(file string) string {
	if parts := strings.Split(file, "/"); len(parts) > 2 && set("packages apps crates services libs modules plugins projects tools").Has(parts[0]) {
		return parts[1]
	}
	return ""
}

// Inconsequential reports whether no check reads the file: prose, a picture or a log.
func Inconsequential(file string) bool {
	const extensions set = ".md .mdx .markdown .rst .adoc .txt .png .jpg .jpeg .gif .svg .pdf .log .out .bak .orig .tmp .patch .diff"
	return extensions.Has(strings.ToLower(path.Ext(file))) ||
		set("LICENSE NOTICE AUTHORS README CHANGELOG CODEOWNERS .gitignore").Has(path.Base(file)) ||
		strings.HasPrefix(file, "/dev/")
}

func toolEdits(edits []launcher.Edit, in Project) (list []entry.Edit) {
	for _, e := range edits {
		edit := entry.Edit{Path: in.stored(e.Path)}
		if Inconsequential(edit.Path) {
			continue
		}
		if e.Whole && e.Old == "" {
			e.Old = in.before(e.Path)
		}
		if e.Delete {
			edit.How = entry.HowDelete
		} else if e.Old != "" && (SameCode(edit.Path, e.Old, e.New) || !e.Whole && rewords(e.Old, e.New)) {
			continue
		}
		list = addEdit(list, edit)
	}
	return list
}

func (in Project) before(file string) (text string) {
	if in.Read != nil && Language(file) != "" {
		text, _ = in.Read(file)
	}
	return text
}

func shellEdits(effects *shell.Effects, runs []int, in Project) (list []entry.Edit) {
	for _, w := range effects.Writes {
		if w.Kind != shell.Modify && w.Kind != shell.Remove || !shell.Known(w.Path) || w.Some && !w.FromGit {
			continue
		}
		edit := entry.Edit{Path: in.stored(w.Path)}
		if w.Command >= 0 {
			// What a formatter, a compiler or a script writes is not the agent's editing.
			writer := effects.Commands[w.Command]
			if c, _ := classify(writer.Program, writer.Args); c.does != 0 || writer.Via != "" {
				continue
			}
			edit.After, _ = slices.BinarySearch(runs, w.Command)
		}
		switch {
		case w.FromGit, w.From != "" && isBackup(in.Rel(w.From)):
			edit.How = entry.HowRestore
		case Inconsequential(edit.Path):
			continue
		case w.Delete:
			edit.How = entry.HowDelete
		case w.HasContent && w.Append && SameCode(edit.Path, "", w.Content), w.HasContent && !w.Append &&
			SameCode(edit.Path, in.before(w.Path), w.Content):
			continue
		}
		list = addEdit(list, edit)
	}
	for i, cmd := range effects.Commands {
		if how := sweeps(cmd); how != "" {
			after, _ := slices.BinarySearch(runs, i)
			list = addEdit(list, entry.Edit{Path: ".", How: how, After: after})
		}
	}
	return list
}

// sweeps returns how a command changes files that it does not name, or "".
func sweeps(cmd shell.Command) string {
	verb := ""
	if len(cmd.Args) > 0 && cmd.Program == "git" {
		verb = cmd.Args[0]
	}
	switch {
	case verb == "stash" && !set("list show drop").Any(cmd.Args):
		return entry.HowRestore
	case set("merge rebase pull cherry-pick revert am").Has(verb), verb == "reset" && slices.Contains(cmd.Args, "--hard"):
		return entry.HowMerge
	case set("checkout switch").Has(verb) && !set("-b -B -c -C --").Any(cmd.Args):
		return entry.HowMerge
	case cmd.Program == "git":
	case cmd.Role == catalog.Formatter, cmd.Role == catalog.Generator,
		set("fmt format generate").Any(nameParts(strings.Join(cmd.Args[:min(len(cmd.Args), 2)], " ") + " ")):
		return entry.HowFormat
	}
	return ""
}

// Moment is when the files are as a run sees them.
type Moment uint8

// The moments.
const (
	Between Moment = iota // the call changes them both before and after it
	Start                 // before the call
	End                   // after the call, which is the better choice: what a run itself writes is then no change
)

// Sees returns when the files are as run i of a call sees them.
func Sees(call entry.Planned, i int, background bool) Moment {
	run := call.Runs[i]
	var before, after bool
	for _, e := range call.Edits {
		if e.How != entry.HowFormat && !filepath.IsAbs(e.Path) {
			before, after = before || e.After <= i, after || e.After > i
		}
	}
	for j, other := range call.Runs {
		if other.Via == entry.ViaGuess && len(other.Acts) == 0 && other.Command != run.Command { // it may write anything
			before, after = before || j < i, after || j > i
		}
	}
	switch {
	case run.Stashed, run.Via == entry.ViaView:
	case !after && !background && run.Filter != "&":
		return End
	case !before && slices.ContainsFunc(run.Acts, entry.Act.Check):
		return Start
	}
	return Between
}

func isBackup(file string) bool {
	return set(".bak .orig .backup .save .tmp").Has(path.Ext(file)) || strings.HasPrefix(file, "/tmp/")
}

func addEdit(list []entry.Edit, edit entry.Edit) []entry.Edit {
	if len(list) < maxEdits && !slices.Contains(list, edit) {
		list = append(list, edit)
	}
	return list
}

// rewords reports whether the lines that a replacement changes all read like the middle of a comment or a docstring.
func rewords(old, text string) bool {
	a, b := strings.Split(old, "\n"), strings.Split(text, "\n")
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	isCode := func(line string) bool { return strings.TrimSpace(line) != "" && !prose(line) }
	return !slices.ContainsFunc(a, isCode) && !slices.ContainsFunc(b, isCode)
}

// prose reports whether a line has four plain words in a row, and nothing that only code has.
func prose(line string) bool {
	const keywords set = "return if elif else for while import from raise assert def class not end public private static let var val func fun"
	fields := strings.Fields(line)
	if strings.ContainsAny(line, "=;{}\"<>[") || keywords.Has(fields[0]) {
		return false
	}
	plain := 0
	for _, field := range fields {
		plain++
		if strings.ContainsFunc(strings.TrimRight(field, ".,"), func(r rune) bool { return !unicode.IsLetter(r) }) {
			plain = 0
		}
		if plain == 4 {
			return true
		}
	}
	return false
}

// SameCode reports whether two texts differ only in comments and white space.
func SameCode(file, a, b string) bool {
	if Language(file) == "" {
		return a == b
	}
	x, y := newLexer(file, a), newLexer(file, b)
	for {
		s, t := x.significant(), y.significant()
		if s != t || s == "" {
			return s == t
		}
	}
}

// lexer yields a text's code a piece at a time, so that a comparison stops at the first difference.
type lexer struct {
	text      string
	comment   string // starts one that runs to the end of the line
	indented  bool   // indentation has meaning
	loose     bool   // semicolons are optional
	lineStart bool
}

func newLexer(file, text string) lexer {
	language, ext := Language(file), strings.ToLower(path.Ext(file))
	l := lexer{text: text, comment: "//", indented: language == "python", loose: language == "js", lineStart: true}
	switch {
	case set("python ruby elixir").Has(language), set(".r .jl .pl .nim").Has(ext):
		l.comment = "#"
	case set(".lua .hs").Has(ext):
		l.comment = "--"
	}
	return l
}

// significant passes over what formatters add and take away: semicolons, a last comma, and the choice of quotation mark.
func (l *lexer) significant() string {
	for {
		piece := l.next()
		if piece == "," {
			ahead := *l
			if following := ahead.next(); following == "]" || following == "}" || following == ")" && !l.indented || following == "" {
				continue
			}
		}
		if len(piece) > 1 && piece[0] == '\'' && (l.indented || l.loose) {
			return `"` + piece[1:len(piece)-1] + `"`
		} else if piece != ";" || !l.loose {
			return piece
		}
	}
}

func (l *lexer) next() string {
	for {
		rest := strings.TrimLeft(l.text, " \t\r")
		indent, starts := l.text[:len(l.text)-len(rest)], l.lineStart
		l.text, l.lineStart = rest, false
		switch {
		case rest == "":
			return ""
		case rest[0] == '\n':
			l.text, l.lineStart = rest[1:], true
		case strings.HasPrefix(rest, l.comment), starts && l.comment == "//" && (strings.HasPrefix(rest, "* ") || strings.HasPrefix(rest, "*/") ||
			strings.HasPrefix(rest, "*\n")):
			l.skip(0, "\n")
			l.lineStart = true
		case l.comment == "//" && strings.HasPrefix(rest, "/*"):
			l.skip(2, "*/")
		case l.indented && starts && strings.HasPrefix(rest, `"""`): // a docstring
			l.skip(3, `"""`)
		case l.indented && starts && indent != "":
			return indent
		case rest[0] == '"' || rest[0] == '\'' || rest[0] == '`':
			line, _, _ := strings.Cut(rest[1:], "\n")
			return l.take(2 + strings.IndexByte(line, rest[0]))
		default:
			n := 1
			for n < len(rest) && isNameByte(rest[0]) && isNameByte(rest[n]) {
				n++
			}
			return l.take(n)
		}
	}
}

func (l *lexer) skip(opening int, end string) { _, l.text, _ = strings.Cut(l.text[opening:], end) }

func (l *lexer) take(n int) (piece string) {
	piece, l.text = l.text[:n], l.text[n:]
	return piece
}

func isNameByte(b byte) bool {
	return b == '_' || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z' || b >= 0x80
}
