package suggest

import (
	"slices"
	"strings"
)

// This file takes apart a sentence that asks for several checks, of which some are only for some changes.

var (
	arrow     = pattern(` - (§)`)
	nextCheck = pattern(`,? (?:and then|and also|and|plus|then|as well as|followed by),? `)
	// Between two commands, what the first is for ends nothing.
	purpose = pattern(`(§)(?: to [a-z][^§;:]*?|, which [^§;:]*?)((?:, then|,? and(?: then)?) (?:run )?§)`)
	// partial narrows the one check that it describes. An "if" at the end of the list may narrow them all.
	partial = pattern(`\b(?:relevant|affected|appropriate|applicable|targeted|focused|narrowest|related|you (?:touched|changed|modified))\b`)
	opensIf = pattern(`^(?:if|when|where|for)\b`)
	// Whatever the change, there are such files.
	onChanged = pattern(` (?:on|over|against) (?:the |all |any |your |every )?(?:(?:changed|modified|touched|edited) files?|`,
		`files? you (?:changed?|modif\w+|touch\w*|edit\w*))`)
)

// askedEveryTime leaves out of a list the checks that depend on the change, as in "run `make lint` and the relevant tests".
func (d duty) askedEveryTime(words string) string {
	words = purpose.replace(words, "$1$2")
	if !strings.Contains(d.spelled(words), "test") {
		words = onChanged.replace(words, "")
	}
	checks := nextCheck.split(words)
	count := len(checks)
	if from := slices.IndexFunc(checks, opensIf.has); from > 0 {
		checks = checks[:from]
	}
	last := checks[len(checks)-1]
	always := slices.DeleteFunc(slices.Clone(checks), partial.has)
	switch {
	case len(always) == count, !slices.ContainsFunc(always, aMark.has), trailingIf.has(last):
		return words
	case partial.has(checks[0]) && (aMark.has(checks[0]) || !strings.HasPrefix(always[0], "§") || !imperative.has(checks[0])):
		return words // "run the relevant checks: `a` and `b`"
	case strings.HasPrefix(last, "§") && partial.has(last):
		return words // "run `a` and `b` for the affected packages"
	case partial.has(checks[0]):
		return "run " + strings.Join(always, " and ")
	}
	return strings.Join(always, " and ")
}

var trailingIf = pattern(` (?:if|when|whenever|unless) `)
