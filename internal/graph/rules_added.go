package graph

import (
	"slices"

	"ripple/internal/ess/model"
)

// addRippleEdges adds the edges that ESS lacks, each with the closest ESS relation. It omits an edge
// between two constructs that ESS already connects.
func (r *Rules) addRippleEdges(decl *model.Decl) {
	r.edgeType = AlsoDependsOn
	start, self := len(r.list), decl.Ref
	switch value := decl.Value().(type) {
	case *model.Type:
		for _, variant := range value.Body.Variants.Enum {
			for _, attribute := range variant.Attributes {
				r.addTypesInText(self, FieldType, attribute.Type)
			}
		}
	case *model.Command:
		for i := range value.Outcomes {
			r.addOtherEntities(model.NewOutcomeRef(self.Name, value.Outcomes[i].Name), &value.Outcomes[i])
		}
	case *model.View:
		r.addNamed(self, Projects, model.KindEntity, value.ListJoinedEntities()...)
	case *model.Actor:
		r.addFieldTypes(self, FieldType, value.Attributes)
		r.addNamed(self, MayInvoke, model.KindView, value.MayRead...)
	case *model.Binding:
		r.addBindingInputs(self, value)
	case *model.Component:
		for i := range value.Settings {
			r.addType(self, ParameterType, &value.Settings[i].Type)
		}
		for _, step := range value.Steps {
			r.addStep(self, &step)
		}
	}
	r.addUnreadMentions(decl)
	if len(r.list) == start {
		return
	}
	joined := make(map[[2]model.Ref]bool, start)
	for _, reference := range r.list[:start] {
		joined[[2]model.Ref{reference.From, reference.To}] = reference.Type == DependsOn
	}
	kept := slices.DeleteFunc(r.list[start:], func(added Reference) bool {
		return added.From == added.To || joined[[2]model.Ref{added.From, added.To}]
	})
	r.list = r.list[:start+len(kept)]
}

// addStep adds the edges of a command invocation that component starts itself.
func (r *Rules) addStep(component model.Ref, step *model.Step) {
	r.addNamed(component, Invokes, model.KindCommand, step.Command)
	r.addNamed(component, ReactsTo, model.KindView, step.View)
	r.addNamed(component, RelationTarget, model.KindActor, step.Actor)
}

// addOtherEntities adds an edge to each entity that o reads or affects, other than its subject.
func (r *Rules) addOtherEntities(self model.Ref, o *model.Outcome) {
	r.addNamed(self, ActsOn, model.KindEntity, o.OtherEntities()...)
	if o.Instances != nil {
		r.addEffect(self, o.Instances.Entity, o.Instances.Transition)
	}
	for i := range o.Affects {
		r.addEffect(self, o.Affects[i].Entity, o.Affects[i].Moves)
	}
}

func (r *Rules) addBindingInputs(self model.Ref, binding *model.Binding) {
	if binding.Context != nil {
		r.addFieldTypes(self, Maps, binding.Context.Fields)
	}
	if binding.Selection != nil {
		r.addTypeNames(self, Maps, binding.Selection.Types)
	}
	r.addNamed(self, EscalatesTo, model.KindEvent, binding.OnRefusal.ListEscalations()...)
}
