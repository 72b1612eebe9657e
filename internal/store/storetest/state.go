package storetest

import (
	"crypto/rand"
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"ripple/internal/dev/testutil"
	"ripple/internal/store"
)

func testStateSwap(t *testing.T, a, b store.Store) {
	ctx, namespace, key := t.Context(), "test-"+rand.Text(), injectionText
	requireState := func(namespace string, expected map[string][]byte) {
		t.Helper()
		testutil.RequireEqual(t, "the state", expected, testutil.Must(b.ReadState(ctx, namespace))(t))
	}
	var current []byte
	requireState(namespace, map[string][]byte{})
	for _, next := range [][]byte{{0, 0xff}, {}, []byte("text")} {
		testutil.RequireNoError(t, a.SwapState(ctx, namespace, key, current, next))
		requireErrorIs(t, "a swap from the previous value", a.SwapState(ctx, namespace, key, current, nil), store.ErrConflict)
		requireErrorIs(t, "a swap from an absent key", a.SwapState(ctx, namespace, key, nil, nil), store.ErrConflict)
		requireState(namespace, map[string][]byte{key: next})
		current = next
	}
	requireState(namespace+"-other", map[string][]byte{})
	testutil.RequireNoError(t, a.SwapState(ctx, namespace, key, current, nil))
	requireState(namespace, map[string][]byte{})
}

func testConcurrentStateWriters(t *testing.T, a, b store.Store) {
	namespace, value := "test-"+rand.Text(), []byte("value")
	var successCount atomic.Int32
	var writers sync.WaitGroup
	for _, s := range []store.Store{a, b, a, b} {
		writers.Go(func() {
			if err := s.SwapState(t.Context(), namespace, "key", nil, value); err == nil {
				successCount.Add(1)
			} else if !errors.Is(err, store.ErrConflict) {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	testutil.RequireEqual(t, "successful swaps", 1, successCount.Load())
	testutil.RequireNoError(t, a.SwapState(t.Context(), namespace, "key", value, nil))
}
