package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

// This file writes what other people will read: a project's hooks, and an administrator's. No manifest
// is kept of them, since whoever removes them may be on another machine.

// ProjectRoot is the top of the repository that the current folder is in, or else that folder.
func (m *Machine) ProjectRoot() string {
	if repo, ok := git.Find(m.Project); ok {
		return repo.Root
	}
	return m.Project
}

// PlanProject returns what would register the launchers' hooks in the project's own files, or with remove take them out.
func (m *Machine) PlanProject(specs []*launcher.Spec, remove bool) (Plan, error) {
	root := files.Resolve(m.ProjectRoot())
	if root == files.Resolve(m.Home.User()) {
		return nil, errors.New("this is your home folder, whose settings are your own: run this in a project")
	}
	var plan Plan
	for _, spec := range specs {
		e := hooksEdit(filepath.Join(root, filepath.FromSlash(spec.ProjectHooks)), spec.InProject(), "")
		changes := planPublic(e, remove)
		if len(changes) > 0 && !files.Inside(root, files.Resolve(e.path)) {
			changes[0].Failed = "it is a link to a place outside the project"
		}
		plan = append(plan, changes...)
	}
	return plan, nil
}

// PluginHooks is the text of the file in which our plugin for a launcher registers its hooks.
func PluginHooks(spec *launcher.Spec) (string, error) { return register(spec.InPlugin(), "", "", "") }

// hooksEdit registers the program in a file that is not a profile's.
func hooksEdit(path string, spec *launcher.Spec, program string) edit {
	return edit{
		path: path, adds: "add Bailiff's hooks", takes: "remove Bailiff's hooks",
		add:    func(text string) (string, error) { return register(spec, program, "", text) },
		remove: func(text string) (string, error) { return unregister(spec, spec.IsOurs, "", text) },
	}
}

// wholeFile is the edit of a file that is ours alone.
func wholeFile(path, what, text string) edit {
	return edit{
		path: path, adds: "install " + what, takes: "remove " + what,
		add:    func(string) (string, error) { return text, nil },
		remove: func(string) (string, error) { return "", nil },
	}
}

// planPublic plans one edit, or its removal, to a file that everyone may read.
func planPublic(e edit, remove bool) Plan {
	if remove {
		e.add, e.adds = e.remove, e.takes
	}
	change := Change{Path: e.path, What: e.adds, apply: func(context.Context) error {
		f, text, err := edited(e) // afresh, since time has passed
		if rest := strings.TrimSpace(text); err == nil && (rest == "" || rest == "{}") {
			return os.Remove(f.real)
		} else if err != nil {
			return err
		}
		if !f.exists {
			f.mode = 0o644
		}
		return writePublic(f.real, []byte(text), f.mode)
	}}
	if f, text, err := edited(e); err != nil {
		change.Failed = err.Error()
	} else if text == f.text {
		return nil
	}
	return Plan{change}
}

// writePublic writes a file, making its folders open to everyone whatever the umask.
func writePublic(path string, data []byte, mode fs.FileMode) error {
	missing := (&file{real: path}).missingFolders()
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	for _, dir := range missing {
		if err == nil {
			err = os.Chmod(dir, 0o755)
		}
	}
	if err == nil {
		err = files.Write(path, data, mode)
	}
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("you may not write in %s", filepath.Dir(path))
	}
	return err
}

// Specs returns the launchers that the profiles belong to, once each.
func Specs(profiles []launcher.Profile) (specs []*launcher.Spec) {
	for i, p := range profiles {
		if i == 0 || profiles[i-1].Launcher != p.Launcher {
			specs = append(specs, adapters.For(p.Launcher))
		}
	}
	return specs
}
