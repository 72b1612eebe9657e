package reader

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"

	"ripple/internal/base/memo"
)

// cache is an LRU cache in which concurrent requests for one key share one computation.
type cache[K comparable, V any] struct{ entries *lru.Cache[K, *memo.Lazy[V]] }

func newCache[K comparable, V any](capacity int) *cache[K, V] {
	entries, _ := lru.New[K, *memo.Lazy[V]](capacity) // fails only if capacity < 1
	return &cache[K, V]{entries}
}

// getOrCompute returns the value for key, and calls compute on a miss. Errors are not cached.
func (c *cache[K, V]) getOrCompute(ctx context.Context, key K, compute func() (V, error)) (V, error) {
	entry, found := c.entries.Get(key)
	if !found {
		entry = new(memo.Lazy[V])
		if existing, found, _ := c.entries.PeekOrAdd(key, entry); found {
			entry = existing
		}
	}
	return entry.Get(ctx, compute)
}
