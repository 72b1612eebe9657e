package neo4j

import (
	"context"

	"ripple/internal/store"
)

// ReadState implements store.Store.
func (s *Store) ReadState(ctx context.Context, namespace string) (map[string][]byte, error) {
	rows, err := s.runQuery(ctx, loadCypher("read_state"), params{"namespace": namespace, "key": nil})
	return decodeState(rows), err
}

func decodeState(rows []row) map[string][]byte {
	values := map[string][]byte{}
	for _, r := range rows {
		values[castValue[string](r[0])] = append([]byte{}, castValue[[]byte](r[1])...) // never nil
	}
	return values
}

// SwapState implements store.Store.
func (s *Store) SwapState(ctx context.Context, namespace, key string, old, next []byte) error {
	if err := s.ensureSchema(ctx); err != nil {
		return err
	}
	parameters := params{"namespace": namespace, "key": key, "value": next}
	return s.runWriteTransaction(ctx, func(run statementRunner) error {
		if _, err := run(loadCypher("lock_store"), nil); err != nil {
			return err
		}
		rows, err := run(loadCypher("read_state"), parameters)
		if err == nil {
			err = store.CheckState(key, decodeState(rows)[key], old)
		}
		if err != nil {
			return err
		}
		statement := "write_state"
		if next == nil {
			statement = "delete_state"
		}
		_, err = run(loadCypher(statement), parameters)
		return err
	})
}
