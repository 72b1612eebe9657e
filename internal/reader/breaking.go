package reader

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/gate"
	"ripple/internal/history"
	"ripple/internal/store"
	"ripple/query/api"
)

// gapTimeout is how long a missing parent counts as a late upload. A parent that is stored later is a backfill.
const gapTimeout = 24 * time.Hour

// ScanDefaultBranch returns the revisions with breaking changes that the first-parent chain of the default
// branch gained after request.Cursor.
func ScanDefaultBranch(ctx context.Context, s *Snapshot, request api.BranchScanRequest) (scan api.BranchScan, err error) {
	cursor, branch := request.Cursor, s.DefaultBranch()
	if branch == "" {
		return scan, nil
	}
	tip := s.Tip()
	chain := s.FirstParentChain(tip)
	switch {
	case cursor.SkipsStored:
		cursor = api.BranchCursor{Revision: s.Revision(tip).ID}
	case cursor.Branch != branch: // the revisions that a branch had before it became the default are not new
		if index := slices.IndexFunc(chain, func(seq store.Seq) bool { return int(seq) <= cursor.RevisionCount }); index >= 0 {
			cursor = api.BranchCursor{Revision: s.Revision(chain[index]).ID}
		}
	case cursor.Gap.Tip != "" && request.Now.Sub(cursor.Gap.Since) > gapTimeout:
		cursor = api.BranchCursor{Revision: cursor.Gap.Tip}
	}
	cursor.Branch, cursor.RevisionCount = branch, int(s.Head.Seq)
	scanned := findScannedRevisions(s, cursor)
	newCount := slices.IndexFunc(chain, func(seq store.Seq) bool { return scanned[seq] })
	hasGap := newCount < 0 && len(s.Lineage(chain[len(chain)-1]).Parents) > 0
	if hasGap {
		newCount = len(chain)
	}
	// A chain that reaches its root without a scanned revision is a rewritten history, of which nothing is new.
	for _, seq := range slices.Backward(chain[:max(newCount, 0)]) {
		changes, err := listBreakingChanges(ctx, s, seq)
		if err != nil {
			return scan, err
		}
		if id := s.Revision(seq).ID; len(changes) > 0 && !slices.Contains(cursor.Gap.Reported, id) {
			scan.Revisions = append(scan.Revisions, id)
		}
	}
	switch {
	case hasGap:
		if cursor.Gap.Tip == "" {
			cursor.Gap.Since = request.Now
		}
		cursor.Gap.Tip, cursor.Gap.Reported = s.Revision(tip).ID, slices.Concat(cursor.Gap.Reported, scan.Revisions)
	case newCount != 0: // the cursor does not follow a branch that moves back
		cursor.Revision, cursor.Gap = s.Revision(tip).ID, api.HistoryGap{}
	}
	scan.Next = cursor
	return scan, nil
}

// findScannedRevisions returns the revisions that are not new for cursor. They include the history up to the
// default branch's first position, which a first ingest or a copy stored, and which a rebuild preserves.
func findScannedRevisions(s *Snapshot, cursor api.BranchCursor) map[store.Seq]bool {
	parents := history.Parents(s.Parents)
	scanned := parents.Ancestors(s.BranchPositions(s.DefaultBranch())[0])
	if seq := s.FindRevision(cursor.Revision); seq != 0 {
		maps.Copy(scanned, parents.Ancestors(seq))
	}
	return scanned
}

// listBreakingChanges returns the changes of revision seq that fail a strict gate at the level `breaking`.
func listBreakingChanges(ctx context.Context, s *Snapshot, seq store.Seq) ([]delta.Change, error) {
	entry, err := s.loadEntry(ctx, seq, delta.Strict)
	if entry.StepResult == nil {
		return nil, err
	}
	threshold := gate.Threshold{FailOn: gate.Breaking}
	return slices.DeleteFunc(slices.Clone(entry.Changes), func(c delta.Change) bool { return !threshold.IsReachedBy(&c) }), nil
}

// GetBreakingRevision returns a revision with its breaking changes, which may be none, and the owners to notify.
func GetBreakingRevision(ctx context.Context, s *Snapshot, request api.AtRevision) (result api.BreakingRevision, err error) {
	seq, err := s.newResolver(Cursor{}).resolveCompiled(request.Revision)
	if err != nil {
		return result, err
	}
	result = api.BreakingRevision{System: request.System, Revision: s.revisions.getRef(seq), Base: s.revisions.getID(s.Base(seq))}
	changes, err := listBreakingChanges(ctx, s, seq)
	if len(changes) == 0 {
		return result, err
	}
	before, err := s.ReadProjectEntry(ctx, s.Base(seq))
	if err != nil {
		return result, err
	}
	after, err := s.ReadProjectEntry(ctx, seq)
	if err != nil {
		return result, err
	}
	for _, change := range changes {
		described, err := describeChange(&change, delta.Strict, nil)
		if err != nil {
			return result, err
		}
		owners := sliceutil.SortUnique(before.FindOwners(change.Subject), after.FindOwners(change.Subject))
		result.Changes = append(result.Changes, api.BreakingChange{JudgedChange: described, Owners: owners})
		result.Owners = append(result.Owners, owners...)
	}
	between := api.Between{InSystem: request.InSystem, To: result.Revision.ID, UnderRules: api.UnderRules{Rules: delta.Strict.String()}}
	impact, err := SummarizeImpact(ctx, s, api.Cause{Between: between})
	result.Owners, result.Dependents, result.Warnings = sliceutil.SortUnique(result.Owners, impact.Owners), impact.Systems, impact.Warnings
	// These errors would tell the caller that the revision is absent, although its changes can be reported.
	if err = classifyError(err); errors.Is(err, ErrBadRequest) || errors.Is(err, ErrNotFound) {
		result.Warnings, err = []string{"the impact cannot be computed: " + err.Error()}, nil
	}
	return result, err
}
