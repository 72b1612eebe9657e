package ingest

import (
	"cmp"
	"context"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/source"
)

// gitOrigin is where Read found a revision.
type gitOrigin struct {
	// diskPath is the repository's directory or, for a revision on disk, the specification's absolute path.
	diskPath string
	// The remaining fields are zero for a revision on disk.
	commit, treePath string
	history          *source.History
}

// newJob returns the job that stores r after its git ancestors. Call closeRepo when the job has run.
func (r Revision) newJob(ctx context.Context, system string) (j job, closeRepo func(), err error) {
	item, err := r.toJobItem()
	j = job{items: []*jobItem{item}, resultItem: item, claim: r.claim, refPolicy: refPolicy{r.Force, r.evidence}}
	isOnDisk := r.origin.history == nil
	// An explicit name may collect directories from anywhere, as it does for a pair of before and after.
	if err != nil || r.origin.diskPath == "" || isOnDisk && system != "" {
		return j, func() {}, err
	}
	c, err := source.OpenCommit(ctx, r.origin.diskPath, cmp.Or(r.origin.commit, "HEAD"))
	if err != nil && isOnDisk { // it is outside a repository, or the repository has no commit
		return j, func() {}, ctx.Err()
	} else if err != nil {
		return j, func() {}, err
	}
	c.Path = cmp.Or(r.origin.treePath, c.Path)
	if !isOnDisk && r.Parent == "" {
		ancestors := slices.DeleteFunc(listHistoryItems(c.Repo, r.origin.history), func(item *jobItem) bool { return item.revision.Commit == r.Commit })
		for _, ancestor := range ancestors {
			ancestor.changesOnlyEntry = false // only a history's backfill can replace an alias of an earlier version
		}
		j.items, j.stopsAtStoredAncestors = slices.Concat(ancestors, []*jobItem{item}), c.Repo.Shallow
	}
	j.claim, err = newSourceClaim(ctx, c, r.origin.history, r.Reassign)
	return j, func() { _ = c.Repo.Close() }, err
}

// listHistoryItems returns an item without refs for each commit of history.
func listHistoryItems(repo *source.Repo, history *source.History) []*jobItem {
	return sliceutil.Map(history.Commits, func(commit *source.Commit) *jobItem { return newCommitItem(repo, commit) })
}

// newCommitItem returns an item without refs that reads its files from commit.
func newCommitItem(repo *source.Repo, commit *source.Commit) *jobItem {
	item := newItem(*commit, func(context.Context) ([]File, error) { return readCommit(repo, commit) })
	item.trustsCommit = true
	return item
}

// listRequiredItems returns j.items, less the ancestors that j.stopsAtStoredAncestors excludes.
func (j job) listRequiredItems(isStored func(commit string) bool) []*jobItem {
	if !j.stopsAtStoredAncestors {
		return j.items
	}
	parents := map[string][]string{}
	for _, item := range j.items {
		parents[item.revision.Commit] = item.lineage.Parents
	}
	required := map[string]bool{}
	for queue := []string{j.resultItem.revision.Commit}; len(queue) > 0; queue = queue[1:] {
		if commit := queue[0]; !required[commit] && !isStored(commit) {
			required[commit], queue = true, append(queue, parents[commit]...)
		}
	}
	return slices.DeleteFunc(slices.Clone(j.items), func(item *jobItem) bool { return item.trustsCommit && !required[item.revision.Commit] })
}

// readRevision reads the files of an item from git, and returns it as a Revision without refs.
func (item *jobItem) readRevision(ctx context.Context) (Revision, error) {
	p, err := readItem(ctx, item)
	if err != nil {
		return Revision{}, err
	}
	stored := item.revision
	entry, _ := findProjectEntry(p.files)
	revision := Revision{
		Commit: stored.Commit, Path: stored.Path, Parents: item.lineage.Parents, Shallow: item.lineage.Provisional,
		Author: stored.Author, Time: stored.AuthorTime, CommitTime: stored.Time, Subject: stored.Subject,
		Project: entry.data, Errors: p.errors, Limit: p.limit,
	}
	revision.Files, revision.Scenarios = source.SplitFiles(p.files)
	return revision, nil
}
