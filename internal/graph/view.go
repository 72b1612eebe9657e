package graph

import (
	"context"

	"github.com/bits-and-blooms/bitset"
)

// View is a Graph seen between two revisions, which may be the same. It is the in-memory Walker.
type View struct {
	graph         *Graph
	before, after Seq
}

// Between returns the view of two revisions that have been applied, in either order.
func (g *Graph) Between(before, after Seq) View { return View{g, before, after} }

// Presence is, by ID, the set of revisions that contain each node.
type Presence []Revisions

// Of returns the revisions that contain the node.
func (p Presence) Of(id ID) Revisions {
	if int(id) >= len(p) {
		return 0
	}
	return p[id]
}

// Presence returns the revisions that contain each node.
func (v View) Presence() Presence {
	v.graph.mu.RLock()
	defer v.graph.mu.RUnlock()
	presence := make(Presence, len(v.graph.nodes))
	for id := range v.graph.nodes {
		for _, interval := range v.graph.nodes[id].intervals {
			presence[id] |= interval.findRevisions(v.before, v.after)
		}
	}
	return presence
}

// findVisibleLink returns the edge at index, and whether it has one of types and exists in the view.
func (v View) findVisibleLink(index int32, types Types) (Link, bool) {
	edge := &v.graph.edges[index]
	if !types.Has(edge.Type) {
		return Link{}, false
	}
	revisions := edge.findRevisions(v.before, v.after)
	return Link{edge.Edge, revisions}, revisions&edge.Type.ReadFrom() != 0
}

func (v View) adjacencyOf(id ID) adjacency {
	if int(id) >= len(v.graph.nodes) {
		return adjacency{}
	}
	return v.graph.nodes[id]
}

// Reach implements Walker.
func (v View) Reach(ctx context.Context, walk Walk, origins []ID) (reached Reached, err error) {
	v.graph.mu.RLock()
	defer v.graph.mu.RUnlock()
	switch walk {
	case ExerciseWalk:
		reached.Constructs = v.searchBreadthFirst(origins, TypesOf(Exercises))
	case ESSWalk, ScenarioWalk:
		reached.Constructs = v.searchBreadthFirst(origins, Dependencies)
		reached.SetScenarios = v.followOneEdge(v.followOneEdge(reached.Constructs, Holds), Checks)
	}
	if walk == ESSWalk || walk == ArtifactWalk {
		sliced := v.searchBreadthFirst(origins, Slices)
		reached.Artifacts = v.followOneEdge(sliced, GeneratedFrom)
		reached.SetArtifacts = v.followOneEdge(v.followOneEdge(sliced, Includes), GeneratedFrom)
	}
	reached.Scenarios = v.findScenarios(reached.Constructs)
	return reached, ctx.Err()
}

// visitOnce adds id to seen, and reports whether it was absent.
func visitOnce(seen *bitset.BitSet, id ID) bool {
	isNew := !seen.Test(uint(id))
	seen.Set(uint(id))
	return isNew
}

// searchBreadthFirst returns origins and their transitive dependents over types, nearest first.
func (v View) searchBreadthFirst(origins []ID, types Types) []Hit {
	seen := bitset.New(uint(len(v.graph.nodes)))
	hits := make([]Hit, 0, len(origins))
	for _, origin := range origins {
		if int(origin) < len(v.graph.nodes) && visitOnce(seen, origin) {
			hits = append(hits, Hit{ID: origin})
		}
	}
	for next := 0; next < len(hits); next++ {
		hit := hits[next]
		for _, index := range v.graph.nodes[hit.ID].in {
			if link, ok := v.findVisibleLink(index, types); ok && visitOnce(seen, link.From) {
				hits = append(hits, Hit{link.From, hit.Distance + 1})
			}
		}
	}
	return hits
}

// followOneEdge returns the direct dependents of from, which is sorted by distance. Each inherits its dependency's distance.
func (v View) followOneEdge(from []Hit, edgeType Type) []Hit {
	seen := bitset.New(uint(len(v.graph.nodes)))
	types := TypesOf(edgeType)
	var hits []Hit
	for _, hit := range from {
		for _, index := range v.graph.nodes[hit.ID].in {
			if link, ok := v.findVisibleLink(index, types); ok && visitOnce(seen, link.From) {
				hits = append(hits, Hit{link.From, hit.Distance})
			}
		}
	}
	return hits
}

// findScenarios returns the scenarios that check one of constructs, which come nearest first.
// It visits each dependency set once, from its nearest member.
func (v View) findScenarios(constructs []Hit) []Hit {
	seen := bitset.New(uint(len(v.graph.nodes)))
	var scenarios, sets []Hit
	visit := func(hit Hit) {
		for _, position := range v.graph.nodes[hit.ID].in {
			switch link, visible := v.findVisibleLink(position, SetEdges|1<<Checks); {
			case !visible || !visitOnce(seen, link.From):
			case link.Type == Groups:
				sets = append(sets, Hit{link.From, hit.Distance})
			default:
				scenarios = append(scenarios, Hit{link.From, hit.Distance})
			}
		}
	}
	next := 0
	for _, construct := range constructs {
		for visit(construct); next < len(sets); next++ {
			visit(sets[next])
		}
	}
	return scenarios
}

// Cone implements Walker.
func (v View) Cone(ctx context.Context, origins []ID, types Types) ([]Link, error) {
	v.graph.mu.RLock()
	defer v.graph.mu.RUnlock()
	hits := v.searchBreadthFirst(origins, types)
	maxCount := 0
	for _, hit := range hits {
		maxCount += len(v.graph.nodes[hit.ID].in)
	}
	links := make([]Link, 0, maxCount)
	for _, hit := range hits {
		links = v.appendLinks(links, v.graph.nodes[hit.ID].in, types)
	}
	return links, ctx.Err()
}

// Edges implements Walker.
func (v View) Edges(ctx context.Context, filter Filter) ([]Link, error) {
	v.graph.mu.RLock()
	defer v.graph.mu.RUnlock()
	var links []Link
	if len(filter.From) == 0 && len(filter.To) == 0 {
		for id := range v.graph.nodes {
			links = v.appendLinks(links, v.graph.nodes[id].out, filter.Types)
		}
	}
	for _, id := range filter.From {
		links = v.appendLinks(links, v.adjacencyOf(id).out, filter.Types)
	}
	for _, id := range filter.To {
		links = v.appendLinks(links, v.adjacencyOf(id).in, filter.Types)
	}
	return links, ctx.Err()
}

func (v View) appendLinks(links []Link, positions []int32, types Types) []Link {
	for _, index := range positions {
		if link, ok := v.findVisibleLink(index, types); ok {
			links = append(links, link)
		}
	}
	return links
}
