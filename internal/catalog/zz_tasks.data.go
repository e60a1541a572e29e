// Code generated from data/tasks.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillTasks(name string, p *Program) {
	switch name {
	case "gradle", "mvn", "sbt":
		p.exists = true
		p.Role = "generator"
		p.Values = p.Values.With("-x --exclude-task --task -pl -P -f -s")
		p.AnyOrder = true
		p.Grammar = "goals"
	case "gradlew":
		p.exists = true
		p.SameAs = "gradle"
	case "just":
		p.exists = true
		p.Values = p.Values.With("-f --justfile")
		p.Chdir = p.Chdir.With("-d --working-directory")
		p.InOrder = true
		p.Grammar = "recipes"
		p.Unless = "-n --dry-run -l --list --summary -s --show --dump --evaluate -h --help -V --version"
		p.TaskFiles = "justfile Justfile .justfile"
	case "make":
		p.exists = true
		p.Values = p.Values.With("-f --file --makefile -I -o -W")
		p.Chdir = p.Chdir.With("-C --directory")
		p.Attached = "-j -l"
		p.AnyOrder = true
		p.Grammar = "recipes"
		p.Unless = "-n --dry-run --just-print --recon -q --question -h --help -v --version"
		p.TaskFiles = "Makefile makefile GNUmakefile"
	case "mise":
		p.exists = true
		p.Grammar = "toml-tasks"
		p.Opaque = true
		p.TaskFiles = "mise.toml .mise.toml"
		p.TaskTable = "tasks"
		p.hasSubcommands = true
	case "mise r", "mise run":
		p.exists = true
		p.Grammar = "toml-tasks"
		p.Opaque = true
		p.TaskFiles = "mise.toml .mise.toml"
		p.TaskTable = "tasks"
	case "mvnw":
		p.exists = true
		p.SameAs = "mvn"
	case "pdm":
		p.exists = true
		p.Grammar = "toml-tasks"
		p.TaskFiles = "pyproject.toml"
		p.TaskTable = "tool.pdm.scripts"
		p.hasSubcommands = true
	case "pdm run":
		p.exists = true
		p.Grammar = "toml-tasks"
		p.TaskFiles = "pyproject.toml"
		p.TaskTable = "tool.pdm.scripts"
	case "pipenv", "pixi":
		p.hasSubcommands = true
	case "pipenv run":
		p.exists = true
		p.Grammar = "toml-tasks"
		p.TaskFiles = "Pipfile"
		p.TaskTable = "scripts"
	case "pixi run":
		p.exists = true
		p.Grammar = "toml-tasks"
		p.TaskFiles = "pixi.toml"
		p.TaskTable = "tasks"
	case "poe":
		p.exists = true
		p.Grammar = "toml-tasks"
		p.Opaque = true
		p.TaskFiles = "pyproject.toml"
		p.TaskTable = "tool.poe.tasks"
	case "rake":
		p.exists = true
		p.Values = p.Values.With("-f -C")
		p.AnyOrder = true
		p.Grammar = "goals"
	case "task":
		p.exists = true
		p.Values = p.Values.With("-t --taskfile")
		p.Chdir = p.Chdir.With("-d --dir")
		p.AnyOrder = true
		p.Grammar = "recipes"
		p.Unless = "-n --dry -l --list -a --list-all --summary --status -h --help --version"
		p.TaskFiles = "Taskfile.yml Taskfile.yaml taskfile.yml"
	}
}
