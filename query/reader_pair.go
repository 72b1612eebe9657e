package query

import (
	"context"

	"ripple/internal/reader"
)

// Pair returns two stored revisions with their models and files, for the reports and the gate of a Diff.
func (r *Reader) Pair(ctx context.Context, request Between) (*Pair, error) {
	stored, err := reader.Run(ctx, r.reader, request.System, request, reader.LoadPair)
	if err != nil {
		return nil, err
	}
	return newStoredPair(stored), nil
}

func newStoredPair(stored reader.Pair) *Pair {
	pair := &Pair{Before: newSpec(stored.BeforeSource), After: newSpec(stored.AfterSource)}
	pair.policy.System = stored.BeforeEntry
	pair.Before.Model, pair.After.Model = newModel(stored.Before()), newModel(stored.After())
	return pair
}

// ImpactReport is Diff.Impact for two stored revisions: the store runs the traversal, and the result
// can be written in every format. It uses the before revision's attached suite and generated tree unless
// options provides others. Without a suite, or with options.Scenarios, it uses the derived scenarios.
func (r *Reader) ImpactReport(ctx context.Context, request Between, options ImpactOptions) (*Impact, error) {
	return reader.Run(ctx, r.reader, request.System, request, func(ctx context.Context, s *reader.Snapshot, request Between) (*Impact, error) {
		rules, err := reader.ParseRules(request.UnderRules)
		if err != nil {
			return nil, err
		}
		stored, err := reader.LoadPair(ctx, s, request)
		if err != nil {
			return nil, err
		}
		result, err := newStoredPair(stored).computeImpact(ctx, stored.Comparison, rules, options)
		if err != nil {
			return nil, err
		}
		// Fetch the edges now, so that Run detects a rebuild of the system during the fetch.
		if _, err = result.impact.Explain(ctx); err == nil {
			result.Dependents, err = stored.LoadDependents(ctx, result.impact)
		}
		return result, err
	})
}

// Explore calls use with the Explorer of a stored revision, which is valid only until use returns.
// If the system is rebuilt during the call, use is called again and must discard its earlier results.
func (r *Reader) Explore(ctx context.Context, request AtRevision, use func(*Explorer) error) error {
	_, err := reader.Run(ctx, r.reader, request.System, request, func(ctx context.Context, s *reader.Snapshot, request AtRevision) (struct{}, error) {
		stored, err := reader.LoadRevision(ctx, s, request)
		if err != nil {
			return struct{}{}, err
		}
		return struct{}{}, use(&Explorer{newStoredPair(stored), stored.Comparison, RulesStrict, &stored})
	})
	return err
}
