package ingest

import (
	"context"
	"slices"
	"time"

	"ripple/internal/source"
	"ripple/internal/store"
)

// historyManifest is a git history without its files. Its JSON is the history.json of an uploaded archive.
type historyManifest struct {
	System string `json:"system"`
	// Commit is the one of Commits that the Result describes. If it is empty, the upload only requests Result.Stored.
	Commit  string           `json:"commit,omitempty"`
	Commits []manifestCommit `json:"commits,omitempty"`
	// Unchanged has the correct parent of each commit that was stored from a shallow clone, where it was unknown
	// that the commit does not change the specification.
	Unchanged []manifestCommit `json:"unchanged,omitempty"`
	Claim     *sourceClaim     `json:"claim,omitzero"`
	RefPolicy refPolicy        `json:"ref_policy,omitzero"`
	// Prune removes each stored branch and tag that is in neither RefPolicy.Evidence nor OriginRefs.
	Prune      bool            `json:"prune,omitzero"`
	OriginRefs map[string]bool `json:"origin_refs,omitempty"`
}

// manifestCommit is the part of a commit that may correct a stored revision.
type manifestCommit struct {
	ID         string      `json:"id"`
	Parents    []string    `json:"parents,omitempty"`
	Shallow    bool        `json:"shallow,omitzero"`
	CommitTime time.Time   `json:"commit_time,omitzero"`
	Refs       []store.Ref `json:"refs,omitempty"`
}

// StoredHistory is what a client needs to know of a system before it uploads commits.
type StoredHistory struct {
	Commits []string `json:"commits" doc:"The commits that resolve to a revision."`
	Path    string   `json:"path,omitempty" doc:"The specification's path in its repository."`
}

func describeStoredHistory(s *store.Snapshot) *StoredHistory {
	stored := &StoredHistory{Path: findStoredPath(s)}
	for _, revision := range s.Revisions() {
		if revision.Commit != "" {
			stored.Commits = append(stored.Commits, revision.Commit)
		}
	}
	for _, alias := range s.Refs(store.Alias) {
		stored.Commits = append(stored.Commits, alias.Name)
	}
	return stored
}

// planPruning sets m.Prune if the complete list of refs is known. Otherwise it returns a note with the reason.
func (m *historyManifest) planPruning(ctx context.Context, repo *source.Repo, history *source.History) (notes []string) {
	if m.Prune = true; m.RefPolicy.Force {
		return nil
	}
	originRefs, err := repo.ListOriginRefs(ctx)
	if err != nil {
		m.Prune = false
		return []string{"no ref was pruned, since the clone may lack some: " + sanitizeText(err.Error()) + "; pass --force if it has them all"}
	}
	originCommits := map[string]string{}
	m.OriginRefs = map[string]bool{}
	for _, ref := range originRefs {
		if key := formatRefKey(getRefKind(ref), ref.Name); isValidName(ref.Name) {
			m.OriginRefs[key], originCommits[key] = true, ref.Commit
		}
	}
	for _, ref := range history.Refs {
		if key := formatRefKey(getRefKind(ref), ref.Name); originCommits[key] == ref.Commit {
			m.RefPolicy.Evidence[key] = refEvidence{Confirmed: true}
		}
	}
	return nil
}

// findUnchangedCommits sets m.Unchanged from the commits of stored.
func (m *historyManifest) findUnchangedCommits(history *source.History, stored *StoredHistory) {
	m.Unchanged = nil
	for _, commit := range stored.Commits {
		if nearest := history.FindNearest(commit); nearest != nil && nearest.ID != commit {
			m.Unchanged = append(m.Unchanged, manifestCommit{ID: commit, Parents: []string{nearest.ID}, Shallow: nearest.Provisional})
		}
	}
}

// buildFinalBatch implements job.buildFinalBatch.
func (m *historyManifest) buildFinalBatch(d *store.Draft) (final store.Batch) {
	for _, commit := range m.Unchanged {
		if seq := d.FindRevision(commit.ID); seq != 0 && d.Revision(seq).Commit == commit.ID {
			final.Lineages = append(final.Lineages, store.Lineage{Seq: seq, Parents: commit.Parents, Provisional: commit.Shallow})
		}
	}
	for _, ref := range d.Refs(store.Branch, store.Tag) {
		key := formatRefKey(ref.Kind, ref.Name)
		if _, isInClone := m.RefPolicy.Evidence[key]; m.Prune && !isInClone && !m.OriginRefs[key] {
			final.Refs = append(final.Refs, store.Ref{Kind: ref.Kind, Name: ref.Name})
		}
	}
	return final
}

// toJob validates an uploaded manifest and converts it to a job. All its commits must be stored.
func (m *historyManifest) toJob() (job, error) {
	j := job{refPolicy: m.RefPolicy, claim: m.Claim, buildFinalBatch: m.buildFinalBatch}
	for _, commit := range slices.Concat(m.Commits, m.Unchanged) {
		if err := checkCommitIDs(append([]string{commit.ID}, commit.Parents...)); err != nil {
			return j, err
		}
	}
	for _, commit := range m.Commits {
		item := newItem(source.Commit{ID: commit.ID, Parents: commit.Parents, Provisional: commit.Shallow, CommitTime: commit.CommitTime},
			func(context.Context) ([]File, error) {
				return nil, newInvalidError("commit %.12s of %s is not stored: upload it first", commit.ID, historyEntry)
			})
		item.refs, item.lacksFiles = commit.Refs, true
		for _, ref := range commit.Refs {
			isAlias := ref.Kind == store.Alias && checkCommitIDs([]string{ref.Name}) == nil
			if !isValidName(ref.Name) || !isAlias && ref.Kind != store.Branch && ref.Kind != store.Tag {
				return j, newInvalidError("%s has an invalid ref: kind %q, name %q", historyEntry, ref.Kind, ref.Name)
			}
		}
		if j.items = append(j.items, item); commit.ID == m.Commit {
			j.resultItem = item
		}
	}
	if j.resultItem == nil {
		return j, newInvalidError("`commit` %q of %s is not one of its `commits`", m.Commit, historyEntry)
	}
	return j, nil
}

// applyManifest runs an uploaded manifest or, if it has no commit, describes what the store has of its system.
func (in *Ingester) applyManifest(ctx context.Context, m *historyManifest) (Result, error) {
	if err := checkSystemName(ctx, m.System); err != nil {
		return Result{}, err
	}
	if m.Commit != "" {
		j, err := m.toJob()
		if err != nil {
			return Result{}, err
		}
		return in.runJob(ctx, m.System, j)
	}
	result := Result{System: m.System, Stored: &StoredHistory{}}
	head, err := store.FindHead(ctx, in.store, m.System)
	if err != nil || head == nil {
		return result, err
	}
	draft, err := store.LoadDraft(ctx, in.store, *head)
	if err == nil {
		result.Total, result.Stored = int(head.Seq), describeStoredHistory(draft.Snapshot)
	}
	return result, err
}
