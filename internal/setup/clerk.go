package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/rule"
	"bailiff/internal/session/witness"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/service"
	"bailiff/internal/team/clerk/daemon"
	"bailiff/internal/team/clerk/update"
	"bailiff/internal/team/release"
)

// ClerkConfig returns what a Clerk of this install is to be told. What only
// the administrator chooses, and when it began, carry over from one that is there.
func (m *Machine) ClerkConfig(operator *user.User) (c witness.Config, err error) {
	if !m.Home.Exists() {
		return c, fmt.Errorf("%s has no Bailiff install: run `bailiff init` as that user first", operator.Username)
	}
	config, configErr := m.Home.Config()
	state, stateErr := update.ReadState(m.Home)
	c = witness.Config{
		Since: m.Now.UTC(), Home: m.Home, Operator: operator.Uid, Release: state.Installed(m.Home), ReleaseKey: state.Key,
		Complaints: m.Home.ComplaintsRoot(config),
	}
	for _, w := range m.manifest.Profiles {
		c.Profiles = append(c.Profiles, w.Profile)
	}
	if earlier, _ := witness.Find(m.Home); earlier != nil {
		c.Since, c.Presence = earlier.Since, earlier.Presence
	}
	return c, errors.Join(configErr, stateErr)
}

// Elevate runs this program again as the administrator, who is asked for a password.
func Elevate(ctx context.Context, h home.Home, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	sudo, err := exec.LookPath("sudo")
	if runtime.GOOS == "windows" {
		return fmt.Errorf("run `bailiff %s` in a terminal opened as administrator", strings.Join(args[:2], " "))
	} else if err != nil {
		return fmt.Errorf("there is no sudo here, so run this as root: %s %s --operator YOUR-ACCOUNT", plain.ShellWord(self), strings.Join(args[:2], " "))
	}
	cmd := exec.CommandContext(ctx, sudo, slices.Concat([]string{self}, args, []string{"--home", h.User()})...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}

// accessible lists all that the Clerk may have been given leave to read.
func (m *Machine) accessible(c *witness.Clerk) []string {
	paths := c.Inspected(append(m.Profiles(), c.Profiles...)...)
	for _, program := range witness.Programs() { // an update moves them aside, rights and all
		paths = append(paths, m.Home.Path(update.PreviousDir, filepath.Base(m.Home.Bin(program))))
	}
	_ = filepath.WalkDir(c.Complaints, func(path string, _ os.DirEntry, err error) error { // there may be none
		paths = append(paths, path)
		return err
	})
	return paths
}

// RevokeClerk takes back every access right that the Clerk was given.
func (m *Machine) RevokeClerk(c *witness.Clerk) error {
	return c.Revoke(time.Now().Add(5*time.Minute), m.accessible(c)...)
}

// GrantClerk lets the Clerk read the programs and the settings that it watches.
func GrantClerk(c *witness.Clerk, more ...launcher.Profile) error {
	return c.Grant(time.Now().Add(witness.Patience), c.Inspected(append(more, c.Profiles...)...)...)
}

// Repair puts back what the Clerk found out of order: its read access, the
// programs from its own copies, and our hooks. It loosens nothing, so an agent
// may ask for it. It returns what it changed.
func (m *Machine) Repair(ctx context.Context, c *witness.Clerk, more ...launcher.Profile) (Plan, error) {
	if err := GrantClerk(c, more...); err != nil {
		return nil, err
	}
	status, err := c.Look()
	if err != nil {
		return nil, err
	}
	var plan Plan
	for _, program := range witness.Programs() {
		to := m.Home.Bin(program)
		data, err := files.Read(filepath.Join(status.Copies, filepath.Base(to)), release.MaxFile)
		if err != nil {
			return nil, err
		} else if !installed(to, data) {
			plan = append(plan, Change{Path: to, What: "restore the program", vital: true, apply: func(context.Context) error {
				return m.Home.Into(to, func(path string) error { return files.Write(path, data, 0o755) })
			}})
		}
	}
	for i, p := range append(more, c.Profiles...) {
		if adapters.For(p.Launcher) == nil || !exists(p.Dir) || i >= len(more) && slices.Contains(more, p) {
			continue
		}
		e := edits(m.Home, p, rule.Permissions{})[0]
		if f, text, err := edited(e); err != nil || text != f.text {
			plan = append(plan, Change{Path: e.path, What: "restore Bailiff's hooks", apply: func(context.Context) error { return m.add(p, e) }})
		}
	}
	return plan, errors.Join(plan.Apply(ctx), GrantClerk(c, more...))
}

// planRemoveClerk comes before the hooks go, or the Clerk would find them missing.
func (m *Machine) planRemoveClerk() Plan {
	place := witness.PlaceOf(m.Home)
	if !exists(string(place)) {
		return nil
	}
	return Plan{{Path: string(place), What: "remove the Clerk, with its service, account, key and access rights (as administrator)", vital: true,
		apply: func(ctx context.Context) error {
			if daemon.Administrator() {
				return daemon.Uninstall(ctx, place, service.System())
			}
			return Elevate(ctx, m.Home, "clerk", "uninstall", "--yes")
		}}}
}

// ClerkObjects says what the operator has to do if init has installed programs that the Clerk does not know.
func (m *Machine) ClerkObjects() string {
	if c, _ := witness.Find(m.Home); c != nil { // doctor reports one that cannot be read, or is not running
		_ = GrantClerk(c)
		if status, err := c.Look(); err == nil && len(status.Faults) > 0 {
			return "The Clerk will hold new sessions, as " + status.Faults[0] + ". Run `bailiff clerk install`."
		}
	}
	return ""
}

func (m *Machine) clerk() ([]string, any, error) {
	c, err := witness.Find(m.Home)
	if c == nil {
		return nil, nil, err
	}
	status, err := c.Look()
	if err != nil {
		return nil, nil, err
	} else if len(status.Faults) > 0 {
		return []string{"refusing: " + strings.Join(status.Faults, "; ") + " (see `bailiff doctor`)"}, status, nil
	}
	return []string{"witnessing; the programs and hooks are in order"}, status, nil
}

func (m *Machine) probeClerk(context.Context) (found []Finding) {
	c, err := witness.Find(m.Home)
	if err != nil {
		return []Finding{problem(err.Error(), "")}
	} else if c == nil {
		return nil
	}
	_ = GrantClerk(c) // a launcher drops the right whenever it saves its settings; a failure shows below
	status, err := c.Look()
	if err != nil {
		return []Finding{problem(err.Error(), "`bailiff clerk install` starts it again")}
	}
	for _, fault := range status.Faults {
		found = append(found, problem(fault, "run `bailiff clerk repair`, or after an upgrade `bailiff clerk install`"))
	}
	if config, _ := m.Home.Config(); m.Home.ComplaintsRoot(config) != c.Complaints {
		found = append(found, problem("it takes complaints only from "+c.Complaints, "`bailiff clerk install` gives it the folder in your settings"))
	}
	if len(found) == 0 {
		return []Finding{ok("it finds the programs and hooks in order")}
	}
	return found
}

func (m *Machine) updates() ([]string, any, error) {
	s, err := update.ReadState(m.Home)
	switch {
	case err != nil || s.Key == "":
		return nil, nil, err
	case s.NotCurrent != "":
		return []string{"NOT current: " + s.NotCurrent}, s, nil
	case s.Checked.IsZero():
		return []string{"release " + s.Installed(m.Home) + ", not yet checked"}, s, nil
	}
	return []string{"release " + s.Installed(m.Home) + ", checked " + m.ago(s.Checked)}, s, nil
}

func (m *Machine) probeUpdates(context.Context) []Finding {
	if s, err := update.ReadState(m.Home); err != nil {
		return []Finding{problem(err.Error(), "")}
	} else if s.NotCurrent != "" {
		return []Finding{problem("this machine is not current: "+s.NotCurrent, "tell whoever runs your Court; `bailiff update` tries again")}
	}
	return nil
}
