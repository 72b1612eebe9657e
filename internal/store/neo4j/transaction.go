package neo4j

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"strings"
	"time"

	bolt "github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"ripple/internal/store"
)

// Timeouts for beginning a transaction. A write can wait for a cluster's leader election.
const (
	readBeginTimeout  = 3 * time.Second
	writeBeginTimeout = 30 * time.Second
)

// transactionTimeout applies unless the caller's context has an earlier deadline.
const transactionTimeout = 10 * time.Minute

// probeTimeout limits a probe that is not part of a transaction's begin timeout.
const probeTimeout = time.Second

var errBeginTimeout = errors.New("the connection timed out")

//go:embed cypher
var statements embed.FS

// loadCypher concatenates the named statement files. An unknown name yields an empty statement, which Neo4j rejects.
func loadCypher(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		part, _ := statements.ReadFile("cypher/" + name + ".cypher")
		text.Write(part)
	}
	return text.String()
}

// params and row are the driver's untyped forms.
type (
	params = map[string]any
	row    = []any
)

// castValue converts a value whose type the statement guarantees.
func castValue[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

// statementRunner runs a statement in a transaction and returns its rows.
type statementRunner func(statement string, parameters params) ([]row, error)

// runQuery runs one statement that only reads. It runs on a cluster's leader, and so sees the commits of all processes.
func (s *Store) runQuery(ctx context.Context, statement string, parameters params) (rows []row, err error) {
	err = s.runOnLeader(ctx, newReadOptions(readBeginTimeout), func(run statementRunner) error {
		rows, err = run(statement, parameters)
		return err
	})
	return rows, err
}

// runUpdate runs one statement that writes.
func (s *Store) runUpdate(ctx context.Context, statement string, parameters params) (rows []row, err error) {
	err = s.runWriteTransaction(ctx, func(run statementRunner) error {
		rows, err = run(statement, parameters)
		return err
	})
	return rows, err
}

// runWriteTransaction runs work in a managed transaction, which the driver may retry.
func (s *Store) runWriteTransaction(ctx context.Context, work func(statementRunner) error) error {
	return s.runOnLeader(ctx, transactionOptions{beginTimeout: writeBeginTimeout}, work)
}

// transactionOptions configure runTransaction.
type transactionOptions struct {
	beginTimeout time.Duration
	// isSingleRead is set if the work is one statement that does not write.
	isSingleRead bool
}

func newReadOptions(beginTimeout time.Duration) transactionOptions {
	return transactionOptions{beginTimeout: beginTimeout, isSingleRead: true}
}

// probeDatabase begins a transaction on the configured database, without bookmarks or retries. The driver's
// VerifyConnectivity would use the user's home database, which may be missing or forbidden.
func (s *Store) probeDatabase(ctx context.Context, mode bolt.AccessMode) error {
	session := s.driver.NewSession(ctx, bolt.SessionConfig{DatabaseName: s.database, AccessMode: mode})
	defer session.Close(ctx)
	_, err := session.BeginTransaction(ctx)
	return err
}

// isLeaderReachable reports whether a probe of the leader succeeds within probeTimeout.
func (s *Store) isLeaderReachable(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeTimeout)
	defer cancel()
	return s.probeDatabase(ctx, bolt.AccessModeWrite) == nil
}

// runTransaction runs work on a server for mode. It fails with ErrUnavailable if no attempt begins within the begin timeout.
func (s *Store) runTransaction(ctx context.Context, mode bolt.AccessMode, options transactionOptions, work func(statementRunner) error) error {
	// During its first connection, the driver initializes its dialer without a lock.
	s.firstConnection.Do(func() { s.reachable.Store(s.isLeaderReachable(ctx)) })
	// The driver notices a context's cancellation only if the context has a deadline.
	ctx, expire := context.WithTimeout(ctx, transactionTimeout)
	defer expire()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	beginTimer := time.AfterFunc(options.beginTimeout, func() { cancel(errBeginTimeout) })
	defer beginTimer.Stop()

	// The driver sleeps for seconds between its attempts. While the database is down, a probe is quicker.
	if !s.reachable.Load() {
		err := s.probeDatabase(ctx, bolt.AccessModeWrite)
		if bolt.IsConnectivityError(err) { // during an election only followers respond
			err = s.probeDatabase(ctx, bolt.AccessModeRead)
		}
		if err != nil {
			return s.translateError(ctx, err)
		}
		s.reachable.Store(true)
	}
	session := s.driver.NewSession(ctx, bolt.SessionConfig{DatabaseName: s.database, AccessMode: mode, BookmarkManager: *s.bookmarks.Load(), FetchSize: bolt.FetchAll})
	defer session.Close(ctx)
	if options.isSingleRead {
		isAccepted := false
		if isDone, err := tryAutoCommit(ctx, session, work, func() { isAccepted = beginTimer.Stop() }); isDone || ctx.Err() != nil {
			return s.translateError(ctx, err)
		}
		if isAccepted {
			beginTimer.Reset(options.beginTimeout)
		}
	}
	execute := session.ExecuteWrite
	if mode == bolt.AccessModeRead {
		execute = session.ExecuteRead
	}
	memoryErrorCount := 0
	_, err := execute(ctx, func(tx bolt.ManagedTransaction) (any, error) {
		beginTimer.Stop()
		err := work(func(statement string, parameters params) ([]row, error) {
			result, err := tx.Run(ctx, statement, parameters)
			if err != nil {
				return nil, err
			}
			return collectRows(ctx, result)
		})
		// One retry covers a pool that concurrent transactions have filled. The driver would retry until its timeout.
		if hasCode(err, "Memory") {
			if memoryErrorCount++; memoryErrorCount > 1 {
				return nil, permanentError{err}
			}
		}
		if err != nil {
			beginTimer.Reset(options.beginTimeout)
		}
		return nil, err
	}, withContextDeadline(ctx))
	return s.translateError(ctx, err)
}

// withContextDeadline makes the server end a transaction at the deadline of ctx.
func withContextDeadline(ctx context.Context) func(*bolt.TransactionConfig) {
	deadline, _ := ctx.Deadline()
	return bolt.WithTxTimeout(max(time.Until(deadline), time.Millisecond))
}

// permanentError stops the driver's retries. It has no Unwrap method, so the driver does not see its cause.
type permanentError struct{ cause error }

func (e permanentError) Error() string { return e.cause.Error() }

// hasCode reports whether err is from the server, and its status code contains substring.
func hasCode(err error, substring string) bool {
	serverErr, ok := errors.AsType[*bolt.Neo4jError](err)
	return ok && strings.Contains(serverErr.Code, substring)
}

func collectRows(ctx context.Context, result bolt.ResultWithContext) ([]row, error) {
	var rows []row
	for result.Next(ctx) {
		rows = append(rows, result.Record().Values)
	}
	return rows, result.Err()
}

// translateError converts the driver's errors to the store's, and records an unreachable database.
func (s *Store) translateError(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if limit, ok := errors.AsType[*bolt.TransactionExecutionLimit](err); ok && len(limit.Errors) > 0 {
		err = limit.Errors[len(limit.Errors)-1]
	}
	if permanent, ok := errors.AsType[permanentError](err); ok {
		err = permanent.cause
	}
	serverErr, isServerErr := errors.AsType[*bolt.Neo4jError](err)
	deadline, _ := ctx.Deadline()
	switch {
	case hasCode(err, "Memory"):
		return fmt.Errorf("%w: %s: %w", store.ErrMemoryLimit, s.address, err)
	case errors.Is(context.Cause(ctx), errBeginTimeout):
		if !isServerErr {
			err = errBeginTimeout
		}
	case ctx.Err() != nil:
		return ctx.Err()
	case !time.Now().Before(deadline), hasCode(err, "TransactionTimedOut"):
		return context.DeadlineExceeded // the socket or the server timed out before ctx did
	case errors.Is(err, store.ErrConflict), errors.Is(err, store.ErrReplaced), errors.Is(err, errLeased):
		return err
	case hasCode(err, "Bookmark"): // the server lags, or its database has been replaced
	case hasCode(err, "ReadOnly"):
		return fmt.Errorf("%w: %s: %w", store.ErrReadOnly, s.address, err)
	case hasCode(err, "Security.Forbidden"):
		return fmt.Errorf("%w: %s: %w", store.ErrForbidden, s.address, err)
	case isServerErr && serverErr.HasSecurityCode():
		return fmt.Errorf("%w: %s: %w", store.ErrDenied, s.address, err)
	case !bolt.IsConnectivityError(err) && !bolt.IsRetryable(err):
		return fmt.Errorf("store %s: %w", s.address, err)
	}
	s.reachable.Store(false)
	return fmt.Errorf("%w: %s: %w", store.ErrUnavailable, s.address, err)
}
