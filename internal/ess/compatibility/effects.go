package compatibility

import (
	"cmp"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
)

// hasEqualSources reports whether before and after assign the same source to each field that the declaration
// has in both revisions. Example:
// {a: input.a, b: input.b} → {a: input.a}, where field b was removed: true.
func (c *Classifier) hasEqualSources(kind model.Kind, name string, before, after []model.Assignment) bool {
	beforeByTarget, afterByTarget := indexByName(before, getTarget), indexByName(after, getTarget)
	beforeFields, afterFields := indexByName(c.before.listFields(kind, name), getFieldName), indexByName(c.after.listFields(kind, name), getFieldName)
	for _, assignment := range slices.Concat(before, after) {
		field := assignment.Target
		if isAddedOrRemoved := (beforeFields[field] == nil) != (afterFields[field] == nil); !isAddedOrRemoved && !c.hasEqualSource(beforeByTarget[field], afterByTarget[field]) {
			return false
		}
	}
	return true
}

// hasEqualSource reports whether two assignments, which may be nil, produce the same value.
func (c *Classifier) hasEqualSource(before, after *model.Assignment) bool {
	if before == nil || after == nil {
		return false
	}
	if before.Conversion+after.Conversion != "" && (!before.Value.Type.Equal(after.Value.Type) || !before.TargetType.Equal(&after.TargetType)) {
		return false // a different conversion may produce a different value
	}
	return isEqualAfter(clearValueCopies, &before.Value, &after.Value) &&
		c.hasEqualSources(model.KindType, after.TargetType.DeclaredName(), before.Value.Fields, after.Value.Fields)
}

// isDerivedEffectChange reports whether the changed part of an outcome differs only as a result of other changes. Example:
// a subject that takes transition `close`, whose `from` goes from [Open] → [Open, Held]: follows.
func (c classification) isDerivedEffectChange(before, after *model.Outcome) bool {
	switch c.Kind.Name {
	case "outcome-subject-changed":
		return isEqualAfter(clearSubjectCopies, before.Subject, after.Subject)
	case "outcome-payload-changed", "outcome-response-payload-changed":
		return !slices.ContainsFunc(before.Emits, func(event string) bool {
			return slices.Contains(after.Emits, event) && !c.hasEqualSources(model.KindEvent, event, findPayload(before, event), findPayload(after, event))
		})
	case "outcome-sets-changed":
		beforeEntity, _ := getEffect(before)
		entity, _ := getEffect(after)
		return beforeEntity == entity && c.hasEqualSources(model.KindEntity, entity, before.Sets, after.Sets)
	case "outcome-set-effect-changed":
		return isEqualAfter(clearInstancesCopies, before.Instances, after.Instances) && slices.EqualFunc(before.Affects, after.Affects, c.isEqualAffect)
	}
	return before.Error == after.Error && c.hasEqualSources(model.KindError, after.Error, before.ErrorPayload, after.ErrorPayload)
}

// removeNewSources returns a copy of after without the payload fields that before did not assign. Their values
// were the implementation's choice, so no reader could rely on them.
func removeNewSources(before, after *model.Outcome) *model.Outcome {
	keepFilled := func(beforeFields, afterFields []model.Assignment) []model.Assignment {
		filled := indexByName(beforeFields, getTarget)
		return sliceutil.Filter(afterFields, func(a model.Assignment) bool { return filled[a.Target] != nil })
	}
	kept := *after
	kept.ErrorPayload = keepFilled(before.ErrorPayload, after.ErrorPayload)
	kept.Payload = editClones(after.Payload, func(p *model.Payload) { p.Fields = keepFilled(findPayload(before, p.Event), p.Fields) })
	return &kept
}

func getTarget(assignment *model.Assignment) string { return assignment.Target }

func findPayload(outcome *model.Outcome, event string) []model.Assignment {
	return cmp.Or(sliceutil.Find(outcome.Payload, func(p model.Payload) bool { return p.Event == event }), &model.Payload{}).Fields
}

// getEffect returns the entity that outcome acts on, as its subject or its instances, and the effect on it.
func getEffect(outcome *model.Outcome) (entity, effect string) {
	switch {
	case outcome.Subject != nil:
		return outcome.Subject.Entity, outcome.Subject.Effect
	case outcome.Instances != nil:
		return outcome.Instances.Entity, outcome.Instances.Effect
	}
	return "", ""
}

// isEqualAffect reports whether two effects on other rows differ only as a result of other changes.
func (c *Classifier) isEqualAffect(before, after model.Affect) bool {
	return isEqualAfter(clearAffectCopies, &before, &after) &&
		c.hasEqualSources(model.KindEntity, after.Entity, before.Sets, after.Sets)
}
