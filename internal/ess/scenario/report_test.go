package scenario_test

import (
	"maps"
	"strings"
	"testing"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/scenario"
)

var validReport = `{"format": "ess-conformance-report/2",
"spec_digest": "` + strings.Repeat("ab", 32) + `",
"implementation": "desk 1.0", "producer_profile": "go-scenario-status/2", "completed_at": 5,
"counts": {"total": 3, "passed": 2, "skipped": 1},
"outcomes": {"passed": ["a", "b"], "skipped": ["c"]}}`

func TestReadReport_EncodingIsCanonical(t *testing.T) {
	report := testutil.Must(scenario.ReadReport("report.json", []byte(validReport)))(t)
	testutil.RequireEqual(t, "the statuses", map[string]string{"a": "passed", "b": "passed", "c": "skipped"}, maps.Collect(report.ListStatuses()))
	expected := testutil.Must(report.Encode())(t)
	for _, text := range []string{string(expected), "\ufeff" + strings.NewReplacer("\n", "\r\n", `"a", "b"`, `"b", "a"`).Replace(validReport)} {
		actual := testutil.Must(testutil.Must(scenario.ReadReport("report.json", []byte(text)))(t).Encode())(t)
		testutil.RequireEqual(t, "the encoding", string(expected), string(actual))
	}
}

func TestReadReport_InvalidFiles(t *testing.T) {
	for _, c := range []struct{ original, replacement, expected string }{
		{"report/2", "report/1", "report.json:1:2: `format` is \"ess-conformance-report/1\""},
		{"abab", "", "report.json:2:1: `spec_digest`"},
		{"desk 1.0", " ", "report.json:3:1: `implementation`"},
		{`"total": 3`, `"total": 4`, "report.json:4:12: `counts.total` is 4"},
		{`"total": 3`, `"total": 3.0`, "report.json:4:12: expected an integer"},
		{`["c"]`, `[]`, "report.json:4:37: `counts.skipped` is 1"},
		{`["c"]`, `["a"]`, `report.json:5:48: scenario "a" is already listed as passed`},
		{`["c"]`, `[null]`, "report.json:5:48: a scenario id"},
		{`["c"]`, `["c\n"]`, "report.json:5:48: a scenario id"},
		{`["c"]`, `["c"], "flaky": ["d"]`, "report.json:5:1: `outcomes` must have only"},
		{`"outcomes"`, `"results"`, "report.json:1:1: invalid report"},
	} {
		_, err := scenario.ReadReport("report.json", []byte(strings.Replace(validReport, c.original, c.replacement, 1)))
		if err == nil || !strings.HasPrefix(err.Error(), c.expected) {
			t.Errorf("with %s: error %v, expected %s", c.replacement, err, c.expected)
		}
	}
}

func TestReport_IsOlderThanIgnoresSimulatedClock(t *testing.T) {
	read := func(replacements ...string) *scenario.Report {
		return testutil.Must(scenario.ReadReport("report.json", []byte(strings.NewReplacer(replacements...).Replace(validReport))))(t)
	}
	earlier, later, simulated := read(), read(": 5", ": 6"), read(": 5", ": 6", "go-scenario-status/2", "rust-scenario-status/1")
	testutil.RequireEqual(t, "IsOlderThan", []bool{true, false, false, false},
		[]bool{earlier.IsOlderThan(later), later.IsOlderThan(earlier), earlier.IsOlderThan(earlier), earlier.IsOlderThan(simulated)})
}

func TestSuite_IsPartialSurvivesWrite(t *testing.T) {
	for text, expected := range map[string]bool{
		buildBellSuite(): false, buildCoveredSuite(): false, buildSelectedSuite(): true,
		replaceAll(buildBellSuite(), `"system": "bell"`, `"system": "bell", "component": "tower"`): true,
		replaceAll(buildCoveredSuite(), `"filter"`, `"origins": "authored", "filter"`):             true,
	} {
		var written strings.Builder
		testutil.RequireNoError(t, testutil.Must(readAndAdmit(text))(t).Write(&written))
		if actual := testutil.Must(readAndAdmit(written.String()))(t).IsPartial; actual != expected {
			t.Errorf("IsPartial is %t, expected %t, for %s", actual, expected, text)
		}
	}
}
