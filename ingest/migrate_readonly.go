package ingest

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"ripple/internal/ess/model"
	"ripple/internal/store"
	"ripple/internal/store/sqlite"
)

// copyToTemporary migrates the system at head into the temporary file. Calls must not overlap.
func (s *migratingStore) copyToTemporary(ctx context.Context, head store.Head, onProgress func(done, total int)) error {
	if s.temporary == nil {
		directory, err := os.MkdirTemp("", "ripple-migration-")
		if err != nil {
			return err
		}
		temporary, err := sqlite.Open(ctx, filepath.Join(directory, "ripple.db"), true)
		if err != nil {
			return errors.Join(err, os.RemoveAll(directory))
		}
		s.temporary, s.temporaryDirectory = temporary, directory
	}
	ingester := New(s.temporary)
	ingester.Progress = onProgress
	if _, err := ingester.Copy(ctx, s.Store, head.System, true); err != nil {
		return err
	}
	copied, err := store.FindHead(ctx, s.temporary, head.System)
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.copies[head] = *copied
	}
	return err
}

// selectStore returns the store that contains the generation of head.
func (s *migratingStore) selectStore(head store.Head) Store {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, copied := range s.copies {
		if copied.Generation == head.Generation {
			return s.temporary
		}
	}
	return s.Store
}

// listHeadsOrCopies returns the heads in the database, each replaced by that of its copy if it has one.
func (s *migratingStore) listHeadsOrCopies(ctx context.Context, systems ...string) ([]store.Head, error) {
	heads, err := s.Store.ListHeads(ctx, systems...)
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, head := range heads {
		heads[i] = cmp.Or(s.copies[head], head)
	}
	return heads, err
}

// ReadBatches implements store.Store.
func (s *migratingStore) ReadBatches(ctx context.Context, head store.Head, afterLSN int64) ([]store.Batch, error) {
	return s.selectStore(head).ReadBatches(ctx, head, afterLSN)
}

// ReadBlobs implements store.Store.
func (s *migratingStore) ReadBlobs(ctx context.Context, head store.Head, keys []model.Hash) ([][]byte, error) {
	return s.selectStore(head).ReadBlobs(ctx, head, keys)
}
