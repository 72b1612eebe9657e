package compatibility

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/ess/model"
)

// The compiler copies types, names and transition states into the declarations that refer to them. The original
// has its own change, so the rules ignore the copies. A clear function modifies only its argument's own fields,
// and clones the values that they point to, because the model is immutable.

// isEqualAfter reports whether before and after, which may be nil, are equal once edit is applied to a clone of each.
func isEqualAfter[T any](edit func(*T), before, after *T) bool {
	return isEqualJSON(editClone(before, edit), editClone(after, edit))
}

func isEqualJSON[T any](before, after T) bool {
	return bytes.Equal(model.JSONOf(before), model.JSONOf(after))
}

// editClone returns a shallow copy of value with edit applied, or nil if value is nil.
func editClone[T any](value *T, edit func(*T)) *T {
	if value == nil {
		return nil
	}
	clone := *value
	edit(&clone)
	return &clone
}

// editClones returns a shallow copy of values with edit applied to each element.
func editClones[T any](values []T, edit func(*T)) []T {
	clones := slices.Clone(values)
	for i := range clones {
		edit(&clones[i])
	}
	return clones
}

// editRaw applies edit to raw decoded as a T. It returns raw unchanged if T cannot represent all of it.
func editRaw[T any](raw jsontext.Value, edit func(*T)) jsontext.Value {
	if value, isComplete := model.DecodeRaw[T](raw); isComplete {
		return model.JSONOf(editClone(&value, edit))
	}
	return raw
}

func clearDocumentation(naming *model.Naming) {
	naming.Display, naming.Summary = model.OptionalText{}, model.OptionalText{}
}

func clearSourceFieldDocumentation(field *model.SourceField) { clearDocumentation(&field.Naming) }

func clearPeriodicDocumentation(periodic *model.Periodic) {
	clearField := func(field *model.Field) { clearDocumentation(&field.Naming) }
	periodic.Context, periodic.Read = editClones(periodic.Context, clearField), editClones(periodic.Read, clearField)
	periodic.Host.ContextFields = editClones(periodic.Host.ContextFields, clearSourceFieldDocumentation)
	periodic.Host.ReadFields = editClones(periodic.Host.ReadFields, clearSourceFieldDocumentation)
}

func clearGroupSummaries(cli *model.CLI) {
	cli.Groups = editClones(cli.Groups, func(group *model.CLIGroup) { group.Summary = model.OptionalText{} })
}

func clearViaType(via *model.Via) { via.Type = model.TypeRef{} }

func clearReadTypes(selection *model.Selection) {
	selection.Reads = editClones(selection.Reads, func(read *model.PublishedRead) { read.Type = model.TypeRef{} })
}

func clearTransitionStates(transition *model.Transition) { transition.From, transition.To = nil, "" }

func clearConditionCopies(condition *model.Condition) {
	condition.Via, condition.Selection = editClone(condition.Via, clearViaType), editClone(condition.Selection, clearReadTypes)
	condition.Also = editClones(condition.Also, func(row *model.RelatedRow) { clearViaType(&row.Via) })
}

// clearAccessorCopies keeps the path of plan, and clears the steps that the compiler derives from the types along it.
func clearAccessorCopies(plan *model.AccessorPlan) {
	plan.Start, plan.Nodes = 0, nil
	clearSourceFieldDocumentation(&plan.Root)
}

// clearValueCopies also clears value.Fields, which hasEqualSources compares by target.
func clearValueCopies(value *model.Value) {
	value.Type, value.Types, value.Fields = nil, nil, nil
	value.Via, value.Selection = editClone(value.Via, clearViaType), editClone(value.Selection, clearReadTypes)
	value.Through = editClones(value.Through, func(hop *model.Hop) { hop.Type = model.TypeRef{} })
	value.Plan, value.Projection = editClone(value.Plan, clearAccessorCopies), editRaw(value.Projection, clearAccessorCopies)
}

func clearSelectionCopies(selection *model.BindingSelection) {
	selection.Types, selection.Plan = nil, editRaw(selection.Plan, func(plan *model.SelectionPlan) {
		plan.Inputs = editClones(plan.Inputs, func(input *model.SelectionInput) {
			input.Conversion, input.Source.Plan = nil, editClone(input.Source.Plan, clearAccessorCopies)
			input.Source.Field = editClone(input.Source.Field, clearSourceFieldDocumentation)
		})
		plan.Selectors = editClones(plan.Selectors, func(selector *model.Selector) {
			selector.Operation.Reads = editClones(selector.Operation.Reads, func(read *model.Entry[*model.AccessorPlan]) {
				read.Value = editClone(read.Value, clearAccessorCopies)
			})
		})
	})
}

func clearSubjectCopies(subject *model.Subject) {
	subject.Instance.Field = model.Field{Name: subject.Instance.Field.Name}
	subject.Transition = editClone(subject.Transition, func(t *model.Transition) { *t = model.Transition{Name: t.Name} })
}

func clearInstancesCopies(instances *model.Instances) {
	instances.Transition = editClone(instances.Transition, clearTransitionStates)
}

// clearAffectCopies also clears affect.Sets, which hasEqualSources compares by target.
func clearAffectCopies(affect *model.Affect) {
	affect.Sets, affect.Moves = nil, editClone(affect.Moves, clearTransitionStates)
	affect.Each = editClone(affect.Each, func(each *model.Each) {
		each.Reads = editClones(each.Reads, func(read *model.EachRead) { read.TargetType = model.TypeRef{} })
	})
}
