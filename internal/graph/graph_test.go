package graph_test

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"ripple/internal/ess/artifact"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
)

func TestGraph_EachRevisionIsRecoverable(t *testing.T) {
	const nodes, revisions = 12, 40
	random := rand.New(rand.NewPCG(3, 4))
	var g graph.Graph
	edgesAt, nodesAt := []map[graph.Edge]bool{{}}, []map[graph.ID]bool{{}}
	for seq := graph.Seq(1); seq <= revisions; seq++ {
		edges, present := maps.Clone(edgesAt[seq-1]), maps.Clone(nodesAt[seq-1])
		for range 30 {
			edge := graph.Edge{From: graph.ID(random.IntN(4)), To: graph.ID(random.IntN(nodes)), Type: graph.Type(random.IntN(8))}
			edges[edge], present[edge.To] = !edges[edge], !present[edge.To]
		}
		var difference graph.Difference
		difference.AddedEdges, difference.RemovedEdges = diffSets(edgesAt[seq-1], edges)
		difference.AddedNodes, difference.RemovedNodes = diffSets(nodesAt[seq-1], present)
		g.Apply(seq, difference)
		edgesAt, nodesAt = append(edgesAt, edges), append(nodesAt, present)
	}
	for range 200 {
		before, after := 1+random.IntN(revisions), 1+random.IntN(revisions)
		view := g.Between(graph.Seq(before), graph.Seq(after))
		var expected []graph.Link
		for edge := range edgesAt[revisions] {
			if in := toRevisions(edgesAt[before][edge], edgesAt[after][edge]); in&edge.Type.ReadFrom() != 0 {
				expected = append(expected, graph.Link{Edge: edge, In: in})
			}
		}
		actual, err := view.Edges(t.Context(), graph.Filter{Types: graph.AllTypes})
		// An edge that is read from one revision reports the other only if one interval covers both.
		same := func(a, b graph.Link) bool {
			return a.Edge == b.Edge && a.In&a.Type.ReadFrom() == b.In&b.Type.ReadFrom()
		}
		if err != nil || !slices.EqualFunc(graph.MergeLinks(actual), graph.MergeLinks(expected), same) {
			t.Fatalf("edges between %d and %d: %v, expected %v (%v)", before, after, actual, expected, err)
		}
		for id := range graph.ID(nodes) {
			if actual, expected := view.Presence().Of(id), toRevisions(nodesAt[before][id], nodesAt[after][id]); actual != expected {
				t.Fatalf("node %d between %d and %d is in %d, expected %d", id, before, after, actual, expected)
			}
		}
	}
}

func diffSets[T comparable](before, after map[T]bool) (added, removed []T) {
	for item, present := range after {
		if present && !before[item] {
			added = append(added, item)
		} else if !present && before[item] {
			removed = append(removed, item)
		}
	}
	return added, removed
}

func toRevisions(before, after bool) (in graph.Revisions) {
	if before {
		in |= graph.Before
	}
	if after {
		in |= graph.After
	}
	return in
}

func TestReach_EdgeTypeRules(t *testing.T) {
	const (
		event, outcome, command, events, commands graph.ID = 0, 1, 2, 3, 4
		ownScenario, otherScenario, sentScenario  graph.ID = 5, 6, 7
		newScenario, schema, api, newSchema       graph.ID = 8, 9, 10, 11
	)
	var g graph.Graph
	g.Apply(1, graph.Difference{AddedEdges: []graph.Edge{
		{From: outcome, To: event, Type: graph.DependsOn},
		{From: outcome, To: command, Type: graph.DependsOn},
		{From: command, To: outcome, Type: graph.Contains},
		{From: events, To: event, Type: graph.Holds},
		{From: commands, To: command, Type: graph.Includes},
		{From: ownScenario, To: outcome, Type: graph.Checks},
		{From: otherScenario, To: events, Type: graph.Checks},
		{From: sentScenario, To: command, Type: graph.Checks},
		{From: schema, To: command, Type: graph.GeneratedFrom},
		{From: api, To: commands, Type: graph.GeneratedFrom},
	}})
	g.Apply(2, graph.Difference{AddedEdges: []graph.Edge{
		{From: newScenario, To: event, Type: graph.Checks},
		{From: newSchema, To: event, Type: graph.GeneratedFrom},
	}})
	actual, err := g.Between(1, 2).Reach(t.Context(), graph.ESSWalk, []graph.ID{event})
	if err != nil {
		t.Fatal(err)
	}
	for name, lists := range map[string][2][]graph.Hit{
		"constructs":    {actual.Constructs, {{event, 0}, {outcome, 1}}},
		"scenarios":     {actual.Scenarios, {{ownScenario, 1}}},
		"set scenarios": {actual.SetScenarios, {{otherScenario, 0}}},
		"artifacts":     {actual.Artifacts, {{schema, 2}, {newSchema, 0}}},
		"set artifacts": {actual.SetArtifacts, {{api, 2}}},
	} {
		slices.SortFunc(lists[0], func(a, b graph.Hit) int { return cmp.Compare(a.ID, b.ID) })
		if !slices.Equal(lists[0], lists[1]) {
			t.Errorf("%s: %v, expected %v", name, lists[0], lists[1])
		}
	}
}

func TestNode_OrderAndRoundTrip(t *testing.T) {
	ordered := []graph.Node{
		graph.ConstructNode(model.Ref{Kind: model.KindType, Name: "a.b.X"}),
		graph.ConstructNode(model.Ref{Kind: model.KindType, Name: "a.b-c.X"}),
		graph.ConstructNode(model.Ref{Kind: model.KindOutcome, Name: "a.b.Pay", Member: "settled"}),
		graph.NamedNode(graph.Scenario, "a.b-c.Pay/outcome/settled"),
		graph.NamedNode(graph.Scenario, "a.b.Pay/outcome/settled"),
		graph.ArtifactNode(artifact.ID{Kind: artifact.Projection, Path: "site/index.html"}),
		graph.ArtifactNode(artifact.ID{Kind: artifact.Projection, Path: "workspace rust"}),
		graph.ArtifactNode(artifact.ID{Kind: artifact.Suite}),
		graph.ArtifactNode(artifact.ID{Kind: artifact.Workspace, Path: "rust"}),
		graph.SetNode(model.AllEvents),
	}
	for i, node := range ordered {
		if i > 0 && ordered[i-1].Compare(node) >= 0 {
			t.Errorf("%s does not precede %s", ordered[i-1], node)
		}
		if back, err := graph.ParseNode(node.String()); err != nil || back != node {
			t.Errorf("%s reads back as %s (%v)", node, back, err)
		}
	}
}
