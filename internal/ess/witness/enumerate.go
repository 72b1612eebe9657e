package witness

import (
	"slices"
	"strconv"
	"strings"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
)

// maxCombinations is the number of inputs beyond which ESS records no narrowing.
const maxCombinations = 64

// absent is the candidate for an optional path that has no value.
var absent = predicate.Operand{Kind: predicate.Path}

// HasEqualityWitness reports whether some input of space satisfies node, within the limits of ESS's
// search: only equality tests of scalars against literals, no type invariants, and at most 64
// combinations of values. It returns false beyond those limits. Find is the stronger search.
func HasEqualityWitness(space Space, node *predicate.Node) bool {
	literals, supported := collectEqualityTests(node)
	if !supported {
		return false
	}
	candidates, combinationCount := map[string][]predicate.Operand{}, 1
	strides := map[string]int{}
	for path, tested := range literals {
		candidates[path], strides[path] = space.listCandidates(path, tested), combinationCount
		if combinationCount *= len(candidates[path]); combinationCount == 0 || combinationCount > maxCombinations {
			return false
		}
	}
	for combination := range combinationCount {
		truth := node.Eval(func(path string) (predicate.Operand, predicate.Truth) {
			value := candidates[path][combination/strides[path]%len(candidates[path])]
			if value == absent {
				return predicate.Operand{}, predicate.False
			}
			return value, predicate.True
		})
		if truth == predicate.True {
			return true
		}
	}
	return false
}

// collectEqualityTests returns the literals that each path is tested against, and whether node has no other test.
func collectEqualityTests(root *predicate.Node) (literals map[string][]predicate.Operand, supported bool) {
	literals = map[string][]predicate.Operand{}
	for node := range root.Walk() {
		if isConnective(node) {
			continue
		}
		tested, isLiteralTest := getTestedLiterals(node)
		isOther := func(operand predicate.Operand) bool { return operand.Kind > predicate.Bool }
		if !isLiteralTest || isOrdering(node) || slices.ContainsFunc(tested, isOther) {
			return nil, false
		}
		literals[node.Left.Text] = append(literals[node.Left.Text], tested...)
	}
	return literals, true
}

// listCandidates returns the tested values of path, one other value, and absent if path is optional.
// It returns nil if path is not a scalar that the search covers.
func (s Space) listCandidates(path string, tested []predicate.Operand) []predicate.Operand {
	leaf, optional := s.resolvePath(path), false
	for prefix := path; prefix != ""; prefix = prefix[:max(0, strings.LastIndexByte(prefix, '.'))] {
		optional = optional || s.resolvePath(prefix).optional
	}
	kind, pool := predicate.Text, []string(nil)
	for index := range len(tested) + 1 {
		pool = append(pool, strconv.Itoa(index))
	}
	var values []predicate.Operand
	switch {
	case leaf.kind == boolean:
		values = []predicate.Operand{{Kind: predicate.Bool, Text: "false"}, {Kind: predicate.Bool, Text: "true"}}
	case slices.ContainsFunc(tested, func(literal predicate.Operand) bool { return literal.Kind == predicate.Bool }):
		return nil
	case leaf.kind == enum:
		pool = sliceutil.Map(leaf.variants, func(variant model.Variant) string { return variant.Name })
		values = pickValues(kind, sliceutil.Filter(tested, func(literal predicate.Operand) bool { return slices.Contains(pool, literal.Text) }), pool)
	case leaf.kind == decimal, leaf.kind == integer && !leaf.isCount:
		values = pickValues(predicate.Number, tested, pool)
	case leaf.kind == text, slices.Contains([]string{"uuid", "duration", "bytes"}, leaf.primitive):
		values = pickValues(kind, tested, pool)
	default:
		return nil
	}
	if optional {
		values = append(values, absent)
	}
	return values
}

// pickValues returns the distinct tested literals of a kind, then the first value of pool that is none of them.
func pickValues(kind predicate.OperandKind, tested []predicate.Operand, pool []string) (values []predicate.Operand) {
	add := func(text string) (added bool) {
		value := predicate.Operand{Kind: kind, Text: text}
		if added = !slices.Contains(values, value); added {
			values = append(values, value)
		}
		return added
	}
	for _, literal := range tested {
		if literal.Kind == kind {
			add(literal.Text)
		}
	}
	for _, text := range pool {
		if add(text) {
			break
		}
	}
	return values
}
