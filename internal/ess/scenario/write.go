package scenario

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/ess/artifact"
	"ripple/internal/ess/model"
)

// Format identifies a file that lists scenarios and their dependencies, and has no runnable steps.
const Format = "ripple-scenarios/1"

type scenarioBody struct {
	Source      []model.Ref `json:"source"`
	Sets        []model.Set `json:"sets,omitempty"`
	ArrangedBy  []model.Ref `json:"arranged_by,omitempty"`
	Exercises   []Exercise  `json:"exercises,omitempty"`
	StepsDigest string      `json:"steps_digest,omitempty"`
}

// NewSuite returns a model's derived scenarios as a suite that is bound to that model.
func NewSuite(m *model.Model, scenarios []*Scenario) (*Suite, error) {
	p := Provenance{
		SuiteVersion: Format, System: m.System().System, SpecificationVersion: formatVersion(m),
		SpecDigest: m.Digest().String(), ContractDigest: artifact.ContractDigest(m).String(),
	}
	var err error
	p.JSON, err = json.Marshal(&p)
	return &Suite{Provenance: p, Scenarios: scenarios}, err
}

// Write writes the suite as ripple-scenarios/1. [ReadSuite] restores its provenance and scenarios.
func (s *Suite) Write(w io.Writer) error {
	file := struct {
		Format           string                     `json:"format"`
		Provenance       jsontext.Value             `json:"provenance"`
		Scenarios        model.Object[scenarioBody] `json:"scenarios"`
		Refused          []RefusedScenario          `json:"refused,omitempty"`
		UnknownStepKinds []string                   `json:"unknown_step_kinds,omitempty"`
		IsPartial        bool                       `json:"partial,omitzero"`
	}{Format, s.Provenance.JSON, make(model.Object[scenarioBody], len(s.Scenarios)), s.Refused, s.UnknownStepKinds, s.IsPartial}
	for i, sc := range s.Scenarios {
		file.Scenarios[i] = model.Entry[scenarioBody]{Key: sc.ID, Value: scenarioBody{sc.Sources, sc.Sets, sc.Arrangers, sc.Exercises, s.GetStepsDigests()[sc.ID]}}
	}
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.WithIndent("  ")), &file)
}
