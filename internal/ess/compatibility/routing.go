package compatibility

import (
	"slices"
	"strings"
	"sync"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/witness"
)

// routing describes how each revision of a command selects an outcome for the requests of existing callers.
type routing struct {
	requests witness.Space
	// getInvocations returns the requests of existing bindings, as the after revision maps them, and whether they add any.
	getInvocations func() (witness.Space, bool)
	before, after  branches
}

// branches are a command's outcomes in the order in which they are tried.
type branches []branch

type branch struct {
	*model.Outcome
	guard *witness.Formula
	// undecidable holds if the condition is neither true nor false, as when it compares an absent value. ESS then takes no outcome.
	undecidable *witness.Formula
	// admitsState holds if the outcome can act on its subject in the state that the subject is in.
	admitsState *witness.Formula
}

// isSearchable reports whether the command has few enough outcomes to search: each of its changes reads them all.
func isSearchable(before, after *model.Command) bool {
	const maxOutcomes = 128
	return max(len(before.Outcomes), len(after.Outcomes)) <= maxOutcomes
}

// buildRouting returns the request space and both revisions' branches for the changed command.
func (c classification) buildRouting() routing {
	before, after := findSubjects[model.Command](c)
	rows, unset := c.buildRowSpace(before, after)
	requests := withAbsentPaths(
		witness.Space{Model: c.before.Model, Fields: before.Input, Stored: &rows},
		witness.Space{Model: c.after.Model, Fields: slices.Concat(after.Input, unset)},
	)
	invocations := sync.OnceValues(func() (witness.Space, bool) {
		bound, space := c.getBindingGraph().listBoundInputs(before, after), requests
		space.Stored = withFields(&rows, bound)
		return space, len(bound) > 0
	})
	return routing{requests, invocations, buildBranches(before, before, rows), buildBranches(after, before, rows)}
}

// withFields returns a copy of space that also has fields.
func withFields(space *witness.Space, fields []model.Field) *witness.Space {
	return editClone(space, func(clone *witness.Space) { clone.Fields = slices.Concat(space.Fields, fields) })
}

// guardedRow is a row that a condition reads. In a search its paths start with prefix.
type guardedRow struct {
	entity, prefix string
	predicate      model.Predicate
}

// listGuardedRows returns the subject for a condition on the subject, or each related row that must satisfy a
// predicate. It returns nil for any other condition.
func listGuardedRows(command *model.Command, condition *model.Condition) []guardedRow {
	switch condition.Kind {
	case model.Related:
		test, isComplete := model.DecodeRaw[model.RowTest](condition.Test)
		if condition.Via == nil || !isComplete || test.Holds.Predicate == nil || test.Forall != nil {
			return nil
		}
		var rows []guardedRow
		for _, related := range append([]model.RelatedRow{{Via: *condition.Via, Entity: condition.Entity, Predicate: test.Holds.Predicate}}, condition.Also...) {
			prefix := related.Via.From + "." + related.Via.Field + "'s " + model.LastSegment(related.Entity) + "'s "
			rows = append(rows, guardedRow{related.Entity, prefix, related.Predicate})
		}
		return rows
	case model.SubjectField, model.SubjectPredicate, model.SubjectState, model.StateChange:
		for _, outcome := range command.Outcomes {
			if subject := outcome.Subject; subject != nil && subject.Effect != model.Creates {
				return []guardedRow{newSubjectRow(subject, condition.Predicate)}
			}
		}
	}
	return nil
}

func newSubjectRow(subject *model.Subject, test model.Predicate) guardedRow {
	return guardedRow{subject.Entity, "the " + model.LastSegment(subject.Entity) + "'s ", test}
}

// buildRowSpace returns the rows that a condition of either revision reads, with prefixed paths. They have the
// fields of both revisions, except for unset: the new fields that have no value in any row.
func (c *Classifier) buildRowSpace(before, after *model.Command) (rows witness.Space, unset []model.Field) {
	rows.Model = c.after.Model
	seen := map[string]bool{}
	for _, command := range []*model.Command{after, before} {
		for i := range command.Outcomes {
			for _, row := range listGuardedRows(command, &command.Outcomes[i].Condition) {
				if seen[row.prefix] {
					continue
				}
				seen[row.prefix] = true
				for _, field := range slices.Concat(c.after.listRowFields(row.entity, row.prefix), c.before.listRowFields(row.entity, row.prefix)) {
					if c.isUnsetField(row.entity, strings.TrimPrefix(field.Name, row.prefix)) {
						unset = append(unset, field)
					} else {
						rows.Fields = append(rows.Fields, field)
					}
				}
				for _, invariant := range c.listRetainedInvariants(row.entity) {
					rows.Invariants = append(rows.Invariants, witness.RenamePaths(invariant, row.qualifyPath))
				}
			}
		}
	}
	return rows, unset
}

// qualifyPath returns the name in a search of a path in a predicate over r.
func (r guardedRow) qualifyPath(path string) string {
	if input, found := strings.CutPrefix(path, "input."); found {
		return input
	}
	return r.prefix + path
}

// rankOutcome returns the step of ESS's precedence at which outcome is tried.
func rankOutcome(outcome *model.Outcome) int {
	switch kind := outcome.Condition.Kind; {
	case kind == model.InputAbsent, kind == model.When && outcome.Error != "", outcome.BeforeRow:
		return 0
	case kind == model.ExistingInstance, kind == model.UnknownInstance:
		return 1
	case kind == model.SubjectField, kind == model.SubjectPredicate, kind == model.SubjectState, kind == model.StateChange, kind == model.ExternalSubject:
		return 2
	case kind == model.WrongState:
		return 3
	case (kind == model.Related || kind == model.RelatedSet) && outcome.Error != "":
		return 4
	case kind != model.Otherwise:
		return 5
	}
	return 6
}

// buildBranches returns the outcomes of command in evaluation order. An external outcome has the cause that it has
// in before, whatever its wording.
func buildBranches(command, before *model.Command, rows witness.Space) branches {
	acceptsAnyState := slices.ContainsFunc(command.Outcomes, func(o model.Outcome) bool { return o.Condition.Kind == model.WrongState && o.Error == "" })
	list := make(branches, len(command.Outcomes))
	for i := range command.Outcomes {
		outcome := &command.Outcomes[i]
		condition := outcome.Condition
		if previous := before.FindOutcome(outcome.Name); previous != nil && previous.IsExternal() && outcome.IsExternal() {
			condition.Cause = previous.Condition.Cause
		}
		buildGuard := func(buildTest func(*predicate.Node) *witness.Formula) *witness.Formula {
			return witness.All(buildTest(parsePredicate(condition.Guard())), buildViaPresenceFormula(&condition), buildRowFormula(command, condition, buildTest))
		}
		guard := buildGuard(witness.IsTrue)
		list[i] = branch{outcome, guard, witness.All(buildGuard(witness.IsNotFalse), witness.Not(guard)), witness.All()}
		if subject := outcome.Subject; subject != nil && subject.Transition != nil && !acceptsAnyState {
			if row := newSubjectRow(subject, nil); rows.Resolves(row.prefix + "state") { // else no guard depends on the state
				list[i].admitsState = row.buildMembershipFormula("state", subject.Transition.From...)
			}
		}
	}
	slices.SortStableFunc(list, func(a, b branch) int { return rankOutcome(a.Outcome) - rankOutcome(b.Outcome) })
	return list
}

// buildViaPresenceFormula requires the input through which condition reads a related row: if that is absent, the branch is not taken.
func buildViaPresenceFormula(condition *model.Condition) *witness.Formula {
	if via := condition.Via; condition.Kind == model.Related && via != nil && via.From == "input" {
		return witness.IsTrue(&predicate.Node{Kind: predicate.Defined, Left: predicate.Operand{Kind: predicate.Path, Text: via.Field}})
	}
	return witness.All()
}

// buildRowFormula returns the part of condition that is not a guard over the input, with buildTest applied to each
// row's predicate. An unsupported condition is a free variable.
func buildRowFormula(command *model.Command, condition model.Condition, buildTest func(*predicate.Node) *witness.Formula) *witness.Formula {
	rows := listGuardedRows(command, &condition)
	switch {
	case condition.Kind == model.Otherwise, condition.Kind == model.When:
		return witness.All()
	case rows == nil:
		if condition.Input = nil; condition.Kind == model.ExternalWhen {
			condition.Predicate = nil
		}
		return witness.FreeVariable(string(model.JSONOf(condition)))
	case condition.Kind == model.SubjectField:
		return rows[0].buildMembershipFormula(condition.Field, condition.Equals)
	case condition.Kind == model.SubjectState, condition.Kind == model.StateChange:
		return rows[0].buildMembershipFormula("state", condition.ListStates()...)
	}
	return witness.All(sliceutil.Map(rows, func(row guardedRow) *witness.Formula {
		return buildTest(witness.RenamePaths(parsePredicate(row.predicate), row.qualifyPath))
	})...)
}

// buildMembershipFormula returns the formula that field of r equals one of variants.
func (r guardedRow) buildMembershipFormula(field string, variants ...string) *witness.Formula {
	test := &predicate.Node{Kind: predicate.AnyOf, Left: predicate.Operand{Kind: predicate.Path, Text: r.prefix + field}}
	for _, variant := range variants {
		test.Values = append(test.Values, predicate.Operand{Kind: predicate.Text, Text: variant})
	}
	return witness.IsTrue(test)
}

func (b branches) findByName(name string) *branch {
	return sliceutil.Find(b, func(candidate branch) bool { return candidate.Name == name })
}

// buildSelectionFormula returns the formula that the first branch whose guard holds satisfies isSelected.
func (b branches) buildSelectionFormula(isSelected func(branch) bool) *witness.Formula {
	formula := witness.Any()
	for _, candidate := range slices.Backward(b) {
		if isSelected(candidate) {
			formula = witness.Any(candidate.guard, formula)
		} else {
			formula = witness.All(formula, witness.Not(candidate.guard))
		}
	}
	return formula
}

// buildOutcomeFormula returns the formula that the outcome name is taken.
func (b branches) buildOutcomeFormula(name string) *witness.Formula {
	return b.buildSelectionFormula(func(candidate branch) bool { return candidate.Name == name })
}

// buildAcceptanceFormula returns the formula that an outcome without an error is taken, and can act on its subject.
func (b branches) buildAcceptanceFormula() *witness.Formula {
	formula := witness.Any()
	for _, candidate := range slices.Backward(b) {
		formula = witness.All(formula, witness.Not(candidate.guard))
		if candidate.Error == "" {
			formula = witness.Any(witness.All(candidate.guard, candidate.admitsState), formula)
		}
	}
	return formula
}

// buildRefusalFormula returns the formula that a refusal is taken. It excludes refusals for cases that were unspecified,
// such as an external failure: a revision without one did not guarantee acceptance.
func (b branches) buildRefusalFormula() *witness.Formula {
	return b.buildSelectionFormula(func(candidate branch) bool {
		switch candidate.Condition.Kind {
		case model.External, model.ExternalWhen, model.ExternalSubject,
			model.WrongState, model.UnknownInstance, model.ExistingInstance, model.InputAbsent:
			return false
		}
		return candidate.Error != ""
	})
}
