package memo

import (
	"context"
	"sync"
)

// Lazy is a value that is computed on first use. It is safe for concurrent use, and its zero value is ready.
type Lazy[V any] struct {
	initOnce sync.Once
	lock     chan struct{}
	done     bool
	value    V
}

// Get returns the cached value, or calls compute. An error is not cached, because it may be one caller's timeout.
func (l *Lazy[V]) Get(ctx context.Context, compute func() (V, error)) (value V, err error) {
	l.initOnce.Do(func() { l.lock = make(chan struct{}, 1) })
	select {
	case l.lock <- struct{}{}:
		defer func() { <-l.lock }()
	case <-ctx.Done():
		return value, ctx.Err()
	}
	if !l.done {
		l.value, err = compute()
		l.done = err == nil
	}
	return l.value, err
}
