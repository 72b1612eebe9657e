package neo4j

import (
	"context"

	"ripple/internal/ess/model"
	"ripple/internal/store"
)

// ReadBatches implements store.Store.
func (s *Store) ReadBatches(ctx context.Context, h store.Head, afterLSN int64) ([]store.Batch, error) {
	rows, err := s.runQueryAt(ctx, h, loadCypher("read_entries"), params{"after": afterLSN, "upTo": h.LSN})
	if err != nil {
		return nil, err
	}
	if rows[0][0] == nil {
		rows = nil
	}
	if int64(len(rows)) != h.LSN-afterLSN {
		return nil, store.ErrReplaced
	}
	batches := make([]store.Batch, len(rows))
	for i, r := range rows {
		if batches[i], err = store.DecodeBatch(h, castValue[[]byte](r[0])); err != nil {
			return nil, err
		}
	}
	return batches, nil
}

// ReadBlobs implements store.Store.
func (s *Store) ReadBlobs(ctx context.Context, h store.Head, keys []model.Hash) ([][]byte, error) {
	hashes := make([]string, len(keys))
	for i, key := range keys {
		hashes[i] = key.String()
	}
	packed := make([][]byte, len(keys))
	// The head is not checked: that of a Draft is ahead of the database, and a missing blob reveals a lag.
	err := s.runOnFollower(ctx, func(run statementRunner) error {
		rows, err := run(loadCypher("read_blobs"), params{"generation": h.Generation, "lists": params{"hashes": hashes}}) // see walker.queryRow
		if err != nil {
			return err
		}
		byHash := make(map[string][]byte, len(rows))
		for _, r := range rows {
			byHash[castValue[string](r[0])] = castValue[[]byte](r[1])
		}
		for i, hash := range hashes {
			if packed[i] = byHash[hash]; packed[i] == nil {
				return store.ErrReplaced
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return packed, nil
}
