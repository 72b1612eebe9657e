package sqlite

import (
	"context"
	"database/sql"
	"errors"

	"ripple/internal/store"
)

// stateSchema runs with each write of state, so that an existing file needs no migration.
const stateSchema = `CREATE TABLE IF NOT EXISTS state (
    namespace TEXT NOT NULL,
    key       TEXT NOT NULL,
    value     BLOB NOT NULL,
    PRIMARY KEY (namespace, key)
) STRICT`

// ReadState implements store.Store.
func (s *Store) ReadState(ctx context.Context, namespace string) (map[string][]byte, error) {
	values := map[string][]byte{}
	err := s.runReadTransaction(ctx, func(tx *sql.Tx) error {
		clear(values)
		var hasTable bool
		if err := tx.QueryRowContext(ctx, "SELECT count(*) FROM sqlite_schema WHERE name = 'state'").Scan(&hasTable); err != nil || !hasTable {
			return err
		}
		rows, err := tx.QueryContext(ctx, "SELECT key, value FROM state WHERE namespace = ?", namespace)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var key, value string // a []byte would be nil for an empty value
			if err := rows.Scan(&key, &value); err != nil {
				return err
			}
			values[key] = []byte(value)
		}
		return rows.Err()
	})
	return values, err
}

// SwapState implements store.Store.
func (s *Store) SwapState(ctx context.Context, namespace, key string, old, next []byte) error {
	return s.runWriteTransaction(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, stateSchema); err != nil {
			return err
		}
		var current []byte
		var value string
		err := tx.QueryRowContext(ctx, "DELETE FROM state WHERE namespace = ? AND key = ? RETURNING value", namespace, key).Scan(&value)
		if err == nil {
			current = []byte(value)
		} else if !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		if err := store.CheckState(key, current, old); err != nil || next == nil {
			return err
		}
		_, err = tx.ExecContext(ctx, "INSERT INTO state VALUES (?, ?, coalesce(?, x''))", namespace, key, next)
		return err
	})
}
