// Code generated from data/tasks.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillTasks(name string, p *Program) {
	switch name {
	case "gradle", "mvn", "sbt":
		p.Role = "generator"
		p.Values = p.Values.With("-x --exclude-task --task -pl -P -f -s")
		p.Grammar = "goals"
	case "gradlew":
		p.SameAs = "gradle"
	case "just":
		p.Values = p.Values.With("-f --justfile")
		p.Chdir = p.Chdir.With("-d --working-directory")
		p.InOrder = true
		p.Grammar = "just"
	case "make":
		p.Values = p.Values.With("-f --file --makefile -I -o -W")
		p.Chdir = p.Chdir.With("-C --directory")
		p.Attached = "-j -l"
		p.Grammar = "make"
	case "mise":
		p.Grammar = "toml-tasks"
		p.Opaque = true
		p.hasSubcommands = true
	case "mise r", "mise run", "poe":
		p.Grammar = "toml-tasks"
		p.Opaque = true
	case "mvnw":
		p.SameAs = "mvn"
	case "pdm":
		p.Grammar = "toml-tasks"
		p.hasSubcommands = true
	case "pdm run", "pipenv run", "pixi run":
		p.Grammar = "toml-tasks"
	case "pipenv", "pixi":
		p.hasSubcommands = true
	case "rake":
		p.Values = p.Values.With("-f -C")
		p.Grammar = "goals"
	case "task":
		p.Values = p.Values.With("-t --taskfile")
		p.Chdir = p.Chdir.With("-d --dir")
		p.Grammar = "taskfile"
	}
}

func indexTasks(string) string { return "" }
