package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// writeMarkdown writes a pull request summary: each section's verdict, worst first, then the sections
// that have changes or errors. They share the size limit.
func (c *Check) writeMarkdown(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "## Ripple: %s\n\n", c.describeVerdict())
	sections := c.sortByResult()
	formatTitle := func(s *Section) string { return formatMarkdownSentence(truncateText(s.formatTitle(quoteBackticks))) }
	for i, s := range sections {
		if out.Len() > maxSummaryBytes/2 {
			fmt.Fprintf(&out, "- and %d more\n", len(sections)-i)
			break
		}
		fmt.Fprintf(&out, "- %s: **%s**\n", formatTitle(&s), formatMarkdownSentence(truncateText(strings.TrimSpace(s.describeVerdict()))))
	}
	sections = slices.DeleteFunc(sections, func(s Section) bool {
		r := s.Review
		return s.Added || s.Deleted || r != nil && len(r.Delta.Changes) == 0 && (r.Gate == nil || len(r.Gate.InactiveApprovals) == 0)
	})
	for i, s := range sections {
		if out.Len() > maxSummaryBytes {
			writeOmittedCount(&out, len(sections)-i, "more comparison is", "more comparisons are")
			break
		}
		limit := out.Len() + (maxSummaryBytes-out.Len())/(len(sections)-i)
		fmt.Fprintf(&out, "\n### %s\n\n", formatTitle(&s))
		if s.Review != nil {
			s.Review.writeMarkdownBody(&out, "####", limit)
		} else {
			writeMarkdownErrors(&out, s.listFindings(), limit)
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}
