package query

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"ripple/internal/changelog"
	"ripple/internal/reader"
	"ripple/internal/report"
	"ripple/query/api"
)

// The requests and results of Diff.BuildReleaseNotes, Reader.ReleaseNotes and Reader.Releases. Package api documents them.
//
//nolint:revive // documented in package api
type (
	ReleaseNotesRequest = api.ReleaseNotesRequest
	ReleaseNotes        = api.ReleaseNotes
	VersionAdvice       = api.VersionAdvice
	ReleaseSection      = api.ReleaseSection
	ReleaseDomain       = api.ReleaseDomain
	ReleaseEntry        = api.ReleaseEntry
	ReleaseChange       = api.ReleaseChange
	ReleaseApproval     = api.ReleaseApproval
	Release             = api.Release
)

// BuildReleaseNotes arranges the changes as release notes. If approvalsPath is set, each change has the
// reasons that this approvals file recorded for it in any commit between the revisions.
func (d *Diff) BuildReleaseNotes(ctx context.Context, approvalsPath string) (ReleaseNotes, error) {
	options := changelog.Options{
		Rules: d.Delta.Rules, From: d.Pair.Before.getReleaseName(), To: d.Pair.After.getReleaseName(), Approvals: map[string][]ReleaseApproval{},
	}
	if d.Pair.Before.Commit != "" && d.Pair.After.Commit == "" {
		options.To = "working tree"
	}
	if approvalsPath != "" {
		approvals, err := d.newGate(GatePolicy{Approvals: approvalsPath}).ListAddedApprovals(ctx)
		if err != nil {
			return ReleaseNotes{}, err
		}
		for _, approval := range approvals {
			approver, _, _ := strings.Cut(approval.Approver, " <") // release notes are public, so omit the address
			if entry := (ReleaseApproval{Reason: approval.Reason, Approver: approver}); !slices.Contains(options.Approvals[approval.ID], entry) {
				options.Approvals[approval.ID] = append(options.Approvals[approval.ID], entry)
			}
		}
	}
	return changelog.Build(d.comparison, options)
}

// getReleaseName returns the tag that selected s, the REF of REF:PATH, or the path on disk.
func (s *Spec) getReleaseName() string {
	if s.Commit == "" {
		return s.Name
	}
	ref, _, _ := strings.Cut(s.Name, ":")
	return cmp.Or(s.origin.Tag, strings.TrimPrefix(ref, "refs/tags/"))
}

// ReleaseNotes returns the release notes between two stored revisions, by default since the last release.
func (r *Reader) ReleaseNotes(ctx context.Context, request ReleaseNotesRequest) (ReleaseNotes, error) {
	return reader.Run(ctx, r.reader, request.System, request, reader.BuildReleaseNotes)
}

// Releases lists the tags and labels, each with the release that precedes it: versions first, highest first.
func (r *Reader) Releases(ctx context.Context, request InSystem) (Page[Release], error) {
	return reader.RunPaged(ctx, r.reader, request.System, Paging{Limit: NoLimit}, request, reader.ListReleases)
}

// IsVersionSufficient reports whether version is at least the advised one. A pre-release counts as its release.
// It fails if version is not a semantic version, or if the before revision has none.
func IsVersionSufficient(advice VersionAdvice, version string) (bool, error) {
	return changelog.IsSufficient(advice, version)
}

// ListReleaseNotesFormats lists the formats of WriteReleaseNotes.
func ListReleaseNotesFormats() []Format {
	return report.ListFormats[Format](func(f report.Format) bool { return f.WriteReleaseNotes != nil })
}

// WriteReleaseNotes writes notes to w as FormatMarkdown or FormatJSON.
func WriteReleaseNotes(w io.Writer, notes ReleaseNotes, format Format) error {
	write := report.FindFormat(string(format)).WriteReleaseNotes
	if write == nil {
		return newFormatError(format, ListReleaseNotesFormats())
	}
	return write(w, notes)
}
