package pwsh

import (
	"slices"
	"strings"

	"bailiff/internal/shell/lex"
)

// Value is what an expression gives, as text: a file is its full path, and a number its digits.
// $null has no items. Any part of an item may be [lex.Unknown].
type Value struct {
	Items []string
	List  bool // it is an array, even if it has one item or none
}

// Mark starts an item that is not text, such as a script block.
const Mark = "\x02"

// The two truth values. The text "False" is true, so $false is marked.
const (
	True  = "True"
	False = Mark + "False"
)

// One returns the value with just this item.
func One(item string) Value { return Value{Items: []string{item}} }

// Unknown returns the value of which nothing is known.
func Unknown() Value { return One(lex.Unknown) }

// Many returns what a command's output becomes: a list, unless it is one item or none.
func Many(items []string) Value { return Value{Items: items, List: len(items) > 1} }

// Bool returns $true or $false.
func Bool(b bool) Value {
	if b {
		return One(True)
	}
	return One(False)
}

// Known reports whether all of the value is known.
func (v Value) Known() bool {
	return !slices.ContainsFunc(v.Items, func(item string) bool { return !lex.Known(ItemText(item)) })
}

// Texts returns the text of each item.
func (v Value) Texts() []string {
	texts := make([]string, len(v.Items))
	for i, item := range v.Items {
		texts[i] = ItemText(item)
	}
	return texts
}

// Text returns what the value is within a string.
func (v Value) Text() string { return Join(v.Texts(), " ") }

// ItemText returns what one item is within a string.
func ItemText(item string) string {
	switch {
	case item == False:
		return "False"
	case strings.HasPrefix(item, Mark):
		return lex.Unknown
	}
	return item
}

// Join is strings.Join, but gives Unknown for what would be too long to keep.
func Join(texts []string, between string) string {
	size := len(between) * len(texts)
	for _, text := range texts {
		size += len(text)
	}
	if size > lex.MaxValue {
		return lex.Unknown
	}
	return strings.Join(texts, between)
}

// Truth returns what the value is as a condition. It cannot tell for "0", which is false as a number and true as text.
func (v Value) Truth() (is, known bool) {
	switch {
	case len(v.Items) == 0:
		return false, true
	case len(v.Items) > 1:
		return true, v.Known()
	}
	item := v.Items[0]
	return item != "" && item != False, lex.Known(item) && item != "0"
}

// each returns the value with edit applied to each item that is known.
func (v Value) each(edit func(string) string) Value {
	items, size := v.Texts(), 0
	for i, item := range items {
		items[i] = lex.Unknown
		if lex.Known(item) && size < lex.MaxValue {
			items[i] = edit(item)
		}
		size += len(items[i])
	}
	return Value{Items: items, List: v.List}
}
