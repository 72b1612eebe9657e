package impact

import (
	"context"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
)

// addEditedScenarios lists as revised the authored scenarios in editedIDs that the result does not list yet.
func (a *Result) addEditedScenarios(editedIDs []string) {
	if len(editedIDs) == 0 {
		return
	}
	listed := a.indexListedScenarios()
	for _, name := range editedIDs {
		node := graph.NamedNode(graph.Scenario, name)
		if id, known := a.graph.Index.Lookup(node); known && !listed[name] {
			a.NewScenarios = append(a.NewScenarios, Item{ID: id, Node: node, Distance: Unreached, Label: Edited})
		}
	}
}

// indexListedScenarios returns the set of the ids of the owed, new and revised scenarios.
func (a *Result) indexListedScenarios() map[string]bool {
	listed := make(map[string]bool, len(a.Scenarios.Items)+len(a.NewScenarios))
	for _, items := range []Items{a.Scenarios.Items, a.NewScenarios} {
		for i := range items {
			listed[items[i].Node.Name()] = true
		}
	}
	return listed
}

// findChangedChecks returns the edges by which scenarios check a changed construct in the after revision.
// If isSingleChange is set, it also removes the new scenarios that have no such edge.
func (a *Result) findChangedChecks(ctx context.Context, isSingleChange bool) ([]graph.Link, error) {
	if a.graph.After == nil || a.Scenarios.Whole != nil {
		return nil, nil
	}
	starts, err := a.graph.resolveOrigins(sliceutil.Filter(a.Causes, func(c Cause) bool { return c.CanEnterScenario() }))
	origins := starts.subjects
	if isPrecise(a.Causes) {
		origins = slices.Concat(starts.changed, starts.affected)
	}
	if err != nil {
		return nil, err
	}
	checks, err := a.graph.FindAfterChecks(ctx, origins)
	if err != nil || !isSingleChange || len(a.NewScenarios) == 0 {
		return checks, err
	}
	memberChecks := checks
	if members := a.narrowToMember(origins); !slices.Equal(members, origins) {
		memberChecks, err = a.graph.FindAfterChecks(ctx, members)
	}
	a.retainNewScenarios(memberChecks)
	return checks, err
}

// addRevisedScenarios lists the scenarios of changedChecks that depend on a changed construct only in the after
// revision, such as those that query an added view. The walk reads only the before revision's sources.
func (a *Result) addRevisedScenarios(changedChecks []graph.Link) {
	if len(changedChecks) == 0 {
		return
	}
	listed := a.indexListedScenarios()
	for _, link := range changedChecks {
		if node := a.Node(link.From); !listed[node.Name()] && a.Revisions(link.From) == graph.Both {
			listed[node.Name()] = true
			a.NewScenarios = append(a.NewScenarios, Item{ID: link.From, Node: node, Distance: Unreached, Label: Revised})
		}
	}
}

// FindAfterChecks returns the edges by which scenarios check constructs in the after revision.
func (g Graph) FindAfterChecks(ctx context.Context, constructs []graph.ID) ([]graph.Link, error) {
	if len(constructs) == 0 {
		return nil, nil
	}
	filter := graph.Filter{Types: graph.TypesOf(graph.Checks), To: constructs}
	walker, err := prefetchScenarioEdges(ctx, g.After, constructs, filter.Types)
	if err != nil {
		return nil, err
	}
	return graph.ExpandEdges(ctx, walker, g.Index.Nodes(), filter)
}

// retainNewScenarios removes the new scenarios that have no edge in checks.
func (a *Result) retainNewScenarios(checks []graph.Link) {
	isDependent := make(map[graph.ID]bool, len(checks))
	for _, link := range checks {
		isDependent[link.From] = true
	}
	a.NewScenarios = slices.DeleteFunc(a.NewScenarios, func(item Item) bool { return !isDependent[item.ID] })
}

// narrowToMember returns the command or event that the change to an actor or a component names, or else origins.
// The origins of one added grant would select the new scenarios of all the actor's grants.
func (a *Result) narrowToMember(origins []graph.ID) []graph.ID {
	cause := &a.Causes[0]
	if cause.CanEnterScenario() && (cause.Origin.Kind == model.KindActor || cause.Origin.Kind == model.KindComponent) {
		for _, kind := range []model.Kind{model.KindCommand, model.KindEvent} {
			if member, isKnown := a.graph.Index.Lookup(graph.ConstructNode(model.Ref{Kind: kind, Name: cause.Change.Member})); isKnown {
				return []graph.ID{member}
			}
		}
	}
	return origins
}

// CanEnterScenario reports whether the change can make its construct a source of a scenario. A construct
// of any other kind becomes one only through a changed construct that references it.
func (c *Cause) CanEnterScenario() bool {
	joiners := [...]model.Kind{model.KindEntity, model.KindCommand, model.KindView, model.KindActor, model.KindBinding, model.KindComponent}
	return c.Change != nil && !c.Documentation && slices.Contains(joiners[:], c.Origin.Kind)
}
