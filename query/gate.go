package query

import (
	"cmp"
	"context"
	"errors"
	"io"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/gate"
	"ripple/internal/report"
	"ripple/internal/source"
	"ripple/internal/waiver"
)

type (
	// GateLevel is the threshold at which a change fails.
	GateLevel = gate.Level
	// GateStatus is the gate's decision on one change.
	GateStatus = gate.Status
	// LapseCause is why an approval waives no change. Its Description method returns a phrase.
	LapseCause = gate.InactiveReason
)

// The levels.
const (
	FailOnBreaking          = gate.Breaking
	FailOnBreakingOrUnknown = gate.BreakingOrUnknown
)

// The statuses.
const (
	GatePasses       = gate.Passes
	GateFails        = gate.Fails
	GateAcknowledged = gate.Acknowledged
	GateApproved     = gate.Approved
)

// ErrReasonMissing is the error of Diff.Approve for an empty reason.
var ErrReasonMissing = waiver.ErrReasonMissing

// GatePolicy defines which changes fail. The zero value fails every change that is not compatible.
type GatePolicy struct {
	FailOn GateLevel
	// Dimensions are those that the gate considers. Empty means all.
	Dimensions []Dimension
	// Acknowledgements is the path of an `ess-diff-acknowledgements/1` file.
	Acknowledgements string
	// Approvals is the path of a `ripple-approvals/1` or `/2` file. One that does not exist approves nothing.
	Approvals string
}

// GateResult is the result of Diff.Check.
type GateResult struct {
	// Decisions has one entry for each change, in the order of the Delta.
	Decisions []GateDecision
	// Lapsed are the approvals that waive no change.
	Lapsed []LapsedApproval

	result *gate.Result
}

// GateDecision is the gate's decision on one change.
type GateDecision struct {
	Change *Change
	Status GateStatus
	// Reason and Approver are those of the approval, for GateApproved. Approver may be empty.
	Reason, Approver string
}

// Approval is one entry of an approvals file: the id of a change, and the reason for approving it.
type Approval struct{ ID, Reason string }

// LapsedApproval is an approval that waives no change.
type LapsedApproval struct {
	Approval Approval
	Cause    LapseCause
}

func newGateDecision(d *gate.Decision) GateDecision {
	return GateDecision{new(newChange(d.Change)), d.Status, d.Reason, d.Approver}
}

func newLapsedApproval(a *gate.InactiveApproval) LapsedApproval {
	return LapsedApproval{Approval{a.Approval.ID, a.Approval.Reason}, a.Cause}
}

// Passed reports whether no change fails.
func (r *GateResult) Passed() bool { return r.result.Passed() }

// With returns the decisions that have the given status.
func (r *GateResult) With(status GateStatus) []GateDecision {
	return sliceutil.MapPointers(r.result.FilterByStatus(status), newGateDecision)
}

func (d *Diff) newGate(policy GatePolicy) waiver.Gate {
	g := policy.newGate(d.Delta.delta, d.Pair.Before.toRevision(), d.Pair.After.Commit)
	g.Comparison, g.After = d.comparison, d.Pair.After.toRevision()
	return g
}

// newGate returns the gate of changes, whose after revision belongs to the commit head.
func (p GatePolicy) newGate(changes *delta.Delta, before *source.Revision, head string) waiver.Gate {
	return waiver.Gate{
		Delta: changes, Before: before, Head: head, IncludePruned: before.Tag != "",
		Threshold:            gate.Threshold{FailOn: cmp.Or(p.FailOn, FailOnBreakingOrUnknown), Dimensions: p.Dimensions},
		AcknowledgementsPath: p.Acknowledgements, ApprovalsPath: p.Approvals,
	}
}

// Check runs the gate, and stores the result in d.Gate for Write. A failed gate is not an error: see
// GateResult.Passed. It is an error if the before revision is the unedited commit under test.
func (d *Diff) Check(ctx context.Context, policy GatePolicy) (*GateResult, error) {
	d.Gate = nil
	if err := source.CheckDistinct(ctx, d.Pair.Before.toRevision(), d.Pair.After.toRevision()); err != nil {
		return nil, err
	}
	results, err := waiver.Gates{d.newGate(policy)}.Evaluate(ctx)
	if err != nil {
		return nil, err
	}
	d.setGateResult(results[0])
	return d.Gate, nil
}

func (d *Diff) setGateResult(result *gate.Result) {
	d.Gate = &GateResult{sliceutil.MapPointers(result.Decisions, newGateDecision), sliceutil.MapPointers(result.InactiveApprovals, newLapsedApproval), result}
}

// getGateResult returns the internal result of Check, or nil if the gate has not run.
func (d *Diff) getGateResult() *gate.Result {
	if d.Gate == nil {
		return nil
	}
	return d.Gate.result
}

// WriteGate writes the result of Check as ESS does on stderr. If unknown changes pass, it adds their
// count, and those that the strict rules classify as breaking.
func (d *Diff) WriteGate(w io.Writer, color bool) error {
	result := d.getGateResult()
	if result == nil {
		return errors.New("the gate has not run: call Check first")
	}
	var breaking []*delta.Change
	if d.Delta.Rules != RulesStrict && result.Passed() && len(result.PassedUnknown()) > 0 {
		strict, err := d.comparison.Diff(RulesStrict)
		if err != nil {
			return err
		}
		breaking = result.FindStrictBreaking(strict)
	}
	return report.WriteGateText(w, result, d.Delta.Rules, breaking, color)
}

// Consent is the new content of an acknowledgements or approvals file.
type Consent struct {
	Data []byte
	// Added lists the ids of the changes that the file did not yet waive.
	Added []string
	// Pruned lists the approvals that were removed.
	Pruned []LapsedApproval
	// Replaced is set if the file acknowledged changes of another pair of models.
	Replaced bool
}

func newConsent(update waiver.Update, err error) (*Consent, error) {
	if err != nil {
		return nil, err
	}
	return &Consent{update.Data, update.Added, sliceutil.MapPointers(update.Pruned, newLapsedApproval), update.Replaced}, nil
}

// Acknowledge returns the file policy.Acknowledgements with the changes of ids added, or all failing
// changes if ids is empty. It keeps the file's entries if they are for the same pair.
func (d *Diff) Acknowledge(policy GatePolicy, ids ...string) (*Consent, error) {
	return newConsent(d.newGate(policy).Acknowledge(ids))
}

// Approve returns the file policy.Approvals with the changes of ids approved, or all failing changes
// if ids is empty, and without its lapsed approvals.
func (d *Diff) Approve(ctx context.Context, policy GatePolicy, reason string, ids ...string) (*Consent, error) {
	return newConsent(waiver.Gates{d.newGate(policy)}.Approve(ctx, reason, ids))
}

// PruneApprovals returns the file policy.Approvals without its lapsed approvals.
func (d *Diff) PruneApprovals(ctx context.Context, policy GatePolicy) (*Consent, error) {
	return newConsent(waiver.Gates{d.newGate(policy)}.PruneApprovals(ctx))
}
