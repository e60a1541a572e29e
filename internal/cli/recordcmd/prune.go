package recordcmd

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/session"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/parallel"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/runner"
)

const openMatter = "it has an open matter"

type pruneOptions struct {
	age                 command.Duration
	dryRun, yes, asJSON bool
	saved               bool
}

type pruned struct {
	Sessions []string          `json:"sessions"`
	Bytes    int64             `json:"bytes"`       // freed; with --dry-run, their present size
	Left     map[string]string `json:"left"`        // old enough and not pruned, with the reason
	Saved    int64             `json:"saved_bytes"` // freed of the copies kept for undo
}

func pruneCommand(env *command.Env) *cobra.Command {
	o := pruneOptions{age: command.Duration(90 * 24 * time.Hour)}
	cmd := &cobra.Command{
		Use:     "prune",
		Short:   "Free the space that old sessions take",
		GroupID: command.Record,
		Long: "Delete the lines and stored replies of sessions that ended long ago. Each leaves a tombstone\n" +
			"that still verifies and can be resumed. Sessions with an open matter are left whole.\n" +
			"The copies of files that are kept for undo go too once they are that old, and --saved deletes them all.",
		Example: "  bailiff prune --dry-run\n  bailiff prune --older-than 30d --yes",
		Args:    cobra.NoArgs,
		PreRunE: command.OperatorOnly,
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context(), env) },
	}
	cmd.Flags().Var(&o.age, "older-than", "prune sessions that ended at least this long ago")
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "only say what would be pruned")
	cmd.Flags().BoolVar(&o.saved, "saved", false, "delete every copy that is kept for undo, and nothing else")
	cmd.Flags().BoolVar(&o.yes, "yes", false, "do not ask first")
	command.JSONFlag(cmd, &o.asJSON)
	return cmd
}

func (o pruneOptions) run(ctx context.Context, env *command.Env) error {
	if o.saved {
		return o.clearSaved(env)
	}
	l, err := link.Open(env.Home)
	if err != nil {
		return err
	}
	defer l.Close()
	if !o.dryRun {
		// This brings the matters up to date. If it fails, so does pruning a session, which says why.
		_, _ = drain.Run(ctx, env.Home, drain.Options{Now: env.Now, Then: []drain.Task{runner.Background}})
	}
	defer collectLessOften()()
	result := pruned{Sessions: []string{}, Left: map[string]string{}}
	old, size, err := o.choose(env, result.Left)
	if err != nil {
		return err
	}
	what := plain.Count(len(old), "session") + " (" + humanize.Bytes(uint64(size)) + ")"
	if yes, err := o.confirm(env, len(old), what); err != nil || !yes {
		return err
	}
	unlock, err := env.Home.Lock(10 * time.Minute)
	if err != nil {
		return err
	}
	defer func() {
		unlock()
		if waiting, _ := env.Home.Outbox().All(); len(waiting) > 0 {
			_ = env.Home.Wake() // hooks started nothing while the lock was held
		}
	}()
	var failed error
	if !o.dryRun {
		result.Saved, failed = pruneSaved(env, time.Duration(o.age))
		failed = errors.Join(failed, drain.Tidy(env.Home, env.Now()))
	}
	inMatter := runner.InMatter(env.Home) // one may have opened while the question waited
	for _, s := range old {
		if inMatter(s.ID) {
			result.Left[s.ID.String()] = openMatter
			continue
		}
		freed := s.size
		if !o.dryRun {
			if err := drain.Prune(ctx, l, s.Session); err != nil {
				result.Left[s.ID.String()], failed = err.Error(), command.ErrFinding
				continue
			}
			freed -= drain.Size(s.Session)
		}
		result.Sessions, result.Bytes = append(result.Sessions, s.ID.String()), result.Bytes+max(freed, 0)
	}
	if o.asJSON {
		return cmp.Or(env.JSON(result), failed)
	}
	for _, id := range slices.Sorted(maps.Keys(result.Left)) {
		env.Printf("%s was left: %s\n", id, result.Left[id])
	}
	if o.dryRun {
		env.Printf("Would prune %s.\n", what)
	} else {
		env.Printf("Pruned %s, freeing %s.\n", plain.Count(len(result.Sessions), "session"), humanize.Bytes(uint64(result.Bytes+result.Saved)))
	}
	return failed
}

func (o pruneOptions) confirm(env *command.Env, sessions int, what string) (bool, error) {
	question := "Delete the lines and replies of " + what
	store := savedStore(env)
	losesUndo := time.Duration(o.age) < store.Limits.Keep && store.Size() > 0
	if losesUndo {
		question += ", and the copies of that age that are kept for undo"
	}
	if o.dryRun || o.yes || sessions == 0 && !losesUndo {
		return true, nil
	}
	return env.Confirm(question+"?", false)
}

// oldSession is a session that is old enough to prune, and the bytes that it takes.
type oldSession struct {
	*session.Session
	size int64
}

func (o pruneOptions) choose(env *command.Env, left map[string]string) (old []oldSession, size int64, err error) {
	ids, err := env.Home.Sessions()
	inMatter := runner.InMatter(env.Home)
	before := env.Now().Add(-time.Duration(o.age))
	weigh := func(id home.SessionID) oldSession {
		s, err := session.Open(env.Home, id)
		if err != nil || !drain.Prunable(s, before) {
			return oldSession{}
		}
		return oldSession{s, drain.Size(s)}
	}
	for _, s := range parallel.Map(ids, weigh) {
		switch {
		case s.Session == nil:
		case inMatter(s.ID):
			left[s.ID.String()] = openMatter
		default:
			old, size = append(old, s), size+s.size
		}
	}
	return old, size, err
}
