package neo4j

import (
	"errors"
	"testing"
	"time"

	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/internal/store"
	"ripple/internal/store/storetest"
)

func TestStartLeaseRenewal_ExtendsLease(t *testing.T) {
	s := openStore(t, Options{URL: neo4jdev.URL(t)})
	s.leaseDuration = 300 * time.Millisecond
	a := appender{Store: s, expected: storetest.Publish(t, s)}
	readLeaseEnd := func() int64 {
		return castValue[int64](testutil.Must(s.runQuery(t.Context(), "MATCH (g:RippleGeneration {generation: $g}) RETURN g.leaseEnds",
			params{"g": a.expected.Generation}))(t)[0][0])
	}
	testutil.Must(a.acquireLease(t.Context()))(t)
	initialEnd := readLeaseEnd()
	defer a.startLeaseRenewal(t.Context())()
	for start := time.Now(); readLeaseEnd() == initialEnd; time.Sleep(s.leaseDuration / 3) {
		if time.Since(start) > time.Minute {
			t.Fatal("the lease was not renewed")
		}
	}
}

func TestStageWrite_CommitsNothingWithoutLease(t *testing.T) {
	s := openStagingStore(t, Options{URL: neo4jdev.URL(t)})
	head := storetest.Publish(t, s)
	holder, stale := appender{Store: s, expected: head}, appender{Store: s, expected: head, lease: "expired"}
	testutil.Must(holder.acquireLease(t.Context()))(t)
	staged, _, err := planWrites(head, storetest.RandomHistory(3, 2, 0, 0).Batches)
	testutil.RequireNoError(t, err)
	if err := stale.stageWrite(t.Context(), staged[0]); !errors.Is(err, store.ErrConflict) {
		t.Errorf("got %v, expected a conflict", err)
	}
	entries := testutil.Must(s.runQuery(t.Context(), "MATCH (e:RippleEntry {generation: $g}) RETURN e.tick", params{"g": head.Generation}))(t)
	if len(entries) > 0 {
		t.Errorf("the writer without the lease committed the entries %v", entries)
	}
}
