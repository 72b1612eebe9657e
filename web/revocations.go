package web

import (
	"context"
	"errors"
	"sync"
	"time"

	"ripple/ingest"
	"ripple/query"
)

// revocationNamespace is the store's state that maps the id of a revoked session to its end time, in RFC 3339.
const revocationNamespace = "revoked-sessions"

// revocationList is the set of signed-out sessions. Servers share it through the store, unless that is read-only.
type revocationList struct {
	store ingest.Store
	local sync.Map // time.Time by session id
}

// contains reports whether the session id is revoked.
func (l *revocationList) contains(ctx context.Context, id string) (bool, error) {
	if _, isRevoked := l.local.Load(id); isRevoked {
		return true, nil
	}
	stored, err := l.store.ReadState(ctx, revocationNamespace)
	return stored[id] != nil, err
}

// add revokes the session id until endTime. After an error it is revoked on this server only.
func (l *revocationList) add(ctx context.Context, id string, endTime time.Time) error {
	l.local.Store(id, endTime)
	defer l.removeExpired(ctx)
	err := l.store.SwapState(ctx, revocationNamespace, id, nil, []byte(endTime.UTC().Format(time.RFC3339)))
	// A conflict means that it is already revoked.
	if errors.Is(err, ingest.ErrConflict) || errors.Is(err, ingest.ErrReadOnly) || errors.Is(err, query.ErrForbidden) {
		return nil
	}
	return err
}

// removeExpired deletes the revocations of sessions that have ended. After a failure, the next sign-out retries.
func (l *revocationList) removeExpired(ctx context.Context) {
	cutoff := time.Now().Add(-cookieLifetime) // allows for another server's clock being behind
	for id, value := range l.local.Range {
		if endTime, _ := value.(time.Time); endTime.Before(cutoff) {
			l.local.Delete(id)
		}
	}
	stored, _ := l.store.ReadState(ctx, revocationNamespace)
	for id, value := range stored {
		if endTime, err := time.Parse(time.RFC3339, string(value)); err == nil && endTime.Before(cutoff) {
			if l.store.SwapState(ctx, revocationNamespace, id, value, nil) != nil {
				return
			}
		}
	}
}
