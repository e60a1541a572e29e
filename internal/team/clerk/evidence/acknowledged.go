package evidence

import (
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

const (
	acknowledgedFile    = "acknowledged.jsonl"
	acknowledgedVersion = 1
)

// acknowledgement is the operator's word that a seal is of lines which this machine lost in a restore, or never had.
type acknowledgement struct {
	Version    int       `json:"version"`
	Time       time.Time `json:"time"`
	Checkpoint string    `json:"checkpoint"`
}

// Acknowledge records the operator's word on a seal that a Court holds.
func Acknowledge(h home.Home, seal record.Seal, now time.Time) error {
	return files.AppendJSON(h.Path(acknowledgedFile), acknowledgement{acknowledgedVersion, now.UTC(), seal.Checkpoint})
}

// Acknowledgements says when each seal was acknowledged, by its signed checkpoint.
type Acknowledgements map[string]time.Time

// Has reports whether this very seal was acknowledged. A later one of the same session was not.
func (a Acknowledgements) Has(seal record.Seal) bool { return !a[seal.Checkpoint].IsZero() }

// Acknowledged reads what Acknowledge wrote.
func Acknowledged(h home.Home) (Acknowledgements, error) {
	lines, err := files.ReadJSON[acknowledgement](h.Path(acknowledgedFile))
	all := Acknowledgements{}
	for _, line := range lines {
		if line.Version > acknowledgedVersion {
			return nil, &record.NewerError{What: h.Path(acknowledgedFile), Version: line.Version}
		}
		all[line.Checkpoint] = line.Time
	}
	return all, err
}
