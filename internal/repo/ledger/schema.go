package ledger

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"bailiff/record"
)

// A test reports whether a parsed value is of one type.
type test func(any) bool

type member struct {
	name     string
	optional bool
	test     test
	refers   string // the kind that its hash or hashes must name
	prose    bool   // free text, or a list of it
}

// A shape is an object with these members and no others.
type shape []member

// fault says how v is not of the shape, or returns "".
func (s shape) fault(v any) string {
	object, ok := v.(map[string]any)
	if !ok {
		return "it is not an object"
	}
	found := 0
	for _, m := range s {
		switch value, present := object[m.name]; {
		case present && !m.test(value):
			return fmt.Sprintf("%q has a value that is not allowed", m.name)
		case present:
			found++
		case !m.optional:
			return fmt.Sprintf("%q is missing", m.name)
		}
	}
	if found != len(object) {
		return "it has a member that is not known"
	}
	return ""
}

type envelope struct {
	Body map[string]any `json:"body"`
	By   string         `json:"by" is:"name"`
	Kind string         `json:"kind" is:"name"`
	Prev record.Hash    `json:"prev"`
	Seq  int64          `json:"seq" is:"1.."`
	Sig  string         `json:"sig,omitzero" is:"signature"` // absent only in the message that is signed
	Time string         `json:"time" is:"time"`
}

type schemas struct {
	envelope shape
	kinds    map[string]shape
}

var schema = sync.OnceValue(func() schemas {
	s := schemas{shapeOf(reflect.TypeFor[envelope]()), map[string]shape{}}
	for i := range s.envelope {
		s.envelope[i].optional = false
	}
	for _, body := range bodies {
		s.kinds[body.Kind()] = shapeOf(reflect.TypeOf(body))
	}
	return s
})

// Powers lists every power that a key can have, in order.
func Powers() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(schema().kinds)), func(kind string) bool { return !isPower(kind) })
}

func isPower(kind string) bool {
	return slices.ContainsFunc(bodies[1:], func(b Body) bool { return b.Kind() == kind }) // all but genesis
}

func shapeOf(t reflect.Type) (s shape) {
	for field := range t.Fields() {
		name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		is := field.Tag.Get("is")
		m := member{name: name, optional: option != "", test: testOf(field.Type, is)}
		if kind, ok := strings.CutPrefix(is, "ref "); ok {
			m.refers = kind
		}
		m.prose = is == "" && (field.Type == reflect.TypeFor[string]() || field.Type == reflect.TypeFor[[]string]())
		s = append(s, m)
	}
	return s
}

func testOf(t reflect.Type, is string) test {
	switch t.Kind() {
	case reflect.Pointer:
		return testOf(t.Elem(), is)
	case reflect.Bool:
		return typed(func(bool) bool { return true })
	case reflect.Map:
		return typed(func(map[string]any) bool { return true })
	case reflect.Array:
		return typed(stringTest("hash"))
	case reflect.String:
		return typed(stringTest(is))
	case reflect.Struct:
		s := shapeOf(t)
		return func(v any) bool { return s.fault(v) == "" }
	case reflect.Slice:
		if is == "powers" {
			return typed(arePowers)
		}
		each := testOf(t.Elem(), is)
		return typed(func(items []any) bool { return !slices.ContainsFunc(items, func(v any) bool { return !each(v) }) })
	}
	from, to, _ := strings.Cut(is, "..")
	least, _ := strconv.ParseInt(from, 10, 64)
	most, _ := strconv.ParseInt(to, 10, 64)
	return typed(func(n int64) bool { return least <= n && (to == "" || n <= most) })
}

func typed[T any](ok func(T) bool) test {
	return func(v any) bool {
		value, is := v.(T)
		return is && ok(value)
	}
}

func stringTest(is string) func(string) bool {
	switch is {
	case "":
		return func(s string) bool { return s != "" }
	case "name":
		return IsName
	case "hash":
		return func(s string) bool { return isHex(s, 64) }
	case "commit":
		return func(s string) bool { return isHex(s, 40) || isHex(s, 64) }
	case "signature":
		return func(s string) bool { return isHex(s, 128) }
	case "time":
		return func(s string) bool {
			t, err := time.Parse(record.TimeFormat, s)
			return err == nil && t.Year() > 0 && Stamp(t) == s
		}
	}
	choices := strings.Fields(strings.TrimPrefix(is, "one of "))
	return func(s string) bool { return slices.Contains(choices, s) }
}

func arePowers(items []any) bool {
	last := ""
	for _, item := range items {
		power, _ := item.(string)
		if power <= last || !isPower(power) {
			return false
		}
		last = power
	}
	return true
}

// IsName reports whether s can be the name of a key, a principal or a layer.
func IsName(s string) bool {
	return s != "" && len(s) <= 64 && !strings.Contains("._@-", s[:1]) && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz0123456789._@-") == ""
}

func isHex(s string, digits int) bool {
	return len(s) == digits && strings.TrimLeft(s, "0123456789abcdef") == ""
}

// Stamp spells a time as the ledger does.
func Stamp(t time.Time) string { return t.UTC().Format(record.TimeFormat) }

// bodyFault says how a body breaks its kind's schema, or returns "".
func bodyFault(kind, stamp string, body map[string]any) string {
	s, known := schema().kinds[kind]
	if !known {
		return fmt.Sprintf("%q is not a kind of entry", kind)
	}
	switch fault := s.fault(body); {
	case fault != "":
		return fmt.Sprintf("in the %s's body, %s", kind, fault)
	case kind == "forecast" && as[string](body["resolves_by"]) < stamp:
		return "the forecast resolves before it was made"
	case kind == "review" && body["verdict"] == Block && body["criterion"] == nil:
		return "a block must cite a criterion"
	case kind == "window" && as[int64](body["successes"]) >= as[int64](body["items"]):
		return "the null rate must be below 1"
	}
	return ""
}

// as returns v if it is a T, and otherwise the zero T.
func as[T any](v any) T {
	value, _ := v.(T)
	return value
}
