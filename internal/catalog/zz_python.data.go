// Code generated from data/python.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillPython(name string, p *Program) {
	switch name {
	case "2to3":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("-f -x")
		p.When = "-w --write"
		p.Writes = "every"
		p.Files = "*.py *.pyi"
	case "add-trailing-comma", "flynt", "pyupgrade", "reorder-python-imports", "ufmt format", "usort format":
		p.exists = true
		p.Role = "formatter"
		p.Writes = "every"
		p.Files = "*.py *.pyi"
	case "autoflake", "autopep8", "docformatter", "yapf":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("--style --max-line-length --exclude --select --ignore")
		p.When = "-i --in-place"
		p.Writes = "every"
		p.Files = "*.py *.pyi"
	case "black", "blue", "pyink":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("-l --line-length -t --target-version --config --include --exclude --extend-exclude --force-exclude -c --code")
		p.Unless = "--check --diff -c --code"
		p.Writes = "every"
		p.Files = "*.py *.pyi"
	case "conda", "mamba", "micromamba", "pixi":
		p.exists = true
		p.Role = "package-manager"
		p.Opaque = true
	case "coverage", "flit", "jupyter", "maturin", "pipx", "twine", "ufmt", "usort", "uv pip", "uv tool":
		p.hasSubcommands = true
	case "coverage html", "coverage json", "coverage lcov", "coverage xml", "pip-compile", "poetry export", "uv export", "uv pip compile":
		p.exists = true
		p.Role = "generator"
		p.Opaque = true
		p.Out = "-o --output --output-file"
		p.Into = "-d"
	case "coverage run":
		p.exists = true
		p.Values = p.Values.With("--source --rcfile --omit --include --data-file")
		p.Opaque = true
		p.Runs = 1
	case "flit publish", "hatch publish", "maturin publish", "maturin upload", "pdm publish", "poetry publish", "rye publish", "twine upload", "uv publish":
		p.exists = true
		p.Publishes = "publish"
		p.Manifest = "pyproject.toml"
	case "hatch", "pipenv", "rye":
		p.exists = true
		p.Role = "package-manager"
		p.Opaque = true
		p.hasSubcommands = true
	case "hatch run", "pdm run", "pipenv run", "poetry run":
		p.exists = true
		p.Launcher = true
	case "isort":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("--profile -l --line-length -s --skip --sp --settings-path -p -m --src")
		p.Unless = "-c --check --check-only --diff --df -d --stdout --show-config --show-files"
		p.Writes = "every"
		p.Files = "*.py *.pyi"
	case "json.tool":
		p.exists = true
		p.Values = p.Values.With("--indent")
		p.Writes = "second"
		p.Reads = "first"
		p.Passes = "contents"
	case "jupyter nbconvert":
		p.exists = true
		p.Values = p.Values.With("--to --output")
		p.When = "--inplace"
		p.Opaque = true
		p.Writes = "every"
		p.Into = "--output-dir"
	case "nbstripout":
		p.exists = true
		p.Role = "formatter"
		p.Unless = "--verify -t"
		p.Writes = "every"
	case "pdm", "poetry":
		p.exists = true
		p.Role = "package-manager"
		p.Chdir = p.Chdir.With("-C --directory")
		p.Opaque = true
		p.hasSubcommands = true
	case "pdm add", "pdm remove", "poetry add", "poetry remove", "rye add", "rye remove", "uv add", "uv remove":
		p.exists = true
		p.Unless = "--script"
		p.Opaque = true
		p.Rewrites = "pyproject.toml uv.lock poetry.lock pdm.lock"
	case "pdm lock", "pdm update", "poetry lock", "poetry update", "uv lock":
		p.exists = true
		p.Unless = "--check --locked --check-exists"
		p.Opaque = true
		p.Rewrites = "uv.lock poetry.lock pdm.lock"
	case "pip":
		p.exists = true
		p.Versioned = true
		p.Role = "package-manager"
		p.Opaque = true
		p.hasSubcommands = true
	case "pip check", "pip freeze", "pip list", "pip show", "twine check":
		p.exists = true
		p.Writes = "nothing"
	case "pip download", "pip install", "uv pip install":
		p.exists = true
		p.Values = p.Values.With("-r -c -e -i -f")
		p.Synonyms = append(p.Synonyms, []Words{"-U --upgrade", "-e --editable", "-r --requirement"}...)
		p.AnyOrder = true
		p.Opaque = true
		p.Into = "-t --target -d --dest"
	case "pipx run", "uv run", "uv tool run", "uvx":
		p.exists = true
		p.Launcher = true
		p.Values = p.Values.With("--with --with-editable --with-requirements --python -p --extra --group --only-group --no-group --package --project --from --index --spec")
		p.Chdir = p.Chdir.With("--directory")
		p.Uses = "--env-file"
		p.Runs = 1
	case "py", "pypy":
		p.exists = true
		p.SameAs = "python"
		p.Versioned = true
	case "py.test":
		p.exists = true
		p.SameAs = "pytest"
	case "pytest":
		p.exists = true
		p.Synonyms = append(p.Synonyms, []Words{"-x --exitfirst"}...)
		p.When = "--snapshot-update"
		p.Opaque = true
		p.Writes = "here"
		p.Files = "*.ambr"
		p.Out = "--junitxml --junit-xml --html --log-file"
	case "python":
		p.exists = true
		p.Versioned = true
		p.Role = "interpreter"
		p.Launcher = true
		p.Language = "python"
		p.Values = p.Values.With("-W -X")
		p.InOrder = true
		p.Grammar = "interpreter"
		p.Code = "-c"
	case "ruff":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("--config --select --ignore --extend-select --exclude --extend-exclude --line-length --target-version --output-format --stdin-filename")
		p.When = "--fix"
		p.Unless = "--diff"
		p.Writes = "every"
		p.Files = "*.py *.pyi"
		p.hasSubcommands = true
	case "ruff check":
		p.exists = true
		p.When = "--fix --fix-only --add-noqa"
		p.Unless = "--diff --no-fix"
		p.Writes = "every"
		p.OrHere = true
		p.Files = "*.py *.pyi"
		p.Out = "-o --output-file"
	case "ruff format":
		p.exists = true
		p.Unless = "--check --diff --stdin-filename"
		p.Writes = "every"
		p.OrHere = true
		p.Files = "*.py *.pyi"
	case "uv":
		p.exists = true
		p.Role = "package-manager"
		p.Language = "python"
		p.Values = p.Values.With("--project --cache-dir --config-file")
		p.Chdir = p.Chdir.With("--directory")
		p.Opaque = true
		p.hasSubcommands = true
	case "uv venv", "venv", "virtualenv":
		p.exists = true
		p.Values = p.Values.With("-p --python --prompt")
		p.Opaque = true
		p.Writes = "first"
		p.Change = "create"
	}
}
