package shell

import (
	"cmp"
	"strconv"
	"strings"

	"bailiff/internal/shell/diff"
	"bailiff/internal/shell/lex"
)

func (a *analyzer) patchProgram(c invocation) {
	o := c.options
	if o.Has("--dry-run --check -C --help --version") {
		return
	}
	a.opaque("patch") // it leaves .orig and .rej files
	text := a.stdin()
	a.in(o.Value("-d --directory"), func() result {
		if file := cmp.Or(o.Value("-i --input"), o.Operand(1)); file != "" {
			text = a.content(file)
		}
		if file := cmp.Or(o.Value("-o --output"), o.Operand(0)); file != "" {
			a.modify(strings.TrimPrefix(file, "-"))
		} else if strip, err := strconv.Atoi(o.Value("-p --strip")); err == nil {
			a.patch(text, strip)
		} else {
			a.patch(text, maxPath)
		}
		return result{}
	})
}

func (a *analyzer) applyPatch(c invocation) { a.patch(cmp.Or(lex.At(c.Args, 0), a.stdin()), -1) }

// patch records the files that a patch changes. strip is as in [diff.Changes].
func (a *analyzer) patch(text string, strip int) {
	if !Known(text) {
		a.opaque("a patch that is not known in advance")
	}
	for _, change := range diff.Changes(text, strip) {
		switch {
		case change.Deleted:
			a.remove(change.Name, false)
		case change.Old != "" && a.stat(change.Name).kind == missing && a.stat(change.Old).kind == regular:
			a.modify(change.Old) // "diff file file.new"
		default:
			a.write(change.Name, Write{Content: change.Content, HasContent: change.Content != "" && Known(change.Content)}, follow)
		}
	}
}
