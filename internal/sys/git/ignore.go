package git

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Ignore answers for the work tree's .gitignore files and its info/exclude,
// reading each once. It knows the user's own excludes file only through [Repo.IgnoreWith].
type Ignore struct {
	repo  Repo
	user  string                  // the path of the user's excludes file
	rules map[string][]ignoreRule // by folder
}

type ignoreRule struct {
	pattern                    string
	negated, folders, anchored bool
}

// Ignore returns the work tree's ignore rules.
func (r Repo) Ignore() *Ignore { return &Ignore{repo: r, rules: map[string][]ignoreRule{}} }

// IgnoreWith is Ignore with the user's own excludes file.
func (r Repo) IgnoreWith(excludes string) *Ignore {
	g := r.Ignore()
	g.user = excludes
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

// matches takes a path from the folder of the rule's own file.
func (r ignoreRule) matches(name string, folder bool) bool {
	if !r.anchored {
		name = path.Base(name)
	}
	return (folder || !r.folders) && doublestar.MatchUnvalidated(r.pattern, name)
}

func (g *Ignore) in(dir string) []ignoreRule {
	rules, ok := g.rules[dir]
	if !ok {
		lines := strings.TrimPrefix(text(filepath.Join(g.repo.Root, dir, ".gitignore")), "\ufeff")
		if dir == "" {
			lines = text(filepath.Join(g.repo.Common, "info", "exclude")) + "\n" + lines
		}
		if dir == "" && g.user != "" {
			lines = text(g.user) + "\n" + lines
		}
		rules = parseIgnore(lines)
		g.rules[dir] = rules
	}
	return rules
}

func parseIgnore(lines string) []ignoreRule {
	var rules []ignoreRule
	for line := range strings.Lines(lines) {
		line = strings.TrimRight(line, " \r\n")
		if line == "" || line[0] == '#' {
			continue
		}
		var rule ignoreRule
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.folders = strings.CutSuffix(line, "/")
		rule.anchored = strings.Contains(line, "/")
		if strings.HasSuffix(line, "/**") {
			line += "/*" // what is inside, and not the folder itself
		}
		rule.pattern = strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(line, "/"), "{", `\{`), "}", `\}`)
		rules = append(rules, rule)
	}
	return rules
}
