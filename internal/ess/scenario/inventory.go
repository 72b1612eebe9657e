package scenario

import (
	"fmt"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
)

// MaxDependencies is the limit on the edges of an inventory, with each dependency set counted once.
const MaxDependencies = 5_000_000

// LimitError reports a valid model whose inventory exceeds [MaxDependencies].
type LimitError struct {
	// Owner is the declaration whose scenarios were being derived.
	Owner model.Ref
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("the scenario inventory exceeds the limit of %d dependencies at %s", MaxDependencies, e.Owner)
}

// DependencySet contains dependencies common to many scenarios. A scenario that uses the set depends on
// its members as if it listed them. Sets nest and may form cycles. A DependencySet is immutable.
type DependencySet struct {
	// Sources and Arrangers are as in [Scenario].
	Sources, Arrangers []model.Ref
	// Uses contains the sorted names of the nested sets.
	Uses []string
}

// Equal reports whether two sets have the same direct members.
func (s *DependencySet) Equal(other *DependencySet) bool {
	return slices.Equal(s.Sources, other.Sources) && slices.Equal(s.Arrangers, other.Arrangers) && slices.Equal(s.Uses, other.Uses)
}

func (s *DependencySet) countMembers() int { return len(s.Sources) + len(s.Arrangers) + len(s.Uses) }

// DependencySets maps names to sets. A name describes the set's role, such as "setup of a.b.Order/Paid",
// so it stays the same between revisions when the members change.
type DependencySets map[string]*DependencySet

// Expand returns s with the members of the sets that it uses in Sources and Arrangers.
func (sets DependencySets) Expand(s *Scenario) *Scenario {
	if len(s.Uses) == 0 {
		return s
	}
	expanded := *s
	sources, arrangers := slices.Clone(s.Sources), slices.Clone(s.Arrangers)
	visitReachable(s.Uses, func(name string) []string {
		set := sets[name]
		sources, arrangers = append(sources, set.Sources...), append(arrangers, set.Arrangers...)
		return set.Uses
	})
	expanded.Sources, expanded.Uses = slices.Clone(normalizeRefs(sources)), nil
	expanded.Arrangers = copyExact(subtractRefs(normalizeRefs(arrangers), expanded.Sources))
	return &expanded
}

// Inventory is the derived scenarios of a model. It is immutable.
type Inventory struct {
	// Groups are in node order of their owners.
	Groups []*Group
	// Sets contains every set that a scenario or another set uses.
	Sets DependencySets
}

// ExpandScenarios returns the scenarios sorted by id, each with its dependency sets expanded.
func (i Inventory) ExpandScenarios() []*Scenario {
	return sliceutil.Map(Flatten(i.Groups), i.Sets.Expand)
}

// visitReachable calls next once for each value reachable from roots. next returns the value's successors.
func visitReachable[T comparable](roots []T, next func(T) []T) {
	seen := map[T]bool{}
	for pending := slices.Clone(roots); len(pending) > 0; {
		value := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !seen[value] {
			seen[value] = true
			pending = append(pending, next(value)...)
		}
	}
}
