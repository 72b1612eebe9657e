package ingest_test

import (
	"fmt"
	"testing"

	"ripple/ingest"
	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

// buildScenarioFile returns a scenario file for the specification that buildShopFiles returns.
func buildScenarioFile(name, summary string) ingest.File {
	return ingest.File{Path: name + ".yaml", Data: fmt.Appendf(nil,
		"type: ess-scenario/3\ndomain: shop.goods\nscenario: %s\nsummary: %s\nfixtures: {size: shop.goods.Size}\n", name, summary)}
}

// listScenarios returns the scenarios of the impact result between two revisions, each with its label.
func (s testSystem) listScenarios(t *testing.T, from, to string) (lines []string) {
	t.Helper()
	request := query.OwedRequest{
		Cause:     query.Cause{Between: query.Between{InSystem: s.inSystem(), From: from, To: to}},
		Selection: query.Selection{List: "scenarios", Paging: noLimit},
	}
	for _, item := range testutil.Must(s.reader.Owed(t.Context(), request))(t).Items {
		lines = append(lines, item.Node.Name+": "+item.Label)
	}
	return lines
}

func TestAuthoredScenarios_SQLite(t *testing.T) { testAuthoredScenarios(t, newStorePath(t)) }

func TestAuthoredScenarios_Neo4j(t *testing.T) { testAuthoredScenarios(t, neo4jdev.URL(t)) }

func testAuthoredScenarios(t *testing.T, location string) {
	t.Run("upload, rebuild and copy", func(t *testing.T) { testUploadedScenarios(t, location) })
	t.Run("backfill", func(t *testing.T) { testBackfillScenarios(t, location) })
}

func testUploadedScenarios(t *testing.T, location string) {
	s := newSystem(t, location)
	upload := func(label, variants string, scenarios ...ingest.File) ingest.Result {
		return s.uploadRevision(t, ingest.Revision{Files: buildShopFiles(variants), Scenarios: scenarios, Labels: []string{label}})
	}
	edited, added := buildScenarioFile("one", "Edited."), buildScenarioFile("two", "Added.")
	malformed := ingest.File{Path: "goods.yaml", Data: []byte("- not a mapping\n")}
	upload("first", "A", buildScenarioFile("one", "First."))
	upload("comment", "A", buildScenarioFile("one", "First. # comment"))
	upload("edited", "A", edited, added)
	result := upload("malformed", "A", edited, added, malformed)
	testutil.RequireEqual(t, "errors", nil, result.Errors)
	testutil.RequireEqual(t, "notes", []string{
		"goods.yaml:1:1: expected a mapping, found a list; scenario authored/goods.yaml is treated as depending on every construct",
	}, result.Notes)
	upload("model", "AB", edited, added, malformed)
	upload("removed", "AB")

	verify := func(s testSystem) {
		t.Helper()
		testutil.RequireEqual(t, "after a comment", nil, s.listScenarios(t, "first", "comment"))
		testutil.RequireEqual(t, "after an edit", []string{"shop.goods/authored/one: revised", "shop.goods/authored/two: new"},
			s.listScenarios(t, "comment", "edited"))
		testutil.RequireEqual(t, "after a model change", []string{"authored/goods.yaml: ", "shop.goods/authored/one: ", "shop.goods/authored/two: "},
			s.listScenarios(t, "malformed", "model"))
		testutil.RequireEqual(t, "after a removal and an addition", []string{"shop.goods/authored/one: new"}, s.listScenarios(t, "removed", "first"))
	}
	verify(s)
	testutil.Must(s.Rebuild(t.Context(), s.system))(t)
	verify(s)
	copied := openSystem(t, newStorePath(t), s.system)
	testutil.Must(copied.Copy(t.Context(), s.store, s.system, false))(t)
	verify(copied)

	_, err := s.Store(t.Context(), s.system, ingest.Revision{Files: buildShopFiles("A"), Scenarios: []ingest.File{{Path: "line\nbreak.yaml"}}})
	expectError(t, err, ingest.ErrInvalid, "plain relative path")
}

// testBackfillScenarios stores commits without their scenario files first, as store format 1 did.
func testBackfillScenarios(t *testing.T, location string) {
	r, s := newRepository(t), newSystem(t, location)
	t.Chdir(r.Dir)
	r.writeFiles("spec", buildShopFiles("A")...)
	r.writeFiles("spec", ingest.File{Path: "ess-inputs.yaml", Data: []byte("format: ess-inputs/1\nspecification: [system.yaml, goods.yaml]\nscenarios: [one.yaml]\n")})
	for _, label := range []string{"first", "second"} {
		r.writeFiles("spec", buildScenarioFile("one", label))
		r.CommitAll(label)
		complete := testutil.Must(ingest.Read(t.Context(), "HEAD:spec"))(t)
		legacy := complete
		legacy.Scenarios, legacy.Labels = nil, []string{label}
		s.storeRevisions(t, legacy)
		testutil.RequireEqual(t, "revisions added by storing the commit again", 0, s.storeRevisions(t, complete).Added)
	}
	testutil.RequireEqual(t, "before the backfill", nil, s.listScenarios(t, "first", "second"))

	r.commitVariants("AB")
	result := s.ingestHistory(t, "spec")
	testutil.RequireEqual(t, "added and total revisions", []int{1, 3}, []int{result.Added, result.Total})
	testutil.RequireEqual(t, "the history", []string{"AB +1", "second +0", "first"}, s.describeChain(t, "main"))
	testutil.RequireEqual(t, "after the backfill", []string{"shop.goods/authored/one: revised"}, s.listScenarios(t, "first", "second"))
	testutil.RequireEqual(t, "after a model change", []string{"shop.goods/authored/one: "}, s.listScenarios(t, "second", "main"))

	generation := testutil.Must(s.store.ListHeads(t.Context(), s.system))(t)
	s.ingestHistory(t, "spec")
	testutil.RequireEqual(t, "the head after a repeated ingest", generation, testutil.Must(s.store.ListHeads(t.Context(), s.system))(t))
}
