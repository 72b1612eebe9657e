package impact

import (
	"fmt"
	"slices"

	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
)

// stepActions maps a construct's kind to what a step does with it. %s is the construct's short name.
var stepActions = [...]string{
	model.KindDomain:    "uses the domain %s",
	model.KindType:      "sends or receives a value of type %s",
	model.KindEntity:    "sets up or uses a row of %s",
	model.KindCommand:   "executes %s",
	model.KindEvent:     "receives the event %s",
	model.KindError:     "receives the error %s",
	model.KindView:      "queries %s",
	model.KindActor:     "calls as %s",
	model.KindBinding:   "exercises the binding %s",
	model.KindComponent: "calls the component %s",
}

// DescribeStep returns the step by which a scenario exercises the target of link, such as "step 4 executes
// CloseReview and takes `closed`". It returns "" unless link leaves a scenario under precise selection.
// cause is the change that the path leads to, or nil.
func (a *Result) DescribeStep(link graph.Link, cause *Cause) string {
	if !isPrecise(a.Causes) || !scenarioEdges.Has(link.Type) {
		return ""
	}
	var exercises []scenario.Exercise
	if a.Suite != nil {
		if found := a.Suite.FindScenario(a.Node(link.From).Name()); found != nil {
			exercises = found.Exercises
		}
	}
	return DescribeExercise(exercises, a.Node(link.To), cause)
}

// DescribeExercise is DescribeStep for a scenario with exercises, which is empty if its steps are unknown.
func DescribeExercise(exercises []scenario.Exercise, node graph.Node, cause *Cause) string {
	if node.Class != graph.Construct {
		return ""
	}
	exercise := findExercise(exercises, node.Ref)
	if cause != nil && node.Ref.Kind == model.KindActor {
		for _, admission := range cause.listAdmissions() {
			if admission.actor != node.Ref || admission.target.Name == "" {
				continue
			}
			// A grant is exercised by the step that uses its command or view.
			target := findExercise(exercises, admission.target)
			if target.Step == exercise.Step {
				return describeAction(exercises, target) + " as " + model.LastSegment(node.Ref.Name)
			}
			return describeAction(exercises, target) + ", and " + describeAction(exercises, exercise)
		}
	}
	return describeAction(exercises, exercise)
}

// findExercise returns the exercise of construct, or one without a step number if exercises lacks it.
func findExercise(exercises []scenario.Exercise, construct model.Ref) scenario.Exercise {
	if index := slices.IndexFunc(exercises, func(e scenario.Exercise) bool { return e.Construct == construct }); index >= 0 {
		return exercises[index]
	}
	return scenario.Exercise{Construct: construct}
}

// describeAction returns the step of exercise, one of exercises, and what that step does with the construct.
func describeAction(exercises []scenario.Exercise, exercise scenario.Exercise) string {
	ref, subject := exercise.Construct, "a step "
	if exercise.Step > 0 {
		subject = fmt.Sprintf("step %d ", exercise.Step)
	}
	name := model.LastSegment(ref.Name)
	switch {
	case ref.Kind == model.KindOutcome:
		// A step whose outcome is not asserted exercises every outcome of its command.
		isUnasserted := exercise.Step > 0 && slices.ContainsFunc(exercises, func(other scenario.Exercise) bool {
			return other.Step == exercise.Step && other.Construct != ref && other.Construct.Kind == ref.Kind && other.Construct.Name == ref.Name
		})
		if isUnasserted {
			return fmt.Sprintf("%sexecutes %s and can take `%s`", subject, name, ref.Member)
		}
		return fmt.Sprintf("%sexecutes %s and takes `%s`", subject, name, ref.Member)
	case ref.Kind == model.KindTransition:
		return fmt.Sprintf("%smoves a row of %s by `%s`", subject, name, ref.Member)
	case ref.Kind == model.KindType && exercise.IsShallow:
		return subject + "sends a value of type " + name
	}
	return subject + fmt.Sprintf(stepActions[ref.Kind], name)
}
