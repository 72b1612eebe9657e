package impact

import (
	"context"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/graph"
)

// Cycle is a strongly connected component of constructs.
type Cycle struct {
	// Members are in node order.
	Members []graph.ID
	// Path is a shortest cycle through the first member.
	Path Path
}

// FindCycles returns the dependency cycles, in node order of their first members.
func (g Graph) FindCycles(ctx context.Context) ([]Cycle, error) {
	links, err := g.Walker.Edges(ctx, graph.Filter{Types: graph.Dependencies})
	if err != nil {
		return nil, err
	}
	n := newSubgraph(links, nil, g.Index.Node)
	w := n.newWalk(dependencyRule)
	w.allowed = make([]bool, len(n.ids))
	var cycles []Cycle
	for _, members := range n.findStrongComponents() {
		if path := w.findShortestCycle(members); path != nil {
			cycles = append(cycles, Cycle{sliceutil.Map(members, func(member rank) graph.ID { return n.ids[member] }), path})
		}
	}
	return cycles, nil
}

// findShortestCycle returns a shortest cycle among members through the first, or nil.
func (w *walk) findShortestCycle(members []rank) Path {
	for _, member := range members {
		w.allowed[member] = true
	}
	start := members[0]
	first := w.run(newStartStep(start, 0))
	for _, member := range members {
		w.allowed[member] = false
	}
	best := terminal{absent, absent}
	for index := w.outStart[start]; index < w.outStart[start+1]; index++ {
		if l := (terminal{index, w.latestStep[w.arcs[index].to] - 1}); l.step >= first && (best.arc == absent || w.compareSteps(l.step, best.step) < 0) {
			best = l
		}
	}
	if best.arc == absent {
		return nil
	}
	return w.buildReason(Reason{}, route{best, absent}).Hops()
}

// findStrongComponents returns the strongly connected components, by Kosaraju's algorithm. It is
// iterative, so a long chain cannot exhaust the stack.
func (n *subgraph) findStrongComponents() [][]rank {
	assigned := make([]bool, len(n.ids))
	var components [][]rank
	for _, root := range slices.Backward(n.listPostorder()) {
		if assigned[root] {
			continue
		}
		assigned[root] = true
		members := []rank{root}
		for next := 0; next < len(members); next++ {
			for _, index := range n.incomingArcs(members[next]) {
				if from := n.arcs[index].from; !assigned[from] {
					assigned[from] = true
					members = append(members, from)
				}
			}
		}
		slices.Sort(members)
		components = append(components, members)
	}
	slices.SortFunc(components, func(a, b []rank) int { return int(a[0] - b[0]) })
	return components
}

// listPostorder returns the nodes in depth-first postorder.
func (n *subgraph) listPostorder() []rank {
	entered := make([]bool, len(n.ids))
	next := slices.Clone(n.outStart)
	var order, stack []rank
	push := func(node rank) {
		if !entered[node] {
			entered[node] = true
			stack = append(stack, node)
		}
	}
	for root := range rank(len(n.ids)) {
		for push(root); len(stack) > 0; {
			top := stack[len(stack)-1]
			if next[top] == n.outStart[top+1] {
				order, stack = append(order, top), stack[:len(stack)-1]
			} else {
				next[top]++
				push(n.arcs[next[top]-1].to)
			}
		}
	}
	return order
}
