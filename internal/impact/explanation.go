package impact

import (
	"cmp"
	"context"
	"slices"

	"ripple/internal/base/parallel"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/affected"
	"ripple/internal/graph"
)

// Explanation is the subgraph that contains the paths of a Result. Ties between paths are broken by
// node order, so paths do not depend on the store or on node IDs. It is safe for concurrent use.
type Explanation struct {
	result *Result
	*subgraph
	origins []origin
	// closureRule is the rule of the walk to constructs and scenarios.
	closureRule walkRule
}

// origin is a scope with the causes that have it, as indexes into Result.Causes.
type origin struct {
	affected.Scope
	node   rank
	causes []int
	// affectedArcs are the AffectedBy arcs from the scope's other constructs to node.
	affectedArcs []int32
}

// Explain fetches the result's edges on the first call, and returns the same Explanation afterwards.
func (a *Result) Explain(ctx context.Context) (*Explanation, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.explanation != nil {
		return a.explanation, nil
	}
	starts, err := a.graph.resolveOrigins(a.Causes)
	if err != nil {
		return nil, err
	}
	ids := sliceutil.SortUnique(starts.subjects, starts.affected)
	links, err := a.fetchPathEdges(ctx, starts.subjects, ids)
	if err != nil {
		return nil, err
	}
	e := &Explanation{result: a, origins: groupByScope(a.Causes), closureRule: selectClosureRule(a.Causes)}
	affectedLinks := make([][]graph.Link, len(e.origins))
	for i := range e.origins {
		affectedLinks[i] = a.listAffectedLinks(e.origins[i].Scope)
		links = append(links, affectedLinks[i]...)
	}
	e.subgraph = newSubgraph(links, ids, a.Node)
	for i := range e.origins {
		subject, _ := a.Lookup(graph.ConstructNode(e.origins[i].Subject))
		e.origins[i].node = e.rankOf(subject)
		for _, link := range affectedLinks[i] {
			e.origins[i].affectedArcs = append(e.origins[i].affectedArcs, e.findArc(link))
		}
	}
	a.explanation = e
	return e, nil
}

// fetchPathEdges returns the edges that the walks from the changed declarations in subjects can follow. origins
// also has the affected constructs. Under precise selection the two walks share no edge type, so each has its own cone.
func (a *Result) fetchPathEdges(ctx context.Context, subjects, origins []graph.ID) ([]graph.Link, error) {
	if len(origins) == 0 {
		return nil, nil
	}
	if !isPrecise(a.Causes) {
		return a.graph.Walker.Cone(ctx, origins, graph.Structural)
	}
	var sliceLinks []graph.Link
	var group parallel.Group
	group.Go(func() (err error) {
		sliceLinks, err = a.graph.Walker.Cone(ctx, subjects, sliceRule.transitive|sliceRule.terminal)
		return err
	})
	links, err := a.graph.Walker.Cone(ctx, origins, exerciseRule.transitive|scenarioEdges|graph.SetEdges)
	err = cmp.Or(err, group.Wait())
	return append(links, sliceLinks...), err
}

// groupByScope returns an origin for each run of adjacent causes with an equal scope.
func groupByScope(causes []Cause) (origins []origin) {
	for index := range causes {
		for _, scope := range causes[index].Scopes {
			last := len(origins) - 1
			if last < 0 || origins[last].Subject != scope.Subject || !slices.Equal(origins[last].Affected, scope.Affected) {
				origins, last = append(origins, origin{Scope: scope}), last+1
			}
			origins[last].causes = append(origins[last].causes, index)
		}
	}
	return origins
}

// listAffectedLinks returns an AffectedBy edge to the subject of scope from each other construct in it.
func (a *Result) listAffectedLinks(scope affected.Scope) (links []graph.Link) {
	subject, _ := a.Lookup(graph.ConstructNode(scope.Subject))
	for _, ref := range scope.Affected {
		if id, _ := a.Lookup(graph.ConstructNode(ref)); id != subject {
			links = append(links, graph.Link{Edge: graph.Edge{From: id, To: subject, Type: graph.AffectedBy}, In: graph.Both})
		}
	}
	return links
}

// runFrom runs w from the origins at indexes, and returns the index of the run's first step.
func (e *Explanation) runFrom(w *walk, indexes ...int) int32 {
	first, isScoped := int32(len(w.steps)), w.rule == exerciseRule
	starts := make([]step, len(indexes))
	for i, index := range indexes {
		scope := &e.origins[index]
		starts[i] = newStartStep(scope.node, index)
		starts[i].isInactive = isScoped && !slices.Contains(scope.Affected, scope.Subject)
	}
	for i, index := range indexes {
		for _, arcIndex := range e.origins[index].affectedArcs {
			if from := e.arcs[arcIndex].from; isScoped && (w.allowed == nil || w.allowed[from]) {
				starts = append(starts, step{node: from, arc: arcIndex, previous: first + int32(i), distance: 1, origin: int32(index)})
			}
		}
	}
	return w.run(starts...)
}
