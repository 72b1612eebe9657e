package storetest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/sync/errgroup"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/store"
)

// injectionText would break a statement built by string concatenation.
const injectionText = "'; DROP TABLE log; -- \"}) DETACH DELETE n // `$x` <b>=1+1 \\u0041 \u2028é"

func newRevisionBatch(seq store.Seq, subject string) store.Batch {
	return store.Batch{Revision: &store.Revision{Seq: seq, ID: fmt.Sprintf("%04x", seq), Subject: subject, Time: time.Unix(int64(seq), 0).UTC()}}
}

func newBlob(content string) store.Blob {
	return store.Blob{Hash: model.Sum([]byte(content)), Size: len(content), Packed: []byte(content)}
}

func testPublishing(t *testing.T, a, b store.Store) {
	system := deleteOnCleanup(t, a, rand.Text()+injectionText)
	head := testutil.Must(a.Create(t.Context(), system, 7))(t)
	head = Append(t, a, head, newRevisionBatch(1, ""))
	requireHead(t, b, system, nil)
	testutil.RequireNoError(t, a.Sweep(t.Context()))
	testutil.RequireNoError(t, a.Swap(t.Context(), system, nil, &head))
	requireHead(t, b, system, &store.Head{System: system, Generation: head.Generation, Derivation: 7, Seq: 1, LSN: 1})

	second := testutil.Must(b.Create(t.Context(), system, 7))(t)
	requireErrorIs(t, "publishing a second generation", b.Swap(t.Context(), system, nil, &second), store.ErrConflict)
	testutil.RequireNoError(t, errors.Join(b.Discard(t.Context(), second), b.Discard(t.Context(), head)))
	_, err := b.Append(t.Context(), second, newRevisionBatch(1, ""))
	requireErrorIs(t, "appending to a discarded generation", err, store.ErrConflict)
	if !slices.Contains(testutil.Must(b.ListHeads(t.Context()))(t), head) {
		t.Errorf("the list of all heads lacks %+v", head)
	}
}

func testRoundTrip(t *testing.T, a, b store.Store) {
	first, failed := newRevisionBatch(1, injectionText), newRevisionBatch(2, "")
	first.Files = []store.File{{Path: "a b/é.yaml", Hash: newBlob("one").Hash}}
	first.Blobs = []store.Blob{newBlob("one"), newBlob("\x00\xff")}
	first.Declarations = []store.Declaration{{Kind: uint8(model.KindType), Name: "a.B", JSON: []byte(`{"n":1.50,"s":"<\u003c\/\u2028"}`)}}
	first.Nodes = []store.NumberedNode{
		{ID: 0, Node: graph.ConstructNode(model.Ref{Kind: model.KindOutcome, Name: "a.Pay", Member: "paid"})},
		{ID: 1, Node: graph.NamedNode(graph.Scenario, injectionText)},
	}
	first.Graph = graph.Difference{AddedNodes: []graph.ID{0, 1}, AddedEdges: []graph.Edge{{From: 1, To: 0, Type: graph.Checks}}}
	failed.Revision.Errors, failed.Files = []string{injectionText}, []store.File{{Path: "a b/é.yaml"}}
	written := []store.Batch{first, failed, {
		Lineages:    []store.Lineage{{Seq: 2, Parents: []string{"0001", "ffff"}, Provisional: true}},
		Steps:       []store.Step{{Seq: 2, Base: 1, Data: []byte{0, 1, 2}}},
		Refs:        []store.Ref{{Kind: store.Tag, Name: injectionText, Seq: 1}, {Kind: store.Branch, Name: "gone"}},
		Attachments: []store.Attachment{{Seq: 1, Kind: store.Suite, Hash: newBlob("one").Hash}},
	}}
	written[1].Nonce, written[2].PreviousNonce, written[2].Nonce = 7, 7, 1<<53-1
	middle := Append(t, a, Publish(t, a), written[:2]...)
	lost := middle
	lost.Nonce++
	_, err := a.Append(t.Context(), lost, written[2])
	requireErrorIs(t, "appending to a head that a restored backup lacks", err, store.ErrConflict)
	head := Append(t, a, middle, written[2])
	if head.Seq != 2 || head.LSN != 3 {
		t.Fatalf("the head is %+v", head)
	}
	requireHead(t, b, head.System, &head)
	for _, span := range []struct {
		upTo     store.Head
		afterLSN int64
	}{{head, 0}, {head, 2}, {head, 3}, {middle, 1}} {
		read := testutil.Must(b.ReadBatches(t.Context(), span.upTo, span.afterLSN))(t)
		label := fmt.Sprintf("LSNs %d to %d", span.afterLSN, span.upTo.LSN)
		testutil.RequireEqual(t, label, written[span.afterLSN:span.upTo.LSN], read, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(store.Blob{}, "Packed"))
	}
	packed := testutil.Must(b.ReadBlobs(t.Context(), head, []model.Hash{newBlob("\x00\xff").Hash, newBlob("one").Hash}))(t)
	testutil.RequireEqual(t, "blobs", [][]byte{{0, 0xff}, []byte("one")}, packed)
}

func testStaleHead(t *testing.T, a, b store.Store) {
	stale := Publish(t, a)
	head := Append(t, a, stale, newRevisionBatch(1, "first"))
	late := newRevisionBatch(1, "late")
	late.Blobs = []store.Blob{newBlob("late")}
	_, err := b.Append(t.Context(), stale, late)
	requireErrorIs(t, "appending to a stale head", err, store.ErrConflict)
	requireErrorIs(t, "deleting at a stale head", b.Swap(t.Context(), stale.System, &stale, nil), store.ErrConflict)

	late.Revision.Seq, late.Blobs = 2, append(late.Blobs, newBlob("late"))
	if _, err := b.Append(t.Context(), head, late); err == nil {
		t.Fatal("one blob was stored twice")
	}
	requireHead(t, a, head.System, &head)
}

func testConcurrentWriters(t *testing.T, a, b store.Store) {
	const writers, writesPerWriter = 4, 5
	system := Publish(t, a).System
	var group errgroup.Group
	for writer := range writers {
		s := []store.Store{a, b}[writer%2]
		group.Go(func() error {
			for n := 0; n < writesPerWriter; {
				head, err := store.FindHead(t.Context(), s, system)
				if err != nil {
					return err
				}
				if _, err = s.Append(t.Context(), *head, newRevisionBatch(head.Seq+1, fmt.Sprint(writer, n))); err == nil {
					n++
				} else if !errors.Is(err, store.ErrConflict) {
					return err
				}
			}
			return nil
		})
	}
	testutil.RequireNoError(t, group.Wait())
	snapshot := testutil.Must(store.NewReplicas(b).Snapshot(t.Context(), system))(t)
	subjects := map[string]bool{}
	for i, r := range snapshot.Revisions() {
		if subjects[r.Subject] = true; int(r.Seq) != i+1 {
			t.Errorf("revision %d has the number %d", i+1, r.Seq)
		}
	}
	if len(subjects) != writers*writesPerWriter || snapshot.Head.Seq != writers*writesPerWriter {
		t.Errorf("%d revisions of %d writes, expected %d", snapshot.Head.Seq, len(subjects), writers*writesPerWriter)
	}
}

// replaceGeneration publishes a new generation that has one revision.
func replaceGeneration(t *testing.T, s store.Store, old store.Head, subject string) store.Head {
	t.Helper()
	next := testutil.Must(s.Create(t.Context(), old.System, store.Derivation))(t)
	next = Append(t, s, next, newRevisionBatch(1, subject))
	testutil.RequireNoError(t, s.Swap(t.Context(), old.System, &old, &next))
	return next
}

func testReplacedGeneration(t *testing.T, a, b store.Store) {
	first := newRevisionBatch(1, "old")
	first.Blobs = []store.Blob{newBlob("old")}
	unrelated, old := Append(t, a, Publish(t, a), first), Append(t, a, Publish(t, a), first)
	next := replaceGeneration(t, a, old, "new")
	requireHead(t, b, old.System, &next)
	_, err := b.Append(t.Context(), old, newRevisionBatch(2, ""))
	requireErrorIs(t, "appending to a retired generation", err, store.ErrConflict)

	testutil.RequireNoError(t, b.Sweep(t.Context()))
	_, err = a.ReadBatches(t.Context(), old, 0)
	requireErrorIs(t, "reading a swept log", err, store.ErrReplaced)
	_, err = a.ReadBlobs(t.Context(), old, []model.Hash{newBlob("old").Hash})
	requireErrorIs(t, "reading a swept blob", err, store.ErrReplaced)
	testutil.Must(a.ReadBlobs(t.Context(), unrelated, []model.Hash{newBlob("old").Hash}))(t)
	testutil.Must(a.ReadBatches(t.Context(), next, 0))(t)
}

func testReplicas(t *testing.T, a, b store.Store) {
	head, reader := Publish(t, a), store.NewReplicas(b)
	_, err := reader.Snapshot(t.Context(), head.System)
	requireErrorIs(t, "reading a system without revisions", err, store.ErrNotFound)
	head = Append(t, a, head, newRevisionBatch(1, "one"))
	earlier := testutil.Must(reader.Snapshot(t.Context(), head.System))(t)
	head = Append(t, a, head, newRevisionBatch(2, "two"))

	var seen []string
	testutil.RequireNoError(t, reader.Read(t.Context(), head.System, func(s *store.Snapshot) error {
		if seen = append(seen, s.Revision(s.Tip()).Subject); len(seen) == 1 {
			head = replaceGeneration(t, a, head, "rebuilt")
		}
		return nil
	}))
	if !slices.Equal(seen, []string{"two", "rebuilt"}) || len(earlier.Revisions()) != 1 {
		t.Errorf("the read saw %q, and the earlier snapshot has %d revisions", seen, len(earlier.Revisions()))
	}
	err = reader.Read(t.Context(), head.System, func(*store.Snapshot) error { return a.Swap(t.Context(), head.System, &head, nil) })
	requireErrorIs(t, "a read during which the system was deleted", err, store.ErrNotFound)

	for derivation, expected := range map[int]error{store.Derivation - 1: store.ErrOutdated, store.Derivation + 1: store.ErrNewerFormat} {
		other := testutil.Must(a.Create(t.Context(), System(t, a), derivation))(t)
		other = Append(t, a, other, newRevisionBatch(1, ""))
		testutil.RequireNoError(t, a.Swap(t.Context(), other.System, nil, &other))
		_, err = reader.Snapshot(t.Context(), other.System)
		requireErrorIs(t, "reading another version's derivation", err, expected)
	}
}

func testCancellation(t *testing.T, a, _ store.Store) {
	head := Publish(t, a)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := a.ListHeads(ctx)
	requireErrorIs(t, "ListHeads", err, context.Canceled)
	_, err = a.Append(ctx, head, newRevisionBatch(1, ""))
	requireErrorIs(t, "Append", err, context.Canceled)
	requireHead(t, a, head.System, &head)
}
