package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// braces returns the words that brace expansion makes of one. Past the limit,
// each group is unknown, so that what comes before it is still known.
func (a *analyzer) braces(word *syntax.Word) [][]syntax.WordPart {
	opening := 0
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			opening += strings.Count(lit.Value, "{")
		}
	}
	split := &syntax.Word{Parts: word.Parts}
	if opening > maxBraces {
		a.opaque("a brace expansion")
	}
	if opening == 0 || opening > maxBraces || !syntax.SplitBraces(split) {
		return [][]syntax.WordPart{word.Parts}
	}
	if words := expandBraces(split.Parts); words != nil && (len(words) < 8 || a.spend(len(words)*len(split.Parts)/2)) {
		return words
	}
	a.work += maxWords
	parts := slices.Clone(split.Parts)
	for i, part := range parts {
		if _, ok := part.(*syntax.BraceExp); ok {
			parts[i] = &syntax.Lit{Value: Unknown}
		}
	}
	return [][]syntax.WordPart{parts}
}

// expandBraces returns nil if there would be more than maxWords.
func expandBraces(parts []syntax.WordPart) [][]syntax.WordPart {
	choices, total := make([][][]syntax.WordPart, len(parts)), 1
	for i, part := range parts {
		group, ok := part.(*syntax.BraceExp)
		switch {
		case !ok:
			choices[i] = [][]syntax.WordPart{{part}}
		case group.Sequence:
			for _, item := range sequence(group) {
				choices[i] = append(choices[i], []syntax.WordPart{&syntax.Lit{Value: item}})
			}
		default:
			for _, element := range group.Elems {
				words := expandBraces(element.Parts)
				choices[i] = append(choices[i], words...)
				if words == nil || len(choices[i]) > maxWords {
					return nil
				}
			}
		}
		total *= len(choices[i])
		if total > maxWords || total*len(parts) > 16*maxWords {
			return nil
		}
	}
	words := make([][]syntax.WordPart, total)
	for n := range words {
		step := total
		for _, choice := range choices {
			step /= len(choice)
			words[n] = append(words[n], choice[n/step%len(choice)]...)
		}
	}
	return words
}

// sequence expands {1..9} or {a..f}. One that is long, padded or stepped is unknown.
func sequence(group *syntax.BraceExp) []string {
	first, last := group.Elems[0].Lit(), group.Elems[1].Lit()
	from, err := strconv.Atoi(first)
	to, _ := strconv.Atoi(last)
	if err != nil {
		from, to = int(first[0]), int(last[0])
	}
	from, to = min(from, to), max(from, to)
	if len(group.Elems) > 2 || to-from > 256 || to-from < 0 || len(first) > 1 && first[0] == '0' {
		return []string{Unknown}
	}
	var items []string
	for i := range to - from + 1 {
		if err != nil {
			items = append(items, string(rune(from+i)))
		} else {
			items = append(items, strconv.Itoa(from+i))
		}
	}
	return items
}
