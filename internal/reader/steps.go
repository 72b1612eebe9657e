package reader

import (
	"context"

	"ripple/internal/analysis"
	"ripple/internal/delta"
	"ripple/internal/history"
	"ripple/internal/store"
)

// loadStepBetween returns the comparison of two revisions that have models, from the store if it has it.
func (s *Snapshot) loadStepBetween(ctx context.Context, pair revisionPair) (step *history.Step, err error) {
	if cached, found := s.replica.steps.Load(pair); found {
		return cached.(*history.Step), nil
	}
	if data := s.Step(pair.to); data != nil && pair.from == s.Base(pair.to) {
		step, err = history.DecodeStep(data)
	} else {
		// pair.from is not the base, or a backfill has changed the base and has not yet rewritten the step.
		step, err = s.computeStep(ctx, pair)
	}
	if err != nil {
		return nil, err
	}
	s.replica.steps.Store(pair, step)
	return step, nil
}

// computeStep compares the revisions of pair under the policy of pair.from.
func (s *Snapshot) computeStep(ctx context.Context, pair revisionPair) (*history.Step, error) {
	entry, err := s.ReadProjectEntry(ctx, pair.from)
	if err != nil {
		return nil, err
	}
	return analysis.ComputeStep(ctx, s.replica.differ, s.Model(pair.from), s.Model(pair.to), entry.GetPolicy(), s.getGraph(pair))
}

// loadEntry returns revision seq with the result of its step under rules.
func (s *Snapshot) loadEntry(ctx context.Context, seq store.Seq, rules delta.Rules) (history.Entry, error) {
	return s.loadEntryBetween(ctx, revisionPair{s.Base(seq), seq}, rules)
}

// loadEntryBetween is loadEntry for revision pair.to with the base pair.from, which is 0 if it has no step.
func (s *Snapshot) loadEntryBetween(ctx context.Context, pair revisionPair, rules delta.Rules) (history.Entry, error) {
	if pair.from == 0 {
		return history.Entry{Seq: pair.to}, nil
	}
	step, err := s.loadStepBetween(ctx, pair)
	if err != nil {
		return history.Entry{}, err
	}
	return history.Entry{Seq: pair.to, Base: pair.from, StepResult: step.ResultFor(rules)}, nil
}

// loadEntries calls loadEntry for each of seqs.
func (s *Snapshot) loadEntries(ctx context.Context, seqs []store.Seq, rules delta.Rules) ([]history.Entry, error) {
	return tryMap(ctx, seqs, func(seq store.Seq) (history.Entry, error) { return s.loadEntry(ctx, seq, rules) })
}
