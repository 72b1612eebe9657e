package impact

import (
	"cmp"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/graph"
)

// rank is a node's index in node order among the nodes of one subgraph.
type rank int32

const absent = -1

// arc is a link whose ends are ranks.
type arc struct {
	from, to  rank
	edgeType  graph.Type
	relation  graph.Relation
	revisions graph.Revisions
}

// subgraph is an adjacency list in ESS's edge order, with a node's Contains edges after its other edges.
type subgraph struct {
	ids   []graph.ID // by rank
	ranks []rank     // rank plus one, by ID
	arcs  []arc
	// The arcs that leave r are arcs[outStart[r]:outStart[r+1]], and those that end in r are
	// listed in incoming[inStart[r]:inStart[r+1]].
	outStart, inStart []int32
	incoming          []int32
}

// newSubgraph indexes links. It also ranks extraIDs, which need not have an edge.
func newSubgraph(links []graph.Link, extraIDs []graph.ID, node func(graph.ID) graph.Node) *subgraph {
	n := &subgraph{}
	n.rankNodes(links, extraIDs, node)
	n.sortArcs(links)
	n.inStart = make([]int32, len(n.ids)+1)
	n.outStart = make([]int32, len(n.ids)+1)
	for _, a := range n.arcs {
		n.outStart[a.from+1]++
		n.inStart[a.to+1]++
	}
	computePrefixSums(n.outStart)
	computePrefixSums(n.inStart)
	n.incoming = make([]int32, len(n.arcs))
	next := slices.Clone(n.inStart)
	for index, a := range n.arcs {
		n.incoming[next[a.to]] = int32(index)
		next[a.to]++
	}
	return n
}

func computePrefixSums(counts []int32) {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
}

func (n *subgraph) rankNodes(links []graph.Link, extraIDs []graph.ID, node func(graph.ID) graph.Node) {
	var ids []graph.ID
	addNode := func(id graph.ID) {
		if missing := int(id) + 1 - len(n.ranks); missing > 0 {
			n.ranks = append(n.ranks, make([]rank, missing)...)
		}
		if n.ranks[id] == 0 {
			n.ranks[id] = 1
			ids = append(ids, id)
		}
	}
	for _, id := range extraIDs {
		addNode(id)
	}
	for _, link := range links {
		addNode(link.From)
		addNode(link.To)
	}
	items := Items(sliceutil.Map(ids, func(id graph.ID) Item { return Item{ID: id, Node: node(id)} }))
	n.ids = ids
	for r, item := range items.Ordered() {
		n.ids[r], n.ranks[item.ID] = item.ID, rank(r+1)
	}
}

// sortArcs fills n.arcs from links, merging the links of an edge that has several intervals.
func (n *subgraph) sortArcs(links []graph.Link) {
	arcs := sliceutil.Map(links, n.convertLink)
	slices.SortFunc(arcs, compareArcs)
	n.arcs = arcs[:0]
	for _, a := range arcs {
		if last := len(n.arcs) - 1; last >= 0 && compareArcs(n.arcs[last], a) == 0 {
			n.arcs[last].revisions |= a.revisions
		} else {
			n.arcs = append(n.arcs, a)
		}
	}
}

func compareArcs(a, b arc) int {
	if a.from != b.from {
		return cmp.Compare(a.from, b.from)
	}
	return cmp.Or(
		cmp.Compare(max(a.edgeType, graph.AlsoDependsOn), max(b.edgeType, graph.AlsoDependsOn)),
		cmp.Compare(a.relation, b.relation),
		cmp.Compare(a.to, b.to),
		cmp.Compare(a.edgeType, b.edgeType),
	)
}

func (n *subgraph) rankOf(id graph.ID) rank {
	if int(id) >= len(n.ranks) {
		return absent
	}
	return n.ranks[id] - 1
}

// findArc returns the index of the arc of link, which the subgraph must contain.
func (n *subgraph) findArc(link graph.Link) int32 {
	index, _ := slices.BinarySearchFunc(n.arcs, n.convertLink(link), compareArcs)
	return int32(index)
}

func (n *subgraph) incomingArcs(r rank) []int32 { return n.incoming[n.inStart[r]:n.inStart[r+1]] }

func (n *subgraph) outgoingArcs(r rank) []arc { return n.arcs[n.outStart[r]:n.outStart[r+1]] }

func (n *subgraph) linkAt(index int32) graph.Link { return n.convertArc(n.arcs[index]) }

func (n *subgraph) convertLink(link graph.Link) arc {
	return arc{n.rankOf(link.From), n.rankOf(link.To), link.Type, link.Relation, link.Revisions()}
}

func (n *subgraph) convertArc(a arc) graph.Link {
	return graph.Link{Edge: graph.Edge{From: n.ids[a.from], To: n.ids[a.to], Type: a.edgeType, Relation: a.relation}, In: a.revisions}
}
