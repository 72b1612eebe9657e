// Package api defines the requests and results of query.Reader, and their table form. Package query
// re-exports every type, so clients need not import this package.
package api

// InSystem selects the system that a request queries.
type InSystem struct {
	System string `path:"system" doc:"The system's name in the store."`
}

// UnderRules selects the rule set that classifies changes and selects scenarios.
type UnderRules struct {
	Rules string `query:"rules" enum:"ess-diff/14,ess-diff/15,ess-diff/16,ess-diff/17,ess-diff/18,ess-diff/19,ess-diff/20,ess-diff/21,ess-diff/22,ess-diff/23,ess-diff/24,ess-diff/25,strict" doc:"The rule set. Default: strict."`
}

// Paging selects one page of a list.
type Paging struct {
	Limit  int    `query:"limit" minimum:"0" maximum:"10000" doc:"Items per page. Default: 100."`
	Cursor string `query:"cursor" doc:"The next value of the previous page."`
}

// NoLimit as Paging.Limit requests the entire list.
const NoLimit = -1

// DefaultToAll requests the entire list unless Limit is set.
func (p *Paging) DefaultToAll() {
	if p.Limit == 0 {
		p.Limit = NoLimit
	}
}

// Page is one page of a list.
type Page[T Row] struct {
	Items []T    `json:"items"`
	Total int    `json:"total" doc:"The number of items in all pages."`
	Next  string `json:"next,omitempty" doc:"The cursor of the next page, if there is one."`

	Unreadable []UnreadableSystem `json:"unreadable,omitempty" doc:"In a list across systems: the systems that it does not cover."`
}

// AtRevision selects one revision.
type AtRevision struct {
	InSystem
	Revision string `query:"revision" doc:"A commit, branch, tag, label or digest. Default: the latest revision."`
}

// Between selects two revisions to compare.
type Between struct {
	InSystem
	From string `query:"from" doc:"The before revision. Default: the one that to was compared with at ingest."`
	To   string `query:"to" doc:"The after revision. Default: the latest revision."`
	UnderRules
}

// Window selects a range of the first-parent chain of one revision.
type Window struct {
	InSystem
	From  string `query:"from" doc:"Exclude this revision and its ancestors. Default: start at the first revision."`
	To    string `query:"to" doc:"The branch, tag or revision where the first-parent chain ends. Default: the latest revision."`
	Since string `query:"since" doc:"Exclude older revisions: a date, an RFC 3339 time or Unix milliseconds."`
	Until string `query:"until" doc:"Exclude newer revisions: a date, an RFC 3339 time or Unix milliseconds."`
	Last  int    `query:"last" minimum:"0" doc:"Keep only this many of the newest revisions."`
	UnderRules
}

// Folding selects which nodes of a graph view are visible and which are collapsed.
type Folding struct {
	Open  []string `query:"open,explode" doc:"Ids of collapsed nodes to expand. Each repetition of an id shows more of its nodes."`
	Focus string   `query:"focus" doc:"A node that is always visible, with its path."`
	Size  int      `query:"size" minimum:"0" maximum:"500" doc:"The approximate number of visible nodes before any collapsed node is expanded. Default: 30."`
}

// RevisionsRequest selects revisions, newest first.
type RevisionsRequest struct {
	Window
	All    bool   `query:"all" doc:"List every stored revision, on any branch, instead of the window."`
	Search string `query:"q" doc:"Keep revisions whose name, commit, refs, author or subject contain this text. A revision that the text names comes first."`
	Paging
}

// RevisionRequest selects one revision.
type RevisionRequest struct {
	AtRevision
	UnderRules
}

// ChangesRequest selects the changes between two revisions.
type ChangesRequest struct {
	Between
	Verdicts []string `query:"verdict,explode" enum:"compatible,unknown,breaking" doc:"Keep only these verdicts."`
	Search   string   `query:"q" doc:"Keep changes whose id contains this text."`
	Paging
}

// ChangeRequest selects one change between two revisions.
type ChangeRequest struct {
	Between
	Change string `query:"change" required:"true" doc:"The change's id."`
}

// ChangeLogRequest selects the changes of each revision of a window, newest first.
type ChangeLogRequest struct {
	Window
	Verdicts []string `query:"verdict,explode" enum:"compatible,unknown,breaking" doc:"Keep only these verdicts."`
	Search   string   `query:"q" doc:"Keep changes whose id contains this text."`
	Paging
}

// Cause is the input of an impact analysis: the changes between two revisions or, with WhatIf, hypothetical changes.
type Cause struct {
	Between
	Change string   `query:"change" doc:"Restrict the result to the change with this id."`
	WhatIf []string `query:"whatif,explode" doc:"Analyze a hypothetical change to these constructs at the revision to, instead of a comparison."`
}

// Selection filters a list of reached nodes.
type Selection struct {
	List   string `query:"list" enum:"constructs,scenarios,artifacts" doc:"Which list. Default: all three, in this order."`
	Search string `query:"q" doc:"Keep nodes whose id contains this text."`
	Paging
}

// OwedRequest selects the nodes that an impact reaches, nearest first.
type OwedRequest struct {
	Cause
	Selection
}

// ReasonsRequest selects the reasons why one node is reached.
type ReasonsRequest struct {
	Cause
	Node string `query:"node" required:"true" doc:"The construct, scenario or artifact."`
	Paging
}

// ImpactPictureRequest selects the graph view of an impact.
type ImpactPictureRequest struct {
	Cause
	Folding
}

// CumulativeRequest selects the nodes that any revision of a window reached, most frequent first.
type CumulativeRequest struct {
	Window
	Selection
}

// NodeRequest selects one construct, scenario or artifact.
type NodeRequest struct {
	AtRevision
	Node string `query:"node" required:"true" doc:"A node's id, such as 'type a.b.Money'. A name, or a suffix of one, is accepted if it matches exactly one node."`
}

// LinksRequest selects a node's direct dependencies and dependents.
type LinksRequest struct {
	NodeRequest
	Direction string `query:"direction" enum:"dependents,dependencies,both" doc:"The node's dependents, its dependencies, or both (the default)."`
	Paging
}

// TimelineRequest selects a node's history, newest first.
type TimelineRequest struct {
	Window
	Node   string `query:"node" required:"true" doc:"The construct, scenario or artifact."`
	Member string `query:"member" doc:"Keep only changes to this field, variant, outcome or other member."`
	Only   string `query:"only" enum:"changes,reached" doc:"Keep only the node's own changes, or only the revisions that reached it through a dependency."`
	Paths  bool   `query:"paths" doc:"Include the path of each entry that was reached through a dependency."`
	Paging
}

// HotSpotsRequest selects a ranking of nodes over a window.
type HotSpotsRequest struct {
	Window
	By string `query:"by" enum:"changes,reach,breaking,scenarios,artifacts" doc:"Constructs changed most (the default), reaching furthest or breaking most; scenarios or artifacts owed most often."`
	Paging
}

// Grouping selects whether constructs are grouped by component or by domain.
type Grouping struct {
	By string `query:"by" enum:"component,domain" doc:"Default: component."`
}

// CouplingRequest selects pairs of groups in which a change to one reached the other, most frequent first.
type CouplingRequest struct {
	Window
	Grouping
	Source string `query:"source" doc:"Keep only the changes of this component or domain."`
	Target string `query:"target" doc:"Keep only what reaches this component or domain."`
	Paging
}

// TrendsRequest selects one data point per revision, oldest first.
type TrendsRequest struct {
	Window
}

// OverviewRequest selects the graph view of a revision's domains and components.
type OverviewRequest struct {
	AtRevision
	Expand []string `query:"expand,explode" doc:"Domains and components to expand into their members."`
	Kinds  []string `query:"kind,explode" doc:"Keep only members of these kinds."`
	Folding
}

// MembersRequest selects the constructs of a domain or component.
type MembersRequest struct {
	NodeRequest
	Kinds []string `query:"kind,explode" doc:"Keep only these kinds."`
	Paging
}

// SearchRequest selects nodes by name, best match first.
type SearchRequest struct {
	AtRevision
	Text  string   `query:"q" doc:"Terms that the id must contain, ignoring case."`
	Kinds []string `query:"kind,explode" doc:"Keep only these kinds."`
	Paging
}

// NeighbourhoodRequest selects the graph view of the nodes within Depth hops of a node.
type NeighbourhoodRequest struct {
	NodeRequest
	Direction string   `query:"direction" enum:"dependents,dependencies,both" doc:"The node's dependents, its dependencies, or both (the default)."`
	Depth     int      `query:"depth" minimum:"0" maximum:"100" doc:"Hops from the node. Default: 1."`
	Kinds     []string `query:"kind,explode" doc:"Keep only these kinds, and the nodes on the paths to them."`
	Folding
}

// TraceRequest selects a shortest dependency path between two nodes.
type TraceRequest struct {
	AtRevision
	Source string `query:"source" required:"true" doc:"The node where the path starts."`
	Target string `query:"target" required:"true" doc:"The node where it ends."`
}

// CyclesRequest selects a revision's dependency cycles, largest first.
type CyclesRequest struct {
	AtRevision
	Paging
}

// CypherRequest selects the Cypher statement for a view.
type CypherRequest struct {
	Cause
	View      string   `query:"view" required:"true" enum:"impact,neighbourhood,trace,timeline,overview,hotspots" doc:"The view. The neighbourhood, trace and overview are of the revision to."`
	Node      string   `query:"node" doc:"The node of the neighbourhood or timeline view, or the source of the trace."`
	Target    string   `query:"target" doc:"As for the trace."`
	Direction string   `query:"direction" enum:"dependents,dependencies,both" doc:"As for the neighbourhood view."`
	Depth     int      `query:"depth" minimum:"0" maximum:"100" doc:"As for the neighbourhood view."`
	Kinds     []string `query:"kind,explode" doc:"As for the neighbourhood view and the overview."`
	Expand    []string `query:"expand,explode" doc:"As for the overview."`
	Last      int      `query:"last" minimum:"0" doc:"As for the timeline and the hot spots."`
	Only      string   `query:"only" enum:"changes,reached" doc:"As for the timeline."`
	By        string   `query:"by" enum:"changes,reach,breaking,scenarios,artifacts" doc:"As for the hot spots."`
}
