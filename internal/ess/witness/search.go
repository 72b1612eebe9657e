package witness

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ripple/internal/ess/predicate"
)

// Certainty states whether a formula is satisfiable.
type Certainty uint8

const (
	// None means that no values satisfy the formula.
	None Certainty = iota
	// Possible means that the search was inconclusive.
	Possible
	// Found means that some values satisfy the formula.
	Found
)

// Result is the output of [Find].
type Result struct {
	Certainty Certainty
	// Example lists the values found, such as "amount = 3, note absent". It may be empty.
	Example string
}

// maxSteps is the step limit of one search. A search that exceeds it returns Possible.
const maxSteps = 1_000_000

// Find searches space for values that satisfy formula.
func Find(space Space, formula *Formula) Result {
	p, constrained := newProblem(space, formula)
	s := search{problem: p, formula: constrained, remainingSteps: maxSteps}
	s.assignVariables()
	return s.result
}

// search is the state of one backtracking search.
type search struct {
	*problem
	formula        *Formula
	remainingSteps int
	result         Result
}

// truthRange is the range of truth values that are still possible, and a variable that would narrow it, if any.
type truthRange struct {
	low, high    predicate.Truth
	nextVariable *variable
}

func newExactRange(truth predicate.Truth) truthRange { return truthRange{truth, truth, nil} }

func newUndecidedRange(next *variable) truthRange {
	return truthRange{predicate.False, predicate.True, next}
}

func (s truthRange) negate() truthRange { return truthRange{-s.high, -s.low, s.nextVariable} }

// evaluateAll returns the range of the conjunction of operands.
func evaluateAll[T any](operands []T, evaluate func(T) truthRange) truthRange {
	result := newExactRange(predicate.True)
	for _, operand := range operands {
		operandRange := evaluate(operand)
		if operandRange.high == predicate.False {
			return operandRange
		}
		result.low, result.high = min(result.low, operandRange.low), min(result.high, operandRange.high)
		if result.nextVariable == nil && operandRange.low != operandRange.high {
			result.nextVariable = operandRange.nextVariable
		}
	}
	return result
}

// evaluateAny returns the range of the disjunction of operands.
func evaluateAny[T any](operands []T, evaluate func(T) truthRange) truthRange {
	return evaluateAll(operands, func(operand T) truthRange { return evaluate(operand).negate() }).negate()
}

// assignVariables tries each value of the next undecided variable, recursively, and records the best result.
func (s *search) assignVariables() {
	current := s.evaluateFormula(s.formula)
	switch {
	case current.high == predicate.False || !s.hasConsistentLengths():
	case current.low == predicate.True && !s.usesDependentTest():
		s.result = Result{Found, s.formatExample()}
	case current.low == predicate.True || current.nextVariable == nil || s.remainingSteps <= 0:
		s.result.Certainty = Possible
	default:
		v := current.nextVariable
		choiceCount := len(v.values)
		if v.optional {
			choiceCount++
		}
		for v.valueIndex = 0; v.valueIndex < choiceCount && s.result.Certainty != Found; v.valueIndex++ {
			if s.remainingSteps <= 0 {
				s.result.Certainty = Possible
				break
			}
			s.assignVariables()
		}
		v.valueIndex = unassigned
	}
}

func (s *search) evaluateFormula(formula *Formula) truthRange {
	s.remainingSteps--
	switch formula.operator {
	case opAll:
		return evaluateAll(formula.operands, s.evaluateFormula)
	case opAny:
		return evaluateAny(formula.operands, s.evaluateFormula)
	case opNot:
		return s.evaluateFormula(formula.operands[0]).negate()
	case opFreeVariable:
		return s.getFreeVariable(formula.name).evaluateFreeVariable()
	default:
		predicateRange := s.evaluatePredicate(formula.predicate)
		return truthRange{convertUnknownToFalse(predicateRange.low), convertUnknownToFalse(predicateRange.high), predicateRange.nextVariable}
	}
}

func convertUnknownToFalse(truth predicate.Truth) predicate.Truth {
	if truth == predicate.True {
		return truth
	}
	return predicate.False
}

func (s *search) evaluatePredicate(node *predicate.Node) truthRange {
	s.remainingSteps--
	switch node.Kind {
	case predicate.Always, predicate.All:
		return evaluateAll(node.Children, s.evaluatePredicate)
	case predicate.Never, predicate.Any:
		return evaluateAny(node.Children, s.evaluatePredicate)
	case predicate.Not:
		return s.evaluatePredicate(node.Children[0]).negate()
	default:
		return s.tests[node].evaluate(node)
	}
}

// evaluate returns the range of the leaf node under the current assignment.
func (t *leafTest) evaluate(node *predicate.Node) truthRange {
	if t.left == nil {
		return t.freeVariable.evaluateFreeVariable()
	}
	present := t.left.evaluatePresence()
	switch {
	case present.low != present.high || node.Kind == predicate.Defined:
		return present
	case present.low == predicate.False:
		return newExactRange(predicate.Unknown)
	case t.freeVariable != nil:
		return t.freeVariable.evaluateFreeVariable()
	case t.left.valueIndex == unassigned:
		return newUndecidedRange(t.left)
	}
	for len(t.truthByValue) <= t.left.valueIndex {
		value := t.left.values[len(t.truthByValue)]
		t.truthByValue = append(t.truthByValue, node.Eval(func(string) (predicate.Operand, predicate.Truth) { return value, predicate.True }))
	}
	if truth := t.truthByValue[t.left.valueIndex]; truth != predicate.Unknown {
		return newExactRange(truth)
	}
	return newUndecidedRange(nil)
}

// evaluatePresence returns the range of whether v and all of its prefixes have a value.
func (v *variable) evaluatePresence() truthRange {
	if v.parent != nil {
		if outer := v.parent.evaluatePresence(); outer.low != predicate.True {
			return outer
		}
	}
	switch {
	case v.valueIndex == len(v.values):
		return newExactRange(predicate.False)
	case v.optional && v.valueIndex == unassigned:
		return newUndecidedRange(v)
	}
	return newExactRange(predicate.True)
}

// evaluateFreeVariable returns the range of a free variable, whose values are true, false and absent.
func (v *variable) evaluateFreeVariable() truthRange {
	if v.valueIndex == unassigned {
		return newUndecidedRange(v)
	}
	return newExactRange([...]predicate.Truth{predicate.True, predicate.False, predicate.Unknown}[v.valueIndex])
}

func (v *variable) hasValue() bool { return v.valueIndex != unassigned && v.valueIndex < len(v.values) }

// isOtherText reports whether v is assigned the value that represents every text other than the literals.
func (v *variable) isOtherText() bool { return v.kind == text && v.valueIndex == len(v.values)-1 }

// hasConsistentLengths reports whether the count assigned to each text equals its length.
func (s *search) hasConsistentLengths() bool {
	return !slices.ContainsFunc(s.orderedVariables, func(v *variable) bool {
		if v.length == nil || !v.hasValue() || !v.length.hasValue() {
			return false
		}
		count := v.length.values[v.length.valueIndex].Text
		if v.isOtherText() {
			return count == "0" && len(v.values) > 1 && v.values[0].Text == ""
		}
		return count != strconv.Itoa(utf8.RuneCountInString(v.values[v.valueIndex].Text))
	})
}

// usesDependentTest reports whether the assignment depends on a test that was treated as free but may not be.
func (s *search) usesDependentTest() bool {
	for _, t := range s.testsByJSON {
		if t.freeVariable == nil || t.freeVariable.valueIndex == unassigned {
			continue
		}
		if !t.freeVariable.hasValue() || len(t.reads) == 0 || slices.ContainsFunc(t.reads, func(v *variable) bool { return v.readerCount > 1 }) {
			return true
		}
	}
	return false
}

// formatExample returns the current assignment as text for Result.Example.
func (s *search) formatExample() string {
	var assignments []string
	for _, v := range s.orderedVariables {
		switch {
		case v.valueIndex == unassigned || strings.HasPrefix(v.name, freeVariablePrefix):
		case !v.hasValue():
			assignments = append(assignments, v.name+" absent")
		case v.kind == opaque || v.isOtherText():
		case v.kind == text:
			assignments = append(assignments, v.name+" = "+strconv.Quote(v.values[v.valueIndex].Text))
		default:
			assignments = append(assignments, v.name+" = "+v.values[v.valueIndex].Text)
		}
	}
	const maxShown = 4 // the formula registers its most relevant variables first
	if len(assignments) > maxShown {
		assignments = append(assignments[:maxShown], "and "+strconv.Itoa(len(assignments)-maxShown)+" more")
	}
	return strings.Join(assignments, ", ")
}
