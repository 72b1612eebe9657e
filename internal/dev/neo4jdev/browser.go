package neo4jdev

import (
	"net/url"
	"strings"
	"testing"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"ripple/internal/dev/testutil"
)

// NewCypherRunner returns a function that runs a statement on the Neo4j at location, until tb ends.
func NewCypherRunner(tb testing.TB, location string) func(statement string, parameters map[string]any) []*neo4j.Record {
	address := testutil.Must(url.Parse(location))(tb)
	password, _ := address.User.Password()
	auth := neo4j.BasicAuth(address.User.Username(), password, "")
	address.User = nil
	driver := testutil.Must(neo4j.NewDriverWithContext(address.String(), auth))(tb)
	tb.Cleanup(func() { driver.Close(tb.Context()) })
	return func(statement string, parameters map[string]any) []*neo4j.Record {
		tb.Helper()
		return testutil.Must(neo4j.ExecuteQuery(tb.Context(), driver, statement, parameters, neo4j.EagerResultTransformer))(tb).Records
	}
}

// RunBrowserScript runs a :param line and the statement after it on the Neo4j at location, as Neo4j Browser does.
func RunBrowserScript(tb testing.TB, location, script string) []*neo4j.Record {
	tb.Helper()
	runQuery := NewCypherRunner(tb, location)
	parameterLine, statement, _ := strings.Cut(script, ";\n")
	parameters, _ := runQuery(strings.Replace(parameterLine, ":param", "RETURN", 1), nil)[0].Values[0].(map[string]any)
	return runQuery(statement, parameters)
}
