package store_test

import (
	"testing"

	"ripple/internal/dev/testutil"
	"ripple/internal/store"
	"ripple/internal/store/storetest"
)

func TestSourcesAt_EqualsSnapshotAt(t *testing.T) {
	s, _ := newSystem(t)
	for seed := range 5 {
		head := storetest.Append(t, s, storetest.Publish(t, s), storetest.RandomHistory(uint64(seed), 10, 0, 0).Batches...)
		actual := testutil.Must(store.NewReplicas(s).SourcesAt(t.Context(), head))(t)
		expected := testutil.Must(store.NewReplicas(s).SnapshotAt(t.Context(), head))(t)
		testutil.RequireEqual(t, "latest revision", expected.Latest(), actual.Latest())
		testutil.RequireEqual(t, "revisions", expected.Revisions(), actual.Revisions())
		for _, revision := range expected.Revisions() {
			testutil.RequireEqual(t, "files", testutil.Must(expected.ReadFiles(t.Context(), revision.Seq))(t), testutil.Must(actual.ReadFiles(t.Context(), revision.Seq))(t))
		}
	}
}
