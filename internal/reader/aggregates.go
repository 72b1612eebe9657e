package reader

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/history"
	"ripple/internal/store"
	"ripple/query/api"
)

// ListTrends returns the statistics of each revision of a window that compiles, oldest first.
func ListTrends(ctx context.Context, s *Snapshot, cursor Cursor, request api.TrendsRequest) (page api.Page[api.TrendPoint], err error) {
	w, err := loadWindow(ctx, s, cursor, request.Window)
	if err != nil {
		return page, err
	}
	entries, view, err := findTrendEntries(ctx, w)
	if err != nil {
		return page, err
	}
	return buildPage(ctx, cursor.pinRevisions(w.bounds), entries, func(entry history.Entry) api.TrendPoint { return describeTrendPoint(view, entry) })
}

// findTrendEntries returns the entries of w that compile, oldest first, and a view with the suites of their bases.
func findTrendEntries(ctx context.Context, w window) ([]history.Entry, suiteView, error) {
	s := w.snapshot
	entries := sliceutil.Filter(w.entries, func(entry history.Entry) bool { return s.Revision(entry.Seq).HasModel() })
	slices.Reverse(entries)
	view, err := s.withAttachedSuites(ctx, sliceutil.Map(entries, func(entry history.Entry) store.Seq { return entry.Base }))
	return entries, view, err
}

func describeTrendPoint(view suiteView, entry history.Entry) api.TrendPoint {
	s := view.snapshot
	point := api.TrendPoint{Revision: s.revisions.getRef(entry.Seq), Size: api.ModelSize(s.Revision(entry.Seq).Size)}
	point.Scenarios.Total, point.Artifacts.Total = point.Size.Scenarios, point.Size.Artifacts
	if entry.StepResult != nil {
		point.StepFigures = computeStepStatistics(view, entry)
	}
	return point
}

// ListHotSpots ranks the constructs that a window changed, or the scenarios or artifacts that it owed.
func ListHotSpots(ctx context.Context, s *Snapshot, cursor Cursor, request api.HotSpotsRequest) (page api.Page[api.HotSpot], err error) {
	metric, err := parseMetric(request.By)
	if err != nil {
		return page, err
	}
	w, err := loadWindow(ctx, s, cursor, request.Window)
	if err != nil {
		return page, err
	}
	ranked, view, err := rankHotSpots(ctx, w, metric)
	if err != nil {
		return page, err
	}
	return buildPage(ctx, cursor.pinRevisions(w.bounds), ranked, func(node history.NodeStatistics) api.HotSpot { return describeHotSpot(view, node, metric) })
}

func parseMetric(by string) (string, error) {
	return parseChoice("by", by, "changes", "reach", "breaking", "scenarios", "artifacts")
}

// rankHotSpots returns the nodes of w by descending metric, with the view that numbers them.
func rankHotSpots(ctx context.Context, w window, metric string) ([]history.NodeStatistics, suiteView, error) {
	if class := slices.Index(listNames[:], metric); class >= 0 {
		return rankReachedNodes(ctx, w, graph.Class(class))
	}
	return rankChangedConstructs(w, metric), w.snapshot.withoutSuites(), nil
}

func describeHotSpot(view suiteView, node history.NodeStatistics, metric string) api.HotSpot {
	return api.HotSpot{
		Node: view.describeNode(node.ID), Score: getScore(node, metric), Revisions: node.Revisions, Direct: node.Direct,
		Changes: node.Changes, Breaking: node.Breaking, Reach: node.Reach, Last: view.snapshot.revisions.getRef(node.Last),
	}
}

// getScore returns the statistic that metric, a value of the by parameter, ranks by.
func getScore(node history.NodeStatistics, metric string) int {
	switch metric {
	case "changes":
		return node.Changes
	case "reach":
		return node.Reach
	case "breaking":
		return node.Breaking
	}
	return node.Revisions
}

// rankChangedConstructs returns the constructs that w changed and that have a nonzero score, highest first.
func rankChangedConstructs(w window, metric string) []history.NodeStatistics {
	ranked := slices.DeleteFunc(history.CountChanges(w.entries), func(node history.NodeStatistics) bool { return getScore(node, metric) == 0 })
	catalog := w.snapshot.getCatalog()
	slices.SortFunc(ranked, func(a, b history.NodeStatistics) int {
		return cmp.Or(getScore(b, metric)-getScore(a, metric), b.Reach-a.Reach, b.Changes-a.Changes, catalog.compareIDs(a.ID, b.ID))
	})
	return ranked
}

// rankReachedNodes returns the nodes that w reached, by class and then most frequent first, with the view
// that numbers them. Direct reach breaks ties, because most scenarios are owed whenever any event is reached.
func rankReachedNodes(ctx context.Context, w window, classes ...graph.Class) (ranked []history.NodeStatistics, view suiteView, err error) {
	view = w.snapshot.withoutSuites()
	if slices.Contains(classes, graph.Scenario) {
		if w, view, err = w.withSuites(ctx); err != nil {
			return nil, view, err
		}
	}
	catalog := view.getCatalog()
	for _, class := range classes {
		reached := history.CountReached(w.entries, class, len(catalog.nodes))
		slices.SortFunc(reached, func(a, b history.NodeStatistics) int {
			return cmp.Or(b.Revisions-a.Revisions, b.Direct-a.Direct, catalog.compareIDs(a.ID, b.ID))
		})
		ranked = append(ranked, reached...)
	}
	return ranked, view, nil
}

// ListCumulativeImpact returns the nodes that any revision of a window reached or owed, most frequent first.
func ListCumulativeImpact(ctx context.Context, s *Snapshot, cursor Cursor, request api.CumulativeRequest) (page api.Page[api.CumulativeItem], err error) {
	classes, err := parseClasses(request.List)
	if err != nil {
		return page, err
	}
	w, err := loadWindow(ctx, s, cursor, request.Window)
	if err != nil {
		return page, err
	}
	ranked, view, err := rankReachedNodes(ctx, w, classes...)
	if err != nil {
		return page, err
	}
	if terms := parseSearchTerms(request.Search); len(terms) > 0 {
		texts := view.getCatalog().searchTexts
		ranked = slices.DeleteFunc(ranked, func(node history.NodeStatistics) bool { return !terms.matchLowerCase(texts[node.ID]) })
	}
	bases := make(map[store.Seq]store.Seq, len(w.entries))
	for _, entry := range w.entries {
		bases[entry.Seq] = entry.Base
	}
	return buildPage(ctx, cursor.pinRevisions(w.bounds), ranked, func(node history.NodeStatistics) api.CumulativeItem {
		return api.CumulativeItem{
			Node: view.describeNode(node.ID), Times: node.Revisions, Last: s.revisions.getRef(node.Last), Base: s.revisions.getID(bases[node.Last]),
		}
	})
}

// SummarizeRange returns the net impact of a window, which compares its endpoints, and the
// cumulative impact, which is the union of its steps.
func SummarizeRange(ctx context.Context, s *Snapshot, request api.Window) (summary api.RangeSummary, err error) {
	w, err := loadWindow(ctx, s, Cursor{}, request)
	if err != nil {
		return summary, err
	}
	endpoints := findEndpoints(w, request)
	if endpoints.to == 0 {
		return summary, newBadRequestError("the window contains no revision that compiles: widen from, to, since, until or last")
	}
	net, err := loadImpact(ctx, s, endpoints, impactOptions{rules: w.rules})
	if err != nil {
		return summary, err
	}
	w, view, err := w.withSuites(ctx)
	if err != nil {
		return summary, err
	}
	union := history.Union(w.entries)
	union.Scenarios.Total, union.Artifacts.Total = countInventories(view, union, endpoints)
	summary = api.RangeSummary{Revisions: len(w.entries), Cumulative: computeStatistics(nil, union)}
	summary.IsDiverged = w.bounds.from != 0 && !slices.Contains(findWindowChain(s, w.bounds), w.bounds.from)
	if summary.Net, err = net.buildSummary(ctx, s); err != nil {
		return summary, err
	}
	for _, entry := range history.FilterWithStep(w.entries) {
		addVerdicts(&summary.Cumulative.Changes, entry.Changes)
		if len(view.listOwableScenarios(entry.Base)) > 0 {
			summary.Cumulative.Scenarios.Inventory = bothInventories
		}
	}
	return summary, nil
}

// findEndpoints returns the revisions that the net impact of w compares. to is 0 if no revision compiles.
func findEndpoints(w window, request api.Window) (endpoints revisionPair) {
	s := w.snapshot
	// Two named revisions are compared even if one is not on the other's first-parent chain.
	if from := s.NearestCompiling(w.bounds.from); from != 0 && request.Since == "" && request.Until == "" && request.Last == 0 {
		return revisionPair{from, s.NearestCompiling(w.bounds.to)}
	}
	for _, entry := range w.entries {
		if s.Revision(entry.Seq).HasModel() {
			endpoints = revisionPair{cmp.Or(entry.Base, entry.Seq), cmp.Or(endpoints.to, entry.Seq)}
		}
	}
	return endpoints
}

// countInventories counts the scenarios and artifacts that union owes or that exist in either endpoint.
func countInventories(view suiteView, union *history.Effect, endpoints revisionPair) (scenarioCount, artifactCount int) {
	var counts [graph.Set + 1]int
	presence := view.getPresence(endpoints.from, endpoints.to)
	for id, node := range view.getIndex().Nodes() {
		if presence.Of(graph.ID(id)) != 0 || union.Owed(node.Class).All.ContainsInt(id) {
			counts[node.Class]++
		}
	}
	return counts[graph.Scenario], counts[graph.Artifact]
}

// ListCouplings returns how often the changes of one component or domain reached another, most frequent first.
func ListCouplings(ctx context.Context, s *Snapshot, cursor Cursor, request api.CouplingRequest) (page api.Page[api.Coupling], err error) {
	w, revisionsByPair, err := findCouplings(ctx, s, cursor, request)
	if err != nil {
		return page, err
	}
	catalog := s.getCatalog()
	pairs := slices.SortedFunc(maps.Keys(revisionsByPair), func(a, b history.Pair) int {
		return cmp.Or(len(revisionsByPair[b])-len(revisionsByPair[a]), catalog.compareIDs(a.Source, b.Source), catalog.compareIDs(a.Target, b.Target))
	})
	return buildPage(ctx, cursor.pinRevisions(w.bounds), pairs, func(pair history.Pair) api.Coupling {
		return api.Coupling{
			Source: describeNode(catalog.nodes[pair.Source]), Target: describeNode(catalog.nodes[pair.Target]),
			Revisions: len(revisionsByPair[pair]), Last: s.revisions.getRef(revisionsByPair[pair][0]),
		}
	})
}

// ListCouplingRevisions returns the revisions that ListCouplings counts for request, newest first.
func ListCouplingRevisions(ctx context.Context, s *Snapshot, cursor Cursor, request api.CouplingRequest) (page api.Page[api.Revision], err error) {
	w, revisionsByPair, err := findCouplings(ctx, s, cursor, request)
	if err != nil {
		return page, err
	}
	counted := map[store.Seq]bool{}
	for _, seqs := range revisionsByPair {
		for _, seq := range seqs {
			counted[seq] = true
		}
	}
	var seqs []store.Seq
	for _, entry := range w.entries {
		if counted[entry.Seq] {
			seqs = append(seqs, entry.Seq)
		}
	}
	return buildRevisionPage(ctx, s, cursor.pinRevisions(w.bounds), seqs, w.rules)
}

// findCouplings returns the requested window and, for each selected pair of groups, the revisions that coupled it.
func findCouplings(ctx context.Context, s *Snapshot, cursor Cursor, request api.CouplingRequest) (w window, _ map[history.Pair][]store.Seq, err error) {
	kindName, err := parseChoice("by", request.By, "component", "domain")
	if err != nil {
		return w, nil, err
	}
	kind, _ := model.ParseKind(kindName)
	isSource, err := resolveGroupFilter(ctx, s, kind, request.Source)
	if err != nil {
		return w, nil, err
	}
	isTarget, err := resolveGroupFilter(ctx, s, kind, request.Target)
	if err != nil {
		return w, nil, err
	}
	w, err = loadWindow(ctx, s, cursor, request.Window)
	return w, history.FindCouplings(w.entries, func(pair history.Pair) bool { return isSource(pair.Source) && isTarget(pair.Target) }), err
}

// resolveGroupFilter returns a predicate that accepts the group called name, or every group of kind if name is empty.
func resolveGroupFilter(ctx context.Context, s *Snapshot, kind model.Kind, name string) (func(graph.ID) bool, error) {
	nodes := s.Index().Nodes()
	if name == "" {
		return func(id graph.ID) bool { return nodes[id].Ref.Kind == kind }, nil
	}
	if !strings.Contains(name, " ") {
		name = kind.String() + " " + name
	}
	group, err := resolveNode(ctx, s, name, s.Tip())
	if err == nil && group.Ref.Kind != kind {
		err = newBadRequestError("%s is not a %s: source and target must match the by parameter", group, kind)
	}
	return func(id graph.ID) bool { return nodes[id] == group }, err
}
