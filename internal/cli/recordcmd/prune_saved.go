package recordcmd

import (
	"time"

	"github.com/dustin/go-humanize"

	"bailiff/internal/cli/command"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
)

func savedStore(env *command.Env) *tree.Store {
	config, _ := env.Home.Config() // with a mistake in it, the earlier limits hold
	return tree.Open(env.Home, config.Undo)
}

// pruneSaved removes the copies kept for undo that are older than age, or than the store keeps them.
// It returns the bytes freed. The caller holds the home's lock.
func pruneSaved(env *command.Env, age time.Duration) (freed int64, err error) {
	store := savedStore(env)
	before := store.Size()
	_, mistake := env.Home.Config()
	switch {
	case age == 0:
		err = store.Clear()
	case before > 0 && mistake != nil:
		env.Warnf("warning: the copies kept for undo are left, since their limits are not known: %v", mistake)
	case before > 0:
		err = history.Prune(store, env.Now(), min(age, store.Limits.Keep))
	}
	return max(before-store.Size(), 0), err
}

// clearSaved is `prune --saved`.
func (o pruneOptions) clearSaved(env *command.Env) error {
	h, err := env.Installed()
	if err != nil {
		return err
	}
	result := pruned{Sessions: []string{}, Left: map[string]string{}, Saved: savedStore(env).Size()}
	what := "the copies kept for undo (" + humanize.Bytes(uint64(result.Saved)) + ")"
	if !o.dryRun && !o.yes && result.Saved > 0 {
		if yes, err := env.Confirm("Delete "+what+"? No earlier call can be undone afterwards.", false); err != nil || !yes {
			return err
		}
	}
	if !o.dryRun {
		unlock, err := h.Lock(10 * time.Minute)
		if err != nil {
			return err
		}
		defer unlock()
		if result.Saved, err = pruneSaved(env, 0); err != nil {
			return err
		}
	}
	switch {
	case o.asJSON:
		return env.JSON(result)
	case o.dryRun:
		env.Printf("Would delete %s.\n", what)
	default:
		env.Printf("Deleted %s.\n", what)
	}
	return nil
}
