package reader

import (
	"context"
	"errors"
	"slices"

	"ripple/internal/base/parallel"
	"ripple/internal/project"
	"ripple/internal/store"
)

// listDependentHeads returns the heads of the system of s, and of each visible system that may depend on it, transitively.
func listDependentHeads(ctx context.Context, s *Snapshot) ([]store.Head, error) {
	r, names := s.reader, []string{s.Head.System}
	graphStore, isGraphStore := r.store.(store.GraphStore)
	var err error
	if isGraphStore {
		if names, err = graphStore.ListDependentSystems(ctx, s.Head.System); err != nil || len(names) <= 1 {
			return []store.Head{s.Head}, err
		}
	}
	heads, err := store.ListSystems(ctx, r.store)
	if err == nil && !isGraphStore {
		names = r.findDependentSystems(ctx, heads, s.Head.System)
	}
	return slices.DeleteFunc(heads, func(head store.Head) bool { return !slices.Contains(names, head.System) }), err
}

// findDependentSystems returns system and its transitive dependents among heads, which include the unreadable systems.
// The links are cached, so that an impact does not keep the replicas of unrelated systems in memory.
func (r *Reader) findDependentSystems(ctx context.Context, heads []store.Head, system string) []string {
	links := make([][]project.Link, len(heads))
	parallel.For(len(heads), 1, func(i int) {
		err := parallel.RecoverPanics(func() (err error) {
			links[i], err = r.links.getOrCompute(ctx, heads[i], func() ([]project.Link, error) { return r.readLinks(ctx, heads[i]) })
			return err
		})()
		if err != nil { // loading the system again reports the error
			links[i] = []project.Link{{System: system}}
		}
	})
	names := []string{system}
	for next := 0; next < len(names); next++ {
		for i, head := range heads {
			if slices.ContainsFunc(links[i], func(link project.Link) bool { return link.System == names[next] }) && !slices.Contains(names, head.System) {
				names = append(names, head.System)
			}
		}
	}
	return names
}

func (r *Reader) readLinks(ctx context.Context, head store.Head) ([]project.Link, error) {
	s, err := r.replicas.SourcesAt(ctx, head)
	if err != nil {
		return nil, err
	}
	entry, _, err := s.ReadLatestEntry(ctx)
	return entry.ListLinks(), err
}

// hasSystem reports whether the store has a visible system called name.
func (r *Reader) hasSystem(ctx context.Context, name string) (bool, error) {
	if !store.IsInScope(ctx, name) {
		return false, nil
	}
	head, err := store.FindHead(ctx, r.store, name)
	if errors.Is(err, store.ErrOutdated) {
		return true, nil
	}
	return head != nil && head.Seq > 0, err
}
