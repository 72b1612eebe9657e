package scenario

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"

	"ripple/internal/ess/model"
)

// buildBindingDrafts returns a draft for each observable aspect of b (flow, mapping, delivery and so on).
func (w *derivation) buildBindingDrafts(b *model.Binding) []*draft {
	base, invoked := w.buildTriggerDraft(b), findDecl[*model.Command](w, model.KindCommand, b.Command)
	if base == nil || invoked == nil {
		return nil
	}
	base.addRefs(model.KindBinding, b.Name)
	base.addRefs(model.KindEvent, b.Event)
	base.addRefs(model.KindCommand, invoked.Name)
	observableSteps := listObservableSteps(invoked)
	if w.needsArrangedRows(invoked, observableSteps) {
		base.requireEntities(false, listCommandEntities(invoked)...)
	}
	a := bindingScenarioBuilder{derivation: w, binding: b, invoked: invoked, base: base, observableSteps: observableSteps}
	if b.Periodic != nil {
		// The host's timer is what these scenarios observe, so every aspect applies.
		for _, name := range []string{"flow", "mapping", "delivery", "on-failure"} {
			d := a.addAspect(name)
			d.types = append(d.types, listFieldTypes(invoked.Input)...)
			a.addInvocationEffects(d)
		}
		return a.drafts
	}
	if len(observableSteps) > 0 {
		a.addInvocationEffects(a.addAspect("flow"))
	}
	// With a delivery context, redelivery is observed on the invocations, so it needs no observable step.
	if b.Delivery == "at_least_once" && (len(observableSteps) > 0 || b.Context != nil) {
		a.addInvocationEffects(a.addAspect("delivery"))
	}
	if len(b.Mapping) > 0 {
		d := a.addAspect("mapping")
		d.types = append(d.types, listFieldTypes(invoked.Input)...)
	}
	a.addFailureAspects()
	a.addRefusalAspects()
	a.addConditionAspects()
	return a.drafts
}

// buildTriggerDraft returns a draft whose steps trigger b, or nil if nothing can trigger it.
func (w *derivation) buildTriggerDraft(b *model.Binding) *draft {
	if b.Periodic != nil {
		d := &draft{types: listFieldTypes(b.Periodic.Context, b.Periodic.Read)}
		d.addRefs(model.KindComponent, b.Periodic.Host.Owner)
		return d
	}
	// For these bindings ESS may skip the first outcome that emits the event.
	mayChooseLater := b.Where != nil || b.Retry != nil || b.OnRefusal != nil || b.Selection != nil
	chosen := &draft{}
	for s := range iterateSteps(findDecls[*model.Command](w, model.KindCommand, emittersOf, b.Event)...) {
		if !slices.Contains(s.outcome.Emits, b.Event) {
			continue
		}
		if d := w.buildStepDraft(s); d != nil {
			d.addRefs(model.KindComponent, w.getNames(hostsOf, s.command.Name)...)
			d.types = append(d.types, listFieldTypes(s.command.Response)...)
			if chosen = mergeAlternatives(chosen, d); !mayChooseLater && d.isDetermined() {
				break
			}
		}
	}
	if b.Context != nil {
		// An external channel delivers the event.
		w.addWithFieldTypes(chosen, model.KindEvent, b.Event)
		chosen.types = append(chosen.types, listFieldTypes(b.Context.Fields)...)
	} else if chosen.tested == nil {
		return nil
	}
	return chosen
}

// addReactionRows adds the rows that are read by the commands that the outcome's events invoke. ESS creates
// them before it sends the tested command.
func (w *derivation) addReactionRows(d *draft, o *model.Outcome) {
	for _, event := range o.Emits {
		for _, b := range findDecls[*model.Binding](w, model.KindBinding, reactionsTo, event) {
			invoked := cmp.Or(findDecl[*model.Command](w, model.KindCommand, b.Command), &model.Command{})
			for s := range iterateSteps(invoked) {
				for _, entity := range s.outcome.OtherEntities() {
					w.useSet(d, task{kind: searchTask, name: entity, crossCaller: true})
				}
			}
		}
	}
}

// listObservableSteps returns the steps of invoked whose events prove that it was invoked.
func listObservableSteps(invoked *model.Command) (results []step) {
	for s := range iterateSteps(invoked) {
		if !s.outcome.IsExternal() && len(s.outcome.Emits) > 0 {
			results = append(results, s)
		}
	}
	return results
}

// needsArrangedRows reports whether the invoked command needs rows that the scenario must arrange.
func (w *derivation) needsArrangedRows(invoked *model.Command, observableSteps []step) bool {
	return findSuppliedSubject(invoked) != nil || slices.ContainsFunc(observableSteps, func(s step) bool {
		return w.readsRows(s) || s.outcome.Subject != nil && (!createsRow(s.outcome) || w.findAssignedOwner(s.outcome) != nil)
	})
}

// bindingScenarioBuilder accumulates the drafts of one binding.
type bindingScenarioBuilder struct {
	*derivation
	binding         *model.Binding
	invoked         *model.Command
	observableSteps []step
	base            *draft
	drafts          []*draft
}

// addAspect appends and returns a copy of the base draft for the aspect name.
func (a *bindingScenarioBuilder) addAspect(name string) *draft {
	d := a.base.cloneWithID(a.binding.Name + "/binding/" + name)
	a.drafts = append(a.drafts, d)
	return d
}

// addInvocationEffects adds the components that host the invoked command, and its observable outcomes and events.
func (a *bindingScenarioBuilder) addInvocationEffects(d *draft) {
	d.addRefs(model.KindComponent, a.getNames(hostsOf, a.invoked.Name)...)
	for _, s := range a.observableSteps {
		d.addOutcome(a.invoked.Name, s.outcome.Name)
		a.addWithFieldTypes(d, model.KindEvent, s.outcome.Emits...)
	}
}

// addForcedFailure adds the aspect name, in which the invoked command fails with outcome and policy applies.
func (a *bindingScenarioBuilder) addForcedFailure(name, outcome string, policy model.Action) {
	d := a.addAspect(name)
	d.addOutcome(a.invoked.Name, outcome)
	d.addRefs(model.KindComponent, a.getNames(hostsOf, a.invoked.Name)...)
	d.addRefs(model.KindEvent, policy.Emits)
	if policy.Policy == "retry" {
		a.addInvocationEffects(d)
	}
}

// addFailureAspects adds the on-failure and final-failure aspects, where they are observable.
func (a *bindingScenarioBuilder) addFailureAspects() {
	b := a.binding
	policy := model.Action{Policy: b.Failure, Emits: b.Escalation}
	observable := b.Failure == "escalate" || b.Retry != nil ||
		b.Failure == "retry" && len(a.observableSteps) > 0 || b.Failure == "drop" && findSuppliedSubject(a.invoked) != nil
	finalOutcomes := cmp.Or(b.Retry, &model.Retry{}).Final
	var retriedOutcome, finalOutcome string
	for s := range iterateSteps(a.invoked) {
		switch o := s.outcome; {
		case !o.IsExternal() || o.Error == "":
		case slices.Contains(finalOutcomes, o.Name):
			finalOutcome = cmp.Or(finalOutcome, o.Name)
		default:
			retriedOutcome = cmp.Or(retriedOutcome, o.Name)
		}
	}
	if observable && retriedOutcome != "" {
		a.addForcedFailure("on-failure", retriedOutcome, policy)
	}
	if finalOutcome != "" {
		a.addForcedFailure("final-failure", finalOutcome, policy)
	}
}

// addRefusalAspects adds one aspect for each refusal that on_refusal lists.
func (a *bindingScenarioBuilder) addRefusalAspects() {
	if a.binding.OnRefusal == nil {
		return
	}
	// Each scenario also asserts that the other refusals' escalations are absent.
	a.base = a.base.cloneWithID("")
	a.base.addRefs(model.KindEvent, a.binding.OnRefusal.ListEscalations()...)
	for _, action := range a.binding.OnRefusal.Refusals {
		a.addForcedFailure("refusal/"+action.Outcome, action.Outcome, action)
	}
}

// addConditionAspects adds the aspects in which the binding's where clause is false or reads an absent field.
func (a *bindingScenarioBuilder) addConditionAspects() {
	if a.binding.Where == nil {
		return
	}
	names := []string{"condition-false"}
	type read struct {
		Optional []bool `json:"optional"`
	}
	var reads model.Object[read]
	mayBeAbsent := func(e model.Entry[read]) bool { return slices.Contains(e.Value.Optional, true) }
	if json.Unmarshal(a.binding.Where.Reads, &reads) != nil || slices.ContainsFunc(reads, mayBeAbsent) {
		names = append(names, "condition-absent")
	}
	for _, name := range names {
		d := a.addAspect(name)
		a.addWithFieldTypes(d, model.KindEvent, a.binding.Event)
		a.useSet(d, task{kind: reactionsTask, name: a.binding.Event})
		a.addInvocationEffects(d)
	}
}
