// Package chosen remembers how loose the user last chose Bailiff to be. A call that cannot be
// seen into can edit the settings just as the user can, and then only this record tells the two apart.
package chosen

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"bailiff/internal/policy/book"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
)

// file lists the allowances that the user has chosen, one on a line.
const file = "chosen-settings"

// An Allowance is one way in which the settings let more happen than they might.
// It is the name of a setting, a colon, and a sentence for the user.
type Allowance string

// The settings that a command of the user's changes.
const (
	Observe = "observe"
	Pause   = "pause"
	Floor   = "floor"
	Ignored = "ignored"
)

func (a Allowance) setting() string {
	setting, _, _ := strings.Cut(string(a), ": ")
	return setting
}

// Sentence says what it allows.
func (a Allowance) Sentence() string { return strings.TrimPrefix(string(a), a.setting()+": ") }

// InConfig returns the allowances of config.toml that are not there by default. It reads nothing.
func InConfig(c home.Config) (all []Allowance) {
	for _, setting := range [...]struct {
		loose bool
		means Allowance
	}{
		{c.Wall.Observe, Observe + ": it only observes, and stops nothing"},
		{!home.On(c.Undo.Save), "undo: it saves nothing for undo"},
		{!home.On(c.Overlap.Jobs), "overlap: it lets sessions repeat each other's jobs"},
		{!home.On(c.Overlap.Work), "overlap: it does not notice when sessions' work meets"},
		{!home.On(c.Apps.Guard), "apps: it does not guard applications"},
		{c.Runner.Drafting, "runner: it may send session records to a model"},
	} {
		if setting.loose {
			all = append(all, setting.means)
		}
	}
	for _, name := range c.Protections.Off {
		all = append(all, Allowance("protections: the "+name+" protection is off"))
	}
	for _, project := range c.Protections.Projects {
		for _, name := range project.Off {
			all = append(all, Allowance("protections: the "+name+" protection is off in "+strings.Join(strings.Fields(project.Path), " ")))
		}
	}
	return all
}

// elsewhere returns the other allowances: the defaults that can be tightened, and what commands keep in files of their own.
func elsewhere(h home.Home, c home.Config, now time.Time) (all []Allowance) {
	if !c.Overlap.Strict {
		all = append(all, "overlap: it no longer stops every overlap")
	}
	if !book.Enforced(h) {
		all = append(all, Floor+": it only records publishing that has no standing permission")
	}
	if until, paused := h.Paused(now); paused {
		all = append(all, Allowance(Pause+": it is paused until "+until.UTC().Format("2006-01-02 15:04 UTC")))
	}
	for _, id := range book.IgnoredRules(h) {
		all = append(all, Allowance(Ignored+": it sets aside the rule "+id))
	}
	return all
}

// Unchosen returns the allowances that the user has not chosen. A tighter setting
// needs no confirming: it becomes the choice, so that going back from it is noticed.
func Unchosen(h home.Home, c home.Config, now time.Time) []Allowance {
	others := elsewhere(h, c, now)
	current := append(InConfig(c), others...)
	chosen, err := load(h)
	if errors.Is(err, fs.ErrNotExist) {
		chosen = others // an earlier release kept no record
	}
	kept := slices.DeleteFunc(slices.Clone(chosen), func(a Allowance) bool { return !slices.Contains(current, a) })
	// What a mistake in the file has tightened is no choice of the user's.
	if !c.Mistaken && (len(kept) < len(chosen) || errors.Is(err, fs.ErrNotExist)) {
		_ = save(h, kept) // the next session tries again
	}
	return slices.DeleteFunc(current, func(a Allowance) bool { return slices.Contains(kept, a) })
}

// Confirm records that the user has chosen the named settings as they now are, or with no names all of them.
func Confirm(h home.Home, now time.Time, settings ...string) error {
	c, err := h.Config()
	if err != nil && len(settings) == 0 {
		return err
	}
	unchosen := Unchosen(h, c, now)
	confirmed := slices.DeleteFunc(append(InConfig(c), elsewhere(h, c, now)...), func(a Allowance) bool {
		return len(settings) > 0 && !slices.Contains(settings, a.setting()) && slices.Contains(unchosen, a)
	})
	return errors.Join(save(h, confirmed), h.KeepGoodConfig(c))
}

// Begin is for `bailiff init`. The first time, it takes the settings as they are for the user's
// choice. An agent may run init too, so after that it confirms only what --observe has set.
func Begin(h home.Home, now time.Time, setObserve bool) error {
	switch {
	case !files.Lstat(h.Path(file)).Exists():
		return Confirm(h, now)
	case setObserve:
		return Confirm(h, now, Observe)
	}
	return nil
}

func load(h home.Home) (all []Allowance, _ error) {
	data, err := files.Read(h.Path(file), 1<<20)
	for line := range strings.Lines(string(data)) {
		all = append(all, Allowance(strings.TrimSuffix(line, "\n")))
	}
	return all, err
}

func save(h home.Home, all []Allowance) error {
	var text []byte
	for _, a := range all {
		text = append(append(text, a...), '\n')
	}
	return files.Replace(h.Path(file), text)
}
