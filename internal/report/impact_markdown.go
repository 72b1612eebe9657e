package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"ripple/internal/ess/artifact"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
	"ripple/internal/impact"
)

// maxExpandedRows is the row count above which a table is collapsed.
const maxExpandedRows = 15

// maxPathNodes is the number of nodes that a path names, counted from its dependent end.
const maxPathNodes = 8

// writeMarkdown writes the causes, then each list in rank order, with the path from the nearest cause.
func (r *Impact) writeMarkdown(w io.Writer) error {
	out, result := newBufferedWriter(w), r.Result
	if r.WhatIf {
		fmt.Fprintf(out, "## What if: %s v%d\n\n", formatCodeSpan(r.Delta.After.System), r.Delta.After.Version)
	} else {
		fmt.Fprintf(out, "## Impact: %s v%d → v%d\n\n", formatCodeSpan(r.Delta.After.System), r.Delta.Before.Version, r.Delta.After.Version)
	}
	fmt.Fprintf(out, "- **%s** (%s)%s\n- **%s**\n- %s\n",
		formatScenarioCount(result), r.describeScenarioSource(), r.formatESSCount(), formatArtifactCount(result), formatConstructCount(result))
	if len(result.NewScenarios) > 0 {
		fmt.Fprintf(out, "- %d new or revised scenario(s)\n", len(result.NewScenarios))
	}
	if len(result.Unfollowed) > 0 {
		fmt.Fprintf(out, "- %s\n", formatUnfollowedCount(result))
	}
	if len(result.AbsentKinds) > 0 {
		fmt.Fprintf(out, "- %s\n", artifact.DescribeAbsentKinds(result.AbsentKinds))
	}
	if note := result.FormatStepsNote(); note != "" {
		fmt.Fprintf(out, "- %s\n", formatMarkdownSentence(note))
	}
	writeRefusedMarkdown(out, result.GetRefusedScenarios())
	r.writeMarkdownCauses(out)
	nearest, sections := r.Explanation.Nearest(), r.listSections()
	scenarios, artifacts := sections[graph.Scenario], sections[graph.Artifact]
	scenarios.items = append(scenarios.items, result.NewScenarios.Ranked()...)
	artifacts.items = append(artifacts.items, result.Unfollowed.Ranked()...)
	for _, section := range []section{scenarios, artifacts, sections[graph.Construct]} {
		r.writeMarkdownSection(out, section, nearest)
	}
	r.writeDependentsMarkdown(out)
	writeStrings(out, "\nWhat is not listed was not reached. That does not vouch for any earlier result.\n")
	return out.Flush()
}

func writeRefusedMarkdown(out *bufio.Writer, refused []scenario.RefusedScenario) {
	if len(refused) == 0 {
		return
	}
	writeStrings(out, "\n### Synthesis refusals\n\nThe suite lacks these scenarios, so this result does not cover them.\n\n")
	writeCollapsibleTable(out, len(refused), "refusal(s)", "| Scenario | Code | Covered by |\n|---|---|---|\n", func() {
		for _, r := range refused {
			coveredBy := "uncovered"
			if r.CoveredBy != "" {
				coveredBy = formatCodeSpan(r.CoveredBy)
			}
			writeTableRow(out, formatCodeSpan(r.GetName()), formatCodeSpan(r.Code), coveredBy)
		}
	})
}

func (r *Impact) writeMarkdownCauses(out *bufio.Writer) {
	writeStrings(out, "\n### Causes\n\n")
	if len(r.Result.Causes) == 0 {
		writeStrings(out, "No semantic change.\n")
		return
	}
	writeCollapsibleTable(out, len(r.Result.Causes), "cause(s)", "| Cause | What | Where |\n|---|---|---|\n", func() {
		for _, cause := range r.Result.Causes {
			description, locationText := "hypothetical change", ""
			if cause.Change != nil {
				description = formatMarkdownSentence(cmp.Or(cause.DescribeResidual(), cause.Change.Text()))
			}
			if location := newSourceLine(r.Locator.FindCause(cause)); location != nil {
				locationText = formatCodeSpan(location.String())
			}
			writeTableRow(out, formatCodeSpan(cause.ID), description, locationText)
		}
	})
}

func (r *Impact) writeMarkdownSection(out *bufio.Writer, s section, nearest *impact.Nearest) {
	fmt.Fprintf(out, "\n### %ss\n", model.Capitalize(s.noun))
	if s.whole != nil {
		fmt.Fprintf(out, "\n**Every %s is owed:** %s.\n", s.noun, formatMarkdownSentence(s.whole.String()))
	} else if len(s.items) == 0 {
		fmt.Fprintf(out, "\nNo %s was reached.\n", s.noun)
	}
	for _, items := range splitRuns(s.items, func(a, b impact.Item) bool { return a.Label == b.Label }) {
		if writeStrings(out, "\n"); items[0].Label != impact.Unlabeled {
			fmt.Fprintf(out, "_%s:_\n\n", items[0].Label)
		}
		writeCollapsibleTable(out, len(items), s.noun+"(s)", "| Distance | Name | Why |\n|--:|---|---|\n", func() {
			for _, item := range items {
				writeTableRow(out, formatDistance(item), formatCodeSpan(formatShortName(item.Node)), r.formatMarkdownReason(item, nearest))
			}
		})
	}
}

// formatMarkdownReason names item's nearest cause and the constructs on the path from it, then a scenario's step.
func (r *Impact) formatMarkdownReason(item impact.Item, nearest *impact.Nearest) string {
	if item.Finding != nil {
		return formatMarkdownSentence(item.Finding.String())
	}
	cause, path := nearest.FindPath(item.ID, maxPathNodes+2) // enough to know whether the path is cut
	if cause == nil {
		return ""
	}
	var step string
	if len(path) > 0 {
		if step = r.Result.DescribeStep(path[0], cause); step == "" && path[0].Type == graph.ArrangedBy {
			return formatCodeSpan(cause.ID) + ", whose actor arranges it"
		}
		// The cause's id names the changed declaration, except that of a residual difference.
		if !cause.IsSystemWide() {
			path = path[:len(path)-1]
		}
	}
	parts := []string{formatCodeSpan(cause.ID)}
	if len(path) > maxPathNodes {
		parts, path = append(parts, "…"), path[:maxPathNodes]
	}
	for _, link := range slices.Backward(path) {
		parts = append(parts, formatCodeSpan(r.Result.Node(link.To).Name()))
	}
	if step != "" {
		parts = append(parts, formatMarkdownSentence(step))
	}
	return strings.Join(parts, " → ")
}

func writeCollapsibleTable(out *bufio.Writer, size int, noun, header string, writeRows func()) {
	if size > maxExpandedRows {
		fmt.Fprintf(out, "<details><summary>%d %s</summary>\n\n", size, noun)
		defer writeStrings(out, "\n</details>\n")
	}
	writeStrings(out, header)
	writeRows()
}

// writeTableRow writes one row. It escapes "|", which ends a cell even inside a code span.
func writeTableRow(out *bufio.Writer, cells ...string) {
	for _, cell := range cells {
		writeStrings(out, "| ", strings.ReplaceAll(cell, "|", `\|`), " ")
	}
	writeStrings(out, "|\n")
}
