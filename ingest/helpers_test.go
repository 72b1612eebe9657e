package ingest_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"ripple/ingest"
	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

var noLimit = query.Paging{Limit: query.NoLimit}

func expectError(t *testing.T, err, kind error, substring string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), substring) {
		t.Errorf("got %v, expected %q in an error that is %q", err, substring, kind)
	}
}

// testSystem is a system that belongs to one test, with an ingester and a reader of its store.
type testSystem struct {
	*ingest.Ingester
	store            ingest.Store
	reader           *query.Reader
	location, system string
}

func newStorePath(t testing.TB) string { return filepath.Join(t.TempDir(), "store.db") }

// copyStoreFile copies the SQLite file at path, which must be closed, and returns the copy's path.
func copyStoreFile(t testing.TB, path string) string {
	copied := newStorePath(t)
	testutil.WriteFile(t, copied, testutil.Must(os.ReadFile(path))(t))
	return copied
}

func newSQLiteSystem(t testing.TB) testSystem { return newSystem(t, newStorePath(t)) }

func newSystem(t testing.TB, location string) testSystem {
	t.Helper()
	return openSystem(t, location, "test-"+rand.Text()[:8])
}

func openSystem(t testing.TB, location, system string) testSystem {
	t.Helper()
	store := testutil.Must(ingest.Open(t.Context(), ingest.StoreOptions{Location: location}))(t)
	s := testSystem{ingest.New(store), store, query.NewReader(store), location, system}
	t.Cleanup(func() {
		if err := s.Delete(context.WithoutCancel(t.Context()), system); err != nil && !errors.Is(err, ingest.ErrNotFound) {
			t.Error(err)
		}
		store.Close()
	})
	return s
}

func (s testSystem) inSystem() query.InSystem { return query.InSystem{System: s.system} }

func (s testSystem) storeRevisions(t *testing.T, revisions ...ingest.Revision) ingest.Result {
	t.Helper()
	return testutil.Must(s.Store(t.Context(), s.system, revisions...))(t)
}

func (s testSystem) ingestHistory(t *testing.T, path string) ingest.Result {
	t.Helper()
	return testutil.Must(s.History(t.Context(), ingest.HistoryRequest{Path: path, System: s.system}))(t)
}

// describeChain lists the first-parent chain of revision to, newest first: each subject, followed by
// "+N" for its number of changes or "!" if it does not compile.
func (s testSystem) describeChain(t *testing.T, to string) (describeChain []string) {
	t.Helper()
	request := query.RevisionsRequest{Window: query.Window{InSystem: s.inSystem(), To: to}, Paging: noLimit}
	for _, r := range testutil.Must(s.reader.Revisions(t.Context(), request))(t).Items {
		switch {
		case !r.Compiles:
			r.Subject += " !"
		case r.Step != nil:
			r.Subject += fmt.Sprint(" +", r.Step.Changes.Total)
		}
		describeChain = append(describeChain, r.Subject)
	}
	return describeChain
}

// runQueries runs the main queries on the default branch under each rule set, and returns their JSON,
// which does not depend on the store's kind or the system's name.
func (s testSystem) runQueries(t *testing.T) (lines []string) {
	t.Helper()
	addResult := func(result any, err error) {
		t.Helper()
		testutil.RequireNoError(t, err)
		lines = append(lines, strings.SplitAfter(string(testutil.Must(json.Marshal(result))(t)), "},{")...)
	}
	ctx, r := t.Context(), s.reader
	addResult(r.Refs(ctx, s.inSystem()))
	for _, rules := range testutil.Sample(delta.AllRules()) {
		window := query.Window{InSystem: s.inSystem(), UnderRules: query.UnderRules{Rules: rules.String()}}
		revisions, err := r.Revisions(ctx, query.RevisionsRequest{Window: window, Paging: noLimit})
		addResult(revisions, err)
		addResult(r.ChangeLog(ctx, query.ChangeLogRequest{Window: window, Paging: noLimit}))
		addResult(r.Cumulative(ctx, query.CumulativeRequest{Window: window, Selection: query.Selection{Paging: noLimit}}))
		addResult(r.Coupling(ctx, query.CouplingRequest{Window: window, Paging: noLimit}))
		for _, from := range []string{"", revisions.Items[len(revisions.Items)-1].ID} {
			between := query.Between{InSystem: s.inSystem(), From: from, UnderRules: window.UnderRules}
			addResult(r.Changes(ctx, query.ChangesRequest{Between: between, Paging: noLimit}))
			addResult(r.Owed(ctx, query.OwedRequest{Cause: query.Cause{Between: between}, Selection: query.Selection{Paging: noLimit}}))
		}
	}
	return lines
}

// buildShopFiles returns a specification with one enum that has a variant for each letter, so each letter is one change.
func buildShopFiles(variants string) []ingest.File {
	return []ingest.File{
		{Path: "system.yaml", Data: []byte("format: ess/1\nsystem: shop\nversion: v1\ndomains: [shop.goods]\n")},
		{Path: "goods.yaml", Data: fmt.Appendf(nil,
			"domain: shop.goods\ntypes:\n  - name: shop.goods.Size\n    kind: enum\n    variants: [%s]\n", strings.Join(strings.Split(variants, ""), ", "))},
	}
}

// invalidVariants makes buildShopFiles return files that do not compile.
const invalidVariants = "A["

func joinSorted(items []string) string {
	return strings.Join(slices.Sorted(slices.Values(items)), ", ")
}

func (s testSystem) listSystemNames(t *testing.T) []string {
	t.Helper()
	names := []string{}
	for _, system := range testutil.Must(s.Status(t.Context()))(t).Systems {
		names = append(names, system.Name)
	}
	return names
}
