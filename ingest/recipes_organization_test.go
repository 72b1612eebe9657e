package ingest_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"ripple/internal/demo"
	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

func TestRecipesAcrossSystems_MatchTheQueries(t *testing.T) {
	url, prefix := neo4jdev.URL(t), "test-"+rand.Text()[:8]+"-"
	s, run := loadDemoSystems(t, url, prefix), neo4jdev.NewCypherRunner(t, url)
	var names []string
	for _, name := range demo.Systems {
		names = append(names, prefix+name)
	}
	_, section, _ := strings.Cut(string(testutil.Must(os.ReadFile("../docs/neo4j.md"))(t)), "\n## Recipes across systems\n")
	section, _, _ = strings.Cut(section, "\n## ")
	recipes := strings.Split(section, "```cypher\n")[1:]

	compare := func(owners ...string) {
		window := query.OrganizationWindow{Since: "2026-03-01"}
		window.Owners, window.Paging = owners, noLimit
		parameters := map[string]any{"owner": nil, "rules": "strict", "since": window.Since, "term": "money"}
		if owners != nil {
			parameters["owner"] = owners[0]
		}
		expected := computeOrganizationRows(query.WithSystems(t.Context(), names), t, s.reader, names, window)
		testutil.RequireEqual(t, "the number of recipes", len(expected), len(recipes))
		for i, recipe := range recipes {
			statement, _, _ := strings.Cut(recipe, "```")
			actual := formatRows(run(statement, parameters), func(r *neo4j.Record) []any {
				// A merged change has the time of its merge in a recipe, and that of its commit in a query.
				columns := r.Values[:len(slices.DeleteFunc(slices.Clone(r.Keys), func(key string) bool { return key == "time" }))]
				return includeIf(slices.Contains(names, r.Values[0].(string)), columns...)
			})
			if testutil.RequireEqual(t, fmt.Sprintf("recipe %d for %q", i+1, owners), expected[i], actual); len(actual) == 0 {
				t.Errorf("recipe %d for %q has no row", i+1, owners)
			}
		}
	}
	compare()
	compare("payments")
	testutil.RequireNoError(t, s.Delete(t.Context(), s.system)) // the links of the other systems no longer resolve
	names = names[1:]
	compare()
}

// computeOrganizationRows returns the rows that each recipe across systems must return, from Ripple's own queries.
func computeOrganizationRows(ctx context.Context, t *testing.T, r *query.Reader, systems []string, window query.OrganizationWindow) [][]string {
	request := window.OrganizationRequest
	hits := testutil.Must(r.OrganizationSearch(ctx, query.OrganizationSearchRequest{OrganizationRequest: request}))(t).Items
	isInRecipe := func(system string, node *query.Node) bool {
		return request.Owners == nil || node != nil && slices.ContainsFunc(hits, func(h query.SystemSearchHit) bool {
			return h.System == system && h.Node == *node && h.Present
		})
	}
	var owned []string
	for _, system := range systems {
		owners := testutil.Must(r.Owners(query.WithSystems(ctx, []string{system}), query.OrganizationRequest{}))(t).Items
		owned = append(owned, formatRows(owners, func(o query.Owner) []any {
			return includeIf(request.Owners == nil || slices.Contains(request.Owners, o.Name), system, o.Name, o.Constructs)
		})...)
	}
	log := query.OrganizationChangeLogRequest{OrganizationWindow: window, Verdicts: []string{"breaking"}}
	return [][]string{
		formatRows(testutil.Must(r.SystemMap(ctx, request))(t).Items, func(s query.MappedSystem) []any {
			var dependencies, unresolved []string
			for _, link := range s.Links {
				if dependencies = append(dependencies, link.System); strings.HasPrefix(link.Status, "missing-") {
					unresolved = append(unresolved, link.To)
				}
			}
			return []any{s.System, s.Owners, s.Latest.ID, s.Size.Constructs, slices.Compact(dependencies), unresolved}
		}),
		slices.Sorted(slices.Values(owned)),
		formatRows(testutil.Must(r.OrganizationChangeLog(ctx, log))(t).Items, func(c query.SystemChange) []any {
			return includeIf(isInRecipe(c.System, c.Change.Node), c.System, c.Change.ID)
		}),
		formatRows(hits, func(h query.SystemSearchHit) []any {
			isConstruct := h.Node.Kind != "scenario" && h.Node.Kind != "artifact"
			return includeIf(isConstruct && h.Present && strings.Contains(strings.ToLower(h.Node.Name), "money"), h.System, h.Node.Kind, h.Node.Name)
		}),
		formatRows(testutil.Must(r.OrganizationHotSpots(ctx, query.OrganizationHotSpotsRequest{OrganizationWindow: window}))(t).Items, func(s query.SystemHotSpot) []any {
			return includeIf(isInRecipe(s.System, &s.Node), s.System, s.Node.Kind, s.Node.Name, s.Changes)
		}),
		formatRows(testutil.Must(r.OrganizationTrends(ctx, window))(t).Items, func(p query.SystemTrendPoint) []any {
			return []any{p.System, p.Revision.ID, p.Size.Constructs, p.Changes.Breaking}
		}),
	}
}
