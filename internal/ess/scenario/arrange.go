package scenario

import (
	"cmp"
	"slices"
	"strings"

	"ripple/internal/ess/model"
)

// A route is the shortest sequence of steps that puts a row into one lifecycle state.
type route struct {
	creator step
	length  int
	// steps uses the dependency set of the last step, which nests the set of the preceding route.
	steps *draft
}

// A lifecycle contains the data that all scenarios on one entity have in common. It is immutable.
type lifecycle struct {
	entity  *model.Entity
	writers []*model.Command
	routes  map[string]*route
	// canHaveRows is set if rows can exist. A state without a route is then reached by a row search.
	canHaveRows bool
	// allViews reads every view of the entity, and plainViews those without a filter or an order.
	allViews, plainViews *draft
	// otherViews are the views that plainViews omits.
	otherViews []*model.View
	// referrers are the entities whose enforced references a write to this entity could break, and
	// referenced the targets of this entity's own.
	referrers, referenced []string
}

// getLifecycle returns the memoized lifecycle of the entity name. It is never nil.
func (w *derivation) getLifecycle(name string) *lifecycle {
	if l := w.trace.Read(fact{kind: lifecycleOf, name: name}).lifecycle; l != nil {
		return l
	}
	// A model read from JSON may refer to an undeclared entity.
	return &lifecycle{entity: &model.Entity{Name: name}, allViews: &draft{}, plainViews: &draft{}}
}

// deriveLifecycle computes the routes, view sets and enforced references of the entity name.
func (w *derivation) deriveLifecycle(name string) *lifecycle {
	l := &lifecycle{
		entity:  cmp.Or(findDecl[*model.Entity](w, model.KindEntity, name), &model.Entity{Name: name}),
		writers: findDecls[*model.Command](w, model.KindCommand, writersOf, name),
		routes:  map[string]*route{},
	}
	l.canHaveRows = l.entity.Provided
	var creators, moves []step
	for s := range iterateSteps(l.writers...) {
		switch o := s.outcome; {
		case o.Subject == nil || o.Subject.Entity != name:
		case createsRow(o):
			creators, l.canHaveRows = append(creators, s), true
		case getTransition(o) != nil:
			moves = append(moves, s)
		}
		for _, affect := range s.outcome.Affects {
			l.canHaveRows = l.canHaveRows || affect.Entity == name && affect.Each != nil
		}
	}
	w.findRoutes(l, creators, moves)
	w.defineViewSets(l)
	w.collectEnforcedReferences(l)
	return l
}

// defineViewSets fills in the plainViews, otherViews and allViews of l.
func (w *derivation) defineViewSets(l *lifecycle) {
	plain, other := &draft{}, &draft{}
	for _, view := range w.getViews(l.entity.Name) {
		if !model.IsPresent(view.Filter) && len(view.OrderBy) == 0 {
			w.addView(plain, view)
		} else {
			w.addView(other, view)
			l.otherViews = append(l.otherViews, view)
		}
	}
	l.plainViews = w.extractSet("plain views of "+l.entity.Name, plain)
	other.mergeRequired(l.plainViews)
	l.allViews = w.extractSet("views of "+l.entity.Name, other)
}

// findRoutes fills in l.routes by a breadth-first search from all creators. Among equally short routes the
// earlier creator is chosen, and then the earlier move by transition, command and outcome name.
func (w *derivation) findRoutes(l *lifecycle, creators, moves []step) {
	slices.SortStableFunc(moves, func(a, b step) int {
		return cmp.Or(strings.Compare(getTransition(a.outcome).Name, getTransition(b.outcome).Name),
			model.CompareNames(a.command.Name, b.command.Name), strings.Compare(a.outcome.Name, b.outcome.Name))
	})
	movesByState := map[string][]step{}
	for _, s := range moves {
		for _, from := range getTransition(s.outcome).From {
			movesByState[from] = append(movesByState[from], s)
		}
	}
	var queue []string
	enqueue := func(previous *route, last step) {
		if state := l.getStateAfter(last.outcome); l.routes[state] == nil {
			l.routes[state], queue = w.extendRoute(previous, last, "setup of "+l.entity.Name+"/"+state), append(queue, state)
		}
	}
	for _, s := range creators {
		enqueue(&route{creator: s, steps: &draft{}}, s)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, s := range movesByState[queue[0]] {
			enqueue(l.routes[queue[0]], s)
		}
	}
}

// extendRoute returns previous followed by last, with its dependencies in the set called setName.
func (w *derivation) extendRoute(previous *route, last step, setName string) *route {
	d := previous.steps.cloneWithID("")
	w.addStep(d, last)
	d.addSetupStep(last)
	d.sent = w.addRepresentative(previous.steps.sent, last.command)
	return &route{previous.creator, previous.length + 1, w.extractSet(setName, d)}
}

// addRepresentative appends c to the commands of a route unless they already imply the same callers and
// written fields. That keeps the cost of a scenario independent of the length of its route. Two commands
// with equal grants are kept, because findCrossCallers ignores the tested one.
func (w *derivation) addRepresentative(commands []*model.Command, c *model.Command) []*model.Command {
	var equivalent []*model.Command
	for _, other := range commands {
		if w.isServed(other.Name) == w.isServed(c.Name) && slices.Equal(w.getNames(granteesOf, other.Name), w.getNames(granteesOf, c.Name)) &&
			!slices.Contains(equivalent, other) {
			equivalent = append(equivalent, other)
		}
	}
	isRedundant := len(equivalent) >= 2
	for s := range iterateSteps(c) {
		for _, assignment := range s.outcome.Sets {
			isRedundant = isRedundant && setsField(commands, assignment.Target)
		}
	}
	if isRedundant || len(commands) >= 2 && slices.Contains(commands, c) {
		return commands
	}
	return append(slices.Clip(commands), c)
}

// getStateAfter returns the state of the subject of o after o is taken.
func (l *lifecycle) getStateAfter(o *model.Outcome) string {
	if t := getTransition(o); t != nil {
		return t.To
	}
	return cmp.Or(o.Subject.Into, l.entity.Lifecycle.Initial)
}

// findNearestState returns the first of states with the shortest route, or "" if none has a route.
func (l *lifecycle) findNearestState(states []string) string {
	best := ""
	for _, state := range states {
		if r := l.routes[state]; r != nil && (best == "" || r.length < l.routes[best].length) {
			best = state
		}
	}
	return best
}

// arrangeRow adds the steps that put a row of entity into state, and reports whether such a row can exist.
func (w *derivation) arrangeRow(d *draft, entity, state string) bool {
	if creator, exists := w.addRoute(d, entity, state); exists {
		w.arrangeOwners(d, creator)
		return true
	}
	if !w.getLifecycle(entity).canHaveRows {
		return false
	}
	d.requireRows(rowRequirement{entity, true})
	return true
}

// addRoute adds the steps of the route to state, if there is one, and returns its creating step.
func (w *derivation) addRoute(d *draft, entity, state string) (creator step, exists bool) {
	r := w.getLifecycle(entity).routes[state]
	if r == nil {
		return step{}, false
	}
	d.mergeRequired(r.steps)
	return r.creator, true
}

// arrangeOwners adds the steps that create the owner of the row that creator creates, transitively.
func (w *derivation) arrangeOwners(d *draft, creator step) {
	for seen, exists := []string{creator.outcome.Subject.Entity}, true; exists; {
		owner := w.findAssignedOwner(creator.outcome)
		if owner == nil || slices.Contains(seen, owner.Name) {
			return
		}
		seen = append(seen, owner.Name)
		creator, exists = w.addRoute(d, owner.Name, owner.Lifecycle.Initial)
	}
}

// findAssignedOwner returns the owner entity whose identity the creating outcome o copies from an input, or nil.
func (w *derivation) findAssignedOwner(o *model.Outcome) *model.Entity {
	for _, owner := range findDecls[*model.Entity](w, model.KindEntity, ownersOf, o.Subject.Entity) {
		for _, relation := range owner.Relations {
			assignsInput := func(a model.Assignment) bool { return a.Target == relation.Via && a.Value.Kind == inputField }
			if relation.Kind == "owns" && relation.Target == o.Subject.Entity && slices.ContainsFunc(o.Sets, assignsInput) {
				return owner
			}
		}
	}
	return nil
}

const inputField = "input_field"

// buildStepDraft returns a draft that arranges the subject of s and tests s, or nil if that row cannot exist.
func (w *derivation) buildStepDraft(s step) *draft {
	d := &draft{types: listFieldTypes(s.command.Input)}
	switch subject := s.outcome.Subject; {
	case subject == nil:
	case createsRow(s.outcome):
		w.arrangeOwners(d, s)
	case !w.arrangeSubject(d, subject):
		return nil
	}
	w.addTestedStep(d, s)
	w.addReactionRows(d, s.outcome)
	if w.arrangeReferences(d, s) {
		// The additional steps can change which actor ESS picks as the caller.
		d.addRefs(model.KindActor, w.getNames(granteesOf, s.command.Name)...)
	}
	return d
}

// arrangeSubject adds the steps that create a row in a valid start state for subject, and reports whether one can exist.
func (w *derivation) arrangeSubject(d *draft, subject *model.Subject) bool {
	l := w.getLifecycle(subject.Entity)
	start := l.entity.Lifecycle.Initial
	if subject.Transition != nil {
		start = l.findNearestState(subject.Transition.From)
	}
	return w.arrangeRow(d, subject.Entity, start)
}
