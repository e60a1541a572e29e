package source

import (
	"fmt"
	"reflect"
	"strings"

	"bailiff/internal/catalog"
)

// signsTable writes the signs of the file's entries as constant data, or nothing if they have none.
func (f File) signsTable() string {
	var rows strings.Builder
	for _, e := range f.Entries {
		if e.Called != "" || len(e.Prints) > 0 {
			row := literal(reflect.ValueOf(catalog.Signed{Signs: e.Signs, Does: e.Does, Source: e.Source}))
			fmt.Fprintf(&rows, "%s,\n", strings.ReplaceAll(strings.TrimPrefix(row, "Signed"), "{Pattern: ", "\n{Pattern: "))
		}
	}
	if rows.Len() == 0 {
		return ""
	}
	return fmt.Sprintf("\nvar signs%s = []Signed{\n%s}\n", f.identifier(), rows.String())
}

// allSigns writes the function that lists the files' tables.
func allSigns(all []File) string {
	var tables strings.Builder
	for _, f := range all {
		if f.signsTable() != "" {
			fmt.Fprintf(&tables, "signs%s,\n", f.identifier())
		}
	}
	return fmt.Sprintf("\nfunc signs() [][]Signed {\nreturn [][]Signed{\n%s}\n}\n", tables.String())
}
