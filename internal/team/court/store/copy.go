package store

import (
	"context"
	"fmt"
)

const copyBatch = 4096

// Copy fills an empty database from one moment of another, which may be in use
// and of the other kind. Both were opened with the same schemas. It is all or nothing.
func Copy(ctx context.Context, to, from DB) error {
	return from.snapshot(ctx, func(source Reader) error {
		return to.Write(ctx, func(tx Tx) error {
			tables, err := from.tables(ctx, source)
			for i := 0; err == nil && i < len(tables); i++ {
				if tables[i] != versionsTable {
					err = copyTable(ctx, tx, source, `"`+tables[i]+`"`)
				}
			}
			return err
		})
	})
}

func copyTable(ctx context.Context, to Tx, from Reader, table string) error {
	if used, err := Count(ctx, to, `SELECT count(*) FROM (SELECT 1 FROM `+table+` LIMIT 1) AS one`); err != nil {
		return fmt.Errorf("copying the table %s: %w", table, err)
	} else if used > 0 {
		return fmt.Errorf("the database is not empty (it has rows in %s), and nothing is ever written over: name a new one", table)
	}
	var batch [][]any
	err := from.Each(ctx, func(row Row) error {
		values, err := scanAll(row)
		batch = append(batch, values)
		if err == nil && len(batch) == copyBatch {
			err, batch = to.Insert(ctx, table, batch), batch[:0]
		}
		return err
	}, `SELECT * FROM `+table)
	if err == nil {
		err = to.Insert(ctx, table, batch)
	}
	if err != nil {
		return fmt.Errorf("copying the table %s: %w", table, err)
	}
	return nil
}

func scanAll(row Row) ([]any, error) {
	columns, err := row.Columns()
	if err != nil {
		return nil, err
	}
	values, into := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		into[i] = &values[i]
	}
	return values, row.Scan(into...)
}
