package shell

import (
	"bailiff/internal/catalog"
	"bailiff/internal/sys/words"
)

// options is a command's arguments, sorted into flags and operands.
type options = catalog.Options

// flags sorts args in the usual style, given the flags that take a value.
func flags(args []string, values words.Set) options { return catalog.Style{Values: values}.Parse(args) }

// leading sorts args up to the first operand.
func leading(args []string, values words.Set) options {
	return catalog.Style{Values: values, InOrder: true}.Parse(args)
}

// listed reports whether word is one of the space-separated words of list.
func listed(list words.Set, word string) bool { return list.Has(word) }

// orHere returns paths, or the working folder if there are none.
func orHere(paths []string) []string {
	if len(paths) == 0 {
		return []string{"."}
	}
	return paths
}
