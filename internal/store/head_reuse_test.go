package store_test

import (
	"context"
	"errors"
	"testing"

	"ripple/internal/dev/testutil"
	"ripple/internal/store"
)

// headCountingStore counts the calls of ListHeads.
type headCountingStore struct {
	store.Store
	callCount int
}

func (s *headCountingStore) ListHeads(ctx context.Context, systems ...string) ([]store.Head, error) {
	s.callCount++
	return s.Store.ListHeads(ctx, systems...)
}

func TestRead_ReusesRecordedHeadOnce(t *testing.T) {
	s, names := newSystems(t, 1)
	counting, ctx := &headCountingStore{Store: s}, store.WithHeadReuse(t.Context())
	replicas := store.NewReplicas(counting)
	head := testutil.Must(replicas.Snapshot(ctx, names[0]))(t).Head
	readSystem := func() error { return replicas.Read(ctx, head.System, func(*store.Snapshot) error { return nil }) }

	store.RecordHeads(ctx, []store.Head{head})
	for _, expectedCount := range []int{1, 2} {
		counting.callCount = 0
		testutil.RequireNoError(t, readSystem())
		testutil.RequireEqual(t, "the calls of ListHeads", expectedCount, counting.callCount)
	}

	store.RecordHeads(ctx, []store.Head{head})
	testutil.RequireNoError(t, s.Swap(ctx, head.System, &head, nil))
	if err := readSystem(); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("got %v for a system that was deleted after its head was recorded, expected ErrNotFound", err)
	}
}
