package report

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ripple/internal/ess/locate"
)

// rejectionRule is the rule of a finding for an error that prevented a comparison.
const rejectionRule = "comparison/rejected"

// locatedMessage matches FILE:LINE:COLUMN at the start of an error line, or after the context that wraps it.
var locatedMessage = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|: )([^\s:][^:]*):([1-9]\d{0,8}):([1-9]\d{0,8}): `)
})

// listRejectionFindings returns one error for each of lines that has a location, and one for
// any lines before the first. That one has the given path and no line. Other lines are details.
func listRejectionFindings(lines []string, path string) []Finding {
	var findings []Finding
	for _, line := range lines {
		span, message := locate.Span{File: path}, line
		if match := locatedMessage().FindStringSubmatch(line); match != nil {
			number, _ := strconv.Atoi(match[2]) // the pattern admits only valid numbers
			column, _ := strconv.Atoi(match[3])
			span, message = locate.Span{File: match[1], Line: number, Column: column, EndLine: number}, strings.TrimPrefix(line, match[0])
		} else if len(findings) > 0 {
			last := &findings[len(findings)-1]
			last.Details = append(last.Details, strings.TrimSpace(line))
			continue
		}
		findings = append(findings, Finding{
			ID: rejectionRule + ": " + line, Rule: rejectionRule, Group: "ripple", Severity: Error, Span: span,
			Title: message, Details: []string{"the comparison was rejected"},
		})
	}
	if len(findings) > 1 && strings.HasSuffix(findings[0].Title, ":") { // a heading is not an error of its own
		findings[1].Details = slices.Insert(findings[1].Details, 1, strings.TrimSuffix(findings[0].Title, ":"))
		return findings[1:]
	}
	return findings
}
