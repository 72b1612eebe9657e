package scenario

import (
	"iter"
	"slices"

	"ripple/internal/ess/model"
)

// A step sends a command so that it takes one outcome.
type step struct {
	command *model.Command
	outcome *model.Outcome
}

func (s step) String() string { return s.command.Name + "/" + s.outcome.Name }

// A draft accumulates the dependencies of one scenario.
type draft struct {
	id        string
	refs      []model.Ref // unsorted, with duplicates
	types     []string    // each also represents the types that it contains, transitively
	arrangers []model.Ref
	uses      []string // names of dependency sets
	allEvents bool
	// sent are the commands that the scenario certainly sends, and maybeSent those of its alternatives.
	// For a route they contain only the representatives: see [derivation.addRepresentative].
	sent, maybeSent []*model.Command
	tested          *model.Command
	// crossCaller is set where ESS lets one actor arrange and another act.
	crossCaller  bool
	requirements []rowRequirement
	// usesSearch and hasForbiddenStep describe the steps of a finalized draft: whether they have row
	// requirements, and whether one sends a command that no actor may send.
	usesSearch, hasForbiddenStep bool
}

// addRefs adds a dependency for each non-empty name.
func (d *draft) addRefs(kind model.Kind, names ...string) {
	for _, name := range names {
		if name != "" {
			d.refs = append(d.refs, model.Ref{Kind: kind, Name: name})
		}
	}
}

func (d *draft) addOutcome(command, outcome string) {
	d.addRefs(model.KindCommand, command)
	d.refs = append(d.refs, model.NewOutcomeRef(command, outcome))
}

// addSetupStep adds a step that arranges a row, with the event that carries a new row's identity.
func (d *draft) addSetupStep(s step) {
	d.addOutcome(s.command.Name, s.outcome.Name)
	if s.outcome.Subject != nil {
		d.addRefs(model.KindEvent, s.outcome.Subject.Instance.Event)
	}
}

func (d *draft) requireRows(requirements ...rowRequirement) {
	for _, n := range requirements {
		if !slices.Contains(d.requirements, n) {
			d.requirements = append(d.requirements, n)
		}
	}
}

// requireEntities adds a rowRequirement for each of entities.
func (d *draft) requireEntities(stateOnly bool, entities ...string) {
	for _, entity := range entities {
		d.requireRows(rowRequirement{entity, stateOnly})
	}
}

// mergeOptional adds the dependencies of other, whose steps may or may not be taken.
func (d *draft) mergeOptional(other *draft) {
	d.addDependencies(other)
	d.maybeSent = append(d.maybeSent, other.sent...)
}

// mergeRequired adds the dependencies of other, whose steps are always taken.
func (d *draft) mergeRequired(other *draft) {
	d.addDependencies(other)
	d.sent = append(d.sent, other.sent...)
	d.hasForbiddenStep = d.hasForbiddenStep || other.hasForbiddenStep
}

func (d *draft) addDependencies(other *draft) {
	d.refs = append(d.refs, other.refs...)
	d.types = append(d.types, other.types...)
	d.arrangers = append(d.arrangers, other.arrangers...)
	d.uses = append(d.uses, other.uses...)
	d.requireRows(other.requirements...)
	d.maybeSent = append(d.maybeSent, other.maybeSent...)
	d.allEvents = d.allEvents || other.allEvents
	d.usesSearch = d.usesSearch || other.usesSearch
}

// mergeAlternatives returns a draft that depends on both first and second, and may modify first.
// It ignores a first that tests no command.
func mergeAlternatives(first, second *draft) *draft {
	if first.tested == nil {
		return second
	}
	first.sent, first.maybeSent = nil, append(first.maybeSent, first.sent...)
	first.mergeOptional(second)
	return first
}

// isDetermined reports whether ESS can build the draft without a row search, and so tries no alternative.
func (d *draft) isDetermined() bool { return len(d.requirements) == 0 && !d.usesSearch }

// cloneWithID returns a copy of d with that id. Appending to the copy does not modify d.
func (d *draft) cloneWithID(id string) *draft {
	c := *d
	c.id = id
	c.refs, c.types, c.requirements = slices.Clip(d.refs), slices.Clip(d.types), slices.Clip(d.requirements)
	c.sent, c.maybeSent = slices.Clip(d.sent), slices.Clip(d.maybeSent)
	c.arrangers, c.uses = slices.Clip(d.arrangers), slices.Clip(d.uses)
	return &c
}

// addWithFieldTypes adds events or errors with the types of their fields.
func (w *derivation) addWithFieldTypes(d *draft, kind model.Kind, names ...string) {
	d.addRefs(kind, names...)
	for _, name := range names {
		d.types = append(d.types, w.getNames(typesOf, name)...)
	}
}

// addView adds a view that the scenario reads, with the actor that reads it and the rows that it joins.
func (w *derivation) addView(d *draft, view *model.View) {
	w.addWithCaller(d, model.KindView, view.Name)
	d.requireEntities(false, view.ListJoinedEntities()...)
}

// addWithCaller adds a command or a view with its first granted actor, which ESS chooses as the caller.
func (w *derivation) addWithCaller(d *draft, kind model.Kind, name string) {
	granted := w.getNames(granteesOf, name)
	d.addRefs(kind, name)
	d.addRefs(model.KindActor, granted[:min(1, len(granted))]...)
}

// addStep adds a step that the scenario always takes.
func (w *derivation) addStep(d *draft, s step) {
	d.addOutcome(s.command.Name, s.outcome.Name)
	d.sent = append(d.sent, s.command)
	w.requireStepRows(d, s)
	if s.outcome.Subject != nil {
		w.addReactions(d, s.outcome)
	}
}

// addTestedStep adds the step under test, with its caller.
func (w *derivation) addTestedStep(d *draft, s step) {
	w.addStep(d, s)
	w.requireObservedRows(d, s)
	d.tested = s.command
	w.addWithCaller(d, model.KindCommand, s.command.Name)
	if s.outcome.Subject != nil {
		d.addRefs(model.KindEntity, s.outcome.Subject.Entity)
	}
}

// requireObservedRows requires the rows that any outcome of the tested command changes, if it reads rows:
// the test of one outcome may read them back.
func (w *derivation) requireObservedRows(d *draft, tested step) {
	if w.readsRows(tested) {
		d.requireEntities(true, listCommandEntities(tested.command)...)
	}
}

// addReactions adds the bindings that react to o by writing the same entity, as they may change its row's state.
func (w *derivation) addReactions(d *draft, o *model.Outcome) {
	for _, event := range o.Emits {
		for _, b := range findDecls[*model.Binding](w, model.KindBinding, reactionsTo, event) {
			if w.containsName(writersOf, o.Subject.Entity, b.Command) {
				d.addRefs(model.KindBinding, b.Name)
				d.requireRows(rowRequirement{entity: o.Subject.Entity})
			}
		}
	}
}

// emitScenario converts d to a scenario of the result, unless d sends a command that no actor may send.
func (w *derivation) emitScenario(d *draft) {
	if w.isAborted() || w.sendsForbidden(d) {
		return
	}
	d = w.resolveSteps(d)
	for _, p := range w.preconditions {
		d.addOutcome(p.Command, p.Outcome)
		if p.Actor != "" {
			d.arrangers = append(d.arrangers, newActorRef(p.Actor))
		}
	}
	members := w.collectMembers(d)
	s := &Scenario{ID: d.id, Sources: members.Sources, Arrangers: members.Arrangers, Uses: members.Uses}
	if d.allEvents {
		s.Sets = allEventsSet
	}
	w.remainingEdges -= members.countMembers()
	w.scenarios = append(w.scenarios, s)
}

var allEventsSet = []model.Set{model.AllEvents}

func (w *derivation) sendsForbidden(d *draft) bool {
	return d.hasForbiddenStep || slices.ContainsFunc(d.sent, w.isForbidden)
}

// iterateSteps yields every outcome of commands, by command and then in declaration order.
func iterateSteps(commands ...*model.Command) iter.Seq[step] {
	return func(yield func(step) bool) {
		for _, c := range commands {
			for i := range c.Outcomes {
				if !yield(step{c, &c.Outcomes[i]}) {
					return
				}
			}
		}
	}
}

func createsRow(o *model.Outcome) bool { return o.Subject != nil && o.Subject.Effect == model.Creates }

// getTransition returns the transition of the subject of o, or nil.
func getTransition(o *model.Outcome) *model.Transition {
	if o.Subject == nil {
		return nil
	}
	return o.Subject.Transition
}
