package report

import (
	"cmp"
	"io"

	"ripple/internal/base/sliceutil"
	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/ess/affected"
	"ripple/internal/ess/artifact"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
	"ripple/internal/impact"
	"ripple/query/api"
)

type rippleImpact struct {
	Format           string                     `json:"format"`
	Rules            *delta.Rules               `json:"rules,omitzero"`
	Before           delta.Revision             `json:"before"`
	After            delta.Revision             `json:"after"`
	Causes           []rippleCause              `json:"causes"`
	Constructs       []rippleNode               `json:"constructs"`
	Scenarios        rippleOwed                 `json:"scenarios"`
	NewScenarios     []rippleNode               `json:"new_scenarios"`
	Artifacts        rippleOwed                 `json:"artifacts"`
	Unfollowed       []rippleNode               `json:"unfollowed"`
	AbsentKinds      []string                   `json:"absent_kinds,omitempty"`
	RefusedScenarios []scenario.RefusedScenario `json:"refused_scenarios,omitempty"`
	Waypoints        []rippleNode               `json:"waypoints"`
	Edges            []rippleEdge               `json:"edges"`
	api.DependentReport
}

type rippleCause struct {
	ID     string `json:"id"`
	Origin string `json:"origin,omitempty"`
	// Origins are the declarations of a residual difference, which has no Origin.
	Origins       []string    `json:"origins,omitempty"`
	Description   string      `json:"description,omitempty"`
	Documentation bool        `json:"documentation,omitzero"`
	Location      *sourceLine `json:"place,omitzero"`
}

type rippleOwed struct {
	Source      string       `json:"source,omitempty"`
	Total       int          `json:"total"`
	ESSSelected *int         `json:"ess_selected,omitzero"`
	StepsNote   string       `json:"steps_note,omitempty"`
	Whole       *rippleWhole `json:"whole,omitzero"`
	Owed        []rippleNode `json:"owed"`
}

type rippleWhole struct {
	Reason      impact.WholeReason `json:"reason"`
	Description string             `json:"description"`
}

type rippleNode struct {
	Kind     string `json:"kind"`
	Name     string `json:"name"`
	Status   string `json:"status,omitempty"`
	Distance *int   `json:"distance,omitzero"`
	Label    string `json:"label,omitempty"`
	Cause    string `json:"cause,omitempty"`
	// Via, ExercisedVia and ArtifactVia are indexes into the document's edges.
	Via          *int           `json:"via,omitzero"`
	ExercisedVia *int           `json:"exercised_via,omitzero"`
	ArtifactVia  *int           `json:"artifact_via,omitzero"`
	Finding      *rippleFinding `json:"finding,omitzero"`
	Location     *sourceLine    `json:"place,omitzero"`
}

type rippleFinding struct {
	Obligation artifact.Obligation `json:"owed"`
	Committed  string              `json:"committed,omitempty"`
	Expected   string              `json:"expected,omitempty"`
}

type rippleEdge struct {
	Dependent  string `json:"dependent"`
	Relation   string `json:"relation"`
	Dependency string `json:"dependency"`
	Step       string `json:"step,omitempty"`
	// Addition is set for an edge between constructs that ESS's graph lacks.
	Addition bool        `json:"addition,omitzero"`
	Status   string      `json:"status,omitempty"`
	Location *sourceLine `json:"place,omitzero"`
}

// writeRippleJSON writes ripple-impact/1, which contains each node and each edge once.
func (r *Impact) writeRippleJSON(w io.Writer) error {
	result := r.Result
	nodes := nodeConverter{Impact: r, nearest: r.Explanation.Nearest(), edgeIndexes: map[graph.Edge]int{}, listed: map[graph.ID]bool{}}
	links := nodes.nearest.Links()
	document := rippleImpact{Format: "ripple-impact/1", Before: r.Delta.Before, After: r.Delta.After, Causes: sliceutil.MapPointers(result.Causes, r.convertCause), DependentReport: r.Dependents}
	if !r.WhatIf {
		document.Rules = &r.Delta.Rules
	}
	for index, link := range links {
		nodes.edgeIndexes[link.Edge] = index
		edge := convertEdge(r.Locator, link, result.Node(link.From), result.Node(link.To))
		edge.Step = result.DescribeStep(link, nil)
		document.Edges = append(document.Edges, edge)
	}
	document.Constructs = nodes.convertItems(result.Constructs)
	document.Scenarios, document.Artifacts = nodes.convertOwed(result.Scenarios), nodes.convertOwed(result.Artifacts)
	document.NewScenarios, document.Unfollowed = nodes.convertItems(result.NewScenarios), nodes.convertItems(result.Unfollowed)
	// The step that exercises a grant depends on the cause.
	for _, item := range result.Scenarios.Items {
		if parent, _ := nodes.nearest.Parent(item.ID); parent.Link != nil {
			document.Edges[nodes.edgeIndexes[parent.Link.Edge]].Step = result.DescribeStep(*parent.Link, parent.Cause)
		}
	}
	document.Scenarios.ESSSelected, document.Scenarios.StepsNote = r.ESSScenarioCount, result.FormatStepsNote()
	document.AbsentKinds, document.RefusedScenarios = result.AbsentKinds, result.GetRefusedScenarios()
	if document.Scenarios.Source = "derived"; result.Suite != nil {
		document.Scenarios.Source = "suite"
	}
	for _, link := range links {
		if !nodes.listed[link.From] {
			document.Waypoints = append(document.Waypoints, nodes.convertItem(impact.Item{ID: link.From, Node: result.Node(link.From), Distance: impact.Unreached}))
		}
	}
	return writeIndentedJSON(w, &document)
}

func convertEdge(locator comparison.Locator, link graph.Link, from, to graph.Node) rippleEdge {
	return rippleEdge{
		Dependent: from.String(), Relation: link.Token(), Dependency: to.String(),
		Addition: link.Type == graph.AlsoDependsOn, Status: link.In.Status(), Location: newSourceLine(locator.FindEdge(link, from, to)),
	}
}

func (r *Impact) convertCause(cause *impact.Cause) rippleCause {
	converted := rippleCause{ID: cause.ID, Documentation: cause.Documentation, Location: newSourceLine(r.Locator.FindCause(*cause))}
	if cause.IsSystemWide() {
		converted.Origins = sliceutil.Map(cause.Scopes, func(scope affected.Scope) string { return scope.Subject.String() })
	} else {
		converted.Origin = cause.Origin.String()
	}
	if cause.Change != nil {
		converted.Description = cmp.Or(cause.DescribeResidual(), cause.Change.Description())
	}
	return converted
}

// nodeConverter converts impact items to rippleNodes, and records the converted IDs in listed.
type nodeConverter struct {
	*Impact
	nearest     *impact.Nearest
	edgeIndexes map[graph.Edge]int
	listed      map[graph.ID]bool
}

func (n nodeConverter) convertOwed(owed impact.Owed) rippleOwed {
	converted := rippleOwed{Total: owed.Total, Owed: n.convertItems(owed.Items)}
	if owed.Whole != nil {
		converted.Whole = &rippleWhole{owed.Whole.Reason, owed.Whole.String()}
	}
	return converted
}

func (n nodeConverter) convertItems(items impact.Items) []rippleNode {
	return sliceutil.Map(items.Ranked(), n.convertItem)
}

func (n nodeConverter) convertItem(item impact.Item) rippleNode {
	n.listed[item.ID] = true
	revisions := n.Result.Revisions(item.ID)
	node := rippleNode{
		Kind: item.Node.Kind(), Name: item.Node.Name(), Status: revisions.Status(), Label: item.Label.Token(),
		Location: newSourceLine(n.Locator.FindNode(item.Node, revisions)),
	}
	if item.Distance != impact.Unreached {
		node.Distance = &item.Distance
	}
	if finding := item.Finding; finding != nil {
		node.Finding = &rippleFinding{finding.Obligation, finding.Committed, finding.Expected}
	}
	if parent, reached := n.nearest.Parent(item.ID); reached {
		node.Cause, node.Via = parent.Cause.ID, n.findEdgeIndex(parent)
	}
	node.ExercisedVia = n.findEdgeIndex(impact.Parent{Link: n.nearest.FindExercisedLink(item.ID)})
	if parent, _ := n.nearest.SliceParent(item.ID); parent.Link != nil && (node.Via == nil || *node.Via != n.edgeIndexes[parent.Link.Edge]) {
		node.ArtifactVia = n.findEdgeIndex(parent)
	}
	return node
}

func (n nodeConverter) findEdgeIndex(parent impact.Parent) *int {
	if parent.Link == nil {
		return nil
	}
	return new(n.edgeIndexes[parent.Link.Edge])
}
