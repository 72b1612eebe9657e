// Package waiver runs the gate with the files that waive changes, ESS's acknowledgements and
// Ripple's approvals, and computes their new content.
package waiver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/gate"
	"ripple/internal/source"
)

// Gate is a delta with the threshold and the waiver files that apply to it.
type Gate struct {
	// Comparison is nil if Delta is a gate.NewDeletionDelta.
	Comparison *comparison.Comparison
	Delta      *delta.Delta
	// Before is the before revision. If it is a commit, approvals are checked against its history.
	Before *source.Revision
	// After is the after revision, or nil for a deletion.
	After *source.Revision
	// Head is the commit under test, unless Before.Base names it. Empty means HEAD.
	Head      string
	Threshold gate.Threshold
	// AcknowledgementsPath and ApprovalsPath may be empty.
	AcknowledgementsPath, ApprovalsPath string
	// IncludePruned adds the approvals that the file had in any commit after Before, as a release needs.
	IncludePruned bool
}

// Gates is the comparisons of one run, of any number of systems. All have the same ApprovalsPath.
type Gates []Gate

// Update is the new content of a waiver file. query.Consent documents the fields.
type Update struct {
	Data     []byte
	Added    []string
	Pruned   []gate.InactiveApproval
	Replaced bool
}

// Evaluate reads the waiver files and returns the result of each gate. An approval is inactive only if it waives
// nothing in any comparison of its system, and then one result lists it. One of another system is listed only if
// a failing change has its ID.
func (gates Gates) Evaluate(ctx context.Context) ([]*gate.Result, error) {
	_, results, err := gates.evaluateFiles(ctx)
	return results, err
}

// evaluateFiles is Evaluate, and also returns the content of the approvals file.
func (gates Gates) evaluateFiles(ctx context.Context) (approvals []gate.Approval, results []*gate.Result, err error) {
	if len(gates) == 0 {
		return nil, nil, nil
	}
	if approvals, err = readApprovals(gates[0].ApprovalsPath); err != nil {
		return nil, nil, err
	}
	for _, g := range gates {
		var acknowledgements *gate.Acknowledgements
		if g.AcknowledgementsPath != "" {
			if acknowledgements, err = parseFile(g.AcknowledgementsPath, gate.ReadAcknowledgements); err != nil {
				return nil, nil, err
			}
		}
		result, err := g.evaluate(ctx, approvals, acknowledgements)
		if _, isMismatch := errors.AsType[delta.Problems](err); isMismatch {
			err = fmt.Errorf("%s: %w", g.AcknowledgementsPath, g.explainDigestMismatch(acknowledgements, err))
		}
		if err != nil {
			return nil, nil, err
		}
		results = append(results, result)
	}
	gates.mergeInactiveApprovals(approvals, results)
	return approvals, results, nil
}

// evaluate returns the result of g with those of approvals that belong to its system.
func (g Gate) evaluate(ctx context.Context, approvals []gate.Approval, acknowledgements *gate.Acknowledgements) (*gate.Result, error) {
	policy := gate.Policy{Threshold: g.Threshold, Acknowledgements: acknowledgements, Approvals: sliceutil.Filter(approvals, g.ownsApproval)}
	if g.Before.Commit == "" || g.ApprovalsPath == "" || len(policy.Approvals) == 0 && !g.IncludePruned {
		return gate.Evaluate(g.Delta, policy)
	}
	h, err := openHistory(ctx, g)
	if err != nil {
		return nil, err
	}
	defer h.repo.Close()
	spent, later, err := h.readCommittedApprovals(ctx)
	if err != nil {
		return nil, err
	}
	policy.Spent, policy.Approvals = spent, append(policy.Approvals, later...)
	policy.CheckHistory = func(origin gate.Origin, change *delta.Change) (gate.InactiveReason, error) {
		return h.checkOrigin(ctx, origin, change)
	}
	return gate.Evaluate(g.Delta, policy)
}

// mergeInactiveApprovals keeps in results those of approvals that are inactive in every gate of their system.
// Each stays in one result, preferably one whose delta has its change.
func (gates Gates) mergeInactiveApprovals(approvals []gate.Approval, results []*gate.Result) {
	causes := make([]map[gate.Approval]gate.InactiveReason, len(results))
	for i, result := range results {
		causes[i] = map[gate.Approval]gate.InactiveReason{}
		for _, inactive := range result.InactiveApprovals {
			causes[i][inactive.Approval] = inactive.Cause
		}
		result.InactiveApprovals = nil
	}
	for _, approval := range approvals {
		index := -1
		for i, g := range gates {
			// An active approval has the cause "", which no later gate replaces.
			if cause := causes[i][approval]; g.ownsApproval(approval) &&
				(index < 0 || cause == "" || causes[index][approval] == gate.Unmatched && cause != gate.Unmatched) {
				index = i
			}
		}
		cause := gate.OtherSystem
		if index >= 0 {
			cause = causes[index][approval]
		} else {
			index = slices.IndexFunc(results, func(result *gate.Result) bool {
				return slices.ContainsFunc(result.Decisions, func(d gate.Decision) bool { return d.Status == gate.Fails && d.Change.ID() == approval.ID })
			})
		}
		if index >= 0 && cause != "" {
			results[index].InactiveApprovals = append(results[index].InactiveApprovals, gate.InactiveApproval{Approval: approval, Cause: cause})
		}
	}
}

// getRepositoryPath returns the specification's path in the before commit, or "" if there is no commit.
func (g Gate) getRepositoryPath() string {
	if g.Before.Commit == "" {
		return ""
	}
	return g.Before.Path
}

// ownsApproval reports whether a is for the system of g.
func (g Gate) ownsApproval(a gate.Approval) bool {
	path := g.getRepositoryPath()
	return (a.System == "" || a.System == g.Delta.Before.System) && (a.Path == "" || path == "" || a.Path == path)
}

// explainDigestMismatch returns err, the gate's error for file. If Ripple may be the cause of a digest
// mismatch, it adds the reason and removes the hints, because `ripple ack` would replace ESS's digests.
func (g Gate) explainDigestMismatch(file *gate.Acknowledgements, err error) error {
	if g.Comparison == nil {
		return err
	}
	var explanation string
	if file.After != g.Delta.After.Digest {
		explanation = g.Comparison.After().DigestMismatchHint()
	}
	if file.Before != g.Delta.Before.Digest {
		explanation = cmp.Or(explanation, g.Comparison.Before().DigestMismatchHint())
	}
	problems, ok := errors.AsType[delta.Problems](err)
	if explanation == "" || !ok {
		return err
	}
	problems = slices.Clone(problems)
	for i := range problems {
		problems[i].Hint = ""
	}
	return fmt.Errorf("%w%s", problems, explanation)
}

// Acknowledge returns the acknowledgements file with the changes of ids added, or all failing changes
// if ids is empty. It keeps the file's entries if they are for the same two models.
func (g Gate) Acknowledge(ids []string) (update Update, err error) {
	existing := map[string]bool{}
	if info, err := os.Stat(g.AcknowledgementsPath); err == nil && info.Size() > 0 {
		file, err := parseFile(g.AcknowledgementsPath, gate.ReadAcknowledgements)
		if err != nil {
			return update, err
		}
		update.Replaced = !file.MatchesDelta(g.Delta)
		for _, id := range file.Acknowledged {
			existing[id] = !update.Replaced
		}
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return update, err
	}
	result, err := gate.Evaluate(g.Delta, gate.Policy{Threshold: g.Threshold})
	if err != nil {
		return update, err
	}
	isSelected, err := selectChanges(ids, result)
	if err != nil {
		return update, err
	}
	// Changes that share an id are selected together.
	selected := map[string]bool{}
	for _, decision := range sliceutil.Filter(result.Decisions, isSelected) {
		selected[decision.Change.ID()] = true
	}
	allIDs := sliceutil.MapPointers(g.Delta.Changes, (*delta.Change).ID)
	update.Added = sliceutil.Filter(allIDs, func(id string) bool { return selected[id] && !existing[id] })
	acknowledged := sliceutil.Filter(allIDs, func(id string) bool { return selected[id] || existing[id] })
	update.Data, err = gate.Acknowledge(g.Delta, acknowledged).Encode()
	return update, err
}

// selectChanges returns a predicate for the decisions of ids, or for the failing ones if ids is empty.
// It is an error if no result has a change with one of ids.
func selectChanges(ids []string, results ...*gate.Result) (func(gate.Decision) bool, error) {
	known := map[string]bool{}
	for _, result := range results {
		for _, decision := range result.Decisions {
			known[decision.Change.ID()] = true
		}
	}
	for _, id := range ids {
		if !known[id] {
			return nil, fmt.Errorf("no change has the id %q: %s", id, diag.SuggestName(id, maps.Keys(known), "`ripple check` lists the ids"))
		}
	}
	return func(d gate.Decision) bool {
		return len(ids) == 0 && d.Status == gate.Fails || slices.Contains(ids, d.Change.ID())
	}, nil
}
