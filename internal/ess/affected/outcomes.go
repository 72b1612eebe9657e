package affected

import (
	"bytes"
	"slices"
	"strings"

	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
)

// anyOutcomeChange stands for a kind of change that can alter every part of an outcome.
const anyOutcomeChange = "outcome-changed"

// effectKinds are the kinds of change that alter what an outcome does, and never which outcome is taken.
var effectKinds = []string{
	"outcome-emits-changed", "outcome-payload-changed", "outcome-response-payload-changed", "outcome-sets-changed",
	"outcome-error-payload-added", "outcome-error-payload-removed", "outcome-error-payload-changed",
	"outcome-set-effect-changed", "outcome-observation-changed", "outcome-accepts-nothing-changed",
	"outcome-returns-changed", "outcome-one-time-response-changed", "outcome-compensates-changed",
}

// addOutcomeChange adds what a change of kind to an outcome of a command affects. outcomeName is
// empty if the change is to the order of the outcomes.
func (f *Finder) addOutcomeChange(commandName, kind, outcomeName string) {
	commands := findBoth[*model.Command](f, model.KindCommand, commandName)
	if outcomeName == "" || findSymmetricDifference(listSubjects(commands[0]), listSubjects(commands[1])) != nil {
		f.add(model.KindCommand, commandName)
	}
	if outcomeName == "" {
		return
	}
	before, after := commands[0].FindOutcome(outcomeName), commands[1].FindOutcome(outcomeName)
	if kind == "outcome-condition-changed" && bytes.Equal(encodeCondition(before), encodeCondition(after)) {
		return // only the prose of `external` differs
	}
	f.affected = append(f.affected, model.NewOutcomeRef(commandName, outcomeName))
	if kind == "outcome-payload-changed" && before.Subject != nil && before.Subject.Instance.Event != "" {
		f.addExistenceOutcomes(commands[0])
	}
	isOtherError := kind == "outcome-error-changed" && before.Error != "" && after.Error != ""
	if !isOtherError && !slices.Contains(effectKinds, kind) {
		for _, command := range commands {
			f.addDecided(command, outcomeName, before == nil)
		}
	}
}

// addExistenceOutcomes adds the outcomes of command that are taken if the row to create exists. The payload
// of the creating outcome supplies the identity of that row.
func (f *Finder) addExistenceOutcomes(command *model.Command) {
	for i := range command.Outcomes {
		if outcome := &command.Outcomes[i]; outcome.Condition.Kind == model.ExistingInstance {
			f.addOutcome(command, outcome)
		}
	}
}

func (f *Finder) addOutcome(command *model.Command, outcome *model.Outcome) {
	f.affected = append(f.affected, model.NewOutcomeRef(command.Name, outcome.Name))
}

// subjectKey is the part of an outcome's subject that decides the outcome for an unknown row or a wrong state.
type subjectKey struct{ entity, instanceSource, instanceField, fromStates string }

func listSubjects(command *model.Command) (keys []subjectKey) {
	for i := range command.Outcomes {
		if subject := command.Outcomes[i].Subject; subject != nil {
			key := subjectKey{subject.Entity, subject.Instance.From, subject.Instance.Field.Name, subject.Effect}
			if subject.Transition != nil {
				key.fromStates = strings.Join(subject.Transition.From, " ")
			}
			keys = append(keys, key)
		}
	}
	return keys
}

// encodeCondition returns the JSON of an outcome's condition without its prose.
func encodeCondition(outcome *model.Outcome) []byte {
	condition := outcome.Condition
	condition.Cause = ""
	return model.JSONOf(condition)
}

// addDecided adds the outcomes of command whose selection depends on the guard of the outcome
// guardName. isAdded is set if the before model lacks that outcome.
func (f *Finder) addDecided(command *model.Command, guardName string, isAdded bool) {
	guard := command.FindOutcome(guardName)
	if guard == nil {
		return
	}
	// A guard on related rows, or `before_row`, moves outcomes between the phases of ESS's precedence order.
	hasSimpleOrder := !slices.ContainsFunc(command.Outcomes, func(o model.Outcome) bool {
		return o.BeforeRow || o.Condition.Kind == model.Related || o.Condition.Kind == model.RelatedSet
	})
	isGuardEarlier := false
	for i := range command.Outcomes {
		outcome := &command.Outcomes[i]
		isGuardEarlier = isGuardEarlier || outcome == guard
		// An external outcome is taken only when forced, which no existing scenario does for a new one.
		// It may also become the command's result for an unknown row.
		isUnforced := isAdded && guard.IsExternal() && !outcome.IsExternal() && !isMarker(outcome)
		if !isUnforced && (!hasSimpleOrder || outcome == guard || canPrecede(guard, outcome, isGuardEarlier)) {
			f.addOutcome(command, outcome)
		}
	}
}

// canPrecede reports whether guard can be evaluated before outcome is selected. isEarlier is set if guard is
// declared first. Input refusals are evaluated first, and accepting guards late, each in declaration order.
func canPrecede(guard, outcome *model.Outcome, isEarlier bool) bool {
	switch {
	case guard.IsExternal(), guard.Condition.Kind == model.InputAbsent:
		return true // a scenario may force an external outcome to show that another takes precedence
	case isInputRefusal(outcome):
		return isInputRefusal(guard) && isEarlier
	case isAcceptingGuard(outcome) && isAcceptingGuard(guard):
		return isEarlier
	}
	return true
}

// isMarker reports whether o is the result for a row that is unknown or in a wrong state.
func isMarker(o *model.Outcome) bool {
	return o.Condition.Kind == model.WrongState || o.Condition.Kind == model.UnknownInstance
}

func isAcceptingGuard(o *model.Outcome) bool { return o.Condition.Kind == model.When && o.Error == "" }

// isInputRefusal reports whether o refuses by its input alone, before any row is read.
func isInputRefusal(o *model.Outcome) bool {
	if o.Condition.Kind != model.When || o.Error == "" || o.Subject != nil || o.Replays != nil {
		return false
	}
	guard, err := predicate.FromJSON(o.Condition.Predicate)
	return err == nil && guard.Kind != predicate.Always
}
