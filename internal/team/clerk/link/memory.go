package link

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

const (
	forksDir    = "forks"
	forkVersion = 1
	// Beside a fork's evidence, these mark that the operator has acknowledged it, and that what the register lost has been listed for lodging again.
	seenSuffix   = ".seen"
	mendedSuffix = ".mended"
)

// courtDir is where the machine keeps what it has read from one Court.
func courtDir(h home.Home, courtKey string) string {
	return h.Path("courts", record.Sum([]byte(courtKey)).String()[:16])
}

// memory is the last checkpoint seen of one Court, as a file.
type memory struct {
	link *Link
	path string
}

func (l *Link) memory(courtKey string) memory {
	return memory{l, filepath.Join(courtDir(l.Home, courtKey), "checkpoint")}
}

func (m memory) Last() string {
	signed, _ := files.Read(m.path, 1<<16) // with none, there is nothing to hold the Court to
	return string(signed)
}

func (m memory) Remember(signed string) error {
	last, _ := record.PeekCheckpoint(m.Last())
	if now, err := record.PeekCheckpoint(signed); err != nil || now.Size <= last.Size {
		return err
	}
	return m.keep(signed)
}

func (m memory) keep(signed string) error {
	return m.link.Home.Into(m.path, func(path string) error { return files.Replace(path, []byte(signed)) })
}

// Forked keeps the evidence, and then follows the register as it now is. To
// refuse it instead would stop every machine for good after a restore from backup.
func (m memory) Forked(f courtapi.Fork) error {
	evidence := Fork{Version: forkVersion, Time: m.link.Now().UTC(), Fork: f}
	data, err := json.MarshalIndent(evidence, "", "  ")
	if err != nil {
		return err
	}
	evidence.Path = m.link.Home.Path(forksDir, record.Sum([]byte(f.Earlier + f.Later)).String()[:16]+".json")
	if err := m.link.Home.Into(evidence.Path, func(path string) error { return files.Write(path, append(data, '\n'), 0o600) }); err != nil {
		return err
	}
	return errors.Join(m.link.Home.Alert("fork", "Bailiff: "+evidence.String()+". See `bailiff court forks`."), m.keep(f.Later))
}

// Fork is the evidence that a Court's register was rolled back or rewritten.
type Fork struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	courtapi.Fork
	Path string `json:"path,omitempty"`
}

// String tells the operator what happened.
func (f Fork) String() string {
	earlier, _ := record.PeekCheckpoint(f.Earlier)
	later, _ := record.PeekCheckpoint(f.Later)
	what := fmt.Sprintf("rewritten: its first %d entries are not the ones it signed for", earlier.Size)
	if later.Size < earlier.Size {
		what = fmt.Sprintf("rolled back from %d entries to %d", earlier.Size, later.Size)
	}
	return fmt.Sprintf("on %s the Court's register was found %s. The evidence is in %s", f.Time.Local().Format(time.DateOnly), what, f.Path)
}

// Forks returns the evidence that the operator has not yet acknowledged. It opens no database.
func Forks(h home.Home) ([]Fork, error) { return forksWithout(h, seenSuffix) }

// UnmendedForks returns the forks after which the machine has not yet looked for what the register lost.
func UnmendedForks(h home.Home) ([]Fork, error) { return forksWithout(h, mendedSuffix) }

// Mended takes a fork off the list of UnmendedForks.
func (f Fork) Mended() error { return files.Touch(f.Path + mendedSuffix) }

func forksWithout(h home.Home, mark string) ([]Fork, error) {
	entries, err := os.ReadDir(h.Path(forksDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var forks []Fork
	for _, e := range entries {
		path := h.Path(forksDir, e.Name())
		if _, err := os.Lstat(path + mark); err == nil || !strings.HasSuffix(path, ".json") {
			continue
		}
		var f Fork
		data, readErr := files.Read(path, 1<<20)
		if readErr == nil {
			readErr = json.Unmarshal(data, &f)
		}
		f.Path = path
		if f.Version > forkVersion {
			readErr = &record.NewerError{What: "it", Version: f.Version}
		}
		if readErr != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", path, readErr))
			continue
		}
		forks = append(forks, f)
	}
	return forks, err
}

// Acknowledge stops a fork from being reported. Its evidence stays.
func (f Fork) Acknowledge() error { return files.Touch(f.Path + seenSuffix) }
