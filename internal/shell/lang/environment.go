package lang

import (
	"strings"

	"bailiff/internal/sys/words"
)

// This file follows the settings that a dotenv library puts into a program's environment.

const (
	environments words.Set = "process.env os.environ environ ENV"
	// usualSettings is the file that those libraries load unless they are told another.
	usualSettings = ".env"
)

// noteLoading notes the file that a call loads into the environment, if it does.
func (r *reader) noteLoading(c call) {
	loads := c.name == "load_dotenv" || c.name == "loadEnvFile" || c.name == "config" && c.receiver.name == "dotenv"
	if !loads {
		return
	}
	r.loaded = usualSettings
	if path := c.keyword("path dotenv_path"); path.texts != nil {
		r.loaded = path.text()
	} else if c.arg(0).texts != nil {
		r.loaded = c.arg(0).text()
	}
}

// fromEnvironment returns what a name such as process.env or process.env.TOKEN holds of the file that was loaded.
func (r *reader) fromEnvironment(name string) []Source {
	if r.loaded == "" {
		return nil
	}
	if environments.Has(name) {
		return []Source{{File: r.loaded}}
	}
	if setting, ok := strings.CutPrefix(name, "process.env."); ok && !strings.Contains(setting, ".") {
		return []Source{{r.loaded, setting}}
	}
	return nil
}

// setting returns what one named setting of the environment holds.
func (r *reader) setting(name string) []Source {
	if r.loaded == "" {
		return nil
	}
	return []Source{{r.loaded, name}}
}
