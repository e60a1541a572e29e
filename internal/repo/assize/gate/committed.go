package gate

import (
	"bytes"

	"bailiff/internal/repo"
	"bailiff/internal/repo/ledger"
	"bailiff/record"
)

// Committed returns the forecasts on a subject that a commit holds. Any other is late for a run of the pins on that commit.
func Committed(r *repo.Repo, l *ledger.Ledger, commit, subject string) (hashes []record.Hash, err error) {
	files, err := r.Folder(commit, ledger.Dir)
	for _, f := range ledger.All[ledger.Forecast](l) {
		if f.Says.Subject == subject && bytes.Contains(files[f.File], f.Raw) {
			hashes = append(hashes, f.Hash)
		}
	}
	return hashes, err
}
