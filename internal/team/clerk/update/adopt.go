package update

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/sys/child"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/release"
	"bailiff/record"
)

// The folders of programs, within the home.
const (
	binDir  = "bin"
	nextDir = "bin.next"
)

// PreviousDir holds the programs that the last update replaced.
const PreviousDir = "bin.previous"

const downloadWait = 5 * time.Minute

type adoption struct {
	home    home.Home
	client  *courtapi.Client
	reached func(step string)
}

// tidy finishes an update that was killed just after the exchange, which left the earlier programs under the wrong name.
func tidy(h home.Home) {
	if _, err := os.Stat(h.Path(PreviousDir)); err != nil {
		_ = os.Rename(h.Path(nextDir), h.Path(PreviousDir)) // there is usually nothing to move
	}
}

func (a *adoption) step(name string) {
	if a.reached != nil {
		a.reached(name)
	}
}

// adopt builds the new folder of programs beside the one in use, tries them,
// and exchanges the two in one step. Until then nothing that runs has changed.
func (a *adoption) adopt(ctx context.Context, wanted []release.File, signed []byte) error {
	next, previous := a.home.Path(nextDir), a.home.Path(PreviousDir)
	if err := os.RemoveAll(next); err != nil {
		return err
	}
	defer os.RemoveAll(next)
	// The home keeps other accounts out. The Clerk, which may pass through that, must get in here.
	if err := errors.Join(os.Mkdir(next, 0o755), os.Chmod(next, 0o755)); err != nil {
		return err
	}
	a.step("begun")
	for _, f := range wanted {
		data, err := a.fetch(ctx, f)
		if err == nil {
			err = files.Write(filepath.Join(next, f.Name()), data, 0o755)
		}
		if err != nil {
			return err
		}
		a.step("fetched " + f.Program)
	}
	if err := files.Write(filepath.Join(next, release.ManifestFile), signed, 0o644); err != nil {
		return err
	}
	a.step("staged")
	for _, f := range wanted {
		if err := a.try(ctx, f, filepath.Join(next, f.Name())); err != nil {
			return err
		}
	}
	a.step("tried")
	if err := os.RemoveAll(previous); err != nil {
		return err
	}
	a.step("made room")
	if exchange(next, a.home.Path(binDir)) != nil {
		return a.replaceEach(wanted)
	}
	a.step("exchanged")
	if err := errors.Join(os.Rename(next, previous), files.SyncDir(string(a.home))); err != nil {
		return err
	}
	a.step("kept")
	return nil
}

// fetch tells a wrong file, which is refused, from one that did not all arrive.
func (a *adoption) fetch(ctx context.Context, f release.File) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadWait)
	defer cancel()
	request, err := a.client.NewRequest(ctx, http.MethodGet, release.FilesPath+f.SHA256.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := a.client.Transport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("fetching %s: %w", f.Name(), err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("fetching %s: the Court answered %s", f.Name(), response.Status)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, f.Size+1))
	if err != nil {
		return nil, fmt.Errorf("fetching %s: %w", f.Name(), err)
	} else if record.Sum(data) != f.SHA256 {
		return nil, refused("the %s that the Court served is not the one that was signed", f.Name())
	}
	return data, nil
}

// try refuses a program that is signed and yet does not run here.
func (a *adoption) try(ctx context.Context, f release.File, path string) error {
	cmd, want := exec.Command(path, "version"), home.Program
	if f.Program == home.HookProgram {
		cmd, want = exec.Command(path, string(adapters.Usual().Name), adapters.Usual().Hooks[0].Event), "update"
		cmd.Stdin = strings.NewReader(launcher.Canary(want))
	}
	var out strings.Builder
	cmd.Dir, cmd.Env, cmd.Stdout = string(a.home), a.home.Environ(), &out
	ran, err := child.Run(ctx, cmd, child.Options{Timeout: time.Minute})
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil || ran.Exit != 0 || !strings.Contains(out.String(), want) {
		return refused("the new %s does not run on this machine", f.Name())
	}
	return nil
}

// replaceEach is for where two folders cannot be exchanged, as on Windows. Each
// program is replaced whole, and the next check finishes what is left.
func (a *adoption) replaceEach(wanted []release.File) error {
	if err := os.Mkdir(a.home.Path(PreviousDir), 0o755); err != nil {
		return err
	}
	names := []string{release.ManifestFile}
	for _, f := range wanted {
		names = append(names, f.Name())
	}
	for _, name := range names {
		now, next, kept := a.home.Path(binDir, name), a.home.Path(nextDir, name), a.home.Path(PreviousDir, name)
		if old, err := files.Read(now, release.MaxFile); err == nil {
			if err := files.Write(kept, old, 0o755); err != nil {
				return err
			}
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		// Windows will not replace a running program, but will move one.
		if os.Rename(next, now) != nil {
			if err := os.Rename(now, kept); err != nil {
				return err
			} else if err := os.Rename(next, now); err != nil {
				return errors.Join(err, os.Rename(kept, now))
			}
		}
	}
	return files.SyncDir(a.home.Path(binDir))
}
