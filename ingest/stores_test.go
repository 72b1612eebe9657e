package ingest_test

import (
	"context"
	"sync"
	"testing"

	"ripple/ingest"
	"ripple/internal/demo"
	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/internal/store"
)

func TestIngester_SQLite(t *testing.T) { testIngester(t, newStorePath(t)) }

func TestIngester_Neo4j(t *testing.T) {
	url := neo4jdev.URL(t)
	testIngester(t, url)
	t.Run("the recipes match Ripple's queries", func(t *testing.T) { testRecipes(t, url) })
	t.Run("format 1 is read", func(t *testing.T) { testNeo4jFormat(t, url) })
}

func testIngester(t *testing.T, location string) {
	t.Run("copies and rebuilds preserve query results", func(t *testing.T) { testCopies(t, location) })
	t.Run("a rebuild keeps what is ingested meanwhile", func(t *testing.T) { testRebuildDuringIngest(t, location) })
	t.Run("twenty kills", func(t *testing.T) { testKills(t, location) })
	t.Run("killed syncs", func(t *testing.T) { testKilledSyncs(t, location) })
	t.Run("killed migrations", func(t *testing.T) { testKilledMigrations(t, location) })
	t.Run("concurrent migrations", func(t *testing.T) { testConcurrentMigrations(t, location) })
	t.Run("four ingesters at once", func(t *testing.T) { testConcurrentIngesters(t, location) })
}

func testCopies(t *testing.T, location string) {
	original := newSQLiteSystem(t)
	testutil.RequireNoError(t, demo.LoadAs(t.Context(), original.store, original.system))
	expected := original.runQueries(t)
	copied, roundTrip := openSystem(t, location, original.system), openSystem(t, newStorePath(t), original.system)

	testutil.Must(copied.Copy(t.Context(), original.store, original.system, false))(t)
	testutil.RequireEqual(t, "the copy", expected, copied.runQueries(t))
	_, err := copied.Copy(t.Context(), original.store, original.system, false)
	expectError(t, err, ingest.ErrInvalid, "--replace")

	roundTrip.storeRevisions(t, newRevision("A"))
	testutil.Must(roundTrip.Copy(t.Context(), copied.store, copied.system, true))(t)
	testutil.Must(roundTrip.Rebuild(t.Context(), roundTrip.system))(t)
	testutil.RequireEqual(t, "the copy of the copy, rebuilt", expected, roundTrip.runQueries(t))

	testutil.RequireNoError(t, copied.Delete(t.Context(), copied.system))
	_, err = copied.reader.Refs(t.Context(), copied.inSystem())
	expectError(t, err, ingest.ErrNotFound, copied.system)
	expectError(t, copied.Delete(t.Context(), copied.system), ingest.ErrNotFound, copied.system)
}

func testRebuildDuringIngest(t *testing.T, location string) {
	s := newSystem(t, location)
	s.storeRevisions(t, newRevision("A", "moving"), newRevision("AB"))
	before := testutil.Must(store.FindHead(t.Context(), s.store, s.system))(t)

	canceled, cancel := context.WithCancel(t.Context())
	rebuilder := ingest.New(s.store)
	rebuilder.Progress = func(int, int) { cancel() }
	if _, err := rebuilder.Rebuild(canceled, s.system); err == nil {
		t.Fatal("a canceled rebuild succeeded")
	}
	testutil.RequireEqual(t, "the head after a canceled rebuild", before, testutil.Must(store.FindHead(t.Context(), s.store, s.system))(t))

	ingestOnce := sync.OnceValues(func() (ingest.Result, error) { return s.Store(t.Context(), s.system, newRevision("ABC", "moving")) })
	rebuilder.Progress = func(int, int) { _, _ = ingestOnce() } // checked below
	testutil.Must(rebuilder.Rebuild(t.Context(), s.system))(t)
	testutil.Must(ingestOnce())(t)
	if after := testutil.Must(store.FindHead(t.Context(), s.store, s.system))(t); after.Generation == before.Generation {
		t.Error("the generation is the old one")
	}
	testutil.RequireEqual(t, "the first-parent chain", []string{"ABC +1", "AB +1", "A"}, s.describeChain(t, "moving"))
}
