package scenario

import (
	"slices"

	"ripple/internal/ess/model"
)

// emitViewScenarios emits every scenario that tests a view, or a type's invariants through it.
func (w *derivation) emitViewScenarios(view *model.View) {
	w.emitReadGrantScenarios(view)
	if view.Aggregation != nil {
		w.emitScenario(w.buildPopulatedViewDraft(view, view.Name+"/aggregate"))
	} else {
		w.emitValueInvariantScenarios(view)
	}
	for _, reference := range view.References {
		w.emitScenario(w.buildPopulatedViewDraft(view, view.Name+"/reference/"+reference.Via))
	}
}

// buildPopulatedViewDraft returns a draft that creates rows for view by a row search, and reads the view.
func (w *derivation) buildPopulatedViewDraft(view *model.View, id string) *draft {
	d := &draft{id: id, requirements: []rowRequirement{{entity: view.Source}}, types: listFieldTypes(view.Fields, view.Params)}
	w.useSet(d, task{kind: writerInputsTask, name: view.Source})
	return d
}

// addWriterInputs adds the outcomes that act on a row of entity, with their input types and callers.
func (w *derivation) addWriterInputs(d *draft, entity string) {
	for s := range iterateSteps(w.getLifecycle(entity).writers...) {
		if s.outcome.Subject != nil {
			d.addSetupStep(s)
			w.arrangeReferences(d, s)
			d.types = append(d.types, listFieldTypes(s.command.Input)...)
			w.addWithCaller(d, model.KindCommand, s.command.Name)
		}
	}
}

// addParameterlessViews adds the views that an `accepts: nothing` scenario reads to verify that nothing changed.
func (w *derivation) addParameterlessViews(d *draft) {
	for _, view := range findDecls[*model.View](w, model.KindView, everyView, "") {
		isRequired := func(f model.Field) bool {
			return view.Paging == nil || f.Name != view.Paging.Page && f.Name != view.Paging.Size
		}
		if view.Consistency == "read_your_writes" && !slices.ContainsFunc(view.Params, isRequired) {
			w.addWithCaller(d, model.KindView, view.Name)
		}
	}
}

// buildVisibleRowDraft returns a draft that makes a row visible in view and reads it. Its tested command is nil if none can.
func (w *derivation) buildVisibleRowDraft(view *model.View) *draft {
	merged := &draft{}
	for s := range iterateSteps(w.getLifecycle(view.Source).writers...) {
		if subject := s.outcome.Subject; subject == nil || subject.Entity != view.Source || subject.Effect == model.Deletes {
			continue
		}
		d := w.buildStepDraft(s)
		if d == nil {
			continue
		}
		rowVisibility := w.getRowAfter(s, d).evaluateFilter(view)
		if rowVisibility.mayBeVisible() {
			merged = mergeAlternatives(merged, d)
		}
		if rowVisibility == visible && d.isDetermined() {
			break
		}
	}
	w.addView(merged, view)
	return merged
}
