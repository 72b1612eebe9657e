package source

import (
	"bytes"
	"context"
	"errors"
	"strings"
)

// CommitEdge is a commit and its first parent.
type CommitEdge struct{ Commit, Parent string }

// IsAncestor reports whether ancestor, which may be user input, is an ancestor of one of commits or equal to it.
// It is false for a commit that the repository lacks.
func (r *Repo) IsAncestor(ctx context.Context, ancestor string, commits ...string) (bool, error) {
	ancestor, err := r.ResolveCommit(ctx, ancestor)
	if errors.Is(err, ErrUnknownRevision) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	out, err := r.runGit(ctx, append([]string{"rev-list", "--max-count=1", ancestor, "--not"}, commits...)...)
	return len(out) == 0 && err == nil, err
}

// ListCommits lists the ancestors of tip that are not ancestors of excluded, which may be empty. If descendantsOnly
// is set, it lists only those that descend from excluded. Root commits are omitted.
func (r *Repo) ListCommits(ctx context.Context, tip, excluded string, descendantsOnly bool) ([]CommitEdge, error) {
	args := []string{"rev-list", "--parents", "--min-parents=1", tip}
	if excluded != "" {
		args = append(args, "^"+excluded)
		if descendantsOnly {
			args = append(args, "--ancestry-path")
		}
	}
	out, err := r.runGit(ctx, append(args, "--")...)
	var edges []CommitEdge
	for line := range strings.Lines(string(out)) {
		ids := strings.Fields(line)
		edges = append(edges, CommitEdge{ids[0], ids[1]})
	}
	return edges, err
}

// ListFileCommits lists the commits after base, up to head, that changed the file at treePath, newest first.
func (r *Repo) ListFileCommits(ctx context.Context, base, head, treePath string) ([]string, error) {
	out, err := r.runGit(ctx, "rev-list", "--topo-order", "--full-history", head, "^"+base, "--", treePath)
	return strings.Fields(string(out)), err
}

// FindBranchName returns the branch that revision names, without its remote, or "" if it names no branch.
func (r *Repo) FindBranchName(ctx context.Context, revision string) (string, error) {
	out, err := r.runGit(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", revision)
	if isExitStatusOne(err) {
		return "", nil
	}
	return trimBranchPrefix(string(bytes.TrimSpace(out))), err
}

// trimBranchPrefix returns NAME of refs/heads/NAME or refs/remotes/REMOTE/NAME, and "" for another ref.
func trimBranchPrefix(ref string) string {
	if name, isLocal := strings.CutPrefix(ref, "refs/heads/"); isLocal {
		return name
	}
	if name, isRemote := strings.CutPrefix(ref, "refs/remotes/"); isRemote {
		_, name, _ = strings.Cut(name, "/")
		return name
	}
	return ""
}

// ListBranchTips maps each branch name, without its remote, to the tips of its local and remote-tracking refs.
func (r *Repo) ListBranchTips(ctx context.Context) (map[string][]string, error) {
	out, err := r.runGit(ctx, "for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/remotes")
	tips := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		ref, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		name := trimBranchPrefix(ref)
		tips[name] = append(tips[name], commit)
	}
	return tips, err
}

// FindForkPoint returns the newest ancestor of commit that is on the default branch: a remote's HEAD, main or
// master. It returns "" if there is none.
func (r *Repo) FindForkPoint(ctx context.Context, commit string) (string, error) {
	tips, err := r.ListBranchTips(ctx)
	args := []string{"merge-base", commit}
	for _, name := range []string{"HEAD", "main", "master"} {
		args = append(args, tips[name]...)
	}
	if err != nil || len(args) == 2 {
		return "", err
	}
	out, err := r.runGit(ctx, args...)
	if isExitStatusOne(err) {
		return "", nil
	}
	return string(bytes.TrimSpace(out)), err
}

// FindAuthor returns the author that git would record for a commit in directory, as "Name <email>".
// It returns "" if git is not installed or has no identity.
func FindAuthor(ctx context.Context, directory string) string {
	out, _ := (&Repo{Dir: directory}).runGit(ctx, "var", "GIT_AUTHOR_IDENT")
	return string(out[:bytes.LastIndexByte(out, '>')+1])
}
