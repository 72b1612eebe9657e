package reader

import (
	"cmp"
	"context"
	"slices"

	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/graphview"
	"ripple/internal/history"
	"ripple/internal/store"
	"ripple/query/api"
)

// structure is the constructs of one revision, with their groups and the dependencies among them.
// A group is a domain or a component.
type structure struct {
	nodes []graph.Node // by ID
	links []graph.Link
	// constructs is in node order.
	constructs []graph.ID
	// These map a construct's ID to its declaration, domain and component, or to noGroup.
	owners, domains, components []graph.ID
}

const noGroup = ^graph.ID(0)

func loadStructure(ctx context.Context, s *Snapshot, seq store.Seq) (*structure, error) {
	return s.reader.structures.getOrCompute(ctx, revisionKey{s.ReplicaID(), seq}, func() (*structure, error) {
		links, err := s.Walker(seq, seq).Edges(ctx, graph.Filter{Types: graph.Dependencies})
		if err != nil {
			return nil, err
		}
		catalog, presence, groups := s.getCatalog(), s.Presence(seq, seq), history.GroupsOf(s.Index(), links)
		findGroup := func(id graph.ID, kind model.Kind) graph.ID {
			if group, found := groups.Of(id, kind); found {
				return group
			}
			return noGroup
		}
		nodeCount := len(catalog.nodes)
		result := &structure{
			nodes: catalog.nodes, links: links,
			owners: make([]graph.ID, nodeCount), domains: make([]graph.ID, nodeCount), components: make([]graph.ID, nodeCount),
		}
		for _, id := range catalog.sortedIDs {
			if node := catalog.nodes[id]; node.Class == graph.Construct && presence.Of(id) != 0 {
				result.constructs = append(result.constructs, id)
				result.owners[id] = findGroup(id, node.Ref.Owner().Kind)
				result.domains[id], result.components[id] = findGroup(id, model.KindDomain), findGroup(id, model.KindComponent)
			}
		}
		return result, nil
	})
}

func (s *structure) isGroup(id graph.ID) bool { return s.domains[id] == id || s.components[id] == id }

// isMember reports whether a construct is listed as a member. Outcomes and transitions are listed
// only if kinds includes their kind.
func (s *structure) isMember(id graph.ID, kinds []string) bool {
	if len(kinds) > 0 {
		return slices.Contains(kinds, s.nodes[id].Kind())
	}
	return s.owners[id] == id && !s.isGroup(id)
}

// requireGroup returns an ErrBadRequest unless node is a domain or a component.
func requireGroup(node graph.Node) error {
	if node.Ref.Kind != model.KindDomain && node.Ref.Kind != model.KindComponent {
		return newBadRequestError("%s has no members: use a domain or a component", node)
	}
	return nil
}

// ListMembers returns the constructs of a domain, or of the domains that a component owns, in node order.
func ListMembers(ctx context.Context, s *Snapshot, cursor Cursor, request api.MembersRequest) (page api.Page[api.Node], err error) {
	if _, err := parseKindFilter(request.Kinds); err != nil {
		return page, err
	}
	group, err := resolveNodeVersion(ctx, s, cursor, request.NodeRequest)
	if err := cmp.Or(err, requireGroup(group.node)); err != nil {
		return page, err
	}
	structure, err := loadStructure(ctx, s, group.seq)
	if err != nil {
		return page, err
	}
	members := slices.DeleteFunc(slices.Clone(structure.constructs), func(id graph.ID) bool {
		return id == group.id || structure.domains[id] != group.id && structure.components[id] != group.id || !structure.isMember(id, request.Kinds)
	})
	return buildPage(ctx, cursor.pinRevisions(revisionPair{to: group.requested}), members, group.view.describeNode)
}

// BuildOverview returns the graph view of a revision's groups, with the number of dependencies
// between them. An expanded group is shown with its members.
func BuildOverview(ctx context.Context, s *Snapshot, request api.OverviewRequest) (view api.Picture, err error) {
	o, seq, err := loadOverview(ctx, s, request)
	if err != nil {
		return view, err
	}
	forest := o.buildForest()
	if err := pinFocus(ctx, s.withoutSuites(), seq, forest, request.Focus); err != nil {
		return view, err
	}
	return describeView(o.buildView(forest, request.Folding)), nil
}

// loadOverview returns the overview that request selects, and its revision.
func loadOverview(ctx context.Context, s *Snapshot, request api.OverviewRequest) (o overview, seq store.Seq, err error) {
	if _, err := parseKindFilter(request.Kinds); err != nil {
		return o, 0, err
	}
	if seq, err = s.newResolver(Cursor{}).resolveCompiled(request.Revision); err != nil {
		return o, 0, err
	}
	o = overview{kinds: request.Kinds, expanded: map[graph.ID]bool{}}
	if o.structure, err = loadStructure(ctx, s, seq); err != nil {
		return o, 0, err
	}
	for _, name := range request.Expand {
		group, err := resolveNode(ctx, s, name, seq)
		if err := cmp.Or(err, requireGroup(group)); err != nil {
			return o, 0, err
		}
		id, _ := s.Index().Lookup(group)
		o.expanded[id] = true
	}
	o.representatives = make([]graph.ID, len(o.nodes))
	for _, id := range o.constructs {
		o.representatives[id] = o.findRepresentative(id)
	}
	return o, seq, nil
}

// overview is a structure in which some groups are expanded.
type overview struct {
	*structure
	kinds    []string
	expanded map[graph.ID]bool
	// representatives maps a construct's ID to the result of findRepresentative.
	representatives []graph.ID
}

// findExpandedGroup returns the expanded group that contains a construct, or noGroup.
func (o *overview) findExpandedGroup(id graph.ID) graph.ID {
	for _, group := range []graph.ID{o.domains[id], o.components[id]} {
		if o.expanded[group] && !o.isGroup(id) {
			return group
		}
	}
	return noGroup
}

// findRepresentative returns the node that represents a construct in the view: itself, its declaration or its domain.
func (o *overview) findRepresentative(id graph.ID) graph.ID {
	if o.isGroup(id) || o.domains[id] == noGroup {
		return o.owners[id]
	}
	for _, candidate := range []graph.ID{id, o.owners[id]} {
		if o.findExpandedGroup(id) != noGroup && o.isMember(candidate, o.kinds) {
			return candidate
		}
	}
	return o.domains[id]
}

// leadingKinds are the kinds that an expanded group lists before all others, in ascending priority.
var leadingKinds = []model.Kind{model.KindCommand, model.KindEntity}

// buildForest orders the representatives by level. Groups then come by descending degree, and members
// by kind and name, which no other change can reorder. A component is a child of the first domain that it owns.
func (o *overview) buildForest() *graphview.Forest {
	degrees := make([]int, len(o.nodes))
	for _, link := range o.links {
		if from, to := o.representatives[link.From], o.representatives[link.To]; from != to {
			degrees[from]++
			degrees[to]++
		}
	}
	ids := slices.DeleteFunc(slices.Clone(o.constructs), func(id graph.ID) bool { return o.representatives[id] != id })
	slices.SortStableFunc(ids, func(a, b graph.ID) int {
		if o.isGroup(a) || o.isGroup(b) {
			return cmp.Or(o.getLevel(a)-o.getLevel(b), degrees[b]-degrees[a])
		}
		return slices.Index(leadingKinds, o.nodes[b].Ref.Kind) - slices.Index(leadingKinds, o.nodes[a].Ref.Kind)
	})
	forest := graphview.NewForest(func(id graph.ID) graph.Node { return o.nodes[id] })
	firstDomains := map[graph.ID]graph.ID{} // by component
	for _, id := range ids {
		if _, found := firstDomains[o.components[id]]; !found && o.domains[id] == id {
			firstDomains[o.components[id]] = id
		}
		entry := graphview.Entry{ID: id, Depth: min(o.getLevel(id), 1)}
		column := graphview.Column{Name: o.nodes[id].Kind() + "s", Contents: o.nodes[id].Kind() + "s"}
		if group := o.findExpandedGroup(id); group != noGroup {
			forest.AddRoot(entry, graphview.Column{Name: o.nodes[group].String(), Contents: graphview.ConstructContents, Group: o.nodes[group].String()})
		} else if domain, found := firstDomains[id]; found {
			forest.AddChild(entry, domain, column)
		} else {
			forest.AddRoot(entry, column)
		}
		if o.expanded[id] {
			forest.Pin(id)
		}
	}
	return forest
}

// getLevel returns 0 for a domain, 1 for a component and 2 for any other construct.
func (o *overview) getLevel(id graph.ID) int {
	switch id {
	case o.domains[id]:
		return 0
	case o.components[id]:
		return 1
	}
	return 2
}

// buildView selects the visible nodes of forest, and adds member counts and aggregated edges.
func (o *overview) buildView(forest *graphview.Forest, options api.Folding) graphview.View {
	selectNodes := forest.SelectGroupsFirst
	if options.Size == noCollapsing.Size {
		selectNodes = forest.Select // SelectGroupsFirst collapses a large group at any size
	}
	builder := selectNodes(options.Size, options.Open)
	memberCounts := map[graph.ID]int{}
	for _, id := range o.constructs {
		if o.isMember(id, o.kinds) && !o.isGroup(id) {
			memberCounts[o.domains[id]]++
			memberCounts[o.components[id]]++
		}
	}
	for i, node := range builder.Nodes {
		if node.Type == graphview.Single {
			builder.Nodes[i].Count = memberCounts[node.ID]
		}
	}
	for _, link := range o.links {
		// A member is displayed inside its domain, so no edge joins the two, even if the domain represents a hidden member.
		from, to := o.representatives[link.From], o.representatives[link.To]
		joinsOwnDomain := o.domains[from] == o.domains[to] && o.domains[from] != noGroup && (o.isGroup(from) || o.isGroup(to))
		if link.Relation != graph.DeclaredIn && !joinsOwnDomain {
			builder.AddLink(from, to, link)
		}
	}
	return builder.View
}
