package graphview

import (
	"ripple/internal/graph"
	"ripple/internal/impact"
)

const (
	// maxLeaves is the number of scenarios, or artifacts, shown per parent. The rest are collapsed.
	maxLeaves = 4
	// Each class takes nodes up to classCapacity characters, and a node costs its name plus nodeCost.
	// This keeps a diagram within Mermaid's limits of 50,000 characters and 500 edges.
	classCapacity = 12_000
	nodeCost      = 140
)

type diagramBuilder struct {
	*Builder
	Impact
}

// BuildDiagram selects nodes in rank order, each with its path to the nearest cause, up to a text size limit.
func (in Impact) BuildDiagram() View {
	b := diagramBuilder{newBuilder(), in}
	isWhole := [graph.Set]bool{graph.Scenario: in.Result.Scenarios.Whole != nil, graph.Artifact: in.Result.Artifacts.Whole != nil}
	for class := range graph.Set {
		if isWhole[class] {
			b.addNode(Node{Node: graph.Node{Class: class}, Type: Whole})
		} else {
			b.addClass(class)
		}
	}
	// A construct that is changed only in part is a root, and can also be on the path from another change.
	for _, node := range b.Nodes {
		if node.IsOrigin {
			if link := in.Nearest.FindExercisedLink(node.ID); link != nil {
				b.AddVisibleLinks([]graph.Link{*link})
			}
		}
	}
	// Count last, because the path to a scenario or an artifact can add constructs.
	for class := range graph.Set {
		omitted := Node{Node: graph.Node{Class: class}, Type: Omitted}
		for _, item := range in.Ranked[class] {
			if !b.contains(item.ID) {
				omitted.Count++
			}
		}
		if omitted.Count > 0 && !isWhole[class] {
			b.addNode(omitted)
		}
	}
	return b.View
}

// addClass adds the nodes of class that fit in classCapacity, then a collapsed node for each parent
// with more than maxLeaves leaves.
func (b diagramBuilder) addClass(class graph.Class) {
	getParent := b.Nearest.Parents(class)
	leafCounts, capacity := map[graph.ID]int{}, classCapacity
	var excessLeaves []graph.Link
	for _, item := range b.Ranked[class] {
		parent, _ := getParent(item.ID)
		isLeaf := class != graph.Construct && parent.Link != nil
		if isLeaf && leafCounts[parent.Link.To] >= maxLeaves {
			excessLeaves = append(excessLeaves, *parent.Link)
			continue
		}
		path, cost := b.findMissingPath(item, capacity)
		if cost > capacity {
			continue
		}
		if capacity -= cost; isLeaf {
			leafCounts[parent.Link.To]++
		}
		index := b.ensureNode(item.ID)
		b.Nodes[index].Label = item.Label
		for _, link := range path {
			b.ensureNode(link.To)
			b.AddLink(link.From, link.To, link)
		}
	}
	collapsed := map[graph.ID]int{} // parent to node index
	for _, link := range excessLeaves {
		if _, found := collapsed[link.To]; !found {
			collapsed[link.To] = b.addNode(Node{Node: graph.Node{Class: class}, Type: Collapsed})
		}
		b.collapse(link.From, collapsed[link.To])
		b.AddLink(link.From, link.To, link)
	}
}

// ensureNode returns the index of the node id, and adds the node if the view lacks it.
func (b diagramBuilder) ensureNode(id graph.ID) int {
	if !b.contains(id) {
		parent, reached := b.Nearest.Parent(id)
		b.addNode(Node{Node: b.Result.Node(id), ID: id, IsOrigin: reached && parent.Link == nil})
	}
	return b.nodeIndex[id]
}

// findMissingPath returns the links from item toward its cause that the view lacks, and their cost
// including item. It stops once the cost exceeds capacity.
func (b diagramBuilder) findMissingPath(item impact.Item, capacity int) (path []graph.Link, cost int) {
	cost = nodeCost + len(item.Node.Name())
	for link := range b.walkToCause(item.ID, item.Node.Class) {
		if cost > capacity || b.hasEdge(link) {
			break
		}
		if path = append(path, link); !b.contains(link.To) || len(path) > 1 {
			cost += nodeCost + len(b.Result.Node(link.To).Name())
		}
	}
	return path, cost
}
