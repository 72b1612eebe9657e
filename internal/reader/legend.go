package reader

import (
	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/query/api"
)

// BuildLegend returns the tokens that results use: rule sets, node kinds, relations, and change kinds with their rules.
func BuildLegend() api.Legend {
	legend := api.Legend{NodeKinds: listNodeKinds()}
	for _, rules := range delta.AllRules() {
		legend.RuleSets = append(legend.RuleSets, rules.String())
	}
	var edges []graph.Edge
	for relation := graph.DeclaredIn; relation <= graph.SharesRows; relation++ {
		edges = append(edges, graph.Edge{Type: graph.DependsOn, Relation: relation})
	}
	for _, edgeType := range (graph.Structural&^graph.Dependencies&^graph.SetEdges | graph.TypesOf(graph.Sends, graph.AffectedBy)).List() {
		edges = append(edges, graph.Edge{Type: edgeType})
	}
	for _, edge := range edges {
		legend.Relations = append(legend.Relations, api.LegendRelation{Relation: edge.Token(), Phrase: edge.Phrase()})
	}
	for _, kind := range delta.Kinds() {
		row := api.LegendChange{Category: kind.Category.String(), Kind: kind.Name, Since: kind.Rules().String(), Answers: kind.VerdictsText()}
		if len(kind.Strict) > 0 {
			rule := kind.Strict[len(kind.Strict)-1].Row()
			row.Rule, row.Because = rule.Name, rule.Reason
		}
		legend.Changes = append(legend.Changes, row)
	}
	return legend
}

// listNodeKinds returns the construct kinds, followed by the names of the other node classes.
func listNodeKinds() []string {
	var kinds []string
	for kind := model.KindDomain; kind <= model.KindComponent; kind++ {
		kinds = append(kinds, kind.String())
	}
	return append(kinds, graph.Scenario.String(), graph.Artifact.String(), graph.Set.String())
}
