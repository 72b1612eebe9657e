package query

import (
	"context"
	"fmt"
	"io"

	"ripple/internal/reader"
	"ripple/internal/report"
	"ripple/query/api"
)

// The requests and results of the queries across systems. Each of those covers the systems that its context
// may read, and lists those that it could not read in Page.Unreadable.
//
//nolint:revive // package api documents each type
type (
	OwnerFilter                  = api.OwnerFilter
	OrganizationRequest          = api.OrganizationRequest
	OrganizationWindow           = api.OrganizationWindow
	OrganizationChangeLogRequest = api.OrganizationChangeLogRequest
	OrganizationHotSpotsRequest  = api.OrganizationHotSpotsRequest
	OrganizationSearchRequest    = api.OrganizationSearchRequest
	ChangeSearchRequest          = api.ChangeSearchRequest
	ChangeSearchHit              = api.ChangeSearchHit
	SystemPreference             = api.SystemPreference
	UnreadableSystem             = api.UnreadableSystem
	Ownership                    = api.Ownership
	SystemChange                 = api.SystemChange
	SystemSearchHit              = api.SystemSearchHit
	SystemHotSpot                = api.SystemHotSpot
	SystemTrendPoint             = api.SystemTrendPoint
	PendingCount                 = api.PendingCount
	Owner                        = api.Owner
	MappedSystem                 = api.MappedSystem
	MapLink                      = api.MapLink
)

// SystemMap lists the systems by name, each with its owners, its links to other systems and its drift count.
func (r *Reader) SystemMap(ctx context.Context, request OrganizationRequest) (Page[MappedSystem], error) {
	return reader.RunAll(ctx, r.reader, request, reader.ListMappedSystems)
}

// WriteSystemMap writes a result of Reader.SystemMap as a diagram, in FormatMermaid or FormatDot.
func WriteSystemMap(w io.Writer, systems Page[MappedSystem], format Format) error {
	write := report.FindFormat(string(format)).WriteSystemMap
	if write == nil {
		return fmt.Errorf("format is %q: use mermaid or dot for a map of systems", format)
	}
	return write(w, systems)
}

// Owners lists the owners of all systems by name.
func (r *Reader) Owners(ctx context.Context, request OrganizationRequest) (Page[Owner], error) {
	return reader.RunAll(ctx, r.reader, request, reader.ListOwners)
}

// OrganizationChangeLog merges the ChangeLog of every system, newest first.
func (r *Reader) OrganizationChangeLog(ctx context.Context, request OrganizationChangeLogRequest) (Page[SystemChange], error) {
	return reader.RunAll(ctx, r.reader, request, reader.ListOrganizationChangeLog)
}

// OrganizationSearch merges the Search of every system, exact matches first.
func (r *Reader) OrganizationSearch(ctx context.Context, request OrganizationSearchRequest) (Page[SystemSearchHit], error) {
	return reader.RunAll(ctx, r.reader, request, reader.SearchOrganization)
}

// SearchChanges finds the changes of every stored revision of every system, exact matches first and then newest first.
func (r *Reader) SearchChanges(ctx context.Context, request ChangeSearchRequest) (Page[ChangeSearchHit], error) {
	return reader.RunAll(ctx, r.reader, request, reader.SearchChanges)
}

// OrganizationHotSpots merges the HotSpots of every system, highest score first.
func (r *Reader) OrganizationHotSpots(ctx context.Context, request OrganizationHotSpotsRequest) (Page[SystemHotSpot], error) {
	return reader.RunAll(ctx, r.reader, request, reader.ListOrganizationHotSpots)
}

// OrganizationTrends merges the Trends of every system, oldest first. An owner filter selects entire systems.
func (r *Reader) OrganizationTrends(ctx context.Context, request OrganizationWindow) (Page[SystemTrendPoint], error) {
	return reader.RunAll(ctx, r.reader, request, reader.ListOrganizationTrends)
}

// PendingCounts counts the Pending scenarios of each implementation of each system, at its latest revision.
func (r *Reader) PendingCounts(ctx context.Context, request OrganizationRequest) (Page[PendingCount], error) {
	return reader.RunAll(ctx, r.reader, request, reader.ListPendingCounts)
}
