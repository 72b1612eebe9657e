package neo4j

import (
	"cmp"
	"maps"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/graph"
	"ripple/internal/store"
)

// bulkWrite is a statement that writes rowCount rows.
type bulkWrite struct {
	statement string
	rowCount  int
	// buildParameters returns the parameters that write the rows in the range [start, end).
	buildParameters func(start, end int) params
}

// newBulkWrite returns the write of a statement that unwinds $rows.
func newBulkWrite(statement string, rows []any) bulkWrite {
	return bulkWrite{statement, len(rows), func(start, end int) params { return params{"rows": rows[start:end]} }}
}

// planWrites converts batches to writes, in execution order. The staged writes carry sequence numbers beyond
// head, so readers ignore them until it advances. The final writes must commit together with the head.
func planWrites(head store.Head, batches []store.Batch) (staged, final []bulkWrite, err error) {
	encoded, err := store.EncodeBatches(batches...)
	if err != nil {
		return nil, nil, err
	}
	var entries, blobs, revisions, commitTimes []any
	parents, steps, refs := map[store.Seq]any{}, map[store.Seq]any{}, map[[2]string]any{} // the last write to a key wins
	for i, b := range batches {
		lsn := head.LSN + int64(i) + 1
		entries = append(entries, row{lsn, encoded[i]})
		for _, blob := range b.Blobs {
			blobs = append(blobs, row{lsn, blob.Hash.String(), blob.Packed})
		}
		if b.Revision != nil {
			revisions = append(revisions, buildRevisionRow(b.Revision))
		}
		for _, update := range b.CommitTimes {
			commitTimes = append(commitTimes, row{update.Seq, update.Time.UTC()})
		}
		for _, lineage := range b.Lineages {
			parents[lineage.Seq] = buildParentsRow(lineage)
		}
		for _, step := range b.Steps {
			steps[step.Seq] = buildStepRow(step)
		}
		for _, ref := range b.Refs {
			refs[[2]string{string(ref.Kind), ref.Name}] = row{ref.Kind, ref.Name, ref.Seq}
		}
	}
	nodes, flips := buildNodeRows(head, batches)
	opened, closed := buildEdgeRows(batches)
	staged = []bulkWrite{
		newBulkWrite("write_entries", entries),
		newBulkWrite("write_blobs", blobs),
		newBulkWrite("write_nodes", nodes),
		newBulkWrite("write_flips", flips),
		newBulkWrite("close_edges", closed),
		{"open_edges", len(opened), func(start, end int) params { return buildEdgeParameters(opened[start:end]) }},
	}
	final = []bulkWrite{
		newBulkWrite("write_revisions", revisions),
		newBulkWrite("write_commit_times", commitTimes),
		newBulkWrite("write_parents", slices.Collect(maps.Values(parents))),
		newBulkWrite("write_steps", slices.Collect(maps.Values(steps))),
		newBulkWrite("write_refs", slices.Collect(maps.Values(refs))),
	}
	return staged, final, nil
}

var classLabels = [...]string{
	graph.Construct: "RippleConstruct", graph.Scenario: "RippleScenario", graph.Artifact: "RippleArtifact", graph.Set: "RippleSet",
}

// buildNodeRows returns rows for the new nodes, and for the revisions that add or remove existing nodes (flips).
func buildNodeRows(head store.Head, batches []store.Batch) (nodes, flips []any) {
	flipped := map[graph.ID][]store.Seq{}
	for _, b := range batches {
		for _, id := range slices.Concat(b.Graph.AddedNodes, b.Graph.RemovedNodes) {
			flipped[id] = append(flipped[id], b.Revision.Seq)
		}
	}
	for i, b := range batches {
		for _, node := range b.Nodes {
			nodes = append(nodes, row{
				classLabels[node.Class], head.LSN + int64(i) + 1, node.ID, node.Kind(), node.Name(), append([]store.Seq{}, flipped[node.ID]...),
			})
			delete(flipped, node.ID)
		}
	}
	for id, seqs := range flipped {
		flips = append(flips, row{id, seqs})
	}
	return nodes, flips
}

// openedEdge is an edge that exists in the revisions [since, until).
type openedEdge struct {
	graph.Edge
	since, until store.Seq
}

// buildEdgeRows returns the added edges, and rows for the removed ones. It iterates backward, so that an edge that a
// later batch removes is created with its end already set.
func buildEdgeRows(batches []store.Batch) (opened []openedEdge, closed []any) {
	ends := map[graph.Edge]store.Seq{}
	for _, b := range slices.Backward(batches) {
		for _, edge := range b.Graph.AddedEdges {
			opened = append(opened, openedEdge{edge, b.Revision.Seq, cmp.Or(ends[edge], graph.Open)})
			delete(ends, edge)
		}
		for _, edge := range b.Graph.RemovedEdges {
			ends[edge] = b.Revision.Seq
		}
	}
	for edge, until := range ends {
		closed = append(closed, row{edge.From, edge.To, encodeEdgeKind(edge), until})
	}
	return opened, closed
}

// buildEdgeParameters returns the parameters of open_edges.cypher.
func buildEdgeParameters(edges []openedEdge) params {
	ids := make([]int64, 0, 2*len(edges))
	for _, edge := range edges {
		ids = append(ids, int64(edge.From), int64(edge.To))
	}
	ids = sliceutil.SortUnique(ids)
	pairsByProperties := map[openedEdge][]int{}
	for _, edge := range edges {
		from, _ := slices.BinarySearch(ids, int64(edge.From))
		to, _ := slices.BinarySearch(ids, int64(edge.To))
		edge.From, edge.To = 0, 0
		pairsByProperties[edge] = append(pairsByProperties[edge], from*len(ids)+to)
	}
	var rows []row
	for edge, pairs := range pairsByProperties {
		var relation any
		if graph.Slices.Has(edge.Type) {
			relation = edge.Relation.String()
		}
		rows = append(rows, row{formatTypeName(edge.Type), edge.since, edge.until, encodeEdgeKind(edge.Edge), relation, pairs})
	}
	return params{"ids": ids, "rows": rows}
}

func buildRevisionRow(r *store.Revision) params {
	properties := params{
		"seq": r.Seq, "id": r.ID, "commit": nullIfZero(r.Commit), "author": r.Author, "time": r.Time.UTC(), "subject": r.Subject,
	}
	if r.HasCommitTime() {
		properties["authorTime"] = r.AuthorTime.UTC()
	}
	if r.Limit != "" { // compiles stays null: filters on it, or on its negation, must not match
		properties["limit"] = r.Limit
		return properties
	}
	if properties["compiles"] = r.HasModel(); !r.HasModel() {
		properties["errors"] = r.Errors
		return properties
	}
	properties["digest"] = r.Digest.String()
	properties["constructs"], properties["scenarios"], properties["artifacts"] = r.Size.Constructs, r.Size.Scenarios, r.Size.Artifacts
	return properties
}

func buildParentsRow(lineage store.Lineage) params {
	parents := []row{}
	for position, parent := range lineage.Stored {
		if position == 0 {
			parents = append(parents, row{"RIPPLE_FOLLOWS", parent})
		} else {
			parents = append(parents, row{"RIPPLE_MERGES", parent})
		}
	}
	return params{"seq": lineage.Seq, "parents": parents}
}

func buildStepRow(step store.Step) params {
	scenarios, artifacts, reasons := []string{}, []string{}, []string{}
	for _, whole := range step.WholeReasons {
		if whole.Scenarios != "" {
			scenarios, reasons = append(scenarios, whole.Rules), append(reasons, whole.Rules+": scenarios: "+whole.Scenarios)
		}
		if whole.Artifacts != "" {
			artifacts, reasons = append(artifacts, whole.Rules), append(reasons, whole.Rules+": artifacts: "+whole.Artifacts)
		}
	}
	changes := make([]params, len(step.Changes))
	for i, c := range step.Changes {
		changes[i] = params{"origin": c.Origin, "change": params{
			"rules": c.Rules, "id": c.ID, "kind": c.Kind, "member": nullIfZero(c.Member),
			"verdict": c.Verdict, "callers": c.Callers, "readers": c.Readers, "history": c.History,
			"subjects": encodeIDs(c.Subjects), "affected": encodeIDs(c.Affected),
		}}
	}
	return params{"seq": step.Seq, "changes": changes, "step": params{
		"base": nullIfZero(step.Base), "owesAllScenarios": scenarios, "owesAllArtifacts": artifacts, "wholeBecause": reasons,
	}}
}

// nullIfZero returns nil for a zero value, so that Neo4j omits the property.
func nullIfZero[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}
