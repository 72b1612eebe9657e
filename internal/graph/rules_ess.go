package graph

import "ripple/internal/ess/model"

// addESSEdges adds the edges of ESS's own graph. Slice digests depend on exactly these.
func (r *Rules) addESSEdges(decl *model.Decl) {
	r.edgeType = DependsOn
	self := decl.Ref
	switch value := decl.Value().(type) {
	case *model.Domain:
		for _, member := range value.Members() {
			r.addEdge(member, DeclaredIn, self)
		}
	case *model.Type:
		r.addType(self, Wraps, value.Body.Of)
		r.addFieldTypes(self, FieldType, value.Body.Fields)
		for _, variant := range value.Body.Variants.Union {
			r.addType(self, VariantType, variant.Value)
		}
	case *model.Entity:
		r.addEntity(self, value)
	case *model.Command:
		r.addFieldTypes(self, FieldType, value.Input)
		r.addFieldTypes(self, FieldType, value.Response)
		for i := range value.Outcomes {
			r.addOutcome(self, &value.Outcomes[i])
		}
	case *model.Event:
		r.addFieldTypes(self, FieldType, value.Fields)
	case *model.Error:
		r.addFieldTypes(self, FieldType, value.Fields)
	case *model.View:
		r.addNamed(self, Projects, model.KindEntity, value.Source)
		r.addFieldTypes(self, FieldType, value.Fields)
		r.addFieldTypes(self, ParameterType, value.Params)
		r.addNamed(self, RowShape, model.KindType, value.Shape)
	case *model.Actor:
		r.addNamed(self, MayInvoke, model.KindCommand, value.May...)
	case *model.Binding:
		r.addBinding(self, value)
	case *model.Component:
		r.addComponent(self, value)
	}
}

// addMember connects an outcome or transition and its parent, in both directions.
func (r *Rules) addMember(member model.Ref, relation Relation, parent model.Ref) {
	r.addEdge(member, relation, parent)
	r.list = append(r.list, Reference{parent, member, Contains, relation})
}

func (r *Rules) addEntity(self model.Ref, entity *model.Entity) {
	r.addType(self, FieldType, &entity.Identity.Type)
	r.addFieldTypes(self, FieldType, entity.Fields)
	r.addNamed(self, StateType, model.KindType, entity.StateType)
	for _, transition := range entity.Lifecycle.Transitions {
		r.addMember(newTransitionRef(self.Name, transition.Name), Moves, self)
	}
	for _, relation := range entity.Relations {
		target := model.Ref{Kind: model.KindEntity, Name: relation.Target}
		r.addEdge(self, RelationTarget, target)
		if relation.Kind == "owns" {
			r.addEdge(target, OwnershipCarrier, self)
		}
	}
}

func (r *Rules) addOutcome(command model.Ref, o *model.Outcome) {
	self := model.NewOutcomeRef(command.Name, o.Name)
	r.addMember(self, BranchOf, command)
	r.addNamed(self, Emits, model.KindEvent, o.Emits...)
	r.addNamed(self, RefusesWith, model.KindError, o.Error)
	if subject := o.Subject; subject != nil {
		r.addEffect(self, subject.Entity, subject.Transition)
		r.addNamed(self, Observes, model.KindEvent, subject.Instance.Event)
	}
	if o.Replays != nil {
		r.addEdge(self, Replays, model.NewOutcomeRef(command.Name, o.Replays.Origin))
	}
}

func (r *Rules) addEffect(self model.Ref, entity string, transition *model.Transition) {
	r.addNamed(self, ActsOn, model.KindEntity, entity)
	if transition != nil {
		r.addEdge(self, Takes, newTransitionRef(entity, transition.Name))
	}
}

func (r *Rules) addBinding(self model.Ref, binding *model.Binding) {
	r.addNamed(self, ReactsTo, model.KindEvent, binding.Event)
	r.addNamed(self, Invokes, model.KindCommand, binding.Command)
	r.addNamed(self, EscalatesTo, model.KindEvent, binding.Escalation)
	for i := range binding.Mapping {
		r.addType(self, Maps, &binding.Mapping[i].TargetType)
		r.addTypeNames(self, Maps, binding.Mapping[i].Value.Types)
	}
	if periodic := binding.Periodic; periodic != nil {
		r.addNamed(self, HostedBy, model.KindComponent, periodic.Host.Owner)
		r.addFieldTypes(self, Maps, periodic.Context)
		r.addFieldTypes(self, Maps, periodic.Read)
	}
}

func (r *Rules) addComponent(self model.Ref, component *model.Component) {
	r.addNamed(self, Owns, model.KindDomain, component.Owns...)
	r.addNamed(self, Accepts, model.KindCommand, component.Accepts...)
	r.addNamed(self, Publishes, model.KindEvent, component.Publishes...)
	if cli := component.CLI; cli != nil {
		r.addNamed(self, ExposesView, model.KindView, cli.Views...)
		for _, group := range cli.Groups {
			r.addNamed(self, ExposesView, model.KindView, group.Views...)
		}
	}
	if component.ReachedBy != "network" {
		return
	}
	for _, name := range component.Owns {
		if domain := model.As[*model.Domain](r.model.Find(model.KindDomain, name)); domain != nil {
			r.addNamed(self, ExposesView, model.KindView, domain.Views...)
		}
	}
}
