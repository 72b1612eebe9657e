package report

import (
	"context"
	"fmt"
	"slices"

	"ripple/internal/base/parallel"
	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
	"ripple/internal/impact"
	"ripple/query/api"
)

// Impact is an impact result with the data that its reports need.
type Impact struct {
	// Delta has no changes in a what-if, and the same before and after revision.
	Delta       *delta.Delta
	Result      *impact.Result
	Explanation *impact.Explanation
	// Provenance describes the scenarios' source. If it is nil, ESS's two formats omit the scenarios.
	Provenance *scenario.Provenance
	Locator    comparison.Locator
	WhatIf     bool
	// ESSScenarioCount is the number of scenarios that ESS's newest rule set selects. It is set under precise selection.
	ESSScenarioCount *int
	// Dependents is empty unless the result comes from a store. ESS's formats and the lists omit it.
	Dependents api.DependentReport
	// List selects what the list format prints. The default is ListScenarios.
	List string
}

// LoadDetails sets those of Provenance, Explanation and ESSScenarioCount that format prints. They are independent and
// slow, so they are computed in parallel. As in ESS, its formats reject a suite with an uncovered synthesis refusal.
func (r *Impact) LoadDetails(ctx context.Context, result *comparison.Impact, format Format) error {
	isESS := format.IsESS && !result.IsWhatIf
	if result.Suite != nil && isESS {
		if err := result.Suite.CheckComplete(); err != nil {
			return err
		}
	}
	var group parallel.Group
	if result.HasScenarios && isESS {
		group.Go(func() (err error) { r.Provenance, err = getProvenance(result); return err })
	}
	if !format.IsList {
		group.Go(func() (err error) { r.Explanation, err = result.Explain(ctx); return err })
	}
	if !format.IsList && result.HasScenarios && result.Rules == delta.Strict {
		r.ESSScenarioCount = new(int)
		group.Go(func() (err error) { *r.ESSScenarioCount, err = result.CountESSScenarios(ctx); return err })
	}
	return group.Wait()
}

// getProvenance returns the provenance of the suite, or else of the scenarios derived from the before revision.
func getProvenance(result *comparison.Impact) (*scenario.Provenance, error) {
	if result.Suite != nil {
		return &result.Suite.Provenance, nil
	}
	derived, err := scenario.NewSuite(result.Comparison.Before(), nil)
	if err != nil {
		return nil, err
	}
	return &derived.Provenance, nil
}

// sourceLine is a line of the after revision, or of the before revision if Revision is "before".
type sourceLine struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Revision string `json:"revision,omitempty"`
}

// newSourceLine returns nil for a nil location.
func newSourceLine(location *comparison.Location) *sourceLine {
	switch {
	case location == nil:
		return nil
	case location.Revision == graph.Before:
		return &sourceLine{location.File, location.Line, "before"}
	}
	return &sourceLine{File: location.File, Line: location.Line}
}

func (l *sourceLine) String() string {
	if l.Revision != "" {
		return fmt.Sprintf("%s:%d (%s)", l.File, l.Line, l.Revision)
	}
	return fmt.Sprintf("%s:%d", l.File, l.Line)
}

// essPath is a reason in ESS's orientation. An artifact's path runs from the seed to the changed
// construct, which is its target.
type essPath struct {
	impact.Reason
	isArtifact bool
}

func (p essPath) getTarget() graph.ID {
	if p.isArtifact && len(p.Path) > 0 {
		return p.Path[0].To
	}
	return p.Target
}

// getEdge returns the i-th edge. A slice traverses branch-of and moves in reverse, but ESS prints their declared direction.
func (p essPath) getEdge(i int) graph.Edge {
	if p.isArtifact {
		i = len(p.Path) - 1 - i
	}
	edge := p.Path[i].Edge
	if edge.Type == graph.Contains {
		edge.From, edge.To = edge.To, edge.From
	}
	return edge
}

// formatESSCount returns the clause on ESS's selection that follows the scenario count, or "".
func (r *Impact) formatESSCount() string {
	if r.ESSScenarioCount == nil {
		return ""
	}
	return fmt.Sprintf("; ESS's rules would select %d", *r.ESSScenarioCount)
}

// listArtifactEntries returns the owed artifacts and the unfollowed files, in ESS's order.
func (r *Impact) listArtifactEntries() impact.Items {
	return slices.Concat(r.Result.Artifacts.Items, r.Result.Unfollowed).Ordered()
}
