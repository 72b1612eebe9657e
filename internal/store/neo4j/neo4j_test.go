package neo4j

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/internal/graph"
	"ripple/internal/store"
	"ripple/internal/store/storetest"
)

func openStore(t *testing.T, o Options) *Store {
	t.Helper()
	s := testutil.Must(Open(o))(t)
	t.Cleanup(func() { s.Close() })
	return s
}

// openStagingStore returns a Store that writes all but the smallest batches under a lease.
func openStagingStore(t *testing.T, o Options) *Store {
	s := openStore(t, o)
	s.rowsPerTransaction = 25
	return s
}

func TestStore_Neo4j(t *testing.T) {
	o := Options{URL: neo4jdev.URL(t)}
	t.Run("suite", func(t *testing.T) { storetest.Run(t, func(t *testing.T) store.Store { return openStore(t, o) }) })
	t.Run("traversals use pruning expansion", func(t *testing.T) { testTraversalPlans(t, openStore(t, o)) })
	t.Run("staged writes of a crashed writer are rolled back", func(t *testing.T) { testStagedWriteRollback(t, o) })
	t.Run("a commit whose head was never exposed is not lost", func(t *testing.T) { testUnexposedCommit(t, openStore(t, o)) })
	t.Run("a timeout stops the query in the database", func(t *testing.T) { testQueryTimeout(t, openStore(t, o)) })
	t.Run("stale bookmarks are reset", func(t *testing.T) { testStaleBookmarks(t, openStore(t, o)) })
	t.Run("a sweep leaves no node", func(t *testing.T) { testSweepDeletesAllNodes(t, openStore(t, o)) })
}

func testStaleBookmarks(t *testing.T, s *Store) {
	testutil.RequireNoError(t, (*s.bookmarks.Load()).UpdateBookmarks(t.Context(), nil, bolt.Bookmarks{"FB:of-another-database"}))
	if _, err := s.ListHeads(t.Context()); !errors.Is(err, store.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
	testutil.Must(s.ListHeads(t.Context()))(t)
}

func testTraversalPlans(t *testing.T, s *Store) {
	head := storetest.Append(t, s, storetest.Publish(t, s), storetest.RandomHistory(1, 20, 0, 0).Batches...)
	statements := []string{loadCypher("check_head") + formatLinksStatement("cone"), loadCypher("dependent_systems")}
	for walk := range graph.ExerciseWalk + 1 {
		statements = append(statements, loadCypher("check_head")+s.FormatReach(walk))
	}
	parameters := params{"system": head.System, "generation": head.Generation, "before": 1, "after": 2, "lists": params{"origins": []int64{0}}}
	for _, statement := range statements {
		result := testutil.Must(bolt.ExecuteQuery(t.Context(), s.driver, "EXPLAIN "+statement, parameters, bolt.EagerResultTransformer))(t)
		plan := castValue[string](result.Summary.Plan().Arguments()["string-representation"])
		walks := strings.Count(statement, "*0..]")
		if walks == 0 || strings.Count(plan, "VarLengthExpand(Pruning,BFS,All)") != walks || strings.Contains(plan, "AllNodesScan") {
			t.Errorf("expected %d pruning walks in %s\nfor %s", walks, plan, statement)
		}
	}
}

// testStagedWriteRollback crashes a writer partway through its staged writes, and lets another write different batches.
func testStagedWriteRollback(t *testing.T, o Options) {
	const shared, revisions = 3, 6
	abandoned, kept := storetest.RandomHistory(3, revisions, shared, 1), storetest.RandomHistory(3, revisions, shared, 2)
	crashingStore, nextStore := openStagingStore(t, o), openStagingStore(t, o)
	crashingStore.leaseDuration = 300 * time.Millisecond
	for _, statements := range []int{0, 3, 6} {
		head := storetest.Append(t, nextStore, storetest.Publish(t, nextStore), kept.Batches[:shared]...)
		staged, final, err := planWrites(head, abandoned.Batches[shared:])
		crashed := appender{Store: crashingStore, expected: head}
		testutil.RequireNoError(t, errors.Join(err, crashed.stageWrites(t.Context(), staged[:statements])))
		requireMatchesHistory(t, nextStore, kept, head)

		for _, batch := range kept.Batches[shared:] {
			head = storetest.Append(t, nextStore, head, batch)
			if err := crashed.commitWrites(t.Context(), final, head); !errors.Is(err, store.ErrConflict) {
				t.Fatalf("the writer that lost its lease committed: %v", err)
			}
		}
		requireMatchesHistory(t, nextStore, kept, head)
	}
}

func requireMatchesHistory(t *testing.T, s *Store, h *storetest.History, head store.Head) {
	t.Helper()
	snapshot := testutil.Must(store.NewReplicas(s).Snapshot(t.Context(), head.System))(t)
	if snapshot.Head != head {
		t.Fatalf("readers see %+v, expected %+v", snapshot.Head, head)
	}
	for seq := store.Seq(1); seq <= head.Seq; seq++ {
		testutil.RequireNoError(t, h.Compare(t.Context(), snapshot, seq, head.Seq, 0, 1, 2))
		var present []any
		for id, revisions := range h.Presence(seq, seq) {
			if revisions != 0 {
				present = append(present, int64(id))
			}
		}
		rows := testutil.Must(s.runQuery(t.Context(), `MATCH (n:RippleNode {generation: $g})
			WHERE n.id >= 0 AND size([flip IN n.flips WHERE flip <= $seq]) % 2 = 1
			WITH n ORDER BY n.id RETURN collect(n.id)`, params{"g": head.Generation, "seq": seq}))(t)
		if !slices.Equal(castValue[row](rows[0][0]), present) {
			t.Fatalf("revision %d has the nodes %v, expected %v", seq, rows[0][0], present)
		}
	}
}

func testUnexposedCommit(t *testing.T, s *Store) {
	h := storetest.RandomHistory(4, 2, 0, 0)
	head := storetest.Append(t, s, storetest.Publish(t, s), h.Batches[0])
	staged, final, err := planWrites(head, h.Batches[1:])
	crashed := appender{Store: s, expected: head}
	testutil.RequireNoError(t, errors.Join(err, crashed.commitWrites(t.Context(), slices.Concat(staged, final), head.After(h.Batches[1]))))
	requireMatchesHistory(t, s, h, head)
	if _, err := s.Append(t.Context(), head, h.Batches[1]); !errors.Is(err, store.ErrConflict) {
		t.Fatalf("appending the same again: %v", err)
	}
	requireMatchesHistory(t, s, h, head.After(h.Batches[1]))
}

func testQueryTimeout(t *testing.T, s *Store) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	marker := storetest.System(t, s)
	_, err := s.runQuery(ctx, fmt.Sprintf("UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a %% b), '%s'", marker), nil)
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v, expected the deadline", err)
	}
	for start := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		running := testutil.Must(s.runQuery(t.Context(), "SHOW TRANSACTIONS YIELD currentQuery WHERE currentQuery CONTAINS $marker", params{"marker": marker}))(t)
		if len(running) == 0 {
			return
		}
		if time.Since(start) > time.Minute {
			t.Fatal("the database is still running the query")
		}
	}
}

func testSweepDeletesAllNodes(t *testing.T, s *Store) {
	h, origin := storetest.RandomHistory(5, 3, 0, 0), graph.ID(0)
	head := testutil.Must(s.Create(t.Context(), storetest.System(t, s), store.Derivation))(t)
	storetest.Append(t, s, head, append(h.Batches, store.Batch{
		Steps: []store.Step{{Seq: 2, Base: 1, Changes: []store.Change{{ID: head.Generation, Origin: &origin}, {ID: head.Generation}}}},
		Refs:  []store.Ref{{Kind: store.Tag, Name: "v1", Seq: 1}},
	})...)
	count := func() int64 {
		return castValue[int64](testutil.Must(s.runQuery(t.Context(), `MATCH (n:RippleGeneration|RippleEntry|RippleBlob|RippleNode|RippleRevision|RippleRef|RippleChange)
			WHERE $g IN [n.generation, n.id] RETURN count(n)`, params{"g": head.Generation}))(t)[0][0])
	}
	const written = 1 + 4 + 3 + 18 + 3 + 1 + 2 // in the order of the labels
	before := count()
	testutil.Must(s.runUpdate(t.Context(), "MATCH (g:RippleGeneration {generation: $g}) SET g.written = 0", params{"g": head.Generation}))(t)
	if err := s.Sweep(t.Context()); err != nil || before != written || count() != 0 {
		t.Errorf("%d nodes before the sweep and %d after, expected %d and 0; error %v", before, count(), written, err)
	}
}

func TestOpen_ErrorsOmitPassword(t *testing.T) {
	for _, url := range []string{
		"neo4j://user:s3cret@127.0.0.1:port", "neo4j://user:12/s3cret@127.0.0.1", "neo4j://user:12?s3cret@127.0.0.1", "neo4j://user:12#s3cret@127.0.0.1",
		"neo4j://user:s3cret%zz@127.0.0.1", "http://user:s3cret@127.0.0.1", "neo4j://127.0.0.1?password=s3cret", "neo4j://user:s3cret@",
	} {
		if _, err := Open(Options{URL: url}); err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: %v", url, err)
		}
	}
}
