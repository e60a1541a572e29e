package setup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/rule"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/clerk/update"
)

// Options are the operator's choices for init.
type Options struct {
	Profiles []launcher.Profile
	Hookless []launcher.Name  // Desktop and Aider
	Grant    rule.Permissions // what to add to each profile's permissions block
	Observe  *bool            // nil leaves the setting as it is
}

// Change is one thing that init or uninstall does to a file.
type Change struct {
	Path   string `json:"path"`
	What   string `json:"what"`
	Failed string `json:"failed,omitempty"` // why the file is left as it is

	apply func(context.Context) error
	vital bool // nothing after it is done if it fails
}

// Plan is a list of changes, in order.
type Plan []Change

// Failed reports whether any change cannot be, or was not, made.
func (plan Plan) Failed() bool {
	for _, c := range plan {
		if c.Failed != "" {
			return true
		}
	}
	return false
}

// Apply makes the changes, and notes each failure on its change. It stops, with
// the error, at a failure that would make the rest harmful.
func (plan Plan) Apply(ctx context.Context) error {
	for i := range plan {
		c := &plan[i]
		if c.Failed == "" {
			if err := c.apply(ctx); err != nil {
				c.Failed = err.Error()
			}
		}
		if c.Failed != "" && c.vital {
			return fmt.Errorf("%s: %s", c.Path, c.Failed)
		}
	}
	return nil
}

// PlanInit returns what init would change. It is empty if all is in place.
func (m *Machine) PlanInit(o Options) (Plan, error) {
	plan, err := m.planPrograms()
	if err != nil {
		return nil, err
	}
	plan = append(plan, m.planRegister(o.Profiles)...)
	if len(o.Profiles) > 0 {
		plan = append(plan, m.planTakeOver()...)
	}
	if o.Observe != nil {
		plan = append(plan, m.planObserve(*o.Observe)...)
	}
	for _, p := range o.Profiles {
		plan = append(plan, m.planEdits(p, edits(m.Home, p, o.Grant)...)...)
	}
	return append(plan, m.planHookless(o.Hookless)...), nil
}

// PlanGrant returns what would add permissions to each profile that runs our hooks.
func (m *Machine) PlanGrant(grant rule.Permissions) (plan Plan) {
	for _, p := range m.Profiles() {
		if m.unwired(p) == "" || len(m.sharedSources(p)) > 0 {
			plan = append(plan, m.planEdits(p, grantEdit(p, grant))...)
		}
	}
	return plan
}

func (m *Machine) planEdits(p launcher.Profile, all ...edit) (plan Plan) {
	for _, e := range all {
		change := Change{Path: e.path, What: e.adds, apply: func(context.Context) error { return m.add(p, e) }}
		if f, text, err := edited(e); err != nil {
			change.Failed = err.Error()
		} else if text == f.text {
			continue
		}
		plan = append(plan, change)
	}
	return plan
}

func edited(e edit) (f *file, text string, err error) {
	f, err = readFile(e.path)
	if err == nil {
		text, err = e.add(f.text)
	}
	return f, text, err
}

// add makes one edit. It reads the file afresh, since time has passed, and two profiles can share a file.
func (m *Machine) add(p launcher.Profile, e edit) error {
	unlock, err := files.Lock(m.Home.Path("setup.lock"), time.Minute)
	if err != nil {
		return err
	}
	defer unlock()
	f, text, err := edited(e)
	if err != nil || text == f.text {
		return err
	}
	done, err := loadManifest(m.Home)
	if err != nil {
		return err
	}
	before, err := done.without(f, e)
	if err != nil {
		return err
	}
	done.Files[f.real] = newUndo(before, text, !f.exists || done.Files[f.real].Created)
	done.Folders = append(done.Folders, f.missingFolders()...)
	if done.since(p).IsZero() {
		done.Profiles = append(done.Profiles, wired{p, m.Now})
	}
	if err := done.save(m.Home); err != nil {
		return err
	}
	m.manifest = done
	return f.write(text)
}

// planPrograms copies the running program, and the hook beside it, into the home.
func (m *Machine) planPrograms() (plan Plan, err error) {
	if update.Newer(m.Home) {
		return nil, nil
	}
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding this program: %w", err)
	}
	self = files.Resolve(self)
	hook := m.Home.Bin(home.HookProgram)
	for _, program := range [][2]string{{self, m.Home.Bin(home.Program)}, {filepath.Join(filepath.Dir(self), filepath.Base(hook)), hook}} {
		from, to := program[0], program[1]
		data, err := os.ReadFile(from)
		if errors.Is(err, os.ErrNotExist) && to == hook && runtime.GOOS != "windows" {
			data, err = []byte("#!/bin/sh\nexec "+plain.ShellWord(m.Home.Bin(home.Program))+" hook \"$@\"\n"), nil
		}
		if err != nil {
			return nil, fmt.Errorf("reading a program to install: %w", err)
		}
		if !installed(to, data) {
			plan = append(plan, Change{Path: to, What: "install the program", vital: true, apply: func(context.Context) error {
				if err := errors.Join(m.Home.Create(), m.Home.Mkdir(filepath.Dir(to))); err != nil {
					return err
				}
				return files.WriteProgram(to, data)
			}})
		}
	}
	return plan, nil
}

// planRegister makes the embedded Court and the first keys. Any others are made when first needed.
func (m *Machine) planRegister(profiles []launcher.Profile) Plan {
	path := m.Home.Path(link.DatabaseFile)
	if exists(path) {
		return nil
	}
	return Plan{{Path: path, What: "make the register that seals your records, and its keys", apply: func(ctx context.Context) error {
		l, err := link.Open(m.Home)
		if err != nil {
			return err
		}
		_, err = l.Embedded(ctx)
		if err == nil && l.Joined() == nil {
			_, err = l.As(ctx, entry.Clerk)
			for _, p := range profiles {
				if err == nil && p.Name == "" {
					_, err = l.As(ctx, string(p.Launcher))
				}
			}
		}
		return errors.Join(err, l.Close())
	}}}
}

func installed(path string, program []byte) bool {
	if _, err := exec.LookPath(path); err != nil {
		return false
	}
	have, err := files.Read(path, int64(len(program)))
	return err == nil && bytes.Equal(have, program)
}

// SignedOff reports whether every profile already accepts the sessions' mandates.
func SignedOff(profiles []launcher.Profile) bool {
	for _, p := range profiles {
		if !permissions(p).Accept {
			return false
		}
	}
	return true
}

// OperatorName is the name to sign off with: git's, or else the account's.
func OperatorName(ctx context.Context) string {
	out, _ := git.Command{}.Output(ctx, "config", "--global", "--includes", "user.name")
	if name := strings.TrimSpace(out); name != "" {
		return name
	}
	if account, err := user.Current(); err == nil {
		return account.Username[strings.LastIndexByte(account.Username, '\\')+1:] // Windows puts the domain first
	}
	return "the operator"
}
