package roll

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"bailiff/internal/rule"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

const (
	maxRules      = 1000
	maxRuleLength = 2000
	selectRules   = `SELECT account, version, lines, note, set_by, at FROM company_rules WHERE account = $1 ORDER BY version DESC`
)

func scanRules(row store.Row) (c courtapi.CompanyRules, err error) {
	var lines string
	err = row.Scan(&c.Account, &c.Version, &lines, &c.Note, &c.By, store.Time(&c.Time))
	c.Rules = splitLines(lines)
	c.SHA256 = rule.CompanyHash(c.Rules, c.Version)
	return c, err
}

// Rules returns an account's company rules. If it never set any, their version is 0.
func (r *Roll) Rules(ctx context.Context, account string) (courtapi.CompanyRules, error) {
	return currentRules(ctx, r.db, account)
}

func currentRules(ctx context.Context, from store.Reader, account string) (courtapi.CompanyRules, error) {
	latest, err := store.All(ctx, from, scanRules, selectRules+` LIMIT 1`, account)
	if err != nil || len(latest) == 0 {
		return courtapi.CompanyRules{Company: rule.Company{Account: account, Rules: []string{}, SHA256: rule.CompanyHash(nil, 0)}}, err
	}
	return latest[0], nil
}

// RulesHistory returns every version of an account's rules, newest first.
func (r *Roll) RulesHistory(ctx context.Context, account string) ([]courtapi.CompanyRules, error) {
	return store.All(ctx, r.db, scanRules, selectRules, account)
}

// SetRules makes lines the account's rules, in place of the version named by
// base, so that two editors cannot undo each other unseen. One line that does
// not parse refuses them all. Setting the same lines again makes no new version.
func (r *Roll) SetRules(ctx context.Context, account string, base int, lines []string, note, by string) (courtapi.CompanyRules, error) {
	var kept []string
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		if len(kept) == maxRules || len(line) > maxRuleLength || plain.Text(line) != line {
			return courtapi.CompanyRules{}, courtapi.Invalid("line %d: an account has at most %d rules, each at most %d bytes of plain text", i+1, maxRules, maxRuleLength)
		} else if err := rule.CheckCompanyLine(line); err != nil {
			return courtapi.CompanyRules{}, courtapi.Invalid("line %d: %v", i+1, err)
		}
		kept = append(kept, line)
	}
	if err := checkAccount(account); err != nil {
		return courtapi.CompanyRules{}, err
	}
	return write(ctx, r.db, func(tx store.Tx) (courtapi.CompanyRules, error) {
		current, err := currentRules(ctx, tx, account)
		if err != nil || slices.Equal(current.Rules, kept) {
			return current, err
		} else if current.Version != base {
			return current, courtapi.Refuse(http.StatusConflict, courtapi.CodeConflict, "the rules changed meanwhile, to version %d: read them again", current.Version)
		}
		if _, err := tx.Exec(ctx, `INSERT INTO company_rules VALUES ($1, $2, $3, $4, $5, $6)`,
			account, base+1, strings.Join(kept, "\n"), plain.Line(note, 500), cmp.Or(by, Registrar), r.stamp()); err != nil {
			return current, err
		}
		return currentRules(ctx, tx, account)
	})
}
