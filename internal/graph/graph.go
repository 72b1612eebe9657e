package graph

import (
	"math"
	"slices"
	"sync"
)

// Seq numbers revisions in the order in which they were applied.
type Seq int32

// Open is the Until of an interval that has not ended.
const Open Seq = math.MaxInt32

// Interval is the range [Since, Until) of sequence numbers.
type Interval struct{ Since, Until Seq }

// Contains reports whether the revision lies in the interval.
func (i Interval) Contains(seq Seq) bool { return i.Since <= seq && seq < i.Until }

func (i Interval) findRevisions(before, after Seq) (revisions Revisions) {
	if i.Contains(before) {
		revisions = Before
	}
	if i.Contains(after) {
		revisions |= After
	}
	return revisions
}

// Difference is what one revision adds to and removes from another.
type Difference struct {
	AddedNodes, RemovedNodes []ID
	AddedEdges, RemovedEdges []Edge
}

// versionedEdge is an edge with one interval in which it exists.
type versionedEdge struct {
	Edge
	Interval
}

// Graph contains the nodes and edges of any number of revisions, each with the intervals in which it
// exists. It is safe for concurrent use, and its zero value is empty. If a database stores the edges,
// a Graph of nodes alone still records their presence.
type Graph struct {
	mu    sync.RWMutex
	edges []versionedEdge
	nodes []adjacency // by ID
}

type adjacency struct {
	in, out   []int32 // indexes into Graph.edges
	intervals []Interval
}

// Apply adds revision seq as a difference from the revision applied last. seq must increase.
func (g *Graph) Apply(seq Seq, difference Difference) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, id := range difference.RemovedNodes {
		intervals := g.nodes[id].intervals
		intervals[len(intervals)-1].Until = seq
	}
	for _, edge := range difference.RemovedEdges {
		g.closeEdge(edge, seq)
	}
	if len(difference.AddedNodes) > 0 {
		g.growToInclude(slices.Max(difference.AddedNodes))
	}
	for _, id := range difference.AddedNodes {
		g.nodes[id].intervals = append(g.nodes[id].intervals, Interval{seq, Open})
	}
	for _, edge := range difference.AddedEdges {
		g.growToInclude(max(edge.From, edge.To))
	}
	if len(g.edges) == 0 {
		g.addFirstEdges(difference.AddedEdges, seq)
		return
	}
	g.edges = slices.Grow(g.edges, len(difference.AddedEdges))
	for _, edge := range difference.AddedEdges {
		g.edges = append(g.edges, versionedEdge{edge, Interval{seq, Open}})
		g.indexEdge(edge, len(g.edges)-1)
	}
}

func (g *Graph) growToInclude(id ID) {
	if missing := int(id) + 1 - len(g.nodes); missing > 0 {
		g.nodes = append(g.nodes, make([]adjacency, missing)...)
	}
}

// indexEdge adds edge, which is at index in g.edges, to the adjacency lists.
func (g *Graph) indexEdge(edge Edge, index int) {
	from, to := &g.nodes[edge.From], &g.nodes[edge.To]
	from.out, to.in = append(from.out, int32(index)), append(to.in, int32(index))
}

// addFirstEdges allocates all adjacency lists in one block, and groups the edges by target, so that
// a walk reads the incoming edges of a node from adjacent memory.
func (g *Graph) addFirstEdges(edges []Edge, seq Seq) {
	if len(edges) == 0 { // in every revision, if a database stores the edges
		return
	}
	counts := make([]struct{ in, out, firstIndex int32 }, len(g.nodes))
	for _, edge := range edges {
		counts[edge.From].out++
		counts[edge.To].in++
	}
	block, edgeCount := make([]int32, 2*len(edges)), int32(0)
	for id := range counts {
		count := &counts[id]
		g.nodes[id].in, block = block[:0:count.in], block[count.in:]
		g.nodes[id].out, block = block[:0:count.out], block[count.out:]
		count.firstIndex, edgeCount = edgeCount, edgeCount+count.in
	}
	g.edges = make([]versionedEdge, len(edges))
	for _, edge := range edges {
		index := int(counts[edge.To].firstIndex) + len(g.nodes[edge.To].in)
		g.edges[index] = versionedEdge{edge, Interval{seq, Open}}
		g.indexEdge(edge, index)
	}
}

// closeEdge ends the open interval of edge at seq.
func (g *Graph) closeEdge(edge Edge, seq Seq) {
	candidates := g.nodes[edge.From].out
	if in := g.nodes[edge.To].in; len(in) < len(candidates) {
		candidates = in
	}
	for _, index := range slices.Backward(candidates) {
		if versioned := &g.edges[index]; versioned.Edge == edge && versioned.Until == Open {
			versioned.Until = seq
			return
		}
	}
}

// Has reports whether a node exists in one revision.
func (g *Graph) Has(seq Seq, id ID) bool {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return int(id) < len(g.nodes) && slices.ContainsFunc(g.nodes[id].intervals, func(interval Interval) bool { return interval.Contains(seq) })
}
