package query

import (
	"cmp"
	"context"
	"errors"

	"ripple/internal/base/sliceutil"
	"ripple/internal/gate"
	"ripple/internal/source"
	"ripple/internal/waiver"
)

// Check runs the gate on every comparison. The report omits a comparison in which no further change of
// its system fails or is waived.
func (r *Run) Check(ctx context.Context, policy GatePolicy) (*CheckReport, error) {
	if err := r.validate(policy); err != nil {
		return nil, err
	}
	if r.Pair != nil {
		if err := source.CheckDistinct(ctx, r.Pair.Before.toRevision(), r.Pair.After.toRevision()); err != nil {
			return nil, err
		}
	}
	results, err := r.buildGates(policy).Evaluate(ctx)
	if err != nil {
		return nil, err
	}
	checkReport := &CheckReport{AllSystems: r.Pair == nil}
	reported := map[string][]*gate.Result{} // by path
	for _, c := range r.comparisons {
		section := c.section
		if section.Diff != nil || section.Deleted {
			result, earlier := results[0], reported[section.Path]
			results = results[1:]
			if hasNewDecision := result.ReconcileDecisions(earlier); !hasNewDecision && earlier != nil {
				earlier[0].InactiveApprovals = append(earlier[0].InactiveApprovals, result.InactiveApprovals...)
				continue
			}
			reported[section.Path] = append(earlier, result)
			if section.Deleted {
				section.Approval, section.Approver = result.Decisions[0].Reason, result.Decisions[0].Approver
				section.deletionGate = result
			} else {
				defer section.Diff.setGateResult(result) // later comparisons may add inactive approvals
			}
		}
		checkReport.Sections = append(checkReport.Sections, section)
	}
	return checkReport, nil
}

// buildGates returns a gate for each comparison that has a Diff or is a deletion.
func (r *Run) buildGates(policy GatePolicy) (gates waiver.Gates) {
	for _, c := range r.comparisons {
		switch before := c.read.Before; {
		case c.section.Diff != nil:
			gates = append(gates, c.section.Diff.newGate(policy))
		case c.section.Deleted:
			deletion := gate.NewDeletionDelta(cmp.Or(source.FindDeclaredName(before.Files), before.Path))
			gates = append(gates, policy.newGate(deletion, before, r.plan.Base.Head))
		}
		policy.Acknowledgements = ""
	}
	return gates
}

// Approve is Diff.Approve for every comparison. It is an error if one of them was rejected.
func (r *Run) Approve(ctx context.Context, policy GatePolicy, reason string, ids ...string) (*Consent, error) {
	if err := cmp.Or(r.validate(policy), r.findRejection()); err != nil {
		return nil, err
	}
	return newConsent(r.buildGates(policy).Approve(ctx, reason, ids))
}

// PruneApprovals is Diff.PruneApprovals for every comparison. It is an error if one of them was rejected.
func (r *Run) PruneApprovals(ctx context.Context, policy GatePolicy) (*Consent, error) {
	if err := cmp.Or(r.validate(policy), r.findRejection()); err != nil {
		return nil, err
	}
	return newConsent(r.buildGates(policy).PruneApprovals(ctx))
}

// Acknowledge is Diff.Acknowledge for r.Pair.
func (r *Run) Acknowledge(policy GatePolicy, ids ...string) (*Consent, error) {
	if r.Pair == nil {
		return nil, errAcknowledgementsScope
	}
	if err := r.validate(policy); err != nil {
		return nil, err
	}
	return r.comparisons[0].section.Diff.Acknowledge(policy, ids...)
}

func (r *Run) findRejection() error {
	return cmp.Or(sliceutil.Map(r.comparisons, func(c runComparison) error { return c.section.Err })...)
}

var errAcknowledgementsScope = errors.New("an acknowledgements file is for one specification: set To, or use Approvals")
