package reader

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ripple/internal/base/sliceutil"
	"ripple/internal/graph"
	"ripple/internal/impact"
	"ripple/internal/store"
	"ripple/query/api"
)

// wholeBranch returns the nodes with a label that the before revision has, without distances.
const wholeBranch = `// The result is whole.
MATCH (node:%s {generation: $generation}) WHERE size([flip IN node.flips WHERE flip <= $before]) %% 2 = 1
RETURN [collect(node.id), []] AS reached, 0 AS extraHops`

// impactQueryBuilder collects the subqueries of an impact, each of which returns ids and distances.
type impactQueryBuilder struct {
	snapshot   *Snapshot
	branches   []string
	parameters cypherParameters
	// traversed contains the nodes that branches return.
	traversed map[api.Node]bool
}

// buildImpactQuery returns the traversals that Ripple runs for an impact, extended to return the nodes of ListOwed.
func buildImpactQuery(ctx context.Context, s *Snapshot, request api.CypherRequest) (query cypherQuery, err error) {
	result, _, err := resolveImpact(ctx, s, Cursor{}, request.Cause)
	if err != nil {
		return query, err
	}
	owed, err := ListOwed(ctx, s, Cursor{}, api.OwedRequest{Cause: request.Cause})
	if err != nil {
		return query, err
	}
	b := impactQueryBuilder{snapshot: s, traversed: map[api.Node]bool{}, parameters: cypherParameters{"before": result.pair.from, "after": result.pair.to}}
	if err := b.addTraversals(ctx, s.getGraph(result.pair), result.Causes); err != nil {
		return query, err
	}
	if result.Scenarios.Whole != nil && result.Suite == nil {
		b.addWholeClass(graph.Scenario, "RippleScenario", result.pair.from)
	}
	if result.Artifacts.Whole != nil {
		b.addWholeClass(graph.Artifact, "RippleArtifact", result.pair.from)
	}
	if query, err = newViewQuery("impact", b.parameters); err != nil {
		return query, err
	}
	query.Text = "CALL () {\n" + strings.Join(b.branches, "\nUNION ALL\n") + "\n}\n" + query.Text
	return reconcileQuery(query, "distance", b.traversed, sliceutil.Map(owed.Items, func(item api.OwedItem) viewNode {
		return viewNode{item.Node, cmp.Or(item.Label, "owed")}
	}))
}

func (b *impactQueryBuilder) addNode(id graph.ID) {
	b.traversed[b.snapshot.withoutSuites().describeNode(id)] = true
}

// addTraversals runs the traversals of causes, and adds the statements that they ran.
func (b *impactQueryBuilder) addTraversals(ctx context.Context, g impact.Graph, causes []impact.Cause) error {
	traversals, err := g.ListTraversals(causes)
	if err != nil {
		return err
	}
	// The changed declarations count as reached, also where no traversal to constructs starts at them.
	b.branches = append(b.branches, "RETURN [$origins, [id IN $origins | 0]] AS reached, 0 AS extraHops")
	for _, id := range traversals[0].Origins {
		b.addNode(id)
	}
	for i, traversal := range traversals {
		originsName := "origins"
		if i > 0 {
			originsName += strconv.Itoa(i + 1)
		}
		if b.parameters[originsName] = traversal.Origins; len(traversal.Origins) == 0 {
			continue
		}
		reached, err := g.Walker.Reach(ctx, traversal.Walk, traversal.Origins)
		if err != nil {
			return err
		}
		for _, hit := range slices.Concat(reached.Constructs, reached.Scenarios, reached.SetScenarios, reached.Artifacts, reached.SetArtifacts) {
			b.addNode(hit.ID)
		}
		text := strings.ReplaceAll(b.snapshot.reader.store.(store.GraphStore).FormatReach(traversal.Walk), "$lists.origins", "$"+originsName)
		columns := text[strings.LastIndex(text, "RETURN ")+len("RETURN "):]
		b.branches = append(b.branches, fmt.Sprintf("CALL () {\n%s\n}\nUNWIND [%s] AS reached\nRETURN reached, %d AS extraHops", text, columns, traversal.Offset))
	}
	return nil
}

// addWholeClass adds every node of class, whose Neo4j label is label, in the revision before.
func (b *impactQueryBuilder) addWholeClass(class graph.Class, label string, before store.Seq) {
	b.branches = append(b.branches, fmt.Sprintf(wholeBranch, label))
	for id, node := range b.snapshot.Index().Nodes() {
		if node.Class == class && b.snapshot.HasNode(before, graph.ID(id)) {
			b.addNode(graph.ID(id))
		}
	}
}
