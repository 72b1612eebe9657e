package ingest

import (
	"context"
	"errors"
	"slices"

	"ripple/internal/source"
	"ripple/internal/store"
)

// backfill is what a system lacks of a git history because an earlier version stored it. That version kept no
// scenario files or no ripple.yaml, and treated a commit that changes only the entry as an alias.
type backfill struct {
	// files are to be added to revisions, and parents replace theirs. Both are keyed by revision ID.
	files   map[string][]File
	parents map[string][]string
	// aliasTargets has the correct revision of each incorrect alias. A replay preserves each revision's Seq.
	aliasTargets map[string]store.Seq
}

// planBackfill returns what d lacks of history. It reads the scenario files of commits only if hasScenarios is set.
func planBackfill(d *store.Draft, repo *source.Repo, history *source.History, hasScenarios bool) backfill {
	b := backfill{map[string][]File{}, map[string][]string{}, map[string]store.Seq{}}
	changesOnlyEntry := func(id string) bool {
		commit := history.FindNearest(id)
		return commit != nil && commit.ChangesOnlyEntry
	}
	for _, commit := range history.Commits {
		seq := d.FindRevision(commit.ID)
		if seq == 0 || d.Revision(seq).Commit != commit.ID || d.Revision(seq).Path != commit.Path {
			continue
		}
		if !commit.Provisional && slices.ContainsFunc(commit.Parents, changesOnlyEntry) && !slices.Equal(d.Lineage(seq).Parents, commit.Parents) {
			b.parents[commit.ID] = commit.Parents
		}
		if files := readMissingFiles(d, seq, repo, commit, hasScenarios); len(files) > 0 {
			b.files[commit.ID] = files
		}
	}
	for _, alias := range d.Refs(store.Alias) {
		if !changesOnlyEntry(alias.Name) {
			continue
		}
		if target := d.FindRevision(history.FindNearest(alias.Name).ID); target != alias.Seq {
			b.aliasTargets[alias.Name] = target
		}
	}
	return b
}

// readMissingFiles returns the scenario files and the ripple.yaml that commit has and its revision seq lacks.
func readMissingFiles(d *store.Draft, seq store.Seq, repo *source.Repo, commit *source.Commit, hasScenarios bool) []File {
	if len(d.ListFiles(seq)) == 0 {
		return nil
	}
	var scenarios source.Scenarios
	if hasScenarios && len(d.ListScenarioFiles(seq)) == 0 {
		scenarios, _ = repo.ReadScenarios(commit.ID, commit.Path) // the caller checks repo.FirstError
	}
	var entry projectEntry
	if commit.Entry != "" && len(d.ListProjectFiles(seq)) == 0 {
		entry = readProjectEntry(repo, commit.ID, commit.Path)
	}
	return source.JoinFiles(nil, scenarios.Files, entry.listFiles()...)
}

// runBackfill rebuilds system unless b is empty, since stored revisions are immutable.
func (in *Ingester) runBackfill(ctx context.Context, system string, b backfill) error {
	if len(b.files)+len(b.parents)+len(b.aliasTargets) == 0 {
		return nil
	}
	_, err := in.replaySystem(ctx, in.store, system, func(head store.Head) *store.Head { return &head }, b)
	if errors.Is(err, store.ErrConflict) || errors.Is(err, store.ErrReplaced) {
		return nil // another process rebuilt the system first; the next run adds what is still missing
	}
	return err
}

// applyTo changes the items and the aliases of the replay j.
func (b backfill) applyTo(j *job) {
	for _, item := range j.items {
		if parents := b.parents[item.revision.ID]; parents != nil {
			item.lineage = store.Lineage{Parents: parents}
		}
		if missing, readStored := b.files[item.revision.ID], item.readFiles; missing != nil {
			item.readFiles = func(ctx context.Context) ([]File, error) {
				files, err := readStored(ctx)
				// A concurrent backfill may already have added the files.
				return slices.CompactFunc(source.JoinFiles(slices.Concat(files, missing), nil), func(a, b File) bool { return a.Path == b.Path }), err
			}
		}
	}
	buildFinalBatch := j.buildFinalBatch
	j.buildFinalBatch = func(d *store.Draft) store.Batch {
		final := buildFinalBatch(d)
		for i, ref := range final.Refs {
			if target := b.aliasTargets[ref.Name]; target != 0 && ref.Kind == store.Alias {
				final.Refs[i].Seq = target
			}
		}
		return final
	}
}
