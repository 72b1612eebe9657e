package scenario

import (
	"slices"

	"ripple/internal/ess/model"
)

func guardsState(o model.Outcome) bool {
	return o.Condition.Kind == model.SubjectState || o.Condition.Kind == model.StateChange
}

// emitStateRefusalScenarios emits, for a command with state guards, one scenario for each state in which a refusal
// without a subject can be selected: by its own state guard, or as the default where no guard certainly holds.
func (w *derivation) emitStateRefusalScenarios(c *model.Command) {
	index := slices.IndexFunc(c.Outcomes, func(o model.Outcome) bool { return o.Subject != nil })
	if index < 0 {
		return
	}
	entity, covered := c.Outcomes[index].Subject.Entity, map[string]bool{}
	for _, o := range c.Outcomes {
		if guardsState(o) && o.Condition.Guard() == nil {
			for _, state := range o.Condition.ListStates() {
				covered[state] = true
			}
		}
	}
	for s := range iterateSteps(c) {
		o := s.outcome
		if o.Error == "" || o.Subject != nil || o.Replays != nil {
			continue
		}
		var states []string
		switch {
		case o.Condition.Kind == model.SubjectState:
			states = o.Condition.ListStates()
		case o.Condition.Kind == model.Otherwise || o.Condition.Kind == model.When && string(o.Condition.Predicate) == "true":
			states = slices.DeleteFunc(slices.Clone(w.getLifecycle(entity).entity.Lifecycle.States), func(state string) bool { return covered[state] })
		default:
			continue
		}
		base := w.extractSet("state refusal "+s.String(), w.buildOutcomeDraft(s, nil))
		for _, state := range states {
			if d := base.cloneWithID(entity + "/state/" + state + "/refuses/" + c.Name); !w.isAborted() && w.arrangeRow(d, entity, state) {
				w.emitScenario(d)
			}
		}
	}
}
