package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/jsonfile"
	"ripple/internal/ess/model"
)

const (
	suitePrefix   = "ess-conformance/"
	carrierFormat = "ess-conformance-input/1"
)

// suiteFile is what Ripple reads of an ESS suite, a carrier of one, or a ripple-scenarios/1 file.
// Other keys are ignored, which is why every version of ESS's format can be read.
type suiteFile struct {
	Format           string                          `json:"format"`
	Provenance       *Provenance                     `json:"provenance"`
	Scenarios        map[scenarioID]*decodedScenario `json:"scenarios"`
	Coverage         *coverageFile                   `json:"coverage"`
	Refused          []RefusedScenario               `json:"refused"`
	UnknownStepKinds []string                        `json:"unknown_step_kinds"`
	IsPartial        bool                            `json:"partial"`
	carrierFile
}

// ReadSuite reads an ESS suite of any version, an ess-conformance-input/1 carrier, or a ripple-scenarios/1
// file. name is used in errors. Call [Suite.Admit] before relying on the result.
func ReadSuite(name string, data []byte) (*Suite, error) {
	var file suiteFile
	if err := jsonfile.Unmarshal(name, data, &file); err != nil {
		return nil, err
	}
	if file.Format == carrierFormat {
		return file.readSelectedSuite(name)
	}
	return file.buildSuite(name, data)
}

// ReadSuiteInput is [ReadSuite] for a file that must be an ess-conformance-input/1 carrier.
func ReadSuiteInput(name string, data []byte) (*Suite, error) {
	var head struct {
		Format string `json:"format"`
	}
	if err := jsonfile.Unmarshal(name, data, &head); err != nil {
		return nil, err
	}
	if head.Format != carrierFormat {
		return nil, jsonfile.ErrorAt(name, data, "/format", "`format` must be "+carrierFormat+"; pass a plain suite with --suite")
	}
	return ReadSuite(name, data)
}

// buildSuite validates f and converts it. data is the content of the file name, for error positions.
func (f *suiteFile) buildSuite(name string, data []byte) (*Suite, error) {
	if pointer, problem := f.findProblem(); problem != "" {
		return nil, jsonfile.ErrorAt(name, data, pointer, problem)
	}
	suite := &Suite{Provenance: *f.Provenance, UnknownStepKinds: f.UnknownStepKinds, decoded: map[*Scenario]*decodedScenario{}}
	suite.IsPartial = f.IsPartial || f.Provenance.Component != ""
	for id, body := range f.Scenarios {
		if body == nil {
			return nil, jsonfile.ErrorAt(name, data, jsontext.Pointer("/scenarios").AppendToken(string(id)), "a scenario must be an object")
		}
		body.scenario.ID = string(id)
		suite.Scenarios = append(suite.Scenarios, &body.scenario)
		suite.decoded[&body.scenario] = body
	}
	slices.SortFunc(suite.Scenarios, compareByID)
	suite.loadStepsDigests = f.newStepsDigestLoader(data)
	if f.Coverage == nil {
		suite.setRefused(f.Refused, name, data, "/refused")
		return suite, nil
	}
	var err error
	suite.Coverage, err = f.Coverage.buildCoverage(name, data, suite)
	return suite, err
}

// findProblem returns the location and description of the first invalid top-level key, or "" if there is none.
func (f *suiteFile) findProblem() (pointer jsontext.Pointer, message string) {
	switch {
	case f.Format != "" && f.Format != Format:
		return "/format", fmt.Sprintf("unsupported suite format %q: expected an ESS conformance suite, %s or %s", f.Format, carrierFormat, Format)
	case f.Provenance == nil:
		return "", "invalid suite: `provenance` is missing"
	case f.Scenarios == nil:
		return "", "invalid suite: `scenarios` is missing"
	case f.Format == Format:
		return "", ""
	}
	versionText := f.Provenance.SuiteVersion
	version, err := strconv.ParseUint(strings.TrimPrefix(versionText, suitePrefix), 10, 32)
	switch {
	case err != nil || version == 0 || versionText != fmt.Sprint(suitePrefix, version):
		return "/provenance/suite_version", fmt.Sprintf("invalid suite version %q: expected %sN", versionText, suitePrefix)
	case version >= 5 && version%2 == 1 && f.Coverage == nil:
		return "/provenance/suite_version", versionText + " requires a `coverage` inventory, and this suite has none"
	}
	return "", ""
}

// UnmarshalJSONFrom decodes the typed keys, and keeps the original object in p.JSON.
func (p *Provenance) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	type keys Provenance
	raw, err := dec.ReadValue()
	if err != nil {
		return err
	}
	if json.Unmarshal(raw, (*keys)(p)) != nil {
		return errors.New("expected an object whose system, versions and digests are strings")
	}
	if p.System == "" || p.SpecificationVersion == "" || hasControlCharacter(p.System+p.SpecificationVersion) {
		return errors.New("`system` and `specification_version` must each be a line of text")
	}
	for _, digest := range [][2]string{{"spec_digest", p.SpecDigest}, {"contract_digest", p.ContractDigest}} {
		if _, err := model.ParseHash(digest[1]); err != nil {
			return fmt.Errorf("`%s`: %w", digest[0], err)
		}
	}
	p.JSON = raw.Clone()
	return p.JSON.Compact()
}

// scenarioID is one line of text. Its grammar is not checked, as new versions keep adding to it.
type scenarioID string

func (id *scenarioID) UnmarshalText(text []byte) error {
	if *id = scenarioID(text); len(bytes.TrimSpace(text)) == 0 || hasControlCharacter(string(text)) {
		return errors.New("a scenario id must be one line of text")
	}
	return nil
}

func hasControlCharacter(text string) bool { return strings.ContainsFunc(text, unicode.IsControl) }

// decodedScenario is a scenario with the parts of its steps that [Suite.Admit] resolves against the model.
type decodedScenario struct {
	scenario Scenario
	// absent lists the events that the steps name only to assert their absence.
	absent []model.Ref
	steps  []suiteStep
	// storedDigest is the digest of the steps in a ripple-scenarios/1 file.
	storedDigest string
}

func (b *decodedScenario) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	var body struct {
		scenarioBody
		Steps []suiteStep `json:"steps"`
		// AbsentEvents abbreviates runs of expect_no_event steps, from ess-conformance/52 on.
		AbsentEvents []struct {
			Except []string `json:"except"`
		} `json:"absent_events"`
	}
	if err := json.UnmarshalDecode(dec, &body); err != nil {
		return err
	}
	if body.Source == nil {
		return errors.New("`source` is missing, so the scenario's dependencies are unknown")
	}
	var observed []model.Ref
	for _, step := range body.Steps {
		if step.Actor != "" {
			body.ArrangedBy = append(body.ArrangedBy, newActorRef(string(step.Actor)))
		}
		if event := (model.Ref{Kind: model.KindEvent, Name: string(step.Event)}); step.Kind == "expect_no_event" {
			b.absent = append(b.absent, event)
		} else if step.Event != "" {
			observed = append(observed, event)
		}
	}
	sources := normalizeRefs(body.Source)
	for _, run := range body.AbsentEvents {
		for _, source := range sources {
			if source.Kind == model.KindEvent && !slices.Contains(run.Except, source.Name) {
				b.absent = append(b.absent, source)
			}
		}
	}
	b.scenario = Scenario{Sources: sources, Sets: body.Sets, Arrangers: subtractRefs(normalizeRefs(body.ArrangedBy), sources), Exercises: body.Exercises}
	b.storedDigest, b.steps = body.StepsDigest, body.Steps
	b.absent = subtractRefs(normalizeRefs(b.absent), normalizeRefs(observed))
	return nil
}

// lenientString decodes a JSON string and skips any other value. Unknown step kinds may use a key differently.
type lenientString string

func (t *lenientString) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '"' {
		return dec.SkipValue()
	}
	return json.UnmarshalDecode(dec, (*string)(t))
}
