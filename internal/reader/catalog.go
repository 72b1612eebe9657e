package reader

import (
	"slices"
	"strings"
	"sync"

	"ripple/internal/graph"
)

// catalog sorts the nodes of an index in node order, which unlike ID order is the same in every
// store. It is immutable.
type catalog struct {
	nodes       []graph.Node // by ID
	sortedIDs   []graph.ID
	ranks       []int32  // by ID: the index in sortedIDs
	searchTexts []string // by ID: the node's id in lower case
}

// withNodes returns the catalog of nodes, of which c.nodes must be a prefix.
func (c *catalog) withNodes(nodes []graph.Node) *catalog {
	extended := &catalog{nodes: nodes, ranks: make([]int32, len(nodes)), searchTexts: slices.Clip(c.searchTexts)}
	compareNodes := func(a, b graph.ID) int { return nodes[a].Compare(nodes[b]) }
	var added []graph.ID
	for id := len(c.nodes); id < len(nodes); id++ {
		added = append(added, graph.ID(id))
		extended.searchTexts = append(extended.searchTexts, strings.ToLower(nodes[id].String()))
	}
	slices.SortFunc(added, compareNodes)
	merged, remaining := make([]graph.ID, 0, len(nodes)), c.sortedIDs
	for _, id := range added {
		index, _ := slices.BinarySearchFunc(remaining, id, compareNodes)
		merged, remaining = append(append(merged, remaining[:index]...), id), remaining[index:]
	}
	extended.sortedIDs = slices.Concat(merged, remaining)
	for rank, id := range extended.sortedIDs {
		extended.ranks[id] = int32(rank)
	}
	return extended
}

// compareIDs compares two nodes in node order.
func (c *catalog) compareIDs(a, b graph.ID) int { return int(c.ranks[a] - c.ranks[b]) }

// catalogCache keeps the largest catalog of a replica, whose index only grows.
type catalogCache struct {
	mutex   sync.Mutex
	largest *catalog
}

// getCatalog returns the catalog of exactly the stored nodes of s.
func (s *Snapshot) getCatalog() *catalog {
	cached, nodes := &s.replica.catalogs, s.Index().Nodes()
	cached.mutex.Lock()
	defer cached.mutex.Unlock()
	switch {
	case cached.largest == nil:
		cached.largest = new(catalog).withNodes(nodes)
	case len(nodes) > len(cached.largest.nodes):
		cached.largest = cached.largest.withNodes(nodes)
	case len(nodes) < len(cached.largest.nodes): // a concurrent request has a newer snapshot
		return new(catalog).withNodes(nodes)
	}
	return cached.largest
}
