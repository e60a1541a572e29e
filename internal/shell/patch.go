package shell

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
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

// patch records the files that a patch changes. strip is the number of
// leading folders to drop from each name; -1 drops git's "a/" and "b/".
func (a *analyzer) patch(text string, strip int) {
	if !Known(text) {
		a.opaque("a patch that is not known in advance")
	}
	if strings.HasPrefix(strings.TrimSpace(text), "*** Begin Patch") || strings.Contains(text, "\n*** Begin Patch") {
		a.codexPatch(text)
		return
	}
	var old string
	var oldLines, newLines int // left in the hunk, where a line may look like a header
	for line := range strings.Lines(text) {
		switch line = strings.TrimRight(line, "\r\n"); {
		case strings.HasPrefix(line, "@@ -"):
			oldLines, newLines = hunkSize(line)
		case strings.HasPrefix(line, "diff --git "):
			oldLines, newLines = 0, 0
			names := line[len("diff --git "):]
			old = patchName(names[min(len(names)/2+1, len(names)):], strip)
		case oldLines > 0 && !strings.HasPrefix(line, "+") || newLines > 0 && !strings.HasPrefix(line, "-"):
			if !strings.HasPrefix(line, "+") {
				oldLines--
			}
			if !strings.HasPrefix(line, "-") {
				newLines--
			}
		case strings.HasPrefix(line, "--- "):
			old = patchName(line[4:], strip)
		case strings.HasPrefix(line, "+++ "):
			if name := patchName(line[4:], strip); name == "" {
				a.remove(old, false)
			} else if a.stat(name).kind == missing && a.stat(old).kind == regular {
				a.modify(old) // "diff file file.new"
			} else {
				a.modify(name)
			}
		case strings.HasPrefix(line, "rename from "):
			a.remove(patchName(line[len("rename from "):], 0), false)
		case strings.HasPrefix(line, "rename to "), strings.HasPrefix(line, "copy to "):
			_, name, _ := strings.Cut(line, " to ")
			a.modify(patchName(name, 0))
		case strings.HasPrefix(line, "new mode "), strings.HasPrefix(line, "new file mode "), line == "GIT binary patch":
			a.modify(old)
		case strings.HasPrefix(line, "deleted file mode "):
			a.remove(old, false)
		}
	}
}

func hunkSize(header string) (oldLines, newLines int) {
	size := func(span string) int {
		_, count, _ := strings.Cut(span, ",")
		n, _ := strconv.Atoi(cmp.Or(count, "1"))
		return n
	}
	var before, after string
	_, _ = fmt.Sscanf(header[:min(len(header), 80)], "@@ %s %s", &before, &after) // a bad header counts as one line
	return size(before), size(after)
}

// patchName returns the file that a header names, or "" for none.
func patchName(name string, strip int) string {
	name, _, _ = strings.Cut(name, "\t")
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	name = strings.TrimSpace(name)
	if name == "/dev/null" {
		return ""
	}
	if strip < 0 && (strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/")) {
		strip = 1
	}
	for ; strip > 0 && strings.Contains(name, "/"); strip-- {
		_, name, _ = strings.Cut(name, "/")
	}
	return name
}

func (a *analyzer) applyPatch(c invocation) { a.patch(cmp.Or(at(c.Args, 0), a.stdin()), -1) }

// codexPatch reads the format of Codex's apply_patch.
func (a *analyzer) codexPatch(text string) {
	var name string
	for section := range strings.SplitSeq(strings.ReplaceAll(text, "\r\n", "\n"), "\n*** ") {
		header, body, _ := strings.Cut(section, "\n")
		verb, operand, _ := strings.Cut(header, ": ")
		operand = strings.TrimSpace(operand)
		switch verb {
		case "Add File":
			content := strings.ReplaceAll("\n"+body, "\n+", "\n")[1:] + "\n"
			a.write(operand, Write{Content: content, HasContent: Known(content)}, follow)
		case "Update File":
			name = operand
			a.modify(name)
		case "Delete File":
			a.remove(operand, false)
		case "Move to":
			a.remove(name, false)
			a.modify(operand)
		}
	}
}
