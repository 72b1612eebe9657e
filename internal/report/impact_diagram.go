package report

import (
	"fmt"
	"io"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/graph"
	"ripple/internal/graphview"
	"ripple/internal/impact"
)

// diagram is the input of the Mermaid and DOT writers.
type diagram struct {
	name  string
	nodes []diagramNode
	edges []diagramEdge
}

// diagramNode is a node of a Mermaid or DOT diagram, with two lines of text.
type diagramNode struct {
	kind, name string
	class      graph.Class
	isOrigin   bool
}

// diagramEdge is an arrow between two node indexes. Its label is not escaped.
type diagramEdge struct {
	from, to int
	label    string
	// isDashed is set for an edge that only one revision has.
	isDashed bool
}

// buildDiagram reduces the result to a drawable size and labels its nodes and edges.
func (r *Impact) buildDiagram() *diagram {
	d := &diagram{name: "impact"}
	sections := r.listSections()
	input := graphview.Impact{Result: r.Result, Nearest: r.Explanation.Nearest()}
	for class, section := range sections {
		input.Ranked[class] = section.items
	}
	view := input.BuildDiagram()
	drawn := map[string]int{}
	for index, node := range view.Nodes {
		kind, name := node.Class.String()+"s", fmt.Sprintf("%d more", node.Count)
		switch node.Type {
		case graphview.Collapsed:
		case graphview.Omitted:
			name += ", not drawn"
		case graphview.Whole:
			kind, name = "every "+node.Class.String()+" is owed", sections[node.Class].whole.String()
		case graphview.Single:
			kind, name = node.Kind(), node.Name()
			drawn[kind+" "+name] = index
			if status := r.Result.Revisions(node.ID).Status(); status != "" {
				kind += ", " + status
			}
			if node.Label != impact.Unlabeled {
				kind += ": " + node.Label.String()
			}
		}
		d.nodes = append(d.nodes, diagramNode{kind, name, node.Class, node.IsOrigin})
	}
	if count := len(r.Result.NewScenarios); count > 0 {
		d.nodes = append(d.nodes, diagramNode{kind: "new or revised", name: fmt.Sprintf("%d scenario(s)", count), class: graph.Scenario})
	}
	if len(d.nodes) == 0 {
		d.nodes = append(d.nodes, diagramNode{kind: "no change", name: describeNoneReached("construct"), class: graph.Set})
	}
	for _, edge := range view.Edges {
		labeled := diagramEdge{from: edge.Dependency, to: edge.Dependent}
		if view.Nodes[edge.Dependent].Type == graphview.Single {
			labeled.label, labeled.isDashed = edge.Link.Token(), edge.Link.In != graph.Both
		}
		d.edges = append(d.edges, labeled)
	}
	d.addDependents(r.Dependents, drawn)
	return d
}

// writeMermaid writes d as a flowchart.
func (d *diagram) writeMermaid(w io.Writer) error {
	out := newBufferedWriter(w)
	shapes := [...]string{graph.Construct: `["%s"]`, graph.Scenario: `(["%s"])`, graph.Artifact: `[/"%s"/]`, graph.Set: `{{"%s"}}`}
	writeStrings(out, "flowchart LR\n  classDef changed stroke-width:3px,font-weight:bold\n")
	for index, node := range d.nodes {
		fmt.Fprintf(out, "  n%d"+shapes[node.class], index, escapeMermaid(node.kind)+"<br/>"+escapeMermaid(node.name))
		if node.isOrigin {
			writeStrings(out, ":::changed")
		}
		writeStrings(out, "\n")
	}
	for _, edge := range d.edges {
		line := "-->"
		if edge.isDashed {
			line = "-.->"
		}
		if edge.label != "" {
			line += "|" + edge.label + "|"
		}
		fmt.Fprintf(out, "  n%d %s n%d\n", edge.from, line, edge.to)
	}
	return out.Flush()
}

// escapeMermaid replaces each character that Mermaid or HTML treats as syntax by its character code.
func escapeMermaid(text string) string {
	var escaped strings.Builder
	for _, c := range diag.SanitizeLine(text) {
		if strings.ContainsRune("\"#&<>`%\\$*[]", c) {
			fmt.Fprintf(&escaped, "#%d;", c)
		} else {
			escaped.WriteRune(c)
		}
	}
	return escaped.String()
}

// writeDot writes d for Graphviz.
func (d *diagram) writeDot(w io.Writer) error {
	out := newBufferedWriter(w)
	shapes := [...]string{graph.Construct: "shape=box", graph.Scenario: "shape=box, style=rounded", graph.Artifact: "shape=note", graph.Set: "shape=hexagon"}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	writeStrings(out, "digraph ", d.name, " {\n  rankdir=LR;\n  node [fontname=Helvetica, fontsize=11];\n  edge [fontname=Helvetica, fontsize=9];\n")
	for index, node := range d.nodes {
		fmt.Fprintf(out, `  n%d [label="%s\n%s", %s`, index, escape.Replace(diag.SanitizeLine(node.kind)), escape.Replace(diag.SanitizeLine(node.name)), shapes[node.class])
		if node.isOrigin {
			writeStrings(out, ", penwidth=3")
		}
		writeStrings(out, "];\n")
	}
	for _, edge := range d.edges {
		fmt.Fprintf(out, `  n%d -> n%d [label="%s"`, edge.from, edge.to, edge.label)
		if edge.isDashed {
			writeStrings(out, ", style=dashed")
		}
		writeStrings(out, "];\n")
	}
	writeStrings(out, "}\n")
	return out.Flush()
}
