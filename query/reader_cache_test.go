package query_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"ripple/ingest"
	"ripple/internal/base/sliceutil"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

func listCompilingIDs(commits []*commit) []string {
	return sliceutil.Map(slices.DeleteFunc(slices.Clone(commits), func(c *commit) bool { return c.invalid }), (*commit).getID)
}

// A page of constructs finds its nearest changes from some of the edges, and the entire list from all of them.
func TestOwed_PagesEqualEntireList(t *testing.T) {
	history := generateHistory(5, 24)
	stored, revisions := history.ingestInOrder(t, openSQLite(t), history.commits), rapid.SampledFrom(listCompilingIDs(history.commits))
	testutil.LimitPropertyCases(t, 60)
	testutil.CheckProperty(t, func(rt *rapid.T) {
		request := query.OwedRequest{Selection: query.Selection{Paging: allPages}}
		request.Between = stored.betweenRevisions(revisions.Draw(rt, "from"), revisions.Draw(rt, "to"))
		request.UnderRules = rapid.SampledFrom([]query.UnderRules{{}, essRules}).Draw(rt, "rules")
		expected := testutil.Must(stored.Owed(t.Context(), request))(t).Items
		var actual []query.OwedItem
		for request.Limit = rapid.IntRange(1, 12).Draw(rt, "limit"); len(actual) < len(expected); {
			page := testutil.Must(stored.Owed(t.Context(), request))(t)
			actual, request.Cursor = append(actual, page.Items...), page.Next
		}
		if !slices.Equal(expected, actual) || request.Cursor != "" {
			rt.Fatalf("the pages have\n%v\nexpected\n%v", actual, expected)
		}
	})
}

// The cached Reader is preloaded and follows each write, so it uses every cache and its replica's incremental updates.
func TestReader_CachedEqualsNewReader(t *testing.T) {
	ctx, st, history := t.Context(), openSQLite(t), generateHistory(6, 24)
	cached, storedCount := newSystem(t, st), 0
	storeNextCommit := func() {
		c := history.commits[storedCount]
		revision := c.toRevision()
		if storedCount++; c.number%5 == 1 && !c.invalid {
			revision.Suite = buildSuite(t, c, 4)
		}
		testutil.Must(ingest.New(st).Store(ctx, cached.name, revision))(t)
		if c.number%7 == 0 && !c.invalid {
			ids := slices.Collect(maps.Keys(cached.getPendingStatuses(t, c.getID())))
			digest := testutil.Must(cached.Revision(ctx, query.RevisionRequest{AtRevision: cached.revision(c.getID())}))(t).Digest
			revision.Reports = []*ingest.Report{reportFixture{SpecDigest: digest, Implementation: "shop 1"}.buildReport(t, map[string][]string{"passed": ids})}
			testutil.Must(ingest.New(st).Store(ctx, cached.name, revision))(t)
		}
	}
	storeNextCommit()
	testutil.RequireNoError(t, cached.Preload(ctx))
	testutil.LimitPropertyCases(t, 30)
	testutil.CheckProperty(t, func(rt *rapid.T) {
		if storedCount < len(history.commits) {
			storeNextCommit()
		}
		ids := listCompilingIDs(history.commits[:storedCount])
		// The offsets are drawn first, because the number of revisions grows between the cases.
		from, to := ids[rapid.IntRange(0, 99).Draw(rt, "from")%len(ids)], ids[len(ids)-1-rapid.IntRange(0, 3).Draw(rt, "to")%len(ids)]
		rules := rapid.SampledFrom([]query.UnderRules{{}, essRules}).Draw(rt, "rules")
		cause, revision := query.Cause{Between: cached.betweenRevisions(from, to)}, cached.revision(to)
		window := query.Window{InSystem: cached.InSystem, To: to, UnderRules: rules}
		cause.UnderRules = rules
		recordResults := func(r *query.Reader) (lines []string) {
			record := func(result any, err error) {
				lines = append(lines, string(testutil.Must(json.Marshal(testutil.Must(result, err)(t), json.Deterministic(true)))(t)))
			}
			record(r.Changes(ctx, query.ChangesRequest{Between: cause.Between}))
			record(r.Impact(ctx, cause))
			record(r.Owed(ctx, query.OwedRequest{Cause: cause}))
			record(r.ImpactPicture(ctx, query.ImpactPictureRequest{Cause: cause}))
			record(r.HotSpots(ctx, query.HotSpotsRequest{Window: window, By: "scenarios"}))
			record(r.Trends(ctx, query.TrendsRequest{Window: window}))
			record(r.Search(ctx, query.SearchRequest{AtRevision: revision, Text: "c"}))
			record(r.Overview(ctx, query.OverviewRequest{AtRevision: revision}))
			record(r.Pending(ctx, query.PendingRequest{AtRevision: revision}))
			record(r.PendingCounts(ctx, query.OrganizationRequest{}))
			return lines
		}
		expected := recordResults(query.NewReader(st))
		for i, actual := range recordResults(cached.Reader) {
			if actual != expected[i] {
				rt.Fatalf("result %d is\n%s\nexpected\n%s", i, actual, expected[i])
			}
		}
	})
}
