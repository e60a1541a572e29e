package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"bailiff/internal/launcher/adapters"
	"bailiff/internal/rule"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/tree"
)

// removals each plan one part of an uninstall, in the order they are carried out. The home itself goes last.
var removals = []func(*Machine) Plan{
	(*Machine).planUnschedule,
	(*Machine).planRemoveClerk,
	(*Machine).planUnwire,
	(*Machine).planRemoveHookless,
	(*Machine).planRemoveLitter,
}

// PlanUninstall returns what uninstall would change outside the home.
func (m *Machine) PlanUninstall() (plan Plan) {
	for _, removal := range removals {
		plan = append(plan, removal(m)...)
	}
	return plan
}

// Uninstall carries out the plan while no background work runs. Unless told to
// keep it, it then deletes the home. If anything failed it keeps the home all
// the same: hooks that are left need their program, and a second try needs the manifest.
func (m *Machine) Uninstall(ctx context.Context, plan Plan, keepHome bool) error {
	if !m.Home.Exists() {
		return plan.Apply(ctx)
	}
	unlock, err := m.Home.Lock(2 * time.Minute)
	if err != nil {
		return fmt.Errorf("waiting for background work to finish: %w", err)
	}
	defer unlock()
	if err := plan.Apply(ctx); err != nil || plan.Failed() {
		return err
	}
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(m.manifest.Folders))) {
		_ = os.Remove(dir) // it fails, rightly, on one that has come into use
	}
	if keepHome {
		// Nothing would prune the copies of the user's files any more.
		cleared := tree.Open(m.Home, home.UndoConfig{}).Clear()
		return errors.Join(cleared, (&manifest{Version: manifestVersion, Files: map[string]undo{}}).save(m.Home))
	}
	// Hooks that are still running find no home at once, rather than half of one.
	gone := m.removedHome()
	if files.RemoveAll(gone) != nil || os.Rename(string(m.Home), gone) != nil {
		gone = string(m.Home)
	}
	if runtime.GOOS == "windows" {
		unlock() // it deletes no open file
	}
	return files.RemoveAll(gone)
}

func (m *Machine) removedHome() string { return string(m.Home) + ".removed" }

// planRemoveLitter removes what a killed init or uninstall left outside the home.
func (m *Machine) planRemoveLitter() (plan Plan) {
	litter := []string{m.removedHome()}
	for _, e := range m.ownEdits() {
		dir := filepath.Dir(files.Resolve(e.path))
		names, _ := fs.Glob(os.DirFS(dir), files.TempPrefix+"*") // the pattern is sound
		for _, name := range names {
			litter = append(litter, filepath.Join(dir, name))
		}
	}
	slices.Sort(litter)
	for _, path := range slices.Compact(litter) {
		if exists(path) {
			remove := func(context.Context) error { return files.RemoveAll(path) }
			plan = append(plan, Change{Path: path, What: "remove what an interrupted run left", apply: remove})
		}
	}
	return plan
}

// Keepsakes says what deleting the home would lose.
func (m *Machine) Keepsakes() string {
	ids, _ := m.Home.Sessions()
	return "the records of " + plain.Count(len(ids), "session") + ", and your keys"
}

// ownEdits lists what init may have done to the profiles, but for those that another install guards.
func (m *Machine) ownEdits() (all []edit) {
	for _, spec := range adapters.All {
		for _, p := range slices.DeleteFunc(m.candidates(spec), m.anothers) {
			all = append(all, edits(m.Home, p, rule.Permissions{})...)
		}
	}
	return all
}

func (m *Machine) planUnwire() (plan Plan) {
	planned := map[string]bool{}
	for _, e := range m.ownEdits() {
		change := Change{Path: e.path, What: e.takes, apply: func(context.Context) error { return m.remove(e) }}
		f, text, err := m.restored(e)
		switch {
		case err != nil:
			change.Failed = err.Error()
		case planned[f.real] || text == f.text:
			continue
		case e.operators:
			planned[f.real] = true
			had, _ := rule.ReadPermissions(e.path, f.text)
			keeps, _ := rule.ReadPermissions(e.path, text)
			lost := slices.DeleteFunc(had.Lines(), func(line string) bool { return slices.Contains(keeps.Lines(), line) })
			change.What += ": " + strings.Join(lost, "; ")
		}
		plan = append(plan, change)
	}
	return plan
}

func (m *Machine) restored(e edit) (f *file, text string, err error) {
	f, err = readFile(e.path)
	if err == nil {
		text, err = m.manifest.without(f, e)
	}
	return f, text, err
}

func (m *Machine) remove(e edit) error {
	f, text, err := m.restored(e)
	if err != nil || text == f.text {
		return err
	}
	u, known := m.manifest.Files[f.real]
	if rest := strings.TrimSpace(text); u.Created && (rest == "" || rest == "{}") || !known && text == "" {
		if err := os.Remove(f.real); !errors.Is(err, os.ErrNotExist) {
			return err
		}
		return nil
	}
	return f.write(text)
}
