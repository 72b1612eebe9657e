package sqlite

import (
	"context"
	"database/sql"
	"errors"

	"ripple/internal/ess/model"
	"ripple/internal/store"
)

// ReadBatches implements store.Store.
func (s *Store) ReadBatches(ctx context.Context, h store.Head, afterLSN int64) (batches []store.Batch, err error) {
	err = s.runReadTransaction(ctx, func(tx *sql.Tx) error {
		rows, err := tx.QueryContext(ctx, `SELECT entry FROM log JOIN generations g ON g.id = log.generation
			WHERE g.generation = ? AND log.tick > ? AND log.tick <= ? ORDER BY log.tick`, h.Generation, afterLSN, h.LSN)
		if err != nil {
			return err
		}
		defer rows.Close()
		for batches = nil; rows.Next(); {
			var entry sql.RawBytes
			if err := rows.Scan(&entry); err != nil {
				return err
			}
			batch, err := store.DecodeBatch(h, entry)
			if err != nil {
				return err
			}
			batches = append(batches, batch)
		}
		return rows.Err()
	})
	if err == nil && int64(len(batches)) != h.LSN-afterLSN {
		return nil, store.ErrReplaced
	}
	return batches, err
}

// ReadBlobs implements store.Store.
func (s *Store) ReadBlobs(ctx context.Context, h store.Head, keys []model.Hash) ([][]byte, error) {
	packed := make([][]byte, len(keys))
	err := s.runReadTransaction(ctx, func(tx *sql.Tx) error {
		find, err := tx.PrepareContext(ctx, `SELECT packed FROM blobs JOIN generations g ON g.id = blobs.generation
			WHERE g.generation = ? AND hash = ?`)
		if err != nil {
			return err
		}
		defer find.Close()
		for i, key := range keys {
			if err := find.QueryRowContext(ctx, h.Generation, key[:]).Scan(&packed[i]); err != nil {
				return err
			}
		}
		return nil
	})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, store.ErrReplaced
	}
	return packed, err
}

// Append implements store.Store.
func (s *Store) Append(ctx context.Context, expected store.Head, batches ...store.Batch) (store.Head, error) {
	entries, err := store.EncodeBatches(batches...)
	if err != nil {
		return store.Head{}, err
	}
	next := expected.After(batches...)
	return next, s.runWriteTransaction(ctx, func(tx *sql.Tx) error {
		var id int64
		err := tx.QueryRowContext(ctx, `UPDATE generations SET seq = ?, tick = ?, mark = ?, written = unixepoch()
			WHERE generation = ? AND tick = ? AND mark = ? AND state != 'retired' RETURNING id`,
			next.Seq, next.LSN, next.Nonce, expected.Generation, expected.LSN, expected.Nonce).Scan(&id)
		if err != nil {
			return mapNoRowsToConflict(err)
		}
		for i, batch := range batches {
			if _, err := tx.ExecContext(ctx, "INSERT INTO log VALUES (?, ?, ?)", id, expected.LSN+int64(i)+1, entries[i]); err != nil {
				return err
			}
			for _, blob := range batch.Blobs {
				if _, err := tx.ExecContext(ctx, "INSERT INTO blobs VALUES (?, ?, ?)", id, blob.Hash[:], blob.Packed); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func mapNoRowsToConflict(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return store.ErrConflict
	}
	return err
}
