package delta

import (
	"cmp"
	"slices"
	"strings"
)

// Admits contains the constraints of a newtype before and after it wraps another type, where both
// chains of newtypes end at the same type. `ess-diff/25` records it on `representation-changed`.
type Admits struct {
	Before Constraints `json:"before"`
	After  Constraints `json:"after"`
}

// Constraints are those of a newtype and of every newtype that it wraps.
type Constraints struct {
	// Alphabet is the sorted intersection of the alphabets, or nil if none is declared.
	Alphabet *string `json:"alphabet,omitzero"`
	// Prefixes and Invariants are sorted sets.
	Prefixes   []string `json:"prefixes,omitempty"`
	Invariants []string `json:"invariants,omitempty"`
}

// mayReject reports whether c may reject a value that other admits, and whether it certainly does.
// A further invariant may be redundant, so it is never certain.
func (c Constraints) mayReject(other Constraints) (possibly, certainly bool) {
	prefix, consistent := c.findLongestPrefix()
	otherPrefix, otherConsistent := other.findLongestPrefix()
	if !consistent || !otherConsistent {
		return true, false
	}
	certainly = !strings.HasPrefix(otherPrefix, prefix) ||
		c.Alphabet != nil && (other.Alphabet == nil || !ContainsAll([]rune(*c.Alphabet), []rune(*other.Alphabet)))
	return certainly || !ContainsAll(other.Invariants, c.Invariants), certainly
}

// findLongestPrefix returns the longest prefix, and whether it starts with each of the others.
func (c Constraints) findLongestPrefix() (longest string, consistent bool) {
	if len(c.Prefixes) == 0 {
		return "", true
	}
	longest = slices.MaxFunc(c.Prefixes, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	return longest, !slices.ContainsFunc(c.Prefixes, func(prefix string) bool { return !strings.HasPrefix(longest, prefix) })
}

// compareValues returns the relation between the two sets of values, and whether they are equal.
// For a nil receiver the relation is Changed.
func (a *Admits) compareValues() (relation Relation, equal bool) {
	if a == nil {
		return Changed, false
	}
	mayNarrow, narrows := a.After.mayReject(a.Before)
	mayWiden, widens := a.Before.mayReject(a.After)
	return deriveRelation(widens && !mayNarrow, narrows && !mayWiden), !mayNarrow && !mayWiden
}

// formatClauseSuffix returns the end of the change's clause in the text report, or "" for a nil receiver.
func (a *Admits) formatClauseSuffix() string {
	switch relation, equal := a.compareValues(); {
	case a == nil:
		return ""
	case equal:
		return "; it admits the same values"
	case relation == Narrowed:
		return "; it admits fewer values"
	case relation == Expanded:
		return "; it admits more values"
	}
	return "; its constraints before and after are not comparable"
}

func compareRepresentations(c *Change) Relation {
	relation, _ := c.Admits.compareValues()
	return relation
}
