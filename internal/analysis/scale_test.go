package analysis_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"ripple/internal/analysis"
	"ripple/internal/delta"
	"ripple/internal/dev/bench/synth"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
	"ripple/internal/impact"
)

func analyzeText(t *testing.T, text []byte) *analysis.Revision {
	t.Helper()
	return analyzeFiles(t, analysis.New(), fstest.MapFS{"system.yaml": {Data: text}})
}

func TestDifference_EdgeCountIsLinearInScenarioCount(t *testing.T) {
	if testutil.IsRaceEnabled {
		t.Skip("the other tests run the same code on smaller inputs")
	}
	count := func(t *testing.T, text []byte) (scenarioCount, edgeCount int) {
		revision := analyzeText(t, text)
		return len(scenario.Flatten(revision.Scenarios)), len(analysis.ComputeDifference(nil, revision, new(graph.Index)).AddedEdges)
	}
	for name, texts := range map[string][2][]byte{
		"states":           {synth.GenerateLifecycle(90), synth.GenerateLifecycle(300)},
		"guarded commands": {synth.GenerateGuardedCommands(190), synth.GenerateGuardedCommands(2000)},
		"disclosures":      {synth.GenerateDisclosures(3, 3, 8), synth.GenerateDisclosures(31, 31, 8)},
	} {
		t.Run(name, func(t *testing.T) {
			smallScenarios, smallEdges := count(t, texts[0])
			largeScenarios, largeEdges := count(t, texts[1])
			if largeScenarios < 10*smallScenarios || largeEdges > 15*smallEdges {
				t.Errorf("got %d edges for %d scenarios and %d for %d, expected at most 15 times the edges for 10 times the scenarios",
					smallEdges, smallScenarios, largeEdges, largeScenarios)
			}
		})
	}
}

func TestDifference_AddedCommandChangesConstantEdgeCount(t *testing.T) {
	countChangedEdges := func(commandCount int) int {
		before, after := synth.GenerateGuardedCommands(commandCount), synth.GenerateGuardedCommands(commandCount+1)
		difference := analysis.ComputeDifference(analyzeText(t, before), analyzeText(t, after), new(graph.Index))
		return len(difference.AddedEdges) + len(difference.RemovedEdges)
	}
	if small, large := countChangedEdges(20), countChangedEdges(200); small != large {
		t.Errorf("one more command changes %d edges among 20 commands and %d among 200", small, large)
	}
}

// The reference is the same inventory with every dependency listed on its scenario.
func TestAnalyze_DependencySetsAreTransparent(t *testing.T) {
	filtered := bytes.ReplaceAll(synth.GenerateDisclosures(2, 2, 3), []byte("Item1xList, "), []byte("Item1xList, filter: state == S1, "))
	for _, text := range [][]byte{synth.GenerateLifecycle(6), synth.GenerateGuardedCommands(4), filtered} {
		shared := analyzeText(t, text)
		expanded := &analysis.Revision{Model: shared.Model}
		for _, group := range shared.Scenarios {
			expandedGroup := &scenario.Group{Owner: group.Owner}
			for _, s := range group.Scenarios {
				expandedGroup.Scenarios = append(expandedGroup.Scenarios, shared.Sets.Expand(s))
			}
			expanded.Scenarios = append(expanded.Scenarios, expandedGroup)
		}
		sharedGraph, expandedGraph := buildGraph(shared), buildGraph(expanded)
		for i, decl := range shared.Model.Decls {
			origins := []model.Ref{decl.Ref, shared.Model.Decls[(i+5)%len(shared.Model.Decls)].Ref}
			expected, actual := describeImpact(t, expandedGraph, origins), describeImpact(t, sharedGraph, origins)
			if !slices.Equal(expected, actual) {
				t.Fatalf("origins %v (-expanded +shared):\n%.3000s", origins, cmp.Diff(expected, actual))
			}
		}
	}
}

func buildGraph(revision *analysis.Revision) impact.Graph {
	index, edges := new(graph.Index), new(graph.Graph)
	edges.Apply(1, analysis.ComputeDifference(nil, revision, index))
	return impact.Graph{Index: index, Walker: edges.Between(1, 1), Presence: edges.Between(1, 1).Presence()}
}

// describeImpact lists the owed scenarios in rank order with their paths, and the edges that they check.
func describeImpact(t *testing.T, g impact.Graph, origins []model.Ref) (lines []string) {
	t.Helper()
	result, err := impact.Analyze(t.Context(), impact.Input{Graph: g, Causes: impact.HypotheticalCauses(origins, delta.ESS14, nil)})
	if err != nil {
		t.Fatal(err)
	}
	explanation, err := result.Explain(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	addLinks := func(links ...graph.Link) {
		for _, link := range links {
			lines = append(lines, result.Node(link.From).String()+" "+link.Token()+" "+result.Node(link.To).String())
		}
	}
	paths, nearest := explanation.Paths(), explanation.Nearest()
	for _, item := range result.Scenarios.Items.Ranked() {
		lines = append(lines, fmt.Sprint(item.Node, item.Distance, item.Shared, item.Label))
		parent, _ := nearest.Parent(item.ID)
		addLinks(*parent.Link)
		for reason := range paths.Of(item) {
			addLinks(reason.Hops()...)
		}
	}
	addLinks(nearest.Links()...)
	return lines
}

func TestDerive_CanceledContext(t *testing.T) {
	expected := analyzeText(t, synth.GenerateLifecycle(5))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	analyzer := analysis.New()
	if _, err := analyzer.Derive(ctx, expected.Model, nil); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, expected %v", err, context.Canceled)
	}
	actual, err := analyzer.Derive(t.Context(), expected.Model, nil)
	if difference := cmp.Diff(expected.Scenarios, actual.Scenarios); err != nil || difference != "" {
		t.Errorf("derivation after the cancellation: %v\n%s", err, difference)
	}
}
