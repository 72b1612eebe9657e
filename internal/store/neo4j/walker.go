package neo4j

import (
	"context"
	"strings"

	"ripple/internal/graph"
	"ripple/internal/store"
)

// walker implements graph.Walker. No statement returns paths: Neo4j would enumerate them all.
type walker struct {
	store         *Store
	head          store.Head
	before, after store.Seq
}

// Walker implements store.GraphStore.
func (s *Store) Walker(h store.Head, before, after store.Seq) graph.Walker {
	return walker{s, h, before, after}
}

// FormatReach implements store.GraphStore.
func (*Store) FormatReach(walk graph.Walk) string {
	switch walk {
	case graph.ArtifactWalk:
		return loadCypher("reach_artifacts") + "RETURN artifacts, artifactsThroughSets"
	case graph.ExerciseWalk:
		// A pruning walk cannot take its relationship types as a parameter.
		return strings.Replace(loadCypher("reach_scenarios"), "RIPPLE_DEPENDS_ON|RIPPLE_ALSO_DEPENDS_ON", formatTypeName(graph.Exercises), 1) +
			"RETURN constructs, scenarios"
	case graph.ScenarioWalk:
		return loadCypher("reach_scenarios", "reach_sets") + "RETURN constructs, scenarios, scenariosThroughSets"
	default:
		return loadCypher("reach_scenarios", "reach_sets", "reach_artifacts") +
			"RETURN constructs, scenarios, scenariosThroughSets, artifacts, artifactsThroughSets"
	}
}

func (w walker) Reach(ctx context.Context, walk graph.Walk, origins []graph.ID) (reached graph.Reached, err error) {
	if len(origins) == 0 {
		return reached, nil
	}
	lists := []*[]graph.Hit{&reached.Constructs, &reached.Scenarios, &reached.SetScenarios, &reached.Artifacts, &reached.SetArtifacts}
	if walk == graph.ArtifactWalk {
		lists = lists[3:]
	}
	columns, err := w.queryRow(ctx, w.store.FormatReach(walk), params{"origins": encodeIDs(origins)})
	for i, column := range columns {
		*lists[i] = decodeHits(column)
	}
	return reached, err
}

func (w walker) Cone(ctx context.Context, origins []graph.ID, types graph.Types) ([]graph.Link, error) {
	return w.queryLinks(ctx, "cone", types, params{"origins": encodeIDs(origins)})
}

func (w walker) Edges(ctx context.Context, filter graph.Filter) ([]graph.Link, error) {
	if len(filter.From) == 0 && len(filter.To) == 0 {
		return w.queryLinks(ctx, "edges_all", filter.Types, params{})
	}
	return w.queryLinks(ctx, "edges_around", filter.Types, params{"from": encodeIDs(filter.From), "to": encodeIDs(filter.To)})
}

// queryLinks completes a statement that matches (dependent)-[r]->(dependency), and runs it.
func (w walker) queryLinks(ctx context.Context, statement string, types graph.Types, lists params) ([]graph.Link, error) {
	all, readAfter := []string{}, []string{}
	for _, t := range types.List() {
		if all = append(all, formatTypeName(t)); t.ReadFrom()&graph.After != 0 {
			readAfter = append(readAfter, formatTypeName(t))
		}
	}
	lists["types"], lists["typesAfter"] = all, readAfter
	columns, err := w.queryRow(ctx, formatLinksStatement(statement), lists)
	if err != nil {
		return nil, err
	}
	from, to, codes, revisions := castValue[row](columns[0]), castValue[row](columns[1]), castValue[row](columns[2]), castValue[row](columns[3])
	links := make([]graph.Link, len(from))
	for i := range links {
		code := castValue[int64](codes[i])
		links[i] = graph.Link{In: graph.Revisions(castValue[int64](revisions[i])), Edge: graph.Edge{
			From: graph.ID(castValue[int64](from[i])), To: graph.ID(castValue[int64](to[i])),
			Type: graph.Type(code >> relationBits), Relation: graph.Relation(code),
		}}
	}
	return links, nil
}

// formatLinksStatement completes the named statement. Its aggregation is in a subquery, as runQueryAt requires.
func formatLinksStatement(name string) string {
	return "CALL () {\n" + loadCypher(name, "links") + "}\nRETURN dependents, dependencies, codes, revisions"
}

// queryRow runs a statement that returns one row. Its list parameters are passed in a map, because Neo4j plans
// a statement again for each order of magnitude of a list parameter's length, which takes longer than most reads.
func (w walker) queryRow(ctx context.Context, statement string, lists params) (row, error) {
	parameters := params{"before": int64(w.before), "after": int64(w.after), "lists": lists}
	rows, err := w.store.runQueryAt(ctx, w.head, statement, parameters)
	if err != nil {
		return nil, err
	}
	return rows[0], nil
}

func decodeHits(column any) []graph.Hit {
	ids, distances := castValue[row](castValue[row](column)[0]), castValue[row](castValue[row](column)[1])
	found := make([]graph.Hit, len(ids))
	for i := range found {
		found[i] = graph.Hit{ID: graph.ID(castValue[int64](ids[i])), Distance: int32(castValue[int64](distances[i]))}
	}
	return found
}

func encodeIDs(ids []graph.ID) []int64 {
	converted := make([]int64, len(ids))
	for i, id := range ids {
		converted[i] = int64(id)
	}
	return converted
}

const relationBits = 8

// encodeEdgeKind packs an edge's type and relation into one number, which is cheaper to transfer than their names.
func encodeEdgeKind(edge graph.Edge) int64 {
	return int64(edge.Type)<<relationBits | int64(edge.Relation)
}

func formatTypeName(t graph.Type) string { return "RIPPLE_" + t.String() }
