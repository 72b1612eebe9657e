package query

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/report"
	"ripple/internal/source"
)

var errLimit = errors.New("limit exceeded\nstack trace")

// checkRevisionPair runs the gate on the example pair, whose scenario files fail to load with errLimit.
func checkRevisionPair(t *testing.T) *Diff {
	t.Helper()
	pair := testutil.Must(LoadPair(t.Context(), PairRequest{From: "../examples/revision-pair/before", To: "../examples/revision-pair/after"}))(t)
	pair.After.Name = "after"
	pair.After.origin.LoadScenarios = func(context.Context) (source.Scenarios, error) { return source.Scenarios{}, errLimit }
	diff := testutil.Must(pair.Diff(RulesStrict))(t)
	testutil.Must(diff.Check(t.Context(), GatePolicy{FailOn: FailOnBreakingOrUnknown}))(t)
	return diff
}

func TestReviewMarkdown_ImpactFailureIsReportedNotReturned(t *testing.T) {
	diff := checkRevisionPair(t)
	for part, graphFails := range map[string]bool{"owed scenarios": false, "impact": true} {
		var output strings.Builder
		format := report.FindFormat("markdown")
		review, message := testutil.Must(diff.newReview(t.Context(), format, DiffOutput{}))(t), "reading the scenario files of after: limit exceeded"
		if graphFails {
			review.GetReach, message = func(*delta.Change) (report.Reach, error) { return report.Reach{}, errLimit }, "limit exceeded"
		}
		if err := format.WriteDiff(review, &output); err != nil {
			t.Fatalf("%s: %v", part, err)
		}
		summary := output.String()
		if count := strings.Count(summary, "**"+part+" not computed**: "+message+"\n"); count != len(diff.Delta.Changes) {
			t.Errorf("%s: %d of %d changes report the failure:\n%s", part, count, len(diff.Delta.Changes), summary)
		}
		if !strings.Contains(summary, "fail the gate") || strings.Contains(summary, "0 scenarios") ||
			strings.Contains(summary, "  - Artifacts: ") == graphFails {
			t.Errorf("%s: unexpected summary:\n%s", part, summary)
		}
	}
}

func TestDiffWrite_CanceledMarkdownWritesNothing(t *testing.T) {
	diff := checkRevisionPair(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var output strings.Builder
	if err := diff.Write(ctx, &output, DiffOutput{Format: FormatMarkdown}); !errors.Is(err, context.Canceled) || output.Len() > 0 {
		t.Errorf("got error %v and %d bytes", err, output.Len())
	}
}

func TestReach_ResidualDifferenceIsWholeOnlyUnderESSRules(t *testing.T) {
	const specification = `format: ess/1
system: shop
version: v1
domain: shop.core
types:
  - {name: shop.core.Size, kind: newtype, of: String, naming: {code: %s}}
  - {name: shop.core.Box, kind: struct, fields: [{name: size, type: shop.core.Size}]}
  - {name: shop.core.Unrelated, kind: newtype, of: String}
`
	newSpecification := func(code string) *Spec {
		return &Spec{Files: []source.File{source.NewFile("system.yaml", fmt.Appendf(nil, specification, code))}}
	}
	pair := Pair{Before: newSpecification("Small"), After: newSpecification("Large")}
	testutil.RequireNoError(t, pair.Compile())
	for rules, expected := range map[Rules][]string{RulesESS14: nil, RulesStrict: {"type shop.core.Size", "type shop.core.Box"}} {
		diff := testutil.Must(pair.Diff(rules))(t)
		reach := testutil.Must(report.NewReachFunc(t.Context(), diff.comparison, diff.Delta.Rules)(diff.Delta.Changes[0].change))(t)
		testutil.RequireEqual(t, "whole under "+rules.String(), expected == nil, reach.Whole != "")
		testutil.RequireEqual(t, "the constructs under "+rules.String(), expected, reach.Constructs)
	}
}
