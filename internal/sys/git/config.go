package git

import (
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxIncludes bounds the files that one configuration is read from.
const maxIncludes = 32

// Setting is one line of configuration. In Key the section and the name are in
// lower case, and the subsection is as written: "branch.Topic.pushremote".
type Setting struct{ Key, Value string }

// Config is git's configuration, in the order read: the last value counts.
type Config []Setting

// Config reads the user's configuration, unless home is empty, and then the
// repository's, with the files that they include. The zero Repo has only the user's.
func (r Repo) Config(home string) Config {
	reader := configReader{repo: r, home: home}
	if home != "" && runtime.GOOS == "windows" {
		// Git for Windows keeps core.autocrlf beside itself, wherever it was installed.
		for _, dir := range [...]string{home + `\scoop\apps\git\current`, home + `\AppData\Local\Programs\Git`, `C:\Program Files\Git`} {
			reader.read(dir + `\etc\gitconfig`)
		}
	}
	if home != "" {
		reader.read(filepath.Join(home, ".config", "git", "config"))
		reader.read(filepath.Join(home, ".gitconfig"))
	}
	if r.Common != "" {
		reader.read(filepath.Join(r.Common, "config"))
		if reader.config.Get("extensions.worktreeconfig") == "true" {
			reader.read(filepath.Join(r.Dir, "config.worktree"))
		}
	}
	return reader.config
}

// Key returns a setting's name as typed in the form that Config keeps it in.
func Key(name string) string {
	first, last := strings.IndexByte(name, '.'), strings.LastIndexByte(name, '.')
	if first < 0 {
		return strings.ToLower(name)
	}
	return strings.ToLower(name[:first]) + name[first:last] + strings.ToLower(name[last:])
}

// Get returns the value of key, or "".
func (c Config) Get(key string) string {
	for i := len(c) - 1; i >= 0; i-- {
		if c[i].Key == key {
			return c[i].Value
		}
	}
	return ""
}

// All returns every value of key.
func (c Config) All(key string) []string {
	var values []string
	for _, s := range c {
		if s.Key == key {
			values = append(values, s.Value)
		}
	}
	return values
}

type configReader struct {
	repo   Repo
	home   string
	files  int
	config Config
}

func (c *configReader) read(file string) {
	c.files++
	if c.files <= maxIncludes {
		c.parse(typed(file), filepath.Dir(file))
	}
}

func (c *configReader) parse(s, dir string) {
	section := ""
	for s = strings.TrimSpace(s); s != ""; s = strings.TrimSpace(s) {
		switch s[0] {
		case '#', ';':
			_, s, _ = strings.Cut(s, "\n")
		case '[':
			var header string
			header, s, _ = strings.Cut(s[1:], "]")
			name, sub, quoted := strings.Cut(header, `"`)
			section = strings.ToLower(strings.TrimSpace(name))
			if quoted {
				sub, _ = configValue(`"` + sub)
				section += "." + sub
			}
		default:
			end := strings.IndexAny(s, "=\n")
			if end < 0 {
				end = len(s)
			}
			key, value := section+"."+strings.ToLower(strings.TrimSpace(s[:end])), "true"
			s = s[end:]
			if strings.HasPrefix(s, "=") {
				value, s = configValue(s[1:])
			}
			c.config = append(c.config, Setting{key, value})
			if c.includes(key, dir) {
				c.read(c.path(value, dir))
			}
		}
	}
}

// configValue reads a value up to the end of its line, and returns what follows.
func configValue(s string) (value, rest string) {
	var b []byte
	quoted, solid := false, 0 // solid is the length without trailing space
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\n' || !quoted && (c == '#' || c == ';'):
			_, rest, _ = strings.Cut(s[i:], "\n")
			return string(b[:solid]), rest
		case c == '"':
			quoted = !quoted
		case c == '\\' && i+1 < len(s):
			i++
			switch s[i] {
			case '\r':
				i++
			case '\n':
			case 'n':
				b = append(b, '\n')
			case 't':
				b = append(b, '\t')
			default:
				b = append(b, s[i])
			}
			solid = len(b)
		case !quoted && (c == ' ' || c == '\t' || c == '\r'):
			if len(b) > 0 {
				b = append(b, ' ')
			}
		default:
			b = append(b, c)
			solid = len(b)
		}
	}
	return string(b[:solid]), ""
}

// includes reports whether key names a file that applies to this repository.
func (c *configReader) includes(key, dir string) bool {
	condition, ok := strings.CutPrefix(key, "includeif.")
	if !ok || !strings.HasSuffix(key, ".path") || c.repo.Dir == "" {
		return key == "include.path"
	}
	kind, pattern, _ := strings.Cut(strings.TrimSuffix(condition, ".path"), ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	if kind == "onbranch" {
		return doublestar.MatchUnvalidated(pattern, c.repo.Branch())
	}
	if strings.HasPrefix(pattern, "~/") || strings.HasPrefix(pattern, "./") {
		pattern = filepath.ToSlash(c.path(pattern, dir))
	} else if !filepath.IsAbs(pattern) {
		pattern = "**/" + pattern
	}
	own := filepath.ToSlash(c.repo.Dir)
	if kind == "gitdir/i" {
		kind, pattern, own = "gitdir", strings.ToLower(pattern), strings.ToLower(own)
	}
	return kind == "gitdir" && doublestar.MatchUnvalidated(pattern, own)
}

func (c *configReader) path(value, dir string) string {
	if rest, ok := strings.CutPrefix(value, "~/"); ok {
		return filepath.Join(c.home, rest)
	}
	if filepath.IsAbs(value) {
		return value
	}
	return filepath.Join(dir, value)
}
