// Package impact computes which scenarios and artifacts a change owes, and by which paths. It is written
// once over a graph.Walker, so every store returns the same result.
//
// A result lists only what is owed. It makes no claim about a node that it omits.
package impact

import (
	"cmp"
	"slices"
	"sync"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/artifact"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
)

// Graph is the graph between two revisions.
type Graph struct {
	Index    *graph.Index
	Walker   graph.Walker
	Presence graph.Presence
	// After walks the after revision alone. Without it, no scenario is listed as revised.
	After graph.Walker
}

// Result lists the nodes that a set of causes reaches. It is safe for concurrent use.
type Result struct {
	Causes []Cause
	// Suite is the source of the scenarios, or nil for the derived inventory.
	Suite *scenario.Suite
	// AfterSuite is the suite of the after revision, or nil.
	AfterSuite *scenario.Suite
	Constructs Items
	Scenarios  Owed
	Artifacts  Owed
	// NewScenarios exist only in the after revision's inventory, or are not owed and check a changed
	// construct only there. They have no earlier result to owe again, and need a first run.
	NewScenarios Items
	// Unfollowed are committed files that match no artifact of the inventory.
	Unfollowed Items
	// AbsentKinds are the generator kinds that the committed tree has no file of, and that were not checked.
	AbsentKinds []string

	graph Graph
	nodes []graph.Node // a snapshot of the index
	// extra numbers the nodes that the index lacks: a suite's scenarios and a generated tree's files.
	extra extraNodes
	// admissions maps a scenario to the causes that change whether one of its callers is admitted.
	admissions map[graph.ID][]Reason

	mu          sync.Mutex
	explanation *Explanation
}

// Owed is the owed scenarios or the owed artifacts of a Result.
type Owed struct {
	// Whole is set if everything is owed. Items then lists the entire inventory.
	Whole *Whole
	Total int
	Items Items
}

// Unreached is the distance of an item that is owed although no path leads to it.
const Unreached = -1

// Item is a construct that is reached, or a scenario or artifact that is owed.
type Item struct {
	// ID is the node's ID in the index, or a higher number for a suite's scenario or a generated tree's file.
	ID   graph.ID
	Node graph.Node
	// Distance is the number of edges from the nearest cause. Paths through shared sets count only if Shared is set.
	Distance int
	// Shared is set if every path to the item goes through a shared set.
	Shared bool
	Label  Label
	// Finding is the result of checking a committed tree. Reports show it in place of the reasons.
	Finding *artifact.Finding
}

// Label is the reason why an owed item ranks after the unlabeled ones.
type Label uint8

// The labels, in rank order.
const (
	Unlabeled Label = iota
	OwedByTree
	ThroughSharedSet
	AssertsAbsence
	DocumentationOnly
	OwedWhole
	Revised
	Edited
	StepsChanged
	New
)

var labels = [...]struct{ token, text string }{
	OwedByTree:        {"committed-tree", "owed by the check of the committed tree"},
	ThroughSharedSet:  {"shared-set", "reached only through a shared set"},
	AssertsAbsence:    {"event-absence", "only asserts that a reached event is absent"},
	DocumentationOnly: {"documentation", "reached only by a documentation change"},
	OwedWhole:         {"whole", "owed because the result is whole"},
	Revised:           {"revised", "revised to check a changed construct"},
	Edited:            {"revised", "revised by an edit of its scenario file"},
	StepsChanged:      {"revised", "revised: its steps differ in the after suite"},
	New:               {"new", "new"},
}

// Token returns the label's name in machine-readable formats.
func (l Label) Token() string { return labels[l].token }

// String returns the label's description.
func (l Label) String() string { return labels[l].text }

// Items is a list in no particular order.
type Items []Item

// Ordered returns the items in ESS's order.
func (items Items) Ordered() Items {
	return items.sortBy(func(a, b *Item) int { return a.Node.Compare(b.Node) })
}

// Ranked returns the items sorted by label, then by distance, then in ESS's order.
func (items Items) Ranked() Items {
	return items.sortBy(func(a, b *Item) int {
		if order := cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.Distance, b.Distance)); order != 0 {
			return order
		}
		return a.Node.Compare(b.Node)
	})
}

// sortBy returns a sorted copy. It sorts pointers, because items are expensive to swap.
func (items Items) sortBy(compare func(a, b *Item) int) Items {
	order := sliceutil.MapPointers(items, func(item *Item) *Item { return item })
	slices.SortFunc(order, compare)
	return sliceutil.Map(order, func(item *Item) Item { return *item })
}

// Node returns the node that has id in this result.
func (a *Result) Node(id graph.ID) graph.Node {
	if id >= a.extra.first {
		return a.extra.index.Node(id - a.extra.first)
	}
	return a.nodes[id]
}

// Lookup returns the ID of node in this result.
func (a *Result) Lookup(node graph.Node) (graph.ID, bool) {
	if id, known := a.extra.index.Lookup(node); known {
		return a.extra.first + id, true
	}
	id, known := a.graph.Index.Lookup(node)
	return id, known && id < a.extra.first
}

// Revisions returns the revisions that contain the node. For a suite's scenario or a generated tree's
// file, whose presence in the after revision is unknown, it returns graph.Both.
func (a *Result) Revisions(id graph.ID) graph.Revisions {
	if id >= a.extra.first {
		return graph.Both
	}
	return a.graph.Presence.Of(id)
}

// extraNodes assigns IDs from first upward.
type extraNodes struct {
	first graph.ID
	index graph.Index
}

func (e *extraNodes) add(node graph.Node) graph.ID { return e.first + e.index.Intern(node) }
