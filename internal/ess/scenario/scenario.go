// Package scenario lists the conformance scenarios of a model and the dependencies of each. It derives
// that inventory from the model, or reads it from a suite that ESS wrote.
package scenario

import (
	"slices"
	"strings"

	"ripple/internal/ess/model"
)

// Scenario is a scenario without its steps. It is immutable.
type Scenario struct {
	ID string
	// Sources, with the members of Sets, are ESS's `source`. They are in node order. An event that
	// the scenario only asserts to be absent is in the set of all events alone.
	Sources []model.Ref
	Sets    []model.Set
	// Arrangers are the actors that set the scenario up and are not among its sources, in node order.
	Arrangers []model.Ref
	// Uses contains the sorted names of the dependency sets whose members count among Sources and Arrangers.
	// See [DependencySets.Expand].
	Uses []string
	// Exercises is what the steps of a suite's scenario exercise, in node order. If it is empty, precise
	// selection uses Sources and Arrangers.
	Exercises []Exercise
}

// Equal reports whether two scenarios have the same id and dependencies.
func (s *Scenario) Equal(other *Scenario) bool {
	return s.ID == other.ID && slices.Equal(s.Sources, other.Sources) && slices.Equal(s.Sets, other.Sets) &&
		slices.Equal(s.Arrangers, other.Arrangers) && slices.Equal(s.Uses, other.Uses) && slices.Equal(s.Exercises, other.Exercises)
}

// Group is the scenarios that test one command, view or binding, sorted by id. It is immutable.
type Group struct {
	Owner     model.Ref
	Scenarios []*Scenario
}

// Flatten returns the scenarios of all groups, sorted by id.
func Flatten(groups []*Group) []*Scenario {
	var all []*Scenario
	for _, g := range groups {
		all = append(all, g.Scenarios...)
	}
	slices.SortFunc(all, compareByID)
	return all
}

func compareByID(a, b *Scenario) int { return strings.Compare(a.ID, b.ID) }

// normalizeRefs sorts refs in place into node order, and removes duplicates.
func normalizeRefs(refs []model.Ref) []model.Ref {
	slices.SortFunc(refs, model.Ref.Compare)
	return slices.Compact(refs)
}

// subtractRefs removes from refs, in place, the members of sorted.
func subtractRefs(refs, sorted []model.Ref) []model.Ref {
	return slices.DeleteFunc(refs, func(r model.Ref) bool {
		_, found := slices.BinarySearchFunc(sorted, r, model.Ref.Compare)
		return found
	})
}

func newActorRef(name string) model.Ref { return model.Ref{Kind: model.KindActor, Name: name} }
