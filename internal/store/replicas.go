package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"

	"ripple/internal/base/parallel"
)

// refreshTimeout bounds a refresh, which outlives the request that started it so that a large system
// is loaded even if every request times out first.
const refreshTimeout = 5 * time.Minute

// Replicas caches a snapshot of each requested system, and refreshes it from the store before
// every read. It is safe for concurrent use.
type Replicas struct {
	// MaxBytes limits the estimated heap size of the cached systems. The least recently used are evicted
	// first, and the most recently used never. Set it before the first read.
	MaxBytes int64
	// OnEvict, if set, is called after systems were evicted because of MaxBytes.
	OnEvict func()

	store     Store
	refreshes singleflight.Group

	mu     sync.Mutex
	latest *simplelru.LRU[string, *Snapshot]
}

// NewReplicas returns an empty cache over s.
func NewReplicas(s Store) *Replicas {
	latest, _ := simplelru.NewLRU[string, *Snapshot](math.MaxInt, nil) // fails only if the size is not positive
	return &Replicas{MaxBytes: getDefaultMaxBytes(), store: s, latest: latest}
}

// Read calls read with a current snapshot, and retries if the system was replaced meanwhile. A nil result
// guarantees that the last call's snapshot was still published when that call returned.
func (r *Replicas) Read(ctx context.Context, system string, read func(*Snapshot) error) error {
	defer r.evictOverLimit() // read may have cached blobs
	for {
		snapshot, err := r.getRequestSnapshot(ctx, system)
		if err != nil {
			return err
		}
		if err = read(snapshot); err != nil && !errors.Is(err, ErrReplaced) {
			return err
		}
		if checkErr := snapshot.Head.checkNotReplaced(ctx, r.store); !errors.Is(checkErr, ErrReplaced) {
			return errors.Join(err, checkErr)
		}
	}
}

// Snapshot returns a system with all that was stored before the call. It has at least one revision.
func (r *Replicas) Snapshot(ctx context.Context, system string) (*Snapshot, error) {
	head, err := r.readHead(ctx, system)
	if err != nil {
		return nil, err
	}
	if cached := r.getCached(system); cached != nil && cached.Head == head {
		return cached, nil
	}
	refresh := func() (any, error) {
		var next *Snapshot
		err := parallel.RecoverPanics(func() (err error) {
			next, err = r.refreshSnapshot(ctx, system)
			return err
		})()
		return next, err
	}
	// A refresh that is already running may target an earlier head. The next one cannot. The result does not
	// come from the cache, which may have evicted it already.
	for isRetry := false; ; isRetry = true {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case result := <-r.refreshes.DoChan(system, refresh):
			if next := result.Val.(*Snapshot); result.Err != nil || next.Head == head || isRetry {
				return next, result.Err
			}
		}
	}
}

func newSystemNotFoundError(system string) error {
	return fmt.Errorf("system %q: %w", system, ErrNotFound)
}

// readHead returns the published head of system, and evicts a system that no longer exists.
func (r *Replicas) readHead(ctx context.Context, system string) (Head, error) {
	head, err := FindHead(ctx, r.store, system)
	if err != nil {
		return Head{}, err
	}
	if head == nil || head.Seq == 0 {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.latest.Remove(system)
		return Head{}, newSystemNotFoundError(system)
	}
	return *head, head.CheckDerivation()
}

func (r *Replicas) getCached(system string) *Snapshot {
	r.mu.Lock()
	defer r.mu.Unlock()
	cached, _ := r.latest.Get(system)
	return cached
}

// refreshSnapshot caches the snapshot at the published head. It retries if the system is replaced meanwhile.
func (r *Replicas) refreshSnapshot(ctx context.Context, system string) (*Snapshot, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), refreshTimeout)
	defer cancel()
	for {
		head, err := r.readHead(ctx, system)
		if err != nil {
			return nil, err
		}
		next, err := r.loadSnapshot(ctx, head)
		if err == nil {
			r.mu.Lock()
			r.latest.Add(system, next)
			r.mu.Unlock()
			r.evictOverLimit()
		}
		if !errors.Is(err, ErrReplaced) || !errors.Is(head.checkNotReplaced(ctx, r.store), ErrReplaced) {
			return next, err
		}
	}
}

// loadSnapshot advances the cached snapshot to head, or reloads the system if it was rebuilt or restored.
func (r *Replicas) loadSnapshot(ctx context.Context, head Head) (*Snapshot, error) {
	if cached := r.getCached(head.System); cached != nil {
		if cached.Head == head {
			return cached, nil
		}
		if next, err := cached.advanceTo(ctx, head); !errors.Is(err, ErrReplaced) {
			return next, err
		}
	}
	graphStore, _ := r.store.(GraphStore)
	return newEmptySnapshot(r.store, head, graphStore).advanceTo(ctx, head)
}
