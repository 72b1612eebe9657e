package ingest_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/internal/store"
)

// neo4jDump is a system's part of a Neo4j database. Unlike neo4j-admin's, it loads into a running server of any version.
type neo4jDump struct {
	Nodes         []dumpedElement `json:"nodes"`
	Relationships []dumpedElement `json:"relationships"`
}

type dumpedElement struct {
	Labels     []string            `json:"labels,omitempty"`
	Type       string              `json:"type,omitempty"`
	Ends       []int               `json:"ends,omitempty"` // indexes into Nodes
	Properties map[string]property `json:"properties,omitempty"`
}

// property keeps the types that JSON lacks, and is otherwise a value or a list of them.
type property struct{ value any }

type taggedProperty struct {
	Bytes []byte    `json:"bytes,omitempty"`
	Time  time.Time `json:"time,omitzero"`
}

func (p *property) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		var tagged taggedProperty
		err := json.Unmarshal(data, &tagged)
		if p.value = tagged.Time; tagged.Bytes != nil {
			p.value = tagged.Bytes
		}
		return err
	}
	err := json.Unmarshal(data, &p.value)
	p.value = restoreIntegers(p.value)
	return err
}

// restoreIntegers converts JSON's float64 values to int64: the store has no other numbers.
func restoreIntegers(value any) any {
	switch value := value.(type) {
	case float64:
		return int64(value)
	case []any:
		for i := range value {
			value[i] = restoreIntegers(value[i])
		}
	}
	return value
}

func (d dumpedElement) toParameters() any {
	values := map[string]any{}
	for name, p := range d.Properties {
		values[name] = p.value
	}
	return map[string]any{"labels": d.Labels, "type": d.Type, "ends": d.Ends, "properties": values}
}

func testNeo4jFormat(t *testing.T, location string) {
	s := newSystem(t, location)
	schema := testutil.Must(s.store.Create(t.Context(), s.system, store.Derivation))(t)
	testutil.RequireNoError(t, s.store.Discard(t.Context(), schema))
	text := strings.NewReplacer(`"SYSTEM"`, `"`+s.system+`"`, `"GENERATION"`, `"of-`+s.system+`"`).Replace(string(testutil.Must(os.ReadFile(neo4jFixture))(t)))
	var d neo4jDump
	testutil.RequireNoError(t, json.Unmarshal([]byte(text), &d))
	var nodes, relationships []any
	for _, node := range d.Nodes {
		nodes = append(nodes, node.toParameters())
	}
	for _, relationship := range d.Relationships {
		relationships = append(relationships, relationship.toParameters())
	}
	neo4jdev.NewCypherRunner(t, location)(`UNWIND $nodes AS row CREATE (n:$(row.labels)) SET n = row.properties
		WITH collect(n) AS nodes UNWIND $relationships AS row
		WITH row, nodes[row.ends[0]] AS a, nodes[row.ends[1]] AS b
		CREATE (a)-[r:$(row.type)]->(b) SET r = row.properties`, map[string]any{"nodes": nodes, "relationships": relationships})
	checkFixture(t, s)
}
