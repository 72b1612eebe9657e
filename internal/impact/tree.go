package impact

import (
	"context"
	"slices"

	"ripple/internal/ess/artifact"
	"ripple/internal/graph"
)

// overlayTree replaces the inventory's single workspace with the workspaces and documents of tree,
// which depend on the whole model as that workspace does. It returns the updated artifacts.
func (a *Result) overlayTree(artifacts []graph.ID, tree *artifact.CheckResult) []graph.ID {
	index := slices.IndexFunc(artifacts, func(id graph.ID) bool { return a.Node(id).Artifact().Kind == artifact.Workspace })
	walker := treeWalker{Walker: a.graph.Walker, inventoryWorkspace: artifacts[index]}
	for _, id := range slices.Concat(tree.Workspaces, tree.Documents) {
		walker.workspaces = append(walker.workspaces, a.extra.add(graph.ArtifactNode(id)))
	}
	a.graph.Walker, a.AbsentKinds = walker, tree.AbsentKinds
	return slices.Replace(artifacts, index, index+1, walker.workspaces...)
}

// addTreeFindings owes the artifacts of findings, whether or not a change reaches them.
func (a *Result) addTreeFindings(findings []artifact.Finding) {
	owed := make(map[graph.Node]int, len(a.Artifacts.Items))
	for index, item := range a.Artifacts.Items {
		owed[item.Node] = index
	}
	for i := range findings {
		finding := &findings[i]
		item := Item{Node: graph.ArtifactNode(finding.Artifact), Distance: Unreached, Label: OwedByTree, Finding: finding}
		index, reached := owed[item.Node]
		switch {
		case reached && finding.Obligation == artifact.Unfollowed:
			// The before revision has no such file, but the after revision's inventory owes it.
		case reached:
			a.Artifacts.Items[index].Finding = finding
			if a.Artifacts.Items[index].Label != Unlabeled {
				a.Artifacts.Items[index].Label = OwedByTree
			}
		case finding.Obligation == artifact.Unfollowed:
			item.ID = a.extra.add(item.Node)
			a.Unfollowed = append(a.Unfollowed, item)
		default:
			item.ID, _ = a.Lookup(item.Node)
			a.Artifacts.Items = append(a.Artifacts.Items, item)
		}
	}
}

// treeWalker copies the edges of the inventory's workspace to each workspace of a generated tree.
type treeWalker struct {
	graph.Walker
	inventoryWorkspace graph.ID
	workspaces         []graph.ID
}

func (w treeWalker) Reach(ctx context.Context, walk graph.Walk, origins []graph.ID) (graph.Reached, error) {
	reached, err := w.Walker.Reach(ctx, walk, origins)
	reached.SetArtifacts = copyPerWorkspace(w, reached.SetArtifacts, func(hit *graph.Hit) *graph.ID { return &hit.ID })
	return reached, err
}

func (w treeWalker) Cone(ctx context.Context, origins []graph.ID, types graph.Types) ([]graph.Link, error) {
	links, err := w.Walker.Cone(ctx, origins, types)
	return copyPerWorkspace(w, links, func(link *graph.Link) *graph.ID { return &link.From }), err
}

// copyPerWorkspace replaces the entry of the inventory's workspace with one copy for each of w.workspaces.
func copyPerWorkspace[T any](w treeWalker, entries []T, id func(*T) *graph.ID) []T {
	for index := range entries {
		if *id(&entries[index]) == w.inventoryWorkspace {
			copies := slices.Repeat(entries[index:index+1], len(w.workspaces))
			for i := range copies {
				*id(&copies[i]) = w.workspaces[i]
			}
			return slices.Replace(entries, index, index+1, copies...)
		}
	}
	return entries
}
