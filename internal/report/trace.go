package report

import (
	"fmt"
	"io"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/comparison"
	"ripple/internal/graph"
	"ripple/internal/impact"
)

// Trace is the result of a dependency, path or cycle query on one revision.
type Trace struct {
	Query    string
	Summary  string
	Sections []TraceSection
	Nodes    []graph.Node // by ID
	Locator  comparison.Locator
}

// TraceSection is one list of edges under a heading.
type TraceSection struct {
	Heading string
	Members []graph.ID
	Links   impact.Path
}

// NewDependenciesTrace returns the trace of dependencies. Set its Locator.
func NewDependenciesTrace(dependencies comparison.Dependencies) Trace {
	var sections []TraceSection // one for each distance
	for _, dependency := range dependencies.Items {
		if dependency.Distance > len(sections) {
			sections = append(sections, TraceSection{Heading: fmt.Sprintf("distance %d", dependency.Distance)})
		}
		last := &sections[len(sections)-1]
		last.Members, last.Links = append(last.Members, dependency.ID), append(last.Links, dependency.Via)
	}
	summary := fmt.Sprintf("%s depends on %d node(s)", joinNodes(dependencies.Index, dependencies.Starts...), len(dependencies.Items))
	return Trace{Query: "rests-on", Summary: summary, Sections: sections, Nodes: dependencies.Index.Nodes()}
}

// NewPathTrace returns the trace of path. Set its Locator.
func NewPathTrace(path comparison.Path) Trace {
	trace := Trace{Query: "path", Nodes: path.Index.Nodes()}
	start, end := joinNodes(path.Index, path.Ends[0]), joinNodes(path.Index, path.Ends[1])
	switch {
	case !path.Found:
		trace.Summary = fmt.Sprintf("no path leads from %s to %s, or back", start, end)
		return trace
	case path.Reversed:
		trace.Summary = fmt.Sprintf("no path leads from %s to %s, but one leads back", end, start)
	}
	members := append([]graph.ID{path.Ends[0]}, sliceutil.Map(path.Links, func(link graph.Link) graph.ID { return link.From })...)
	trace.Sections = []TraceSection{{fmt.Sprintf("%s reaches %s in %d hop(s)", start, end, len(path.Links)), members, path.Links}}
	return trace
}

// NewCyclesTrace returns the trace of cycles. Set its Locator.
func NewCyclesTrace(cycles comparison.Cycles) Trace {
	sections := sliceutil.Map(cycles.Items, func(cycle impact.Cycle) TraceSection {
		return TraceSection{joinNodes(cycles.Index, cycle.Members...), cycle.Members, cycle.Path}
	})
	return Trace{Query: "cycles", Summary: fmt.Sprintf("%d dependency cycle(s)", len(sections)), Sections: sections, Nodes: cycles.Index.Nodes()}
}

// joinNodes returns the kinds and names of the nodes, separated by commas.
func joinNodes(index *graph.Index, ids ...graph.ID) string {
	return strings.Join(sliceutil.Map(ids, func(id graph.ID) string { return index.Node(id).String() }), ", ")
}

// writeText writes each edge as a sentence, with its source location.
func (t *Trace) writeText(w io.Writer) error {
	out := newBufferedWriter(w)
	if t.Summary != "" {
		writeStrings(out, diag.SanitizeLine(t.Summary), "\n")
	}
	for _, section := range t.Sections {
		writeStrings(out, diag.SanitizeLine(section.Heading), "\n")
		for _, link := range section.Links {
			from, to := t.Nodes[link.From], t.Nodes[link.To]
			writeStrings(out, diag.SanitizeLine(fmt.Sprintf("  %s %s %s", from, link.Phrase(), to)))
			if location := newSourceLine(t.Locator.FindEdge(link, from, to)); location != nil {
				fmt.Fprintf(out, "  (%s)", diag.SanitizeLine(location.String()))
			}
			writeStrings(out, "\n")
		}
	}
	return out.Flush()
}

// writeJSON writes ripple-trace/1.
func (t *Trace) writeJSON(w io.Writer) error {
	type result struct {
		Description string       `json:"description"`
		Nodes       []string     `json:"nodes"`
		Edges       []rippleEdge `json:"edges"`
	}
	document := struct {
		Format  string   `json:"format"`
		Query   string   `json:"question"`
		Summary string   `json:"summary,omitempty"`
		Results []result `json:"results"`
	}{Format: "ripple-trace/1", Query: t.Query, Summary: t.Summary}
	for _, section := range t.Sections {
		nodes := sliceutil.Map(section.Members, func(id graph.ID) string { return t.Nodes[id].String() })
		edges := sliceutil.Map(section.Links, func(link graph.Link) rippleEdge {
			return convertEdge(t.Locator, link, t.Nodes[link.From], t.Nodes[link.To])
		})
		document.Results = append(document.Results, result{section.Heading, nodes, edges})
	}
	return writeIndentedJSON(w, &document)
}
