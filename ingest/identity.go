package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"ripple/internal/source"
	"ripple/internal/store"
)

// sourceClaim is the repository and path that the revisions of a job come from.
type sourceClaim struct {
	Source store.Source `json:"source"`
	// FormerPaths are the specification's paths in the history that was read.
	FormerPaths []string `json:"former_paths,omitempty"`
	// Time is the commit date of the requested commit.
	Time time.Time `json:"time"`
	// HasStoredPath means that the requested commit has a specification at the system's stored path.
	HasStoredPath bool `json:"has_stored_path,omitzero"`
	// Reassign replaces the system's source without a check.
	Reassign bool `json:"reassign,omitzero"`

	// commitPath is the requested commit, or nil in an upload.
	commitPath *source.CommitPath
}

// newSourceClaim returns the claim of c. history may be nil.
func newSourceClaim(ctx context.Context, c *source.CommitPath, history *source.History, reassign bool) (*sourceClaim, error) {
	rootCommit, remoteName, err := c.Repo.Identify(ctx, c.Commit)
	if err != nil {
		return nil, err
	}
	commitTime, err := c.Repo.ReadCommitTime(ctx, c.Commit)
	claim := &sourceClaim{
		Source: store.Source{RootCommit: rootCommit, Remote: sanitizeText(remoteName), Path: sanitizeText(c.Path)},
		Time:   clampTime(commitTime), Reassign: reassign, commitPath: c,
	}
	for i := 0; history != nil && i < len(history.Commits); i++ {
		if path := sanitizeText(history.Commits[i].Path); !slices.Contains(claim.FormerPaths, path) {
			claim.FormerPaths = append(claim.FormerPaths, path)
		}
	}
	return claim, err
}

// inspectStoredPath sets c.HasStoredPath, unless c was uploaded.
func (c *sourceClaim) inspectStoredPath(ctx context.Context, storedPath string) (err error) {
	if c != nil && c.commitPath != nil && storedPath != "" && storedPath != c.Source.Path {
		c.HasStoredPath, err = c.commitPath.Repo.HasSpecification(ctx, c.commitPath.Commit, storedPath)
	}
	return err
}

// checkSource fails with ErrInvalid if j is from another specification than the system. Otherwise it records
// j's source, unless j has no commit: directories on disk may be versions of one specification.
func (b *builder) checkSource(ctx context.Context, j job) error {
	claim, stored := j.claim, b.Source()
	if claim == nil {
		return nil
	}
	next := store.Source{RootCommit: sanitizeText(claim.Source.RootCommit), Remote: sanitizeText(claim.Source.Remote), Path: sanitizeText(claim.Source.Path)}
	hasRevisionAtPath := slices.ContainsFunc(b.Revisions(), func(r *store.Revision) bool { return r.Path == next.Path })
	if stored == (store.Source{}) { // an earlier version recorded no source
		if stored.Path = findStoredPath(b.Snapshot); hasRevisionAtPath {
			stored.Path = next.Path
		}
	}
	if stored != (store.Source{}) && b.Head.Seq > 0 && !claim.Reassign {
		if err := claim.inspectStoredPath(ctx, stored.Path); err != nil {
			return err
		}
		isCurrent := !claim.Time.Before(b.Revision(b.Tip()).Time)
		isKnownMove := hasRevisionAtPath || slices.Contains(claim.FormerPaths, stored.Path)
		if !b.isSameRepository(stored, next, j.items) {
			return b.newClashError(describeSource(stored), describeSource(next))
		}
		if next.Path != stored.Path && (claim.HasStoredPath || !isKnownMove && !isCurrent) {
			return b.newClashError(fmt.Sprintf("%q", stored.Path), fmt.Sprintf("%q", next.Path))
		}
		if !isCurrent {
			next.Path = stored.Path
		}
		next.RootCommit, next.Remote = cmp.Or(next.RootCommit, stored.RootCommit), cmp.Or(next.Remote, stored.Remote)
	}
	if next != b.Source() && j.resultItem.revision.Commit != "" {
		b.addToBatch(store.Batch{Source: next})
	}
	return nil
}

// findStoredPath returns the path of the system's source or, if it has no source, that of its tip's commit.
func findStoredPath(s *store.Snapshot) string {
	if s.Source() != (store.Source{}) || s.Head.Seq == 0 || s.Revision(s.Tip()).Commit == "" {
		return s.Source().Path
	}
	return s.Revision(s.Tip()).Path
}

// isSameRepository reports whether stored and next have a root commit, a remote or a commit of items in common,
// or have nothing that could be compared.
func (b *builder) isSameRepository(stored, next store.Source, items []*jobItem) bool {
	hasRoots, hasRemotes := stored.RootCommit != "" && next.RootCommit != "", stored.Remote != "" && next.Remote != ""
	isStored := func(commit string) bool { return b.FindRevision(commit) != 0 }
	isComparable := hasRoots || hasRemotes || b.Source() == (store.Source{}) && b.areBothHistoriesRooted(items)
	return !isComparable || hasRoots && stored.RootCommit == next.RootCommit || hasRemotes && stored.Remote == next.Remote ||
		slices.ContainsFunc(items, func(item *jobItem) bool {
			return isStored(item.revision.Commit) || slices.ContainsFunc(item.lineage.Parents, isStored)
		})
}

// areBothHistoriesRooted reports whether both the store and items have the first commit of their specification.
// Two such histories of one specification have a commit in common.
func (b *builder) areBothHistoriesRooted(items []*jobItem) bool {
	isRoot := func(commit string, lineage store.Lineage) bool {
		return commit != "" && len(lineage.Parents) == 0 && !lineage.Provisional
	}
	return slices.ContainsFunc(b.Revisions(), func(r *store.Revision) bool { return isRoot(r.Commit, b.Lineage(r.Seq)) }) &&
		slices.ContainsFunc(items, func(item *jobItem) bool { return isRoot(item.revision.Commit, item.lineage) })
}

func describeSource(s store.Source) string {
	if s.Remote == "" && s.RootCommit == "" {
		return fmt.Sprintf("%q in another repository", s.Path)
	}
	if s.Remote == "" {
		return fmt.Sprintf("%q in the repository with root commit %.12s", s.Path, s.RootCommit)
	}
	return fmt.Sprintf("%q in repository %q", s.Path, s.Remote)
}

func (b *builder) newClashError(stored, requested string) error {
	return newSystemNameError("system %q is the specification at %s, not the one at %s: give this one another name with --system or with "+
		"`name` in ripple.yaml, or run `ripple ingest --reassign` if the system has moved", b.Head.System, stored, requested)
}
