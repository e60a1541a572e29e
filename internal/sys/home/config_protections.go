package home

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/words"
)

// ProtectionNames are the built-in protections that can be switched off.
const ProtectionNames words.Set = "files remotes data infrastructure showing-secrets sending-secrets committing-secrets"

// ProtectionsConfig is the [protections] section.
type ProtectionsConfig struct {
	Off      []string             `toml:"off"` // everywhere
	Projects []ProjectProtections `toml:"project"`
}

// ProjectProtections is one [[protections.project]] row.
type ProjectProtections struct {
	Path string   `toml:"path"` // a project, or a folder of projects; it may start with ~
	Off  []string `toml:"off"`
}

// ProtectionOff reports whether the user has switched a protection off for the project at a path that has no links in it.
func (h Home) ProtectionOff(c Config, name, project string) bool {
	return slices.Contains(c.Protections.Off, name) || slices.ContainsFunc(c.Protections.Projects, func(p ProjectProtections) bool {
		path := filepath.Clean(p.Path)
		if rest, inHome := files.Below("~", path); inHome {
			path = filepath.Join(h.User(), rest)
		}
		return slices.Contains(p.Off, name) && filepath.IsAbs(path) && files.Inside(files.Real(path), project)
	})
}

// check names the first mistake in the section, which would leave a protection on that the user takes to be off.
func (c ProtectionsConfig) check(file string) error {
	names := c.Off
	for _, p := range c.Projects {
		if _, inHome := files.Below("~", p.Path); !inHome && !filepath.IsAbs(p.Path) {
			return fmt.Errorf("%s: under [[protections.project]], the path %q must be absolute or start with ~/", file, p.Path)
		}
		names = slices.Concat(names, p.Off)
	}
	for _, name := range names {
		if !ProtectionNames.Has(name) {
			return fmt.Errorf("%s: there is no protection %q: they are %s", file, name, strings.ReplaceAll(string(ProtectionNames), " ", ", "))
		}
	}
	return nil
}
