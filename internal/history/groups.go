package history

import (
	"context"
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"ripple/internal/ess/model"
	"ripple/internal/graph"
)

// Groups maps a construct to its domain and its component.
//
// An outcome belongs to its command, a transition to its entity and a binding to the command
// that it invokes. A domain belongs to the component that owns it.
type Groups struct {
	nodes []graph.Node
	// parents maps each construct to the edge to its parent.
	parents map[graph.ID]graph.Link
}

// GroupsOf reads the groups from the edges among a revision's constructs.
func GroupsOf(index *graph.Index, links []graph.Link) *Groups {
	g := &Groups{nodes: index.Nodes(), parents: map[graph.ID]graph.Link{}}
	g.add(links)
	return g
}

// LoadGroups reads only the edges that the groups of some constructs need.
func LoadGroups(ctx context.Context, index *graph.Index, walker graph.Walker, constructs []graph.ID) (*Groups, error) {
	g := GroupsOf(index, nil)
	requested := map[graph.ID]bool{}
	for {
		filter := graph.Filter{Types: graph.TypesOf(graph.DependsOn)}
		for _, id := range constructs {
			switch kind := g.nodes[id].Ref.Kind; {
			case requested[id] || kind == model.KindComponent:
			case kind == model.KindDomain:
				filter.To = append(filter.To, id)
			default:
				filter.From = append(filter.From, id)
			}
			requested[id] = true
		}
		if len(filter.From)+len(filter.To) == 0 {
			return g, nil
		}
		links, err := walker.Edges(ctx, filter)
		if err != nil {
			return nil, err
		}
		g.add(slices.DeleteFunc(links, func(link graph.Link) bool { return !requested[findMemberEnd(link)] }))
		constructs = nil
		for link := range maps.Values(g.parents) {
			constructs = append(constructs, findParentEnd(link))
		}
	}
}

// findMemberEnd returns the member's end of a membership edge. Only an `owns` edge points at the member.
func findMemberEnd(link graph.Link) graph.ID {
	if link.Relation == graph.Owns {
		return link.To
	}
	return link.From
}

func findParentEnd(link graph.Link) graph.ID { return link.From + link.To - findMemberEnd(link) }

func (g *Groups) add(links []graph.Link) {
	for _, link := range links {
		switch link.Relation {
		case graph.DeclaredIn, graph.BranchOf, graph.Moves, graph.Invokes, graph.Owns:
			if known, exists := g.parents[findMemberEnd(link)]; link.Type == graph.DependsOn && (!exists || g.isPreferred(link, known)) {
				g.parents[findMemberEnd(link)] = link
			}
		default:
		}
	}
}

// isPreferred reports whether link replaces other as a parent edge: the after revision's wins, then node order.
func (g *Groups) isPreferred(link, other graph.Link) bool {
	if isCurrent := link.In & graph.After; isCurrent != other.In&graph.After {
		return isCurrent != 0
	}
	return g.nodes[findParentEnd(link)].Compare(g.nodes[findParentEnd(other)]) < 0
}

// Of returns the construct's domain or component, which may be the construct itself.
func (g *Groups) Of(id graph.ID, kind model.Kind) (graph.ID, bool) {
	for g.nodes[id].Ref.Kind != kind {
		link, belongs := g.parents[id]
		if !belongs {
			return 0, false
		}
		id = findParentEnd(link)
	}
	return id, true
}

// Couplings returns the pairs of different domains and of different components that causes join.
func (g *Groups) Couplings(causes []Cause) []Pair {
	var pairs []Pair
	seen := map[Pair]bool{}
	// Under ESS's selection, the changes of one construct share their bitmap.
	walked := map[*roaring.Bitmap]bool{}
	for _, cause := range causes {
		if cause.Origin == nil || walked[cause.Direct] {
			continue
		}
		walked[cause.Direct] = true
		for _, kind := range []model.Kind{model.KindDomain, model.KindComponent} {
			source, grouped := g.Of(*cause.Origin, kind)
			cause.Direct.Iterate(func(id uint32) bool {
				if grouped && g.nodes[id].Class == graph.Construct {
					if target, ok := g.Of(graph.ID(id), kind); ok && target != source && !seen[Pair{source, target}] {
						seen[Pair{source, target}] = true
						pairs = append(pairs, Pair{source, target})
					}
				}
				return grouped
			})
		}
	}
	return pairs
}
