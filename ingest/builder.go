package ingest

import (
	"context"
	"fmt"

	"ripple/internal/analysis"
	"ripple/internal/ess/diff"
	"ripple/internal/store"
)

// builder converts job items to batches, and applies them to its draft ahead of the store.
type builder struct {
	*store.Draft
	differ *diff.Differ

	// latest is the last stored revision that compiles: the next is stored as its difference from this.
	latest    *analysis.Revision
	latestSeq store.Seq
	// childrenByMissingParent lists the revisions that name a parent that is not stored, by that parent's ID.
	childrenByMissingParent map[string][]store.Seq
	batch                   store.Batch

	refPolicy  refPolicy
	refUpdates []RefUpdate
	// While defersRefs is set, a ref that is no fast-forward goes to deferredRefs, since later items may make it one.
	defersRefs   bool
	deferredRefs []store.Ref
	// unchanged has the revisions from a shallow clone that are now known not to change the specification.
	unchanged map[store.Seq]bool
}

func newBuilder(d *store.Draft, j job) *builder {
	b := &builder{
		Draft: d, differ: diff.New(), childrenByMissingParent: map[string][]store.Seq{},
		refPolicy: j.refPolicy, defersRefs: j.buildFinalBatch != nil, unchanged: map[store.Seq]bool{},
	}
	for _, revision := range d.Revisions() {
		b.trackMissingParents(d.Lineage(revision.Seq))
	}
	return b
}

// loadLatestRevision sets b.latest by analyzing the last stored revision that compiles.
func (b *builder) loadLatestRevision(ctx context.Context, analyzer *analysis.Analyzer) error {
	seq := b.Head.Seq
	for seq != 0 && !b.Revision(seq).HasModel() {
		seq--
	}
	if seq == 0 {
		return nil
	}
	files, err := b.ReadFiles(ctx, seq)
	if err != nil {
		return err
	}
	b.latestSeq = seq
	if b.latest, err = analyzer.Analyze(ctx, files); ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil || b.latest.Model.Digest() != b.Revision(seq).Digest {
		return fmt.Errorf("system %q: %w", b.Head.System, store.ErrOutdated)
	}
	return nil
}

// buildAll emits a batch for each item that changes anything, and then for each outdated step.
// analyzed delivers, in order, the items that are not known to be stored.
func (b *builder) buildAll(ctx context.Context, j job, analyzed <-chan *preparedItem, emit func(store.Batch) error) error {
	for _, item := range j.items {
		if err := ctx.Err(); err != nil {
			return err
		}
		p := &preparedItem{jobItem: item}
		if item.seq == 0 {
			if p = <-analyzed; p == nil {
				return nil // an earlier stage failed, and has the error
			}
		}
		if err := b.flushBatch(emit, b.buildItem(ctx, p)); err != nil {
			return err
		}
	}
	if j.buildFinalBatch != nil {
		if err := b.flushBatch(emit, b.applyFinalBatch(j.buildFinalBatch(b.Draft))); err != nil {
			return err
		}
	}
	for _, revision := range b.Revisions() {
		if err := b.flushBatch(emit, b.updateStep(ctx, revision.Seq, nil)); err != nil {
			return err
		}
	}
	return nil
}

// addToBatch merges part into the pending batch, and applies it to the draft.
func (b *builder) addToBatch(part store.Batch) {
	b.Preview(part)
	b.batch.Join(part)
}

// flushBatch emits and resets the pending batch. It emits nothing if the batch is empty or buildErr is set.
func (b *builder) flushBatch(emit func(store.Batch) error, buildErr error) error {
	batch := b.batch
	if b.batch = (store.Batch{}); buildErr != nil || batch.IsEmpty() {
		return buildErr
	}
	return emit(b.Seal(batch))
}

// buildItem adds what the store lacks of p to the pending batch: its revision, parents, refs, attachments and step.
func (b *builder) buildItem(ctx context.Context, p *preparedItem) error {
	previous, previousSeq := b.latest, b.latestSeq
	revision := p.revision
	if p.seq == 0 {
		p.seq = b.assignID(&revision, p)
	}
	lineage, err := b.resolveLineage(p.jobItem)
	if err != nil {
		return err
	}
	isNew := p.seq == 0
	if isNew {
		if err := b.addRevision(ctx, &revision, p); err != nil {
			return err
		}
	}
	b.addCommitTime(p.jobItem)
	lineage.Seq = p.seq
	if err := b.linkParents(lineage, isNew); err != nil {
		return err
	}
	if err := b.updateRefs(p.seq, p.refs, isNew); err != nil {
		return err
	}
	if err := b.addAttachments(ctx, p); err != nil {
		return err
	}
	compiled := map[store.Seq]*analysis.Revision{previousSeq: previous, p.seq: p.analysis}
	return b.updateStep(ctx, p.seq, compiled)
}
