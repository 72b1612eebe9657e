package store_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
	"ripple/internal/store"
	"ripple/internal/store/sqlite"
	"ripple/internal/store/storetest"
)

func newSystem(t *testing.T) (store.Store, store.Head) {
	s, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "store.db"), true)
	testutil.RequireNoError(t, err)
	t.Cleanup(func() { s.Close() })
	return s, storetest.Publish(t, s)
}

func loadDraft(t *testing.T, s store.Store, head store.Head) *store.Draft {
	draft, err := store.LoadDraft(t.Context(), s, head)
	testutil.RequireNoError(t, err)
	return draft
}

func TestPackBlob_RoundTripAndDeltaSize(t *testing.T) {
	s, head := newSystem(t)
	random := rand.NewChaCha8([32]byte{})
	large := make([]byte, 300_000) // longer than a zstd block, and incompressible
	_, _ = random.Read(large)
	versions := [][]byte{{}, []byte("a"), []byte("abcdefgh"), []byte("abcdefghi"), bytes.Repeat([]byte("ab"), 100), large}
	for range 40 {
		last := versions[len(versions)-1]
		versions = append(versions, slices.Insert(slices.Clone(last), rand.New(random).IntN(len(last)), []byte("an edit")...))
	}
	draft, size, similarHash := loadDraft(t, s, head), 0, model.Hash{}
	for i, content := range versions {
		if i%10 == 9 { // a writer that has to fetch the base
			draft = loadDraft(t, s, head)
		}
		blobs, err := draft.PackBlob(t.Context(), model.Sum(content), content, similarHash)
		testutil.RequireNoError(t, err)
		similarHash, size = blobs[0].Hash, size+blobs[0].Size
		batch := store.Batch{Revision: &store.Revision{Seq: head.Seq + 1}, Blobs: blobs, Files: []store.File{{Path: "file", Hash: similarHash}}}
		draft.Preview(batch)
		head = storetest.Append(t, s, head, batch)
	}
	reader := loadDraft(t, s, head)
	for i, expected := range slices.Backward(versions) {
		if files, err := reader.ReadFiles(t.Context(), store.Seq(i+1)); err != nil || !bytes.Equal(files[0].Data, expected) {
			t.Fatalf("version %d differs; error %v", i, err)
		}
	}
	if size > 3*len(large) {
		t.Errorf("%d versions of %d bytes take %d", len(versions), len(large), size)
	}
}

func TestResolve_NamesPrefixesAndAncestry(t *testing.T) {
	s, head := newSystem(t)
	digest := model.Hash{0xd1, 0x6e}
	var batches []store.Batch
	for i, id := range []string{"abcd01", "abcd02", "beef03"} {
		seq := store.Seq(i + 1)
		batches = append(batches, store.Batch{Revision: &store.Revision{Seq: seq, ID: id, Digest: digest}})
		if i > 0 {
			batches[i].Lineages = []store.Lineage{{Seq: seq, Parents: []string{batches[i-1].Revision.ID}}}
		}
	}
	snapshot := loadDraft(t, s, storetest.Append(t, s, head, append(batches, store.Batch{Refs: []store.Ref{
		{Kind: store.Branch, Name: "side", Seq: 3}, {Kind: store.Branch, Name: "main", Seq: 2}, {Kind: store.Alias, Name: "cafe04", Seq: 3},
		{Kind: store.Tag, Name: "v1", Seq: 2}, {Kind: store.Label, Name: "v1", Seq: 1}, {Kind: store.Label, Name: "odd~1", Seq: 3},
		{Kind: store.Branch, Name: "v1", Seq: 3},
	}})...))
	for name, expected := range map[string]store.Seq{
		"abcd02": 2, "BEEF": 3, "cafe": 3, "d16e": 1, digest.String(): 1, "v1": 1, "HEAD": 2, "side^": 2, "side~2": 1, "side~^": 1, "odd~1": 3,
		"heads/v1": 3, "origin/main": 2, "refs/tags/v1": 2, "refs/heads/v1~2": 1,
	} {
		if actual, err := snapshot.Resolve(name); actual != expected || err != nil {
			t.Errorf("%s: got %d, %v; expected %d", name, actual, err, expected)
		}
	}
	for name, expected := range map[string]error{
		"abcd": store.ErrAmbiguous, "bee": store.ErrNotFound, "": store.ErrNotFound, "~": store.ErrNotFound,
		"side~3": store.ErrNotFound, "side~-1": store.ErrNotFound, "side^2": store.ErrNotFound, "none~1": store.ErrNotFound,
		"tags/side": store.ErrNotFound,
	} {
		if actual, err := snapshot.Resolve(name); !errors.Is(err, expected) {
			t.Errorf("%q: got %d, %v; expected %v", name, actual, err, expected)
		}
	}
}
