package report

import (
	"bufio"
	"fmt"
	"io"

	"ripple/internal/delta"
)

// WriteDeltaText writes ESS's text report. It includes compatibility verdicts if classify is set or d
// requires them, and under the strict rules each verdict's rule. getExtraLines, if not nil, returns
// additional lines for the change at an index.
func WriteDeltaText(w io.Writer, d *delta.Delta, classify, color bool, getExtraLines func(change int) []string) error {
	out := bufio.NewWriter(w)
	writeLine(out, "%s v%d → v%d", d.Before.System, d.Before.Version, d.After.Version)
	fmt.Fprintf(out, "  before  %s\n  after   %s\n\n", d.Before.Digest, d.After.Digest)
	if len(d.Changes) == 0 {
		fmt.Fprintln(out, "no semantic change: these two revisions mean the same system")
		return out.Flush()
	}
	counts, classified := d.Count(), d.Classified(classify)
	fmt.Fprintf(out, "%d change(s): %d widening, %d narrowing, %d other\n", len(d.Changes), counts.Widening, counts.Narrowing, counts.Other)
	if classified {
		fmt.Fprintf(out, "compatibility: %d breaking, %d unknown, %d compatible\n", counts.Breaking, counts.Unknown, counts.Compatible)
	}
	fmt.Fprintln(out)
	const indent = "           "
	for i := range d.Changes {
		change := &d.Changes[i]
		writeLine(out, "  %-8s %s", change.Relation().Verb(), change.Description())
		writeLine(out, "%s%s", indent, change.ID())
		if classified {
			fmt.Fprintln(out, indent+colorizeText(change.Compatibility.Text(), change.Compatibility.Overall(), color))
		}
		if d.Rules == delta.Strict {
			writeLine(out, "%srule %s: %s", indent, change.Compatibility.Rule, change.Compatibility.Reason())
		}
		if getExtraLines != nil {
			for _, line := range getExtraLines(i) {
				writeLine(out, "%s%s", indent, line)
			}
		}
	}
	return out.Flush()
}
