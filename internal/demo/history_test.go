package demo_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ripple/ingest"
	"ripple/internal/demo"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/query"
)

func TestBuildCommits_OnlyOneFailsToCompile(t *testing.T) {
	compiler := compile.New()
	for _, c := range testutil.Must(demo.BuildCommits())(t) {
		m, err := compiler.Compile(c.Files)
		if broken := c.Subject == "Rank work orders by urgency"; broken != (err != nil) {
			t.Fatalf("%s: %v", c.Subject, err)
		} else if broken {
			continue
		}
		kinds := map[model.Kind]int{}
		for _, d := range m.Decls {
			kinds[d.Ref.Kind]++
		}
		if len(m.Decls) < 150 || kinds[model.KindDomain] < 5 || len(kinds) != 10 || len(m.Notes)+len(m.Unestablished) > 0 {
			t.Fatalf("%s: %d constructs: %v; notes %v %v", c.Subject, len(m.Decls), kinds, m.Notes, m.Unestablished)
		}
	}
}

func TestLoad_StoresExpectedHistory(t *testing.T) {
	store := testutil.Must(ingest.Open(t.Context(), ingest.StoreOptions{Location: filepath.Join(t.TempDir(), "demo.db")}))(t)
	defer store.Close()
	for range 2 {
		testutil.RequireNoError(t, demo.Load(t.Context(), store))
	}
	request := query.RevisionsRequest{All: true}
	request.System, request.Rules = demo.System, query.RulesESS14.String()
	revisions := testutil.Must(query.NewReader(store).Revisions(t.Context(), request))(t).Items
	if len(revisions) != len(testutil.Must(demo.BuildCommits())(t)) || len(revisions) < 40 {
		t.Fatalf("%d revisions", len(revisions))
	}
	bySubject := map[string]query.Revision{}
	var branches []string
	for _, r := range revisions {
		bySubject[r.Subject], branches = r, append(branches, r.Branches...)
	}
	if diff := cmp.Diff([]string{"employer-passes", "main"}, slices.Sorted(slices.Values(branches))); diff != "" {
		t.Error(diff)
	}
	francs, revert := bySubject["Accept Swiss francs for the Basel launch"], bySubject[`Revert "Count money in minor units"`]
	for assertion, isTrue := range map[string]bool{
		"a currency reaches far":          francs.Step.Reached > 40 && francs.Step.Changes.Total == 1,
		"a removed variant breaks":        bySubject["Retire the tandems"].Step.Changes.Breaking == 1,
		"moving files changes nothing":    bySubject["Move conversions to their own file"].Step.Changes.Total == 0,
		"the revert undoes each change":   revert.Step.Changes.Total == bySubject["Count money in minor units"].Step.Changes.Total,
		"the merge has two parents":       len(bySubject["Merge reservations"].Parents) == 2,
		"a broken commit keeps its error": len(bySubject["Rank work orders by urgency"].Errors) > 0,
		"its child skips it":              bySubject["Declare the missing urgency type"].Base == bySubject["Retire the tandems"].ID,
	} {
		if !isTrue {
			t.Error("assertion failed:", assertion)
		}
	}
}
