package scenario

import (
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
)

// emitCommandScenarios emits every scenario whose tested command is c.
func (w *derivation) emitCommandScenarios(c *model.Command) {
	var accepted []*draft
	unknownInstance := w.findUnknownInstanceOutcome(c)
	boundaries := sliceutil.MapPointers(c.Outcomes, func(o *model.Outcome) []clockBoundary { return w.listStepBoundaries(step{c, o}) })
	for s := range iterateSteps(c) {
		if s.outcome == unknownInstance {
			w.emitScenario(w.buildUnknownInstanceDraft(s))
		}
		if s.outcome.Subject == nil && (s.outcome == unknownInstance || s.outcome.Condition.Kind == model.WrongState) {
			continue
		}
		d := w.buildOutcomeDraft(s, unknownInstance)
		if d == nil {
			continue
		}
		w.emitScenario(d)
		w.emitTransitionScenario(s, d)
		w.emitInvariantScenario(s)
		w.emitReferenceIntegrityScenarios(s)
		w.emitHeldClockScenarios(s, d, boundaries)
		w.emitDisclosureScenarios(s, d)
		if s.outcome.Error == "" {
			accepted = append(accepted, d)
		}
	}
	if slices.ContainsFunc(c.Outcomes, guardsState) {
		w.emitStateRefusalScenarios(c)
	} else {
		w.emitWrongStateScenarios(c)
	}
	w.emitCommandGrantScenarios(c, accepted)
}

func formatOutcomeID(s step) string { return s.command.Name + "/outcome/" + s.outcome.Name }

// buildOutcomeDraft returns the draft that takes s and checks all of its effects, or nil if its subject cannot
// exist. unknownInstance is the outcome that the scenario takes after it deletes a row or changes its identity; it may be nil.
func (w *derivation) buildOutcomeDraft(s step, unknownInstance *model.Outcome) *draft {
	d, o := w.buildStepDraft(s), s.outcome
	if d == nil {
		return nil
	}
	d.id, d.allEvents, d.crossCaller = formatOutcomeID(s), true, true
	d.types = append(d.types, listFieldTypes(s.command.Response)...)
	w.addWithFieldTypes(d, model.KindEvent, o.Emits...)
	w.addWithFieldTypes(d, model.KindError, o.Error)
	if w.readsRows(s) {
		// The same scenario also tests the opposite result of a guard on rows.
		for sibling := range iterateSteps(s.command) {
			for _, event := range sibling.outcome.Emits {
				d.types = append(d.types, w.getNames(typesOf, event)...)
			}
		}
	}
	if o.Condition.Kind == model.Related {
		// It may also send a request that an input refusal matches too, to show which takes precedence.
		for sibling := range iterateSteps(s.command) {
			if sibling.outcome.Condition.Kind == model.When && sibling.outcome.Error != "" {
				d.addOutcome(s.command.Name, sibling.outcome.Name)
			}
		}
	}
	if o.AcceptsNothing {
		w.useSet(d, task{kind: parameterlessViewsTask})
	}
	if o.Subject == nil {
		if o.CompleteRefusal || o.Error != "" && o.Condition.Kind == model.When {
			w.addRefusedRows(d, s.command)
		}
		return d
	}
	l := w.getLifecycle(o.Subject.Entity)
	isIdentity := func(a model.Assignment) bool { return a.Target == l.entity.Identity.Name }
	if (o.Subject.Effect == model.Deletes || !createsRow(o) && slices.ContainsFunc(o.Sets, isIdentity)) && unknownInstance != nil {
		d.addOutcome(s.command.Name, unknownInstance.Name)
		d.addRefs(model.KindError, unknownInstance.Error)
	}
	subjectRow := w.getRowAfter(s, d)
	d.mergeRequired(l.plainViews)
	for _, view := range l.otherViews {
		if subjectRow.evaluateFilter(view) != undecided {
			w.addView(d, view)
			w.arrangeOrderedRows(d, view)
		}
	}
	return d
}

// addRefusedRows adds the rows that the command's other outcomes would act on. ESS also sends a
// refusal for such a row, and reads it back unchanged.
func (w *derivation) addRefusedRows(d *draft, c *model.Command) {
	for s := range iterateSteps(c) {
		for _, affect := range s.outcome.Affects {
			d.mergeRequired(w.getLifecycle(affect.Entity).allViews)
		}
		switch subject := s.outcome.Subject; {
		case subject == nil:
		case createsRow(s.outcome):
			if findOutcomeOfKind(c, model.ExistingInstance) != nil {
				d.requireRows(rowRequirement{subject.Entity, true})
			}
		case w.arrangeSubject(d, subject):
			d.addRefs(model.KindEntity, subject.Entity)
			d.mergeRequired(w.getLifecycle(subject.Entity).allViews)
			if guardsState(*s.outcome) && len(w.getViews(subject.Entity)) == 0 {
				// Without a view, ESS shows that the state is unchanged by the outcome of a further command.
				for probe := range iterateSteps(w.getLifecycle(subject.Entity).writers...) {
					d.addOutcome(probe.command.Name, probe.outcome.Name)
				}
			}
		}
	}
}

// findSuppliedSubject returns the subject of the first outcome of c that acts on a row named by the input, or nil.
func findSuppliedSubject(c *model.Command) *model.Subject {
	for i := range c.Outcomes {
		if subject := c.Outcomes[i].Subject; subject != nil && subject.Effect != model.Creates && subject.Effect != model.Preserves {
			return subject
		}
	}
	return nil
}

// findOutcomeOfKind returns the first outcome of c whose condition has that kind, or nil.
func findOutcomeOfKind(c *model.Command, kind string) *model.Outcome {
	if index := slices.IndexFunc(c.Outcomes, func(o model.Outcome) bool { return o.Condition.Kind == kind }); index >= 0 {
		return &c.Outcomes[index]
	}
	return nil
}

// findUnknownInstanceOutcome returns the outcome that c takes for an identity that matches no row, or nil.
func (w *derivation) findUnknownInstanceOutcome(c *model.Command) *model.Outcome {
	subject := findSuppliedSubject(c)
	if explicit := findOutcomeOfKind(c, model.UnknownInstance); explicit != nil || subject == nil {
		return explicit
	}
	namesIdentity := func(f model.Field) bool {
		return unwrapOptional(&f.Type).Equal(unwrapOptional(&subject.Instance.Field.Type))
	}
	var candidates []*model.Outcome
	for i := range c.Outcomes {
		if o := &c.Outcomes[i]; o.Condition.Kind == model.External && o.Subject == nil && o.Replays == nil {
			if e := findDecl[*model.Error](w, model.KindError, o.Error); e != nil && slices.ContainsFunc(e.Fields, namesIdentity) {
				candidates = append(candidates, o)
			}
		}
	}
	switch len(candidates) {
	case 0:
		return findOutcomeOfKind(c, model.WrongState)
	case 1:
		return candidates[0]
	default:
		return nil
	}
}

func unwrapOptional(t *model.TypeRef) *model.TypeRef {
	if t.Kind == model.Optional {
		return t.Of
	}
	return t
}

// buildUnknownInstanceDraft returns the draft that sends s with an identity that matches no row.
func (w *derivation) buildUnknownInstanceDraft(s step) *draft {
	d := &draft{id: formatOutcomeID(s), allEvents: true, crossCaller: true}
	w.addTestedStep(d, s)
	d.addRefs(model.KindError, s.outcome.Error)
	for i := range s.command.Outcomes {
		if subject := s.command.Outcomes[i].Subject; subject != nil && subject.Effect != model.Creates {
			d.addRefs(model.KindEntity, subject.Entity)
			if s.outcome.Error == "" { // reading the views verifies a no-op
				d.mergeRequired(w.getLifecycle(subject.Entity).allViews)
			}
		}
	}
	return d
}

// emitTransitionScenario emits a copy of outcome, the draft of s, that takes its transition from every start state.
func (w *derivation) emitTransitionScenario(s step, outcome *draft) {
	t := getTransition(s.outcome)
	if t == nil {
		return
	}
	entity := s.outcome.Subject.Entity
	d := outcome.cloneWithID(entity + "/transition/" + t.Name + "/by/" + s.String())
	first := w.getLifecycle(entity).findNearestState(t.From)
	for _, from := range t.From {
		if from != first {
			w.arrangeRow(d, entity, from)
		}
	}
	w.emitScenario(d)
}

// emitInvariantScenario emits the scenario that checks the subject's invariants after s, if a view exposes one.
func (w *derivation) emitInvariantScenario(s step) {
	subject := s.outcome.Subject
	if subject == nil || subject.Effect == model.Deletes || len(w.getLifecycle(subject.Entity).entity.Invariants) == 0 {
		return
	}
	d := w.buildStepDraft(s)
	d.id, d.crossCaller = subject.Entity+"/invariant/after/"+s.String(), true
	subjectRow, isObservable := w.getRowAfter(s, d), false
	for _, view := range w.getViews(subject.Entity) {
		if subjectRow.evaluateFilter(view).mayBeVisible() && exposesAnyInvariant(view, subjectRow.entity.Invariants) {
			w.addView(d, view)
			isObservable = true
		}
	}
	if isObservable {
		w.emitScenario(d)
	}
}

// emitWrongStateScenarios emits one scenario for each state from which no transition of c starts.
func (w *derivation) emitWrongStateScenarios(c *model.Command) {
	var moved []string
	for i := range c.Outcomes {
		if o := &c.Outcomes[i]; getTransition(o) != nil && !slices.Contains(moved, o.Subject.Entity) {
			moved = append(moved, o.Subject.Entity)
		}
	}
	for _, entity := range moved {
		base, verb, starts := w.buildWrongStateDraft(c, entity)
		base = w.extractSet("wrong-state checks of "+c.Name+" on "+entity, base)
		for _, state := range w.getLifecycle(entity).entity.Lifecycle.States {
			if d := base.cloneWithID(entity + "/state/" + state + verb + c.Name); !w.isAborted() && !starts[state] && w.arrangeRow(d, entity, state) {
				w.emitScenario(d)
			}
		}
	}
}

// buildWrongStateDraft returns the dependencies common to the wrong-state scenarios of c on entity, the verb
// in their ids, and the states from which a transition of c starts.
func (w *derivation) buildWrongStateDraft(c *model.Command, entity string) (d *draft, verb string, starts map[string]bool) {
	d, verb, starts = &draft{allEvents: true, crossCaller: true, sent: []*model.Command{c}, tested: c}, "/refuses/", map[string]bool{}
	w.addWithCaller(d, model.KindCommand, c.Name)
	d.addRefs(model.KindEntity, entity)
	for s := range iterateSteps(c) {
		// An outcome that is guarded on the row may be the one that is taken in the wrong state.
		if guardsRows(s.outcome) {
			d.addOutcome(c.Name, s.outcome.Name)
			d.addRefs(model.KindError, s.outcome.Error)
		}
		if t := getTransition(s.outcome); t != nil && s.outcome.Subject.Entity == entity {
			d.addOutcome(c.Name, s.outcome.Name)
			for _, from := range t.From {
				starts[from] = true
			}
			w.requireStepRows(d, s)
			w.requireObservedRows(d, s)
		}
	}
	refusal := findOutcomeOfKind(c, model.WrongState)
	if refusal == nil {
		return d, verb, starts
	}
	d.addOutcome(c.Name, refusal.Name)
	d.addRefs(model.KindError, refusal.Error)
	if refusal.Refuses != nil && !*refusal.Refuses {
		verb = "/accepts/"
	}
	// From ess/7 on, a scenario may read the row back to verify that nothing changed.
	if refusal.CompleteRefusal || refusal.Error == "" {
		d.mergeRequired(w.getLifecycle(entity).allViews)
	}
	return d, verb, starts
}
