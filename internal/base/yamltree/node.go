// Package yamltree reads ESS's YAML dialect into a small tree with positions.
package yamltree

import (
	"iter"

	"ripple/internal/base/diag"
)

// Kind is the type of a node under YAML 1.2's core schema.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota
	Bool
	Int
	Float
	String
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a number", "text", "a list", "a mapping"}[k]
}

// Node is a value with its position. An alias is its anchor's node.
type Node struct {
	// Text is a scalar's value. Booleans are "true" or "false", and integers are in decimal.
	Text string
	// Items are a list's elements, or a mapping's keys and values in turn.
	Items []Node
	Pos   diag.Pos
	Kind  Kind
}

// Get returns the value of a mapping's key, or nil.
func (n *Node) Get(key string) *Node {
	if n == nil || n.Kind != Map {
		return nil
	}
	for i := 0; i < len(n.Items); i += 2 {
		if n.Items[i].Text == key {
			return &n.Items[i+1]
		}
	}
	return nil
}

// Entries yields a mapping's keys and values in written order, and nothing for any other node.
func (n *Node) Entries() iter.Seq2[*Node, *Node] {
	return func(yield func(key, value *Node) bool) {
		if n == nil || n.Kind != Map {
			return
		}
		for i := 0; i < len(n.Items); i += 2 {
			if !yield(&n.Items[i], &n.Items[i+1]) {
				return
			}
		}
	}
}

// IsScalar reports whether the node is a boolean, a number or text.
func (n *Node) IsScalar() bool { return n.Kind > Null && n.Kind < List }
