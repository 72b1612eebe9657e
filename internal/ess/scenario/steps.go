package scenario

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/ess/model"
)

// Exercise is a construct that a scenario's steps execute, send, receive or read.
type Exercise struct {
	Construct model.Ref `json:"construct"`
	// Step is the number, from 1, of the first step that exercises Construct. It is 0 if that is unknown.
	Step int `json:"step,omitzero"`
	// IsShallow is set if the step depends on the construct's own declaration, and not on the types that it
	// contains. The types of the values that the step really sends have exercises of their own.
	IsShallow bool `json:"shallow,omitzero"`
}

// suiteStep is the part of an ESS step that names constructs.
type suiteStep struct {
	Kind    string        `json:"step"`
	Actor   lenientString `json:"actor"`
	Event   lenientString `json:"event"`
	Command lenientString `json:"command"`
	View    lenientString `json:"view"`
	Entity  lenientString `json:"entity"`
	Error   lenientString `json:"error"`
	Binding lenientString `json:"binding"`
	// Outcome and Force are {command, outcome} objects. Input maps field names to ESS's scenario values.
	Outcome jsontext.Value `json:"outcome"`
	Force   jsontext.Value `json:"force"`
	Input   jsontext.Value `json:"input"`
}

// exerciseBuilder collects the exercises of one scenario from its steps.
type exerciseBuilder struct {
	inputs    *inputResolver
	exercises []Exercise
	// stepNumber is that of the current step.
	stepNumber int
	// pending is the command that was executed last, while no step has asserted its outcome.
	pending Exercise
}

// resolveExercises returns what steps exercise in the model of inputs, in node order, and the kinds
// of the steps that Ripple cannot interpret. With such a step, all of sources is exercised.
func resolveExercises(steps []suiteStep, sources []model.Ref, inputs *inputResolver) (exercises []Exercise, unknownKinds []string) {
	b := exerciseBuilder{inputs: inputs}
	for i := range steps {
		if b.stepNumber = i + 1; !b.addStep(&steps[i]) {
			unknownKinds = append(unknownKinds, steps[i].Kind)
		}
	}
	b.addPendingOutcomes()
	if unknownKinds != nil {
		for _, source := range sources {
			b.exercises = append(b.exercises, Exercise{Construct: source})
		}
	}
	// A construct keeps its first step, and is shallow only if all of its exercises are.
	slices.SortStableFunc(b.exercises, func(x, y Exercise) int { return x.Construct.Compare(y.Construct) })
	for _, exercise := range b.exercises {
		if last := len(exercises) - 1; last >= 0 && exercises[last].Construct == exercise.Construct {
			exercises[last].IsShallow = exercises[last].IsShallow && exercise.IsShallow
		} else {
			exercises = append(exercises, exercise)
		}
	}
	return exercises, unknownKinds
}

// addStep adds the exercises of step, and reports whether it could interpret the step.
func (b *exerciseBuilder) addStep(step *suiteStep) bool {
	switch step.Kind {
	case "expect_no_event", "expect_no_events", "expect_no_error", "expect_no_publication", "expect_quiet",
		"mark_instant", "hold_now", "expect_not_before", "expect_within":
		// These name no construct, or only assert that an event is absent.
	case "capture_command_result", "expect_replay_result", "expect_response_payload", "expect_direct_response":
		// These read the response of the preceding command, which its execution exercises.
	case "expect_event", "expect_event_values", "eventually_event", "redeliver_event", "deliver_event", "expect_publication_count",
		"expect_error", "establish_entity", "read_as", "expect_invocation", "expect_every_invocation", "expect_no_invocation",
		"query_view", "expect_view", "eventually_view", "expect_halt", "eventually_halt", "snapshot_view", "expect_view_unchanged",
		"snapshot_subject", "expect_subject_unchanged", "expect_subject_absent",
		"snapshot_complete_subject", "expect_complete_subject_unchanged":
		for kind, name := range [...]lenientString{
			model.KindActor: step.Actor, model.KindEvent: step.Event, model.KindCommand: step.Command, model.KindView: step.View,
			model.KindEntity: step.Entity, model.KindError: step.Error, model.KindBinding: step.Binding,
		} {
			b.addNamed(model.Kind(kind), name)
		}
	case "execute_command", "execute_command_without_input", "await_outcome", "expect_not_issued":
		return b.addExecution(step)
	case "expect_outcome":
		return b.addOutcome(step.Outcome, true)
	case "configure_external_outcome":
		return b.addOutcome(step.Force, false)
	case "expect_not_granted":
		b.pending = Exercise{}
		b.addNamed(model.KindActor, step.Actor)
	case "capture_instance":
		b.addNamed(model.KindEvent, step.Event)
	default:
		return false
	}
	return true
}

func (b *exerciseBuilder) addNamed(kind model.Kind, name lenientString) {
	if name != "" {
		b.exercises = append(b.exercises, Exercise{Construct: model.Ref{Kind: kind, Name: string(name)}, Step: b.stepNumber})
	}
}

// addExecution adds the command of step, its caller, its response and the types of the input that it sends.
func (b *exerciseBuilder) addExecution(step *suiteStep) bool {
	b.addPendingOutcomes()
	decl := b.inputs.model.Find(model.KindCommand, string(step.Command))
	if decl == nil {
		return false
	}
	b.addNamed(model.KindActor, step.Actor)
	b.pending = Exercise{Construct: decl.Ref, Step: b.stepNumber}
	for _, exercise := range b.inputs.resolveExecution(decl, step) {
		exercise.Step = b.stepNumber
		b.exercises = append(b.exercises, exercise)
	}
	return true
}

// addOutcome adds the outcome that reference names. isTaken is false for an outcome that is only forced.
func (b *exerciseBuilder) addOutcome(reference jsontext.Value, isTaken bool) bool {
	var names struct {
		Command string `json:"command"`
		Outcome string `json:"outcome"`
	}
	if json.Unmarshal(reference, &names) != nil || names.Outcome == "" {
		return false
	}
	exercise := Exercise{Construct: model.NewOutcomeRef(names.Command, names.Outcome), Step: b.stepNumber}
	if isTaken && b.pending.Construct.Name == names.Command {
		exercise.Step, b.pending = cmp.Or(b.pending.Step, b.stepNumber), Exercise{}
	}
	b.exercises = append(b.exercises, exercise)
	return true
}

// addPendingOutcomes adds every outcome of the pending command, since it may have taken any of them.
func (b *exerciseBuilder) addPendingOutcomes() {
	if command := model.As[*model.Command](b.inputs.model.Find(model.KindCommand, b.pending.Construct.Name)); command != nil {
		for i := range command.Outcomes {
			outcome := model.NewOutcomeRef(command.Name, command.Outcomes[i].Name)
			b.exercises = append(b.exercises, Exercise{Construct: outcome, Step: b.pending.Step})
		}
	}
	b.pending = Exercise{}
}
