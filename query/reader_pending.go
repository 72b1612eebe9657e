package query

import (
	"context"

	"ripple/internal/base/sliceutil"
	"ripple/internal/reader"
	"ripple/query/api"
)

type (
	// PendingRequest is the request of Reader.Pending.
	PendingRequest = api.PendingRequest
	// PendingScenario is one item of its result.
	PendingScenario = api.PendingScenario
	// PendingSummaryRequest is the request of Reader.PendingSummary.
	PendingSummaryRequest = api.PendingSummaryRequest
	// PendingSummary is its result.
	PendingSummary = api.PendingSummary
)

// Pending lists the scenarios that one implementation has never run, did not pass in their last run, or
// that were selected, revised or edited since they last passed. It makes no claim about a scenario that it omits.
func (r *Reader) Pending(ctx context.Context, request PendingRequest) (Page[PendingScenario], error) {
	return reader.RunPaged(ctx, r.reader, request.System, request.Paging, request, reader.ListPending)
}

// PendingSummary counts the result of Pending by status, and lists the implementations that have reports.
func (r *Reader) PendingSummary(ctx context.Context, request PendingSummaryRequest) (PendingSummary, error) {
	return reader.Run(ctx, r.reader, request.System, request, reader.SummarizePending)
}

// ListPendingIDs returns the scenario ids of Pending, as `ess verify conform select --ids` takes them.
// Unless request.Limit is set, it returns all of them.
func (r *Reader) ListPendingIDs(ctx context.Context, request PendingRequest) ([]string, error) {
	request.OmitPaths = true
	request.DefaultToAll()
	page, err := r.Pending(ctx, request)
	return sliceutil.MapPointers(page.Items, func(item *PendingScenario) string { return item.ID }), err
}

// ListPendingStatuses returns the values of PendingScenario.Status.
func ListPendingStatuses() []string { return api.ListPendingStatuses() }
