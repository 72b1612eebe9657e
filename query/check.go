package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ripple/internal/base/parallel"
	"ripple/internal/base/sliceutil"
	"ripple/internal/baseline"
	"ripple/internal/ess/compile"
	"ripple/internal/project"
)

// Run is every comparison that the gate makes for one request: with each merge base and with the result of
// merging, for one specification or for all of a repository.
type Run struct {
	// Pair is the revisions that the request names. It is nil in a run of all systems.
	Pair *Pair
	// Base describes the commits that Base or SinceRelease selected, in a run of all systems.
	Base string
	// Notes are the warnings about the policy, and what could not be compared. Compare adds to them.
	Notes []string

	plan *baseline.Plan
	// comparisons is nil until Compare is called.
	comparisons []runComparison
}

// runComparison is a section of the report, before the gate has run.
type runComparison struct {
	section CheckSection
	read    *baseline.Pair
}

// isSkippable reports whether c is of a specification that nobody named, is unchanged and does not compile.
func (c runComparison) isSkippable() bool {
	return c.section.Err != nil && c.read.IsDiscovered && c.read.IsUnchanged()
}

// Check compares the revisions of request under RulesStrict and runs the gate. If request.To is empty, it covers
// every system of the working directory's repository. A failed gate is not an error: see CheckReport.GetResult.
func Check(ctx context.Context, request PairRequest, policy GatePolicy) (*CheckReport, error) {
	run, err := ReadRun(ctx, request)
	if err != nil {
		return nil, err
	}
	if err := run.Compare(RulesStrict); err != nil {
		return nil, err
	}
	return run.Check(ctx, policy)
}

// ReadRun reads the revisions of request without compiling them. If request.To is empty, it reads the systems that
// ripple.yaml lists in the working directory's repository, or else every specification that it finds there.
func ReadRun(ctx context.Context, request PairRequest) (*Run, error) {
	plan, err := baseline.ReadPlan(ctx, request.toBaselineRequest())
	if err != nil {
		return nil, convertReadError(err)
	}
	run := &Run{Notes: plan.Notes, plan: plan}
	if request.To == "" {
		run.Base = fmt.Sprintf("commit %s, %s", plan.Base.Commits[0], plan.Base.Describe())
	} else {
		run.Pair = request.newRequestedPair(ctx, plan.Pairs[0])
	}
	return run, nil
}

// Compare compiles and compares the revisions in parallel. It returns only the error of r.Pair: any other
// becomes a section of the report.
func (r *Run) Compare(rules Rules) error {
	comparisons := make([]runComparison, len(r.plan.Pairs))
	parallel.For(len(comparisons), 1, func(i int) {
		read := r.plan.Pairs[i]
		section := CheckSection{Path: read.Path, Base: read.Label}
		switch {
		case read.Err != nil:
			section.Err = convertReadError(read.Err)
		case read.After == nil:
			section.Deleted = true
		case read.Before == nil:
			section.Err = newSpec(read.After).compileFiles(compile.New())
			section.Added = section.Err == nil
		case i == 0 && r.Pair != nil:
			section.Diff, section.Err = r.Pair.compileAndDiff(rules)
		default:
			section.Diff, section.Err = newPair(read).compileAndDiff(rules)
		}
		if section.Diff != nil {
			section.System = cmp.Or(read.Name, section.Diff.Delta.Before.System)
		} else {
			section.System = read.FindName()
		}
		comparisons[i] = runComparison{section, read}
	})
	if r.Pair != nil && comparisons[0].section.Err != nil {
		return comparisons[0].section.Err
	}
	r.comparisons = []runComparison{}
	if r.plan.ProjectErr != nil && rules == RulesStrict {
		comparisons = append(comparisons, runComparison{CheckSection{Path: project.FileName, Err: r.plan.ProjectErr}, &baseline.Pair{}})
	}
	// A run that skipped everything would pass without a comparison.
	canSkip := slices.ContainsFunc(comparisons, func(c runComparison) bool { return !c.isSkippable() })
	for i, c := range comparisons {
		if canSkip && c.isSkippable() {
			r.Notes = append(r.Notes, c.read.Path+" is skipped: it is unchanged and does not compile")
			continue
		}
		if diff := c.section.Diff; diff != nil && (i == 0 || comparisons[i-1].read.Path != c.read.Path) {
			r.Notes = append(r.Notes, diff.ListPolicyWarnings()...)
			r.Notes = append(r.Notes, diff.Pair.Before.listNamedNotes()...)
			r.Notes = append(r.Notes, diff.Pair.After.listNamedNotes()...)
		}
		r.comparisons = append(r.comparisons, c)
	}
	return nil
}

func (p *Pair) compileAndDiff(rules Rules) (*Diff, error) {
	if err := p.Compile(); err != nil {
		return nil, err
	}
	return p.Diff(rules)
}

// listNamedNotes returns the compiler's notes, each prefixed with the name of s.
func (s *Spec) listNamedNotes() []string {
	return sliceutil.Map(s.Notes(), func(note string) string { return s.Name + ": " + note })
}

// validate returns an error if the gate cannot run on r with policy.
func (r *Run) validate(policy GatePolicy) error {
	switch {
	case r.comparisons == nil:
		return errors.New("the revisions are not compared: call Compare first")
	case r.Pair == nil && policy.Acknowledgements != "":
		return errAcknowledgementsScope
	}
	return nil
}
