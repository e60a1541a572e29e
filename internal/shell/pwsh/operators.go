package pwsh

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/shell/lex"
)

const (
	maxItems   = 16 << 10 // in one list
	maxPattern = 1 << 10  // bytes in a regular expression
)

// Operate applies an operator to two values. The result is Unknown where it cannot be worked out.
func Operate(operator string, left, right Value) Value {
	exact := false
	if len(operator) > 2 && comparisons.Has(operator[1:]) {
		operator, exact = operator[1:], operator[0] == 'c'
	}
	switch operator {
	case "+":
		return plus(left, right)
	case "join":
		return One(Join(left.Texts(), right.Text()))
	case "f":
		return format(left.Text(), right.Texts())
	case "in", "notin":
		return Operate(strings.Replace(operator, "in", "contains", 1), right, left)
	}
	if !right.Known() {
		return Unknown()
	}
	switch operator {
	case "..":
		return count(left.Text(), right.Text())
	case "replace":
		return replace(left, right.Texts(), exact)
	case "split":
		return split(left, right, exact)
	}
	return compare(operator, left, right.Text(), exact)
}

func plus(left, right Value) Value {
	_, notNumber := strconv.ParseFloat(left.Text(), 64)
	switch {
	case left.List && len(left.Items)+len(right.Items) <= maxItems:
		return Value{Items: slices.Concat(left.Items, right.Items), List: true}
	case len(left.Items) == 0:
		return right
	case left.List || notNumber == nil: // a number and its text are added differently
		return Unknown()
	}
	return One(Join([]string{left.Text(), right.Text()}, ""))
}

// format fills in "{0}" and so on.
func format(text string, values []string) Value {
	for i, value := range values[:min(len(values), 10)] {
		text = Join(strings.Split(text, "{"+strconv.Itoa(i)+"}"), value)
	}
	if strings.Contains(text, "{") {
		return Unknown()
	}
	return One(text)
}

func count(from, to string) Value {
	first, err1 := strconv.ParseInt(from, 10, 32)
	last, err2 := strconv.ParseInt(to, 10, 32)
	if err1 != nil || err2 != nil || last < first || last-first > maxItems {
		return Unknown()
	}
	v := Value{List: true}
	for n := first; n <= last; n++ {
		v.Items = append(v.Items, strconv.FormatInt(n, 10))
	}
	return v
}

// compile returns nil for an expression that uses what only .NET has.
func compile(pattern string, exact bool) *regexp.Regexp {
	if len(pattern) > maxPattern {
		return nil
	}
	if !exact {
		pattern = "(?i)" + pattern
	}
	expr, _ := regexp.Compile(pattern)
	return expr
}

func replace(left Value, operands []string, exact bool) Value {
	expr, with := compile(lex.At(operands, 0), exact), lex.At(operands, 1)
	if expr == nil || strings.Contains(with, "$") { // the two languages read a "$" differently
		return Unknown()
	}
	return left.each(func(item string) string {
		if len(item)*len(with) > 16*lex.MaxValue {
			return lex.Unknown
		}
		return expr.ReplaceAllLiteralString(item, with)
	})
}

func split(left, right Value, exact bool) Value {
	expr := compile(right.Text(), exact)
	if expr == nil || expr.NumSubexp() > 0 || len(right.Items) != 1 || !left.Known() {
		return Unknown()
	}
	v := Value{List: true}
	for _, item := range left.Texts() {
		v.Items = append(v.Items, expr.Split(item, -1)...)
	}
	return v
}

// compare applies a comparison, which picks from a list and says yes or no of anything else.
func compare(operator string, left Value, right string, exact bool) Value {
	operator, negated := strings.CutPrefix(operator, "not")
	fits := comparison(strings.Replace(operator, "contains", "eq", 1), right, exact)
	switch {
	case fits == nil || !left.Known():
		return Unknown()
	case operator == "contains":
		return Bool(slices.ContainsFunc(left.Texts(), fits) != negated)
	case left.List:
		return Value{Items: slices.DeleteFunc(left.Texts(), func(item string) bool { return fits(item) == negated }), List: true}
	}
	_, leftErr := strconv.ParseFloat(left.Text(), 64)
	_, rightErr := strconv.ParseFloat(right, 64)
	if (operator[0] == 'g' || operator == "lt" || operator == "le") && (leftErr != nil || rightErr != nil) {
		return Unknown() // the order of texts depends on the language
	}
	return Bool(fits(left.Text()) != negated)
}

// comparison returns the test that an operator makes against a text, or nil.
func comparison(operator, right string, exact bool) func(string) bool {
	order := func(left string) int {
		x, _ := strconv.ParseFloat(left, 64)
		y, _ := strconv.ParseFloat(right, 64)
		return cmp.Compare(x, y)
	}
	switch operator {
	case "eq", "ne":
		return func(left string) bool {
			return (left == right || !exact && strings.EqualFold(left, right)) == (operator == "eq")
		}
	case "gt", "le":
		return func(left string) bool { return (order(left) > 0) == (operator == "gt") }
	case "lt", "ge":
		return func(left string) bool { return (order(left) < 0) == (operator == "lt") }
	case "like":
		return func(left string) bool { return Like(right, left) }
	case "match":
		if expr := compile(right, exact); expr != nil {
			return expr.MatchString
		}
	}
	return nil
}

// Like reports whether a text fits a wildcard pattern, in any case and with either kind of slash.
func Like(pattern, text string) bool {
	return lex.Match(strings.ToLower(Slashed(pattern)), strings.ToLower(Slashed(text)))
}

// Slashed returns a path with forward slashes, which PowerShell takes for the same on every system.
func Slashed(path string) string { return strings.ReplaceAll(path, `\`, "/") }
