package graph

import (
	"context"
	"slices"
)

// ExpandEdges is [Walker.Edges] with dependency sets made transparent: a scenario gets a Checks or
// ArrangedBy edge to each member of the sets that it uses. Nodes is the index, by ID.
//
// To keep the result linear in the size of the graph, a node that sets join to several of filter.From
// (or of filter.To) gets only the edge of the first in node order. The result is complete for one node.
func ExpandEdges(ctx context.Context, walker Walker, nodes []Node, filter Filter) ([]Link, error) {
	filter.Types &^= SetEdges
	expanded := filter.Types & TypesOf(Checks, ArrangedBy)
	if expanded == 0 {
		return walker.Edges(ctx, filter)
	}
	var result []Link
	for _, e := range []expansion{{nodes: nodes, starts: filter.From}, {nodes: nodes, starts: filter.To, reverse: true}} {
		if len(e.starts) == 0 {
			continue
		}
		direct, err := e.fetchEdges(ctx, walker, filter.Types)
		if err != nil {
			return nil, err
		}
		result = append(result, direct...)
		for _, edgeType := range expanded.List() {
			result = e.appendExpanded(result, edgeType)
		}
	}
	return removeCheckedArrangers(result), nil
}

// removeCheckedArrangers removes the ArrangedBy edges to actors that the scenario also checks.
func removeCheckedArrangers(links []Link) []Link {
	isChecked := map[[2]ID]bool{}
	for _, link := range links {
		if link.Type == ArrangedBy {
			isChecked[[2]ID{link.From, link.To}] = false
		}
	}
	for _, link := range links {
		if _, isArranger := isChecked[[2]ID{link.From, link.To}]; isArranger && link.Type == Checks {
			isChecked[[2]ID{link.From, link.To}] = true
		}
	}
	return slices.DeleteFunc(links, func(link Link) bool { return link.Type == ArrangedBy && isChecked[[2]ID{link.From, link.To}] })
}

// expansion follows dependency sets from starts: along the edges, or against them if reverse is set.
type expansion struct {
	nodes   []Node
	starts  []ID
	reverse bool
	// adjacent contains the edges that touch a dependency set, by the end that the traversal reaches first.
	adjacent map[ID][]Link
}

func (e *expansion) orderEnds(link Link) (near, far ID) {
	if e.reverse {
		return link.To, link.From
	}
	return link.From, link.To
}

// isSet accepts IDs beyond e.nodes, which a suite's scenarios have.
func (e *expansion) isSet(id ID) bool { return int(id) < len(e.nodes) && e.nodes[id].Class == Set }

// leadsToSet reports whether the far end of link is a dependency set.
func (e *expansion) leadsToSet(link Link) bool {
	_, far := e.orderEnds(link)
	return e.isSet(far) && (SetEdges.Has(link.Type) || link.Type == ArrangedBy)
}

// fetchEdges fills e.adjacent level by level, and returns the edges of e.starts that touch no dependency set.
func (e *expansion) fetchEdges(ctx context.Context, walker Walker, types Types) (direct []Link, err error) {
	e.adjacent = map[ID][]Link{}
	fetched := map[ID]bool{}
	for level := e.starts; len(level) > 0; types &= TypesOf(ArrangedBy) {
		filter := Filter{Types: types | SetEdges, From: level}
		if e.reverse {
			filter.From, filter.To = nil, level
		}
		links, err := walker.Edges(ctx, filter)
		if err != nil {
			return nil, err
		}
		level = nil
		for _, link := range links {
			near, far := e.orderEnds(link)
			if !SetEdges.Has(link.Type) && (link.Type != ArrangedBy || !e.isSet(link.From)) {
				direct = append(direct, link)
				continue
			}
			e.adjacent[near] = append(e.adjacent[near], link)
			if e.leadsToSet(link) && !fetched[far] {
				fetched[far], level = true, append(level, far)
			}
		}
	}
	return direct, nil
}

// appendExpanded appends an edge of edgeType for each node that dependency sets join to one of e.starts.
func (e *expansion) appendExpanded(links []Link, edgeType Type) []Link {
	visited := map[ID]bool{}
	for _, start := range slices.SortedFunc(slices.Values(e.starts), func(a, b ID) int { return e.nodes[a].Compare(e.nodes[b]) }) {
		for queue := []ID{start}; len(queue) > 0; queue = queue[1:] {
			for _, link := range e.adjacent[queue[0]] {
				_, far := e.orderEnds(link)
				// The edge that ends in a construct decides the type of the whole path.
				isOtherType := !e.isSet(link.To) && (link.Type == ArrangedBy) != (edgeType == ArrangedBy)
				if isOtherType || visited[far] {
					continue
				}
				visited[far] = true
				switch {
				case e.leadsToSet(link):
					queue = append(queue, far)
				case e.reverse:
					links = append(links, Link{Edge{From: far, To: start, Type: edgeType}, link.In})
				default:
					links = append(links, Link{Edge{From: start, To: far, Type: edgeType}, link.In})
				}
			}
		}
	}
	return links
}
