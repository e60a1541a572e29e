package courtcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// dataFolder is beside the operator's own home and not in it, so that uninstalling never removes a team's Court.
const dataFolder = ".bailiff-court"

// place is where a server command finds the Court's database.
type place struct {
	*command.Env
	data, database string
	fresh          string // the SQLite file, if source found that there was none
}

// setting adds a flag that, if it is not given, takes its value from a variable.
// The value is not the flag's default, or --help would show a password.
func setting(cmd *cobra.Command, into *string, name, variable, usage string) {
	cmd.Flags().StringVar(into, name, "", usage+" ($"+variable+")")
	*into = os.Getenv(variable)
}

func (p *place) flags(cmd *cobra.Command) {
	setting(cmd, &p.data, "data", "BAILIFF_COURT_DATA", "the Court's `folder`, by default ~/"+dataFolder)
	setting(cmd, &p.database, "database", "BAILIFF_COURT_DATABASE", "a postgres:// `URL` or an SQLite file, by default court.db in the folder")
}

func (p *place) dir() string { return cmp.Or(p.data, filepath.Join(p.Home.User(), dataFolder)) }

// elsewhereFile, in the Court's folder, says that the Court was last served with --database. It holds no password.
const elsewhereFile = "database-is-elsewhere"

// noteDatabase leaves word for the Registrar's commands of whether they need --database too.
// A server that cannot write its folder has nobody running them there, so a failure is no error.
func (p *place) noteDatabase() {
	path := filepath.Join(p.dir(), elsewhereFile)
	given, _ := filepath.Abs(p.database)
	usual, _ := filepath.Abs(filepath.Join(p.dir(), "court.db"))
	if p.database == "" || given == usual {
		_ = os.Remove(path)
		return
	}
	where := given
	if store.IsPostgres(p.database) {
		where = "PostgreSQL"
	}
	if os.MkdirAll(p.dir(), 0o700) == nil {
		_ = files.Replace(path, []byte(where+"\n"))
	}
}

// checkDatabase refuses to work on any database but the one that the server has.
func (p *place) checkDatabase() error {
	where, _ := files.Read(filepath.Join(p.dir(), elsewhereFile), 1<<12)
	if p.database != "" || len(where) == 0 {
		return nil
	}
	return command.Hint(fmt.Errorf("the Court here is served from %s", strings.TrimSpace(string(where))),
		"give the same --database as `bailiff court serve` has, or set BAILIFF_COURT_DATABASE")
}

// source names the database. One that does not exist is made only if create is set.
func (p *place) source(create bool) (string, error) {
	if store.IsPostgres(p.database) {
		return p.database, nil
	} else if scheme, _, ok := strings.Cut(p.database, "://"); ok {
		return "", command.Misuse("--database takes a postgres:// URL or the path of an SQLite file, and not %s://", scheme)
	}
	path := cmp.Or(p.database, filepath.Join(p.dir(), "court.db"))
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		return path, err
	} else if !create {
		return "", command.Hint(fmt.Errorf("there is no Court in %s", path),
			"run this on the server, with the --data or --database that `bailiff court serve` has")
	}
	p.fresh = path
	return path, os.MkdirAll(filepath.Dir(path), 0o700)
}

// office is the Registrar at work on the Court's database. The server may be
// running or not, and the Court's private key is not needed.
type office struct {
	place
	db   store.DB
	roll *roll.Roll
	json bool
}

// What a Registrar's command may do.
type reach int

const (
	reads reach = iota
	changes
	prepares // changes the Court, and starts one only in a place that was named
	founds   // changes the Court, and starts one if there is none
)

// registrar completes cmd as one that run carries out with the database open.
func registrar(env *command.Env, may reach, cmd *cobra.Command, run func(context.Context, *office, []string) error) *cobra.Command {
	o := &office{place: place{Env: env}}
	o.flags(cmd)
	command.JSONFlag(cmd, &o.json)
	if may != reads {
		cmd.PreRunE = command.OperatorOnly
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := o.checkDatabase(); err != nil {
			return err
		}
		source, err := o.source(may == founds || may == prepares && o.data+o.database != "")
		if err != nil {
			return err
		}
		if o.db, err = store.Open(cmd.Context(), source, court.Schemas(modules.All())...); err != nil {
			return fmt.Errorf("the Court's database: %w", err)
		}
		if o.fresh != "" {
			o.Warnf("Starting a new Court in %s.", o.fresh)
		}
		o.roll = roll.New(o.db, env.Now)
		err = errors.Join(run(cmd.Context(), o, args), o.db.Close())
		if courtapi.Is(err, courtapi.CodeInvalid) {
			return &command.ExitError{Status: command.ExitMisuse, Err: err}
		}
		return err
	}
	return cmd
}

// account returns the account named, or the only one. A name that is not on the
// roll is refused, since what is set on a mistyped one would bind nobody.
func (o *office) account(ctx context.Context, named string) (string, error) {
	accounts, err := o.roll.Accounts(ctx)
	if len(accounts) == 0 {
		accounts = []string{roll.DefaultAccount}
	}
	switch {
	case err != nil:
		return "", err
	case named == "" && len(accounts) == 1:
		return accounts[0], nil
	case !slices.Contains(accounts, named):
		return "", command.Misuse("choose an account with --account: %s (inviting a person makes theirs)", plain.Cut(strings.Join(accounts, ", "), 400))
	}
	return named, nil
}

// say prints a result: value as JSON, or else the sentence.
func (o *office) say(value any, format string, args ...any) error {
	if o.json {
		return o.JSON(value)
	}
	o.Printf(format+"\n", args...)
	return nil
}

// list prints items as JSON, or else as a table under a heading, or else that there are none.
func list[T any](o *office, items []T, none string, heading []string, row func(T) []string) error {
	if o.json || len(items) == 0 {
		return o.say(items, "%s", none)
	}
	rows := [][]string{heading}
	for _, item := range items {
		rows = append(rows, row(item))
	}
	o.Table(rows)
	return nil
}
