package impact

import (
	"context"
	"slices"

	"ripple/internal/graph"
)

// FindCausePath returns the path of Explanation.FindReasons from cause to the node id, which it must reach.
// It fetches only the edges near that path. Set shared if the only path leads through a shared set.
// extraEdges are outgoing edges of the node that the graph lacks. Under precise selection they replace the graph's.
func (g Graph) FindCausePath(ctx context.Context, cause Cause, id graph.ID, shared bool, extraEdges []graph.Link) ([]graph.Link, error) {
	starts, err := g.resolveOrigins([]Cause{cause})
	if err != nil {
		return nil, err
	}
	nodes := g.Index.Nodes()
	origins, rule := starts.subjects, selectWalkRule([]Cause{cause}, nodes[id])
	if rule == exerciseRule {
		origins = slices.Concat(starts.changed, starts.affected)
	}
	ownEdges, err := graph.ExpandEdges(ctx, g.Walker, nodes, graph.Filter{Types: rule.transitive | rule.terminal | scenarioEdges, From: []graph.ID{id}})
	if err != nil {
		return nil, err
	}
	if cause.IsPrecise && len(extraEdges) > 0 {
		ownEdges = nil
	}
	ownEdges = append(ownEdges, extraEdges...)
	var ends []graph.ID
	for _, link := range ownEdges {
		isFollowed := link.Type != graph.ArrangedBy && (link.Type != graph.Sends || slices.Contains(origins, link.To))
		if isFollowed && (nodes[link.To].Class == graph.Set) == shared {
			ends = append(ends, link.To)
		}
	}
	// Search from the cheaper end: a node has few dependencies, but a shared set has many members.
	var links []graph.Link
	if shared {
		links, err = g.fetchUntilGoal(ctx, origins, ends, rule.transitive|rule.terminal&graph.TypesOf(graph.Holds, graph.Includes), true)
	} else {
		links, err = g.fetchUntilGoal(ctx, ends, origins, rule.transitive, false)
	}
	if err != nil {
		return nil, err
	}
	g.Walker = newEdgeListWalker(slices.Concat(links, ownEdges))
	result := &Result{Causes: []Cause{cause}, graph: g, nodes: nodes, extra: extraNodes{first: graph.ID(len(nodes))}}
	if result.admissions, err = g.findChangedAdmissions(ctx, result.Causes); err != nil {
		return nil, err
	}
	explanation, err := result.Explain(ctx)
	if err != nil {
		return nil, err
	}
	var hops []graph.Link
	for _, reason := range explanation.FindReasons(id) {
		hops = reason.Hops()
	}
	return hops, nil
}

// fetchUntilGoal fetches edges breadth-first from level until it reaches one of goals, so it returns every shortest path.
func (g Graph) fetchUntilGoal(ctx context.Context, level, goals []graph.ID, types graph.Types, isReverse bool) ([]graph.Link, error) {
	var all []graph.Link
	seen := map[graph.ID]bool{}
	for {
		level = slices.DeleteFunc(slices.Clone(level), func(id graph.ID) bool {
			known := seen[id]
			seen[id] = true
			return known
		})
		if len(level) == 0 || slices.ContainsFunc(goals, func(id graph.ID) bool { return seen[id] }) {
			return all, nil
		}
		filter := graph.Filter{Types: types, From: level}
		if isReverse {
			filter.From, filter.To = nil, level
		}
		links, err := g.Walker.Edges(ctx, filter)
		if err != nil {
			return nil, err
		}
		all, level = append(all, links...), nil
		for _, link := range links {
			level = append(level, link.From, link.To)
		}
	}
}
