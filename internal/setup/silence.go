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
	_, found := m.working(p, func(s source) []Finding { return m.silencersOf(p, s) })
	return found
}

// silencersButTrust is silencers, without asking whether the operator has trusted the hooks in the launcher.
func (m *Machine) silencersButTrust(p launcher.Profile) []Finding {
	_, found := m.working(p, func(s source) []Finding { return m.switchedOff(p, s) })
	return found
}

// silencersOf is silencers for one source.
func (m *Machine) silencersOf(p launcher.Profile, s source) []Finding {
	found := m.switchedOff(p, s)
	if why, fix, _ := strings.Cut(m.untrustedIn(p, s), ": "); why != "" && len(found) == 0 {
		found = append(found, problem(why, fix))
	}
	return found
}

// switchedOff is silencersButTrust for one source.
func (m *Machine) switchedOff(p launcher.Profile, s source) (found []Finding) {
	add := func(path, why, fix string) {
		if why != "" {
			found = append(found, m.finding(launcher.Obstacle{Path: path, Why: why, Fix: fix}))
		}
	}
	add(s.absent.Path, s.absent.Why, s.absent.Fix)
	settings := m.settingsFiles(p)
	if s.firm {
		settings = s.spec.SystemSettings(m.site())
	}
	text := launcher.ReadText(s.file)
	if _, err := s.spec.Registered(text, s.program); err != nil {
		add(s.file, err.Error(), "mend the file, then "+s.mend)
	} else if why := s.spec.Unwired(text, s.program); why != s.spec.SwitchesOff(s.file, text) || !slices.Contains(settings, s.file) {
		add(s.file, why, s.mend)
	}
	for _, path := range settings {
		add(path, s.spec.SwitchesOff(path, launcher.ReadText(path)), "take that setting out")
	}
	return append(found, m.obstacles(p, s.from, false)...)
}

// obstacles lists what the launcher's adapter finds against a source: either in the user's shell, or everywhere else.
func (m *Machine) obstacles(p launcher.Profile, from launcher.Source, inShell bool) (found []Finding) {
	for _, o := range adapters.For(p.Launcher).Obstacles(m.site(), p) {
		if o.Shell == inShell && o.Spares&from == 0 {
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
func (m *Machine) Untrusted(p launcher.Profile) (why string) {
	for _, s := range m.sources(p) {
		why = m.untrustedIn(p, s)
		if why == "" {
			break
		}
	}
	return why
}

func (m *Machine) untrustedIn(p launcher.Profile, s source) string {
	if s.from == launcher.FromManaged && !s.spec.TrustsFolders {
		return "" // an administrator's hooks need nobody's trust
	}
	site := m.site()
	site.Hooks, site.Wired = s.file, s.spec
	return s.spec.Untrusted(site, p)
}

// site is the machine as an adapter sees it.
func (m *Machine) site() launcher.Machine {
	return launcher.Machine{User: m.Home.User(), Project: m.Project, Program: m.Home.Bin(home.HookProgram), Getenv: m.Getenv}
}
