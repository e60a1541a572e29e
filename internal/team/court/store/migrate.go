package store

import (
	"context"
	"fmt"
	"strings"

	"bailiff/record"
)

// Schema is the tables of one part of the Court. Each step is one or more
// statements, each ending its line with a semicolon, and runs once in a
// database's life: a released step never changes, and a change is a new step.
// Columns are NOT NULL.
type Schema struct {
	Name  string
	Steps []string
}

const versionsTable = "schema_versions"

func migrate(ctx context.Context, db DB, schemas []Schema) error {
	// The usual case takes no lock and writes nothing.
	if applied, err := versions(ctx, db); err == nil {
		if due, err := dueSteps(applied, schemas); err != nil || len(due) == 0 {
			return err
		}
	}
	return db.Write(ctx, func(tx Tx) error { return apply(ctx, tx, schemas) })
}

func apply(ctx context.Context, tx Tx, schemas []Schema) error {
	if _, err := tx.Exec(ctx, `CREATE TABLE IF NOT EXISTS schema_versions (name TEXT PRIMARY KEY, version BIGINT NOT NULL)`); err != nil {
		return err
	}
	applied, err := versions(ctx, tx)
	if err != nil {
		return err
	}
	due, err := dueSteps(applied, schemas)
	if err != nil {
		return err
	}
	for _, schema := range due {
		for statement := range strings.SplitSeq(strings.Join(schema.Steps, ";\n"), ";\n") {
			statement = strings.Trim(statement, "; \t\n")
			if statement == "" {
				continue
			}
			if _, err := tx.Exec(ctx, statement); err != nil {
				return fmt.Errorf("migrating the %s tables: %w", schema.Name, err)
			}
		}
		if _, err := tx.Exec(ctx, `INSERT INTO schema_versions VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET version = $2`,
			schema.Name, applied[schema.Name]+len(schema.Steps)); err != nil {
			return err
		}
	}
	return nil
}

func versions(ctx context.Context, r Reader) (map[string]int, error) {
	applied := map[string]int{}
	return applied, r.Each(ctx, func(row Row) error {
		var name string
		var version int
		err := row.Scan(&name, &version)
		applied[name] = version
		return err
	}, `SELECT name, version FROM schema_versions`)
}

// dueSteps cuts each schema down to the steps that have not run.
func dueSteps(applied map[string]int, schemas []Schema) (due []Schema, err error) {
	for _, s := range schemas {
		if done := applied[s.Name]; done > len(s.Steps) {
			return nil, &record.NewerError{What: "the Court's database (" + s.Name + ")", Version: done}
		} else if done < len(s.Steps) {
			due = append(due, Schema{s.Name, s.Steps[done:]})
		}
	}
	return due, nil
}
