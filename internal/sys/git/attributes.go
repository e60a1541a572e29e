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
	rules    map[string][]attributeRule // by folder
}

type attributeRule struct {
	ignoreRule
	attributes []string
}

// Attributes returns the work tree's attributes, given its configuration and the path of the user's own file.
func (r Repo) Attributes(config Config, user string) *Attributes {
	return &Attributes{repo: r, user: user, autoCRLF: config.AutoCRLF(), rules: map[string][]attributeRule{}}
}

// AutoCRLF reports whether git converts the line ends of every text file.
func (c Config) AutoCRLF() bool {
	value := c.Get("core.autocrlf")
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
	isText, filter := a.autoCRLF, Verbatim
	apply := func(dir, rest string) {
		for _, rule := range a.in(dir) {
			if rule.matches(rest, false) {
				isText, filter = rule.apply(isText, filter)
			}
		}
	}
	apply("", name)
	for i := range len(name) {
		if name[i] == '/' {
			apply(name[:i], name[i+1:])
		}
	}
	if isText {
		return max(filter, LineEnds)
	}
	return filter
}

func (r attributeRule) apply(isText bool, filter Conversion) (bool, Conversion) {
	for _, attribute := range r.attributes {
		switch name, value, _ := strings.Cut(attribute, "="); {
		case name == "text" || name == "eol" || name == "crlf":
			isText = true
		case name == "-text" || name == "binary":
			isText = false
		case name == "filter" && value == "lfs":
			filter = LFS
		case name == "filter" || name == "ident" || name == "working-tree-encoding":
			filter = Filtered
		}
	}
	return isText, filter
}

func (a *Attributes) in(dir string) []attributeRule {
	rules, ok := a.rules[dir]
	if ok {
		return rules
	}
	lines := text(filepath.Join(a.repo.Root, dir, ".gitattributes"))
	if dir == "" {
		lines = text(a.user) + "\n" + lines + "\n" + text(filepath.Join(a.repo.Common, "info", "attributes"))
	}
	for line := range strings.Lines(lines) {
		fields := strings.Fields(line)
		if len(fields) < 2 {
			continue
		}
		// A macro or a quoted pattern is taken to cover every file, which only costs a read of each.
		if strings.HasPrefix(fields[0], "[attr]") || fields[0][0] == '"' {
			if isText, filter := (attributeRule{attributes: fields}).apply(false, Verbatim); !isText && filter == Verbatim {
				continue
			}
			fields = []string{"*", "ident"}
		}
		for _, pattern := range parseIgnore(fields[0]) {
			rules = append(rules, attributeRule{pattern, fields[1:]})
		}
	}
	a.rules[dir] = rules
	return rules
}
