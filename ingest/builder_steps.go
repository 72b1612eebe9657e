package ingest

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"ripple/internal/analysis"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/history"
	"ripple/internal/impact"
	"ripple/internal/store"
)

// updateStep compares revision seq with its base under the policy of the base, unless its stored step is current.
// It prefers the models in compiled, since the declarations of a stored model have to be decoded.
func (b *builder) updateStep(ctx context.Context, seq store.Seq, compiled map[store.Seq]*analysis.Revision) error {
	if !b.IsStepOutdated(seq) {
		return nil
	}
	record := store.Step{Seq: seq, Base: b.Base(seq)}
	if record.Base != 0 {
		entry, err := b.ReadProjectEntry(ctx, record.Base)
		if err != nil {
			return err
		}
		unionGraph := impact.Graph{Index: b.Index(), Walker: b.Walker(record.Base, seq), Presence: b.Presence(record.Base, seq)}
		step, err := analysis.ComputeStep(ctx, b.differ, b.getModel(record.Base, compiled[record.Base]), b.getModel(seq, compiled[seq]), entry.GetPolicy(), unionGraph)
		if err != nil {
			return err
		}
		if record.Data, err = step.Encode(); err != nil {
			return err
		}
		record.Changes, record.WholeReasons = flattenStep(step)
	}
	b.addToBatch(store.Batch{Steps: []store.Step{record}})
	return nil
}

func (b *builder) getModel(seq store.Seq, compiled *analysis.Revision) *model.Model {
	if compiled != nil {
		return compiled.Model
	}
	return b.Model(seq)
}

// flattenStep returns the rows for Cypher queries: each change once for all rule sets that classify it alike.
func flattenStep(step *history.Step) (changes []store.Change, wholeReasons []store.WholeReasons) {
	type changeKey struct {
		id       string
		verdicts delta.Verdicts
	}
	indexByKey := map[changeKey]int{}
	for _, rules := range delta.AllRules() {
		result, name := step.ResultFor(rules), rules.String()
		wholeReasons = append(wholeReasons, store.WholeReasons{Rules: name, Scenarios: result.Scenarios.Whole, Artifacts: result.Artifacts.Whole})
		for i := range result.Changes {
			change := &result.Changes[i]
			key := changeKey{change.ID(), change.Compatibility.Verdicts}
			index, seen := indexByKey[key]
			if !seen {
				index, indexByKey[key] = len(changes), len(changes)
				changes = append(changes, store.Change{
					ID: key.id, Kind: change.Kind.Name, Member: change.Member, Origin: result.Causes[i].Origin,
					Verdict: key.verdicts.Overall().String(), Callers: key.verdicts.Callers.String(),
					Readers: key.verdicts.Readers.String(), History: key.verdicts.History.String(),
				})
			}
			if !slices.Contains(changes[index].Rules, name) { // a repeatable kind has one id for several changes
				changes[index].Rules = append(changes[index].Rules, name)
			}
			if cause := &result.Causes[i]; result.IsPrecise {
				changes[index].Subjects = cause.Subjects
				for id := range roaring.Values(cause.Affected) {
					changes[index].Affected = append(changes[index].Affected, graph.ID(id))
				}
			}
		}
	}
	return changes, wholeReasons
}
