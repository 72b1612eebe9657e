// Package predicate parses, simplifies, encodes and evaluates ESS's guards, filters and invariants.
package predicate

import (
	"iter"
	"slices"

	"ripple/internal/base/diag"
)

// The limits of one predicate.
const (
	MaxDepth     = 32
	MaxPathBytes = 1024
)

// Kind is the form of a [Node].
type Kind uint8

// The forms, with the fields that each uses.
const (
	Always Kind = iota
	Never
	All      // Children
	Any      // Children
	Not      // Children[0]
	Compare  // Left, Op, Right, AsTimestamp
	Truthy   // Left
	Defined  // Left
	AnyOf    // Left, Values, Trimmed
	NoneOf   // Left, Values
	TextTest // Left, Op, Trimmed; Values for in_ignore_case, else Right
	Forall   // Left, Binder, Children[0]
	Exists   // Left or Entity, Binder, Children[0]
	Distinct // Left, Binder, By, KeyKind
	InWindow // Left, Window
)

// Node is a simplified predicate.
type Node struct {
	Kind     Kind
	Children []*Node
	Left     Operand
	Op       string // a comparison's symbol, or a text test's key
	Right    Operand
	Values   []Operand

	AsTimestamp bool
	Trimmed     bool
	Binder      string
	Entity      string
	By          string
	KeyKind     string
	Window      *Window

	Pos diag.Pos // zero in a predicate read from a model
}

// Window is a weekly span of time.
type Window struct {
	Days             []string // from mon to sun
	From, To, Offset string
}

// OperandKind is the form of an [Operand].
type OperandKind uint8

// The forms of an operand.
const (
	Text   OperandKind = iota
	Number             // in decimal, without exponent or trailing zeros
	Bool               // "true" or "false"
	Path
	Offset    // the path in Text, plus or minus Amount
	UTF8Bytes // the length in bytes of the value at the path in Text
	Expr      // the text of an expression
	Param     // a view parameter, in a text test
	Input     // a command input, in a text test
)

// Operand is the left or right argument of a test.
type Operand struct {
	Kind     OperandKind
	Text     string
	Subtract bool
	Amount   string // an integer, or a duration such as 24h
	// Bare is true for unquoted text on the right of a comparison, which from ess/22 may name a field.
	Bare bool
	// Explicit is true for a path written as {fact: …}.
	Explicit bool
}

// Group joins children under All or Any. It returns a constant for no children, and the child itself for one.
func Group(kind Kind, children ...*Node) *Node {
	switch {
	case len(children) == 1:
		return children[0]
	case len(children) > 1:
		return &Node{Kind: kind, Children: children, Pos: children[0].Pos}
	case kind == All:
		return &Node{Kind: Always}
	default:
		return &Node{Kind: Never}
	}
}

// Negate returns the negation, without a double not or a negated constant.
func Negate(n *Node) *Node {
	switch n.Kind {
	case Not:
		return n.Children[0]
	case Always:
		return &Node{Kind: Never, Pos: n.Pos}
	case Never:
		return &Node{Kind: Always, Pos: n.Pos}
	default:
		return &Node{Kind: Not, Children: []*Node{n}, Pos: n.Pos}
	}
}

// Walk yields n and its descendants in preorder, each with the binders in its scope.
func (n *Node) Walk() iter.Seq2[*Node, []string] {
	return func(yield func(*Node, []string) bool) { n.walkTree(nil, yield) }
}

func (n *Node) walkTree(binders []string, yield func(*Node, []string) bool) bool {
	return yield(n, binders) && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.walkTree(n.extendBinders(binders), yield) })
}

// extendBinders returns the binders in scope for the children of n.
func (n *Node) extendBinders(outer []string) []string {
	if n.Binder == "" {
		return outer
	}
	return append(slices.Clip(outer), n.Binder)
}

// Reads yields the paths of the operands in source order, except those that start at a binder or are inside an expression.
func (n *Node) Reads() iter.Seq[string] {
	return func(yield func(string) bool) {
		for node, binders := range n.Walk() {
			for _, operand := range [...]Operand{node.Left, node.Right} {
				if path := operand.getPath(); path != "" && !slices.Contains(binders, RootSegment(path)) && !yield(path) {
					return
				}
			}
		}
	}
}

// Paths returns [Node.Reads] as a sorted set.
func (n *Node) Paths() []string { return slices.Compact(slices.Sorted(n.Reads())) }

// getPath returns the path that the operand reads, or "" for a literal or an expression.
func (o Operand) getPath() string {
	switch o.Kind {
	case Path, Offset, UTF8Bytes:
		return o.Text
	case Param:
		return "param." + o.Text
	case Input:
		return "input." + o.Text
	default:
		return ""
	}
}
