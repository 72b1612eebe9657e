package comparison_test

import (
	"fmt"
	"slices"
	"testing"

	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/scenario"
	"ripple/internal/impact"
	"ripple/internal/source"
)

// selection sums, over recorded cases, the scenarios that one method selects and the failing ones that it misses.
type selection struct {
	selectedCount int
	missed        []string
}

func (s *selection) add(record testutil.AdopterCase, selected []string) {
	s.selectedCount += len(selected)
	for _, id := range record.Failing {
		if !slices.Contains(selected, id) {
			s.missed = append(s.missed, fmt.Sprintf("%s after %s %s:%d", id, record.Before, record.File, record.Line))
		}
	}
}

// selectionSummary compares the methods over the recorded cases that have a suite.
type selectionSummary struct {
	caseCount, scenarioCount, failingCount int
	ess, withSuite, withoutSuite           selection
}

func compileRevision(tb testing.TB, compiler *compile.Compiler, directory string) comparison.Revision {
	return comparison.Revision{
		Model:             testutil.Must(compiler.Compile(testutil.Must(source.Read(directory))(tb)))(tb),
		LoadScenarioFiles: comparison.NewLoader(testutil.Must(source.ReadScenarios(directory))(tb)),
	}
}

// selectScenarios returns the ids that c selects precisely, after checking that each has a path.
func selectScenarios(tb testing.TB, c *comparison.Comparison) (ids []string) {
	result := testutil.Must(c.Impact(tb.Context(), delta.Strict))(tb)
	nearest := testutil.Must(result.Explain(tb.Context()))(tb).Nearest()
	for _, item := range result.Scenarios.Items {
		ids = append(ids, item.Node.Name())
		if parent, found := nearest.Parent(item.ID); item.Label != impact.OwedWhole && (!found || parent.Link == nil) {
			tb.Errorf("%s has no path", item.Node)
		}
	}
	return ids
}

func summarizeSelections(tb testing.TB, records []testutil.AdopterCase) (summary selectionSummary) {
	repositories, compiler := map[string]string{}, compile.New()
	var before comparison.Revision
	var suite *scenario.Suite
	records = slices.DeleteFunc(records, func(record testutil.AdopterCase) bool { return record.Suite == "" })
	for i, record := range records {
		if repositories[record.Adopter] == "" {
			repositories[record.Adopter] = testutil.CloneAdopter(tb, record.Adopter)
		}
		if i == 0 || record.Suite != records[i-1].Suite {
			before = compileRevision(tb, compiler, testutil.ExportSpecification(tb, repositories[record.Adopter], record.Before))
			suite = testutil.Must(scenario.ReadSuite(record.Suite, testutil.ReadAdopterFile(tb, record.Suite)))(tb)
		}
		c := comparison.New(comparison.Input{Before: before, After: compileRevision(tb, compiler, record.ExportAfter(tb, repositories[record.Adopter]))})
		summary.withoutSuite.add(record, selectScenarios(tb, c))
		summary.withSuite.add(record, selectScenarios(tb, testutil.Must(c.WithSuite(suite))(tb)))
		owed := record.Owed.IDs
		for j := 0; record.Owed.Whole && j < len(suite.Scenarios); j++ {
			owed = append(owed, suite.Scenarios[j].ID)
		}
		summary.ess.add(record, owed)
		summary.caseCount++
		summary.scenarioCount += len(suite.Scenarios)
		summary.failingCount += len(record.Failing)
	}
	return summary
}

func TestImpact_PreciseSelectionOnAdopters(t *testing.T) {
	if testing.Short() {
		t.Skip("compares 290 pairs of real specifications")
	}
	for _, test := range []struct {
		name    string
		records []testutil.AdopterCase
		// The limits are fractions of the number of scenarios that ESS selects, and detect a regression. The goals
		// are 1/3 and 1/2 for commits, and 1/5 and 1/2 for edits. Of those only 1/5 is met.
		limitWithSuite, limitWithoutSuite float64
	}{
		{"commits", testutil.ReadAdopterCommits(t), 0.34, 0.51},
		{"edits", testutil.ReadAdopterEdits(t), 0.2, 0.57},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			summary := summarizeSelections(t, testutil.Sample(test.records))
			for limit, actual := range map[float64]selection{test.limitWithSuite: summary.withSuite, test.limitWithoutSuite: summary.withoutSuite} {
				// The limits describe all records, not a sample.
				if len(actual.missed) > 0 || !testutil.IsRaceEnabled && float64(actual.selectedCount) > limit*float64(summary.ess.selectedCount) {
					t.Errorf("selected %d scenarios and missed %q, expected at most %.2f of ESS's %d and no miss",
						actual.selectedCount, actual.missed, limit, summary.ess.selectedCount)
				}
			}
		})
	}
}

// BenchmarkSelection prints the table of selected, failing and missed scenarios in docs/performance.md.
func BenchmarkSelection(b *testing.B) {
	var summaries [2]selectionSummary
	for b.Loop() {
		summaries = [...]selectionSummary{summarizeSelections(b, testutil.ReadAdopterCommits(b)), summarizeSelections(b, testutil.ReadAdopterEdits(b))}
	}
	fmt.Println("\n| Cases | Scenarios | Failing | ESS: selected (missed) | Ripple with the suite | Ripple without a suite |\n|---|---|---|---|---|---|")
	for i, name := range [...]string{"commits", "edits"} {
		s := summaries[i]
		fmt.Printf("| %d %s | %d | %d |", s.caseCount, name, s.scenarioCount, s.failingCount)
		for _, method := range []selection{s.ess, s.withSuite, s.withoutSuite} {
			fmt.Printf(" %d (%d) |", method.selectedCount, len(method.missed))
		}
		fmt.Println()
	}
}
