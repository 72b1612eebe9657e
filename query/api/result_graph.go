package api

// Picture is a graph view: a graph reduced to a displayable size.
type Picture struct {
	Nodes []PictureNode `json:"nodes"`
	Edges []PictureEdge `json:"edges"`
	Total int           `json:"total" doc:"The number of nodes in the result, visible or collapsed."`
	Whole string        `json:"whole,omitempty" doc:"Why everything is owed, if the impact result is whole."`
}

// PictureNode is a visible node, or a collapsed node that represents several.
type PictureNode struct {
	Node
	Depth  int    `json:"depth" doc:"Hops from an origin. Negative for the origin's dependencies."`
	Origin bool   `json:"origin,omitempty" doc:"True for a root of the view."`
	Mark   string `json:"mark,omitempty" enum:"added,removed,changed"`
	Group  string `json:"group,omitempty" doc:"In an overview, the id of the expanded domain or component that contains it."`
	Count  int    `json:"count,omitempty" doc:"The number of nodes in a collapsed node, or of members of a domain or component."`
	Holds  string `json:"holds,omitempty" doc:"What a collapsed node contains: constructs, scenarios, artifacts, domains or components."`
}

// PictureEdge is an edge of a graph view. A change propagates from the dependency to the dependent.
type PictureEdge struct {
	Dependent  string `json:"dependent"`
	Dependency string `json:"dependency"`
	Relation   string `json:"relation,omitempty" doc:"Absent on an edge that represents several edges with different relations."`
	Phrase     string `json:"phrase,omitempty"`
	Mark       string `json:"mark,omitempty" enum:"added,removed"`
	Count      int    `json:"count" doc:"The number of edges that it represents."`
}

// Trace is a shortest dependency path between two nodes.
type Trace struct {
	Found    bool    `json:"found"`
	Reversed bool    `json:"reversed" doc:"True if the source depends on the target, false if the target depends on the source."`
	Hops     []Hop   `json:"hops" doc:"From the dependency to the dependent."`
	Picture  Picture `json:"picture"`
}

// DependencyCycle is a set of constructs that all depend on one another.
type DependencyCycle struct {
	Members []Node `json:"members"`
	Hops    []Hop  `json:"hops" doc:"One shortest cycle through the first member."`
}

// Legend lists the tokens that other results use.
type Legend struct {
	RuleSets  []string         `json:"rule_sets"`
	NodeKinds []string         `json:"node_kinds"`
	Relations []LegendRelation `json:"relations"`
	Changes   []LegendChange   `json:"changes"`
}

// LegendRelation is one kind of edge.
type LegendRelation struct {
	Relation string `json:"relation"`
	Phrase   string `json:"phrase"`
}

// LegendChange is one kind of change.
type LegendChange struct {
	Category string `json:"category"`
	Kind     string `json:"kind"`
	Since    string `json:"since" doc:"The first rule set that has it."`
	Answers  string `json:"answers" doc:"The initials of ESS's verdicts for callers, readers and history, or what they depend on."`
	Rule     string `json:"rule" doc:"The strict rule that classifies it unless a narrower one applies."`
	Because  string `json:"because" doc:"That rule, in a sentence."`
}

// CypherView is a query for Neo4j Browser.
type CypherView struct {
	Text string `json:"text" doc:"A :param line and the query, ready to paste."`
}
