package git

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Ignore answers for the work tree's .gitignore files and its info/exclude,
// reading each once. It does not know the user's own excludes file.
type Ignore struct {
	repo  Repo
	rules map[string][]ignoreRule // by folder
}

type ignoreRule struct {
	pattern                    string
	negated, folders, anchored bool
}

// Ignore returns the work tree's ignore rules.
func (r Repo) Ignore() *Ignore { return &Ignore{repo: r, rules: map[string][]ignoreRule{}} }

// Match reports whether git ignores name, a path from the top of the work
// tree with slashes. A folder's name ends in a slash.
func (g *Ignore) Match(name string) bool {
	for i, c := range name {
		if c == '/' && g.decide(name[:i], true) {
			return true
		}
	}
	return !strings.HasSuffix(name, "/") && g.decide(name, false)
}

// decide finds the last rule, in the nearest file, that speaks of name itself.
func (g *Ignore) decide(name string, folder bool) bool {
	for end := len(name); end > 0; {
		end = strings.LastIndexByte(name[:end], '/')
		rules := g.in(name[:max(end, 0)])
		for i := len(rules) - 1; i >= 0; i-- {
			rule, subject := rules[i], name[end+1:]
			if !rule.anchored {
				subject = path.Base(subject)
			}
			if (folder || !rule.folders) && doublestar.MatchUnvalidated(rule.pattern, subject) {
				return !rule.negated
			}
		}
	}
	return false
}

func (g *Ignore) in(dir string) []ignoreRule {
	rules, ok := g.rules[dir]
	if !ok {
		lines := strings.TrimPrefix(text(filepath.Join(g.repo.Root, dir, ".gitignore")), "\ufeff")
		if dir == "" {
			lines = text(filepath.Join(g.repo.Common, "info", "exclude")) + "\n" + lines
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
