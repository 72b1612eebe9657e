package report

import (
	"bufio"
	"fmt"
	"io"

	"ripple/internal/base/diag"
	"ripple/internal/delta"
	"ripple/internal/gate"
)

// writeText writes the text report. Under the strict rules, whose report is Ripple's own, it adds the
// source location of each change that is not compatible.
func (r *Review) writeText(w io.Writer) error {
	decisions := r.listDecisions()
	getExtraLines := func(i int) []string {
		change := decisions[i].Change
		if r.Delta.Rules != delta.Strict || change.Compatibility.Overall() == delta.Compatible {
			return nil
		}
		return append([]string{r.describeLocation(newChangeFinder(change), diag.SanitizeLine)}, r.listRemarks(decisions[i])...)
	}
	return WriteDeltaText(w, r.Delta, r.Classify, r.Color, getExtraLines)
}

// colorizeText gives text the ANSI color of verdict, if color is set.
func colorizeText(text string, verdict delta.Verdict, color bool) string {
	if !color {
		return text
	}
	const green, yellow, red = "32", "33", "31"
	return "\x1b[" + [...]string{delta.Compatible: green, delta.Unknown: yellow, delta.Breaking: red}[verdict] + "m" + text + "\x1b[0m"
}

// colorizeResult colors the verdict of a gate if color is set.
func colorizeResult(text string, passed, color bool) string {
	if passed {
		return colorizeText(text, delta.Compatible, color)
	}
	return colorizeText(text, delta.Breaking, color)
}

// reviewRequest follows the failing changes. It names `ripple ack` last, since a waiver is not the default remedy.
const reviewRequest = "note: review each failing change with the owners of its callers, readers and stored data, and make it compatible if you can\n" +
	"note: if the reviewers accept a change, run `ripple ack` on the same revisions with --approvals FILE --reason TEXT\n"

// WriteGateText writes the gate's result in ESS's format. Ripple's notes precede the last line, which is
// the verdict. breaking lists the changes that passed as unknown but are breaking under the strict rules.
func WriteGateText(w io.Writer, result *gate.Result, rules delta.Rules, breaking []*delta.Change, color bool) error {
	out := newBufferedWriter(w)
	writeDecisions(out, result)
	verdict := fmt.Sprintf("%d unacknowledged change(s) fail", len(result.FilterByStatus(gate.Fails)))
	if result.Passed() {
		if unknown := len(result.PassedUnknown()); unknown > 0 {
			writeLine(out, "note: %d unknown change(s) pass this gate; `ripple check` decides more of them and fails the rest", unknown)
		}
		for _, change := range breaking {
			writeLine(out, "note: breaking under --rules strict: %s (%s)", change.ID(), change.Compatibility.Text())
		}
		verdict = fmt.Sprintf("passed (%d acknowledged", len(result.FilterByStatus(gate.Acknowledged)))
		if approved := len(result.FilterByStatus(gate.Approved)); approved > 0 {
			verdict += fmt.Sprintf(", %d approved", approved)
		}
		verdict += ")"
	} else if rules == delta.Strict {
		writeStrings(out, reviewRequest)
	}
	fmt.Fprintf(out, "gate --fail-on %s: %s\n", result.FailOn, colorizeResult(verdict, result.Passed(), color))
	return out.Flush()
}

// writeDecisions writes one line for each inactive approval, waived change, warning and failing change.
func writeDecisions(out *bufio.Writer, result *gate.Result) {
	for _, inactive := range result.InactiveApprovals {
		writeLine(out, "note: the approval of %s %s", inactive.Approval.ID, inactive.Cause.Description())
	}
	for _, d := range result.FilterByStatus(gate.Acknowledged) {
		writeLine(out, "acknowledged: %s", d.Change.ID())
	}
	for _, d := range result.FilterByStatus(gate.Approved) {
		writeLine(out, "approved: %s: %s", d.Change.ID(), d.DescribeApproval())
	}
	for _, d := range result.ListWarnings() {
		writeLine(out, "warning: %s: %s (level set at %s)", d.Change.ID(), d.Change.Compatibility.Text(), d.Change.Compatibility.Level.Location)
	}
	for _, d := range result.FilterByStatus(gate.Fails) {
		writeLine(out, "fails --fail-on %s: %s", result.FailOn, d.Change.ID())
	}
}
