package ingest

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"ripple/internal/store"
	"ripple/internal/store/neo4j"
	"ripple/internal/store/sqlite"
)

// StoreOptions identify a store.
type StoreOptions struct {
	// Location is a file's path, or a neo4j://, neo4j+s:// or bolt:// URL. Empty is .ripple/ripple.db.
	Location string
	// User, Password and Database are for Neo4j. A user or password in the URL takes precedence.
	User, Password, Database string
	// MustExist makes Open fail instead of creating a file, for a caller that only reads.
	MustExist bool
	// OnMigration, if set, receives the progress of a migration. Calls never overlap, and end before Close returns.
	OnMigration func(MigrationProgress)
}

// Open opens a store, and creates its file unless o.MustExist is set. Close it. Neo4j is first
// contacted when the store is used, so a server can start before it.
//
// The first query or ingest that finds a system of an earlier version migrates all such systems, and
// waits for that. A read-only file is migrated into a temporary one. If a system cannot be migrated, its use
// fails with [ErrOutdated].
func Open(ctx context.Context, o StoreOptions) (Store, error) {
	database, err := openDatabase(ctx, o)
	if err != nil {
		return nil, err
	}
	return withMigration(database, o.OnMigration), nil
}

func openDatabase(ctx context.Context, o StoreOptions) (Store, error) {
	switch scheme, _, isURL := strings.Cut(o.Location, "://"); {
	case scheme == "http" && isURL, scheme == "https" && isURL:
		return nil, errors.New("the store must be a file or a neo4j:// or bolt:// URL, not a web address: query a Ripple server through its API")
	case isURL:
		return neo4j.Open(neo4j.Options{URL: o.Location, User: o.User, Password: o.Password, Database: o.Database})
	case isHostPort(o.Location):
		return nil, errors.New("the store's name looks like HOST:PORT: prefix it with neo4j://, or with ./ if it is a file")
	}
	path := cmp.Or(o.Location, store.DefaultLocation)
	s, err := sqlite.Open(ctx, path, !o.MustExist)
	if err == nil && path == store.DefaultLocation && !o.MustExist {
		// The default is in the user's working tree. A store works without this file.
		_ = os.WriteFile(filepath.Join(filepath.Dir(path), ".gitignore"), []byte("*\n"), 0o600)
	}
	return s, err
}

// isHostPort reports whether location is HOST:PORT, so that a URL without its scheme does not create a file.
func isHostPort(location string) bool {
	host, port, _ := net.SplitHostPort(location)
	_, err := strconv.ParseUint(port, 10, 16)
	return err == nil && !strings.ContainsAny(host, `/\`)
}
