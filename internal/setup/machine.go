// Package setup puts Bailiff into a user's launchers, checks that it still
// works there, and takes it out again.
package setup

import (
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/rule"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
)

// Machine is the user's machine as a command finds it.
type Machine struct {
	Home    home.Home // may not exist yet
	Project string    // the current folder
	Now     time.Time
	Getenv  func(string) string

	manifest *manifest
}

// Open looks at the machine from the current folder.
func Open(h home.Home, now time.Time) (*Machine, error) {
	m := &Machine{Home: h, Now: now, Getenv: os.Getenv}
	m.Project, _ = os.Getwd() // a removed folder has no settings to look at
	var err error
	m.manifest, err = loadManifest(h)
	return m, err
}

// Short spells a path for a person.
func (m *Machine) Short(path string) string { return plain.Tilde(m.Home.User(), path) }

// candidates lists the launcher's profiles, whether or not it is installed.
func (m *Machine) candidates(spec *launcher.Spec) []launcher.Profile {
	all := spec.Profiles(m.Home.User(), m.Getenv)
	for _, w := range m.manifest.Profiles {
		if w.Launcher == spec.Name && !slices.Contains(all, w.Profile) && exists(w.Dir) && !m.anothers(w.Profile) {
			all = append(all, w.Profile)
		}
	}
	return all
}

// anothers reports whether the profile runs the hooks of another install, and none of ours.
// A copy of a home has the original's manifest, which names the original's profiles.
func (m *Machine) anothers(p launcher.Profile) bool {
	spec := adapters.For(p.Launcher)
	text := launcher.ReadText(p.Path(spec.HooksFile))
	rest, err := unwire(m.Home, spec, text)
	return err == nil && rest == text && strings.Contains(text, home.HookProgram)
}

// Profiles lists the profiles of the launchers named or, with none, of those that the machine has.
func (m *Machine) Profiles(names ...launcher.Name) (all []launcher.Profile) {
	for _, spec := range adapters.All {
		_, err := exec.LookPath(spec.Program)
		for i, p := range m.candidates(spec) {
			found := err == nil && i == 0 || inUse(p)
			if spec.OnRequest != "" {
				found = !m.manifest.since(p).IsZero() || found && len(m.sharedSources(p)) > 0
			}
			if slices.Contains(names, spec.Name) || len(names) == 0 && found {
				all = append(all, p)
			}
		}
	}
	return all
}

// inUse reports whether the profile's folder holds anything.
func inUse(p launcher.Profile) bool {
	entries, _ := os.ReadDir(p.Dir)
	return len(entries) > 0
}

// unwired says why the profile's own settings do not run our hooks; empty if they do.
func (m *Machine) unwired(p launcher.Profile) string {
	spec := adapters.For(p.Launcher)
	return spec.Unwired(launcher.ReadText(p.Path(spec.HooksFile)), m.Home.Bin(home.HookProgram))
}

// permissions reads the profile's instruction file.
func permissions(p launcher.Profile) rule.Permissions {
	path := p.Path(adapters.For(p.Launcher).Instructions)
	have, _ := rule.ReadPermissions(path, launcher.ReadText(path))
	return have
}

// Off says which of the profile's own files, or an administrator's, keeps our hooks from running, and how; empty if none does.
func (m *Machine) Off(p launcher.Profile) string {
	spec := adapters.For(p.Launcher)
	if why := m.unwired(p); why != "" {
		return m.Short(p.Path(spec.HooksFile)) + ": " + why
	}
	for _, name := range spec.Settings {
		if why := spec.SwitchesOff(name, launcher.ReadText(p.Path(name))); why != "" {
			return m.Short(p.Path(name)) + ": " + why
		}
	}
	for _, o := range spec.Obstacles(m.site(), p) {
		if o.Fix == launcher.AskAdministrator || o.Spares&launcher.FromPlugin != 0 {
			return m.finding(o).Text + "; " + o.Fix
		}
	}
	return ""
}

// Offer is the standing permission that suits the current project: to push to its owner's repositories.
func (m *Machine) Offer() (rule.Permission, bool) {
	repo, ok := git.Find(m.Project)
	if !ok {
		return rule.Permission{}, false
	}
	place := repo.Config(m.Home.User()).Place("origin")
	return rule.Permission{Act: "push", Place: path.Dir(place) + "/*"}, strings.Count(place, "/") >= 2 && place[0] != '/' && place[0] != '.'
}
