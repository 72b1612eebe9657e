package query_test

import (
	"slices"
	"strings"
	"testing"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/query"
)

func TestScenarios_AuthoredSourcesCoverESSSuite(t *testing.T) {
	suite := testutil.Must(query.ReadSuite("loom", testutil.ReadAdopterFile(t, "suites/loom-committed.json.gz")))(t)
	directory := testutil.ExportSpecification(t, testutil.CloneAdopter(t, "loom"), "main~1")
	spec := testutil.Must(query.Compile(t.Context(), directory))(t)
	compiled := testutil.Must(compile.New().Compile(spec.Files))(t)
	derived := map[string][]model.Ref{}
	for _, scenario := range scenario.UnwrapSuite(testutil.Must(spec.Scenarios())(t)).Scenarios {
		if strings.Contains(scenario.ID, "authored/") {
			derived[scenario.ID] = compiled.Expand(scenario.Sources, scenario.Sets)
		}
	}
	if notes := testutil.Must(spec.GetScenarioNotes())(t); len(notes) > 0 {
		t.Errorf("unexpected notes: %q", notes)
	}
	authoredCount := 0
	for _, scenario := range scenario.UnwrapSuite(suite).Scenarios {
		if !strings.Contains(scenario.ID, "/authored/") {
			continue
		}
		authoredCount++
		for _, ref := range scenario.Sources {
			if !slices.Contains(derived[scenario.ID], ref) {
				t.Errorf("%s lacks the source %s", scenario.ID, ref)
			}
		}
	}
	if authoredCount != 110 || len(derived) != authoredCount {
		t.Errorf("the suite has %d authored scenarios and the inventory %d, expected 110 in both", authoredCount, len(derived))
	}
}
