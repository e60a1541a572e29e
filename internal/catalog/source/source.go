// Package source reads the catalogue's data files and turns them into Go.
// Only the generator and tests import it.
package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/sys/files"
)

// File is one data file.
type File struct {
	Name string `toml:"-"` // without ".toml"
	// Lists holds the lists that "$name" stands for, in this file.
	Lists   map[string]string `toml:"lists"`
	Entries []Entry           `toml:"program"`
}

// Entry is what a data file says of one or more programs that behave alike.
type Entry struct {
	Names []string `toml:"names"`
	catalog.Program
	catalog.Signs
	Examples []catalog.Example `toml:"examples"`
}

// Load reads and checks every data file in a folder.
func Load(data fs.FS) ([]File, error) {
	names, err := fs.Glob(data, "*.toml")
	if err != nil {
		return nil, err
	}
	var all []File
	for _, name := range names {
		text, err := fs.ReadFile(data, name)
		if err != nil {
			return nil, err
		}
		f, err := parse(name, files.Text(text))
		if err != nil {
			return nil, err
		}
		all = append(all, f)
	}
	return all, cmp.Or(checkOverlaps(all), checkSameAs(all))
}

// Entries returns the entries of the project's own catalogue, for a test that
// runs their examples. It looks for the project above the working folder.
func Entries() ([]Entry, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		all, err := Load(os.DirFS(filepath.Join(dir, "internal", "catalog", "data")))
		if err != nil || len(all) > 0 {
			var entries []Entry
			for _, f := range all {
				entries = append(entries, f.Entries...)
			}
			return entries, err
		}
	}
	return nil, errors.New("no folder above this one holds internal/catalog/data")
}

func parse(name, text string) (File, error) {
	f := File{Name: strings.TrimSuffix(name, ".toml")}
	if strings.Trim(f.Name, "abcdefghijklmnopqrstuvwxyz-") != "" {
		return f, fmt.Errorf("%s: name the file with small letters and dashes", name)
	}
	if err := files.Settings(name, text, &f); err != nil {
		return f, err
	}
	for i := range f.Entries {
		e := &f.Entries[i]
		if len(e.Names) == 0 {
			return f, fmt.Errorf("%s: entry %d has no names", name, i+1)
		}
		if err := f.check(e); err != nil {
			return f, fmt.Errorf("%s: %s: %w", name, e.Names[0], err)
		}
	}
	return f, nil
}

func (f File) check(e *Entry) error {
	for _, name := range e.Names {
		if name == "" || name != strings.Join(strings.Fields(name), " ") {
			return fmt.Errorf("the name %q must be words with one space between each two", name)
		}
	}
	if len(e.Examples) == 0 {
		return errors.New("it has no examples")
	}
	if slices.ContainsFunc(e.Examples, func(x catalog.Example) bool { return x.Run == "" }) {
		return errors.New(`an example has no "run"`)
	}
	return cmp.Or(f.tidy(reflect.ValueOf(&e.Program).Elem(), ""), f.tidy(reflect.ValueOf(&e.Signs).Elem(), ""))
}

// tidy expands the lists of words in v and below it, and checks each against its field's tag.
func (f File) tidy(v reflect.Value, tag reflect.StructTag) error {
	var errs []error
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range setFields(v) {
			errs = append(errs, f.tidy(field.value, field.Tag))
		}
	case reflect.Slice:
		for i := range v.Len() {
			errs = append(errs, f.tidy(v.Index(i), tag))
		}
	case reflect.String:
		if v.Type() == reflect.TypeFor[catalog.Words]() {
			expanded, err := f.expand(v.String(), len(f.Lists))
			v.SetString(expanded)
			errs = append(errs, err)
		}
		errs = append(errs, checkChoice(v.String(), tag))
	}
	return cmp.Or(errs...)
}

// expand puts one space between words, and replaces "$name" with that list. Lists may name others, to the depth given.
func (f File) expand(text string, depth int) (string, error) {
	list := strings.Fields(text)
	for i, word := range list {
		name, isList := strings.CutPrefix(word, "$")
		if !isList {
			continue
		}
		inner, ok := f.Lists[name]
		if !ok {
			return "", fmt.Errorf("this file's [lists] has no %q", name)
		}
		if depth == 0 {
			return "", fmt.Errorf("the list %q contains itself", name)
		}
		var err error
		if list[i], err = f.expand(inner, depth-1); err != nil {
			return "", err
		}
	}
	return strings.Join(list, " "), nil
}

func checkChoice(value string, tag reflect.StructTag) error {
	choices := catalog.Words(tag.Get("oneof"))
	for word := range strings.FieldsSeq(value) {
		if choices != "" && !choices.Has(word) {
			return fmt.Errorf("%s is %q, and must be one of: %s", tag.Get("toml"), word, choices)
		}
	}
	return nil
}

// checkOverlaps refuses two entries that give one name's field different values.
func checkOverlaps(all []File) error {
	type place struct{ name, field string }
	type setting struct {
		file  string
		value any
	}
	seen := map[place]setting{}
	for _, f := range all {
		byName := f.fieldsByName()
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			for _, field := range byName[name] {
				at, value := place{name, field.Name}, field.value.Interface()
				earlier, again := seen[at]
				if again && !field.addsUp() && !reflect.DeepEqual(earlier.value, value) {
					return fmt.Errorf("%s.toml: %s: %s is already set in %s.toml", f.Name, name, field.key(), earlier.file)
				}
				seen[at] = setting{f.Name, value}
			}
		}
	}
	return nil
}

// checkSameAs refuses a name that is the same as one which is itself the same as another, since that could go round for ever.
func checkSameAs(all []File) error {
	same := map[string]string{}
	for _, f := range all {
		for _, e := range f.Entries {
			for _, name := range e.Names {
				same[name] = cmp.Or(e.SameAs, same[name])
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(same)) {
		if further := same[same[name]]; further != "" {
			return fmt.Errorf("%s is the same as %s, which is the same as %s: name the last one", name, same[name], further)
		}
	}
	return nil
}

// fieldsByName returns the fields that the file's entries set for each name.
func (f File) fieldsByName() map[string][]field {
	byName := map[string][]field{}
	for _, e := range f.Entries {
		for _, name := range e.Names {
			byName[name] = append(byName[name], setFields(reflect.ValueOf(e.Program))...)
		}
	}
	return byName
}

// field is a field of a struct, with its value.
type field struct {
	reflect.StructField
	value reflect.Value
}

func (f field) key() string { return f.Tag.Get("toml") }

func (f field) is(option string) bool { return catalog.Words(f.Tag.Get("catalog")).Has(option) }

func (f field) addsUp() bool { return f.is("joined") || f.value.Kind() == reflect.Slice }

// setFields returns the fields of a struct that are not zero, those of embedded structs included.
func setFields(v reflect.Value) []field {
	var set []field
	for i := range v.NumField() {
		f := field{v.Type().Field(i), v.Field(i)}
		switch {
		case f.Anonymous:
			set = append(set, setFields(f.value)...)
		case !f.value.IsZero():
			set = append(set, f)
		}
	}
	return set
}
