package git

import (
	"path/filepath"
	"strings"
)

// Ignore answers for the work tree's .gitignore files and its info/exclude,
// reading each once. It knows the user's own excludes file only through [Repo.IgnoreWith].
type Ignore struct {
	repo  Repo
	user  string // the path of the user's excludes file
	fold  bool
	rules map[string][]pattern // by folder
}

// Ignore returns the work tree's ignore rules.
func (r Repo) Ignore() *Ignore { return &Ignore{repo: r, rules: map[string][]pattern{}} }

// IgnoreWith is Ignore with the work tree's configuration and the user's own excludes file.
func (r Repo) IgnoreWith(config Config, excludes string) *Ignore {
	g := r.Ignore()
	g.user, g.fold = excludes, config.IgnoresCase()
	return g
}

// UserFile returns the path of the user's "ignore" or "attributes" file, which the setting key can move.
func (c Config) UserFile(home, key, name string) string {
	if value := c.Get(key); value != "" {
		return (&configReader{home: home}).path(value, home)
	}
	return filepath.Join(home, ".config", "git", name)
}

// Match reports whether git ignores name, a path from the top of the work
// tree with slashes. A folder's name ends in a slash.
func (g *Ignore) Match(name string) bool {
	for i, c := range name {
		if c == '/' && g.Names(name[:i], true) {
			return true
		}
	}
	return !strings.HasSuffix(name, "/") && g.Names(name, false)
}

// Names is Match for a caller that knows that no folder above name is ignored.
// It finds the last rule, in the nearest file, that speaks of name itself.
func (g *Ignore) Names(name string, folder bool) bool {
	for end := len(name); end > 0; {
		end = strings.LastIndexByte(name[:end], '/')
		rules := g.in(name[:max(end, 0)])
		for i := len(rules) - 1; i >= 0; i-- {
			if rules[i].matches(name[end+1:], folder) {
				return !rules[i].negated
			}
		}
	}
	return false
}

func (g *Ignore) in(dir string) []pattern {
	rules, ok := g.rules[dir]
	if !ok {
		lines := typed(filepath.Join(g.repo.Root, dir, ".gitignore"))
		if dir == "" {
			lines = typed(filepath.Join(g.repo.Common, "info", "exclude")) + "\n" + lines
		}
		if dir == "" && g.user != "" {
			lines = typed(g.user) + "\n" + lines
		}
		rules = parseIgnore(lines, g.fold)
		g.rules[dir] = rules
	}
	return rules
}

func parseIgnore(lines string, fold bool) (rules []pattern) {
	for line := range strings.Lines(lines) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		trimmed := strings.TrimRight(line, " ")
		backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
		if backslashes%2 == 1 && trimmed != line { // the first of the spaces is meant
			trimmed += " "
		}
		if trimmed != "" && trimmed[0] != '#' {
			rules = append(rules, parsePattern(trimmed, fold))
		}
	}
	return rules
}
