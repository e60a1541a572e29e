package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

func (a *analyzer) xargs(name string, args []string) (r result) {
	o := flagStyle{values: "-I -J -n -P -L -d -a -s -E -j --jobs --max-args --max-procs --delimiter --arg-file", attached: "-i", inOrder: true}.parse(args)
	command, text := o.operands, a.stdin()
	if o.has("-a --arg-file") {
		text = a.content(o.value("-a --arg-file"))
	}
	if len(command) == 0 {
		command = []string{"echo"}
	}
	mark := o.value("-I -J -i --replace")
	if mark == "" && (o.has("-i --replace") || name == "parallel") {
		mark = "{}"
	}
	separators := defaultIFS
	if mark != "" || o.has("-0 --null -d --delimiter") {
		separators = cmp.Or(unescape(o.value("-d --delimiter")), "\n")
	}
	given := items(text, separators+separator)
	if name == "parallel" {
		if i := slices.Index(command, ":::"); i >= 0 {
			command, given = command[:i], command[i+1:]
		}
		if !strings.Contains(strings.Join(command, " "), mark) {
			command = append(slices.Clip(command), mark)
		}
	}
	size, _ := strconv.Atoi(o.value("-n --max-args"))
	if mark != "" {
		size = 1
	} else if size <= 0 {
		size = max(len(given), 1)
	}
	if len(given) == 0 && mark == "" && !o.has("-r --no-run-if-empty") {
		return a.runEach(command)
	} else if len(given) == 0 {
		a.unreached(append(slices.Clip(command), Unknown))
	}
	for batch := range slices.Chunk(given, size) {
		switch {
		case name == "parallel":
			r = a.newShell("", strings.Join(substituted(command, mark, quote(batch)), " "))
		case mark != "":
			r = a.runEach(substituted(command, mark, batch[0]))
		default:
			r = a.runEach(slices.Concat(command, batch))
		}
		if !a.spend(1) {
			break
		}
	}
	a.emit("")
	return result{ok: r.ok}
}

// searchPattern returns a test for text against a regular expression that is
// no more than words, "^", "$", ".", ".*" and alternatives. The hook links no
// engine for the rest.
func searchPattern(pattern string, fixed bool) (match func(text string) bool, ok bool) {
	if !Known(pattern) || len(pattern) > 256 {
		return nil, false
	}
	if fixed {
		return func(text string) bool { return strings.Contains(text, pattern) }, true
	}
	var wildcards, words []string
	for option := range strings.SplitSeq(strings.ReplaceAll(pattern, `\|`, "|"), "|") {
		option, start := strings.CutPrefix(strings.ReplaceAll(option, `\b`, ""), "^")
		option, end := strings.CutSuffix(option, "$")
		option = strings.ReplaceAll(strings.ReplaceAll(option, `\.`, "\x01"), ".*", "\x02")
		if strings.ContainsAny(option, `\[](){}*+?^$`) {
			return nil, false
		}
		words = append(words, option[:strings.IndexAny(option+".", ".\x01\x02")])
		option = strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(option, ".", "?"), "\x01", "."), "\x02", "*")
		if !start {
			option = "*" + option
		}
		if !end {
			option += "*"
		}
		wildcards = append(wildcards, option)
	}
	return func(text string) bool {
		for i, word := range words {
			if !strings.Contains(text, word) {
				continue
			}
			for line := range strings.SplitSeq(text, "\n") {
				if strings.Contains(line, word) && (len(line) > 1000 || wildcard(wildcards[i], line)) {
					return true
				}
			}
		}
		return false
	}, true
}

// grep works out the two uses that name files: a filter on a list, and -l.
func (a *analyzer) grep(name string, args []string) {
	if !a.heard() {
		return
	}
	o := flags(args, "-e --regexp -f -m -A -B -C -g --glob -t --type -T --include --exclude --exclude-dir")
	pattern, paths := o.value("-e --regexp"), o.operands
	if !o.has("-e --regexp --files") {
		pattern, paths = o.operand(0), from(paths, 1)
	}
	fold := func(s string) string { return s }
	if o.has("-i --ignore-case") {
		fold = strings.ToLower
	}
	test, known := searchPattern(fold(pattern), name == "fgrep" || o.has("-F --fixed-strings"))
	known = known && len(o.all("-e --regexp")) < 2 && !o.has("-f -x -t --type -T")
	match := func(text string) bool { return test(fold(text)) != o.has("-v --invert-match -L --files-without-match") }
	switch lists := o.has("-l -L --files-with-matches --files-without-match --files"); {
	case lists && len(paths) == 0 && name == "grep" && !o.has("-r -R"):
	case lists:
		var lines []string
		for _, path := range orHere(paths) {
			lines = append(lines, a.filesWith(path, name, o, match, known)...)
		}
		a.emitLines(lines, o.has("-Z -0 --null"))
	case len(paths) == 0 && !o.has("-c -o -n -q -r -R -z"):
		lines := items(a.stdin(), "\n")
		if !known || !a.spend(len(lines)) {
			lines = []string{commonFolder(lines) + Unknown}
		}
		for i, line := range lines {
			if pick := a.searches[line]; pick != nil && known {
				root, _, _ := strings.Cut(line, Unknown)
				_, top := a.locate(root, follow)
				lines[i] = a.deferSearch(root, func(rel string) bool { return match(root+rel) && pick(filepath.Join(top, rel)) })
			}
		}
		a.emitLines(slices.DeleteFunc(lines, func(line string) bool { return Known(line) && !match(line) }), false)
	}
}

// filesWith returns the files at or under path that a search for content lists.
func (a *analyzer) filesWith(path, name string, o options, match func(string) bool, known bool) []string {
	if !a.isFolder(path) && !a.noDisk {
		if text := a.content(path); known && Known(text) && !match(text) {
			return nil
		} else if known && Known(text) {
			return []string{path}
		}
		return []string{commonFolder([]string{path}) + Unknown}
	}
	if !known {
		return []string{join(path, Unknown)}
	}
	_, top := a.locate(path, follow)
	include := slices.DeleteFunc(o.all("--include -g --glob"), func(s string) bool { return strings.HasPrefix(s, "!") })
	exclude := o.all("--exclude --exclude-dir")
	for _, glob := range o.all("-g --glob") {
		if rest, ok := strings.CutPrefix(glob, "!"); ok {
			exclude = append(exclude, strings.TrimRight(strings.TrimPrefix(rest, "**/"), "/*"))
		}
	}
	wanted := func(file string) bool { return len(include) == 0 || named(strings.Join(include, " "))(file) }
	if name == "rg" || name == "ag" {
		wanted = a.ownFiles(path, wanted)
	}
	excluded := named(strings.Join(exclude, " "))
	// Which files hold the text is asked only of those that a rule protects.
	return []string{a.deferSearch(path, func(rel string) bool {
		file := filepath.Join(top, rel)
		if !wanted(file) || slices.ContainsFunc(strings.Split(rel, "/"), excluded) {
			return false
		}
		data, err := a.FS.ReadFile(file, maxValue)
		return err == nil && match(string(data))
	})}
}

func (a *analyzer) fd(args []string) {
	var command []string
	if i := slices.IndexFunc(args, func(s string) bool { return listed("-x --exec -X --exec-batch", s) }); i >= 0 {
		args, command = args[:i], slices.Clone(args[i+1:])
		if !slices.Contains(command, "{}") {
			command = append(command, "{}")
		}
	} else if !a.heard() {
		return
	}
	o := flags(args, "-e --extension -t --type -E --exclude -d --max-depth")
	match, known := searchPattern(o.operand(0), o.has("-F"))
	if o.has("-g --glob") {
		match, known = named(o.operand(0)), true
	}
	var paths []string
	for _, root := range orHere(from(o.operands, 1)) {
		if !known || o.has("-d --max-depth") {
			paths = append(paths, join(root, Unknown))
			continue
		}
		_, top := a.locate(root, follow)
		pick := a.ownFiles(root, func(file string) bool {
			extensions := o.all("-e --extension")
			return match(base(file)) && (len(extensions) == 0 || slices.Contains(extensions, strings.TrimPrefix(filepath.Ext(file), ".")))
		})
		paths = append(paths, a.deferSearch(root, func(rel string) bool {
			return pick(filepath.Join(top, rel)) && !slices.ContainsFunc(strings.Split(rel, "/"), named(strings.Join(o.all("-E --exclude"), " ")))
		}))
	}
	if command == nil {
		a.emitLines(paths, o.has("-0 --print0"))
		return
	}
	for _, path := range paths {
		a.runEach(substituted(command, "{}", path))
	}
}
