package ingest

import (
	"context"
	"errors"
	"fmt"

	"ripple/internal/base/sliceutil"
	"ripple/internal/store"
)

// Status describes a store.
type Status struct {
	Kind    string         `json:"kind"`
	Format  int            `json:"format"`
	Systems []SystemStatus `json:"systems"`
	// Repositories are those that Sync has recorded.
	Repositories []RepositoryStatus `json:"repositories,omitempty"`
}

// SystemStatus describes a stored system.
type SystemStatus struct {
	Name       string `json:"name"`
	Generation string `json:"generation"`
	Revisions  int    `json:"revisions"`
	// Outdated means that the system could not be migrated, or that a newer Ripple stored it.
	// The fields below it are then zero.
	Outdated bool `json:"outdated"`
	// Failed counts the revisions that do not compile, and Detached those whose first parent is not stored.
	Failed   int `json:"failed"`
	Detached int `json:"detached"`
	// OverLimit counts the revisions that exceed a limit, and so have no graph.
	OverLimit     int    `json:"over_limit,omitzero"`
	Branches      int    `json:"branches"`
	Tags          int    `json:"tags"`
	Labels        int    `json:"labels"`
	DefaultBranch string `json:"default_branch,omitempty"`
	// Tip is the id of the revision that queries default to.
	Tip string `json:"tip,omitempty"`
}

// Status reads every system of the store.
func (in *Ingester) Status(ctx context.Context) (Status, error) {
	status := Status{Kind: in.store.Kind()}
	heads, err := store.ListSystems(ctx, in.store)
	if err == nil {
		status.Format, err = in.store.Format(ctx)
	}
	if err == nil {
		status.Repositories, err = in.ListRepositories(ctx)
	}
	if err != nil {
		return status, err
	}
	for _, head := range heads {
		system := SystemStatus{Name: head.System, Generation: head.Generation, Revisions: int(head.Seq), Outdated: true}
		if head.CheckDerivation() == nil {
			// One replica at a time, so that a store of many systems need not fit in memory.
			snapshot, err := store.NewReplicas(in.store).Snapshot(ctx, head.System)
			if err != nil {
				return status, err
			}
			system = buildSystemStatus(snapshot)
		}
		status.Systems = append(status.Systems, system)
	}
	return status, nil
}

func buildSystemStatus(s *store.Snapshot) SystemStatus {
	status := SystemStatus{
		Name: s.Head.System, Generation: s.Head.Generation, Revisions: int(s.Head.Seq),
		Branches: len(s.Refs(store.Branch)), Tags: len(s.Refs(store.Tag)), Labels: len(s.Refs(store.Label)),
		DefaultBranch: s.DefaultBranch(), Tip: s.Revision(s.Tip()).ID,
	}
	for _, revision := range s.Revisions() {
		if revision.Limit != "" {
			status.OverLimit++
		} else if !revision.HasModel() {
			status.Failed++
		}
		if len(s.Lineage(revision.Seq).Parents) > 0 && s.FirstParent(revision.Seq) == 0 {
			status.Detached++
		}
	}
	return status
}

// ListSystems returns the names of the systems in s, without migrating them.
func ListSystems(ctx context.Context, s Store) ([]string, error) {
	heads, err := store.ListSystems(ctx, withoutMigration(s))
	return sliceutil.Map(heads, func(head store.Head) string { return head.System }), err
}

// Delete removes a system and all its revisions.
func (in *Ingester) Delete(ctx context.Context, system string) error {
	for {
		head, err := requireHead(ctx, in.store, system)
		if err == nil {
			err = in.store.Swap(ctx, system, &head, nil)
		}
		if errors.Is(err, store.ErrConflict) {
			continue
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		// An interrupted deletion leaves rows behind after the system is unpublished, so sweep in that case too.
		return errors.Join(err, in.store.Sweep(ctx))
	}
}

// requireHead returns the head of a system without migrating it, or ErrNotFound.
func requireHead(ctx context.Context, s Store, system string) (store.Head, error) {
	head, err := store.FindHead(ctx, withoutMigration(s), system)
	if err != nil {
		return store.Head{}, err
	}
	if head == nil {
		return store.Head{}, fmt.Errorf("system %q: %w", system, store.ErrNotFound)
	}
	return *head, nil
}
