package ingest

import (
	"ripple/internal/base/sliceutil"
	"ripple/internal/store"
)

// resolveLineage returns the parents of item: its named parent, else the last stored revision or its git parents.
func (b *builder) resolveLineage(item *jobItem) (store.Lineage, error) {
	parent := b.Head.Seq
	switch {
	case item.parentName != "":
		var err error
		if parent, err = b.Resolve(item.parentName); err != nil {
			return store.Lineage{}, newInvalidError("parent: %w", err)
		}
	case !item.followsLast || parent == 0:
		return item.lineage, nil
	}
	return store.Lineage{Parents: []string{b.Revision(parent).ID}}, nil
}

// linkParents records the parents of a new revision. Those of a stored revision change only if they are provisional.
func (b *builder) linkParents(lineage store.Lineage, isNew bool) error {
	if !isNew {
		if !b.Lineage(lineage.Seq).Provisional || lineage.Provisional {
			return nil
		}
		return b.relinkParents(lineage)
	}
	id := b.Revision(lineage.Seq).ID
	b.setLineage(lineage)
	return b.linkWaitingChildren(id)
}

func (b *builder) setLineage(lineage store.Lineage) {
	lineage.Stored = sliceutil.Map(lineage.Parents, b.FindRevision)
	b.trackMissingParents(lineage)
	b.addToBatch(store.Batch{Lineages: []store.Lineage{lineage}})
}

// trackMissingParents records the parents of lineage that are not stored. It includes a self-reference,
// so that linkWaitingChildren rejects it.
func (b *builder) trackMissingParents(lineage store.Lineage) {
	for _, id := range lineage.Parents {
		if parent := b.FindRevision(id); parent == 0 || parent == lineage.Seq {
			b.childrenByMissingParent[id] = append(b.childrenByMissingParent[id], lineage.Seq)
		}
	}
}

// linkWaitingChildren links the revisions that were stored before their parent id.
func (b *builder) linkWaitingChildren(id string) error {
	children := b.childrenByMissingParent[id]
	delete(b.childrenByMissingParent, id)
	for _, child := range children {
		if err := b.relinkParents(b.Lineage(child)); err != nil {
			return err
		}
	}
	return nil
}

// relinkParents sets the parents of a revision that may have children. It rejects a cycle, which an upload can contain.
func (b *builder) relinkParents(lineage store.Lineage) error {
	b.setLineage(lineage)
	seq := lineage.Seq
	for range b.Head.Seq {
		if seq = b.FirstParent(seq); seq == 0 {
			return nil
		}
	}
	return newInvalidError("revision %s would be its own ancestor", b.Revision(lineage.Seq).ID)
}

// addCommitTime records the commit date of item, if its stored revision has none.
func (b *builder) addCommitTime(item *jobItem) {
	if stored := b.Revision(item.seq); !stored.HasCommitTime() && item.revision.HasCommitTime() && stored.Commit == item.revision.Commit {
		b.addToBatch(store.Batch{CommitTimes: []store.CommitTime{{Seq: item.seq, Time: item.revision.Time}}})
	}
}
