package home

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"bailiff/internal/core/files"
	"bailiff/record"
)

// ConfigFile is the operator's settings file within the home.
const ConfigFile = "config.toml"

const configVersion = 1

// Config is config.toml. The zero value of every setting is its default.
// State that programs write lives in files of its own, not here.
type Config struct {
	Version int           `toml:"version"`
	Wall    WallConfig    `toml:"wall"`
	Overlap OverlapConfig `toml:"overlap"`
	Apps    AppsConfig    `toml:"apps"`
	Runner  RunnerConfig  `toml:"runner"`
	Clerk   ClerkConfig   `toml:"clerk"`
}

// Config reads the operator's settings. No file means the defaults.
func (h Home) Config() (Config, error) {
	data, err := files.Read(h.Path(ConfigFile), 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, nil
	} else if err != nil {
		return Config{}, err
	}
	return ParseConfig(h.Path(ConfigFile), files.Text(data))
}

// ParseConfig reads the text of the settings file at path. With a setting it
// does not know, it returns the others along with the error.
func ParseConfig(path, text string) (Config, error) {
	var c Config
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&c)
	if c.Version > configVersion {
		return Config{}, &record.NewerError{What: path, Version: c.Version}
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return c, fmt.Errorf("%s:%d: there is no setting %q", path, line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return Config{}, fmt.Errorf("%s:%d: %w", path, line, err)
	} else if err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}
