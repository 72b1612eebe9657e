package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"sync"

	"ripple/internal/base/diag"
)

// Revision is the files of one revision of a specification, and where they were read.
type Revision struct {
	// Name is a path on disk, or REF:PATH.
	Name string
	// Commit is set if the files came from git.
	Commit string
	// ChosenAs describes how ReadPair selected Commit, if the request did not name it.
	ChosenAs string
	// Base is set if ReadPair selected Commit.
	Base *Base
	// Tag is set if ReadPair selected Commit as the last release.
	Tag   string
	Files []File
	// Path is the directory or file: on disk, or in Commit of the repository at RepoDirectory.
	Path, RepoDirectory string
	// RequiredRelease is X of the manifest's `requires: ess X`.
	RequiredRelease string
	// LoadScenarios reads the authored scenario files. It is nil if there are none.
	LoadScenarios func(context.Context) (Scenarios, error)

	// treePath is the result of FindTreePath, if git has reported it.
	treePath string
}

// RevisionError is the diagnostics for which the files of Revision could not be read.
type RevisionError struct {
	Revision    *Revision
	Diagnostics diag.List
}

func (e *RevisionError) Error() string { return e.Diagnostics.Error() }

// ReadRevision reads name: a directory, a file, compiled JSON or git's REF:PATH.
func ReadRevision(ctx context.Context, name string) (*Revision, error) {
	revision, repo, err := openRevision(ctx, name)
	defer repo.Close()
	return revision, err
}

// ReadScenarios returns the authored scenario files of r.
func (r *Revision) ReadScenarios(ctx context.Context) (Scenarios, error) {
	if r.LoadScenarios == nil {
		return Scenarios{}, nil
	}
	scenarios, err := r.LoadScenarios(ctx)
	if err != nil {
		return scenarios, fmt.Errorf("reading the scenario files of %s: %w", r.Name, err)
	}
	return scenarios, nil
}

// Root returns the directory that the paths of r.Files are relative to. It opens from the working
// directory or, for a commit, from the top of the repository.
func (r *Revision) Root() string { return r.findRoot(r.Path) }

// FindRepositoryRoot returns Root relative to the top of the enclosing repository, if there is one,
// as CI systems expect.
func (r *Revision) FindRepositoryRoot() string {
	if r.Commit != "" {
		return r.Root()
	}
	_, treePath := findWorkingTree(r.Path)
	return r.findRoot(cmp.Or(treePath, r.Path))
}

// findRoot returns specPath, or its directory if it names the only file of r.
func (r *Revision) findRoot(specPath string) string {
	specPath = filepath.ToSlash(specPath)
	if len(r.Files) == 1 && r.Files[0].Path == path.Base(specPath) {
		return path.Dir(specPath)
	}
	return specPath
}

// FirstFile returns the path that represents the specification in a format that requires a file.
func (r *Revision) FirstFile() string {
	if len(r.Files) == 0 {
		return ManifestName // only a manifest can fail before any file is read
	}
	return r.Files[0].Path
}

// openRevision is ReadRevision, and also returns the repository of a REF:PATH. Close it, even after an error.
func openRevision(ctx context.Context, name string) (revision *Revision, repo *Repo, err error) {
	committed, err := OpenRefPath(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	revision = &Revision{Name: name, Path: name}
	if committed != nil {
		repo, revision.Commit, revision.Path, revision.RepoDirectory = committed.Repo, committed.Commit, committed.Path, committed.Repo.Dir
	}
	return revision, repo, revision.readFiles(ctx, repo)
}

// readFiles sets r.Files and the fields that depend on the manifest. repo is used only if r.Commit is set.
func (r *Revision) readFiles(ctx context.Context, repo *Repo) (err error) {
	if r.Commit == "" {
		r.Files, err = Read(r.Path)
	} else {
		r.Files, err = repo.Read(r.Commit, r.Path)
	}
	if err == nil {
		err = r.applyManifest(ctx, repo)
	}
	switch diagnostics, invalid := errors.AsType[diag.List](err); {
	case invalid:
		return &RevisionError{r, diagnostics}
	case err == nil || r.Commit == "":
		return err
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrNoSpecification):
		return fmt.Errorf("commit %.12s has no specification at %s (%w): if it was moved, set --from %.12[1]s:OLD/PATH; "+
			"if it is new, there is nothing to compare it with yet", r.Commit, r.Path, err)
	}
	return fmt.Errorf("%s: %w", r.Name, err)
}

// applyManifest sets r.RequiredRelease and r.LoadScenarios if r has a manifest.
func (r *Revision) applyManifest(ctx context.Context, repo *Repo) (err error) {
	var files linkResolvingFS = diskFS{}
	if r.Commit != "" {
		if files, _, err = repo.openFiles(r.Commit); err != nil {
			return err
		}
	}
	m, err := findManifest(files, filepath.ToSlash(r.Path))
	if m == nil || err != nil {
		return err
	}
	if r.RequiredRelease = m.requiredRelease; len(m.scenarios) > 0 {
		// The scenario files are read at most once, on first use, which may be after ctx has ended.
		readOnce := sync.OnceValues(func() (Scenarios, error) { return r.readListedScenarios(context.WithoutCancel(ctx)) })
		r.LoadScenarios = func(context.Context) (Scenarios, error) { return readOnce() }
	}
	return nil
}

// readListedScenarios reads the scenario files from the directory or commit that r was read from.
func (r *Revision) readListedScenarios(ctx context.Context) (Scenarios, error) {
	if r.Commit == "" {
		return ReadScenarios(r.Path)
	}
	repo := newRepo(ctx, r.RepoDirectory)
	defer repo.Close()
	return repo.ReadScenarios(r.Commit, r.Path)
}
