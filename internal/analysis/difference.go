package analysis

import (
	"cmp"
	"slices"

	"ripple/internal/ess/artifact"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
)

// ComputeDifference returns the nodes and edges that next adds to and removes from previous, which may
// be any revision, or nil for none. It interns new nodes in index. Its cost is that of the
// declarations and scenarios that differ.
func ComputeDifference(previous, next *Revision, index *graph.Index) graph.Difference {
	const nodesPerDeclaration = 3
	index.Reserve(nodesPerDeclaration * len(next.Model.Decls))
	if previous == nil {
		previous = &Revision{}
	}
	removed, added := newGraphBuilder(previous.Model, index), newGraphBuilder(next.Model, index)
	if previous.Model == nil {
		added.addFixedNodes()
	}
	namesChanged := false
	for before, after := range model.Differences(previous.Model, next.Model) {
		removed.addDeclaration(before)
		added.addDeclaration(after)
		namesChanged = namesChanged || before == nil || after == nil || after.Ref.Kind == model.KindDomain
	}
	if previous.Model != nil && previous.Model != next.Model {
		for _, ref := range findIndirectlyChanged(previous.Model, next.Model, namesChanged) {
			removed.addDeclaration(previous.Model.Find(ref.Kind, ref.Name))
			added.addDeclaration(next.Model.Find(ref.Kind, ref.Name))
		}
	}
	addChangedScenarios(previous.Scenarios, next.Scenarios, removed, added)
	removed.addChangedSets(previous.Sets, next.Sets)
	added.addChangedSets(next.Sets, previous.Sets)

	var difference graph.Difference
	difference.RemovedNodes, difference.AddedNodes = subtractCommon(removed.nodes, added.nodes, cmp.Compare)
	difference.RemovedEdges, difference.AddedEdges = subtractCommon(removed.edges, added.edges, graph.Edge.Compare)
	return difference
}

// findIndirectlyChanged returns the declarations whose edges or artifacts can differ because other declarations do.
// namesChanged is set if a declaration was added or removed, or a domain differs.
func findIndirectlyChanged(before, after *model.Model, namesChanged bool) (refs []model.Ref) {
	if namesChanged {
		for _, decl := range after.Decls {
			if graph.ReadsModel(decl) {
				refs = append(refs, decl.Ref)
			}
		}
		refs = slices.Concat(refs, findDomainsWithSharedPage(before), findDomainsWithSharedPage(after))
	}
	for _, decl := range slices.Concat(after.DeclsOfKind(model.KindBinding), after.DeclsOfKind(model.KindComponent)) {
		if graph.HasChangedInvocation(decl, before, after) {
			refs = append(refs, decl.Ref)
		}
	}
	return refs
}

// findDomainsWithSharedPage returns domains such as a.b-c and a-b.c, whose common page exists while either does.
func findDomainsWithSharedPage(m *model.Model) []model.Ref {
	var refs []model.Ref
	pages := map[string]model.Ref{}
	for _, domain := range m.DeclsOfKind(model.KindDomain) {
		page := artifact.PageName(domain.Ref.Name)
		if other, taken := pages[page]; taken {
			refs = append(refs, other, domain.Ref)
		}
		pages[page] = domain.Ref
	}
	return refs
}

// addChangedScenarios adds the groups and scenarios that the two revisions do not share.
func addChangedScenarios(before, after []*scenario.Group, removed, added *graphBuilder) {
	compareOwners := func(a, b *scenario.Group) int { return a.Owner.Compare(b.Owner) }
	compareIDs := func(a, b *scenario.Scenario) int { return cmp.Compare(a.ID, b.ID) }
	visitUnshared(before, after, compareOwners, func(beforeGroup, afterGroup *scenario.Group) {
		empty := &scenario.Group{}
		visitUnshared(cmp.Or(beforeGroup, empty).Scenarios, cmp.Or(afterGroup, empty).Scenarios, compareIDs, func(a, b *scenario.Scenario) {
			if a != nil && b != nil && a.Equal(b) { // an authored scenario has a new pointer in each revision
				return
			}
			if a != nil {
				removed.addScenario(a)
			}
			if b != nil {
				added.addScenario(b)
			}
		})
	})
}

// visitUnshared pairs the elements of two lists sorted by compare, and calls visit for each pair of
// different pointers. An element without a counterpart is paired with nil.
func visitUnshared[T any](before, after []*T, compare func(a, b *T) int, visit func(a, b *T)) {
	for len(before) > 0 || len(after) > 0 {
		switch {
		case len(before) > 0 && len(after) > 0 && before[0] == after[0]:
			before, after = before[1:], after[1:]
		case len(after) == 0 || len(before) > 0 && compare(before[0], after[0]) < 0:
			visit(before[0], nil)
			before = before[1:]
		case len(before) == 0 || compare(before[0], after[0]) > 0:
			visit(nil, after[0])
			after = after[1:]
		default:
			visit(before[0], after[0])
			before, after = before[1:], after[1:]
		}
	}
}

// subtractCommon returns the elements only in a and those only in b, each sorted and without duplicates.
func subtractCommon[T comparable](a, b []T, compare func(T, T) int) (onlyA, onlyB []T) {
	slices.SortFunc(a, compare)
	slices.SortFunc(b, compare)
	a, b = slices.Compact(a), slices.Compact(b)
	onlyA, onlyB = a[:0], b[:0]
	for len(a) > 0 && len(b) > 0 {
		switch order := compare(a[0], b[0]); {
		case order < 0:
			onlyA, a = append(onlyA, a[0]), a[1:]
		case order > 0:
			onlyB, b = append(onlyB, b[0]), b[1:]
		default:
			a, b = a[1:], b[1:]
		}
	}
	return append(onlyA, a...), append(onlyB, b...)
}
