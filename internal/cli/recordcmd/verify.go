package recordcmd

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"bailiff/internal/cli/command"
	"bailiff/internal/session"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/clerk/link"
)

type verifyOptions struct {
	keys, require []string
	all, asJSON   bool
}

func verifyCommand(env *command.Env) *cobra.Command {
	var o verifyOptions
	cmd := &cobra.Command{
		Use:     "verify [SESSION | FILE]",
		Short:   "Check that a record has not been changed",
		GroupID: command.Record,
		Long: "Check a session's chain against every checkpoint of it, here, on the register and with the Clerk,\n" +
			"or check a bundle made by `bailiff prove`, or a statement made by `bailiff attest` against this checkout.\nSESSION defaults to the latest.",
		Example: "  bailiff verify\n  bailiff verify --all\n  bailiff verify proof.json --key 'court+1a2b3c4d+AZ…'",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := strings.Join(args, "")
			if info, err := os.Stat(name); err == nil && !info.IsDir() || strings.ContainsAny(name, `./\`) {
				return o.file(cmd.Context(), env, name)
			}
			if len(o.require) > 0 {
				return errNoStatement
			}
			return o.sessions(cmd.Context(), env, name)
		},
	}
	cmd.Flags().BoolVar(&o.all, "all", false, "check every session that the disk or the register knows")
	cmd.Flags().StringArrayVar(&o.keys, "key", nil, "also trust the register with this `KEY`; a statement must be lodged with it")
	cmd.Flags().StringArrayVar(&o.require, "require", nil, "for a statement, a `COMMAND` that it must show to have passed")
	command.JSONFlag(cmd, &o.asJSON)
	return cmd
}

var errNoStatement = command.Misuse("--require is for a statement made by `bailiff attest`")

// file checks a statement or a bundle.
func (o verifyOptions) file(ctx context.Context, env *command.Env, path string) error {
	data, err := readBundle(path)
	if err != nil {
		return err
	}
	envelope, isStatement, err := asStatement(data)
	switch {
	case isStatement && err != nil:
		return fmt.Errorf("%s is a damaged statement: %w", path, err)
	case isStatement && checkRequired(o.require) != nil:
		return checkRequired(o.require)
	case isStatement:
		return o.statement(ctx, env, envelope)
	case len(o.require) > 0:
		return errNoStatement
	}
	return o.bundle(env, path, data)
}

func (o verifyOptions) sessions(ctx context.Context, env *command.Env, name string) error {
	l, err := link.Open(env.Home)
	if err != nil {
		return err
	}
	defer l.Close()
	if name == "" && !o.all {
		name = surelyLatest(ctx, l)
	}
	elsewhere, err := drain.AskElsewhere(ctx, l, name)
	if err != nil {
		return err
	}
	elsewhere.Keys = append(elsewhere.Keys, o.keys...)
	ids, err := o.choose(env.Home, name, elsewhere.SealedAt)
	if err != nil {
		return errors.Join(err, elsewhere.Unreached)
	}

	reports := make([]evidence.Report, len(ids))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, id := range ids {
		group.Go(func() error {
			reports[i] = elsewhere.Verify(id)
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if len(reports) == 0 && elsewhere.Unreached != nil {
		return elsewhere.Unreached
	}
	err = o.print(env, reports)
	if warnForks(env) || slices.ContainsFunc(reports, func(r evidence.Report) bool { return !r.OK }) {
		return command.ErrFinding
	}
	return err
}

// surelyLatest returns the ref of the latest session on the disk, unless one that is gone from it may have been sealed later.
// Then it returns "", and every seal has to be read to tell which is the latest.
func surelyLatest(ctx context.Context, l *link.Link) string {
	latest, err := session.Resolve(l.Home, "")
	at := session.Modified(l.Home, latest)
	later, known := l.SealedSince(ctx, at)
	witnessed, silent := evidence.Witnessed(l.Home, "")
	if err != nil || !known || silent != nil {
		return ""
	}
	for id, sealed := range witnessed {
		if sealed.After(at) {
			later = append(later, id.String())
		}
	}
	isGone := func(ref string) bool {
		id, ok := home.ParseRef(ref)
		return ok && session.Modified(l.Home, id).IsZero()
	}
	if slices.ContainsFunc(later, isGone) {
		return ""
	}
	return latest.String()
}

// choose looks among the register's and the Clerk's sessions too, so that one whose folder was deleted is still found.
func (o verifyOptions) choose(h home.Home, name string, sealedAt map[home.SessionID]time.Time) ([]home.SessionID, error) {
	onDisk, err := h.Sessions()
	if err != nil {
		return nil, err
	}
	if o.all {
		onDisk = slices.DeleteFunc(onDisk, func(id home.SessionID) bool { return !evidence.Begun(h, id) })
	}
	deleted := maps.Clone(sealedAt)
	for _, id := range onDisk {
		delete(deleted, id)
	}
	ids := slices.AppendSeq(onDisk, maps.Keys(deleted))
	slices.SortFunc(ids, func(a, b home.SessionID) int { return strings.Compare(a.String(), b.String()) })
	if o.all {
		return slices.DeleteFunc(ids, func(id home.SessionID) bool { return !session.Matches(id, name) }), nil
	} else if name != "" {
		id, err := session.Pick(ids, name)
		return []home.SessionID{id}, err
	}
	latest, err := session.Resolve(h, "")
	at := session.Modified(h, latest)
	for id, sealed := range sealedAt {
		if sealed.After(at) && session.Modified(h, id).IsZero() {
			latest, at, err = id, sealed, nil
		}
	}
	return []home.SessionID{latest}, err
}

func (o verifyOptions) print(env *command.Env, reports []evidence.Report) error {
	if o.asJSON && o.all {
		return env.JSON(reports)
	} else if o.asJSON {
		return env.JSON(reports[0])
	}
	sound := 0
	for _, r := range reports {
		switch {
		case r.Unknown != "":
			env.Printf("%s: UNKNOWN: %s\n", r.Session, r.Unknown)
		case !r.OK:
			env.Printf("%s: FAILED: %s\n", r.Session, r.Problem)
		case o.all && r.Note != "":
			sound++
			env.Printf("%s: ok: %s\n", r.Session, r.Note)
		case o.all:
			sound++
		default:
			env.Printf("%s: ok: %s\n", r.Session, describe(r))
			if r.Note != "" {
				env.Printf("%s\n", r.Note)
			}
			if r.Witness != "" {
				env.Printf("The Clerk holds its own seal of %s. %s.\n", plain.Count(r.Witnessed, "line"), r.Witness)
			}
		}
	}
	if o.all {
		env.Printf("%d of %s ok\n", sound, plain.Count(len(reports), "session"))
	}
	if slices.ContainsFunc(reports, func(r evidence.Report) bool { return r.Diverged }) {
		env.Warnf("%s.", drain.AcknowledgeHint)
	}
	return nil
}

func describe(r evidence.Report) string {
	text := plain.Count(r.Lines, "line")
	if r.Pruned > 0 {
		text += fmt.Sprintf(", the first %d pruned", r.Pruned)
	}
	switch r.Sealed {
	case r.Lines:
		return text + ", all sealed"
	case r.Lines - 1:
		return text + fmt.Sprintf("; line %d is not yet sealed", r.Lines)
	}
	return text + fmt.Sprintf("; lines %d to %d are not yet sealed", r.Sealed+1, r.Lines)
}
