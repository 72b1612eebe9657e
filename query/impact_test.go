package query_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"ripple/internal/dev/bench/synth"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

// loadDiff compares the directories before and after under directory.
func loadDiff(tb testing.TB, directory string) *query.Diff {
	tb.Helper()
	request := query.PairRequest{From: filepath.Join(directory, "before"), To: filepath.Join(directory, "after")}
	return testutil.Must(testutil.Must(query.LoadPair(tb.Context(), request))(tb).Diff(query.RulesESS14))(tb)
}

func computeImpact(t *testing.T, directory string, options query.ImpactOptions) *query.Impact {
	t.Helper()
	return testutil.Must(loadDiff(t, directory).Impact(t.Context(), options))(t)
}

func renderImpact(t *testing.T, impact *query.Impact, format query.Format) string {
	t.Helper()
	var output strings.Builder
	testutil.RequireNoError(t, impact.Write(t.Context(), &output, query.ImpactOutput{Format: format}))
	return output.String()
}

// formatChangeNumbers returns the 1-based index in the delta of the change of each reason, concatenated.
func formatChangeNumbers(document gjson.Result, reasons gjson.Result) string {
	ids := document.Get("delta.changes.#.id").Array()
	numbers := ""
	for _, change := range reasons.Get("#.change").Array() {
		numbers += fmt.Sprint(1 + slices.IndexFunc(ids, func(id gjson.Result) bool { return id.Str == change.Str }))
	}
	return numbers
}

func TestImpact_RevisionPairMatchesPublishedCounts(t *testing.T) {
	impact := computeImpact(t, testutil.SharedPath(t, "ess", "corpus", "revision-pair"), query.ImpactOptions{Scenarios: true})
	document := gjson.Parse(strings.ReplaceAll(renderImpact(t, impact, query.FormatJSON), "catalog.pricing.", ""))
	if actual := document.Get("churn|@values|@ugly").Raw; actual != "[6,5,8,2,1,2,12,12,31,25,0]" || document.Get("impacts.#").Int() != 41 {
		t.Errorf("churn %s and %s paths", actual, document.Get("impacts.#"))
	}
	expected := map[string]string{
		"CreatePriceList/outcome/created":                            "12346",
		"CreatePriceList/outcome/rejected":                           "1246",
		"PriceList/state/Draft/refuses/RetirePriceList":              "123456",
		"PriceList/state/Published/refuses/PublishPriceList":         "12346",
		"PriceList/state/Retired/refuses/RetirePriceList":            "123456",
		"PriceList/transition/publish/by/PublishPriceList/published": "12346",
		"PriceList/transition/retire/by/RetirePriceList/retired":     "123456",
		"PublishPriceList/outcome/published":                         "12346",
		"PublishPriceList/outcome/wrong-state":                       "12346",
		"RetirePriceList/outcome/retired":                            "123456",
		"RetirePriceList/outcome/wrong-state":                        "1235",
		// The one addition here: change 5 takes the grant of Auditor, who only arranges this by retiring the list.
		"PriceList/state/Retired/refuses/PublishPriceList": "123456",

		"asyncapi/pricing-service.yaml":                "1234",
		"schema/commands/CreatePriceList.schema.json":  "1234",
		"schema/commands/PublishPriceList.schema.json": "123",
		"schema/commands/RetirePriceList.schema.json":  "123",
		"schema/entities/PriceList.schema.json":        "123",
		"schema/errors/InvalidPrice.schema.json":       "12",
		"schema/types/Currency.schema.json":            "12",
		"schema/types/Headline.schema.json":            "12",
		"schema/types/Money.schema.json":               "12",
	}
	actual, owedByAllCount := map[string]string{}, 0
	for id, scenario := range document.Get("invalidation.scenarios").Map() {
		actual[id] = formatChangeNumbers(document, scenario.Get("reasons"))
	}
	for _, entry := range document.Get("artifacts.owed").Array() {
		if numbers := formatChangeNumbers(document, entry.Get("reasons")); numbers == "123456" {
			owedByAllCount++
		} else {
			actual[entry.Get("path").Str] = numbers
		}
	}
	if difference := cmp.Diff(expected, actual); difference != "" || owedByAllCount != 16 {
		t.Errorf("%d artifacts are owed by every change, expected 16\n%s", owedByAllCount, difference)
	}
}

func TestImpactWrite_RevisionPairMatchesESSReports(t *testing.T) {
	suite, err := readPublishedSuite(t, "revision-pair.json")
	if err != nil {
		t.Fatal(err)
	}
	impact := computeImpact(t, testutil.SharedPath(t, "ess", "corpus", "revision-pair"), query.ImpactOptions{Suite: suite})
	readESSReport := func(extension string) string {
		return testutil.ReadText(t, testutil.SharedPath(t, "ess", "vectors", "oracle", "revision-pair.impact."+extension))
	}
	actual, expected := gjson.Parse(renderImpact(t, impact, query.FormatJSON)), gjson.Parse(readESSReport("json"))
	for _, key := range []string{"@keys", "delta.changes", "suite", "impacts"} {
		if actual.Get(key).Raw != expected.Get(key).Raw {
			t.Errorf("%s differs:\n%s", key, cmp.Diff(expected.Get(key).Raw, actual.Get(key).Raw))
		}
	}
	// ESS has since renamed two pages.
	renamed := strings.NewReplacer("docs/README.md", "docs/index.md", "catalog.pricing.md", "catalog-pricing.md")
	for _, entry := range expected.Get("artifacts.owed").Array() {
		if !strings.Contains(actual.Get("artifacts.owed").Raw, renamed.Replace(entry.Raw)) {
			t.Errorf("no entry has the bytes of ESS's %s", entry.Get("path"))
		}
	}

	// The one addition: Auditor only arranges this scenario, and loses the grant that it does so by.
	const scenario, following = "  catalog.pricing.PriceList/state/Retired/refuses/catalog.pricing.PublishPriceList\n", "    directly-changed actor catalog.pricing.PricingManager"
	const added = "    directly-changed actor catalog.pricing.Auditor — actor/catalog.pricing.Auditor/grant-removed/catalog.pricing.RetirePriceList\n"
	head, tail, _ := strings.Cut(readESSReport("txt"), scenario)
	expectedText := strings.Replace(head, "16 of 22", "25 of 31", 1) + scenario + strings.Replace(tail, following, added+following, 1)
	expectedText, expectedArtifacts, _ := strings.Cut(expectedText, "artifacts owed regeneration:\n")
	actualText, actualArtifacts, _ := strings.Cut(renderImpact(t, impact, query.FormatText), "artifacts owed regeneration:\n")
	if difference := cmp.Diff(expectedText, actualText); difference != "" {
		t.Error(difference)
	}
	entries := regexp.MustCompile(`(?m)^  \S.*\n(    .*\n)*`)
	for _, entry := range entries.FindAllString(renamed.Replace(expectedArtifacts), -1) {
		if !slices.Contains(entries.FindAllString(actualArtifacts, -1), entry) {
			t.Errorf("the text lacks\n%s", entry)
		}
	}
}

func TestImpact_AcceptsESSSuites(t *testing.T) {
	for spec, c := range map[string]struct {
		suite     string
		scenarios int
	}{"billing/after": {"billing.json", 29}, "gatepass": {"gatepass.json", 12}, "oracle-fixture": {"oracle-fixture.json", 31}} {
		compiled, err := query.Compile(t.Context(), testutil.SharedPath(t, "ess", "corpus", spec))
		suite, suiteErr := readPublishedSuite(t, c.suite)
		if err := errors.Join(err, suiteErr); err != nil {
			t.Fatal(err)
		}
		diff, err := (&query.Pair{Before: compiled, After: compiled}).Diff(query.RulesESS14)
		if err != nil {
			t.Fatal(err)
		}
		impact, err := diff.Impact(t.Context(), query.ImpactOptions{Suite: suite})
		if err != nil {
			t.Fatalf("%s: %v", spec, err)
		}
		if owed := impact.Answer.Scenarios; owed.Total != c.scenarios || len(owed.Items) != 0 {
			t.Errorf("%s: an empty delta owes %d of %d scenarios", spec, len(owed.Items), owed.Total)
		}
	}
}

// generatePair writes a synthetic before and after revision, and returns their parent directory.
func generatePair(tb testing.TB, constructs, edits int) string {
	tb.Helper()
	directory := filepath.Join(tb.TempDir(), "pair")
	if err := synth.WritePair(directory, synth.New(constructs, 1), edits); err != nil {
		tb.Fatal(err)
	}
	return directory
}

func TestImpactWrite_ESSJSONMatchesEncoderIndentation(t *testing.T) {
	output := renderImpact(t, computeImpact(t, generatePair(t, 200, 12), query.ImpactOptions{Scenarios: true}), query.FormatJSON)
	var reencoded bytes.Buffer
	if err := jsontext.NewEncoder(&reencoded, jsontext.WithIndent("  ")).WriteValue(jsontext.Value(output)); err != nil || reencoded.String() != output {
		t.Errorf("reencoding the document changes it (error %v)", err)
	}
}

type documentNode struct {
	Kind, Name, Cause string
	Distance, Via     *int
	ArtifactVia       *int `json:"artifact_via"`
	Place             struct{ Line int }
}

func TestImpactWrite_RippleJSONHasUniqueNodesWithPathsToCauses(t *testing.T) {
	var document struct {
		Causes                []struct{ ID, Origin string }
		Constructs, Waypoints []documentNode
		Scenarios, Artifacts  struct{ Owed []documentNode }
		Edges                 []struct{ Dependent, Relation, Dependency string }
	}
	output := renderImpact(t, computeImpact(t, generatePair(t, 200, 12), query.ImpactOptions{Scenarios: true}), query.FormatRippleJSON)
	if err := json.Unmarshal([]byte(output), &document, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	origins, nodes, edges := map[string]string{}, map[string]documentNode{}, map[string]bool{}
	for _, cause := range document.Causes {
		origins[cause.ID] = cause.Origin
	}
	owed := slices.Concat(document.Constructs, document.Scenarios.Owed, document.Artifacts.Owed)
	for _, node := range slices.Concat(owed, document.Waypoints) {
		nodes[node.Kind+" "+node.Name] = node
	}
	for _, edge := range document.Edges {
		if edges[fmt.Sprint(edge)] = true; nodes[edge.Dependent].Name == "" || nodes[edge.Dependency].Name == "" {
			t.Errorf("%v has an end that is not listed", edge)
		}
	}
	if len(nodes) != len(owed)+len(document.Waypoints) || len(edges) != len(document.Edges) || len(owed) < 100 {
		t.Fatalf("%d nodes in %d entries, and %d edges in %d", len(nodes), len(owed)+len(document.Waypoints), len(edges), len(document.Edges))
	}
	for _, start := range owed {
		current, hops := start, 0
		for {
			via := current.Via
			if start.Kind == "artifact" && current.ArtifactVia != nil {
				via = current.ArtifactVia
			}
			if via == nil {
				break
			}
			if current.Kind != "scenario" && current.Kind != "artifact" && current.Kind != "set" {
				hops++
			}
			current = nodes[document.Edges[*via].Dependency]
		}
		if current.Kind+" "+current.Name != origins[start.Cause] || hops != *start.Distance || current.Place.Line == 0 {
			t.Errorf("%s at distance %d from %s leads in %d hops to %+v", start.Name, *start.Distance, start.Cause, hops, current)
		}
	}
}

func TestImpact_CycleOfTenThousandTypesTerminates(t *testing.T) {
	depth := testutil.SampleCount(10_000)
	directory := t.TempDir()
	for revision, flag := range map[string]string{"before": "Boolean", "after": "String"} {
		text := fmt.Appendf(nil, "format: ess/1\nsystem: deep\nversion: v1\ndomain: deep.d\ntypes:\n"+
			"  - {name: deep.d.T0, kind: struct, fields: [{name: flag, type: %s}, {name: last, type: List<deep.d.T%d>}]}\n", flag, depth)
		for i := range depth {
			text = fmt.Appendf(text, "  - {name: deep.d.T%d, kind: struct, fields: [{name: next, type: deep.d.T%d}]}\n", i+1, i)
		}
		if err := errors.Join(os.Mkdir(filepath.Join(directory, revision), 0o750), os.WriteFile(filepath.Join(directory, revision, "system.yaml"), text, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	impact := computeImpact(t, directory, query.ImpactOptions{Scenarios: true})
	if ranked := impact.Answer.Constructs.Ranked(); len(ranked) != depth+1 || ranked[depth].Distance != depth {
		t.Fatalf("%d constructs are reached", len(ranked))
	}
	for _, format := range []query.Format{query.FormatRippleJSON, query.FormatMarkdown} {
		if size := len(renderImpact(t, impact, format)); size > 2000*depth {
			t.Errorf("%s has %d bytes, expected at most 2000 per construct", format, size)
		}
	}
	checkMermaidLimits(t, impact)
	// ESS's format has 100 million edges here. It is streamed, and stops when its context is canceled.
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := impact.Write(ctx, cancelingWriter(cancel), query.ImpactOutput{Format: query.FormatJSON}); !errors.Is(err, context.Canceled) {
		t.Errorf("expected context.Canceled, got %v", err)
	}
}

func TestImpactWrite_LargeResultFitsMermaidLimits(t *testing.T) {
	checkMermaidLimits(t, computeImpact(t, generatePair(t, 2000, 200), query.ImpactOptions{Scenarios: true}))
}

// checkMermaidLimits checks a diagram against Mermaid's default limits, and that it shows or counts every construct.
func checkMermaidLimits(t *testing.T, impact *query.Impact) {
	t.Helper()
	diagram := renderImpact(t, impact, query.FormatMermaid)
	if edges := strings.Count(diagram, "->"); len(diagram) > 50_000 || edges > 500 || edges == 0 {
		t.Errorf("the diagram has %d characters and %d edges", len(diagram), edges)
	}
	omittedMatch := regexp.MustCompile(`constructs<br/>(\d+) more, not drawn`).FindStringSubmatch(diagram)
	omittedCount := 0
	for _, item := range impact.Answer.Constructs {
		if !strings.Contains(diagram, "<br/>"+item.Node.Name()+`"]`) {
			omittedCount++
		}
	}
	if omittedMatch == nil || omittedMatch[1] != fmt.Sprint(omittedCount) {
		t.Errorf("%d constructs are not drawn, and the diagram reports %q", omittedCount, omittedMatch)
	}
}

// cancelingWriter cancels a context on the first write.
type cancelingWriter context.CancelFunc

func (c cancelingWriter) Write(data []byte) (int, error) {
	c()
	return len(data), nil
}

func BenchmarkImpact(b *testing.B) {
	pair := loadDiff(b, generatePair(b, 10_000, 10)).Pair
	for _, format := range []query.Format{query.FormatJSON, query.FormatRippleJSON} {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				diff := testutil.Must(pair.Diff(query.RulesESS14))(b) // a Diff caches its graph
				b.StartTimer()
				impact := testutil.Must(diff.Impact(b.Context(), query.ImpactOptions{Scenarios: true}))(b)
				testutil.RequireNoError(b, impact.Write(b.Context(), io.Discard, query.ImpactOutput{Format: format}))
			}
		})
	}
}

func readPublishedSuite(t *testing.T, name string) (*query.Suite, error) {
	t.Helper()
	path := testutil.SharedPath(t, "ess", "vectors", "suites", name)
	return query.ReadSuite(path, testutil.Must(os.ReadFile(path))(t))
}
