package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"ripple/internal/base/parallel"
)

// errShallow rejects choosing a base in a shallow clone, which may lack a nearer one.
var errShallow = errors.New("this clone is shallow, so the base cannot be trusted: run `git fetch --unshallow --tags` " +
	"(GitHub Actions: `fetch-depth: 0`; GitLab CI: `GIT_DEPTH: 0`)")

// Base is the commits that PairRequest.Base or PairRequest.SinceRelease selects.
type Base struct {
	// Head is the commit under test.
	Head string
	// Commits are all merge bases, or the commit of the release Tag.
	Commits []string
	// Tip is the commit that Branch names. Both are empty for a release.
	Branch, Tip, Tag string
}

// Describe returns how the commits were selected.
func (b *Base) Describe() string {
	switch {
	case b.Tag != "":
		return "release " + b.Tag
	case len(b.Commits) > 1:
		return fmt.Sprintf("one of %d merge bases with %s", len(b.Commits), b.Branch)
	}
	return "the merge base with " + b.Branch
}

// SelectBase returns the base of the commit head. isEdited is as in FindLastRelease.
func (r *Repo) SelectBase(ctx context.Context, head string, request PairRequest, isEdited bool) (*Base, error) {
	if request.SinceRelease {
		tag, commit, err := r.FindLastRelease(ctx, head, request.TagPattern, isEdited)
		return &Base{Head: head, Commits: []string{commit}, Tag: tag}, err
	}
	if r.Shallow {
		return nil, errShallow
	}
	var shadowCheck parallel.Group
	shadowCheck.Go(func() error { return r.checkNotShadowing(ctx, request.Base) })
	tip, err := r.ResolveCommit(ctx, request.Base)
	shadowErr := shadowCheck.Wait()
	if errors.Is(err, ErrUnknownRevision) {
		return nil, fmt.Errorf("%w: %s", err, r.suggestBranchRemedy(ctx, request.Base))
	}
	if err := cmp.Or(err, shadowErr); err != nil {
		return nil, err
	}
	out, err := r.runGit(ctx, "merge-base", "--all", head, tip)
	if isExitStatusOne(err) {
		return nil, fmt.Errorf("no merge base between %q and the commit under test: set --base to the target branch", request.Base)
	}
	return &Base{Head: head, Commits: strings.Fields(string(out)), Branch: request.Base, Tip: tip}, err
}

func (r *Repo) suggestBranchRemedy(ctx context.Context, branch string) string {
	if _, err := r.ResolveCommit(ctx, "origin/"+branch); err == nil {
		return fmt.Sprintf("did you mean %q?", "origin/"+branch)
	}
	return "check the name, or fetch the branch with `git fetch origin`"
}
