package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// CommitPath is a path in one commit of an open repository.
type CommitPath struct {
	Repo         *Repo
	Commit, Path string
}

// OpenCommit opens the repository that contains diskPath, and returns that path in the commit revision.
func OpenCommit(ctx context.Context, diskPath, revision string) (*CommitPath, error) {
	repo, treePath, err := OpenRepo(ctx, diskPath)
	if err != nil {
		return nil, err
	}
	commit, err := repo.ResolveCommit(ctx, revision)
	if errors.Is(err, ErrUnknownRevision) && repo.Shallow {
		return nil, fmt.Errorf("%w in this shallow clone: run `git fetch --unshallow --tags`", err)
	}
	if err != nil {
		return nil, err
	}
	return &CommitPath{repo, commit, treePath}, nil
}

// OpenRefPath opens REF:PATH in the working directory's repository. It returns nil for a path on disk.
func OpenRefPath(ctx context.Context, name string) (*CommitPath, error) {
	revision, pathArgument, isRefPath := splitRevision(name)
	if !isRefPath {
		return nil, nil
	}
	c, err := OpenCommit(ctx, ".", revision)
	_, statErr := os.Lstat(name)
	switch {
	case err == nil && statErr == nil:
		// Preferring the disk would let a pull request supply its own before revision.
		return nil, fmt.Errorf("%s names both a path on disk and a path in git: write ./%[1]s for the first, or remove it", name)
	case err == nil:
		c.Path = resolveTreePath(c.Path, pathArgument)
		return c, nil
	case statErr != nil:
		return nil, fmt.Errorf("%s is not on disk, nor in git: %w", name, err)
	}
	return nil, nil
}

// splitRevision splits REF:PATH as git does, at the first colon outside braces.
func splitRevision(name string) (revision, treePath string, ok bool) {
	if filepath.VolumeName(name) != "" || filepath.IsAbs(name) || strings.HasPrefix(name, ".") {
		return "", "", false
	}
	depth := 0
	for i, c := range name {
		switch {
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == ':' && depth == 0:
			return name[:i], name[i+1:], true
		}
	}
	return "", "", false
}

// resolveTreePath returns the PATH of a REF:PATH relative to the repository's root. As in git, pathArgument
// is relative to the root, or to workingDir if it begins with "./" or "../".
func resolveTreePath(workingDir, pathArgument string) string {
	pathArgument = filepath.ToSlash(pathArgument)
	if first, _, _ := strings.Cut(pathArgument, "/"); first == "." || first == ".." {
		return path.Join(workingDir, pathArgument)
	}
	return path.Clean(pathArgument)
}
