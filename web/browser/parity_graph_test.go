package browser

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

var ignoreOrder = cmp.Options{cmpopts.SortSlices(strings.Compare), cmpopts.EquateEmpty()}

// listCommandNodes returns the ids of the nodes in a command's graph view, trace or owed list. pathlessCount counts
// the owed nodes without a path from a change, such as new scenarios, which no graph has.
func listCommandNodes(t *tab, site testSite, command string) (ids []string, pathlessCount int) {
	var output struct {
		Nodes   []query.PictureNode
		Picture query.Picture
		Items   []query.OwedItem
	}
	testutil.RequireNoError(t.tb, json.Unmarshal(site.runCommand(t, command+" --format json"), &output))
	for _, node := range slices.Concat(output.Nodes, output.Picture.Nodes) {
		ids = append(ids, node.ID)
	}
	for _, item := range output.Items {
		ids = append(ids, item.Node.ID)
		if item.Distance < 0 {
			pathlessCount++
		}
	}
	return ids, pathlessCount
}

// checkGraph compares the nodes of the page, of its CSV and Mermaid exports, of the command and of the Cypher statement.
func (c parityCase) checkGraph(t *tab, site testSite) (fileName string) {
	expected, pathlessCount := listCommandNodes(t, site, c.command)
	t.navigateTo(site.expandNames(c.page))
	t.waitForElement(".canvas .node")
	pageIDs := evaluateScript[[]string](t, `[...document.querySelectorAll(".canvas .react-flow__node")].map((node) => node.dataset.id)`)
	visibleIDs := slices.DeleteFunc(slices.Clone(pageIDs), func(id string) bool { return strings.HasPrefix(id, "fold ") })
	collapsedCount := evaluateScript[int](t, `[...document.querySelectorAll('.canvas .node[data-kind="fold"] .title')]
		.reduce((sum, title) => sum + Number(title.textContent.replace(/\D/g, "")), 0)`)
	// A collapsed node also counts the nodes that are visible only because they are on the highlighted path.
	pathLength := evaluateScript[int](t, `document.querySelectorAll('.canvas .node:is([data-emphasis="highlighted"], [data-emphasis="selected"])').length`)
	if excess := len(visibleIDs) + collapsedCount + pathlessCount - len(expected); excess < 0 || excess > pathLength {
		t.tb.Errorf("the graph has %d visible and %d collapsed nodes, and the command's output %d, %d of them without a path",
			len(visibleIDs), collapsedCount, len(expected), pathlessCount)
	}

	// The CSV also has the nodes that are collapsed only because they do not fit the canvas.
	t.click("button", "Export")
	fileName, content := t.download(".menu button", "CSV")
	csvIDs := readGraphCSV(t, content)
	for _, id := range slices.Concat(visibleIDs, csvIDs) {
		// The path to a scenario or artifact may pass through a set, which no list has.
		if !slices.Contains(expected, id) && !strings.HasPrefix(id, "set ") {
			t.tb.Errorf("the command's output lacks %s", id)
		}
		if !slices.Contains(csvIDs, id) {
			t.tb.Errorf("the CSV lacks %s", id)
		}
	}

	_, mermaid := t.download(".menu button", "Mermaid")
	for pattern, expectedCount := range map[string]int{
		`n\d+\["`:              len(pageIDs),
		`n\d+ (-->|==>|-\.->)`: evaluateScript[int](t, `document.querySelectorAll(".canvas .edge").length`),
		`subgraph n\d+`:        strings.Count(c.page, "expand="),
	} {
		if count := len(regexp.MustCompile(pattern).FindAll(mermaid, -1)); count != expectedCount {
			t.tb.Errorf("%s matches the Mermaid text %d times, expected %d:\n%s", pattern, count, expectedCount, mermaid)
		}
	}
	for _, id := range visibleIDs {
		if !regexp.MustCompile(`[^\w ./()-]`).MatchString(id) && !bytes.Contains(mermaid, []byte(`["`+id)) {
			t.tb.Errorf("the Mermaid text lacks %s", id)
		}
	}
	c.checkCypher(t, site, []string{"kind", "name"}, expected)
	return fileName
}

// readGraphCSV returns the ids of the nodes in an exported graph, and checks the count of each collapsed one.
func readGraphCSV(t *tab, content []byte) (ids []string) {
	for _, row := range parseCSV(t, content) {
		for _, end := range []string{"dependent", "dependency"} {
			count, _, isCollapsed := strings.Cut(row[end], " more ")
			if isCollapsed && strings.ReplaceAll(count, ",", "") != row[end+"_count"] {
				t.tb.Errorf("%s_count is wrong in the row %v", end, row)
			} else if !isCollapsed && row[end] != "" {
				ids = append(ids, row[end])
			}
		}
	}
	return ids
}

// checkCypher runs the statement that the panel shows on Neo4j. Each of expected is a row's columns, joined by spaces.
func (c parityCase) checkCypher(t *tab, site testSite, columns, expected []string) {
	if !site.isNeo4j() {
		return
	}
	t.click(panelSelector(c.panel)+"button", "Cypher")
	t.waitForElement("dialog pre")
	script := evaluateScript[string](t, `document.querySelector("dialog pre").textContent`)
	var rows []string
	for _, record := range neo4jdev.RunBrowserScript(t.tb, site.location, script) {
		values := make([]string, len(columns))
		for i, column := range columns {
			values[i] = fmt.Sprint(record.AsMap()[column])
		}
		rows = append(rows, strings.Join(values, " "))
	}
	if diff := cmp.Diff(expected, rows, ignoreOrder); diff != "" {
		t.tb.Errorf("the statement's rows differ (-command +Cypher):\n%s\n%s", diff, script)
	}
}
