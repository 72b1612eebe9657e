package ingest_test

import (
	"context"
	"database/sql"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"

	"ripple/ingest"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
	"ripple/internal/source"
	"ripple/internal/store"
	"ripple/query"
)

// downgradeDerivation replaces the system with a copy of the previous derivation. If edit is set, it changes the copy's batches.
func (s testSystem) downgradeDerivation(t *testing.T, edit func(batches []store.Batch)) store.Head {
	t.Helper()
	ctx := t.Context()
	current := testutil.Must(store.FindHead(ctx, s.store, s.system))(t)
	batches := testutil.Must(s.store.ReadBatches(ctx, *current, 0))(t)
	for _, batch := range batches {
		for i, blob := range batch.Blobs {
			batch.Blobs[i].Packed = testutil.Must(s.store.ReadBlobs(ctx, *current, []model.Hash{blob.Hash}))(t)[0]
		}
	}
	if edit != nil {
		edit(batches)
	}
	outdated := testutil.Must(s.store.Create(ctx, s.system, store.Derivation-1))(t)
	outdated = testutil.Must(s.store.Append(ctx, outdated, batches...))(t)
	testutil.RequireNoError(t, s.store.Swap(ctx, s.system, current, &outdated))
	return outdated
}

// openWithProgress opens the file at location, and passes the progress of its migration to onProgress.
func openWithProgress(t *testing.T, location string, onProgress func(ingest.MigrationProgress)) ingest.Store {
	opened := testutil.Must(ingest.Open(t.Context(), ingest.StoreOptions{Location: location, OnMigration: onProgress}))(t)
	t.Cleanup(func() { opened.Close() })
	return opened
}

// executeSQL runs statement on the file at location, and returns the first column of its first row, or zero.
func executeSQL(t *testing.T, location, statement string) (value int) {
	t.Helper()
	db := testutil.Must(sql.Open("sqlite", location))(t)
	defer db.Close()
	if err := db.QueryRowContext(t.Context(), statement).Scan(&value); !errors.Is(err, sql.ErrNoRows) {
		testutil.RequireNoError(t, err)
	}
	return value
}

func TestMigration_FirstQueryMigratesAllSystems(t *testing.T) {
	location := copyStoreFile(t, sqliteFixture)
	shop := openSystem(t, location, "shop")
	shop.storeRevisions(t, newRevision("A"), newRevision("AB"))
	shop.downgradeDerivation(t, nil)

	var finished []ingest.MigrationProgress
	opened := openWithProgress(t, location, func(p ingest.MigrationProgress) {
		if p.Finished {
			finished = append(finished, p)
		}
	})
	testutil.Must(query.NewReader(opened).Refs(t.Context(), shop.inSystem()))(t)
	testutil.RequireEqual(t, "the finished migrations", []ingest.MigrationProgress{
		{System: "shop", Done: 2, Total: 2, Finished: true}, {System: fixtureSystem, Done: 4, Total: 4, Finished: true},
	}, finished)
	testutil.RequireEqual(t, "the number of generations", 2, executeSQL(t, location, "SELECT count(*) FROM generations"))
}

func TestMigration_IngestMigratesFirst(t *testing.T) {
	s := newSQLiteSystem(t)
	s.storeRevisions(t, newRevision("A"), newRevision("AB"))
	s.downgradeDerivation(t, nil)
	testutil.RequireEqual(t, "the number of added revisions", 1, s.storeRevisions(t, newRevision("ABC")).Added)
	testutil.RequireEqual(t, "the first-parent chain", []string{"ABC +1", "AB +1", "A"}, s.describeChain(t, ""))
}

func TestMigration_IgnoresDerivedDataOfFormat1(t *testing.T) {
	location := copyStoreFile(t, sqliteFixture)
	executeSQL(t, location, `UPDATE log SET entry = CAST(json_set(CAST(entry AS TEXT),
		'$.declarations', 'x', '$.nodes', 'x', '$.added_edges', 1, '$.steps', 'x') AS BLOB)`)
	checkFixture(t, openSystem(t, location, fixtureSystem))
}

func TestMigration_DerivesRevisionThatFormat1RecordedAsFailed(t *testing.T) {
	s := newSQLiteSystem(t)
	s.storeRevisions(t, newCommitRevision("aaaa", "A"), newCommitRevision("bbbb", "AB", "aaaa"))
	expected := s.runQueries(t)
	s.downgradeDerivation(t, func(batches []store.Batch) {
		for _, batch := range batches {
			batch.Revision.Errors = []string{"the scenario inventory passes the limit of 5000000 dependencies"}
		}
	})
	testutil.RequireEqual(t, "the results", expected, s.runQueries(t))
}

func TestMigration_KeepsAttachmentsThatNoLongerMatch(t *testing.T) {
	ctx, s := t.Context(), newSQLiteSystem(t)
	before, after := readExample(t, "before"), readExample(t, "after")
	before.Generated = ingest.Tree{"notes.md": ""}
	s.storeRevisions(t, before, after, newCommitRevision("cccc", invalidVariants))
	expected := testutil.Must(store.LoadDraft(ctx, s.store, s.downgradeDerivation(t, func(batches []store.Batch) {
		// Revision 2 gets the attachments of another model, and revision 3 has no model at all.
		for seq := range store.Seq(2) {
			batches[seq+1].Attachments = slices.Clone(batches[0].Attachments)
			for i := range batches[seq+1].Attachments {
				batches[seq+1].Attachments[i].Seq = seq + 2
			}
		}
	})))(t)

	actual := testutil.Must(store.NewReplicas(s.store).Snapshot(ctx, s.system))(t)
	expectedSuite, _ := expected.AttachmentHash(1, store.Suite)
	for _, revision := range actual.Revisions() {
		suite, _ := actual.AttachmentHash(revision.Seq, store.Suite)
		testutil.RequireEqual(t, "the suite's hash", expectedSuite, suite)
		testutil.RequireEqual(t, "the stamps", before.Generated, testutil.Must(actual.ReadGeneratedTree(ctx, revision.Seq))(t).Stamps)
	}
	between := query.Between{InSystem: s.inSystem(), From: "after", To: "before"}
	testutil.RequireEqual(t, "the inventory", "suite", testutil.Must(s.reader.Impact(ctx, query.Cause{Between: between}))(t).Inventory)
	testutil.RequireEqual(t, "the number of revisions", 2, len(s.describeChain(t, "after")))
}

func TestMigration_DamagedSystemDoesNotBlockOthers(t *testing.T) {
	location := copyStoreFile(t, sqliteFixture)
	damaged := openSystem(t, location, "damaged")
	damaged.storeRevisions(t, newRevision("A"))
	damaged.downgradeDerivation(t, func(batches []store.Batch) {
		batches[0].Files = append(batches[0].Files, store.File{Path: "z.yaml", Hash: source.NewFile("", nil).Hash})
	})

	_, err := damaged.reader.Refs(t.Context(), damaged.inSystem())
	expectError(t, err, query.ErrOutdated, "automatic migration failed")
	systems := testutil.Must(damaged.Status(t.Context()))(t).Systems
	testutil.RequireEqual(t, "which systems are outdated", []bool{true, false}, []bool{systems[0].Outdated, systems[1].Outdated})
	testutil.RequireNoError(t, damaged.Delete(t.Context(), damaged.system))
}

func TestMigration_ReadOnlyFileIsReadAndUnchanged(t *testing.T) {
	ctx, location := t.Context(), copyStoreFile(t, sqliteFixture)
	// A write version above 2 in the header makes SQLite open a file read-only, even for root.
	const writeVersionOffset = 18
	content := testutil.Must(os.ReadFile(location))(t)
	content[writeVersionOffset] = 3
	testutil.RequireNoError(t, os.WriteFile(location, content, 0o600))

	opened := openWithProgress(t, location, nil)
	readOnly := testSystem{ingest.New(opened), opened, query.NewReader(opened), location, fixtureSystem}
	checkFixtureQueries(t, readOnly)
	checkFixtureSources(t, readOnly)
	expectError(t, readOnly.Delete(ctx, fixtureSystem), store.ErrReadOnly, "")
	testutil.RequireEqual(t, "the format", 1, testutil.Must(readOnly.Status(ctx))(t).Format)
	testutil.RequireEqual(t, "the file", content, testutil.Must(os.ReadFile(location))(t))

	target := openSystem(t, newStorePath(t), fixtureSystem)
	testutil.Must(target.Copy(ctx, openWithProgress(t, location, nil), fixtureSystem, false))(t)
	checkFixture(t, target)
}

func TestMigration_CanceledCallerReturnsAndRerunCompletes(t *testing.T) {
	location := copyStoreFile(t, sqliteFixture)
	ctx, cancel := context.WithCancel(t.Context())
	release := make(chan struct{})
	opened := openWithProgress(t, location, func(ingest.MigrationProgress) {
		cancel()
		<-release
	})
	_, err := opened.ListHeads(ctx)
	expectError(t, err, context.Canceled, "")
	close(release)
	testutil.RequireNoError(t, opened.Close())
	checkFixture(t, openSystem(t, location, fixtureSystem))
}

func testKilledMigrations(t *testing.T, location string) {
	s, random := newSystem(t, location), rand.New(rand.NewPCG(1, 1))
	path, expected := shortHistory.get(t)
	s.ingestHistory(t, path)
	for range testutil.SampleCount(3) {
		s.downgradeDerivation(t, nil)
		for range 3 {
			child := s.startAndKill(t, path, 2, random) // the second line starts the migration
			if err := child.Wait(); child.ProcessState.ExitCode() == 3 {
				t.Fatal(err)
			}
		}
		testutil.RequireEqual(t, "the results after a rerun", expected, s.runQueries(t))
	}
}

func testConcurrentMigrations(t *testing.T, location string) {
	s := newSystem(t, location)
	path, expected := shortHistory.get(t)
	s.ingestHistory(t, path)
	s.downgradeDerivation(t, nil)
	var processes errgroup.Group
	for range 3 {
		processes.Go(s.newIngesterCommand(t, path).Run)
	}
	testutil.RequireNoError(t, processes.Wait())
	testutil.RequireEqual(t, "the results", expected, s.runQueries(t))
}
