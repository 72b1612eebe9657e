package report

import (
	"io"

	"ripple/internal/base/diag"
	"ripple/internal/delta"
)

// checkDocument is a `ripple-check/1` document.
type checkDocument struct {
	Format      string        `json:"format"`
	Result      string        `json:"result"`
	Comparisons []sectionJSON `json:"comparisons"`
}

type sectionJSON struct {
	System      string          `json:"system,omitempty"`
	Path        string          `json:"path,omitempty"`
	Base        string          `json:"base,omitempty"`
	Result      string          `json:"result"`
	Added       bool            `json:"added,omitzero"`
	Deleted     bool            `json:"deleted,omitzero"`
	Approval    string          `json:"approval,omitempty"`
	Approver    string          `json:"approver,omitempty"`
	Errors      []string        `json:"errors,omitempty"`
	Diagnostics diag.List       `json:"diagnostics,omitempty"`
	Diff        *reviewDocument `json:"diff,omitzero"`
}

// findPrimaryReview returns the worst comparison of a run on one specification, or nil if there is none.
// Such a run writes that comparison's document, so that its format does not depend on the number of bases.
func (c *Check) findPrimaryReview() *Review {
	if c.AllSystems || len(c.Sections) == 0 {
		return nil
	}
	return c.sortByResult()[0].Review
}

// writeESSJSON writes the `ess-diff` of the primary comparison. Where that format does not apply, it calls writeRippleJSON.
func (c *Check) writeESSJSON(w io.Writer) error {
	if primary := c.findPrimaryReview(); primary != nil && primary.Delta.Rules != delta.Strict {
		return primary.writeESSJSON(w)
	}
	return c.writeRippleJSON(w)
}

// writeRippleJSON writes `ripple-check/1`, or the `ripple-diff/1` of the primary comparison with the key `comparisons`.
func (c *Check) writeRippleJSON(w io.Writer) error {
	comparisons := make([]sectionJSON, len(c.Sections))
	for i, s := range c.Sections {
		comparisons[i] = sectionJSON{
			System: s.System, Path: s.Path, Base: s.Base, Result: s.getResult().String(),
			Added: s.Added, Deleted: s.Deleted, Approval: s.Approval, Approver: s.Approver, Errors: s.Rejection,
		}
		if s.Review != nil {
			comparisons[i].Diff = s.Review.buildDocument()
		} else if s.CompileError != nil {
			comparisons[i].Diagnostics = s.CompileError.Diagnostics
		}
	}
	if primary := c.findPrimaryReview(); primary != nil {
		document := primary.buildDocument()
		document.Comparisons = comparisons
		return writeIndentedJSON(w, document)
	}
	return writeIndentedJSON(w, checkDocument{"ripple-check/1", c.GetResult().String(), comparisons})
}
