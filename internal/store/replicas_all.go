package store

import (
	"context"
	"fmt"
	"slices"
)

// SnapshotAt is Snapshot for a head that the caller has just read. It does not access the store if that head is cached.
func (r *Replicas) SnapshotAt(ctx context.Context, head Head) (*Snapshot, error) {
	if cached := r.getCached(head.System); cached != nil && cached.Head == head {
		return cached, nil
	}
	return r.Snapshot(ctx, head.System)
}

// SourcesAt is SnapshotAt for a caller that reads only revisions, refs and files. If the system has no replica,
// it creates none, and skips the derived data of the log.
func (r *Replicas) SourcesAt(ctx context.Context, head Head) (*Snapshot, error) {
	if r.getCached(head.System) != nil || head.CheckDerivation() != nil {
		return r.SnapshotAt(ctx, head)
	}
	head.Derivation = 0 // see DecodeBatch
	return newEmptySnapshot(r.store, head, nil).advanceTo(ctx, head)
}

// CheckNoneReplaced fails with ErrReplaced if the system of one of heads was deleted, rebuilt or restored
// since that head was read. It makes one round trip.
func CheckNoneReplaced(ctx context.Context, s Store, heads []Head) error {
	published, err := s.ListHeads(ctx)
	if err != nil {
		return err
	}
	for _, head := range heads {
		if !slices.ContainsFunc(published, func(current Head) bool { return current.mayFollow(head) }) {
			return fmt.Errorf("system %q: %w", head.System, ErrReplaced)
		}
	}
	return nil
}
