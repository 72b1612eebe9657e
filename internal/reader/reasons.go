package reader

import (
	"cmp"
	"context"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/graph"
	"ripple/internal/impact"
	"ripple/query/api"
)

// ListReasons returns the reasons why a node is reached or owed, nearest first, each with its path.
func ListReasons(ctx context.Context, s *Snapshot, cursor Cursor, request api.ReasonsRequest) (page api.Page[api.OwedReason], err error) {
	result, cursor, err := resolveImpact(ctx, s, cursor, request.Cause)
	if err != nil {
		return page, err
	}
	id, reasons, err := findReasons(ctx, s, result, request.Node)
	if err != nil {
		return page, err
	}
	locator, err := loadLocator(ctx, s, result.pair)
	if err != nil {
		return page, err
	}
	// Every changed construct on a path to the node is the origin of a reason of its own.
	origins := map[graph.Node]bool{}
	for _, reason := range reasons {
		origins[result.findOrigin(id, reason)] = true
	}
	// Locating hops is slow, so a reason is described only if it is on the page.
	describers := sliceutil.Map(reasons, func(reason impact.Reason) func() api.OwedReason {
		return func() api.OwedReason { return result.describeReason(locator, id, reason, origins) }
	})
	if reason, found := result.findPathlessReason(id); found {
		describers = append(describers, func() api.OwedReason { return reason })
	}
	return buildPage(ctx, cursor, describers, func(describe func() api.OwedReason) api.OwedReason { return describe() })
}

// findReasons returns the ID in result of the node called name, and each cause's path to it, by label and then by length.
func findReasons(ctx context.Context, s *Snapshot, result *impactResult, name string) (graph.ID, []impact.Reason, error) {
	id, err := resolveImpactNode(ctx, s, result, name)
	if err != nil {
		return 0, nil, err
	}
	explanation, err := result.Explain(ctx)
	if err != nil {
		return 0, nil, err
	}
	reasons, node := explanation.FindReasons(id), result.Node(id)
	slices.SortStableFunc(reasons, func(a, b impact.Reason) int {
		return cmp.Or(cmp.Compare(a.Label(node), b.Label(node)), cmp.Compare(len(a.Path), len(b.Path)))
	})
	return id, reasons, nil
}

// resolveImpactNode is resolveNode among the nodes of result, which include those of an attached suite and generated tree.
func resolveImpactNode(ctx context.Context, s *Snapshot, result *impactResult, name string) (graph.ID, error) {
	parsed, _ := graph.ParseNode(name)
	for _, candidate := range []graph.Node{parsed, graph.NamedNode(graph.Scenario, name)} {
		if id, found := result.Lookup(candidate); found {
			return id, nil
		}
	}
	node, err := resolveNode(ctx, s, name, result.pair.to)
	if err != nil {
		return 0, err
	}
	if id, found := result.Lookup(node); found {
		return id, nil
	}
	return 0, newNotFoundError("neither revision has %s", node)
}

// describeReason converts a reason for the node id. origins contains the changed constructs that reach that node.
func (r *impactResult) describeReason(locator sourceLocator, id graph.ID, reason impact.Reason, origins map[graph.Node]bool) api.OwedReason {
	path := reason.Hops()
	result := api.OwedReason{
		Description: "a change to " + reason.Cause.ID, Origin: new(describeNode(r.findOrigin(id, reason))),
		Label: reason.Label(r.Node(id)).Token(), Hops: locator.locateHops(path, r.Node),
	}
	if change := reason.Cause.Change; change != nil {
		result.Change, result.Description = reason.Cause.ID, cmp.Or(reason.Cause.DescribeResidual(), change.Description())
	}
	for index, link := range path {
		result.Hops[index].Step = r.DescribeStep(link, reason.Cause)
		result.Marks = append(result.Marks, r.getStatus(link.To, origins[r.Node(link.To)]))
	}
	result.Marks = append(result.Marks, r.getStatus(id, origins[r.Node(id)]))
	return result
}

// findOrigin returns the changed construct at which the path of reason to the node id starts. A residual
// difference has no Origin, and can have several changed constructs.
func (r *impactResult) findOrigin(id graph.ID, reason impact.Reason) graph.Node {
	if path := reason.Hops(); len(path) > 0 {
		id = path[0].To
	}
	return r.Node(id)
}

// findPathlessReason returns the reason for listing the node id that has no path: the scenario is new
// or revised, the check of the generated tree has a finding, or the result is whole.
func (r *impactResult) findPathlessReason(id graph.ID) (reason api.OwedReason, found bool) {
	class := r.Node(id).Class
	if class != graph.Scenario && class != graph.Artifact {
		return reason, false
	}
	items := r.listRanked[class]()
	index := slices.IndexFunc(items, func(item impact.Item) bool { return item.ID == id })
	if index < 0 {
		return reason, false
	}
	item, whole := items[index], map[graph.Class]*impact.Whole{graph.Scenario: r.Scenarios.Whole, graph.Artifact: r.Artifacts.Whole}[class]
	reason = api.OwedReason{Label: item.Label.Token(), Hops: []api.Hop{}}
	switch {
	case item.Label == impact.New:
		reason.Description = "only the after revision has this scenario"
	case item.Label == impact.Revised:
		reason.Description = "it checks a changed construct only in the after revision"
	case item.Label == impact.Edited:
		reason.Description = "the content of its scenario file differs between the revisions"
	case item.Finding != nil:
		reason.Description, reason.Label = item.Finding.String(), impact.OwedByTree.Token()
	case whole != nil:
		reason.Change, reason.Description, reason.Label = whole.Change, whole.String(), impact.OwedWhole.Token()
		if ids := r.ListWholeChangeIDs(); whole.Reason == impact.Uncompared && len(ids) > 0 {
			reason.Change = ids[0]
		}
	default:
		return reason, false
	}
	return reason, true
}
