// Package graphview reduces a graph to a drawable size, for the UI, Mermaid and DOT.
//
// A selection policy chooses the visible nodes of a spanning forest, and a Builder replaces the
// rest by collapsed nodes. The UI selects by node count (Forest.Select), and the diagram formats by
// text size (BuildDiagram).
package graphview

import (
	"cmp"
	"context"
	"slices"

	"ripple/internal/graph"
	"ripple/internal/impact"
)

// View is a reduced graph.
type View struct {
	Nodes []Node
	Edges []Edge
	// Total counts the visible and collapsed nodes of a forest, without its waypoints.
	Total int
}

// NodeType distinguishes a node of the graph from the nodes that replace several.
type NodeType uint8

// The node types. Only BuildDiagram produces the last two.
const (
	// Single is one node of the graph.
	Single NodeType = iota
	// Collapsed replaces the hidden nodes of one column, or the hidden leaves of one parent.
	Collapsed
	// Omitted replaces the nodes of one class that exceed the text size limit. It has no edges.
	Omitted
	// Whole replaces all nodes of a class whose impact result is whole. It has no edges.
	Whole
)

// Node is a node of a View. Unless Type is Single, it has no ID, and at most the Class of graph.Node.
type Node struct {
	graph.Node
	ID       graph.ID
	Type     NodeType
	Column   Column
	Depth    int
	IsOrigin bool
	Label    impact.Label
	// Count is the number of nodes that this one replaces or contains.
	Count int
}

// Edge aggregates the links between two nodes of a View.
type Edge struct {
	// Dependent and Dependency are indexes into View.Nodes.
	Dependent, Dependency int
	// Link is the first of the links. Its In is graph.Both if the links differ in their revisions.
	Link graph.Link
	// HasRelation is set if all links have the relation of Link.
	HasRelation bool
	Count       int
}

// Builder accumulates the nodes and edges of a View.
type Builder struct {
	View
	// nodeIndex maps a graph node to the view node that shows or replaces it.
	nodeIndex map[graph.ID]int
	edgeIndex map[[2]int]int
}

func newBuilder() *Builder {
	return &Builder{nodeIndex: map[graph.ID]int{}, edgeIndex: map[[2]int]int{}}
}

// addNode appends node and returns its index.
func (b *Builder) addNode(node Node) int {
	if node.Type == Single {
		b.nodeIndex[node.ID] = len(b.Nodes)
	}
	b.Nodes = append(b.Nodes, node)
	return len(b.Nodes) - 1
}

// collapse counts the graph node id in the view node at index.
func (b *Builder) collapse(id graph.ID, index int) {
	b.nodeIndex[id] = index
	b.Nodes[index].Count++
}

func (b *Builder) contains(id graph.ID) bool {
	_, found := b.nodeIndex[id]
	return found
}

func (b *Builder) isVisible(id graph.ID) bool {
	index, found := b.nodeIndex[id]
	return found && b.Nodes[index].Type == Single
}

// hasEdge reports whether an edge already joins the ends of link.
func (b *Builder) hasEdge(link graph.Link) bool {
	_, found := b.edgeIndex[[2]int{b.nodeIndex[link.From], b.nodeIndex[link.To]}]
	return found && b.contains(link.From) && b.contains(link.To)
}

// AddLink counts link on the edge between the view nodes that show or replace dependent and
// dependency. It ignores a self-loop, and a link with an end outside the view.
func (b *Builder) AddLink(dependent, dependency graph.ID, link graph.Link) {
	ends := [2]int{b.nodeIndex[dependent], b.nodeIndex[dependency]}
	if ends[0] == ends[1] || !b.contains(dependent) || !b.contains(dependency) {
		return
	}
	index, found := b.edgeIndex[ends]
	if !found {
		index, b.edgeIndex[ends] = len(b.Edges), len(b.Edges)
		b.Edges = append(b.Edges, Edge{Dependent: ends[0], Dependency: ends[1], Link: link, HasRelation: true})
	}
	edge := &b.Edges[index]
	edge.Count++
	edge.HasRelation = edge.HasRelation && link.Type == edge.Link.Type && link.Relation == edge.Link.Relation
	if link.In != edge.Link.In {
		edge.Link.In = graph.Both
	}
}

// AddVisibleLinks adds the first of links between each pair of visible nodes that has no edge yet.
func (b *Builder) AddVisibleLinks(links []graph.Link) {
	for _, link := range links {
		if b.isVisible(link.From) && b.isVisible(link.To) && !b.hasEdge(link) {
			b.AddLink(link.From, link.To, link)
		}
	}
}

// AddDependencies adds the dependencies among the visible constructs that the forest omits.
func (b *Builder) AddDependencies(ctx context.Context, walker graph.Walker) error {
	filter := graph.Filter{Types: graph.Dependencies}
	for _, node := range b.Nodes {
		if node.Type == Single && node.Class == graph.Construct {
			filter.From = append(filter.From, node.ID)
		}
	}
	if len(filter.From) < 2 {
		return nil
	}
	links, err := walker.Edges(ctx, filter)
	b.AddVisibleLinks(graph.MergeLinks(links))
	return err
}

// SortedEdges returns the edges by dependent, then by dependency.
func (v View) SortedEdges() []Edge {
	return slices.SortedFunc(slices.Values(v.Edges), func(a, b Edge) int {
		return cmp.Or(a.Dependent-b.Dependent, a.Dependency-b.Dependency)
	})
}
