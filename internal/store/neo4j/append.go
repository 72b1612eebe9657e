package neo4j

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v4"
	"golang.org/x/sync/errgroup"

	"ripple/internal/base/parallel"
	"ripple/internal/graph"
	"ripple/internal/store"
)

const (
	leasePollInterval = 100 * time.Millisecond
	// concurrentTransactionCount lets one staged transaction run its statement while another commits.
	concurrentTransactionCount = 3
)

var errLeased = errors.New("another writer holds the lease")

// appender is the state of one call of Append.
type appender struct {
	*Store
	expected store.Head
	lease    string // empty until one is acquired
}

// Append implements store.Store.
func (s *Store) Append(ctx context.Context, expected store.Head, batches ...store.Batch) (store.Head, error) {
	staged, final, err := planWrites(expected, batches)
	if err != nil {
		return store.Head{}, err
	}
	next := expected.After(batches...)
	a := appender{Store: s, expected: expected}
	rowCount := 0
	for _, w := range staged {
		rowCount += w.rowCount
	}
	if rowCount <= s.rowsPerTransaction {
		err = a.commitWrites(ctx, slices.Concat(staged, final), next)
	}
	if rowCount > s.rowsPerTransaction || errors.Is(err, errLeased) {
		if err = a.stageWrites(ctx, staged); err == nil {
			err = a.commitWrites(ctx, final, next)
		}
	}
	if err != nil && !errors.Is(err, store.ErrConflict) {
		return store.Head{}, err
	}
	return next, s.exposeHead(ctx, expected, err)
}

// lockWithLease locks the generation. It fails with ErrConflict if the head is not a.expected, and with errLeased
// if another writer has the lease.
func (a *appender) lockWithLease(run statementRunner) error {
	switch g, err := a.lockAtHead(run); {
	case err != nil || g.lease == a.lease:
		return err
	case a.lease == "":
		return errLeased
	}
	return store.ErrConflict // the lease expired and another writer acquired it
}

// lockAtHead locks the generation, and fails with ErrConflict if it is retired or not at a.expected.
func (a *appender) lockAtHead(run statementRunner) (lockedGeneration, error) {
	g, err := lockGeneration(run, a.expected)
	if err == nil && (g.state == stateRetired || !g.isAt(a.expected)) {
		err = store.ErrConflict
	}
	return g, err
}

// commitWrites runs writes and advances the head to next, in one transaction.
func (a *appender) commitWrites(ctx context.Context, writes []bulkWrite, next store.Head) error {
	return a.runWriteTransaction(ctx, func(run statementRunner) error {
		if err := a.lockWithLease(run); err != nil {
			return err
		}
		for _, w := range writes {
			if err := a.runBulkWrite(run, w, 0, w.rowCount); err != nil {
				return err
			}
		}
		_, err := run(loadCypher("advance_head"), params{"generation": next.Generation, "seq": next.Seq, "lsn": next.LSN, "nonce": next.Nonce})
		return err
	})
}

// runBulkWrite writes the rows of w in the range [start, end).
func (a *appender) runBulkWrite(run statementRunner, w bulkWrite, start, end int) error {
	if start == end {
		return nil
	}
	parameters := w.buildParameters(start, end)
	parameters["generation"], parameters["open"] = a.expected.Generation, graph.Open
	_, err := run(loadCypher(w.statement), parameters)
	return err
}

// stageWrites runs writes in several transactions under a lease. Their data is beyond the head, so readers ignore it.
func (a *appender) stageWrites(ctx context.Context, writes []bulkWrite) error {
	hasStagedWrites, err := a.acquireLease(ctx)
	if err != nil {
		return err
	}
	defer a.startLeaseRenewal(ctx)()
	if hasStagedWrites {
		err = a.rollBackStagedWrites(ctx)
	}
	for i := 0; err == nil && i < len(writes); i++ {
		err = a.stageWrite(ctx, writes[i])
	}
	// After the lease is lost, a statement can fail on the data of another writer before the lease is checked.
	if err != nil && !errors.Is(err, store.ErrUnavailable) && errors.Is(a.runWriteTransaction(ctx, a.lockWithLease), store.ErrConflict) {
		return store.ErrConflict
	}
	return err
}

// stageWrite splits w into concurrent transactions.
func (a *appender) stageWrite(ctx context.Context, w bulkWrite) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentTransactionCount)
	for start := 0; start < w.rowCount; start += a.rowsPerTransaction {
		group.Go(parallel.RecoverPanics(func() error {
			return a.writeUnderLease(ctx, func(run statementRunner) error {
				return a.runBulkWrite(run, w, start, min(start+a.rowsPerTransaction, w.rowCount))
			})
		}))
	}
	return group.Wait()
}

// writeUnderLease runs work in a transaction that commits only if a has the lease. It locks the generation
// last, so that only the commits are serialized.
func (a *appender) writeUnderLease(ctx context.Context, work func(statementRunner) error) error {
	return a.runWriteTransaction(ctx, func(run statementRunner) error {
		if err := work(run); err != nil {
			return err
		}
		return a.lockWithLease(run)
	})
}

// startLeaseRenewal renews the lease until stop is called. If it fails to, the next write detects a lost lease.
func (a *appender) startLeaseRenewal(ctx context.Context) (stop func()) {
	done := make(chan struct{})
	var renewal parallel.Group
	renewal.Go(func() error {
		for {
			select {
			case <-done:
				return nil
			case <-time.After(a.leaseDuration / 3):
				_ = a.runWriteTransaction(ctx, func(run statementRunner) error {
					if err := a.lockWithLease(run); err != nil {
						return err
					}
					return a.renewLease(run)
				})
			}
		}
	})
	return func() { close(done); _ = renewal.Wait() }
}

func (a *appender) renewLease(run statementRunner) error {
	_, err := run(loadCypher("renew_lease"), params{"generation": a.expected.Generation, "lease": a.lease, "milliseconds": a.leaseDuration.Milliseconds()})
	return err
}

// acquireLease waits for the lease. Only a commit clears a lease, so an expired one means that staged writes remain.
func (a *appender) acquireLease(ctx context.Context) (hasStagedWrites bool, err error) {
	a.lease = rand.Text()
	return backoff.RetryWithData(func() (bool, error) {
		var found lockedGeneration
		err := a.runWriteTransaction(ctx, func(run statementRunner) (err error) {
			if found, err = a.lockAtHead(run); err != nil || found.isLeaseActive {
				return err
			}
			return a.renewLease(run)
		})
		if err == nil && found.isLeaseActive {
			return false, errLeased
		}
		return found.lease != "", backoff.Permanent(err)
	}, backoff.WithContext(backoff.NewConstantBackOff(leasePollInterval), ctx))
}

// rollBackStagedWrites deletes all data beyond the head.
func (a *appender) rollBackStagedWrites(ctx context.Context) error {
	parameters := params{
		"generation": a.expected.Generation, "seq": a.expected.Seq, "lsn": a.expected.LSN,
		"open": graph.Open, "limit": nodesPerTransaction,
	}
	for from, last := int64(0), int64(0); last >= 0; from = last + 1 {
		parameters["from"] = from
		err := a.writeUnderLease(ctx, func(run statementRunner) error {
			rows, err := run(loadCypher("rollback_graph"), parameters)
			if err == nil {
				last = castValue[int64](rows[0][0])
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return a.writeUnderLease(ctx, func(run statementRunner) error {
		_, err := run(loadCypher("rollback_log"), parameters)
		return err
	})
}
