package setup

import (
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/home"
)

// silencers lists everything in settings that keeps a profile from running our
// hooks in the current folder. A launcher reports none of these.
func (m *Machine) silencers(p launcher.Profile) []Finding {
	found := m.silencersButTrust(p)
	if why, fix, _ := strings.Cut(m.Untrusted(p), ": "); why != "" && len(found) == 0 {
		found = append(found, problem(why, fix))
	}
	return found
}

// silencersButTrust is silencers, without asking whether the operator has trusted the hooks in the launcher.
func (m *Machine) silencersButTrust(p launcher.Profile) (found []Finding) {
	spec := adapters.For(p.Launcher)
	add := func(path, why, fix string) {
		if why != "" {
			found = append(found, m.finding(launcher.Obstacle{Path: path, Why: why, Fix: fix}))
		}
	}
	hooksFile := p.Path(spec.HooksFile)
	text := launcher.ReadText(hooksFile)
	if _, err := spec.Registered(text, m.Home.Bin(home.HookProgram)); err != nil {
		add(hooksFile, err.Error(), "mend the file, then run `bailiff init`")
	} else if why := m.unwired(p); why != spec.SwitchesOff(hooksFile, text) {
		add(hooksFile, why, "run `bailiff init`")
	}
	for _, path := range m.settingsFiles(p) {
		add(path, spec.SwitchesOff(path, launcher.ReadText(path)), "take that setting out")
	}
	return append(found, m.obstacles(p, false)...)
}

// obstacles lists what the launcher's adapter finds: either in the user's shell, or everywhere else.
func (m *Machine) obstacles(p launcher.Profile, inShell bool) (found []Finding) {
	for _, o := range adapters.For(p.Launcher).Obstacles(m.site(), p) {
		if o.Shell == inShell {
			found = append(found, m.finding(o))
		}
	}
	return found
}

func (m *Machine) finding(o launcher.Obstacle) Finding {
	if o.Path != "" {
		o.Why = m.Short(o.Path) + ": " + o.Why
	}
	if o.Sometimes {
		return warning(o.Why, o.Fix)
	}
	return problem(o.Why, o.Fix)
}

// settingsFiles lists, once each, the files whose settings apply in the current folder.
func (m *Machine) settingsFiles(p launcher.Profile) (paths []string) {
	spec := adapters.For(p.Launcher)
	for _, name := range spec.Settings {
		paths = append(paths, p.Path(name))
	}
	repo, inRepo := git.Find(m.Project)
	for dir := m.Project; ; dir = filepath.Dir(dir) {
		for _, name := range spec.ProjectSettings {
			if path := filepath.Join(dir, filepath.FromSlash(name)); !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
		if !inRepo || files.Resolve(dir) == files.Resolve(repo.Root) || dir == filepath.Dir(dir) {
			return append(paths, spec.SystemSettings(m.site())...)
		}
	}
}

// Untrusted says what the operator must still do inside the launcher before it
// runs our hooks; empty if nothing. For some launchers that depends on the current folder.
func (m *Machine) Untrusted(p launcher.Profile) string {
	return adapters.For(p.Launcher).Untrusted(m.site(), p)
}

// site is the machine as an adapter sees it.
func (m *Machine) site() launcher.Machine {
	return launcher.Machine{User: m.Home.User(), Project: m.Project, Program: m.Home.Bin(home.HookProgram), Getenv: m.Getenv}
}
