package source

import (
	"fmt"
	"go/format"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Generated matches the names of the files that [Generate] returns.
const Generated = "zz_*.go"

const header = "// Code generated from %s. DO NOT EDIT.\n\n//go:build !nodata\n\npackage catalog\n\n"

// Generate returns the Go source for the data, by file name. Each data file
// gives one that depends on nothing else, so that changes seldom conflict.
func Generate(all []File) (map[string][]byte, error) {
	texts := map[string]string{"zz_all.go": callAll(all) + allSigns(all)}
	for _, f := range all {
		texts["zz_"+f.Name+".data.go"] = fmt.Sprintf(header, "data/"+f.Name+".toml") + f.fillFunction() + f.signsTable()
	}
	sources := map[string][]byte{}
	for name, text := range texts {
		formatted, err := format.Source([]byte(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		sources[name] = formatted
	}
	return sources, nil
}

// callAll writes the function that asks every file in turn.
func callAll(all []File) string {
	var b strings.Builder
	fmt.Fprintf(&b, header, "the list of files in data/")
	b.WriteString("func fill(name string, p *Program) {\n")
	for _, f := range all {
		fmt.Fprintf(&b, "fill%s(name, p)\n", f.identifier())
	}
	b.WriteString("}\n")
	return b.String()
}

// identifier turns "test-runners" into "TestRunners".
func (f File) identifier() string {
	var b strings.Builder
	for word := range strings.FieldsSeq(strings.ReplaceAll(f.Name, "-", " ")) {
		b.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return b.String()
}

// fillFunction writes a switch that sets a name's fields. Names with the same fields share a case.
func (f File) fillFunction() string {
	bodies := map[string]string{}
	for name, fields := range f.fieldsByName() {
		bodies[name] = "p.exists = true\n"
		for _, field := range fields {
			bodies[name] += field.assignment()
		}
	}
	for name := range f.namesWithSubcommands() {
		bodies[name] += "p.hasSubcommands = true\n"
	}
	var order []string
	cases := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(bodies)) {
		body := bodies[name]
		if cases[body] == nil {
			order = append(order, body)
		}
		cases[body] = append(cases[body], strconv.Quote(name))
	}
	var b strings.Builder
	fmt.Fprintf(&b, "func fill%s(name string, p *Program) {\nswitch name {\n", f.identifier())
	for _, body := range order {
		fmt.Fprintf(&b, "case %s:\n%s", strings.Join(cases[body], ", "), body)
	}
	b.WriteString("}\n}\n\n")
	return b.String()
}

// namesWithSubcommands returns "go" and "go mod" for a file that has "go mod tidy".
func (f File) namesWithSubcommands() map[string]bool {
	above := map[string]bool{}
	for name := range f.fieldsByName() {
		for i := range len(name) {
			if name[i] == ' ' {
				above[name[:i]] = true
			}
		}
	}
	return above
}

// assignment returns the statement that sets the field of p.
func (f field) assignment() string {
	switch {
	case f.value.Kind() == reflect.Slice:
		return fmt.Sprintf("p.%s = append(p.%[1]s, %s...)\n", f.Name, literal(f.value))
	case f.is("joined"):
		return fmt.Sprintf("p.%s = p.%[1]s.With(%s)\n", f.Name, literal(f.value))
	}
	return fmt.Sprintf("p.%s = %s\n", f.Name, literal(f.value))
}

// literal spells a string, a number, a truth value, or a list or struct of those.
func literal(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.String:
		return strconv.Quote(v.String())
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, strings.TrimPrefix(literal(v.Index(i)), typeName(v.Type().Elem())))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if !v.Field(i).IsZero() {
				parts = append(parts, v.Type().Field(i).Name+": "+literal(v.Field(i)))
			}
		}
	default:
		return fmt.Sprint(v.Interface())
	}
	return typeName(v.Type()) + "{" + strings.Join(parts, ", ") + "}"
}

// typeName spells a type as the catalog package does.
func typeName(t reflect.Type) string {
	return strings.NewReplacer("catalog.", "", "words.Set", "Words").Replace(t.String())
}
