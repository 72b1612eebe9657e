package query

import (
	"context"
	"errors"
	"io"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/gate"
	"ripple/internal/report"
)

// CheckReport is one report of several comparisons.
type CheckReport struct {
	Sections []CheckSection
	// AllSystems is set if the run covers a repository, and unset if it was given one specification.
	// In that case a single comparison is written as by Diff.Write and Diff.WriteGate.
	AllSystems bool
}

// CheckSection is one comparison of a CheckReport. Exactly one of Diff, Added, Deleted and Err is set.
// Of several sections with one Path, the first must have the commit under test as its after revision.
type CheckSection struct {
	// System is the system's name, and Path the specification's path from the repository root.
	System, Path string
	// Base describes the before revision, such as "the merge base abc123" or "the result of merging".
	Base string
	// Diff is a comparison on which Check was called.
	Diff           *Diff
	Added, Deleted bool
	// Approval, if set, is the reason of the approval that waives a deletion, and Approver is its approver.
	Approval, Approver string
	// Err is a *CompileError, or another error that prevented the comparison.
	Err error

	deletionGate *gate.Result
}

// CheckResult is the outcome of a CheckReport.
type CheckResult = report.Result

// The results, from best to worst.
const (
	CheckPassed = report.Passed
	CheckFailed = report.Failed
	// CheckRejected means that a section has an error.
	CheckRejected = report.Rejected
)

// GetResult returns the worst result of the sections.
func (r *CheckReport) GetResult() CheckResult {
	return r.buildCheck(report.FindFormat("")).GetResult()
}

// Write writes the report to w. The text format leaves the errors to WriteGate.
func (r *CheckReport) Write(ctx context.Context, w io.Writer, output DiffOutput) (err error) {
	if diff := r.getSingleDiff(); diff != nil {
		return diff.Write(ctx, w, output)
	}
	format := report.FindFormat(string(output.Format))
	if format.WriteCheck == nil {
		return newFormatError(output.Format, DiffFormats())
	}
	check := r.buildCheck(format)
	for i, section := range r.Sections {
		if check.Sections[i].Review == nil {
			continue
		}
		if check.Sections[i].Review, err = section.Diff.newReview(ctx, format.Resolve(section.Diff.Delta.Rules, false), output); err != nil {
			return err
		}
	}
	return format.WriteCheck(check, contextWriter{ctx, w})
}

// WriteGate writes the errors and the gate's result of each section, then the verdict of the run, as text for stderr.
func (r *CheckReport) WriteGate(ctx context.Context, w io.Writer, color bool) error {
	if diff := r.getSingleDiff(); diff != nil {
		return diff.WriteGate(w, color)
	}
	check := r.buildCheck(report.FindFormat(""))
	check.Color = color
	return check.WriteGateText(contextWriter{ctx, w})
}

func (r *CheckReport) getSingleDiff() *Diff {
	if r.AllSystems || len(r.Sections) != 1 || r.Sections[0].Err != nil {
		return nil
	}
	return r.Sections[0].Diff
}

// buildCheck converts r for format. Its reviews have only the delta and the gate's result.
func (r *CheckReport) buildCheck(format report.Format) *report.Check {
	return &report.Check{AllSystems: r.AllSystems, Sections: sliceutil.MapPointers(r.Sections, func(s *CheckSection) report.Section {
		section := report.Section{System: s.System, Path: s.Path, Base: s.Base}
		switch compileError, isCompileError := errors.AsType[*CompileError](s.Err); {
		case isCompileError:
			section.CompileError = compileError.buildReport(format)
		case s.Err != nil:
			section.Rejection = diag.ListErrorLines(s.Err)
		case s.Diff != nil:
			section.Review = &report.Review{Delta: s.Diff.Delta.delta, Gate: s.Diff.getGateResult()}
		default:
			section.Added, section.Deleted, section.Approval, section.Approver = s.Added, s.Deleted, s.Approval, s.Approver
			section.DeletionGate = s.deletionGate
		}
		return section
	})}
}
