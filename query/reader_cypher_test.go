package query_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"ripple/ingest"
	"ripple/internal/base/sliceutil"
	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/query"
)

func testCypher(t *testing.T, st ingest.Store, location string) {
	s, ctx := generateHistory(1, 20), t.Context()
	stored := s.ingestInOrder(t, st, s.commits)

	// queryRows runs a view as Neo4j Browser does, and returns each row's first columns as text.
	queryRows := func(request query.CypherRequest, columns int) []string {
		t.Helper()
		request.InSystem = stored.InSystem
		records := neo4jdev.RunBrowserScript(t, location, testutil.Must(stored.Cypher(ctx, request))(t).Text)
		if len(records) == 0 {
			t.Errorf("the %s view has no rows", request.View)
		}
		return sortStrings(sliceutil.Map(records, func(r *neo4j.Record) string { return strings.TrimSpace(fmt.Sprintln(r.Values[:columns]...)) }))
	}
	listNodeIDs := func(view query.Picture) []string {
		return sortStrings(sliceutil.Map(view.Nodes, func(n query.PictureNode) string { return n.ID }))
	}
	const colorType = "shop.core.Colour"
	largeView := query.Folding{Size: 500}

	// Under strict, a change to an entity also starts a traversal at the outcomes that use it.
	for _, construct := range []string{colorType, "shop.core.Case"} {
		for _, rules := range []query.UnderRules{{}, essRules} {
			whatIf := query.Cause{Between: query.Between{InSystem: stored.InSystem, UnderRules: rules}, WhatIf: []string{construct}}
			owed := testutil.Must(stored.Owed(ctx, query.OwedRequest{Cause: whatIf, Selection: query.Selection{Paging: allPages}}))(t)
			assertEqual(t, fmt.Sprint("impact of ", construct, rules), sortStrings(sliceutil.Map(owed.Items, func(i query.OwedItem) string { return i.Node.ID })),
				queryRows(query.CypherRequest{View: "impact", Cause: whatIf}, 2))
		}
	}

	neighborhood := query.NeighbourhoodRequest{NodeRequest: query.NodeRequest{AtRevision: stored.revision(""), Node: "shop.sales.Size"}, Depth: 2, Folding: largeView}
	assertEqual(t, "neighbourhood", listNodeIDs(testutil.Must(stored.Neighbourhood(ctx, neighborhood))(t)), queryRows(query.CypherRequest{View: "neighbourhood", Node: neighborhood.Node, Depth: 2}, 2))

	assertEqual(t, "overview", listNodeIDs(testutil.Must(stored.Overview(ctx, query.OverviewRequest{AtRevision: stored.revision("")}))(t)), queryRows(query.CypherRequest{View: "overview"}, 2))

	timeline := testutil.Must(stored.Timeline(ctx, query.TimelineRequest{Window: stored.newWindow(), Node: colorType, Paging: allPages}))(t)
	assertEqual(t, "timeline", sortStrings(sliceutil.Map(timeline.Items, func(e query.TimelineEntry) string { return e.Revision.ID + " " + e.Event })),
		queryRows(query.CypherRequest{View: "timeline", Node: colorType}, 2))

	spots := testutil.Must(stored.HotSpots(ctx, query.HotSpotsRequest{Window: stored.newWindow(), Paging: allPages}))(t)
	assertEqual(t, "hot spots", sortStrings(sliceutil.Map(spots.Items, func(s query.HotSpot) string { return fmt.Sprintf("%s %d %d", s.Node.ID, s.Changes, s.Breaking) })),
		queryRows(query.CypherRequest{View: "hotspots"}, 4))
}

// testCypherWithSuites covers the scenarios that the stored graph lacks: those of suites, of grants and of whole results.
func testCypherWithSuites(t *testing.T, st ingest.Store, location string) {
	commits := newLinearHistory("core.Red", "core.note", "sales.grant", "core.guard", "version", "sales.grant", "sales.field")
	quoted := &scenario.Scenario{ID: `authored/it's"];\u0022\`, Sources: []model.Ref{newConstructRef(model.KindType, "sales.Size")}}
	last := len(commits) - 1
	stored, ctx := ingestWithSuites(t, st, commits, map[int]*query.Suite{1: buildSuite(t, commits[1], 3), 3: buildSuite(t, commits[3], 0), last: buildSuite(t, commits[last], 2, quoted)}), t.Context()
	queryNodeIDs := func(request query.CypherRequest) []string {
		request.InSystem = stored.InSystem
		records := neo4jdev.RunBrowserScript(t, location, testutil.Must(stored.Cypher(ctx, request))(t).Text)
		return sortStrings(sliceutil.Map(records, func(r *neo4j.Record) string { return fmt.Sprint(r.Values[0], " ", r.Values[1]) }))
	}
	for _, c := range commits[1:] {
		for _, rules := range []query.UnderRules{{}, essRules} {
			cause := query.Cause{Between: query.Between{InSystem: stored.InSystem, To: c.getID(), UnderRules: rules}}
			owed := testutil.Must(stored.Owed(ctx, query.OwedRequest{Cause: cause, Selection: query.Selection{Paging: allPages}}))(t)
			assertEqual(t, fmt.Sprint("impact of revision ", c.number, rules), sortStrings(sliceutil.Map(owed.Items, func(i query.OwedItem) string { return i.Node.ID })),
				queryNodeIDs(query.CypherRequest{View: "impact", Cause: cause}))
		}
	}
	for _, node := range []string{"shop.sales.Size", quoted.ID} {
		view := testutil.Must(stored.Neighbourhood(ctx, query.NeighbourhoodRequest{
			NodeRequest: query.NodeRequest{AtRevision: stored.revision(""), Node: node}, Folding: query.Folding{Size: 500},
		}))(t)
		actual := queryNodeIDs(query.CypherRequest{View: "neighbourhood", Node: node})
		assertEqual(t, "neighbourhood of "+node, sortStrings(sliceutil.Map(view.Nodes, func(n query.PictureNode) string { return n.ID })), actual)
		assertEqual(t, "it has the suite's scenario", true, slices.Contains(actual, "scenario "+quoted.ID))
	}
}
