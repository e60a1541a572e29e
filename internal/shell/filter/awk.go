package filter

import (
	"regexp"
	"strconv"
	"strings"
)

// Awk returns what a program of one rule prints, as far as that goes by its
// condition and by the fields that its action names. It reports
// summary for a program that prints no part of its input, such as a count.
func Awk(code, separator string) (f Filter, summary bool) {
	code = strings.TrimSpace(code)
	condition, action, hasAction := strings.Cut(code, "{")
	if strings.Contains(code, "\x00") || strings.Contains(code, "FS") || strings.Contains(code, "getline") {
		return Filter{}, false
	}
	if !strings.Contains(action, "{") && (!hasAction || strings.HasSuffix(action, "}")) {
		f = awkCondition(condition, separator)
	}
	if !hasAction || !strings.HasSuffix(action, "}") {
		return f, false // a rule without an action prints whole lines
	}
	fields, whole := fieldsIn(action)
	switch {
	case whole:
		return f, false
	case len(fields) == 0:
		return Filter{}, true
	}
	return f.Then(editLines(func(line string) string {
		var kept []string
		for _, n := range fields {
			kept = append(kept, awkField(line, separator, n))
		}
		return strings.Join(kept, " ")
	})), false
}

// fieldsIn returns the numbers of the fields that an action names, unless it may print a whole line.
func fieldsIn(action string) (fields []int, whole bool) {
	// The length of a field, its first few characters, or a test on it, gives nothing away.
	const mention = `length\([^)]*\)|substr\(\$\d+, *[01], *\d\)|\$\w+ *(?:[=!]=|!?~)|print *[;}>|]|\$\w*`
	for _, found := range regexp.MustCompile(mention).FindAllString(action, -1) {
		n, _ := strconv.Atoi(strings.TrimPrefix(found, "$"))
		switch {
		case n > 0:
			fields = append(fields, n)
		case !strings.ContainsAny(found, "(=~"):
			return nil, true
		}
	}
	return fields, false
}
