package graph

import (
	"ripple/internal/ess/artifact"
	"ripple/internal/ess/model"
)

// WholeModel is the shared set of every declaration.
var WholeModel = Node{Class: Set, Ref: model.Ref{Name: "whole model"}}

// SetNode returns the node of a shared set.
func SetNode(set model.Set) Node { return NamedNode(Set, set.String()) }

// MembershipType returns the type of the edges from set to its members. Scenarios share the set of all
// events, and artifacts the others.
func MembershipType(set model.Set) Type {
	if set == model.AllEvents {
		return Holds
	}
	return Includes
}

// ArtifactNode returns the node of an artifact. A projection is named by its path alone.
func ArtifactNode(id artifact.ID) Node {
	// A committed file may be called "workspace rust".
	if _, ambiguous := artifact.ParseID(id.Path); id.Kind == artifact.Projection && !ambiguous {
		return NamedNode(Artifact, id.Path)
	}
	return NamedNode(Artifact, id.String())
}

// Artifact is the inverse of ArtifactNode.
func (n Node) Artifact() artifact.ID {
	if id, ok := artifact.ParseID(n.Ref.Name); ok {
		return id
	}
	return artifact.ID{Kind: artifact.Projection, Path: n.Ref.Name}
}
