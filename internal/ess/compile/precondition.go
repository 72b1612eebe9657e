package compile

import (
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/syntax"
)

func (r *resolver) compilePrecondition(p *syntax.Precondition) model.Precondition {
	compiled := model.Precondition{Command: p.Command.Text, Actor: p.As.Text}
	if p.As.Text != "" {
		r.requireDeclaration(model.KindActor, p.As)
	} else if actors := r.findGrantees(p.Command.Text); len(actors) > 0 {
		compiled.Actor = actors[0].Name.Text
	}
	if p.Command.Text == "" || !r.requireDeclaration(model.KindCommand, p.Command) {
		return compiled
	}
	u := r.findUnit(model.KindCommand, p.Command.Text)
	if u == nil {
		return compiled
	}
	isolated := r.newIsolatedResolver(u)
	command := isolated.compileCommand(getBody[*syntax.Command](u))
	inputs := map[string]*yamltree.Node{}
	for _, input := range p.Input {
		r.requireField("the input of "+quoteName(command.Name), command.Input, input.Key)
		if fixture, bound := command.FixtureInputs.Get(input.Key.Text); !bound || !hasKeys(input.Value.Node, "fixture") {
			inputs[input.Key.Text] = input.Value.Node
			compiled.Input = append(compiled.Input, newEntry(input.Key.Text, encodeData(input.Value.Node)))
		} else if reference := input.Value.Get("fixture"); reference.Text != fixture {
			r.reportError(toToken(reference), diag.UndeclaredReference, "write "+quoteName(fixture), "the command does not read `%s` from the fixture `%s`", input.Key.Text, reference.Text)
		}
	}
	compiled.Input.Sorted()
	compiled.Fixtures = slices.DeleteFunc(command.FixtureInputs, func(e model.Entry[string]) bool { return inputs[e.Key] != nil })
	if compiled.Outcome = selectAcceptingOutcome(command, buildInputFacts(inputs, compiled.Fixtures)); compiled.Outcome == "" && isolated.diagnostics == nil {
		r.reportConflict(p.Command.Pos, "use an input that the command accepts", "this input selects no accepting outcome of `%s`", command.Name)
	}
	return compiled
}

// selectAcceptingOutcome returns the accepting outcome that an input selects in a system without rows:
// the first whose guard holds, else one without a guard, else one whose guard may hold.
func selectAcceptingOutcome(command *model.Command, facts predicate.Facts) string {
	const satisfied, unguarded, undecided, excluded = 0, 1, 2, 3
	bestRank, name := excluded, ""
	for i := range command.Outcomes {
		o := &command.Outcomes[i]
		rank := unguarded
		if guard, err := predicate.FromJSON(o.Condition.Guard()); err == nil {
			rank = map[predicate.Truth]int{predicate.True: satisfied, predicate.Unknown: undecided, predicate.False: excluded}[guard.Eval(facts)]
		}
		if kind := o.Condition.Kind; kind != model.When && kind != model.Otherwise && kind != model.UnknownInstance {
			rank = max(rank, undecided)
		}
		if o.Error == "" && rank < bestRank {
			bestRank, name = rank, o.Name
		}
	}
	return name
}

// buildInputFacts returns the facts of a precondition's input. A fixture is present with an unknown value.
func buildInputFacts(inputs map[string]*yamltree.Node, fixtures model.Object[string]) predicate.Facts {
	return func(path string) (predicate.Operand, predicate.Truth) {
		segments := strings.Split(path, ".")
		if _, fromFixture := fixtures.Get(segments[0]); fromFixture {
			return predicate.Operand{Kind: predicate.Path}, predicate.True
		}
		value := inputs[segments[0]]
		for _, member := range segments[1:] {
			if value != nil && value.Kind == yamltree.List && member == "count" {
				value = &yamltree.Node{Kind: yamltree.Int, Text: string(model.JSONOf(len(value.Items)))}
			} else {
				value = value.Get(member)
			}
		}
		switch {
		case value == nil || value.Kind == yamltree.Null:
			return predicate.Operand{}, predicate.False
		case value.Kind == yamltree.String:
			return predicate.Operand{Kind: predicate.Text, Text: value.Text}, predicate.True
		case value.IsScalar():
			return predicate.ParseLiteral(value.Text), predicate.True
		default:
			return predicate.Operand{Kind: predicate.Path}, predicate.True
		}
	}
}
