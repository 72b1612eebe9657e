package affected

import (
	"slices"

	"ripple/internal/ess/model"
)

// addUndecidable adds what a change with the verdict same-meaning, order or guard-undecidable affects: the same
// guards are true as before. A guard that reads an absent value is neither true nor false, and ESS then takes no later outcome.
func (f *Finder) addUndecidable(commandName, kind, outcomeName string) {
	commands := findBoth[*model.Command](f, model.KindCommand, commandName)
	switch kind {
	case "outcome-condition-changed":
		for i, command := range commands {
			if canReadAbsentValue(f.models[i], command, command.FindOutcome(outcomeName)) {
				f.addDecided(command, outcomeName, false)
			}
		}
	case "outcome-order-changed":
		before, after := commands[0], commands[1]
		for i := range after.Outcomes {
			guard := &after.Outcomes[i]
			if !canReadAbsentValue(f.models[1], after, guard) {
				continue
			}
			// The outcomes that guard followed in the before model, and now precedes.
			for j := range max(0, before.FindOutcomeIndex(guard.Name)) {
				if outcome := &before.Outcomes[j]; after.FindOutcomeIndex(outcome.Name) > i {
					f.addOutcome(before, outcome)
				}
			}
		}
	}
}

// canReadAbsentValue reports whether the condition of outcome names an input or a stored field that can lack a value.
func canReadAbsentValue(m *model.Model, command *model.Command, outcome *model.Outcome) bool {
	fields := slices.Clone(command.Input)
	readsRows := outcome.Condition.Kind != model.When && outcome.Condition.Kind != model.ExternalWhen
	for i := range command.Outcomes {
		for _, name := range command.Outcomes[i].Entities() {
			if entity := model.As[*model.Entity](m.Find(model.KindEntity, name)); entity != nil && readsRows {
				fields = append(fields, entity.Fields...)
			}
		}
	}
	condition, seen := encodeCondition(outcome), map[string]bool{}
	var canBeAbsent func(*model.TypeRef) bool
	isAbsentField := func(field model.Field) bool {
		return containsIdentifier(condition, field.Name) && canBeAbsent(&field.Type)
	}
	canBeAbsent = func(typeRef *model.TypeRef) bool {
		declared := model.As[*model.Type](m.Find(model.KindType, typeRef.Name))
		if declared == nil {
			// A path into a list, a map or a Json value can lead to nothing.
			return typeRef.Kind != model.Primitive || typeRef.Name == "json"
		}
		if seen[declared.Name] {
			return false
		}
		seen[declared.Name] = true
		body := &declared.Body
		return body.Kind == model.Union || body.Of != nil && canBeAbsent(body.Of) || slices.ContainsFunc(body.Fields, isAbsentField) ||
			slices.ContainsFunc(body.Variants.Enum, func(variant model.Variant) bool { return len(variant.Attributes) > 0 })
	}
	return outcome.DecidedByCaller || slices.ContainsFunc(fields, isAbsentField)
}
