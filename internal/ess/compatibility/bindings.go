package compatibility

import (
	"cmp"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// classifyBinding returns the rule for a binding change. Example:
// mapping `id: event.id`, where the event's id goes from Uuid → String: follows.
func (c classification) classifyBinding() delta.Rule {
	before, after := findSubjects[model.Binding](c)
	switch c.Kind.Name {
	case "added":
		return selectRuleOrUndecided(!c.getBindingGraph().affectsExistingCallers(after), delta.RuleAddition)
	case "cause-changed":
		return selectRuleOrUndecided(before.Periodic != nil && isEqualAfter(clearPeriodicDocumentation, before.Periodic, after.Periodic), delta.RuleDocumentation)
	case "selection-plan-changed":
		return selectRuleOrUndecided(isEqualAfter(clearSelectionCopies, before.Selection, after.Selection), delta.RuleFollows)
	}
	listMemberMappings := func(binding *model.Binding) []model.Assignment {
		return sliceutil.Filter(binding.Mapping, func(a model.Assignment) bool { return a.Target == c.Member })
	}
	return selectRuleOrUndecided(before.Command == after.Command && c.hasEqualSources(model.KindCommand, after.Command, listMemberMappings(before), listMemberMappings(after)), delta.RuleFollows)
}

// bindingGraph records which commands and events the bindings of the after revision trigger.
type bindingGraph struct {
	before            revision
	bindingsByCommand map[string][]*model.Binding
	// existingTriggers contains the events that an existing command or any binding can emit.
	existingTriggers map[string]bool
	// modifiesRows contains the bindings that modify existing rows, directly or through other bindings.
	modifiesRows map[*model.Binding]bool
}

func (c *Classifier) buildBindingGraph() *bindingGraph {
	g := &bindingGraph{before: c.before, bindingsByCommand: map[string][]*model.Binding{}, existingTriggers: map[string]bool{}, modifiesRows: map[*model.Binding]bool{}}
	var pending []*model.Binding
	emitters := map[string][]*model.Binding{}
	for _, entry := range c.after.DeclsOfKind(model.KindBinding) {
		binding := model.As[*model.Binding](entry)
		command := cmp.Or(findDecl[model.Command](c.after, binding.Command), &model.Command{})
		g.bindingsByCommand[binding.Command] = append(g.bindingsByCommand[binding.Command], binding)
		for _, event := range append(listEmittedEvents(command), binding.Escalation) {
			if event != "" {
				g.existingTriggers[event], emitters[event] = true, append(emitters[event], binding)
			}
		}
		if slices.ContainsFunc(command.Outcomes, c.before.isModifiedBy) {
			pending = append(pending, binding)
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		g.modifiesRows[pending[0]], pending = true, append(pending, emitters[pending[0].Event]...)
		delete(emitters, pending[0].Event)
	}
	for before, after := range model.Differences(c.before.Model, c.after.Model) {
		if before != nil && after != nil && after.Ref.Kind == model.KindCommand {
			for _, event := range listEmittedEvents(model.As[*model.Command](after)) {
				g.existingTriggers[event] = true
			}
		}
	}
	return g
}

func listEmittedEvents(command *model.Command) []string {
	var events []string
	for i := range command.Outcomes {
		events = append(events, command.Outcomes[i].Emits...)
	}
	return events
}

// affectsExistingCallers reports whether binding modifies existing rows without a new command triggering it. Example:
// no binding → one that deletes an existing entity's row on an existing event: undecided, not addition.
func (g *bindingGraph) affectsExistingCallers(binding *model.Binding) bool {
	return g.modifiesRows[binding] && (binding.Periodic != nil || g.existingTriggers[binding.Event] || g.before.Find(model.KindEvent, binding.Event) != nil)
}

// isModifiedBy reports whether outcome moves or deletes a row of an entity of r, or sets a field that r declares.
func (r revision) isModifiedBy(outcome model.Outcome) bool {
	modifiesRow := func(entity string, movesOrDeletes bool, targets []string) bool {
		fields := r.listFields(model.KindEntity, entity)
		return fields != nil && (movesOrDeletes || slices.ContainsFunc(targets, func(name string) bool { return model.FindField(fields, name) != nil }))
	}
	entity, effect := getEffect(&outcome)
	if effect != model.Creates && modifiesRow(entity, effect == model.Moves || effect == model.Deletes, sliceutil.MapPointers(outcome.Sets, getTarget)) {
		return true
	}
	return slices.ContainsFunc(outcome.Affects, func(affect model.Affect) bool {
		targets := sliceutil.MapPointers(affect.Sets, getTarget)
		if affect.Each != nil {
			for _, read := range affect.Each.Reads {
				targets = append(targets, read.Target)
			}
		}
		return modifiesRow(affect.Entity, affect.Moves != nil || affect.Deletes, targets)
	})
}

// listBoundInputs returns the inputs that an existing binding may now fill with a value that no before request has.
func (g *bindingGraph) listBoundInputs(before, after *model.Command) []model.Field {
	var inputs []model.Field
	for _, binding := range g.bindingsByCommand[after.Name] {
		if g.before.Find(model.KindBinding, binding.Name) == nil {
			continue
		}
		for _, assignment := range binding.Mapping {
			if assignment.Value.Literal == nil || model.FindField(before.Input, assignment.Target) == nil {
				inputs = append(inputs, model.Field{Name: assignment.Target, Type: assignment.TargetType})
			}
		}
	}
	return inputs
}
