package report

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/locate"
	"ripple/internal/ess/model"
	"ripple/internal/gate"
	"ripple/internal/graph"
	"ripple/internal/project"
)

// Finding is a change or a diagnostic, as the CI formats show it.
type Finding struct {
	// ID stays the same when lines move.
	ID string
	// Rule is the kind of change or diagnostic, and Group is the construct or file that has it.
	Rule, Group string
	Severity    Severity
	Title       string
	// Details are sentences, each on one line.
	Details []string
	// Span has no Line if the finding concerns no line. Its File is then a specification's path, or empty.
	Span locate.Span
	// EndColumn is the column after the span's last character, or 0 if it is unknown.
	EndColumn int
	// SuppressionReason is set if an approval or an acknowledgement waives the change.
	SuppressionReason string
}

// Severity is how much a finding matters. An error fails the gate.
type Severity uint8

// The severities.
const (
	Notice Severity = iota
	Warning
	Error
)

// listFindings returns one finding per change, most severe first. Without a gate, a breaking change is an error.
func (r *Review) listFindings() []Finding {
	var findings []Finding
	for _, d := range r.sortBySeverity() {
		c := d.Change
		finding := Finding{
			ID: c.ID(), Rule: c.Kind.ID(), Group: c.Kind.Category.String() + " " + c.Subject,
			Severity: classifySeverity(d), Title: c.Description(),
			Details: append([]string{
				c.Compatibility.Text(), fmt.Sprintf("rule %s: %s", c.Compatibility.Rule, c.Compatibility.Reason()),
			}, r.listRemarks(d)...),
		}
		r.locateFinding(&finding, c)
		finding.Details = append(finding.Details, "id: "+c.ID())
		if d.Status == gate.Approved || d.Status == gate.Acknowledged {
			finding.SuppressionReason = cmp.Or(d.Reason, string(d.Status))
		}
		findings = append(findings, finding)
	}
	return findings
}

// locateFinding sets the span of f to lines of the after revision, the only one that CI can annotate.
// For a removed declaration, it adds the former location to the details.
func (r *Review) locateFinding(f *Finding, c *delta.Change) {
	location := r.Locator.Find(graph.Both, newChangeFinder(c))
	if location != nil && location.Revision == graph.Before {
		f.Details = append(f.Details, r.describeLocation(newChangeFinder(c), quoteBackticks))
		location = r.Locator.Find(graph.After, func(source *locate.Revision) (locate.Span, bool) {
			return source.FindEnclosing(model.Ref{Kind: c.Kind.Category, Name: c.Subject}, location.File)
		})
	}
	f.Span = locate.Span{File: r.After.Fallback, Line: 1, Column: 1, EndLine: 1}
	if location != nil {
		f.Span = location.Span
		lastLine := locate.Span{File: f.Span.File, Line: f.Span.EndLine, EndLine: f.Span.EndLine}
		f.EndColumn = utf8.RuneCountInString(r.Locator.After.Excerpt(lastLine)) // the excerpt ends with a newline
	}
	f.Span.File = path.Join(r.After.Root, f.Span.File)
}

// getRequiredSpan returns f.Span with defaults for its missing parts, for a format that requires a file and a line.
func (f *Finding) getRequiredSpan() locate.Span {
	return locate.Span{File: cmp.Or(f.Span.File, "."), Line: max(f.Span.Line, 1), Column: max(f.Span.Column, 1), EndLine: max(f.Span.EndLine, 1)}
}

func classifySeverity(d gate.Decision) Severity {
	verdict := d.Change.Compatibility.Overall()
	switch {
	case gate.GetPolicyLevel(d.Change) == project.LevelIgnore:
		return Notice
	case d.Status == gate.Fails, d.Status == "" && (gate.Threshold{FailOn: gate.Breaking}).IsReachedBy(d.Change):
		return Error
	case d.Status == gate.Approved, d.Status == gate.Acknowledged, verdict == delta.Compatible:
		return Notice
	}
	return Warning
}

// listFindings returns one error per diagnostic. One without a location is put on line 1 of e.FallbackFile.
func (e *CompileError) listFindings() []Finding {
	diagnostics := e.RepositoryDiagnostics
	findings := make([]Finding, len(diagnostics))
	repeats := map[string]int{}
	for i, d := range diagnostics {
		file, line := cmp.Or(d.File, e.FallbackFile), max(d.Line, 1)
		id := file + ": " + d.Message
		if repeats[id]++; repeats[id] > 1 {
			id = fmt.Sprintf("%s (%d)", id, repeats[id])
		}
		findings[i] = Finding{
			ID: id, Rule: string(d.Name), Group: file, Severity: Error, Title: d.Message,
			Details: []string{fmt.Sprintf("%s [%s]", d.Name, d.Code)},
			Span:    locate.Span{File: file, Line: line, Column: max(d.Column, 1), EndLine: line},
		}
		if d.Hint != "" {
			findings[i].Details = append(findings[i].Details, "hint: "+d.Hint)
		}
	}
	return findings
}

// formatMessage returns the title and the details, one per line.
func (f *Finding) formatMessage() string {
	return strings.Join(sliceutil.Map(append([]string{f.Title}, f.Details...), diag.SanitizeLine), "\n")
}

func (f *Finding) computeFingerprint() string { return model.Sum([]byte(f.ID)).String() }
