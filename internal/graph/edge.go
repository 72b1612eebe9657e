package graph

import (
	"cmp"
	"slices"
	"strings"
)

// Revisions is a set of the two revisions that are compared.
type Revisions uint8

// The revisions. The zero value is neither.
const (
	Before Revisions = 1 << iota
	After
	Both = Before | After
)

// Status returns "removed" or "added" for a single revision, and "" for both.
func (s Revisions) Status() string {
	return [...]string{Before: "removed", After: "added", Both: ""}[s]
}

// Type identifies the impact rule of an edge. Every edge leads from a dependent to its dependency, so
// impact walks follow edges in reverse.
type Type uint8

// The edge types.
const (
	// DependsOn joins two constructs by one of ESS's relations.
	DependsOn Type = iota
	// AlsoDependsOn joins two constructs where ESS has no edge. It never enters a slice digest.
	AlsoDependsOn
	// Contains runs from a command to its outcomes and from an entity to its transitions. Only
	// the walk to artifacts follows it.
	Contains
	// Checks runs from a scenario to a construct or a shared set in its source.
	Checks
	// Holds runs from a set that scenarios share to a member.
	Holds
	// ArrangedBy runs from a scenario to an actor that only sets it up. It owes the scenario
	// when that actor loses the grant of a command that the scenario checks.
	ArrangedBy
	// GeneratedFrom runs from an artifact to a seed or a shared set of seeds.
	GeneratedFrom
	// Includes runs from a set that artifacts share to a member.
	Includes
	// Uses runs from a scenario to a dependency set. The scenario checks the set's members, and is
	// arranged by the actors that the set has an ArrangedBy edge to. Results show it as those edges.
	Uses
	// Groups runs from a dependency set to a member: a construct or a nested dependency set.
	Groups
)

// Artifact edges are read from both revisions. ESS reads only the before revision, and misses added artifacts.
var edgeTypes = [...]struct {
	name, phrase string
	readFrom     Revisions
}{
	DependsOn:     {"DEPENDS_ON", "", Both},
	AlsoDependsOn: {"ALSO_DEPENDS_ON", "", Both},
	Contains:      {"CONTAINS", "contains", Both},
	Checks:        {"CHECKS", "checks", Before},
	Holds:         {"HOLDS", "holds", Before},
	ArrangedBy:    {"ARRANGED_BY", "is arranged by", Before},
	GeneratedFrom: {"GENERATED_FROM", "is generated from", Both},
	Includes:      {"INCLUDES", "includes", Both},
	Uses:          {"USES", "uses", Before},
	Groups:        {"GROUPS", "groups", Before},
}

// String returns the type's name in Cypher, without the store's prefix.
func (t Type) String() string { return edgeTypes[t].name }

// ReadFrom returns the revisions in which an edge of this type must exist to count in a comparison.
func (t Type) ReadFrom() Revisions { return edgeTypes[t].readFrom }

// Types is a set of edge types.
type Types uint16

// Sets of edge types.
const (
	// Dependencies are the edges between constructs that propagate a change.
	Dependencies Types = 1<<DependsOn | 1<<AlsoDependsOn
	// Slices are the edges between constructs that lead to an artifact's seeds.
	Slices = Dependencies | 1<<Contains
	// SetEdges are the edges that [ExpandEdges] replaces.
	SetEdges Types = 1<<Uses | 1<<Groups
	// AllTypes contains every type.
	AllTypes Types = 1<<len(edgeTypes) - 1
)

// TypesOf returns the set of the given types.
func TypesOf(members ...Type) Types {
	var set Types
	for _, t := range members {
		set |= 1 << t
	}
	return set
}

// Has reports whether the set contains t.
func (s Types) Has(t Type) bool { return s&(1<<t) != 0 }

// List returns the set's members in order.
func (s Types) List() []Type {
	var members []Type
	for t := range Type(len(edgeTypes)) {
		if s.Has(t) {
			members = append(members, t)
		}
	}
	return members
}

// Edge runs from a dependent to its dependency. It is comparable, and edges form a set.
type Edge struct {
	From, To ID
	Type     Type
	// Relation is set on DependsOn and AlsoDependsOn edges. A Contains edge has the relation of
	// the edge that it mirrors: BranchOf or Moves.
	Relation Relation
}

// Phrase returns the text between the edge's two ends in a sentence.
func (e Edge) Phrase() string {
	if Dependencies.Has(e.Type) {
		return e.Relation.Phrase()
	}
	return edgeTypes[e.Type].phrase
}

// Token returns the edge's name in machine-readable formats: its relation, or else its type.
func (e Edge) Token() string {
	if Dependencies.Has(e.Type) {
		return e.Relation.String()
	}
	return strings.ToLower(strings.ReplaceAll(e.Type.String(), "_", "-"))
}

// Compare orders edges by node IDs, which differs from ESS's edge order.
func (e Edge) Compare(other Edge) int {
	if e.From != other.From {
		return cmp.Compare(e.From, other.From)
	}
	if e.To != other.To {
		return cmp.Compare(e.To, other.To)
	}
	return cmp.Or(cmp.Compare(e.Type, other.Type), cmp.Compare(e.Relation, other.Relation))
}

// Link is an edge with the revisions in which it exists.
type Link struct {
	Edge
	In Revisions
}

// Revisions returns In for an edge that is read from both revisions, and Both for any other edge,
// whose presence in the unread revision a Walker does not report.
func (l Link) Revisions() Revisions {
	if l.Type.ReadFrom() != Both {
		return Both
	}
	return l.In
}

// MergeLinks sorts links in place by Edge.Compare and merges those of one edge. An edge that was
// removed and later added again comes from a Walker once for each of its intervals.
func MergeLinks(links []Link) []Link {
	slices.SortFunc(links, func(a, b Link) int { return a.Compare(b.Edge) })
	merged := links[:0]
	for _, link := range links {
		if last := len(merged) - 1; last >= 0 && merged[last].Edge == link.Edge {
			merged[last].In |= link.In
		} else {
			merged = append(merged, link)
		}
	}
	return merged
}
