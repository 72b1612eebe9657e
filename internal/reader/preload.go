package reader

import (
	"context"
	"errors"

	"ripple/internal/graph"
	"ripple/internal/store"
	"ripple/query/api"
)

// Preload loads the systems in name order until they reach the memory limit of the replicas, so that their first
// queries do not wait for that. It skips an unreadable system, whose queries report the error.
func (r *Reader) Preload(ctx context.Context) error {
	heads, err := store.ListSystems(ctx, r.store)
	_, needsPlans := r.store.(store.GraphStore)
	for _, head := range heads {
		if r.hasEvicted.Load() {
			break
		}
		switch _, err := Run(ctx, r, head.System, needsPlans, preloadSystem); {
		case err == nil:
			needsPlans = false
		case ctx.Err() != nil || isDatabaseError(err):
			return err
		}
	}
	return err
}

// preloadSystem sorts the nodes of s and decodes the steps of its default branch. If needsPlans is set, it also runs
// each statement of a traversal once, so that the database has their plans.
func preloadSystem(ctx context.Context, s *Snapshot, needsPlans bool) (none struct{}, err error) {
	s.getCatalog()
	if _, err := loadWindow(ctx, s, Cursor{}, api.Window{}); err != nil || !needsPlans {
		return none, err
	}
	seq, err := s.newResolver(Cursor{}).resolveCompiled("")
	if err != nil {
		return none, err
	}
	walker, origins := s.Walker(seq, seq), []graph.ID{0}
	for walk := range graph.WalkCount {
		if _, err := walker.Reach(ctx, walk, origins); err != nil {
			return none, err
		}
	}
	_, edgesErr := walker.Edges(ctx, graph.Filter{Types: graph.AllTypes, To: origins})
	_, coneErr := walker.Cone(ctx, origins, graph.AllTypes)
	_, dependentsErr := listDependentHeads(ctx, s)
	_, structureErr := loadStructure(ctx, s, seq)
	return none, errors.Join(edgesErr, coneErr, dependentsErr, structureErr)
}
