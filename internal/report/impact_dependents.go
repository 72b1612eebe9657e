package report

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/base/sliceutil"
	"ripple/internal/graph"
	"ripple/query/api"
)

func formatDependentCounts(system api.DependentSystem) string {
	return fmt.Sprintf("%d construct(s), %d scenario(s)", system.Constructs, system.Scenarios)
}

func formatOwners(owners []string) string { return cmp.Or(strings.Join(owners, ", "), "none declared") }

// listDependentItems returns the constructs and scenarios that are reached in system.
func (r *Impact) listDependentItems(system api.DependentSystem) []api.DependentItem {
	return sliceutil.Filter(r.Dependents.Items, func(item api.DependentItem) bool { return item.System == system.System })
}

// writeDependentsText writes each dependent system's items with their last hop, or the entire path where it enters the system.
func (r *Impact) writeDependentsText(out *bufio.Writer) {
	if owners := r.Dependents.ListOwners(); len(owners) > 0 {
		writeStrings(out, "\n")
		writeLine(out, "owners to notify: %s", formatOwners(owners))
	}
	for _, system := range r.Dependents.Systems {
		writeStrings(out, "\n")
		writeLine(out, "dependent system %s at %s: %s; owners: %s", system.System, system.Revision.Name, formatDependentCounts(system), formatOwners(system.Owners))
		for _, item := range r.listDependentItems(system) {
			reason := item.Cause
			if last := len(item.Path) - 1; last >= 0 && item.Path[last].System == item.Path[last].DependencySystem {
				reason = cmp.Or(item.Path[last].Step, "through "+item.Path[last].Dependency)
			} else if last >= 0 {
				reason = item.Path[last].Relation + ": " + item.FormatPath()
			}
			writeLine(out, "  %s  %s", item.Node.ID, reason)
		}
	}
}

func (r *Impact) writeDependentsMarkdown(out *bufio.Writer) {
	if owners := r.Dependents.ListOwners(); len(owners) > 0 {
		fmt.Fprintf(out, "\n### Owners to notify\n\n%s\n", escapeMarkdown(formatOwners(owners)))
	}
	for _, system := range r.Dependents.Systems {
		fmt.Fprintf(out, "\n### Dependent system %s at %s\n\n%s. Owners: %s.\n\n",
			formatCodeSpan(system.System), formatCodeSpan(system.Revision.Name), formatDependentCounts(system), escapeMarkdown(formatOwners(system.Owners)))
		items := r.listDependentItems(system)
		writeCollapsibleTable(out, len(items), "item(s)", "| Name | Owners | Why |\n|---|---|---|\n", func() {
			for _, item := range items {
				writeTableRow(out, formatCodeSpan(item.Node.ID), escapeMarkdown(strings.Join(item.Owners, ", ")), formatCodeSpan(cmp.Or(item.FormatPath(), item.Cause)))
			}
		})
	}
	if len(r.Dependents.Warnings) > 0 {
		writeStrings(out, "\n### Unresolved links\n\n")
	}
	for _, warning := range r.Dependents.Warnings {
		writeStrings(out, "- ", escapeMarkdown(warning), "\n")
	}
}

// addDependents adds a node for each dependent system, with an edge from each system that leads to it.
// In the queried system the edge starts at the last drawn node of the path.
func (d *diagram) addDependents(dependents api.DependentReport, drawn map[string]int) {
	systems := map[string]int{}
	for _, system := range dependents.Systems {
		systems[system.System] = len(d.nodes)
		name := system.System + ": " + formatDependentCounts(system) + "; owners: " + formatOwners(system.Owners)
		d.nodes = append(d.nodes, diagramNode{kind: "dependent system", name: name, class: graph.Set})
	}
	for _, item := range dependents.Items {
		from, hasCrossed := -1, false
		for _, hop := range item.Path {
			if index, isDrawn := drawn[hop.Dependency]; isDrawn && !hasCrossed {
				from = index
			}
			if hop.System == hop.DependencySystem {
				continue
			}
			edge := diagramEdge{from: from, to: systems[hop.System], label: hop.Relation}
			if from >= 0 && !slices.Contains(d.edges, edge) {
				d.edges = append(d.edges, edge)
			}
			from, hasCrossed = edge.to, true
		}
	}
}
