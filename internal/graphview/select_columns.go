package graphview

import (
	"cmp"
	"slices"
)

// noParent is the parent of a root item.
const noParent = -1

// waypoint is the column of an item that is visible only as an ancestor of a pinned or expanded item.
// It has no collapsed node.
const waypoint = -1

// expansionSize is the number of items that one expansion of a collapsed node shows.
const expansionSize = 10

// item is a node's position in the forest. Items come in order of preference, each after its parent.
type item struct {
	parent int
	column int
	// tier is the primary sort key within a column, lowest first.
	tier int
}

type selectOptions struct {
	// size is the number of visible items and collapsed nodes before any expansion.
	size int
	// pinned items are visible at any size.
	pinned []int
	// expanded lists a column once for each expansion of its collapsed node.
	expanded []int
}

type selector struct {
	items     []item
	visible   []bool
	weight    []int   // the size of each item's subtree
	children  [][]int // by item; the last element lists the roots
	columns   []columnState
	nodeCount int // visible items plus collapsed nodes
}

type columnState struct {
	hiddenCount int
	candidates  []candidate // items whose parent is visible
}

// candidate is an item with its rank among its siblings, which makes selection round-robin over parents.
type candidate struct{ item, rank int }

// selectVisible returns the visibility of each item. The parent of a visible item is visible, and
// an expansion never hides an item.
func selectVisible(items []item, options selectOptions) []bool {
	s := newSelector(items)
	if len(items) <= options.size {
		for i := range items {
			if items[i].column != waypoint {
				s.showItem(i)
			}
		}
	}
	for progress := true; progress; {
		progress = false
		for i := range s.columns {
			// A column's last item replaces its collapsed node, so it adds no node.
			if s.nodeCount < options.size || s.columns[i].hiddenCount == 1 {
				progress = s.showBestCandidate(i) || progress
			}
		}
	}
	for _, columnIndex := range options.expanded {
		s.expandColumn(columnIndex)
	}
	for _, item := range options.pinned {
		s.showItem(item)
	}
	return s.visible
}

func newSelector(items []item) *selector {
	s := &selector{items: items, visible: make([]bool, len(items)), weight: make([]int, len(items)), children: make([][]int, len(items)+1)}
	for i, item := range items {
		if item.column == waypoint {
			continue
		}
		if missing := item.column + 1 - len(s.columns); missing > 0 {
			s.columns = append(s.columns, make([]columnState, missing)...)
		}
		if s.columns[item.column].hiddenCount++; s.columns[item.column].hiddenCount == 1 {
			s.nodeCount++
		}
		parent := item.parent
		if parent == noParent {
			parent = len(items)
		}
		s.children[parent] = append(s.children[parent], i)
	}
	for i, item := range slices.Backward(items) {
		if s.weight[i]++; item.parent != noParent && item.column != waypoint {
			s.weight[item.parent] += s.weight[i]
		}
	}
	s.addCandidates(s.children[len(items)])
	return s
}

func (s *selector) compareByWeight(a, b int) int {
	return cmp.Or(cmp.Compare(s.weight[b], s.weight[a]), cmp.Compare(a, b))
}

// addCandidates makes siblings eligible for selection, largest subtree first.
func (s *selector) addCandidates(siblings []int) {
	slices.SortFunc(siblings, s.compareByWeight)
	ranks := make([]int, len(s.columns))
	for _, index := range siblings {
		columnIndex := s.items[index].column
		s.columns[columnIndex].candidates = append(s.columns[columnIndex].candidates, candidate{index, ranks[columnIndex]})
		ranks[columnIndex]++
	}
}

// showItem makes an item and its ancestors visible.
func (s *selector) showItem(index int) {
	for ; index != noParent && !s.visible[index]; index = s.items[index].parent {
		s.visible[index] = true
		if columnIndex := s.items[index].column; columnIndex != waypoint {
			if s.columns[columnIndex].hiddenCount--; s.columns[columnIndex].hiddenCount > 0 {
				s.nodeCount++
			}
		}
		s.addCandidates(s.children[index])
	}
}

// showBestCandidate shows the preferred candidate of a column, and reports whether there was one.
func (s *selector) showBestCandidate(columnIndex int) bool {
	column := &s.columns[columnIndex]
	column.candidates = slices.DeleteFunc(column.candidates, func(c candidate) bool { return s.visible[c.item] })
	if len(column.candidates) == 0 {
		return false
	}
	s.showItem(slices.MinFunc(column.candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(s.items[a.item].tier, s.items[b.item].tier), cmp.Compare(a.rank, b.rank), s.compareByWeight(a.item, b.item))
	}).item)
	return true
}

// expandColumn shows up to expansionSize more items of a column, with their ancestors.
func (s *selector) expandColumn(columnIndex int) {
	if columnIndex >= len(s.columns) {
		return
	}
	next := 0
	for count := 0; s.columns[columnIndex].hiddenCount > 0 && (count < expansionSize || s.columns[columnIndex].hiddenCount == 1); count++ {
		if s.showBestCandidate(columnIndex) {
			continue
		}
		for s.visible[next] || s.items[next].column != columnIndex {
			next++
		}
		s.showItem(next)
	}
}
