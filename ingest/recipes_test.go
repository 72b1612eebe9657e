package ingest_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"ripple/ingest"
	"ripple/internal/delta"
	"ripple/internal/demo"
	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

// recipeCase is one setting of the recipes' parameters.
type recipeCase struct {
	testSystem
	t                *testing.T
	ref, rules, name string
}

// formatRows returns the columns of each item as sorted lines. It omits an item whose columns are nil.
func formatRows[T any](items []T, columns func(T) []any) (rows []string) {
	for _, item := range items {
		if values := columns(item); values != nil {
			rows = append(rows, fmt.Sprintln(values...))
		}
	}
	slices.Sort(rows)
	return rows
}

func includeIf(condition bool, columns ...any) []any {
	if !condition {
		return nil
	}
	return columns
}

// computeExpectedRows returns the rows that the numbered recipe must return, from Ripple's own queries.
func (c recipeCase) computeExpectedRows(recipe int) []string {
	t, ctx, r := c.t, c.t.Context(), c.reader
	rules := query.UnderRules{Rules: c.rules}
	window, between := query.Window{InSystem: c.inSystem(), To: c.ref, UnderRules: rules}, query.Between{InSystem: c.inSystem(), To: c.ref, UnderRules: rules}
	revisions := testutil.Must(r.Revisions(ctx, query.RevisionsRequest{Window: window, Paging: noLimit}))(t).Items
	listOwed := func(list string, whatIf ...string) []query.OwedItem {
		request := query.OwedRequest{Cause: query.Cause{Between: between, WhatIf: whatIf}, Selection: query.Selection{List: list, Paging: noLimit}}
		return testutil.Must(r.Owed(ctx, request))(t).Items
	}
	listHotSpots := func(by string) []query.HotSpot {
		return testutil.Must(r.HotSpots(ctx, query.HotSpotsRequest{Window: window, By: by, Paging: noLimit}))(t).Items
	}
	switch recipe {
	case 1:
		return formatRows(revisions, func(r query.Revision) []any { return []any{r.ID, r.Author, r.Subject, r.Compiles} })
	case 2:
		changes := testutil.Must(r.Changes(ctx, query.ChangesRequest{Between: between, Paging: noLimit}))(t).Items
		return formatRows(changes, func(c query.JudgedChange) []any { return []any{c.ID, c.Callers, c.Readers, c.History} })
	case 3:
		revisions = slices.DeleteFunc(revisions, func(r query.Revision) bool { return r.Step == nil })
		return formatRows(revisions, func(r query.Revision) []any {
			return includeIf(r.Step.Changes.Breaking > 0, r.ID, r.Step.Changes.Breaking)
		})
	case 4:
		log := testutil.Must(r.ChangeLog(ctx, query.ChangeLogRequest{Window: window, Paging: noLimit}))(t).Items
		return formatRows(log, func(l query.LoggedChange) []any {
			return includeIf(l.Change.Node != nil && l.Change.Node.Name == c.name, l.Change.ID, l.Revision.ID, l.Revision.Author)
		})
	case 5:
		return formatRows(listHotSpots("changes"), func(s query.HotSpot) []any { return []any{s.Node.Name, s.Changes, s.Revisions} })
	case 6:
		return formatRows(listOwed("constructs", c.name), func(o query.OwedItem) []any { return []any{o.Node.Kind, o.Node.Name, o.Distance} })
	case 7:
		return formatRows(listOwed("constructs"), func(o query.OwedItem) []any { return includeIf(o.Node.Kind == "component", o.Node.Name) })
	case 8:
		return formatRows(listOwed("artifacts"), func(o query.OwedItem) []any { return []any{o.Node.Name} })
	case 9, 12:
		return formatRows(listHotSpots("scenarios"), func(s query.HotSpot) []any { return []any{s.Node.Name, s.Revisions} })
	case 11:
		return formatRows(listOwed("constructs"), func(o query.OwedItem) []any { return []any{o.Node.Kind, o.Node.Name} })
	default:
		return formatRows(revisions, func(r query.Revision) []any {
			return includeIf(r.Compiles, r.ID, r.Size.Constructs, r.Size.Scenarios, r.Size.Artifacts)
		})
	}
}

func testRecipes(t *testing.T, location string) {
	_, section, _ := strings.Cut(string(testutil.Must(os.ReadFile("../docs/neo4j.md"))(t)), "\n## Recipes\n")
	section, _, _ = strings.Cut(section, "\n## ")
	page := strings.Split(section, "```cypher\n")[1:]
	testutil.RequireEqual(t, "the number of recipes", 12, len(page))
	s, run := newSystem(t, location), neo4jdev.NewCypherRunner(t, location)
	testutil.RequireNoError(t, demo.LoadAs(t.Context(), s.store, s.system))
	compared := make([]int, len(page))
	compare := func(c recipeCase, recipes ...int) {
		for _, recipe := range recipes {
			statement, _, _ := strings.Cut(page[recipe-1], "```")
			records := run(statement, map[string]any{"system": s.system, "ref": c.ref, "rules": c.rules, "name": c.name})
			testutil.RequireEqual(t, fmt.Sprintf("recipe %d at %s under %s for %s", recipe, c.ref, c.rules, c.name),
				c.computeExpectedRows(recipe), formatRows(records, func(r *neo4j.Record) []any { return r.Values }))
			compared[recipe-1] += len(records)
		}
	}
	for _, rules := range testutil.Sample(delta.AllRules()) {
		for _, ref := range []string{"main", "v2.0.0"} {
			c := recipeCase{s, t, ref, rules.String(), "pedal.common.Currency"}
			if compare(c, 1, 2, 3, 4, 5, 8, 10); rules == delta.Strict {
				compare(c, 11, 12)
			} else {
				compare(c, 6, 7, 9)
			}
		}
	}
	// Whole results and merges have rules of their own.
	var wholeCount, mergedCount int
	commits := testutil.Must(demo.BuildCommits())(t)
	for _, r := range testutil.Must(s.reader.Revisions(t.Context(), query.RevisionsRequest{Window: query.Window{InSystem: s.inSystem()}, Paging: noLimit}))(t).Items {
		if r.Step == nil || r.Step.Artifacts.Whole == "" && len(r.Parents) == 1 {
			continue
		}
		demoCommit := commits[slices.IndexFunc(commits, func(c demo.Commit) bool { return c.ID == r.ID })]
		s.storeRevisions(t, ingest.Revision{Files: demoCommit.Files, Commit: r.ID, Labels: []string{"here"}})
		compare(recipeCase{s, t, "here", "strict", ""}, 8, 11)
		c := recipeCase{s, t, "here", "ess-diff/14", ""}
		if compare(c, 2, 7, 8); len(r.Parents) == 1 {
			wholeCount++
			continue
		}
		for _, change := range testutil.Must(s.reader.Changes(t.Context(), query.ChangesRequest{Between: query.Between{InSystem: s.inSystem(), To: r.ID}}))(t).Items {
			c.name = change.Subject
			compare(c, 4)
			mergedCount++
		}
	}
	if wholeCount == 0 || mergedCount == 0 || slices.Contains(compared, 0) {
		t.Errorf("too little was compared: %d whole results, %d merged changes, and rows by recipe %v", wholeCount, mergedCount, compared)
	}
}
