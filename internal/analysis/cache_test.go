package analysis_test

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ripple/internal/analysis"
	"ripple/internal/delta"
	"ripple/internal/demo"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/affected"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/diff"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/history"
	"ripple/internal/impact"
	"ripple/internal/source"
)

func readDepotFiles(t *testing.T) []source.File {
	t.Helper()
	return []source.File{source.NewFile("system.yaml", testutil.Must(os.ReadFile(testutil.RootPath("internal", "graph", "testdata", "depot.yaml")))(t))}
}

func compileDemoModels() (models []*model.Model) {
	compiler := compile.New()
	for _, commit := range testutil.ValueOrPanic(demo.BuildCommits()) {
		if m, err := compiler.Compile(commit.Files); err == nil {
			models = append(models, m)
		}
	}
	return models
}

func drawModelPair(t *rapid.T, models []*model.Model) (before, after *model.Model) {
	index := rapid.IntRange(0, len(models)-1).Draw(t, "before")
	return models[index], models[(index+rapid.IntRange(1, 3).Draw(t, "distance"))%len(models)]
}

func TestListReferences_SharedRulesEqualFresh(t *testing.T) {
	m := testutil.Must(compile.New().Compile(readDepotFiles(t)))(t)
	testutil.CheckProperty(t, func(t *rapid.T) {
		shared := graph.NewRules(m)
		for _, index := range rapid.SliceOfN(rapid.IntRange(1, len(m.Decls)), 10, 30).Draw(t, "declarations") {
			decl := m.Decls[len(m.Decls)-index] // rapid prefers small numbers, and the invokers come last
			if actual, expected := shared.ListReferences(decl), graph.NewRules(m).ListReferences(decl); !slices.Equal(actual, expected) {
				t.Fatalf("%s: got %v, expected %v", decl.Ref, actual, expected)
			}
		}
	})
}

func TestFindCauses_SharedFinderEqualsFresh(t *testing.T) {
	models := compileDemoModels()
	testutil.CheckProperty(t, func(t *rapid.T) {
		before, after := drawModelPair(t, models)
		shared, changes := affected.NewFinder(before, after), diff.New().CompareAcrossRename(before, after, delta.Strict, nil).Changes
		for i := range changes {
			actual, expected := impact.FindCausesWith(shared, changes[i:i+1], delta.Strict), impact.FindCauses(changes[i:i+1], delta.Strict, before, after)
			if !reflect.DeepEqual(actual, expected) {
				t.Fatalf("%s: got %v, expected %v", changes[i].ID(), actual[0].Scopes, expected[0].Scopes)
			}
		}
	})
}

// ComputeStep shares effects between rule sets, and walks once for the causes that reach the same nodes.
func TestComputeStep_EqualsSeparateWalks(t *testing.T) {
	models := compileDemoModels()
	testutil.CheckProperty(t, func(t *rapid.T) {
		before, after := drawModelPair(t, models)
		between := testutil.ValueOrPanic(analysis.BuildGraph(t.Context(), before, after, func() (analysis.Authored, error) { return analysis.Authored{}, nil }))
		step := testutil.ValueOrPanic(analysis.ComputeStep(t.Context(), diff.New(), before, after, nil, between))
		for _, rules := range []delta.Rules{rapid.SampledFrom(delta.AllRules()).Draw(t, "rules"), delta.Strict} {
			causes := impact.FindCauses(diff.New().CompareAcrossRename(before, after, rules, nil).Changes, rules, before, after)
			for i := range causes {
				reached, actual := testutil.ValueOrPanic(between.Reach(t.Context(), causes[i:i+1])), step.ResultFor(rules).Causes[i]
				if !actual.Direct.Equals(history.HitSet(reached.Constructs, reached.Scenarios, reached.Artifacts)) ||
					!actual.Shared.Equals(history.HitSet(reached.SetScenarios, reached.SetArtifacts)) {
					t.Fatalf("%s under %s: the step differs from a separate walk", causes[i].ID, rules)
				}
			}
		}
	})
}

func TestComputeDifference_AuthoredScenariosEqualFull(t *testing.T) {
	specification, analyzer := readDepotFiles(t), analysis.New()
	commands := rapid.SampledFrom([]string{"OpenBay", "ShutBay", "Sweep", "Undeclared"})
	testutil.CheckProperty(t, func(r *rapid.T) {
		var index, fullIndex graph.Index
		var incremental, full graph.Graph
		var previous *analysis.Revision
		for seq := range graph.Seq(3) {
			var scenarios []source.File
			for i, command := range rapid.SliceOfN(commands, 0, 3).Draw(r, "commands") {
				text := fmt.Appendf(nil, "{type: ess-scenario/7, domain: depot.yard, scenario: case%d, summary: A., timeline: [{at: t, command: depot.yard.%s}]}", i, command)
				scenarios = append(scenarios, source.NewFile(fmt.Sprint(i, ".yaml"), text))
			}
			next := testutil.ValueOrPanic(analyzer.Analyze(r.Context(), source.JoinFiles(specification, scenarios)))
			incremental.Apply(seq, analysis.ComputeDifference(previous, next, &index))
			previous = next
		}
		full.Apply(0, analysis.ComputeDifference(nil, previous, &fullIndex))
		if !slices.Equal(describeGraph(t, &index, incremental.Between(2, 2)), describeGraph(t, &fullIndex, full.Between(0, 0))) {
			r.Fatal("the incremental graph differs from the full graph")
		}
	})
}
