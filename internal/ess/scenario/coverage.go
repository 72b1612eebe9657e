package scenario

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/jsonfile"
	"ripple/internal/ess/model"
)

// coverageFile is the part of a suite's `coverage` inventory that states whether the suite is complete.
type coverageFile struct {
	Selection jsontext.Value `json:"selection"`
	Knowledge string         `json:"knowledge"`
	Generated []string       `json:"generated"`
	Authored  []string       `json:"authored"`
	Refused   []struct {
		RefusedScenario
		Scope string `json:"scope"`
		// Construct shadows RefusedScenario.Subject, which is its name.
		Construct *model.Ref `json:"subject"`
		File      string     `json:"source"`
	} `json:"refused"`
}

// coverageSelection is `coverage.selection`. It declares its keys in the order in which ESS prints them.
type coverageSelection struct {
	Scope struct {
		Kind      string `json:"kind"`
		Component string `json:"component,omitzero"`
	} `json:"scope"`
	Origins string `json:"origins,omitzero"`
	Filter  struct {
		Kind   string   `json:"kind"`
		IDs    []string `json:"ids,omitzero"`
		Parent struct {
			Version       string `json:"version,omitzero"`
			DigestProfile string `json:"digest_profile,omitzero"`
			Digest        string `json:"digest"`
		} `json:"parent,omitzero"`
	} `json:"filter"`
}

// buildCoverage validates c against suite and records its refused scenarios there. data is the content of the file name.
func (c *coverageFile) buildCoverage(name string, data []byte, suite *Suite) (*Coverage, error) {
	if pointer, problem := c.findProblem(suite); problem != "" {
		return nil, newSuiteError(InvalidCoverage, "%v", jsonfile.ErrorAt(name, data, "/coverage"+pointer, problem))
	}
	suite.setRefused(c.listRefused(), name, data, "/coverage/refused")
	var selected coverageSelection
	_ = json.Unmarshal(c.Selection, &selected) // validated by findProblem
	suite.IsPartial = suite.IsPartial || selected.Filter.Kind != "all" || selected.Origins == "authored"
	canonical, err := json.Marshal(selected)
	return &Coverage{Selection: canonical, Digest: computeFileDigest(data)}, err
}

// listRefused returns the refusals in the suite's scope. Only a selected authored scenario covers one.
func (c *coverageFile) listRefused() []RefusedScenario {
	var refused []RefusedScenario
	for _, entry := range c.Refused {
		if entry.Scope == "outside_component" || entry.Scope == "outside_origin" {
			continue
		}
		if !slices.Contains(c.Authored, entry.CoveredBy) {
			entry.CoveredBy = ""
		}
		if entry.ID == "" {
			if entry.Subject = entry.File; entry.Construct != nil {
				entry.Subject = entry.Construct.String()
			}
		}
		refused = append(refused, entry.RefusedScenario)
	}
	return refused
}

func computeFileDigest(data []byte) string { return "sha256:" + model.Sum(data).String() }

// findProblem returns the location and description of the first inconsistency in c, or "" if there is none.
func (c *coverageFile) findProblem(suite *Suite) (pointer jsontext.Pointer, message string) {
	var selected coverageSelection
	if json.Unmarshal(c.Selection, &selected) != nil || selected.Scope.Kind == "" || selected.Filter.Kind == "" {
		return "/selection", "`selection` must be an object with a `scope` and a `filter`"
	}
	if selected.Scope.Component != suite.Provenance.Component {
		return "/selection/scope", fmt.Sprintf("the coverage has component %q, and the provenance has %q", selected.Scope.Component, suite.Provenance.Component)
	}
	if c.Knowledge != "complete_inventory" {
		return "/knowledge", fmt.Sprintf("`knowledge` is %q, expected complete_inventory: the suite's missing scenarios are unknown", c.Knowledge)
	}
	listed := slices.Sorted(slices.Values(slices.Concat(c.Generated, c.Authored)))
	if !slices.EqualFunc(listed, suite.Scenarios, func(id string, s *Scenario) bool { return id == s.ID }) {
		return "/generated", "`generated` and `authored` do not list exactly the suite's scenarios"
	}
	return "", ""
}

// carrierFile is a selected suite with the suites that it was filtered from, nearest first, each as JSON text.
type carrierFile struct {
	SuiteJSON    string   `json:"suite_json"`
	ParentSuites []string `json:"parent_suites"`
}

// readSelectedSuite returns the carrier's suite, after checking that each suite is a subset of its parent.
func (c *carrierFile) readSelectedSuite(name string) (*Suite, error) {
	var parent *Suite
	for i, text := range slices.Backward(slices.Concat([]string{c.SuiteJSON}, c.ParentSuites)) {
		innerName := name + "#suite_json"
		if i > 0 {
			innerName = fmt.Sprintf("%s#parent_suites[%d]", name, i-1)
		}
		var file suiteFile
		if err := jsonfile.Unmarshal(innerName, []byte(text), &file); err != nil {
			return nil, err
		}
		suite, err := file.buildSuite(innerName, []byte(text))
		if err != nil {
			return nil, err
		}
		if problem := findSubsetProblem(suite, parent); problem != "" {
			return nil, newSuiteError(InvalidCoverage, "%s: %s", innerName, problem)
		}
		parent = suite
	}
	return parent, nil
}

// findSubsetProblem describes why suite is not a selection from parent, or returns "". parent is nil for the root suite.
func findSubsetProblem(suite, parent *Suite) string {
	if suite.Coverage == nil {
		return "a suite in a carrier requires a `coverage` inventory, and this has none"
	}
	var selected coverageSelection
	_ = json.Unmarshal(suite.Coverage.Selection, &selected) // validated by buildCoverage
	switch parentDigest := selected.Filter.Parent.Digest; {
	case parent == nil && parentDigest == "":
		return ""
	case parent == nil || parentDigest != parent.Coverage.Digest:
		return "the carrier does not contain the exact suite that this one was selected from"
	}
	for _, s := range suite.Scenarios {
		if index, found := slices.BinarySearchFunc(parent.Scenarios, s, compareByID); !found || !s.Equal(parent.Scenarios[index]) {
			return fmt.Sprintf("scenario %q differs from its parent suite", s.ID)
		}
	}
	return ""
}
