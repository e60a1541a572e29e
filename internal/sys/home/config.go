package home

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"bailiff/internal/sys/files"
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
	Undo    UndoConfig    `toml:"undo"`
	Apps    AppsConfig    `toml:"apps"`
	Runner  RunnerConfig  `toml:"runner"`
	Clerk   ClerkConfig   `toml:"clerk"`

	Protections ProtectionsConfig `toml:"protections"`
	Record      RecordConfig      `toml:"record"`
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
// does not know, or one whose value makes no sense, it returns the others along with the error.
func ParseConfig(path, text string) (Config, error) {
	c := Config{Undo: DefaultUndo()}
	err := files.Settings(path, text, &c)
	if c.Version > configVersion {
		return Config{}, &record.NewerError{What: path, Version: c.Version}
	}
	if err != nil && !errors.Is(err, files.ErrNoSetting) {
		return Config{}, fmt.Errorf("%w. Until that is mended, none of the file's settings applies", err)
	}
	mistake := cmp.Or(c.Protections.dropMistakes(), c.Undo.check(), c.Wall.check())
	if err == nil && mistake != nil {
		err = fmt.Errorf("%s: %w", path, mistake)
	}
	return c, err
}
