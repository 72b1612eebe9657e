package neo4j

import (
	"context"
	"crypto/sha256"
	"fmt"

	"ripple/internal/store"
)

// WriteLinks implements store.GraphStore.
func (s *Store) WriteLinks(ctx context.Context, h store.Head, links store.Links) error {
	items, owners := []params{}, []row{}
	for _, link := range links.Items {
		items = append(items, params{"generation": h.Generation, "kind": link.Kind, "from": link.From, "system": link.System, "to": link.To})
	}
	for owner, ids := range links.Owned {
		owners = append(owners, row{owner, encodeIDs(ids)})
	}
	parameters := params{
		"generation": h.Generation, "lsn": h.LSN, "latest": links.Latest, "links": items, "owners": owners,
		"fingerprint": fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %#v", links.Items, links.Owned))),
	}
	return s.runLinksTransaction(ctx, h.System, func(run statementRunner) error {
		g, err := lockGeneration(run, h)
		if err == nil && g.state != stateRetired && g.isAt(h) {
			_, err = run(loadCypher("write_links"), parameters)
		}
		return err
	})
}

// runLinksTransaction runs work, and then recreates the relationships from and to system. The lock on the store
// keeps two systems that are written concurrently from missing each other. It is taken first to avoid deadlocks.
func (s *Store) runLinksTransaction(ctx context.Context, system string, work func(statementRunner) error) error {
	return s.runWriteTransaction(ctx, func(run statementRunner) error {
		_, err := run(loadCypher("lock_store"), nil)
		if err == nil {
			err = work(run)
		}
		if err == nil {
			_, err = run(loadCypher("resolve_links"), params{"system": system})
		}
		return err
	})
}

// ListDependentSystems implements store.GraphStore.
func (s *Store) ListDependentSystems(ctx context.Context, system string) (names []string, err error) {
	rows, err := s.runQuery(ctx, loadCypher("dependent_systems"), params{"system": system})
	for _, r := range rows {
		names = append(names, castValue[string](r[0]))
	}
	return names, err
}
