package shell

import (
	"bailiff/internal/catalog"
	"bailiff/internal/sys/words"
)

// options is a command's arguments, sorted into flags and operands.
type options = catalog.Options

// optionsOf sorts args as the catalogue's entry of that name says.
func optionsOf(name string, args []string) options { return catalog.Lookup(name).Style().Parse(args) }

// flags sorts args in the usual style, given the flags that take a value.
func flags(args []string, values words.Set) options { return catalog.Style{Values: values}.Parse(args) }

// leading sorts args up to the first operand.
func leading(args []string, values words.Set) options {
	return catalog.Style{Values: values, InOrder: true}.Parse(args)
}

// listed reports whether word is one of the space-separated words of list.
func listed(list words.Set, word string) bool { return list.Has(word) }

// at returns the element at i, or "".
func at(list []string, i int) string {
	if i < 0 || i >= len(list) {
		return ""
	}
	return list[i]
}

// from returns the list without its first n elements.
func from(list []string, n int) []string { return list[min(n, len(list)):] }

// orHere returns paths, or the working folder if there are none.
func orHere(paths []string) []string {
	if len(paths) == 0 {
		return []string{"."}
	}
	return paths
}
