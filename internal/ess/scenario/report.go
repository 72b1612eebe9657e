package scenario

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/jsonfile"
	"ripple/internal/ess/model"
)

// ReportFormat identifies the report of a conformance run.
const ReportFormat = "ess-conformance-report/2"

// simulatedClockProfile is the producer profile of ESS's own runner. Its clock starts at a constant in every run.
const simulatedClockProfile = "rust-scenario-status/1"

// Passed is the only status of a scenario in a report that counts as a pass.
const Passed = "passed"

// statuses are the keys of a report's `outcomes`.
var statuses = []string{Passed, "failed", "error", "unsupported", "skipped"}

// Report is the status of each scenario in one run of one implementation. It is immutable.
type Report struct {
	name string
	file reportFile
}

// reportFile is what Ripple reads and stores of a report. Other keys are ignored.
type reportFile struct {
	Format          string `json:"format"`
	SpecDigest      string `json:"spec_digest"`
	Implementation  string `json:"implementation"`
	ProducerProfile string `json:"producer_profile"`
	// Suite is kept so that runs of different suites are different reports.
	Suite struct {
		Digest string `json:"digest"`
	} `json:"suite"`
	CompletedAt uint64                  `json:"completed_at"`
	Counts      map[string]int          `json:"counts"`
	Outcomes    map[string][]scenarioID `json:"outcomes"`
}

// ReadReport reads an ess-conformance-report/2 file. name is used in errors.
func ReadReport(name string, data []byte) (*Report, error) {
	var head struct {
		Format string `json:"format"`
	}
	if err := jsonfile.Unmarshal(name, data, &head); err != nil {
		return nil, err
	}
	if head.Format != ReportFormat {
		return nil, jsonfile.ErrorAt(name, data, "/format", fmt.Sprintf(
			"`format` is %q, expected %s: write the report with `ess verify conform run --report-format 2 --report-out FILE`", head.Format, ReportFormat))
	}
	report := &Report{name: name}
	if err := jsonfile.Unmarshal(name, data, &report.file); err != nil {
		return nil, err
	}
	if pointer, problem := report.file.findProblem(); problem != "" {
		return nil, jsonfile.ErrorAt(name, data, pointer, problem)
	}
	for _, ids := range report.file.Outcomes {
		slices.Sort(ids)
	}
	return report, nil
}

// findProblem returns the location and description of the first inconsistency in f, or "" if there is none.
func (f *reportFile) findProblem() (pointer jsontext.Pointer, message string) {
	if _, err := model.ParseHash(f.SpecDigest); err != nil {
		return "/spec_digest", fmt.Sprint("`spec_digest`: ", err)
	}
	if strings.TrimSpace(f.Implementation) == "" || hasControlCharacter(f.Implementation) {
		return "/implementation", "`implementation` must be one line of text"
	}
	if f.Outcomes == nil || f.Counts == nil {
		return "", "invalid report: `outcomes` and `counts` are required"
	}
	statusByID := map[scenarioID]string{}
	for _, status := range statuses {
		for index, id := range f.Outcomes[status] {
			pointer = jsontext.Pointer(fmt.Sprintf("/outcomes/%s/%d", status, index))
			if id == "" { // null
				return pointer, "a scenario id must be one line of text"
			}
			if other, isListed := statusByID[id]; isListed {
				return pointer, fmt.Sprintf("scenario %q is already listed as %s", id, other)
			}
			statusByID[id] = status
		}
		if count := len(f.Outcomes[status]); f.Counts[status] != count {
			return jsontext.Pointer("/counts/" + status), fmt.Sprintf("`counts.%s` is %d, and `outcomes.%s` lists %d", status, f.Counts[status], status, count)
		}
	}
	for status := range f.Outcomes {
		if !slices.Contains(statuses, status) {
			return "/outcomes", fmt.Sprintf("`outcomes` must have only the keys %s", strings.Join(statuses, ", "))
		}
	}
	if f.Counts["total"] != len(statusByID) {
		return "/counts/total", fmt.Sprintf("`counts.total` is %d, and `outcomes` lists %d", f.Counts["total"], len(statusByID))
	}
	return "", ""
}

// CheckModel returns an error unless the run was of the model m.
func (r *Report) CheckModel(m *model.Model) error {
	if r.file.SpecDigest == m.Digest().String() {
		return nil
	}
	return fmt.Errorf("%s: the report is of model %s, and the revision is %s: attach it to the revision that its suite was made from%s",
		r.name, r.file.SpecDigest, m.Digest(), m.DigestMismatchHint())
}

// Name returns the name of the file that the report was read from.
func (r *Report) Name() string { return r.name }

// Implementation returns the identity of the implementation. ESS's runners write a name, a space and a version.
func (r *Report) Implementation() string { return r.file.Implementation }

// ListStatuses yields the id of each scenario of the run with its status.
func (r *Report) ListStatuses() iter.Seq2[string, string] {
	return func(yield func(id, status string) bool) {
		for _, status := range statuses {
			for _, id := range r.file.Outcomes[status] {
				if !yield(string(id), status) {
					return
				}
			}
		}
	}
}

// IsOlderThan reports whether both runs have a wall-clock time, and r completed first.
func (r *Report) IsOlderThan(other *Report) bool {
	return r.file.ProducerProfile != simulatedClockProfile && other.file.ProducerProfile != simulatedClockProfile &&
		r.file.CompletedAt < other.file.CompletedAt
}

// Encode returns the report in a canonical form that [ReadReport] reads.
func (r *Report) Encode() ([]byte, error) { return json.Marshal(&r.file, json.Deterministic(true)) }
