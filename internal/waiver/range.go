package waiver

import (
	"cmp"
	"context"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/gate"
	"ripple/internal/source"
)

// ListAddedApprovals returns the system's approvals that were added between Before and Head, oldest first,
// including those that were pruned since, but not those that were spent before. An approval is listed once for each
// version of the file that has it.
func (g Gate) ListAddedApprovals(ctx context.Context) ([]gate.Approval, error) {
	onDisk, err := readApprovals(g.ApprovalsPath)
	if onDisk = sliceutil.Filter(onDisk, g.ownsApproval); err != nil || g.Before.Commit == "" {
		return onDisk, err
	}
	repo, _, err := source.OpenRepo(ctx, g.Before.RepoDirectory)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	g.IncludePruned = true
	_, added, err := (&history{gate: g, repo: repo, head: cmp.Or(g.Head, "HEAD")}).readCommittedApprovals(ctx)
	if err != nil {
		return nil, err
	}
	slices.Reverse(added)
	if g.Head == "" {
		added = append(added, onDisk...)
	}
	g.IncludePruned = false // added has them
	result, err := g.evaluate(ctx, added, nil)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(added, func(a gate.Approval) bool {
		return slices.Contains(result.InactiveApprovals, gate.InactiveApproval{Approval: a, Cause: gate.Spent})
	}), nil
}
