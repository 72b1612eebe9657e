package ingest

import (
	"fmt"

	"ripple/internal/source"
	"ripple/internal/store"
)

// RefUpdate is an update of a branch or tag other than a fast-forward.
type RefUpdate struct {
	Kind    string `json:"kind" enum:"branch,tag"`
	Name    string `json:"name"`
	From    string `json:"from" doc:"The id of the revision that it pointed at."`
	To      string `json:"to,omitempty" doc:"The id of its revision in git. Absent if the ref was removed."`
	Skipped bool   `json:"skipped,omitzero" doc:"The ref was not moved, since the clone may be stale."`
}

// String describes the update in one line.
func (u RefUpdate) String() string {
	switch {
	case u.Skipped:
		return fmt.Sprintf("%s %s stays at %.12s: %.12s does not descend from it, so the clone may be stale. Run `git fetch`, or pass --force to move it",
			u.Kind, u.Name, u.From, u.To)
	case u.To == "":
		return fmt.Sprintf("%s %s was removed; it pointed at %.12s", u.Kind, u.Name, u.From)
	}
	return fmt.Sprintf("%s %s moved from %.12s to %.12s, which is not a fast-forward", u.Kind, u.Name, u.From, u.To)
}

// refPolicy decides whether a stored branch or tag may move to a revision that does not descend from its own.
type refPolicy struct {
	// Force allows every move.
	Force bool `json:"force,omitzero"`
	// Evidence has an entry, keyed by formatRefKey, for each ref that was read from git.
	Evidence map[string]refEvidence `json:"evidence,omitempty"`
}

// refEvidence is what a clone knows about whether one of its refs is current.
type refEvidence struct {
	// Confirmed means that origin was asked, and has the ref at the same commit.
	Confirmed bool `json:"confirmed,omitzero"`
	// Unpublished and Reflog are those of source.Ref.
	Unpublished bool     `json:"unpublished,omitzero"`
	Reflog      []string `json:"reflog,omitempty"`
}

func formatRefKey(kind store.RefKind, name string) string { return string(kind) + "/" + name }

func getRefKind(ref source.Ref) store.RefKind {
	if ref.Tag {
		return store.Tag
	}
	return store.Branch
}

// collectEvidence returns the evidence for each of refs.
func collectEvidence(refs []source.Ref) map[string]refEvidence {
	evidence := map[string]refEvidence{}
	for _, ref := range refs {
		if isValidName(ref.Name) {
			evidence[formatRefKey(getRefKind(ref), ref.Name)] = refEvidence{Unpublished: ref.Unpublished, Reflog: ref.Reflog}
		}
	}
	return evidence
}

// groupRefsByCommit assigns each git ref, and the requested commit, to the nearest commit that changed the specification.
func groupRefsByCommit(history *source.History, requested string) map[string][]store.Ref {
	refs := map[string][]store.Ref{}
	addAlias := func(commit string) string {
		nearest := history.FindNearest(commit)
		if nearest.ID != commit {
			refs[nearest.ID] = append(refs[nearest.ID], store.Ref{Kind: store.Alias, Name: commit})
		}
		return nearest.ID
	}
	requestedTarget := addAlias(requested)
	for _, ref := range history.Refs {
		if target := addAlias(ref.Commit); isValidName(ref.Name) {
			refs[target] = append(refs[target], store.Ref{
				Kind: getRefKind(ref), Name: ref.Name, Default: ref.Default, Secondary: !ref.Tag && target != requestedTarget,
			})
		}
	}
	return refs
}
