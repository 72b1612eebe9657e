package report

import (
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"ripple/internal/base/diag"
	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/locate"
	"ripple/internal/gate"
	"ripple/internal/graph"
	"ripple/internal/source"
)

// compareExamplePair compares examples/revision-pair, whose after revision removes the variant Organ.
func compareExamplePair(t *testing.T) *comparison.Comparison {
	t.Helper()
	loadRevision := func(name string) comparison.Revision {
		files := testutil.Must(source.Read(testutil.RootPath("examples", "revision-pair", name)))(t)
		return comparison.Revision{Model: testutil.Must(compile.New().Compile(files))(t), LoadSource: comparison.NewLoader(locate.New().ForFiles(files))}
	}
	return comparison.New(comparison.Input{Before: loadRevision("before"), After: loadRevision("after")})
}

func newExampleReview(t *testing.T) *Review {
	t.Helper()
	pair := compareExamplePair(t)
	return &Review{
		Delta: testutil.Must(pair.Diff(delta.Strict))(t), Locator: testutil.Must(pair.LoadLocator(t.Context()))(t),
		Before: ReviewRevision{Root: "before"}, After: ReviewRevision{Root: "after"},
		GetReach: func(*delta.Change) (Reach, error) { return Reach{}, nil },
	}
}

func newExampleImpact(t *testing.T) *Impact {
	t.Helper()
	result := testutil.Must(compareExamplePair(t).Impact(t.Context(), delta.Strict))(t)
	return &Impact{Delta: testutil.Must(result.Delta())(t), Result: result.Result, Explanation: testutil.Must(result.Explain(t.Context()))(t)}
}

func writeToString[T any](t *testing.T, write func(T, io.Writer) error, input T) string {
	t.Helper()
	var out strings.Builder
	testutil.RequireNoError(t, write(input, &out))
	return out.String()
}

func requireContains(t *testing.T, label, text, expected string) {
	t.Helper()
	if !strings.Contains(text, expected) {
		t.Fatalf("%s lacks %q:\n%s", label, expected, text)
	}
}

func TestListFormats_ByResultType(t *testing.T) {
	for _, testCase := range []struct {
		expected string
		keep     func(Format) bool
	}{
		{"text json ripple-json markdown github gitlab junit sarif", func(f Format) bool { return f.WriteDiff != nil }},
		{"text json ripple-json markdown github gitlab junit sarif", func(f Format) bool { return f.WriteCompileError != nil }},
		{"text json ripple-json markdown mermaid dot list ids", func(f Format) bool { return f.WriteImpact != nil }},
		{"text json ripple-json", func(f Format) bool { return f.WriteTrace != nil }},
		{"ripple-json markdown mermaid dot list ids", func(f Format) bool { return f.WriteImpact != nil && f.NeedsScenarios("") }},
		{"ripple-json markdown mermaid dot", func(f Format) bool { return f.WriteImpact != nil && f.NeedsScenarios(ListArtifacts) }},
	} {
		testutil.RequireEqual(t, "formats", strings.Fields(testCase.expected), ListFormats[string](testCase.keep))
	}
}

func TestFindFormat_DefaultAndUnknownNames(t *testing.T) {
	testutil.RequireEqual(t, "default format", "text", FindFormat("").Name)
	if f := FindFormat("yaml"); f.WriteDiff != nil || f.WriteCompileError != nil || f.WriteImpact != nil || f.WriteTrace != nil {
		t.Error("the unknown format yaml has a writer")
	}
}

func TestResolve_ReplacesOnlyESSJSON(t *testing.T) {
	var essRules delta.Rules
	testutil.RequireEqual(t, "ESS's rules", "json", FindFormat("json").Resolve(essRules, false).Name)
	testutil.RequireEqual(t, "strict rules", "ripple-json", FindFormat("json").Resolve(delta.Strict, false).Name)
	testutil.RequireEqual(t, "what-if", "ripple-json", FindFormat("json").Resolve(essRules, true).Name)
	testutil.RequireEqual(t, "text", "text", FindFormat("text").Resolve(delta.Strict, true).Name)
}

func TestWriteDiff_EveryFormatHasEveryChangeAndTheLocation(t *testing.T) {
	review := newExampleReview(t)
	testutil.RequireEqual(t, "change count", 6, len(review.Delta.Changes))
	for _, format := range formats {
		if format.WriteDiff != nil {
			output := writeToString(t, format.Resolve(delta.Strict, false).WriteDiff, review)
			requireContains(t, format.Name, output, "after/bookings/data.yaml")
			for _, change := range review.Delta.Changes {
				requireContains(t, format.Name, output, change.ID())
			}
		}
	}
}

func TestClassifySeverity_ByStatusAndVerdict(t *testing.T) {
	changes := map[delta.Verdict]*delta.Change{}
	for _, change := range newExampleReview(t).Delta.Changes {
		changes[change.Compatibility.Overall()] = &change
	}
	for _, testCase := range []struct {
		status   gate.Status
		verdict  delta.Verdict
		expected Severity
	}{
		{"", delta.Breaking, Error}, {"", delta.Compatible, Notice}, {gate.Fails, delta.Breaking, Error},
		{gate.Passes, delta.Breaking, Warning}, {gate.Approved, delta.Breaking, Notice}, {gate.Acknowledged, delta.Breaking, Notice},
	} {
		actual := classifySeverity(gate.Decision{Change: changes[testCase.verdict], Status: testCase.status})
		testutil.RequireEqual(t, string(testCase.status)+" "+testCase.verdict.String(), testCase.expected, actual)
	}
}

func TestWriteCompileError_EveryFormatHasMessageAndFile(t *testing.T) {
	diagnostics := diag.List{{File: "spec/loan.yaml", Line: 7, Column: 3, Message: "no such type"}}
	input := &CompileError{Name: "spec", Diagnostics: diagnostics, RepositoryDiagnostics: diagnostics}
	for _, format := range formats {
		if format.WriteCompileError != nil {
			output := writeToString(t, format.WriteCompileError, input)
			requireContains(t, format.Name, output, "no such type")
			requireContains(t, format.Name, output, "spec/loan.yaml")
		}
	}
}

func TestWriteImpact_EveryFormatReportsResultAndWriteError(t *testing.T) {
	input := newExampleImpact(t)
	input.List = ListConstructs
	reader, closed := io.Pipe()
	testutil.RequireNoError(t, reader.CloseWithError(os.ErrClosed))
	for _, format := range formats {
		// The format ids requires an after suite, and is tested in package query.
		if write := format.Resolve(delta.Strict, false).WriteImpact; write != nil && format.Name != "ids" {
			requireContains(t, format.Name, writeToString(t, write, input), "studio.bookings.Instrument")
			if write(input, closed) == nil {
				t.Errorf("%s ignores a write error", format.Name)
			}
		}
	}
}

func TestBuildDiagram_ShowsOrCountsEveryOwedScenario(t *testing.T) {
	input := newExampleImpact(t)
	nodes := input.buildDiagram().nodes
	count := 0
	for _, node := range nodes {
		if node.class == graph.Scenario && node.kind != "new or revised" {
			size := 1
			if match := regexp.MustCompile(`^(\d+) more`).FindStringSubmatch(node.name); match != nil {
				size = testutil.Must(strconv.Atoi(match[1]))(t)
			}
			count += size
		}
	}
	if count == 0 || count != len(input.Result.Scenarios.Items) {
		t.Errorf("the diagram accounts for %d of %d owed scenarios", count, len(input.Result.Scenarios.Items))
	}
}

func TestWriteTrace_PathWithLocations(t *testing.T) {
	pair := compareExamplePair(t)
	between, ids, err := pair.ResolveNodes(t.Context(), "Instrument", "Setup")
	testutil.RequireNoError(t, err)
	path, _, err := between.FindPath(t.Context(), ids[0], ids[1])
	testutil.RequireNoError(t, err)
	trace := &Trace{
		Query: "path", Nodes: between.Index.Nodes(), Locator: testutil.Must(pair.LoadLocator(t.Context()))(t),
		Sections: []TraceSection{{Heading: "one hop", Members: ids, Links: path}},
	}
	for _, format := range formats {
		if format.WriteTrace != nil {
			output := writeToString(t, format.WriteTrace, trace)
			for _, expected := range []string{"one hop", "type studio.bookings.Setup", "type studio.bookings.Instrument", "bookings/data.yaml"} {
				requireContains(t, format.Name, output, expected)
			}
		}
	}
}
