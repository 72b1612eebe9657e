package query_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ripple/ingest"
	"ripple/internal/base/sliceutil"
	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

// reportFixture is the part of a report that the tests edit.
type reportFixture struct {
	Format         string              `json:"format"`
	SpecDigest     string              `json:"spec_digest"`
	Implementation string              `json:"implementation"`
	Counts         map[string]int      `json:"counts"`
	Outcomes       map[string][]string `json:"outcomes"`
}

// buildReport returns f as a run with only outcomes.
func (f reportFixture) buildReport(t *testing.T, outcomes map[string][]string) *ingest.Report {
	t.Helper()
	f.Format, f.Outcomes, f.Counts = "ess-conformance-report/2", outcomes, map[string]int{}
	for status, ids := range outcomes {
		f.Counts[status], f.Counts["total"] = len(ids), f.Counts["total"]+len(ids)
	}
	return testutil.Must(ingest.ReadReport("report.json", testutil.Must(json.Marshal(f))(t)))(t)
}

func (s storedSystem) listPending(t *testing.T, revision string) []query.PendingScenario {
	t.Helper()
	return testutil.Must(s.Pending(t.Context(), query.PendingRequest{AtRevision: s.revision(revision), Paging: allPages}))(t).Items
}

func (s storedSystem) getPendingStatuses(t *testing.T, revision string) map[string]string {
	t.Helper()
	statuses := map[string]string{}
	for _, item := range s.listPending(t, revision) {
		statuses[item.ID] = item.Status
	}
	return statuses
}

// listOwedScenarios returns the scenarios that the impact between two revisions lists, except those that it removes.
func (s storedSystem) listOwedScenarios(t *testing.T, from, to string) []query.OwedItem {
	t.Helper()
	request := query.OwedRequest{Cause: query.Cause{Between: s.betweenRevisions(from, to)}, Selection: query.Selection{List: "scenarios", Paging: allPages}}
	return slices.DeleteFunc(testutil.Must(s.Owed(t.Context(), request))(t).Items, func(item query.OwedItem) bool { return item.Mark == "removed" })
}

// testPendingLifecycle follows a commit of spindle through a full run, a change, a partial run, a failure and a revert.
func testPendingLifecycle(t *testing.T, st ingest.Store) {
	const before, after, revert = "2e74f8955e", "0e455be840", "feedfeed"
	ctx, stored, repository := t.Context(), newSystem(t, st), testutil.CloneAdopter(t, "spindle")
	revisions, fixtures, reports := map[string]ingest.Revision{}, map[string]reportFixture{}, map[string]*ingest.Report{}
	for _, commit := range []string{before, after} {
		revision := testutil.Must(ingest.Read(ctx, testutil.ExportSpecification(t, repository, commit)))(t)
		data, fixture := testutil.ReadAdopterFile(t, "reports/spindle-"+commit+".json.gz"), reportFixture{}
		testutil.RequireNoError(t, json.Unmarshal(data, &fixture))
		if revision.Commit = commit; commit == after {
			revision.Parents = []string{before}
		} else {
			revision.Suite = testutil.Must(ingest.ReadSuite("suite.json", testutil.ReadAdopterFile(t, "suites/spindle-"+commit+".json.gz")))(t)
		}
		revisions[commit], fixtures[commit], reports[commit] = revision, fixture, testutil.Must(ingest.ReadReport("report.json", data))(t)
	}
	upload := func(commit string, attached ...*ingest.Report) error {
		revision, archive := revisions[commit], new(bytes.Buffer)
		revision.Reports = attached
		testutil.RequireNoError(t, ingest.WriteArchive(archive, stored.name, revision))
		_, err := ingest.New(st).Upload(ctx, archive)
		return err
	}
	getVersion := func() string { return testutil.Must(stored.Version(ctx, stored.name))(t) }

	testutil.RequireNoError(t, upload(before))
	expected := map[string]string{}
	for _, id := range slices.Concat(fixtures[before].Outcomes["passed"], fixtures[before].Outcomes["unsupported"]) {
		expected[id] = "never-run"
	}
	testutil.RequireEqual(t, "pending before any run", expected, stored.getPendingStatuses(t, before))

	testutil.RequireNoError(t, upload(before, reports[before]))
	clear(expected)
	for _, id := range fixtures[before].Outcomes["unsupported"] {
		expected[id] = "unsupported"
	}
	afterFullRun := maps.Clone(expected)
	testutil.RequireEqual(t, "pending after a full run", afterFullRun, stored.getPendingStatuses(t, before))

	testutil.RequireNoError(t, upload(after))
	var selectedIDs []string
	for _, owed := range stored.listOwedScenarios(t, before, after) {
		if id := owed.Node.Name; expected[id] == "" {
			if expected[id] = map[string]string{"": "selected", "revised": "revised", "new": "never-run"}[owed.Label]; owed.Label == "" {
				selectedIDs = append(selectedIDs, id)
			}
		}
	}
	testutil.RequireEqual(t, "pending after a change", expected, stored.getPendingStatuses(t, after))
	for _, c := range testutil.ReadAdopterCommits(t) {
		if strings.HasPrefix(c.Before, before) && (len(c.Failing) != 1 || expected[c.Failing[0]] != "selected") {
			t.Errorf("the scenarios that the change breaks are %v, and the selected ones %v", c.Failing, selectedIDs)
		}
	}
	for _, item := range stored.listPending(t, after) {
		if item.Status == "selected" && (item.LastRun.ID != before || item.Revision.ID != after || item.Change == "" || item.Hops[len(item.Hops)-1].Dependent.Name != item.ID) {
			t.Errorf("a selected scenario lacks its run, revision, change or path: %+v", item)
		}
	}

	version := getVersion()
	if err := upload(after, reports[after], reports[before]); !errors.Is(err, ingest.ErrInvalid) || !strings.Contains(err.Error(), fixtures[before].SpecDigest) {
		t.Errorf("a report of another model: %v", err)
	}
	testutil.RequireNoError(t, upload(before, reports[before]))
	testutil.RequireEqual(t, "the version after a rejected and a repeated report", version, getVersion())

	passedIDs := sliceutil.Filter(selectedIDs, func(id string) bool { return slices.Contains(fixtures[after].Outcomes["passed"], id) })
	if len(passedIDs) < 3 {
		t.Fatalf("selected and passed again: %v, expected at least 3", passedIDs)
	}
	rerunID, failedID := passedIDs[0], passedIDs[1]
	testutil.RequireNoError(t, upload(after, fixtures[after].buildReport(t, map[string][]string{"passed": {rerunID, failedID}})))
	delete(expected, rerunID)
	delete(expected, failedID)
	testutil.RequireEqual(t, "pending after a partial run", expected, stored.getPendingStatuses(t, after))

	testutil.RequireNoError(t, upload(after, fixtures[after].buildReport(t, map[string][]string{"failed": {failedID}})))
	expected[failedID] = "failed"
	testutil.RequireEqual(t, "pending after a failure", expected, stored.getPendingStatuses(t, after))
	testutil.RequireEqual(t, "pending at the parent", afterFullRun, stored.getPendingStatuses(t, before))

	revisions[revert] = ingest.Revision{Files: revisions[before].Files, Commit: revert, Parents: []string{after}}
	testutil.RequireNoError(t, upload(revert))
	maps.DeleteFunc(expected, func(_, status string) bool { return status == "never-run" }) // the revert removes the new scenarios
	expected[rerunID] = "selected"
	testutil.RequireEqual(t, "pending after a revert", expected, stored.getPendingStatuses(t, revert))

	items := stored.listPending(t, revert)
	testutil.Must(ingest.New(st).Rebuild(ctx, stored.name))(t)
	testutil.RequireEqual(t, "pending after a rebuild", items, stored.listPending(t, revert))
	target := openStore(t, filepath.Join(t.TempDir(), "copy.db"))
	testutil.Must(ingest.New(target).Copy(ctx, st, stored.name, false))(t)
	testutil.RequireEqual(t, "pending in a copy", items, storedSystem{query.NewReader(target), stored.InSystem, stored.name}.listPending(t, revert))

	request := query.PendingRequest{AtRevision: stored.revision(revert), Paging: query.Paging{Limit: 1}}
	request.Cursor = testutil.Must(stored.Pending(ctx, request))(t).Next
	testutil.RequireEqual(t, "the second page", items[1:2], testutil.Must(stored.Pending(ctx, request))(t).Items)
	testutil.RequireNoError(t, upload(revert, reports[before]))
	testutil.RequireEqual(t, "pending after a full run of the revert", afterFullRun, stored.getPendingStatuses(t, revert))
	if _, err := stored.Pending(ctx, request); !errors.Is(err, query.ErrBadRequest) {
		t.Errorf("a cursor from before a run: %v, expected ErrBadRequest", err)
	}
}

func (c *commit) hasAncestor(ancestor *commit) bool {
	return c == ancestor || c.number > ancestor.number && slices.ContainsFunc(c.parents, func(parent *commit) bool { return parent.hasAncestor(ancestor) })
}

// testPendingAncestry attaches one full run, and checks every revision against the direct comparison with the run's revision.
func testPendingAncestry(t *testing.T, st ingest.Store, historyCount uint64) {
	selectedCount, omittedCount := 0, 0
	for seed := range historyCount {
		history := generateHistory(seed, 20)
		stored := history.ingestInOrder(t, st, history.commits)
		compiling := slices.DeleteFunc(slices.Clone(history.commits), func(c *commit) bool { return c.invalid })
		tested := compiling[3+seed]
		revision, ids := tested.toRevision(), slices.Collect(maps.Keys(stored.getPendingStatuses(t, tested.getID())))
		digest := testutil.Must(stored.Revision(t.Context(), query.RevisionRequest{AtRevision: stored.revision(tested.getID())}))(t).Digest
		revision.Reports = []*ingest.Report{reportFixture{SpecDigest: digest, Implementation: "shop 1"}.buildReport(t, map[string][]string{"passed": ids})}
		testutil.Must(ingest.New(st).Store(t.Context(), stored.name, revision))(t)

		for _, c := range compiling {
			request := query.PendingRequest{AtRevision: stored.revision(c.getID()), OmitPaths: true, Paging: allPages}
			items := testutil.Must(stored.Pending(t.Context(), request))(t).Items
			if !c.hasAncestor(tested) {
				if len(items) == 0 || slices.ContainsFunc(items, func(item query.PendingScenario) bool { return item.Status != "never-run" }) {
					t.Errorf("seed %d: the run of commit %d counts for commit %d: %v", seed, tested.number, c.number, items)
				}
				continue
			}
			pendingIDs := sliceutil.Map(items, func(item query.PendingScenario) string { return item.ID })
			for _, owed := range stored.listOwedScenarios(t, tested.getID(), c.getID()) {
				if selectedCount++; !slices.Contains(pendingIDs, owed.Node.Name) {
					t.Errorf("seed %d: %s is owed from commit %d to %d, and is not pending", seed, owed.Node.Name, tested.number, c.number)
				}
			}
			for _, item := range items {
				if item.Revision != nil && slices.ContainsFunc(compiling, func(other *commit) bool { return other.getID() == item.Revision.ID && tested.hasAncestor(other) }) {
					t.Errorf("seed %d: %s is pending because of a revision that its run includes", seed, item.ID)
				}
			}
			omittedCount += max(0, len(ids)-len(items))
		}
	}
	if selectedCount == 0 || omittedCount == 0 {
		t.Errorf("%d scenarios were owed and %d were not pending, expected some of each", selectedCount, omittedCount)
	}
}

// storeSpindleRuns stores the history of spindle with each of its recorded suites and reports.
func storeSpindleRuns(tb testing.TB, location string) (ingest.Store, query.PendingRequest) {
	tb.Helper()
	ctx, repository := tb.Context(), testutil.CloneAdopter(tb, "spindle")
	st := testutil.Must(ingest.Open(ctx, ingest.StoreOptions{Location: location}))(tb)
	tb.Cleanup(func() { _ = st.Close() })
	tb.Chdir(repository)
	system := testutil.Must(ingest.New(st).History(ctx, ingest.HistoryRequest{Path: "spec", System: "test-" + strings.ToLower(rand.Text())}))(tb).System
	tb.Cleanup(func() { testutil.RequireNoError(tb, ingest.New(st).Delete(context.Background(), system)) })
	var revisions []ingest.Revision
	for _, path := range testutil.Must(filepath.Glob(testutil.SharedPath(tb, "ess", "adopters", "reports") + "/spindle-*"))(tb) {
		name := filepath.Base(path)
		revision := testutil.Must(ingest.Read(ctx, strings.TrimSuffix(strings.TrimPrefix(name, "spindle-"), ".json.gz")+":spec"))(tb)
		revision.Suite = testutil.Must(ingest.ReadSuite(name, testutil.ReadAdopterFile(tb, "suites/"+name)))(tb)
		revision.Reports = []*ingest.Report{testutil.Must(ingest.ReadReport(name, testutil.ReadAdopterFile(tb, "reports/"+name)))(tb)}
		revisions = append(revisions, revision)
	}
	testutil.Must(ingest.New(st).Store(ctx, system, revisions...))(tb)
	return st, query.PendingRequest{AtRevision: query.AtRevision{InSystem: query.InSystem{System: system}}}
}

func TestPending_OmitsScenariosThatESSDoesNotSynthesize(t *testing.T) {
	if testing.Short() {
		t.Skip("stores 45 revisions of a real specification, with 21 suites")
	}
	st, request := storeSpindleRuns(t, filepath.Join(t.TempDir(), "ripple.db"))
	// The suite of this commit lacks derived scenarios, some of which were unsupported in earlier runs.
	request.Revision = "02fb54d2f2"
	items := testutil.Must(query.NewReader(st).Pending(t.Context(), request))(t).Items
	testutil.RequireEqual(t, "pending after a run without authored scenarios", []string{
		"spindle.deployment/authored/admission-admitted", "spindle.deployment/authored/admission-missing-provided",
		"spindle.deployment/authored/admission-refused", "spindle.placement/authored/launch-not-admitted",
	}, sliceutil.Map(items, func(item query.PendingScenario) string { return item.ID }))
}

// BenchmarkPending queries each revision of spindle in turn, so no result comes from the cache.
func BenchmarkPending(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { benchmarkPending(b, filepath.Join(b.TempDir(), "ripple.db")) })
	b.Run("neo4j", func(b *testing.B) { benchmarkPending(b, neo4jdev.URL(b)) })
}

func benchmarkPending(b *testing.B, location string) {
	st, request := storeSpindleRuns(b, location)
	reader := query.NewReader(st)
	testutil.RequireNoError(b, reader.Preload(b.Context())) // as a server does, so that Neo4j has planned the statements
	revisions := testutil.Must(reader.Trends(b.Context(), query.TrendsRequest{Window: query.Window{InSystem: request.InSystem}}))(b).Items
	var durations []time.Duration
	for b.Loop() {
		start := time.Now()
		request.Revision = revisions[len(durations)%len(revisions)].Revision.ID
		testutil.Must(reader.Pending(b.Context(), request))(b)
		durations = append(durations, time.Since(start))
	}
	slices.Sort(durations)
	b.ReportMetric(durations[len(durations)*95/100].Seconds()*1000, "p95-ms")
}
