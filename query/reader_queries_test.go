package query_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"ripple/ingest"
	"ripple/internal/base/sliceutil"
	"ripple/internal/dev/bench/synth"
	"ripple/internal/dev/testutil"
	"ripple/internal/source"
	"ripple/query"
)

func assertError(t *testing.T, err, kind error, substring string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), substring) {
		t.Errorf("error is %v, expected %q containing %q", err, kind, substring)
	}
}

func getError[T any](_ T, err error) error { return err }

// newLinearHistory returns a root and one commit for each of flagSets, which toggles those "+"-separated flags. "!" does not compile.
func newLinearHistory(flagSets ...string) []*commit {
	commits := []*commit{{flags: map[string]flagValue{}}}
	for _, flagSet := range flagSets {
		parent := commits[len(commits)-1]
		c := &commit{number: len(commits), parents: []*commit{parent}, flags: maps.Clone(parent.flags), invalid: flagSet == "!"}
		for name := range strings.SplitSeq(flagSet, "+") {
			c.flags[name] = flagValue{!parent.flags[name].enabled, c.number}
		}
		commits = append(commits, c)
	}
	return commits
}

func ingestCommits(t *testing.T, st ingest.Store, stored storedSystem, commits ...*commit) {
	t.Helper()
	revisions := sliceutil.Map(commits, (*commit).toRevision)
	revisions[len(revisions)-1].Branches = []string{"main"}
	testutil.Must(ingest.New(st).Store(t.Context(), stored.name, revisions...))(t)
}

func ingestLinearHistory(t *testing.T, flagSets ...string) (storedSystem, []*commit) {
	t.Helper()
	st, commits := openSQLite(t), newLinearHistory(flagSets...)
	stored := newSystem(t, st)
	ingestCommits(t, st, stored, commits...)
	return stored, commits
}

func TestRevisions_WindowBounds(t *testing.T) {
	stored, commits := ingestLinearHistory(t, "core.Red", "!", "core.Blue", "core.guard")
	for expected, w := range map[string]query.Window{
		"4 3 2 1 0": {},
		"4 3":       {From: commits[2].getID()[:8]},
		"3 2":       {From: "HEAD~3", To: "main^"},
		"2 1":       {Since: "2026-01-02", Until: "2026-01-03"},
		"1":         {Since: "1767355200000", Until: "2026-01-02T13:00:00+01:00"},
		"3":         {Until: "2026-01-04", Last: 1},
		"":          {From: "main"},
	} {
		w.InSystem = stored.InSystem
		page := testutil.Must(stored.Revisions(t.Context(), query.RevisionsRequest{Window: w}))(t)
		assertEqual(t, fmt.Sprintf("%+v", w), expected, strings.Join(sliceutil.Map(page.Items, func(r query.Revision) string { return strings.TrimPrefix(r.Subject, "Revision ") }), " "))
	}
	invalid := testutil.Must(stored.Revision(t.Context(), query.RevisionRequest{AtRevision: stored.revision("HEAD~2")}))(t)
	child := testutil.Must(stored.Revision(t.Context(), query.RevisionRequest{AtRevision: stored.revision("HEAD~1")}))(t)
	if invalid.Compiles || invalid.Step != nil || !strings.Contains(invalid.Errors[0], "Nowhere") || child.Base != commits[1].getID() {
		t.Errorf("unexpected result: %+v and its child %+v", invalid, child)
	}
}

func TestRange_RevertedChange(t *testing.T) {
	stored, _ := ingestLinearHistory(t, "core.field", "core.field")
	summary := testutil.Must(stored.Range(t.Context(), stored.newWindow()))(t)
	if summary.Net.Changes.Total != 0 || summary.Net.Scenarios.Owed != 0 || summary.Cumulative.Changes.Total != 2 || summary.Cumulative.Scenarios.Owed == 0 {
		t.Errorf("unexpected result: %+v", summary)
	}
}

func TestReader_InvalidRequests(t *testing.T) {
	stored, _ := ingestLinearHistory(t, "late", "!", "late")
	ctx, window := t.Context(), stored.newWindow()
	impact := func(from, to string, whatIf ...string) error {
		return getError(stored.Impact(ctx, query.Cause{Between: stored.betweenRevisions(from, to), WhatIf: whatIf}))
	}
	trends := func(edit func(*query.Window)) error {
		w := window
		edit(&w)
		return getError(stored.Trends(ctx, query.TrendsRequest{Window: w}))
	}
	assertError(t, impact("", "v9"), query.ErrNotFound, "v9")
	assertError(t, impact("", "HEAD~1"), query.ErrBadRequest, "does not compile")
	assertError(t, impact("HEAD~1", ""), query.ErrBadRequest, "does not compile")
	assertError(t, impact("", "HEAD~3"), query.ErrBadRequest, "no earlier revision")
	assertError(t, impact("HEAD~2", "", "shop.core.Size"), query.ErrBadRequest, "single revision")
	assertError(t, impact("", "", "Colour"), query.ErrBadRequest, `"type shop.sales.Colour"`)
	assertError(t, impact("", "", "shop.core.Color"), query.ErrNotFound, "shop.core.Colour")
	assertError(t, impact("", "", "shop.late.Colour"), query.ErrNotFound, "no node is named `shop.late.Colour`")
	assertError(t, impact("", "", "docs/index.md"), query.ErrBadRequest, "construct")
	assertError(t, trends(func(w *query.Window) { w.Since = "01/02/2026" }), query.ErrBadRequest, "2026-03-31")
	assertError(t, trends(func(w *query.Window) { w.Since = "20260102" }), query.ErrBadRequest, "2026-03-31")
	assertError(t, trends(func(w *query.Window) { w.Rules = "lax" }), query.ErrBadRequest, "strict")
	assertError(t, trends(func(w *query.Window) { w.System = "other" }), query.ErrNotFound, `"other": it has `+stored.name)
	assertError(t, trends(func(w *query.Window) { w.From, w.To = "HEAD", "HEAD~1" }), query.ErrBadRequest, "swap from and to")
	assertError(t, getError(stored.Change(ctx, query.ChangeRequest{Between: stored.betweenRevisions("", ""), Change: "x"})), query.ErrNotFound, `"x"`)
	assertError(t, getError(stored.Search(ctx, query.SearchRequest{AtRevision: stored.revision(""), Kinds: []string{"class"}})), query.ErrBadRequest, "entity")
	assertError(t, getError(stored.Cypher(ctx, query.CypherRequest{Cause: query.Cause{Between: stored.betweenRevisions("", "")}})), query.ErrBadRequest, "Neo4j")
	request := query.RevisionsRequest{Window: window, Paging: query.Paging{Limit: 1}}
	validCursor := testutil.Must(stored.Revisions(ctx, request))(t).Next
	for _, request.Cursor = range []string{"x", "-" + validCursor, strings.Replace(validCursor, ".0.", ".99.", 1)} {
		assertError(t, getError(stored.Revisions(ctx, request)), query.ErrBadRequest, "is invalid")
	}
}

func TestRevisions_PagingDuringIngest(t *testing.T) {
	st, commits := openSQLite(t), newLinearHistory(slices.Repeat([]string{"core.Red"}, 12)...)
	stored := newSystem(t, st)
	ingestCommits(t, st, stored, commits[:7]...)
	request, next := query.RevisionsRequest{Window: stored.newWindow(), Paging: query.Paging{Limit: 3}}, 7
	var actual []string
	for more := true; more; more, next = request.Cursor != "", next+1 {
		page := testutil.Must(stored.Revisions(t.Context(), request))(t)
		actual, request.Cursor = append(actual, sliceutil.Map(page.Items, func(r query.Revision) string { return r.ID })...), page.Next
		ingestCommits(t, st, stored, commits[next])
	}
	slices.Reverse(actual)
	assertEqual(t, "the pages", sliceutil.Map(commits[:7], (*commit).getID), actual)
}

func TestReader_ConcurrentIngest(t *testing.T) {
	st, commits := openSQLite(t), newLinearHistory(slices.Repeat([]string{"core.Red+core.cancel"}, 12)...)
	stored := newSystem(t, st)
	ingestCommits(t, st, stored, commits[:2]...)
	var readers sync.WaitGroup
	for _, c := range commits[2:] {
		for range 4 {
			readers.Go(func() {
				cause := query.Cause{Between: stored.betweenRevisions("", "")}
				summary, err := stored.Impact(t.Context(), cause)
				err = errors.Join(err,
					getError(stored.ImpactPicture(t.Context(), query.ImpactPictureRequest{Cause: cause})),
					getError(stored.HotSpots(t.Context(), query.HotSpotsRequest{Window: stored.newWindow(), By: "scenarios"})),
					getError(stored.Overview(t.Context(), query.OverviewRequest{AtRevision: stored.revision("")})))
				if err != nil || summary.Changed < 2 {
					t.Errorf("unexpected result: %+v, %v", summary, err)
				}
			})
		}
		ingestCommits(t, st, stored, c)
	}
	readers.Wait()
}

func TestChanges_SourceAndStrictVerdict(t *testing.T) {
	stored, commits := ingestLinearHistory(t, "core.note+core.Blue")
	between := query.Between{InSystem: stored.InSystem, UnderRules: essRules}
	changes := testutil.Must(stored.Changes(t.Context(), query.ChangesRequest{Between: between}))(t).Items
	assertEqual(t, "worst first", []string{"type/shop.core.Colour/variant-removed/Blue", "event/shop.core.Ended/field-added/note"},
		sliceutil.Map(changes, func(c query.JudgedChange) string { return c.ID }))
	assertEqual(t, "the location of a removal", &query.Place{File: "core.yaml", Line: 4, Revision: commits[0].getID(), InBefore: true}, changes[0].Place)
	if note := changes[1]; note.Verdict != "unknown" || note.Strict == nil || note.Strict.Verdict != "compatible" || changes[0].Strict != nil {
		t.Errorf("unexpected result: %+v", changes)
	}
	source := testutil.Must(stored.Change(t.Context(), query.ChangeRequest{Between: between, Change: changes[0].ID}))(t)
	if !strings.Contains(source.Before.Text, "[Green, Blue]") || !strings.Contains(source.After.Text, "[Green]") {
		t.Errorf("unexpected result: %+v and %+v", source.Before, source.After)
	}
}

func TestReasons_HopLocations(t *testing.T) {
	stored, _ := ingestLinearHistory(t, "core.Red", "version")
	request := query.ReasonsRequest{Cause: query.Cause{Between: stored.betweenRevisions("", "HEAD~1")}, Node: "shop.sales.Case"}
	assertEqual(t, "the hops", []string{
		"type shop.sales.Size has a field of type type shop.core.Colour at sales.yaml:5",
		"entity shop.sales.Case has a field of type type shop.sales.Size at sales.yaml:10",
	}, sliceutil.Map(testutil.Must(stored.Reasons(t.Context(), request))(t).Items[0].Hops, func(h query.Hop) string {
		return fmt.Sprintf("%s at %s:%d", h.Sentence, h.Place.File, h.Place.Line)
	}))
	request.To, request.Node = "", "shop.sales.Close/outcome/done"
	if whole := testutil.Must(stored.Reasons(t.Context(), request))(t).Items; len(whole) != 1 || whole[0].Change != "system/shop/version-changed" {
		t.Errorf("unexpected result: %+v", whole)
	}
}

func TestTimeline_AdditionToRemoval(t *testing.T) {
	stored, commits := ingestLinearHistory(t, "late", "core.Red", "late.guard", "sales.Red", "late.field", "late")
	window := query.Window{InSystem: stored.InSystem, UnderRules: essRules}
	events := func(node string) []string {
		page := testutil.Must(stored.Timeline(t.Context(), query.TimelineRequest{Window: window, Node: node}))(t)
		return sliceutil.Map(page.Items, func(e query.TimelineEntry) string { return e.Revision.Author + " " + e.Event })
	}
	assertEqual(t, "a type", []string{"Team 6 disappeared", "Team 5 changed", "Team 2 reached", "Team 1 appeared"}, events("shop.late.Size"))
	assertEqual(t, "the changed outcome", []string{"Team 6 disappeared", "Team 5 reached", "Team 3 changed", "Team 2 reached", "Team 1 appeared"}, events("shop.late.Open/opened"))
	assertEqual(t, "its sibling", []string{"Team 6 disappeared", "Team 5 reached", "Team 3 reached", "Team 2 reached", "Team 1 appeared"}, events("shop.late.Open/rejected"))
	// Under strict, an input type reaches the command and not its outcomes. The guard decides between both outcomes.
	window = stored.newWindow()
	assertEqual(t, "the command under strict", []string{"Team 6 disappeared", "Team 5 reached", "Team 3 changed", "Team 2 reached", "Team 1 appeared"}, events("command shop.late.Open"))
	assertEqual(t, "the sibling under strict", []string{"Team 6 disappeared", "Team 3 reached", "Team 1 appeared"}, events("shop.late.Open/rejected"))

	removed := testutil.Must(stored.Node(t.Context(), query.NodeRequest{AtRevision: stored.revision(""), Node: "shop.late.Size"}))(t)
	if removed.Present || removed.Revision.ID != commits[5].getID() || !strings.Contains(removed.Source.Text, "depth") || removed.Component.Name != "late-service" {
		t.Errorf("unexpected result: %+v", removed)
	}
	hits := testutil.Must(stored.Search(t.Context(), query.SearchRequest{AtRevision: stored.revision(""), Text: "SIZE"}))(t).Items[:3]
	assertEqual(t, "the search", []string{"shop.core.Size true", "shop.sales.Size true", "shop.late.Size false"},
		sliceutil.Map(hits, func(h query.SearchHit) string { return fmt.Sprintf("%s %t", h.Node.Name, h.Present) }))
}

func TestOverview_EdgeCountsBetweenGroups(t *testing.T) {
	stored, _ := ingestLinearHistory(t)
	edges := func(expand ...string) []string {
		view := testutil.Must(stored.Overview(t.Context(), query.OverviewRequest{AtRevision: stored.revision(""), Expand: expand, Kinds: []string{"type"}}))(t)
		return sortStrings(sliceutil.Map(view.Edges, func(e query.PictureEdge) string { return fmt.Sprintf("%s > %s %d", e.Dependent, e.Dependency, e.Count) }))
	}
	// A component owns its domain and accepts two of its commands.
	assertEqual(t, "closed", []string{
		"component core-service > domain shop.core 3", "component sales-service > domain shop.sales 3", "domain shop.sales > domain shop.core 1",
	}, edges())
	if actual := edges("shop.core"); !slices.Contains(actual, "domain shop.sales > type shop.core.Colour 1") || !slices.Contains(actual, "type shop.core.Size > type shop.core.Colour 1") {
		t.Errorf("expanded: unexpected result: %q", actual)
	}
	members := testutil.Must(stored.Members(t.Context(), query.MembersRequest{NodeRequest: query.NodeRequest{AtRevision: stored.revision(""), Node: "sales-service"}, Kinds: []string{"event"}}))(t)
	assertEqual(t, "members", []string{"shop.sales.Ended", "shop.sales.Opened"}, sliceutil.Map(members.Items, func(n query.Node) string { return n.Name }))
}

func TestImpactPicture_NodeAndEdgeStatus(t *testing.T) {
	stored, _ := ingestLinearHistory(t, "core.cancel+core.grant")
	view := testutil.Must(stored.ImpactPicture(t.Context(), query.ImpactPictureRequest{Cause: query.Cause{Between: query.Between{InSystem: stored.InSystem, UnderRules: essRules}}, Folding: query.Folding{Size: 500}}))(t)
	statuses := map[string]string{}
	for _, node := range view.Nodes {
		statuses[node.ID] = node.Mark
	}
	for _, edge := range view.Edges {
		statuses[edge.Dependent+" > "+edge.Dependency] = edge.Mark
	}
	for id, expected := range map[string]string{
		"command shop.core.Cancel": "added", "actor shop.core.Clerk": "changed",
		"outcome shop.core.Cancel/done > command shop.core.Cancel": "added",
	} {
		assertEqual(t, id, expected, statuses[id])
	}
}

func TestImpactPicture_StrictHasOnlyFollowedEdges(t *testing.T) {
	stored, _ := ingestLinearHistory(t, "core.cancel+core.grant")
	cause := query.Cause{Between: query.Between{InSystem: stored.InSystem}}
	view := testutil.Must(stored.ImpactPicture(t.Context(), query.ImpactPictureRequest{Cause: cause, Folding: query.Folding{Size: 500}}))(t)
	edgeCounts := map[string]int{}
	for _, edge := range view.Edges {
		edgeCounts[edge.Dependent]++
	}
	// The actor depends on the added command, but is reached only by its own change.
	assertEqual(t, "the actor is shown", true, slices.ContainsFunc(view.Nodes, func(node query.PictureNode) bool { return node.ID == "actor shop.core.Clerk" }))
	for _, node := range view.Nodes {
		assertEqual(t, "edges into "+node.ID, min(node.Depth, 1), edgeCounts[node.ID])
	}
}

func TestNeighborhood_EmptyWhereNodeIsAbsent(t *testing.T) {
	stored, _ := ingestLinearHistory(t, "core.cancel")
	for revision, isPresent := range map[string]bool{"main": true, "main~1": false} {
		node := query.NodeRequest{AtRevision: stored.revision(revision), Node: "command shop.core.Cancel"}
		view := testutil.Must(stored.Neighbourhood(t.Context(), query.NeighbourhoodRequest{NodeRequest: node}))(t)
		assertEqual(t, "has nodes at "+revision, isPresent, len(view.Nodes) > 0)
	}
}

func TestImpactPicture_SizeLimit(t *testing.T) {
	st := openSQLite(t)
	stored := newSystem(t, st)
	testutil.Must(ingest.New(st).Store(t.Context(), stored.name, ingest.Revision{Files: testutil.Must(source.Discover(synth.New(1500, 1).Files()))(t)}))(t)
	cause := query.Cause{Between: query.Between{InSystem: stored.InSystem, UnderRules: essRules}, WhatIf: []string{"domain corp.d0000"}}
	owed := testutil.Must(stored.Owed(t.Context(), query.OwedRequest{Cause: cause, Selection: query.Selection{Paging: allPages}}))(t)
	last := owed.Items[len(owed.Items)-1].Node.ID
	for maxNodes, options := range map[int]query.Folding{14: {Size: 14}, 30: {}, 60: {Focus: last, Open: []string{"fold scenarios"}}} {
		view := testutil.Must(stored.ImpactPicture(t.Context(), query.ImpactPictureRequest{Cause: cause, Folding: options}))(t)
		hasParent, counted := map[string]bool{}, 0
		for _, edge := range view.Edges {
			hasParent[edge.Dependent] = true
		}
		for _, node := range view.Nodes {
			if !node.Origin && !hasParent[node.ID] {
				t.Errorf("%s has no edge to a dependency", node.ID)
			}
			if node.Kind != "set" {
				counted += max(node.Count, 1)
			}
		}
		if len(view.Nodes) > maxNodes || counted != owed.Total || view.Total != owed.Total || owed.Total < 1000 || options.Focus != "" && !hasParent[last] {
			t.Errorf("%+v: %d nodes represent %d of %d", options, len(view.Nodes), counted, owed.Total)
		}
	}
}

func TestTable_EscapesUserText(t *testing.T) {
	const subject = "\"a\", <b>\x1b[2J\nc"
	table := query.Page[query.Revision]{Items: []query.Revision{{Compiles: true, RevisionRef: query.RevisionRef{Name: "-v1", Author: "=HYPERLINK(1)", Subject: subject}}}}.Table()
	var text, csvText, jsonText strings.Builder
	testutil.RequireNoError(t, errors.Join(table.WriteText(&text), table.WriteCSV(&csvText), table.WriteJSON(&jsonText)))
	if strings.Contains(text.String(), "\x1b") || strings.Count(text.String(), "\n") != 2 {
		t.Errorf("the table is %q", text.String())
	}
	records := testutil.Must(csv.NewReader(strings.NewReader(csvText.String())).ReadAll())(t)
	assertEqual(t, "CSV", [][]string{{"revision", "revision_id", "author", "subject"}, {"'-v1", "", "'=HYPERLINK(1)", subject}}, [][]string{records[0][1:5], records[1][1:5]})
	var objects []map[string]any
	testutil.RequireNoError(t, json.Unmarshal([]byte(jsonText.String()), &objects))
	assertEqual(t, "JSON", []any{"=HYPERLINK(1)", subject, 0.0}, []any{objects[0]["author"], objects[0]["subject"], objects[0]["breaking"]})
}
