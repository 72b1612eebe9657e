package neo4j

import (
	"cmp"
	"context"
	"errors"
	"strings"

	bolt "github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"ripple/internal/store"
)

// The states of a generation.
const (
	stateDraft     = "draft"
	statePublished = "published"
	stateRetired   = "retired"
)

// nodesPerTransaction is the chunk size of statements that also modify each node's relationships.
const nodesPerTransaction = 2000

// ListHeads implements store.Store.
func (s *Store) ListHeads(ctx context.Context, systems ...string) ([]store.Head, error) {
	heads, _, err := s.readHeadsAndFormat(ctx, systems)
	return heads, err
}

// Format implements store.Store.
func (s *Store) Format(ctx context.Context) (int, error) {
	_, format, err := s.readHeadsAndFormat(ctx, nil)
	return cmp.Or(format, store.Format), err
}

// readHeadsAndFormat returns the heads of systems and the database's format, which is zero without Ripple's schema.
func (s *Store) readHeadsAndFormat(ctx context.Context, systems []string) (heads []store.Head, format int, err error) {
	rows, err := s.runQuery(ctx, loadCypher("list_heads"), params{"systems": append([]string{}, systems...)})
	if err != nil || len(rows) == 0 {
		return nil, 0, err
	}
	if err := store.CheckFormat(castValue[int64](rows[0][0])); err != nil {
		return nil, 0, err
	}
	for _, item := range castValue[row](rows[0][1]) {
		system := castValue[row](item)
		heads = append(heads, store.Head{
			System: castValue[string](system[0]), Generation: castValue[string](system[1]), Derivation: int(castValue[int64](system[2])),
			Seq: store.Seq(castValue[int64](system[3])), LSN: castValue[int64](system[4]), Nonce: castValue[int64](system[5]),
		})
	}
	return heads, int(castValue[int64](rows[0][0])), nil
}

// Create implements store.Store.
func (s *Store) Create(ctx context.Context, system string, derivation int) (store.Head, error) {
	if err := s.ensureSchema(ctx); err != nil {
		return store.Head{}, err
	}
	h := store.NewGeneration(system, derivation)
	_, err := s.runUpdate(ctx, loadCypher("create_generation"), params{"generation": h.Generation, "system": system, "derivation": derivation})
	return h, err
}

// ensureSchema creates the schema unless the store has a format. It records the format last, after all constraints.
func (s *Store) ensureSchema(ctx context.Context) error {
	if _, format, err := s.readHeadsAndFormat(ctx, nil); err != nil || format != 0 {
		return err
	}
	for statement := range strings.SplitSeq(loadCypher("schema"), ";") {
		_, err := s.runUpdate(ctx, statement, params{"format": store.Format})
		// IF NOT EXISTS does not cover a constraint that another writer is creating concurrently.
		if serverErr, ok := errors.AsType[*bolt.Neo4jError](err); ok && serverErr.Category() == "Schema" {
			_, err = s.runUpdate(ctx, statement, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// lockedGeneration is the state of a generation that the transaction has locked.
type lockedGeneration struct {
	state         string
	lsn, nonce    int64
	lease         string
	isLeaseActive bool
}

func (g lockedGeneration) isAt(h store.Head) bool { return g.lsn == h.LSN && g.nonce == h.Nonce }

// lockGeneration locks and reads the generation of h. It reports a deleted generation as retired.
func lockGeneration(run statementRunner, h store.Head) (lockedGeneration, error) {
	rows, err := run(loadCypher("lock_generation"), params{"generation": h.Generation})
	if err != nil || len(rows) == 0 {
		return lockedGeneration{state: stateRetired}, err
	}
	r := rows[0]
	return lockedGeneration{castValue[string](r[0]), castValue[int64](r[1]), castValue[int64](r[2]), castValue[string](r[3]), castValue[bool](r[4])}, nil
}

// Swap implements store.Store.
func (s *Store) Swap(ctx context.Context, system string, old, next *store.Head) error {
	err := s.runLinksTransaction(ctx, system, func(run statementRunner) error {
		rows, err := run(loadCypher("lock_system"), params{"system": system})
		if err != nil {
			return err
		}
		if old != nil {
			err = transitionState(run, *old, statePublished, stateRetired)
		} else if castValue[string](rows[0][0]) != "" {
			err = store.ErrConflict
		}
		pointer := params{"system": system, "generation": nil}
		if err == nil && next != nil {
			err, pointer["generation"] = publishGeneration(run, *next), next.Generation
		}
		if err == nil && old != nil {
			_, err = run(loadCypher("retire_drafts"), params{"system": system})
		}
		if err == nil {
			_, err = run(loadCypher("set_system_generation"), pointer)
		}
		return err
	})
	if old != nil && errors.Is(err, store.ErrConflict) {
		return s.exposeHead(ctx, *old, err)
	}
	return err
}

// publishGeneration raises the format in the same transaction, so the previous release can use the database until then.
func publishGeneration(run statementRunner, h store.Head) error {
	if err := transitionState(run, h, stateDraft, statePublished); err != nil {
		return err
	}
	_, err := run(loadCypher("raise_format"), params{"format": store.Format})
	return err
}

// transitionState changes a generation's state. It fails with ErrConflict unless it is in state from and at h.
func transitionState(run statementRunner, h store.Head, from, to string) error {
	g, err := lockGeneration(run, h)
	if err != nil {
		return err
	}
	if g.state != from || !g.isAt(h) {
		return store.ErrConflict
	}
	return setState(run, h, to)
}

func setState(run statementRunner, h store.Head, state string) error {
	_, err := run(loadCypher("set_state"), params{"generation": h.Generation, "state": state})
	return err
}

// exposeHead makes the committed head visible to readers, and then returns writeErr. It must also run after
// a conflict: the conflicting writer may have crashed between its commit and this step.
func (s *Store) exposeHead(ctx context.Context, h store.Head, writeErr error) error {
	if _, err := s.runUpdate(ctx, loadCypher("expose_head"), params{"generation": h.Generation}); err != nil {
		return err
	}
	return writeErr
}

// Discard implements store.Store.
func (s *Store) Discard(ctx context.Context, h store.Head) error {
	return s.runWriteTransaction(ctx, func(run statementRunner) error {
		if g, err := lockGeneration(run, h); err != nil || g.state != stateDraft {
			return err
		}
		return setState(run, h, stateRetired)
	})
}

// Sweep implements store.Store.
func (s *Store) Sweep(ctx context.Context) error {
	if _, format, err := s.readHeadsAndFormat(ctx, nil); err != nil || format == 0 {
		return err
	}
	if _, err := s.runUpdate(ctx, loadCypher("retire_abandoned"), params{"milliseconds": store.AbandonTimeout.Milliseconds()}); err != nil {
		return err
	}
	generations, err := s.runQuery(ctx, loadCypher("list_retired"), nil)
	if err != nil {
		return err
	}
	for _, g := range generations {
		if err := s.deleteGeneration(ctx, store.Head{Generation: castValue[string](g[0])}); err != nil {
			return err
		}
	}
	return nil
}

// deleteGeneration deletes in chunks, the generation's own node last, so that the next Sweep resumes after an interruption.
func (s *Store) deleteGeneration(ctx context.Context, h store.Head) error {
	for more := true; more; {
		err := s.runWriteTransaction(ctx, func(run statementRunner) error {
			if _, err := lockGeneration(run, h); err != nil { // serializes concurrent sweeps
				return err
			}
			rows, err := run(loadCypher("delete_generation"), params{"generation": h.Generation, "limit": nodesPerTransaction})
			more = err == nil && castValue[int64](rows[0][0]) == nodesPerTransaction
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
