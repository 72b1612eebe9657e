package scenario_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/artifact"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
)

func buildBellModel(version int) *model.Model {
	return testutil.ValueOrPanic(model.FromJSON(fmt.Appendf(nil, `{"system":"bell","version":%d,
		"events":{"b.d.Rang":{"name":"b.d.Rang"},"b.d.Broke":{"name":"b.d.Broke"}},"components":{"tower":{"name":"tower"}}}`, version)))
}

// buildBellSuite has each key on a line of its own, which the positions below rely on.
func buildBellSuite() string {
	return `{
"provenance": {
  "suite_version": "ess-conformance/34", "system": "bell", "specification_version": "v1",
  "spec_digest": "` + buildBellModel(1).Digest().String() + `",
  "contract_digest": "` + artifact.ContractDigest(buildBellModel(1)).String() + `", "scenario_initial_state": "empty"},
"scenarios": {
  "b.d.Ring/outcome/rung": {
    "one_time_response": {}, "purpose": "Rings.",
    "steps": [{"step": "execute_command", "actor": "b.d.Founder"}, {"step": "execute_command", "actor": "b.d.Ringer"},
      {"step": "later_kind", "actor": {"x": 1}}, {"step": "expect_event", "event": "b.d.Rang"},
      {"step": "expect_no_event", "event": "b.d.Broke"}, {"step": "expect_no_event", "event": "b.d.Rang"}],
    "source": [
      {"kind": "actor", "name": "b.d.Ringer"},
      {"kind": "outcome", "name": {"command": "b.d.Ring", "outcome": "rung"}},
      {"kind": "event", "name": "b.d.Rang"}, {"kind": "event", "name": "b.d.Broke"}]},
  "b.d/authored/quiet": {"source": []}}
}`
}

func replaceAll(text string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(text)
}

func buildCoveredSuite() string {
	return replaceAll(buildBellSuite(), "/34", "/35", `"scenarios": {`, `"coverage": {"knowledge": "complete_inventory",
  "selection": {"scope": {"kind": "system"}, "filter": {"kind": "all"}},
  "generated": ["b.d.Ring/outcome/rung"], "authored": ["b.d/authored/quiet"],
  "refused": [{"code": "ESS-SYNTH-004", "scope": "outside_origin"}]},
"scenarios": {`)
}

func readAndAdmit(text string) (*scenario.Suite, error) {
	suite, err := scenario.ReadSuite("suite.json", []byte(text))
	if err != nil {
		return nil, err
	}
	return suite.Admit(buildBellModel(1), buildBellModel(2))
}

func TestReadSuite_EquivalentEncodings(t *testing.T) {
	expected := []*scenario.Scenario{{
		ID: "b.d.Ring/outcome/rung",
		Sources: []model.Ref{
			{Kind: model.KindOutcome, Name: "b.d.Ring", Member: "rung"},
			{Kind: model.KindEvent, Name: "b.d.Rang"}, {Kind: model.KindActor, Name: "b.d.Ringer"},
		},
		Sets:      []model.Set{model.AllEvents},
		Arrangers: []model.Ref{{Kind: model.KindActor, Name: "b.d.Founder"}},
		// Ripple cannot interpret the first three steps, so the whole source is exercised.
		Exercises: []scenario.Exercise{
			{Construct: model.Ref{Kind: model.KindOutcome, Name: "b.d.Ring", Member: "rung"}},
			{Construct: model.Ref{Kind: model.KindEvent, Name: "b.d.Broke"}}, {Construct: model.Ref{Kind: model.KindEvent, Name: "b.d.Rang"}, Step: 4},
			{Construct: model.Ref{Kind: model.KindActor, Name: "b.d.Founder"}}, {Construct: model.Ref{Kind: model.KindActor, Name: "b.d.Ringer"}},
		},
	}, {ID: "b.d/authored/quiet"}}
	var written bytes.Buffer
	if err := testutil.ValueOrPanic(readAndAdmit(buildBellSuite())).Write(&written); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain":           buildBellSuite(),
		"first version":   replaceAll(buildBellSuite(), "/34", "/1"),
		"a later version": replaceAll(buildBellSuite(), "/34", "/120"),
		"with coverage":   buildCoveredSuite(),
		"BOM and CRLF":    "\ufeff" + replaceAll(buildBellSuite(), "\n", "\r\n"),
		"UTF-16":          testutil.ValueOrPanic(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(buildBellSuite())),
		"absent_events": replaceAll(buildBellSuite(), `"expect_no_event"`, `"expect_no_error"`, `"event": "b.d.Broke"`, `"x": 1`,
			`"purpose"`, `"absent_events": [{"before": 4, "except": ["b.d.Rang"]}], "purpose"`),
		"written back": written.String(),
	} {
		switch suite, err := readAndAdmit(text); {
		case err != nil:
			t.Errorf("%s: %v", name, err)
		case !slices.EqualFunc(expected, suite.Scenarios, (*scenario.Scenario).Equal):
			t.Errorf("%s: %s", name, cmp.Diff(expected, suite.Scenarios))
		case !bytes.HasSuffix(suite.Provenance.JSON, []byte(`,"scenario_initial_state":"empty"}`)):
			t.Errorf("%s: the provenance is %s", name, suite.Provenance.JSON)
		}
	}
}

func TestAdmit_EventSubsetIsNotAllEvents(t *testing.T) {
	s := testutil.ValueOrPanic(readAndAdmit(replaceAll(buildBellSuite(), `{"kind": "event", "name": "b.d.Rang"}, `, ""))).Scenarios[0]
	if len(s.Sets) > 0 || formatShortNames(s.Sources) != "Broke Ring/rung Ringer" {
		t.Errorf("got %v", s)
	}
}

func TestReadSuite_ErrorPositions(t *testing.T) {
	for _, c := range []struct{ original, replacement, expected string }{
		{`"Rings.",`, `"Rings."`, "9:5: invalid JSON"},
		{"b.d/authored/quiet", "b.d.Ring/outcome/rung", "16:3: invalid JSON: duplicate"},
		{"b.d/authored/quiet", `two\nlines`, "16:3: a scenario id must be one line"},
		{`{"source": []}`, `{}`, "16:3: `source` is missing"},
		{`{"source": []}`, `null`, "16:3: a scenario must be an object"},
		{`"source": []`, `"source": 7`, "16:26: expected a list"},
		{`"kind": "actor"`, `"kind": "person"`, `13:7: unknown construct kind "person"`},
		{`, "outcome": "rung"`, "", "14:7: "},
		{`"source": []`, `"source": [null]`, "16:37: "},
		{"ess-conformance/34", "ess-conformance/034", `3:3: invalid suite version "ess-conformance/034"`},
		{"ess-conformance/34", "ess-conformance/35", "3:3: ess-conformance/35 requires a `coverage` inventory"},
		{`"spec_digest": "`, `"spec_digest": "0`, "2:1: `spec_digest`"},
		{`"provenance"`, `"origin"`, "1:1: invalid suite: `provenance` is missing"},
		{`"scenarios"`, `"tests"`, "1:1: invalid suite: `scenarios` is missing"},
		{`"scenarios"`, `"format": "ess-diff/2", "scenarios"`, `6:1: unsupported suite format "ess-diff/2"`},
	} {
		if _, err := readAndAdmit(replaceAll(buildBellSuite(), c.original, c.replacement)); err == nil || !strings.HasPrefix(err.Error(), "suite.json:"+c.expected) {
			t.Errorf("%s: got %v, expected suite.json:%s", c.replacement, err, c.expected)
		}
	}
}

func buildCarrier(suite string, parents ...string) string {
	return fmt.Sprintf(`{"format": "ess-conformance-input/1", "suite_json": %s, "parent_suites": %s}`,
		testutil.ValueOrPanic(json.Marshal(suite)), testutil.ValueOrPanic(json.Marshal(parents)))
}

func buildSelectedSuite() string {
	filter := `{"kind": "explicit", "parent": {"digest": "sha256:` + model.Sum([]byte(buildCoveredSuite())).String() + `"}}`
	return replaceAll(buildCoveredSuite(), `{"kind": "all"}`, filter, `["b.d/authored/quiet"]`, "[]", ",\n  \"b.d/authored/quiet\": {\"source\": []}", "")
}

func TestAdmit_SuiteErrors(t *testing.T) {
	before, contract, zero := buildBellModel(1).Digest().String(), artifact.ContractDigest(buildBellModel(1)).String(), model.Hash{}.String()
	component := func(name string) string {
		return replaceAll(buildCoveredSuite(), `"kind": "system"`, `"kind": "component", "component": "`+name+`"`, `"system": `, `"component": "`+name+`", "system": `)
	}
	testutil.ValueOrPanic(readAndAdmit(component("tower")))
	for _, c := range []struct{ text, tag, message string }{
		{replaceAll(buildBellSuite(), `"bell"`, `"horn"`), scenario.SystemMismatch, "`horn`"},
		{replaceAll(buildBellSuite(), before, buildBellModel(2).Digest().String()), scenario.RevisionMismatch, "`--to`"},
		{replaceAll(buildBellSuite(), before, zero), scenario.RevisionMismatch, before},
		{replaceAll(buildBellSuite(), contract, zero), scenario.ContractMismatch, contract},
		{replaceAll(buildCoveredSuite(), "complete_inventory", "unknown"), scenario.InvalidCoverage, "suite.json:6:14"},
		{replaceAll(buildCoveredSuite(), `["b.d/authored/quiet"]`, "[]"), scenario.InvalidCoverage, "do not list exactly"},
		{replaceAll(buildCoveredSuite(), `"v1"`, `"v7"`), scenario.InvalidCoverage, "v7"},
		{component("cellar"), scenario.InvalidCoverage, "cellar"},
		{buildCarrier(buildBellSuite()), scenario.InvalidCoverage, "has none"},
		{buildCarrier(buildSelectedSuite()), scenario.InvalidCoverage, "exact suite"},
		{buildCarrier(buildSelectedSuite(), buildCoveredSuite()+"\n"), scenario.InvalidCoverage, "exact suite"},
		{buildCarrier(replaceAll(buildSelectedSuite(), "b.d.Ringer", "b.d.Sexton"), buildCoveredSuite()), scenario.InvalidCoverage, "differs from its parent"},
	} {
		_, err := readAndAdmit(c.text)
		if suiteError, ok := errors.AsType[*scenario.SuiteError](err); !ok || suiteError.Tag != c.tag || !strings.Contains(suiteError.Message, c.message) {
			t.Errorf("got %v, expected %s containing %s", err, c.tag, c.message)
		}
	}
}

func TestAdmit_DigestMismatchNamesNewerHeader(t *testing.T) {
	m := buildBellModel(3)
	m.Unestablished = []string{"the header ess/41"}
	if _, err := testutil.ValueOrPanic(scenario.ReadSuite("suite.json", []byte(buildBellSuite()))).Admit(m, nil); err == nil || !strings.Contains(err.Error(), "ess/41") {
		t.Errorf("got %v", err)
	}
}

func TestReadSuiteInput_ReturnsSelectedSuite(t *testing.T) {
	suite := testutil.ValueOrPanic(scenario.ReadSuiteInput("input.json", []byte(buildCarrier(buildSelectedSuite(), buildCoveredSuite()))))
	notice := suite.Coverage.Notice()
	if len(suite.Scenarios) != 1 || !strings.HasPrefix(notice, `impact selection {"scope":{"kind":"system"},`) ||
		!strings.HasSuffix(notice, "(exact suite sha256:"+model.Sum([]byte(buildSelectedSuite())).String()+")") {
		t.Errorf("%d scenarios; %s", len(suite.Scenarios), notice)
	}
	if _, err := scenario.ReadSuiteInput("input.json", []byte(buildBellSuite())); err == nil || !strings.Contains(err.Error(), "--suite") {
		t.Errorf("a plain suite as a carrier: %v", err)
	}
}
