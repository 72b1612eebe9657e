package reader

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"ripple/internal/base/memo"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/scenario"
	"ripple/internal/store"
	"ripple/query/api"
)

// pendingKey identifies the pending scenarios of one implementation at one revision, in one state of a system.
type pendingKey struct {
	revisionKey
	lsn            int64
	implementation string
}

// pendingEntry is a pending scenario.
type pendingEntry struct {
	id string
	// lastRun is nil if the scenario has never run.
	lastRun *scenarioRun
	// selection is set if lastRun is a pass.
	selection *selection
	reason    memo.Lazy[api.OwedReason]
}

func (e *pendingEntry) getStatus() string {
	switch {
	case e.lastRun == nil:
		return "never-run"
	case e.selection == nil:
		return e.lastRun.status
	}
	return e.selection.status
}

// ListPending returns the scenarios that an implementation has to run at a revision, sorted by id.
func ListPending(ctx context.Context, s *Snapshot, cursor Cursor, request api.PendingRequest) (page api.Page[api.PendingScenario], err error) {
	for _, status := range request.Statuses {
		if !slices.Contains(api.ListPendingStatuses(), status) {
			return page, newBadRequestError("status is %q, expected one of %q", status, api.ListPendingStatuses())
		}
	}
	seq, err := s.newResolver(cursor).resolveCompiled(request.Revision)
	if err != nil {
		return page, err
	}
	// A run that is attached between two pages would shift the offsets, and the next page would skip scenarios.
	if cursor, err = cursor.pinVersion(strconv.FormatInt(s.Head.LSN, 10), "the system"); err != nil {
		return page, err
	}
	entries, err := loadPending(ctx, s, seq, request.Implementation)
	if err != nil {
		return page, err
	}
	terms := parseSearchTerms(request.Search)
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry *pendingEntry) bool {
		return len(request.Statuses) > 0 && !slices.Contains(request.Statuses, entry.getStatus()) || !terms.matchText(entry.id)
	})
	describer := pendingDescriber{s, request.OmitPaths, map[selectionImpactKey]*impactResult{}}
	return tryBuildPage(ctx, cursor.pinRevisions(revisionPair{to: seq}), entries, func(entry *pendingEntry) (api.PendingScenario, error) {
		return describer.describeEntry(ctx, entry)
	})
}

// SummarizePending counts the pending scenarios of an implementation by status, and lists the implementations.
func SummarizePending(ctx context.Context, s *Snapshot, request api.PendingSummaryRequest) (summary api.PendingSummary, err error) {
	seq, err := s.newResolver(Cursor{}).resolveCompiled(request.Revision)
	if err != nil {
		return summary, err
	}
	summary = api.PendingSummary{Revision: s.revisions.getRef(seq), Implementation: request.Implementation, Counts: map[string]int{}}
	if len(s.Reports()) > 0 {
		summary.Implementations = listImplementations(s.Reports())
		summary.Implementation = cmp.Or(request.Implementation, summary.Implementations[0])
	}
	entries, err := loadPending(ctx, s, seq, summary.Implementation)
	for _, entry := range entries {
		summary.Counts[entry.getStatus()]++
	}
	return summary, err
}

// loadPending returns the cached result of findPending, which the caller must not modify.
func loadPending(ctx context.Context, s *Snapshot, seq store.Seq, implementation string) ([]*pendingEntry, error) {
	key := pendingKey{revisionKey{s.ReplicaID(), seq}, s.Head.LSN, implementation}
	return s.reader.pending.getOrCompute(ctx, key, func() ([]*pendingEntry, error) { return findPending(ctx, s, seq, implementation) })
}

// findPending returns the pending scenarios of implementation at revision seq, sorted by id.
func findPending(ctx context.Context, s *Snapshot, seq store.Seq, implementation string) ([]*pendingEntry, error) {
	ancestors := newAncestry(s.Snapshot, seq)
	lastRuns, err := loadLastRuns(ctx, s, ancestors, implementation)
	if err != nil {
		return nil, err
	}
	inventory, err := loadPendingInventory(ctx, s, ancestors, lastRuns)
	if err != nil {
		return nil, err
	}
	// A baseline is a revision at which a scenario passed, or at which a complete suite showed that it does not exist.
	baselines, idsByBaseline := map[string][]store.Seq{}, map[store.Seq][]string{}
	for id := range inventory.ids {
		runs := lastRuns[id]
		if baselines[id] = inventory.findOmissions(id, runs); baselines[id] == nil && !slices.ContainsFunc(runs, (*scenarioRun).isNotPass) {
			baselines[id] = sliceutil.Map(runs, func(run *scenarioRun) store.Seq { return run.seq })
		}
		for _, baseline := range baselines[id] {
			idsByBaseline[baseline] = append(idsByBaseline[baseline], id)
		}
	}
	selections, err := findSelections(ctx, s, ancestors, idsByBaseline)
	if err == nil {
		err = inventory.addChangedSteps(ctx, idsByBaseline, selections)
	}
	if err != nil {
		return nil, err
	}
	var entries []*pendingEntry
	for _, id := range slices.Sorted(maps.Keys(inventory.ids)) {
		if slices.ContainsFunc(baselines[id], func(baseline store.Seq) bool { return selections[baseline][id] == nil }) {
			continue
		}
		entry, runs := &pendingEntry{id: id}, lastRuns[id]
		if index := slices.IndexFunc(runs, (*scenarioRun).isNotPass); index >= 0 {
			entry.lastRun = runs[index]
		} else if len(runs) > 0 {
			entry.lastRun, entry.selection = runs[0], selections[baselines[id][0]][id]
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// isNotPass reports whether the scenario failed, had an error, was unsupported or was skipped.
func (r *scenarioRun) isNotPass() bool { return r.status != scenario.Passed }
