package analysis

import (
	"slices"

	"ripple/internal/ess/artifact"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
)

// graphBuilder collects the nodes and edges of declarations and scenarios of one revision.
type graphBuilder struct {
	rules      *graph.Rules
	index      *graph.Index
	sets       []model.Set
	wholeModel graph.ID
	nodes      []graph.ID
	edges      []graph.Edge
}

func newGraphBuilder(m *model.Model, index *graph.Index) *graphBuilder {
	return &graphBuilder{rules: graph.NewRules(m), index: index, sets: model.Sets(), wholeModel: index.Intern(graph.WholeModel)}
}

func (p *graphBuilder) addNode(node graph.Node) graph.ID {
	id := p.index.Intern(node)
	p.nodes = append(p.nodes, id)
	return id
}

func (p *graphBuilder) addEdge(from graph.ID, kind graph.Type, to graph.Node) {
	p.appendEdge(graph.Edge{From: from, To: p.index.Intern(to), Type: kind})
}

func (p *graphBuilder) appendEdge(edge graph.Edge) {
	if len(p.edges) == cap(p.edges) {
		p.edges = slices.Grow(p.edges, len(p.edges)) // append grows a large slice by only a quarter
	}
	p.edges = append(p.edges, edge)
}

func (p *graphBuilder) addSourceEdges(from graph.ID, kind graph.Type, refs []model.Ref, sets []model.Set) {
	for _, ref := range refs {
		p.addEdge(from, kind, graph.ConstructNode(ref))
	}
	for _, set := range sets {
		p.addEdge(from, kind, graph.SetNode(set))
	}
}

// addFixedNodes adds the shared sets and artifacts that every revision has.
func (p *graphBuilder) addFixedNodes() {
	p.addNode(graph.WholeModel)
	for _, set := range p.sets {
		p.addNode(graph.SetNode(set))
	}
	p.addArtifacts(artifact.ListFixed())
}

// addDeclaration adds the constructs, edges and artifacts of decl, which may be nil.
func (p *graphBuilder) addDeclaration(decl *model.Decl) {
	if decl == nil {
		return
	}
	self := p.addNode(graph.ConstructNode(decl.Ref))
	for _, ref := range graph.Constructs(decl)[1:] {
		p.addNode(graph.ConstructNode(ref))
	}
	from, fromRef := self, decl.Ref
	for _, reference := range p.rules.ListReferences(decl) {
		if reference.From != fromRef {
			from, fromRef = p.index.Intern(graph.ConstructNode(reference.From)), reference.From
		}
		p.appendEdge(graph.Edge{From: from, To: p.index.Intern(graph.ConstructNode(reference.To)), Type: reference.Type, Relation: reference.Relation})
	}
	p.appendEdge(graph.Edge{From: p.wholeModel, To: self, Type: graph.Includes})
	for _, set := range p.sets {
		if set.Contains(decl) {
			p.appendEdge(graph.Edge{From: p.index.Intern(graph.SetNode(set)), To: self, Type: graph.MembershipType(set)})
		}
	}
	p.addArtifacts(artifact.ListForDecl(decl))
}

func (p *graphBuilder) addArtifacts(artifacts []artifact.Artifact) {
	for _, a := range artifacts {
		id := p.addNode(graph.ArtifactNode(a.ID))
		if a.Whole {
			p.addEdge(id, graph.GeneratedFrom, graph.WholeModel)
		}
		p.addSourceEdges(id, graph.GeneratedFrom, a.Seeds, a.Sets)
	}
}

func (p *graphBuilder) addScenario(s *scenario.Scenario) {
	id := p.addNode(graph.NamedNode(graph.Scenario, s.ID))
	p.addSourceEdges(id, graph.Checks, s.Sources, s.Sets)
	p.addSourceEdges(id, graph.ArrangedBy, s.Arrangers, nil)
	p.addSetEdges(id, graph.Uses, s.Uses)
}

// addChangedSets adds those of sets that other lacks or defines differently, in name order.
func (p *graphBuilder) addChangedSets(sets, other scenario.DependencySets) {
	var names []string
	for name, set := range sets {
		if otherSet := other[name]; otherSet != set && (otherSet == nil || !set.Equal(otherSet)) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		id, set := p.addNode(graph.NamedNode(graph.Set, name)), sets[name]
		p.addSourceEdges(id, graph.Groups, set.Sources, nil)
		p.addSourceEdges(id, graph.ArrangedBy, set.Arrangers, nil)
		p.addSetEdges(id, graph.Groups, set.Uses)
	}
}

func (p *graphBuilder) addSetEdges(from graph.ID, kind graph.Type, setNames []string) {
	for _, name := range setNames {
		p.addEdge(from, kind, graph.NamedNode(graph.Set, name))
	}
}
