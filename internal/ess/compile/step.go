package compile

import (
	"slices"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
)

// compileStep checks a component's step and resolves its actor.
func (r *resolver) compileStep(s *syntax.Step) model.Step {
	step := model.Step{Form: s.Form.Text, View: s.View.Text, Command: s.Command.Text, Actor: s.Actor.Text, Every: s.Every}
	switch {
	case step.Form == model.LevelStep && step.View == "":
		r.reportMissing(s.Form.Pos, "add `view`, whose rows start the command", "the level step for `%s` has no `view`", step.Command)
	case step.Form == model.TimeStep && step.View != "":
		r.reportConflict(s.View.Pos, "remove `view`, or write `form: level`", "the time step for `%s` has a `view`", step.Command)
	case step.Form == model.TimeStep && step.Every == "":
		r.reportMissing(s.Form.Pos, "add a period, such as `every: PT60S`", "the time step for `%s` has no `every`", step.Command)
	}
	hasView := step.View != "" && r.requireDeclaration(model.KindView, s.View)
	if !r.requireDeclaration(model.KindCommand, s.Command) {
		return step
	}
	if actor := r.resolveStepActor(s); actor != nil {
		step.Actor = actor.Name.Text
		if !slices.Contains(r.findGrantees(step.Command), actor) {
			r.reportConflict(s.Command.Pos, "add the command to the actor's `may`", "`%s` may not invoke `%s`", step.Actor, step.Command)
		}
		// Every actor may read a view that no grant names.
		if readers := r.findGrantees(step.View); hasView && readers != nil && !slices.Contains(readers, actor) {
			r.reportConflict(s.View.Pos, "add the view to the actor's `may`", "`%s` may not read `%s`", step.Actor, step.View)
		}
	}
	if hasView && step.Form == model.LevelStep {
		r.checkStepInputs(s)
	}
	return step
}

// resolveStepActor returns the step's `actor`, or else the command's only grantee if that is a system
// actor. It returns nil after an error.
func (r *resolver) resolveStepActor(s *syntax.Step) *syntax.Actor {
	if s.Actor.Text != "" {
		r.requireDeclaration(model.KindActor, s.Actor)
		return getBody[*syntax.Actor](r.findUnit(model.KindActor, s.Actor.Text))
	}
	if actors := r.findGrantees(s.Command.Text); len(actors) == 1 && actors[0].System {
		return actors[0]
	}
	if !r.partial && !slices.ContainsFunc(r.lookUpUnits(byGrant, s.Command.Text), (*unit).hasParseErrors) {
		r.reportMissing(s.Command.Pos, "add `actor`", "the step has no `actor`, and the grantees of `%s` are not exactly one system actor", s.Command.Text)
	}
	return nil
}

// checkStepInputs checks that the view's row has a field of the same name and type for each input of
// the command. An Optional input may have none.
func (r *resolver) checkStepInputs(s *syntax.Step) {
	view := getBody[*syntax.View](r.findUnit(model.KindView, s.View.Text))
	command := getBody[*syntax.Command](r.findUnit(model.KindCommand, s.Command.Text))
	if view == nil || command == nil {
		return
	}
	row := sliceutil.MapPointers(view.Fields, func(f *syntax.ViewField) model.Field { return r.convertField(&syntax.Field{Member: f.Member}) })
	if view.Shape.Text != "" {
		shape := r.findType(view.Shape.Text)
		if shape == nil {
			return
		}
		row = r.convertFields(shape.Fields)
	}
	for i := range command.Input {
		input := r.convertField(&command.Input[i].Field)
		switch field := model.FindField(row, input.Name); {
		case field == nil && input.Type.Kind != model.Optional:
			r.reportMissing(s.View.Pos, "add the field to the view", "`%s` has no field for the input `%s` of `%s`", s.View.Text, input.Name, s.Command.Text)
		case field != nil && !field.Type.Equal(&input.Type):
			r.reportError(s.View, diag.TypeMismatch, "use the same type for both", "the field `%s` of `%s` is `%s`, and the input of `%s` is `%s`",
				input.Name, s.View.Text, &field.Type, s.Command.Text, &input.Type)
		}
	}
}
