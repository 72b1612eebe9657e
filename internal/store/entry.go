package store

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/zstd"

	"ripple/internal/ess/model"
	"ripple/internal/graph"
)

// logEntry is the serialized form of a Batch. Edges are binary, since JSON objects would be too large.
type logEntry struct {
	Batch
	FirstNode    graph.ID     `json:"first_node,omitzero"`
	NewNodes     []nodeFields `json:"nodes,omitempty"`
	AddedNodes   []graph.ID   `json:"added_nodes,omitempty"`
	RemovedNodes []graph.ID   `json:"removed_nodes,omitempty"`
	AddedEdges   []byte       `json:"added_edges,omitempty"`
	RemovedEdges []byte       `json:"removed_edges,omitempty"`
}

// nodeFields is the serialized form of a graph.Node.
type nodeFields struct {
	Class  graph.Class `json:"class,omitzero"`
	Kind   uint8       `json:"kind,omitzero"` // a model.Kind, stored by number
	Name   string      `json:"name"`
	Member string      `json:"member,omitempty"`
}

// sourceEntry decodes the part of an entry that is not derived. It is the same in every format, so a
// migration never depends on how an earlier version encoded declarations, graphs or steps.
type sourceEntry struct {
	Batch
	// These hide the derived fields of Batch.
	Declarations jsontext.Value `json:"declarations"`
	Steps        jsontext.Value `json:"steps"`
}

// EncodeBatches returns each batch's compressed entry in the log.
func EncodeBatches(batches ...Batch) (entries [][]byte, err error) {
	entries = make([][]byte, len(batches))
	for i, batch := range batches {
		if entries[i], err = encodeEntry(batch); err != nil {
			return nil, err
		}
		entries[i] = zstd.EncodeTo(nil, entries[i])
	}
	return entries, nil
}

func encodeEntry(b Batch) ([]byte, error) {
	e := logEntry{
		Batch: b, NewNodes: make([]nodeFields, len(b.Nodes)),
		AddedNodes: b.Graph.AddedNodes, RemovedNodes: b.Graph.RemovedNodes,
		AddedEdges: packEdges(b.Graph.AddedEdges), RemovedEdges: packEdges(b.Graph.RemovedEdges),
	}
	for i, node := range b.Nodes {
		e.FirstNode, e.NewNodes[i] = b.Nodes[0].ID, nodeFields{node.Class, uint8(node.Ref.Kind), node.Ref.Name, node.Ref.Member}
	}
	// Hiding the buffer's type makes it grow by doubling. The encoder would grow it by a quarter at a time.
	var data bytes.Buffer
	// Declarations must keep their exact bytes, from which their hashes and the model's digest are computed.
	err := json.MarshalWrite(struct{ io.Writer }{&data}, &e, jsontext.PreserveRawStrings(true), jsontext.AllowDuplicateNames(true))
	return data.Bytes(), err
}

// DecodeBatch decodes a log entry of the generation h. Fields that the log omits are zero. If h has another
// derivation version, the batch has no declarations, graph or steps.
func DecodeBatch(h Head, data []byte) (b Batch, err error) {
	if !bytes.HasPrefix(data, []byte("{")) { // SQLite has uncompressed entries up to derivation 3
		data, err = zstd.DecodeTo(nil, data)
	}
	switch {
	case err != nil:
	case h.Derivation == Derivation:
		b, err = decodeEntry(data)
	default:
		b, err = decodeSourceEntry(data)
	}
	if err != nil {
		return Batch{}, fmt.Errorf("the store's log is corrupt: %w", err)
	}
	return b, nil
}

func decodeSourceEntry(data []byte) (Batch, error) {
	var e sourceEntry
	err := json.Unmarshal(data, &e, jsontext.AllowDuplicateNames(true))
	return e.Batch, err
}

func decodeEntry(data []byte) (b Batch, err error) {
	var e logEntry
	if err := json.Unmarshal(data, &e, jsontext.AllowDuplicateNames(true)); err != nil {
		return b, err
	}
	b = e.Batch
	b.Graph.AddedNodes, b.Graph.RemovedNodes = e.AddedNodes, e.RemovedNodes
	b.Nodes = slices.Grow(b.Nodes, len(e.NewNodes))
	for i, fields := range e.NewNodes {
		node := graph.Node{Class: fields.Class, Ref: model.Ref{Kind: model.Kind(fields.Kind), Name: fields.Name, Member: fields.Member}}
		b.Nodes = append(b.Nodes, NumberedNode{ID: e.FirstNode + graph.ID(i), Node: node})
	}
	if b.Graph.AddedEdges, err = unpackEdges(e.AddedEdges); err != nil {
		return b, err
	}
	b.Graph.RemovedEdges, err = unpackEdges(e.RemovedEdges)
	return b, err
}

// edgeSize is the byte length of a packed edge: two little-endian IDs, the type and the relation.
const edgeSize = 10

func packEdges(edges []graph.Edge) []byte {
	data := make([]byte, 0, len(edges)*edgeSize)
	for _, edge := range edges {
		data = binary.LittleEndian.AppendUint32(data, uint32(edge.From))
		data = binary.LittleEndian.AppendUint32(data, uint32(edge.To))
		data = append(data, byte(edge.Type), byte(edge.Relation))
	}
	return data
}

func unpackEdges(data []byte) ([]graph.Edge, error) {
	if len(data)%edgeSize != 0 {
		return nil, fmt.Errorf("the edge list has %d bytes, expected a multiple of %d", len(data), edgeSize)
	}
	edges := slices.Grow([]graph.Edge(nil), len(data)/edgeSize)
	for packed := range slices.Chunk(data, edgeSize) {
		edges = append(edges, graph.Edge{
			From: graph.ID(binary.LittleEndian.Uint32(packed)), To: graph.ID(binary.LittleEndian.Uint32(packed[4:])),
			Type: graph.Type(packed[8]), Relation: graph.Relation(packed[9]),
		})
	}
	return edges, nil
}
