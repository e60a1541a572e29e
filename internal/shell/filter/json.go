package filter

import (
	"strings"

	"github.com/tidwall/gjson"
)

// JSON passes what a jq program picks, under its name. It follows a path such as ".a[].b", and the deletion of such paths.
func JSON(program string) Filter {
	if deleted, deletes := strings.CutPrefix(program, "del("); deletes && strings.HasSuffix(deleted, ")") {
		return withoutPaths(strings.TrimSuffix(deleted, ")"))
	}
	steps := stepsOf(program)
	if steps == nil {
		return Filter{}
	}
	return Filter{apply: func(text string) string {
		if !gjson.Valid(text) {
			return text
		}
		var b strings.Builder
		for _, value := range valuesAt(gjson.Parse(text), steps) {
			b.WriteString(`"` + steps[len(steps)-1] + `": ` + value.Raw + "\n")
		}
		return b.String()
	}}
}

func withoutPaths(list string) Filter {
	return Filter{apply: func(text string) string {
		if !gjson.Valid(text) || len(text) > maxTraced {
			return text
		}
		for path := range strings.SplitSeq(list, ",") {
			steps := stepsOf(strings.TrimSpace(path))
			if steps == nil {
				continue
			}
			for _, value := range valuesAt(gjson.Parse(text), steps) {
				text = strings.Replace(text, value.Raw, "null", 1)
			}
		}
		return text
	}}
}

// every is the step to each member of an object or a list.
const every = "[]"

// stepsOf returns the steps of a path, or nil if it is anything more than names and [].
func stepsOf(path string) []string {
	hasOperator := strings.ContainsAny(strings.ReplaceAll(path, every, ""), ` |,[]{}()*?#@"\/+=`)
	if !strings.HasPrefix(path, ".") || strings.Contains(path, "..") || hasOperator {
		return nil
	}
	steps := strings.FieldsFunc(strings.ReplaceAll(path, every, "."+every), func(r rune) bool { return r == '.' })
	if len(steps) == 0 {
		return nil
	}
	return steps
}

func valuesAt(top gjson.Result, steps []string) []gjson.Result {
	values := []gjson.Result{top}
	for _, step := range steps {
		var next []gjson.Result
		for _, value := range values {
			value.ForEach(func(key, member gjson.Result) bool {
				if step == every || key.Str == step {
					next = append(next, member)
				}
				return true
			})
		}
		values = next
	}
	return values
}
