package ingest

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"ripple/internal/analysis"
	"ripple/internal/base/parallel"
	"ripple/internal/store"
)

const (
	// readAhead is how many revisions each stage may be ahead of the next.
	readAhead = 2
	// maxBatchesPerWrite limits the batches that share one transaction, and is the capacity of the write queue.
	maxBatchesPerWrite = 32
	// writeInterval is how long after a write the next one waits for more batches.
	writeInterval = 200 * time.Millisecond
)

// writer runs jobs as a pipeline: reading, compiling, differencing and writing overlap.
type writer struct {
	store    Store
	analyzer *analysis.Analyzer
	progress func(done, total int)

	added, failed, overLimit int // revisions written, over all runs
	refUpdates               []RefUpdate
}

// runPipeline writes what the generation at head lacks of j, and returns the resulting state.
func (w *writer) runPipeline(ctx context.Context, head store.Head, j job) (*store.Draft, error) {
	draft, err := store.LoadDraft(ctx, w.store, head)
	if err != nil {
		return nil, err
	}
	b := newBuilder(draft, j)
	if err := b.checkSource(ctx, j); err != nil {
		return nil, err
	}
	j.items = j.listRequiredItems(func(commit string) bool { return draft.FindRevision(commit) != 0 })
	var missing []*jobItem
	for _, item := range j.items {
		if item.seq = item.findStored(draft); item.seq == 0 {
			missing = append(missing, item)
		}
	}
	if len(missing) > 0 {
		if err := b.loadLatestRevision(ctx, w.analyzer); err != nil {
			return nil, err
		}
	}
	withFiles, analyzed := make(chan *preparedItem, readAhead), make(chan *preparedItem, readAhead)
	batches := make(chan store.Batch, maxBatchesPerWrite)
	runCtx := ctx
	group, ctx := errgroup.WithContext(ctx)
	group.Go(newStage(ctx, withFiles, func(emit func(*preparedItem) error) error { return readAll(ctx, missing, emit) }))
	group.Go(newStage(ctx, analyzed, func(emit func(*preparedItem) error) error { return w.compileAll(ctx, withFiles, emit) }))
	group.Go(newStage(ctx, batches, func(emit func(store.Batch) error) error { return b.buildAll(ctx, j, analyzed, emit) }))
	group.Go(parallel.RecoverPanics(func() error { return w.writeAll(ctx, head, batches, len(missing)) }))
	err = group.Wait()
	for _, update := range b.refUpdates {
		if !slices.Contains(w.refUpdates, update) {
			w.refUpdates = append(w.refUpdates, update)
		}
	}
	if err != nil {
		return draft, err
	}
	return draft, draft.WriteLinks(runCtx) // Wait has canceled ctx
}

// newStage returns a function that runs produce, whose emit sends to out, and then closes out.
func newStage[T any](ctx context.Context, out chan<- T, produce func(emit func(T) error) error) func() error {
	return parallel.RecoverPanics(func() error {
		defer close(out)
		return produce(func(value T) error {
			if err := ctx.Err(); err != nil { // select chooses at random while out has capacity
				return err
			}
			select {
			case out <- value:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	})
}

func readAll(ctx context.Context, items []*jobItem, emit func(*preparedItem) error) error {
	for _, item := range items {
		p, err := readItem(ctx, item)
		if err == nil {
			err = emit(p)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) compileAll(ctx context.Context, withFiles <-chan *preparedItem, emit func(*preparedItem) error) error {
	for p := range withFiles {
		if err := w.analyzeItem(ctx, p); err != nil {
			return err
		}
		if err := emit(p); err != nil {
			return err
		}
	}
	return nil
}

// writeAll appends batches in groups, since each transaction has a fixed cost. The first write does not wait.
func (w *writer) writeAll(ctx context.Context, head store.Head, batches <-chan store.Batch, expected int) (err error) {
	total := w.added + expected
	var deadline time.Time
	for first := range batches {
		group := receiveBatches(first, batches, deadline)
		if head, err = w.store.Append(ctx, head, group...); err != nil {
			return err
		}
		deadline = time.Now().Add(writeInterval)
		for _, batch := range group {
			if batch.Revision != nil {
				w.countRevision(batch.Revision)
			}
		}
		if w.progress != nil {
			w.progress(w.added, total)
		}
	}
	return nil
}

// receiveBatches returns first, the queued batches and those that arrive before deadline, up to maxBatchesPerWrite.
func receiveBatches(first store.Batch, batches <-chan store.Batch, deadline time.Time) []store.Batch {
	group := []store.Batch{first}
	for len(group) < maxBatchesPerWrite {
		select {
		case batch, isOpen := <-batches:
			if !isOpen {
				return group
			}
			group = append(group, batch)
		case <-time.After(time.Until(deadline)):
			if len(batches) == 0 {
				return group
			}
		}
	}
	return group
}

func (w *writer) countRevision(revision *store.Revision) {
	w.added++
	if revision.Limit != "" {
		w.overLimit++
	} else if !revision.HasModel() {
		w.failed++
	}
}

func (w *writer) buildResult(d *store.Draft, subject *jobItem) Result {
	result := Result{System: d.Head.System, Added: w.added, Failed: w.failed, OverLimit: w.overLimit, Total: int(d.Head.Seq), RefUpdates: w.refUpdates}
	if subject == nil { // a replay of a system without revisions
		return result
	}
	revision := d.Revision(subject.seq)
	result.Revision, result.Errors, result.Notes = revision.ID, revision.Errors, slices.Concat(subject.projectNotes, subject.formatScenarioNotes(), subject.notes)
	result.Limit = revision.Limit
	if revision.HasModel() {
		result.Digest = revision.Digest.String()
	}
	if d.Step(subject.seq) != nil {
		result.Base = d.Revision(d.Base(subject.seq)).ID
	}
	result.MissingParent = d.FindMissingAncestor(subject.seq)
	return result
}
