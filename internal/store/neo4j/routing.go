package neo4j

import (
	"context"
	"errors"
	"fmt"
	"time"

	bolt "github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"ripple/internal/store"
)

// followerBackoff is how long reads avoid the followers after one was unavailable.
const followerBackoff = 10 * time.Second

// runOnLeader runs work in a transaction that is routed as a write, which needs no write privilege. It drops the
// bookmarks only if the leader itself lacks them: a database that was restored from a backup never reaches them.
func (s *Store) runOnLeader(ctx context.Context, options transactionOptions, work func(statementRunner) error) error {
	bookmarks, _ := (*s.bookmarks.Load()).GetBookmarks(ctx) // fails only with a bookmark supplier
	err := s.runTransaction(ctx, bolt.AccessModeWrite, options, work)
	if hasCode(err, "Bookmark") || errors.Is(err, errBeginTimeout) && len(bookmarks) > 0 && s.isLeaderReachable(ctx) {
		s.resetBookmarks()
	}
	return err
}

// runOnFollower runs read on any member of a cluster, and again on the leader if that member is unavailable
// or lags. read must run one statement, and fail with ErrReplaced if the member lacks any of its data.
func (s *Store) runOnFollower(ctx context.Context, read func(statementRunner) error) error {
	if time.Now().UnixMilli() >= s.followerRetryTime.Load() {
		switch err := s.runTransaction(ctx, bolt.AccessModeRead, newReadOptions(s.followerBeginTimeout), read); {
		case errors.Is(err, store.ErrUnavailable):
			s.followerRetryTime.Store(time.Now().Add(followerBackoff).UnixMilli())
		case !errors.Is(err, store.ErrReplaced):
			return err
		}
	}
	return s.runOnLeader(ctx, newReadOptions(readBeginTimeout), read)
}

// runQueryAt runs one statement that reads the generation of h up to h, on a member that has that head. It fails
// with ErrReplaced if the leader does not. To save a round trip, statement continues check_head: it must read
// only in subqueries, and return at least one row for the row that it receives and none otherwise.
func (s *Store) runQueryAt(ctx context.Context, h store.Head, statement string, parameters params) (rows []row, err error) {
	parameters["generation"], parameters["lsn"], parameters["nonce"] = h.Generation, h.LSN, h.Nonce
	err = s.runOnFollower(ctx, func(run statementRunner) error {
		if rows, err = run(loadCypher("check_head")+statement, parameters); err == nil && len(rows) == 0 {
			return fmt.Errorf("system %q: %w", h.System, store.ErrReplaced)
		}
		return err
	})
	return rows, err
}
