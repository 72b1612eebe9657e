package store

import (
	"cmp"
	"context"
	"strings"

	"ripple/internal/base/enum"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/project"
)

// Latest returns the revision that queries default to, or zero if none on the default branch compiles.
func (s *Snapshot) Latest() Seq { return s.NearestCompiling(s.Tip()) }

// ReadLatestEntry returns the entry in ripple.yaml of the latest revision. If that file is invalid, isCurrent is
// false and entry is that of the nearest ancestor with a valid one, so that a syntax error removes no dependency.
func (s *Snapshot) ReadLatestEntry(ctx context.Context) (entry *project.System, isCurrent bool, err error) {
	latest := cmp.Or(s.Latest(), s.Tip())
	for seq := latest; seq != 0; seq = s.FirstParent(seq) {
		if entry, err = s.ReadProjectEntry(ctx, seq); err != nil || entry != nil || len(s.ListProjectFiles(seq)) == 0 {
			return entry, seq == latest, err
		}
	}
	return nil, false, nil
}

// FindConstructs returns the constructs of any kind that have the qualified name path in revision seq, which may be zero.
func (s *Snapshot) FindConstructs(seq Seq, path string) (ids []graph.ID) {
	name, member, _ := strings.Cut(path, "/")
	for _, kind := range enum.Values[model.Kind]() {
		if id, found := s.index.Lookup(graph.ConstructNode(model.Ref{Kind: kind, Name: name, Member: member})); found && s.HasNode(seq, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Links is what the latest revision of a system declares, in the form that a GraphStore stores as relationships.
type Links struct {
	Latest Seq
	Items  []project.Link
	// Owned has the constructs of each owner, in ID order.
	Owned map[string][]graph.ID
}

// WriteLinks passes the owners, dependencies and mirrors of d to its store, if that is a GraphStore.
// All batches of d must be written.
func (d *Draft) WriteLinks(ctx context.Context) error {
	graphStore, isGraphStore := d.store.(GraphStore)
	if !isGraphStore {
		return nil
	}
	entry, _, err := d.ReadLatestEntry(ctx)
	if err != nil {
		return err
	}
	links := Links{Latest: d.Latest(), Items: entry.ListLinks(), Owned: map[string][]graph.ID{}}
	for index, node := range d.index.Nodes() {
		if id := graph.ID(index); node.Class == graph.Construct && d.HasNode(links.Latest, id) {
			for _, owner := range entry.FindOwners(node.Ref.Name) {
				links.Owned[owner] = append(links.Owned[owner], id)
			}
		}
	}
	return graphStore.WriteLinks(ctx, d.Head, links)
}
