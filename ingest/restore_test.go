package ingest_test

import (
	"testing"

	"ripple/ingest"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

// swappableStore is a store whose database can be replaced while readers use it.
type swappableStore struct{ ingest.Store }

func TestReader_StoreRestoredFromBackup(t *testing.T) {
	backup := newStorePath(t)
	opened := testutil.Must(ingest.Open(t.Context(), ingest.StoreOptions{Location: backup}))(t)
	testutil.Must(ingest.New(opened).Store(t.Context(), "shop", newRevision("A"), newRevision("AB")))(t)
	testutil.RequireNoError(t, opened.Close())

	for name, addedAfterBackup := range map[string][]ingest.Revision{
		"it has fewer revisions": nil,
		"it has as many again":   {newRevision("ABXY")},
		"it has more":            {newRevision("ABXY"), newRevision("AXY")},
	} {
		t.Run(name, func(t *testing.T) {
			served, restored := openSystem(t, copyStoreFile(t, backup), "shop"), openSystem(t, copyStoreFile(t, backup), "shop")
			database := &swappableStore{served.store}
			served.reader = query.NewReader(database)
			served.storeRevisions(t, newRevision("ABC"))
			served.runQueries(t)
			version := testutil.Must(served.reader.Version(t.Context(), "shop"))(t)

			for _, revision := range addedAfterBackup {
				restored.storeRevisions(t, revision)
			}
			database.Store = restored.store
			testutil.RequireEqual(t, "the query results", restored.runQueries(t), served.runQueries(t))
			if testutil.Must(served.reader.Version(t.Context(), "shop"))(t) == version {
				t.Error("the version is the old one")
			}
		})
	}
}
