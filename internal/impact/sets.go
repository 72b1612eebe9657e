package impact

import (
	"cmp"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/graph"
)

// setTraversal finds the scenarios that check a construct through dependency sets.
type setTraversal struct {
	*subgraph
	// visitedIn is, by rank, the epoch in which a node was last visited.
	visitedIn []int32
	epoch     int32
	queue     []rank
	// arcCount is the number of arcs examined so far.
	arcCount int
}

func (n *subgraph) newSetTraversal() *setTraversal {
	return &setTraversal{subgraph: n, visitedIn: make([]int32, len(n.ids)), epoch: 1}
}

func (t *setTraversal) resetVisited() { t.epoch++ }

// visitScenarios calls visit with a Uses arc of each unvisited scenario whose sets contain construct.
func (t *setTraversal) visitScenarios(construct rank, visit func(arcIndex int32)) {
	t.queue = append(t.queue[:0], construct)
	for next := 0; next < len(t.queue); next++ {
		incoming := t.incomingArcs(t.queue[next])
		t.arcCount += len(incoming)
		for _, arcIndex := range incoming {
			a := t.arcs[arcIndex]
			if !graph.SetEdges.Has(a.edgeType) || t.visitedIn[a.from] == t.epoch {
				continue
			}
			if t.visitedIn[a.from] = t.epoch; a.edgeType == graph.Groups {
				t.queue = append(t.queue, a.from)
			} else {
				visit(arcIndex)
			}
		}
	}
}

// addSetTerminals adds a terminal to each scenario that uses a dependency set reached by the run that starts at step first.
// Steps are taken nearest first, so each set is traversed once.
func (w *walk) addSetTerminals(first int32) {
	order := make([]int32, 0, len(w.steps)-int(first))
	for index := first; int(index) < len(w.steps); index++ {
		if !w.steps[index].isInactive {
			order = append(order, index)
		}
	}
	slices.SortFunc(order, w.compareSteps)
	w.sets.resetVisited()
	for _, index := range order {
		w.sets.visitScenarios(w.steps[index].node, func(arcIndex int32) { w.addTerminal(first, w.arcs[arcIndex].from, terminal{arcIndex, index}) })
	}
}

// compareSteps orders steps by distance, then by construct.
func (w *walk) compareSteps(a, b int32) int {
	x, y := &w.steps[a], &w.steps[b]
	return cmp.Or(cmp.Compare(x.distance, y.distance), cmp.Compare(x.node, y.node))
}

// resolveTerminal returns the arc of l, with a Uses arc replaced by a Checks arc to the set's member.
func (w *walk) resolveTerminal(l terminal) arc {
	a := w.arcs[l.arc]
	if a.edgeType == graph.Uses {
		a.edgeType, a.to = graph.Checks, w.steps[l.step].node
	}
	return a
}

// maxExpandedArcs bounds the arcs that expandSets examines, since its full result is scenarios times constructs.
const maxExpandedArcs = 2_000_000

// expandSets returns a Checks arc from each scenario to each reached member of its dependency sets.
// Beyond maxExpandedArcs it returns only the arc to each scenario's nearest construct.
func (w *walk) expandSets() []arc {
	var arcs []arc
	sets := w.newSetTraversal()
	for index := 0; index < len(w.steps) && sets.arcCount <= maxExpandedArcs; index++ {
		if w.steps[index].isInactive {
			continue
		}
		sets.resetVisited()
		sets.visitScenarios(w.steps[index].node, func(arcIndex int32) { arcs = append(arcs, w.resolveTerminal(terminal{arcIndex, int32(index)})) })
	}
	if sets.arcCount <= maxExpandedArcs {
		return arcs
	}
	return sliceutil.Map(slices.Concat(w.terminals...), w.resolveTerminal)
}
