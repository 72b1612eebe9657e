package storetest

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"ripple/internal/dev/testutil"
	"ripple/internal/graph"
	"ripple/internal/store"
)

func testRandomWalks(t *testing.T, a, b store.Store) {
	const revisions = 12
	h, random := RandomHistory(1, revisions, 0, 0), rand.New(rand.NewPCG(1, 1))
	head := Publish(t, a)
	for group := range slices.Chunk(h.Batches, 5) {
		head = Append(t, a, head, group...)
	}
	snapshot := testutil.Must(store.NewReplicas(b).Snapshot(t.Context(), head.System))(t)
	constructs := h.byClass[graph.Construct]
	for range 40 {
		before, after := store.Seq(1+random.IntN(revisions)), store.Seq(1+random.IntN(revisions))
		random.Shuffle(len(constructs), func(i, j int) { constructs[i], constructs[j] = constructs[j], constructs[i] })
		testutil.RequireNoError(t, h.Compare(t.Context(), snapshot, before, after, constructs[:1+random.IntN(4)]...))
		if !slices.Equal(snapshot.Presence(before, after), h.Presence(before, after)) {
			t.Fatalf("the presence of nodes differs for revisions %d and %d", before, after)
		}
	}
}

func testAtomicRevisions(t *testing.T, a, b store.Store) {
	h, head := RandomHistory(2, 25, 0, 0), Publish(t, a)
	reader := store.NewReplicas(b)
	group, ctx := errgroup.WithContext(t.Context())
	for range 2 {
		group.Go(func() error {
			for seq := store.Seq(0); int(seq) < len(h.Batches); {
				err := reader.Read(ctx, head.System, func(s *store.Snapshot) error {
					seq = s.Head.Seq
					return h.Compare(ctx, s, max(seq-1, 1), seq, 0, h.Batches[seq-1].Nodes[0].ID)
				})
				if err != nil && (seq > 0 || !errors.Is(err, store.ErrNotFound)) {
					return err
				}
			}
			return nil
		})
	}
	group.Go(func() (err error) {
		for i, current := 0, head; err == nil && i < len(h.Batches); i++ {
			current, err = a.Append(ctx, current, h.Batches[i])
		}
		return err
	})
	testutil.RequireNoError(t, group.Wait())
}

// testLadderGraph walks a graph with 2^39 paths, which times out unless the walk prunes.
func testLadderGraph(t *testing.T, a, b store.Store) { walkLayers(t, a, b, generateLayers(40, 2)) }

func testLongChain(t *testing.T, a, b store.Store) { walkLayers(t, a, b, generateLayers(10_000, 1)) }

func walkLayers(t *testing.T, a, b store.Store, h *History) {
	head := Append(t, a, Publish(t, a), h.Batches...)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	testutil.RequireNoError(t, store.NewReplicas(b).Read(ctx, head.System, func(s *store.Snapshot) error { return h.Compare(ctx, s, 1, 1, 0) }))
}
