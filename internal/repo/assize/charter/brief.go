package charter

import (
	"errors"
	"strings"

	"bailiff/internal/repo/ledger"
	"bailiff/record"
)

// briefMark starts the file name of an item of the brief. No other instruction's has a dot there.
const briefMark = "brief."

// OfBrief reports whether an instruction is an item of the brief.
func OfBrief(i ledger.Instruction) bool {
	return strings.HasPrefix(i.Source, InstructionsDir+"/"+briefMark)
}

// InstructBrief is [Instruct] for an item of the brief.
func InstructBrief(text string) (entry ledger.Instruction, write func(root string) error, err error) {
	return instruct(briefMark, text, record.Hash{})
}

// SplitBrief returns one text for each second-level heading of a Markdown
// document. What comes before the first is added to each, as a builder sees only its own.
func SplitBrief(brief string) ([]string, error) {
	parts, fence := []string{""}, ""
	for line := range strings.Lines(brief) {
		bare := strings.TrimSpace(line)
		switch {
		case fence != "":
			if strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" {
				fence = ""
			}
		case strings.HasPrefix(bare, "```") && !strings.Contains(strings.TrimLeft(bare, "`"), "`"), strings.HasPrefix(bare, "~~~"):
			fence = strings.TrimSuffix(bare, strings.TrimLeft(bare, bare[:1]))
		case strings.HasPrefix(line, "## "):
			parts = append(parts, "")
		}
		parts[len(parts)-1] += line
	}
	shared, items := strings.TrimSpace(parts[0]), parts[1:]
	if len(items) == 0 {
		return nil, errors.New("a brief needs a heading such as `## Parse the dates` for each item")
	}
	titles := map[string]bool{}
	for i, item := range items {
		if titles[Title(item)] {
			return nil, errors.New("two items of the brief have the heading: " + Title(item))
		}
		titles[Title(item)], items[i] = true, strings.TrimSpace(item)
		if shared != "" {
			items[i] += "\n\nThis is one item of a brief, which says of them all:\n\n" + shared
		}
	}
	return items, nil
}
