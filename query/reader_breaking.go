package query

import (
	"context"

	"ripple/internal/reader"
	"ripple/query/api"
)

// ScanDefaultBranch lists the revisions with breaking changes that a system's default branch gained after
// request.Cursor. A first ingest, older history, a rebuild, a copy and a migration add none.
func (r *Reader) ScanDefaultBranch(ctx context.Context, request api.BranchScanRequest) (api.BranchScan, error) {
	return reader.Run(ctx, r.reader, request.System, request, reader.ScanDefaultBranch)
}

// BreakingRevision returns a revision's breaking changes under the strict rules and the policy, with the owners to notify.
func (r *Reader) BreakingRevision(ctx context.Context, request api.AtRevision) (api.BreakingRevision, error) {
	return reader.Run(ctx, r.reader, request.System, request, reader.GetBreakingRevision)
}
