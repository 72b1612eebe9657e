package impact

import (
	"context"
	"slices"

	"ripple/internal/graph"
)

// addAfterSuiteScenarios limits NewScenarios to the scenarios of in.AfterSuite, and adds those of that suite
// that are new or revised. inventory is the before revision's scenarios.
func (a *Result) addAfterSuiteScenarios(ctx context.Context, in Input, inventory []graph.ID) error {
	// The after suite's steps are known, so the derived edges of the after revision are not needed.
	after, err := Analyze(ctx, Input{Graph: in.Graph, Causes: in.Causes, Suite: in.AfterSuite})
	if err != nil {
		return err
	}
	after.NewScenarios = nil // only the selection counts: the inventory's new scenarios are already in a
	a.NewScenarios = slices.DeleteFunc(a.NewScenarios, func(item Item) bool { return in.AfterSuite.FindScenario(item.Node.Name()) == nil })
	isListed, isSelectedAfter, existsBefore := a.indexListedScenarios(), after.indexListedScenarios(), map[string]bool{}
	for _, id := range inventory {
		existsBefore[a.Node(id).Name()] = true
	}
	beforeDigests := in.Suite.GetStepsDigests()
	for _, s := range in.AfterSuite.Scenarios {
		item := Item{Node: graph.NamedNode(graph.Scenario, s.ID), Distance: Unreached}
		switch {
		case isListed[s.ID]:
			continue
		case !existsBefore[s.ID]:
			item.Label = New
		case isSelectedAfter[s.ID]:
			item.Label = Revised
		case len(beforeDigests) > 0 && beforeDigests[s.ID] != in.AfterSuite.GetStepsDigests()[s.ID]:
			item.Label = StepsChanged
		default:
			continue
		}
		var isKnown bool
		if item.ID, isKnown = a.Lookup(item.Node); !isKnown {
			item.ID = a.extra.add(item.Node)
		}
		a.NewScenarios = append(a.NewScenarios, item)
	}
	return nil
}

// ListRunnableIDs returns the sorted ids of the owed, revised and new scenarios that AfterSuite has, which must be set.
func (a *Result) ListRunnableIDs() (ids []string) {
	isListed := a.indexListedScenarios()
	for _, s := range a.AfterSuite.Scenarios {
		if isListed[s.ID] {
			ids = append(ids, s.ID)
		}
	}
	return ids
}
