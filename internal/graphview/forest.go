package graphview

import (
	"cmp"
	"fmt"
	"slices"

	"ripple/internal/graph"
)

// CollapsedKind is the kind of a collapsed node in the API, and the prefix of its ID.
const CollapsedKind = "fold"

const (
	defaultSize = 30
	// nodesPerColumn is the view size that each column of constructs requires.
	nodesPerColumn = 8
)

// Column is a set of nodes whose hidden members share one collapsed node. The zero Column contains
// the waypoints: nodes that are visible only on the path to another node.
type Column struct {
	Name string
	// Contents is the plural noun for the members, such as "constructs".
	Contents string
	// Group is the ID of the expanded domain or component that contains the members.
	Group string
}

// ConstructContents is the Contents of a column of constructs.
const ConstructContents = "constructs"

// ID is the ID of the column's collapsed node.
func (c Column) ID() string { return CollapsedKind + " " + c.Name }

// chooseColumn returns one column for scenarios, one for artifacts, and one for constructs per
// depth, up to the maximum depth for viewSize.
func chooseColumn(node graph.Node, depth, viewSize int) Column {
	if node.Class == graph.Scenario || node.Class == graph.Artifact {
		return Column{Name: node.Class.String() + "s", Contents: node.Class.String() + "s"}
	}
	maxDepth := max(2, cmp.Or(viewSize, defaultSize)/nodesPerColumn)
	return Column{Name: fmt.Sprintf("depth %d", max(-maxDepth, min(depth, maxDepth))), Contents: ConstructContents}
}

// Entry is a node of a Forest.
type Entry struct {
	ID graph.ID
	// Depth is the distance from the root, negative for a dependency of the root.
	Depth int
	// Link joins the node to its parent.
	Link graph.Link
}

// Forest is a spanning forest of a query result. Nodes are added in order of preference, each after its parent.
type Forest struct {
	getNode func(graph.ID) graph.Node
	items   []item
	entries []Entry // parallel to items
	indexes map[graph.ID]int
	columns []Column
	pinned  []int
}

// NewForest returns an empty forest whose IDs getNode resolves.
func NewForest(getNode func(graph.ID) graph.Node) *Forest {
	return &Forest{getNode: getNode, indexes: map[graph.ID]int{}}
}

// Contains reports whether the forest has the node id.
func (f *Forest) Contains(id graph.ID) bool {
	_, found := f.indexes[id]
	return found
}

// AddRoot adds a node without a parent.
func (f *Forest) AddRoot(entry Entry, column Column) { f.addEntry(entry, noParent, column) }

// AddChild adds a node under parent, which the forest must contain.
func (f *Forest) AddChild(entry Entry, parent graph.ID, column Column) {
	f.addEntry(entry, f.indexes[parent], column)
}

func (f *Forest) addEntry(entry Entry, parent int, column Column) {
	added := item{parent: parent, column: waypoint}
	if column != (Column{}) {
		if added.column = slices.Index(f.columns, column); added.column < 0 {
			added.column, f.columns = len(f.columns), append(f.columns, column)
		}
	}
	// The last column contains every greater depth. Showing its nearest nodes first keeps the view narrow.
	if column.Contents == ConstructContents {
		added.tier = max(entry.Depth, -entry.Depth)
	}
	f.indexes[entry.ID] = len(f.items)
	f.items, f.entries = append(f.items, added), append(f.entries, entry)
}

// addWaypoints adds the missing nodes of path, which starts in the forest and runs to the dependents.
func (f *Forest) addWaypoints(path []graph.Link) {
	for _, link := range path {
		if !f.Contains(link.From) {
			f.AddChild(Entry{link.From, f.entries[f.indexes[link.To]].Depth + 1, link}, link.To, Column{})
		}
	}
}

// Pin makes the node id and its ancestors visible at any size. It ignores a node outside the forest.
func (f *Forest) Pin(id graph.ID) {
	if f.Contains(id) {
		f.pinned = append(f.pinned, f.indexes[id])
	}
}

// PinPath adds and pins the nodes of path, which starts in the forest and runs to the dependents.
func (f *Forest) PinPath(path []graph.Link) {
	f.addWaypoints(path)
	for _, link := range path {
		f.Pin(link.From)
		f.Pin(link.To)
	}
}

// Filter returns the root of a single tree, the nodes that keep accepts and their ancestors, in
// the columns for viewSize.
func (f *Forest) Filter(keep func(graph.Node) bool, viewSize int) *Forest {
	needed := make([]bool, len(f.items))
	for i, item := range slices.Backward(f.items) {
		if item.parent != noParent && (needed[i] || keep(f.getNode(f.entries[i].ID))) {
			needed[i], needed[item.parent] = true, true
		}
	}
	kept := NewForest(f.getNode)
	kept.AddRoot(f.entries[0], Column{Name: "origin"})
	for i, entry := range f.entries {
		if i > 0 && needed[i] {
			kept.AddChild(entry, f.entries[f.items[i].parent].ID, chooseColumn(f.getNode(entry.ID), entry.Depth, viewSize))
		}
	}
	return kept
}

// Select builds the nodes of a view of about size nodes (0 for the default). Each occurrence of a
// column's ID in expanded shows more of that column. The view has no edges yet.
func (f *Forest) Select(size int, expanded []string) *Builder {
	options := selectOptions{size: cmp.Or(size, defaultSize), pinned: f.pinned}
	for _, id := range expanded {
		if index := slices.IndexFunc(f.columns, func(c Column) bool { return c.ID() == id }); index >= 0 {
			options.expanded = append(options.expanded, index)
		}
	}
	return f.buildNodes(selectVisible(f.items, options))
}

// SelectGroupsFirst is Select where size counts only the nodes outside a Group. The column of each
// Group is then expanded once.
func (f *Forest) SelectGroupsFirst(size int, expanded []string) *Builder {
	ungrouped := slices.Clone(f.items)
	for i, item := range ungrouped {
		if f.columns[item.column].Group != "" {
			ungrouped[i].column = waypoint
		}
	}
	for i, visible := range selectVisible(ungrouped, selectOptions{size: cmp.Or(size, defaultSize), pinned: f.pinned}) {
		if visible {
			f.pinned = append(f.pinned, i)
		}
	}
	expanded = slices.Clone(expanded)
	for _, column := range f.columns {
		if column.Group != "" {
			expanded = append(expanded, column.ID())
		}
	}
	return f.Select(1, expanded)
}

// buildNodes adds the visible nodes in order, then a collapsed node for each column with hidden ones.
func (f *Forest) buildNodes(visible []bool) *Builder {
	b := newBuilder()
	for i, entry := range f.entries {
		var column Column
		if index := f.items[i].column; index != waypoint {
			column = f.columns[index]
			b.Total++
		}
		if visible[i] {
			b.addNode(Node{Node: f.getNode(entry.ID), ID: entry.ID, Column: column, Depth: entry.Depth})
		}
	}
	collapsed := map[int]int{} // column index to node index
	for i, item := range f.items {
		if visible[i] || item.column == waypoint {
			continue
		}
		if _, found := collapsed[item.column]; !found {
			collapsed[item.column] = b.addNode(Node{Type: Collapsed, Column: f.columns[item.column], Depth: f.entries[i].Depth})
		}
		b.collapse(f.entries[i].ID, collapsed[item.column])
	}
	return b
}

// AddParentLinks joins each node of f to its nearest ancestor that is not a hidden waypoint.
func (b *Builder) AddParentLinks(f *Forest) {
	for i, entry := range f.entries {
		parent := f.items[i].parent
		for parent != noParent && !b.contains(f.entries[parent].ID) {
			parent = f.items[parent].parent
		}
		switch {
		case parent == noParent:
		case entry.Link.From == entry.ID:
			b.AddLink(entry.ID, f.entries[parent].ID, entry.Link)
		default:
			b.AddLink(f.entries[parent].ID, entry.ID, entry.Link)
		}
	}
}

// BuildPathView shows both ends and every node of path, which is empty if the ends are not connected.
func BuildPathView(getNode func(graph.ID) graph.Node, ends [2]graph.ID, path []graph.Link) View {
	f := NewForest(getNode)
	f.AddRoot(Entry{ID: ends[0]}, Column{})
	f.addWaypoints(path)
	if !f.Contains(ends[1]) {
		f.AddRoot(Entry{ID: ends[1], Depth: 1}, Column{})
	}
	b := f.buildNodes(slices.Repeat([]bool{true}, len(f.items)))
	b.Nodes[0].IsOrigin, b.Total = true, len(b.Nodes)
	b.AddParentLinks(f)
	return b.View
}
