package query_test

import (
	"fmt"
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

func newConstructRef(kind model.Kind, name string) model.Ref {
	return model.Ref{Kind: kind, Name: "shop." + name}
}

// authoredScenarios are not derived from any model. There is one for each reason to be owed.
var authoredScenarios = []*scenario.Scenario{
	{ID: "authored/arranged", Sources: []model.Ref{newConstructRef(model.KindCommand, "sales.Open")}, Arrangers: []model.Ref{newConstructRef(model.KindActor, "sales.Clerk")}},
	{ID: "authored/quiet", Sources: []model.Ref{newConstructRef(model.KindType, "core.CaseId")}, Sets: []model.Set{model.AllEvents}},
	{ID: "authored/sized", Sources: []model.Ref{newConstructRef(model.KindType, "sales.Size")}},
}

// buildSuite returns a suite of c with authoredScenarios, extra and the first derivedCount derived scenarios.
func buildSuite(t *testing.T, c *commit, derivedCount int, extra ...*scenario.Scenario) *query.Suite {
	t.Helper()
	m := testutil.Must(compile.New().Compile(c.renderFiles()))(t)
	scenarios := slices.Concat(authoredScenarios, extra, testutil.Must(scenario.Derive(t.Context(), m))(t)[:derivedCount])
	return testutil.Must(scenario.WrapSuite(scenario.NewSuite(m, scenarios)))(t)
}

func ingestWithSuites(t *testing.T, st ingest.Store, commits []*commit, suites map[int]*query.Suite) storedSystem {
	t.Helper()
	stored, revisions := newSystem(t, st), sliceutil.Map(commits, (*commit).toRevision)
	for index, suite := range suites {
		revisions[index].Suite = suite
	}
	testutil.Must(ingest.New(st).Store(t.Context(), stored.name, revisions...))(t)
	return stored
}

func testSuites(t *testing.T, st ingest.Store) {
	commits := newLinearHistory("core.Red", "core.note", "sales.grant", "core.guard", "!", "sales.field", "version", "sales.grant", "sales.grant", "core.Blue")
	ungraphed := &scenario.Scenario{ID: "authored/unfounded", Sources: []model.Ref{newConstructRef(model.KindType, "core.Nowhere")}}
	suites := map[int]*query.Suite{1: buildSuite(t, commits[1], 3), 3: buildSuite(t, commits[3], 0), 9: buildSuite(t, commits[9], 2, ungraphed)}
	stored, ctx := ingestWithSuites(t, st, commits, suites), t.Context()
	window := query.Window{InSystem: stored.InSystem, UnderRules: essRules}

	owedIn := map[string][]string{} // by scenario: the revisions, newest first
	var expectedCounts []string
	for _, c := range slices.Backward(commits[1:]) {
		if c.invalid {
			continue
		}
		pair := query.Pair{Before: &query.Spec{Files: c.findBase().renderFiles()}, After: &query.Spec{Files: c.renderFiles()}}
		testutil.RequireNoError(t, pair.Compile())
		listOwed := func(suite *query.Suite) (ids []string, total int) {
			owed := testutil.Must(testutil.Must(pair.Diff(query.RulesESS14))(t).Impact(ctx, query.ImpactOptions{Scenarios: true, Suite: suite}))(t).Answer.Scenarios
			return sliceutil.Map(owed.Items, func(item query.ImpactItem) string { return item.Node.String() }), owed.Total
		}
		suite := suites[c.findBase().number]
		owed, total := listOwed(suite)
		expectedCounts = append(expectedCounts, fmt.Sprint(len(owed), total, map[bool]string{true: "derived", false: "suite"}[suite == nil]))
		if suite == nil && c.number > 1 {
			owed, _ = listOwed(buildSuite(t, c.findBase(), 0))
		}
		derived, _ := listOwed(nil)
		for _, id := range slices.Compact(sortStrings(append(derived, owed...))) {
			owedIn[id] = append(owedIn[id], c.getID())
		}
	}
	slices.Reverse(expectedCounts)
	assertEqual(t, "trends", expectedCounts, sliceutil.Map(testutil.Must(stored.Trends(ctx, query.TrendsRequest{Window: window}))(t).Items[1:], func(p query.TrendPoint) string {
		return fmt.Sprint(p.Scenarios.Owed, p.Scenarios.Total, p.Scenarios.Inventory)
	}))
	// Revision 7 is whole by its version, and 10 by the unfounded scenario.
	for id, numbers := range map[string][]int{"arranged": {10, 9, 7, 6, 3}, "quiet": {10, 7, 2}, "sized": {10, 7, 6}, "unfounded": {10}} {
		assertEqual(t, "the pairs that owe "+id, sliceutil.Map(numbers, func(n int) string { return commits[n].getID() }), owedIn["scenario authored/"+id])
	}

	assertEqual(t, "one revision's counts", expectedCounts[1], func(r query.Revision) string {
		return fmt.Sprint(r.Step.Scenarios.Owed, r.Step.Scenarios.Total, r.Step.Scenarios.Inventory)
	}(testutil.Must(stored.Revision(ctx, query.RevisionRequest{AtRevision: stored.revision(commits[2].getID()), UnderRules: essRules}))(t)))
	lateWindow := window
	lateWindow.From, lateWindow.To = commits[4].getID(), commits[6].getID()
	assertEqual(t, "a window that starts after the suite", []string{commits[6].getID()},
		sliceutil.Map(testutil.Must(stored.Timeline(ctx, query.TimelineRequest{Window: lateWindow, Node: "authored/sized"}))(t).Items, func(e query.TimelineEntry) string { return e.Revision.ID }))

	spots := testutil.Must(stored.HotSpots(ctx, query.HotSpotsRequest{Window: window, By: "scenarios", Paging: allPages}))(t)
	assertEqual(t, "the scenarios in hot spots", len(owedIn), spots.Total)
	assertEqual(t, "the cumulative result", len(owedIn), testutil.Must(stored.Range(ctx, window))(t).Cumulative.Scenarios.Owed)
	for _, spot := range spots.Items {
		id := spot.Node.ID
		assertEqual(t, "the score of "+id, len(owedIn[id]), spot.Score)
		timeline := testutil.Must(stored.Timeline(ctx, query.TimelineRequest{Window: window, Node: id, Only: "reached", Paths: true}))(t).Items
		assertEqual(t, "the timeline of "+id, owedIn[id], sliceutil.Map(timeline, func(e query.TimelineEntry) string { return e.Revision.ID }))
		for _, entry := range timeline {
			if entry.Whole == "" && (len(entry.Hops) == 0 || entry.Hops[len(entry.Hops)-1].Dependent.ID != id) {
				t.Errorf("%s is owed in %q by the path %v", id, entry.Revision.Subject, entry.Hops)
			}
		}
	}
}

func TestNode_SuiteOnlyScenario(t *testing.T) {
	commits := newLinearHistory("core.Red", "core.guard", "core.note")
	derivedOnly := buildSuite(t, commits[3], 1)
	suite := scenario.UnwrapSuite(derivedOnly)
	suite.Scenarios = suite.Scenarios[len(authoredScenarios):]
	stored := ingestWithSuites(t, openSQLite(t), commits, map[int]*query.Suite{1: buildSuite(t, commits[1], 0), 3: derivedOnly})
	ctx, sized := t.Context(), query.NodeRequest{AtRevision: stored.revision(""), Node: "authored/sized"}

	detail := testutil.Must(stored.Node(ctx, sized))(t)
	assertEqual(t, "the page", fmt.Sprint("Revision 2", false, 1), fmt.Sprint(detail.Revision.Subject, detail.Present, detail.Dependencies))
	assertEqual(t, "its links", []string{"scenario authored/sized checks type shop.sales.Size"},
		sliceutil.Map(testutil.Must(stored.Links(ctx, query.LinksRequest{NodeRequest: sized}))(t).Items, func(h query.Hop) string { return h.Sentence }))
	assertEqual(t, "its timeline", []string{"Revision 3 disappeared", "Revision 1 appeared"},
		sliceutil.Map(testutil.Must(stored.Timeline(ctx, query.TimelineRequest{Window: stored.newWindow(), Node: sized.Node}))(t).Items,
			func(e query.TimelineEntry) string { return e.Revision.Subject + " " + e.Event }))

	revision := stored.revision("HEAD~1")
	assertEqual(t, "the search", []query.SearchHit{{Node: detail.Node, Present: true}}, testutil.Must(stored.Search(ctx, query.SearchRequest{AtRevision: revision, Text: "sized"}))(t).Items)
	assertEqual(t, "the hops from a type", 2, len(testutil.Must(stored.Trace(ctx, query.TraceRequest{AtRevision: revision, Source: "shop.core.Colour", Target: sized.Node}))(t).Hops))
	neighborhood := query.NeighbourhoodRequest{NodeRequest: sized, Depth: 2, Kinds: []string{"type"}}
	assertEqual(t, "its neighborhood in a revision that lacks it", 0, testutil.Must(stored.Neighbourhood(ctx, neighborhood))(t).Total)
	neighborhood.AtRevision = revision
	assertEqual(t, "its neighborhood", 3, testutil.Must(stored.Neighbourhood(ctx, neighborhood))(t).Total)
}

// checkTimelinePaths expects each path of a timeline to equal the first reason of the complete impact.
func checkTimelinePaths(t *testing.T, stored storedSystem) {
	t.Helper()
	formatHops := func(hops []query.Hop) []string {
		return sliceutil.Map(hops, func(h query.Hop) string { return h.Sentence + h.Mark })
	}
	window := stored.newWindow()
	window.Last = 6
	nodes := testutil.Must(stored.Cumulative(t.Context(), query.CumulativeRequest{Window: window, Selection: query.Selection{Paging: allPages}}))(t).Items
	pathCount := 0
	for index := 0; index < len(nodes); index += 3 {
		id := nodes[index].Node.ID
		for _, entry := range testutil.Must(stored.Timeline(t.Context(), query.TimelineRequest{Window: window, Node: id, Only: "reached", Paths: true}))(t).Items {
			if entry.Causes > 0 {
				cause := query.Cause{Between: stored.betweenRevisions("", entry.Revision.ID), Change: entry.Changes[0].ID}
				reasons := testutil.Must(stored.Reasons(t.Context(), query.ReasonsRequest{Cause: cause, Node: id}))(t).Items
				assertEqual(t, "the path to "+id+" in "+entry.Revision.Subject, formatHops(reasons[0].Hops), formatHops(entry.Hops))
				pathCount++
			}
		}
	}
	if pathCount == 0 {
		t.Error("no timeline has a path")
	}
}
