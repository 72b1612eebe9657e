package impact

import (
	"context"
	"slices"

	"ripple/internal/ess/model"
	"ripple/internal/graph"
)

// admission is a change to whether an actor is admitted. It owes the scenarios that have an edge of one of
// actorEdges to the actor and, unless target is zero, an edge to that command or view. No walk finds those.
type admission struct {
	actor, target model.Ref
	actorEdges    graph.Types
}

// listAdmissions returns the admissions that the cause changes.
func (c *Cause) listAdmissions() (admissions []admission) {
	kind, setupEdges := "removed", graph.TypesOf(graph.ArrangedBy)
	if c.Change != nil {
		kind = c.Change.Kind.Name
	}
	switch isActor := c.Origin.Kind == model.KindActor; {
	case isActor && c.IsPrecise && (kind == "grant-added" || kind == "grant-removed"):
		return []admission{{c.Origin, model.Ref{Kind: model.KindCommand, Name: c.Change.Member}, scenarioEdges}}
	case isActor && c.IsPrecise && (kind == "view-grant-added" || kind == "view-grant-removed"):
		return []admission{{c.Origin, model.Ref{Kind: model.KindView, Name: c.Change.Member}, scenarioEdges}}
	case isActor && kind == "grant-removed":
		// ESS's walk finds the scenarios that check the actor, and omits those that it only sets up.
		return []admission{{c.Origin, model.Ref{Kind: model.KindCommand, Name: c.Change.Member}, setupEdges}}
	case isActor && kind == "removed":
		return []admission{{actor: c.Origin, actorEdges: setupEdges}}
	}
	for _, scope := range c.Scopes {
		if scope.Subject.Kind == model.KindActor && slices.Contains(scope.Affected, scope.Subject) {
			admissions = append(admissions, admission{actor: scope.Subject, actorEdges: setupEdges})
		}
	}
	return admissions
}

// ChangesAdmission reports whether the cause changes whether a caller is admitted in the scenario that has
// the outgoing edges. nodes is the index, by ID.
func (c *Cause) ChangesAdmission(edges []graph.Link, nodes []graph.Node) bool {
	hasEdge := func(types graph.Types, to model.Ref) bool {
		return slices.ContainsFunc(edges, func(link graph.Link) bool { return types.Has(link.Type) && nodes[link.To] == graph.ConstructNode(to) })
	}
	return slices.ContainsFunc(c.listAdmissions(), func(a admission) bool {
		return hasEdge(a.actorEdges, a.actor) && (a.target.Name == "" || hasEdge(scenarioEdges, a.target))
	})
}

// findChangedAdmissions returns, by scenario, a reason for each of causes that changes the admission of its caller.
func (g Graph) findChangedAdmissions(ctx context.Context, causes []Cause) (map[graph.ID][]Reason, error) {
	var ids []graph.ID
	for i := range causes {
		for _, a := range causes[i].listAdmissions() {
			for _, construct := range []model.Ref{a.actor, a.target} {
				if id, known := g.Index.Lookup(graph.ConstructNode(construct)); known {
					ids = append(ids, id)
				}
			}
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	walker, err := prefetchScenarioEdges(ctx, g.Walker, ids, scenarioEdges)
	if err != nil {
		return nil, err
	}
	cache := map[model.Ref]map[graph.ID]graph.Link{}
	findIncoming := func(construct model.Ref) (map[graph.ID]graph.Link, error) {
		id, known := g.Index.Lookup(graph.ConstructNode(construct))
		if !known || cache[construct] != nil {
			return cache[construct], nil
		}
		links, err := graph.ExpandEdges(ctx, walker, g.Index.Nodes(), graph.Filter{Types: scenarioEdges, To: []graph.ID{id}})
		cache[construct] = make(map[graph.ID]graph.Link, len(links))
		for _, link := range links {
			cache[construct][link.From] = graph.Link{Edge: link.Edge, In: graph.Both}
		}
		return cache[construct], err
	}
	reasons := map[graph.ID][]Reason{}
	for i := range causes {
		for _, a := range causes[i].listAdmissions() {
			callers, err := findIncoming(a.actor)
			users := callers
			if err == nil && a.target.Name != "" && len(callers) > 0 {
				users, err = findIncoming(a.target)
			}
			if err != nil {
				return nil, err
			}
			for scenario := range users {
				if link, isCaller := callers[scenario]; isCaller && a.actorEdges.Has(link.Type) {
					reasons[scenario] = append(reasons[scenario], Reason{Cause: &causes[i], Target: link.To, Tail: []graph.Link{link}})
				}
			}
		}
	}
	return reasons, nil
}
