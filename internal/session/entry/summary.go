package entry

import (
	"encoding/json"
	"reflect"
	"slices"
	"sync"

	"bailiff/internal/sys/secret"
	"bailiff/record"
)

var bodyTypes = sync.OnceValue(func() map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for _, body := range Bodies() {
		types[body.Kind()] = reflect.TypeOf(body)
	}
	return types
})

// Bodies returns a zero body of every kind.
func Bodies() []Body {
	return slices.Concat(sessionBodies(), callBodies(), wallBodies(), claimBodies(), overlapBodies(), matterBodies(),
		[]Body{Witness{}, Weakened{}, GitHooks{}})
}

// Masked returns a line as it may be shown. A chain cannot change, so one that an earlier release wrote may hold a credential that it missed.
func Masked(line record.Line) record.Line {
	line.Body = secret.MaskJSON(line.Body)
	return line
}

// Summary says in a few plain words what a line records, with credentials masked.
// A line that this
// release cannot read is shown as it is.
func Summary(line record.Line) string {
	line = Masked(line)
	if t, ok := bodyTypes()[line.Kind]; ok {
		if body, ok := reflect.New(t).Interface().(Body); ok && json.Unmarshal(line.Body, body) == nil {
			return body.Summary()
		}
	}
	return string(line.Body)
}
