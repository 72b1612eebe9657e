// Package gate decides whether a delta passes: which changes reach the threshold, and which of
// those an acknowledgement or an approval waives.
package gate

import (
	"fmt"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/project"
)

// Level is the threshold at which a change fails.
type Level string

// The levels.
const (
	Breaking          Level = "breaking"
	BreakingOrUnknown Level = "breaking-or-unknown"
)

// Threshold selects the changes that fail unless they are waived.
type Threshold struct {
	FailOn Level
	// Dimensions are the dimensions to consider. Empty means all.
	Dimensions []delta.Dimension
}

// ConsideredDimensions lists the dimensions to consider, in report order.
func (t Threshold) ConsideredDimensions() []delta.Dimension {
	return sliceutil.Filter(delta.Dimensions(), func(d delta.Dimension) bool { return len(t.Dimensions) == 0 || slices.Contains(t.Dimensions, d) })
}

// WorstVerdict returns the worst verdict of c in the considered dimensions.
func (t Threshold) WorstVerdict(c *delta.Change) delta.Verdict {
	worst := delta.Compatible
	for _, dimension := range t.ConsideredDimensions() {
		worst = max(worst, c.Compatibility.For(dimension))
	}
	return worst
}

// IsReachedBy reports whether c fails unless it is waived. A level that the policy assigns to c replaces FailOn.
func (t Threshold) IsReachedBy(c *delta.Change) bool {
	worst := t.WorstVerdict(c)
	if level := GetPolicyLevel(c); level != "" {
		return level == project.LevelError && worst != delta.Compatible
	}
	return worst == delta.Breaking || worst == delta.Unknown && t.FailOn != Breaking
}

// GetPolicyLevel returns the level that ripple.yaml assigns to c, or "".
func GetPolicyLevel(c *delta.Change) project.Level {
	if c.Compatibility.Level == nil {
		return ""
	}
	return project.Level(c.Compatibility.Level.Name)
}

// Policy is a threshold and its waivers.
type Policy struct {
	Threshold
	Acknowledgements *Acknowledgements
	Approvals        []Approval
	// Spent are the approvals that the before commit already contains. They waive nothing.
	Spent []Approval
	// CheckHistory, if set, returns why an approval of change that was given at origin is inactive, or "".
	CheckHistory func(origin Origin, change *delta.Change) (InactiveReason, error)
}

// Status is the gate's decision for a change.
type Status string

// The statuses.
const (
	Passes       Status = "passes"
	Fails        Status = "fails"
	Acknowledged Status = "acknowledged"
	Approved     Status = "approved"
)

// Decision is the gate's result for one change.
type Decision struct {
	Change *delta.Change
	Status Status
	// Reason and Approver are those of the approval, if Status is Approved. Approver may be empty.
	Reason, Approver string
}

// DescribeApproval returns the reason of the approval, and its approver if there is one.
func (d Decision) DescribeApproval() string {
	if d.Approver == "" {
		return d.Reason
	}
	return d.Reason + " (approved by " + d.Approver + ")"
}

// Result is the gate's result for a delta.
type Result struct {
	Threshold
	// Decisions has one entry for each change, in the delta's order.
	Decisions []Decision
	// InactiveApprovals are the approvals that waive no change.
	InactiveApprovals []InactiveApproval
}

// Evaluate applies policy to d. It returns delta.Problems if the acknowledgements do not match d.
func Evaluate(d *delta.Delta, policy Policy) (*Result, error) {
	if policy.FailOn != Breaking && policy.FailOn != BreakingOrUnknown {
		return nil, fmt.Errorf("unknown level %q: use %s or %s", policy.FailOn, Breaking, BreakingOrUnknown)
	}
	changes := make(map[string][]*delta.Change, len(d.Changes)) // a repeatable kind has several for one id
	for i := range d.Changes {
		id := d.Changes[i].ID()
		changes[id] = append(changes[id], &d.Changes[i])
	}
	acknowledged, err := policy.Acknowledgements.validateIDs(d, changes)
	if err != nil {
		return nil, err
	}
	result := &Result{Threshold: policy.Threshold, Decisions: make([]Decision, len(d.Changes))}
	var approvals map[*delta.Change]Approval
	if approvals, result.InactiveApprovals, err = policy.matchApprovals(changes); err != nil {
		return nil, err
	}
	for i := range d.Changes {
		decision := Decision{Change: &d.Changes[i], Status: Fails}
		approval, approved := approvals[decision.Change]
		switch {
		case !policy.IsReachedBy(decision.Change):
			decision.Status = Passes
		case acknowledged[decision.Change.ID()]:
			decision.Status = Acknowledged
		case approved:
			decision.Status, decision.Reason, decision.Approver = Approved, approval.Reason, approval.Approver
		}
		result.Decisions[i] = decision
	}
	return result, nil
}

// FilterByStatus lists the decisions of one status, in the delta's order.
func (r *Result) FilterByStatus(status Status) []Decision {
	return sliceutil.Filter(r.Decisions, func(d Decision) bool { return d.Status == status })
}

// Passed reports whether no change fails.
func (r *Result) Passed() bool { return len(r.FilterByStatus(Fails)) == 0 }

// PassedUnknown lists the changes that pass with an unknown verdict in a considered dimension, and no level.
func (r *Result) PassedUnknown() []Decision {
	return slices.DeleteFunc(r.FilterByStatus(Passes), func(d Decision) bool {
		return r.WorstVerdict(d.Change) != delta.Unknown || GetPolicyLevel(d.Change) != ""
	})
}

// ListWarnings lists the changes that are not compatible in a considered dimension, and have the level warning.
func (r *Result) ListWarnings() []Decision {
	return slices.DeleteFunc(r.FilterByStatus(Passes), func(d Decision) bool {
		return r.WorstVerdict(d.Change) == delta.Compatible || GetPolicyLevel(d.Change) != project.LevelWarning
	})
}

// FindStrictBreaking lists the breaking changes of strict, a delta of the same revisions, that passed in r as unknown.
func (r *Result) FindStrictBreaking(strict *delta.Delta) []*delta.Change {
	unknown, residualPassed := map[string]bool{}, false
	for _, decision := range r.Decisions {
		unknown[decision.Change.ID()] = false
	}
	for _, decision := range r.PassedUnknown() {
		unknown[decision.Change.ID()] = true
		residualPassed = residualPassed || decision.Change.IsUnclassified()
	}
	var breaking []*delta.Change
	for i := range strict.Changes {
		change := &strict.Changes[i]
		passed, named := unknown[change.ID()] // a kind that these rules lack is part of their residual
		if (passed || !named && residualPassed) && r.WorstVerdict(change) == delta.Breaking {
			breaking = append(breaking, change)
		}
	}
	return breaking
}

// ReconcileDecisions reports whether a change that earlier lacks fails or is waived in r. It first copies
// the acknowledgements of equal changes, because their file is bound to the digests of the first comparison.
func (r *Result) ReconcileDecisions(earlier []*Result) (hasNewDecision bool) {
	type key struct {
		id, description string
		verdicts        delta.Verdicts
	}
	getKey := func(c *delta.Change) key { return key{c.ID(), c.Description(), c.Compatibility.Verdicts} }
	statuses := map[key]Status{}
	for _, other := range earlier {
		for _, decision := range other.Decisions {
			statuses[getKey(decision.Change)] = decision.Status
		}
	}
	for i := range r.Decisions {
		decision := &r.Decisions[i]
		status := statuses[getKey(decision.Change)]
		if status == Acknowledged && decision.Status == Fails {
			decision.Status = status
		}
		hasNewDecision = hasNewDecision || decision.Status != Passes && decision.Status != status
	}
	return hasNewDecision
}
