package api

import "time"

// BranchCursor records how far a caller has followed a system's default branch. It can be stored as JSON,
// and stays valid when the system is rebuilt. The zero value is the first position that the branch had.
type BranchCursor struct {
	// SkipsStored makes the next scan start at the branch's current position.
	SkipsStored bool   `json:"skips_stored,omitzero"`
	Branch      string `json:"branch,omitempty"`
	// Revision is the id of a revision that has been scanned, with all its ancestors.
	Revision string `json:"revision,omitempty"`
	// RevisionCount is the number of revisions that the system had at the last scan.
	RevisionCount int        `json:"revision_count,omitzero"`
	Gap           HistoryGap `json:"gap,omitzero"`
}

// HistoryGap records that a missing parent separates a branch's tip from BranchCursor.Revision.
type HistoryGap struct {
	Since time.Time `json:"since"`
	// Tip is the branch's revision at the last scan, and Reported lists the revisions returned since the gap opened.
	Tip      string   `json:"tip"`
	Reported []string `json:"reported,omitempty"`
}

// BranchScanRequest selects the revisions that a default branch gained after Cursor.
type BranchScanRequest struct {
	InSystem
	Cursor BranchCursor
	// Now is the current time, by which a gap expires.
	Now time.Time
}

// BranchScan lists the ids of the new revisions that have breaking changes, oldest first.
type BranchScan struct {
	Revisions []string
	Next      BranchCursor
}

// BreakingRevision is a revision with those of its changes that fail a strict gate at the level `breaking`.
type BreakingRevision struct {
	System   string      `json:"system"`
	Revision RevisionRef `json:"revision"`
	// Base is the id of the revision that it is compared with.
	Base    string           `json:"base"`
	Changes []BreakingChange `json:"changes"`
	// Owners are those of Changes and of the constructs that the revision reaches in System, sorted.
	Owners []string `json:"owners"`
	// Dependents are the other systems that the revision reaches, and Warnings say why that list may be incomplete.
	Dependents []DependentSystem `json:"dependent_systems"`
	Warnings   []string          `json:"link_warnings"`
}

// BreakingChange is a change with the owners of its subject in either revision.
type BreakingChange struct {
	JudgedChange
	Owners []string `json:"owners"`
}
