package protect

import (
	"strconv"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/shell"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
)

// This file tells an agent how to get on with a file that it may not see whole.

const showingAdvice = "Its values must not enter this conversation. You can still use it (`source FILE`, `--env-file`, `ssh -i`), " +
	"add to it with `>>`, or leave it out of a search."

// maxStretches bounds the runs of lines that the advice spells out.
const maxStretches = 24

// A stretch is neighbouring lines of a file, counted from 1, that are hidden in the same way.
type stretch struct {
	first, last int
	hide        string // the sed command that hides their credentials; empty if they have none
}

const (
	hideValue = `s/([=:]).*/\1[masked]/`
	hideLine  = `s/.*/[masked]/`
)

func (s stretch) join(separator string) string {
	if s.first == s.last {
		return strconv.Itoa(s.first)
	}
	return strconv.Itoa(s.first) + separator + strconv.Itoa(s.last)
}

// adviceOnShowing names the command that shows the rest of the file, and the lines that a read tool may show.
func (c *checker) adviceOnShowing(r shell.Read, path string) string {
	if c.Past || secret.FileKind(path) == secret.KeyFile {
		return showingAdvice
	}
	stretches := stretchesOf(path, c.textAt(path, r.Revision))
	if r.Revision != "" || len(stretches) > maxStretches {
		return showingAdvice + " `cut -d= -f1 FILE` lists its names."
	}
	var script, safe []string
	for _, s := range stretches {
		if s.hide == "" {
			safe = append(safe, s.join("-"))
		} else {
			script = append(script, s.join(",")+s.hide)
		}
	}
	advice := showingAdvice
	if c.Call.Dialect != launcher.PowerShell {
		advice += " To see it with the credentials masked, run `sed -E '" + strings.Join(script, ";") + "' " + shell.Show(plain.ShellWord(path)) + "`."
	}
	if len(safe) > 0 {
		advice += " To edit it, use `sed -i`, or first give your read tool a range within these lines: " + strings.Join(safe, ", ") + "."
	}
	return advice
}

// stretchesOf divides a file into the lines that may hold a credential and those that do not. Where it is in doubt, a line is hidden.
func stretchesOf(path, text string) (all []stretch) {
	credentials := secret.InFile(path, text)
	number := 0
	for line := range strings.Lines(text) {
		number++
		hide := hiding(line, credentials)
		if last := len(all) - 1; last >= 0 && all[last].hide == hide {
			all[last].last = number
			continue
		}
		all = append(all, stretch{number, number, hide})
		if len(all) > maxStretches {
			break
		}
	}
	return all
}

func hiding(line string, credentials []string) string {
	mayHoldOne := func(text string) bool { return containsAny(text, credentials) || secret.MayHold(text) }
	name := line[:strings.IndexAny(line+"=", "=:")]
	switch {
	case !mayHoldOne(line):
		return ""
	case mayHoldOne(name) || mayHoldOne(strings.TrimSpace(line[:min(len(name)+2, len(line))])): // the second is a token that ends in ==
		return hideLine
	}
	return hideValue
}
