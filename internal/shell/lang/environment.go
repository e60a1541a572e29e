package lang

import (
	"strings"

	"bailiff/internal/sys/words"
)

// This file follows a program's environment: the paths in it, and the settings that a dotenv library puts there.

// Environment is the File of a [Source] that is the variables which the program inherits.
const Environment = "/proc/self/environ"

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

// fromEnvironment returns the value of a name such as process.env or process.env.HOME, as far as it is known.
func (r *reader) fromEnvironment(name string) (v value) {
	if variable, ok := strings.CutPrefix(name, "process.env."); ok && !strings.Contains(variable, ".") {
		return r.variable(variable)
	}
	if environments.Has(name) {
		v.holds = r.origins("")
	}
	return v
}

// origins returns where one variable may come from, or with no name all of them.
func (r *reader) origins(name string) []Source {
	if r.loaded == "" {
		return []Source{{Environment, name}}
	}
	return []Source{{r.loaded, name}, {Environment, name}}
}

// variable returns what is known of one variable of the environment.
func (r *reader) variable(name string) (v value) {
	if path := r.PathIn(name); path != "" {
		return one(path)
	}
	if name != "" {
		v.holds = r.origins(name)
	}
	return v
}

func getsVariable(c call) bool {
	return c.name == "getenv" || listed("get fetch", c.name) && environments.Has(c.receiver.name)
}

// picked returns what is left of the files that a value holds once one key is taken from it: settings["token"].
func picked(v value, key string) (part value) {
	for _, source := range v.holds {
		part.holds = append(part.holds, Source{source.File, key})
	}
	return part
}
