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

// dropMistakes takes out what can switch nothing off, and names one such mistake: the user takes that protection to be off.
func (c *ProtectionsConfig) dropMistakes() (err error) {
	isUnknown := func(name string) bool {
		if ProtectionNames.Has(name) {
			return false
		}
		err = fmt.Errorf("there is no protection %q: they are %s", name, strings.ReplaceAll(string(ProtectionNames), " ", ", "))
		return true
	}
	c.Off = slices.DeleteFunc(c.Off, isUnknown)
	for i, p := range c.Projects {
		c.Projects[i].Off = slices.DeleteFunc(p.Off, isUnknown)
		_, inHome := files.Below("~", p.Path)
		if !inHome && !filepath.IsAbs(p.Path) || strings.Contains(p.Path, "*") {
			err = fmt.Errorf("under [[protections.project]], the path %q must be one folder, and absolute or start with ~/", p.Path)
			c.Projects[i].Off = nil
		}
	}
	return err
}
