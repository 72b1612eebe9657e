package reader

import (
	"context"
	"slices"

	"ripple/internal/ess/mirror"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/project"
	"ripple/query/api"
)

// ListMappedSystems returns the systems that request selects, sorted by name, each with all of its links.
func ListMappedSystems(ctx context.Context, o *Organization, request api.OrganizationRequest) (page api.Page[api.MappedSystem], err error) {
	cursor, err := o.parseCursor(request.Paging)
	if err != nil {
		return page, err
	}
	systems, err := mapOwnedSystems(ctx, o, request.OwnerFilter, func(s *ownedSystem) (*ownedSystem, error) { return s, nil })
	if err != nil {
		return page, err
	}
	m := newSystemMap(o, systems)
	selected := slices.DeleteFunc(systems, func(s *ownedSystem) bool { return !s.isSelected(s.allOwners) })
	return tryBuildPage(ctx, cursor, selected, func(s *ownedSystem) (api.MappedSystem, error) { return m.describeSystem(ctx, s) })
}

// systemMap indexes the readable systems, and the systems that have a link to each, by name.
type systemMap struct {
	organization *Organization
	systems      map[string]*ownedSystem
	dependents   map[string][]string
}

func newSystemMap(o *Organization, systems []*ownedSystem) systemMap {
	m := systemMap{o, map[string]*ownedSystem{}, map[string][]string{}}
	for _, s := range systems {
		m.systems[s.Head.System] = s
		for _, link := range s.entry.ListLinks() {
			m.dependents[link.System] = append(m.dependents[link.System], s.Head.System)
		}
	}
	return m
}

func (m systemMap) describeSystem(ctx context.Context, s *ownedSystem) (api.MappedSystem, error) {
	system, err := GetSystem(ctx, s.Snapshot, api.InSystem{})
	if err != nil {
		return api.MappedSystem{}, err
	}
	result := api.MappedSystem{
		Ownership: s.describeOwnership(s.allOwners), Revisions: system.Revisions, Latest: system.Latest, Size: system.Size,
		Dependents: slices.Compact(m.dependents[s.Head.System]), InvalidProjectFile: !s.isEntryCurrent,
	}
	for _, link := range s.entry.ListLinks() {
		status, err := m.findLinkStatus(ctx, s, link)
		if err != nil {
			return result, err
		}
		if status == api.MapLinkDrifted {
			result.Drift++
		}
		result.Links = append(result.Links, api.MapLink{Kind: link.Kind, From: link.From, Owners: s.findOwners(link.From), System: link.System, To: link.To, Status: status})
	}
	return result, nil
}

// linkKey identifies a link between two revisions.
type linkKey struct {
	source, target revisionKey
	link           project.Link
}

func (m systemMap) findLinkStatus(ctx context.Context, source *ownedSystem, link project.Link) (string, error) {
	target := m.systems[link.System]
	switch {
	case m.organization.IsUnreadable(link.System):
		return api.MapLinkUnreadableSystem, nil
	case target == nil:
		return api.MapLinkMissingSystem, nil
	}
	key := linkKey{revisionKey{source.ReplicaID(), source.latest}, revisionKey{target.ReplicaID(), target.latest}, link}
	return source.reader.linkStatuses.getOrCompute(ctx, key, func() (string, error) {
		isMirror := link.Kind == project.LinkMirror
		switch {
		case !source.hasLinkEnd(link.From, isMirror):
			return api.MapLinkMissingFrom, nil
		case !target.hasLinkEnd(link.To, isMirror):
			return api.MapLinkMissingTo, nil
		case isMirror && len(mirror.Compare(target.Model(target.latest), link.To, source.Model(source.latest), link.From)) > 0:
			return api.MapLinkDrifted, nil
		}
		return api.MapLinkResolved, nil
	})
}

// hasLinkEnd reports whether the latest revision has a construct called name, which for a mirror must be a type.
func (s *ownedSystem) hasLinkEnd(name string, isMirror bool) bool {
	return slices.ContainsFunc(s.FindConstructs(s.latest, name), func(id graph.ID) bool { return !isMirror || s.Index().Node(id).Ref.Kind == model.KindType })
}
