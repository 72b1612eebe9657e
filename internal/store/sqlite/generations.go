package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"ripple/internal/store"
)

// ListHeads implements store.Store.
func (s *Store) ListHeads(ctx context.Context, systems ...string) (heads []store.Head, err error) {
	err = s.retryWhileBusy(ctx, func() error {
		rows, err := s.db.QueryContext(ctx, `SELECT system, generation, derivation, seq, tick, mark FROM generations
			WHERE state = 'published' ORDER BY system`)
		if err != nil {
			return err
		}
		defer rows.Close()
		for heads = nil; rows.Next(); {
			var h store.Head
			if err := rows.Scan(&h.System, &h.Generation, &h.Derivation, &h.Seq, &h.LSN, &h.Nonce); err != nil {
				return err
			}
			if len(systems) == 0 || slices.Contains(systems, h.System) {
				heads = append(heads, h)
			}
		}
		return rows.Err()
	})
	return heads, err
}

// Create implements store.Store.
func (s *Store) Create(ctx context.Context, system string, derivation int) (store.Head, error) {
	h := store.NewGeneration(system, derivation)
	return h, s.execStatement(ctx, `INSERT INTO generations (generation, system, state, derivation, seq, tick, mark, written)
		VALUES (?, ?, 'draft', ?, 0, 0, 0, unixepoch())`, h.Generation, system, derivation)
}

// Swap implements store.Store.
func (s *Store) Swap(ctx context.Context, system string, old, next *store.Head) error {
	return s.runWriteTransaction(ctx, func(tx *sql.Tx) error {
		var id int64
		if old != nil {
			err := tx.QueryRowContext(ctx, `UPDATE generations SET state = 'retired'
				WHERE system = ? AND generation = ? AND tick = ? AND state = 'published' RETURNING id`,
				system, old.Generation, old.LSN).Scan(&id)
			if err != nil {
				return mapNoRowsToConflict(err)
			}
		}
		if next != nil {
			if err := publishGeneration(ctx, tx, system, next.Generation); err != nil {
				return err
			}
		}
		if old == nil {
			return nil
		}
		_, err := tx.ExecContext(ctx, "UPDATE generations SET state = 'retired' WHERE system = ? AND state = 'draft'", system)
		return err
	})
}

// publishGeneration raises the format in the same transaction, so the previous release can use the file until then.
func publishGeneration(ctx context.Context, tx *sql.Tx, system, generation string) error {
	var id int64
	err := tx.QueryRowContext(ctx, `UPDATE OR IGNORE generations SET state = 'published'
		WHERE system = ? AND generation = ? AND state = 'draft' RETURNING id`, system, generation).Scan(&id)
	if err != nil {
		return mapNoRowsToConflict(err)
	}
	_, err = tx.ExecContext(ctx, fmt.Sprintf("PRAGMA user_version = %d", store.Format))
	return err
}

// Discard implements store.Store.
func (s *Store) Discard(ctx context.Context, h store.Head) error {
	return s.execStatement(ctx, "UPDATE generations SET state = 'retired' WHERE generation = ? AND state = 'draft'", h.Generation)
}

// Sweep implements store.Store.
func (s *Store) Sweep(ctx context.Context) error {
	return s.execStatement(ctx, "DELETE FROM generations WHERE state = 'retired' OR state = 'draft' AND written < unixepoch() - ?",
		int64(store.AbandonTimeout.Seconds()))
}

func (s *Store) execStatement(ctx context.Context, statement string, args ...any) error {
	return s.runWriteTransaction(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, statement, args...)
		return err
	})
}
