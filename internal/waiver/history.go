package waiver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/internal/gate"
	"ripple/internal/source"
)

// history is the git history of a Gate whose before revision is a commit. Close its repo.
type history struct {
	gate Gate
	repo *source.Repo
	// head is the commit under test.
	head string
	// branch is the target branch without its remote, or "" if the base is not a branch.
	branch string
	tips   map[string][]string
	// movedPath is the specification's path in the after revision, if the before commit has none there.
	movedPath string
	// approvalsPath is the approvals file's path in the repository, or "". readCommittedApprovals sets it.
	approvalsPath string

	compiler *compile.Compiler
	// revisions is keyed by commit, and by the paths and hashes of the files, so equal revisions are one pointer.
	revisions map[string]*revision
	deltas    map[[2]*revision]*delta.Delta
	ranges    map[commitRange][]source.CommitEdge
	ancestors map[string]bool
}

// commitRange is the arguments of source.Repo.ListCommits.
type commitRange struct {
	tip, excluded   string
	descendantsOnly bool
}

// revision is the specification in one commit. model is nil if it is missing or invalid.
type revision struct {
	model     *model.Model
	isMissing bool
}

func openHistory(ctx context.Context, g Gate) (h *history, err error) {
	h = &history{
		gate: g, compiler: compile.New(), revisions: map[string]*revision{}, deltas: map[[2]*revision]*delta.Delta{},
		ranges: map[commitRange][]source.CommitEdge{}, ancestors: map[string]bool{},
	}
	if h.repo, _, err = source.OpenRepo(ctx, g.Before.RepoDirectory); err != nil {
		return nil, err
	}
	if g.After != nil {
		before := source.Snapshot{Repo: h.repo, Commit: g.Before.Commit}
		if treePath := g.After.FindTreePath(); treePath != "" && !before.HasSpecification(treePath) {
			h.movedPath = treePath
		}
	}
	base := cmp.Or(g.Before.Base, &source.Base{Head: g.Head})
	h.head, err = h.repo.ResolveCommit(ctx, cmp.Or(base.Head, "HEAD"))
	if errors.Is(err, source.ErrUnknownRevision) { // an unborn branch
		h.head, err = g.Before.Commit, nil
	}
	if err == nil && base.Branch != "" {
		h.branch, err = h.repo.FindBranchName(ctx, base.Branch)
	}
	if err == nil && h.branch != "" {
		h.tips, err = h.repo.ListBranchTips(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, h.repo.Close())
	}
	return h, nil
}

// checkOrigin returns why an approval of change that was given at origin is inactive in this history, or "".
func (h *history) checkOrigin(ctx context.Context, origin gate.Origin, change *delta.Change) (gate.InactiveReason, error) {
	start, err := h.findAncestor(ctx, origin.Against, origin.ForkPoint)
	if err != nil {
		return "", err
	}
	// An approval between two directories has a digest and no commit, so the whole history is searched.
	isDigest := origin.Path == "" && len(origin.Against) != len(h.head)
	if start == "" && !isDigest {
		return gate.Unrelated, nil
	}
	merged := commitRange{h.gate.Before.Commit, start, true}
	isSpent, err := h.isCommitted(ctx, change, merged)
	isSpent = isSpent || err == nil && h.isApprovedInInvalidCommit(origin, change, h.ranges[merged])
	if err == nil && !isSpent && h.branch != "" {
		isSpent, err = h.isCommittedOnBranch(ctx, change, cmp.Or(origin.Branch, h.branch))
	}
	if isSpent {
		return gate.Spent, err
	}
	return "", err
}

// isApprovedInInvalidCommit reports whether a commit of edges that does not compile, and so cannot be searched
// for change, has its approval. The commits must be loaded.
func (h *history) isApprovedInInvalidCommit(origin gate.Origin, change *delta.Change, edges []source.CommitEdge) bool {
	return slices.ContainsFunc(edges, func(edge source.CommitEdge) bool {
		return h.revisions[edge.Commit].model == nil && slices.ContainsFunc(h.readApprovalsAt(edge.Commit), func(a gate.Approval) bool {
			return a.Origin == origin && a.ID == change.ID()
		})
	})
}

// findAncestor returns the first of commits that is an ancestor of the before commit or of h.head, or "".
func (h *history) findAncestor(ctx context.Context, commits ...string) (_ string, err error) {
	for _, commit := range commits {
		if _, isCached := h.ancestors[commit]; !isCached && commit != "" {
			if h.ancestors[commit], err = h.repo.IsAncestor(ctx, commit, h.gate.Before.Commit, h.head); err != nil {
				return "", err
			}
		}
		if h.ancestors[commit] {
			return commit, nil
		}
	}
	return "", nil
}

// isCommittedOnBranch reports whether branch received change in a commit that h.head lacks.
// On the target branch that counts only after a revert: a branch that is stacked on a squashed one still has its change.
func (h *history) isCommittedOnBranch(ctx context.Context, change *delta.Change, branch string) (bool, error) {
	for _, tip := range h.tips[branch] {
		found, err := h.isCommitted(ctx, change, commitRange{tip, h.head, false})
		if found && branch == h.branch {
			found, err = h.hasChange(tip, change)
			found = !found
		}
		if found || err != nil {
			return found, err
		}
	}
	return false, nil
}

// isCommitted reports whether a commit in the range key made change.
func (h *history) isCommitted(ctx context.Context, change *delta.Change, key commitRange) (_ bool, err error) {
	if _, isCached := h.ranges[key]; !isCached {
		if h.ranges[key], err = h.repo.ListCommits(ctx, key.tip, key.excluded, key.descendantsOnly); err != nil {
			return false, err
		}
	}
	for _, edge := range h.ranges[key] {
		if found, err := h.isIntroducedBy(edge, change); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

// isIntroducedBy reports whether edge.Commit has change and its parent does not. Both are compared with the
// before commit, because a change may be made in several steps that have other IDs.
func (h *history) isIntroducedBy(edge source.CommitEdge, change *delta.Change) (bool, error) {
	if found, err := h.hasChange(edge.Commit, change); !found {
		return false, err
	}
	if found, err := h.hasChange(edge.Parent, change); found || err != nil || h.revisions[edge.Parent].isMissing {
		return false, err
	}
	// A declaration that was created without a member has not lost that member.
	step, err := h.compareCommits(edge.Parent, edge.Commit)
	return step == nil || !slices.ContainsFunc(step.Changes, func(c delta.Change) bool {
		return c.Kind.Name == "added" && c.Kind != change.Kind && c.Kind.Category == change.Kind.Category && c.Subject == change.Subject
	}), err
}

// hasChange reports whether commit differs from the before commit by change.
func (h *history) hasChange(commit string, change *delta.Change) (bool, error) {
	d, err := h.compareCommits(h.gate.Before.Commit, commit)
	return d != nil && gate.ContainsChange(d, change), err
}

// compareCommits returns the delta of the specification between two commits, or nil if they are not comparable.
func (h *history) compareCommits(beforeCommit, afterCommit string) (*delta.Delta, error) {
	before, beforeErr := h.loadRevision(beforeCommit)
	after, afterErr := h.loadRevision(afterCommit)
	key := [2]*revision{before, after}
	if err := cmp.Or(beforeErr, afterErr); err != nil || h.deltas[key] != nil {
		return h.deltas[key], err
	}
	areValid := before.model != nil && after.model != nil
	switch {
	case before == after || before.isMissing:
		h.deltas[key] = new(delta.Delta)
	case after.isMissing || areValid && before.model.System().System != after.model.System().System:
		h.deltas[key] = gate.NewDeletionDelta(h.gate.Delta.Before.System)
	case areValid:
		input := comparison.Input{Before: comparison.Revision{Model: before.model}, After: comparison.Revision{Model: after.model}}
		d, err := comparison.New(input).Diff(h.gate.Delta.Rules)
		if err != nil {
			return nil, err
		}
		h.deltas[key] = d
	}
	return h.deltas[key], nil
}

func (h *history) loadRevision(commit string) (*revision, error) {
	if cached := h.revisions[commit]; cached != nil {
		return cached, nil
	}
	files, err := h.repo.Read(commit, cmp.Or(h.movedPath, h.gate.Before.Path))
	if h.movedPath != "" && isMissing(err) {
		files, err = h.repo.Read(commit, h.gate.Before.Path)
	}
	if gitErr := h.repo.FirstError(); gitErr != nil {
		return nil, gitErr
	}
	loaded := &revision{isMissing: isMissing(err)}
	if err == nil {
		var key strings.Builder
		for _, file := range files {
			fmt.Fprintf(&key, "%q%x", file.Path, file.Hash)
		}
		if h.revisions[key.String()] == nil {
			loaded.model, err = h.compiler.Compile(files)
			if _, isInvalid := errors.AsType[diag.List](err); err != nil && !isInvalid {
				return nil, err
			}
			h.revisions[key.String()] = loaded
		}
		loaded = h.revisions[key.String()]
	}
	h.revisions[commit] = loaded
	return loaded, nil
}

// isMissing reports whether err, from source.Repo.Read, means that the commit lacks the path.
func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, source.ErrNoSpecification)
}
