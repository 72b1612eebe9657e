package ingest

import (
	"slices"

	"ripple/internal/store"
)

// updateRefs points refs at revision seq, or removes them if seq is zero.
func (b *builder) updateRefs(seq store.Seq, refs []store.Ref, isNew bool) error {
	// An alias may be the parent that joins a branch's revisions, so aliases go first.
	for _, ref := range refs {
		// An alias never moves, since other revisions name it as their parent.
		if ref.Seq = seq; ref.Kind == store.Alias && b.FindRevision(ref.Name) == 0 && seq != 0 {
			b.addToBatch(store.Batch{Refs: []store.Ref{ref}})
			if err := b.linkWaitingChildren(ref.Name); err != nil {
				return err
			}
		}
	}
	for _, ref := range refs {
		if ref.Seq = seq; ref.Kind != store.Alias {
			b.moveRef(ref, isNew)
		}
	}
	return nil
}

// moveRef writes a label, tag or branch as far as b.refPolicy allows, and records each update that is not a fast-forward.
func (b *builder) moveRef(ref store.Ref, isNew bool) {
	current := b.Ref(ref.Kind, ref.Name)
	evidence, isFromGit := b.refPolicy.Evidence[formatRefKey(ref.Kind, ref.Name)]
	isGuarded := ref.Kind == store.Branch || isFromGit
	switch {
	case current == 0 || current == ref.Seq || ref.Kind == store.Label:
	case ref.Seq == 0:
		b.recordRefUpdate(ref, false)
	case !isGuarded || b.isFastForward(current, ref.Seq):
	case b.defersRefs:
		b.deferredRefs = append(b.deferredRefs, ref)
		return
	case b.refPolicy.Force || evidence.Confirmed || b.hasPassedThrough(evidence.Reflog, current):
		b.recordRefUpdate(ref, false)
	case b.Lineage(ref.Seq).Provisional && b.FirstParent(ref.Seq) == 0 && b.Revision(ref.Seq).Files == b.Revision(current).Files:
		// The boundary of a shallow clone has no change, and would hide the branch's history.
		if isNew { // record the position for findLatestPosition
			b.addToBatch(store.Batch{Refs: []store.Ref{{Kind: ref.Kind, Name: ref.Name, Seq: ref.Seq}, {Kind: ref.Kind, Name: ref.Name, Seq: current}}})
		}
		ref.Seq = current
	case b.isReplacement(current, ref.Seq, evidence):
		b.recordRefUpdate(ref, false)
	default:
		b.recordRefUpdate(ref, true)
		ref.Seq = current
	}
	if isNew && ref.Kind == store.Branch && !b.refPolicy.Force && current != 0 && ref.Seq != current {
		ref.Seq = b.findLatestPosition(ref)
	}
	ref.Default = ref.Default && (!isFromGit || !b.isDefaultStale(ref))
	if ref.Seq != current || ref.Default && b.DeclaredDefaultBranch() != ref.Name {
		b.addToBatch(store.Batch{Refs: []store.Ref{ref}})
	}
	// Once the branch is pushed, a stored origin/NAME would stay behind it. Without one, that name resolves to NAME.
	if tracking := b.Ref(store.Branch, "origin/"+ref.Name); tracking != 0 && ref.Kind == store.Branch && isFromGit &&
		!evidence.Unpublished && b.isFastForward(tracking, ref.Seq) {
		b.addToBatch(store.Batch{Refs: []store.Ref{{Kind: store.Branch, Name: "origin/" + ref.Name}}})
	}
}

func (b *builder) recordRefUpdate(ref store.Ref, isSkipped bool) {
	update := RefUpdate{Kind: string(ref.Kind), Name: ref.Name, From: b.Revision(b.Ref(ref.Kind, ref.Name)).ID, Skipped: isSkipped}
	if ref.Seq != 0 {
		update.To = b.Revision(ref.Seq).ID
	}
	b.refUpdates = append(b.refUpdates, update)
}

// isFastForward reports whether next is current or a descendant. A commit in b.unchanged counts as its parent.
func (b *builder) isFastForward(current, next store.Seq) bool {
	if parent := b.FirstParent(current); b.unchanged[current] && parent != 0 {
		current = parent
	}
	return current == next || b.Descendants(current)[next]
}

// hasPassedThrough reports whether reflog has current or a descendant, which means that the clone is not stale.
func (b *builder) hasPassedThrough(reflog []string, current store.Seq) bool {
	descendants := b.Descendants(current)
	return slices.ContainsFunc(reflog, func(commit string) bool {
		seq := b.FindRevision(commit)
		return seq == current || descendants[seq]
	})
}

// isDetached reports whether the first-parent chain of seq ends at a parent that is not stored.
func (b *builder) isDetached(seq store.Seq) bool { return b.FindMissingAncestor(seq) != "" }

// isReplacement reports whether next, which does not descend from current, supersedes it: by a force push, or
// across commits that the store lacks. That requires a commit date that is not earlier, if next has one.
func (b *builder) isReplacement(current, next store.Seq, evidence refEvidence) bool {
	if b.Descendants(next)[current] || evidence.Unpublished && !b.isDetached(next) && !b.isDetached(current) {
		return false
	}
	before, after := b.Revision(current), b.Revision(next)
	return before.Commit == "" || !after.HasCommitTime() || !after.Time.Before(before.Time)
}

// findLatestPosition returns ref.Seq, or a descendant that the branch pointed at before the CI job of an earlier
// commit moved it back. The new revision ref.Seq may be the one that connects the two.
func (b *builder) findLatestPosition(ref store.Ref) store.Seq {
	seq, descendants := ref.Seq, b.Descendants(ref.Seq)
	for _, position := range slices.Backward(b.BranchPositions(ref.Name)) {
		if descendants[position] {
			seq, descendants = position, b.Descendants(position)
		}
	}
	return seq
}

// isDefaultStale reports whether the clone lacks the stored default branch, which is ahead of its own default, ref.
// That is the case in a clone from before the default branch was renamed.
func (b *builder) isDefaultStale(ref store.Ref) bool {
	declared := b.DeclaredDefaultBranch()
	_, isInClone := b.refPolicy.Evidence[formatRefKey(store.Branch, declared)]
	return !isInClone && !b.refPolicy.Force && b.Descendants(ref.Seq)[b.Ref(store.Branch, declared)]
}

// applyFinalBatch applies the result of job.buildFinalBatch, and the deferred refs.
func (b *builder) applyFinalBatch(final store.Batch) error {
	if final.Source != b.Source() {
		b.addToBatch(store.Batch{Source: final.Source})
	}
	for _, lineage := range final.Lineages {
		b.unchanged[lineage.Seq] = true
		if err := b.linkParents(lineage, false); err != nil {
			return err
		}
	}
	b.defersRefs = false
	for _, ref := range slices.Concat(b.deferredRefs, final.Refs) {
		if err := b.updateRefs(ref.Seq, []store.Ref{ref}, false); err != nil {
			return err
		}
	}
	return nil
}
