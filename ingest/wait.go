package ingest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v4"

	"ripple/internal/store"
)

// idleInterval is the mean time without writes after which a writer retries a conflict. Jitter desynchronizes writers.
const idleInterval = 200 * time.Millisecond

// waitUntilIdle waits until no other writer changes the system, since each attempt costs a load and a
// compilation. head is where the failed attempt began, and cause is its error.
func (in *Ingester) waitUntilIdle(ctx context.Context, head store.Head, cause error) error {
	last, isFirstPoll := head, true
	policy := backoff.NewExponentialBackOff(backoff.WithInitialInterval(idleInterval), backoff.WithMultiplier(1), backoff.WithMaxElapsedTime(0))
	return backoff.Retry(func() error {
		current, err := store.FindHead(ctx, in.store, head.System)
		switch {
		case err != nil || current == nil:
			return backoff.Permanent(err)
		case *current == last && isFirstPoll && errors.Is(cause, store.ErrReplaced):
			return backoff.Permanent(fmt.Errorf("system %q is corrupt: some of its records are missing from the store", head.System))
		case *current == last && !isFirstPoll:
			return nil
		}
		last, isFirstPoll = *current, false
		return cause
	}, backoff.WithContext(policy, ctx))
}
