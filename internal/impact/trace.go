package impact

import (
	"cmp"
	"context"
	"slices"

	"ripple/internal/graph"
)

// Path is a list of edges from a dependency to one of its dependents.
type Path []graph.Link

// FindPath returns a shortest path from dependency to dependent, and whether one exists. For a scenario
// or an artifact it is the path that a Result reports.
func (g Graph) FindPath(ctx context.Context, dependency, dependent graph.ID) (Path, bool, error) {
	if dependency == dependent {
		return nil, true, nil
	}
	links, err := g.Walker.Cone(ctx, []graph.ID{dependency}, graph.Structural)
	if err != nil {
		return nil, false, err
	}
	n := newSubgraph(links, []graph.ID{dependency, dependent}, g.Index.Node)
	w := n.newWalk(selectWalkRule(nil, g.Index.Node(dependent)))
	w.run(newStartStep(n.rankOf(dependency), 0))
	r, found := w.findNearestRoute(n.rankOf(dependent))
	if !found {
		return nil, false, nil
	}
	return w.buildReason(Reason{}, r).Hops(), true, nil
}

// Dependency is one result of FindDependencies.
type Dependency struct {
	ID       graph.ID
	Distance int
	// Via is an edge to the node from one that is nearer to the start.
	Via graph.Link
}

// FindDependencies returns the transitive dependencies of starts, by distance and then in node order.
// It omits the members of shared sets.
func (g Graph) FindDependencies(ctx context.Context, starts []graph.ID) ([]Dependency, error) {
	nodes := g.Index.Nodes()
	types := graph.Dependencies | graph.TypesOf(graph.Checks, graph.ArrangedBy, graph.GeneratedFrom)
	seen := map[graph.ID]bool{}
	for _, id := range starts {
		seen[id] = true
		if nodes[id].Class == graph.Artifact {
			types |= graph.Slices
		}
	}
	var dependencies []Dependency
	for distance, level := 1, starts; len(level) > 0; distance++ {
		links, err := graph.ExpandEdges(ctx, g.Walker, nodes, graph.Filter{Types: types, From: level})
		if err != nil {
			return nil, err
		}
		slices.SortFunc(links, func(a, b graph.Link) int {
			return cmp.Or(nodes[a.To].Compare(nodes[b.To]), nodes[a.From].Compare(nodes[b.From]), a.Compare(b.Edge))
		})
		level = nil
		for _, link := range links {
			if !seen[link.To] {
				seen[link.To] = true
				level = append(level, link.To)
				dependencies = append(dependencies, Dependency{link.To, distance, link})
			}
		}
	}
	return dependencies, nil
}

// FindPathEitherDirection tries FindPath from origin to target, then from target to origin. It returns
// the two ends in the order of the path.
func (g Graph) FindPathEitherDirection(ctx context.Context, origin, target graph.ID) (ends [2]graph.ID, path Path, found bool, err error) {
	for _, ends := range [][2]graph.ID{{origin, target}, {target, origin}} {
		if path, found, err := g.FindPath(ctx, ends[0], ends[1]); found || err != nil {
			return ends, path, found, err
		}
	}
	return [2]graph.ID{origin, target}, nil, false, nil
}
