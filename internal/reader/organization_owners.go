package reader

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/graph"
	"ripple/internal/project"
	"ripple/internal/store"
	"ripple/query/api"
)

// ownedSystem is a snapshot with the owners of its latest revision, and the owner filter of one request.
// It is not safe for concurrent use.
type ownedSystem struct {
	*Snapshot
	// latest is the latest revision that compiles or, if none does, the tip.
	latest store.Seq
	entry  *project.System
	// isEntryCurrent is false if entry is that of an ancestor, because the latest ripple.yaml is invalid.
	isEntryCurrent bool
	allOwners      []string
	filter         []string
	// ownersByName memoizes findOwners.
	ownersByName map[string][]string
}

func loadOwnedSystem(ctx context.Context, s *Snapshot, filter api.OwnerFilter) (*ownedSystem, error) {
	latest := cmp.Or(s.Latest(), s.Tip())
	entry, isEntryCurrent, err := s.ReadLatestEntry(ctx)
	return &ownedSystem{s, latest, entry, isEntryCurrent, entry.ListOwners(), filter.Owners, map[string][]string{}}, err
}

// mapOwnedSystems is MapSystems with the owners of each system. It fails if filter has an owner that no system names.
func mapOwnedSystems[Result any](ctx context.Context, o *Organization, filter api.OwnerFilter, query func(*ownedSystem) (Result, error)) ([]Result, error) {
	systems, err := MapSystems(ctx, o, func(s *Snapshot) (*ownedSystem, error) { return loadOwnedSystem(ctx, s, filter) })
	if err != nil {
		return nil, err
	}
	known := sliceutil.SortUnique(sliceutil.Map(systems, func(s *ownedSystem) []string { return s.allOwners })...)
	for _, owner := range filter.Owners {
		// An unreadable system may name the owner.
		if !slices.Contains(known, owner) && len(o.Unreadable) == 0 {
			suggestion := diag.SuggestName(owner, slices.Values(known), "the owners are "+cmp.Or(strings.Join(known, ", "), "none"))
			return nil, newNotFoundError("no system has the owner %q: %s", owner, suggestion)
		}
	}
	return mapReadable(ctx, o, systems, func(s *ownedSystem) string { return s.Head.System }, query)
}

// isSelected reports whether the owner filter accepts an item with these owners.
func (s *ownedSystem) isSelected(owners []string) bool {
	return len(s.filter) == 0 || slices.ContainsFunc(owners, func(owner string) bool { return slices.Contains(s.filter, owner) })
}

// findOwners returns the owners of a construct, or of the construct that a scenario id starts with.
func (s *ownedSystem) findOwners(name string) []string {
	owners, isCached := s.ownersByName[name]
	if !isCached {
		owners = findOwners(s.entry, name)
		s.ownersByName[name] = owners
	}
	return owners
}

// findNodeOwners returns the owners of node. An artifact belongs to every owner of its system.
func (s *ownedSystem) findNodeOwners(node graph.Node) []string {
	if node.Class == graph.Artifact {
		return s.allOwners
	}
	return s.findOwners(node.Ref.Name)
}

// isNodeSelected is isSelected for the owners of node, which it finds only if there is a filter.
func (s *ownedSystem) isNodeSelected(node graph.Node) bool {
	return len(s.filter) == 0 || s.isSelected(s.findNodeOwners(node))
}

func (s *ownedSystem) describeOwnership(owners []string) api.Ownership {
	return api.Ownership{System: s.Head.System, Owners: append([]string{}, owners...)}
}

// countOwnedConstructs counts the constructs of the latest revision by owner. It has a key for each owner of the system.
func (s *ownedSystem) countOwnedConstructs(ctx context.Context) (map[string]int, error) {
	return s.reader.ownedCounts.getOrCompute(ctx, s.Head, func() (map[string]int, error) {
		counts := map[string]int{}
		for _, owner := range s.allOwners {
			counts[owner] = 0
		}
		for id, node := range s.Index().Nodes() {
			if node.Class == graph.Construct && s.HasNode(s.latest, graph.ID(id)) {
				for _, owner := range s.findNodeOwners(node) {
					counts[owner]++
				}
			}
		}
		return counts, nil
	})
}

// ListOwners returns the owners of all systems, sorted by name.
func ListOwners(ctx context.Context, o *Organization, request api.OrganizationRequest) (page api.Page[api.Owner], err error) {
	cursor, err := o.parseCursor(request.Paging)
	if err != nil {
		return page, err
	}
	countsBySystem, err := mapOwnedSystems(ctx, o, request.OwnerFilter, func(s *ownedSystem) (map[string]int, error) { return s.countOwnedConstructs(ctx) })
	if err != nil {
		return page, err
	}
	owners := map[string]api.Owner{}
	for i, counts := range countsBySystem {
		for name, count := range counts {
			if len(request.Owners) == 0 || slices.Contains(request.Owners, name) {
				owners[name] = api.Owner{Name: name, Systems: append(owners[name].Systems, o.Snapshots[i].Head.System), Constructs: owners[name].Constructs + count}
			}
		}
	}
	return buildPage(ctx, cursor, slices.Sorted(maps.Keys(owners)), func(name string) api.Owner { return owners[name] })
}
