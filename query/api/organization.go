package api

import (
	"slices"
	"strings"
)

// OwnerFilter restricts a query across systems to what some owners own.
type OwnerFilter struct {
	Owners []string `query:"owner,explode" doc:"Keep only what one of these owners owns at the latest revision of its system."`
}

// OrganizationRequest selects a list across systems that has no parameters of its own.
type OrganizationRequest struct {
	OwnerFilter
	Paging
}

// OrganizationWindow selects a range of the first-parent chain of each system's latest revision.
type OrganizationWindow struct {
	Since string `query:"since" doc:"Exclude older revisions: a date, an RFC 3339 time or Unix milliseconds."`
	Until string `query:"until" doc:"Exclude newer revisions: a date, an RFC 3339 time or Unix milliseconds."`
	Last  int    `query:"last" minimum:"0" doc:"Keep only this many of the newest revisions of each system."`
	UnderRules
	OrganizationRequest
}

// OrganizationChangeLogRequest selects the changes of every system, newest first.
type OrganizationChangeLogRequest struct {
	OrganizationWindow
	Verdicts []string `query:"verdict,explode" enum:"compatible,unknown,breaking" doc:"Keep only these verdicts."`
	Search   string   `query:"q" doc:"Keep changes whose id contains this text."`
}

// OrganizationHotSpotsRequest selects one ranking of the nodes of every system.
type OrganizationHotSpotsRequest struct {
	OrganizationWindow
	By string `query:"by" enum:"changes,reach,breaking,scenarios,artifacts" doc:"As for the hot spots of one system."`
}

// OrganizationSearchRequest selects the nodes of every system by name, best match first.
type OrganizationSearchRequest struct {
	Text  string   `query:"q" doc:"Terms that the id must contain, ignoring case."`
	Kinds []string `query:"kind,explode" doc:"Keep only these kinds."`
	SystemPreference
	OrganizationRequest
}

// ChangeSearchRequest selects the changes of every branch of every system by name, best match first.
type ChangeSearchRequest struct {
	Text string `query:"q" doc:"Terms that the id, or a member of a removed declaration, must contain, ignoring case."`
	UnderRules
	SystemPreference
	OrganizationRequest
}

// SystemPreference orders the equally good matches of a search across systems.
type SystemPreference struct {
	Prefer string `query:"prefer" doc:"Among equally good matches, list those of this system first."`
}

// UnreadableSystem is a stored system that a result across systems does not cover.
type UnreadableSystem struct {
	System string `json:"system"`
	Reason string `json:"reason"`
}

// errorColumn is the last column of a list across systems. Only the row of an unreadable system has a value in it.
const errorColumn = "error"

// toRow returns the row of u in a table with the columns of header. The columns without a value are nil.
func (u UnreadableSystem) toRow(header flatObject) flatObject {
	row := slices.Clone(header)
	for i, c := range row {
		row[i].value = map[string]any{"system": u.System, "systems": u.System, errorColumn: u.Reason}[c.column]
	}
	return row
}

// Ownership is the system and the owners of an item of a list across systems.
type Ownership struct {
	System string   `json:"system"`
	Owners []string `json:"owners" doc:"Sorted. An item that belongs to no construct has every owner of its system."`
}

// wrapCells returns the row of an item whose own cells are cells.
func (o Ownership) wrapCells(cells ...cell) []cell {
	return slices.Concat([]cell{newCell("system", o.System), newListCell("owners", o.Owners)}, cells, []cell{newCell(errorColumn, "")})
}

func newListCell(column string, values []string) cell {
	return newCell(column, strings.Join(values, ", "))
}

// SystemChange is a LoggedChange with its system and owners.
type SystemChange struct {
	Ownership
	LoggedChange
}

func (c SystemChange) toCells() []cell { return c.wrapCells(c.LoggedChange.toCells()...) }

// ChangeSearchHit is a change that matches a search.
type ChangeSearchHit struct {
	SystemChange
	RemovedMember string `json:"removed_member,omitempty" doc:"The matching variant, field or outcome that was removed with its declaration."`
	Exact         bool   `json:"exact,omitempty" doc:"True if the last term is the name of the changed or removed member."`
}

func (h ChangeSearchHit) toCells() []cell {
	return h.wrapCells(append(h.LoggedChange.toCells(), newCell("removed_member", h.RemovedMember))...)
}

// SystemSearchHit is a SearchHit with its system and owners.
type SystemSearchHit struct {
	Ownership
	SearchHit
}

func (h SystemSearchHit) toCells() []cell { return h.wrapCells(h.SearchHit.toCells()...) }

// SystemHotSpot is a HotSpot with its system and owners.
type SystemHotSpot struct {
	Ownership
	HotSpot
}

func (h SystemHotSpot) toCells() []cell { return h.wrapCells(h.HotSpot.toCells()...) }

// SystemTrendPoint is a TrendPoint with its system and owners. Its statistics cover the entire system.
type SystemTrendPoint struct {
	Ownership
	TrendPoint
}

func (p SystemTrendPoint) toCells() []cell { return p.wrapCells(p.TrendPoint.toCells()...) }

// PendingCount counts the pending scenarios of one implementation of a system, at its latest revision.
type PendingCount struct {
	Ownership
	Implementation string      `json:"implementation" doc:"Its name without the version. Empty if the system has no reports."`
	Revision       RevisionRef `json:"revision"`
	Pending        int         `json:"pending" doc:"The sum of the three other counts."`
	NeverRun       int         `json:"never_run"`
	NotPassed      int         `json:"not_passed" doc:"Scenarios that failed, had an error, were unsupported or were skipped in their last run."`
	Changed        int         `json:"changed" doc:"Scenarios that were selected, revised or edited since their last pass."`
}

func (c PendingCount) toCells() []cell {
	return c.wrapCells(
		newCell("implementation", c.Implementation), newCell("revision", c.Revision.Name), newDetailCell("revision_id", c.Revision.ID),
		newCell("pending", c.Pending), newCell("never_run", c.NeverRun), newCell("not_passed", c.NotPassed), newCell("changed", c.Changed))
}

// Owner is a name in the owners of ripple.yaml, with what it owns at the latest revisions.
type Owner struct {
	Name       string   `json:"name"`
	Systems    []string `json:"systems" doc:"The systems that name the owner, sorted."`
	Constructs int      `json:"constructs" doc:"The constructs that it owns in those systems."`
}

func (o Owner) toCells() []cell {
	return []cell{newCell("owner", o.Name), newListCell("systems", o.Systems), newCell("constructs", o.Constructs), newCell(errorColumn, "")}
}
