package store_test

import (
	"runtime"
	"runtime/debug"
	"testing"
	"weak"

	"golang.org/x/sync/errgroup"

	"ripple/internal/dev/testutil"
	"ripple/internal/store"
	"ripple/internal/store/storetest"
)

// newSystems returns a store with count systems of equal size, and their names.
func newSystems(t *testing.T, count int) (s store.Store, names []string) {
	s, _ = newSystem(t)
	batches := storetest.RandomHistory(1, 10, 0, 0).Batches
	for range count {
		names = append(names, storetest.Append(t, s, storetest.Publish(t, s), batches...).System)
	}
	return s, names
}

func TestReplicas_EvictsLeastRecentlyUsed(t *testing.T) {
	s, names := newSystems(t, 20)
	replicas, evictionCount := store.NewReplicas(s), 0
	replicas.MaxBytes, replicas.OnEvict = 250_000, func() { evictionCount++ }
	loadCache := func(name string) weak.Pointer[[64]byte] {
		snapshot := testutil.Must(replicas.Snapshot(t.Context(), name))(t)
		return weak.Make(store.GetReplicaCache(snapshot, func() *[64]byte { return new([64]byte) }))
	}
	var caches []weak.Pointer[[64]byte]
	for _, name := range names {
		caches = append(caches, loadCache(name))
		loadCache(names[0])
	}
	runtime.GC()
	for index, isExpected := range map[int]bool{0: true, 1: false, 10: false, 19: true} {
		if isInMemory := caches[index].Value() != nil; isInMemory != isExpected {
			t.Errorf("system %d: isInMemory = %t, expected %t", index, isInMemory, isExpected)
		}
	}
	if evictionCount == 0 {
		t.Error("OnEvict was not called")
	}
	runtime.KeepAlive(replicas)
}

func TestReplicas_ConcurrentReadsSurviveEviction(t *testing.T) {
	s, names := newSystems(t, 8)
	replicas := store.NewReplicas(s)
	replicas.MaxBytes = 1
	var group errgroup.Group
	for i := range 200 {
		group.Go(func() error {
			name := names[i%len(names)]
			return replicas.Read(t.Context(), name, func(snapshot *store.Snapshot) error {
				if snapshot.Head.System != name || snapshot.Head.Seq != 10 {
					t.Errorf("the head of %s is %+v", name, snapshot.Head)
				}
				return nil
			})
		})
	}
	testutil.RequireNoError(t, group.Wait())
}

func TestNewReplicas_FollowsMemoryLimit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(3 << 30))
	testutil.RequireEqual(t, "MaxBytes", int64(1<<30), store.NewReplicas(nil).MaxBytes)
}
