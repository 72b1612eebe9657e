package store

import "slices"

// FindRevision returns the revision whose ID or commit alias is id, or zero.
func (s *Snapshot) FindRevision(id string) Seq {
	if seq := s.ids[id]; seq != 0 {
		return seq
	}
	return s.Ref(Alias, id)
}

// Lineage returns a revision's parents as they were recorded.
func (s *Snapshot) Lineage(seq Seq) Lineage { return s.lineages[seq-1] }

// Parents returns those of a revision's parents that are stored, in order.
func (s *Snapshot) Parents(seq Seq) []Seq {
	var parents []Seq
	for _, id := range s.Lineage(seq).Parents {
		if parent := s.FindRevision(id); parent != 0 && !slices.Contains(parents, parent) {
			parents = append(parents, parent)
		}
	}
	return parents
}

// FirstParent returns zero for a first revision and for one whose first parent is not stored.
func (s *Snapshot) FirstParent(seq Seq) Seq {
	if parents := s.Lineage(seq).Parents; len(parents) > 0 {
		return s.FindRevision(parents[0])
	}
	return 0
}

// FirstParentChain returns a revision and its stored ancestors along first parents, newest first.
func (s *Snapshot) FirstParentChain(seq Seq) []Seq {
	var chain []Seq
	for ; seq != 0; seq = s.FirstParent(seq) {
		chain = append(chain, seq)
	}
	return chain
}

// FindMissingAncestor returns the ID of the parent at which the first-parent chain of seq is cut, or "".
func (s *Snapshot) FindMissingAncestor(seq Seq) string {
	chain := s.FirstParentChain(seq)
	if parents := s.Lineage(chain[len(chain)-1]).Parents; len(parents) > 0 {
		return parents[0]
	}
	return ""
}

// ListSkippedAncestors returns the revisions without a model between seq and its nearest ancestors that have one,
// nearest first. Any of them may have made the changes in the step of seq.
func (s *Snapshot) ListSkippedAncestors(seq Seq) (skipped []Seq) {
	if !s.Revision(seq).HasModel() {
		return nil
	}
	for queue := s.Parents(seq); len(queue) > 0; queue = queue[1:] {
		if parent := queue[0]; !s.Revision(parent).HasModel() && !slices.Contains(skipped, parent) {
			skipped, queue = append(skipped, parent), append(queue, s.Parents(parent)...)
		}
	}
	return skipped
}

// Descendants returns the revisions that have seq among their ancestors, through any parent.
func (s *Snapshot) Descendants(seq Seq) map[Seq]bool {
	children := make([][]Seq, s.Head.Seq+1)
	for _, revision := range s.revisions {
		for _, parent := range s.Parents(revision.Seq) {
			children[parent] = append(children[parent], revision.Seq)
		}
	}
	found := map[Seq]bool{}
	for queue := children[seq]; len(queue) > 0; queue = queue[1:] {
		if child := queue[0]; !found[child] {
			found[child], queue = true, append(queue, children[child]...)
		}
	}
	return found
}

// NearestCompiling returns the revision or its nearest ancestor along first parents that compiles, or zero.
func (s *Snapshot) NearestCompiling(seq Seq) Seq {
	for seq != 0 && !s.Revision(seq).HasModel() {
		seq = s.FirstParent(seq)
	}
	return seq
}

// Base returns the revision that seq's step compares it with, or zero if it can have no step.
func (s *Snapshot) Base(seq Seq) Seq {
	if !s.Revision(seq).HasModel() {
		return 0
	}
	return s.NearestCompiling(s.FirstParent(seq))
}

// Step returns a revision's encoded step. It is nil if the revision has no base or the step is outdated.
func (s *Snapshot) Step(seq Seq) []byte {
	if s.IsStepOutdated(seq) {
		return nil
	}
	return s.steps[seq-1].Data
}

// IsStepOutdated reports whether the revision's base has changed since its step was computed.
func (s *Snapshot) IsStepOutdated(seq Seq) bool { return s.steps[seq-1].Base != s.Base(seq) }
