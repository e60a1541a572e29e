package git

import (
	"path/filepath"
	"strings"
)

// Conversion is how the bytes of a file may differ between the work tree and git's copy.
type Conversion uint8

// The conversions, each harder to predict than the one before.
const (
	Verbatim Conversion = iota
	LineEnds            // CRLF in the work tree may be LF in git
	LFS                 // git holds a pointer to the content
	Filtered            // another filter, an encoding or $Id$
)

// Attributes answers for a work tree's .gitattributes files, reading each once.
type Attributes struct {
	repo     Repo
	user     string // the path of the user's attributes file
	autoCRLF bool
	fold     bool
	rules    map[string][]attributeRule // by folder
}

type attributeRule struct {
	pattern
	attributes []string
}

// Attributes returns the work tree's attributes, given its configuration and the path of the user's own file.
func (r Repo) Attributes(config Config, user string) *Attributes {
	return &Attributes{repo: r, user: user, autoCRLF: config.AutoCRLF(), fold: config.IgnoresCase(), rules: map[string][]attributeRule{}}
}

// AutoCRLF reports whether git converts the line ends of every text file.
func (c Config) AutoCRLF() bool { return c.isOn("core.autocrlf") }

func (c Config) isOn(key string) bool {
	value := c.Get(key)
	return value != "" && !IsFalse(value)
}

// IsFalse reports whether a setting's value is one of git's words for no.
func IsFalse(value string) bool {
	switch strings.ToLower(value) {
	case "false", "no", "off", "0":
		return true
	}
	return false
}

// Conversion returns how git may convert the file at name, a path from the top of the work tree.
func (a *Attributes) Conversion(name string) Conversion {
	var set converting
	apply := func(file, rest string) {
		for _, rule := range a.in(file) {
			if rule.matches(rest, false) {
				set.apply(rule.attributes)
			}
		}
	}
	apply(userFile, name)
	apply("", name)
	for i := range len(name) {
		if name[i] == '/' {
			apply(name[:i], name[i+1:])
		}
	}
	apply(infoFile, name)
	return set.conversion(a.autoCRLF)
}

// converting holds the attributes that bear on a file's bytes.
type converting struct {
	text, binary, eol, ident, encoded bool
	filter                            string
}

func (c *converting) apply(attributes []string) {
	for _, attribute := range attributes {
		spelled, value, _ := strings.Cut(attribute, "=")
		name := strings.TrimLeft(spelled, "-!")
		switch isSet := name == spelled; name {
		case "text", "crlf":
			c.text, c.binary = isSet, spelled[0] == '-'
		case "binary":
			c.binary = c.binary || isSet
		case "eol":
			c.eol = isSet
		case "ident":
			c.ident = isSet
		case "working-tree-encoding":
			c.encoded = isSet
		case "filter":
			c.filter = value
		}
	}
}

func (c converting) conversion(autoCRLF bool) Conversion {
	switch {
	case c.ident || c.encoded || c.filter != "" && c.filter != "lfs":
		return Filtered
	case c.filter == "lfs":
		return LFS
	case !c.binary && (c.text || c.eol || autoCRLF):
		return LineEnds
	}
	return Verbatim
}

// The two files that are in no folder of the work tree, by names that no folder has.
const userFile, infoFile = "/user", "/info"

// in returns the rules of a folder's file, or of one of those two.
func (a *Attributes) in(dir string) []attributeRule {
	rules, ok := a.rules[dir]
	if ok {
		return rules
	}
	file := filepath.Join(a.repo.Root, dir, ".gitattributes")
	switch dir {
	case userFile:
		file = a.user
	case infoFile:
		file = filepath.Join(a.repo.Common, "info", "attributes")
	}
	a.rules[dir] = parseAttributes(typed(file), a.fold)
	return a.rules[dir]
}

func parseAttributes(lines string, fold bool) (rules []attributeRule) {
	for line := range strings.Lines(lines) {
		fields := strings.Fields(line)
		if len(fields) < 2 || fields[0][0] == '#' || fields[0][0] == '!' {
			continue
		}
		// A macro or a quoted pattern is taken to cover every file, which only costs a read of each.
		if strings.HasPrefix(fields[0], "[attr]") || fields[0][0] == '"' {
			var set converting
			set.apply(fields[1:])
			if set.conversion(false) == Verbatim {
				continue
			}
			fields = []string{"*", "ident"}
		}
		rules = append(rules, attributeRule{parsePattern(fields[0], fold), fields[1:]})
	}
	return rules
}
