package agents

import (
	"net/http"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
)

// driver is how a test runs one real launcher. Each is in a file of its own.
type driver struct {
	// prepare points the launcher at the scripted model, and keeps it from all else.
	prepare func(a *Agent, url, key, tmp string)
	// serve answers a request as the model, and reports whether it was one for the model.
	serve func(a *Agent, w http.ResponseWriter, r *http.Request, body gjson.Result) bool
	// arguments are those of a headless run, which resumes a session if one is given.
	arguments func(prompt string, flags []string, session string) []string
	// flags let the agent use its tools unasked. With onlyEdits in their place it may only edit files.
	flags, onlyEdits []string
	// lastWords, if set, is what it prints at the end of a run that went well, after which it may not exit.
	lastWords string

	shell, background func(command string) call
	write             func(path, text string) call
	helper, await     call // await, if it is set, must follow helper
}

var drivers = map[launcher.Name]driver{}

func driverOf(name launcher.Name) driver {
	d, known := drivers[name]
	if !known {
		panic("package agents has no driver for " + name)
	}
	return d
}

// resume is the arguments that resume a session, or none for a new one.
func resume(word, session string) []string {
	if session == "" {
		return nil
	}
	return []string{word, session}
}
