package graph

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"ripple/internal/ess/model"
)

// Slicer finds slices on one model's graph, by ESS's edges alone. It is safe for concurrent use.
type Slicer struct {
	index        Index
	dependencies [][]ID
}

// NewSlicer reads the edges of every declaration.
func NewSlicer(m *model.Model) *Slicer {
	s := &Slicer{}
	r := NewRules(m)
	for _, decl := range m.Decls {
		r.list = r.list[:0]
		r.addESSEdges(decl)
		for _, reference := range r.list {
			from, to := s.index.Intern(ConstructNode(reference.From)), s.index.Intern(ConstructNode(reference.To))
			for len(s.dependencies) <= int(max(from, to)) {
				s.dependencies = append(s.dependencies, nil)
			}
			s.dependencies[from] = append(s.dependencies[from], to)
		}
	}
	return s
}

// Slice returns seeds and their transitive dependencies, in node order. A command includes its outcomes
// and an entity its transitions.
func (s *Slicer) Slice(seeds []model.Ref) []model.Ref {
	var members []model.Ref
	var queue []ID
	seen := bitset.New(uint(len(s.dependencies)))
	for _, seed := range seeds {
		if id, hasEdges := s.index.Lookup(ConstructNode(seed)); !hasEdges {
			members = append(members, seed)
		} else if visitOnce(seen, id) {
			queue = append(queue, id)
		}
	}
	nodes := s.index.Nodes()
	for next := 0; next < len(queue); next++ {
		members = append(members, nodes[queue[next]].Ref)
		for _, dependency := range s.dependencies[queue[next]] {
			if visitOnce(seen, dependency) {
				queue = append(queue, dependency)
			}
		}
	}
	slices.SortFunc(members, model.Ref.Compare)
	return slices.Compact(members)
}
