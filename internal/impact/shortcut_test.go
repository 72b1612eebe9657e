package impact_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ripple/internal/analysis"
	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
	"ripple/internal/impact"
)

func TestCountESSScenarios_EqualsAnalyze(t *testing.T) {
	files, analyzer, random := readSpecFiles(libraryPath), analysis.New(), rand.New(rand.NewPCG(1, 1))
	before := testutil.Must(files.analyze(analyzer))(t)
	suite, distinctCounts := admitSuite(t, encodeSuite(before.Model, listLibrarySteps()), before.Model), map[int]bool{}
	for range 300 {
		edited, description := behaviorEdit(random, files)
		after, err := edited.analyze(analyzer)
		if err != nil {
			continue
		}
		input := buildInput(t, before, after, delta.ESS25)
		for _, input.Suite = range []*scenario.Suite{nil, suite} {
			expected := len(testutil.Must(impact.Analyze(t.Context(), input))(t).Scenarios.Items)
			testutil.RequireEqual(t, "the count after "+description, expected, testutil.Must(impact.CountESSScenarios(t.Context(), input))(t))
			distinctCounts[expected] = true
		}
	}
	if len(distinctCounts) < 5 {
		t.Errorf("the counts are %v, expected at least five different ones", distinctCounts)
	}
}

// drawLibraryGrants returns the library with random grants for two of its actors.
func drawLibraryGrants(t *testing.T, rt *rapid.T) *analysis.Revision {
	t.Helper()
	commands := rapid.SampledFrom([]string{"library.desk.Add", "library.desk.Lend", "library.desk.Lose", "library.desk.Rate"})
	drawGrants := func() string {
		return "may: [" + strings.Join(rapid.SliceOfNDistinct(commands, 1, 4, rapid.ID).Draw(rt, "grants"), ", ") + "]"
	}
	return analyzeLibrary(t, "may: [library.desk.Rate]}", drawGrants()+"}", "may: [library.desk.Add, library.desk.Lend, library.desk.Lose]\n", drawGrants()+"\n")
}

// Reach finds the changed admissions from one prefetched edge list, and ChangesAdmission from the edges of each scenario.
func TestReach_AdmissionsEqualChangesAdmission(t *testing.T) {
	admissionCount := 0
	testutil.CheckProperty(t, func(rt *rapid.T) {
		rules := rapid.SampledFrom([]delta.Rules{delta.ESS25, delta.Strict}).Draw(rt, "rules")
		input := buildInput(t, drawLibraryGrants(t, rt), drawLibraryGrants(t, rt), rules)
		nodes, expected := input.Index.Nodes(), map[graph.ID]bool{}
		for _, traversal := range testutil.Must(input.ListTraversals(input.Causes))(t) {
			for _, hit := range testutil.Must(input.Walker.Reach(t.Context(), traversal.Walk, traversal.Origins))(t).Scenarios {
				expected[hit.ID] = true
			}
		}
		for index, node := range nodes {
			if id := graph.ID(index); node.Class == graph.Scenario && !expected[id] {
				filter := graph.Filter{Types: graph.TypesOf(graph.Checks, graph.ArrangedBy), From: []graph.ID{id}}
				edges := testutil.Must(graph.ExpandEdges(t.Context(), input.Walker, nodes, filter))(t)
				if slices.ContainsFunc(input.Causes, func(cause impact.Cause) bool { return cause.ChangesAdmission(edges, nodes) }) {
					expected[id] = true
					admissionCount++
				}
			}
		}
		actual := sliceutil.Map(testutil.Must(input.Reach(t.Context(), input.Causes))(t).Scenarios, func(hit graph.Hit) graph.ID { return hit.ID })
		if slices.Sort(actual); !slices.Equal(slices.Sorted(maps.Keys(expected)), actual) {
			rt.Fatalf("the scenarios are %v, expected %v", actual, slices.Sorted(maps.Keys(expected)))
		}
	})
	if admissionCount == 0 {
		t.Error("no scenario is owed only because its admission changed")
	}
}
