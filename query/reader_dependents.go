package query

import (
	"context"

	"ripple/internal/reader"
	"ripple/query/api"
)

// The requests and results of the queries that follow dependencies between systems.
//
//nolint:revive // package api documents each type
type (
	DependentsRequest = api.DependentsRequest
	DependentItem     = api.DependentItem
	DependentReport   = api.DependentReport
	DependentSummary  = api.DependentSummary
	DependentSystem   = api.DependentSystem
	SystemHop         = api.SystemHop
)

// Dependents lists the constructs and scenarios that an impact reaches through dependencies and mirrors, at the
// latest revision of each system, with their paths and owners. Warnings about unresolved links come first.
func (r *Reader) Dependents(ctx context.Context, request DependentsRequest) (Page[DependentItem], error) {
	return reader.RunPaged(ctx, r.reader, request.System, request.Paging, request, reader.ListDependents)
}

// ListDependentNotes returns the caveats of an output that covers one system: the reached systems and the warnings of summary.
func ListDependentNotes(summary DependentSummary) []string {
	if len(summary.Systems) == 0 {
		return summary.Warnings
	}
	return append([]string{"other systems are reached too: " + summary.FormatSystemNames() + "; `ripple history dependents` lists them"}, summary.Warnings...)
}
