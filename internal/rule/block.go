package rule

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// The names of the two fenced blocks, after "bailiff-" or "peregrini-".
const (
	conditionsBlock  = "conditions"
	permissionsBlock = "permissions"
)

// A Line is one line of a Markdown file, and where it stands.
type Line struct {
	Number int
	Text   string // within a fence, without a block quote's marks
	End    int    // the offset of the next line
	Fenced bool
	Edge   bool   // it opens or closes a fence
	block  string // which of our blocks the fence is, or else empty
	Info   string // what follows the opening fence
}

// Lines walks a Markdown file. One of our blocks inside a longer fence is an example, and not a block.
func Lines(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		var l Line
		var fence string
		for raw := range strings.Lines(text) {
			l.Number, l.End, l.Text = l.Number+1, l.End+len(raw), strings.TrimRight(raw, "\r\n")
			if fence == "" && !strings.Contains(raw, "```") && !strings.Contains(raw, "~~~") {
				l.Edge = false
				if !yield(l) {
					return
				}
				continue
			}
			bare := strings.TrimLeft(l.Text, " \t>\ufeff\u00a0")
			marks, info := fenceOf(bare)
			block := blockName(info)
			// A fence left open by mistake must not hide the block that follows it.
			opens := marks != "" && (fence == "" || block != "" && marks == fence)
			closes := !opens && marks != "" && info == "" && strings.HasPrefix(marks, fence)
			l.Edge = opens || closes
			if opens {
				fence, l.Fenced, l.block, l.Info = marks, true, block, info
			}
			if l.Fenced {
				l.Text = bare
			}
			if !yield(l) {
				return
			}
			if closes {
				fence, l.Fenced, l.block, l.Info = "", false, "", ""
			}
		}
	}
}

// fenceOf splits a line that opens or closes a fence. marks is empty for any other line.
func fenceOf(text string) (marks, info string) {
	text = strings.TrimLeft(text, "-*+0123456789.) ") // a fence can start a list item
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return "", ""
	}
	info = strings.TrimLeft(text, text[:1])
	if text[0] == '`' && strings.Contains(info, "`") {
		return "", "" // inline code
	}
	return text[:len(text)-len(info)], strings.TrimSpace(info)
}

func blockName(info string) string {
	if len(info) < len("bailiff"+conditionsBlock) {
		return ""
	}
	name := squeeze(info)
	for _, block := range []string{conditionsBlock, permissionsBlock} {
		if strings.Contains(name, "bailiff"+block) || strings.Contains(name, "peregrini"+block) {
			return block
		}
	}
	return ""
}

// misnamed reports whether a fence was probably meant to be a block of rules.
func misnamed(info string) bool {
	name := squeeze(info)
	return len(name) < 30 && (name == "bailiffrules" || name == "bailiff" || distance(name, "bailiff"+conditionsBlock) <= 3)
}

// mentionsUs saves walking the many files that have no block.
func mentionsUs(text string) bool {
	for _, fence := range []string{"```", "~~~"} {
		for _, rest, found := strings.Cut(text, fence); found; _, rest, found = strings.Cut(rest, fence) {
			var info string
			info, rest, _ = strings.Cut(rest, "\n")
			if len(info) >= len("bailiff") && (blockName(info) != "" || misnamed(info)) {
				return true
			}
		}
	}
	return false
}

func isComment(text string) bool {
	return text == "" || text[0] == '#' || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "; ") ||
		strings.HasPrefix(text, "/*") || strings.HasPrefix(text, "<!--")
}

// InBlocks reads the blocks of rules in the text of an instruction file.
// A file's only-write lines make one rule, since each names one more place that is allowed.
func InBlocks(file, text string) (rules []Rule, problems []Problem) {
	// UTF-16 with no byte-order mark has a zero between the letters.
	if strings.Contains(text, "b\x00a\x00i\x00l\x00i\x00f\x00f\x00-") {
		return nil, []Problem{{File: file, Message: "the file is not UTF-8, so its rules cannot be read: save it as UTF-8"}}
	}
	if !mentionsUs(text) {
		return nil, nil
	}
	only, opened := -1, 0
	for l := range Lines(text) {
		if l.Edge {
			opened = 0
			if strings.HasSuffix(strings.TrimSpace(l.Text), l.Info) && l.Info != "" {
				if l.block == conditionsBlock {
					opened = l.Number
				} else if l.block == "" && misnamed(l.Info) {
					problems = append(problems, Problem{file, l.Number,
						fmt.Sprintf("a block named %q is not read: did you mean `bailiff-conditions`?", l.Info)})
				}
			}
			continue
		}
		if l.block != conditionsBlock || isComment(Tidy(l.Text)) {
			continue
		}
		r, err := Parse(l.Text)
		r.File, r.Line = file, l.Number
		switch {
		case err != nil:
			problems = append(problems, Problem{file, l.Number, err.Error()})
		case r.Kind == OnlyWrite && only >= 0 && rules[only].Ask == r.Ask:
			rules[only].widen(r)
		default:
			if r.Kind == OnlyWrite {
				only = len(rules)
			}
			rules = append(rules, r)
		}
	}
	if opened > 0 {
		problems = slices.DeleteFunc(problems, func(p Problem) bool { return p.Line > opened })
		problems = append(problems, Problem{file, opened, "this block is never closed: end it with a line of ```"})
	}
	return rules, problems
}

// widen adds the places that another only-write line allows.
func (r *Rule) widen(by Rule) {
	r.Patterns, r.Except = append(r.Patterns, by.Patterns...), append(r.Except, by.Except...)
	r.loose = append(r.loose, by.loose...)
}

// AddToBlock returns text with the rules in its last block of rules, or in a new one.
// Rules that it already has are left out.
func AddToBlock(text string, rules ...Rule) string {
	have, _ := InBlocks("", text)
	var add []string
	for _, r := range rules {
		if !slices.ContainsFunc(have, func(h Rule) bool { return h.String() == r.String() }) {
			have, add = append(have, r), append(add, r.Text())
		}
	}
	return addLines(text, conditionsBlock, add)
}

// addLines keeps every byte of text, and follows its line ends and the block's indentation.
func addLines(text, block string, add []string) string {
	if len(add) == 0 {
		return text
	}
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	at, start, indent := -1, 0, ""
	for l := range Lines(text) {
		if _, info := fenceOf(l.Text); l.block == block && l.Edge && info == "" {
			at, indent = start, text[start:start+strings.Index(text[start:], l.Text)]
		}
		start = l.End
	}
	body := indent + strings.Join(add, newline+indent) + newline
	if at >= 0 {
		return text[:at] + body + text[at:]
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	if text != "" {
		text += newline
	}
	return text + "```bailiff-" + block + newline + body + "```" + newline
}

// Imports returns the paths that an instruction file pulls in with @path, as written.
func Imports(text string) (paths []string) {
	if !strings.Contains(text, "@") {
		return nil
	}
	for l := range Lines(text) {
		if l.Fenced || !strings.Contains(l.Text, "@") {
			continue
		}
		for i, part := range strings.Split(l.Text, "`") {
			for word := range strings.FieldsSeq(part) {
				if path, ok := strings.CutPrefix(word, "@"); ok && i%2 == 0 && len(path) > 1 {
					paths = append(paths, strings.TrimRight(path, ".,;:)"))
				}
			}
		}
	}
	return paths
}
