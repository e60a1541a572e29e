package shell

import (
	"cmp"
	"encoding/base64"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// utility runs the small programs whose operands do not fit a row of the table.
func (a *analyzer) utility(name string, args []string) bool {
	if len(args) == 1 && listed("--help --version", args[0]) {
		return true
	}
	switch name {
	case "mkdir":
		o := flags(args, "-m --mode")
		for _, dir := range o.operands {
			if o.has("-p --parents") {
				a.makeFolders(dir)
			} else {
				a.write(dir, Write{Kind: Create}, replace)
			}
		}
	case "touch":
		o := flags(args, "-d --date -r --reference -t")
		for _, file := range o.operands {
			if a.stat(file).kind != missing {
				a.write(file, Write{Kind: Attributes}, !o.has("-h"))
			} else if !o.has("-c --no-create") || !a.settled() {
				a.write(file, Write{HasContent: true, Append: true}, follow)
			}
		}
	case "chmod", "chown", "chgrp":
		a.chmod(args)
	case "trash", "trash-put", "rimraf", "del-cli", "rip":
		for _, pattern := range flags(args, "").operands {
			for _, file := range a.expandItself(pattern) {
				a.remove(file, true)
			}
		}
	case "at", "batch":
		a.opaque(name)
		if !flags(args, "").has("-l -r -d -c -f") {
			a.at.background = true
			a.shell(nil)
		}
	case "skopeo":
		o := flags(args, "")
		image, remote := strings.CutPrefix(at(o.operands, len(o.operands)-1), "docker://")
		a.opaque(name)
		if remote && o.operand(0) == "copy" {
			a.publish(Publish{Act: Package, Place: imageName(image)})
		}
	case "shx":
		a.wrap(args)
	case "tee", "sponge":
		o, text := flags(args, ""), a.stdin()
		for _, file := range o.operands {
			a.write(file, Write{Content: text, HasContent: Known(text), Append: o.has("-a --append")}, follow)
		}
		a.emit(text)
	case "dd":
		for _, arg := range args {
			if file, ok := strings.CutPrefix(arg, "of="); ok {
				a.modify(a.tilde(file))
			} else if strings.HasPrefix(arg, Unknown) {
				a.opaque(name)
			}
		}
	case "split":
		a.modify(cmp.Or(flags(args, "-a -b -C -l -n -t --lines --bytes --number").operand(1), "x") + Unknown)
	case "mktemp":
		a.mktemp(args)
	case "gzip", "gunzip", "pigz", "bzip2", "bunzip2", "xz", "unxz", "lzma", "zstd", "unzstd", "lz4", "brotli":
		a.compress(name, args)
	case "unzip":
		a.unzip(args)
	case "rename", "perl-rename", "prename":
		a.rename(args)
	case "sd":
		if o := flags(args, "-f --flags -n"); !o.has("-p --preview") {
			a.substituteIn(o.operand(0), from(o.operands, 2))
		}
	case "mvn", "mvnw", "gradle", "gradlew", "sbt", "rake":
		a.opaque(name)
		o := flags(args, "-x --exclude-task --task -pl -P -f -s")
		if !o.has("--dry-run -m -n --help") && slices.ContainsFunc(o.operands, publishingGoal) || name == "rake" && slices.Equal(args, []string{"release"}) {
			a.publish(Publish{Act: Package})
		}
	default:
		return a.printer(name, args)
	}
	return true
}

func publishingGoal(goal string) bool {
	task := goal[strings.LastIndexByte(goal, ':')+1:]
	return listed("deploy deploy:deploy deploy:deploy-file release:perform", goal) ||
		strings.HasPrefix(task, "publish") && !strings.Contains(task, "Local") && task != "publishM2"
}

// expandItself returns the paths that a program which expands patterns itself makes of one.
func (a *analyzer) expandItself(pattern string) []string {
	if strings.ContainsAny(pattern, "*?") && Known(pattern) && !a.noDisk {
		return a.glob(pattern, true)
	}
	return []string{pattern}
}

func (a *analyzer) chmod(args []string) {
	// A mode such as "-x" looks like a flag.
	o := flags(args, "--reference --from")
	files := o.operands
	if !o.has("--reference -r -w -x -X -s -t") {
		files = from(files, 1)
	}
	for _, file := range files {
		a.write(file, Write{Kind: Attributes, Tree: o.has("-R --recursive")}, !o.has("-h"))
	}
}

func (a *analyzer) mktemp(args []string) {
	o := flags(args, "-p --suffix")
	dir, template := o.value("-p --tmpdir"), o.operand(0)
	if dir == "" && (template == "" || o.has("-t --tmpdir")) {
		dir = cmp.Or(a.variable("TMPDIR"), "/tmp")
	}
	stem, _, _ := strings.Cut(cmp.Or(template, "tmp."), "XXX")
	// The name is made up, but like the real one it is new and no rule names it.
	name := join(dir, stem+"XXXXXX"+strconv.Itoa(a.at.parent)+o.value("--suffix"))
	if _, inside := within(a.Dir, a.abs(name)); inside {
		a.opaque("mktemp")
	}
	switch {
	case o.has("-u --dry-run"):
	case o.has("-d --directory"):
		a.write(name, Write{Kind: Create}, follow)
	default:
		a.write(name, Write{HasContent: true}, follow)
	}
	a.emit(name + "\n")
}

// printer runs the programs that write little or nothing, but whose output may name files or hold code.
func (a *analyzer) printer(name string, args []string) bool {
	switch name {
	case "sort":
		if o := flags(args, "-o --output -k --key -t -T -S"); o.has("-o --output") {
			a.modify(o.value("-o --output"))
			a.emit("")
			return true
		}
	case "uniq":
		if out := flags(args, "-f -s -w").operand(1); out != "" && out != "-" {
			a.modify(out)
			return true
		}
	case "base64":
		a.modify(flags(args, "-o --output -i -w").value("-o --output"))
	case "cat", "ls", "head", "tail", "tr", "dirname", "basename", "realpath", "readlink", "which":
	default:
		return false
	}
	if a.heard() || name == "cat" && len(args) == 0 {
		a.emit(a.printed(name, args))
	}
	return true
}

func (a *analyzer) printed(name string, args []string) string {
	o := flags(args, "-n -s -w --relative-to")
	switch name {
	case "ls":
		return a.ls(flags(args, ""))
	case "dirname":
		if path := strings.TrimRight(o.operand(0), "/"); Known(base(path)) && len(o.operands) == 1 {
			return cmp.Or(path[:max(strings.LastIndexByte(path, '/'), 0)], filepath.Dir(o.operand(0))) + "\n"
		}
	case "basename":
		return strings.TrimSuffix(base(o.operand(0)), cmp.Or(o.value("-s"), o.operand(1))) + "\n"
	case "realpath", "readlink":
		if path := a.abs(o.operand(0)); Known(path) && !o.has("--relative-to") && (name == "realpath" || o.has("-f -e -m")) {
			return a.resolve(path, true) + "\n"
		}
	case "which":
		return join(Unknown, "bin/"+o.operand(0)) + "\n"
	case "tr":
		if len(args) == 2 && len(unescape(args[0])) == 1 && len(unescape(args[1])) == 1 {
			return strings.ReplaceAll(a.stdin(), unescape(args[0]), unescape(args[1]))
		}
	default:
		return a.filtered(name, o)
	}
	return Unknown
}

// filtered returns the output of cat, and of the filters that pass on lines of their input.
func (a *analyzer) filtered(name string, o options) string {
	text := ""
	if len(o.operands) == 0 {
		text = a.stdin()
	}
	for _, file := range o.operands {
		text += a.content(file)
		if len(text) > maxValue {
			return Unknown
		}
	}
	switch {
	case name == "cat" && len(o.flags) == 0:
		return text
	case name == "base64":
		if decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text)); err == nil && o.has("-d -D --decode") {
			return string(decoded)
		}
	case len(text) > maxSource || o.has("-c"):
	case name == "sort" || name == "uniq":
		lines := slices.Collect(strings.Lines(text))
		if name == "sort" {
			slices.Sort(lines)
		}
		a.work += len(lines)
		return strings.Join(lines, "") // more lines, or another order, name no other files
	case name == "head" || name == "tail":
		// Which lines come first is not known, since searches list in the disk's order.
		if strings.Count(text, "\n") <= 1 {
			return text
		}
		return commonFolder(items(text, "\n")) + Unknown + "\n"
	}
	return Unknown
}

// commonFolder returns the folder that all paths start with, with its slash.
func commonFolder(paths []string) string {
	common := at(paths, 0)
	for _, path := range paths {
		for common != "" && (!strings.HasSuffix(common, "/") || !strings.HasPrefix(path, common)) {
			common = common[:strings.LastIndexByte(strings.TrimSuffix(common, "/"), '/')+1]
		}
	}
	return common
}

func (a *analyzer) ls(o options) string {
	if a.noDisk || o.has("-l -R -s -i -F -p -m") {
		return Unknown
	}
	var b strings.Builder
	for _, name := range orHere(o.operands) {
		if !a.isFolder(name) || o.has("-d") {
			b.WriteString(name + "\n")
			continue
		}
		for _, e := range a.readDir(a.resolve(a.abs(name), true)) {
			if e.name[0] != '.' || o.has("-a -A") {
				b.WriteString(e.name + "\n")
			}
		}
	}
	return b.String()
}
