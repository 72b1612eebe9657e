package reader

import (
	"cmp"
	"context"
	"math"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/graph"
	"ripple/query/api"
)

// noCollapsing makes every node of a graph view visible.
var noCollapsing = api.Folding{Size: math.MaxInt}

func listViewNodes(view api.Picture) []viewNode {
	return sliceutil.Map(view.Nodes, func(node api.PictureNode) viewNode { return viewNode{Node: node.Node} })
}

// buildNeighborhoodQuery returns the statement for the nodes of BuildNeighborhoodView.
func buildNeighborhoodQuery(ctx context.Context, s *Snapshot, request api.CypherRequest) (query cypherQuery, err error) {
	nodeRequest := api.NodeRequest{AtRevision: api.AtRevision{InSystem: request.InSystem, Revision: request.To}, Node: request.Node}
	view, viewErr := BuildNeighborhoodView(ctx, s, api.NeighbourhoodRequest{
		NodeRequest: nodeRequest, Direction: request.Direction, Depth: request.Depth, Kinds: request.Kinds, Folding: noCollapsing,
	})
	origin, originErr := resolveNodeVersion(ctx, s, Cursor{}, nodeRequest)
	directions, directionErr := parseDirections(request.Direction)
	acceptNode, kindErr := parseKindFilter(request.Kinds)
	if err := cmp.Or(viewErr, originErr, directionErr, kindErr); err != nil {
		return query, err
	}
	depth := max(request.Depth, 1)
	parameters := cypherParameters{"revision": origin.seq, "node": origin.id, "kinds": request.Kinds, "dependencies": 0, "dependents": 0}
	for _, d := range directions {
		parameters[map[direction]string{toDependencies: "dependencies", toDependents: "dependents"}[d]] = depth
	}
	traversed, waypoints := map[api.Node]bool{}, []int{}
	if _, isStored := s.Index().Lookup(origin.node); isStored {
		origin.view = s.withoutSuites()
		forest, err := buildNeighborhoodForest(ctx, origin, directions, depth)
		if err != nil {
			return query, err
		}
		isInView := map[api.Node]bool{}
		for _, node := range view.Nodes {
			isInView[node.Node] = true
		}
		for id, node := range s.Index().Nodes() {
			if forest.Contains(graph.ID(id)) && (acceptNode(node) || isInView[describeNode(node)]) {
				if traversed[describeNode(node)] = true; !acceptNode(node) {
					waypoints = append(waypoints, id)
				}
			}
		}
	}
	parameters["waypoints"] = waypoints
	if query, err = newViewQuery("neighbourhood", parameters); err != nil {
		return query, err
	}
	return reconcileQuery(query, "node", traversed, listViewNodes(view))
}

// buildOverviewQuery returns the statement for the nodes of BuildOverview.
func buildOverviewQuery(ctx context.Context, s *Snapshot, request api.CypherRequest) (query cypherQuery, err error) {
	o, seq, err := loadOverview(ctx, s, api.OverviewRequest{AtRevision: api.AtRevision{Revision: request.To}, Expand: request.Expand, Kinds: request.Kinds})
	if err != nil {
		return query, err
	}
	traversed, expandedDomains := map[api.Node]bool{}, []graph.ID{}
	var expected []viewNode
	for _, id := range o.constructs {
		if o.representatives[id] == id {
			expected = append(expected, viewNode{Node: describeNode(o.nodes[id])})
		}
		if o.isGroup(id) {
			traversed[describeNode(o.nodes[id])] = true
		}
		if o.domains[id] == id && (o.expanded[id] || o.expanded[o.components[id]]) {
			expandedDomains = append(expandedDomains, id)
		}
	}
	for _, link := range o.links {
		member := o.nodes[link.From]
		if link.Relation == graph.DeclaredIn && slices.Contains(expandedDomains, link.To) && (len(o.kinds) == 0 || slices.Contains(o.kinds, member.Kind())) {
			traversed[describeNode(member)] = true
		}
	}
	if query, err = newViewQuery("overview", cypherParameters{"revision": seq, "expanded": expandedDomains, "kinds": request.Kinds}); err != nil {
		return query, err
	}
	return reconcileQuery(query, "owner", traversed, expected)
}

// buildTraceQuery returns the statement for the path of FindPath.
func buildTraceQuery(ctx context.Context, s *Snapshot, request api.CypherRequest) (cypherQuery, error) {
	seq, revisionErr := s.newResolver(Cursor{}).resolveCompiled(request.To)
	trace, traceErr := FindPath(ctx, s, api.TraceRequest{
		AtRevision: api.AtRevision{InSystem: request.InSystem, Revision: request.To}, Source: request.Node, Target: request.Target,
	})
	if err := cmp.Or(revisionErr, traceErr); err != nil {
		return cypherQuery{}, err
	}
	path := sliceutil.Map(trace.Picture.Nodes, func(node api.PictureNode) []string { return []string{node.Kind, node.Name} })
	return newViewQuery("trace", cypherParameters{"revision": seq, "path": path})
}
