package impact

import (
	"slices"

	"ripple/internal/graph"
)

// walkRule defines a walk: any number of transitive edges between constructs, then one terminal edge to a
// scenario, an artifact or a shared set.
type walkRule struct {
	transitive, terminal graph.Types
	// fromSeed breaks ties between equal paths as a walk that starts at the artifact's seed would.
	fromSeed bool
}

var (
	dependencyRule = walkRule{transitive: graph.Dependencies, terminal: 1<<graph.Checks | 1<<graph.Holds}
	exerciseRule   = walkRule{transitive: 1 << graph.Exercises, terminal: 1<<graph.Checks | 1<<graph.Sends}
	sliceRule      = walkRule{transitive: graph.Slices, terminal: 1<<graph.GeneratedFrom | 1<<graph.Includes, fromSeed: true}
)

// selectClosureRule returns the rule by which causes reach constructs and scenarios.
func selectClosureRule(causes []Cause) walkRule {
	if isPrecise(causes) {
		return exerciseRule
	}
	return dependencyRule
}

// selectWalkRule returns the rule by which causes reach node.
func selectWalkRule(causes []Cause, node graph.Node) walkRule {
	if node.Class == graph.Artifact {
		return sliceRule
	}
	return selectClosureRule(causes)
}

// step is a construct that a walk reached, with its predecessor on the path from the origin.
type step struct {
	node     rank
	arc      int32 // leaves node; absent at an origin
	previous int32 // index into walk.steps
	distance int32
	origin   int32 // index into Explanation.origins
	run      int32 // index of the first step of its run
	// isStart is set at an origin and at a construct that it affects directly.
	isStart bool
	// isInactive is set at a changed declaration that is affected only in part. The walk does not continue from it.
	isInactive bool
}

// terminal is the edge by which a walk reaches a scenario, an artifact or a set. If arc is a Uses edge,
// the step's construct is a member of that dependency set.
type terminal struct {
	arc  int32
	step int32
}

// walk is a breadth-first search against the edges of a subgraph. It can be run many times: each run
// costs only what it reaches, and earlier steps stay valid.
type walk struct {
	*subgraph
	rule  walkRule
	steps []step
	// allowed, if set, limits the walk to the nodes whose rank is true.
	allowed []bool
	// latestStep is, by rank, the index of the node's latest step plus one.
	latestStep []int32
	// terminals lists, by rank, one terminal for each run that reached the node.
	terminals [][]terminal
	sets      *setTraversal
}

func (n *subgraph) newWalk(rule walkRule) *walk {
	return &walk{subgraph: n, rule: rule, latestStep: make([]int32, len(n.ids)), terminals: make([][]terminal, len(n.ids)), sets: n.newSetTraversal()}
}

// run searches from all starts at once, and returns the index of its first step.
func (w *walk) run(starts ...step) int32 {
	first := int32(len(w.steps))
	for _, start := range starts {
		if start.run, start.isStart = first, true; start.isInactive || start.arc == absent && w.latestStep[start.node] > first {
			start.isInactive = true
			w.steps = append(w.steps, start)
		} else if w.latestStep[start.node] <= first {
			w.visit(start)
		}
	}
	for currentIndex := first; int(currentIndex) < len(w.steps); currentIndex++ {
		current := w.steps[currentIndex]
		if current.isInactive {
			continue
		}
		for _, index := range w.incomingArcs(current.node) {
			switch a := w.arcs[index]; {
			case w.allowed != nil && !w.allowed[a.from], a.edgeType == graph.Sends && !current.isStart:
			case w.rule.transitive.Has(a.edgeType):
				w.relax(step{node: a.from, arc: index, previous: currentIndex, distance: current.distance + 1, origin: current.origin, run: first})
			case w.rule.terminal.Has(a.edgeType):
				w.addTerminal(first, a.from, terminal{index, currentIndex})
			}
		}
	}
	if w.rule.terminal.Has(graph.Checks) {
		w.addSetTerminals(first)
	}
	return first
}

func newStartStep(node rank, origin int) step {
	return step{node: node, arc: absent, previous: absent, origin: int32(origin)}
}

func (w *walk) visit(s step) {
	w.steps = append(w.steps, s)
	w.latestStep[s.node] = int32(len(w.steps))
}

// relax keeps the first path to a node, which is ESS's choice in a closure. ESS computes a slice from its
// seeds, so under fromSeed relax keeps the node's first edge that is on a shortest path.
func (w *walk) relax(s step) {
	known := w.latestStep[s.node] - 1
	switch {
	case known < s.run:
		w.visit(s)
	case w.rule.fromSeed && w.steps[known].distance == s.distance && s.arc < w.steps[known].arc:
		w.steps[known] = s
	}
}

// addTerminal records l as the terminal of node in the run that starts at step first, unless that run has a nearer one.
func (w *walk) addTerminal(first int32, node rank, l terminal) {
	list := w.terminals[node]
	switch last := len(list) - 1; {
	case last < 0 || list[last].step < first:
		w.terminals[node] = append(list, l)
	case w.compareSteps(l.step, list[last].step) < 0:
		list[last] = l
	}
}

// appendPath appends the edges from the origin to the step at index.
func (w *walk) appendPath(path []graph.Link, index int32) []graph.Link {
	start := len(path)
	for s := w.steps[index]; s.arc != absent; s = w.steps[s.previous] {
		path = append(path, w.linkAt(s.arc))
	}
	slices.Reverse(path[start:])
	return path
}

// findDependencyClosure returns, by rank, whether a node is node or one of its transitive dependencies.
func (n *subgraph) findDependencyClosure(node rank) []bool {
	marked := make([]bool, len(n.ids))
	marked[node] = true
	for queue := []rank{node}; len(queue) > 0; queue = queue[1:] {
		for _, a := range n.outgoingArcs(queue[0]) {
			if !marked[a.to] {
				marked[a.to] = true
				queue = append(queue, a.to)
			}
		}
	}
	return marked
}
