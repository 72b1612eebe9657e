package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ripple/internal/graph"
	"ripple/query/api"
)

// buildMapDiagram returns a node for each system that page mentions, and an edge from each system to each one
// that it depends on. An edge is dashed unless all of its links are resolved.
func buildMapDiagram(page api.Page[api.MappedSystem]) *diagram {
	d, indexes := &diagram{name: "systems"}, map[string]int{}
	addNode := func(system, description string, class graph.Class) int {
		if _, found := indexes[system]; !found {
			indexes[system], d.nodes = len(d.nodes), append(d.nodes, diagramNode{kind: system, name: description, class: class})
		}
		return indexes[system]
	}
	for _, system := range page.Items {
		addNode(system.System, strings.Join(system.Owners, ", "), graph.Construct)
	}
	for _, system := range page.Unreadable {
		addNode(system.System, "unreadable", graph.Set)
	}
	for from, system := range page.Items {
		statusCounts := map[int]map[string]int{} // by node index
		for _, link := range system.Links {
			description, class := "", graph.Scenario // a system that the owner filter or the limit omits
			if link.Status == api.MapLinkMissingSystem {
				description, class = "missing", graph.Set
			}
			to := addNode(link.System, description, class)
			if statusCounts[to] == nil {
				statusCounts[to] = map[string]int{}
			}
			statusCounts[to][link.Status]++
		}
		for _, to := range slices.Sorted(maps.Keys(statusCounts)) {
			edge := diagramEdge{from: from, to: to}
			var labels []string
			for _, status := range slices.Sorted(maps.Keys(statusCounts[to])) {
				labels = append(labels, fmt.Sprintf("%d %s", statusCounts[to][status], status))
				edge.isDashed = edge.isDashed || status != api.MapLinkResolved
			}
			edge.label = strings.Join(labels, ", ")
			d.edges = append(d.edges, edge)
		}
	}
	return d
}
