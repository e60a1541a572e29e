package setup

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/launcher/jsonl"

	"github.com/tailscale/hujson"
)

const bom = "\ufeff"

// document is a JSON settings file that is edited in place: every byte that an
// edit does not concern stays as it was, and adding only ever inserts.
type document struct {
	root                  hujson.Value
	mark, newline, indent string
}

func parseDocument(text string, comments bool) (*document, error) {
	if isUTF16(text) {
		return nil, errUTF16
	}
	d := &document{newline: newlineOf(text), indent: "  "}
	if rest, ok := strings.CutPrefix(text, bom); ok {
		d.mark, text = bom, rest
	}
	if _, err := jsonl.Settings(text, comments); err != nil {
		return nil, err
	}
	root, err := hujson.Parse([]byte(text + "\n")) // it wants a comment on the last line to end too
	if err != nil {                                // it is valid, so it holds nothing but space and comments
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += d.newline
		}
		root, err = hujson.Parse([]byte(text + "{}" + d.newline + "\n"))
		if err != nil {
			return nil, err
		}
	}
	if top, ok := root.Value.(*hujson.Object); ok && len(top.Members) > 0 {
		before := string(top.Members[0].Name.BeforeExtra)
		if i := strings.LastIndexByte(before, '\n'); i >= 0 && strings.TrimSpace(before[i:]) == "" {
			d.indent = before[i+1:]
		}
	}
	d.root = root
	return d, nil
}

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (d *document) String() string { return d.mark + strings.TrimSuffix(string(d.root.Pack()), "\n") }

// member returns the value of an object's member, or nil. The last of two equal names counts.
func member(v *hujson.Value, name string) *hujson.Value {
	if v == nil {
		return nil
	}
	if object, ok := v.Value.(*hujson.Object); ok {
		for i := range slices.Backward(object.Members) {
			if stringOf(&object.Members[i].Name) == name {
				return &object.Members[i].Value
			}
		}
	}
	return nil
}

func stringOf(v *hujson.Value) string {
	if v != nil {
		if literal, ok := v.Value.(hujson.Literal); ok && literal.Kind() == '"' {
			return literal.String()
		}
	}
	return ""
}

// ensure returns a member of the object at depth. If it is missing, it is added with a value given as JSON.
func (d *document) ensure(at *hujson.Value, depth int, name, json string) (*hujson.Value, error) {
	if found := member(at, name); found != nil {
		return found, nil
	}
	object, ok := at.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("is not an object")
	}
	value, err := hujson.Parse([]byte(" " + json))
	key := hujson.Value{BeforeExtra: d.makeRoom(&object.AfterExtra, depth), Value: hujson.String(name)}
	object.Members = append(object.Members, hujson.ObjectMember{Name: key, Value: value})
	return member(at, name), err
}

// inside returns the value at a two-step path, making what is missing of it.
func (d *document) inside(outer, inner, json string) (*hujson.Value, error) {
	at, err := d.ensure(&d.root, 0, outer, "{}")
	if err == nil {
		at, err = d.ensure(at, 1, inner, json)
	}
	if err != nil {
		return nil, fmt.Errorf("its %q %w", outer, err)
	}
	return at, nil
}

// list returns the array at the two-step path, making what is missing of it.
func (d *document) list(outer, inner string) (*hujson.Array, error) {
	at, err := d.inside(outer, inner, "[]")
	if err != nil {
		return nil, err
	}
	array, ok := at.Value.(*hujson.Array)
	if !ok {
		return nil, fmt.Errorf("its %q is not a list", outer+"."+inner)
	}
	return array, nil
}

// makeRoom returns what goes before a new last child of a container at depth,
// given what stands before its closing bracket. A comment there stays with the child it followed.
func (d *document) makeRoom(closing *hujson.Extra, depth int) hujson.Extra {
	comments := string(bytes.TrimRight(*closing, " \t\r\n"))
	space := string((*closing)[len(comments):])
	if !strings.Contains(space, "\n") {
		space += d.newline + strings.Repeat(d.indent, depth)
	}
	*closing = hujson.Extra(space)
	return hujson.Extra(comments + d.newline + strings.Repeat(d.indent, depth+1))
}

// push adds a value, given as JSON, to the end of the list at the path.
func (d *document) push(outer, inner, json string) error {
	array, err := d.list(outer, inner)
	if err != nil {
		return err
	}
	item, err := hujson.Parse([]byte(json))
	item.BeforeExtra = d.makeRoom(&array.AfterExtra, 2)
	array.Elements = append(array.Elements, item)
	return err
}

// picker chooses among the children of an object or an array.
type picker func(name string, child *hujson.Value) bool

// drop removes the children of an object or an array that unwanted picks,
// keeping any comments. It reports whether that left the container empty.
func drop(container *hujson.Value, unwanted picker) (emptied bool) {
	if container == nil {
		return false
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		return dropFrom(&c.Members, &c.AfterExtra, func(m *hujson.ObjectMember) (_, _ *hujson.Value) { return &m.Name, &m.Value }, unwanted)
	case *hujson.Array:
		return dropFrom(&c.Elements, &c.AfterExtra, func(v *hujson.Value) (_, _ *hujson.Value) { return v, v }, unwanted)
	}
	return false
}

func dropFrom[T any](children *[]T, closing *hujson.Extra, ends func(*T) (first, last *hujson.Value), unwanted picker) bool {
	var kept []T
	var comments hujson.Extra
	for i := range *children {
		child := &(*children)[i]
		first, last := ends(child)
		if unwanted(stringOf(first), last) {
			comments = append(comments, commentsIn(first.BeforeExtra)...)
			continue
		}
		first.BeforeExtra, comments = rejoin(comments, first.BeforeExtra), nil
		kept = append(kept, *child)
	}
	if len(kept) == len(*children) {
		return false
	}
	*children, *closing = kept, rejoin(comments, *closing)
	if len(kept) > 0 { // anything after the last child would make a trailing comma
		_, last := ends(&kept[len(kept)-1])
		*closing, last.AfterExtra = slices.Concat(last.AfterExtra, *closing), nil
	} else if len(commentsIn(*closing)) == 0 {
		*closing = nil
		return true
	}
	return false
}

func commentsIn(extra hujson.Extra) hujson.Extra { return bytes.TrimRight(extra, " \t\r\n") }

// rejoin puts comments before next, making sure that a line comment still ends.
func rejoin(comments, next hujson.Extra) hujson.Extra {
	if start := bytes.TrimLeft(next, " \t\r"); len(comments) > 0 && !bytes.HasPrefix(start, []byte("\n")) {
		return slices.Concat(comments, hujson.Extra("\n"), next)
	}
	return slices.Concat(comments, next)
}
