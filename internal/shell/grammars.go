package shell

// byGrammar runs the programs whose arguments are a language of their own.
// These are the ones that run other commands, or whose status says something.
func (a *analyzer) byGrammar(c invocation) result {
	switch c.Grammar {
	case "git":
		return a.git()
	case "shell":
		return a.shell(c)
	case "powershell":
		return a.windowsShell(c)
	case "interpreter":
		return a.interpreter(c)
	case "env":
		return a.env(c)
	case "package-manager":
		return a.packageManager(c)
	case "run-all":
		return a.runAll(c)
	case "fan-out":
		return a.fanOut(c)
	case "recipes":
		return a.recipes(c)
	case "toml-tasks":
		return a.tomlTask(c)
	case "xargs":
		return a.xargs(c)
	case "parallel":
		return a.parallel(c)
	case "container":
		return a.container(c)
	case "diff":
		return a.diff(c)
	case "grep":
		return a.newGrep(c).run()
	}
	if run := utility(c.Grammar); run != nil {
		run(a, c)
	} else {
		a.opaque(c.Name)
	}
	return result{}
}

// utility returns the code for each of the other grammars.
func utility(grammar string) func(*analyzer, invocation) {
	switch grammar {
	case "apply-patch":
		return (*analyzer).applyPatch
	case "at":
		return (*analyzer).later
	case "awk":
		return (*analyzer).awk
	case "base64":
		return (*analyzer).base64
	case "cat":
		return (*analyzer).cat
	case "chmod":
		return (*analyzer).chmod
	case "compress":
		return (*analyzer).compress
	case "console":
		return (*analyzer).console
	case "container-copy":
		return (*analyzer).containerCopy
	case "copy":
		return (*analyzer).copy
	case "cut":
		return (*analyzer).cut
	case "database":
		return (*analyzer).database
	case "dd":
		return (*analyzer).dd
	case "download":
		return (*analyzer).download
	case "fd":
		return (*analyzer).fd
	case "find":
		return (*analyzer).find
	case "forge":
		return (*analyzer).forge
	case "goals":
		return (*analyzer).goals
	case "head":
		return (*analyzer).head
	case "image":
		return (*analyzer).image
	case "jq":
		return (*analyzer).jq
	case "line-editor":
		return (*analyzer).lineEditor
	case "ls":
		return (*analyzer).ls
	case "mkdir":
		return (*analyzer).mkdir
	case "mktemp":
		return (*analyzer).mktemp
	case "patch":
		return (*analyzer).patchProgram
	case "path":
		return (*analyzer).pathProgram
	case "printenv":
		return (*analyzer).printenv
	case "rename":
		return (*analyzer).rename
	case "sd":
		return (*analyzer).sd
	case "sed":
		return (*analyzer).sed
	case "sort":
		return (*analyzer).sort
	case "split":
		return (*analyzer).split
	case "tar":
		return (*analyzer).tar
	case "tee":
		return (*analyzer).tee
	case "touch":
		return (*analyzer).touch
	case "tr":
		return (*analyzer).tr
	case "trash":
		return (*analyzer).trash
	case "uniq":
		return (*analyzer).uniq
	case "unzip":
		return (*analyzer).unzip
	case "upload":
		return (*analyzer).upload
	}
	return nil
}
