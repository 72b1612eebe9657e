package browser

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	gocmp "github.com/google/go-cmp/cmp"

	"ripple/internal/cli"
	"ripple/internal/dev/testutil"
)

// runCLIVariable makes the test binary run as ripple.
const runCLIVariable = "BROWSER_TEST_RUN_CLI"

func init() {
	if os.Getenv(runCLIVariable) != "" {
		os.Exit(cli.Main())
	}
}

func (s testSite) isNeo4j() bool { return strings.Contains(s.location, "://") }

func (s testSite) expandNames(text string) string {
	return strings.NewReplacer("SYSTEM", s.system, "PREFIX", s.prefix).Replace(text)
}

// runCommand runs ripple on the site's store, and returns its standard output.
func (s testSite) runCommand(t *tab, command string) []byte {
	t.tb.Helper()
	process := exec.CommandContext(t.tb.Context(), testutil.Must(os.Executable())(t.tb), append(strings.Fields(s.expandNames(command)), "--store", s.location)...)
	var stderr bytes.Buffer
	process.Env, process.Stderr = append(os.Environ(), runCLIVariable+"=1"), &stderr
	output, err := process.Output()
	if err != nil {
		t.tb.Fatalf("ripple %s: %v\n%s", command, err, &stderr)
	}
	return output
}

// csvRow maps column names to values.
type csvRow map[string]string

// isContainedIn reports whether r has columns, and text contains each of their values or list elements.
func (r csvRow) isContainedIn(text string, columns []string) bool {
	for _, column := range columns {
		value, hasColumn := r[column]
		for element := range strings.SplitSeq(value, "; ") {
			if !hasColumn || !strings.Contains(text, element) {
				return false
			}
		}
	}
	return true
}

func parseCSV(t *tab, content []byte) (rows []csvRow) {
	t.tb.Helper()
	records := testutil.Must(csv.NewReader(bytes.NewReader(content)).ReadAll())(t.tb)
	for _, record := range records[1:] {
		row := csvRow{}
		for i, column := range records[0] {
			row[column] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// readRowsScript enlarges a list so that it loads and renders every row, and returns each row's texts and links.
const readRowsScript = `(async (selector, expectedCount) => {
	const deadline = Date.now() + 15000;
	Object.assign(document.querySelector(selector).closest(".scroll")?.style ?? {}, { flex: "none", maxHeight: "none", height: "100000px" });
	do await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(resolve, 50))));
	while (document.querySelectorAll(selector).length < expectedCount && Date.now() < deadline);
	return [...document.querySelectorAll(selector)].map((row) => [row.innerText, ...[row, ...row.querySelectorAll("*")].flatMap((element) => [
		element.getAttribute("title"), element.getAttribute("aria-label"),
		decodeURIComponent((element.getAttribute("href") ?? "").replaceAll("+", " ")),
	])].filter(Boolean).join(" "));
})(%q, %d)`

// checkList compares the rows of the page, of its CSV download and of the command, in order.
func (c parityCase) checkList(t *tab, site testSite) (fileName string) {
	expected := parseCSV(t, site.runCommand(t, c.command+" --format csv"))
	panel := panelSelector(c.panel)
	rowSelector := panel + cmp.Or(c.rows, ".virtual > li")
	t.navigateTo(site.expandNames(c.page))
	t.waitForElement(rowSelector)

	if !c.lacksDownload {
		var content []byte
		fileName, content = t.download(panel + `a[download$=".csv"]`)
		if diff := gocmp.Diff(expected, parseCSV(t, content)); diff != "" {
			t.tb.Errorf("the download differs from the command's output (-command +download):\n%s", diff)
		}
	}

	pageRows := evaluateScript[[]string](t, fmt.Sprintf(readRowsScript, rowSelector, len(expected)))
	if len(pageRows) != len(expected) {
		t.tb.Fatalf("the page has %d rows, and the command's output %d", len(pageRows), len(expected))
	}
	for i, row := range expected {
		matchesRow := func(pageRow string) bool { return row.isContainedIn(pageRow, strings.Fields(c.columns)) }
		if !matchesRow(pageRows[i]) && (!c.isUnordered || !slices.ContainsFunc(pageRows, matchesRow)) {
			t.tb.Fatalf("row %d of the page is %q, expected the columns %q of %v", i, pageRows[i], c.columns, row)
		}
	}

	if columns := strings.Fields(c.cypherColumns); len(columns) > 0 {
		var expectedRows []string
		for _, row := range expected {
			values := make([]string, len(columns))
			for i, column := range columns {
				values[i] = row[column]
			}
			expectedRows = append(expectedRows, strings.Join(values, " "))
		}
		c.checkCypher(t, site, columns, expectedRows)
	}
	return fileName
}
