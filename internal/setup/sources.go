package setup

import (
	"path/filepath"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
)

// source is one place that registers our hooks for a profile. One that works is enough.
type source struct {
	from    launcher.Source
	title   string         // for a person; empty for the profile's own settings
	spec    *launcher.Spec // whose handlers are those of this place
	file    string
	program string   // as the file names it
	staged  string   // where it really is, if a folder stands for /
	firm    bool     // only an administrator can switch these hooks off
	env     []string // what the launcher sets for these hooks
	mend    string   // what to do if they are damaged
	absent  launcher.Obstacle
}

// sources lists the places that register our hooks in the current folder, soundly or not.
// If there is none, it lists the profile's own settings, where they are missing.
func (m *Machine) sources(p launcher.Profile) []source {
	spec, shared := adapters.For(p.Launcher), m.sharedSources(p)
	own := source{from: launcher.FromUser, spec: spec, file: p.Path(spec.HooksFile), program: m.Home.Bin(home.HookProgram), mend: "run `bailiff init`"}
	if len(shared) > 0 && !strings.Contains(launcher.ReadText(own.file), home.HookProgram) {
		return shared
	}
	return append([]source{own}, shared...)
}

// sharedSources lists those that plain init did not write.
func (m *Machine) sharedSources(p launcher.Profile) (all []source) {
	spec, root := adapters.For(p.Launcher), m.Getenv(launcher.RootVariable)
	managed := source{
		from: launcher.FromManaged, title: "managed settings", spec: spec, file: managedFile(root, spec), program: managedHook(),
		staged: managedHome(root).Bin(home.HookProgram), firm: isFirm(root, spec.Managed), mend: launcher.AskAdministrator,
	}
	switch text := launcher.ReadText(managed.file); {
	case spec.Layout == launcher.Script && strings.Contains(text, scriptURL(spec)):
		managed.file = managedScript(root, spec)
		all = append(all, managed)
	case spec.Layout != launcher.Script && strings.Contains(text, home.HookProgram):
		all = append(all, managed)
	}
	if plugin := spec.Plugin(p, m.settingsFiles(p)); plugin.Hooks != "" {
		all = append(all, source{
			from: launcher.FromPlugin, title: "the plugin", spec: spec.InPlugin(), file: plugin.Hooks, env: plugin.Env, absent: plugin.Absent,
			mend: "update the plugin",
		})
	}
	file := filepath.Join(m.ProjectRoot(), filepath.FromSlash(spec.ProjectHooks))
	if strings.Contains(launcher.ReadText(file), launcher.SourceVariable) {
		all = append(all, source{
			from: launcher.FromProject, title: "the project's settings", spec: spec.InProject(), file: file, mend: "run `bailiff init --project`",
		})
	}
	return all
}

// isFirm reports whether a launcher's managed hooks are beyond the reach of users and projects.
func isFirm(root string, managed launcher.Managed) bool {
	if managed.Switch == "" {
		return managed.Firm
	}
	on, _ := hooksSwitch(launcher.ReadText(filepath.Join(managed.Folder(under(root)), managed.Switch)))
	return managed.Firm && on == true
}

// working returns the sources in which faults finds no problem, and what it does find: in
// those sources if there are any, and otherwise in them all.
func (m *Machine) working(p launcher.Profile, faults func(source) []Finding) (sound []source, found []Finding) {
	var inSound, inAll []Finding
	for _, s := range m.sources(p) {
		here := faults(s)
		inAll = appendNew(inAll, here)
		if !HasProblem(here) {
			sound, inSound = append(sound, s), appendNew(inSound, here)
		}
	}
	if len(sound) > 0 {
		return sound, inSound
	}
	return nil, inAll
}

// Shared names the places besides the user's own settings that register our hooks, for any launcher, in the current folder.
func (m *Machine) Shared() (paths []string) {
	for _, p := range m.Profiles() {
		for _, s := range m.sharedSources(p) {
			if s.absent.Why == "" {
				paths = appendNew(paths, []string{m.Short(files.Resolve(s.file))})
			}
		}
	}
	return paths
}

// GuardedWithoutInit reports whether a source other than the profile's own settings guards it in every project.
func (m *Machine) GuardedWithoutInit(p launcher.Profile) bool {
	for _, s := range m.sharedSources(p) {
		if s.from != launcher.FromProject && !HasProblem(m.silencersOf(p, s)) {
			return true
		}
	}
	return false
}
