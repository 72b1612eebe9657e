// Package analysis converts source files to a Revision, revisions to a graph, and two revisions to a
// history step.
package analysis

import (
	"ripple/internal/base/diag"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
)

// Revision is a model with its scenario inventory. Its nodes, edges and artifacts follow from
// these. It is immutable, and belongs to no graph.Index.
type Revision struct {
	Model *model.Model
	// Scenarios are in node order of their owners.
	Scenarios []*scenario.Group
	// Sets are the dependency sets that Scenarios use.
	Sets scenario.DependencySets
	// Warnings are about the authored scenario files.
	Warnings diag.List
}
