package storetest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/store"
)

// History is the revisions of a synthetic graph, both as batches and in memory.
type History struct {
	Batches []store.Batch
	graph   graph.Graph
	nodes   []store.NumberedNode
	byClass [graph.Set + 1][]graph.ID
	edges   map[graph.Edge]bool
	absent  map[graph.ID]bool
}

func newHistory() *History {
	return &History{edges: map[graph.Edge]bool{}, absent: map[graph.ID]bool{}}
}

// RandomHistory generates a graph with cycles and edges of every type, which are added, removed and added again.
// Histories with the same seed are equal up to revision fork, and then differ by variant.
func RandomHistory(seed uint64, revisions, fork int, variant uint64) *History {
	h, random := newHistory(), rand.New(rand.NewPCG(seed, 0))
	var everAdded []graph.Edge
	for n := range revisions {
		if n == fork {
			random = rand.New(rand.NewPCG(seed, variant))
		}
		b := h.appendRevision()
		for _, class := range []graph.Class{graph.Construct, graph.Construct, graph.Construct, graph.Scenario, graph.Artifact, graph.Set} {
			h.addNode(b, class)
		}
		if old := graph.ID(random.IntN(len(h.nodes))); old < b.Nodes[0].ID {
			toggleMember(h.absent, old, &b.Graph.RemovedNodes, &b.Graph.AddedNodes)
		}
		flipped := map[graph.Edge]bool{}
		for i := range 30 {
			if i < 15 {
				everAdded = append(everAdded, h.generateEdge(random))
				flipped[everAdded[len(everAdded)-1]] = true
			} else {
				flipped[everAdded[random.IntN(len(everAdded))]] = true
			}
		}
		for _, edge := range slices.SortedFunc(maps.Keys(flipped), graph.Edge.Compare) {
			toggleMember(h.edges, edge, &b.Graph.AddedEdges, &b.Graph.RemovedEdges)
		}
		b.Blobs = []store.Blob{newBlob(fmt.Sprint(n))}
		h.graph.Apply(b.Revision.Seq, b.Graph)
	}
	return h
}

func toggleMember[T comparable](set map[T]bool, member T, added, removed *[]T) {
	if set[member] = !set[member]; set[member] {
		*added = append(*added, member)
	} else {
		*removed = append(*removed, member)
	}
}

func (h *History) appendRevision() *store.Batch {
	h.Batches = append(h.Batches, newRevisionBatch(store.Seq(len(h.Batches)+1), ""))
	return &h.Batches[len(h.Batches)-1]
}

func (h *History) addNode(b *store.Batch, class graph.Class) graph.ID {
	id := graph.ID(len(h.nodes))
	node := store.NumberedNode{ID: id, Node: graph.NamedNode(class, fmt.Sprint("n", id))}
	if class == graph.Construct {
		node.Ref.Kind = model.KindType
	}
	h.nodes, h.byClass[class] = append(h.nodes, node), append(h.byClass[class], id)
	b.Nodes, b.Graph.AddedNodes = append(b.Nodes, node), append(b.Graph.AddedNodes, id)
	return id
}

func (h *History) generateEdge(random *rand.Rand) graph.Edge {
	pick := func(classes ...graph.Class) graph.ID {
		ids := h.byClass[classes[random.IntN(len(classes))]]
		return ids[random.IntN(len(ids))]
	}
	types := graph.AllTypes.List()
	switch t := types[random.IntN(len(types))]; {
	case graph.Slices.Has(t) || t == graph.Exercises:
		return graph.Edge{From: pick(graph.Construct), To: pick(graph.Construct), Type: t, Relation: graph.Relation(1 + random.IntN(28))}
	case t == graph.Holds || t == graph.Includes:
		return graph.Edge{From: pick(graph.Set), To: pick(graph.Construct), Type: t}
	case t == graph.Uses:
		return graph.Edge{From: pick(graph.Scenario), To: pick(graph.Set), Type: t}
	case t == graph.Groups:
		return graph.Edge{From: pick(graph.Set), To: pick(graph.Construct, graph.Set), Type: t}
	case t == graph.ArrangedBy:
		return graph.Edge{From: pick(graph.Scenario, graph.Set), To: pick(graph.Construct), Type: t}
	case t == graph.GeneratedFrom:
		return graph.Edge{From: pick(graph.Artifact), To: pick(graph.Construct, graph.Set), Type: t}
	default:
		return graph.Edge{From: pick(graph.Scenario), To: pick(graph.Construct, graph.Set), Type: t}
	}
}

// generateLayers returns one revision in which each node depends on every node of the layer before.
func generateLayers(depth, width int) *History {
	h := newHistory()
	b := h.appendRevision()
	for i := range depth * width {
		id := h.addNode(b, graph.Construct)
		for below := (i/width - 1) * width; below >= 0 && below < i/width*width; below++ {
			b.Graph.AddedEdges = append(b.Graph.AddedEdges, graph.Edge{From: id, To: graph.ID(below), Relation: graph.FieldType})
		}
	}
	h.graph.Apply(1, b.Graph)
	return h
}

// Presence returns which nodes exist in each of two revisions.
func (h *History) Presence(before, after store.Seq) graph.Presence {
	return h.graph.Between(before, after).Presence()
}

// Compare runs every traversal from origins on s, and returns a diff from the in-memory results as an error.
func (h *History) Compare(ctx context.Context, s *store.Snapshot, before, after store.Seq, origins ...graph.ID) error {
	expected, err := runTraversals(ctx, h.graph.Between(before, after), origins)
	if err != nil {
		return err
	}
	actual, err := runTraversals(ctx, s.Walker(before, after), origins)
	if err != nil || slices.Equal(actual.format(), expected.format()) {
		return err
	}
	return fmt.Errorf("from %v between %d and %d (-memory +store):\n%s", origins, before, after, gocmp.Diff(expected, actual, cmpopts.EquateEmpty()))
}

type traversalResults struct {
	Reached           [graph.WalkCount]graph.Reached
	Cone, Around, All []graph.Link
}

// format returns a as text, which is much faster to compare than a deep structure with go-cmp.
func (a traversalResults) format() []byte { return fmt.Append(nil, a) }

func runTraversals(ctx context.Context, w graph.Walker, origins []graph.ID) (a traversalResults, err error) {
	for walk := range graph.WalkCount {
		r, err := w.Reach(ctx, walk, origins)
		if a.Reached[walk] = r; err != nil {
			return a, err
		}
		for _, hits := range [][]graph.Hit{r.Constructs, r.Scenarios, r.SetScenarios, r.Artifacts, r.SetArtifacts} {
			slices.SortFunc(hits, func(x, y graph.Hit) int { return cmp.Compare(x.ID, y.ID) })
		}
	}
	// The number of origins selects the types that the cone omits.
	omitted := []graph.Types{graph.TypesOf(graph.Holds), 0, graph.TypesOf(graph.Exercises), graph.SetEdges | graph.TypesOf(graph.Checks)}[len(origins)%4]
	if a.Cone, err = w.Cone(ctx, origins, graph.AllTypes&^omitted); err != nil {
		return a, err
	}
	around := graph.Filter{Types: graph.Dependencies | graph.TypesOf(graph.Checks), From: origins, To: origins[:len(origins)/2+1]}
	if a.Around, err = w.Edges(ctx, around); err != nil {
		return a, err
	}
	a.All, err = w.Edges(ctx, graph.Filter{Types: graph.AllTypes})
	a.Cone, a.Around, a.All = graph.MergeLinks(a.Cone), graph.MergeLinks(a.Around), graph.MergeLinks(a.All)
	return a, err
}
