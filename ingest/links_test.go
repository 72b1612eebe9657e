package ingest_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"golang.org/x/sync/errgroup"

	"ripple/ingest"
	"ripple/internal/demo"
	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

// linkedSystems are the systems a, b and c of one test. Their stored names start with prefix.
type linkedSystems struct {
	t       *testing.T
	prefix  string
	a, b, c testSystem
}

func newLinkedSystems(t *testing.T, location string) linkedSystems {
	prefix := "test-" + rand.Text()[:8] + "-"
	return linkedSystems{t, prefix, openSystem(t, location, prefix+"a"), openSystem(t, location, prefix+"b"), openSystem(t, location, prefix+"c")}
}

// The links of the systems form the cycle a <- b <- c <- a.
const (
	linksOfA = "dependencies: [{from: shop.goods.Spare, system: $c, to: shop.goods.Size}]"
	linksOfB = "mirrors: [{type: shop.goods.Size, system: $a, of: shop.goods.Size}]"
	linksOfC = "dependencies: [{from: shop.goods.Size, system: $b, to: shop.goods.Order}]"
)

// buildRevision returns a revision in which the outcome Order/placed emits an event that contains the enum Size.
// edits are pairs of old and new text.
func (l linkedSystems) buildRevision(s testSystem, links string, edits ...string) ingest.Revision {
	specification := strings.NewReplacer(edits...).Replace(`format: ess/22
system: shop
version: v1
domain: shop.goods
types:
  - {name: shop.goods.Size, kind: enum, variants: [Small, Large]}
  - {name: shop.goods.Spare, kind: enum, variants: [One, Two]}
events:
  - {name: shop.goods.Ordered, fields: [{name: size, type: shop.goods.Size}]}
errors:
  - {name: shop.goods.Declined, summary: Nothing was done.}
commands:
  - name: shop.goods.Order
    outcomes:
      - {name: placed, emits: [shop.goods.Ordered], payload: {shop.goods.Ordered: {size: {generated: true}}}}
`)
	project := fmt.Sprintf("systems:\n  - path: spec\n    owners: {\"*\": [team-%s]}\n    %s\n", strings.TrimPrefix(s.system, l.prefix), strings.ReplaceAll(links, "$", l.prefix))
	return ingest.Revision{Files: []ingest.File{{Path: "system.yaml", Data: []byte(specification)}}, Project: []byte(project), EntryPath: "spec"}
}

func (l linkedSystems) storeRevision(s testSystem, links string, edits ...string) {
	l.t.Helper()
	s.storeRevisions(l.t, l.buildRevision(s, links, edits...))
}

// shorten removes the prefixes of the system and construct names from lines.
func (l linkedSystems) shorten(lines []string) string {
	return strings.NewReplacer(l.prefix, "", "shop.goods.", "").Replace(strings.Join(lines, "\n"))
}

// describeImpact returns a line for each dependent system of the impact on a, and then the warnings.
func (l linkedSystems) describeImpact(whatIf ...string) string {
	l.t.Helper()
	summary := testutil.Must(l.a.reader.Impact(l.t.Context(), l.buildCause(whatIf...)))(l.t)
	var lines []string
	for _, system := range summary.Systems {
		lines = append(lines, fmt.Sprint(system.System, " ", system.Constructs, system.Scenarios, system.Owners))
	}
	return l.shorten(append(lines, summary.Warnings...))
}

func (l linkedSystems) buildCause(whatIf ...string) query.Cause {
	return query.Cause{Between: query.Between{InSystem: l.a.inSystem()}, WhatIf: whatIf}
}

func TestDependents_SQLite(t *testing.T) { testDependents(t, newStorePath(t)) }

func TestDependents_Neo4j(t *testing.T) { testDependents(t, neo4jdev.URL(t)) }

func testDependents(t *testing.T, location string) {
	l, ctx := newLinkedSystems(t, location), t.Context()
	l.storeRevision(l.c, linksOfC)
	l.storeRevision(l.a, linksOfA)
	l.storeRevision(l.b, linksOfB)
	const everySystem = "a 1 0 [team-a]\nb 3 1 [team-b]\nc 3 1 [team-c]"
	testutil.RequireEqual(t, "a what-if around the cycle", everySystem, l.describeImpact("Size"))
	testutil.RequireEqual(t, "a what-if that reaches no link", "", l.describeImpact("Spare"))

	request := query.DependentsRequest{Cause: l.buildCause("Size"), List: "constructs", Paging: query.Paging{Limit: 1}}
	page := testutil.Must(l.a.reader.Dependents(ctx, request))(t)
	testutil.RequireEqual(t, "the path back into a",
		"type Size <- [b] type Size <- event Ordered <- outcome Order/placed <- [c] type Size <- [a] type Spare", l.shorten([]string{page.Items[0].FormatPath()}))
	request.Cursor = page.Next
	page = testutil.Must(l.a.reader.Dependents(ctx, request))(t)
	testutil.RequireEqual(t, "the second page", "7 b type Size [team-b]", l.shorten([]string{fmt.Sprint(page.Total, " ", page.Items[0].System, " ", page.Items[0].Node.ID, " ", page.Items[0].Owners)}))

	limited := query.WithSystems(ctx, []string{l.a.system, l.c.system})
	summary := testutil.Must(l.a.reader.Impact(limited, l.buildCause("Size")))(t)
	testutil.RequireEqual(t, "the systems that are reached through a hidden one", 0, len(summary.Systems))

	l.storeRevision(l.a, linksOfA, "Large", "Large, Huge")
	testutil.RequireEqual(t, "a change", everySystem, l.describeImpact())
	l.storeRevision(l.a, linksOfA, "Large", "Large, Huge", "v1", "v2")
	testutil.RequireEqual(t, "a whole result", everySystem, l.describeImpact())
	page = testutil.Must(l.a.reader.Dependents(ctx, query.DependentsRequest{Cause: l.buildCause(), Dependent: l.b.system}))(t)
	if cause := page.Items[0].Cause; !strings.Contains(cause, "as a whole") {
		t.Errorf("the cause is %q, expected the reason of the whole result", cause)
	}

	invalid := l.buildRevision(l.b, "polcy: {}", "Two", "Three")
	invalid.Commit, invalid.Parent = strings.Repeat("a", 40), "HEAD" // only a commit is stored with an invalid ripple.yaml
	l.b.storeRevisions(t, invalid)
	testutil.RequireEqual(t, "after an invalid ripple.yaml", everySystem+"\nb: its latest ripple.yaml is invalid, so the last valid one is used", l.describeImpact("Size"))
	_, err := l.a.reader.Dependents(ctx, request)
	expectError(t, err, query.ErrBadRequest, "expired")

	l.storeRevision(l.b, "dependencies: [{from: shop.goods.Gone, system: $a, to: shop.goods.Size}, {from: shop.goods.Size, system: $a, to: shop.goods.Typo}]")
	testutil.RequireNoError(t, l.c.Delete(ctx, l.c.system))
	testutil.RequireEqual(t, "missing references", `b 0 0 [team-b]
a: Spare depends on Size of c, but the store lacks that system
b: Gone depends on Size of a, but the latest revision of b lacks Gone
b: Size depends on Typo of a, whose latest revision lacks that construct`, l.describeImpact("Size"))

	l.storeRevision(l.b, "dependencies: [{from: shop.goods.Spare, system: $a, to: shop.goods}]")
	l.storeRevision(l.a, "", "Declined", "Refused")
	testutil.RequireEqual(t, "a dependency on a domain", "b 1 0 [team-b]", l.describeImpact("Spare"))
}

func TestLinkRelationships_FollowEveryWrite(t *testing.T) {
	url := neo4jdev.URL(t)
	l, run, ctx := newLinkedSystems(t, url), neo4jdev.NewCypherRunner(t, url), t.Context()
	expectGraph := func(name string, expected ...string) {
		t.Helper()
		records := run(`MATCH (s:RippleSystem) WHERE s.name STARTS WITH $prefix
			CALL (s) {
				MATCH (s)-[:RIPPLE_DEPENDS_ON_SYSTEM]->(other) RETURN 'needs ' + other.name AS fact
				UNION ALL
				MATCH (from {generation: s.generation})-[:RIPPLE_MIRRORS]->(to)
				OPTIONAL MATCH (other:RippleSystem {generation: to.generation})
				OPTIONAL MATCH (owner:RippleOwner)-[:RIPPLE_OWNS]->(to)
				RETURN from.name + ' mirrors ' + to.name + ' of ' + other.name + ', owned by ' + owner.name AS fact
				UNION ALL
				MATCH (link:RippleLink {generation: s.generation}) WHERE link.missing IS NOT NULL RETURN 'lacks ' + link.missing AS fact
			}
			RETURN s.name, fact`, map[string]any{"prefix": l.prefix})
		rows := formatRows(records, func(r *neo4j.Record) []any { return r.Values })
		testutil.RequireEqual(t, name, strings.Join(expected, "\n"), strings.TrimSpace(l.shorten([]string{strings.Join(rows, "")})))
	}
	linked := []string{"b needs a", "b Size mirrors Size of a, owned by team-a"}
	l.storeRevision(l.b, linksOfB)
	expectGraph("before the original is stored", "b lacks system")
	l.storeRevision(l.a, "")
	expectGraph("once it is stored", linked...)
	for _, s := range []testSystem{l.a, l.b} {
		testutil.Must(s.Rebuild(ctx, s.system))(t)
		expectGraph("after a rebuild of "+s.system, linked...)
	}
	l.storeRevision(l.a, "", "goods.Size", "goods.Scale")
	expectGraph("after the original is renamed", "b lacks to", "b needs a")
	testutil.RequireNoError(t, l.a.Delete(ctx, l.a.system))
	expectGraph("after the original's system is deleted", "b lacks system")
	testutil.RequireNoError(t, l.b.Delete(ctx, l.b.system))

	var group errgroup.Group
	for s, links := range map[testSystem]string{l.a: "", l.b: linksOfB} {
		group.Go(func() error {
			_, err := s.Store(ctx, s.system, l.buildRevision(s, links))
			return err
		})
	}
	testutil.RequireNoError(t, group.Wait())
	expectGraph("after concurrent ingests", linked...)
	l.storeRevision(l.b, "", "Two", "Three")
	expectGraph("after the mirror is removed")
}

// loadDemoSystems stores the demo's systems under prefix, and returns pedal.
func loadDemoSystems(t *testing.T, location, prefix string) testSystem {
	var s testSystem
	for _, name := range slices.Backward(demo.Systems) {
		s = openSystem(t, location, prefix+name)
	}
	testutil.RequireNoError(t, demo.LoadWithPrefix(t.Context(), s.store, prefix))
	return s
}

// renderDemoWhatIf returns a what-if on Money in each of Ripple's formats, and then as the API's list.
func renderDemoWhatIf(t *testing.T, s testSystem) (outputs []string) {
	ctx := t.Context()
	testutil.RequireNoError(t, s.reader.Explore(ctx, query.AtRevision{InSystem: s.inSystem()}, func(explorer *query.Explorer) error {
		impact := testutil.Must(explorer.WhatIf(ctx, "pedal.common.Money"))(t)
		for _, format := range []query.Format{query.FormatText, query.FormatJSON, query.FormatMarkdown, query.FormatMermaid, query.FormatDot} {
			var out strings.Builder
			testutil.RequireNoError(t, impact.Write(ctx, &out, query.ImpactOutput{Format: format}))
			outputs = append(outputs, out.String())
		}
		return nil
	}))
	cause := query.Cause{Between: query.Between{InSystem: s.inSystem()}, WhatIf: []string{"pedal.common.Money"}}
	page := testutil.Must(s.reader.Dependents(ctx, query.DependentsRequest{Cause: cause, Paging: noLimit}))(t)
	return append(outputs, string(testutil.Must(json.Marshal(page))(t)))
}

func TestDemoWhatIf_ListsAnotherSystem(t *testing.T) {
	prefix := "test-" + rand.Text()[:8] + "-"
	expected := renderDemoWhatIf(t, loadDemoSystems(t, newStorePath(t), prefix))
	for index, output := range expected {
		substrings := []string{prefix + "ledger", "finance"}
		if isDiagram := index == 3 || index == 4; !isDiagram {
			substrings = append(substrings, "type ledger.common.Money", "command ledger.books.PostEntry", "scenario ledger.books.PostEntry/")
		}
		for _, substring := range substrings {
			if !strings.Contains(output, substring) || strings.Contains(output, "atlas") {
				t.Errorf("expected %q and no atlas in:\n%s", substring, output)
			}
		}
	}

	url := neo4jdev.URL(t)
	s := loadDemoSystems(t, url, prefix)
	testutil.RequireEqual(t, "the outputs from Neo4j", expected, renderDemoWhatIf(t, s))

	_, section, _ := strings.Cut(string(testutil.Must(os.ReadFile("../docs/neo4j.md"))(t)), "## Impact across systems")
	recipe, run := strings.Split(section, "```")[1][len("cypher"):], neo4jdev.NewCypherRunner(t, url)
	for _, name := range []string{"pedal.common.Money", "pedal.common.Coordinates"} {
		between := query.Between{InSystem: s.inSystem(), UnderRules: query.UnderRules{Rules: "ess-diff/14"}}
		request := query.DependentsRequest{Cause: query.Cause{Between: between, WhatIf: []string{name}}, List: "constructs", Paging: noLimit}
		rows := formatRows(testutil.Must(s.reader.Dependents(t.Context(), request))(t).Items, func(item query.DependentItem) []any {
			return []any{item.System, item.Node.Kind, item.Node.Name, item.Owners}
		})
		if len(rows) == 0 {
			t.Errorf("%s reaches no other system", name)
		}
		records := run(recipe, map[string]any{"system": s.system, "name": name})
		testutil.RequireEqual(t, "the recipe for "+name, rows, formatRows(records, func(r *neo4j.Record) []any { return r.Values }))
	}
}
