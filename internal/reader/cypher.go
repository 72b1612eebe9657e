package reader

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"ripple/internal/store"
	"ripple/query/api"
)

//go:embed cypher/*.cypher
var viewStatements embed.FS

// cypherParameters maps the names of a statement's parameters to numbers, strings and lists of them.
type cypherParameters = map[string]any

// cypherQuery is a statement with its parameters.
type cypherQuery struct {
	Text       string
	Parameters cypherParameters
}

// BuildCypher returns a statement for Neo4j Browser whose rows are those of a view, collapsed nodes included.
func BuildCypher(ctx context.Context, s *Snapshot, request api.CypherRequest) (result api.CypherView, err error) {
	if _, isGraphStore := s.reader.store.(store.GraphStore); !isGraphStore {
		return result, newBadRequestError("only a Neo4j store has Cypher, and this one is %s", s.reader.store.Kind())
	}
	if request.View, err = parseChoice("view", request.View, "impact", "neighbourhood", "trace", "timeline", "overview", "hotspots"); err != nil {
		return result, err
	}
	query, err := map[string]func(context.Context, *Snapshot, api.CypherRequest) (cypherQuery, error){
		"impact": buildImpactQuery, "neighbourhood": buildNeighborhoodQuery, "trace": buildTraceQuery,
		"timeline": buildTimelineQuery, "overview": buildOverviewQuery, "hotspots": buildHotSpotsQuery,
	}[request.View](ctx, s, request)
	if err != nil {
		return result, err
	}
	query.Parameters["generation"] = s.Head.Generation
	return formatQuery(query)
}

// newViewQuery returns the statement in the file cypher/name.cypher with parameters.
func newViewQuery(name string, parameters cypherParameters) (cypherQuery, error) {
	text, err := viewStatements.ReadFile("cypher/" + name + ".cypher")
	return cypherQuery{Text: string(text), Parameters: parameters}, err
}

// viewNode is a node of a view. label is its label in an impact, if any.
type viewNode struct {
	api.Node
	label string
}

// reconcileQuery extends query, which returns the nodes in traversed with the columns kind, name and lastColumn,
// so that it returns expected. The two differ where a view depends on more than the stored graph.
func reconcileQuery(query cypherQuery, lastColumn string, traversed map[api.Node]bool, expected []viewNode) (cypherQuery, error) {
	added, omitted := [][]string{}, [][]string{}
	for _, node := range expected {
		if !traversed[node.Node] {
			added = append(added, []string{node.Kind, node.Name, node.label})
		}
	}
	for _, node := range expected {
		delete(traversed, node.Node)
	}
	for node := range traversed {
		omitted = append(omitted, []string{node.Kind, node.Name})
	}
	if len(added)+len(omitted) == 0 {
		return query, nil
	}
	slices.SortFunc(omitted, slices.Compare)
	query.Parameters["added"], query.Parameters["omitted"] = added, omitted
	reconciled, err := newViewQuery("reconcile", query.Parameters)
	reconciled.Text = fmt.Sprintf(reconciled.Text, strings.TrimSpace(query.Text), lastColumn)
	return reconciled, err
}

// formatQuery returns a :param line with the parameters that query uses, followed by its text.
func formatQuery(query cypherQuery) (api.CypherView, error) {
	var assignments []string
	for name, value := range query.Parameters {
		literal, err := json.Marshal(value)
		if err != nil {
			return api.CypherView{}, err
		}
		if strings.Contains(query.Text, "$"+name) {
			// JSON is a Cypher literal, but Neo4j may decode \u before it parses strings, even after an escaped backslash.
			assignments = append(assignments, name+": "+strings.ReplaceAll(string(literal), `\\`, `\u005C\u005C`))
		}
	}
	slices.Sort(assignments)
	return api.CypherView{Text: ":param {" + strings.Join(assignments, ", ") + "};\n" + strings.TrimSpace(query.Text) + ";\n"}, nil
}
