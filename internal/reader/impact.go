package reader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"ripple/internal/base/memo"
	"ripple/internal/base/sliceutil"
	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/history"
	"ripple/internal/impact"
	"ripple/query/api"
)

// impactOptions selects the causes of an impact: all changes under rules, one change, or hypothetical changes.
type impactOptions struct {
	rules       delta.Rules
	changeID    string
	whatIfNames []string
}

// impactKey identifies an impactResult.
type impactKey struct {
	comparisonKey
	options string
}

// impactResult is an impact with the indexes that its pages need, which are computed on first use.
type impactResult struct {
	*comparison.Impact
	pair revisionPair
	// listRanked returns the ranked constructs, scenarios or artifacts, by class.
	listRanked        [graph.Set]func() impact.Items
	getFirstChangeIDs func() map[model.Ref]string
	nearest           memo.Lazy[*impact.Nearest]
	essScenarioCount  memo.Lazy[int]
	componentCount    memo.Lazy[int]
}

// resolveImpact returns the requested impact, and cursor with its revisions pinned.
func resolveImpact(ctx context.Context, s *Snapshot, cursor Cursor, request api.Cause) (_ *impactResult, _ Cursor, err error) {
	options := impactOptions{changeID: request.Change, whatIfNames: request.WhatIf}
	var pair revisionPair
	switch options.rules, err = ParseRules(request.UnderRules); {
	case err != nil:
	case len(request.WhatIf) == 0:
		pair, err = s.newResolver(cursor).resolvePair(request.Between)
	case request.From != "" || request.Change != "":
		err = newBadRequestError("whatif applies to the single revision to: omit from and change")
	default:
		pair.to, err = s.newResolver(cursor).resolveCompiled(request.To)
		pair.from = pair.to
	}
	if err != nil {
		return nil, cursor, err
	}
	result, err := loadImpact(ctx, s, pair, options)
	if errors.Is(err, comparison.ErrNotFound) || errors.Is(err, comparison.ErrInvalidArgument) {
		g := s.getGraph(pair)
		if index := slices.IndexFunc(request.WhatIf, func(name string) bool { _, err := g.Resolve(name); return err != nil }); index >= 0 {
			err = api.ParameterError{Parameter: "whatif", Index: index, Err: err}
		}
	}
	return result, cursor.pinRevisions(pair), err
}

// loadImpact returns the impact between two revisions that have models.
func loadImpact(ctx context.Context, s *Snapshot, pair revisionPair, options impactOptions) (*impactResult, error) {
	key := impactKey{s.newComparisonKey(pair), fmt.Sprintf("%s %q %q", options.rules, options.changeID, options.whatIfNames)}
	return s.reader.impacts.getOrCompute(ctx, key, func() (*impactResult, error) {
		c, err := s.loadComparison(ctx, pair)
		if err != nil {
			return nil, err
		}
		result, err := computeImpact(ctx, c, options)
		if err != nil {
			return nil, err
		}
		return &impactResult{
			Impact: result, pair: pair,
			getFirstChangeIDs: sync.OnceValue(func() map[model.Ref]string { return findFirstChangeIDs(result.Causes) }),
			listRanked: [...]func() impact.Items{
				graph.Construct: sync.OnceValue(result.Constructs.Ranked),
				graph.Scenario:  sync.OnceValue(func() impact.Items { return append(result.Scenarios.Items.Ranked(), result.NewScenarios.Ranked()...) }),
				graph.Artifact:  sync.OnceValue(func() impact.Items { return append(result.Artifacts.Items.Ranked(), result.Unfollowed.Ranked()...) }),
			},
		}, nil
	})
}

// countComponents returns the number of reached components. Precise selection has no edge to a
// component, so there it counts the components that the reached constructs belong to.
func (r *impactResult) countComponents(ctx context.Context, s *Snapshot) (int, error) {
	if r.Rules != delta.Strict {
		return r.Churn().Components, nil
	}
	constructs := sliceutil.Map(r.Constructs, func(item impact.Item) graph.ID { return item.ID })
	groups, err := history.LoadGroups(ctx, s.Index(), s.Walker(r.pair.from, r.pair.to), constructs)
	if err != nil {
		return 0, err
	}
	components := map[graph.ID]bool{}
	for _, id := range constructs {
		if component, found := groups.Of(id, model.KindComponent); found {
			components[component] = true
		}
	}
	return len(components), nil
}

// computeImpact runs the query of c that options selects.
func computeImpact(ctx context.Context, c *comparison.Comparison, options impactOptions) (*comparison.Impact, error) {
	switch {
	case len(options.whatIfNames) > 0:
		return c.WhatIf(ctx, options.rules, options.whatIfNames...)
	case options.changeID == "":
		return c.Impact(ctx, options.rules)
	}
	change, err := c.FindChange(options.rules, options.changeID)
	if err != nil {
		return nil, err
	}
	return c.ImpactOfChange(ctx, options.rules, change)
}

// loadNearest returns the shortest path from each node to a cause. The first call fetches the edges.
func (r *impactResult) loadNearest(ctx context.Context) (*impact.Nearest, error) {
	return r.nearest.Get(ctx, func() (*impact.Nearest, error) {
		explanation, err := r.Explain(ctx)
		if err != nil {
			return nil, err
		}
		return explanation.Nearest(), nil
	})
}

// getStatus returns "added", "removed", "changed" or an empty string. isOrigin is true if a cause starts at the node.
func (r *impactResult) getStatus(id graph.ID, isOrigin bool) string {
	if status := r.Revisions(id).Status(); status != "" || len(r.Changes) == 0 || r.Node(id).Class != graph.Construct || !isOrigin {
		return status
	}
	return "changed"
}

// SummarizeImpact returns the totals of the requested impact, and of its continuation into dependent systems.
func SummarizeImpact(ctx context.Context, s *Snapshot, request api.Cause) (api.ImpactSummary, error) {
	result, _, err := resolveImpact(ctx, s, Cursor{}, request)
	if err != nil {
		return api.ImpactSummary{}, err
	}
	summary, err := result.buildSummary(ctx, s)
	if err == nil {
		err = walkDependents(ctx, s, result, func(w *dependentWalk) error {
			summary.DependentSummary = w.buildSummary()
			return nil
		})
	}
	return summary, err
}

func (r *impactResult) buildSummary(ctx context.Context, s *Snapshot) (api.ImpactSummary, error) {
	essScenarioCount, essErr := r.essScenarioCount.Get(ctx, func() (int, error) { return r.CountESSScenarios(ctx) })
	componentCount, componentErr := r.componentCount.Get(ctx, func() (int, error) { return r.countComponents(ctx, s) })
	if err := cmp.Or(essErr, componentErr); err != nil {
		return api.ImpactSummary{}, err
	}
	churn := r.Churn()
	summary := api.ImpactSummary{
		From: s.revisions.getRef(r.pair.from), To: s.revisions.getRef(r.pair.to), StepFigures: computeStatistics(r.Changes, history.EffectOf(r.Result)),
		Changed: churn.Changed, Direct: churn.Direct, Transitive: churn.Transitive, Components: componentCount,
		NewScenarios: len(r.NewScenarios), Inventory: derivedInventory, AbsentKinds: r.AbsentKinds,
		ESSScenarios: essScenarioCount, StepsNote: r.FormatStepsNote(), WholeChanges: r.ListWholeChangeIDs(),
	}
	for _, refused := range r.GetRefusedScenarios() {
		summary.RefusedScenarios = append(summary.RefusedScenarios, api.RefusedScenario(refused))
	}
	if r.Suite != nil {
		summary.Inventory, summary.Scenarios.Inventory = suiteInventory, suiteInventory
	}
	return summary, nil
}

// ListOwed returns the reached constructs and the owed scenarios and artifacts, by label and then by distance.
func ListOwed(ctx context.Context, s *Snapshot, cursor Cursor, request api.OwedRequest) (page api.Page[api.OwedItem], err error) {
	classes, err := parseClasses(request.List)
	if err != nil {
		return page, err
	}
	result, cursor, err := resolveImpact(ctx, s, cursor, request.Cause)
	if err != nil {
		return page, err
	}
	positions := result.listPositions(classes, parseSearchTerms(request.Search))
	nearest, err := result.findNearest(ctx, sliceutil.Map(slicePage(cursor, positions), result.getItem))
	if err != nil {
		return page, err
	}
	return buildPage(ctx, cursor, positions, func(position itemPosition) api.OwedItem {
		item := result.getItem(position)
		owed := api.OwedItem{
			Node: describeNode(item.Node), Distance: item.Distance, Label: item.Label.Token(),
			Mark: result.getStatus(item.ID, item.Distance == 0), Change: result.findNearestChangeID(nearest, item),
		}
		if item.Finding != nil {
			owed.Finding = item.Finding.String()
		}
		return owed
	})
}

// itemPosition is an item's class and its index in the ranking of that class.
type itemPosition struct {
	class graph.Class
	index int32
}

func (r *impactResult) getItem(position itemPosition) impact.Item {
	return r.listRanked[position.class]()[position.index]
}

// listPositions returns the positions of the items of classes that match terms. Without terms it ranks nothing.
func (r *impactResult) listPositions(classes []graph.Class, terms searchTerms) (positions []itemPosition) {
	counts := [...]int{len(r.Constructs), len(r.Scenarios.Items) + len(r.NewScenarios), len(r.Artifacts.Items) + len(r.Unfollowed)}
	for _, class := range classes {
		for index := range int32(counts[class]) {
			if position := (itemPosition{class, index}); len(terms) == 0 || terms.matchText(r.getItem(position).Node.String()) {
				positions = append(positions, position)
			}
		}
	}
	return positions
}

// needsPath reports whether only the path of item shows which change is nearest to it.
func (r *impactResult) needsPath(item impact.Item) bool {
	return len(r.Changes) > 1 && item.Distance != impact.Unreached && (item.Distance > 0 || item.Node.Class != graph.Construct)
}

// findNearest fetches the paths that items need, or returns nil if they need none. It modifies items.
func (r *impactResult) findNearest(ctx context.Context, items impact.Items) (*impact.Nearest, error) {
	switch items = slices.DeleteFunc(items, func(item impact.Item) bool { return !r.needsPath(item) }); {
	case len(items) == 0:
		return nil, nil
	case slices.ContainsFunc(items, func(item impact.Item) bool { return item.Node.Class != graph.Construct }):
		return r.loadNearest(ctx)
	}
	return r.FindNearestOfConstructs(ctx, items)
}

// findNearestChangeID returns the id of the change nearest to item, or an empty string. nearest is from findNearest.
func (r *impactResult) findNearestChangeID(nearest *impact.Nearest, item impact.Item) string {
	switch {
	case len(r.Changes) == 0 || item.Distance == impact.Unreached:
		return ""
	case len(r.Changes) == 1:
		return r.Causes[0].ID
	case !r.needsPath(item):
		return r.getFirstChangeIDs()[item.Node.Ref]
	}
	if parent, found := nearest.Parent(item.ID); found {
		return parent.Cause.ID
	}
	return ""
}

// findFirstChangeIDs maps each changed construct to its first non-documentation change, or else to its first change.
func findFirstChangeIDs(causes []impact.Cause) map[model.Ref]string {
	ids := map[model.Ref]string{}
	for _, isDocumentation := range []bool{true, false} {
		for _, cause := range slices.Backward(causes) {
			for _, scope := range cause.Scopes {
				if cause.Documentation == isDocumentation {
					ids[scope.Subject] = cause.ID
				}
			}
		}
	}
	return ids
}
