package comparison_test

import (
	"testing"

	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/gate"
)

// A scenario that passed on the before model and does not pass on the after model proves a change in behavior.
func TestDefaultGate_FailsAdopterCasesWithFailingScenarios(t *testing.T) {
	if testing.Short() {
		t.Skip("compares about 80 pairs of real specifications")
	}
	t.Parallel()
	repositories, compiler, caseCount := map[string]string{}, compile.New(), 0
	for _, record := range testutil.Sample(testutil.ReadAdopterCases(t)) {
		if len(record.Failing) == 0 {
			continue
		}
		caseCount++
		if repositories[record.Adopter] == "" {
			repositories[record.Adopter] = testutil.CloneAdopter(t, record.Adopter)
		}
		c := comparison.New(comparison.Input{
			Before: compileRevision(t, compiler, testutil.ExportSpecification(t, repositories[record.Adopter], record.Before)),
			After:  compileRevision(t, compiler, record.ExportAfter(t, repositories[record.Adopter])),
		})
		policy := gate.Policy{Threshold: gate.Threshold{FailOn: gate.BreakingOrUnknown}}
		if testutil.Must(gate.Evaluate(testutil.Must(c.Diff(delta.Strict))(t), policy))(t).Passed() {
			t.Errorf("%s %s..%s %s:%d passes, although %q fails", record.Adopter, record.Before, record.After, record.File, record.Line, record.Failing[0])
		}
	}
	if caseCount == 0 {
		t.Error("no record has a failing scenario")
	}
	t.Logf("checked %d cases", caseCount)
}
