package compatibility

import (
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/witness"
)

// classifyType returns the rule for a change to a type's variants, alphabet, prefix or shorthand. Example:
// alphabet "abc" → "cba": same-meaning.
func (c classification) classifyType() delta.Rule {
	before, after := findSubjects[model.Type](c)
	switch c.Kind.Name {
	case "variant-order-changed":
		return selectRuleOrUndecided(!before.Ordered && !after.Ordered, delta.RuleOrder)
	case "variant-attributes-changed":
		return selectRuleOrUndecided(delta.ContainsAll(encodeAttributes(after, c.Member), encodeAttributes(before, c.Member)), delta.RuleAddition)
	case "alphabet-changed":
		rule := c.classifyTextConstraint(compareAlphabets)
		isReordered := c.Relation() == delta.Changed && delta.ContainsAll([]rune(before.Body.Alphabet), []rune(after.Body.Alphabet))
		return selectRule(rule == delta.RuleSameWire && isReordered, delta.RuleSameMeaning, rule)
	case "prefix-added", "prefix-removed", "prefix-changed":
		return c.classifyTextConstraint(comparePrefixes)
	case "shorthand-changed":
		if model.IsPresent(c.Before) && model.IsPresent(c.After) {
			return delta.RuleValuesReplaced
		}
	}
	return [...]delta.Rule{
		delta.Changed: delta.RuleValuesReplaced, delta.Expanded: delta.RuleValuesWidened, delta.Narrowed: delta.RuleValuesNarrowed,
	}[c.Relation()]
}

// encodeAttributes returns a comparable encoding of each attribute of the variant variantName.
func encodeAttributes(enum *model.Type, variantName string) []string {
	variant := enum.Body.Variants.Enum[findVariantIndex(enum, variantName)]
	return sliceutil.Map(variant.Attributes, func(attribute model.Attribute) string { return string(model.JSONOf(attribute)) })
}

// parsePredicate parses a model's predicate. An absent one is true, and an unsupported one becomes a test that
// equals only itself.
func parsePredicate(written model.Predicate) *predicate.Node {
	if !model.IsPresent(written) {
		return predicate.Group(predicate.All)
	}
	node, err := predicate.FromJSON(written)
	if err != nil {
		opaque := predicate.Operand{Kind: predicate.Expr, Text: string(written)}
		return &predicate.Node{Kind: predicate.Compare, Left: opaque, Op: "==", Right: opaque}
	}
	return node
}

func parseConjunction(invariants []model.Predicate) *predicate.Node {
	return predicate.Group(predicate.All, sliceutil.Map(invariants, parsePredicate)...)
}

// withAbsentPaths returns space, in which the paths that only other declares are absent.
func withAbsentPaths(space, other witness.Space) witness.Space {
	space.Absent = other.Resolves
	return space
}

// checkImplication returns whether every value of space that satisfies premise satisfies conclusion, with a counterexample
// if breaking. The verdict is compatible only if that is so whether an unknown invariant counts as true or false.
func checkImplication(space witness.Space, premise, conclusion *predicate.Node) (delta.Verdict, string) {
	if found := witness.Find(space, witness.All(witness.IsFalse(conclusion), witness.IsTrue(premise))); found.Certainty == witness.Found {
		return delta.Breaking, found.Example
	}
	weakViolation := witness.Any(
		witness.All(witness.Not(witness.IsTrue(conclusion)), witness.IsTrue(premise)),
		witness.All(witness.IsFalse(conclusion), witness.Not(witness.IsFalse(premise))),
	)
	if witness.Find(space, weakViolation).Certainty == witness.None {
		return delta.Compatible, ""
	}
	return delta.Unknown, ""
}

// classifyTypeInvariants compares the values that the invariants of before and after allow. Example:
// `value > 0` → `value >= 0`: values-widened.
func (c classification) classifyTypeInvariants(before, after *model.Body) delta.Rule {
	result, example := c.searchInvariants(before, after)
	c.Compatibility.Example = example
	return selectRule(result == assignability{}, delta.RuleSameMeaning, result.selectWireRule())
}

// classifyEntity returns the rule for a change to an entity's lifecycle or relations. Example:
// terminal [Done] → [Done, Lost], where Lost is a new state: follows.
func (c classification) classifyEntity() delta.Rule {
	before, after := findSubjects[model.Entity](c)
	switch c.Kind.Name {
	case "terminal-added", "terminal-removed":
		return selectRuleOrUndecided(slices.Contains(before.Lifecycle.States, c.Member) != slices.Contains(after.Lifecycle.States, c.Member), delta.RuleFollows)
	case "relations-changed":
		return c.classifyRelations(before.Relations, after.Relations)
	}
	return c.classifyTransition(before.Lifecycle.Transitions, after.Lifecycle.Transitions)
}

// classifyRelations returns addition only for relations over a new field, which no stored row has filled. Example:
// no relation → one via the existing field owner_id: undecided.
func (c classification) classifyRelations(before, after []model.Relation) delta.Rule {
	usesExistingField := func(relation model.Relation) bool {
		owner := c.Subject
		if relation.Kind == "owns" {
			owner = relation.Target
		}
		return !slices.Contains(before, relation) && model.FindField(c.before.listFields(model.KindEntity, owner), relation.Via) != nil
	}
	if !delta.ContainsAll(after, before) || slices.ContainsFunc(after, usesExistingField) {
		return delta.RuleUndecided
	}
	return selectRule(len(before) == len(after), delta.RuleOrder, delta.RuleAddition)
}

// classifyEntityInvariants returns invariant-stricter if a stored row can violate after. Example:
// `total >= 0` → `total > 0`: invariant-stricter (total = 0).
func (c classification) classifyEntityInvariants(before, after *predicate.Node) delta.Rule {
	beforeRows, afterRows := c.before.buildFieldSpace(newEntityRef(c.Subject)), c.after.buildFieldSpace(newEntityRef(c.Subject))
	stored, example := checkImplication(withAbsentPaths(beforeRows, afterRows), before, after)
	if stored == delta.Breaking {
		c.Compatibility.Example = example
		return delta.RuleInvariantStricter
	}
	// An existing request may write a new field, so the rows of the after revision must be checked too.
	written, _ := checkImplication(afterRows, before, after)
	read, _ := checkImplication(afterRows, after, before)
	return selectRuleOrUndecided(max(stored, written, read) == delta.Compatible, delta.RuleSameMeaning)
}

// classifyTransition returns move-withdrawn if the transition lost a start state. A removed transition counts as
// renamed if others lead from its start states to its target. Example:
// cancel from [Draft, Issued] → from [Draft]: move-withdrawn (from Issued).
func (c classification) classifyTransition(before, after []model.Transition) delta.Rule {
	isChanged := func(t model.Transition) bool { return t.Name == c.Member }
	transition, isRetained := sliceutil.Find(before, isChanged), slices.ContainsFunc(after, isChanged)
	for _, state := range transition.From {
		if !slices.ContainsFunc(after, func(t model.Transition) bool {
			return (isChanged(t) || !isRetained && t.To == transition.To) && slices.Contains(t.From, state)
		}) {
			c.Compatibility.Example = "from " + state
			return delta.RuleMoveWithdrawn
		}
	}
	return delta.RuleUndecided
}
