package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

func (a *analyzer) tar(args []string) {
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") { // the old style, "tar czf FILE"
		letters, rest := args[0], args[1:]
		args = nil
		for _, letter := range letters[:min(len(letters), 16)] {
			args = append(args, "-"+string(letter))
			if strings.ContainsRune("fCTX", letter) && len(rest) > 0 {
				args, rest = append(args, rest[0]), rest[1:]
			}
		}
		args = append(args, rest...)
	}
	o := flags(args, "-f --file -C --directory -T --files-from -X --exclude --strip-components --transform -I")
	archive := o.value("-f --file")
	switch {
	case o.has("-x --extract --get"):
		if !o.has("-O --to-stdout") {
			a.extract(o.value("-C --directory"), o.operands, !o.has("--strip-components --transform"))
		}
	case o.has("-c --create -r --append -u --update --delete"):
		if archive != "-" {
			a.modify(archive)
		}
		if o.has("--remove-files") {
			for _, name := range o.operands {
				a.remove(join(o.value("-C --directory"), name), true)
			}
		}
	}
}

// extract records the unpacking of an archive, whose content is known only as far as members are named.
func (a *analyzer) extract(dir string, members []string, keepsPaths bool) {
	a.modify(join(cmp.Or(dir, "."), Unknown))
	for _, member := range members {
		if keepsPaths {
			a.write(join(dir, strings.ReplaceAll(member, "*", Unknown)), Write{Tree: true}, replace)
		}
	}
}

func (a *analyzer) unzip(args []string) {
	if excluded := slices.Index(args, "-x"); excluded >= 0 && !slices.Contains(args[excluded:], "-d") {
		args = args[:excluded]
	}
	if o := flags(args, "-d -P -x"); !o.has("-l -t -p -c -v -Z -z") {
		a.extract(o.value("-d"), from(o.operands, 1), !o.has("-j"))
	}
}

// compress runs gzip and its kin, which replace a file by one with or without a suffix.
func (a *analyzer) compress(name string, args []string) {
	o := flags(args, "-S --suffix -T -o")
	if o.has("-c --stdout --to-stdout -l --list -t --test") {
		return
	}
	suffix := ".gz"
	for _, kind := range [...][2]string{{"bzip2 bunzip2", ".bz2"}, {"xz unxz", ".xz"}, {"lzma", ".lzma"}, {"zstd unzstd", ".zst"}, {"lz4", ".lz4"}, {"brotli", ".br"}} {
		if listed(kind[0], name) {
			suffix = kind[1]
		}
	}
	keeps := o.has("-k --keep") || listed(".zst .lz4 .br", suffix) && !o.has("--rm")
	for _, file := range o.operands {
		result := file + cmp.Or(o.value("-S --suffix"), suffix)
		if strings.Contains(name, "un") || o.has("-d --decompress") {
			result = strings.TrimSuffix(file, filepath.Ext(file))
			a.unsettled = true // it may not be compressed at all
		}
		switch {
		case file == "-":
		case a.isFolder(file):
			a.opaque(name)
			if o.has("-r --recursive") {
				a.write(file, Write{Tree: true}, follow)
			}
		default:
			a.write(cmp.Or(o.value("-o"), result), Write{}, replace)
			if !keeps {
				a.remove(file, false)
			}
		}
	}
}

// rename runs either program of that name: "rename s/a/b/ FILE…" and "rename a b FILE…".
func (a *analyzer) rename(args []string) {
	o := flags(args, "")
	if o.has("-n --no-act --nono --dry-run") {
		return
	}
	a.opaque("rename")
	old, files := o.operand(0), from(o.operands, 2)
	parts := strings.Split(old, "/")
	if len(parts) > 3 {
		old, files = parts[1], from(o.operands, 1)
	}
	match, ok := searchPattern(old, len(parts) <= 3)
	for _, file := range files {
		if !ok || parts[0] == "y" || match(file) {
			a.remove(file, true)
		}
	}
}
