package api

import "cmp"

// PendingRequest selects the scenarios that one implementation has to run at a revision, sorted by id.
type PendingRequest struct {
	AtRevision
	Implementation string   `query:"implementation" doc:"The implementation as its reports name it, or its name without the version for all versions. Default: the only one that has reports."`
	Statuses       []string `query:"status,explode" enum:"never-run,failed,error,unsupported,skipped,selected,revised,edited" doc:"Keep only these statuses."`
	Search         string   `query:"q" doc:"Keep scenarios whose id contains these words."`
	OmitPaths      bool     `query:"omit_paths" doc:"Omit the change and the path of each selected scenario, which is faster."`
	Paging
}

// ListPendingStatuses returns the values of PendingScenario.Status.
func ListPendingStatuses() []string {
	return []string{"never-run", "failed", "error", "unsupported", "skipped", "selected", "revised", "edited"}
}

// PendingSummaryRequest selects the implementation and the revision of a PendingSummary.
type PendingSummaryRequest struct {
	AtRevision
	Implementation string `query:"implementation" doc:"As for the pending list. Default: the first of implementations."`
}

// PendingSummary counts the pending scenarios of one implementation.
type PendingSummary struct {
	Revision        RevisionRef    `json:"revision"`
	Implementation  string         `json:"implementation" doc:"The implementation that is counted. Empty if the system has no reports."`
	Implementations []string       `json:"implementations" doc:"The implementations that have reports, sorted, without their versions where that is unambiguous."`
	Counts          map[string]int `json:"counts" doc:"The number of pending scenarios by status. A status without scenarios is omitted."`
}

// PendingScenario is a scenario that has no current pass.
type PendingScenario struct {
	ID             string       `json:"scenario" doc:"The scenario's id."`
	Status         string       `json:"status" enum:"never-run,failed,error,unsupported,skipped,selected,revised,edited" doc:"never-run, the status in a last run that was not a pass, or what happened to the scenario since its last pass."`
	Description    string       `json:"description" doc:"The reason, in a sentence."`
	LastRun        *RevisionRef `json:"last_run,omitempty" doc:"The revision of its last run."`
	Implementation string       `json:"implementation,omitempty" doc:"The implementation in the report of that run."`
	Revision       *RevisionRef `json:"revision,omitempty" doc:"The first revision since its last pass that selected, revised or edited it."`
	Base           string       `json:"base,omitempty" doc:"The id of the revision that revision was compared with."`
	Change         string       `json:"change,omitempty" doc:"The id of the change between the two that is nearest to the scenario."`
	Hops           []Hop        `json:"hops,omitempty" doc:"The path from the changed construct to the scenario."`
}

func (p PendingScenario) toCells() []cell {
	lastRun, revision := derefOrZero(p.LastRun), derefOrZero(p.Revision)
	reason := ""
	if p.Revision != nil { // the status is the reason of the others
		reason = cmp.Or(p.Change, p.Description)
	}
	return []cell{
		newCell("scenario", p.ID), newCell("status", p.Status), newCell("last_run", lastRun.Name), newDetailCell("last_run_id", lastRun.ID),
		newDetailCell("implementation", p.Implementation), newCell("revision", revision.Name), newDetailCell("revision_id", revision.ID),
		newCell("cause", reason), newDetailCell("description", p.Description), newCell("path", formatPath(p.Hops)),
	}
}
