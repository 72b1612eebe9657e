package graph

import (
	"bytes"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
)

// exercisedRelations are the relations along which exercising the dependent also exercises the dependency.
// They omit the hubs: domains, grants, components, and an outcome's command and entity. Package affected
// finds the outcomes and views that a change to one of those alters.
var exercisedRelations = []Relation{
	Wraps, FieldType, VariantType, StateType, ParameterType, RowShape, Maps,
	Emits, RefusesWith, Takes, Observes, Replays, ReactsTo, Invokes, EscalatesTo,
}

// addExercisedEdges adds the edges of precise selection. It must run after the other rules, whose edges it filters.
func (r *Rules) addExercisedEdges(decl *model.Decl) {
	r.edgeType = Exercises
	self := decl.Ref
	for _, reference := range r.list {
		// No step reads a component's settings.
		if self.Kind != model.KindComponent && slices.Contains(exercisedRelations, reference.Relation) {
			r.addEdge(reference.From, reference.Relation, reference.To)
		}
	}
	// The other rules omit the edge of a mention or a component step where ESS has any edge, so those are added again.
	r.addUnreadMentions(decl)
	switch value := decl.Value().(type) {
	case *model.Command:
		for i := range value.Outcomes {
			r.addWrittenValues(model.NewOutcomeRef(self.Name, value.Outcomes[i].Name), &value.Outcomes[i])
		}
	case *model.Binding:
		r.addInvokedOutcomes(self, value.Command)
		if value.Event != "" {
			r.addEdge(model.Ref{Kind: model.KindEvent, Name: value.Event}, Triggers, self)
		}
		if value.Periodic != nil {
			r.addRowUsers(self, value.Command, "")
		}
	case *model.Component:
		for _, step := range value.Steps {
			r.addStep(self, &step)
			r.addInvokedOutcomes(self, step.Command)
			r.addRowUsers(self, step.Command, step.View)
		}
	}
}

// HasChangedInvocation reports whether decl, a declaration of after, invokes commands by itself and can have other
// edges than in before although its own content is the same.
func HasChangedInvocation(decl *model.Decl, before, after *model.Model) bool {
	switch value := decl.Value().(type) {
	case *model.Binding:
		beforeCommand, afterCommand := before.Find(model.KindCommand, value.Command), after.Find(model.KindCommand, value.Command)
		return value.Periodic != nil || beforeCommand == nil || afterCommand == nil || beforeCommand.Hash != afterCommand.Hash
	case *model.Component:
		return len(value.Steps) > 0
	}
	return false
}

// addWrittenValues adds the types of the values that o stores, and the events that it emits for each row.
func (r *Rules) addWrittenValues(self model.Ref, o *model.Outcome) {
	assignments := o.Sets
	for i := range o.Affects {
		assignments = slices.Concat(assignments, o.Affects[i].Sets)
		if each := o.Affects[i].Each; each != nil {
			for j := range each.Reads {
				r.addType(self, Maps, &each.Reads[j].TargetType)
			}
		}
	}
	for i := range assignments {
		r.addType(self, Maps, &assignments[i].TargetType)
		r.addType(self, Maps, assignments[i].Value.Type)
	}
	if o.Subject != nil {
		r.addType(self, Maps, &o.Subject.Instance.Field.Type)
	}
	r.addNamed(self, Emits, model.KindEvent, o.ListPerRowEvents()...)
}

func (r *Rules) findOutcomes(commandName string) []model.Outcome {
	if command := model.As[*model.Command](r.model.Find(model.KindCommand, commandName)); command != nil {
		return command.Outcomes
	}
	return nil
}

// addInvokedOutcomes adds every outcome of a command that invoker runs, since it may take any of them.
func (r *Rules) addInvokedOutcomes(invoker model.Ref, command string) {
	for _, outcome := range r.findOutcomes(command) {
		r.addEdge(invoker, Takes, model.NewOutcomeRef(command, outcome.Name))
	}
}

// addRowUsers adds an edge to invoker, which runs command without any step, from each entity that the run can
// read or write, from the outcomes and views that use such an entity, and from the outcomes of command.
// viewName is the view for whose rows command runs, or "".
func (r *Rules) addRowUsers(invoker model.Ref, command, viewName string) {
	r.indexRowUsers()
	entities := r.findTouchedEntities(command)
	if view := model.As[*model.View](r.model.Find(model.KindView, viewName)); view != nil {
		entities = append(append(entities, view.Source), view.ListJoinedEntities()...)
	}
	for _, entity := range entities {
		r.addEdge(model.Ref{Kind: model.KindEntity, Name: entity}, SharesRows, invoker)
		for _, user := range slices.Concat(r.outcomesByEntity[entity], r.findViews(entity)) {
			r.addEdge(user, SharesRows, invoker)
		}
	}
	for _, outcome := range r.findOutcomes(command) {
		r.addEdge(model.NewOutcomeRef(command, outcome.Name), SharesRows, invoker)
	}
}

// indexRowUsers builds outcomesByEntity and commandsByEvent, unless they exist.
func (r *Rules) indexRowUsers() {
	if r.outcomesByEntity != nil {
		return
	}
	r.outcomesByEntity, r.viewsByEntity, r.commandsByEvent = map[string][]model.Ref{}, map[string][]model.Ref{}, map[string][]string{}
	for _, decl := range r.model.DeclsOfKind(model.KindCommand) {
		outcomes := model.As[*model.Command](decl).Outcomes
		for i := range outcomes {
			for _, entity := range sliceutil.SortUnique(outcomes[i].Entities()) {
				r.outcomesByEntity[entity] = append(r.outcomesByEntity[entity], model.NewOutcomeRef(decl.Ref.Name, outcomes[i].Name))
			}
		}
	}
	for _, decl := range r.model.DeclsOfKind(model.KindBinding) {
		binding := model.As[*model.Binding](decl)
		r.commandsByEvent[binding.Event] = append(r.commandsByEvent[binding.Event], binding.Command)
	}
}

// findViews returns the views that name entity anywhere.
func (r *Rules) findViews(entity string) []model.Ref {
	views, isCached := r.viewsByEntity[entity]
	if isCached {
		return views
	}
	quotedName := model.Quote(entity)
	for _, decl := range r.model.DeclsOfKind(model.KindView) {
		if bytes.Contains(decl.JSON, quotedName) {
			views = append(views, decl.Ref)
		}
	}
	r.viewsByEntity[entity] = views
	return views
}

// findTouchedEntities returns the entities that command, or a command that its events trigger, can read or write.
func (r *Rules) findTouchedEntities(command string) (entities []string) {
	commands := []string{command}
	for next := 0; next < len(commands); next++ {
		var events []string
		for _, outcome := range r.findOutcomes(commands[next]) {
			entities, events = append(entities, outcome.Entities()...), slices.Concat(events, outcome.Emits, outcome.ListPerRowEvents())
		}
		for _, event := range events {
			for _, invoked := range r.commandsByEvent[event] {
				if !slices.Contains(commands, invoked) {
					commands = append(commands, invoked)
				}
			}
		}
	}
	return sliceutil.SortUnique(entities)
}
