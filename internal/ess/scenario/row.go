package scenario

import (
	"slices"

	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
)

// visibility is the result of a view's filter for a row.
type visibility uint8

const (
	hidden visibility = iota
	visible
	// inputDependent depends on the values that ESS's search chooses, so it may be any of the others.
	inputDependent
	// undecided means that the filter reads only fields that the scenario never sets.
	undecided
)

func (s visibility) mayBeVisible() bool { return s == visible || s == inputDependent }

// A knownRow is the statically known part of a scenario's subject.
type knownRow struct {
	entity *model.Entity
	state  string // empty if unknown
	// writers are the commands that may have set its fields; nil means any command.
	writers []*model.Command
}

// getRowAfter returns what is known of the subject of s after the steps of d.
func (w *derivation) getRowAfter(s step, d *draft) knownRow {
	l := w.getLifecycle(s.outcome.Subject.Entity)
	switch {
	case !slices.ContainsFunc(d.requirements, func(n rowRequirement) bool { return n.entity == l.entity.Name }):
		return knownRow{l.entity, l.getStateAfter(s.outcome), d.sent}
	case createsRow(s.outcome) || getTransition(s.outcome) != nil:
		return knownRow{entity: l.entity, state: l.getStateAfter(s.outcome)}
	default:
		return knownRow{entity: l.entity}
	}
}

// evaluateFilter returns the visibility of r in view.
func (r knownRow) evaluateFilter(view *model.View) visibility {
	if !model.IsPresent(view.Filter) {
		return visible
	}
	filter, err := predicate.FromJSON(view.Filter)
	if err != nil {
		return inputDependent
	}
	switch filter.Eval(r.buildStateFacts(filter)) {
	case predicate.True:
		return visible
	case predicate.False:
		return hidden
	default:
	}
	read := slices.DeleteFunc(filter.Paths(), func(path string) bool { return path == "state" && r.state != "" })
	if len(read) > 0 && !slices.ContainsFunc(read, r.mayBeKnown) {
		return undecided
	}
	return inputDependent
}

// buildStateFacts returns the row's state as input for filter. The state is unknown if filter compares
// states by order, which is not the order of their names.
func (r knownRow) buildStateFacts(filter *predicate.Node) predicate.Facts {
	known := r.state != ""
	for node := range filter.Walk() {
		known = known && (node.Kind != predicate.Compare || node.Left.Text != "state" || node.Op == "==" || node.Op == "!=")
	}
	return func(path string) (predicate.Operand, predicate.Truth) {
		if path == "state" && known {
			return predicate.Operand{Kind: predicate.Text, Text: r.state}, predicate.True
		}
		return predicate.Operand{Kind: predicate.Path}, predicate.Unknown
	}
}

// mayBeKnown is false only for a required field of the row that no step sets.
func (r knownRow) mayBeKnown(path string) bool {
	field := model.FindField(r.entity.Fields, predicate.RootSegment(path))
	if field == nil || field.Type.Kind == model.Optional || r.writers == nil {
		return true
	}
	return setsField(r.writers, field.Name)
}

// setsField reports whether an outcome of one of the commands assigns field.
func setsField(commands []*model.Command, field string) bool {
	for s := range iterateSteps(commands...) {
		if slices.ContainsFunc(s.outcome.Sets, func(a model.Assignment) bool { return a.Target == field }) {
			return true
		}
	}
	return false
}

// arrangeOrderedRows adds the additional rows that are needed to verify the order of view.
func (w *derivation) arrangeOrderedRows(d *draft, view *model.View) {
	if len(view.OrderBy) == 0 {
		return
	}
	l := w.getLifecycle(view.Source)
	var admitted []string
	for _, state := range l.entity.Lifecycle.States {
		switch (knownRow{entity: l.entity, state: state}).evaluateFilter(view) {
		case visible:
			admitted = append(admitted, state)
		case inputDependent, undecided:
			d.requireRows(rowRequirement{entity: view.Source})
		case hidden:
		}
	}
	if len(admitted) > 0 {
		w.arrangeRow(d, view.Source, l.findNearestState(admitted))
	}
}

// exposesAnyInvariant reports whether view publishes every field that one of invariants reads.
func exposesAnyInvariant(view *model.View, invariants []model.Predicate) bool {
	unpublished := func(path string) bool { return model.FindField(view.Fields, predicate.RootSegment(path)) == nil }
	return slices.ContainsFunc(invariants, func(encoded model.Predicate) bool {
		invariant, err := predicate.FromJSON(encoded)
		return err != nil || !slices.ContainsFunc(invariant.Paths(), unpublished)
	})
}
