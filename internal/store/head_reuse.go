package store

import (
	"context"
	"slices"
	"sync/atomic"
)

type recordedHeadsKey struct{}

// WithHeadReuse returns a context for one request, in which the next [Replicas.Read] after [RecordHeads]
// starts from a recorded head instead of reading it again.
func WithHeadReuse(ctx context.Context) context.Context {
	return context.WithValue(ctx, recordedHeadsKey{}, new(atomic.Pointer[[]Head]))
}

// RecordHeads records heads that the caller has just read. It does nothing without [WithHeadReuse].
func RecordHeads(ctx context.Context, heads []Head) {
	if recorded, isEnabled := ctx.Value(recordedHeadsKey{}).(*atomic.Pointer[[]Head]); isEnabled {
		recorded.Store(&heads)
	}
}

// takeRecordedHead returns the recorded head of system, or nil. It clears the record, so a retry reads the store.
func takeRecordedHead(ctx context.Context, system string) *Head {
	recorded, isEnabled := ctx.Value(recordedHeadsKey{}).(*atomic.Pointer[[]Head])
	if !isEnabled {
		return nil
	}
	if heads := recorded.Swap(nil); heads != nil {
		if index := slices.IndexFunc(*heads, func(h Head) bool { return h.System == system }); index >= 0 {
			return &(*heads)[index]
		}
	}
	return nil
}

// getRequestSnapshot is Snapshot, or SnapshotAt if ctx has a recorded head of system.
func (r *Replicas) getRequestSnapshot(ctx context.Context, system string) (*Snapshot, error) {
	if head := takeRecordedHead(ctx, system); head != nil {
		return r.SnapshotAt(ctx, *head)
	}
	return r.Snapshot(ctx, system)
}
