package shell

import (
	"cmp"
	"encoding/base64"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/shell/filter"
	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/secret"
)

// This file has the programs that write little or nothing, but whose output
// may name files, hold code, or give away what they read.

// input returns the text of files, or of the standard input if there are none.
func (a *analyzer) input(files []string) string {
	if len(files) == 0 {
		return a.stdin()
	}
	text := ""
	for _, file := range files {
		text += a.content(file)
		if len(text) > maxValue {
			return Unknown
		}
	}
	return text
}

func (a *analyzer) cat(c invocation) {
	a.pass(a.readingEach(c.Operands))
	if len(c.Args) == 0 || a.heard() && len(c.Flags) == 0 {
		a.emit(a.input(c.Operands))
	}
}

// head runs head and tail.
func (a *analyzer) head(c invocation) {
	a.pass(a.readingEach(c.Operands).through(endFilter(c)))
	if !a.heard() || c.Has("-c --bytes") {
		return
	}
	// Which lines come first is not known, since searches list in the disk's order.
	switch text := a.input(c.Operands); {
	case len(text) > maxSource:
	case strings.Count(text, "\n") <= 1:
		a.emit(text)
	default:
		a.emit(commonFolder(lex.Items(text, "\n")) + Unknown + "\n")
	}
}

// endFilter returns the part of a text that head or tail prints.
func endFilter(c invocation) filter.Filter {
	count := c.Value("-n --lines -c --bytes")
	if count == "" && strings.HasPrefix(lex.At(c.Args, 0), "-") {
		count = c.Args[0][1:] // head -5
	}
	count, fromStart := strings.CutPrefix(count, "+")
	n, err := strconv.ParseUint(cmp.Or(count, "10"), 10, 30)
	switch bytes := c.Has("-c --bytes"); {
	case err != nil || fromStart && (bytes || c.Name != "tail"):
		return filter.Filter{}
	case fromStart:
		return filter.From(int(n))
	case bytes && c.Name == "tail":
		return filter.LastBytes(int(n))
	case bytes:
		return filter.Bytes(int(n))
	case c.Name == "tail":
		return filter.Tail(int(n))
	}
	return filter.Head(int(n))
}

// commonFolder returns the folder that all paths start with, with its slash.
func commonFolder(paths []string) string {
	common := lex.At(paths, 0)
	for _, path := range paths {
		for common != "" && (!strings.HasSuffix(common, "/") || !strings.HasPrefix(path, common)) {
			common = common[:strings.LastIndexByte(strings.TrimSuffix(common, "/"), '/')+1]
		}
	}
	return common
}

func (a *analyzer) cut(c invocation) {
	var f filter.Filter
	switch delimiter := cmp.Or(c.Value("-d --delimiter"), "\t"); {
	case c.Has("--complement") || !Known(delimiter):
	case c.Has("-f --fields"):
		f = filter.Cut(delimiter, c.Value("-f --fields"))
	default:
		f = filter.Cut("", c.Value("-c --characters -b --bytes"))
	}
	a.pass(a.readingEach(c.Operands).through(f))
}

// sort runs sort and tac.
func (a *analyzer) sort(c invocation) {
	read := a.readingEach(c.Operands)
	if output := c.Value("-o --output"); output != "" {
		a.modify(output)
		a.copyInto(output, read)
		a.emit("")
		return
	}
	if a.at.outlet != nil && a.at.outlet.to == Used { // only a later filter cares for the order
		read = read.through(filter.Reordered(c.Name != "tac", c.Name == "tac" || c.Has("-r --reverse")))
	}
	a.pass(read)
	if !a.heard() || c.Has("-c") {
		return
	}
	if text := a.input(c.Operands); len(text) <= maxSource {
		lines := slices.Sorted(strings.Lines(text)) // another order would name no other files
		a.work += len(lines)
		a.emit(strings.Join(lines, ""))
	}
}

// diff shows only part of a credential file that is compared with a copy of it.
func (a *analyzer) diff(c invocation) result {
	isCredentialFile := func(name string) bool { return secret.FileKind(name) != secret.OtherFile }
	isUsual := !slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "-") && arg != "-u" })
	if len(c.Operands) != 2 || !isUsual || !slices.ContainsFunc(c.Operands, isCredentialFile) {
		return a.byEntry(c)
	}
	context := 0
	if c.Has("-u") {
		context = 3
	}
	for i, name := range c.Operands {
		read := a.reading(name)
		if other := a.content(c.Operands[1-i]); Known(other) && Known(a.content(name)) {
			read = read.through(filter.Differing(other, context))
		}
		a.pass(read)
	}
	return result{check: true}
}

func (a *analyzer) uniq(c invocation) {
	files := c.Operands[:min(len(c.Operands), 1)]
	read := a.readingEach(files)
	if output := c.Operand(1); output != "" && output != "-" {
		a.modify(output)
		a.copyInto(output, read)
		return
	}
	a.pass(read)
	if a.heard() && !c.Has("-c") {
		a.emit(a.input(files)) // the repeated lines name no other files
	}
}

func (a *analyzer) tr(c invocation) {
	a.pass(a.incoming())
	if old, with := lex.Unescape(lex.At(c.Args, 0)), lex.Unescape(lex.At(c.Args, 1)); a.heard() && len(c.Args) == 2 && len(old) == 1 && len(with) == 1 {
		a.emit(strings.ReplaceAll(a.stdin(), old, with))
	}
}

func (a *analyzer) base64(c invocation) {
	files := slices.Concat(c.Operands, c.All("-i --input"))
	read := a.readingEach(files).through(filter.Encoding())
	if output := c.Value("-o --output"); output != "" {
		a.modify(output)
		a.copyInto(output, read)
		return
	}
	a.pass(read)
	if !a.heard() || !c.Has("-d -D --decode") {
		return
	}
	if decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(a.input(files), "= \r\n")); err == nil {
		a.emit(string(decoded))
	}
}

func (a *analyzer) jq(c invocation) {
	args := slices.Clone(c.Args)
	for i := 0; i+2 < len(args); {
		if !listed("--arg --argjson --slurpfile --rawfile", args[i]) {
			i++
			continue
		}
		if strings.HasSuffix(args[i], "file") {
			a.pass(a.reading(args[i+2]))
		}
		args = slices.Delete(args, i, i+3)
	}
	o := c.Style().Parse(args)
	program, files := o.Operand(0), lex.From(o.Operands, 1)
	switch {
	case o.Has("-n --null-input"):
		return
	case o.Has("-f --from-file"):
		program, files = ".", o.Operands
	}
	read := a.readingEach(files)
	stages := strings.Split(program, "|")
	ends := func(names string) bool {
		return slices.ContainsFunc(stages, func(stage string) bool {
			return slices.Contains(strings.Fields(names), lex.At(lex.Items(stage, " ([?"), 0))
		})
	}
	switch {
	case ends("length empty type has"):
		a.pass(read.reduced(Summary))
	case ends("keys keys_unsorted paths") && !strings.Contains(program, " as "):
		a.pass(read.reduced(Names))
	default:
		a.pass(read.through(filter.JSON(program)))
	}
}

func (a *analyzer) printenv(c invocation) { a.printVariables(c.Operands) }

// pathProgram runs the programs that print a path made from another.
func (a *analyzer) pathProgram(c invocation) {
	if !a.heard() {
		return
	}
	name := c.Operand(0)
	switch c.Name {
	case "dirname":
		if path := strings.TrimRight(name, "/"); Known(lex.Base(path)) && len(c.Operands) == 1 {
			a.emit(cmp.Or(path[:max(strings.LastIndexByte(path, '/'), 0)], filepath.Dir(name)) + "\n")
		}
	case "basename":
		a.emit(strings.TrimSuffix(lex.Base(name), cmp.Or(c.Value("-s"), c.Operand(1))) + "\n")
	case "which":
		a.emit(lex.Join(Unknown, "bin/"+name) + "\n")
	default:
		if path := a.abs(name); Known(path) && !c.Has("--relative-to") && (c.Name == "realpath" || c.Has("-f -e -m")) {
			a.emit(a.resolve(path, follow) + "\n")
		}
	}
}

func (a *analyzer) ls(c invocation) {
	if !a.heard() || a.noDisk || c.Has("-l -R -s -i -F -p -m") {
		return
	}
	var names []string
	for _, name := range orHere(c.Operands) {
		if !a.isFolder(name) || c.Has("-d") {
			names = append(names, name)
			continue
		}
		for _, e := range a.readDir(a.resolve(a.abs(name), follow)) {
			if e.name[0] != '.' || c.Has("-a -A") {
				names = append(names, e.name)
			}
		}
	}
	a.emitLines(names, false)
}
