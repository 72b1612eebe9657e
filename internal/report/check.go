package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/delta"
	"ripple/internal/ess/locate"
	"ripple/internal/gate"
)

// Check is one report of several comparisons.
type Check struct {
	Sections []Section
	// AllSystems is set if the run covers a repository. Otherwise every section has the same specification.
	AllSystems bool
	// Color enables ANSI colors in the text format.
	Color bool
}

// Section is one comparison of a Check. Exactly one of Review, Added, Deleted, CompileError and Rejection is set.
type Section struct {
	// System and Path name the specification. Base describes the before revision, such as "the merge base abc123".
	System, Path, Base string
	Review             *Review
	Added, Deleted     bool
	// Approval, if set, is the reason of the approval that waives a deletion, and Approver is its approver.
	Approval, Approver string
	// DeletionGate, if set, is the gate's result for a deletion.
	DeletionGate *gate.Result
	CompileError *CompileError
	// Rejection is the lines of the error that prevented the comparison.
	Rejection []string
}

// Result is the outcome of a section or of a whole Check.
type Result uint8

// The results, from best to worst.
const (
	Passed Result = iota
	Failed
	Rejected
)

func (r Result) String() string {
	return [...]string{Passed: "passed", Failed: "failed", Rejected: "rejected"}[r]
}

// GetResult returns the worst result of the sections.
func (c *Check) GetResult() Result {
	worst := Passed
	for i := range c.Sections {
		worst = max(worst, c.Sections[i].getResult())
	}
	return worst
}

func (s *Section) getResult() Result {
	switch {
	case s.Review != nil && (s.Review.Gate == nil || s.Review.Gate.Passed()), s.Added, s.Deleted && s.Approval != "":
		return Passed
	case s.Review != nil, s.Deleted:
		return Failed
	}
	return Rejected
}

// sortByResult returns the sections, worst result first.
func (c *Check) sortByResult() []Section {
	return slices.SortedStableFunc(slices.Values(c.Sections), func(a, b Section) int { return cmp.Compare(b.getResult(), a.getResult()) })
}

// describeVerdict returns a phrase for the whole run.
func (c *Check) describeVerdict() string {
	var counts [Rejected + 1]int
	for i := range c.Sections {
		counts[c.Sections[i].getResult()]++
	}
	total := formatCount(len(c.Sections), "comparison", "comparisons")
	if c.GetResult() == Passed {
		return "passed (" + total + ")"
	}
	return fmt.Sprintf("%s (%s: %d failed, %d rejected, %d passed)", c.GetResult(), total, counts[Failed], counts[Rejected], counts[Passed])
}

// formatTitle returns "SYSTEM (PATH) against BASE" without its empty parts. quote formats each name.
func (s *Section) formatTitle(quote func(string) string) string {
	title := "the comparison"
	if name := cmp.Or(s.System, s.Path); name != "" {
		title = quote(name)
	}
	if s.System != "" && s.Path != "" {
		title += " (" + quote(s.Path) + ")"
	}
	if s.Base != "" {
		title += " against " + s.Base
	}
	return title
}

func (s *Section) describeVerdict() string {
	switch {
	case s.Review != nil:
		return s.Review.describeVerdict()
	case s.Added:
		return "added: a new specification breaks no one"
	case s.Deleted && s.Approval != "":
		return "deleted: passes by approval: " + gate.Decision{Reason: s.Approval, Approver: s.Approver}.DescribeApproval()
	case s.Deleted:
		return "deleted: breaking for callers, readers, history"
	case s.CompileError != nil:
		return "does not compile"
	}
	return "rejected"
}

// listFindings returns the findings of all sections, most severe first. A finding that several
// comparisons of one specification have is listed once.
func (c *Check) listFindings() []Finding {
	var findings []Finding
	firstReviews := map[string]*Review{}
	for _, s := range c.Sections {
		if s.Review != nil {
			// The result of merging is not checked out, so use the lines of the specification's first comparison.
			first, review := cmp.Or(firstReviews[s.Path], s.Review), *s.Review
			review.After, review.Locator.After = first.After, first.Locator.After
			firstReviews[s.Path], s.Review = first, &review
		}
		for _, finding := range s.listFindings() {
			if c.AllSystems && s.Path != "" {
				finding.ID, finding.Group = s.Path+": "+finding.ID, s.Path+": "+finding.Group
			}
			if len(c.Sections) > 1 {
				finding.Details = append(finding.Details, "in "+s.formatTitle(quoteBackticks))
			}
			findings = append(findings, finding)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		key := [2]string{f.ID, f.Title}
		isDuplicate := seen[key]
		seen[key] = true
		return isDuplicate
	})
}

func (s *Section) listFindings() []Finding {
	switch {
	case s.Review != nil:
		return s.Review.listFindings()
	case s.CompileError != nil:
		return s.CompileError.listFindings()
	case !s.Added && !s.Deleted:
		return listRejectionFindings(s.Rejection, s.Path)
	}
	finding := Finding{Rule: "specification/added", Group: "specification", Span: locate.Span{File: s.Path}, Details: []string{s.describeVerdict()}}
	if s.Deleted {
		finding.Rule, finding.SuppressionReason = "specification/deleted", s.Approval
		if s.Approval == "" {
			finding.Severity = Error
		}
	}
	finding.ID = finding.Rule
	finding.Title = fmt.Sprintf("specification `%s` %s", cmp.Or(s.System, s.Path), strings.TrimPrefix(finding.Rule, "specification/"))
	return []Finding{finding}
}

// hasFailingStrictChange reports whether a deletion or a change under the strict rules fails, where `ripple ack` is suggested.
func (c *Check) hasFailingStrictChange() bool {
	return slices.ContainsFunc(c.Sections, func(s Section) bool {
		return s.Deleted && s.Approval == "" ||
			s.Review != nil && s.Review.Gate != nil && s.Review.Delta.Rules == delta.Strict && !s.Review.Gate.Passed()
	})
}
