// Package witness searches for values that satisfy a formula over predicates.
//
// A test of a path against a literal partitions the path's values into a few equivalence classes, so one
// value of each class covers them all. Any other test is treated as a free boolean variable.
package witness

import "ripple/internal/ess/predicate"

type operator uint8

const (
	opAll operator = iota
	opAny
	opNot
	opPredicate
	opFreeVariable
)

// Formula is a two-valued boolean formula over three-valued predicates.
type Formula struct {
	operator  operator
	operands  []*Formula
	predicate *predicate.Node
	name      string
}

// All returns the conjunction of operands, which is true if there are none.
func All(operands ...*Formula) *Formula { return &Formula{operator: opAll, operands: operands} }

// Any returns the disjunction of operands, which is false if there are none.
func Any(operands ...*Formula) *Formula { return &Formula{operator: opAny, operands: operands} }

// Not returns the negation of operand.
func Not(operand *Formula) *Formula { return &Formula{operator: opNot, operands: []*Formula{operand}} }

// IsTrue returns the formula that node is true, rather than false or unknown.
func IsTrue(node *predicate.Node) *Formula { return &Formula{operator: opPredicate, predicate: node} }

// IsFalse returns the formula that node is false, rather than true or unknown.
func IsFalse(node *predicate.Node) *Formula { return IsTrue(predicate.Negate(node)) }

// IsNotFalse returns the formula that node is true or unknown.
func IsNotFalse(node *predicate.Node) *Formula { return Not(IsFalse(node)) }

// FreeVariable returns a boolean variable that no field value determines. Equal names are the same variable.
func FreeVariable(name string) *Formula { return &Formula{operator: opFreeVariable, name: name} }

// Xor returns the formula that exactly one of a and b is true.
func Xor(a, b *Formula) *Formula { return Any(All(a, Not(b)), All(b, Not(a))) }

// RenamePaths returns a copy of node with rename applied to each path, except those of quantifier binders.
func RenamePaths(node *predicate.Node, rename func(path string) string) *predicate.Node {
	renamed := *node
	for _, operand := range []*predicate.Operand{&renamed.Left, &renamed.Right} {
		switch operand.Kind {
		case predicate.Path, predicate.Offset, predicate.UTF8Bytes:
			operand.Text = rename(operand.Text)
		case predicate.Expr: // its paths are not parsed, so only distinguish it from other scopes
			operand.Text = rename("(" + operand.Text + ")")
		default:
		}
	}
	renamed.Children = make([]*predicate.Node, len(node.Children))
	for i, child := range node.Children {
		renamed.Children[i] = RenamePaths(child, func(path string) string {
			if node.Binder != "" && predicate.RootSegment(path) == node.Binder {
				return path
			}
			return rename(path)
		})
	}
	return &renamed
}
