package reader

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/mirror"
	"ripple/internal/ess/model"
	"ripple/internal/project"
	"ripple/query/api"
)

// mirrorScope contains the readable systems of one request about mirrors.
type mirrorScope struct {
	systemMap
	request api.MirrorsRequest
	// sortedSystems has the values of systems, sorted by name.
	sortedSystems []*ownedSystem
}

func loadMirrorScope(ctx context.Context, r *Reader, o *Organization, request api.MirrorsRequest) (*mirrorScope, error) {
	if request.System != "" && o.FindSnapshot(request.System) == nil && !o.IsUnreadable(request.System) {
		return nil, r.newUnknownSystemError(ctx, request.System)
	}
	systems, err := mapOwnedSystems(ctx, o, request.OwnerFilter, func(s *ownedSystem) (*ownedSystem, error) {
		s.entry = cmp.Or(s.entry, &project.System{})
		return s, s.newResolver(Cursor{}).requireModel(s.latest)
	})
	return &mirrorScope{newSystemMap(o, systems), request, systems}, err
}

// findCreationTime returns the time of the revision since which every revision up to the latest has the type name.
func (s *ownedSystem) findCreationTime(name string) time.Time {
	seq := s.latest
	for s.Base(seq) != 0 && s.Declaration(s.Base(seq), model.Ref{Kind: model.KindType, Name: name}) != nil {
		seq = s.Base(seq)
	}
	return s.Revision(seq).Time
}

func (s *mirrorScope) describeType(systemName, typeName string) api.MirroredType {
	described := api.MirroredType{Ownership: api.Ownership{System: systemName, Owners: []string{}}, Type: typeName}
	if system := s.systems[systemName]; system != nil {
		described.Ownership, described.Revision = system.describeOwnership(system.findOwners(typeName)), new(system.revisions.getRef(system.latest))
	}
	return described
}

// describeMirror returns a mirror of system, and whether the filters of the request accept it.
func (s *mirrorScope) describeMirror(system string, m project.Mirror) (described api.Mirror, isSelected bool) {
	described = api.Mirror{Copy: s.describeType(system, m.Type), Original: s.describeType(m.System, m.Of)}
	owners := slices.Concat(described.Copy.Owners, described.Original.Owners)
	return described, slices.Contains([]string{"", system, m.System}, s.request.System) &&
		(len(s.request.Owners) == 0 || slices.ContainsFunc(owners, func(owner string) bool { return slices.Contains(s.request.Owners, owner) }))
}

// listFindings returns the findings of the mirror m of copied, or none if the request does not select it.
func (s *mirrorScope) listFindings(ctx context.Context, copied *ownedSystem, m project.Mirror) ([]api.MirrorFinding, error) {
	described, isSelected := s.describeMirror(copied.Head.System, m)
	if !isSelected {
		return nil, nil
	}
	status, err := s.findLinkStatus(ctx, copied, project.Link{Kind: project.LinkMirror, From: m.Type, System: m.System, To: m.Of})
	if status != api.MapLinkDrifted {
		return []api.MirrorFinding{{Mirror: described, Status: status}}, err
	}
	original := s.systems[m.System]
	return sliceutil.Map(mirror.Compare(original.Model(original.latest), m.Of, copied.Model(copied.latest), m.Type), func(d mirror.Difference) api.MirrorFinding {
		return api.MirrorFinding{Mirror: described, Status: status, Difference: &api.MirrorDifference{
			Path: d.Path, Property: d.Property, Original: d.Original, Copy: d.Copy, OriginalType: d.Pair.Original, CopyType: d.Pair.Copy,
		}}
	}), nil
}

// runMirrorQuery returns the page that request selects of the result of list.
func runMirrorQuery[Item api.Row](
	ctx context.Context, r *Reader, request api.MirrorsRequest, list func(*mirrorScope) ([]Item, error),
) (api.Page[Item], error) {
	return RunAll(ctx, r, request, func(ctx context.Context, o *Organization, request api.MirrorsRequest) (page api.Page[Item], err error) {
		cursor, err := o.parseCursor(request.Paging)
		if err != nil {
			return page, err
		}
		scope, err := loadMirrorScope(ctx, r, o, request)
		if err != nil {
			return page, err
		}
		items, err := list(scope)
		if err != nil {
			return page, err
		}
		return buildPage(ctx, cursor, items, func(item Item) Item { return item })
	})
}

// ListMirrors returns the findings of each declared mirror, by system and then in the order of ripple.yaml.
func (r *Reader) ListMirrors(ctx context.Context, request api.MirrorsRequest) (api.Page[api.MirrorFinding], error) {
	return runMirrorQuery(ctx, r, request, func(s *mirrorScope) (findings []api.MirrorFinding, _ error) {
		for _, system := range s.sortedSystems {
			for _, m := range system.entry.Mirrors {
				found, err := s.listFindings(ctx, system, m)
				if err != nil {
					return nil, err
				}
				findings = append(findings, found...)
			}
		}
		return findings, nil
	})
}

// SuggestMirrors returns the undeclared mirrors, by the system and the name of the copy.
func (r *Reader) SuggestMirrors(ctx context.Context, request api.MirrorsRequest) (api.Page[api.MirrorSuggestion], error) {
	return runMirrorQuery(ctx, r, request, func(s *mirrorScope) (suggestions []api.MirrorSuggestion, _ error) {
		systems := sliceutil.Map(s.sortedSystems, func(system *ownedSystem) *mirror.System {
			return &mirror.System{Name: system.Head.System, Model: system.Model(system.latest), Entry: system.entry, GetCreationTime: system.findCreationTime}
		})
		for _, suggestion := range mirror.Suggest(systems) {
			m := project.Mirror{Type: suggestion.Copy.Name, System: suggestion.Original.System.Name, Of: suggestion.Original.Name}
			if described, isSelected := s.describeMirror(suggestion.Copy.System.Name, m); isSelected {
				contains := sliceutil.Map(suggestion.Contained, func(pair mirror.Pair) string { return pair.Copy })
				suggestions = append(suggestions, api.MirrorSuggestion{Mirror: described, Contains: sliceutil.SortUnique(contains), Line: m.FormatItem()})
			}
		}
		return suggestions, nil
	})
}
