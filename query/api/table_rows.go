package api

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"ripple/internal/base/sliceutil"
	"ripple/internal/graphview"
)

// Table returns one row per item, and then one per unreadable system.
func (p Page[T]) Table() Table {
	table := newTable(p.Items...)
	table.Omitted = p.Total - len(p.Items)
	table.Unreadable = p.Unreadable
	for _, system := range p.Unreadable {
		table.rows = append(table.rows, system.toRow(table.header))
	}
	return table
}

// Table returns the summary as one row.
func (s ImpactSummary) Table() Table { return newTable(s) }

// Table returns the revision as one row.
func (r Revision) Table() Table { return newTable(r) }

// Table returns the node as one row.
func (d NodeDetail) Table() Table { return newTable(d) }

// Table returns one row per hop.
func (t Trace) Table() Table { return newTable(t.Hops...) }

// Table returns one row per edge.
func (p Picture) Table() Table {
	collapsedNames := map[string]string{}
	for _, node := range p.Nodes {
		if node.Kind == graphview.CollapsedKind {
			collapsedNames[node.ID] = node.Name + " " + node.Holds
		}
	}
	edges := slices.Clone(p.Edges)
	for i, edge := range edges {
		edges[i].Dependent = cmp.Or(collapsedNames[edge.Dependent], edge.Dependent)
		edges[i].Dependency = cmp.Or(collapsedNames[edge.Dependency], edge.Dependency)
	}
	return newTable(edges...)
}

// Table returns one row for the net result and one for the cumulative result.
func (s RangeSummary) Table() Table {
	return newTable(rangeRow{"net", s.Net.StepFigures}, rangeRow{"cumulative", s.Cumulative})
}

type rangeRow struct {
	resultName string
	StepFigures
}

func (r rangeRow) toCells() []cell {
	return append([]cell{newCell("answer", r.resultName)}, r.StepFigures.toCells()...)
}

func derefOrZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// setDetail turns cells into detail cells, in place, and returns them.
func setDetail(cells []cell) []cell {
	for i := range cells {
		cells[i].detail = true
	}
	return cells
}

// formatLocation returns file:line, or an empty string for a nil location.
func (p *Place) formatLocation() string {
	if p == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// formatPath formats a path from its origin outward. Each arrow points at the dependency.
func formatPath(hops []Hop) string {
	var text strings.Builder
	for i, hop := range hops {
		if i == 0 {
			text.WriteString(hop.Dependency.ID)
		}
		text.WriteString(" <- " + hop.Dependent.ID)
		if hop.Step != "" {
			text.WriteString(": " + hop.Step)
		}
	}
	return text.String()
}

func (n Node) toCells() []cell { return []cell{newCell("kind", n.Kind), newCell("name", n.Name)} }

func (s ModelSize) toCells() []cell {
	return []cell{newCell("constructs", s.Constructs), newCell("scenarios", s.Scenarios), newCell("artifacts", s.Artifacts)}
}

func (s System) toCells() []cell {
	return append([]cell{
		newCell("system", s.Name), newDetailCell("store", s.Store), newCell("revisions", s.Revisions), newCell("latest", derefOrZero(s.Latest).Name),
	}, s.Size.toCells()...)
}

func (r RevisionRef) toCells() []cell {
	return []cell{newCell("time", r.Time), newCell("revision", r.Name), newDetailCell("revision_id", r.ID), newCell("author", r.Author), newDetailCell("subject", r.Subject)}
}

// toLastRevisionCells returns the columns for the newest revision that a statistic counts.
func (r RevisionRef) toLastRevisionCells() []cell {
	return []cell{newCell("last_revision", r.Name), newCell("last_time", r.Time)}
}

func (s Share) toCells(name string) []cell {
	ratio := 0.0
	if s.Total > 0 {
		ratio = math.Round(1e4*float64(s.Owed)/float64(s.Total)) / 1e4
	}
	return []cell{
		newCell(name+"_owed", s.Owed), newDetailCell(name+"_total", s.Total), newDetailCell(name+"_share", ratio),
		newDetailCell(name+"_direct", s.Direct), newDetailCell(name+"_whole", s.Whole),
	}
}

func (f StepFigures) toCells() []cell {
	return slices.Concat([]cell{
		newCell("changes", f.Changes.Total), newCell("breaking", f.Changes.Breaking), newCell("unknown", f.Changes.Unknown),
		newDetailCell("compatible", f.Changes.Compatible), newCell("reached", f.Reached),
	}, f.Scenarios.toCells("scenarios"), f.Artifacts.toCells("artifacts"), []cell{newCell("inventory", f.Scenarios.Inventory)})
}

func (r Revision) toCells() []cell {
	note := r.Subject
	if !r.Compiles {
		note = "(does not compile) " + note
	} else if r.Limit != "" {
		note = "(exceeds a limit) " + note
	}
	return slices.Concat(r.RevisionRef.toCells(), derefOrZero(r.Step).toCells(), setDetail(r.Size.toCells()), []cell{
		newDetailCell("digest", r.Digest), newDetailCell("refs", strings.Join(slices.Concat(r.Labels, r.Tags, r.Branches), " ")),
		newDetailCell("compiles", r.Compiles), newCell("note", note), newCell("caveat", r.Caveat),
	})
}

func (n RevisionName) toCells() []cell {
	return append([]cell{newCell("name", n.Name), newCell("kind", n.Kind)}, n.Revision.toCells()...)
}

func (c JudgedChange) toCells() []cell {
	var revision string
	if derefOrZero(c.Place).InBefore {
		revision = "before"
	}
	return append(c.toLogCells(), newCell("place_in", revision))
}

// toLogCells returns the cells that a LoggedChange has too.
func (c JudgedChange) toLogCells() []cell {
	return []cell{
		newCell("verdict", c.Verdict), newCell("change", c.ID), newDetailCell("callers", c.Callers), newDetailCell("readers", c.Readers),
		newDetailCell("history", c.History), newDetailCell("rule", c.Rule), newDetailCell("strict", derefOrZero(c.Strict).Verdict),
		newDetailCell("relation", c.Relation), newDetailCell("description", c.Description), newCell("place", c.Place.formatLocation()),
	}
}

func (c LoggedChange) toCells() []cell {
	return slices.Concat(c.Revision.toCells(), c.Change.toLogCells(), []cell{newCell("reached", c.Reached), newCell("caveat", c.Revision.Caveat)})
}

func (s ImpactSummary) toCells() []cell {
	return slices.Concat([]cell{newCell("from", s.From.Name), newCell("to", s.To.Name)}, s.StepFigures.toCells(), []cell{
		newDetailCell("components", s.Components), newDetailCell("new_scenarios", s.NewScenarios),
		newDetailCell("ess_scenarios", s.ESSScenarios), newDetailCell("steps_note", s.StepsNote),
	}, s.DependentSummary.toCells())
}

func (i OwedItem) toCells() []cell {
	return append(i.Node.toCells(), newCell("distance", i.Distance), newCell("change", i.Change), newDetailCell("mark", i.Mark), newCell("label", cmp.Or(i.Finding, i.Label)))
}

func (h Hop) toCells() []cell {
	return []cell{
		newCell("dependent", h.Dependent.ID), newCell("relation", h.Relation), newCell("dependency", h.Dependency.ID),
		newDetailCell("mark", h.Mark), newCell("place", h.Place.formatLocation()),
	}
}

func (r OwedReason) toCells() []cell {
	return []cell{
		newCell("cause", cmp.Or(r.Change, r.Description)), newDetailCell("description", r.Description),
		newCell("path", formatPath(r.Hops)), newCell("label", r.Label),
	}
}

func (i CumulativeItem) toCells() []cell {
	return slices.Concat(i.Node.toCells(), []cell{newCell("times", i.Times)}, i.Last.toLastRevisionCells())
}

func (d NodeDetail) toCells() []cell {
	var location *Place
	if d.Source != nil {
		location = &d.Source.Place
	}
	return append(d.Node.toCells(),
		newCell("revision", d.Revision.Name), newCell("present", d.Present), newCell("domain", derefOrZero(d.Domain).Name),
		newCell("component", derefOrZero(d.Component).Name), newCell("dependencies", d.Dependencies), newCell("dependents", d.Dependents),
		newCell("place", location.formatLocation()), newDetailCell("summary", d.Summary))
}

func (e TimelineEntry) toCells() []cell {
	var causes []string
	if e.Whole != "" {
		causes = append(causes, e.Whole)
	}
	for _, change := range e.Changes {
		causes = append(causes, change.ID+" ("+change.Verdict+")")
	}
	if more := e.Causes - len(e.Changes); more > 0 {
		causes = append(causes, fmt.Sprintf("%d more", more))
	}
	return append(e.Revision.toCells(),
		newCell("event", e.Event), newCell("causes", strings.Join(causes, "; ")), newDetailCell("shared", e.Shared), newCell("path", formatPath(e.Hops)),
		newCell("caveat", e.Revision.Caveat))
}

func (h HotSpot) toCells() []cell {
	changed, owed := []cell{newCell("changes", h.Changes), newCell("breaking", h.Breaking), newCell("reach", h.Reach)}, []cell{newCell("direct", h.Direct)}
	if h.Changes == 0 {
		setDetail(changed)
	} else {
		setDetail(owed)
	}
	return slices.Concat(h.Node.toCells(), []cell{newDetailCell("score", h.Score), newCell("revisions", h.Revisions)}, changed, owed, h.Last.toLastRevisionCells())
}

func (c Coupling) toCells() []cell {
	return append([]cell{newCell("source", c.Source.Name), newCell("target", c.Target.Name), newCell("revisions", c.Revisions)}, c.Last.toLastRevisionCells()...)
}

func (p TrendPoint) toCells() []cell {
	return slices.Concat(p.Revision.toCells(), p.StepFigures.toCells(), p.Size.toCells())
}

func (h SearchHit) toCells() []cell { return append(h.Node.toCells(), newCell("present", h.Present)) }

func (e PictureEdge) toCells() []cell {
	return []cell{
		newCell("dependent", e.Dependent), newCell("relation", e.Relation), newCell("dependency", e.Dependency),
		newCell("edges", e.Count), newDetailCell("mark", e.Mark),
	}
}

func (c DependencyCycle) toCells() []cell {
	names := sliceutil.Map(c.Members, func(member Node) string { return member.ID })
	return []cell{newCell("size", len(c.Members)), newDetailCell("members", strings.Join(names, "; ")), newCell("cycle", formatPath(c.Hops))}
}
