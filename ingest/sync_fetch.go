package ingest

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"ripple/internal/base/parallel"
	"ripple/internal/source"
	"ripple/internal/store"
)

const (
	concurrentFetchCount = 4
	defaultFetchTimeout  = 10 * time.Minute
)

// fetchResult is the state of a repository's sync before its systems are ingested.
type fetchResult struct {
	record      syncRecord
	refs        source.RefListing
	isUnchanged bool
	err         error
}

// startFetches fetches the targets that request selects, in order and several at a time. The channel of any other
// target is nil. stop cancels the fetches and waits for them.
func (in *Ingester) startFetches(ctx context.Context, request SyncRequest, targets []syncTarget, records []syncRecord) (results []chan fetchResult, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	results = make([]chan fetchResult, len(targets))
	queue := make(chan func(), len(targets))
	for i, target := range targets {
		if len(request.Names) > 0 && !slices.Contains(request.Names, target.name) {
			continue
		}
		result := fetchResult{record: records[i]}
		results[i] = make(chan fetchResult, 1)
		queue <- func() {
			result.err = parallel.RecoverPanics(func() error { return in.fetchRepository(ctx, request, target, &result) })()
			results[i] <- result
		}
	}
	close(queue)
	var workers sync.WaitGroup
	for range concurrentFetchCount {
		workers.Go(func() {
			for fetch := range queue {
				fetch()
			}
		})
	}
	return results, func() { cancel(); workers.Wait() }
}

// fetchRepository updates the clone of target, unless nothing has changed since result.record. It releases the
// clone's lock, since holding several could deadlock.
func (in *Ingester) fetchRepository(ctx context.Context, request SyncRequest, target syncTarget, result *fetchResult) error {
	record := &result.record
	record.URL, record.LastAttempt, record.Error = target.remote.URL, time.Now().UTC().Truncate(time.Second), ""
	record.Systems = slices.Clone(record.Systems) // Sync reads the original meanwhile
	clone, err := request.openClone(ctx, target)
	if err != nil {
		return err
	}
	defer clone.Close()
	refs, err := clone.ListRemoteRefs(ctx)
	if err != nil {
		return err
	}
	if record.Fingerprint == target.computeFingerprint(refs) && in.areHeadsCurrent(ctx, record.Systems) {
		for i := range record.Systems {
			record.Systems[i].LastSuccess = record.LastAttempt
		}
		result.isUnchanged = true
		return nil
	}
	// A missing fingerprint means that the last run failed, possibly because the clone is damaged.
	verify := record.Fingerprint == ""
	record.Fingerprint = ""
	result.refs, err = clone.Fetch(ctx, refs, verify)
	return err
}

func (r SyncRequest) openClone(ctx context.Context, target syncTarget) (*source.Clone, error) {
	return source.OpenClone(ctx, r.CacheDirectory, target.remote, cmp.Or(r.FetchTimeout, defaultFetchTimeout))
}

// areHeadsCurrent reports whether no system was written, migrated, restored or deleted since its sync.
func (in *Ingester) areHeadsCurrent(ctx context.Context, systems []syncedSystem) bool {
	return !slices.ContainsFunc(systems, func(system syncedSystem) bool {
		head, _ := store.FindHead(ctx, in.store, system.Name) // the ingest that follows reports an error
		return head == nil || *head != system.Head
	})
}
