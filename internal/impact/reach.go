package impact

import (
	"cmp"
	"context"
	"slices"

	"ripple/internal/base/parallel"
	"ripple/internal/graph"
)

// Reached is the nodes that some causes reach, ignoring whole results.
type Reached struct {
	graph.Reached
	// Under precise selection, Affected are the constructs that the causes affect directly, and Exercised are
	// those with their dependents. Constructs also has the changed declarations that are affected only in part.
	Affected  []graph.ID
	Exercised []graph.Hit

	admissions map[graph.ID][]Reason
}

// Reach returns the nodes that causes reach. Its cost is proportional to the number of reached
// nodes, so it may be called for one cause at a time.
func (g Graph) Reach(ctx context.Context, causes []Cause) (Reached, error) {
	return g.reachWithWalk(ctx, causes, graph.ESSWalk)
}

// reachWithWalk is Reach with essWalk as the walk of ESS's selection.
func (g Graph) reachWithWalk(ctx context.Context, causes []Cause, essWalk graph.Walk) (reached Reached, err error) {
	starts, err := g.resolveOrigins(causes)
	if err != nil || len(starts.subjects) == 0 {
		return reached, err
	}
	var admissions map[graph.ID][]Reason
	var group parallel.Group
	group.Go(func() (err error) {
		admissions, err = g.findChangedAdmissions(ctx, causes)
		return err
	})
	if isPrecise(causes) {
		reached, err = g.reachPrecisely(ctx, starts)
	} else {
		reached.Reached, err = g.Walker.Reach(ctx, essWalk, starts.subjects)
	}
	if err := cmp.Or(err, group.Wait()); err != nil {
		return reached, err
	}
	if reached.admissions = admissions; len(admissions) > 0 {
		for scenario := range reached.admissions {
			reached.Scenarios = append(reached.Scenarios, graph.Hit{ID: scenario})
		}
		reached.Scenarios = keepNearestHits(reached.Scenarios)
	}
	return reached, nil
}

// Traversal is one call of Walker.Reach. Offset is added to the distances that it returns.
type Traversal struct {
	Walk    graph.Walk
	Origins []graph.ID
	Offset  int
}

// ListTraversals returns the traversals that Reach runs for causes. The first starts at the changed declarations.
func (g Graph) ListTraversals(causes []Cause) ([]Traversal, error) {
	starts, err := g.resolveOrigins(causes)
	if !isPrecise(causes) {
		return []Traversal{{graph.ESSWalk, starts.subjects, 0}}, err
	}
	return starts.listPreciseTraversals(), err
}

// listPreciseTraversals returns the traversal to artifacts, and then those to constructs and scenarios.
// An affected construct is one AffectedBy edge away from its changed declaration.
func (o origins) listPreciseTraversals() []Traversal {
	return []Traversal{{graph.ArtifactWalk, o.subjects, 0}, {graph.ExerciseWalk, o.changed, 0}, {graph.ExerciseWalk, o.affected, 1}}
}

// reachPrecisely finds constructs and scenarios from the affected constructs, and artifacts from the changed declarations.
func (g Graph) reachPrecisely(ctx context.Context, starts origins) (reached Reached, err error) {
	traversals := starts.listPreciseTraversals()
	parts := make([]graph.Reached, len(traversals))
	var group parallel.Group // not limited to GOMAXPROCS, because a traversal may wait for a database
	for i, traversal := range traversals {
		group.Go(func() (err error) {
			parts[i], err = g.Walker.Reach(ctx, traversal.Walk, traversal.Origins)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return reached, err
	}
	reached.Reached = parts[0]
	for i := 1; i < len(parts); i++ {
		reached.Exercised = appendShifted(reached.Exercised, parts[i].Constructs, traversals[i].Offset)
		reached.Scenarios = appendShifted(reached.Scenarios, parts[i].Scenarios, traversals[i].Offset)
	}
	reached.Affected, reached.Constructs = slices.Concat(starts.changed, starts.affected), slices.Clone(reached.Exercised)
	for _, id := range starts.subjects {
		reached.Constructs = append(reached.Constructs, graph.Hit{ID: id})
	}
	reached.Constructs, reached.Scenarios = keepNearestHits(reached.Constructs), keepNearestHits(reached.Scenarios)
	return reached, nil
}

// appendShifted appends hits with offset added to their distances.
func appendShifted(list, hits []graph.Hit, offset int) []graph.Hit {
	for _, hit := range hits {
		list = append(list, graph.Hit{ID: hit.ID, Distance: hit.Distance + int32(offset)})
	}
	return list
}
