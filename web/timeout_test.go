package web_test

import (
	"context"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"ripple/ingest"
	"ripple/internal/base/sliceutil"
	"ripple/internal/graph"
	"ripple/internal/store"
	"ripple/web"
)

// stallingStore is a store.GraphStore whose graph traversal never finishes.
type stallingStore struct {
	ingest.Store
	walker *stallingWalker
}

func (s stallingStore) Walker(store.Head, store.Seq, store.Seq) graph.Walker { return s.walker }

func (stallingStore) FormatReach(graph.Walk) string { return "" }

func (stallingStore) WriteLinks(context.Context, store.Head, store.Links) error { return nil }

func (stallingStore) ListDependentSystems(_ context.Context, system string) ([]string, error) {
	return []string{system}, nil
}

var _ store.GraphStore = stallingStore{}

// stallingWalker blocks until its context is done, then returns a partial result with the context's error.
type stallingWalker struct{ callCount atomic.Int32 }

func (w *stallingWalker) stall(ctx context.Context) error {
	w.callCount.Add(1)
	<-ctx.Done()
	return ctx.Err()
}

func (w *stallingWalker) Reach(ctx context.Context, _ graph.Walk, origins []graph.ID) (graph.Reached, error) {
	return graph.Reached{Constructs: sliceutil.Map(origins, func(id graph.ID) graph.Hit { return graph.Hit{ID: id} })}, w.stall(ctx)
}

func (w *stallingWalker) Cone(ctx context.Context, _ []graph.ID, _ graph.Types) ([]graph.Link, error) {
	return nil, w.stall(ctx)
}

func (w *stallingWalker) Edges(ctx context.Context, _ graph.Filter) ([]graph.Link, error) {
	return nil, w.stall(ctx)
}

// The requests repeat one query, so the later ones also fail the test if the partial result was cached.
func TestRequestTimeout_ReturnsErrorNotTruncatedList(t *testing.T) {
	database, walker := openSQLiteStore(t), new(stallingWalker)
	startServer(t, database, web.Options{}).upload(newEnumRevision("S"), newEnumRevision("S, M"))
	s := startServer(t, stallingStore{database, walker}, web.Options{RequestTimeout: time.Second})
	for _, suffix := range []string{"", ".json", ".csv"} {
		s.get(http.StatusGatewayTimeout, shopPath+"/impact/owed"+suffix+"?list=constructs")
	}
	if walker.callCount.Load() == 0 {
		t.Error("every request timed out before the graph traversal started")
	}
}
