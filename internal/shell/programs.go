package shell

// fileProgram is the part of the table for programs that read and write files.
func fileProgram(key string) (p program, ok bool) {
	switch key {
	case "wc", "diff", "cmp", "comm", "cut", "paste", "join", "nl", "od", "hexdump", "strings", "file", "stat", "du", "df",
		"less", "more", "bat", "eza", "exa", "column", "fold", "fmt", "expand", "unexpand", "rev", "tac", "jq", "ack",
		"md5sum", "md5", "sha1sum", "sha256sum", "sha512sum", "shasum", "cksum", "b2sum", "zcat", "zgrep", "bzcat", "xzcat", "zipinfo",
		"type", "whereis", "whoami", "id", "groups", "hostname", "uname", "arch", "nproc", "uptime", "date", "cal", "printenv", "locale", "tty",
		"ps", "pgrep", "pidof", "lsof", "ss", "netstat", "free", "vm_stat", "sw_vers", "getconf", "kill", "pkill", "killall",
		"sleep", "seq", "yes", "expr", "bc", "clear", "tput", "man", "help", "history", "ping", "dig", "nslookup", "host",
		"cloc", "tokei", "shellcheck", "hadolint", "actionlint", "yamllint", "nm", "objdump", "readelf", "ldd", "otool", "pbcopy", "pbpaste", "envsubst":
	case "rm", "srm":
		p = program{writes: every, kind: Remove, tree: "-r -R --recursive"}
	case "rmdir", "unlink":
		p = program{writes: every, kind: Remove}
	case "truncate", "fallocate":
		p = program{writes: every, values: "-s --size -r --reference -l --length -o --offset"}
	case "shred":
		p = program{writes: every, values: "-n --iterations -s --size"}
	case "mkfifo", "mknod":
		p = program{writes: every, values: "-m --mode"}
	case "dos2unix", "unix2dos", "mac2unix", "fromdos", "todos":
		p = program{writes: every, unless: "-i --info -O -n", replaces: true}
	case "recode":
		p = program{writes: afterFirst}
	case "rpl", "replace-in-file", "fastmod", "ambr":
		p = program{writes: afterSecond, files: "*", unless: "-s --dry -e --extensions -g --glob -x", values: "-d --dir", opaque: true}
	case "zipfile", "tarfile":
		p = program{writes: last, when: "-e --extract", opaque: true}
	case "playwright screenshot", "playwright pdf":
		p = program{writes: last, opaque: true}
	case "chattr", "chflags":
		p = program{writes: every, kind: Attributes, tree: "-R"}
	case "setfacl":
		p = program{writes: every, kind: Attributes, tree: "-R --recursive", values: "-m -x -M -X --modify --remove --set", unless: "--test"}
	case "setfattr":
		p = program{writes: every, kind: Attributes, values: "-n -v -x"}
	case "xattr":
		p = program{writes: last, kind: Attributes, tree: "-r", when: "-w -d -c"}
	case "shuf":
		p = program{out: "-o --output", values: "-n -i"}
	case "iconv":
		p = program{out: "-o --output", values: "-f -t --from-code --to-code"}
	case "tree":
		p = program{out: "-o", values: "-L -I -P"}
	case "xxd":
		p = program{writes: second, words: true, values: "-c -g -l -s -o -n -cols -len -seek"}
	case "csplit":
		p = program{into: "-f --prefix", opaque: true}
	case "yq", "tomlq", "xq":
		p = program{writes: afterFirst, when: "-i --inplace --in-place", values: "-o -p -I --indent --output-format --input-format --from-file", sub: true}
	case "yq e", "yq eval", "yq ea", "yq eval-all":
		p = program{writes: second, when: "-i --inplace"}
	case "dasel put", "dasel delete":
		p = program{out: "-f --file -o --out", values: "-t -v -r -w"}
	case "xmlstarlet ed":
		p = program{writes: every, when: "-L --inplace", values: "-u -v -d -i -s -t -n -a -x -r -N"}
	case "xmllint":
		p = program{out: "-o --output", words: true}
	case "mlr":
		p = program{writes: last, when: "-I", opaque: true}
	case "nano", "pico", "micro", "joe", "hx", "sudoedit":
		p = program{writes: every, values: "-p", opaque: true}
	case "emacs":
		p = program{writes: every, words: true, when: "-f=save-buffer --funcall=save-buffer", values: "-f --funcall --eval -l --load -L", opaque: true}
	case "zip":
		p = program{writes: first, values: "-x -i -b -n -P", unless: "-sf -T --test", opaque: true}
	case "7z a", "7z u", "7z d", "7za a", "7zz a", "rar a", "ar":
		p = program{writes: first, opaque: true}
	case "7z x", "7z e", "7za x", "7zz x":
		p = program{into: "-o", opaque: true}
	case "cpio":
		p = program{into: "-D --directory", opaque: true}
	case "jar":
		p = program{out: "--file", when: "-c --create", opaque: true}
	case "openssl":
		p = program{out: "-out -keyout", words: true, opaque: true}
	case "gpg", "gpg2", "age", "age-keygen":
		p = program{out: "-o --output", opaque: true}
	case "sops":
		p = program{writes: every, when: "-i --in-place", out: "--output", sub: true, opaque: true}
	case "ssh-keygen":
		p = program{out: "-f", values: "-t -b -C -N", unless: "-l -y -F -e -L", opaque: true}
	case "pandoc":
		p = program{out: "-o --output", values: "-f -t -V -M", opaque: true}
	case "convert", "magick", "ffmpeg", "sox", "qpdf", "pdfunite", "pdftotext", "wkhtmltopdf":
		p = program{writes: last, words: true, opaque: true}
	case "magick identify", "identify", "ffprobe", "pdfinfo":
	case "mogrify", "optipng", "oxipng", "jpegoptim", "strip":
		p = program{writes: every, words: true, files: "*", unless: "-o -out --out -path -d --dest", opaque: true}
	case "dot", "rsvg-convert", "cwebp", "mmdc":
		p = program{out: "-o --output", opaque: true}
	case "soffice", "libreoffice":
		p = program{into: "--outdir", opaque: true}
	case "pg_dump", "pg_dumpall":
		p = program{out: "-f --file", values: "-h -p -U -d -t -n -F"}
	case "psql":
		p = program{out: "-o --output -L", values: "-h -p -U -d -c -f -v", opaque: true}
	case "mysqldump":
		p = program{out: "-r --result-file", values: "-h -u -P -p"}
	case "aria2c":
		p = program{out: "-o --out", chdir: "-d --dir", opaque: true}
	case "http", "https", "xh", "yt-dlp":
		p = program{out: "-o --output", opaque: true}
	case "aws s3 cp", "aws s3 mv", "aws s3 sync", "gsutil cp", "gsutil rsync", "gcloud storage cp", "rclone copy", "rclone copyto", "rclone sync", "kubectl cp":
		p = program{writes: last, values: "--profile --region --exclude --include --acl --endpoint-url -n --namespace -c", opaque: true}
	case "svn revert", "svn rm", "svn delete", "hg revert", "hg rm", "hg remove":
		p = program{writes: every, tree: "-R", opaque: true}
	default:
		return p, false
	}
	return p, true
}

// wrapperProgram is the part of the table for programs that run another.
func wrapperProgram(key string) (p program, ok bool) {
	const uvValues = "--with --with-editable --with-requirements --python -p --extra --group --only-group --no-group --package --env-file --project --from --index --spec"
	switch key {
	case "builtin", "nohup", "noglob", "nocorrect", "busybox", "toybox", "chronic", "unbuffer", "winpty", "fakeroot", "eatmydata", "cross-env", "cross-env-shell", "corepack",
		"poetry run", "pipenv run", "pdm run", "rye run", "pixi run", "hatch run", "bundle exec", "rbenv exec", "pyenv exec", "asdf exec", "devbox run", "xcrun", "wsl", "c8", "nyc":
		p = program{runs: 1}
	case "rtk", "rtk proxy":
		p = program{runs: 1, sub: true}
	case "command":
		p = program{runs: 1, unless: "-v -V"}
	case "exec":
		p = program{runs: 1, values: "-a"}
	case "env":
		p = program{runs: 1, values: "-u --unset -P", chdir: "-C --chdir", code: "-S --split-string"}
	case "sudo", "doas", "run0", "pkexec":
		p = program{runs: 1, values: "-u --user -g --group -h --host -p --prompt -C -r -t -T -U", chdir: "-D --chdir", unless: "-l --list"}
	case "su", "runuser", "sg":
		p = program{values: "-s --shell -g -u", code: "-c --command"}
	case "script":
		p = program{writes: first, code: "-c --command", opaque: true}
	case "time", "gtime":
		p = program{runs: 1, values: "-f --format", out: "-o --output"}
	case "timeout":
		p = program{runs: 2, values: "-s --signal -k --kill-after"}
	case "nice", "ionice":
		p = program{runs: 1, values: "-n --adjustment -c --class --classdata"}
	case "taskset", "chrt", "direnv exec", "rustup run", "nvm exec", "gosu", "su-exec":
		p = program{runs: 2}
	case "flock":
		p = program{runs: 2, writes: first, kind: Attributes, values: "-w --timeout -E", code: "-c --command"}
	case "stdbuf":
		p = program{runs: 1, values: "-i -o -e"}
	case "caffeinate":
		p = program{runs: 1, values: "-t -w"}
	case "watch":
		p = program{runs: 1, values: "-n --interval"}
	case "retry":
		p = program{runs: 1, values: "-t --times -d --delay -s --sleep -n"}
	case "strace", "ltrace":
		p = program{runs: 1, values: "-e -p -s -P -u -E", out: "-o"}
	case "valgrind", "proxychains", "proxychains4", "torsocks", "unshare", "firejail", "ccache", "sccache":
		p = program{runs: 1, opaque: true}
	case "xvfb-run":
		p = program{runs: 1, values: "-s --server-args -n --server-num -e -f -w"}
	case "hyperfine":
		p = program{runsEach: true, values: "-w --warmup -r --runs -p --prepare -n", out: "--export-json --export-csv --export-markdown", opaque: true}
	case "concurrently":
		p = program{runsEach: true, values: "-n --names -c --prefix-colors -p --prefix -s --success", opaque: true}
	case "setsid", "daemonize", "systemd-run":
		p = program{runs: 1, detach: true, values: "-u --unit -p --property"}
	case "tmux new", "tmux new-session", "tmux new-window", "tmux split-window":
		p = program{runs: 1, detach: true, values: "-s -n -t -x -y -e", chdir: "-c", opaque: true}
	case "screen":
		p = program{runs: 1, detach: true, values: "-S -t", unless: "-X -r", opaque: true}
	case "dotenv", "dotenv run", "dotenvx run", "env-cmd", "op run", "doppler run", "infisical run":
		p = program{runs: 1, sub: true, values: "-e -f -c -p -v --env-file --env --config --project", code: "--command"}
	case "aws-vault exec":
		p = program{runsRest: "--", opaque: true}
	case "chamber exec", "bws run", "teller run", "saml2aws exec", "pixi exec", "devenv shell", "flox activate", "guix shell":
		p = program{runsRest: "--", opaque: true}
	case "sshpass", "ssh-agent", "dbus-run-session", "systemd-inhibit", "faketty", "tini", "dumb-init", "opam exec", "stack exec", "cabal exec", "goenv exec", "nodenv exec", "jenv exec":
		p = program{runs: 1, values: "-p -f -a -t", opaque: true}
	case "entr":
		p = program{runs: 1, opaque: true}
	case "watchexec":
		p = program{runs: 1, values: "-w --watch -e --exts -i --ignore -f --filter -d --debounce", opaque: true}
	case "sops exec-env", "faketime", "setarch":
		p = program{runs: 2, opaque: true}
	case "envdir":
		p = program{runs: 2}
	case "npx", "pnpx", "bunx":
		p = program{runs: 1, values: "-p --package -w --workspace --registry", code: "-c --call", chdir: "--prefix"}
	case "uv":
		p = program{sub: true, opaque: true, values: "--project --cache-dir --config-file", chdir: "--directory"}
	case "poetry", "pdm":
		p = program{sub: true, opaque: true, chdir: "-C --directory"}
	case "uv run", "uvx", "uv tool run", "pipx run":
		p = program{runs: 1, values: uvValues, chdir: "--directory"}
	case "conda run", "mamba run", "micromamba run":
		p = program{runs: 1, values: "-n --name -p --prefix", chdir: "--cwd"}
	case "mise exec", "mise x":
		p = program{runsRest: "--", code: "-c --command"}
	case "nix develop", "nix shell":
		p = program{runsRest: "-c --command", opaque: true}
	case "fnm exec", "volta run":
		p = program{runs: 1, values: "--using --node", code: "-c --command"}
	case "nix-shell":
		p = program{code: "--run --command", opaque: true}
	case "coverage run":
		p = program{runs: 1, values: "--source --rcfile --omit --include --data-file", opaque: true}
	case "go run", "go tool":
		p = program{runs: 1, words: true, values: "-tags -ldflags -modfile", opaque: true}
	default:
		return p, false
	}
	return p, true
}
