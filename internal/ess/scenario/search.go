package scenario

import (
	"slices"

	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
)

// A rowRequirement is an entity whose rows ESS arranges by a search that Ripple does not repeat.
// The scenario depends on everything that such a search could choose.
type rowRequirement struct {
	entity string
	// stateOnly is set if only the existence and the states of the rows matter.
	stateOnly bool
}

// readsRows reports whether a step needs more than a row in the right state. A sibling's guard on
// stored data counts, as the step must make it false, and so does residual content.
func (w *derivation) readsRows(s step) bool {
	return readsUnknownData(s) || w.summarizeGuards(s.command).readRows || len(s.outcome.OtherEntities()) > 0
}

// guardSummary is what the guards of a command's outcomes read together.
type guardSummary struct {
	readRows bool
	// readSubjectFields is set if a guard can read more of the subject than its state.
	readSubjectFields bool
	// requirements are the rows that the guards read, other than the subjects.
	requirements []rowRequirement
}

// summarizeGuards returns the summary of c, which it computes once in a run.
func (w *derivation) summarizeGuards(c *model.Command) *guardSummary {
	if cached, isCached := w.guardSummaries.Load(c); isCached {
		return cached.(*guardSummary)
	}
	summary := new(guardSummary)
	var rows draft
	for s := range iterateSteps(c) {
		if guardsRows(s.outcome) {
			guard := model.Outcome{Condition: s.outcome.Condition}
			stateOnly := readsOnlyState(&guard.Condition)
			rows.requireEntities(stateOnly, guard.OtherEntities()...)
			summary.readRows, summary.readSubjectFields = true, summary.readSubjectFields || !stateOnly && !isRelatedByInput(&guard.Condition)
		}
	}
	summary.requirements = rows.requirements
	w.guardSummaries.Store(c, summary)
	return summary
}

// readsUnknownData reports whether the model leaves open which stored data s reads.
func readsUnknownData(s step) bool {
	o := s.outcome
	return o.Replays != nil || o.RetainsResult || o.Condition.Kind == model.ExistingInstance || len(s.command.Residual) > 0
}

// guardsRows reports whether the condition of o reads stored rows.
func guardsRows(o *model.Outcome) bool {
	switch o.Condition.Kind {
	case model.Otherwise, model.When, model.External, model.ExternalWhen, model.WrongState, model.ExistingInstance, model.InputAbsent:
		return false
	case model.UnknownInstance:
		return o.Subject != nil
	default:
		return true
	}
}

// requireStepRows requires the rows that are needed to send s: its command's subjects, those that any
// guard reads, and those that the step itself reads or affects.
func (w *derivation) requireStepRows(d *draft, s step) {
	if !w.readsRows(s) {
		return
	}
	if readsUnknownData(s) {
		d.requireEntities(false, listCommandEntities(s.command)...)
		return
	}
	effects, guards := *s.outcome, w.summarizeGuards(s.command)
	effects.Condition = model.Condition{}
	affected := effects.OtherEntities()
	d.requireEntities(false, affected...)
	d.requireRows(guards.requirements...)
	for sibling := range iterateSteps(s.command) {
		if subject := sibling.outcome.Subject; subject != nil {
			d.requireEntities(len(affected) == 0 && !guards.readSubjectFields, subject.Entity)
		}
	}
}

// readsOnlyState reports whether a guard reads no stored field.
func readsOnlyState(c *model.Condition) bool {
	switch {
	case c.Kind == model.SubjectState || c.Kind == model.StateChange:
		return true
	case c.Kind != model.SubjectPredicate && c.Kind != model.ExternalSubject && !isRelatedByInput(c):
		return false
	}
	isStoredField := func(path string) bool {
		return path != "state" && (path == "input" || predicate.RootSegment(path) != "input")
	}
	return !slices.ContainsFunc(listRowPredicates(c), func(encoded model.Predicate) bool {
		test, err := predicate.FromJSON(encoded)
		return err != nil || slices.ContainsFunc(test.Paths(), isStoredField)
	})
}

// isRelatedByInput reports whether a guard tests rows that the input names, and so nothing of the subject.
func isRelatedByInput(c *model.Condition) bool {
	return c.Kind == model.Related && c.Via != nil && c.Via.From == "input" &&
		!slices.ContainsFunc(c.Also, func(row model.RelatedRow) bool { return row.Via.From != "input" })
}

// listRowPredicates returns the predicates of c over its subject or over related rows.
func listRowPredicates(c *model.Condition) []model.Predicate {
	var predicates []model.Predicate
	switch c.Kind {
	case model.SubjectPredicate, model.ExternalSubject:
		predicates = append(predicates, c.Predicate)
	case model.Related, model.RelatedSet:
		test, _ := model.DecodeRaw[model.RowTest](c.Test) // any other test has no predicate
		predicates = append(predicates, test.Holds.Predicate, test.Forall)
		if c.Selection != nil {
			predicates = append(predicates, c.Selection.Where)
		}
		for _, related := range c.Also {
			predicates = append(predicates, related.Predicate)
		}
	}
	return slices.DeleteFunc(predicates, func(p model.Predicate) bool { return !model.IsPresent(p) })
}

// listCommandEntities returns the entities that c reads or writes, possibly with duplicates.
func listCommandEntities(c *model.Command) []string {
	var names []string
	for i := range c.Outcomes {
		names = append(names, c.Outcomes[i].Entities()...)
	}
	return names
}

// isAdvancedBy reports whether a search for the rows of n could take o, because o changes those rows
// (their existence or state, if n.stateOnly).
func (n rowRequirement) isAdvancedBy(o *model.Outcome) bool {
	changes := func(entity string, stateChanges bool) bool {
		return entity == n.entity && (stateChanges || !n.stateOnly)
	}
	changesState := func(effect string) bool { return effect != model.Updates && effect != model.Preserves }
	if s := o.Subject; s != nil && (changesState(s.Effect) || len(o.Sets) > 0) && changes(s.Entity, changesState(s.Effect)) {
		return true
	}
	return o.Instances != nil && changes(o.Instances.Entity, changesState(o.Instances.Effect)) ||
		slices.ContainsFunc(o.Affects, func(a model.Affect) bool { return changes(a.Entity, a.Moves != nil || a.Deletes || a.Each != nil) })
}

// addSearch adds every step that could arrange the rows of n, with its requirements, and the views of those rows.
func (w *derivation) addSearch(d *draft, n rowRequirement) {
	l := w.getLifecycle(n.entity)
	d.addRefs(model.KindEntity, n.entity)
	d.requireEntities(true, w.getNames(ownersOf, n.entity)...)
	d.mergeRequired(l.allViews)
	for s := range iterateSteps(l.writers...) {
		if !n.isAdvancedBy(s.outcome) {
			continue
		}
		d.addSetupStep(s)
		w.requireStepRows(d, s)
		d.maybeSent = append(d.maybeSent, s.command)
		// Under the cross-caller rule, the arranging actor is one that is granted a creating command.
		if createsRow(s.outcome) && d.crossCaller {
			d.addRefs(model.KindActor, w.getNames(granteesOf, s.command.Name)...)
		}
	}
}
