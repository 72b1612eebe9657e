package ingest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"ripple/internal/analysis"
	"ripple/internal/source"
	"ripple/internal/store"
)

// cleanupTimeout bounds the deletion of what a failed replay has written.
const cleanupTimeout = 30 * time.Second

// Rebuild derives system again from its stored sources. Readers get the previous results until the new
// ones are complete, and revisions that are ingested meanwhile are kept.
func (in *Ingester) Rebuild(ctx context.Context, system string) (Result, error) {
	return in.replaySystem(ctx, in.store, system, func(source store.Head) *store.Head { return &source }, backfill{})
}

// Copy copies system from another store into this one, and derives it again from its sources. It fails if
// the system already exists, unless replace is set.
func (in *Ingester) Copy(ctx context.Context, from Store, system string, replace bool) (Result, error) {
	replaced, err := store.FindHead(ctx, withoutMigration(in.store), system)
	if err != nil {
		return Result{}, err
	}
	if replaced != nil && replaced.Seq > 0 && !replace {
		return Result{}, newInvalidError("the target store already has system %q: pass --replace to overwrite it", system)
	}
	return in.replaySystem(ctx, from, system, func(store.Head) *store.Head { return replaced }, backfill{})
}

// replaySystem writes a new generation from the sources of system in from, and publishes it in place of
// getReplacedHead(source head). It adds missing to those sources.
func (in *Ingester) replaySystem(
	ctx context.Context, from Store, system string, getReplacedHead func(store.Head) *store.Head, missing backfill,
) (_ Result, err error) {
	source, err := requireHead(ctx, from, system)
	if err != nil {
		return Result{}, err
	}
	if source.Derivation > store.Derivation {
		return Result{}, source.CheckDerivation()
	}
	head, err := in.store.Create(ctx, system, store.Derivation)
	if err != nil {
		return Result{}, err
	}
	defer func() {
		if err != nil {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
			defer cancel()
			_ = errors.Join(in.store.Discard(ctx, head), in.store.Sweep(ctx)) // else a later sweep finds it abandoned
		}
	}()
	w := writer{store: in.store, analyzer: analysis.New(), progress: in.Progress}
	for {
		j, err := newReplayJob(ctx, from, source)
		if err != nil {
			return Result{}, err
		}
		missing.applyTo(&j)
		replaced := getReplacedHead(source)
		if replaced != nil && replaced.Generation == source.Generation {
			keepFirstPosition(j)
		}
		draft, err := w.runPipeline(ctx, head, j)
		if err != nil {
			return Result{}, err
		}
		head = draft.Head
		if err = in.store.Swap(ctx, system, replaced, &head); err == nil {
			return w.buildResult(draft, j.resultItem), in.store.Sweep(ctx)
		}
		// Retry only if the source is the same generation with more batches.
		current, lookupErr := requireHead(ctx, from, system)
		if !errors.Is(err, store.ErrConflict) || lookupErr != nil || replaced == nil || current.Generation != replaced.Generation || current == source {
			return Result{}, fmt.Errorf("system %q: %w", system, err)
		}
		source = current
	}
}

// newReplayJob returns a job with all data at head that is not derived: revisions in order, parents, refs and attachments.
func newReplayJob(ctx context.Context, from Store, head store.Head) (job, error) {
	source, err := store.LoadDraft(ctx, from, head)
	if err != nil {
		return job{}, err
	}
	j := job{refPolicy: refPolicy{Force: true}, buildFinalBatch: func(d *store.Draft) store.Batch {
		return store.Batch{Refs: listReplayedRefs(source, d), Source: source.Source()}
	}}
	for _, r := range source.Revisions() {
		item := &jobItem{
			revision:     store.Revision{ID: r.ID, Commit: r.Commit, Path: r.Path, Author: r.Author, Time: r.Time, AuthorTime: r.AuthorTime, Subject: r.Subject},
			lineage:      source.Lineage(r.Seq),
			replaySource: source,
			readFiles:    func(ctx context.Context) ([]File, error) { return readStoredFiles(ctx, source, r) },
		}
		if j.items = append(j.items, item); r.Seq == source.Tip() {
			j.resultItem = item
		}
	}
	return j, nil
}

// keepFirstPosition makes the replay j point the default branch at its first position before its current one.
// Revisions after that position count as new, so a rebuild loses no webhook, and a copy, which omits this, causes none.
func keepFirstPosition(j job) {
	if j.resultItem == nil {
		return
	}
	source := j.resultItem.replaySource
	if name := source.DefaultBranch(); name != "" {
		j.items[source.BranchPositions(name)[0]-1].refs = []store.Ref{{Kind: store.Branch, Name: name}}
	}
}

// readStoredFiles returns the files of revision or, if they could not be read at ingest, the same failure.
func readStoredFiles(ctx context.Context, d *store.Draft, revision *store.Revision) ([]File, error) {
	files, err := d.ReadFiles(ctx, revision.Seq)
	switch {
	case err != nil || len(files) > 0:
		return files, err
	case revision.Limit != "":
		return nil, source.LimitError(revision.Limit)
	}
	return nil, unreadableError(revision.Errors)
}

// copyAttachments stores the attachments that p has in its replay source. They are not validated again:
// they belong to the same files, even if the model's digest has been corrected or they no longer compile.
func (b *builder) copyAttachments(ctx context.Context, p *preparedItem) error {
	for _, kind := range []store.AttachmentKind{store.Suite, store.Generated} {
		hash, attached := p.replaySource.AttachmentHash(p.replaySource.FindRevision(p.revision.ID), kind)
		if !attached {
			continue
		}
		content, err := p.replaySource.ReadBlob(ctx, hash)
		if err != nil {
			return err
		}
		var tree struct {
			Stamps Tree `json:"stamps"`
		}
		if kind == store.Generated && json.Unmarshal(content, &tree) == nil {
			err = b.attachTree(ctx, p, tree.Stamps) // its check against the model is derived
		} else {
			err = b.addAttachment(ctx, p.seq, kind, content)
		}
		if err != nil {
			return err
		}
	}
	return b.copyReports(ctx, p)
}

// listReplayedRefs returns the refs of source, and removals for those that only copied has, from an earlier pass.
// A replay preserves each revision's Seq.
func listReplayedRefs(source, copied *store.Draft) (refs []store.Ref) {
	kinds := []store.RefKind{store.Label, store.Tag, store.Branch, store.Alias}
	for _, ref := range copied.Refs(kinds...) {
		if source.Ref(ref.Kind, ref.Name) == 0 {
			refs = append(refs, store.Ref{Kind: ref.Kind, Name: ref.Name})
		}
	}
	// The first stored branch is the fallback default, so the default branch is written first.
	if name := source.DefaultBranch(); name != "" {
		refs = append(refs, store.Ref{Kind: store.Branch, Name: name, Seq: source.Ref(store.Branch, name), Default: name == source.DeclaredDefaultBranch()})
	}
	for _, ref := range source.Refs(kinds...) {
		ref.Default, ref.Secondary = false, ref.Kind == store.Branch
		refs = append(refs, ref)
	}
	return refs
}
