package graphview

import (
	"iter"
	"slices"

	"ripple/internal/graph"
	"ripple/internal/impact"
)

// Impact is an impact result with the shortest paths to its causes.
type Impact struct {
	Result  *impact.Result
	Nearest *impact.Nearest
	// Ranked lists the result's constructs, scenarios and artifacts in rank order, indexed by class.
	Ranked [graph.Set]impact.Items
}

// walkToCause yields the links from the node id to its nearest cause. The path from an artifact
// follows the slice throughout; other paths do so only from a node that is not reached.
func (in Impact) walkToCause(id graph.ID, class graph.Class) iter.Seq[graph.Link] {
	getParent := in.Nearest.Parents(class)
	return func(yield func(graph.Link) bool) {
		for next := id; ; {
			parent, found := getParent(next)
			if !found {
				parent, _ = in.Nearest.SliceParent(next)
			}
			if parent.Link == nil || !yield(*parent.Link) {
				return
			}
			next = parent.Link.To
		}
	}
}

// BuildForest attaches each node of the result to its path to the nearest cause, in the columns for
// viewSize. It omits nodes without such a path, which only a whole result owes.
func (in Impact) BuildForest(viewSize int) *Forest {
	f := NewForest(in.Result.Node)
	constructs := slices.Clone(in.Ranked[graph.Construct])
	slices.SortStableFunc(constructs, func(a, b impact.Item) int { return a.Distance - b.Distance })
	for _, items := range []impact.Items{constructs, in.Ranked[graph.Scenario], in.Ranked[graph.Artifact]} {
		for _, item := range items {
			switch parent, reached := in.Nearest.Parent(item.ID); {
			case !reached:
			case parent.Link == nil:
				f.AddRoot(Entry{ID: item.ID}, chooseColumn(item.Node, 0, viewSize))
			default:
				in.addAncestors(f, parent.Link.To)
				depth := f.entries[f.indexes[parent.Link.To]].Depth + 1
				f.AddChild(Entry{item.ID, depth, *parent.Link}, parent.Link.To, chooseColumn(item.Node, depth, viewSize))
			}
		}
	}
	return f
}

// addAncestors adds the node id and its ancestors as waypoints where f lacks them: shared sets, and
// constructs that only the path to an artifact crosses.
func (in Impact) addAncestors(f *Forest, id graph.ID) {
	if f.Contains(id) {
		return
	}
	var path []graph.Link
	for link := range in.walkToCause(id, graph.Construct) {
		if path = append(path, link); f.Contains(link.To) {
			break
		}
	}
	slices.Reverse(path)
	f.addWaypoints(path)
}
