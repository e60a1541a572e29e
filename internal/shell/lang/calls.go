package lang

import (
	"slices"
	"strings"

	"bailiff/internal/shell/lex"
)

// call is a call of a function or a method in another language.
type call struct {
	receiver value
	name     string
	args     []value
	named    map[string]value
	bare     bool // a function, not a method
}

func (c call) arg(i int) value {
	if i < len(c.args) {
		return c.args[i]
	}
	return value{}
}

// sink is what a function does with its arguments.
type sink uint8

const (
	noSink sink = iota
	opens
	writesFirst
	writesSecond
	writesInto
	removes
	changesMode
	makesFolder
	copies
	copiesInto
	moves
	starts
	changesFolder
)

// sinkOf is the table of functions, in any of the languages, that write or start something.
func sinkOf(name string) sink {
	switch strings.TrimSuffix(name, "Sync") {
	case "open", "fopen", "sysopen", "ZipFile", "FileIO":
		return opens
	case "write_text", "write_bytes", "touch", "truncate", "writeFile", "appendFile", "createWriteStream", "writeTextFile",
		"outputFile", "writeJson", "outputJson", "ensureFile", "file_put_contents", "write", "binwrite",
		"to_csv", "to_json", "to_parquet", "to_excel", "to_pickle", "savefig",
		"savetxt", "save", "symlink_to", "hardlink_to", "input", "FileInput":
		return writesFirst
	case "extractall":
		return writesInto
	case "symlink", "link", "ln_s", "ln_sf", "urlretrieve":
		return writesSecond
	case "remove", "unlink", "rmdir", "removedirs", "rmtree", "rm", "rm_r", "rm_f", "rm_rf",
		"remove_tree", "remove_dir", "delete", "emptyDir", "rimraf":
		return removes
	case "chmod", "chown", "utime", "utimes":
		return changesMode
	case "mkdir", "makedirs", "mkdir_p", "mkpath", "make_path", "ensureDir":
		return makesFolder
	case "copyfile", "copyFile", "copytree":
		return copies
	case "copy", "copy2", "cp", "cp_r":
		return copiesInto
	case "rename", "renames", "replace", "move", "mv":
		return moves
	case "system", "popen", "Popen", "run", "call", "check_call", "check_output", "getoutput", "getstatusoutput", "execvp", "execv",
		"exec", "execFile", "spawn", "execa", "execaCommand", "$", "shell_exec", "passthru", "execute", "capture2", "capture3":
		return starts
	case "chdir":
		return changesFolder
	}
	return noSink
}

// means reports whether a call is what sinkOf says, since words such as
// "remove" and "write" are also methods of lists, strings and open files.
func (r *reader) means(c call) bool {
	module := c.receiver.name[strings.LastIndexAny(c.receiver.name, "./")+1:]
	switch c.name {
	case "write", "binwrite", "delete":
		return listed("File IO Bun", module)
	case "input", "FileInput":
		_, inPlace := c.named["inplace"]
		return inPlace
	case "save":
		return listed("np numpy img image im wb workbook doc", module)
	case "replace":
		return module == "os" || r.l == &python && c.receiver.texts != nil && len(c.args) == 1
	case "run", "call", "execute":
		return listed("subprocess sp os", module) || c.bare && c.name != "execute"
	case "exec":
		return r.l != &python && c.receiver.texts == nil && c.receiver.name != "/pattern/" && !listed("db re regex", module)
	case "remove", "copy", "move", "rename", "link", "truncate", "rm":
		return listed("os shutil fs fse promises fsp File FileUtils Deno", module) || c.bare ||
			c.receiver.texts != nil && !c.receiver.list && c.name == "rename"
	}
	return true
}

// withPath returns the call with the path that it is about as its first argument.
func (r *reader) withPath(c call) call {
	const pathMethods = "write_text write_bytes touch symlink_to hardlink_to read_text read_bytes"
	onText := c.receiver.texts != nil && !strings.HasPrefix(c.name, "to_")
	onUnknown := c.receiver.name == "" && !c.bare && listed("open mkdir unlink rmdir chmod", c.name)
	if onText || r.l == &python && (onUnknown || listed(pathMethods, c.name)) {
		c.args = slices.Insert(slices.Clip(c.args), 0, c.receiver)
	}
	if len(c.args) == 0 {
		c.args = []value{c.keyword("file path args name path_or_buf")}
	}
	return c
}

// effect records what a call writes or starts.
func (r *reader) effect(c call) {
	kind := sinkOf(c.name)
	if kind == noSink || !r.means(c) {
		return
	}
	c = r.withPath(c)
	paths := c.args[0].each()
	switch {
	case kind == starts:
		r.start(c)
		return
	case kind == changesFolder:
		r.ChangeFolder(c.args[0].text())
		return
	case kind == opens:
		paths = r.opened(c)
	case kind == writesSecond, kind == changesMode && (r.l == &ruby || r.l == &perl):
		paths = c.arg(1).each()
	}
	for _, path := range paths {
		if r.Spend(1) {
			r.change(kind, c, path)
		}
	}
}

// change records what a call does to one path.
func (r *reader) change(kind sink, c call, path string) {
	switch kind {
	case removes:
		if c.name == "unlink" {
			r.Utility("rm", "--", path)
		} else {
			r.Utility("rm", "-r", "--", path)
		}
	case changesMode:
		r.Utility("chmod", "--", "mode", path)
	case writesInto:
		r.Write(lex.Join(path, lex.Unknown))
	case makesFolder:
		r.Utility("mkdir", "-p", "--", path)
	case copies, copiesInto, moves:
		program, style := "cp", "-rT" // the target is the new name
		if kind == moves {
			program = "mv"
		}
		if kind == copiesInto && r.l != &javaScript || c.name == "move" || c.name == "mv" {
			style = "-r" // the target may be a folder to put it in
		}
		r.Utility(program, style, "--", path, c.arg(1).text())
	default:
		r.Write(path)
	}
}

// keyword returns the first of the space-separated named arguments that is given.
func (c call) keyword(names string) value {
	for name := range strings.FieldsSeq(names) {
		if v, ok := c.named[name]; ok {
			return v
		}
	}
	return value{}
}

// opened returns the files that a call of open writes.
func (r *reader) opened(c call) []string {
	mode := c.arg(1)
	if r.l == &perl {
		path, writes := strings.CutPrefix(strings.TrimPrefix(mode.text(), "+"), ">")
		if !writes && !strings.HasPrefix(mode.text(), "+<") {
			return nil
		}
		if len(c.args) > 2 {
			return c.args[2].each()
		}
		return []string{strings.TrimLeft(path, "<> ")}
	}
	if _, ok := c.named["mode"]; ok {
		mode = c.named["mode"]
	}
	if letters, _, _ := strings.Cut(mode.text(), ":"); len(letters) <= 3 && strings.ContainsAny(letters, "wax+c") ||
		strings.Contains(mode.name, "O_") && !strings.Contains(mode.name, "O_RDONLY") {
		return c.args[0].each()
	}
	return nil
}

// start runs the command that a call starts, as a list of words or a line for the shell.
func (r *reader) start(c call) {
	first, dir := c.args[0], "."
	if cwd, ok := c.named["cwd"]; ok {
		dir = cwd.text()
	}
	switch {
	case first.list:
		r.Start(dir, first.texts)
	case c.arg(1).list && strings.HasPrefix(c.name, "execv"):
		r.Start(dir, c.args[1].texts)
	case c.arg(1).list:
		r.Start(dir, flatten(c.args[:2]).texts)
	case len(c.args) > 1 && (r.l == &ruby || r.l == &perl):
		r.Start(dir, flatten(c.args).texts)
	default:
		for _, line := range first.texts {
			if r.Spend(startCost) {
				r.StartShell(dir, line)
			}
		}
	}
}

const startCost = 4
