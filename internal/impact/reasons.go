package impact

import (
	"cmp"
	"iter"
	"slices"

	"ripple/internal/graph"
)

// Reason is the path from one cause to a node.
type Reason struct {
	Cause *Cause
	// Target is the construct at which Path ends: the node itself, or the source of a scenario or
	// the seed of an artifact that is nearest to the cause.
	Target graph.ID
	// Path runs from the changed construct outward. It is empty if Target is that construct.
	Path []graph.Link
	// Tail continues from Target to a scenario or artifact: one edge, or two through a shared set.
	Tail []graph.Link
}

// Hops returns all edges from the changed construct to the node.
func (r Reason) Hops() []graph.Link { return slices.Concat(r.Path, r.Tail) }

// Label returns the ranking label that this reason alone gives to node.
func (r Reason) Label(node graph.Node) Label {
	switch {
	case r.Cause.Documentation:
		return DocumentationOnly
	case len(r.Tail) < 2:
		return Unlabeled
	}
	return selectSharedSetLabel(node.Class)
}

// selectSharedSetLabel returns the label of a node of class that is reached only through a shared set.
func selectSharedSetLabel(class graph.Class) Label {
	if class == graph.Scenario {
		return AssertsAbsence
	}
	return ThroughSharedSet
}

// DistanceClass returns ESS's token for distance.
func DistanceClass(distance int) string {
	return [...]string{"directly-changed", "directly-dependent", "transitively-impacted"}[min(distance, 2)]
}

// route is the end of a walk's path to a scenario or artifact.
type route struct {
	terminal
	// fromSet is the arc from the node to the shared set that the terminal enters, or absent.
	fromSet int32
}

// appendRoutes appends the shortest route of each run that reached node. Unless allowSets is set, a
// route through a shared set is used only if the run has no other.
func (w *walk) appendRoutes(routes []route, node rank, allowSets bool) []route {
	for _, l := range w.terminals[node] {
		routes = append(routes, route{l, absent})
	}
	direct := len(routes)
	for index := w.outStart[node]; index < w.outStart[node+1]; index++ {
		for _, l := range w.terminals[w.arcs[index].to] {
			routes = append(routes, route{l, index})
		}
	}
	if len(routes) == direct {
		return routes
	}
	slices.SortFunc(routes, func(a, b route) int {
		x, y := &w.steps[a.step], &w.steps[b.step]
		if x.run != y.run {
			return cmp.Compare(x.run, y.run)
		}
		if !allowSets && (a.fromSet == absent) != (b.fromSet == absent) {
			return cmp.Compare(a.fromSet, b.fromSet)
		}
		return cmp.Or(cmp.Compare(x.distance, y.distance), cmp.Compare(x.node, y.node), cmp.Compare(a.fromSet, b.fromSet))
	})
	return slices.CompactFunc(routes, func(a, b route) bool { return w.steps[a.step].run == w.steps[b.step].run })
}

// buildReason returns the reason for r without its Cause, reusing the slices of buffer.
func (w *walk) buildReason(buffer Reason, r route) Reason {
	reason := Reason{Target: w.ids[w.steps[r.step].node], Path: w.appendPath(buffer.Path[:0], r.step), Tail: buffer.Tail[:0]}
	if r.arc != absent {
		reason.Tail = append(reason.Tail, w.convertArc(w.resolveTerminal(r.terminal)))
	}
	if r.fromSet != absent {
		reason.Tail = append(reason.Tail, w.linkAt(r.fromSet))
	}
	return reason
}

// Paths contains one walk for each origin, as ESS's report requires. A Reason that it yields is
// overwritten by the next one.
type Paths struct {
	explanation    *Explanation
	closure, slice *walk
	// firstSteps is the index of each origin's first step in the closure walk.
	firstSteps []int32
}

// Paths walks from each origin in turn. Its cost is the sum of what each reaches.
func (e *Explanation) Paths() *Paths {
	p := &Paths{explanation: e, closure: e.newWalk(e.closureRule), slice: e.newWalk(sliceRule)}
	for index := range e.origins {
		p.firstSteps = append(p.firstSteps, e.runFrom(p.closure, index))
		if e.result.Artifacts.Whole == nil {
			e.runFrom(p.slice, index)
		}
	}
	p.firstSteps = append(p.firstSteps, int32(len(p.closure.steps)))
	return p
}

// Constructs yields a reason for each cause and each construct that it reaches, by cause and then
// in node order.
func (p *Paths) Constructs() iter.Seq[Reason] {
	return func(yield func(Reason) bool) {
		var reason Reason
		var steps []int32
		for index, origin := range p.explanation.origins {
			steps = steps[:0]
			for s := p.firstSteps[index]; s < p.firstSteps[index+1]; s++ {
				steps = append(steps, s)
			}
			slices.SortFunc(steps, func(a, b int32) int { return cmp.Compare(p.closure.steps[a].node, p.closure.steps[b].node) })
			for _, cause := range origin.causes {
				for _, s := range steps {
					reason = p.closure.buildReason(reason, route{terminal{absent, s}, absent})
					reason.Cause = &p.explanation.result.Causes[cause]
					if !yield(reason) {
						return
					}
				}
			}
		}
	}
}

// Of yields ESS's reasons for a scenario or artifact: one for each cause that reaches it, in the
// order of the causes.
func (p *Paths) Of(item Item) iter.Seq[Reason] {
	e, w := p.explanation, p.closure
	if item.Node.Class == graph.Artifact {
		w = p.slice
	}
	return func(yield func(Reason) bool) {
		var routes []route
		if node := e.rankOf(item.ID); node != absent {
			routes = w.appendRoutes(routes, node, true)
		}
		e.yieldReasons(w, routes, e.result.admissions[item.ID], yield)
	}
}

// yieldReasons yields the reasons of routes merged with extra, in the order of their causes.
func (e *Explanation) yieldReasons(w *walk, routes []route, extra []Reason, yield func(Reason) bool) {
	var reason Reason
	for _, r := range routes {
		reason = w.buildReason(reason, r)
		for _, index := range e.origins[w.steps[r.step].origin].causes {
			reason.Cause = &e.result.Causes[index]
			for ; len(extra) > 0 && extra[0].Cause.index <= index; extra = extra[1:] {
				if extra[0].Cause.index < index && !yield(extra[0]) {
					return
				}
			}
			if !yield(reason) {
				return
			}
		}
	}
	for _, rest := range extra {
		if !yield(rest) {
			return
		}
	}
}

// FindReasons returns a reason for each cause that reaches a construct, scenario or artifact, in the order
// of the causes. A path goes through a shared set only if the cause has no other.
func (e *Explanation) FindReasons(id graph.ID) []Reason {
	node := e.rankOf(id)
	if node == absent {
		return nil
	}
	w := e.newWalk(selectWalkRule(e.result.Causes, e.result.Node(id)))
	w.allowed = e.findDependencyClosure(node)
	var routes []route
	for index, origin := range e.origins {
		if w.allowed[origin.node] {
			if first := e.runFrom(w, index); origin.node == node {
				routes = append(routes, route{terminal{absent, first}, absent})
			} else if w.latestStep[node] > first {
				routes = append(routes, route{terminal{absent, w.latestStep[node] - 1}, absent})
			}
		}
	}
	if e.result.Node(id).Class != graph.Construct {
		routes = w.appendRoutes(nil, node, false)
	}
	var reasons []Reason
	e.yieldReasons(w, routes, e.result.admissions[id], func(r Reason) bool {
		r.Path, r.Tail = slices.Clone(r.Path), slices.Clone(r.Tail)
		reasons = append(reasons, r)
		return true
	})
	return reasons
}
