package pins

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"bailiff/internal/sys/files"
)

const newFile = "# Each pin's check must pass as things are, and fail with each of its mutants. Run `bailiff pins`.\nversion = 1\n"

// block is the text of one [[pin]] table: from the empty lines and the comment above its header, to where the next starts.
type block struct{ start, end, line int }

// pinBlocks finds the pins in a valid file. Any that are written inline have no block.
func pinBlocks(text string) (blocks []block) {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	line, counted := 1, 0
	for parser.NextExpression() {
		table := parser.Expression()
		if table.Kind != unstable.ArrayTable {
			continue
		}
		key := table.Key()
		if !key.Next() || !key.IsLast() || string(key.Node().Data) != "pin" {
			continue
		}
		header := strings.LastIndexByte(text[:key.Node().Raw.Offset], '\n') + 1
		line += strings.Count(text[counted:header], "\n")
		counted = header
		start := leadIn(text[:header])
		if len(blocks) > 0 {
			blocks[len(blocks)-1].end = start
		}
		blocks = append(blocks, block{start, len(text), line})
	}
	return blocks
}

// leadIn returns where the comment that ends a text starts, with the empty lines above it.
func leadIn(text string) int {
	inComment := true
	for text != "" {
		last := strings.LastIndexByte(text[:len(text)-1], '\n') + 1
		line := strings.TrimSpace(text[last:])
		endsString := strings.HasSuffix(line, "'''") || strings.HasSuffix(line, `"""`)
		inComment = inComment && strings.HasPrefix(line, "#") && !endsString
		if line != "" && !inComment {
			break
		}
		text = text[:last]
	}
	return len(text)
}

// rewrite changes the text of the pins file, and keeps its line ends. It writes nothing that would not read back.
func rewrite(root string, change func(text string, f *File) (string, error)) error {
	path := filepath.Join(root, FileName)
	data, err := files.Read(path, maxFile)
	if errors.Is(err, fs.ErrNotExist) {
		data = []byte(newFile)
	} else if err != nil {
		return err
	}
	f, err := Parse(data)
	if err != nil {
		return err
	}
	text := strings.TrimRight(files.Text(data), "\n") + "\n"
	if len(pinBlocks(text)) != len(f.Pins) {
		return fmt.Errorf("%s lists its pins inline, and not as [[pin]] tables: edit it by hand", FileName)
	}
	if text, err = change(text, f); err != nil {
		return err
	}
	if _, err := Parse([]byte(text)); err != nil {
		return err
	}
	if strings.Contains(string(data), "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return files.Write(path, []byte(text), 0o644)
}

// Add writes a mutant into the pins file: under pin if that is new, and
// otherwise under the pin that has its name. The rest of the file stays as it is.
func Add(root string, pin Pin, edits []Edit) error {
	return rewrite(root, func(text string, f *File) (string, error) {
		i := f.index(pin.Name)
		if i < 0 {
			return text + pinText(pin) + mutantText(edits), nil
		}
		if !reflect.DeepEqual(pin, Pin{Name: pin.Name}) && !reflect.DeepEqual(pin, Pin{Name: pin.Name, Check: f.Pins[i].Check}) {
			return "", fmt.Errorf("there is already a pin named %s: give only its name to add a mutant, or edit %s", pin.Name, FileName)
		}
		end := pinBlocks(text)[i].end
		return text[:end] + mutantText(edits) + text[end:], nil
	})
}

// Remove takes pins out of the pins file, and returns the text that they had. The rest of the file stays as it is.
func Remove(root string, names ...string) (removed string, err error) {
	err = rewrite(root, func(text string, f *File) (string, error) {
		if err := known(names, f); err != nil {
			return "", err
		}
		for i, b := range slices.Backward(pinBlocks(text)) {
			if slices.Contains(names, f.Pins[i].Name) {
				removed = text[b.start:b.end] + removed
				text = text[:b.start] + text[b.end:]
			}
		}
		return text, nil
	})
	return removed, err
}

func pinText(p Pin) string {
	text := "\n[[pin]]\n"
	for _, field := range [][2]string{{"name", p.Name}, {"guards", p.Guards}, {"build", p.Build}, {"check", p.Check}} {
		if field[1] != "" {
			text += field[0] + " = " + quote(field[1]) + "\n"
		}
	}
	if len(p.Fails) > 0 {
		text += "fails = " + strings.ReplaceAll(fmt.Sprint(p.Fails), " ", ", ") + "\n"
	}
	if len(p.Paths) > 0 {
		var quoted []string
		for _, pattern := range p.Paths {
			quoted = append(quoted, quote(pattern))
		}
		text += "paths = [" + strings.Join(quoted, ", ") + "]\n"
	}
	return text
}

func mutantText(edits []Edit) string {
	text := "\n[[pin.mutant]]\n"
	for _, e := range edits {
		if len(edits) > 1 {
			text += "[[pin.mutant.edit]]\n"
		}
		text += "path = " + quote(e.Path) + "\nold = " + quote(e.Old) + "\nnew = " + quote(e.New) + "\n"
	}
	return text
}

// quote spells a TOML string: code of whole lines as it stands, and anything else with escapes.
func quote(s string) string {
	special := func(r rune) bool { return r < ' ' || r == 0x7f || r == 0xfeff }
	needsEscape := strings.ContainsFunc(s, func(r rune) bool { return special(r) && r != '\n' && r != '\t' })
	if strings.HasSuffix(s, "\n") && !strings.Contains(s, "'''") && !needsEscape {
		return "'''\n" + s + "'''"
	}
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\' || r == '\n' || r == '\r' || r == '\t':
			b.WriteString(strconv.Quote(string(r))[1:3])
		case special(r):
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
