package report

import (
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/gate"
)

// reviewDocument is a `ripple-diff/1` document. Where it shares a key with `ess-diff`, the value has the same shape.
type reviewDocument struct {
	Format  string       `json:"format"`
	Rules   delta.Rules  `json:"rules"`
	Before  revisionJSON `json:"before"`
	After   revisionJSON `json:"after"`
	Gate    *gateJSON    `json:"gate,omitzero"`
	Changes []changeJSON `json:"changes"`
	// Comparisons is set if the specification was compared with several bases.
	Comparisons []sectionJSON `json:"comparisons,omitempty"`
}

type revisionJSON struct {
	delta.Revision `json:",inline"`
	Commit         string `json:"commit,omitempty"`
}

type gateJSON struct {
	FailOn            gate.Level             `json:"fail_on"`
	Dimensions        []delta.Dimension      `json:"dimensions"`
	Passed            bool                   `json:"passed"`
	InactiveApprovals []inactiveApprovalJSON `json:"lapsed_approvals"`
}

type inactiveApprovalJSON struct {
	ID    string              `json:"id"`
	Lapse gate.InactiveReason `json:"lapse"`
}

type changeJSON struct {
	ID            string         `json:"id"`
	Relation      delta.Relation `json:"relation"`
	Description   string         `json:"description"`
	Compatibility struct {
		Verdict             delta.Verdict `json:"verdict"`
		delta.Compatibility `json:",inline"`
		Reason              string `json:"reason"`
		Suggestion          string `json:"suggestion,omitempty"`
	} `json:"compatibility"`
	Change struct {
		Category model.Kind     `json:"category"`
		Subject  string         `json:"subject"`
		Changed  jsontext.Value `json:"changed"`
	} `json:"change"`
	Location    spanPair         `json:"location"`
	Differences []differenceJSON `json:"places,omitempty"`
	Rename      string           `json:"looks_like_rename_with,omitempty"`
	Status      gate.Status      `json:"status,omitempty"`
	Approval    string           `json:"approval,omitempty"`
	Approver    string           `json:"approver,omitempty"`
}

type differenceJSON struct {
	delta.UnclassifiedDifference `json:",inline"`
	Location                     spanPair `json:"location"`
}

// writeRippleJSON writes `ripple-diff/1`.
func (r *Review) writeRippleJSON(w io.Writer) error { return writeIndentedJSON(w, r.buildDocument()) }

func (r *Review) buildDocument() *reviewDocument {
	document := &reviewDocument{
		Format: "ripple-diff/1", Rules: r.Delta.Rules,
		Before: revisionJSON{r.Delta.Before, r.Before.Commit}, After: revisionJSON{r.Delta.After, r.After.Commit},
	}
	if r.Gate != nil {
		document.Gate = &gateJSON{FailOn: r.Gate.FailOn, Dimensions: r.Gate.ConsideredDimensions(), Passed: r.Gate.Passed()}
		for _, inactive := range r.Gate.InactiveApprovals {
			document.Gate.InactiveApprovals = append(document.Gate.InactiveApprovals, inactiveApprovalJSON{inactive.Approval.ID, inactive.Cause})
		}
	}
	document.Changes = sliceutil.Map(r.listDecisions(), r.buildChangeJSON)
	return document
}

func (r *Review) buildChangeJSON(decision gate.Decision) changeJSON {
	c := decision.Change
	entry := changeJSON{
		ID: c.ID(), Relation: c.Relation(), Description: c.Description(), Location: r.findLocations(newChangeFinder(c)),
		Rename: c.Rename, Status: decision.Status, Approval: decision.Reason, Approver: decision.Approver,
	}
	entry.Compatibility.Verdict, entry.Compatibility.Reason = c.Compatibility.Overall(), c.Compatibility.Reason()
	entry.Compatibility.Compatibility, entry.Compatibility.Suggestion = c.Compatibility, getSuggestion(decision)
	entry.Change.Category, entry.Change.Subject, entry.Change.Changed = c.Kind.Category, c.Subject, c.Payload()
	for _, difference := range c.Differences {
		entry.Differences = append(entry.Differences, differenceJSON{difference, r.findLocations(newDifferenceFinder(difference))})
	}
	return entry
}

// writeESSJSON writes `ess-diff`. It fails if a change does not fit r.DeltaVersion.
func (r *Review) writeESSJSON(w io.Writer) error {
	document, err := r.Delta.Document(r.Classify)
	if err == nil && r.DeltaVersion != 0 {
		document, err = document.ConvertTo(r.DeltaVersion)
	}
	if err != nil {
		return err
	}
	return document.Write(w)
}
