package api

// ReleaseNotesRequest selects the revisions of release notes. An empty From selects the release that precedes To.
type ReleaseNotesRequest struct {
	InSystem
	From       string `query:"from" doc:"The before revision. Default: the release that precedes to, by semantic version."`
	To         string `query:"to" doc:"The after revision. Default: the latest revision."`
	TagPattern string `query:"tag_pattern" doc:"The glob that release tags match. Default: versions with the prefix of to, or without a prefix."`
	UnderRules
}

// ReleaseNotes lists every change between two revisions exactly once, as an entry or as a consequence of one.
type ReleaseNotes struct {
	Format   string           `json:"format" enum:"ripple-changelog/1"`
	System   string           `json:"system"`
	From     string           `json:"from" doc:"The display name of the before revision."`
	To       string           `json:"to" doc:"The display name of the after revision."`
	Rules    string           `json:"rules"`
	Changes  VerdictCounts    `json:"changes"`
	Advice   VersionAdvice    `json:"advice"`
	Sections []ReleaseSection `json:"sections" doc:"Most severe first. An empty section is omitted."`
}

// VersionAdvice is the smallest semantic version step that the changes allow.
type VersionAdvice struct {
	Increment string `json:"increment" enum:"major,minor,patch" doc:"The number to increment."`
	Reason    string `json:"reason"`
	Current   string `json:"current,omitempty" doc:"The version of the before revision, if it has one."`
	Next      string `json:"next,omitempty" doc:"The smallest sufficient version. Present if current is."`
}

// ReleaseSection is the entries of one severity.
type ReleaseSection struct {
	Kind    string          `json:"kind" enum:"breaking,unknown,compatible,documentation"`
	Domains []ReleaseDomain `json:"domains"`
}

// ReleaseDomain is the entries of a section that belong to one domain.
type ReleaseDomain struct {
	Name    string         `json:"name" doc:"Empty for components, bindings and the system itself."`
	Entries []ReleaseEntry `json:"entries"`
}

// ReleaseEntry is a change with the changes that follow from it.
type ReleaseEntry struct {
	ReleaseChange
	Consequences []ReleaseChange `json:"consequences,omitempty" doc:"None has a worse verdict than the entry."`
}

// ReleaseChange is one change in release notes.
type ReleaseChange struct {
	ID          string `json:"id"`
	Category    string `json:"category"`
	Subject     string `json:"subject"`
	Kind        string `json:"kind"`
	Member      string `json:"member,omitempty"`
	Text        string `json:"text" doc:"What changed in the subject, in brief. Names and values are in backticks."`
	Description string `json:"description" doc:"The change with its subject and its full values."`
	Judgement
	Rename    string            `json:"looks_like_rename_with,omitempty" doc:"The id of the matching addition or removal."`
	Approvals []ReleaseApproval `json:"approvals,omitempty" doc:"The approvals given between the revisions, oldest first. A store has none."`
}

// ReleaseApproval is the recorded justification of a change.
type ReleaseApproval struct {
	Reason   string `json:"reason"`
	Approver string `json:"approver,omitempty"`
}

// Release is a tag or a label, with the release that precedes it.
type Release struct {
	Name             string       `json:"name"`
	Revision         RevisionRef  `json:"revision"`
	Previous         string       `json:"previous,omitempty" doc:"For a version, the highest lower release that is an ancestor or is older. For another name, the nearest named ancestor."`
	PreviousRevision *RevisionRef `json:"previous_revision,omitempty"`
}

func (r Release) toCells() []cell {
	return []cell{
		newCell("name", r.Name), newCell("revision_id", r.Revision.ID), newCell("time", r.Revision.Time),
		newCell("previous", r.Previous), newDetailCell("previous_revision_id", derefOrZero(r.PreviousRevision).ID),
	}
}
