package query

import (
	"context"
	"fmt"
	"io"
	"path"

	"ripple/internal/base/diag"
	"ripple/internal/report"
)

// Format is the name of an output format.
type Format string

// The formats of a diff.
const (
	FormatText Format = "text"
	// FormatJSON is ESS's document, or under the strict rules Ripple's.
	FormatJSON       Format = "json"
	FormatRippleJSON Format = "ripple-json"
	FormatMarkdown   Format = "markdown"
	FormatGitHub     Format = "github"
	FormatGitLab     Format = "gitlab"
	FormatJUnit      Format = "junit"
	FormatSARIF      Format = "sarif"
)

// DiffFormats lists the formats of Diff.Write and CompileError.Write.
func DiffFormats() []Format {
	return report.ListFormats[Format](func(f report.Format) bool { return f.WriteDiff != nil })
}

func newFormatError(format Format, supported []Format) error {
	return fmt.Errorf("unsupported format %q: use one of %v", format, supported)
}

// DiffOutput is the options of Diff.Write. The zero value selects ESS's plain text report.
type DiffOutput struct {
	Format Format
	// Compatibility adds each change's verdicts to ESS's formats. A gate implies it, and Ripple's formats always have them.
	Compatibility bool
	// DeltaVersion, if set, is the version of `ess-diff` to write. A change that it cannot express is an error.
	DeltaVersion int
	// Colour enables ANSI colors in the text format.
	Colour bool
}

// Write writes the diff to w, with the gate's result if the format includes one.
func (d *Diff) Write(ctx context.Context, w io.Writer, output DiffOutput) error {
	format := report.FindFormat(string(output.Format))
	switch {
	case format.WriteDiff == nil:
		return newFormatError(output.Format, DiffFormats())
	case output.DeltaVersion == 0:
		format = format.Resolve(d.Delta.Rules, false)
	case output.Format != FormatJSON:
		return fmt.Errorf("DeltaVersion %d requires the format json, got %q", output.DeltaVersion, format.Name)
	}
	review, err := d.newReview(ctx, format, output)
	if err != nil {
		return err
	}
	return format.WriteDiff(review, contextWriter{ctx, w})
}

// newReview collects the data that format needs to report the diff.
func (d *Diff) newReview(ctx context.Context, format report.Format, output DiffOutput) (*report.Review, error) {
	convertSpec := func(s *Spec) report.ReviewRevision {
		origin := s.toRevision()
		revision := report.ReviewRevision{Name: s.Name, Commit: s.Commit, Root: origin.Root(), Fallback: origin.FirstFile()}
		if !format.IsESS {
			revision.Root = origin.FindRepositoryRoot()
		}
		return revision
	}
	locator, err := d.comparison.LoadLocator(ctx)
	return &report.Review{
		Delta: d.Delta.delta, Before: convertSpec(d.Pair.Before), After: convertSpec(d.Pair.After), Gate: d.getGateResult(),
		Classify: output.Compatibility || d.Gate != nil, Color: output.Colour, DeltaVersion: output.DeltaVersion,
		Locator: locator, GetReach: report.NewReachFunc(ctx, d.comparison, d.Delta.Rules),
	}, err
}

// Write writes the diagnostics to w in a format of Diff.Write, so that CI shows them where it would show changes.
func (e *CompileError) Write(ctx context.Context, w io.Writer, format Format) error {
	entry := report.FindFormat(string(format))
	if entry.WriteCompileError == nil {
		return newFormatError(format, DiffFormats())
	}
	return entry.WriteCompileError(e.buildReport(entry), contextWriter{ctx, w})
}

func (e *CompileError) buildReport(format report.Format) *report.CompileError {
	input := &report.CompileError{Name: e.Name, FilesRead: e.FilesRead, Diagnostics: e.list.WithDirectory(e.revision.Root())}
	if !format.IsESS {
		root := e.revision.FindRepositoryRoot()
		input.RepositoryDiagnostics, input.FallbackFile = e.list.WithDirectory(root), path.Join(root, e.revision.FirstFile())
	}
	return input
}

// OneLine replaces the control characters of a text, so that it can be printed as a line of a log.
func OneLine(text string) string { return diag.SanitizeLine(text) }
