package source

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrMergeUnsupported means that git is too old for `merge-tree --write-tree`.
var ErrMergeUnsupported = errors.New("computing it requires git 2.38 or later")

// Merge is the result of merging the commit under test into a branch. Its objects and its index are in
// a temporary directory, so the repository is not modified. Close it.
type Merge struct {
	Snapshot
	// conflicts are the paths that have a conflict. "." stands for a conflict that git attributes to no file.
	conflicts []string
	directory string
}

// ComputeMerge merges base.Head into base.Tip. If withEdits is set, it includes the working tree's uncommitted edits.
func (r *Repo) ComputeMerge(ctx context.Context, base *Base, withEdits bool) (_ *Merge, err error) {
	objects, err := r.runGit(ctx, "rev-parse", "--git-path", "objects")
	if err != nil {
		return nil, err
	}
	objectsPath := strings.TrimSuffix(string(objects), "\n")
	if !filepath.IsAbs(objectsPath) {
		objectsPath = filepath.Join(r.Dir, objectsPath)
	}
	directory, err := os.MkdirTemp("", "ripple-merge-")
	if err != nil {
		return nil, err
	}
	scratch := newRepo(ctx, r.Dir)
	scratch.environment = []string{
		"GIT_OBJECT_DIRECTORY=" + directory, "GIT_INDEX_FILE=" + filepath.Join(directory, "index"),
		"GIT_AUTHOR_NAME=ripple", "GIT_AUTHOR_EMAIL=ripple@invalid", "GIT_COMMITTER_NAME=ripple", "GIT_COMMITTER_EMAIL=ripple@invalid",
	}
	m := &Merge{Snapshot: Snapshot{Repo: scratch, Commit: base.Head, mergedHead: base.Head}, directory: directory}
	defer func() {
		if err != nil {
			m.Close()
		}
	}()
	info := filepath.Join(directory, "info")
	if err := errors.Join(os.Mkdir(info, 0o700), os.WriteFile(filepath.Join(info, "alternates"), []byte(objectsPath+"\n"), 0o600)); err != nil {
		return nil, err
	}
	if withEdits {
		if err := m.commitEdits(ctx, r); err != nil {
			return nil, err
		}
	}
	return m, m.mergeInto(ctx, base.Tip)
}

// commitEdits advances m.Commit by the edited and the untracked YAML files in the working tree of repo.
func (m *Merge) commitEdits(ctx context.Context, repo *Repo) error {
	edited, editedErr := repo.runGit(ctx, "diff-index", "--name-only", "-z", "--ignore-submodules", m.Commit, "--")
	untracked, untrackedErr := repo.runGit(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	paths := slices.Concat(splitNUL(edited), slices.DeleteFunc(splitNUL(untracked), func(name string) bool { return !isYAML(name) }))
	if err := errors.Join(editedErr, untrackedErr); err != nil || len(paths) == 0 {
		return err
	}
	if _, err := m.Repo.runGit(ctx, "read-tree", m.Commit); err != nil {
		return err
	}
	update := m.Repo.newCommand(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	update.Stdin = strings.NewReader(strings.Join(paths, "\x00") + "\x00")
	if _, err := runCommand(ctx, update); err != nil {
		return err
	}
	tree, err := m.Repo.runGit(ctx, "write-tree")
	if err != nil {
		return err
	}
	return m.commitTree(ctx, string(bytes.TrimSpace(tree)))
}

// mergeInto advances m.Commit to the result of merging it into tip.
func (m *Merge) mergeInto(ctx context.Context, tip string) error {
	const conflictStatus, usageStatus = 1, 129
	gitDirectory, err := m.Repo.runGit(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return err
	}
	cmd := m.Repo.newCommand(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", tip, m.Commit)
	// In the real working tree, the .gitattributes of a pull request could force a conflict, which skips the comparison.
	cmd.Dir = m.directory
	cmd.Env = append(cmd.Env, "GIT_DIR="+strings.TrimSuffix(string(gitDirectory), "\n"), "GIT_WORK_TREE="+m.directory,
		"GIT_INDEX_FILE="+filepath.Join(m.directory, "empty-index"))
	out, err := runCommand(ctx, cmd)
	fields := splitNUL(out) // the tree, then the paths that have a conflict
	switch status := cmd.ProcessState.ExitCode(); {
	case status == usageStatus:
		return ErrMergeUnsupported
	case len(fields) == 0 || err != nil && status != conflictStatus:
		return err
	case status == conflictStatus && len(fields) == 1:
		fields = append(fields, ".")
	}
	m.conflicts = fields[1:]
	return m.commitTree(ctx, fields[0])
}

func (m *Merge) commitTree(ctx context.Context, tree string) error {
	out, err := m.Repo.runGit(ctx, "commit-tree", "--no-gpg-sign", "-p", m.Commit, "-m", "Temporary", tree)
	m.Commit = string(bytes.TrimSpace(out))
	return err
}

// HasConflict reports whether the merge has a conflict in a file that the specification at treePath may contain.
func (m *Merge) HasConflict(treePath string) bool {
	return slices.ContainsFunc(m.conflicts, func(name string) bool {
		return name == "." || name == treePath || isYAML(name) && (treePath == "." || strings.HasPrefix(name, treePath+"/"))
	})
}

// Close removes the temporary objects.
func (m *Merge) Close() {
	_ = m.Repo.Close()
	_ = os.RemoveAll(m.directory) // a leftover temporary directory does not affect the result
}
