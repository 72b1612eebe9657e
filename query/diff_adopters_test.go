package query_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ripple/internal/dev/testutil"
	"ripple/query"
)

// TestDiff_AdopterHistories compares each recorded commit and edit with the results of ESS 0.99.27.
func TestDiff_AdopterHistories(t *testing.T) {
	casesByAdopter := map[string][]testutil.AdopterCase{}
	for _, record := range testutil.Sample(testutil.ReadAdopterCases(t)) {
		casesByAdopter[record.Adopter] = append(casesByAdopter[record.Adopter], record)
	}
	for adopter, records := range casesByAdopter {
		t.Run(adopter, func(t *testing.T) {
			t.Parallel()
			repository := testutil.CloneAdopter(t, adopter)
			directories, suites := map[string]string{}, map[string]*query.Suite{}
			for _, record := range records {
				if directories[record.Before] == "" {
					directories[record.Before] = testutil.ExportSpecification(t, repository, record.Before)
				}
				request := query.PairRequest{From: directories[record.Before], To: record.ExportAfter(t, repository)}
				pair := testutil.Must(query.LoadPair(t.Context(), request))(t)
				if record.Delta != "" {
					checkRecordedDelta(t, record, pair)
				}
				if record.Suite == "" {
					continue
				}
				if suites[record.Suite] == nil {
					suites[record.Suite] = testutil.Must(query.ReadSuite(record.Suite, testutil.ReadAdopterFile(t, record.Suite)))(t)
				}
				checkOwedScenarios(t, record, pair, suites[record.Suite])
			}
		})
	}
}

func checkRecordedDelta(t *testing.T, record testutil.AdopterCase, pair *query.Pair) {
	t.Helper()
	expected := testutil.ReadAdopterFile(t, record.Delta)
	var actual strings.Builder
	output := query.DiffOutput{Format: query.FormatJSON, Compatibility: true}
	if err := testutil.Must(pair.Diff(query.RulesESS25))(t).Write(t.Context(), &actual, output); err != nil {
		t.Fatal(err)
	}
	if difference := cmp.Diff(string(expected), actual.String()); difference != "" {
		t.Errorf("%s (-expected +actual):\n%s", record.Delta, difference)
	}
	var rewritten strings.Builder
	testutil.RequireNoError(t, testutil.Must(query.ReadDelta(record.Delta, expected))(t).Write(&rewritten))
	testutil.RequireEqual(t, record.Delta+" after ReadDelta", string(expected), rewritten.String())
}

// checkOwedScenarios requires every ESS rule set to owe at least what ESS owed.
func checkOwedScenarios(t *testing.T, record testutil.AdopterCase, pair *query.Pair, suite *query.Suite) {
	t.Helper()
	haveSameCause := func(a, b query.Change) bool { return a.ID() == b.ID() && a.OwesWhole == b.OwesWhole }
	var previous *query.Diff
	for rules := query.RulesESS14; rules < query.RulesStrict; rules++ {
		diff := testutil.Must(pair.Diff(rules))(t)
		if previous != nil && slices.EqualFunc(previous.Delta.Changes, diff.Delta.Changes, haveSameCause) {
			continue
		}
		previous = diff
		owed := testutil.Must(diff.Impact(t.Context(), query.ImpactOptions{Suite: suite}))(t).Answer.Scenarios
		names := map[string]bool{}
		for _, item := range owed.Items {
			names[item.Node.Name()] = true
		}
		missing := slices.DeleteFunc(slices.Clone(record.Owed.IDs), func(id string) bool { return names[id] })
		if len(missing) > 0 || record.Owed.Whole && owed.Whole == nil {
			t.Errorf("%s..%s %s:%d under %s: ESS owes whole=%t, Ripple owes whole=%t and lacks %q",
				record.Before, record.After, record.File, record.Line, rules, record.Owed.Whole, owed.Whole != nil, missing)
		}
	}
}

// The release acknowledged the changes that ESS reports, which do not include the residual of ess-diff/14.
func TestDefaultRules_CortexReleasePassesTheGate(t *testing.T) {
	t.Chdir(testutil.CloneAdopter(t, "cortex"))
	pair := testutil.Must(query.LoadPair(t.Context(), query.PairRequest{From: "v0.6.1:spec", To: "v0.7.0:spec"}))(t)
	policy := query.GatePolicy{FailOn: query.FailOnBreakingOrUnknown, Acknowledgements: "acknowledgements.json"}
	if err := os.WriteFile(policy.Acknowledgements, testutil.Must(testutil.Must(pair.Diff(query.RulesESS25))(t).Acknowledge(policy))(t).Data, 0o600); err != nil {
		t.Fatal(err)
	}
	for rules, expected := range map[query.Rules]bool{pair.DefaultRules(): true, query.RulesESS14: false} {
		result := testutil.Must(testutil.Must(pair.Diff(rules))(t).Check(t.Context(), policy))(t)
		if result.Passed() != expected {
			t.Errorf("under %s: passed = %t, expected %t", rules, result.Passed(), expected)
		}
	}
}
