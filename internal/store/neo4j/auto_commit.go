package neo4j

import (
	"context"
	"errors"
	"time"

	bolt "github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"ripple/internal/store"
)

// autoCommitTimeout limits the wait for the server to accept an auto-commit statement. That includes planning it,
// so exceeding the limit does not show that the server is unavailable.
const autoCommitTimeout = 500 * time.Millisecond

// tryAutoCommit runs read, which has one statement and does not write, in one round trip instead of three. Unless
// isDone, the caller must run it in a managed transaction, which has the retries. onAccept is called when the server
// has begun the transaction.
func tryAutoCommit(
	ctx context.Context, session bolt.SessionWithContext, read func(statementRunner) error, onAccept func(),
) (isDone bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	acceptTimer := time.AfterFunc(autoCommitTimeout, cancel)
	defer acceptTimer.Stop()
	err = read(func(statement string, parameters params) ([]row, error) {
		result, err := session.Run(ctx, statement, parameters, withContextDeadline(ctx))
		if err != nil {
			return nil, err
		}
		acceptTimer.Stop()
		onAccept()
		return collectRows(ctx, result)
	})
	return err == nil || errors.Is(err, store.ErrReplaced), err
}
