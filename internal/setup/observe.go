package setup

import (
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
)

func (m *Machine) planObserve(on bool) Plan {
	change := Change{Path: m.Home.Path(home.ConfigFile), What: "enforce the rules", vital: true}
	if on {
		change.What = "only observe: record what would be stopped, and stop nothing"
	}
	f, err := readFile(change.Path)
	var text string
	if err == nil {
		text, err = setObserve(f.text, on)
	}
	if err != nil {
		change.Failed = err.Error()
	} else if text == f.text {
		return nil
	}
	change.apply = func(context.Context) error { return f.write(text) }
	return Plan{change}
}

// setObserve edits config.toml as text, which keeps its comments, and parses the result to be sure.
func setObserve(text string, on bool) (string, error) {
	observes := func(text string) (bool, error) {
		config, err := home.ParseConfig(home.ConfigFile, files.Text([]byte(text)))
		return config.Wall.Observe, err
	}
	if now, err := observes(text); err != nil || now == on {
		return text, err
	}
	newline, value := newlineOf(text), strconv.FormatBool(on)
	setting := newline + "observe = " + value
	for _, try := range []string{
		regexp.MustCompile(`(?m)^([^#\n]*\bobserve["']?\s*=\s*)(?:true|false)`).ReplaceAllString(text, "${1}"+value),
		regexp.MustCompile(`(?m)^\x{feff}?[ \t]*\[[ \t]*wall[ \t]*\][^\r\n]*`).ReplaceAllString(text, "${0}"+setting),
		strings.TrimLeft(text+newline, "\r\n") + "[wall]" + setting + newline,
	} {
		if now, err := observes(try); err == nil && now == on {
			return try, nil
		}
	}
	return "", errors.New("it is laid out in a way that init cannot edit: set `observe = " + value + "` under [wall] yourself")
}
