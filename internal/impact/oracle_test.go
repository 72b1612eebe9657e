package impact_test

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/analysis"
	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
	"ripple/internal/impact"
)

// oracleCase is an edit with the result recorded from an early version of ESS.
type oracleCase struct {
	Name      string                    `json:"name"`
	Base      string                    `json:"base"`
	Suite     string                    `json:"suite"`
	Files     map[string]string         `json:"files"`
	Changes   []struct{ ID string }     `json:"changes"`
	Reached   map[string]map[string]int `json:"reached"`
	Scenarios jsontext.Value            `json:"scenarios"`
	Artifacts jsontext.Value            `json:"artifacts"`
}

func readOracleCases(t *testing.T) []oracleCase {
	t.Helper()
	var cases []oracleCase
	for line := range bytes.Lines(testutil.ValueOrPanic(os.ReadFile(testutil.SharedPath(t, "ess", "vectors", "oracle", "edits.jsonl")))) {
		var c oracleCase
		if err := json.Unmarshal(line, &c, json.MatchCaseInsensitiveNames(true)); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

// findNewerRule returns the later rule that explains a reason which the recorded result lacks, or "".
func (c *oracleCase) findNewerRule(reason impact.Reason) string {
	if !slices.ContainsFunc(c.Changes, func(change struct{ ID string }) bool { return change.ID == reason.Cause.ID }) {
		if reason.Cause.Change.Kind.Since > 1 {
			return "a kind of change newer than ess-diff/1"
		}
		return ""
	}
	newer := []graph.Relation{graph.Replays, graph.HostedBy, graph.RelationTarget, graph.OwnershipCarrier, graph.ExposesView, graph.ParameterType, graph.RowShape}
	for _, link := range reason.Hops() {
		switch {
		case link.Type == graph.ArrangedBy:
			return "addition: an arranging actor loses a grant"
		case link.In == graph.After && (link.Type == graph.GeneratedFrom || link.Type == graph.Includes):
			return "addition: an artifact or a seed of the after revision"
		case link.Type == graph.DependsOn && slices.Contains(newer, link.Relation):
			return "the newer relation " + link.Relation.String()
		}
	}
	return ""
}

// oracleRun counts, over all cases, how often each later rule was needed.
type oracleRun struct {
	*testing.T
	*oracleCase
	paths           *impact.Paths
	newerRuleCounts map[string]int
}

func TestAnalyze_MatchesESSOracle(t *testing.T) {
	cases := readOracleCases(t)
	analyzer, newerRules := analysis.New(), map[string]int{}
	suites := map[string]*scenario.Suite{}
	for _, c := range testutil.Sample(cases) {
		base := readSpecFiles(testutil.SharedPath(t, "ess", "corpus", c.Base))
		before, after := testutil.ValueOrPanic(base.analyze(analyzer)), testutil.ValueOrPanic(base.replaceFiles(c.Files).analyze(analyzer))
		if suites[c.Suite] == nil {
			suite := testutil.ValueOrPanic(scenario.ReadSuite(c.Suite, testutil.ValueOrPanic(os.ReadFile(testutil.SharedPath(t, "ess", "vectors", "suites", c.Suite)))))
			suites[c.Suite] = testutil.ValueOrPanic(suite.Admit(before.Model, nil))
		}
		t.Run(c.Name, func(t *testing.T) {
			in := buildInput(t, before, after, delta.ESS14)
			derived, _ := analyzeAndExplain(t, in)
			in.Suite = suites[c.Suite]
			result, explanation := analyzeAndExplain(t, in)
			run := oracleRun{t, &c, explanation.Paths(), newerRules}
			run.compareConstructs(result)
			// This edit also drops a domain's `wire: pricing`, which is its default. That program owed
			// everything for it, and ESS has since taken default wire names out of the residual.
			if c.Name == "edit-144" {
				if result.Scenarios.Whole != nil || result.Artifacts.Whole != nil {
					t.Error("a default wire name makes the result whole")
				}
				return
			}
			run.compareOwed(result.Scenarios, c.Scenarios, func(impact.Item) bool { return false })
			run.compareOwed(result.Artifacts, c.Artifacts, isNewerArtifact)
			owed := indexByName(derived.Scenarios.Items)
			for name := range indexByName(result.Scenarios.Items) {
				if _, found := owed[name]; !found {
					t.Errorf("the suite owes %s, and the derived inventory does not", name)
				}
			}
		})
	}
	if len(cases) != 252 {
		t.Errorf("%d cases, expected 252", len(cases))
	}
	for _, newerRule := range slices.Sorted(maps.Keys(newerRules)) {
		t.Logf("%5d beyond ESS's program by %s", newerRules[newerRule], newerRule)
	}
}

// isNewerArtifact reports whether item is a file that ESS's generators added after the recording.
func isNewerArtifact(item impact.Item) bool {
	return strings.HasPrefix(item.Node.Name(), "site/") || strings.HasPrefix(item.Node.Name(), "schema/entities/")
}

func (r oracleRun) requireNewerRule(what string, reason impact.Reason) {
	newerRule := r.findNewerRule(reason)
	if r.newerRuleCounts[newerRule]++; newerRule == "" {
		r.Errorf("%s goes beyond ESS's result, by %s and %v, under no known rule", what, reason.Cause.ID, reason.Hops())
	}
}

func (r oracleRun) compareConstructs(result *impact.Result) {
	found := 0
	for reason := range r.paths.Constructs() {
		name := result.Node(reason.Target).String()
		distance, listed := r.Reached[reason.Cause.ID][name]
		if listed {
			found++
		}
		switch {
		case !listed || len(reason.Path) < distance:
			r.requireNewerRule(name, reason)
		case len(reason.Path) > distance:
			r.Errorf("%s reaches %s in %d hops, and in %d for ESS", reason.Cause.ID, name, len(reason.Path), distance)
		}
	}
	for _, targets := range r.Reached {
		found -= len(targets)
	}
	if found != 0 {
		r.Errorf("%d of the constructs that ESS reached were not reached", -found)
	}
}

func (r oracleRun) compareOwed(actual impact.Owed, recorded jsontext.Value, newer func(impact.Item) bool) {
	whole := recorded.Kind() == '"'
	if whole || actual.Whole != nil {
		switch {
		case actual.Whole == nil || len(actual.Items) != actual.Total:
			r.Errorf("%d of %d are owed, and ESS owed all", len(actual.Items), actual.Total)
		case !whole && actual.Whole.Reason != impact.Uncompared:
			r.Errorf("the result is whole, and ESS's was not: %s", actual.Whole)
		case !whole:
			r.newerRuleCounts["the residual, which makes the result whole"]++
		}
		return
	}
	var names []string
	if err := json.Unmarshal(recorded, &names); err != nil {
		r.Fatal(err)
	}
	items := indexByName(actual.Items)
	for _, name := range names {
		name = strings.TrimPrefix(name, "projection ")
		if _, found := items[name]; !found {
			r.Errorf("ESS owed %s", name)
		}
		delete(items, name)
	}
	for name, item := range items {
		if newer(item) {
			r.newerRuleCounts["a newer kind of artifact"]++
			continue
		}
		for reason := range r.paths.Of(item) {
			r.requireNewerRule(name, reason)
		}
	}
}
