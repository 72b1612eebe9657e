package scenario

import (
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
)

// findEnforcedReference returns the entity whose stored reference the command follows and the entity that it
// refers to, if no outcome handles a missing row. From ess/30 on, that means that the row always exists.
func findEnforcedReference(c *model.Command) (referrer, target string, found bool) {
	for s := range iterateSteps(c) {
		if subject := s.outcome.Subject; subject != nil && referrer == "" {
			referrer = subject.Entity
		}
		switch condition := &s.outcome.Condition; {
		case condition.Kind != model.Related:
		case string(condition.Test) == `"absent"`:
			return "", "", false
		case condition.Via != nil && condition.Via.From == "subject":
			target = condition.Entity
		}
	}
	return referrer, target, referrer != "" && target != ""
}

// collectEnforcedReferences fills in the referrers and referenced entities of l.
func (w *derivation) collectEnforcedReferences(l *lifecycle) {
	for _, c := range findDecls[*model.Command](w, model.KindCommand, enforcersOf, l.entity.Name) {
		referrer, target, _ := findEnforcedReference(c)
		if l.referrers = append(l.referrers, referrer); referrer == l.entity.Name {
			l.referenced = append(l.referenced, target)
		}
	}
	l.referrers, l.referenced = sliceutil.SortUnique(l.referrers), sliceutil.SortUnique(l.referenced)
}

// emitReferenceIntegrityScenarios emits, for each enforced reference from or to an entity that s writes,
// the scenario that checks afterwards that the referenced rows still exist.
func (w *derivation) emitReferenceIntegrityScenarios(s step) {
	if o := s.outcome; o.Error != "" || o.Replays != nil || o.IsExternal() {
		return
	}
	for _, entity := range slices.Compact(listWrittenEntities(s.outcome)) {
		for _, referrer := range w.getLifecycle(entity).referrers {
			d := w.buildStepDraft(s)
			d.id, d.crossCaller = referrer+"/invariant/after/"+s.String(), true
			d.requireRows(rowRequirement{referrer, true})
			d.requireEntities(true, w.getLifecycle(referrer).referenced...)
			w.emitScenario(d)
		}
	}
}

// arrangeReferences adds the rows that ESS creates first for the inputs that the step copies into
// `references` fields of its subject. It reports whether there are any.
func (w *derivation) arrangeReferences(d *draft, s step) (found bool) {
	if s.outcome.Subject == nil {
		return false
	}
	entity := w.getLifecycle(s.outcome.Subject.Entity).entity
	for _, relation := range entity.Relations {
		assignsInput := func(a model.Assignment) bool {
			return a.Target == relation.Via && a.Value.Kind == inputField && !publishesInput(s.outcome, a.Value.Field)
		}
		if relation.Kind == "references" && relation.Target != entity.Name && slices.ContainsFunc(s.outcome.Sets, assignsInput) {
			w.useSet(d, task{kind: creatorsTask, name: relation.Target})
			found = true
		}
	}
	return found
}

// publishesInput reports whether an event of the outcome copies the input. ESS then sends it a plain value.
func publishesInput(o *model.Outcome, input string) bool {
	return slices.ContainsFunc(o.Payload, func(p model.Payload) bool {
		return slices.ContainsFunc(p.Fields, func(a model.Assignment) bool { return a.Value.Kind == inputField && a.Value.Field == input })
	})
}

// addCreators adds every outcome that creates a row of entity, with its callers and the rows that it needs.
func (w *derivation) addCreators(d *draft, entity string) {
	d.addRefs(model.KindEntity, entity)
	for s := range iterateSteps(w.getLifecycle(entity).writers...) {
		if createsRow(s.outcome) && s.outcome.Subject.Entity == entity {
			w.addStep(d, s)
			d.addSetupStep(s)
			d.addRefs(model.KindActor, w.getNames(granteesOf, s.command.Name)...)
			w.arrangeOwners(d, s)
			w.arrangeReferences(d, s)
		}
	}
}
