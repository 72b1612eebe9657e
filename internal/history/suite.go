package history

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/bits-and-blooms/bitset"

	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/impact"
)

// Join finds the scenarios of a suite that changes of a step owe, from the step's bitmaps and without a walk.
type Join struct {
	nodes       []graph.Node
	actorCauses []impact.Cause
	isPrecise   bool
	// reached contains the targets of the Checks edges that owe a scenario, and affected those of the Sends edges.
	reached, affected bitset.BitSet
	// reachesEvent is set if an event of the before revision was reached, and so the set of all events.
	reachesEvent bool
}

// Join returns the Join of all changes of the step. nodes is the index, by ID.
func (a *StepResult) Join(nodes []graph.Node, presence graph.Presence) *Join {
	return a.joinRange(0, len(a.Changes), nodes, presence)
}

// JoinOne returns the Join of the change at index.
func (a *StepResult) JoinOne(index int, nodes []graph.Node, presence graph.Presence) *Join {
	return a.joinRange(index, index+1, nodes, presence)
}

// joinRange returns the Join of the changes in [start, end).
func (a *StepResult) joinRange(start, end int, nodes []graph.Node, presence graph.Presence) *Join {
	j := &Join{nodes: nodes, isPrecise: a.IsPrecise}
	for _, cause := range impact.CausesOf(a.Changes[start:end]) {
		if cause.IsPrecise = a.IsPrecise; cause.Origin.Kind == model.KindActor {
			j.actorCauses = append(j.actorCauses, cause)
		}
	}
	if a.IsPrecise {
		for _, cause := range a.Causes[start:end] {
			j.reached.InPlaceUnion(cause.Exercised.ToBitSet())
			j.affected.InPlaceUnion(cause.Affected.ToBitSet())
		}
		return j
	}
	reached := a.Constructs
	if end-start < len(a.Changes) {
		reached = a.Causes[start].Direct
	}
	j.reached = *reached.ToBitSet()
	reached.Iterate(func(id uint32) bool {
		j.reachesEvent = nodes[id].Ref.Kind == model.KindEvent && presence.Of(graph.ID(id))&graph.Before != 0
		return !j.reachesEvent
	})
	return j
}

// Owes reports whether the changes reach s, and whether they do without a shared set.
func (j *Join) Owes(s *impact.SuiteScenario) (owed, direct bool) {
	events, edges := graph.SetNode(model.AllEvents), s.SelectEdges(j.isPrecise)
	for _, edge := range edges {
		if edge.Type == graph.Checks && j.reached.Test(uint(edge.To)) || edge.Type == graph.Sends && j.affected.Test(uint(edge.To)) {
			return true, true
		}
		owed = owed || j.reachesEvent && j.nodes[edge.To] == events
	}
	direct = slices.ContainsFunc(j.actorCauses, func(cause impact.Cause) bool { return cause.ChangesAdmission(edges, j.nodes) })
	return owed || direct, direct
}

// Owed returns those of scenarios that the changes owe: all of them if whole is not empty.
func (j *Join) Owed(scenarios []*impact.SuiteScenario, whole string) Owed {
	var all, direct bitset.BitSet
	for _, s := range scenarios {
		isOwed, isDirect := j.Owes(s)
		all.SetTo(uint(s.ID), isOwed || whole != "")
		direct.SetTo(uint(s.ID), isDirect || whole != "")
	}
	return Owed{Whole: whole, Total: len(scenarios), All: compressBitSet(&all), Direct: compressBitSet(&direct)}
}

// WithOwedScenarios returns a copy of the result that owes the scenarios in extra, and those of its own that are not in replaced.
func (a *StepResult) WithOwedScenarios(extra Owed, replaced []*impact.SuiteScenario) *StepResult {
	effect, removed := *a.Effect, roaring.New()
	for _, s := range replaced {
		removed.Add(uint32(s.ID))
	}
	effect.Scenarios.All = roaring.Or(roaring.AndNot(a.Scenarios.All, removed), extra.All)
	effect.Scenarios.Direct = roaring.Or(roaring.AndNot(a.Scenarios.Direct, removed), extra.Direct)
	return &StepResult{a.Changes, &effect}
}
