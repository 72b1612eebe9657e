// Package store defines the persistent form of a system's history, and the in-memory replica that
// serves queries on it.
//
// A store is an append-only log of batches for each system, and the blobs that the log references. A
// graph database also stores the log's nodes and edges, and traverses them.
package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"ripple/internal/ess/model"
	"ripple/internal/graph"
)

const (
	// Format is the version of the log's encoding and of each database's schema.
	Format = 2
	// Derivation is the version of what is computed from the sources: the compiled model, the graph
	// and the steps. Raise it when any of them or its encoding changes; systems of an earlier version are then migrated.
	Derivation = 4
	// AbandonTimeout is how long an unpublished generation may go unwritten before Sweep removes it.
	AbandonTimeout = time.Hour
	// DefaultLocation is the file that is used when no store is named.
	DefaultLocation = ".ripple/ripple.db"
)

// Sentinel errors of stores and replicas. They are returned wrapped.
var (
	ErrNotFound    = errors.New("not found")
	ErrAmbiguous   = errors.New("ambiguous name")
	ErrUnavailable = errors.New("the store is unavailable")
	ErrDenied      = errors.New("the database rejected the user or password: check RIPPLE_NEO4J_USER and RIPPLE_NEO4J_PASSWORD")
	ErrForbidden   = errors.New("the database user lacks a privilege: grant it to the role of neo4j_user")
	ErrMemoryLimit = errors.New("a transaction exceeded the database's memory limit: raise Neo4j's heap size, dbms.memory.transaction.total.max or db.memory.transaction.max")
	ErrConflict    = errors.New("another writer changed the system")
	ErrReplaced    = errors.New("the system was deleted, rebuilt or restored meanwhile")
	ErrNewerFormat = errors.New("a newer Ripple wrote this store")
	ErrReadOnly    = errors.New("the store is read-only")
	ErrOutdated    = errors.New("an older Ripple stored this system: run `ripple store rebuild` with write access to the store, " +
		"or `ripple store copy --to FILE` and use the copy")
)

// Seq numbers a system's revisions from 1, in the order in which they were stored. Zero is none.
type Seq = graph.Seq

// Head is the write position of one generation of a system.
type Head struct {
	System string
	// Generation is a random id that keys all that is stored. A rebuild or a copy makes a new one.
	Generation string
	Derivation int
	// Seq is the number of revisions, and LSN, the log sequence number, is the number of batches.
	Seq Seq
	LSN int64
	// Nonce is that of the last batch. After a backup is restored, an LSN may recur with a different Nonce.
	Nonce int64
}

// NewGeneration returns the head of an empty generation with a fresh id.
func NewGeneration(system string, derivation int) Head {
	return Head{System: system, Generation: rand.Text()[:generationLength], Derivation: derivation}
}

// generationLength yields 80 random bits, and is short enough for Neo4j to keep within a node's record.
const generationLength = 16

// After returns the head once the batches are appended.
func (h Head) After(batches ...Batch) Head {
	for _, batch := range batches {
		h.LSN, h.Nonce = h.LSN+1, batch.Nonce
		if batch.Revision != nil {
			h.Seq++
		}
	}
	return h
}

// mayFollow reports whether h equals earlier, or is a later position in the same generation.
func (h Head) mayFollow(earlier Head) bool {
	return h == earlier || h.Generation == earlier.Generation && h.LSN > earlier.LSN
}

// checkNotReplaced fails with ErrReplaced if the system was deleted, rebuilt or restored since h was read.
// Data read from the store in between may then be incomplete.
func (h Head) checkNotReplaced(ctx context.Context, s Store) error {
	current, err := FindHead(ctx, s, h.System)
	if err == nil && (current == nil || !current.mayFollow(h)) {
		err = fmt.Errorf("system %q: %w", h.System, ErrReplaced)
	}
	return err
}

// Store is a database. It is safe for concurrent use, by several processes too.
type Store interface {
	// Kind is "sqlite" or "neo4j".
	Kind() string
	// Format returns the format that the database records, or [Format] if it is empty.
	Format(ctx context.Context) (int, error)
	// ListHeads returns the published generations of the named systems, or of all, by name.
	ListHeads(ctx context.Context, systems ...string) ([]Head, error)
	// ReadBatches returns the batches in the LSN range (afterLSN, h.LSN], without their blobs' content.
	// It fails with ErrReplaced if they were deleted. See [DecodeBatch] for a generation of another derivation.
	ReadBatches(ctx context.Context, h Head, afterLSN int64) ([]Batch, error)
	// ReadBlobs returns the packed content for each key, or ErrReplaced.
	ReadBlobs(ctx context.Context, h Head, keys []model.Hash) ([][]byte, error)
	// Create starts an empty generation, which readers do not see until Swap publishes it.
	Create(ctx context.Context, system string, derivation int) (Head, error)
	// Append adds all of the batches or none. It fails with ErrConflict unless expected is the
	// generation's head and the generation has not been retired.
	Append(ctx context.Context, expected Head, batches ...Batch) (Head, error)
	// Swap publishes next in place of old, which it retires; either may be nil. It fails with
	// ErrConflict, and retires nothing, unless old is exactly the published head. Publishing raises the
	// database's format to [Format]. Retiring old also retires the system's other unpublished
	// generations, which were started to replace it.
	Swap(ctx context.Context, system string, old, next *Head) error
	// Discard retires a generation that was never published.
	Discard(ctx context.Context, h Head) error
	// Sweep removes the retired and the abandoned generations.
	Sweep(ctx context.Context) error
	// ReadState returns the values of a namespace by key. State belongs to no system, and is not copied with one.
	ReadState(ctx context.Context, namespace string) (map[string][]byte, error)
	// SwapState replaces the value of key with next. It fails with ErrConflict unless the value equals old.
	// In both, nil is an absent key.
	SwapState(ctx context.Context, namespace, key string, old, next []byte) error
	Close() error
}

// GraphStore is a Store that traverses the graph itself. For any other, the replica traverses it in memory.
type GraphStore interface {
	Walker(h Head, before, after Seq) graph.Walker
	// FormatReach returns the statement of Walker.Reach. Its last clause returns lists of the form [ids, distances],
	// and its parameters are $generation, $before, $after and $lists.origins.
	FormatReach(walk graph.Walk) string
	// WriteLinks replaces the links and owners of a generation. It ignores them unless h is the head, since the
	// writer that moved the head writes its own. It and Swap keep the relationships between systems current.
	WriteLinks(ctx context.Context, h Head, links Links) error
	// ListDependentSystems returns system and a superset of the systems that depend on it, transitively.
	ListDependentSystems(ctx context.Context, system string) ([]string, error)
}

// FindHead returns a system's head, or nil if the store has no such system.
func FindHead(ctx context.Context, s Store, system string) (*Head, error) {
	heads, err := s.ListHeads(ctx, system)
	if err != nil || len(heads) == 0 {
		return nil, err
	}
	return &heads[0], nil
}

// ListSystems returns the heads of the systems that have a revision and are in the scope of ctx, by name.
func ListSystems(ctx context.Context, s Store) ([]Head, error) {
	heads, err := s.ListHeads(ctx)
	return slices.DeleteFunc(FilterByScope(ctx, heads), func(h Head) bool { return h.Seq == 0 }), err
}

// CheckFormat returns ErrNewerFormat if format is later than [Format].
func CheckFormat(format int64) error {
	if format > Format {
		return fmt.Errorf("%w: its format is %d and this program reads up to %d, so upgrade Ripple", ErrNewerFormat, format, Format)
	}
	return nil
}

// CheckDerivation returns ErrNewerFormat or ErrOutdated unless h.Derivation equals [Derivation].
func (h Head) CheckDerivation() error {
	switch {
	case h.Derivation > Derivation:
		return fmt.Errorf("system %q: %w: upgrade Ripple", h.System, ErrNewerFormat)
	case h.Derivation < Derivation:
		return fmt.Errorf("system %q: %w", h.System, ErrOutdated)
	}
	return nil
}
