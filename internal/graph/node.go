// Package graph defines the dependency graph of a specification: its nodes, the rules that produce its
// edges, and the walks over two revisions of it.
package graph

import (
	"cmp"
	"fmt"
	"strings"

	"ripple/internal/ess/model"
)

// Class distinguishes the model's constructs from the nodes that are derived from them.
type Class uint8

// The classes, in node order.
const (
	Construct Class = iota
	Scenario
	Artifact
	// Set is a set of constructs that many scenarios or artifacts share, such as all events.
	Set
)

var classNames = [...]string{"construct", "scenario", "artifact", "set"}

func (c Class) String() string { return classNames[c] }

// Node is a construct, scenario, artifact or shared set. It is comparable.
type Node struct {
	Class Class
	// Ref is the construct. The other classes use its Name alone.
	Ref model.Ref
}

// ConstructNode returns the node of a construct.
func ConstructNode(ref model.Ref) Node { return Node{Ref: ref} }

// NamedNode returns the scenario, artifact or set with the given name.
func NamedNode(class Class, name string) Node { return Node{Class: class, Ref: model.Ref{Name: name}} }

// Kind is one of the twelve construct kinds, or "scenario", "artifact" or "set".
func (n Node) Kind() string {
	if n.Class == Construct {
		return n.Ref.Kind.String()
	}
	return n.Class.String()
}

// Name is the node's name as text. An outcome or transition follows its parent after a slash.
func (n Node) Name() string { return n.Ref.Path() }

func (n Node) String() string { return n.Kind() + " " + n.Name() }

// ParseNode is the inverse of String.
func ParseNode(text string) (Node, error) {
	kind, name, _ := strings.Cut(text, " ")
	for class := Scenario; class <= Set; class++ {
		if kind == class.String() {
			return NamedNode(class, name), nil
		}
	}
	ref, ok := model.ParseRef(kind + " " + name)
	if !ok {
		return Node{}, fmt.Errorf("%q is not a kind and a name, as in \"type a.b.Money\"", text)
	}
	return ConstructNode(ref), nil
}

// Compare orders nodes by class, then as ESS orders constructs, scenarios and artifacts.
func (n Node) Compare(other Node) int {
	switch {
	case n.Class != other.Class:
		return cmp.Compare(n.Class, other.Class)
	case n.Class == Construct:
		return n.Ref.Compare(other.Ref)
	case n.Class == Artifact:
		return n.Artifact().Compare(other.Artifact())
	}
	return strings.Compare(n.Ref.Name, other.Ref.Name)
}
