package analysis

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/diff"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/history"
	"ripple/internal/impact"
	"ripple/internal/project"
)

// ComputeStep compares two models under every rule set, and walks the graph between them. policy may be nil.
func ComputeStep(ctx context.Context, differ *diff.Differ, before, after *model.Model, policy *project.Policy, between impact.Graph) (*history.Step, error) {
	step, builder := &history.Step{}, effectBuilder{between, map[causeKey]history.Cause{}, map[uint64]*roaring.Bitmap{}}
	var err error
	deltas := differ.CompareUnderAllRules(before, after, policy)
	for index, d := range deltas {
		step.Before, step.After = d.Before, d.After
		isPrecise := delta.Rules(index) == delta.Strict
		if index > 0 && !isPrecise && history.SameSlice(deltas[index-1].Changes, d.Changes) {
			step.Results = append(step.Results, step.Results[index-1])
			continue
		}
		result := history.StepResult{Changes: stripContent(d.Changes)}
		if same := slices.IndexFunc(step.Results, func(other history.StepResult) bool { return haveSameCauses(other.Changes, d.Changes) }); same >= 0 && !isPrecise {
			result.Effect = step.Results[same].Effect
		} else if result.Effect, err = builder.buildEffect(ctx, impact.FindCauses(d.Changes, delta.Rules(index), before, after)); err != nil {
			return nil, err
		} else {
			result.IsPrecise = isPrecise
		}
		step.Results = append(step.Results, result)
	}
	return step, nil
}

// haveSameCauses reports whether two lists of changes have the same effect on the graph.
func haveSameCauses(a, b []delta.Change) bool {
	return slices.EqualFunc(a, b, func(x, y delta.Change) bool { return x.Compare(&y) == 0 && x.OwesWhole == y.OwesWhole })
}

func stripContent(changes []delta.Change) []delta.Change {
	changes = slices.Clone(changes)
	for i := range changes {
		changes[i].Content, changes[i].Differences = delta.Content{}, slices.Clone(changes[i].Differences)
		for j := range changes[i].Differences {
			changes[i].Differences[j].Content = delta.Content{}
		}
	}
	return changes
}

// effectBuilder computes the effects of one step. Rule sets share most changes, so it walks once for each.
type effectBuilder struct {
	graph  impact.Graph
	causes map[causeKey]history.Cause
	// sharedBitmaps deduplicates, by checksum, the dependents of the shared sets that many changes reach.
	sharedBitmaps map[uint64]*roaring.Bitmap
}

// causeKey identifies the causes that reach the same nodes.
type causeKey struct {
	origin model.Ref
	// changeID is set where the reached nodes depend on more than origin: for an actor, and under precise selection.
	changeID  string
	isPrecise bool
}

// buildEffect returns the nodes that causes reach, together and one by one.
func (b *effectBuilder) buildEffect(ctx context.Context, causes []impact.Cause) (*history.Effect, error) {
	result, err := impact.Analyze(ctx, impact.Input{Graph: b.graph, Causes: causes})
	if err != nil {
		return nil, err
	}
	effect := history.EffectOf(result)
	if effect.Causes, err = b.reachCauses(ctx, causes); err != nil {
		return nil, err
	}
	residualParts, err := b.reachCauses(ctx, splitResidualCauses(causes))
	if err != nil {
		return nil, err
	}
	constructs := sliceutil.Map(result.Constructs, func(item impact.Item) graph.ID { return item.ID })
	groups, err := history.LoadGroups(ctx, b.graph.Index, b.graph.Walker, constructs)
	if err != nil {
		return nil, err
	}
	effect.Couplings = groups.Couplings(slices.Concat(effect.Causes, residualParts))
	return effect, nil
}

// splitResidualCauses returns one cause for each declaration that a residual difference changes.
func splitResidualCauses(causes []impact.Cause) (parts []impact.Cause) {
	for _, cause := range causes {
		for i := 0; cause.IsSystemWide() && i < len(cause.Scopes); i++ {
			part := cause
			part.Origin, part.Scopes = cause.Scopes[i].Subject, cause.Scopes[i:i+1]
			parts = append(parts, part)
		}
	}
	return parts
}

// reachCauses calls reachCause for each of causes.
func (b *effectBuilder) reachCauses(ctx context.Context, causes []impact.Cause) (_ []history.Cause, err error) {
	results := make([]history.Cause, len(causes))
	for i, cause := range causes {
		if results[i], err = b.reachCause(ctx, cause); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// reachCause returns the nodes that cause reaches.
func (b *effectBuilder) reachCause(ctx context.Context, cause impact.Cause) (history.Cause, error) {
	key := causeKey{origin: cause.Origin, isPrecise: cause.IsPrecise}
	if cause.IsPrecise || cause.Origin.Kind == model.KindActor {
		key.changeID = cause.ID
	}
	result, isCached := b.causes[key]
	if isCached {
		return result, nil
	}
	reached, err := b.graph.Reach(ctx, []impact.Cause{cause})
	if err != nil {
		return result, err
	}
	result = history.Cause{
		Constructs: len(reached.Constructs),
		Direct:     history.HitSet(reached.Constructs, reached.Scenarios, reached.Artifacts),
		Shared:     history.HitSet(reached.SetScenarios, reached.SetArtifacts),
		Affected:   history.SetOf(reached.Affected),
		Exercised:  history.HitSet(reached.Exercised),
	}
	for i := 0; cause.IsPrecise && i < len(cause.Scopes); i++ {
		subject, _ := b.graph.Index.Lookup(graph.ConstructNode(cause.Scopes[i].Subject))
		result.Subjects = append(result.Subjects, subject)
	}
	checksum := result.Shared.Checksum()
	if known := b.sharedBitmaps[checksum]; known != nil && known.Equals(result.Shared) {
		result.Shared = known
	}
	if origin, exists := b.graph.Index.Lookup(graph.ConstructNode(cause.Origin)); exists {
		result.Origin = &origin
	}
	b.causes[key], b.sharedBitmaps[checksum] = result, result.Shared
	return result, nil
}
