package impact

import (
	"cmp"
	"context"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
)

// scenarioEdges are the types of the edges that leave a scenario.
const scenarioEdges graph.Types = 1<<graph.Checks | 1<<graph.ArrangedBy | 1<<graph.Sends

// SuiteScenario is a scenario of a suite, with the edges that the graph would have for it.
type SuiteScenario struct {
	ID        graph.ID
	Sources   []model.Ref
	Exercises []scenario.Exercise
	// Edges are those of ESS's selection, and ExercisedEdges those of precise selection.
	Edges, ExercisedEdges []graph.Link
}

// NewSuiteScenario returns s as the node id. It omits the edges to nodes that index lacks.
func NewSuiteScenario(s *scenario.Scenario, id graph.ID, index *graph.Index) *SuiteScenario {
	result := &SuiteScenario{ID: id, Sources: s.Sources, Exercises: s.Exercises}
	edges := &result.Edges
	addEdge := func(edgeType graph.Type, node graph.Node) {
		if to, known := index.Lookup(node); known {
			*edges = append(*edges, graph.Link{Edge: graph.Edge{From: id, To: to, Type: edgeType}, In: graph.Both})
		}
	}
	for _, source := range s.Sources {
		addEdge(graph.Checks, graph.ConstructNode(source))
	}
	for _, set := range s.Sets {
		addEdge(graph.Checks, graph.SetNode(set))
	}
	for _, actor := range s.Arrangers {
		addEdge(graph.ArrangedBy, graph.ConstructNode(actor))
	}
	edges = &result.ExercisedEdges
	for _, exercise := range s.Exercises {
		edgeType := graph.Checks
		if exercise.IsShallow {
			edgeType = graph.Sends
		}
		addEdge(edgeType, graph.ConstructNode(exercise.Construct))
	}
	if len(s.Exercises) == 0 {
		for _, ref := range slices.Concat(s.Sources, s.Arrangers) {
			addEdge(graph.Checks, graph.ConstructNode(ref))
		}
	}
	return result
}

// SelectEdges returns the scenario's edges under precise selection, or else under ESS's.
func (s *SuiteScenario) SelectEdges(isPrecise bool) []graph.Link {
	if isPrecise {
		return s.ExercisedEdges
	}
	return s.Edges
}

// FindUngraphed returns the reason to owe all scenarios if one depends on a construct that
// presence lacks, or nil. nodes is the index, by ID.
func FindUngraphed(scenarios []*SuiteScenario, nodes []graph.Node, presence graph.Presence) (whole *Whole) {
	for _, s := range scenarios {
		// The edges to the sources come first, in the same order.
		edges := s.Edges
		for _, source := range s.Sources {
			isPresent := false
			if len(edges) > 0 && nodes[edges[0].To] == graph.ConstructNode(source) {
				isPresent, edges = presence.Of(edges[0].To) != 0, edges[1:]
			}
			if !isPresent && (whole == nil || source.Compare(whole.Construct) < 0) {
				whole = &Whole{Reason: Ungraphed, Construct: source}
			}
		}
	}
	return whole
}

// overlaySuite replaces the derived scenarios with those of suite, and returns their IDs.
func (a *Result) overlaySuite(suite *scenario.Suite) []graph.ID {
	ids, scenarios := make([]graph.ID, len(suite.Scenarios)), make([]*SuiteScenario, len(suite.Scenarios))
	for i, s := range suite.Scenarios {
		ids[i] = a.extra.add(graph.NamedNode(graph.Scenario, s.ID))
		scenarios[i] = NewSuiteScenario(s, ids[i], a.graph.Index)
	}
	a.Scenarios.Whole = cmp.Or(FindUngraphed(scenarios, a.graph.Index.Nodes(), a.graph.Presence), a.Scenarios.Whole)
	a.graph.Walker = newOverlayWalker(a.graph, scenarios, scenarioEdges|graph.SetEdges, isPrecise(a.Causes))
	return ids
}

// GetRefusedScenarios returns the scenarios that the suite lacks because synthesis refused them.
func (a *Result) GetRefusedScenarios() []scenario.RefusedScenario {
	if a.Suite == nil {
		return nil
	}
	return a.Suite.Refused
}

// FormatStepsNote returns the suite's note on the scenarios that precise selection selects by their whole source, or "".
func (a *Result) FormatStepsNote() string {
	if a.Suite == nil || !isPrecise(a.Causes) {
		return ""
	}
	return a.Suite.FormatStepsNote()
}

// WithScenarios returns g with a Walker that also has the edges of scenarios.
func (g Graph) WithScenarios(scenarios []*SuiteScenario) Graph {
	g.Walker = newOverlayWalker(g, scenarios, 0, false)
	return g
}

// overlayWalker adds the edges of suite scenarios to a Walker, and hides that Walker's edges of some types.
type overlayWalker struct {
	graph.Walker
	hidden             graph.Types
	incoming, outgoing map[graph.ID][]graph.Link
}

func newOverlayWalker(g Graph, scenarios []*SuiteScenario, hidden graph.Types, isPrecise bool) overlayWalker {
	w := overlayWalker{g.Walker, hidden, map[graph.ID][]graph.Link{}, map[graph.ID][]graph.Link{}}
	for _, s := range scenarios {
		w.outgoing[s.ID] = slices.DeleteFunc(slices.Clone(s.SelectEdges(isPrecise)), func(link graph.Link) bool { return g.Presence.Of(link.To) == 0 })
		for _, link := range w.outgoing[s.ID] {
			w.incoming[link.To] = append(w.incoming[link.To], link)
		}
	}
	return w
}

func (w overlayWalker) Reach(ctx context.Context, walk graph.Walk, origins []graph.ID) (graph.Reached, error) {
	reached, err := w.Walker.Reach(ctx, walk, origins)
	if err != nil || len(reached.Constructs) == 0 {
		return reached, err
	}
	if w.hidden.Has(graph.Checks) {
		reached.Scenarios, reached.SetScenarios = nil, nil
	}
	reached.Scenarios = w.appendScenarios(reached.Scenarios, reached.Constructs)
	if walk == graph.ExerciseWalk {
		return reached, nil
	}
	distances := make(map[graph.ID]int32, len(reached.Constructs))
	ids := make([]graph.ID, len(reached.Constructs))
	for i, hit := range reached.Constructs {
		ids[i], distances[hit.ID] = hit.ID, hit.Distance
	}
	memberships, err := w.Walker.Edges(ctx, graph.Filter{Types: graph.TypesOf(graph.Holds), To: ids})
	var sets []graph.Hit
	for _, link := range memberships {
		sets = append(sets, graph.Hit{ID: link.From, Distance: distances[link.To]})
	}
	reached.SetScenarios = w.appendScenarios(reached.SetScenarios, keepNearestHits(sets))
	return reached, err
}

// appendScenarios appends the overlaid scenarios that check one of nodes, or send one that is an origin.
func (w overlayWalker) appendScenarios(scenarios, nodes []graph.Hit) []graph.Hit {
	for _, node := range nodes {
		for _, link := range w.incoming[node.ID] {
			if link.Type == graph.Checks || link.Type == graph.Sends && node.Distance == 0 {
				scenarios = append(scenarios, graph.Hit{ID: link.From, Distance: node.Distance})
			}
		}
	}
	return keepNearestHits(scenarios)
}

// keepNearestHits sorts hits by ID in place, and keeps the nearest hit of each node.
func keepNearestHits(hits []graph.Hit) []graph.Hit {
	getKey := func(hit graph.Hit) int64 { return int64(hit.ID)<<32 | int64(hit.Distance) }
	slices.SortFunc(hits, func(a, b graph.Hit) int { return cmp.Compare(getKey(a), getKey(b)) })
	return slices.CompactFunc(hits, func(a, b graph.Hit) bool { return a.ID == b.ID })
}

func (w overlayWalker) Cone(ctx context.Context, origins []graph.ID, types graph.Types) (links []graph.Link, err error) {
	if visible := types &^ w.hidden; visible != 0 {
		links, err = w.Walker.Cone(ctx, origins, visible)
	}
	dependents := sliceutil.Map(links, func(link graph.Link) graph.ID { return link.From })
	return appendAdjacent(links, w.incoming, sliceutil.SortUnique(origins, dependents), scenarioEdges&types), err
}

// Edges returns overlaid edges only for a filter that lists nodes.
func (w overlayWalker) Edges(ctx context.Context, filter graph.Filter) (links []graph.Link, err error) {
	if visible := filter.Types &^ w.hidden; visible != 0 {
		links, err = w.Walker.Edges(ctx, graph.Filter{Types: visible, From: filter.From, To: filter.To})
	}
	links = appendAdjacent(links, w.outgoing, filter.From, filter.Types)
	return appendAdjacent(links, w.incoming, filter.To, filter.Types), err
}

// appendAdjacent appends the edges of types that adjacency lists for nodes.
func appendAdjacent(links []graph.Link, adjacency map[graph.ID][]graph.Link, nodes []graph.ID, types graph.Types) []graph.Link {
	for _, id := range nodes {
		for _, link := range adjacency[id] {
			if types.Has(link.Type) {
				links = append(links, link)
			}
		}
	}
	return links
}
