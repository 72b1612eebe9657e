// Package reader runs queries over a store. Each query is a function of an immutable Snapshot and
// a request. It resolves its revisions first, and then loads what it needs through shared caches.
package reader

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/comparison"
	"ripple/internal/ess/diff"
	"ripple/internal/ess/locate"
	"ripple/internal/ess/model"
	"ripple/internal/history"
	"ripple/internal/project"
	"ripple/internal/store"
	"ripple/query/api"
)

// Reader creates the snapshots of a store's systems and owns their caches. It is safe for concurrent use.
type Reader struct {
	store    store.Store
	replicas *store.Replicas
	locator  *locate.Locator
	// hasEvicted is set once the replicas have exceeded their memory limit.
	hasEvicted atomic.Bool

	comparisons *cache[comparisonKey, *comparison.Comparison]
	impacts     *cache[impactKey, *impactResult]
	structures  *cache[revisionKey, *structure]
	sources     *cache[revisionKey, *locate.Revision]
	suiteSets   *cache[suiteSetKey, *suiteSet]
	windows     *cache[windowKey, []history.Entry]
	pending     *cache[pendingKey, []*pendingEntry]

	stepsDigests *cache[model.Hash, map[string]string] // by the hash of a suite
	links        *cache[store.Head, []project.Link]

	// A query across systems reads these small values for every system.
	pendingCounts *cache[pendingKey, []api.PendingCount]
	ownedCounts   *cache[store.Head, map[string]int]
	linkStatuses  *cache[linkKey, string]
}

// New returns a Reader with empty caches. The caller closes s.
func New(s store.Store) *Reader {
	// The capacities count entries. An entry is at most as large as one revision's graph.
	r := &Reader{
		store: s, replicas: store.NewReplicas(s), locator: locate.New(),
		comparisons: newCache[comparisonKey, *comparison.Comparison](16),
		impacts:     newCache[impactKey, *impactResult](8),
		structures:  newCache[revisionKey, *structure](4),
		sources:     newCache[revisionKey, *locate.Revision](4),
		suiteSets:   newCache[suiteSetKey, *suiteSet](8),
		windows:     newCache[windowKey, []history.Entry](8),
		pending:     newCache[pendingKey, []*pendingEntry](8),

		stepsDigests: newCache[model.Hash, map[string]string](64),
		links:        newCache[store.Head, []project.Link](4096),

		pendingCounts: newCache[pendingKey, []api.PendingCount](4096),
		ownedCounts:   newCache[store.Head, map[string]int](4096),
		linkStatuses:  newCache[linkKey, string](16384),
	}
	r.replicas.OnEvict = r.purgeCaches
	return r
}

// purgeCaches empties the caches whose entries would keep an evicted replica in memory.
func (r *Reader) purgeCaches() {
	r.hasEvicted.Store(true)
	r.comparisons.entries.Purge()
	r.impacts.entries.Purge()
	r.structures.entries.Purge()
	r.sources.entries.Purge()
	r.suiteSets.entries.Purge()
	r.windows.entries.Purge()
	r.pending.entries.Purge()
}

// replicaCache contains the values derived from one replica of a system, and is discarded with it.
type replicaCache struct {
	differ   *diff.Differ
	steps    sync.Map // *history.Step by revisionPair
	suites   suiteCache
	catalogs catalogCache
	// scenarioRevisions contains the results of findScenarioRevisions.
	scenarioRevisions *cache[revisionPair, map[string]*selection]
}

// revisionKey identifies a revision in a cache.
type revisionKey struct {
	replicaID string
	seq       store.Seq
}

// Snapshot is one immutable state of a system, with access to the caches of its Reader.
type Snapshot struct {
	*store.Snapshot
	reader    *Reader
	replica   *replicaCache
	revisions revisionLog
}

// Run calls query with a current snapshot of system, and again if the system was replaced during the call.
func Run[Request, Result any](
	ctx context.Context, r *Reader, system string, request Request, query func(context.Context, *Snapshot, Request) (Result, error),
) (Result, error) {
	var result, zero Result
	if !store.IsInScope(ctx, system) {
		return zero, r.newUnknownSystemError(ctx, system)
	}
	systemExists := false
	err := r.replicas.Read(ctx, system, func(stored *store.Snapshot) (err error) {
		systemExists = true
		result, err = query(ctx, r.newSnapshot(stored), request)
		return err
	})
	if !systemExists && errors.Is(err, ErrNotFound) {
		return zero, r.newUnknownSystemError(ctx, system)
	}
	if err != nil {
		return zero, classifyError(err)
	}
	return result, nil
}

func (r *Reader) newSnapshot(stored *store.Snapshot) *Snapshot {
	replica := store.GetReplicaCache(stored, func() *replicaCache {
		return &replicaCache{differ: diff.New(), scenarioRevisions: newCache[revisionPair, map[string]*selection](4096)}
	})
	return &Snapshot{Snapshot: stored, reader: r, replica: replica, revisions: newRevisionLog(stored)}
}

// newUnknownSystemError returns an ErrNotFound that suggests the names of the stored systems.
func (r *Reader) newUnknownSystemError(ctx context.Context, system string) error {
	names, err := r.ListSystemNames(ctx)
	if err != nil {
		return err
	}
	suggestion := diag.SuggestName(system, slices.Values(names), "it has "+cmp.Or(strings.Join(names, ", "), "none"))
	return newNotFoundError("the store has no system %q: %s", system, suggestion)
}

// CheckStore returns an error unless the store responds.
func (r *Reader) CheckStore(ctx context.Context) error {
	_, err := r.store.ListHeads(ctx)
	return err
}

// GetVersion returns a hash of the state of system, or of all systems if system is empty.
func (r *Reader) GetVersion(ctx context.Context, system string) (string, error) {
	var names []string
	if system != "" {
		if !store.IsInScope(ctx, system) {
			return "", r.newUnknownSystemError(ctx, system)
		}
		names = append(names, system)
	}
	heads, err := r.store.ListHeads(ctx, names...)
	if err != nil {
		return "", err
	}
	if system != "" && len(heads) == 0 {
		return "", r.newUnknownSystemError(ctx, system)
	}
	heads = store.FilterByScope(ctx, heads)
	store.RecordHeads(ctx, heads)
	return hashHeads(heads), nil
}

func hashHeads(heads []store.Head) string {
	hash := sha256.New()
	for _, head := range heads {
		fmt.Fprintln(hash, head.Generation, head.LSN, head.Nonce)
	}
	return fmt.Sprintf("%.12x", hash.Sum(nil))
}

// ListSystemNames returns the names of the stored systems without loading them.
func (r *Reader) ListSystemNames(ctx context.Context) ([]string, error) {
	heads, err := store.ListSystems(ctx, r.store)
	return sliceutil.Map(heads, func(head store.Head) string { return head.System }), err
}

// ListSystems returns a page of the stored systems, sorted by name.
func (r *Reader) ListSystems(ctx context.Context, paging api.Paging) (page api.Page[api.System], err error) {
	heads, err := store.ListSystems(ctx, r.store)
	if err != nil {
		return page, err
	}
	cursor, err := parseCursor(paging, store.Head{Generation: "systems"})
	if err != nil {
		return page, err
	}
	return tryBuildPage(ctx, cursor, heads, func(head store.Head) (api.System, error) {
		system, err := Run(ctx, r, head.System, api.InSystem{System: head.System}, GetSystem)
		// An unreadable system must not hide the others. Queries of that system report the error.
		if head.CheckDerivation() != nil || errors.Is(err, ErrNotFound) {
			return api.System{Name: head.System, Store: r.store.Kind(), Revisions: int(head.Seq)}, nil
		}
		return system, err
	})
}

// GetSystem returns the system's revision count and its latest revision that compiles.
func GetSystem(_ context.Context, s *Snapshot, request api.InSystem) (api.System, error) {
	system := api.System{Name: request.System, Store: s.reader.store.Kind(), Revisions: int(s.Head.Seq)}
	if latest := s.Latest(); latest != 0 {
		system.Latest, system.Size = new(s.revisions.getRef(latest)), api.ModelSize(s.Revision(latest).Size)
	}
	return system, nil
}
