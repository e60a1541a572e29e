package shell

import (
	"cmp"
	"slices"
	"strings"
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
	case "write_text", "write_bytes", "touch", "truncate", "writeFile", "appendFile", "createWriteStream", "writeTextFile", "outputFile", "writeJson", "outputJson", "ensureFile",
		"file_put_contents", "write", "binwrite", "to_csv", "to_json", "to_parquet", "to_excel", "to_pickle", "savefig", "savetxt", "save", "symlink_to", "hardlink_to", "input", "FileInput":
		return writesFirst
	case "extractall":
		return writesInto
	case "symlink", "link", "ln_s", "ln_sf", "urlretrieve":
		return writesSecond
	case "remove", "unlink", "rmdir", "removedirs", "rmtree", "rm", "rm_r", "rm_f", "rm_rf", "remove_tree", "remove_dir", "delete", "emptyDir", "rimraf":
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

// effect records what a call writes or starts.
func (r *reader) effect(c call) {
	kind := sinkOf(c.name)
	if kind == noSink || !r.means(c) {
		return
	}
	if c.receiver.texts != nil && !strings.HasPrefix(c.name, "to_") || r.l == &python && listed("write_text write_bytes touch symlink_to hardlink_to", c.name) ||
		r.l == &python && c.receiver.name == "" && !c.bare && listed("open mkdir unlink rmdir chmod", c.name) {
		c.args = slices.Insert(c.args, 0, c.receiver) // a method of a path
	}
	if len(c.args) == 0 {
		c.args = []value{c.keyword("file path args name path_or_buf")}
	}
	paths := c.args[0].each()
	switch kind {
	case opens:
		paths = r.opened(c)
	case writesSecond:
		paths = c.arg(1).each()
	case changesMode:
		if r.l == &ruby || r.l == &perl {
			paths = c.arg(1).each()
		}
	case starts:
		r.start(c)
		return
	case changesFolder:
		r.sh.dir = r.folder(c.args[0].text())
		return
	}
	for _, path := range paths {
		if !r.spend(1) {
			return
		}
		switch to := c.arg(1).text(); kind {
		case removes:
			r.remove(path, c.name != "unlink")
		case changesMode:
			r.write(path, Write{Kind: Attributes}, follow)
		case writesInto:
			r.modify(join(path, Unknown))
		case makesFolder:
			r.makeFolders(path)
		case copies, copiesInto, moves:
			program, args := "cp", []string{"-r", "-T", "--", path, to}
			if kind == moves {
				program = "mv"
			}
			if kind == copiesInto && r.l != &javaScript || c.name == "move" || c.name == "mv" {
				args = slices.Delete(args, 1, 2)
			}
			r.as(program, args...)
		default:
			r.modify(path)
		}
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
	first, dir := c.args[0], ""
	if cwd, ok := c.named["cwd"]; ok {
		dir = cwd.text()
	}
	r.in(cmp.Or(dir, "."), func() result {
		switch {
		case first.list:
			r.child(func() { r.wrap(first.texts) })
		case c.arg(1).list && strings.HasPrefix(c.name, "execv"):
			r.child(func() { r.wrap(c.args[1].texts) })
		case c.arg(1).list || len(c.args) > 1 && (r.l == &ruby || r.l == &perl):
			words := c.args
			if c.arg(1).list {
				words = words[:2]
			}
			r.child(func() { r.wrap(flatten(words).texts) })
		default:
			for _, line := range first.texts {
				if r.spend(commandCost) {
					r.spawn(line)
				}
			}
		}
		return result{}
	})
}
