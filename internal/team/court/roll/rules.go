package roll

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/rule"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

const (
	maxRules      = 1000
	maxRuleLength = 2000
	tooManyRules  = "an account has at most %d rules"
	selectRules   = `SELECT account, version, lines, note, set_by, at FROM company_rules WHERE account = $1 `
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
	latest, err := store.All(ctx, from, scanRules, selectRules+`ORDER BY version DESC LIMIT 1`, account)
	if err != nil || len(latest) == 0 {
		return courtapi.CompanyRules{Company: rule.Company{Account: account, Rules: []string{}, SHA256: rule.CompanyHash(nil, 0)}}, err
	}
	return latest[0], nil
}

// RulesHistory returns every version of an account's rules, newest first.
func (r *Roll) RulesHistory(ctx context.Context, account string) ([]courtapi.CompanyRules, error) {
	return store.All(ctx, r.db, scanRules, selectRules+`ORDER BY version DESC`, account)
}

// CheckRule reports why a line cannot be one of an account's rules.
func CheckRule(line string) error {
	if len(line) > maxRuleLength {
		return fmt.Errorf("a rule is at most %d bytes", maxRuleLength)
	} else if plain.Text(line) != line {
		return fmt.Errorf("%.80q has a control or invisible character, and a rule is one line of plain text", line)
	}
	return rule.CheckCompanyLine(line)
}

// checkRules returns the lines that are not blank. An error counts the blank ones too, as their writer does.
func checkRules(lines []string) (kept []string, err error) {
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		if len(kept) == maxRules {
			return nil, courtapi.Invalid("line %d: "+tooManyRules, i+1, maxRules)
		} else if err := CheckRule(line); err != nil {
			return nil, courtapi.Invalid("line %d: %v", i+1, err)
		}
		kept = append(kept, line)
	}
	return kept, nil
}

// SetRules saves lines, which are an edit of the version named by base. If others
// have saved since, their changes and these are both kept. One line that does
// not parse refuses them all. Setting the same lines again makes no new version.
func (r *Roll) SetRules(ctx context.Context, account string, base int, lines []string, note, by string) (courtapi.CompanyRules, error) {
	edited, err := checkRules(lines)
	if err = cmp.Or(err, checkAccount(account)); err != nil {
		return courtapi.CompanyRules{}, err
	}
	return write(ctx, r.db, func(tx store.Tx) (courtapi.CompanyRules, error) {
		current, err := currentRules(ctx, tx, account)
		if err != nil {
			return current, err
		}
		if current.Version != base {
			// With no such version, nothing counts as removed.
			was, err := store.One(ctx, tx, scanRules, selectRules+`AND version = $2`, account, base)
			if err != nil && !errors.Is(err, store.ErrNoRows) {
				return current, err
			}
			edited = slices.Concat(Without(current.Rules, Without(was.Rules, edited)), Without(Without(edited, was.Rules), current.Rules))
		}
		if slices.Equal(current.Rules, edited) {
			return current, nil
		} else if len(edited) > maxRules {
			return current, courtapi.Invalid(tooManyRules, maxRules)
		}
		version, by := current.Version+1, cmp.Or(by, Registrar)
		err = run(ctx, tx, []any{account, version, strings.Join(edited, "\n"), plain.Line(note, 500), by, r.stamp()},
			`INSERT INTO company_rules VALUES ($1, $2, $3, $4, $5, $6)`)
		if err == nil {
			err = r.log(ctx, tx, events.Event{Account: account, Kind: events.RulesChanged, By: by, Subject: fmt.Sprint("version ", version), Detail: note})
		}
		if err != nil {
			return current, err
		}
		return currentRules(ctx, tx, account)
	})
}

// Without returns the lines that are not among others.
func Without(lines, others []string) []string {
	has := make(map[string]bool, len(others))
	for _, line := range others {
		has[line] = true
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return has[line] })
}
