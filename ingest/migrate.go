package ingest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"ripple/internal/base/parallel"
	"ripple/internal/store"
)

// MigrationProgress reports on the migration of one system.
type MigrationProgress struct {
	System string
	// Done counts the migrated revisions, out of Total. It is zero in a system's first report.
	Done, Total int
	// Finished is set in a system's last report, with Err if the system is left as it was.
	Finished bool
	Err      error
}

// migratingStore is a Store whose ListHeads migrates outdated systems first. Every query and every ingest
// starts with ListHeads, so none of them needs to know about migration.
type migratingStore struct {
	Store
	onProgress func(MigrationProgress)

	mu sync.Mutex
	// running is the migration in progress, or nil.
	running *migration
	// failures records, by generation, why a system was not migrated. It is not tried again while the store is open.
	failures map[string]error
	// temporary is a file in temporaryDirectory, with migrated copies of the outdated systems of a read-only database.
	temporary          Store
	temporaryDirectory string
	// copies maps the head of an outdated system to that of its copy. A system that another process writes is copied again.
	copies map[store.Head]store.Head
}

// migration is one run over all outdated systems. It outlives the call that started it, so that a
// server completes it even if every request times out first.
type migration struct {
	cancel context.CancelFunc
	done   chan struct{}
	err    error // valid once done is closed
}

// withMigration wraps database, and keeps its store.GraphStore interface if it has one.
func withMigration(database Store, onProgress func(MigrationProgress)) Store {
	if onProgress == nil {
		onProgress = func(MigrationProgress) {}
	}
	s := &migratingStore{Store: database, onProgress: onProgress, failures: map[string]error{}, copies: map[store.Head]store.Head{}}
	if graphStore, ok := database.(store.GraphStore); ok {
		return struct {
			*migratingStore
			store.GraphStore
		}{s, graphStore}
	}
	return s
}

// withoutMigration returns the database behind s, for operations that read only sources or none.
func withoutMigration(s Store) Store {
	if wrapper, ok := s.(interface{ unwrap() Store }); ok {
		return wrapper.unwrap()
	}
	return s
}

func (s *migratingStore) unwrap() Store { return s.Store }

// ListHeads implements store.Store. A system whose migration failed is an error if systems names it, and
// is listed with its outdated head if systems is empty.
func (s *migratingStore) ListHeads(ctx context.Context, systems ...string) ([]store.Head, error) {
	for {
		heads, err := s.listHeadsOrCopies(ctx, systems...)
		if err != nil {
			return nil, err
		}
		for _, head := range heads {
			if failure := s.getFailure(head); failure != nil && len(systems) > 0 {
				// The cause is not wrapped, so that callers classify this error as ErrOutdated alone.
				return nil, fmt.Errorf("system %q: %w (automatic migration failed: %s)", head.System, ErrOutdated, failure.Error())
			}
		}
		if !slices.ContainsFunc(heads, s.needsMigration) {
			return heads, nil
		}
		running := s.startMigration(ctx)
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-running.done:
			if running.err != nil {
				return nil, running.err
			}
		}
	}
}

// Close implements store.Store. It cancels a running migration, waits for its cleanup, and deletes the temporary file.
func (s *migratingStore) Close() error {
	s.mu.Lock()
	running := s.running
	s.mu.Unlock()
	if running != nil {
		running.cancel()
		<-running.done
	}
	if s.temporary != nil {
		return errors.Join(s.temporary.Close(), os.RemoveAll(s.temporaryDirectory), s.Store.Close())
	}
	return s.Store.Close()
}

func (s *migratingStore) getFailure(head store.Head) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failures[head.Generation]
}

func (s *migratingStore) needsMigration(head store.Head) bool {
	return head.Derivation < store.Derivation && s.getFailure(head) == nil
}

// startMigration returns the running migration, and starts one if there is none.
func (s *migratingStore) startMigration(ctx context.Context) *migration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running != nil {
		return s.running
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	started := &migration{cancel: cancel, done: make(chan struct{})}
	s.running = started
	go func() {
		defer close(started.done)
		defer cancel()
		started.err = parallel.RecoverPanics(func() error { return s.migrateAll(ctx) })()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.running = nil
	}()
	return started
}

// migrateAll returns only transient errors. Any other is recorded, so that one system does not block the rest.
func (s *migratingStore) migrateAll(ctx context.Context) error {
	for {
		heads, err := s.listHeadsOrCopies(ctx) // read again each time: another process may have migrated some
		index := slices.IndexFunc(heads, s.needsMigration)
		if err != nil || index < 0 {
			return err
		}
		head := heads[index]
		progress := MigrationProgress{System: head.System, Total: int(head.Seq)}
		s.onProgress(progress)
		switch err := s.migrateSystem(ctx, head); {
		case err == nil:
			progress.Done = progress.Total
		case ctx.Err() != nil, errors.Is(err, ErrUnavailable):
			return err
		default:
			progress.Err = err
			s.mu.Lock()
			s.failures[head.Generation] = err
			s.mu.Unlock()
		}
		progress.Finished = true
		s.onProgress(progress)
	}
}

// migrateSystem rebuilds the system at head. It also succeeds if another process replaced that generation first.
func (s *migratingStore) migrateSystem(ctx context.Context, head store.Head) error {
	ingester := New(s.Store)
	ingester.Progress = func(done, total int) {
		s.onProgress(MigrationProgress{System: head.System, Done: done, Total: total})
	}
	_, rebuildErr := ingester.Rebuild(ctx, head.System)
	// A graph store must contain the graph that it walks.
	if _, isGraphStore := s.Store.(store.GraphStore); !isGraphStore && errors.Is(rebuildErr, store.ErrReadOnly) {
		return s.copyToTemporary(ctx, head, ingester.Progress)
	}
	if rebuildErr == nil {
		return nil
	}
	current, err := store.FindHead(ctx, s.Store, head.System)
	if err == nil && current != nil && current.Generation == head.Generation {
		return rebuildErr
	}
	return err
}
