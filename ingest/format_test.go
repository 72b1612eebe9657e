package ingest_test

import (
	"fmt"
	"testing"
	"time"

	"ripple/internal/dev/testutil"
	"ripple/internal/source"
	"ripple/internal/store"
	"ripple/query"
)

// The fixtures were written by the release with format 1, and must never be written again. They contain a
// merge, a revision that does not compile, each kind of ref, and both kinds of attachment.
const (
	sqliteFixture = "testdata/format1/studio.db"
	neo4jFixture  = "testdata/format1/studio.neo4j.json"
	fixtureSystem = "studio"
)

// checkFixture verifies the fixture's source data and query results, before and after a rebuild. It does not pin derived data.
func checkFixture(t *testing.T, s testSystem) {
	checkFixtureQueries(t, s)
	testutil.RequireEqual(t, "the format", store.Format, testutil.Must(s.store.Format(t.Context()))(t))
	checkFixtureSources(t, s)
	testutil.Must(s.Rebuild(t.Context(), s.system))(t)
	checkFixtureSources(t, s)
	checkFixtureQueries(t, s)
}

func checkFixtureSources(t *testing.T, s testSystem) {
	ctx := t.Context()
	d := testutil.Must(store.LoadDraft(ctx, s.store, *testutil.Must(store.FindHead(ctx, s.store, s.system))(t)))(t)
	var lines []string
	for _, r := range d.Revisions() {
		testutil.RequireEqual(t, "the hash of the files of "+r.ID, r.Files, source.HashFiles(testutil.Must(d.ReadFiles(ctx, r.Seq))(t)))
		lineage, scenarios := d.Lineage(r.Seq), 0
		if suite := testutil.Must(d.ReadSuite(ctx, r.Seq))(t); suite != nil {
			scenarios = len(suite.Scenarios)
		}
		lines = append(lines, fmt.Sprintf("%s %s %q %q %s %q after %v shallow=%t suite=%d generated=%v", r.ID, r.Commit, r.Path, r.Author,
			r.Time.Format(time.DateOnly), r.Subject, lineage.Parents, lineage.Provisional, scenarios, testutil.Must(d.ReadGeneratedTree(ctx, r.Seq))(t).Stamps))
	}
	for _, ref := range d.Refs(store.Label, store.Tag, store.Branch, store.Alias) {
		lines = append(lines, fmt.Sprintf("%s %s at %s", ref.Kind, ref.Name, d.Revision(ref.Seq).ID))
	}
	testutil.RequireEqual(t, "what was stored", []string{
		`aaaa aaaa "spec" "" 2026-01-01 "Describe the studio" after [9999] shallow=true suite=2 generated=map[notes.md:]`,
		`bbbb bbbb "" "" 2026-01-01 "Slip" after [aaaa] shallow=false suite=0 generated=map[]`,
		`cccc cccc "" "Bookings team" 2026-01-01 "Swap the organ" after [bbbb] shallow=false suite=2 generated=map[]`,
		`dddd dddd "" "" 2026-01-01 "Merge" after [aaaa cccc] shallow=false suite=0 generated=map[]`,
		"branch trunk at dddd", "commit eeee at dddd", "label after at cccc", "label before at aaaa", "tag v1 at aaaa",
	}, lines)
	testutil.RequireEqual(t, "the default branch", "trunk", d.DeclaredDefaultBranch())
}

func checkFixtureQueries(t *testing.T, s testSystem) {
	testutil.RequireEqual(t, "the default branch", []string{"Merge +6", "Describe the studio"}, s.describeChain(t, ""))
	testutil.RequireEqual(t, "the alias", s.describeChain(t, "trunk"), s.describeChain(t, "eeee"))
	testutil.RequireEqual(t, "the merged branch", []string{"Swap the organ +6", "Slip !", "Describe the studio"}, s.describeChain(t, "after"))
	log := testutil.Must(s.reader.ChangeLog(t.Context(), query.ChangeLogRequest{Window: query.Window{InSystem: s.inSystem()}, Search: "Organ"}))(t).Items
	testutil.RequireEqual(t, "who removed the organ", []string{"type/studio.bookings.Instrument/variant-removed/Organ breaking Bookings team\n"},
		formatRows(log, func(l query.LoggedChange) []any { return []any{l.Change.ID, l.Change.Verdict, l.Revision.Author} }))
	between := query.Between{InSystem: s.inSystem(), From: "v1"}
	testutil.RequireEqual(t, "the attached suite's size", 2, testutil.Must(s.reader.Impact(t.Context(), query.Cause{Between: between}))(t).Scenarios.Total)
	reasons := testutil.Must(s.reader.Reasons(t.Context(), query.ReasonsRequest{
		Cause: query.Cause{Between: between, Change: log[0].Change.ID}, Node: "view studio.bookings.Schedule",
	}))(t).Items
	testutil.RequireEqual(t, "the path to the view", []string{"studio.bookings.Schedule field-type\n", "studio.bookings.Setup field-type\n"},
		formatRows(reasons[0].Hops, func(h query.Hop) []any { return []any{h.Dependent.Name, h.Relation} }))
}

func TestFormat1_SQLite(t *testing.T) {
	checkFixture(t, openSystem(t, copyStoreFile(t, sqliteFixture), fixtureSystem))
}
