package scenario

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
)

// A clockBoundary is a comparison of a field with `now` plus an offset in seconds.
type clockBoundary struct {
	field   string
	seconds int64
	// isEntireGuard is set if the guard is only this comparison. It then holds at the boundary if isInclusive.
	isEntireGuard, isInclusive bool
}

// emitHeldClockScenarios emits a copy of outcome, the draft of s, for each boundary at which the command may take s.
// boundaries are those of each outcome of the command.
func (w *derivation) emitHeldClockScenarios(s step, outcome *draft, boundaries [][]clockBoundary) {
	switch s.outcome.Condition.Kind {
	case model.External, model.WrongState, model.UnknownInstance, model.ExistingInstance, model.InputAbsent:
		return
	}
	for i := range boundaries {
		for _, b := range boundaries[i] {
			// A guard that holds on its boundary excludes only the default: an earlier branch may be taken first.
			isExcluded := b.isEntireGuard && (&s.command.Outcomes[i] == s.outcome && !b.isInclusive || b.isInclusive && s.outcome.Condition.Kind == model.Otherwise)
			if !isExcluded {
				w.emitScenario(outcome.cloneWithID(fmt.Sprintf("%s/held/%s/%d", outcome.id, b.field, b.seconds)))
			}
		}
	}
}

// listStepBoundaries returns the boundaries in the guards of s. The field of each is the input that supplies its value.
func (w *derivation) listStepBoundaries(s step) []clockBoundary {
	condition := &s.outcome.Condition
	found := findClockBoundaries(condition.Guard())
	if condition.Kind == model.When {
		return found
	}
	var stored []clockBoundary
	for _, encoded := range listRowPredicates(condition) {
		stored = append(stored, findClockBoundaries(encoded)...)
	}
	for _, b := range stored {
		if input, isInput := strings.CutPrefix(b.field, "input."); isInput {
			found = append(found, clockBoundary{field: input, seconds: b.seconds})
		}
		for _, input := range w.findAssigningInputs(listCommandEntities(s.command), b.field) {
			found = append(found, clockBoundary{field: input, seconds: b.seconds})
		}
	}
	for i := range found {
		found[i].isEntireGuard = false
	}
	return found
}

// findAssigningInputs returns the names of the inputs that any writer of entities copies into field.
func (w *derivation) findAssigningInputs(entities []string, field string) []string {
	var inputs []string
	for _, entity := range entities {
		for s := range iterateSteps(w.getLifecycle(entity).writers...) {
			for _, a := range s.outcome.Sets {
				if a.Target == field && a.Value.Kind == inputField && !slices.Contains(inputs, a.Value.Field) {
					inputs = append(inputs, a.Value.Field)
				}
			}
		}
	}
	return inputs
}

// findClockBoundaries returns the ordering comparisons with `now` in a predicate.
func findClockBoundaries(encoded model.Predicate) []clockBoundary {
	if !bytes.Contains(encoded, []byte("now")) {
		return nil
	}
	guard, err := predicate.FromJSON(encoded)
	if err != nil {
		return nil
	}
	var found []clockBoundary
	for node := range guard.Walk() {
		isOrdering := node.Kind == predicate.Compare && strings.ContainsAny(node.Op, "<>") && node.Right.Kind == predicate.Text
		offset, isClock := strings.CutPrefix(strings.ReplaceAll(node.Right.Text, " ", ""), "now")
		if offset == "" {
			offset = "0"
		}
		if duration, err := time.ParseDuration(offset); isOrdering && isClock && err == nil {
			found = append(found, clockBoundary{node.Left.Text, int64(duration / time.Second), node == guard, strings.Contains(node.Op, "=")})
		}
	}
	return found
}
