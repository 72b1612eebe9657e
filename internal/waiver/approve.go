package waiver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/gate"
	"ripple/internal/source"
)

// ErrReasonMissing is the error of Approve for an empty reason.
var ErrReasonMissing = errors.New("an approval needs a reason")

// Approve returns the approvals file with the changes of ids approved, or all failing changes if ids
// is empty, and without its inactive approvals. It ignores acknowledgements.
func (gates Gates) Approve(ctx context.Context, reason string, ids []string) (update Update, err error) {
	approvals, results, err := gates.pruneApprovals(ctx, &update)
	if err != nil {
		return update, err
	}
	isSelected, err := selectChanges(ids, results...)
	if err != nil {
		return update, err
	}
	var added []gate.Approval
	for i, g := range gates {
		approvals = slices.DeleteFunc(approvals, func(a gate.Approval) bool { return g.ownsApproval(a) && slices.Contains(ids, a.ID) })
		selected := slices.DeleteFunc(slices.Clone(results[i].Decisions), func(d gate.Decision) bool {
			return !isSelected(d) || slices.ContainsFunc(added, func(a gate.Approval) bool { return g.ownsApproval(a) && a.Covers(d.Change) })
		})
		if len(selected) == 0 {
			continue
		}
		if strings.TrimSpace(reason) == "" {
			return update, ErrReasonMissing
		}
		origin, err := g.findOrigin(ctx)
		if err != nil {
			return update, err
		}
		approver := source.FindAuthor(ctx, g.Before.RepoDirectory)
		for _, decision := range selected {
			added = append(added, gate.Approve(decision.Change, reason, approver, origin))
			update.Added = append(update.Added, decision.Change.ID())
		}
	}
	if err := gates.verifyApprovals(ctx, added); err != nil {
		return update, err
	}
	update.Data, err = gate.EncodeApprovals(append(approvals, added...))
	return update, err
}

// verifyApprovals returns an error if one of the new approvals is already spent.
func (gates Gates) verifyApprovals(ctx context.Context, approvals []gate.Approval) error {
	for _, g := range gates {
		result, err := g.evaluate(ctx, approvals, nil)
		if err != nil {
			return err
		}
		for _, inactive := range result.InactiveApprovals {
			if inactive.Cause == gate.Spent {
				return fmt.Errorf("the target branch merged and reverted %s after commit %.12s: rebase on it or merge it, then approve the change",
					inactive.Approval.ID, inactive.Approval.Against)
			}
		}
	}
	return nil
}

// findOrigin returns the origin of a new approval.
func (g Gate) findOrigin(ctx context.Context) (gate.Origin, error) {
	origin := gate.Origin{System: g.Delta.Before.System, Path: g.getRepositoryPath(), Against: cmp.Or(g.Before.Commit, g.Delta.Before.Digest)}
	if g.Before.Commit == "" {
		return origin, nil
	}
	h, err := openHistory(ctx, g)
	if err != nil {
		return origin, err
	}
	defer h.repo.Close()
	origin.Branch = h.branch
	forkPoint, err := h.repo.FindForkPoint(ctx, origin.Against)
	if forkPoint != origin.Against {
		origin.ForkPoint = forkPoint
	}
	return origin, err
}

// PruneApprovals returns the approvals file without its inactive approvals.
func (gates Gates) PruneApprovals(ctx context.Context) (update Update, err error) {
	approvals, _, err := gates.pruneApprovals(ctx, &update)
	if err == nil {
		update.Data, err = gate.EncodeApprovals(approvals)
	}
	return update, err
}

// pruneApprovals sets update.Pruned. It returns the other approvals, and the results without acknowledgements.
func (gates Gates) pruneApprovals(ctx context.Context, update *Update) ([]gate.Approval, []*gate.Result, error) {
	if len(gates) == 0 { // the file's path is unknown, and an empty result would erase it
		return nil, nil, errors.New("no specification was compared, so there is nothing to approve or prune")
	}
	gates = slices.Clone(gates)
	for i := range gates {
		gates[i].AcknowledgementsPath = ""
	}
	approvals, results, err := gates.evaluateFiles(ctx)
	isInactive := map[gate.Approval]bool{}
	for _, result := range results {
		for _, inactive := range result.InactiveApprovals {
			if inactive.Cause != gate.OtherSystem {
				update.Pruned, isInactive[inactive.Approval] = append(update.Pruned, inactive), true
			}
		}
	}
	return slices.DeleteFunc(approvals, func(a gate.Approval) bool { return isInactive[a] }), results, err
}
