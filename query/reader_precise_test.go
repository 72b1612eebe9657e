package query_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"ripple/ingest"
	"ripple/internal/base/sliceutil"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/query"
)

// buildExercisingSuite returns a suite of c with two scenarios. One has the id of a derived scenario, and exercises
// less than that. Without hasExercises the suite is as format 1 stored it.
func buildExercisingSuite(t *testing.T, c *commit, hasExercises bool) *query.Suite {
	t.Helper()
	open, size := newConstructRef(model.KindCommand, "sales.Open"), newConstructRef(model.KindType, "sales.Size")
	clerk, ended := newConstructRef(model.KindActor, "sales.Clerk"), newConstructRef(model.KindEvent, "core.Ended")
	scenarios := []*scenario.Scenario{
		{ID: "authored/ended", Sources: []model.Ref{ended}, Exercises: []scenario.Exercise{{Construct: ended, Step: 1}}},
		{ID: "shop.sales.Open/outcome/rejected", Sources: []model.Ref{open}, Arrangers: []model.Ref{clerk}, Exercises: []scenario.Exercise{
			{Construct: size, Step: 1, IsShallow: true}, {Construct: open, Step: 1, IsShallow: true}, {Construct: clerk, Step: 1},
		}},
	}
	for i := 0; !hasExercises && i < len(scenarios); i++ {
		scenarios[i].Exercises = nil
	}
	return testutil.Must(scenario.WrapSuite(scenario.NewSuite(testutil.Must(compile.New().Compile(c.renderFiles()))(t), scenarios)))(t)
}

// testPreciseSteps requires each stored step to select the scenarios that the impact from files selects: without
// suites, with suites that lack exercises, and after those are attached again with their exercises.
func testPreciseSteps(t *testing.T, st ingest.Store) {
	commits := newLinearHistory("core.Red", "core.note", "sales.grant", "sales.field", "sales.summary", "replicas", "sales.grant", "core.guard+core.cancel")
	stored := newSystem(t, st)
	for _, c := range []struct {
		name                   string
		hasSuite, hasExercises bool
		// expected lists the revisions that select the scenario rejected. Only revision 1 changes a type that it
		// contains without sending it, 4 changes a type that it sends, and 3 and 7 change its caller's grant.
		expected []int
	}{
		{"derived", false, false, nil},
		{"sources only", true, false, []int{7, 4, 3, 1}},
		{"attached again", true, true, []int{7, 4, 3}},
	} {
		revisions := sliceutil.Map(commits, (*commit).toRevision)
		for i := 0; c.hasSuite && i < len(commits); i++ {
			revisions[i].Suite = buildExercisingSuite(t, commits[i], c.hasExercises)
		}
		testutil.Must(ingest.New(st).Store(t.Context(), stored.name, revisions...))(t)
		owedIn := checkPreciseSteps(t, c.name, stored, revisions)
		if c.hasSuite {
			assertEqual(t, c.name, sliceutil.Map(c.expected, func(n int) string { return commits[n].getID() }), owedIn["scenario shop.sales.Open/outcome/rejected"])
		}
	}
}

// checkPreciseSteps compares the window queries over a linear history with the impacts from its files.
// It returns, by scenario, the revisions that owe it, newest first.
func checkPreciseSteps(t *testing.T, label string, stored storedSystem, revisions []ingest.Revision) map[string][]string {
	t.Helper()
	ctx, window, owedIn := t.Context(), stored.newWindow(), map[string][]string{}
	trends := testutil.Must(stored.Trends(ctx, query.TrendsRequest{Window: window}))(t).Items
	for i := len(revisions) - 1; i > 0; i-- {
		before, after := revisions[i-1], revisions[i]
		pair := query.Pair{Before: &query.Spec{Files: before.Files}, After: &query.Spec{Files: after.Files}}
		testutil.RequireNoError(t, pair.Compile())
		diff := testutil.Must(pair.Diff(query.RulesStrict))(t)
		listOwed := func(suite *query.Suite) []string {
			owed := testutil.Must(diff.Impact(ctx, query.ImpactOptions{Scenarios: true, Suite: suite}))(t).Answer.Scenarios
			return sliceutil.Map(owed.Items, func(item query.ImpactItem) string { return item.Node.String() })
		}
		owed := listOwed(before.Suite)
		assertEqual(t, fmt.Sprintf("%s: the trend at revision %d", label, i), len(owed), trends[i].Scenarios.Owed)
		if before.Suite != nil {
			owed = append(owed, slices.DeleteFunc(listOwed(nil), func(id string) bool {
				return slices.ContainsFunc(scenario.UnwrapSuite(before.Suite).Scenarios, func(s *scenario.Scenario) bool { return "scenario "+s.ID == id })
			})...)
		}
		for _, id := range owed {
			owedIn[id] = append(owedIn[id], after.Commit)
		}
	}
	actual := map[string][]string{}
	for _, spot := range testutil.Must(stored.HotSpots(ctx, query.HotSpotsRequest{Window: window, By: "scenarios", Paging: allPages}))(t).Items {
		id := spot.Node.ID
		assertEqual(t, label+": the score of "+id, len(owedIn[id]), spot.Score)
		for _, entry := range testutil.Must(stored.Timeline(ctx, query.TimelineRequest{Window: window, Node: id, Only: "reached", Paths: true}))(t).Items {
			if actual[id] = append(actual[id], entry.Revision.ID); len(entry.Hops) == 0 || entry.Hops[len(entry.Hops)-1].Dependent.ID != id {
				t.Errorf("%s: %s is owed in %q by the path %v", label, id, entry.Revision.Subject, entry.Hops)
			}
			// An impact has no path to a derived scenario that the suite lacks.
			cause := query.Cause{Between: stored.betweenRevisions("", entry.Revision.ID), Change: entry.Changes[0].ID}
			if reasons := testutil.Must(stored.Reasons(ctx, query.ReasonsRequest{Cause: cause, Node: id}))(t).Items; len(reasons) > 0 && reasons[0].Origin != nil {
				getSentence := func(hop query.Hop) string { return hop.Sentence }
				assertEqual(t, label+": the path to "+id, sliceutil.Map(reasons[0].Hops, getSentence), sliceutil.Map(entry.Hops, getSentence))
			}
		}
	}
	assertEqual(t, label+": the timelines", owedIn, actual)
	assertEqual(t, label+": the cumulative count", len(owedIn), testutil.Must(stored.Range(ctx, window))(t).Cumulative.Scenarios.Owed)
	return owedIn
}

func TestImpact_StrictCountsComponentsOfReachedConstructs(t *testing.T) {
	// Both domains use core's enum. Only core uses its event.
	stored, _ := ingestLinearHistory(t, "core.Red", "core.note", "replicas")
	for to, expected := range map[string]int{"HEAD~2": 2, "HEAD~1": 1, "HEAD": 0} {
		assertEqual(t, "the components at "+to, expected, testutil.Must(stored.Impact(t.Context(), query.Cause{Between: stored.betweenRevisions("", to)}))(t).Components)
	}
}

func TestUpload_SuiteKeepsItsSteps(t *testing.T) {
	directory, st := testutil.SharedPath(t, "ess", "corpus", "revision-pair"), openSQLite(t)
	before, after := filepath.Join(directory, "before"), filepath.Join(directory, "after")
	stored, suite := newSystem(t, st), testutil.Must(readPublishedSuite(t, "revision-pair.json"))(t)
	uploadDirectory(t, st, stored.name, before, "before", suite, nil)
	uploadDirectory(t, st, stored.name, after, "after", nil, nil)
	actual := testutil.Must(stored.ImpactReport(t.Context(), stored.betweenRevisions("before", "after"), query.ImpactOptions{}))(t)
	pair := testutil.Must(query.LoadPair(t.Context(), query.PairRequest{From: before, To: after}))(t)
	expected := testutil.Must(testutil.Must(pair.Diff(query.RulesStrict))(t).Impact(t.Context(), query.ImpactOptions{Suite: suite}))(t)
	getExercises := func(s *scenario.Scenario) []scenario.Exercise { return s.Exercises }
	expectedExercises := sliceutil.Map(scenario.UnwrapSuite(expected.Answer.Suite).Scenarios, getExercises)
	if len(expectedExercises[0]) == 0 {
		t.Fatal("the suite's first scenario has no exercises")
	}
	assertEqual(t, "the exercises", expectedExercises, sliceutil.Map(scenario.UnwrapSuite(actual.Answer.Suite).Scenarios, getExercises))
}
