package filter

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// An awkTest is one comparison in the condition of a rule.
type awkTest func(number int, line string) bool

// awkCondition returns the filter of a condition such as `NR >= 5 && $1 ~ /PATH/` or `/start/,/end/`. One that is not understood passes everything.
func awkCondition(condition, separator string) Filter {
	if strings.TrimSpace(condition) == "" || len(condition) > maxExpression {
		return Filter{}
	}
	return Filter{apply: func(text string) string {
		from, rest := cutAwkCondition(condition, separator)
		to := from
		if end, isRange := strings.CutPrefix(rest, ","); isRange {
			to, rest = cutAwkCondition(end, separator)
		}
		if from == nil || to == nil || rest != "" {
			return text
		}
		number, inRange := 0, false
		return keepLines(text, func(line string) bool {
			number++
			selected := inRange || from(number, line)
			inRange = selected && !to(number, line)
			return selected
		})
	}}
}

// cutAwkCondition reads tests that are joined by && and ||. It returns nil if one is not understood.
func cutAwkCondition(code, separator string) (test awkTest, rest string) {
	first, rest := cutAwkAll(code, separator)
	more, joined := strings.CutPrefix(rest, "||")
	if first == nil || !joined {
		return first, rest
	}
	second, rest := cutAwkCondition(more, separator)
	if second == nil {
		return nil, ""
	}
	return func(n int, line string) bool { return first(n, line) || second(n, line) }, rest
}

func cutAwkAll(code, separator string) (test awkTest, rest string) {
	first, rest := cutAwkTest(strings.TrimSpace(code), separator)
	rest = strings.TrimSpace(rest)
	more, joined := strings.CutPrefix(rest, "&&")
	if first == nil || !joined {
		return first, rest
	}
	second, rest := cutAwkAll(more, separator)
	if second == nil {
		return nil, ""
	}
	return func(n int, line string) bool { return first(n, line) && second(n, line) }, rest
}

// cutAwkTest reads one of /pattern/, !/pattern/, $1 ~ /pattern/, $1 == "text" and NR < 5.
func cutAwkTest(code, separator string) (test awkTest, rest string) {
	parts := regexp.MustCompile(`^(?:(NR|\$\d+) *(!?~|[=!<>]=|[<>])|(!))? *([/"]|\d+)`).FindStringSubmatch(code)
	if parts == nil {
		return nil, ""
	}
	subject, operator, operand, rest := cmp.Or(parts[1], "$0"), parts[2]+parts[3], parts[4], code[len(parts[0]):]
	if limit, err := strconv.Atoi(operand); err == nil && subject == "NR" {
		return func(n int, _ string) bool { return compares(n, operator, limit) }, rest
	}
	search := Search{Syntax: Extended}
	switch {
	case subject == "NR":
		return nil, ""
	case operand == "/" && !strings.ContainsAny(operator, "=<>"):
	case operand == `"` && (operator == "==" || operator == "!="):
		search = Search{Syntax: Fixed, WholeLine: true}
	default:
		return nil, ""
	}
	pattern, rest := cutDelimited(rest, operand[0])
	search.Patterns = []string{pattern}
	expr := search.Regexp()
	if expr == nil {
		return nil, ""
	}
	field, negated := number(subject[1:], 0), strings.HasPrefix(operator, "!")
	return func(_ int, line string) bool { return expr.MatchString(awkField(line, separator, field)) != negated }, rest
}

func compares(a int, operator string, b int) bool {
	if operator == "!=" {
		return a != b
	}
	return a < b && strings.Contains(operator, "<") || a > b && strings.Contains(operator, ">") || a == b && strings.Contains(operator, "=")
}

// awkField returns $n.
func awkField(line, separator string, n int) string {
	parts := strings.Fields(line)
	if separator != "" {
		parts = strings.Split(line, separator)
	}
	switch {
	case n == 0:
		return line
	case n <= len(parts):
		return parts[n-1]
	}
	return ""
}
