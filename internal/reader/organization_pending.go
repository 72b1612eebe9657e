package reader

import (
	"context"
	"slices"

	"ripple/query/api"
)

// ListPendingCounts counts the pending scenarios of each implementation of each system, sorted by both.
// An owner filter counts only the scenarios of its owners.
func ListPendingCounts(ctx context.Context, o *Organization, request api.OrganizationRequest) (api.Page[api.PendingCount], error) {
	return mergeSystemLists(ctx, o, request, func(s *ownedSystem) (list systemList[api.PendingCount], err error) {
		if err := s.newResolver(Cursor{}).requireModel(s.latest); err != nil {
			return list, err
		}
		owners := slices.DeleteFunc(slices.Clone(s.allOwners), func(owner string) bool { return !s.isSelected([]string{owner}) })
		var totals []api.PendingCount
		for _, implementation := range listImplementations(s.Reports()) {
			counts, err := s.countPendingByOwners(ctx, implementation)
			if err != nil {
				return list, err
			}
			total := api.PendingCount{Ownership: s.describeOwnership(owners), Implementation: implementation, Revision: s.revisions.getRef(s.latest)}
			for _, count := range counts {
				if s.isSelected(count.Owners) {
					total.NeverRun += count.NeverRun
					total.NotPassed += count.NotPassed
					total.Changed += count.Changed
				}
			}
			total.Pending = total.NeverRun + total.NotPassed + total.Changed
			totals = append(totals, total)
		}
		return newPlainList(totals...), nil
	})
}

// countPendingByOwners counts the pending scenarios of implementation for each distinct list of owners. Unlike
// the scenarios, the counts are small enough to cache for every system.
func (s *ownedSystem) countPendingByOwners(ctx context.Context, implementation string) ([]api.PendingCount, error) {
	key := pendingKey{revisionKey{s.ReplicaID(), s.latest}, s.Head.LSN, implementation}
	return s.reader.pendingCounts.getOrCompute(ctx, key, func() (counts []api.PendingCount, _ error) {
		entries, err := findPending(ctx, s.Snapshot, s.latest, implementation)
		for _, entry := range entries {
			owners := s.findOwners(entry.id)
			index := slices.IndexFunc(counts, func(count api.PendingCount) bool { return slices.Equal(count.Owners, owners) })
			if index < 0 {
				index, counts = len(counts), append(counts, api.PendingCount{Ownership: s.describeOwnership(owners)})
			}
			switch {
			case entry.lastRun == nil:
				counts[index].NeverRun++
			case entry.lastRun.isNotPass():
				counts[index].NotPassed++
			default:
				counts[index].Changed++
			}
		}
		return counts, err
	})
}
