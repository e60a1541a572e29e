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
		return fmt.Errorf("%s:%d: %w", name, line, err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
