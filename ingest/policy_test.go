package ingest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ripple/internal/dev/testutil"
	"ripple/query"
)

// testStoredPolicy compares stored verdicts with those of the gate. Each commit adds a variant to an output enum.
func testStoredPolicy(t *testing.T, location string) {
	const closedProject = "systems:\n  - path: spec\n    policy:\n      type_uses: {shop.goods.Size: [output]}\n"
	const openProject = closedProject + "      open_enums: [shop.goods.Size]\n"
	ctx, r, s := t.Context(), newRepository(t), newSystem(t, location)
	t.Chdir(r.Dir)
	var commits []string
	for i, content := range []string{"systems: []\n", closedProject, openProject, closedProject, closedProject} {
		r.writeFiles("spec", buildShopFiles("ABCDE"[:i+1])...)
		commits = append(commits, r.commitProject(fmt.Sprint(i), content))
	}
	s.ingestHistory(t, "spec")
	strict := query.UnderRules{Rules: query.RulesStrict.String()}
	describeGate := func(pair *query.Pair) (lines []string) {
		result := testutil.Must(testutil.Must(pair.Diff(query.RulesStrict))(t).Check(ctx, query.GatePolicy{}))(t)
		for _, decision := range result.Decisions {
			lines = append(lines, fmt.Sprint(decision.Change.ID(), " ", decision.Change.Compatibility.Overall()))
		}
		return lines
	}
	// The verdicts from each commit to any later one follow the policy of the former.
	expectedVerdicts := []string{"unknown", "breaking", "compatible", "breaking"}
	for from, verdict := range expectedVerdicts {
		var expected []string
		for to := from + 1; to < len(commits); to++ {
			expected = append(expected, fmt.Sprintf("type/shop.goods.Size/variant-added/%c %s", 'A'+to, verdict))
			name := fmt.Sprintf("from commit %d to commit %d: ", from, to)
			request := query.PairRequest{From: commits[from] + ":spec", To: commits[to] + ":spec"}
			testutil.RequireEqual(t, name+"the gate on git", expected, describeGate(testutil.Must(query.LoadPair(ctx, request))(t)))
			between := query.Between{InSystem: s.inSystem(), From: commits[from], To: commits[to], UnderRules: strict}
			testutil.RequireEqual(t, name+"the gate on the store", expected, describeGate(testutil.Must(s.reader.Pair(ctx, between))(t)))
			var actual []string
			for _, change := range testutil.Must(s.reader.Changes(ctx, query.ChangesRequest{Between: between}))(t).Items {
				actual = append(actual, change.ID+" "+change.Verdict)
				testutil.RequireEqual(t, name+"whether it cites `open_enums`", verdict == "compatible", strings.Contains(change.Because, "ripple.yaml:5:20"))
			}
			testutil.RequireEqual(t, name+"the stored changes", expected, actual)
		}
	}
	testutil.Must(s.Rebuild(ctx, s.system))(t)
	var logged []string
	window := query.Window{InSystem: s.inSystem(), UnderRules: strict}
	for _, item := range slices.Backward(testutil.Must(s.reader.ChangeLog(ctx, query.ChangeLogRequest{Window: window}))(t).Items) {
		logged = append(logged, item.Change.Verdict)
	}
	testutil.RequireEqual(t, "the change log after a rebuild", expectedVerdicts, logged)
}
