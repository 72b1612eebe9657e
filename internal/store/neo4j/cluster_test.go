package neo4j

import (
	"bytes"
	"errors"
	"net/url"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	bolt "github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/store"
	"ripple/internal/store/storetest"
)

const bookmarkTimeoutCode = "Neo.TransientError.Transaction.BookmarkTimeout"

// openCluster returns a Store behind a stub router. The router knows no home database, so a probe of that fails.
func openCluster(t *testing.T, leaderURL, followerAddress string) *Store {
	location := testutil.Must(url.Parse(leaderURL))(t)
	router := neo4jdev.StartStub(t, neo4jdev.StubOptions{Database: "neo4j", Leader: location.Host, Follower: followerAddress})
	location.Scheme, location.Host = "neo4j", router.Address
	return openStore(t, Options{URL: location.String(), Database: "neo4j"})
}

// startFailingStub returns the address of a server on which each transaction fails with code.
func startFailingStub(t *testing.T, code string) string {
	return neo4jdev.StartStub(t, neo4jdev.StubOptions{OnBegin: func([]byte) string { return code }}).Address
}

// startLaggingStub returns the address of a server that blocks each transaction with bookmarks, as Neo4j does until it has them.
func startLaggingStub(t *testing.T) string {
	return neo4jdev.StartStub(t, neo4jdev.StubOptions{OnBegin: func(message []byte) string {
		if bytes.Contains(message, []byte("bookmarks")) {
			<-t.Context().Done()
		}
		return ""
	}}).Address
}

func TestCluster_StaleFollower(t *testing.T) {
	leaderURL := neo4jdev.URL(t)
	server := neo4jdev.StartPrivate(t, neo4jdev.Options{Settings: map[string]string{"db.memory.transaction.max": "32m"}})
	leader, follower := openStore(t, Options{URL: leaderURL}), openStore(t, Options{URL: server.URL()})

	// The follower is a copy of the leader after staleCount revisions.
	const staleCount = 2
	h := storetest.RandomHistory(7, 6, 0, 0)
	empty := storetest.Publish(t, leader)
	head := storetest.Append(t, leader, empty, h.Batches...)
	testutil.RequireNoError(t, follower.ensureSchema(t.Context()))
	testutil.Must(follower.runUpdate(t.Context(), loadCypher("create_generation"),
		params{"generation": empty.Generation, "system": empty.System, "derivation": empty.Derivation}))(t)
	testutil.RequireNoError(t, follower.Swap(t.Context(), empty.System, nil, &empty))
	staleHead := storetest.Append(t, follower, empty, h.Batches[:staleCount]...)

	t.Run("a new process reads the latest head, log and graph", func(t *testing.T) {
		requireMatchesHistory(t, openCluster(t, leaderURL, server.Address), h, head)
	})
	t.Run("a blob that the follower lacks is read", func(t *testing.T) {
		blob := h.Batches[staleCount].Blobs[0]
		packed := testutil.Must(openCluster(t, leaderURL, server.Address).ReadBlobs(t.Context(), head, []model.Hash{blob.Hash}))(t)
		testutil.RequireEqual(t, "the blobs", [][]byte{blob.Packed}, packed)
	})
	t.Run("a follower that has the head serves the traversal", func(t *testing.T) {
		s := openCluster(t, "bolt://"+neo4jdev.StartStub(t, neo4jdev.StubOptions{}).Address, server.Address)
		s.followerBeginTimeout = time.Minute // the stub leader cannot take over
		if links := testutil.Must(s.Walker(staleHead, 1, 2).Edges(t.Context(), graph.Filter{Types: graph.AllTypes}))(t); len(links) == 0 {
			t.Error("the traversal returned no edges")
		}
	})
	t.Run("a traversal fails on a server without its head", func(t *testing.T) {
		divergedHead := staleHead
		divergedHead.Nonce++
		for _, missing := range []store.Head{head, divergedHead, store.NewGeneration(head.System, head.Derivation)} {
			if _, err := follower.Walker(missing, 1, 2).Reach(t.Context(), graph.ESSWalk, []graph.ID{0}); !errors.Is(err, store.ErrReplaced) {
				t.Errorf("at %+v: got %v, expected ErrReplaced", missing, err)
			}
			if _, err := follower.Walker(missing, 1, 2).Edges(t.Context(), graph.Filter{Types: graph.AllTypes}); !errors.Is(err, store.ErrReplaced) {
				t.Errorf("the edges at %+v: got %v, expected ErrReplaced", missing, err)
			}
		}
	})
	t.Run("the leader takes over from an unavailable follower", func(t *testing.T) {
		for _, address := range []string{startLaggingStub(t), startFailingStub(t, bookmarkTimeoutCode)} {
			requireMatchesHistory(t, openCluster(t, leaderURL, address), h, head)
		}
	})
	t.Run("a memory limit is reported as such", func(t *testing.T) {
		attemptCount := 0
		err := follower.runWriteTransaction(t.Context(), func(run statementRunner) error {
			attemptCount++
			_, err := run("UNWIND range(1, 5000000) AS n RETURN size(collect(toString(n)))", nil)
			return err
		})
		if !errors.Is(err, store.ErrMemoryLimit) || errors.Is(err, store.ErrUnavailable) || attemptCount > 2 {
			t.Errorf("got %v after %d attempts, expected ErrMemoryLimit after at most 2", err, attemptCount)
		}
	})
}

func TestBookmarks_DroppedOnlyIfLeaderLacksThem(t *testing.T) {
	healthyAddress := neo4jdev.StartStub(t, neo4jdev.StubOptions{}).Address
	for name, test := range map[string]struct {
		leader, follower string
		isRetained       bool
	}{
		"transient error":  {startFailingStub(t, "Neo.TransientError.General.DatabaseUnavailable"), healthyAddress, true},
		"lagging follower": {healthyAddress, startFailingStub(t, bookmarkTimeoutCode), true},
		"restored leader":  {startLaggingStub(t), healthyAddress, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := openCluster(t, "bolt://"+test.leader, test.follower)
			testutil.RequireNoError(t, (*s.bookmarks.Load()).UpdateBookmarks(t.Context(), nil, bolt.Bookmarks{"FB:latest"}))
			// The stub's empty result makes a follower look stale, so the read always reaches the leader.
			if _, err := s.ReadBlobs(t.Context(), store.Head{}, []model.Hash{{1}}); err == nil {
				t.Fatal("a missing blob was read")
			}
			if bookmarks := testutil.Must((*s.bookmarks.Load()).GetBookmarks(t.Context()))(t); slices.Contains(bookmarks, "FB:latest") != test.isRetained {
				t.Errorf("the bookmarks are %v, expected isRetained = %t", bookmarks, test.isRetained)
			}
		})
	}
}

func TestListHeads_ProbesConfiguredDatabase(t *testing.T) {
	var beginCount atomic.Int64
	member := neo4jdev.StartStub(t, neo4jdev.StubOptions{OnBegin: func([]byte) string { beginCount.Add(1); return "" }})
	testutil.Must(openCluster(t, "bolt://"+member.Address, member.Address).ListHeads(t.Context()))(t)
	if beginCount.Load() < 2 {
		t.Errorf("%d transactions began, expected the probe and the query", beginCount.Load())
	}
}

func TestListHeads_ClassifiesServerErrors(t *testing.T) {
	sentinels := []error{store.ErrForbidden, store.ErrDenied, store.ErrMemoryLimit, store.ErrUnavailable, store.ErrReadOnly}
	for code, expected := range map[string]error{
		"Neo.ClientError.Security.Forbidden":                    store.ErrForbidden,
		"Neo.ClientError.Security.Unauthorized":                 store.ErrDenied,
		"Neo.TransientError.General.MemoryPoolOutOfMemoryError": store.ErrMemoryLimit,
		"Neo.ClientError.General.TransactionOutOfMemoryError":   store.ErrMemoryLimit,
		"Neo.TransientError.General.DatabaseUnavailable":        store.ErrUnavailable,
		"Neo.ClientError.General.WriteOnReadOnlyAccessDatabase": store.ErrReadOnly,
	} {
		_, err := openStore(t, Options{URL: "bolt://" + startFailingStub(t, code)}).ListHeads(t.Context())
		for _, sentinel := range sentinels {
			if errors.Is(err, sentinel) != errors.Is(expected, sentinel) {
				t.Errorf("%s: got %v, expected only %v", code, err, expected)
			}
		}
	}
}

func TestListHeads_RetriesFailedAutoCommit(t *testing.T) {
	for name, respond := range map[string]func() string{
		"transient error": func() string { return "Neo.TransientError.General.DatabaseUnavailable" },
		"no response":     func() string { <-t.Context().Done(); return "" },
	} {
		var autoCommitCount atomic.Int64
		member := neo4jdev.StartStub(t, neo4jdev.StubOptions{OnBegin: func(message []byte) string {
			if !bytes.Contains(message, []byte("RippleStore")) { // a BEGIN has no statement
				return ""
			}
			autoCommitCount.Add(1)
			return respond()
		}})
		if _, err := openStore(t, Options{URL: "bolt://" + member.Address}).ListHeads(t.Context()); err != nil || autoCommitCount.Load() != 1 {
			t.Errorf("%s: got %v after %d auto-commit attempts, expected no error after 1", name, err, autoCommitCount.Load())
		}
	}
}
