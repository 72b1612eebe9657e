package scenario_test

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/scenario"
)

func TestReadSuite_SynthesisRefusals(t *testing.T) {
	const id, code, authoredID = "b.d.Ring/outcome/muted", "ESS-SYNTH-004", "b.d/authored/quiet"
	for keys, expected := range map[string]scenario.RefusedScenario{
		`"scenario": "` + id + `"`:                                           {ID: id, Code: code},
		`"scenario": "` + id + `", "covered_by": "` + authoredID + `"`:       {ID: id, Code: code, CoveredBy: authoredID},
		`"scenario": "` + id + `", "covered_by": "b.d/authored/unselected"`:  {ID: id, Code: code},
		`"scenario": null, "subject": {"kind": "view", "name": "b.d.Peals"}`: {Subject: "view b.d.Peals", Code: code},
		`"scenario": null, "subject": null, "source": "scenarios/a.yaml"`:    {Subject: "scenarios/a.yaml", Code: code},
	} {
		suite := testutil.ValueOrPanic(readAndAdmit(replaceAll(buildCoveredSuite(), `"outside_origin"`, `"in_scope", `+keys)))
		var written bytes.Buffer
		if err := suite.Write(&written); err != nil {
			t.Fatal(err)
		}
		for _, suite := range []*scenario.Suite{suite, testutil.ValueOrPanic(readAndAdmit(written.String()))} {
			if diff := cmp.Diff([]scenario.RefusedScenario{expected}, suite.Refused); diff != "" {
				t.Errorf("%s: %s", keys, diff)
			}
			suiteError, rejected := errors.AsType[*scenario.SuiteError](suite.CheckComplete())
			if rejected != (expected.CoveredBy == "") ||
				rejected && (suiteError.Tag != scenario.InvalidCoverage || !strings.Contains(suiteError.Message, expected.GetName())) {
				t.Errorf("%s: CheckComplete returned %v", keys, suiteError)
			}
		}
	}
	if suite := testutil.ValueOrPanic(readAndAdmit(buildCoveredSuite())); len(suite.Refused) > 0 || suite.CheckComplete() != nil {
		t.Errorf("a refusal outside the scope is listed: %v", suite.Refused)
	}
}

func TestReadSuite_EveryAdopterSuite(t *testing.T) {
	for _, entry := range testutil.Sample(testutil.ValueOrPanic(os.ReadDir(testutil.SharedPath(t, "ess", "adopters", "suites")))) {
		t.Run(entry.Name(), func(t *testing.T) {
			t.Parallel()
			data := testutil.ReadAdopterFile(t, "suites/"+entry.Name())
			suite, err := scenario.ReadSuite(entry.Name(), data)
			if err != nil {
				t.Fatal(err)
			}
			if expected := len(gjson.GetBytes(data, "scenarios").Map()); len(suite.Scenarios) != expected {
				t.Errorf("read %d scenarios, expected %d", len(suite.Scenarios), expected)
			}
		})
	}
}

func TestCoverageNotice_KeyOrderIsCanonical(t *testing.T) {
	const expected = `impact selection {"scope":{"kind":"system"},"origins":"generated_and_authored","filter":{"kind":"all"}} `
	suite := testutil.ValueOrPanic(scenario.ReadSuite("suite.json", testutil.ReadAdopterFile(t, "suites/loom-committed.json.gz")))
	if notice := suite.Coverage.Notice(); !strings.HasPrefix(notice, expected) {
		t.Errorf("got %s", notice)
	}
}
