package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"ripple/internal/base/parallel"
	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/gate"
)

const (
	// maxSummaryBytes leaves capacity for one more entry in a GitHub comment, which is limited to 65,536 characters.
	maxSummaryBytes = 50_000
	maxListedNames  = 10
	maxTextLength   = 400
)

// writeMarkdown writes a pull request summary: the verdict, then each change, most severe first, with its
// reach in a collapsed section. It calls r.GetReach only for the changes that fit. An error of that call
// is written into the summary and not returned, so that the gate alone decides the exit status.
func (r *Review) writeMarkdown(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "## Ripple: %s\n\n", r.describeVerdict())
	r.writeMarkdownBody(&out, "###", maxSummaryBytes)
	_, err := io.WriteString(w, out.String())
	return err
}

// writeMarkdownBody writes the changes under headings with the given marker, until out is longer than limit.
func (r *Review) writeMarkdownBody(out *strings.Builder, headingMarker string, limit int) {
	r.writeMarkdownHeader(out)
	decisions, section := r.sortBySeverity(), ""
	for i, d := range decisions {
		if out.Len() > limit {
			writeOmittedCount(out, len(decisions)-i, "more change is", "more changes are")
			break
		}
		if title := getSectionTitle(d); title != section {
			section = title
			fmt.Fprintf(out, "\n%s %s\n", headingMarker, title)
		}
		// Locating a change parses its file, and its reach builds the graph, so they run in parallel.
		var reached Reach
		var group parallel.Group
		group.Go(func() (err error) { reached, err = r.GetReach(d.Change); return err })
		r.writeMarkdownChange(out, d)
		if err := group.Wait(); err != nil {
			writeUnavailable(out, "impact", err)
		} else {
			writeMarkdownReach(out, reached)
		}
	}
}

func writeOmittedCount(out *strings.Builder, count int, singular, plural string) {
	fmt.Fprintf(out, "\n**%s not shown.** `--format ripple-json` lists every change.\n", formatCount(count, singular, plural))
}

func (r *Review) writeMarkdownHeader(out *strings.Builder) {
	d, counts := r.Delta, r.Delta.Count()
	fmt.Fprintf(out, "%s v%d → v%d: %d breaking, %d unknown, %d compatible under the rules %s.\n",
		formatCodeSpan(d.Before.System), d.Before.Version, d.After.Version,
		counts.Breaking, counts.Unknown, counts.Compatible, formatCodeSpan(d.Rules.String()))
	fmt.Fprintf(out, "Compared %s with %s.\n", formatCodeSpan(r.After.Name), formatCodeSpan(r.Before.Name))
	if r.Gate == nil {
		return
	}
	dimensions := sliceutil.Map(r.Gate.ConsideredDimensions(), delta.Dimension.String)
	fmt.Fprintf(out, "The gate fails on %s for %s.\n", formatCodeSpan(string(r.Gate.FailOn)), strings.Join(dimensions, ", "))
	for i, inactive := range r.Gate.InactiveApprovals {
		if i == maxListedNames {
			fmt.Fprintf(out, "\n> %s no change.\n", formatCount(len(r.Gate.InactiveApprovals)-i, "more approval waives", "more approvals waive"))
			break
		}
		fmt.Fprintf(out, "\n> The approval of %s %s.\n", formatCodeSpan(truncateText(inactive.Approval.ID)), inactive.Cause.Description())
	}
}

func (r *Review) describeVerdict() string {
	changes := len(r.Delta.Changes)
	switch {
	case changes == 0:
		return "no semantic change"
	case r.Gate == nil:
		counts := r.Delta.Count()
		return fmt.Sprintf("%s, %d breaking, %d unknown", formatCount(changes, "change", "changes"), counts.Breaking, counts.Unknown)
	case !r.Gate.Passed():
		return formatCount(len(r.Gate.FilterByStatus(gate.Fails)), "change fails", "changes fail") + " the gate"
	}
	verdict := "the gate passed"
	for _, part := range []struct {
		decisions []gate.Decision
		adjective string
	}{
		{r.Gate.FilterByStatus(gate.Approved), "approved"}, {r.Gate.FilterByStatus(gate.Acknowledged), "acknowledged"}, {r.Gate.PassedUnknown(), "unknown"},
		{r.Gate.ListWarnings(), "warning-level"},
	} {
		if len(part.decisions) > 0 {
			verdict += ", with " + formatCount(len(part.decisions), part.adjective+" change", part.adjective+" changes")
		}
	}
	return verdict
}

func getSectionTitle(d gate.Decision) string {
	titles := map[gate.Status]string{gate.Fails: "Failing", gate.Approved: "Approved", gate.Acknowledged: "Acknowledged"}
	return cmp.Or(titles[d.Status], model.Capitalize(d.Change.Compatibility.Overall().String()))
}

func (r *Review) writeMarkdownChange(out *strings.Builder, d gate.Decision) {
	c := d.Change
	fmt.Fprintf(out, "\n- **%s %s**: %s\n", c.Kind.Category, formatCodeSpan(c.Subject), formatMarkdownSentence(truncateText(c.Text())))
	fmt.Fprintf(out, "  - **%s**, %s\n", c.Compatibility.Text(), r.describeLocation(newChangeFinder(c), formatCodeSpan))
	fmt.Fprintf(out, "  - rule %s: %s\n", formatCodeSpan(c.Compatibility.Rule.String()), formatMarkdownSentence(truncateText(c.Compatibility.DescribeRule())))
	for _, remark := range append(c.Compatibility.DescribePolicy(), r.listRemarks(d)...) {
		fmt.Fprintf(out, "  - %s\n", formatMarkdownSentence(truncateText(remark)))
	}
	fmt.Fprintf(out, "  - id %s\n", formatCodeSpan(truncateText(c.ID())))
}

// writeUnavailable reports that a part of a change's entry is missing, with the first line of err.
func writeUnavailable(out *strings.Builder, part string, err error) {
	reason, _, _ := strings.Cut(err.Error(), "\n")
	fmt.Fprintf(out, "  - **%s not computed**: %s\n", part, formatMarkdownSentence(truncateText(reason)))
}

func writeMarkdownReach(out *strings.Builder, reach Reach) {
	if reach.Whole != "" {
		fmt.Fprintf(out, "  - owes every scenario and artifact: %s\n", formatMarkdownSentence(reach.Whole))
		return
	}
	scenarioCount := formatCount(len(reach.Scenarios), "scenario", "scenarios")
	if reach.ScenariosError != nil {
		writeUnavailable(out, "owed scenarios", reach.ScenariosError)
		scenarioCount = "an unknown number of scenarios"
	}
	if len(reach.Constructs)+len(reach.Scenarios)+len(reach.Artifacts) == 0 {
		return
	}
	fmt.Fprintf(out, "\n  <details><summary>Reaches %s; owes %s and %s</summary>\n\n", formatCount(len(reach.Constructs), "construct", "constructs"),
		scenarioCount, formatCount(len(reach.Artifacts), "artifact", "artifacts"))
	writeMarkdownNames(out, "Constructs", reach.Constructs)
	writeMarkdownNames(out, "Scenarios", reach.Scenarios)
	writeMarkdownNames(out, "Artifacts", reach.Artifacts)
	out.WriteString("\n  </details>\n")
}

func writeMarkdownNames(out *strings.Builder, title string, names []string) {
	if len(names) == 0 {
		return
	}
	shown := sliceutil.Map(names[:min(len(names), maxListedNames)], func(name string) string { return formatCodeSpan(truncateText(name)) })
	fmt.Fprintf(out, "  - %s: %s", title, strings.Join(shown, ", "))
	if rest := len(names) - len(shown); rest > 0 {
		fmt.Fprintf(out, " and %d more", rest)
	}
	out.WriteString("\n")
}

// writeMarkdown writes a pull request summary of the diagnostics.
func (e *CompileError) writeMarkdown(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "## Ripple: %s does not compile\n\n", formatCodeSpan(e.Name))
	writeMarkdownErrors(&out, e.listFindings(), maxSummaryBytes)
	_, err := io.WriteString(w, out.String())
	return err
}

// writeMarkdownErrors lists findings until out is longer than limit.
func writeMarkdownErrors(out *strings.Builder, findings []Finding, limit int) {
	for i, f := range findings {
		if out.Len() > limit {
			fmt.Fprintf(out, "- and %d more\n", len(findings)-i)
			break
		}
		out.WriteString("- ")
		if f.Span.Line > 0 {
			out.WriteString(formatCodeSpan(f.Span.String()) + ": ")
		}
		out.WriteString(formatMarkdownSentence(truncateText(strings.ReplaceAll(f.formatMessage(), "\n", "; "))) + "\n")
	}
}

func formatCount(n int, singular, plural string) string {
	if n == 1 {
		return "1 " + singular
	}
	return fmt.Sprintf("%d %s", n, plural)
}

func truncateText(text string) string {
	if utf8.RuneCountInString(text) > maxTextLength {
		return string([]rune(text)[:maxTextLength]) + "…"
	}
	return text
}
