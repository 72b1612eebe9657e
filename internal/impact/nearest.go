package impact

import (
	"cmp"
	"context"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/graph"
)

// Nearest is a shortest-path forest from the causes of a Result to its nodes. It takes one walk from all
// origins, so its cost does not depend on the number of causes.
type Nearest struct {
	explanation    *Explanation
	closure, slice *walk
	// roots maps each changed declaration to the index of its preferred origin.
	roots map[rank]int
}

// Nearest walks from all origins at once. At equal distance, a non-documentation cause is preferred.
func (e *Explanation) Nearest() *Nearest {
	n := &Nearest{explanation: e, closure: e.newWalk(e.closureRule), slice: e.newWalk(sliceRule), roots: map[rank]int{}}
	var starts, documentation []int
	for index := range e.origins {
		if e.findPrimaryCause(index).Documentation {
			documentation = append(documentation, index)
		} else {
			starts = append(starts, index)
		}
	}
	starts = append(starts, documentation...)
	for _, index := range slices.Backward(starts) {
		n.roots[e.origins[index].node] = index
	}
	e.runFrom(n.closure, starts...)
	e.runFrom(n.slice, starts...)
	return n
}

// FindNearestOfConstructs returns a Nearest whose Parent is valid for constructs, which are reached. Unlike Explain,
// it fetches only the edges that leave them and the constructs that are nearer to a cause.
func (a *Result) FindNearestOfConstructs(ctx context.Context, constructs Items) (*Nearest, error) {
	filter, maxDistance := graph.Filter{Types: selectClosureRule(a.Causes).transitive}, 0
	for _, item := range constructs {
		filter.From, maxDistance = append(filter.From, item.ID), max(maxDistance, item.Distance)
	}
	for _, item := range a.Constructs {
		if item.Distance < maxDistance {
			filter.From = append(filter.From, item.ID)
		}
	}
	filter.From = sliceutil.SortUnique(filter.From)
	links, err := a.graph.Walker.Edges(ctx, filter)
	if err != nil {
		return nil, err
	}
	partial := &Result{Causes: a.Causes, graph: Graph{Index: a.graph.Index, Walker: newEdgeListWalker(links)}, nodes: a.nodes, extra: extraNodes{first: a.extra.first}}
	explanation, err := partial.Explain(ctx)
	if err != nil {
		return nil, err
	}
	return explanation.Nearest(), nil
}

// findPrimaryCause returns the first non-documentation cause of an origin, else its first cause.
func (e *Explanation) findPrimaryCause(origin int) *Cause {
	causes := e.origins[origin].causes
	index := slices.IndexFunc(causes, func(index int) bool { return !e.result.Causes[index].Documentation })
	return &e.result.Causes[causes[max(index, 0)]]
}

// Parent is the first edge on the path from a node to its nearest cause.
type Parent struct {
	Cause *Cause
	// Link leaves the node. It is nil at a changed construct.
	Link *graph.Link
}

// Parent returns the first edge from a construct, shared set, scenario or artifact toward its nearest
// cause. The path of an artifact continues with SliceParent.
func (n *Nearest) Parent(id graph.ID) (Parent, bool) {
	if reason := n.findAdmission(id); reason != nil {
		return Parent{reason.Cause, &reason.Tail[0]}, true
	}
	node := n.explanation.result.Node(id)
	if parent, found := n.findParent(n.closure, id); found || node.Class == graph.Construct {
		return parent, found
	}
	return n.SliceParent(id)
}

// findAdmission returns the reason of a scenario in which the admission of a caller changed, or nil if there is
// none or the scenario checks a changed construct directly.
func (n *Nearest) findAdmission(id graph.ID) *Reason {
	reasons := n.explanation.result.admissions[id]
	if len(reasons) == 0 {
		return nil
	}
	if terminals := n.closure.terminals[n.closure.rankOf(id)]; len(terminals) > 0 && n.closure.steps[terminals[0].step].distance == 0 {
		return nil
	}
	return &reasons[0]
}

// Parents returns the function that follows the path of a node of class: Parent or SliceParent.
func (n *Nearest) Parents(class graph.Class) func(graph.ID) (Parent, bool) {
	if class == graph.Artifact {
		return n.SliceParent
	}
	return n.Parent
}

// SliceParent is Parent for an artifact's path. That path may also lead from a command to its outcomes and
// from an entity to its transitions, so it can contain constructs that are not reached.
func (n *Nearest) SliceParent(id graph.ID) (Parent, bool) { return n.findParent(n.slice, id) }

func (n *Nearest) findParent(w *walk, id graph.ID) (Parent, bool) {
	if origin, isRoot := n.roots[w.rankOf(id)]; isRoot {
		return Parent{Cause: n.explanation.findPrimaryCause(origin)}, true
	}
	return n.findWalkParent(w, id)
}

// FindExercisedLink returns the first edge from the construct id toward another change, if id is changed only in
// part and that change reaches all of it. Parent stops at such a construct, but the paths of its dependents continue.
func (n *Nearest) FindExercisedLink(id graph.ID) *graph.Link {
	if _, isRoot := n.roots[n.closure.rankOf(id)]; !isRoot {
		return nil
	}
	parent, _ := n.findWalkParent(n.closure, id)
	return parent.Link
}

// FindPath returns the nearest cause of the node id, or nil, and up to maxLength edges from that node toward the
// changed declaration.
func (n *Nearest) FindPath(id graph.ID, maxLength int) (cause *Cause, path []graph.Link) {
	result := n.explanation.result
	getParent := n.Parents(result.Node(id).Class)
	first, _ := getParent(id)
	for link := first.Link; link != nil && len(path) < maxLength; {
		path = append(path, *link)
		if node := result.Node(link.To); node.Class == graph.Construct && first.Cause.HasSubject(node.Ref) {
			break
		}
		next, _ := getParent(link.To)
		link = cmp.Or(next.Link, n.FindExercisedLink(link.To))
	}
	return first.Cause, path
}

// findWalkParent returns the edge by which w reached the node id.
func (n *Nearest) findWalkParent(w *walk, id graph.ID) (Parent, bool) {
	r, found := w.findNearestRoute(w.rankOf(id))
	if !found {
		return Parent{}, false
	}
	s := w.steps[r.step]
	parent := Parent{Cause: n.explanation.findPrimaryCause(int(s.origin))}
	switch {
	case r.fromSet != absent:
		parent.Link = new(w.linkAt(r.fromSet))
	case r.arc != absent:
		parent.Link = new(w.convertArc(w.resolveTerminal(r.terminal)))
	case s.arc != absent:
		parent.Link = new(w.linkAt(s.arc))
	}
	return parent, true
}

// findNearestRoute returns the route to node in a walk that was run once.
func (w *walk) findNearestRoute(node rank) (route, bool) {
	if node == absent {
		return route{}, false
	}
	if w.latestStep[node] > 0 {
		return route{terminal{absent, w.latestStep[node] - 1}, absent}, true
	}
	routes := w.appendRoutes(nil, node, false)
	if len(routes) == 0 {
		return route{}, false
	}
	return routes[0], true
}

// Links returns every edge on a path of the result, without duplicates, in ESS's edge order.
func (n *Nearest) Links() []graph.Link {
	e := n.explanation
	arcs := n.closure.expandSets()
	for _, reasons := range e.result.admissions {
		for _, reason := range reasons {
			arcs = append(arcs, e.convertLink(reason.Tail[0]))
		}
	}
	for _, a := range e.arcs {
		if a.edgeType == graph.AffectedBy || n.closure.hasTraversed(a) || n.slice.hasTraversed(a) {
			arcs = append(arcs, a)
		}
	}
	slices.SortFunc(arcs, compareArcs)
	return sliceutil.Map(slices.Compact(arcs), e.convertArc)
}

// hasTraversed reports whether the walk follows arcs of a's type and reached a's target.
func (w *walk) hasTraversed(a arc) bool {
	if a.edgeType == graph.Sends && (w.latestStep[a.to] == 0 || !w.steps[w.latestStep[a.to]-1].isStart) {
		return false
	}
	return (w.rule.transitive | w.rule.terminal).Has(a.edgeType) && (w.latestStep[a.to] > 0 || len(w.terminals[a.to]) > 0)
}
