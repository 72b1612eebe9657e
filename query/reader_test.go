package query_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/ingest"
	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

func TestReader_SQLite(t *testing.T) { testStore(t, openSQLite(t), uint64(testutil.SampleCount(3))) }

func TestReader_Neo4j(t *testing.T) {
	url := neo4jdev.URL(t)
	st := openStore(t, url)
	testStore(t, st, 1)
	t.Run("Cypher views match the Reader's results", func(t *testing.T) { testCypher(t, st, url) })
	t.Run("Cypher views include attached suites", func(t *testing.T) { testCypherWithSuites(t, st, url) })
}

func testStore(t *testing.T, st ingest.Store, historyCount uint64) {
	t.Run("random histories in any order", func(t *testing.T) { testRandomHistories(t, st, historyCount) })
	t.Run("revision pair matches the in-memory comparison", func(t *testing.T) { testRevisionPair(t, st) })
	t.Run("change ids of synth.py's history", func(t *testing.T) { testSynthHistory(t, st) })
	t.Run("generated tree with one output directory per kind", func(t *testing.T) { testGeneratedTree(t, st) })
	t.Run("suite with synthesis refusals", func(t *testing.T) { testRefusedScenarios(t, st) })
	t.Run("windows owe the scenarios of suites", func(t *testing.T) { testSuites(t, st) })
	t.Run("precise steps match the impact from files", func(t *testing.T) { testPreciseSteps(t, st) })
	t.Run("pending scenarios of a real history", func(t *testing.T) { testPendingLifecycle(t, st) })
	t.Run("pending scenarios of a random history with merges", func(t *testing.T) { testPendingAncestry(t, st, historyCount) })
	t.Run("replacing a system invalidates the caches", func(t *testing.T) { testSystemReplacement(t, st) })
}

func testRandomHistories(t *testing.T, st ingest.Store, historyCount uint64) {
	mergedCount, wholeCount := 0, 0
	for seed := range historyCount {
		s := generateHistory(seed, 36)
		shuffled := slices.Clone(s.commits)
		rand.New(rand.NewPCG(seed, 1)).Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		stored := s.ingestInOrder(t, st, shuffled)
		for _, rules := range testutil.Sample([]delta.Rules{delta.ESS14, delta.ESS25, delta.Strict}) {
			t.Run(fmt.Sprintf("seed %d under %s", seed, rules), func(t *testing.T) {
				o := &oracle{t: t, rules: rules, impacts: map[[2]*commit]*query.Impact{}}
				o.checkPairs(s, stored)
				o.checkWindowQueries(s, stored)
				o.checkCoupling(s, stored)
				for _, result := range o.impacts {
					if result.Answer.Scenarios.Whole != nil {
						wholeCount++
					}
				}
			})
		}
		mergedCount += checkAuthors(t, s, stored)
		checkTimelinePaths(t, stored)
		assertEqual(t, "all results, against SQLite's after an ingest in order", recordAllResults(t, s, s.ingestInOrder(t, openSQLite(t), s.commits)), recordAllResults(t, s, stored))
	}
	if mergedCount == 0 || wholeCount == 0 {
		t.Errorf("the histories have %d merged changes and %d whole results, expected at least 1 of each", mergedCount, wholeCount)
	}
}

// recordAllResults runs every query, and returns the results as lines of JSON.
func recordAllResults(t *testing.T, s *randomHistory, stored storedSystem) []string {
	t.Helper()
	var lines []string
	record := func(result any, err error) {
		t.Helper()
		text := testutil.Must(json.Marshal(testutil.Must(result, err)(t), jsontext.WithIndent(" ")))(t)
		lines = append(lines, strings.Split(string(text), "\n")...)
	}
	ctx, window, revision := t.Context(), stored.newWindow(), stored.revision("")
	node := query.NodeRequest{AtRevision: revision, Node: "shop.core.Colour"}
	record(stored.Revisions(ctx, query.RevisionsRequest{Window: window, All: true}))
	record(stored.Refs(ctx, stored.InSystem))
	record(stored.ChangeLog(ctx, query.ChangeLogRequest{Window: window}))
	for _, by := range []string{"changes", "reach", "breaking", "scenarios", "artifacts"} {
		record(stored.HotSpots(ctx, query.HotSpotsRequest{Window: window, By: by}))
	}
	record(stored.Coupling(ctx, query.CouplingRequest{Window: window}))
	record(stored.Range(ctx, window))
	const scenario = "scenario shop.sales.Close/outcome/done"
	for _, name := range []string{scenario, "shop.sales.Size", "outcome shop.core.Open/opened", "artifact openapi/core-service.yaml"} {
		record(stored.Timeline(ctx, query.TimelineRequest{Window: window, Node: name, Paths: true}))
	}
	for _, cause := range []query.Cause{
		{Between: stored.betweenRevisions(s.commits[0].getID(), "main")},
		{Between: stored.betweenRevisions("", ""), WhatIf: []string{"shop.core.Colour", "shop.core.Ended"}},
	} {
		record(stored.Impact(ctx, cause))
		record(stored.Owed(ctx, query.OwedRequest{Cause: cause}))
		record(stored.Reasons(ctx, query.ReasonsRequest{Cause: cause, Node: scenario}))
		record(stored.ImpactPicture(ctx, query.ImpactPictureRequest{Cause: cause, Folding: query.Folding{Focus: scenario, Open: []string{"fold artifacts"}}}))
	}
	record(stored.Node(ctx, node))
	record(stored.Links(ctx, query.LinksRequest{NodeRequest: node}))
	record(stored.Neighbourhood(ctx, query.NeighbourhoodRequest{NodeRequest: node, Depth: 3}))
	record(stored.Overview(ctx, query.OverviewRequest{AtRevision: revision, Expand: []string{"sales-service"}}))
	record(stored.Search(ctx, query.SearchRequest{AtRevision: revision, Text: "c"}))
	record(stored.Trace(ctx, query.TraceRequest{AtRevision: revision, Source: scenario, Target: node.Node}))
	record(stored.Cycles(ctx, query.CyclesRequest{AtRevision: revision}))
	// A cursor contains the generation, which differs between stores.
	return slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, ` "next":`) })
}

func ingestDirectory(t *testing.T, st ingest.Store, stored storedSystem, path, label string, suite *ingest.Suite) {
	t.Helper()
	revision := testutil.Must(ingest.Read(t.Context(), path))(t)
	revision.Commit, revision.Parents, revision.Labels, revision.Suite = "", nil, []string{label}, suite
	testutil.Must(ingest.New(st).Store(t.Context(), stored.name, revision))(t)
}

func testRevisionPair(t *testing.T, st ingest.Store) {
	dir, stored := testutil.SharedPath(t, "ess", "corpus", "revision-pair"), newSystem(t, st)
	before, after := filepath.Join(dir, "before"), filepath.Join(dir, "after")
	diff := testutil.Must(testutil.Must(query.LoadPair(t.Context(), query.PairRequest{From: before, To: after}))(t).Diff(query.RulesESS14))(t)
	suite := testutil.Must(readPublishedSuite(t, "revision-pair.json"))(t)
	strictDiff, strict := testutil.Must(diff.Pair.Diff(query.RulesStrict))(t), stored.betweenRevisions("before", "after")
	between := strict
	between.UnderRules = essRules
	for _, c := range []struct {
		suite     *query.Suite
		scenarios int
		inventory string
	}{{nil, 12, "derived"}, {suite, 10, "suite"}} {
		ingestDirectory(t, st, stored, before, "before", c.suite)
		ingestDirectory(t, st, stored, after, "after", nil)
		expected := testutil.Must(diff.Impact(t.Context(), query.ImpactOptions{Scenarios: true, Suite: c.suite}))(t)
		actual := testutil.Must(stored.ImpactReport(t.Context(), between, query.ImpactOptions{}))(t)
		assertEqual(t, "ess-impact/3", renderImpact(t, expected, query.FormatJSON), renderImpact(t, actual, query.FormatJSON))

		s := testutil.Must(stored.Impact(t.Context(), query.Cause{Between: between}))(t)
		assertEqual(t, "ESS's counts", fmt.Sprint(15, 5, 8, 2, c.scenarios, 25, 31, c.inventory),
			fmt.Sprint(s.Reached, s.Changed, s.Direct, s.Transitive, s.Scenarios.Owed, s.Artifacts.Owed, s.Artifacts.Total, s.Inventory))
		requireOwedItemsHavePaths(t, stored, query.Cause{Between: between}, 8)

		expected = testutil.Must(strictDiff.Impact(t.Context(), query.ImpactOptions{Scenarios: true, Suite: c.suite}))(t)
		assertEqual(t, "the precise scenarios of the stored step", len(expected.Answer.Scenarios.Items),
			testutil.Must(stored.Revision(t.Context(), query.RevisionRequest{AtRevision: stored.revision("after")}))(t).Step.Scenarios.Owed)
		requireOwedItemsHavePaths(t, stored, query.Cause{Between: strict}, 8)
	}
}

func testSynthHistory(t *testing.T, st ingest.Store) {
	script, repo := testutil.SharedPath(t, "bench", "synth.py"), filepath.Join(t.TempDir(), "repo")
	for _, program := range []string{"python3", "git"} {
		if _, err := exec.LookPath(program); err != nil {
			testutil.SkipOrFail(t, err.Error())
		}
	}
	if out, err := exec.CommandContext(t.Context(), "python3", script, "history", repo, "--constructs", "300", "--commits", "60", "--seed", "5").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	stored := newSystem(t, st)
	testutil.Must(ingest.New(st).History(t.Context(), ingest.HistoryRequest{Path: filepath.Join(repo, "spec"), System: stored.name}))(t)
	expected := slices.Collect(strings.Lines(string(testutil.Must(os.ReadFile(filepath.Join(repo, ".git", "expected-ids.tsv")))(t))))
	log := testutil.Must(stored.ChangeLog(t.Context(), query.ChangeLogRequest{Window: stored.newWindow(), Paging: allPages}))(t)
	assertEqual(t, "the ids", sortStrings(expected), sortStrings(sliceutil.Map(log.Items, func(l query.LoggedChange) string {
		return strings.TrimPrefix(l.Revision.Subject, "Revision ") + "\t" + l.Change.ID + "\n"
	})))
}

// testSystemReplacement stores another history under the same name, so that cache keys differ only in the generation.
func testSystemReplacement(t *testing.T, st ingest.Store) {
	stored, root := newSystem(t, st), &commit{}
	var cursor, version string
	for _, name := range []string{"core.Red", "sales.Red"} {
		next := &commit{number: 1, parents: []*commit{root}, flags: map[string]flagValue{name: {enabled: true}}}
		testutil.Must(ingest.New(st).Store(t.Context(), stored.name, root.toRevision(), next.toRevision()))(t)
		request := query.OwedRequest{Cause: query.Cause{Between: stored.betweenRevisions("", "")}, Selection: query.Selection{Paging: query.Paging{Limit: 1}}}
		page := testutil.Must(stored.Owed(t.Context(), request))(t)
		assertEqual(t, "the changed construct", "type shop."+strings.TrimSuffix(name, "Red")+"Colour", page.Items[0].Node.ID)
		if request.Cursor = cursor; cursor != "" {
			_, err := stored.Owed(t.Context(), request)
			assertError(t, err, query.ErrBadRequest, "first page again")
		}
		previousVersion := version
		if cursor, version = page.Next, testutil.Must(stored.Version(t.Context(), stored.name))(t); version == previousVersion {
			t.Error("the version is that of the deleted system")
		}
		testutil.RequireNoError(t, ingest.New(st).Delete(t.Context(), stored.name))
		_, err := stored.Impact(t.Context(), request.Cause)
		assertError(t, err, query.ErrNotFound, stored.name)
	}
}
