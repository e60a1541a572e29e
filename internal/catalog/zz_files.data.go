// Code generated from data/files.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillFiles(name string, p *Program) {
	switch name {
	case "7z", "7za", "7zz", "dasel", "hg", "playwright", "rar", "svn", "xmlstarlet":
		p.hasSubcommands = true
	case "7z a", "7z d", "7z u", "7za a", "7zz a", "ar", "rar a":
		p.exists = true
		p.Opaque = true
		p.Writes = "first"
		p.Reads = "after-first"
		p.Passes = "contents"
	case "7z e", "7z x", "7za x", "7zz x":
		p.exists = true
		p.Opaque = true
		p.Into = "-o"
	case ":", "echo", "printf", "true":
		p.exists = true
		p.Role = "editor"
	case "age", "age-keygen", "gpg", "gpg2":
		p.exists = true
		p.Opaque = true
		p.Out = "-o --output"
		p.Reads = "every"
	case "ambr", "fastmod", "replace-in-file", "rpl":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-d --dir")
		p.Unless = "-s --dry -e --extensions -g --glob -x"
		p.Opaque = true
		p.Writes = "after-second"
		p.Files = "*"
	case "apply_patch", "applypatch":
		p.exists = true
		p.Role = "editor"
		p.Grammar = "apply-patch"
	case "awk", "mawk", "nawk":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-F -v -f -i --include -e")
		p.InOrder = true
		p.Grammar = "awk"
	case "brotli":
		p.exists = true
		p.Values = p.Values.With("-S --suffix -T -o")
		p.Grammar = "compress"
		p.Suffix = ".br"
	case "bsdtar", "tar":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-f --file -C --directory -T --files-from -X --exclude --strip-components --transform -I")
		p.Grammar = "tar"
	case "bunzip2", "gunzip", "unxz":
		p.exists = true
		p.Values = p.Values.With("-S --suffix -T -o")
		p.Grammar = "compress"
		p.Change = "remove"
	case "bzip2":
		p.exists = true
		p.Values = p.Values.With("-S --suffix -T -o")
		p.Grammar = "compress"
		p.Change = "remove"
		p.Suffix = ".bz2"
	case "chattr", "chflags":
		p.exists = true
		p.Writes = "every"
		p.Change = "attributes"
		p.Recursive = "-R"
	case "chgrp", "chmod", "chown":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("--reference --from")
		p.Grammar = "chmod"
	case "convert", "ffmpeg", "pdftotext", "pdfunite", "qpdf", "sox", "wkhtmltopdf":
		p.exists = true
		p.Role = "generator"
		p.WholeFlags = true
		p.Opaque = true
		p.Writes = "last"
	case "cp", "link", "ln", "mv":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-t --target-directory -S --suffix")
		p.Grammar = "copy"
	case "cpio":
		p.exists = true
		p.Opaque = true
		p.Into = "-D --directory"
	case "csplit":
		p.exists = true
		p.Opaque = true
		p.Into = "-f --prefix"
		p.Reads = "first"
	case "cwebp", "dot", "mmdc", "rsvg-convert":
		p.exists = true
		p.Role = "generator"
		p.Opaque = true
		p.Out = "-o --output"
	case "dasel delete", "dasel put":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-t -v -r -w")
		p.Out = "-f --file -o --out"
	case "dd":
		p.exists = true
		p.Role = "editor"
		p.Grammar = "dd"
	case "del-cli", "rimraf", "rip", "trash", "trash-put":
		p.exists = true
		p.Grammar = "trash"
	case "ditto":
		p.exists = true
		p.Role = "editor"
		p.Grammar = "copy"
	case "dos2unix", "fromdos", "mac2unix", "todos", "unix2dos":
		p.exists = true
		p.Role = "editor"
		p.Unless = "-i --info -O -n"
		p.Writes = "every"
		p.Replaces = true
	case "duckdb", "sqlite3":
		p.exists = true
		p.Values = p.Values.With("-cmd -init -separator -newline -nullvalue -c")
		p.WholeFlags = true
		p.Grammar = "database"
	case "ed", "ex", "nvim", "vi", "vim":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-c --cmd -u -U -S -i -T -p")
		p.WholeFlags = true
		p.Grammar = "line-editor"
	case "emacs":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-f --funcall --eval -l --load -L")
		p.WholeFlags = true
		p.When = "-f=save-buffer --funcall=save-buffer"
		p.Opaque = true
		p.Writes = "every"
	case "fallocate", "truncate":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-s --size -r --reference -l --length -o --offset")
		p.Writes = "every"
	case "ffprobe", "identify", "magick identify", "pdfinfo":
		p.exists = true
		p.Writes = "nothing"
	case "gawk":
		p.exists = true
		p.SameAs = "awk"
	case "gchmod":
		p.exists = true
		p.SameAs = "chmod"
	case "gcp":
		p.exists = true
		p.SameAs = "cp"
	case "gfind":
		p.exists = true
		p.SameAs = "find"
	case "ggrep":
		p.exists = true
		p.SameAs = "grep"
	case "ginstall":
		p.exists = true
		p.SameAs = "install"
	case "gln":
		p.exists = true
		p.SameAs = "ln"
	case "gmake":
		p.exists = true
		p.SameAs = "make"
	case "gmv":
		p.exists = true
		p.SameAs = "mv"
	case "gpatch":
		p.exists = true
		p.SameAs = "patch"
	case "grm":
		p.exists = true
		p.SameAs = "rm"
	case "gsed":
		p.exists = true
		p.SameAs = "sed"
	case "gsort":
		p.exists = true
		p.SameAs = "sort"
	case "gtar":
		p.exists = true
		p.SameAs = "tar"
	case "gtimeout":
		p.exists = true
		p.SameAs = "timeout"
	case "gtouch":
		p.exists = true
		p.SameAs = "touch"
	case "gxargs":
		p.exists = true
		p.SameAs = "xargs"
	case "gzip", "pigz":
		p.exists = true
		p.Values = p.Values.With("-S --suffix -T -o")
		p.Grammar = "compress"
		p.Change = "remove"
		p.Suffix = ".gz"
	case "hg remove", "hg revert", "hg rm", "svn delete", "svn revert", "svn rm":
		p.exists = true
		p.Role = "editor"
		p.Opaque = true
		p.Writes = "every"
		p.Recursive = "-R"
	case "hx", "joe", "micro", "nano", "pico", "sudoedit":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-p")
		p.Opaque = true
		p.Writes = "every"
	case "install":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-t --target-directory -S --suffix -m --mode -o --owner -g --group")
		p.Grammar = "copy"
	case "jar":
		p.exists = true
		p.When = "-c --create"
		p.Opaque = true
		p.Out = "--file"
	case "jpegoptim", "mogrify", "optipng", "oxipng", "strip":
		p.exists = true
		p.WholeFlags = true
		p.Unless = "-o -out --out -path -d --dest"
		p.Opaque = true
		p.Writes = "every"
		p.Files = "*"
	case "libreoffice", "soffice":
		p.exists = true
		p.Role = "generator"
		p.Opaque = true
		p.Into = "--outdir"
	case "lz4":
		p.exists = true
		p.Values = p.Values.With("-S --suffix -T -o")
		p.Grammar = "compress"
		p.Suffix = ".lz4"
	case "lzma":
		p.exists = true
		p.Values = p.Values.With("-S --suffix -T -o")
		p.Grammar = "compress"
		p.Change = "remove"
		p.Suffix = ".lzma"
	case "magick":
		p.exists = true
		p.Role = "generator"
		p.WholeFlags = true
		p.Opaque = true
		p.Writes = "last"
		p.hasSubcommands = true
	case "mkdir":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-m --mode")
		p.Grammar = "mkdir"
	case "mkfifo", "mknod":
		p.exists = true
		p.Values = p.Values.With("-m --mode")
		p.Writes = "every"
	case "mktemp":
		p.exists = true
		p.Values = p.Values.With("-p --suffix")
		p.Grammar = "mktemp"
	case "mlr":
		p.exists = true
		p.Role = "editor"
		p.When = "-I"
		p.Opaque = true
		p.Writes = "last"
	case "openssl":
		p.exists = true
		p.WholeFlags = true
		p.Opaque = true
		p.Out = "-out -keyout"
		p.Uses = "-in -key -inkey -CAfile"
		p.hasSubcommands = true
	case "openssl base64", "openssl ec", "openssl enc", "openssl pkey", "openssl rsa":
		p.exists = true
		p.Opaque = true
		p.Out = "-out"
		p.Reads = "nothing"
		p.ReadFrom = "-in"
		p.Passes = "contents"
		p.SummaryWith = "-pubout -noout"
	case "pandoc":
		p.exists = true
		p.Role = "generator"
		p.Values = p.Values.With("-f -t -V -M")
		p.Opaque = true
		p.Out = "-o --output"
	case "patch":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-p --strip -i --input -d --directory -o --output -r -F -z -B -V -D")
		p.Grammar = "patch"
	case "perl-rename", "prename", "rename":
		p.exists = true
		p.Role = "editor"
		p.Grammar = "rename"
	case "playwright pdf", "playwright screenshot":
		p.exists = true
		p.Opaque = true
		p.Writes = "last"
	case "recode":
		p.exists = true
		p.Role = "editor"
		p.Writes = "after-first"
	case "rm", "srm":
		p.exists = true
		p.Role = "editor"
		p.Shortened = "--recursive"
		p.AnyOrder = true
		p.Writes = "every"
		p.Change = "remove"
		p.Recursive = "-r -R --recursive"
	case "rmdir", "unlink":
		p.exists = true
		p.Role = "editor"
		p.Writes = "every"
		p.Change = "remove"
	case "rsync":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-e --rsh -f --filter --exclude --include --exclude-from --include-from --files-from --chmod --chown --backup-dir --link-dest --log-file")
		p.Grammar = "copy"
	case "scp":
		p.exists = true
		p.Values = p.Values.With("-P -o -J -l -c -S")
		p.Grammar = "copy"
		p.Uses = "-i -F"
	case "sd":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-f --flags -n")
		p.Grammar = "sd"
	case "sed":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-e --expression -f --file -l")
		p.Attached = "-i -I"
		p.Synonyms = append(p.Synonyms, []Words{"-i --in-place"}...)
		p.Grammar = "sed"
	case "setfacl":
		p.exists = true
		p.Values = p.Values.With("-m -x -M -X --modify --remove --set")
		p.Unless = "--test"
		p.Writes = "every"
		p.Change = "attributes"
		p.Recursive = "-R --recursive"
	case "setfattr":
		p.exists = true
		p.Values = p.Values.With("-n -v -x")
		p.Writes = "every"
		p.Change = "attributes"
	case "shred":
		p.exists = true
		p.Values = p.Values.With("-n --iterations -s --size")
		p.Writes = "every"
	case "shx":
		p.exists = true
		p.Runs = 1
	case "sops":
		p.exists = true
		p.When = "-i --in-place"
		p.Opaque = true
		p.Writes = "every"
		p.Out = "--output"
	case "split":
		p.exists = true
		p.Values = p.Values.With("-a -b -C -l -n -t --lines --bytes --number")
		p.Grammar = "split"
	case "sponge", "tee":
		p.exists = true
		p.Role = "editor"
		p.Grammar = "tee"
	case "ssh-add":
		p.exists = true
		p.Reads = "every"
	case "ssh-keygen":
		p.exists = true
		p.Values = p.Values.With("-t -b -C -N")
		p.Unless = "-l -y -F -e -L"
		p.Opaque = true
		p.Out = "-f"
	case "tarfile", "zipfile":
		p.exists = true
		p.When = "-e --extract"
		p.Opaque = true
		p.Writes = "last"
	case "touch":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-d --date -r --reference -t")
		p.Grammar = "touch"
	case "unzip":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-d -P -x")
		p.Grammar = "unzip"
	case "unzstd":
		p.exists = true
		p.Values = p.Values.With("-S --suffix -T -o")
		p.Grammar = "compress"
	case "xattr":
		p.exists = true
		p.When = "-w -d -c"
		p.Writes = "last"
		p.Change = "attributes"
		p.Recursive = "-r"
	case "xmlstarlet ed":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-u -v -d -i -s -t -n -a -x -r -N")
		p.When = "-L --inplace"
		p.Writes = "every"
	case "xz":
		p.exists = true
		p.Values = p.Values.With("-S --suffix -T -o")
		p.Grammar = "compress"
		p.Change = "remove"
		p.Suffix = ".xz"
	case "zip":
		p.exists = true
		p.Values = p.Values.With("-x -i -b -n -P")
		p.Unless = "-sf -T --test"
		p.Opaque = true
		p.Writes = "first"
		p.Recursive = "-r"
		p.Reads = "after-first"
		p.Passes = "contents"
	case "zstd":
		p.exists = true
		p.Values = p.Values.With("-S --suffix -T -o")
		p.Grammar = "compress"
		p.Suffix = ".zst"
	}
}
