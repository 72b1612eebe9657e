package reader

import (
	"cmp"
	"context"
	"math"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/comparison"
	"ripple/internal/graph"
	"ripple/internal/impact"
	"ripple/internal/store"
	"ripple/query/api"
)

// linkPhrases are the verb phrases of the links between systems, by kind.
var linkPhrases = map[string]string{"dependency": "depends on", "mirror": "mirrors"}

// dependentRow is a node with the first segment that reaches it, or a warning.
type dependentRow struct {
	segment *segment
	item    impact.Item
	warning *api.DependentItem
}

// listNodes returns the nodes of class that the walk reaches in system, by segment and then in the order that sort returns.
func (w *dependentWalk) listNodes(system *linkedSystem, class graph.Class, sort func(impact.Items) impact.Items) (rows []dependentRow) {
	isListed := map[graph.Node]bool{}
	for _, s := range w.segments[1:] {
		if s.snapshot != system.Snapshot {
			continue
		}
		items := s.Constructs
		if class == graph.Scenario {
			items = s.Scenarios.Items
		}
		for _, item := range sort(items) {
			if !isListed[item.Node] {
				isListed[item.Node], rows = true, append(rows, dependentRow{segment: s, item: item})
			}
		}
	}
	return rows
}

// listRows returns the warnings, and then the constructs and scenarios of each system, that request selects.
func (w *dependentWalk) listRows(request api.DependentsRequest) ([]dependentRow, error) {
	classes, err := parseClasses(request.List)
	if request.List == "artifacts" {
		err = newBadRequestError("list must be constructs or scenarios, got %q", request.List)
	}
	isSelected := func(system string) bool { return request.Dependent == "" || request.Dependent == system }
	var rows []dependentRow
	for i := range w.warnings {
		if isSelected(w.warnings[i].System) {
			rows = append(rows, dependentRow{warning: &w.warnings[i]})
		}
	}
	for _, system := range w.systems {
		for _, class := range classes {
			if class != graph.Artifact && isSelected(system.Head.System) {
				rows = append(rows, w.listNodes(system, class, impact.Items.Ranked)...)
			}
		}
	}
	return rows, err
}

func (w *dependentWalk) buildSummary() api.DependentSummary {
	keepOrder := func(items impact.Items) impact.Items { return items }
	summary := api.DependentSummary{Owners: w.segments[0].listOwners()}
	for _, system := range w.systems {
		if system.isReached {
			summary.Systems = append(summary.Systems, api.DependentSystem{
				System: system.Head.System, Revision: system.revisions.getRef(cmp.Or(system.Latest(), system.Tip())), Owners: sliceutil.SortUnique(system.owners),
				Constructs: len(w.listNodes(system, graph.Construct, keepOrder)), Scenarios: len(w.listNodes(system, graph.Scenario, keepOrder)),
			})
		}
	}
	for _, warning := range w.warnings {
		summary.Warnings = append(summary.Warnings, warning.Warning)
	}
	return summary
}

// describe converts the row. The first call for a segment fetches its edges.
func (r dependentRow) describe(ctx context.Context) (item api.DependentItem, err error) {
	if r.warning != nil {
		return *r.warning, nil
	}
	s := r.segment.snapshot
	item = api.DependentItem{System: s.Head.System, Revision: s.revisions.getID(s.Latest()), Node: new(describeNode(r.item.Node))}
	item.Owners = findOwners(r.segment.entry, item.Node.Name)
	item.Cause, item.Path, err = r.segment.findPath(ctx, r.item.ID)
	return item, err
}

// findPath returns the cause in the queried system that reaches the node id of s, and the hops from there outward.
func (s *segment) findPath(ctx context.Context, id graph.ID) (causeID string, hops []api.SystemHop, err error) {
	nearest, err := s.loadNearest(ctx)
	if err != nil {
		return "", nil, err
	}
	cause, links := nearest.FindPath(id, math.MaxInt)
	if cause == nil { // owed only because the result is whole
		return s.describeWhole(), nil, nil
	}
	system, causeID := s.snapshot.Head.System, cause.ID
	if c, isCrossed := s.crossings[cause.Origin]; isCrossed {
		hop := api.SystemHop{System: system, Dependent: cause.Origin.String(), Relation: c.link.Kind, DependencySystem: c.link.System, Dependency: c.link.To}
		hop.Phrase = linkPhrases[c.link.Kind]
		if causeID = c.parent.describeWhole(); c.trigger != nil {
			hop.Dependency = c.trigger.Node.String()
			causeID, hops, err = c.parent.findPath(ctx, c.trigger.ID)
		}
		hops = append(hops, hop)
	}
	for _, link := range slices.Backward(links) {
		hops = append(hops, api.SystemHop{
			System: system, Dependent: s.Node(link.From).String(), Relation: link.Token(), Phrase: link.Phrase(),
			DependencySystem: system, Dependency: s.Node(link.To).String(), Step: s.DescribeStep(link, cause),
		})
	}
	return causeID, hops, err
}

// describeWhole returns why every scenario is owed, or an empty string.
func (s *segment) describeWhole() string {
	if s.Scenarios.Whole == nil {
		return ""
	}
	return s.Scenarios.Whole.String()
}

// ListDependents returns the constructs and scenarios that the requested impact reaches in dependent systems.
func ListDependents(ctx context.Context, s *Snapshot, cursor Cursor, request api.DependentsRequest) (page api.Page[api.DependentItem], err error) {
	result, cursor, err := resolveImpact(ctx, s, cursor, request.Cause)
	if err != nil {
		return page, err
	}
	err = walkDependents(ctx, s, result, func(w *dependentWalk) error {
		var reachedHeads []store.Head
		for _, system := range w.systems {
			if system.isReached {
				reachedHeads = append(reachedHeads, system.Head)
			}
		}
		pinned, err := cursor.pinVersion(hashHeads(reachedHeads), "a dependent system")
		if err == nil {
			page, err = w.buildPage(ctx, pinned, request)
		}
		return err
	})
	return page, err
}

func (w *dependentWalk) buildPage(ctx context.Context, cursor Cursor, request api.DependentsRequest) (page api.Page[api.DependentItem], err error) {
	rows, err := w.listRows(request)
	if err != nil {
		return page, err
	}
	return tryBuildPage(ctx, cursor, rows, func(row dependentRow) (api.DependentItem, error) { return row.describe(ctx) })
}

// LoadDependents returns the totals and all items that result, an impact of p, reaches in dependent systems.
func (p Pair) LoadDependents(ctx context.Context, result *comparison.Impact) (report api.DependentReport, err error) {
	err = walkDependents(ctx, p.snapshot, &impactResult{Impact: result, pair: p.revisions}, func(w *dependentWalk) error {
		page, err := w.buildPage(ctx, Cursor{}, api.DependentsRequest{})
		report = api.DependentReport{DependentSummary: w.buildSummary(), Items: page.Items[min(len(w.warnings), len(page.Items)):]}
		return err
	})
	return report, err
}
