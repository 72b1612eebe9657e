package source

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"ripple/internal/base/parallel"
)

// PairRequest names two revisions: To, and exactly one of From, Base and SinceRelease.
// query.PairRequest documents the fields.
type PairRequest struct {
	From, To     string
	Base         string
	SinceRelease bool
	TagPattern   string
	// FindOldPath, if set, returns the path in before of the specification at treePath in after, or treePath.
	FindOldPath func(before, after Snapshot, treePath string) string
}

// ReadPair reads the two revisions of request. If both fail, it returns the error of the before revision.
// repo is the before revision's repository, or nil. Close it, even after an error.
func ReadPair(ctx context.Context, request PairRequest) (before, after *Revision, repo *Repo, err error) {
	selectsBase := request.Base != "" || request.SinceRelease
	if request.To == "" || selectsBase == (request.From != "") || request.Base != "" && request.SinceRelease {
		return nil, nil, nil, errors.New("a PairRequest requires To, and exactly one of From, Base and SinceRelease")
	}
	if !selectsBase {
		var group parallel.Group
		group.Go(func() (err error) { before, repo, err = openRevision(ctx, request.From); return err })
		after, err = ReadRevision(ctx, request.To)
		if err = cmp.Or(group.Wait(), err); err == nil {
			shareEqualData(before.Files, after.Files)
		}
		return before, after, repo, err
	}
	if after, repo, err = openRevision(ctx, request.To); err != nil {
		return nil, nil, repo, err
	}
	head, err := after.findCommitPath(ctx)
	if head.Repo = cmp.Or(head.Repo, repo); err == nil {
		after.treePath = head.Path
		before, err = readBase(ctx, head, after, request)
	}
	return before, after, head.Repo, err
}

// shareEqualData makes each file of after use the data of an equal file of before, so that the copy can be freed.
func shareEqualData(before, after []File) {
	dataByHash := make(map[[sha256.Size]byte][]byte, len(before))
	for _, file := range before {
		dataByHash[file.Hash] = file.Data
	}
	for i := range after {
		if data, found := dataByHash[after[i].Hash]; found {
			after[i].Data = data
		}
	}
}

// readBase reads the path of after, which belongs to head, at the commit that request.Base or request.SinceRelease selects.
func readBase(ctx context.Context, head CommitPath, after *Revision, request PairRequest) (*Revision, error) {
	isEdited := false
	if request.SinceRelease && after.Commit == "" {
		committed, err := head.Repo.Read(head.Commit, head.Path)
		isEdited = err != nil || !HaveEqualText(committed, after.Files)
	}
	selected, err := head.Repo.SelectBase(ctx, head.Commit, request, isEdited)
	if err != nil {
		return nil, err
	}
	snapshot, basePath := Snapshot{Repo: head.Repo, Commit: selected.Commits[0]}, head.Path
	if request.FindOldPath != nil && !snapshot.HasSpecification(basePath) {
		basePath = request.FindOldPath(snapshot, Snapshot{Repo: head.Repo, Commit: after.Commit}, basePath)
	}
	base, err := snapshot.ReadRevision(ctx, basePath)
	if err != nil {
		return nil, err
	}
	base.Base, base.Tag, base.ChosenAs = selected, selected.Tag, selected.Describe()
	return base, checkDistinct(ctx, base, after, head)
}

// CheckDistinct returns an error if before and after are the same path of the same commit, unedited.
func CheckDistinct(ctx context.Context, before, after *Revision) error {
	if before.RepoDirectory == "" || !HaveEqualText(before.Files, after.Files) {
		return nil
	}
	head, err := after.findCommitPath(ctx)
	if err != nil {
		return nil // a revision outside git belongs to no commit
	}
	return checkDistinct(ctx, before, after, head)
}

// checkDistinct is CheckDistinct for an after revision that belongs to head.
func checkDistinct(ctx context.Context, before, after *Revision, head CommitPath) error {
	if before.Commit != head.Commit || before.Path != head.Path ||
		!HaveEqualText(before.Files, after.Files) || haveDifferentScenarios(ctx, before, after) {
		return nil
	}
	return fmt.Errorf("%s is the commit under test, %.12s, and %s is not edited, so nothing would be compared: "+
		"set --base to the target branch, or use --base HEAD~1 or --since-release",
		cmp.Or(before.ChosenAs, before.Name), before.Commit, after.Name)
}

// haveDifferentScenarios reports whether the scenario files of both revisions are readable and differ.
func haveDifferentScenarios(ctx context.Context, before, after *Revision) bool {
	beforeScenarios, beforeErr := before.ReadScenarios(ctx)
	afterScenarios, afterErr := after.ReadScenarios(ctx)
	return beforeErr == nil && afterErr == nil && !HaveEqualText(beforeScenarios.Files, afterScenarios.Files)
}

// findCommitPath returns the commit and path of r. Files on disk belong to HEAD, and only for them it opens a Repo.
func (r *Revision) findCommitPath(ctx context.Context) (CommitPath, error) {
	if r.Commit != "" {
		return CommitPath{Commit: r.Commit, Path: r.Path}, nil
	}
	repo, treePath, err := OpenRepo(ctx, r.Path)
	if err != nil {
		return CommitPath{}, fmt.Errorf("%w: --base and --since-release require git; outside it, set --from", err)
	}
	commit, err := repo.ResolveCommit(ctx, "HEAD")
	return CommitPath{Repo: repo, Commit: commit, Path: cmp.Or(findUnresolvedTreePath(repo.Dir, r.Path), treePath)}, err
}

// findUnresolvedTreePath returns diskPath relative to repoDirectory without resolving its symbolic links, or "".
// The base must follow its own links: after `current` is pointed from v1 to v2, v2 has not changed, but `current` has.
func findUnresolvedTreePath(repoDirectory, diskPath string) string {
	absolute, err := filepath.Abs(diskPath)
	if err != nil || !isSameFile(absolute, diskPath) {
		return ""
	}
	for directory := absolute; directory != filepath.Dir(directory); directory = filepath.Dir(directory) {
		if isSameFile(directory, repoDirectory) {
			return path.Join(".", filepath.ToSlash(absolute[len(directory):]))
		}
	}
	return ""
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// HaveEqualText reports whether two lists of files are equal apart from line endings.
func HaveEqualText(a, b []File) bool { return slices.EqualFunc(a, b, hasEqualText) }

// FindTreePath returns the path of r from the root of its repository, or "" if it is in none.
func (r *Revision) FindTreePath() string {
	if r.Commit != "" {
		return r.Path
	}
	if r.treePath != "" {
		return r.treePath
	}
	root, treePath := findWorkingTree(r.Path)
	return cmp.Or(findUnresolvedTreePath(root, r.Path), treePath)
}

// hasEqualText reports whether two files are equal apart from line endings, which a checkout may convert.
func hasEqualText(a, b File) bool {
	toLF := func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }
	return a.Path == b.Path && (a.Hash == b.Hash || bytes.Equal(toLF(a.Data), toLF(b.Data)))
}
