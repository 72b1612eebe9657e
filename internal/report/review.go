package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/ess/locate"
	"ripple/internal/gate"
	"ripple/internal/graph"
)

// Review is a delta with source locations, the gate's result and the output options.
type Review struct {
	Delta         *delta.Delta
	Before, After ReviewRevision
	// Gate is nil if no gate was requested.
	Gate    *gate.Result
	Locator comparison.Locator
	// GetReach computes the impact of one change, for Markdown.
	GetReach func(*delta.Change) (Reach, error)
	// Classify adds compatibility verdicts to ESS's formats.
	Classify bool
	// Color enables ANSI colors in the text format.
	Color bool
	// DeltaVersion, if not zero, is the version of `ess-diff` to write.
	DeltaVersion int
}

// ReviewRevision is one revision of a Review.
type ReviewRevision struct {
	Name, Commit string
	// Root is the prefix of the revision's file paths.
	Root string
	// Fallback is the file reported for a change without a location, as in compiled JSON.
	Fallback string
}

// spanPair locates a change in both revisions. A span is zero if its revision lacks the declaration or the source.
type spanPair struct {
	Before locate.Span `json:"before,omitzero"`
	After  locate.Span `json:"after,omitzero"`
}

// finder searches the source of one revision.
type finder func(*locate.Revision) (locate.Span, bool)

func (r *Review) findLocations(find finder) spanPair {
	return spanPair{r.findSpan(graph.Before, find), r.findSpan(graph.After, find)}
}

// findSpan returns find's first result in revisions, prefixed with that revision's Root, or the zero span.
func (r *Review) findSpan(revisions graph.Revisions, find finder) locate.Span {
	location := r.Locator.Find(revisions, find)
	if location == nil {
		return locate.Span{}
	}
	root := r.After.Root
	if location.Revision == graph.Before {
		root = r.Before.Root
	}
	location.File = path.Join(root, location.File)
	return location.Span
}

// findPrimarySpan returns the span in the after revision, else in the before revision, else line 1 of the fallback file.
func (r *Review) findPrimarySpan(find finder) locate.Span {
	return cmp.Or(r.findSpan(graph.Both, find), locate.Span{File: path.Join(r.After.Root, r.After.Fallback), Line: 1, Column: 1, EndLine: 1})
}

// describeLocation returns "at FILE:LINE", or "formerly at FILE:LINE" if only the before revision has the declaration.
func (r *Review) describeLocation(find finder, quote func(string) string) string {
	text := "at " + quote(r.findPrimarySpan(find).String())
	if location := r.Locator.Find(graph.Both, find); location != nil && location.Revision == graph.Before {
		return "formerly " + text
	}
	return text
}

func newChangeFinder(c *delta.Change) finder {
	return func(source *locate.Revision) (locate.Span, bool) { return source.FindChange(c) }
}

func newDifferenceFinder(p delta.UnclassifiedDifference) finder {
	return func(source *locate.Revision) (locate.Span, bool) { return source.FindPath(p) }
}

// listDecisions returns each change with its gate status, which is empty without a gate.
func (r *Review) listDecisions() []gate.Decision {
	if r.Gate != nil {
		return r.Gate.Decisions
	}
	return sliceutil.MapPointers(r.Delta.Changes, func(c *delta.Change) gate.Decision { return gate.Decision{Change: c} })
}

// sortBySeverity returns the failing changes, then the waived ones, then the rest, each sorted by verdict.
func (r *Review) sortBySeverity() []gate.Decision {
	rank := func(d gate.Decision) int {
		return slices.Index([]gate.Status{gate.Fails, gate.Approved, gate.Acknowledged, gate.Passes}, d.Status)
	}
	return slices.SortedStableFunc(slices.Values(r.listDecisions()), func(a, b gate.Decision) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(b.Change.Compatibility.Overall(), a.Change.Compatibility.Overall()))
	})
}

// maxDifferences limits the unclassified differences that a human-readable format lists per change.
const maxDifferences = 20

// listRemarks describes a change's waiver, compatible form, probable rename and unclassified differences. Names are in backticks.
func (r *Review) listRemarks(d gate.Decision) []string {
	var remarks []string
	switch d.Status {
	case gate.Approved:
		remarks = append(remarks, "passes by approval: "+d.DescribeApproval())
	case gate.Acknowledged:
		remarks = append(remarks, "passes by acknowledgement")
	case gate.Fails, gate.Passes:
	}
	if suggestion := getSuggestion(d); suggestion != "" {
		remarks = append(remarks, "compatible form: "+suggestion)
	}
	if d.Change.Rename != "" {
		remarks = append(remarks, "looks like a rename, together with "+quoteBackticks(d.Change.Rename))
	}
	for i, difference := range d.Change.Differences {
		if i == maxDifferences {
			return append(remarks, fmt.Sprintf("differs in %d more locations; --format ripple-json lists all", len(d.Change.Differences)-i))
		}
		remarks = append(remarks, "differs in "+quoteBackticks(difference.String())+" "+r.describeLocation(newDifferenceFinder(difference), quoteBackticks))
	}
	return remarks
}

// getSuggestion returns the compatible form of a change that fails the gate, or of any change if there is no gate.
func getSuggestion(d gate.Decision) string {
	if d.Status != gate.Fails && d.Status != "" {
		return ""
	}
	return d.Change.SuggestCompatibleForm()
}

func quoteBackticks(text string) string { return "`" + text + "`" }
