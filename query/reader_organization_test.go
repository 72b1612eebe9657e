package query_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"

	"ripple/ingest"
	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/internal/store"
	"ripple/query"
)

func TestOrganization_SQLite(t *testing.T) { testOrganization(t, openSQLite(t)) }

func TestOrganization_Neo4j(t *testing.T) { testOrganization(t, openStore(t, neo4jdev.URL(t))) }

// organization is several stored systems. ctx limits a Reader to them, because tests may share a Neo4j server.
type organization struct {
	*query.Reader
	ctx   context.Context
	store ingest.Store
	names []string
}

// storeOrganization stores a random history for each of entries, which continue a system's entry in ripple.yaml.
// In an entry, $0 is the name of the first system.
func storeOrganization(tb testing.TB, st ingest.Store, historyLength int, entries ...string) organization {
	tb.Helper()
	o, prefix := organization{Reader: query.NewReader(st), store: st}, "test-"+strings.ToLower(rand.Text())
	for i, entry := range entries {
		name, history := fmt.Sprintf("%s-%02d", prefix, i), generateHistory(uint64(i), historyLength)
		o.names = append(o.names, name)
		tb.Cleanup(func() { testutil.RequireNoError(tb, ingest.New(st).Delete(context.Background(), name)) })
		var revisions []ingest.Revision
		for _, c := range history.commits {
			revision := c.toRevision()
			if c == history.main {
				revision.Branches = []string{"main"}
			}
			revision.EntryPath, revision.Project = "spec", []byte("systems:\n- path: spec\n  "+strings.ReplaceAll(entry, "$0", o.names[0]))
			revisions = append(revisions, revision)
		}
		testutil.Must(ingest.New(st).Store(tb.Context(), name, revisions...))(tb)
	}
	o.ctx = query.WithSystems(tb.Context(), o.names)
	return o
}

const (
	twoOwners   = `owners: {"*": [platform], "shop.sales.*": [sales]}`
	linkEntries = `owners: {"shop.core.*": [sales, web]}
  dependencies:
  - {from: shop.core.Open, system: $0, to: shop.sales.Opened}
  - {from: shop.core.Open, system: absent, to: absent.a.B}
  - {from: shop.core.Open, system: $0, to: shop.sales.Absent}
  - {from: shop.core.Absent, system: $0, to: shop.sales.Opened}
  mirrors:
  - {type: shop.core.CaseId, system: $0, of: shop.sales.CaseId}
  - {type: shop.core.Size, system: $0, of: shop.sales.CaseId}
  - {type: shop.core.Size, system: $0, of: shop.sales.Opened}`
)

var allSystems = query.OrganizationRequest{Paging: allPages}

func testOrganization(t *testing.T, st ingest.Store) {
	o := storeOrganization(t, st, 24, twoOwners, linkEntries, "")
	t.Run("each list is the union of the systems' lists", o.testUnions)
	t.Run("map", o.testMap)
	t.Run("invalid parameters", o.testInvalidParameters)
	t.Run("unreadable system", o.testUnreadableSystem)
	t.Run("round trips", o.testRoundTrips)
	t.Run("pending counts", o.testPendingCounts)
}

// findExpectedOwners returns the owners that twoOwners and linkEntries give to node, which is nil for an entire system.
func findExpectedOwners(systemIndex int, node *query.Node) []string {
	if node == nil || node.Kind == "artifact" {
		return [][]string{{"platform", "sales"}, {"sales", "web"}, {}}[systemIndex]
	}
	switch {
	case systemIndex == 0 && strings.HasPrefix(node.Name, "shop.sales."):
		return []string{"sales"}
	case systemIndex == 0:
		return []string{"platform"}
	case systemIndex == 1 && strings.HasPrefix(node.Name, "shop.core."):
		return []string{"sales", "web"}
	}
	return []string{}
}

// checkUnion requires that listAll returns exactly the items of listOne for each system, in their order, with and
// without an owner filter, and the same in pages. It returns the unfiltered items.
func checkUnion[Item, SystemItem query.Row](
	t *testing.T, o organization, getNode func(Item) *query.Node, split func(SystemItem) (query.Ownership, Item),
	listOne func(query.InSystem) (query.Page[Item], error), listAll func(query.OrganizationRequest) (query.Page[SystemItem], error),
) (items []SystemItem) {
	t.Helper()
	type ownedItem struct {
		Owners []string
		Item   Item
	}
	for _, owners := range [][]string{{"sales"}, {"platform", "web"}, nil} {
		request := query.OrganizationRequest{OwnerFilter: query.OwnerFilter{Owners: owners}, Paging: allPages}
		items = testutil.Must(listAll(request))(t).Items
		expected, actual := map[string][]ownedItem{}, map[string][]ownedItem{}
		for i, name := range o.names {
			for _, item := range testutil.Must(listOne(query.InSystem{System: name}))(t).Items {
				itemOwners := findExpectedOwners(i, getNode(item))
				if owners == nil || slices.ContainsFunc(itemOwners, func(owner string) bool { return slices.Contains(owners, owner) }) {
					expected[name] = append(expected[name], ownedItem{itemOwners, item})
				}
			}
		}
		for _, systemItem := range items {
			ownership, item := split(systemItem)
			actual[ownership.System] = append(actual[ownership.System], ownedItem{ownership.Owners, item})
		}
		if len(expected) == 0 {
			t.Fatalf("the owners %q have no item to compare", owners)
		}
		testutil.RequireEqual(t, fmt.Sprintf("the items of the owners %q", owners), expected, actual)

		var paged []SystemItem
		for request.Limit = len(items)/3 + 1; len(paged) == 0 || request.Cursor != ""; {
			page := testutil.Must(listAll(request))(t)
			testutil.RequireEqual(t, "total", len(items), page.Total)
			paged, request.Cursor = append(paged, page.Items...), page.Next
		}
		testutil.RequireEqual(t, "the pages", items, paged)
	}
	return items
}

func (o organization) testUnions(t *testing.T) {
	for _, limits := range []query.OrganizationWindow{{}, {Since: "2026-01-03", Last: 8, UnderRules: essRules}} {
		newWindow := func(system query.InSystem) query.Window {
			return query.Window{InSystem: system, Since: limits.Since, Last: limits.Last, UnderRules: limits.UnderRules}
		}
		newOrganizationWindow := func(request query.OrganizationRequest) query.OrganizationWindow {
			limits.OrganizationRequest = request
			return limits
		}
		for _, verdicts := range [][]string{nil, {"breaking", "unknown"}} {
			checkUnion(t, o, func(c query.LoggedChange) *query.Node { return c.Change.Node },
				func(c query.SystemChange) (query.Ownership, query.LoggedChange) { return c.Ownership, c.LoggedChange },
				func(system query.InSystem) (query.Page[query.LoggedChange], error) {
					return o.ChangeLog(o.ctx, query.ChangeLogRequest{Window: newWindow(system), Verdicts: verdicts, Paging: allPages})
				},
				func(r query.OrganizationRequest) (query.Page[query.SystemChange], error) {
					return o.OrganizationChangeLog(o.ctx, query.OrganizationChangeLogRequest{OrganizationWindow: newOrganizationWindow(r), Verdicts: verdicts})
				})
		}
		for _, by := range []string{"changes", "reach", "scenarios", "artifacts"} {
			spots := checkUnion(t, o, func(s query.HotSpot) *query.Node { return &s.Node },
				func(s query.SystemHotSpot) (query.Ownership, query.HotSpot) { return s.Ownership, s.HotSpot },
				func(system query.InSystem) (query.Page[query.HotSpot], error) {
					return o.HotSpots(o.ctx, query.HotSpotsRequest{Window: newWindow(system), By: by, Paging: allPages})
				},
				func(r query.OrganizationRequest) (query.Page[query.SystemHotSpot], error) {
					return o.OrganizationHotSpots(o.ctx, query.OrganizationHotSpotsRequest{OrganizationWindow: newOrganizationWindow(r), By: by})
				})
			testutil.RequireEqual(t, "sorted by "+by, true, slices.IsSortedFunc(spots, func(a, b query.SystemHotSpot) int { return b.Score - a.Score }))
		}
		points := checkUnion(t, o, func(query.TrendPoint) *query.Node { return nil },
			func(p query.SystemTrendPoint) (query.Ownership, query.TrendPoint) { return p.Ownership, p.TrendPoint },
			func(system query.InSystem) (query.Page[query.TrendPoint], error) {
				return o.Trends(o.ctx, query.TrendsRequest{Window: newWindow(system)})
			},
			func(r query.OrganizationRequest) (query.Page[query.SystemTrendPoint], error) {
				return o.OrganizationTrends(o.ctx, newOrganizationWindow(r))
			})
		testutil.RequireEqual(t, "oldest first, then by system", true, slices.IsSortedFunc(points, func(a, b query.SystemTrendPoint) int {
			return cmp.Or(a.Revision.Time.Compare(b.Revision.Time), strings.Compare(a.System, b.System))
		}))
	}
	// Only a merged change has a time other than that of its position in the log.
	newest := testutil.Must(o.OrganizationChangeLog(o.ctx, query.OrganizationChangeLogRequest{OrganizationWindow: query.OrganizationWindow{Last: 2}}))(t).Items
	testutil.RequireEqual(t, "the newest change is first", newest[0], slices.MaxFunc(newest, func(a, b query.SystemChange) int {
		return a.Revision.Time.Compare(b.Revision.Time)
	}))

	hits := checkUnion(t, o, func(h query.SearchHit) *query.Node { return &h.Node },
		func(h query.SystemSearchHit) (query.Ownership, query.SearchHit) { return h.Ownership, h.SearchHit },
		func(system query.InSystem) (query.Page[query.SearchHit], error) {
			return o.Search(o.ctx, query.SearchRequest{AtRevision: query.AtRevision{InSystem: system}, Text: "case", Paging: allPages})
		},
		func(r query.OrganizationRequest) (query.Page[query.SystemSearchHit], error) {
			return o.OrganizationSearch(o.ctx, query.OrganizationSearchRequest{Text: "case", OrganizationRequest: r})
		})
	isExact := func(h query.SystemSearchHit) bool {
		return strings.HasSuffix(h.Node.Name, ".Case") && h.Node.Kind == "entity"
	}
	firstInexact := slices.IndexFunc(hits, func(h query.SystemSearchHit) bool { return !isExact(h) })
	if firstInexact < 2*len(o.names) || slices.ContainsFunc(hits[firstInexact:], isExact) {
		t.Errorf("the exact matches are not first: %v", hits)
	}
}

func listLinkStatuses(system query.MappedSystem) (statuses []string) {
	for _, link := range system.Links {
		statuses = append(statuses, link.Status)
	}
	return statuses
}

func (o organization) testMap(t *testing.T) {
	systems := testutil.Must(o.SystemMap(o.ctx, allSystems))(t).Items
	testutil.RequireEqual(t, "the number of systems", len(o.names), len(systems))
	constructCounts := map[string]int{}
	for i, actual := range systems {
		inSystem := query.InSystem{System: o.names[i]}
		system := testutil.Must(o.System(o.ctx, inSystem))(t)
		testutil.RequireEqual(t, "system", query.MappedSystem{
			Ownership: query.Ownership{System: system.Name, Owners: findExpectedOwners(i, nil)}, Revisions: system.Revisions, Latest: system.Latest,
			Size: system.Size, Drift: []int{0, 1, 0}[i], Dependents: [][]string{{o.names[1]}, nil, nil}[i],
		}, actual, cmpopts.IgnoreFields(actual, "Links"))
		for _, hit := range testutil.Must(o.Search(o.ctx, query.SearchRequest{AtRevision: query.AtRevision{InSystem: inSystem}, Paging: allPages}))(t).Items {
			for _, owner := range findExpectedOwners(i, &hit.Node) {
				if hit.Present && hit.Node.Kind != "scenario" && hit.Node.Kind != "artifact" {
					constructCounts[owner]++
				}
			}
		}
	}
	testutil.RequireEqual(t, "link statuses",
		[]string{"missing-system", "missing-to", "resolved", "drifted", "missing-from", "resolved", "missing-to"}, listLinkStatuses(systems[1]))
	testutil.RequireEqual(t, "owners", []query.Owner{
		{Name: "platform", Systems: o.names[:1], Constructs: constructCounts["platform"]},
		{Name: "sales", Systems: o.names[:2], Constructs: constructCounts["sales"]},
		{Name: "web", Systems: o.names[1:2], Constructs: constructCounts["web"]},
	}, testutil.Must(o.Owners(o.ctx, allSystems))(t).Items)

	request := query.OrganizationRequest{OwnerFilter: query.OwnerFilter{Owners: []string{"web"}}}
	testutil.RequireEqual(t, "the map of one owner", systems[1:2], testutil.Must(o.SystemMap(o.ctx, request))(t).Items)
	hidden := testutil.Must(o.SystemMap(query.WithSystems(o.ctx, o.names[1:2]), allSystems))(t).Items
	testutil.RequireEqual(t, "links to a hidden system", slices.Repeat([]string{"missing-system"}, 7), listLinkStatuses(hidden[0]))
}

func (o organization) testInvalidParameters(t *testing.T) {
	for _, request := range []query.OrganizationChangeLogRequest{
		{Verdicts: []string{"bad"}},
		{OrganizationWindow: query.OrganizationWindow{Since: "May"}},
		{OrganizationWindow: query.OrganizationWindow{Last: -1}},
		{OrganizationWindow: query.OrganizationWindow{UnderRules: query.UnderRules{Rules: "bad"}}},
		{OrganizationWindow: query.OrganizationWindow{OrganizationRequest: query.OrganizationRequest{Paging: query.Paging{Cursor: "bad"}}}},
	} {
		if _, err := o.OrganizationChangeLog(o.ctx, request); !errors.Is(err, query.ErrBadRequest) {
			t.Errorf("%+v: expected ErrBadRequest, got %v", request, err)
		}
	}
	_, err := o.SystemMap(o.ctx, query.OrganizationRequest{OwnerFilter: query.OwnerFilter{Owners: []string{"sale"}}})
	if !errors.Is(err, query.ErrNotFound) || !strings.Contains(err.Error(), "sales") {
		t.Errorf("a misspelled owner: expected ErrNotFound with a suggestion, got %v", err)
	}
}

// instrumentedStore counts the calls that a Reader makes, and fails to read the log of failingSystem.
type instrumentedStore struct {
	ingest.Store
	failingSystem string
	failure       error
	callCount     atomic.Int64
}

func (s *instrumentedStore) ListHeads(ctx context.Context, systems ...string) ([]store.Head, error) {
	s.callCount.Add(1)
	return s.Store.ListHeads(ctx, systems...)
}

func (s *instrumentedStore) ReadBatches(ctx context.Context, h store.Head, afterLSN int64) ([]store.Batch, error) {
	if s.callCount.Add(1); h.System == s.failingSystem {
		return nil, s.failure
	}
	return s.Store.ReadBatches(ctx, h, afterLSN)
}

func (o organization) testUnreadableSystem(t *testing.T) {
	failing := &instrumentedStore{Store: o.store, failingSystem: o.names[0], failure: errors.New("secret path")}
	reader, window := query.NewReader(failing), query.OrganizationWindow{OrganizationRequest: allSystems}
	expected := testutil.Must(o.OrganizationTrends(query.WithSystems(o.ctx, o.names[1:]), window))(t)
	expected.Unreadable = []query.UnreadableSystem{{System: o.names[0], Reason: "the stored data cannot be read: query this system alone for the cause"}}
	testutil.RequireEqual(t, "trends", expected, testutil.Must(reader.OrganizationTrends(o.ctx, window))(t))

	systems := testutil.Must(reader.SystemMap(o.ctx, allSystems))(t)
	testutil.RequireEqual(t, "link status", "unreadable-system", systems.Items[0].Links[1].Status)
	for _, result := range []query.Tabular{systems, expected, testutil.Must(reader.Owners(o.ctx, allSystems))(t)} {
		var csv strings.Builder
		testutil.RequireNoError(t, result.Table().WriteCSV(&csv))
		lines := strings.Split(strings.TrimSpace(csv.String()), "\n")
		values := strings.FieldsFunc(lines[len(lines)-1], func(c rune) bool { return c == ',' })
		testutil.RequireEqual(t, "the last row", []string{o.names[0], expected.Unreadable[0].Reason}, values)
	}

	failing.failure = query.ErrUnavailable
	if _, err := reader.SystemMap(o.ctx, allSystems); !errors.Is(err, query.ErrUnavailable) {
		t.Errorf("expected ErrUnavailable, got %v", err)
	}
}

func (o organization) testRoundTrips(t *testing.T) {
	counting := &instrumentedStore{Store: o.store}
	reader := query.NewReader(counting)
	for name, run := range listHomePageQueries(o.ctx, reader) {
		testutil.RequireNoError(t, run())
		counting.callCount.Store(0)
		testutil.RequireNoError(t, run())
		testutil.RequireEqual(t, "the round trips of "+name, 2, counting.callCount.Load())
	}
}

func (o organization) testPendingCounts(t *testing.T) {
	firstPage := testutil.Must(o.PendingCounts(o.ctx, query.OrganizationRequest{Paging: query.Paging{Limit: 1}}))(t)
	stored, parent := storedSystem{o.Reader, query.InSystem{System: o.names[0]}, o.names[0]}, generateHistory(0, 24).main.parents[0]
	revision := testutil.Must(o.Revision(o.ctx, query.RevisionRequest{AtRevision: stored.revision(parent.getID())}))(t)
	var ids []string
	for _, item := range stored.listPending(t, parent.getID()) {
		ids = append(ids, item.ID)
	}
	attached := parent.toRevision()
	for implementation, outcomes := range map[string]map[string][]string{
		"go 1.0": {"failed": ids[:1]}, "go 1.1": {"passed": ids[2:]}, "rust 1.0": {"passed": ids},
	} {
		attached.Reports = append(attached.Reports, reportFixture{SpecDigest: revision.Digest, Implementation: implementation}.buildReport(t, outcomes))
	}
	attached.EntryPath, attached.Project = "spec", []byte("systems:\n- path: spec\n  "+twoOwners)
	testutil.Must(ingest.New(o.store).Store(o.ctx, stored.name, attached))(t)
	if _, err := o.PendingCounts(o.ctx, query.OrganizationRequest{Paging: query.Paging{Cursor: firstPage.Next}}); !errors.Is(err, query.ErrBadRequest) {
		t.Errorf("a cursor from before a write: expected ErrBadRequest, got %v", err)
	}

	for _, owners := range [][]string{nil, {"sales"}} {
		var rows []string
		counts := testutil.Must(o.PendingCounts(o.ctx, query.OrganizationRequest{OwnerFilter: query.OwnerFilter{Owners: owners}}))(t).Items
		for _, count := range counts {
			systemIndex := slices.Index(o.names, count.System)
			rows = append(rows, fmt.Sprint(systemIndex, count.Implementation))
			expected := query.PendingCount{Ownership: count.Ownership, Implementation: count.Implementation, Revision: count.Revision}
			request := query.PendingRequest{Implementation: count.Implementation, OmitPaths: true, Paging: allPages}
			request.System = count.System
			for _, item := range testutil.Must(o.Pending(o.ctx, request))(t).Items {
				if owners == nil || slices.Contains(findExpectedOwners(systemIndex, &query.Node{Name: item.ID}), "sales") {
					expected.Pending++
					*map[string]*int{"never-run": &expected.NeverRun, "failed": &expected.NotPassed, "selected": &expected.Changed, "revised": &expected.Changed}[item.Status]++
				}
			}
			testutil.RequireEqual(t, "counts", expected, count)
		}
		if owners == nil && min(counts[0].NeverRun, counts[0].NotPassed, counts[0].Changed) == 0 {
			t.Errorf("the fixture lacks a status: %+v", counts[0])
		}
		testutil.RequireEqual(t, "rows", []string{"0go", "0rust", "1", "2"}[:4-len(owners)], rows)
	}
}

// listHomePageQueries returns the first page of each query across systems, by name.
func listHomePageQueries(ctx context.Context, r *query.Reader) map[string]func() error {
	byOwner := query.OrganizationRequest{OwnerFilter: query.OwnerFilter{Owners: []string{"sales"}}}
	window := query.OrganizationWindow{OrganizationRequest: byOwner}
	return map[string]func() error{
		"map":      bindQuery(ctx, r.SystemMap, query.OrganizationRequest{}),
		"owners":   bindQuery(ctx, r.Owners, query.OrganizationRequest{}),
		"pending":  bindQuery(ctx, r.PendingCounts, byOwner),
		"log":      bindQuery(ctx, r.OrganizationChangeLog, query.OrganizationChangeLogRequest{OrganizationWindow: window, Verdicts: []string{"breaking"}}),
		"hotspots": bindQuery(ctx, r.OrganizationHotSpots, query.OrganizationHotSpotsRequest{OrganizationWindow: window}),
		"trends":   bindQuery(ctx, r.OrganizationTrends, window),
		"search":   bindQuery(ctx, r.OrganizationSearch, query.OrganizationSearchRequest{Text: "case"}),
	}
}

// bindQuery returns a function that runs request, and fails unless the result has items and covers every system.
func bindQuery[Request any, Item query.Row](ctx context.Context, run func(context.Context, Request) (query.Page[Item], error), request Request) func() error {
	return func() error {
		page, err := run(ctx, request)
		if err == nil && (page.Total == 0 || len(page.Unreadable) > 0) {
			err = fmt.Errorf("%d items, and the unreadable systems %v", page.Total, page.Unreadable)
		}
		return err
	}
}

// BenchmarkOrganization measures each query over 50 systems, with loaded replicas. The histories in Neo4j are
// shorter, because storing them is slow and a query reads only their heads from the database.
func BenchmarkOrganization(b *testing.B) {
	for _, kind := range []string{"sqlite", "neo4j"} {
		b.Run(kind, func(b *testing.B) {
			location, historyLength := filepath.Join(b.TempDir(), "ripple.db"), 100
			if kind == "neo4j" {
				location, historyLength = neo4jdev.URL(b), 10
			}
			st := testutil.Must(ingest.Open(b.Context(), ingest.StoreOptions{Location: location}))(b)
			b.Cleanup(func() { _ = st.Close() })
			o := storeOrganization(b, st, historyLength, append([]string{twoOwners}, slices.Repeat([]string{linkEntries}, 49)...)...)
			queries := listHomePageQueries(o.ctx, o.Reader)
			for _, name := range slices.Sorted(maps.Keys(queries)) {
				testutil.RequireNoError(b, queries[name]())
				b.Run(name, func(b *testing.B) {
					var durations []time.Duration
					for b.Loop() {
						start := time.Now()
						testutil.RequireNoError(b, queries[name]())
						durations = append(durations, time.Since(start))
					}
					slices.Sort(durations)
					b.ReportMetric(durations[len(durations)*95/100].Seconds()*1e3, "p95-ms")
				})
			}
		})
	}
}
