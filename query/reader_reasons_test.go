package query_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"ripple/ingest"
	"ripple/internal/demo"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/artifact"
	"ripple/query"
)

// requireOwedItemsHavePaths samples every stride-th owed item, and requires a reason whose path ends at the item and is in the graph view.
func requireOwedItemsHavePaths(t *testing.T, stored storedSystem, cause query.Cause, stride int) {
	t.Helper()
	owed := testutil.Must(stored.Owed(t.Context(), query.OwedRequest{Cause: cause, Selection: query.Selection{Paging: allPages}}))(t)
	for items := range slices.Chunk(owed.Items, stride) {
		item := items[len(items)-1]
		reasons := testutil.Must(stored.Reasons(t.Context(), query.ReasonsRequest{Cause: cause, Node: item.Node.ID, Paging: allPages}))(t).Items
		if len(reasons) == 0 || item.Change != "" && !slices.ContainsFunc(reasons, func(r query.OwedReason) bool { return r.Change == item.Change }) {
			t.Fatalf("%s: %+v has the reasons %+v", cause.To, item, reasons)
		}
		if reasons[0].Origin == nil {
			continue
		}
		view := testutil.Must(stored.ImpactPicture(t.Context(), query.ImpactPictureRequest{Cause: cause, Folding: query.Folding{Size: 14, Focus: item.Node.ID}}))(t)
		currentID := reasons[0].Origin.ID
		for _, hop := range reasons[0].Hops {
			isVisible := slices.ContainsFunc(view.Edges, func(e query.PictureEdge) bool { return e.Dependency == currentID && e.Dependent == hop.Dependent.ID })
			if hop.Dependency.ID != currentID || !isVisible || hop.Place == nil && hop.Dependency.Kind != "set" {
				t.Errorf("%s: the path to %s is at %s and continues with %+v (visible: %t)", cause.To, item.Node.ID, currentID, hop, isVisible)
			}
			currentID = hop.Dependent.ID
		}
		assertEqual(t, "the end of the path", item.Node.ID, currentID)
	}
}

func TestReasons_EveryOwedItemOfDemo(t *testing.T) {
	st := openSQLite(t)
	stored := newSystem(t, st)
	testutil.RequireNoError(t, demo.LoadAs(t.Context(), st, stored.name))
	for _, revision := range testutil.Must(stored.Revisions(t.Context(), query.RevisionsRequest{Window: stored.newWindow(), All: true}))(t).Items {
		if revision.Step == nil {
			continue
		}
		cause := query.Cause{Between: stored.betweenRevisions("", revision.ID)}
		assertEqual(t, "the step of "+revision.Subject, testutil.Must(stored.Impact(t.Context(), cause))(t).StepFigures, *revision.Step)
		requireOwedItemsHavePaths(t, stored, cause, 11)
		for _, change := range testutil.Must(stored.Changes(t.Context(), query.ChangesRequest{Between: cause.Between}))(t).Items {
			source := testutil.Must(stored.Change(t.Context(), query.ChangeRequest{Between: cause.Between, Change: change.ID}))(t)
			if change.Place == nil || (source.Before == nil) != (change.Kind == "added") || (source.After == nil) != (change.Kind == "removed") {
				t.Errorf("%s: unexpected result: %+v", revision.Subject, source)
			}
		}
	}
	requireOwedItemsHavePaths(t, stored, query.Cause{Between: stored.betweenRevisions("v1.0.0", "")}, 7)
}

func TestImpact_AttachedTreeWithoutArtifacts(t *testing.T) {
	st, commits := openSQLite(t), newLinearHistory("core.grant")
	stored, first := newSystem(t, st), commits[0].toRevision()
	first.Generated = testutil.Must(artifact.ReadTree(fstest.MapFS{"notes.txt": {}, "rust/shop/plan.json": {}}))(t)
	testutil.Must(ingest.New(st).Store(t.Context(), stored.name, first, commits[1].toRevision()))(t)
	cause := query.Cause{Between: stored.betweenRevisions("", "")}
	if s := testutil.Must(stored.Impact(t.Context(), cause))(t); s.Artifacts.Owed != s.Artifacts.Total {
		t.Errorf("a tree without any artifact owes %+v", s.Artifacts)
	}
	requireOwedItemsHavePaths(t, stored, cause, 1)
}
