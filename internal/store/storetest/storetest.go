// Package storetest is the conformance test suite for implementations of store.Store.
package storetest

import (
	"context"
	"crypto/rand"
	"errors"
	"testing"

	"ripple/internal/dev/testutil"
	"ripple/internal/store"
)

// Run tests the store that open connects to. Each call of open must return a new connection to the same
// database, which may contain other systems.
func Run(t *testing.T, open func(*testing.T) store.Store) {
	for _, test := range []struct {
		name string
		run  func(t *testing.T, a, b store.Store)
	}{
		{"a generation is invisible until it is published", testPublishing},
		{"the log and the blobs round-trip", testRoundTrip},
		{"a stale head is rejected and writes nothing", testStaleHead},
		{"one of several writers wins each head", testConcurrentWriters},
		{"a replaced generation is swept", testReplacedGeneration},
		{"a replica follows appends, rebuilds and deletion", testReplicas},
		{"readers never see part of a revision", testAtomicRevisions},
		{"walks equal those in memory", testRandomWalks},
		{"a ladder is not walked path by path", testLadderGraph},
		{"a chain 10,000 deep ends", testLongChain},
		{"state is compared and swapped", testStateSwap},
		{"one of several writers wins each state value", testConcurrentStateWriters},
		{"a canceled context stops every call", testCancellation},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, open(t), open(t)) })
	}
}

// System returns a name that no other test uses, and deletes that system when t ends.
func System(t *testing.T, s store.Store) string {
	t.Helper()
	return deleteOnCleanup(t, s, "test-"+rand.Text()[:8])
}

func deleteOnCleanup(t *testing.T, s store.Store, name string) string {
	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		head, err := store.FindHead(ctx, s, name)
		if head != nil {
			err = errors.Join(s.Swap(ctx, name, head, nil), s.Sweep(ctx))
		}
		if err != nil {
			t.Errorf("deleting %s: %v", name, err)
		}
	})
	return name
}

// Publish creates and publishes an empty system with a unique name.
func Publish(t *testing.T, s store.Store) store.Head {
	t.Helper()
	system := System(t, s)
	head := testutil.Must(s.Create(t.Context(), system, store.Derivation))(t)
	testutil.RequireNoError(t, s.Swap(t.Context(), system, nil, &head))
	return head
}

// Append appends batches at head and returns the new head. An error fails the test.
func Append(t *testing.T, s store.Store, head store.Head, batches ...store.Batch) store.Head {
	t.Helper()
	return testutil.Must(s.Append(t.Context(), head, batches...))(t)
}

func requireErrorIs(t *testing.T, label string, err, expected error) {
	t.Helper()
	if !errors.Is(err, expected) {
		t.Fatalf("%s: got %v, expected %v", label, err, expected)
	}
}

// requireHead fails the test unless the published head of system is expected, which is nil for none.
func requireHead(t *testing.T, s store.Store, system string, expected *store.Head) {
	t.Helper()
	testutil.RequireEqual(t, "the published head", expected, testutil.Must(store.FindHead(t.Context(), s, system))(t))
}
