package impact_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/impact"
)

// reference implements ESS's two walks as its documentation defines them: a full path for each node, and a
// walk for each artifact. It is quadratic, and shares nothing with the package.
type reference struct {
	nodes []graph.Node
	edges []graph.Edge // in edge order
}

func (r reference) walkClosure(origin graph.ID) map[graph.ID][]graph.Edge {
	paths := map[graph.ID][]graph.Edge{origin: {}}
	for queue := []graph.ID{origin}; len(queue) > 0; queue = queue[1:] {
		for _, edge := range r.edges {
			if _, seen := paths[edge.From]; !seen && edge.To == queue[0] && graph.Dependencies.Has(edge.Type) {
				paths[edge.From] = append(slices.Clone(paths[queue[0]]), edge)
				queue = append(queue, edge.From)
			}
		}
	}
	return paths
}

func (r reference) walkSlice(seeds []graph.ID) map[graph.ID][]graph.Edge {
	paths := map[graph.ID][]graph.Edge{}
	for _, seed := range seeds {
		paths[seed] = []graph.Edge{}
	}
	for queue := slices.Clone(seeds); len(queue) > 0; queue = queue[1:] {
		for _, types := range []graph.Types{graph.Dependencies, graph.TypesOf(graph.Contains)} {
			for _, edge := range r.edges {
				if _, seen := paths[edge.To]; !seen && edge.From == queue[0] && types.Has(edge.Type) {
					paths[edge.To] = append(slices.Clone(paths[queue[0]]), edge)
					queue = append(queue, edge.To)
				}
			}
		}
	}
	return paths
}

// listSources returns the constructs that a scenario or artifact names, those of its sets too, in node order.
func (r reference) listSources(id graph.ID) []graph.ID {
	var sources []graph.ID
	for _, edge := range r.edges {
		if edge.From == id && r.nodes[edge.To].Class == graph.Set {
			sources = append(sources, r.listSources(edge.To)...)
		} else if edge.From == id {
			sources = append(sources, edge.To)
		}
	}
	slices.SortFunc(sources, func(a, b graph.ID) int { return r.nodes[a].Compare(r.nodes[b]) })
	return slices.Compact(sources)
}

// findPath returns the path from the origin outward, and whether there is one.
func (r reference) findPath(origin, id graph.ID) (path []graph.Edge, found bool) {
	switch r.nodes[id].Class {
	case graph.Construct:
		path, found = r.walkClosure(origin)[id]
	case graph.Artifact:
		path, found = r.walkSlice(r.listSources(id))[origin]
		slices.Reverse(path)
	default:
		closure := r.walkClosure(origin)
		for _, source := range r.listSources(id) {
			if candidate, reached := closure[source]; reached && (!found || len(candidate) < len(path)) {
				path, found = candidate, true
			}
		}
	}
	return path, found
}

// generateGraph is dense enough for cycles and ties, and numbers its nodes out of order.
func generateGraph(random *rand.Rand) (impact.Graph, reference, []model.Ref) {
	index := new(graph.Index)
	var refs []model.Ref
	var constructs []graph.ID
	for _, i := range random.Perm(14) {
		ref := model.Ref{Kind: model.KindType + model.Kind(i%3), Name: fmt.Sprintf("a.b.N%d", i)}
		refs, constructs = append(refs, ref), append(constructs, index.Intern(graph.ConstructNode(ref)))
	}
	edges := map[graph.Edge]bool{}
	join := func(from graph.ID, kind graph.Type, relation graph.Relation, count int) {
		for range count {
			edges[graph.Edge{From: from, To: constructs[random.IntN(len(constructs))], Type: kind, Relation: relation}] = true
		}
	}
	for _, from := range constructs {
		join(from, graph.DependsOn, graph.Relation(1+random.IntN(3)), random.IntN(3))
		join(from, graph.AlsoDependsOn, graph.Relation(4+random.IntN(2)), random.IntN(4)/3)
		join(from, graph.Contains, graph.BranchOf, random.IntN(5)/3)
	}
	for class, kinds := range [...][2]graph.Type{{graph.Checks, graph.Holds}, {graph.GeneratedFrom, graph.Includes}} {
		var sets []graph.ID
		for i := range 2 {
			sets = append(sets, index.Intern(graph.NamedNode(graph.Set, fmt.Sprint("set ", class, i))))
			join(sets[i], kinds[1], graph.NoRelation, 2)
		}
		for i := range 5 {
			id := index.Intern(graph.NamedNode(graph.Scenario+graph.Class(class), fmt.Sprint("item/", i)))
			join(id, kinds[0], graph.NoRelation, random.IntN(3))
			for _, set := range sets[:random.IntN(3)] {
				edges[graph.Edge{From: id, To: set, Type: kinds[0]}] = true
			}
		}
	}
	r := reference{nodes: index.Nodes()}
	for edge := range edges {
		r.edges = append(r.edges, edge)
	}
	g := buildGraph(index, r.edges)
	slices.SortFunc(r.edges, func(a, b graph.Edge) int {
		return cmp.Or(r.nodes[a.From].Compare(r.nodes[b.From]), cmp.Compare(a.Relation, b.Relation), r.nodes[a.To].Compare(r.nodes[b.To]))
	})
	return g, r, refs
}

func buildGraph(index *graph.Index, edges []graph.Edge) impact.Graph {
	difference := graph.Difference{AddedEdges: edges}
	for id := range index.Nodes() {
		difference.AddedNodes = append(difference.AddedNodes, graph.ID(id))
	}
	var g graph.Graph
	g.Apply(1, difference)
	return impact.Graph{Index: index, Walker: g.Between(1, 1), Presence: g.Between(1, 1).Presence()}
}

func extractEdges(links []graph.Link) []graph.Edge {
	edges := make([]graph.Edge, len(links))
	for i, link := range links {
		edges[i] = link.Edge
	}
	return edges
}

func analyzeAndExplain(t *testing.T, in impact.Input) (*impact.Result, *impact.Explanation) {
	t.Helper()
	result, err := impact.Analyze(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	explanation, err := result.Explain(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result, explanation
}

func TestPaths_MatchReferenceWalks(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 300 {
		g, reference, refs := generateGraph(random)
		result, explanation := analyzeAndExplain(t, impact.Input{Graph: g, Causes: impact.HypotheticalCauses(refs[:3], delta.ESS14, nil)})
		paths := explanation.Paths()
		actual := map[graph.ID][]string{}
		note := func(id graph.ID, reason impact.Reason) {
			actual[id] = append(actual[id], fmt.Sprint(reason.Cause.ID, extractEdges(reason.Path)))
		}
		for reason := range paths.Constructs() {
			note(reason.Target, reason)
		}
		for _, item := range slices.Concat(result.Scenarios.Items, result.Artifacts.Items) {
			for reason := range paths.Of(item) {
				note(item.ID, reason)
			}
		}
		for index, node := range reference.nodes {
			var expected []string
			for _, cause := range result.Causes {
				origin, _ := g.Index.Lookup(graph.ConstructNode(cause.Origin))
				if path, found := reference.findPath(origin, graph.ID(index)); found && node.Class != graph.Set {
					expected = append(expected, fmt.Sprint(cause.ID, path))
				}
			}
			if !slices.Equal(actual[graph.ID(index)], expected) {
				t.Fatalf("round %d, %s:\n got %v\nwant %v", round, node, actual[graph.ID(index)], expected)
			}
		}
	}
}

func TestNearest_AgreesWithFindReasons(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for round := range 300 {
		g, expected, refs := generateGraph(random)
		result, explanation := analyzeAndExplain(t, impact.Input{Graph: g, Causes: impact.HypotheticalCauses(refs[:3], delta.ESS14, nil)})
		nearest := explanation.Nearest()
		links := extractEdges(nearest.Links())
		for _, item := range slices.Concat(result.Constructs, result.Scenarios.Items, result.Artifacts.Items) {
			hops, shared, parentOf := 0, false, nearest.Parents(item.Node.Class)
			for parent, _ := parentOf(item.ID); parent.Link != nil; parent, _ = parentOf(parent.Link.To) {
				if shared = shared || expected.nodes[parent.Link.To].Class == graph.Set; graph.Slices.Has(parent.Link.Type) {
					hops++
				}
			}
			if hops != item.Distance || shared != item.Shared {
				t.Fatalf("round %d: the parents of %+v give %d hops, and shared %t", round, item, hops, shared)
			}
			reasons := explanation.FindReasons(item.ID)
			for _, cause := range result.Causes {
				origin, _ := g.Index.Lookup(graph.ConstructNode(cause.Origin))
				_, reaches := expected.findPath(origin, item.ID)
				index := slices.IndexFunc(reasons, func(r impact.Reason) bool { return r.Cause.ID == cause.ID })
				path, found, err := g.FindPath(t.Context(), origin, item.ID)
				if reaches != (index >= 0) || reaches != found || err != nil || reaches && !slices.Equal(path, reasons[index].Hops()) {
					t.Fatalf("round %d, %s from %s: reached %t, but FindReasons returns %v and the path is %v (%v)", round, item.Node, cause.ID, reaches, reasons, path, err)
				}
				if end := requireConnectedPath(t, origin, path, links); reaches && end != item.ID {
					t.Fatalf("round %d: the path to %s ends in %s", round, item.Node, expected.nodes[end])
				}
			}
		}
	}
}

// requireConnectedPath checks that each hop starts where the last one ended and is one of the edges.
func requireConnectedPath(t *testing.T, index graph.ID, hops []graph.Link, edges []graph.Edge) graph.ID {
	t.Helper()
	for _, hop := range hops {
		if hop.To != index || !slices.Contains(edges, hop.Edge) {
			t.Fatalf("the hop %v of %v is not an edge from %d", hop, hops, index)
		}
		index = hop.From
	}
	return index
}

func TestFindCyclesAndDependencies_MatchReachability(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for round := range 200 {
		g, expected, refs := generateGraph(random)
		cycles, err := g.FindCycles(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for id := range graph.ID(len(refs)) {
			var expectedDependencies, mutual []graph.ID
			shortest := 0
			for other := range graph.ID(len(refs)) {
				_, rests := expected.walkClosure(other)[id]
				if rests && other != id {
					expectedDependencies = append(expectedDependencies, other)
				}
				if _, back := expected.walkClosure(id)[other]; rests && back {
					mutual = append(mutual, other)
				}
			}
			for _, edge := range expected.edges {
				if path, back := expected.walkClosure(id)[edge.To]; back && edge.From == id && graph.Dependencies.Has(edge.Type) && (shortest == 0 || len(path) < shortest) {
					shortest = len(path) + 1
				}
			}
			index := slices.IndexFunc(cycles, func(c impact.Cycle) bool { return slices.Contains(c.Members, id) })
			if (index >= 0) != (shortest > 0) || index >= 0 && !slices.Equal(slices.Sorted(slices.Values(cycles[index].Members)), mutual) {
				t.Fatalf("round %d: node %d rests mutually on %v, but the cycles are %v", round, id, mutual, cycles)
			}
			if index >= 0 && cycles[index].Members[0] == id && (len(cycles[index].Path) != shortest || requireConnectedPath(t, id, cycles[index].Path, expected.edges) != id) {
				t.Fatalf("round %d: %v is no cycle of %d edges through %d", round, cycles[index].Path, shortest, id)
			}
			dependencies, err := g.FindDependencies(t.Context(), []graph.ID{id})
			var actual []graph.ID
			for _, support := range dependencies {
				if actual = append(actual, support.ID); support.Distance != len(expected.walkClosure(support.ID)[id]) {
					t.Fatalf("round %d: node %d does not rest on %+v at that distance", round, id, support)
				}
			}
			if slices.Sort(actual); err != nil || !slices.Equal(actual, expectedDependencies) {
				t.Fatalf("round %d: node %d depends on %v, expected %v (%v)", round, id, actual, expectedDependencies, err)
			}
		}
	}
}
