package compatibility

import (
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/ess/witness"
)

// classifyCommand returns the rule for a command change. Example:
// payload {id: input.id} → {id: input.id, note: input.note}, where note had no source: addition.
func (c classification) classifyCommand() delta.Rule {
	before, after := findSubjects[model.Command](c)
	beforeOutcome, afterOutcome := before.FindOutcome(c.Member), after.FindOutcome(c.Member)
	switch c.Kind.Name {
	case "response-changed":
		return c.classifyFieldList(before.Response, after.Response)
	case "outcome-order-changed", "outcome-added", "outcome-removed", "outcome-condition-changed":
		if !isSearchable(before, after) {
			return delta.RuleUndecided
		}
		return c.classifyRouting(before, after, beforeOutcome, afterOutcome)
	case "outcome-error-changed", "outcome-refuses-changed":
		return selectRuleOrUndecided(beforeOutcome.Error == "" && afterOutcome.Error != "", delta.RuleRequestRefused)
	case "system-issued-changed":
		return selectRuleOrUndecided(before.SystemIssued, delta.RuleAddition)
	case "outcome-returns-changed":
		return selectRuleOrUndecided(beforeOutcome.Returns, delta.RuleResultDropped)
	case "outcome-emits-changed":
		return c.classifyEmits(beforeOutcome.Emits, afterOutcome.Emits)
	}
	if c.isDerivedEffectChange(beforeOutcome, afterOutcome) {
		return delta.RuleFollows
	}
	return selectRuleOrUndecided(c.isDerivedEffectChange(beforeOutcome, removeNewSources(beforeOutcome, afterOutcome)), delta.RuleAddition)
}

// classifyRouting returns the rule for a change to which outcome a request takes: a reordering, addition, removal or new condition.
func (c classification) classifyRouting(before, after *model.Command, beforeOutcome, afterOutcome *model.Outcome) delta.Rule {
	switch {
	case c.Kind.MemberKey == "":
		return c.classifyOutcomeOrder(before, after)
	case beforeOutcome == nil:
		return c.classifyAddedOutcome(after, afterOutcome)
	case afterOutcome == nil:
		return c.classifyRefusal(c.buildRouting(), witness.Found)
	}
	return c.classifyCondition(beforeOutcome, afterOutcome)
}

// classifyRefusal returns request-refused if a search finds, with minCertainty, a request that was accepted and
// is now refused, and that the changed outcome takes or took. Example:
// a refusal `when: n > 10` → `when: n > 5`: request-refused (n = 6).
func (c classification) classifyRefusal(r routing, minCertainty witness.Certainty) delta.Rule {
	involved := witness.All()
	if c.Member != "" {
		involved = witness.Any(r.after.buildOutcomeFormula(c.Member), r.before.buildOutcomeFormula(c.Member))
	}
	if beforeBranch, afterBranch := r.before.findByName(c.Member), r.after.findByName(c.Member); beforeBranch != nil && afterBranch != nil {
		involved = witness.All(witness.Xor(beforeBranch.guard, afterBranch.guard), involved) // else another change is the cause
	}
	found := witness.Find(r.requests, witness.All(involved, r.after.buildRefusalFormula(), r.before.buildAcceptanceFormula()))
	c.Compatibility.Example = found.Example
	return selectRuleOrUndecided(found.Certainty >= minCertainty, delta.RuleRequestRefused)
}

// isUnsatisfiable reports whether formula is false for every request of existing callers and existing bindings.
func (r routing) isUnsatisfiable(formula *witness.Formula) bool {
	if witness.Find(r.requests, formula).Certainty != witness.None {
		return false
	}
	invocations, bound := r.getInvocations()
	return !bound || witness.Find(invocations, formula).Certainty == witness.None
}

// classifyUndecidable returns fallback if no existing request satisfies undecidable. Example:
// no outcome → one with `when: trial == true`, where trial is a new optional input: guard-undecidable (trial absent).
func (c classification) classifyUndecidable(r routing, undecidable *witness.Formula, fallback delta.Rule) delta.Rule {
	// The absence of a new required input is a change of its own.
	before, after := findSubjects[model.Command](c)
	required := slices.DeleteFunc(slices.Clone(after.Input), func(input model.Field) bool {
		return model.FindField(before.Input, input.Name) != nil || c.after.resolveType(&input.Type).optional
	})
	r.requests.Stored = withFields(r.requests.Stored, required)
	if r.isUnsatisfiable(undecidable) {
		return fallback
	}
	found := witness.Find(r.requests, undecidable)
	c.Compatibility.Example = found.Example
	return selectRuleOrUndecided(found.Certainty == witness.Found, delta.RuleGuardUndecidable)
}

// classifyAddedOutcome returns unreached if no existing request satisfies the guard of added. Example:
// no outcome → one with `when: defined(coupon)`, where coupon is a new optional input: unreached.
func (c classification) classifyAddedOutcome(command *model.Command, added *model.Outcome) delta.Rule {
	r := c.buildRouting()
	// An added transition removes its start states from `wrong_state`, even if its guard never holds.
	shiftsWrongState := added.Subject != nil && added.Subject.Transition != nil &&
		slices.ContainsFunc(command.Outcomes, func(o model.Outcome) bool { return o.Condition.Kind == model.WrongState })
	if branch := r.after.findByName(c.Member); !shiftsWrongState && r.isUnsatisfiable(branch.guard) {
		return c.classifyUndecidable(r, branch.undecidable, delta.RuleUnreached)
	}
	if added.Error == "" {
		return delta.RuleUndecided
	}
	return c.classifyRefusal(r, witness.Possible) // an added refusal is assumed reachable unless disproved
}

// classifyCondition returns the rule for an outcome's changed condition. Example:
// `when: n > 0` → `when: n >= 1` over an Integer: same-meaning.
func (c classification) classifyCondition(before, after *model.Outcome) delta.Rule {
	if isEqualAfter(clearConditionCopies, &before.Condition, &after.Condition) {
		return delta.RuleFollows
	}
	if isEqualAfter(func(condition *model.Condition) { clearConditionCopies(condition); condition.Cause = "" }, &before.Condition, &after.Condition) {
		return delta.RuleDocumentation
	}
	r := c.buildRouting()
	sameKind := before.Condition.Kind == after.Condition.Kind // the kind sets the precedence
	beforeBranch, afterBranch := r.before.findByName(c.Member), r.after.findByName(c.Member)
	if sameKind && r.isUnsatisfiable(witness.Xor(beforeBranch.guard, afterBranch.guard)) {
		return c.classifyUndecidable(r, witness.All(afterBranch.undecidable, witness.Not(beforeBranch.undecidable)), delta.RuleSameMeaning)
	}
	return c.classifyRefusal(r, witness.Found)
}

// classifyOutcomeOrder returns order if no request satisfies the guards of two outcomes that changed order. Example:
// [n < 0, n > 9] → [n > 9, n < 0]: order.
func (c classification) classifyOutcomeOrder(before, after *model.Command) delta.Rule {
	r := c.buildRouting()
	swaps := listSwaps(before, after)
	overlapping := sliceutil.Find(swaps, func(s swap) bool {
		first, second := r.after.findByName(s.first), r.after.findByName(s.second)
		return first.Condition.Kind != model.Otherwise && second.Condition.Kind != model.Otherwise && !r.isUnsatisfiable(witness.All(first.guard, second.guard))
	})
	rule, cause := delta.RuleOrder, swaps[0]
	if overlapping != nil {
		rule, cause = c.classifyRefusal(r, witness.Found), *overlapping
	}
	for i := 0; rule == delta.RuleOrder && i < len(swaps); i++ {
		first, second := r.after.findByName(swaps[i].first), r.after.findByName(swaps[i].second)
		if rankOutcome(first.Outcome) != rankOutcome(second.Outcome) {
			continue
		}
		if rule = c.classifyUndecidable(r, witness.All(first.undecidable, second.guard), delta.RuleOrder); rule != delta.RuleOrder {
			cause = swaps[i]
		}
	}
	if c.Compatibility.Example != "" {
		c.Compatibility.Example += "; "
	}
	c.Compatibility.Example += cause.String()
	return rule
}

// swap is two entries of a list whose relative order changed: first now precedes second.
type swap struct {
	first, second string
	// isSecondMoved is set if second counts as the entry that moved.
	isSecondMoved bool
}

func (s swap) String() string {
	if s.isSecondMoved {
		return "`" + s.second + "` moved after `" + s.first + "`"
	}
	return "`" + s.first + "` moved before `" + s.second + "`"
}

// listSwaps returns each pair of outcomes that changed order. The one that is in more such pairs counts as moved. Example:
// [a, b, c] → [c, a, b]: c moved before a, c moved before b.
func listSwaps(before, after *model.Command) []swap {
	var swaps []swap
	swapCounts := map[string]int{}
	for i := range before.Outcomes {
		second := before.Outcomes[i].Name
		for _, first := range after.Outcomes[:max(0, after.FindOutcomeIndex(second))] {
			if before.FindOutcomeIndex(first.Name) > i {
				swaps = append(swaps, swap{first: first.Name, second: second})
				swapCounts[first.Name]++
				swapCounts[second]++
			}
		}
	}
	for i, s := range swaps {
		swaps[i].isSecondMoved = swapCounts[s.second] > swapCounts[s.first]
	}
	return swaps
}

// classifyEmits returns the rule for an outcome's changed list of events. Example:
// [Paid] → [Paid, Audited]: addition if Audited is newly declared, else undecided, as existing readers may react to it.
func (c classification) classifyEmits(before, after []string) delta.Rule {
	if dropped := sliceutil.Subtract(before, after); dropped != nil {
		c.Compatibility.Example = "`" + dropped[0] + "`"
		return delta.RuleResultDropped
	}
	known := sliceutil.Filter(after, func(event string) bool { return c.before.Find(model.KindEvent, event) != nil })
	return selectRuleOrUndecided(slices.Equal(before, known), delta.RuleAddition)
}
