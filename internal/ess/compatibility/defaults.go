package compatibility

import (
	"slices"

	"ripple/internal/ess/model"
)

// isDefaultedInputChange reports whether the changed effect of an outcome is the same for every request that omits the
// command's new inputs. Example:
// `days: 3` → `days: {input: days, else: 3}`, where days is a new optional input: true.
func (c classification) isDefaultedInputChange() bool {
	if !slices.Contains([]string{"outcome-sets-changed", "outcome-payload-changed", "outcome-response-payload-changed", "outcome-error-payload-changed", "outcome-set-effect-changed"}, c.Kind.Name) {
		return false
	}
	before, after := findSubjects[model.Command](c)
	boundInputs := c.getBindingGraph().listBoundInputs(before, after)
	isNewInput := func(name string) bool {
		return model.FindField(after.Input, name) != nil && model.FindField(before.Input, name) == nil && model.FindField(boundInputs, name) == nil
	}
	var substitute func(assignments []model.Assignment) []model.Assignment
	substitute = func(assignments []model.Assignment) []model.Assignment {
		return editClones(assignments, func(assignment *model.Assignment) {
			value := &assignment.Value
			value.Fields = substitute(value.Fields)
			if value.Kind != "input_or_generated" || !isNewInput(value.Field) {
				return
			}
			if value.Otherwise == nil {
				*value = model.Value{Kind: "generated"}
			} else if literal, isLiteral := model.DecodeRaw[string](value.Otherwise); isLiteral {
				*value = model.Value{Kind: "literal", Literal: &literal}
			}
		})
	}
	outcome := *after.FindOutcome(c.Member)
	outcome.Sets, outcome.ErrorPayload = substitute(outcome.Sets), substitute(outcome.ErrorPayload)
	outcome.Payload = editClones(outcome.Payload, func(payload *model.Payload) { payload.Fields = substitute(payload.Fields) })
	outcome.Affects = editClones(outcome.Affects, func(affect *model.Affect) { affect.Sets = substitute(affect.Sets) })
	return c.isDerivedEffectChange(before.FindOutcome(c.Member), &outcome)
}
