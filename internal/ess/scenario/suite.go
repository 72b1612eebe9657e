package scenario

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/artifact"
	"ripple/internal/ess/model"
	"ripple/query/input"
)

// Suite is a conformance suite or a written inventory, reduced to what impact needs.
type Suite struct {
	Provenance Provenance
	// Scenarios are sorted by id.
	Scenarios []*Scenario
	// Coverage is set if the suite declares which scenarios it selects.
	Coverage *Coverage
	// IsPartial is set if the suite is a selection by id, by component or of the authored scenarios.
	IsPartial bool
	// Refused are the scenarios in the suite's scope that it lacks because synthesis refused them.
	Refused []RefusedScenario
	// UnknownStepKinds are the sorted kinds of the steps that [Suite.Admit] could not interpret.
	UnknownStepKinds []string

	// incomplete is the result of CheckComplete.
	incomplete error
	// decoded contains the steps of each scenario until the suite is admitted.
	decoded map[*Scenario]*decodedScenario
	// loadStepsDigests is nil for a derived inventory.
	loadStepsDigests func() map[string]string
}

// Provenance identifies the model that a suite was generated from.
type Provenance struct {
	SuiteVersion         string `json:"suite_version"`
	System               string `json:"system"`
	SpecificationVersion string `json:"specification_version"`
	SpecDigest           string `json:"spec_digest"`
	ContractDigest       string `json:"contract_digest"`
	Component            string `json:"component,omitempty"`
	// JSON is the complete original object, compacted. ess-impact/3 repeats it.
	JSON jsontext.Value `json:"-"`
}

// Coverage is a suite's declaration of the scenarios that it contains.
type Coverage struct {
	// Selection is the scope, origins and filter, as compact JSON.
	Selection jsontext.Value
	// Digest is of the suite's exact bytes: "sha256:" and 64 hex digits.
	Digest string
}

// Notice returns the message that a result counts only the selected scenarios.
func (c *Coverage) Notice() string {
	return fmt.Sprintf("impact selection %s (exact suite %s)", c.Selection, c.Digest)
}

// SuiteError reports that a suite is not valid for a revision.
type SuiteError = input.SuiteError

// The tags of a [SuiteError].
const (
	InvalidCoverage  = "coverage"
	SystemMismatch   = "suite-from-another-system"
	RevisionMismatch = "suite-from-another-revision"
	ContractMismatch = "suite-contract-mismatch"
)

func newSuiteError(tag, format string, args ...any) error {
	return &SuiteError{Tag: tag, Message: fmt.Sprintf(format, args...)}
}

// Admit checks that the suite was generated from before. It returns a copy with each scenario's Exercises, and in which
// the set of all events replaces the absent events that enumerate it.
// The error is a [*SuiteError]. after only improves a message; it may be nil.
func (s *Suite) Admit(before, after *model.Model) (*Suite, error) {
	if err := s.checkProvenance(before, after); err != nil {
		return nil, err
	}
	admitted := *s
	admitted.Scenarios, admitted.decoded = slices.Clone(s.Scenarios), nil
	events, inputs := model.AllEvents.Members(before), &inputResolver{model: before, executions: map[executionKey][]Exercise{}}
	for i, sc := range s.Scenarios {
		decoded := s.decoded[sc]
		if decoded == nil || len(decoded.steps) == 0 {
			continue
		}
		resolved := *sc
		admitted.Scenarios[i] = &resolved
		var unknownKinds []string
		resolved.Exercises, unknownKinds = resolveExercises(decoded.steps, slices.Concat(sc.Sources, sc.Arrangers), inputs)
		admitted.UnknownStepKinds = sliceutil.SortUnique(admitted.UnknownStepKinds, unknownKinds)
		first := slices.IndexFunc(sc.Sources, func(r model.Ref) bool { return r.Kind == model.KindEvent })
		if end := first + len(events); len(decoded.absent) > 0 && first >= 0 && end <= len(sc.Sources) && slices.Equal(sc.Sources[first:end], events) {
			resolved.Sources = slices.Concat(sc.Sources[:first], subtractRefs(slices.Clone(events), decoded.absent), sc.Sources[end:])
			resolved.Sets = []model.Set{model.AllEvents}
		}
	}
	return &admitted, nil
}

// FormatStepsNote returns a note on the scenarios that precise selection selects by their whole source, or "".
func (s *Suite) FormatStepsNote() string {
	if len(s.UnknownStepKinds) > 0 {
		return fmt.Sprintf("scenarios with a step of kind %q are selected by their whole source, because Ripple does not interpret that kind", s.UnknownStepKinds)
	}
	if s.Provenance.SuiteVersion != Format && len(s.Scenarios) > 0 && !slices.ContainsFunc(s.Scenarios, func(sc *Scenario) bool { return len(sc.Exercises) > 0 }) {
		return "the suite has no steps, so its scenarios are selected by their whole source: attach it again with `ripple ingest --suite`"
	}
	return ""
}

// AdmitAfter is Admit for a suite of the after revision. before only improves a message.
func (s *Suite) AdmitAfter(before, after *model.Model) (*Suite, error) {
	switch digest := s.Provenance.SpecDigest; digest {
	case after.Digest().String():
		return s.Admit(after, nil)
	case before.Digest().String():
		return nil, newSuiteError(RevisionMismatch, "`--to-suite` was made from the `--from` revision (%s); pass the suite of the `--to` revision (%s)", digest, after.Digest())
	default:
		return nil, newSuiteError(RevisionMismatch, "`--to-suite` was made from model %s, and the `--to` revision is %s%s", digest, after.Digest(), after.DigestMismatchHint())
	}
}

// FindScenario returns the scenario with the given id, or nil.
func (s *Suite) FindScenario(id string) *Scenario {
	if index, found := slices.BinarySearchFunc(s.Scenarios, &Scenario{ID: id}, compareByID); found {
		return s.Scenarios[index]
	}
	return nil
}

// checkProvenance returns a [*SuiteError] unless the suite's system, version and digests are those of before.
func (s *Suite) checkProvenance(before, after *model.Model) error {
	p, header := s.Provenance, before.System()
	switch covered := s.Coverage != nil; {
	case covered && p.SpecificationVersion != formatVersion(before):
		return newSuiteError(InvalidCoverage, "the suite's coverage is of specification version %q, and the before revision is %s",
			p.SpecificationVersion, formatVersion(before))
	case covered && p.Component != "" && before.Find(model.KindComponent, p.Component) == nil:
		return newSuiteError(InvalidCoverage, "the suite's coverage is of component %q, which the before revision lacks", p.Component)
	case p.System != header.System:
		return newSuiteError(SystemMismatch, "the suite is of system %#q, and the revisions are of `%s`", p.System, header.System)
	case p.SpecDigest == before.Digest().String():
	case after != nil && p.SpecDigest == after.Digest().String():
		return newSuiteError(RevisionMismatch, "the suite was made from the `--to` revision (%s); "+
			"pass the suite of the `--from` revision (%s)", p.SpecDigest, before.Digest())
	case after != nil:
		return newSuiteError(RevisionMismatch, "the suite was made from model %s, which is neither the before revision (%s) "+
			"nor the after revision (%s)%s", p.SpecDigest, before.Digest(), after.Digest(), before.DigestMismatchHint())
	default:
		return newSuiteError(RevisionMismatch, "the suite was made from model %s, and the revision is %s%s",
			p.SpecDigest, before.Digest(), before.DigestMismatchHint())
	}
	if expected := artifact.ContractDigest(before).String(); p.ContractDigest != expected {
		return newSuiteError(ContractMismatch, "the suite has contract digest %s, expected %s for its model: regenerate the suite",
			p.ContractDigest, expected)
	}
	return nil
}

func formatVersion(m *model.Model) string { return fmt.Sprint("v", m.System().Version) }
