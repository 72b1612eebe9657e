package reader

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/sliceutil"
	"ripple/internal/comparison"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/graphview"
	"ripple/internal/history"
	"ripple/internal/impact"
	"ripple/internal/store"
	"ripple/query/api"
)

func describeNode(node graph.Node) api.Node {
	return api.Node{ID: node.String(), Kind: node.Kind(), Name: node.Name()}
}

// GetNode returns the details of a construct, scenario or artifact. For a removed node it describes the last version.
func GetNode(ctx context.Context, s *Snapshot, request api.NodeRequest) (detail api.NodeDetail, err error) {
	version, err := resolveNodeVersion(ctx, s, Cursor{}, request)
	if err != nil {
		return detail, err
	}
	ids := []graph.ID{version.id}
	links, err := listSortedEdges(ctx, version.view, version.view.getWalker(version.seq), graph.Filter{From: ids, To: ids})
	if err != nil {
		return detail, err
	}
	dependencies, dependents := map[graph.ID]bool{}, map[graph.ID]bool{}
	for _, link := range links {
		if link.From == version.id {
			dependencies[link.To] = true
		}
		if link.To == version.id {
			dependents[link.From] = true
		}
	}
	detail = api.NodeDetail{
		Node: describeNode(version.node), Revision: s.revisions.getRef(version.seq), Present: version.seq == version.requested,
		Dependencies: len(dependencies), Dependents: len(dependents),
	}
	if !detail.Present {
		if detail.Absence, err = describeAbsence(ctx, s, version); err != nil {
			return detail, err
		}
	}
	if version.node.Class == graph.Construct {
		err = addConstructDetails(ctx, s, version, &detail)
	}
	return detail, err
}

// describeAbsence returns the nearest revision that has the node which version.requested lacks.
func describeAbsence(ctx context.Context, s *Snapshot, version nodeVersion) (absence *api.NodeAbsence, err error) {
	view := version.view
	if version.node.Class == graph.Scenario {
		if view, err = s.withAllSuites(ctx); err != nil {
			return nil, err
		}
	}
	id, _ := view.getIndex().Lookup(version.node)
	lacksNode := func(seq store.Seq) bool { return !view.hasNode(seq, id) }
	ancestors := slices.DeleteFunc(slices.Concat(
		s.FirstParentChain(version.requested), history.Parents(s.Parents).Descending(map[store.Seq]bool{}, version.requested),
	), lacksNode)
	isDescendant := s.Descendants(version.requested)
	descendants := slices.DeleteFunc(s.revisions.listNewestFirst(s.Head.Seq), func(seq store.Seq) bool { return !isDescendant[seq] || lacksNode(seq) })
	reason, nearest := "elsewhere", version.seq
	if len(ancestors) > 0 {
		reason, nearest = "removed", ancestors[0]
	} else if len(descendants) > 0 {
		reason, nearest = "later", descendants[len(descendants)-1]
	}
	return &api.NodeAbsence{Requested: s.revisions.getRef(version.requested), Reason: reason, Nearest: s.revisions.getRef(nearest)}, nil
}

// addConstructDetails sets the domain, component, summary, compiled JSON and source of a construct in detail.
func addConstructDetails(ctx context.Context, s *Snapshot, version nodeVersion, detail *api.NodeDetail) error {
	groups, err := history.LoadGroups(ctx, s.Index(), s.Walker(version.seq, version.seq), []graph.ID{version.id})
	if err != nil {
		return err
	}
	for kind, field := range map[model.Kind]**api.Node{model.KindDomain: &detail.Domain, model.KindComponent: &detail.Component} {
		if group, found := groups.Of(version.id, kind); found && group != version.id {
			*field = new(version.view.describeNode(group))
		}
	}
	if declaration := s.Declaration(version.seq, version.node.Ref); declaration != nil {
		var fields struct {
			Naming model.Naming `json:"naming"`
		}
		compiled := declaration.JSON.Clone()
		if err := cmp.Or(json.Unmarshal(compiled, &fields), compiled.Indent(jsontext.WithIndent("  "))); err != nil {
			return err
		}
		detail.Summary, detail.Compiled = fields.Naming.Summary.Or(""), string(compiled)
	}
	locator, err := loadLocator(ctx, s, revisionPair{version.seq, version.seq})
	detail.Source = locator.extractSnippet(locator.FindNode(version.node, graph.After))
	return err
}

// listSortedEdges returns the edges of walker that filter selects, by dependent, relation and dependency.
// It omits Contains edges, which only mirror others.
func listSortedEdges(ctx context.Context, view suiteView, walker graph.Walker, filter graph.Filter) ([]graph.Link, error) {
	filter.Types = graph.Structural &^ graph.TypesOf(graph.Contains)
	catalog := view.getCatalog()
	links, err := graph.ExpandEdges(ctx, walker, catalog.nodes, filter)
	links = graph.MergeLinks(links)
	slices.SortFunc(links, func(a, b graph.Link) int {
		return cmp.Or(catalog.compareIDs(a.From, b.From), cmp.Compare(a.Relation, b.Relation), catalog.compareIDs(a.To, b.To), cmp.Compare(a.Type, b.Type))
	})
	return links, err
}

// ListLinks returns the edges to a node's direct dependencies, then those from its direct dependents.
func ListLinks(ctx context.Context, s *Snapshot, cursor Cursor, request api.LinksRequest) (page api.Page[api.Hop], err error) {
	directions, err := parseDirections(request.Direction)
	if err != nil {
		return page, err
	}
	version, err := resolveNodeVersion(ctx, s, cursor, request.NodeRequest)
	if err != nil {
		return page, err
	}
	var links []graph.Link
	walker := version.view.getWalker(version.seq)
	for _, direction := range directions {
		edges, err := listSortedEdges(ctx, version.view, walker, direction.newEdgeFilter(version.id))
		if err != nil {
			return page, err
		}
		links = append(links, edges...)
	}
	locator, err := loadLocator(ctx, s, revisionPair{version.seq, version.seq})
	if err != nil {
		return page, err
	}
	return buildPage(ctx, cursor.pinRevisions(revisionPair{to: version.requested}), links, func(link graph.Link) api.Hop {
		return locator.locateHop(link, version.view.getIndex().Node)
	})
}

// FindPath returns a shortest dependency path between two nodes, in either direction. The nodes may be suite-only scenarios.
func FindPath(ctx context.Context, s *Snapshot, request api.TraceRequest) (trace api.Trace, err error) {
	seq, err := s.newResolver(Cursor{}).resolveCompiled(request.Revision)
	if err != nil {
		return trace, err
	}
	view, err := s.withSuites(ctx, seq)
	if err != nil {
		return trace, err
	}
	input := s.buildComparisonInput(revisionPair{seq, seq})
	input.Stored.Graph = impact.Graph{Index: view.getIndex(), Walker: view.getWalker(seq), Presence: view.getPresence(seq, seq)}
	path, err := comparison.New(input).FindPath(ctx, request.Source, request.Target)
	if err != nil {
		return trace, err
	}
	locator, err := loadLocator(ctx, s, revisionPair{seq, seq})
	return api.Trace{
		Found: path.Found, Reversed: path.Reversed, Hops: locator.locateHops(path.Links, path.Index.Node),
		Picture: describeView(graphview.BuildPathView(path.Index.Node, path.Ends, path.Links)),
	}, err
}

// ListCycles returns the strongly connected sets of constructs, largest first.
func ListCycles(ctx context.Context, s *Snapshot, cursor Cursor, request api.CyclesRequest) (page api.Page[api.DependencyCycle], err error) {
	seq, err := s.newResolver(cursor).resolveCompiled(request.Revision)
	if err != nil {
		return page, err
	}
	c, err := s.loadComparison(ctx, revisionPair{seq, seq})
	if err != nil {
		return page, err
	}
	cycles, err := c.FindCycles(ctx)
	if err != nil {
		return page, err
	}
	locator, err := loadLocator(ctx, s, revisionPair{seq, seq})
	if err != nil {
		return page, err
	}
	sorted := slices.SortedStableFunc(slices.Values(cycles.Items), func(a, b impact.Cycle) int { return len(b.Members) - len(a.Members) })
	return buildPage(ctx, cursor.pinRevisions(revisionPair{to: seq}), sorted, func(cycle impact.Cycle) api.DependencyCycle {
		return api.DependencyCycle{Members: sliceutil.Map(cycle.Members, s.withoutSuites().describeNode), Hops: locator.locateHops(cycle.Path, cycles.Index.Node)}
	})
}
