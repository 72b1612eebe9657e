package reader

import (
	"cmp"
	"context"
	"fmt"

	"ripple/internal/graph"
	"ripple/internal/graphview"
	"ripple/internal/store"
	"ripple/query/api"
)

// BuildImpactView returns the graph view of an impact, from the changed constructs outward.
func BuildImpactView(ctx context.Context, s *Snapshot, request api.ImpactPictureRequest) (view api.Picture, err error) {
	result, _, err := resolveImpact(ctx, s, Cursor{}, request.Cause)
	if err != nil {
		return view, err
	}
	input := graphview.Impact{Result: result.Result}
	if input.Nearest, err = result.loadNearest(ctx); err != nil {
		return view, err
	}
	for class, listItems := range result.listRanked {
		input.Ranked[class] = listItems()
	}
	forest := input.BuildForest(request.Size)
	focusPath, err := pinImpactFocus(ctx, s, result, forest, request.Focus)
	if err != nil {
		return view, err
	}
	builder := forest.Select(request.Size, request.Open)
	builder.AddParentLinks(forest)
	builder.AddVisibleLinks(focusPath)
	// Precise selection does not follow dependencies, so they would show paths that the impact did not take.
	if !result.IsPrecise() {
		err = builder.AddDependencies(ctx, s.Walker(result.pair.from, result.pair.to))
	}
	view = describeView(builder.View)
	for i, node := range builder.Nodes {
		if node.Type == graphview.Single {
			view.Nodes[i].Origin, view.Nodes[i].Mark = node.Depth == 0, result.getStatus(node.ID, node.Depth == 0)
		}
	}
	if whole := cmp.Or(result.Scenarios.Whole, result.Artifacts.Whole); whole != nil {
		view.Whole = whole.String()
	}
	return view, err
}

// pinImpactFocus pins the node named focus and the path of its first reason in forest, and returns that path.
func pinImpactFocus(ctx context.Context, s *Snapshot, result *impactResult, forest *graphview.Forest, focus string) ([]graph.Link, error) {
	if focus == "" {
		return nil, nil
	}
	id, reasons, err := findReasons(ctx, s, result, focus)
	if len(reasons) == 0 {
		return nil, err
	}
	path := reasons[0].Hops()
	forest.PinPath(path)
	forest.Pin(id)
	return path, nil
}

// BuildNeighborhoodView returns the graph view of the nodes within request.Depth hops of a node.
// The view is empty if the requested revision lacks the node.
func BuildNeighborhoodView(ctx context.Context, s *Snapshot, request api.NeighbourhoodRequest) (view api.Picture, err error) {
	acceptNode, kindErr := parseKindFilter(request.Kinds)
	directions, directionErr := parseDirections(request.Direction)
	if err := cmp.Or(kindErr, directionErr); err != nil {
		return view, err
	}
	if request.Depth < 0 {
		return view, newBadRequestError("depth is %d: use a positive number of hops", request.Depth)
	}
	origin, err := resolveNodeVersion(ctx, s, Cursor{}, request.NodeRequest)
	if err != nil {
		return view, err
	}
	if origin.seq != origin.requested {
		return describeView(graphview.View{}), nil
	}
	forest, err := buildNeighborhoodForest(ctx, origin, directions, max(request.Depth, 1))
	if err != nil {
		return view, err
	}
	forest = forest.Filter(acceptNode, request.Size)
	if err := pinFocus(ctx, origin.view, origin.seq, forest, request.Focus); err != nil {
		return view, err
	}
	builder := forest.Select(request.Size, request.Open)
	builder.Nodes[0].IsOrigin = true
	builder.AddParentLinks(forest)
	err = builder.AddDependencies(ctx, s.Walker(origin.seq, origin.seq))
	return describeView(builder.View), err
}

// pinFocus pins the node named focus, if any, in forest, whose IDs are those of view.
func pinFocus(ctx context.Context, view suiteView, seq store.Seq, forest *graphview.Forest, focus string) error {
	if focus == "" {
		return nil
	}
	node, err := resolveNode(ctx, view.snapshot, focus, seq)
	if id, found := view.getIndex().Lookup(node); found {
		forest.Pin(id)
	}
	return err
}

// buildNeighborhoodForest runs one breadth-first search from origin in each of directions.
func buildNeighborhoodForest(ctx context.Context, origin nodeVersion, directions []direction, maxDepth int) (*graphview.Forest, error) {
	forest, walker := graphview.NewForest(origin.view.getIndex().Node), origin.view.getWalker(origin.seq)
	forest.AddRoot(graphview.Entry{ID: origin.id}, graphview.Column{})
	for _, direction := range directions {
		// A node in a cycle is found in both directions. It is added once, but both searches continue from it.
		visited := map[graph.ID]bool{origin.id: true}
		for depth, frontier := 1, []graph.ID{origin.id}; depth <= maxDepth && len(frontier) > 0; depth++ {
			links, err := listSortedEdges(ctx, origin.view, walker, direction.newEdgeFilter(frontier...))
			if err != nil {
				return nil, err
			}
			frontier = nil
			for _, link := range links {
				parent, child := link.To, link.From
				if direction == toDependencies {
					parent, child = child, parent
				}
				if !visited[child] {
					visited[child], frontier = true, append(frontier, child)
				}
				if !forest.Contains(child) {
					forest.AddChild(graphview.Entry{ID: child, Depth: int(direction) * depth, Link: link}, parent, graphview.Column{})
				}
			}
		}
	}
	return forest, nil
}

// describeView converts view to the API's type.
func describeView(view graphview.View) api.Picture {
	result := api.Picture{Nodes: []api.PictureNode{}, Edges: []api.PictureEdge{}, Total: view.Total}
	for _, node := range view.Nodes {
		converted := api.PictureNode{Depth: node.Depth, Origin: node.IsOrigin, Group: node.Column.Group, Count: node.Count}
		if node.Type == graphview.Collapsed {
			converted.Node = api.Node{ID: node.Column.ID(), Kind: graphview.CollapsedKind, Name: fmt.Sprintf("%d more", node.Count)}
			converted.Holds = node.Column.Contents
		} else {
			converted.Node = describeNode(node.Node)
		}
		result.Nodes = append(result.Nodes, converted)
	}
	for _, edge := range view.SortedEdges() {
		converted := api.PictureEdge{
			Dependent: result.Nodes[edge.Dependent].ID, Dependency: result.Nodes[edge.Dependency].ID,
			Mark: edge.Link.In.Status(), Count: edge.Count,
		}
		if edge.HasRelation {
			converted.Relation, converted.Phrase = edge.Link.Token(), edge.Link.Phrase()
		}
		result.Edges = append(result.Edges, converted)
	}
	return result
}
