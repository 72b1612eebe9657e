package gate

import (
	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// systemRemoved is not in the table of kinds, because no comparison of two models reports it.
var systemRemoved = &delta.Kind{
	Category: model.KindSystem, Name: "removed", Relation: delta.Narrowed, Since: delta.StrictOnly, Text: "specification deleted",
}

// NewDeletionDelta returns the delta of a deleted specification: one breaking change, system/NAME/removed.
func NewDeletionDelta(system string) *delta.Delta {
	change := delta.Change{Kind: systemRemoved, Subject: system, Compatibility: delta.Compatibility{
		Verdicts: delta.Verdicts{Callers: delta.Breaking, Readers: delta.Breaking, History: delta.Breaking}, Rule: delta.RuleSurfaceRemoved,
	}}
	return &delta.Delta{Rules: delta.Strict, Before: delta.Revision{System: system}, Changes: []delta.Change{change}}
}
