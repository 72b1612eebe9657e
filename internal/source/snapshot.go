package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
)

// Snapshot is a repository's files in a commit, or in the working tree if Commit is "".
// The paths of its methods are relative to the repository root.
type Snapshot struct {
	Repo   *Repo
	Commit string
	// mergedHead is the commit under test, if Commit is a temporary result of merging it.
	mergedHead string
}

// HasSpecification reports whether treePath is a file or a specification's directory. It is also true if
// treePath is unreadable, so that reading it reports the error.
func (s Snapshot) HasSpecification(treePath string) bool {
	files, name, err := s.resolvePath(treePath)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	return !isDirectory(files, name) || pathExists(files, path.Join(name, ManifestName)) || pathExists(files, path.Join(name, SystemName))
}

// ReadFile returns the content of the file treePath.
func (s Snapshot) ReadFile(treePath string) ([]byte, error) {
	files, name, err := s.resolvePath(treePath)
	if err != nil {
		return nil, err
	}
	file, err := readFile(files, fileEntry{treePath, name}, MaxFileBytes)
	return file.Data, err
}

func (s Snapshot) resolvePath(treePath string) (linkResolvingFS, string, error) {
	files, root, err := s.Repo.openFiles(s.Commit)
	if err != nil {
		return nil, "", err
	}
	name, err := files.resolveLinks(path.Join(root, treePath))
	return files, name, err
}

// ReadRevision reads the specification at treePath.
func (s Snapshot) ReadRevision(ctx context.Context, treePath string) (*Revision, error) {
	r := &Revision{Name: fmt.Sprintf("%.12s:%s", s.Commit, treePath), Commit: s.Commit, Path: treePath, RepoDirectory: s.Repo.Dir}
	if s.Commit == "" {
		diskPath := filepath.Join(s.Repo.Dir, filepath.FromSlash(treePath))
		if workingDir, err := ResolveRealPath("."); err == nil {
			if relativePath, err := filepath.Rel(workingDir, diskPath); err == nil {
				diskPath = relativePath
			}
		}
		r = &Revision{Name: diskPath, Path: diskPath}
	}
	err := r.readFiles(ctx, s.Repo)
	if s.mergedHead != "" {
		// The temporary commit does not outlive the Merge, so nothing may be read from it later.
		scenarios, scenariosErr := s.Repo.ReadScenarios(s.Commit, treePath)
		r.LoadScenarios = func(context.Context) (Scenarios, error) { return scenarios, scenariosErr }
		r.Name, r.Commit = treePath+" after merging", s.mergedHead
	}
	return r, err
}
