package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/diag"
	"ripple/internal/base/jsonfile"
)

// RefusedScenario is a scenario, or a check of one, that is in a suite's scope and that ESS refused to synthesize.
type RefusedScenario struct {
	ID        string `json:"scenario,omitempty" doc:"The scenario's id, if the refusal has one."`
	Subject   string `json:"subject,omitempty" doc:"For a refusal without a scenario id, its construct or authored file."`
	Code      string `json:"code" doc:"ESS's refusal code."`
	CoveredBy string `json:"covered_by,omitempty" doc:"The authored scenario of the suite that substitutes for it."`
}

// GetName returns the scenario's id, or its subject if it has none.
func (r RefusedScenario) GetName() string { return cmp.Or(r.ID, r.Subject, "unnamed scenario") }

// String returns the scenario's name, the refusal code and the covering scenario, on one line.
func (r RefusedScenario) String() string {
	coverage := "uncovered"
	if r.CoveredBy != "" {
		coverage = "covered by " + r.CoveredBy
	}
	return diag.SanitizeLine(fmt.Sprintf("%s (%s, %s)", r.GetName(), r.Code, coverage))
}

// DescribeRefused returns the note for a non-empty refused: a heading, then one indented line for each.
func DescribeRefused(refused []RefusedScenario) string {
	var note strings.Builder
	fmt.Fprintf(&note, "the suite has %d synthesis refusal(s), so results do not cover these scenarios:", len(refused))
	for _, r := range refused {
		fmt.Fprintf(&note, "\n  %s", r)
	}
	return note.String()
}

// CheckComplete returns a [*SuiteError] if the suite was read with a refused scenario that no authored one
// covers. ESS rejects such a suite.
func (s *Suite) CheckComplete() error { return s.incomplete }

// setRefused records refused, which the file data lists at pointer.
func (s *Suite) setRefused(refused []RefusedScenario, name string, data []byte, pointer jsontext.Pointer) {
	s.Refused = refused
	if index := slices.IndexFunc(refused, func(r RefusedScenario) bool { return r.CoveredBy == "" }); index >= 0 {
		message := fmt.Sprintf("the suite's coverage is incomplete: synthesis refused %s; "+
			"ESS's formats reject such a suite, and --format list, markdown or ripple-json accepts it", refused[index])
		s.incomplete = newSuiteError(InvalidCoverage, "%v", jsonfile.ErrorAt(name, data, pointer, message))
	}
}
