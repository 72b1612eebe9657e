package analysis

import (
	"cmp"
	"context"

	"ripple/internal/base/parallel"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
	"ripple/internal/impact"
)

// Authored is the authored scenarios of the before and the after revision, from scenario.ResolveAuthored.
type Authored [2]scenario.Inventory

// BuildGraph returns the in-memory graph between two models, which may be the same, with their derived and authored
// scenarios. It calls loadAuthored in parallel with its other work. If that is nil, the graph has no scenarios at all.
func BuildGraph(ctx context.Context, before, after *model.Model, loadAuthored func() (Authored, error)) (impact.Graph, error) {
	models := [...]*model.Model{before, after}
	var derived, authored [2]scenario.Inventory
	var loading, deriving parallel.Group
	if loadAuthored != nil {
		loading.Go(func() (err error) {
			authored, err = loadAuthored()
			return err
		})
		deriving.Go(func() (err error) {
			deriver := scenario.NewDeriver()
			for i := 0; i < len(models) && err == nil; i++ {
				derived[i], err = deriver.Derive(ctx, models[i])
			}
			return err
		})
	}
	// Revision 0 is the before model alone, so its edges need not wait for its scenarios.
	index, edges, previous := new(graph.Index), new(graph.Graph), &Revision{Model: before}
	edges.Apply(0, ComputeDifference(nil, previous, index))
	if err := cmp.Or(loading.Wait(), deriving.Wait()); err != nil {
		return impact.Graph{}, err
	}
	for i, m := range models {
		inventory := derived[i].AddAuthored(authored[i])
		next := &Revision{Model: m, Scenarios: inventory.Groups, Sets: inventory.Sets}
		edges.Apply(graph.Seq(1+i), ComputeDifference(previous, next, index))
		previous = next
	}
	view := edges.Between(1, 2)
	return impact.Graph{Index: index, Walker: view, Presence: view.Presence(), After: edges.Between(2, 2)}, nil
}
