package roll

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/mail"
	"slices"
	"strings"

	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

const (
	maxHandle = 200
	maxPrefix = 32
	clerk     = "clerk"
)

// offices are the Court's own names, which no account may hold.
var offices = []string{"bailiff", "court", "judge", "magistrate", "registrar"}

// slug turns any name into lower-case letters and digits, joined by single hyphens.
func slug(name string, limit int) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	joined := strings.Join(words, "-")
	return strings.TrimRight(joined[:min(len(joined), limit)], "-")
}

func computerName(given string) string { return cmp.Or(slug(given, 40), "computer") }

func checkName(what, name string, limit int) error {
	if name == "" || slug(name, limit) != name {
		return courtapi.Invalid("%.80q cannot be %s: use at most %d lower-case letters, digits and single hyphens", name, what, limit)
	}
	return nil
}

func checkAccount(account string) error { return checkName("an account's name", account, maxPrefix) }

// address returns the one spelling of an email address.
func address(email string) (string, error) {
	parsed, err := mail.ParseAddress(email)
	if err != nil || len(parsed.Address) > 254 || strings.ContainsAny(parsed.Address, " \t\"<>") {
		return "", courtapi.Invalid("%.80q is not an email address", email)
	}
	return strings.ToLower(parsed.Address), nil
}

// Reservation keeps a name, and every handle that begins with it and a hyphen, for an account.
type Reservation struct {
	Name    string `json:"name"`
	Account string `json:"account"`
}

// Reserve keeps a name for an account. Handles already issued under it stay.
func (r *Roll) Reserve(ctx context.Context, name, account string) error {
	if err := cmp.Or(checkName("a reserved name", name, maxPrefix), checkAccount(account)); err != nil {
		return err
	}
	return r.db.Write(ctx, func(tx store.Tx) error {
		if err := checkReserved(ctx, tx, name, account); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `INSERT INTO reserved_names VALUES ($1, $2) ON CONFLICT DO NOTHING`, name, account)
		return err
	})
}

// Reservations lists an account's reserved names.
func (r *Roll) Reservations(ctx context.Context, account string) ([]Reservation, error) {
	return store.All(ctx, r.db, func(row store.Row) (v Reservation, err error) {
		err = row.Scan(&v.Name, &v.Account)
		return v, err
	}, `SELECT name, account FROM reserved_names WHERE $1 IN ('*', account) ORDER BY name`, account)
}

// checkReserved refuses a handle or prefix that falls under a name kept for someone else.
func checkReserved(ctx context.Context, tx store.Tx, handle, account string) error {
	name, _, _ := strings.Cut(handle, "-")
	if !slices.Contains(offices, name) {
		var err error
		name, err = store.One(ctx, tx, store.Value[string],
			`SELECT name FROM reserved_names WHERE account <> $2 AND $1 || '-' LIKE name || '-%'`, handle, account)
		if errors.Is(err, store.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return courtapi.Forbidden("the name %q is reserved", name)
}

// freePrefix returns the prefix for a new person: the one asked for, or else
// the first free one made from their address.
func freePrefix(ctx context.Context, tx store.Tx, asked, email, account string) (string, error) {
	local, _, _ := strings.Cut(email, "@")
	stem := cmp.Or(asked, slug(local, maxPrefix-8), "user")
	if err := cmp.Or(checkName("a prefix", stem, maxPrefix), checkReserved(ctx, tx, stem, account)); err != nil {
		return "", err
	}
	for n, prefix := 2, stem; ; n++ {
		taken, err := store.Count(ctx, tx, `SELECT count(*) FROM people WHERE prefix = $1`, prefix)
		if err != nil || taken == 0 {
			return prefix, err
		} else if asked != "" {
			return "", courtapi.Refuse(http.StatusConflict, courtapi.CodeInvalid, "the prefix %q is already on the roll", asked)
		}
		prefix = fmt.Sprintf("%s%d", stem, n)
	}
}

func handleIssued(ctx context.Context, tx store.Tx, handle string) (bool, error) {
	n, err := store.Count(ctx, tx, `SELECT count(*) FROM handles WHERE handle = $1`, handle)
	return n > 0, err
}

// checkHandle refuses a handle that a person may not take for an agent. For one
// that was ever issued, it suggests the same with the computer's name.
func checkHandle(ctx context.Context, tx store.Tx, handle string, p Person, name, computer string) error {
	if err := cmp.Or(checkName("a handle", handle, maxHandle), checkReserved(ctx, tx, handle, p.Account)); err != nil {
		return err
	}
	if !strings.HasPrefix(handle, p.Prefix+"-") {
		return courtapi.Forbidden("the handles of %s begin with %q", p.Email, p.Prefix+"-")
	}
	issued, err := handleIssued(ctx, tx, handle)
	if err != nil || !issued {
		return err
	}
	taken := courtapi.Refuse(http.StatusConflict, courtapi.CodeHandleTaken, "handle already enrolled: %s", handle)
	for n, place := 2, computer; issued; n++ {
		// A Clerk is known by its handle's ending.
		taken.Suggest = slug(p.Prefix+"-"+name+"-"+place, maxHandle)
		if name == clerk {
			taken.Suggest = slug(p.Prefix+"-"+place+"-"+name, maxHandle)
		}
		if issued, err = handleIssued(ctx, tx, taken.Suggest); err != nil {
			return err
		}
		place = fmt.Sprintf("%s-%d", computer, n)
	}
	return taken
}

// Rename gives an agent a new handle. The old one is never issued again, and still finds the agent.
func (r *Roll) Rename(ctx context.Context, account, old, handle string) (courtapi.Agent, error) {
	return write(ctx, r.db, func(tx store.Tx) (courtapi.Agent, error) {
		agent, err := r.AgentIn(ctx, tx, account, old)
		if err != nil || agent.Handle == handle {
			return agent, err
		}
		p, err := r.PersonByID(ctx, tx, agent.Operator)
		if err != nil {
			return agent, err
		}
		if err := checkHandle(ctx, tx, handle, p, agent.Name, agent.Computer); err != nil {
			return agent, err
		}
		if _, err := tx.Exec(ctx, `UPDATE agents SET handle = $1 WHERE id = $2`, handle, agent.ID); err != nil {
			return agent, err
		}
		agent.Handle = handle
		_, err = tx.Exec(ctx, `INSERT INTO handles VALUES ($1, $2, $3)`, handle, agent.ID, r.stamp())
		return agent, err
	})
}

// FormerHandles lists what an agent was called before, oldest first.
func (r *Roll) FormerHandles(ctx context.Context, agent courtapi.Agent) ([]string, error) {
	return store.All(ctx, r.db, store.Value[string],
		`SELECT handle FROM handles WHERE agent = $1 AND handle <> $2 ORDER BY issued`, agent.ID, agent.Handle)
}
