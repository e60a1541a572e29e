// Code generated from data/text.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillText(name string, p *Program) {
	switch name {
	case "ack", "ag", "rg":
		p.exists = true
		p.Values = p.Values.With("-e --regexp -f --file -m --max-count -A --after-context -B --before-context -C --context --include --exclude --exclude-dir -g --glob --iglob -t --type -T --type-not --max-depth -M --max-columns -j --color --sort --replace")
		p.Grammar = "grep"
	case "actionlint", "bc", "cal", "clear", "cloc", "date", "df", "dig", "du", "exa", "expr", "eza", "file", "free", "getconf", "groups", "hadolint", "help", "history", "host", "hostname", "id", "kill", "killall", "ldd", "locale", "lsof", "man", "netstat", "nm", "nproc", "nslookup", "objdump", "otool", "pbpaste", "pidof", "ping", "pkill", "ps", "readelf", "seq", "shellcheck", "sleep", "ss", "stat", "sw_vers", "tokei", "tput", "tty", "uname", "uptime", "vm_stat", "whereis", "whoami", "yamllint", "yes", "zipinfo":
		p.exists = true
		p.Writes = "nothing"
	case "b2sum", "cksum", "md5", "md5sum", "sha1sum", "sha256sum", "sha512sum", "wc":
		p.exists = true
		p.Reads = "every"
		p.Passes = "summary"
	case "bailiff":
		p.exists = true
		p.Opaque = true
	case "base32", "hd", "hexdump", "od", "uuencode":
		p.exists = true
		p.Values = p.Values.With("-n -N -j -t -A -e")
		p.Reads = "every"
		p.Passes = "encoded"
	case "base64":
		p.exists = true
		p.Values = p.Values.With("-o --output -i --input -w -b")
		p.Grammar = "base64"
	case "basename", "dirname", "readlink", "realpath", "which":
		p.exists = true
		p.Values = p.Values.With("-s --relative-to")
		p.Grammar = "path"
	case "bat", "batcat", "bzcat", "ccat", "colordiff", "column", "comm", "delta", "expand", "fmt", "fold", "gcat", "glow", "gron", "gzcat", "jless", "join", "json_pp", "less", "lolcat", "mdcat", "more", "most", "nl", "paste", "pr", "pygmentize", "rev", "sdiff", "strings", "unexpand", "xzcat", "zcat", "zless":
		p.exists = true
		p.Reads = "every"
		p.Passes = "contents"
	case "cat":
		p.exists = true
		p.Role = "editor"
		p.Grammar = "cat"
	case "cmp":
		p.exists = true
		p.Values = p.Values.With("-n -i")
		p.Question = true
		p.Reads = "every"
		p.Passes = "summary"
	case "cut":
		p.exists = true
		p.Values = p.Values.With("-d --delimiter -f --fields -c --characters -b --bytes")
		p.Grammar = "cut"
	case "diff":
		p.exists = true
		p.Values = p.Values.With("-U -C -x --exclude -I -L --label")
		p.Grammar = "diff"
		p.Question = true
		p.Recursive = "-r --recursive"
		p.Reads = "every"
		p.Passes = "contents"
		p.SummaryWith = "-q --brief"
	case "egrep", "fgrep", "grep", "zgrep":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-e --regexp -f --file -m --max-count -A --after-context -B --before-context -C --context --include --exclude --exclude-dir -d --directories")
		p.Grammar = "grep"
	case "envsubst":
		p.exists = true
		p.Reads = "nothing"
		p.Passes = "contents"
	case "fd", "fdfind":
		p.exists = true
		p.Values = p.Values.With("-e --extension -t --type -E --exclude -d --max-depth")
		p.Grammar = "fd"
	case "find":
		p.exists = true
		p.Role = "editor"
		p.Grammar = "find"
	case "gojq", "jaq", "jq":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-f --from-file --indent -L")
		p.Grammar = "jq"
	case "head", "tail":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-n --lines -c --bytes")
		p.Grammar = "head"
	case "iconv":
		p.exists = true
		p.Values = p.Values.With("-f -t --from-code --to-code")
		p.Out = "-o --output"
		p.Reads = "every"
		p.Passes = "contents"
	case "ls":
		p.exists = true
		p.Grammar = "ls"
	case "pbcopy", "wl-copy", "xclip", "xsel":
		p.exists = true
		p.Reads = "nothing"
	case "pgrep", "type":
		p.exists = true
		p.Question = true
	case "printenv":
		p.exists = true
		p.Grammar = "printenv"
	case "shasum":
		p.exists = true
		p.Values = p.Values.With("-a --algorithm")
		p.Reads = "every"
		p.Passes = "summary"
	case "shuf":
		p.exists = true
		p.Values = p.Values.With("-n -i")
		p.Out = "-o --output"
		p.Reads = "every"
		p.Passes = "contents"
	case "sort":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-o --output -k --key -t -T -S")
		p.Grammar = "sort"
	case "tac":
		p.exists = true
		p.Values = p.Values.With("-s --separator")
		p.Grammar = "sort"
	case "tomlq", "xq":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-o -p -I --indent --output-format --input-format --from-file")
		p.When = "-i --inplace --in-place"
		p.Writes = "after-first"
		p.Reads = "after-first"
		p.Passes = "contents"
	case "tr":
		p.exists = true
		p.Grammar = "tr"
	case "tree":
		p.exists = true
		p.Values = p.Values.With("-L -I -P")
		p.Out = "-o"
	case "uniq":
		p.exists = true
		p.Values = p.Values.With("-f -s -w")
		p.Grammar = "uniq"
	case "xmllint":
		p.exists = true
		p.WholeFlags = true
		p.Out = "-o --output"
		p.Reads = "every"
		p.Passes = "contents"
		p.SummaryWith = "--noout"
	case "xxd":
		p.exists = true
		p.Values = p.Values.With("-c -g -l -s -o -n -cols -len -seek")
		p.WholeFlags = true
		p.Writes = "second"
		p.Reads = "first"
		p.Passes = "encoded"
	case "yq":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-o -p -I --indent --output-format --input-format --from-file")
		p.When = "-i --inplace --in-place"
		p.Writes = "after-first"
		p.Reads = "after-first"
		p.Passes = "contents"
		p.hasSubcommands = true
	case "yq e", "yq ea", "yq eval", "yq eval-all":
		p.exists = true
		p.When = "-i --inplace"
		p.Writes = "second"
		p.Reads = "after-first"
		p.Passes = "contents"
	}
}
