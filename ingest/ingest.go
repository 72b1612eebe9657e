// Package ingest writes stores: it adds revisions from files, git and uploads, and rebuilds, copies and
// deletes systems.
//
// Storing a revision is atomic and idempotent. Any number of ingesters may write one store concurrently
// with each other and with its readers.
package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ripple/internal/analysis"
	"ripple/internal/source"
	"ripple/internal/store"
)

// Store is an opened SQLite file or Neo4j database. The query package reads the same value.
type Store = store.Store

// Sentinel errors. They are returned wrapped.
var (
	// ErrInvalid means that the input cannot be stored.
	ErrInvalid = errors.New("cannot be stored")
	// ErrTooLarge means that an archive exceeds a limit.
	ErrTooLarge = source.ErrArchiveTooLarge
	// ErrBusy means that concurrent uploads have filled the receive buffer. Retrying is safe.
	ErrBusy = errors.New("too much data is being uploaded at once: retry the upload")
	// ErrForbidden means that the system is not among those of query.WithSystems.
	ErrForbidden = errors.New("the token is limited to other systems")
	// ErrNotFound means that the store lacks a system or a revision.
	ErrNotFound = store.ErrNotFound
	// ErrUnavailable means that the database is unreachable. Retrying the same ingest is safe.
	ErrUnavailable = store.ErrUnavailable
	// ErrConflict means that Store.SwapState found another value than the expected one.
	ErrConflict = store.ErrConflict
	// ErrReadOnly means that the store rejects writes.
	ErrReadOnly = store.ErrReadOnly
	// ErrOutdated means that a system of an earlier version could not be migrated.
	ErrOutdated = store.ErrOutdated
)

// Ingester writes a store. It is safe for concurrent use.
type Ingester struct {
	// Progress, if set, is called after each write with the number of revisions written and to write.
	Progress func(done, total int)

	store   Store
	uploads uploadQueue
}

// New returns an Ingester of a store that the caller closes.
func New(s Store) *Ingester { return &Ingester{store: s, uploads: newUploadQueue()} }

// Result reports what an ingest did.
type Result struct {
	System     string      `json:"system"`
	Added      int         `json:"added" doc:"How many revisions were new."`
	Failed     int         `json:"failed" doc:"How many of the new revisions do not compile."`
	OverLimit  int         `json:"over_limit,omitzero" doc:"How many of the new revisions exceed a limit, and so have no graph."`
	Total      int         `json:"total" doc:"How many revisions the system has now."`
	RefUpdates []RefUpdate `json:"ref_updates,omitempty" doc:"The updates of branches and tags that are not fast-forwards."`

	// The remaining fields describe the last revision passed to Store, or the requested commit of History.
	Revision      string   `json:"revision" doc:"The id of the revision."`
	Digest        string   `json:"digest,omitempty" doc:"Its model's digest."`
	Errors        []string `json:"errors,omitempty" doc:"Why it does not compile."`
	Limit         string   `json:"limit,omitempty" doc:"The limit of Ripple's that it exceeds."`
	Base          string   `json:"base,omitempty" doc:"The id of the revision that it is compared with."`
	MissingParent string   `json:"missing_parent,omitempty" doc:"The commit at which its first-parent chain is cut, because the store lacks it."`
	Notes         []string `json:"notes,omitempty" doc:"Faults in ripple.yaml and in its scenario files, reports that were already attached, and what its attachments lack: scenarios that synthesis refused, and absent generated kinds."`

	Stored *StoredHistory `json:"stored,omitempty" doc:"Only in the response to a history.json without a commit."`
}

// Store stores revisions in order, and the missing ancestors of those that Read found in git. If system is empty, it is the name in the last revision's entry in
// ripple.yaml, else the name declared by the last revision that compiles.
func (in *Ingester) Store(ctx context.Context, system string, revisions ...Revision) (Result, error) {
	if len(revisions) == 0 {
		return Result{}, newInvalidError("Store requires at least 1 revision")
	}
	var j job
	for _, revision := range revisions {
		next, closeRepo, err := revision.newJob(ctx, system)
		defer closeRepo()
		if err != nil {
			return Result{}, err
		}
		next.items, next.claim = slices.Concat(j.items, next.items), cmp.Or(next.claim, j.claim)
		j = next
	}
	return in.runJob(ctx, system, j)
}

// runJob runs j on the published generation of system, and restarts it after each write conflict.
func (in *Ingester) runJob(ctx context.Context, system string, j job) (Result, error) {
	w := writer{store: in.store, analyzer: analysis.New(), progress: in.Progress}
	system, err := w.resolveSystemName(ctx, system, j)
	if err == nil && j.checkSystem != nil {
		err = j.checkSystem(system)
	}
	if err != nil {
		return Result{}, err
	}
	for {
		var draft *store.Draft
		head, err := in.findOrCreateHead(ctx, system)
		if err == nil {
			draft, err = w.runPipeline(ctx, head, j)
		}
		if err == nil {
			// A killed migration or rebuild can leave a generation behind. On failure the next ingest retries.
			_ = in.store.Sweep(ctx)
			return w.buildResult(draft, j.resultItem), nil
		}
		if !errors.Is(err, store.ErrConflict) && !errors.Is(err, store.ErrReplaced) {
			return Result{}, err
		}
		if err := in.waitUntilIdle(ctx, head, err); err != nil {
			return Result{}, err
		}
	}
}

// findOrCreateHead returns the published head of system, and creates the system if it does not exist.
func (in *Ingester) findOrCreateHead(ctx context.Context, system string) (store.Head, error) {
	existing, err := store.FindHead(ctx, in.store, system)
	if err != nil {
		return store.Head{}, err
	}
	if existing != nil {
		return *existing, existing.CheckDerivation()
	}
	head, err := in.store.Create(ctx, system, store.Derivation)
	if err != nil {
		return head, err
	}
	if err = in.store.Swap(ctx, system, nil, &head); errors.Is(err, store.ErrConflict) {
		err = errors.Join(err, in.store.Discard(ctx, head))
	}
	return head, err
}

func newInvalidError(format string, args ...any) error {
	return invalidError{fmt.Errorf(format, args...)}
}

// invalidError matches ErrInvalid without adding its text to the message.
type invalidError struct{ error }

func (e invalidError) Unwrap() error { return e.error }

func (invalidError) Is(target error) bool { return target == ErrInvalid }

// systemNameError is an invalidError whose remedy is to name the system with --system.
type systemNameError struct{ invalidError }

func newSystemNameError(format string, args ...any) error {
	return systemNameError{invalidError{fmt.Errorf(format, args...)}}
}
