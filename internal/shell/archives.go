package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/shell/filter"
	"bailiff/internal/shell/lex"
)

func (a *analyzer) tar(c invocation) {
	o := c.Style().Parse(withDashes(c.Args))
	archive, dir := cmp.Or(o.Value("-f --file"), "-"), o.Value("-C --directory")
	switch extracts := o.Has("-x --extract --get"); {
	case extracts && o.Has("-O --to-stdout"):
		a.pass(a.reading(archive))
	case extracts:
		a.reading(archive)
		a.extract(dir, o.Operands, !o.Has("--strip-components --transform"))
	case o.Has("-c --create -r --append -u --update --delete"):
		a.pack(o, archive, dir)
	}
}

// withDashes turns tar's old style, "czf FILE", into "-c -z -f FILE".
func withDashes(args []string) []string {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return args
	}
	letters, rest := args[0], args[1:]
	var flags []string
	for _, letter := range letters[:min(len(letters), 16)] {
		flags = append(flags, "-"+string(letter))
		if strings.ContainsRune("fCTX", letter) && len(rest) > 0 {
			flags, rest = append(flags, rest[0]), rest[1:]
		}
	}
	return append(flags, rest...)
}

// pack puts tar's operands, which start from dir, in an archive.
func (a *analyzer) pack(o options, archive, dir string) {
	var packed contents
	for _, name := range o.Operands {
		if !filepath.IsAbs(name) {
			name = lex.Join(dir, name)
		}
		packed = append(packed, a.readingTree(name, a.notExcluded(name, o.All("--exclude")))...)
		if o.Has("--remove-files") {
			a.remove(name, true)
		}
	}
	if archive == "-" {
		a.pass(packed)
		return
	}
	a.modify(archive)
	a.copyInto(archive, packed)
}

// extract records the unpacking of an archive, whose content is known only as far as members are named.
func (a *analyzer) extract(dir string, members []string, keepsPaths bool) {
	a.modify(lex.Join(cmp.Or(dir, "."), Unknown))
	for _, member := range members {
		if keepsPaths {
			a.write(lex.Join(dir, strings.ReplaceAll(member, "*", Unknown)), Write{Tree: true}, replace)
		}
	}
}

func (a *analyzer) unzip(c invocation) {
	args := c.Args
	if excluded := slices.Index(args, "-x"); excluded >= 0 && !slices.Contains(args[excluded:], "-d") {
		args = args[:excluded]
	}
	switch o := c.Style().Parse(args); {
	case o.Has("-p -c"):
		a.pass(a.reading(o.Operand(0)))
	case !o.Has("-l -t -v -Z -z"):
		a.reading(o.Operand(0))
		a.extract(o.Value("-d"), lex.From(o.Operands, 1), !o.Has("-j"))
	}
}

// compress runs gzip and its kin, which replace a file by one with or without a suffix.
func (a *analyzer) compress(c invocation) {
	switch {
	case c.Has("-l --list -t --test"):
		return
	case c.Has("-c --stdout --to-stdout") || len(c.Operands) == 0:
		a.pass(a.readingEach(c.Operands).through(filter.Encoding()))
		return
	}
	for _, file := range c.Operands {
		switch {
		case file == "-":
			a.pass(a.incoming())
		case a.isFolder(file):
			a.opaque(c.Name)
			if c.Has("-r --recursive") {
				a.write(file, Write{Tree: true}, follow)
			}
		default:
			a.compressFile(c, file)
		}
	}
}

func (a *analyzer) compressFile(c invocation, file string) {
	result := file + cmp.Or(c.Value("-S --suffix"), c.Suffix)
	if c.Suffix == "" || c.Has("-d --decompress") {
		result = strings.TrimSuffix(file, filepath.Ext(file))
		a.unsettled = true // it may not be compressed at all
	}
	result = cmp.Or(c.Value("-o"), result)
	a.write(result, Write{}, replace)
	a.copyInto(result, a.reading(file))
	if (c.Change == "remove" || c.Has("--rm")) && !c.Has("-k --keep") {
		a.remove(file, false)
	}
}
