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

// A line is one line of a Markdown file, and where it stands.
type line struct {
	number int
	text   string // within a fence, without a block quote's marks
	end    int    // the offset of the next line
	fenced bool
	edge   bool   // it opens or closes a fence
	block  string // which of our blocks the fence is, or else empty
	info   string // what follows the opening fence
}

// lines walks a Markdown file. One of our blocks inside a longer fence is an example, and not a block.
func lines(text string) iter.Seq[line] {
	return func(yield func(line) bool) {
		var l line
		var fence string
		for raw := range strings.Lines(text) {
			l.number, l.end, l.text = l.number+1, l.end+len(raw), strings.TrimRight(raw, "\r\n")
			if fence == "" && !strings.Contains(raw, "```") && !strings.Contains(raw, "~~~") {
				l.edge = false
				if !yield(l) {
					return
				}
				continue
			}
			bare := strings.TrimLeft(l.text, " \t>\ufeff\u00a0")
			marks, info := fenceOf(bare)
			block := blockName(info)
			// A fence left open by mistake must not hide the block that follows it.
			opens := marks != "" && (fence == "" || block != "" && marks == fence)
			closes := !opens && marks != "" && info == "" && strings.HasPrefix(marks, fence)
			l.edge = opens || closes
			if opens {
				fence, l.fenced, l.block, l.info = marks, true, block, info
			}
			if l.fenced {
				l.text = bare
			}
			if !yield(l) {
				return
			}
			if closes {
				fence, l.fenced, l.block, l.info = "", false, "", ""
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

// misnamed reports whether a fence was probably meant to be a block of conditions.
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

// Conditions reads the blocks of conditions in the text of an instruction file.
// A file's only-write lines make one rule, since each names one more place that is allowed.
func Conditions(file, text string) (rules []Rule, problems []Problem) {
	// UTF-16 with no byte-order mark has a zero between the letters.
	if strings.Contains(text, "b\x00a\x00i\x00l\x00i\x00f\x00f\x00-") {
		return nil, []Problem{{File: file, Message: "the file is not UTF-8, so its rules cannot be read: save it as UTF-8"}}
	}
	if !mentionsUs(text) {
		return nil, nil
	}
	only, opened := -1, 0
	for l := range lines(text) {
		if l.edge {
			opened = 0
			if strings.HasSuffix(strings.TrimSpace(l.text), l.info) && l.info != "" {
				if l.block == conditionsBlock {
					opened = l.number
				} else if l.block == "" && misnamed(l.info) {
					problems = append(problems, Problem{file, l.number,
						fmt.Sprintf("a block named %q is not read: did you mean `bailiff-conditions`?", l.info)})
				}
			}
			continue
		}
		if l.block != conditionsBlock || isComment(tidy(l.text)) {
			continue
		}
		r, err := Parse(l.text)
		r.File, r.Line = file, l.number
		switch {
		case err != nil:
			problems = append(problems, Problem{file, l.number, err.Error()})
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

// AddConditions returns text with the rules in its last block of conditions, or in a new one.
// Rules that it already has are left out.
func AddConditions(text string, rules ...Rule) string {
	have, _ := Conditions("", text)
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
	for l := range lines(text) {
		if _, info := fenceOf(l.text); l.block == block && l.edge && info == "" {
			at, indent = start, text[start:start+strings.Index(text[start:], l.text)]
		}
		start = l.end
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
	for l := range lines(text) {
		if l.fenced || !strings.Contains(l.text, "@") {
			continue
		}
		for i, part := range strings.Split(l.text, "`") {
			for word := range strings.FieldsSeq(part) {
				if path, ok := strings.CutPrefix(word, "@"); ok && i%2 == 0 && len(path) > 1 {
					paths = append(paths, strings.TrimRight(path, ".,;:)"))
				}
			}
		}
	}
	return paths
}
