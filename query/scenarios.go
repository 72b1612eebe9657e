package query

import (
	"context"
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/jsonfile"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/scenario"
	"ripple/query/input"
)

type (
	// Suite is a conformance suite, reduced to its provenance, ids and dependencies, as in package ingest.
	Suite = scenario.SuiteHandle
	// SuiteRefusal is the error for a suite that is not valid for the before revision.
	SuiteRefusal = input.SuiteError
)

// ScenariosFormat is the format of the file that [Suite.Write] writes, which is accepted wherever a suite is.
const ScenariosFormat = scenario.Format

// Scenarios derives the scenario inventory of a compiled specification: a suite without runnable steps.
// It includes the authored scenarios that the manifest lists; GetScenarioNotes reports their errors.
func (s *Spec) Scenarios() (*Suite, error) { return s.ScenariosContext(context.Background()) }

// ScenariosContext is Scenarios, and stops with the error of ctx when ctx is done.
func (s *Spec) ScenariosContext(ctx context.Context) (*Suite, error) {
	scenarios, err := scenario.Derive(ctx, s.Model.model)
	if err != nil {
		return nil, err
	}
	authored, _, err := s.resolveAuthored(ctx)
	if err != nil {
		return nil, err
	}
	scenarios = append(scenarios, authored.ExpandScenarios()...)
	slices.SortFunc(scenarios, func(a, b *scenario.Scenario) int { return strings.Compare(a.ID, b.ID) })
	return scenario.WrapSuite(scenario.NewSuite(s.Model.model, scenarios))
}

// ListScenarioIDs returns the sorted ids of Scenarios. It does not expand their dependencies, so it
// also works for an inventory that is too large for Scenarios.
func (s *Spec) ListScenarioIDs(ctx context.Context) ([]string, error) {
	derived, err := scenario.NewDeriver().Derive(ctx, s.Model.model)
	if err != nil {
		return nil, err
	}
	authored, _, err := s.resolveAuthored(ctx)
	if err != nil {
		return nil, err
	}
	scenarios := scenario.Flatten(slices.Concat(derived.Groups, authored.Groups))
	return sliceutil.Map(scenarios, func(listed *scenario.Scenario) string { return listed.ID }), nil
}

// GetScenarioNotes returns a `file:line:column` message for each error in the authored scenario files
// of a compiled specification.
func (s *Spec) GetScenarioNotes() ([]string, error) {
	_, warnings, err := s.resolveAuthored(context.Background())
	return s.formatWarnings(warnings), err
}

// resolveAuthored returns the inventory of the authored scenarios, and the warnings about their files.
func (s *Spec) resolveAuthored(ctx context.Context) (scenario.Inventory, diag.List, error) {
	listed, err := s.toRevision().ReadScenarios(ctx)
	inventory, warnings := scenario.ResolveAuthored(s.Model.model, new(scenario.AuthoredParser).Parse(listed.Files))
	return inventory, slices.Concat(listed.Warnings, warnings), err
}

// formatWarnings returns one line for each warning, with a path that opens from the working directory
// or, for a commit, from the top of the repository.
func (s *Spec) formatWarnings(warnings diag.List) []string {
	lines := scenario.FormatWarnings(warnings.WithDirectory(s.origin.Path))
	if s.Name != s.origin.Path {
		for i := range lines {
			lines[i] += " (in " + s.Name + ")"
		}
	}
	return lines
}

// IsScenarioInventory reports whether data is in ScenariosFormat, and so can be regenerated.
func IsScenarioInventory(data []byte) bool {
	var file struct {
		Format string `json:"format"`
	}
	return jsonfile.Unmarshal("", data, &file) == nil && file.Format == ScenariosFormat
}

// ReadSuite parses a suite of any version, or a file that `ripple scenarios` wrote. The name is for errors.
func ReadSuite(name string, data []byte) (*Suite, error) {
	return scenario.WrapSuite(scenario.ReadSuite(name, data))
}

// ReadSuiteInput parses the suite that an ess-conformance-input carrier selects.
func ReadSuiteInput(name string, data []byte) (*Suite, error) {
	return scenario.WrapSuite(scenario.ReadSuiteInput(name, data))
}
