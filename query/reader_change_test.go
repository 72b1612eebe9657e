package query_test

import (
	"slices"
	"strings"
	"testing"

	"ripple/internal/base/sliceutil"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

func TestOwed_OneChangeListsOnlyItsNewScenarios(t *testing.T) {
	stored, _ := ingestLinearHistory(t, "core.cancel+sales.guard")
	for _, rules := range []query.UnderRules{{}, essRules} {
		listNewScenarios := func(change string) (names []string) {
			cause := query.Cause{Between: query.Between{InSystem: stored.InSystem, UnderRules: rules}, Change: change}
			for _, item := range testutil.Must(stored.Owed(t.Context(), query.OwedRequest{Cause: cause, Selection: query.Selection{Paging: allPages}}))(t).Items {
				if item.Label == "new" {
					names = append(names, item.Node.Name)
				}
			}
			return names
		}
		all := listNewScenarios("")
		if !slices.Contains(all, "shop.core.Cancel/outcome/done") {
			t.Fatalf("the new scenarios are %q", all)
		}
		assertEqual(t, "the new scenarios of the added command", all, listNewScenarios("command/shop.core.Cancel/added"))
		assertEqual(t, "the new scenarios of the guard", nil, listNewScenarios("command/shop.sales.Open/outcome-condition-changed/opened"))
	}
}

// From any ancestor, through any parent, the steps of a window must add up to its net result.
func TestRange_CumulativeCoversNetFromAnyAncestor(t *testing.T) {
	s := generateHistory(3, 30)
	stored := s.ingestInOrder(t, openSQLite(t), s.commits)
	mergedCount := 0
	for _, to := range s.commits {
		for _, from := range s.commits[:to.number] {
			if len(to.parents) < 2 || from.invalid {
				continue
			}
			window := query.Window{InSystem: stored.InSystem, From: from.getID(), To: to.getID()}
			summary := testutil.Must(stored.Range(t.Context(), window))(t)
			assertEqual(t, "whether the window is diverged", !to.hasAncestor(from), summary.IsDiverged)
			if summary.IsDiverged {
				continue
			}
			if from == to.parents[1] {
				mergedCount++
				assertEqual(t, "the changes since a merged parent", summary.Net.Changes, summary.Cumulative.Changes)
			}
			selection := query.Selection{List: "scenarios", Paging: allPages}
			cumulative := sliceutil.Map(testutil.Must(stored.Cumulative(t.Context(), query.CumulativeRequest{Window: window, Selection: selection}))(t).Items,
				func(item query.CumulativeItem) string { return item.Node.ID })
			net := testutil.Must(stored.Owed(t.Context(), query.OwedRequest{Cause: query.Cause{Between: stored.betweenRevisions(window.From, window.To)}, Selection: selection}))(t)
			for _, item := range net.Items {
				if item.Label != "new" && item.Label != "revised" && !slices.Contains(cumulative, item.Node.ID) {
					t.Errorf("from %d to %d: only the net result owes %s", from.number, to.number, item.Node.ID)
				}
			}
		}
	}
	if mergedCount == 0 {
		t.Error("the history has no merge")
	}
}

func TestChange_SystemWideSourcesAreComparable(t *testing.T) {
	stored, _ := ingestLinearHistory(t, "replicas")
	for _, rules := range []query.UnderRules{{}, essRules} {
		between := query.Between{InSystem: stored.InSystem, UnderRules: rules}
		summary := testutil.Must(stored.Impact(t.Context(), query.Cause{Between: between}))(t)
		if len(summary.WholeChanges) != 1 {
			t.Fatalf("the causes of the whole result are %q, expected 1", summary.WholeChanges)
		}
		source := testutil.Must(stored.Change(t.Context(), query.ChangeRequest{Between: between, Change: summary.WholeChanges[0]}))(t)
		if !strings.Contains(source.Before.Text, "min: 2") || !source.Before.InBefore || source.After.InBefore {
			t.Errorf("unexpected result: %+v and %+v", source.Before, source.After)
		}
		assertEqual(t, "the after text", strings.Replace(source.Before.Text, "min: 2", "min: 3", 1), source.After.Text)
	}
}

func TestRevision_NextCompiling(t *testing.T) {
	stored, commits := ingestLinearHistory(t, "!", "!", "core.Red", "core.Blue", "!")
	for index, expected := range []string{"", commits[3].getID(), commits[3].getID(), "", "", ""} {
		var actual string
		if next := testutil.Must(stored.Revision(t.Context(), query.RevisionRequest{AtRevision: stored.revision(commits[index].getID())}))(t).NextCompiling; next != nil {
			actual = next.ID
		}
		assertEqual(t, "the next revision that compiles", expected, actual)
	}
}
