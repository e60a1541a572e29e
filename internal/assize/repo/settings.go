package repo

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"bailiff/internal/core/files"
)

// Settings reads a TOML file that a repository keeps. A key that into does not
// have is an error, since a mistyped one would silently loosen a rule.
func Settings(name string, data []byte, into any) error {
	err := toml.NewDecoder(strings.NewReader(files.Text(data))).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("%s, line %d: %s is not a setting", name, line, strings.Join(unknown.Errors[0].Key(), "."))
	} else if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("%s, line %d: %w", name, line, err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// Duration is a setting such as "90s". It is a struct so that a bare number is refused, not read as nanoseconds.
type Duration struct{ time.Duration }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(string(text)); err != nil || d.Duration <= 0 {
		return fmt.Errorf(`%s is not a length of time, such as "90s" or "30m"`, text)
	}
	return nil
}
