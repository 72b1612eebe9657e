package report

import (
	"io"

	"ripple/internal/base/diag"
)

// writeText writes each section's report under a heading. The errors are in WriteGateText.
func (c *Check) writeText(w io.Writer) error {
	out := newBufferedWriter(w)
	for i, s := range c.Sections {
		if i > 0 {
			writeStrings(out, "\n")
		}
		writeLine(out, "== %s", s.formatTitle(diag.SanitizeLine))
		if s.Review == nil {
			writeLine(out, "%s", s.describeVerdict())
		} else if err := s.Review.writeText(out); err != nil {
			return err
		}
	}
	return out.Flush()
}

// WriteGateText writes each section's errors, waivers, failing changes and verdict. The last line is the verdict of the run.
func (c *Check) WriteGateText(w io.Writer) error {
	out := newBufferedWriter(w)
	for _, s := range c.Sections {
		writeLine(out, "== %s: %s", s.formatTitle(diag.SanitizeLine), s.describeVerdict())
		switch {
		case s.Review != nil && s.Review.Gate != nil:
			writeDecisions(out, s.Review.Gate)
		case s.DeletionGate != nil:
			writeDecisions(out, s.DeletionGate)
		case s.CompileError != nil:
			if err := s.CompileError.writeText(out); err != nil {
				return err
			}
		case len(s.Rejection) > 0:
			writeLine(out, "refused: %s", s.Rejection[0])
			for _, line := range s.Rejection[1:] {
				writeLine(out, "%s", line)
			}
		}
	}
	if c.hasFailingStrictChange() {
		writeStrings(out, reviewRequest)
	}
	writeStrings(out, "gate: ", colorizeResult(c.describeVerdict(), c.GetResult() == Passed, c.Color), "\n")
	return out.Flush()
}
