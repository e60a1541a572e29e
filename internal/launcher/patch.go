package launcher

import "strings"

// PatchEdits returns the changes in the text of a patch in OpenAI's format, one
// for each hunk. A move deletes the old path and edits the new one.
func PatchEdits(dir, text string) []Edit {
	p := patch{dir: dir}
	for line := range strings.Lines(text) {
		// A header is trimmed, except among a hunk's lines, where a leading space marks context.
		header, isHeader := strings.CutPrefix(strings.TrimSpace(line), "*** ")
		if isHeader && (!p.updating || line[0] != ' ' || !p.inHunk()) {
			p.header(header)
		} else if len(p.edits) > 0 {
			p.line(line)
		}
	}
	p.endHunk()
	return p.edits
}

// patch is a patch as far as it has been read.
type patch struct {
	dir      string
	edits    []Edit
	was, now strings.Builder // the last edit's text
	updating bool
}

func (p *patch) inHunk() bool { return p.was.Len()+p.now.Len() > 0 }

func (p *patch) last() *Edit { return &p.edits[len(p.edits)-1] }

func (p *patch) endHunk() {
	if len(p.edits) > 0 {
		p.last().Old, p.last().New = p.was.String(), p.now.String()
	}
	p.was.Reset()
	p.now.Reset()
}

func (p *patch) header(text string) {
	verb, path, _ := strings.Cut(text, ":")
	path = Abs(p.dir, strings.TrimSpace(path))
	switch {
	case verb == "Add File" || verb == "Update File" || verb == "Delete File":
		p.endHunk()
		p.updating = verb == "Update File"
		p.edits = append(p.edits, Edit{Path: path, Whole: verb == "Add File", Delete: verb == "Delete File"})
	case verb == "Move to" && len(p.edits) > 0:
		p.last().Delete = true
		p.edits = append(p.edits, Edit{Path: path})
	}
}

func (p *patch) line(line string) {
	switch {
	case strings.HasPrefix(line, "@@"):
		if p.inHunk() {
			p.endHunk()
			p.edits = append(p.edits, Edit{Path: p.last().Path})
		}
	case line[0] == '+':
		p.now.WriteString(line[1:])
	case line[0] == '-':
		p.was.WriteString(line[1:])
	default:
		p.was.WriteString(strings.TrimPrefix(line, " "))
		p.now.WriteString(strings.TrimPrefix(line, " "))
	}
}
