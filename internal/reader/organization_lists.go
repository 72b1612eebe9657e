package reader

import (
	"context"
	"errors"
	"slices"

	"ripple/internal/delta"
	"ripple/internal/graph"
	"ripple/internal/history"
	"ripple/query/api"
)

// parseOrganizationWindow returns the window of each system. It validates request, so that an invalid
// parameter fails the request instead of making every system unreadable.
func parseOrganizationWindow(request api.OrganizationWindow) (api.Window, error) {
	w := api.Window{Since: request.Since, Until: request.Until, Last: request.Last, UnderRules: request.UnderRules}
	_, rulesErr := ParseRules(w.UnderRules)
	_, _, limitsErr := parseWindowLimits(w)
	return w, errors.Join(rulesErr, limitsErr)
}

// getWindowTime returns the time by which a window selects the revision of entry, in Unix seconds.
func (s *Snapshot) getWindowTime(entry history.Entry) int64 { return s.Revision(entry.Seq).Time.Unix() }

// ListOrganizationChangeLog merges the change logs of all systems, newest first.
func ListOrganizationChangeLog(ctx context.Context, o *Organization, request api.OrganizationChangeLogRequest) (page api.Page[api.SystemChange], err error) {
	window, windowErr := parseOrganizationWindow(request.OrganizationWindow)
	acceptChange, filterErr := parseChangeFilter(request.Verdicts, request.Search)
	if err := errors.Join(windowErr, filterErr); err != nil {
		return page, err
	}
	return mergeSystemLists(ctx, o, request.OrganizationRequest, func(s *ownedSystem) (list systemList[api.SystemChange], err error) {
		w, err := loadWindow(ctx, s.Snapshot, Cursor{}, window)
		if err != nil {
			return list, err
		}
		changes := findStepChanges(w, func(change *delta.Change) bool {
			return acceptChange(change) && (len(s.filter) == 0 || s.isSelected(s.findChangeOwners(change)))
		})
		attributor := newAttributor(w)
		getKey := func(c stepChange) sortKey { return sortKey{-s.getWindowTime(c.entry)} }
		return newSystemList(changes, getKey, func(c stepChange) (api.SystemChange, error) {
			logged, err := describeLoggedChange(ctx, attributor, c)
			return api.SystemChange{Ownership: s.describeOwnership(s.findChangeOwners(&c.entry.Changes[c.index])), LoggedChange: logged}, err
		}), nil
	})
}

// findChangeOwners returns the owners of the changed construct, or all owners for a change to the entire system.
func (s *ownedSystem) findChangeOwners(change *delta.Change) []string {
	if cause := newCause(change); !cause.IsSystemWide() {
		return s.findOwners(cause.Origin.Name)
	}
	return s.allOwners
}

// SearchOrganization merges the search results of all systems, best match first.
func SearchOrganization(ctx context.Context, o *Organization, request api.OrganizationSearchRequest) (page api.Page[api.SystemSearchHit], err error) {
	acceptKind, err := parseKindFilter(request.Kinds)
	if err != nil {
		return page, err
	}
	return mergeSystemLists(ctx, o, request.OrganizationRequest, func(s *ownedSystem) (list systemList[api.SystemSearchHit], err error) {
		search, err := newNodeSearch(ctx, s.Snapshot, Cursor{}, "", request.Text)
		if err != nil {
			return list, err
		}
		matches := search.findMatches(func(node graph.Node) bool { return acceptKind(node) && s.isNodeSelected(node) })
		getKey := func(id graph.ID) sortKey {
			return sortKey{int64(search.rankName(id)), s.rankPreference(request.SystemPreference), int64(search.rankNode(id))}
		}
		return newSystemList(matches, getKey, func(id graph.ID) (api.SystemSearchHit, error) {
			return api.SystemSearchHit{Ownership: s.describeOwnership(s.findNodeOwners(search.catalog.nodes[id])), SearchHit: search.describeHit(id)}, nil
		}), nil
	})
}

// rankPreference returns 0 if s is the preferred system, and 1 otherwise.
func (s *Snapshot) rankPreference(preference api.SystemPreference) int64 {
	if s.Head.System == preference.Prefer {
		return 0
	}
	return 1
}

// ListOrganizationHotSpots merges the hot spots of all systems, highest score first.
func ListOrganizationHotSpots(ctx context.Context, o *Organization, request api.OrganizationHotSpotsRequest) (page api.Page[api.SystemHotSpot], err error) {
	window, windowErr := parseOrganizationWindow(request.OrganizationWindow)
	metric, metricErr := parseMetric(request.By)
	if err := errors.Join(windowErr, metricErr); err != nil {
		return page, err
	}
	return mergeSystemLists(ctx, o, request.OrganizationRequest, func(s *ownedSystem) (list systemList[api.SystemHotSpot], err error) {
		w, err := loadWindow(ctx, s.Snapshot, Cursor{}, window)
		if err != nil {
			return list, err
		}
		ranked, view, err := rankHotSpots(ctx, w, metric)
		if err != nil {
			return list, err
		}
		nodes := view.getIndex().Nodes()
		ranked = slices.DeleteFunc(ranked, func(node history.NodeStatistics) bool { return !s.isNodeSelected(nodes[node.ID]) })
		getKey := func(node history.NodeStatistics) sortKey {
			return sortKey{-int64(getScore(node, metric)), -int64(node.Reach), -int64(node.Changes), -int64(node.Direct)}
		}
		return newSystemList(ranked, getKey, func(node history.NodeStatistics) (api.SystemHotSpot, error) {
			return api.SystemHotSpot{Ownership: s.describeOwnership(s.findNodeOwners(nodes[node.ID])), HotSpot: describeHotSpot(view, node, metric)}, nil
		}), nil
	})
}

// ListOrganizationTrends merges the trends of all systems, oldest first.
func ListOrganizationTrends(ctx context.Context, o *Organization, request api.OrganizationWindow) (page api.Page[api.SystemTrendPoint], err error) {
	window, err := parseOrganizationWindow(request)
	if err != nil {
		return page, err
	}
	return mergeSystemLists(ctx, o, request.OrganizationRequest, func(s *ownedSystem) (list systemList[api.SystemTrendPoint], err error) {
		w, err := loadWindow(ctx, s.Snapshot, Cursor{}, window)
		if err != nil {
			return list, err
		}
		entries, view, err := findTrendEntries(ctx, w)
		getKey := func(entry history.Entry) sortKey { return sortKey{s.getWindowTime(entry)} }
		return newSystemList(entries, getKey, func(entry history.Entry) (api.SystemTrendPoint, error) {
			return api.SystemTrendPoint{Ownership: s.describeOwnership(s.allOwners), TrendPoint: describeTrendPoint(view, entry)}, nil
		}), err
	})
}
