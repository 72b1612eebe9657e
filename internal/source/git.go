package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Repo reads a git repository through the git program, which supports worktrees, partial clones and
// every ref format. It is safe for concurrent use. Close it.
type Repo struct {
	// Dir is the top of the working tree, or the directory of a bare repository.
	Dir string
	// Shallow is set if the clone lacks older commits.
	Shallow bool

	objects *objectReader
	// environment has additional variables for each git command.
	environment []string
}

// ErrUnknownRevision means that a name does not resolve to a commit.
var ErrUnknownRevision = errors.New("git knows no such commit")

// OpenRepo opens the repository that contains diskPath, and returns that path relative to the repository's
// root: slash-separated, and "." for the root. ctx bounds the Repo's lifetime.
func OpenRepo(ctx context.Context, diskPath string) (repo *Repo, treePath string, err error) {
	dir, name, err := splitRealPath(diskPath)
	if err != nil {
		return nil, "", err
	}
	repo = newRepo(ctx, dir)
	out, err := repo.runGit(ctx, "rev-parse", "--is-shallow-repository", "--show-prefix")
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", diskPath, err)
	}
	shallow, prefix, _ := strings.Cut(strings.TrimSuffix(string(out), "\n"), "\n")
	repo.Shallow = shallow == "true"
	for range strings.Count(prefix, "/") {
		repo.Dir = filepath.Dir(repo.Dir)
	}
	return repo, path.Clean(prefix + name), nil
}

// newRepo returns the Repo in dir. It starts no process until an object is read.
func newRepo(ctx context.Context, dir string) *Repo {
	repo := &Repo{Dir: dir}
	repo.objects = newObjectReader(func() *exec.Cmd { return repo.newCommand(ctx, "cat-file", "--batch") })
	return repo
}

// splitRealPath returns the real path of the directory diskPath, or of the directory that contains the entry name.
func splitRealPath(diskPath string) (dir, name string, err error) {
	info, err := os.Lstat(diskPath)
	if err != nil {
		return "", "", err
	}
	if dir = diskPath; !info.IsDir() {
		dir, name = filepath.Dir(diskPath), filepath.Base(diskPath)
	}
	dir, err = ResolveRealPath(dir)
	return dir, name, err
}

// findWorkingTree returns the nearest directory at or above diskPath that has a .git entry, and diskPath relative
// to it, as OpenRepo does. Both are "" if there is none. Starting git would take longer than a small comparison.
func findWorkingTree(diskPath string) (root, treePath string) {
	root, treePath, err := splitRealPath(diskPath)
	for ; err == nil; root, treePath = filepath.Dir(root), path.Join(filepath.Base(root), treePath) {
		if hasGitEntry(root) {
			return root, path.Clean(treePath)
		}
		if root == filepath.Dir(root) {
			break
		}
	}
	return "", ""
}

// hasGitEntry reports whether directory has a .git file, or a .git directory with a HEAD. Git skips one without.
func hasGitEntry(directory string) bool {
	info, err := os.Stat(filepath.Join(directory, ".git"))
	if err == nil && info.IsDir() {
		_, err = os.Lstat(filepath.Join(directory, ".git", "HEAD"))
	}
	return err == nil
}

// Close ends the process that reads objects. r may be nil.
func (r *Repo) Close() error {
	if r == nil {
		return nil
	}
	return r.objects.close()
}

// gitOptions disable replace refs. In some versions of git, the setting overrides the flag.
// A split index would write part of a Merge's temporary index into the repository.
var gitOptions = []string{"--no-replace-objects", "-c", "core.useReplaceRefs=false", "-c", "core.splitIndex=false"}

// newCommand returns a git command that runs in the repository's root. Pathspecs are literal, and replace
// refs and grafts are ignored, because they alter a commit's files and parents.
// Pass a user's revision through ResolveCommit first, and put a user's path after "--".
func (r *Repo) newCommand(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(gitOptions, args)...)
	cmd.Dir = r.Dir
	// Hooks export GIT_DIR, with which git treats the current directory as the root of the working tree.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_DIR=") || strings.HasPrefix(variable, "GIT_WORK_TREE=")
	})
	cmd.Env = append(cmd.Env, "GIT_LITERAL_PATHSPECS=1", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "GIT_GRAFT_FILE=")
	cmd.Env = append(cmd.Env, r.environment...)
	return cmd
}

// runGit runs git with args and returns its output. An error includes git's own message.
func (r *Repo) runGit(ctx context.Context, args ...string) ([]byte, error) {
	return runCommand(ctx, r.newCommand(ctx, args...))
}

func runCommand(ctx context.Context, cmd *exec.Cmd) ([]byte, error) {
	out, err := cmd.Output()
	if err == nil {
		return out, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	subcommand := cmd.Args[1+len(gitOptions)]
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return out, fmt.Errorf("git %s: %s", subcommand, bytes.TrimSpace(exit.Stderr))
	}
	return out, fmt.Errorf("git %s: %w", subcommand, err)
}

// ResolveCommit returns the full commit ID for revision, which may be user input. An ambiguous name is an error.
func (r *Repo) ResolveCommit(ctx context.Context, revision string) (string, error) {
	out, err := r.runGit(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if isExitStatusOne(err) || bytes.HasPrefix(out, []byte("^")) {
		return "", fmt.Errorf("%q: %w", revision, ErrUnknownRevision)
	}
	if err != nil {
		return "", err
	}
	commit := string(bytes.TrimSpace(out))
	return commit, r.checkUnambiguous(ctx, revision, commit)
}

// isExitStatusOne reports whether git exited silently with status 1, which means "no match" and not a failure.
func isExitStatusOne(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}
