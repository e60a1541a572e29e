// Code generated from data/wrappers.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillWrappers(name string, p *Program) {
	switch name {
	case ".", "source":
		p.exists = true
		p.Launcher = true
	case "arch":
		p.exists = true
		p.Values = p.Values.With("-arch -e -d")
		p.WholeFlags = true
		p.Runs = 1
	case "asdf", "aws-vault", "bundle", "bws", "cabal", "chamber", "conda", "devbox", "devenv", "direnv", "doppler", "dotenvx", "flox", "fnm", "foreman", "goenv", "guix", "hatch", "heroku", "honcho", "infisical", "jenv", "mamba", "micromamba", "mise", "netlify", "nf", "nix", "nodenv", "nvm", "op", "opam", "pdm", "pipenv", "pixi", "poetry", "pyenv", "railway", "rbenv", "rustup", "rye", "saml2aws", "sops", "stack", "teller", "tmux", "vercel", "vercel env", "volta":
		p.hasSubcommands = true
	case "asdf exec", "builtin", "bundle exec", "busybox", "c8", "chronic", "corepack", "cross-env", "cross-env-shell", "devbox run", "eatmydata", "fakeroot", "hatch run", "nocorrect", "noglob", "nohup", "nyc", "pdm run", "pipenv run", "pixi run", "poetry run", "pyenv exec", "rbenv exec", "rtk proxy", "rye run", "toybox", "unbuffer", "winpty", "wsl", "xcrun":
		p.exists = true
		p.Runs = 1
	case "ash", "bash", "dash", "fish", "ksh", "sh":
		p.exists = true
		p.Role = "interpreter"
		p.Launcher = true
		p.Language = "sh"
		p.Values = p.Values.With("-o -O --rcfile --init-file")
		p.InOrder = true
		p.Grammar = "shell"
	case "at", "batch":
		p.exists = true
		p.Grammar = "at"
	case "aws-vault exec", "bws run", "chamber exec", "devenv shell", "flox activate", "guix shell", "pixi exec", "saml2aws exec", "teller run":
		p.exists = true
		p.Opaque = true
		p.RunsAfter = "--"
	case "cabal exec", "dbus-run-session", "dumb-init", "faketty", "goenv exec", "jenv exec", "nodenv exec", "opam exec", "ssh-agent", "sshpass", "stack exec", "systemd-inhibit", "tini":
		p.exists = true
		p.Values = p.Values.With("-p -f -a -t")
		p.Opaque = true
		p.Runs = 1
	case "caffeinate":
		p.exists = true
		p.Values = p.Values.With("-t -w")
		p.Runs = 1
	case "ccache", "entr", "firejail", "proxychains", "proxychains4", "sccache", "torsocks", "unshare", "valgrind":
		p.exists = true
		p.Opaque = true
		p.Runs = 1
	case "chrt", "direnv exec", "envdir", "gosu", "nvm exec", "repeat", "rustup run", "su-exec", "taskset":
		p.exists = true
		p.Runs = 2
	case "cmd", "powershell", "pwsh":
		p.exists = true
		p.Role = "interpreter"
		p.Grammar = "powershell"
	case "command":
		p.exists = true
		p.Unless = "-v -V"
		p.Runs = 1
	case "concurrently":
		p.exists = true
		p.Values = p.Values.With("-n --names -c --prefix-colors -p --prefix -s --success")
		p.Opaque = true
		p.RunsEach = true
	case "conda run", "mamba run", "micromamba run":
		p.exists = true
		p.Values = p.Values.With("-n --name -p --prefix")
		p.Chdir = p.Chdir.With("--cwd")
		p.Runs = 1
	case "daemonize", "setsid", "systemd-run":
		p.exists = true
		p.Values = p.Values.With("-u --unit -p --property")
		p.Runs = 1
		p.Detach = true
	case "doas", "pkexec", "run0", "sudo":
		p.exists = true
		p.Values = p.Values.With("-u --user -g --group -h --host -p --prompt -C -r -t -T -U")
		p.Chdir = p.Chdir.With("-D --chdir")
		p.Unless = "-l --list"
		p.Runs = 1
	case "doppler run", "dotenv run", "dotenvx run", "env-cmd", "infisical run", "op run":
		p.exists = true
		p.Values = p.Values.With("-c -p -v --env --config --project")
		p.Uses = "-e -f --env-file"
		p.Runs = 1
		p.Code = "--command"
	case "dotenv":
		p.exists = true
		p.Values = p.Values.With("-c -p -v --env --config --project")
		p.Uses = "-e -f --env-file"
		p.Runs = 1
		p.Code = "--command"
		p.hasSubcommands = true
	case "env":
		p.exists = true
		p.Values = p.Values.With("-u --unset -P")
		p.Chdir = p.Chdir.With("-C --chdir")
		p.Grammar = "env"
		p.Runs = 1
		p.Code = "-S --split-string"
	case "exec":
		p.exists = true
		p.Values = p.Values.With("-a")
		p.Runs = 1
	case "faketime", "setarch", "sops exec-env":
		p.exists = true
		p.Opaque = true
		p.Runs = 2
	case "flock":
		p.exists = true
		p.Values = p.Values.With("-w --timeout -E")
		p.Writes = "first"
		p.Change = "attributes"
		p.Runs = 2
		p.Code = "-c --command"
	case "fnm exec", "volta run":
		p.exists = true
		p.Values = p.Values.With("--using --node")
		p.Runs = 1
		p.Code = "-c --command"
	case "foreman run", "heroku local:run", "honcho run", "netlify dev:exec", "nf run", "railway run", "railway shell", "vercel env run":
		p.exists = true
		p.Values = p.Values.With("-e --environment -s --service")
		p.Runs = 1
	case "gtime", "time":
		p.exists = true
		p.Values = p.Values.With("-f --format")
		p.Out = "-o --output"
		p.Runs = 1
	case "hyperfine":
		p.exists = true
		p.Values = p.Values.With("-w --warmup -r --runs -p --prepare -n")
		p.Opaque = true
		p.Out = "--export-json --export-csv --export-markdown"
		p.RunsEach = true
	case "ionice", "nice":
		p.exists = true
		p.Values = p.Values.With("-n --adjustment -c --class --classdata")
		p.Runs = 1
	case "ltrace", "strace":
		p.exists = true
		p.Values = p.Values.With("-e -p -s -P -u -E")
		p.Out = "-o"
		p.Runs = 1
	case "mise exec", "mise x":
		p.exists = true
		p.RunsAfter = "--"
		p.Code = "-c --command"
	case "nix develop", "nix shell":
		p.exists = true
		p.Opaque = true
		p.RunsAfter = "-c --command"
	case "nix-shell":
		p.exists = true
		p.Opaque = true
		p.Code = "--run --command"
	case "parallel":
		p.exists = true
		p.Values = p.Values.With("-I -n -N -P -L -d -a -j -S -C --jobs --max-args --max-procs --delimiter --arg-file --colsep --header --results --joblog --nice --timeout --delay --retries --halt --tagstring --env --sshlogin --tmpdir --load --memfree --block --rpl")
		p.Chdir = p.Chdir.With("--workdir --wd")
		p.Attached = "-i"
		p.InOrder = true
		p.Grammar = "parallel"
	case "retry":
		p.exists = true
		p.Values = p.Values.With("-t --times -d --delay -s --sleep -n")
		p.Runs = 1
	case "rtk":
		p.exists = true
		p.Runs = 1
		p.hasSubcommands = true
	case "runuser", "sg", "su":
		p.exists = true
		p.Values = p.Values.With("-s --shell -g -u")
		p.Code = "-c --command"
	case "sandbox-exec":
		p.exists = true
		p.Values = p.Values.With("-f -n -p -D")
		p.Runs = 1
	case "screen":
		p.exists = true
		p.Values = p.Values.With("-S -t")
		p.Unless = "-X -r"
		p.Opaque = true
		p.Runs = 1
		p.Detach = true
	case "script":
		p.exists = true
		p.Values = p.Values.With("-t -F")
		p.Opaque = true
		p.Writes = "first"
		p.Runs = 2
		p.Code = "-c --command"
	case "stdbuf":
		p.exists = true
		p.Values = p.Values.With("-i -o -e")
		p.Runs = 1
	case "timeout":
		p.exists = true
		p.Values = p.Values.With("-s --signal -k --kill-after")
		p.Runs = 2
	case "tmux new", "tmux new-session", "tmux new-window", "tmux split-window":
		p.exists = true
		p.Values = p.Values.With("-s -n -t -x -y -e")
		p.Chdir = p.Chdir.With("-c")
		p.Opaque = true
		p.Runs = 1
		p.Detach = true
	case "watch":
		p.exists = true
		p.Values = p.Values.With("-n --interval")
		p.Runs = 1
	case "watchexec":
		p.exists = true
		p.Values = p.Values.With("-w --watch -e --exts -i --ignore -f --filter -d --debounce")
		p.Opaque = true
		p.Runs = 1
	case "xargs":
		p.exists = true
		p.Values = p.Values.With("-I -J -n -P -L -d -a -s -E -R -S --process-slot-var --max-args --max-procs --delimiter --arg-file")
		p.Attached = "-i"
		p.InOrder = true
		p.Grammar = "xargs"
	case "xvfb-run":
		p.exists = true
		p.Values = p.Values.With("-s --server-args -n --server-num -e -f -w")
		p.Runs = 1
	case "zsh":
		p.exists = true
		p.Role = "interpreter"
		p.Launcher = true
		p.Language = "zsh"
		p.Values = p.Values.With("-o")
		p.InOrder = true
		p.Grammar = "shell"
	}
}
