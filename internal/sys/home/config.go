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

const (
	configVersion = 1
	maxConfig     = 1 << 20 // bytes
)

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

	// Mistaken says that the file has a mistake, so that these are not quite the settings that the user means.
	Mistaken bool   `toml:"-"`
	text     string // the file
}

// Config reads the operator's settings. No file means the defaults. Along with an
// error it returns settings that do no more than the operator last chose.
func (h Home) Config() (Config, error) {
	data, err := files.Read(h.Path(ConfigFile), maxConfig)
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, nil
	} else if err != nil {
		return h.despiteMistake(Config{}, "", err)
	}
	text := files.Text(data)
	c, err := ParseConfig(h.Path(ConfigFile), text)
	if err != nil {
		return h.despiteMistake(c, text, err)
	}
	return c, nil
}

// ParseConfig reads the text of the settings file at path. With a setting it does not know, or one whose
// value makes no sense, it returns the others, marked as Mistaken, along with the error. With any other error it returns none.
func ParseConfig(path, text string) (Config, error) {
	c := Config{Undo: DefaultUndo(), text: text}
	err := files.Settings(path, text, &c)
	if c.Version > configVersion {
		return Config{}, &record.NewerError{What: path, Version: c.Version}
	}
	if err != nil && !errors.Is(err, files.ErrNoSetting) {
		return Config{}, err
	}
	mistake := cmp.Or(c.Protections.dropMistakes(), c.Undo.check(), c.Wall.check())
	if err == nil && mistake != nil {
		err = fmt.Errorf("%s: %w", path, mistake)
	}
	c.Mistaken = err != nil
	return c, err
}
