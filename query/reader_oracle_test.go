package query_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ripple/internal/base/sliceutil"
	"ripple/internal/comparison"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/query"
)

// oracle computes expected results without a store: it compiles two revisions and compares them in memory.
type oracle struct {
	t       *testing.T
	rules   query.Rules
	impacts map[[2]*commit]*query.Impact
}

func (o *oracle) getImpact(before, after *commit) *query.Impact {
	key := [2]*commit{before, after}
	if o.impacts[key] == nil {
		pair := query.Pair{Before: &query.Spec{Files: before.renderFiles()}, After: &query.Spec{Files: after.renderFiles()}}
		testutil.RequireNoError(o.t, pair.Compile())
		o.impacts[key] = testutil.Must(testutil.Must(pair.Diff(o.rules))(o.t).Impact(o.t.Context(), query.ImpactOptions{Scenarios: true}))(o.t)
	}
	return o.impacts[key]
}

func listReachedItems(result *query.Impact) []query.ImpactItem {
	return slices.Concat(result.Answer.Constructs, result.Answer.Scenarios.Items, result.Answer.Artifacts.Items)
}

func assertEqual[T any](t *testing.T, label string, expected, actual T) {
	t.Helper()
	if diff := cmp.Diff(expected, actual, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-expected +actual):\n%s", label, diff)
	}
}

func sortStrings(texts []string) []string { return slices.Sorted(slices.Values(texts)) }

// checkPairs compares some steps, which are stored, and some distant pairs, which are not.
func (o *oracle) checkPairs(s *randomHistory, stored storedSystem) {
	t, rng := o.t, rand.New(rand.NewPCG(1, uint64(o.rules)))
	compiling := slices.DeleteFunc(slices.Clone(s.commits), func(c *commit) bool { return c.invalid })
	for round := range 6 {
		before, after := compiling[rng.IntN(len(compiling))], compiling[1+rng.IntN(len(compiling)-1)]
		between := stored.betweenRevisions(before.getID(), after.getID())
		if between.Rules = o.rules.String(); round%2 == 0 {
			before, between.From = after.findBase(), ""
		}
		expected, label := o.getImpact(before, after), fmt.Sprintf("from %d to %d", before.number, after.number)

		actual := testutil.Must(stored.ImpactReport(t.Context(), between, query.ImpactOptions{}))(t)
		for _, format := range []query.Format{query.FormatJSON, query.FormatRippleJSON} {
			assertEqual(t, label+", the report", renderImpact(t, expected, format), renderImpact(t, actual, format))
		}

		changes := testutil.Must(stored.Changes(t.Context(), query.ChangesRequest{Between: between, Paging: allPages}))(t)
		assertEqual(t, label+", the changes",
			sortStrings(sliceutil.Map(expected.Delta.Changes, func(c query.Change) string {
				return fmt.Sprint(c.ID(), c.Compatibility.Callers, c.Compatibility.Readers, c.Compatibility.History, c.Description())
			})),
			sortStrings(sliceutil.Map(changes.Items, func(c query.JudgedChange) string {
				return c.ID + c.Callers + " " + c.Readers + " " + c.History + c.Description
			})))

		owed := testutil.Must(stored.Owed(t.Context(), query.OwedRequest{Cause: query.Cause{Between: between}, Selection: query.Selection{Paging: allPages}}))(t)
		assertEqual(t, label+", what is owed",
			sortStrings(sliceutil.Map(slices.Concat(listReachedItems(expected), expected.Answer.NewScenarios), func(i query.ImpactItem) string { return fmt.Sprint(i.Node.String(), i.Distance) })),
			sortStrings(sliceutil.Map(owed.Items, func(i query.OwedItem) string { return fmt.Sprint(i.Node.ID, i.Distance) })))
	}
}

// checkWindowQueries compares each query over main's window with counts over the oracle's impacts.
func (o *oracle) checkWindowQueries(s *randomHistory, stored storedSystem) {
	t, window := o.t, stored.newWindow()
	window.Rules = o.rules.String()
	var (
		trend     []string
		reachedIn = map[string][]string{} // by node: the revisions, newest first
		changed   = map[string]int{}
		log       []string
	)
	for _, c := range s.listMainChain() {
		if c.findBase() == nil {
			trend = append(trend, fmt.Sprint(c.getID(), 0, 0, 0, 0, 0))
			continue
		}
		expected := o.getImpact(c.findBase(), c)
		a := expected.Answer
		trend = append(trend, fmt.Sprint(c.getID(), len(expected.Delta.Changes), expected.Delta.Count().Breaking, len(a.Constructs), len(a.Scenarios.Items), len(a.Artifacts.Items)))
		if a.Scenarios.Whole != nil && (len(a.Scenarios.Items) != a.Scenarios.Total || len(a.Artifacts.Items) != a.Artifacts.Total) {
			t.Errorf("revision %d is whole, and does not list everything", c.number)
		}
		for _, item := range listReachedItems(expected) {
			reachedIn[item.Node.String()] = append(reachedIn[item.Node.String()], c.getID())
		}
		for _, change := range expected.Delta.Changes {
			log = append(log, change.ID())
			if change.Kind.Category != model.KindSystem {
				changed[change.Kind.Category.String()+" "+change.Subject]++
			}
		}
	}
	slices.Reverse(trend)
	assertEqual(t, "trends", trend, sliceutil.Map(testutil.Must(stored.Trends(t.Context(), query.TrendsRequest{Window: window}))(t).Items, func(p query.TrendPoint) string {
		return fmt.Sprint(p.Revision.ID, p.Changes.Total, p.Changes.Breaking, p.Reached, p.Scenarios.Owed, p.Artifacts.Owed)
	}))
	logged := testutil.Must(stored.ChangeLog(t.Context(), query.ChangeLogRequest{Window: window, Paging: allPages}))(t)
	assertEqual(t, "the change log", log, sliceutil.Map(logged.Items, func(l query.LoggedChange) string { return l.Change.ID }))

	getScores := func(by ...string) map[string]int {
		getScores := map[string]int{}
		for _, metric := range by {
			for _, spot := range testutil.Must(stored.HotSpots(t.Context(), query.HotSpotsRequest{Window: window, By: metric, Paging: allPages}))(t).Items {
				getScores[spot.Node.ID] = spot.Score
			}
		}
		return getScores
	}
	assertEqual(t, "changed most", changed, getScores("changes"))

	reachCounts, owedCounts, cumulative := map[string]int{}, map[string]int{}, map[string]int{}
	for node, revisions := range reachedIn {
		if reachCounts[node] = len(revisions); !strings.HasPrefix(node, "scenario ") && !strings.HasPrefix(node, "artifact ") {
			continue
		}
		owedCounts[node] = len(revisions)
		timeline := testutil.Must(stored.Timeline(t.Context(), query.TimelineRequest{Window: window, Node: node, Only: "reached", Paging: allPages}))(t)
		assertEqual(t, "the timeline of "+node, revisions, sliceutil.Map(timeline.Items, func(e query.TimelineEntry) string { return e.Revision.ID }))
	}
	assertEqual(t, "owed most", owedCounts, getScores("scenarios", "artifacts"))
	for _, item := range testutil.Must(stored.Cumulative(t.Context(), query.CumulativeRequest{Window: window, Selection: query.Selection{Paging: allPages}}))(t).Items {
		cumulative[item.Node.ID] = item.Times
	}
	assertEqual(t, "the cumulative result", reachCounts, cumulative)

	chain := s.listMainChain()
	net, summary := o.getImpact(chain[len(chain)-1], s.main), testutil.Must(stored.Range(t.Context(), window))(t)
	assertEqual(t, "the range", []int{len(net.Delta.Changes), len(net.Answer.Constructs), len(log), len(reachCounts)}, []int{
		summary.Net.Changes.Total, summary.Net.Reached, summary.Cumulative.Changes.Total,
		summary.Cumulative.Reached + summary.Cumulative.Scenarios.Owed + summary.Cumulative.Artifacts.Owed,
	})
}

// checkCoupling derives a construct's domain from its name, and each change's reach from the in-memory impact.
func (o *oracle) checkCoupling(s *randomHistory, stored storedSystem) {
	expected := map[string]int{}
	for _, c := range s.listMainChain() {
		if c.findBase() == nil {
			continue
		}
		var input comparison.Input
		input.Before.Model, input.After.Model = testutil.Must(compile.New().Compile(c.findBase().renderFiles()))(o.t), testutil.Must(compile.New().Compile(c.renderFiles()))(o.t)
		result := testutil.Must(comparison.New(input).WithoutScenarios().Impact(o.t.Context(), o.rules))(o.t)
		pairs := map[string]bool{}
		for reason := range testutil.Must(result.Explain(o.t.Context()))(o.t).Paths().Constructs() {
			source, target := strings.Split(reason.Cause.Origin.Name, "."), strings.Split(result.Node(reason.Target).Ref.Name, ".")
			if len(source) > 1 && len(target) > 1 && source[1] != target[1] {
				pairs["shop."+source[1]+" shop."+target[1]] = true
			}
		}
		for pair := range pairs {
			expected[pair]++
		}
	}
	request := query.CouplingRequest{Window: stored.newWindow(), Grouping: query.Grouping{By: "domain"}, Paging: allPages}
	request.Rules = o.rules.String()
	actual := map[string]int{}
	for _, coupling := range testutil.Must(stored.Coupling(o.t.Context(), request))(o.t).Items {
		actual[coupling.Source.Name+" "+coupling.Target.Name] = coupling.Revisions
		request.Source, request.Target = coupling.Source.Name, coupling.Target.ID
		assertEqual(o.t, "the revision count of a coupling", coupling.Revisions, testutil.Must(stored.CouplingRevisions(o.t.Context(), request))(o.t).Total)
	}
	assertEqual(o.t, "coupling", expected, actual)
}

// checkAuthors expects each change of a variant once, attributed to the commit that toggled its flag.
// It returns the number of changes that were merged.
func checkAuthors(t *testing.T, s *randomHistory, stored storedSystem) (merged int) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(s.main.flags)) {
		domain, variant, _ := strings.Cut(name, ".")
		if domain == "late" || variant != "Red" && variant != "Blue" {
			continue
		}
		var expected []string
		for _, c := range s.listMainChain() {
			if current := c.flags[name]; c.findBase() != nil && current.enabled != c.findBase().flags[name].enabled {
				if expected = append(expected, formatAuthor(current.setBy)); current.setBy != c.number {
					merged++
				}
			}
		}
		request := query.TimelineRequest{Window: stored.newWindow(), Node: "type shop." + domain + ".Colour", Member: variant, Paging: allPages}
		assertEqual(t, "the authors of "+name, expected, sliceutil.Map(testutil.Must(stored.Timeline(t.Context(), request))(t).Items, func(e query.TimelineEntry) string { return e.Revision.Author }))
	}
	return merged
}
