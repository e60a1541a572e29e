package home

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/words"
)

// This file says which settings apply while config.toml has a mistake. The defaults will not do,
// because they would have Bailiff copy files, adopt updates and bring matters that the user has said no to.

// lastGoodFile is a copy of config.toml from when it last had no mistake.
const lastGoodFile = "config.last-good"

// KeepGoodConfig copies the file that c was read from, unless it has a mistake.
func (h Home) KeepGoodConfig(c Config) error {
	kept, _ := files.Read(h.Path(lastGoodFile), maxConfig) // if it cannot be read, it is written again
	switch {
	case c.Mistaken || string(kept) == c.text:
		return nil
	case c.text == "":
		return os.Remove(h.Path(lastGoodFile))
	}
	return files.Replace(h.Path(lastGoodFile), []byte(c.text))
}

// lastGoodConfig returns the settings from before the mistake, or the defaults if there were none.
func (h Home) lastGoodConfig() Config {
	data, err := files.Read(h.Path(lastGoodFile), maxConfig)
	c, mistake := ParseConfig(lastGoodFile, string(data))
	if mistake != nil || err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.Undo.Save = new(false) // it may have said so
	}
	return c
}

// despiteMistake returns the settings that apply when reading text gave c and a mistake.
func (h Home) despiteMistake(c Config, text string, mistake error) (Config, error) {
	last := h.lastGoodConfig()
	if c.Mistaken {
		c.fillFrom(last)
	} else {
		c = last
		mistake = fmt.Errorf("%w. Until that is mended, your earlier settings apply", mistake)
	}
	c.Mistaken = true
	// What the background does by itself can wait, so there is no need to guess what the file says of it.
	c.Clerk.ManualUpdates, c.Runner.Manual, c.Runner.Drafting = true, true, false
	c.Overlap.Strict = c.Overlap.Strict || mayAskForStrict(text)
	if On(c.Undo.Save) && mayForbidSaving(text) {
		c.Undo.Save = new(false)
		mistake = fmt.Errorf("%w. Nothing is saved for undo meanwhile", mistake)
	}
	return c, mistake
}

// fillFrom takes from last each guard and limit that c lacks, since a mistyped name looks like a setting that was taken out.
func (c *Config) fillFrom(last Config) {
	usual := DefaultUndo()
	c.Undo = UndoConfig{
		Save:      cmp.Or(c.Undo.Save, last.Undo.Save),
		KeepDays:  limitOr(c.Undo.KeepDays, usual.KeepDays, last.Undo.KeepDays),
		MaxMB:     limitOr(c.Undo.MaxMB, usual.MaxMB, last.Undo.MaxMB),
		MaxFileMB: limitOr(c.Undo.MaxFileMB, usual.MaxFileMB, last.Undo.MaxFileMB),
	}
	c.Overlap.Strict = c.Overlap.Strict || last.Overlap.Strict
	c.Runner.ComplaintsRoot = cmp.Or(c.Runner.ComplaintsRoot, last.Runner.ComplaintsRoot)
	c.Wall.Wrappers = append(c.Wall.Wrappers, last.Wall.Wrappers...)
	c.Wall.Tools = append(last.Wall.Tools, c.Wall.Tools...)
	c.Apps.Apps = append(last.Apps.Apps, c.Apps.Apps...)
}

// limitOr returns limit if the user has given one that makes sense, and otherwise the last one.
func limitOr[N int | int64](limit, usual, last N) N {
	if limit == usual || limit < 1 {
		return last
	}
	return limit
}

// mayForbidSaving reports whether the user may be trying to turn saving off: `save = False`, `save: no`, or `enabled = false` under [undo].
// A file of which nothing could be read may say anything.
func mayForbidSaving(text string) bool {
	const no words.Set = "false no off never none"
	for _, s := range looseSettings(text) {
		if s.name == "save" && s.value != "true" || s.section == "undo" && no.Has(s.value) {
			return true
		}
	}
	return text == ""
}

func mayAskForStrict(text string) bool {
	for _, s := range looseSettings(text) {
		if s.name == "strict" && s.value != "false" {
			return true
		}
	}
	return false
}

// A looseSetting is two neighbouring words of a file that is not good TOML, which may be a name and its value.
type looseSetting struct{ section, name, value string }

// looseSettings reads a file by its words alone, in lower case and without comments or punctuation.
func looseSettings(text string) (all []looseSetting) {
	section := ""
	isPunctuation := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '_' }
	for line := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		found := strings.FieldsFunc(line, isPunctuation)
		if len(found) > 0 && (strings.HasPrefix(strings.TrimSpace(line), "[") || found[0] == "undo") {
			section = found[0]
		}
		for i := 1; i < len(found); i++ {
			all = append(all, looseSetting{section, found[i-1], found[i]})
		}
	}
	return all
}
