package compatibility

import (
	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/witness"
)

// recordEvidence adds what ess-diff/16 and ess-diff/17 record about a change that breaks callers.
func (c classification) recordEvidence() {
	if c.rules.Version() >= delta.ShapesVersion && c.RetypesInput() {
		before, after := c.getChangedTypes()
		beforeContainer, beforeKnown := c.before.resolveType(before).getContainer()
		afterContainer, afterKnown := c.after.resolveType(after).getContainer()
		if shapes := (delta.Shapes{Before: beforeContainer, After: afterContainer}); beforeKnown && afterKnown && shapes.Differ() {
			c.Compatibility.Shapes = &shapes
		}
	}
	if c.rules.Version() < delta.NarrowsVersion {
		return
	}
	switch narrowing := c.Narrowing(); narrowing {
	case delta.NoNarrowing:
	case delta.RequiredInput:
		if _, added := c.findChangedField(); !c.after.resolveType(&added.Type).optional {
			c.Compatibility.Narrows = narrowing
		}
	default:
		if c.refusesAcceptedInput() {
			c.Compatibility.Narrows = narrowing
		}
	}
}

// refusesAcceptedInput reports whether the changed outcome refuses an input that the before revision
// accepted. Like ESS, it searches only among plain `when` guards, in their declared order. Example:
// no refusal → a first outcome that refuses `when: kind == gift`: true.
func (c classification) refusesAcceptedInput() bool {
	before, after := findSubjects[model.Command](c)
	index := after.FindOutcomeIndex(c.Member)
	if !isSearchable(before, after) || after.Outcomes[index].Error == "" {
		return false
	}
	var required, accepting []*predicate.Node
	for _, outcome := range after.Outcomes[:index+1] {
		if outcome.Condition.Kind != model.When {
			return false
		}
		required = append(required, predicate.Negate(parsePredicate(outcome.Condition.Predicate)))
	}
	required[index] = predicate.Negate(required[index])
	for _, outcome := range before.Outcomes {
		switch kind, guard := outcome.Condition.Kind, parsePredicate(outcome.Condition.Guard()); {
		case outcome.Error == "" && (kind == model.When || kind == model.Otherwise):
			accepting = append(accepting, guard)
		case kind == model.When:
			required = append(required, predicate.Negate(guard))
		default:
			return false
		}
	}
	required = append(required, predicate.Group(predicate.Any, accepting...))
	return witness.HasEqualityWitness(witness.Space{Model: c.before.Model, Fields: before.Input}, predicate.Group(predicate.All, required...))
}
