package files

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// ErrNoSetting is why [Settings] refuses a key. The keys that it knows have been read all the same.
var ErrNoSetting = errors.New("there is no setting")

// Settings reads the TOML text of the named file. A key that into does not
// have is an error, since a mistyped one would silently loosen a rule.
func Settings(name, text string, into any) error {
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("%s:%d: %w %q", name, line, ErrNoSetting, strings.Join(unknown.Errors[0].Key(), "."))
	} else if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("%s:%d: %s", name, line, explain(err.Error(), lineOf(text, line)))
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func lineOf(text string, number int) string {
	lines := strings.SplitN(text, "\n", number+1)
	return lines[min(max(number, 1), len(lines))-1]
}

// explain words the library's complaint about a line for whoever typed it. The library speaks of Go's types and of bytes.
func explain(complaint, line string) string {
	key, value, _ := strings.Cut(line, "=")
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	_, goType, isWrongType := strings.Cut(complaint, " of type ")
	switch {
	case isWrongType && value != "" && wanted(goType) != "":
		return fmt.Sprintf("%q must be %s", key, wanted(goType))
	case isWrongType:
	case strings.Contains(complaint, "escape"):
		return `a backslash starts an escape between double quotes: put a Windows path in single quotes, as in 'C:\src'`
	case strings.ContainsAny(line, "“”‘’"):
		return "the line has curly quotes, where TOML needs straight ones"
	case strings.Contains(line, "\u00a0"):
		return "the line has a no-break space, where TOML needs a plain one"
	case strings.Contains(complaint, "at start of value"), strings.Contains(complaint, "expected keyword"):
		return fmt.Sprintf("the value of %q cannot be read: text goes in quotes, and a switch is true or false", key)
	}
	return strings.TrimPrefix(complaint, "toml: ")
}

// wanted describes a value of a Go type, if it is a simple one.
func wanted(goType string) string {
	switch goType {
	case "bool":
		return "true or false, without quotes"
	case "int", "int64":
		return "a whole number, without quotes or a unit"
	case "float64":
		return "a number, without quotes or a unit"
	case "string":
		return "text in quotes"
	case "[]string":
		return `a list in brackets, such as ["a", "b"]`
	}
	return ""
}
