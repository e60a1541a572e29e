// Package filter works out what grep, sed, cut and their kin would make of a text.
//
// Each constructor is cheap: nothing is compiled until the filter is used.
// Where a filter cannot be worked out, the whole text passes.
package filter

import (
	"slices"
	"strconv"
	"strings"
)

// Filter is a way of picking from a text. The zero Filter passes everything.
type Filter struct {
	apply   func(text string) string
	edits   bool // it changes the lines that it passes
	encoded bool // its output is no longer lines of the text, so that nothing is known to be picked out of it
	stages  int  // how many filters were put after the first
}

// maxStages bounds the cost of applying a filter. What later stages would leave out is taken to pass.
const maxStages = 16

// Then returns the filter that applies f, and next to the result.
func (f Filter) Then(next Filter) Filter {
	switch {
	case f.encoded || f.stages >= maxStages:
		return f
	case f.apply == nil:
		return next
	case next.apply == nil:
		f.encoded = next.encoded
		return f
	}
	return Filter{apply: func(text string) string { return next.apply(f.apply(text)) }, edits: f.edits || next.edits, stages: f.stages + 1}
}

// Encoding is the filter of base64, gzip and their like.
func Encoding() Filter { return Filter{encoded: true} }

// Whole reports whether everything passes.
func (f Filter) Whole() bool { return f.apply == nil }

// Apply returns the filter's output.
func (f Filter) Apply(text string) string {
	if f.apply == nil {
		return text
	}
	return f.apply(text)
}

// maxTraced is the size of text up to which edited lines are traced back, at a cost that grows with its square.
const maxTraced = 64 << 10

// Source returns the lines of text that the output gives away, as they stand in
// text. A line such as NAME=value is given away if its value is.
func (f Filter) Source(text string) string {
	output := f.Apply(text)
	if !f.edits || len(text) > maxTraced {
		return output
	}
	return keepLines(text, func(line string) bool {
		value := valueOf(line)
		return value != "" && strings.Contains(output, value)
	})
}

// valueOf returns the value in a line of settings, or else the line.
func valueOf(line string) string {
	const padding = " \t\r\"'`,"
	if i := strings.IndexAny(line, "=:"); i >= 0 && strings.Trim(line[i:], "="+padding) != "" {
		line = line[i+1:]
	}
	return strings.Trim(line, padding)
}

// NamesOnly reports whether the filter keeps the name of a setting and hides its value.
func (f Filter) NamesOnly() bool {
	if !f.edits {
		return false
	}
	output := f.apply("Q=7wv9Xk2/p-4\nQQQQQQQQ_ZZ=7wv9Xk2\n")
	return strings.Contains(output, "QQQQQQQQ_ZZ") && !strings.ContainsAny(output, "7wv9Xk2p4")
}

func keepLines(text string, keep func(line string) bool) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if keep(strings.TrimSuffix(line, "\n")) {
			b.WriteString(line)
		}
	}
	return b.String()
}

func editLines(edit func(line string) string) Filter {
	return Filter{edits: true, apply: func(text string) string {
		var b strings.Builder
		for line := range strings.Lines(text) {
			b.WriteString(edit(strings.TrimSuffix(line, "\n")) + "\n")
		}
		return b.String()
	}}
}

// Only is the filter whose output is known already.
func Only(output string) Filter {
	return Filter{apply: func(string) string { return output }, edits: true}
}

// Lines passes the lines that keep chooses.
func Lines(keep func(line string) bool) Filter {
	return Filter{apply: func(text string) string { return keepLines(text, keep) }}
}

// Setting passes the lines that give a value to one name.
func Setting(name string) Filter {
	return Filter{apply: func(text string) string {
		return keepLines(text, func(line string) bool {
			before := line[:strings.IndexAny(line+"=", "=:")]
			return strings.Trim(strings.TrimPrefix(before, "export "), " \t\"'") == name
		})
	}}
}

// Head passes the first lines.
func Head(n int) Filter {
	return Filter{apply: func(text string) string {
		lines := slices.Collect(strings.Lines(text))
		return strings.Join(lines[:min(n, len(lines))], "")
	}}
}

// Tail passes the last lines.
func Tail(n int) Filter {
	return Filter{apply: func(text string) string {
		lines := slices.Collect(strings.Lines(text))
		return strings.Join(lines[max(len(lines)-n, 0):], "")
	}}
}

// From passes the line with this number, and all after it.
func From(n int) Filter {
	return Filter{apply: func(text string) string {
		lines := slices.Collect(strings.Lines(text))
		return strings.Join(lines[min(max(n-1, 0), len(lines)):], "")
	}}
}

// Reordered passes every line, sorted, reversed or both. That decides what a later Head or Tail passes.
func Reordered(sorted, reversed bool) Filter {
	return Filter{apply: func(text string) string {
		lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		if sorted {
			slices.Sort(lines)
		}
		if reversed {
			slices.Reverse(lines)
		}
		return strings.Join(lines, "\n") + "\n"
	}}
}

// Differing passes all that diff may show of a text beside another: from the first line that differs to the last, and so many lines of context.
func Differing(other string, context int) Filter {
	return Filter{apply: func(text string) string {
		own, others := strings.Split(text, "\n"), strings.Split(other, "\n")
		start, end := 0, 0 // how many lines at each end are the same
		for start < min(len(own), len(others)) && own[start] == others[start] {
			start++
		}
		if start == len(own) && start == len(others) {
			return ""
		}
		for start+end < min(len(own), len(others)) && own[len(own)-1-end] == others[len(others)-1-end] {
			end++
		}
		return strings.Join(own[max(start-context, 0):min(len(own)-end+context, len(own))], "\n")
	}}
}

// LastBytes passes the end of the text.
func LastBytes(n int) Filter {
	return Filter{apply: func(text string) string { return text[max(len(text)-n, 0):] }, edits: true}
}

// Bytes passes the start of the text.
func Bytes(n int) Filter {
	return Filter{apply: func(text string) string { return text[:min(n, len(text))] }, edits: true}
}

// Cut passes the fields in a list such as "1,3-". With no delimiter, each character is a field.
func Cut(delimiter, list string) Filter {
	var spans [][2]int
	for span := range strings.SplitSeq(list, ",") {
		if strings.Trim(span, "0123456789-") != "" {
			return Filter{}
		}
		low, high, isRange := strings.Cut(span, "-")
		if !isRange {
			high = low
		}
		spans = append(spans, [2]int{number(low, 1), number(high, maxTraced)})
	}
	return editLines(func(line string) string {
		if !strings.Contains(line, delimiter) {
			return line
		}
		var kept []string
		for i, field := range strings.Split(line, delimiter) {
			if slices.ContainsFunc(spans, func(span [2]int) bool { return span[0] <= i+1 && i+1 <= span[1] }) {
				kept = append(kept, field)
			}
		}
		return strings.Join(kept, delimiter)
	})
}

func number(text string, otherwise int) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return otherwise
}
