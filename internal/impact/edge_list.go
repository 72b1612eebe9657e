package impact

import (
	"context"
	"maps"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/graph"
)

// edgeListWalker is a Walker over a list of edges, by target. Its Cone returns all of them, and its Edges supports only Filter.To.
type edgeListWalker map[graph.ID][]graph.Link

func newEdgeListWalker(links []graph.Link) edgeListWalker {
	w := edgeListWalker{}
	for _, link := range links {
		w[link.To] = append(w[link.To], link)
	}
	return w
}

// prefetchScenarioEdges returns a Walker over the edges of types that end in constructs, directly or through dependency
// sets. One traversal fetches the nested sets, which would otherwise take a statement for each level.
func prefetchScenarioEdges(ctx context.Context, walker graph.Walker, constructs []graph.ID, types graph.Types) (graph.Walker, error) {
	cone, err := walker.Cone(ctx, sliceutil.SortUnique(constructs), types|graph.SetEdges)
	return newEdgeListWalker(cone), err
}

func (edgeListWalker) Reach(context.Context, graph.Walk, []graph.ID) (graph.Reached, error) {
	return graph.Reached{}, nil
}

func (w edgeListWalker) Cone(context.Context, []graph.ID, graph.Types) ([]graph.Link, error) {
	return slices.Concat(slices.Collect(maps.Values(w))...), nil
}

func (w edgeListWalker) Edges(_ context.Context, filter graph.Filter) ([]graph.Link, error) {
	return appendAdjacent(nil, w, filter.To, filter.Types), nil
}
