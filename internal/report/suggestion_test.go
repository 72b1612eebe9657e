package report

import (
	"slices"
	"strings"
	"testing"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/gate"
)

func TestWriteDiff_SuggestsCompatibleFormOnlyForFailingChange(t *testing.T) {
	review := newExampleReview(t)
	index := slices.IndexFunc(review.Delta.Changes, func(c delta.Change) bool { return c.Compatibility.Callers == delta.Breaking })
	review.Delta.Changes[index].Compatibility.Rule = delta.RuleRequiredAdded
	review.Gate = testutil.Must(gate.Evaluate(review.Delta, gate.Policy{Threshold: gate.Threshold{FailOn: gate.Breaking}}))(t)
	for _, status := range []gate.Status{gate.Fails, gate.Approved} {
		review.Gate.Decisions[index].Status = status
		for _, format := range formats {
			if format.WriteDiff == nil {
				continue
			}
			output := writeToString(t, format.Resolve(delta.Strict, false).WriteDiff, review)
			testutil.RequireEqual(t, format.Name+" has the suggestion for status "+string(status), status == gate.Fails, strings.Contains(output, "make it Optional"))
		}
	}
}
