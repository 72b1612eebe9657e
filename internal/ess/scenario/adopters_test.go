package scenario_test

import (
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/source"
	"ripple/query"
)

// maxSurplusPercent bounds the derived ids that ESS does not synthesize, relative to those that it does.
const maxSurplusPercent = 5

// runPerAdopter runs test in a parallel subtest for each adopter, with a clone of its history.
func runPerAdopter(t *testing.T, test func(t *testing.T, adopter, repository string)) {
	if testing.Short() {
		t.Skip("compiles about 100 revisions of real specifications")
	}
	for _, head := range testutil.ReadAdopterHeads(t) {
		t.Run(head.Adopter, func(t *testing.T) {
			t.Parallel()
			test(t, head.Adopter, testutil.CloneAdopter(t, head.Adopter))
		})
	}
}

// readSynthesizedSources returns the sources of each scenario in a recorded suite, except the authored ones.
func readSynthesizedSources(t *testing.T, name string) map[string][]model.Ref {
	var suite struct {
		Scenarios map[string]struct {
			Source []model.Ref `json:"source"`
		} `json:"scenarios"`
	}
	if err := json.Unmarshal(testutil.ReadAdopterFile(t, "suites/"+name), &suite); err != nil {
		t.Fatal(err)
	}
	sources := map[string][]model.Ref{}
	for id, s := range suite.Scenarios {
		if !strings.Contains(id, "/authored/") {
			sources[id] = s.Source
		}
	}
	return sources
}

func TestDerive_ContainsAdopterSuites(t *testing.T) {
	var synthesizedCount, surplusCount atomic.Int64
	t.Cleanup(func() { // runs after the parallel subtests
		if synthesized, surplus := synthesizedCount.Load(), surplusCount.Load(); !testutil.IsRaceEnabled && surplus*100 > synthesized*maxSurplusPercent {
			t.Errorf("%d surplus ids for %d synthesized ids, expected at most %d%%", surplus, synthesized, maxSurplusPercent)
		}
	})
	runPerAdopter(t, func(t *testing.T, adopter, repository string) {
		for _, path := range testutil.Sample(testutil.ValueOrPanic(filepath.Glob(filepath.Join(testutil.SharedPath(t, "ess", "adopters", "suites"), adopter+"-*.json.gz")))) {
			name := filepath.Base(path)
			commit := strings.TrimSuffix(strings.TrimPrefix(name, adopter+"-"), ".json.gz")
			if commit == "committed" {
				commit = "main~1"
			}
			files := testutil.ValueOrPanic(source.Read(testutil.ExportSpecification(t, repository, commit)))
			m := testutil.ValueOrPanic(compile.New().Compile(files))
			derived := indexByID(testutil.ValueOrPanic(scenario.Derive(t.Context(), m)))
			for id, expected := range readSynthesizedSources(t, name) {
				if synthesizedCount.Add(1); derived[id] == nil {
					t.Errorf("%s: the inventory lacks %s", name, id)
				} else if missing := findMissing(m.Expand(derived[id].Sources, derived[id].Sets), expected); len(missing) > 0 {
					t.Errorf("%s: %s lacks the sources %v", name, id, missing)
				}
				delete(derived, id)
			}
			surplusCount.Add(int64(len(derived)))
		}
	})
}

func TestImpactList_ContainsFailingScenariosWithoutSuite(t *testing.T) {
	cases := testutil.Sample(testutil.ReadAdopterCases(t))
	runPerAdopter(t, func(t *testing.T, adopter, repository string) {
		for _, c := range cases {
			if c.Adopter != adopter || len(c.Failing) == 0 {
				continue
			}
			pair := testutil.ValueOrPanic(query.LoadPair(t.Context(), query.PairRequest{
				From: testutil.ExportSpecification(t, repository, c.Before), To: c.ExportAfter(t, repository)}))
			impact := testutil.ValueOrPanic(testutil.ValueOrPanic(pair.Diff(query.RulesStrict)).Impact(t.Context(), query.ImpactOptions{Scenarios: true}))
			var output strings.Builder
			if err := impact.Write(t.Context(), &output, query.ImpactOutput{Format: query.FormatList}); err != nil {
				t.Fatal(err)
			}
			listed := strings.Fields(output.String())
			for _, id := range c.Failing {
				if !slices.Contains(listed, id) {
					t.Errorf("%s..%s %s:%d: the failing scenario %s is not listed", c.Before, c.After, c.File, c.Line, id)
				}
			}
		}
	})
}
