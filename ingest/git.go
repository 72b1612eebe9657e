package ingest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"ripple/internal/source"
	"ripple/internal/store"
)

func newNoSpecificationError(c *source.CommitPath) error {
	return newInvalidError("commit %.12s has no specification at %s: commit it, or check the path", c.Commit, c.Path)
}

// Read reads the revision at name. A directory, a file or compiled JSON on disk has no commit. For git's
// REF:PATH it is the last commit that changed the specification or its entry in ripple.yaml, with its parents
// and the branches and tags that resolve to it.
func Read(ctx context.Context, name string) (Revision, error) {
	c, err := source.OpenRefPath(ctx, name)
	if err != nil {
		return Revision{}, err
	}
	if c == nil {
		return readDisk(ctx, name)
	}
	defer c.Repo.Close()
	history, err := readHistory(ctx, c, false)
	if err != nil {
		return Revision{}, err
	}
	commit := history.FindNearest(c.Commit)
	if commit == nil || commit.Deletes {
		if _, err := c.Repo.Read(c.Commit, c.Path); err != nil {
			return Revision{}, fmt.Errorf("%s: %w", name, err)
		}
		return Revision{}, newNoSpecificationError(c)
	}
	revision, err := newCommitItem(c.Repo, commit).readRevision(ctx)
	if err != nil {
		return Revision{}, fmt.Errorf("%s: %w", name, err)
	}
	scenarios, _ := c.Repo.ReadScenarios(c.Commit, c.Path) // revision.Errors has any error
	revision.manifestWarnings, revision.projectReadErr = scenarios.Warnings, readProjectEntry(c.Repo, commit.ID, commit.Path).err
	revision.origin = gitOrigin{c.Repo.Dir, c.Commit, c.Path, history}
	revision.evidence = collectEvidence(slices.DeleteFunc(slices.Clone(history.Refs), func(ref source.Ref) bool { return history.FindNearest(ref.Commit) != commit }))
	for _, ref := range groupRefsByCommit(history, c.Commit)[commit.ID] {
		switch ref.Kind {
		case store.Tag:
			revision.Tags = append(revision.Tags, ref.Name)
		case store.Branch:
			revision.Branches = append(revision.Branches, ref.Name)
		default:
			revision.Aliases = append(revision.Aliases, ref.Name)
		}
		if ref.Default {
			revision.DefaultBranch = ref.Name
		}
	}
	return revision, c.Repo.FirstError()
}

func readDisk(ctx context.Context, name string) (Revision, error) {
	root := filepath.ToSlash(name)
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		root = path.Dir(root)
	}
	files, err := source.Read(name)
	if err != nil {
		return Revision{}, prefixDiagnosticPaths(root, err)
	}
	scenarios, err := source.ReadScenarios(name)
	entry := readDiskProjectEntry(ctx, name)
	var origin gitOrigin
	if filepath.Ext(name) != ".json" { // the path of compiled JSON is not that of its specification
		origin.diskPath, _ = filepath.Abs(name) // without it, the system's source is not checked
	}
	return Revision{
		origin: origin,
		Files:  files, Scenarios: scenarios.Files, root: root, manifestWarnings: scenarios.Warnings,
		Project: entry.data, EntryPath: entry.path, projectReadErr: entry.err,
	}, prefixDiagnosticPaths(root, err)
}

// HistoryRequest names a specification in git.
type HistoryRequest struct {
	// Path is a directory or a file in a working tree, to be followed in every branch and tag, or
	// REF:PATH, to be followed in that commit's ancestors.
	Path string
	// Repository, if set, is the directory of a repository, which may be bare. Path is then relative to its root.
	Repository string
	// Force declares the repository's refs current, so that a stored ref may move backward or be pruned without other evidence.
	Force bool
	// System is, if empty, the name in its entry in ripple.yaml, else the name that the specification declares.
	System string
	// Prune removes the stored branches and tags that both the repository and its origin lack. Their revisions stay.
	// It contacts origin unless Force is set.
	Prune bool
	// Reassign makes this repository and path the system's, even if it has others.
	Reassign bool
}

// openCommit opens the requested commit, and reports whether the request covers every branch and tag.
func (r HistoryRequest) openCommit(ctx context.Context) (c *source.CommitPath, allRefs bool, err error) {
	if r.Repository != "" {
		if c, err = source.OpenCommit(ctx, r.Repository, "HEAD"); err == nil {
			c.Path = path.Clean(filepath.ToSlash(r.Path))
		}
		return c, true, err
	}
	if c, err = source.OpenRefPath(ctx, r.Path); c != nil || err != nil {
		return c, false, err
	}
	c, err = source.OpenCommit(ctx, r.Path, "HEAD")
	return c, true, err
}

// historyPlan is a HistoryRequest that has been read from git. Close its Repo.
type historyPlan struct {
	*source.CommitPath
	history  *source.History
	job      job
	manifest *historyManifest
	// hasScenarios means that the requested commit has scenario files.
	hasScenarios bool
}

// readPlan returns the job of r, without its buildFinalBatch, and its manifest.
func (r HistoryRequest) readPlan(ctx context.Context) (p historyPlan, err error) {
	c, allRefs, err := r.openCommit(ctx)
	if err != nil {
		return p, err
	}
	defer func() {
		if err != nil {
			_ = c.Repo.Close()
		}
	}()
	if p.CommitPath = c; r.Prune && !allRefs {
		return p, newInvalidError("pruning needs every branch and tag: pass a path without REF:")
	}
	if p.history, err = readHistory(ctx, c, allRefs); err != nil {
		return p, err
	}
	requested := p.history.FindNearest(c.Commit)
	if requested == nil {
		return p, newNoSpecificationError(c)
	}
	claim, err := newSourceClaim(ctx, c, p.history, r.Reassign)
	if err != nil {
		return p, err
	}
	p.manifest = &historyManifest{Commit: requested.ID, Claim: claim, RefPolicy: refPolicy{r.Force, collectEvidence(p.history.Refs)}}
	notes := listProjectNotes(c.Repo, p.history)
	if r.Prune {
		notes = append(notes, p.manifest.planPruning(ctx, c.Repo, p.history)...)
	}
	current, _ := c.Repo.ReadScenarios(c.Commit, c.Path) // reading the commit's item reports any error
	p.hasScenarios = len(current.Files) > 0
	p.job = job{items: listHistoryItems(c.Repo, p.history), claim: claim, refPolicy: p.manifest.RefPolicy}
	refs := groupRefsByCommit(p.history, c.Commit)
	for _, item := range p.job.items {
		id := item.revision.Commit
		if item.refs = refs[id]; id == requested.ID {
			p.job.resultItem, item.manifestWarnings, item.projectNotes = item, current.Warnings, notes
		}
		p.manifest.Commits = append(p.manifest.Commits, manifestCommit{id, item.lineage.Parents, item.lineage.Provisional, item.revision.Time, item.refs})
	}
	return p, nil
}

// History stores every commit that changed a specification or its entry in ripple.yaml and is not stored yet,
// and updates the branches and tags. Result.RefUpdates lists the updates that are not fast-forwards.
func (in *Ingester) History(ctx context.Context, request HistoryRequest) (Result, error) {
	return in.ingestHistory(ctx, request, nil)
}

// ingestHistory is History with a job.checkSystem, which may be nil.
func (in *Ingester) ingestHistory(ctx context.Context, request HistoryRequest, checkSystem func(name string) error) (Result, error) {
	p, err := request.readPlan(ctx)
	if err != nil {
		return Result{}, err
	}
	defer p.Repo.Close()
	p.job.checkSystem = checkSystem
	var missing backfill
	p.job.buildFinalBatch = func(d *store.Draft) store.Batch {
		missing = planBackfill(d, p.Repo, p.history, p.hasScenarios)
		p.manifest.findUnchangedCommits(p.history, describeStoredHistory(d.Snapshot))
		return p.manifest.buildFinalBatch(d)
	}
	result, err := in.runJob(ctx, request.System, p.job)
	if err := cmp.Or(err, p.Repo.FirstError()); err != nil {
		return result, err
	}
	return result, in.runBackfill(ctx, result.System, missing)
}

// readCommit returns the files of commit. A defect of the commit is an unreadableError, which is stored with the
// revision. A failure of git is any other error, and must not be stored.
func readCommit(repo *source.Repo, commit *source.Commit) ([]File, error) {
	if commit.Deletes {
		return nil, unreadableError{"the commit deletes the specification at " + sanitizeText(commit.Path)}
	}
	files, err := repo.Read(commit.ID, commit.Path)
	var scenarios source.Scenarios
	if err == nil {
		scenarios, err = repo.ReadScenarios(commit.ID, commit.Path)
	}
	entry := readProjectEntry(repo, commit.ID, commit.Path)
	if failure := repo.FirstError(); failure != nil {
		return nil, failure
	}
	if err == nil {
		return source.JoinFiles(files, scenarios.Files, entry.listFiles()...), nil
	}
	if isLimitError(err) {
		return nil, err
	}
	return nil, unreadableError(formatErrorLines(err))
}
