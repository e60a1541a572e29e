package judgecmd

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo/judge/store"
	"bailiff/internal/repo/ledger"
)

// enter puts a verdict on the ledger of the repository at root, once, and returns
// the entry's id. With no ledger, or for a practice run, there is none.
func enter(env *command.Env, root string, e *store.Evaluation) (id string, err error) {
	l, err := ledger.Open(root)
	if errors.Is(err, ledger.ErrMissing) || e.Training {
		return "", nil
	}
	if err == nil {
		v := ledger.JudgeVerdict{
			Judge: e.Judge, Sealed: e.Result.Seal == store.SealMatched, Type: e.Kind,
			Result: e.Result.Verdict, Commit: e.Result.Commit, Figures: e.Figures(),
		}
		earlier := ledger.All[ledger.JudgeVerdict](l)
		if i := slices.IndexFunc(earlier, func(old ledger.Of[ledger.JudgeVerdict]) bool { return maps.Equal(old.Says.Figures, v.Figures) }); i >= 0 {
			return earlier[i].ID(), nil
		}
		var entry *ledger.Entry
		if entry, err = ledger.Record(root, ledger.KeyringOf(env.Home), ledger.Judge, env.Now(), v); err == nil {
			return entry.ID(), nil
		}
	}
	return "", command.Hint(fmt.Errorf("the verdict is kept, but is not on the ledger: %w", err),
		"put that right, then repeat the command with --id %s", e.ID)
}
