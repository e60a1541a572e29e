package daemon

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/session/witness"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/release"
	"bailiff/record"
)

const (
	maxSettings  = 16 << 20
	shownChanges = 50
	// A file changed this recently could change again within one tick of the file system's clock.
	settled = 2 * time.Second
)

// hashed is a program's hash, good for as long as its stamp stays the same.
type hashed struct {
	stamp
	record.Hash
}

// hash reads a program again only if it has changed.
func (d *Daemon) hash(path string) (record.Hash, error) {
	before, err := stampOf(path)
	if err != nil {
		return record.Hash{}, err
	}
	if known, ok := d.hashes[path]; ok && known.stamp == before {
		return known.Hash, nil
	}
	began := time.Now()
	hash, _, err := release.HashFile(path)
	if after, _ := stampOf(path); err == nil && after == before && began.Sub(time.Unix(0, before.changed)) > settled {
		d.hashes[path] = hashed{before, hash}
	}
	return hash, err
}

// inspection gathers an attestation.
type inspection struct{ witness.Attestation }

func (i *inspection) fault(path, what string) { i.Faults = append(i.Faults, path+" "+what) }

func (i *inspection) unread(path string, err error) {
	switch {
	case errors.Is(err, fs.ErrPermission):
		i.Unreadable = true
		i.fault(path, "cannot be read by the Clerk")
	case errors.Is(err, fs.ErrNotExist):
		i.fault(path, "is missing")
	default:
		i.fault(path, "cannot be read: "+err.Error())
	}
}

// inspect looks at the programs, and at the settings of each profile. The caller holds d.looking.
func (d *Daemon) inspect(profiles ...launcher.Profile) *witness.Attestation {
	i := d.inspectPrograms()
	if len(i.Faults) > 0 && d.adopt() {
		i = d.inspectPrograms()
	}
	for _, p := range profiles {
		spec := adapters.For(p.Launcher)
		i.Settings, i.Hooks = p.Path(spec.HooksFile), len(spec.Hooks)
		for _, name := range spec.Settings {
			data, err := files.Read(p.Path(name), maxSettings)
			text := files.Text(data)
			why := spec.SwitchesOff(name, text)
			if name == spec.HooksFile {
				why = d.unwired(spec, text)
			}
			if err != nil && (name == spec.HooksFile || !errors.Is(err, fs.ErrNotExist)) {
				i.unread(p.Path(name), err)
			} else if why != "" {
				i.fault(p.Path(name)+":", why)
			}
		}
	}
	return &i.Attestation
}

// unwired allows either spelling of a home that is reached through a link, as /home is on some systems.
func (d *Daemon) unwired(spec *launcher.Spec, text string) string {
	why := spec.Unwired(text, d.Home.Bin(home.HookProgram))
	if real, err := filepath.EvalSymlinks(d.Home.Bin(home.HookProgram)); why != "" && err == nil && spec.Unwired(text, real) == "" {
		return ""
	}
	return why
}

func (d *Daemon) inspectPrograms() *inspection {
	i := &inspection{witness.Attestation{
		Version: witness.ConfigVersion, Time: d.Now().UTC(), Release: d.trusted.release, Programs: map[string]record.Hash{},
	}}
	for _, program := range witness.Programs() {
		path := d.Home.Bin(program)
		hash, err := d.hash(path)
		i.Programs[program] = hash
		switch {
		case err != nil:
			i.unread(path, err)
		case hash != d.trusted.programs[program]:
			i.fault(path, "was changed")
		case !runnable(path):
			i.fault(path, "is no longer executable")
		}
	}
	return i
}

// attest inspects for one session. The first attestation with no fault is the session's for good.
func (d *Daemon) attest(subject witness.Subject) (*witness.Attestation, error) {
	id, err := sessionOf(subject.Session)
	if err != nil {
		return nil, err
	}
	var profiles []launcher.Profile
	if spec := adapters.For(launcher.Name(id.Launcher)); spec != nil {
		if !filepath.IsAbs(subject.Profile) {
			return nil, refuse("%.200q is not the folder of a launcher's settings", subject.Profile)
		}
		profiles = append(profiles, spec.Profile(subject.Profile))
	}
	d.looking.Lock()
	a := d.inspect(profiles...)
	d.looking.Unlock()
	a.Session = subject.Session
	err = d.amend(id, func(r *witness.Record) error {
		switch {
		case r.Attestation != nil:
			a = r.Attestation
		case len(a.Faults) == 0:
			r.Attestation = a
		case r.Refusal == nil && !a.Unreadable:
			r.Refusal = a
		}
		return nil
	})
	return a, err
}

func (d *Daemon) historyPath() string { return d.Path(stateDir, "history.jsonl") }

// status inspects every watched profile that still exists, and notes any change since it last looked.
func (d *Daemon) status() *witness.Status {
	d.looking.Lock()
	defer d.looking.Unlock()
	a := d.inspect(slices.DeleteFunc(slices.Clone(d.Profiles), func(p launcher.Profile) bool {
		_, err := os.Stat(p.Dir)
		return adapters.For(p.Launcher) == nil || errors.Is(err, fs.ErrNotExist)
	})...)
	var last witness.Change
	if len(d.history) > 0 {
		last = d.history[len(d.history)-1]
	}
	if !slices.Equal(last.Faults, a.Faults) {
		change := witness.Change{Version: witness.ConfigVersion, Time: a.Time, Faults: a.Faults}
		d.history = append(d.history, change)
		d.Log.Warn("the machinery changed", "faults", a.Faults)
		if err := files.AppendJSON(d.historyPath(), change); err != nil {
			d.Log.Error("the change was not saved", "error", err)
		}
	}
	return &witness.Status{
		Release: d.trusted.release, Copies: d.trusted.copies, Faults: append([]string{}, a.Faults...),
		History: append([]witness.Change{}, d.history[max(0, len(d.history)-shownChanges):]...),
	}
}
