// Package baseline selects what a gate compares: the systems, their before revisions, and the policy,
// which it reads from a commit that the change under test cannot edit.
package baseline

import (
	"cmp"
	"context"

	"ripple/internal/source"
)

// Request names the revisions to compare. query.PairRequest documents the fields.
type Request struct {
	source.PairRequest
	PolicyPath string
}

// Pair is two revisions of one specification. Before is nil if it was added, and After if it was deleted.
type Pair struct {
	Before, After *source.Revision
	// Name is the system's name in ripple.yaml, or "".
	Name string
	// Path is relative to the repository root, if there is one. It is the after revision's, unless that is nil.
	Path string
	// Label describes the before revision.
	Label  string
	Policy Policy
	// IsDiscovered is set if the specification was found by a search, and nobody named it.
	IsDiscovered bool
	// Err is why a revision could not be read.
	Err error
}

// FindName returns p.Name, else the declared name, for which it parses the specification.
func (p *Pair) FindName() string {
	if revision := cmp.Or(p.Before, p.After); p.Name == "" && revision != nil {
		return source.FindDeclaredName(revision.Files)
	}
	return p.Name
}

// ReadPair reads the two revisions of request and their policy. Of several merge bases it reads the first.
func ReadPair(ctx context.Context, request Request) (*Pair, error) {
	p := newPlanner()
	defer p.closeRepo()
	pair, err := p.readNamedPair(ctx, request)
	if err == nil {
		p.assignNamedPolicy(pair)
	}
	return pair, err
}

// readNamedPair reads the two revisions that request names, and the project files that concern them.
func (p *planner) readNamedPair(ctx context.Context, request Request) (*Pair, error) {
	request.FindOldPath = findOldPath
	before, after, repo, err := source.ReadPair(ctx, request.PairRequest)
	if p.repo = repo; err != nil {
		return nil, err
	}
	pair := &Pair{Before: before, After: after, Path: cmp.Or(after.FindTreePath(), after.Path), Label: before.Name}
	if p.Base = before.Base; p.Base != nil {
		pair.Label = formatLabel(p.Base, before.Commit)
	}
	p.before, p.after = p.openSide(before.Commit), p.openSide(after.Commit)
	p.policies = p.readPolicies(request.PolicyPath)
	return pair, nil
}

// assignNamedPolicy sets the Name and the Policy of the result of readNamedPair.
func (p *planner) assignNamedPolicy(pair *Pair) {
	p.policies.assignPolicy(pair, p.before.project, p.after.project)
	if p.policies.path != "" && pair.Policy.System == nil && pair.Policy.Err == nil {
		pair.Policy = p.policies.findFallback(pair)
	}
}

// findOldPath returns the path in before of the system that the ripple.yaml of after names at treePath, or treePath.
func findOldPath(before, after source.Snapshot, treePath string) string {
	name := newSide(after).project.FindByPath(treePath).GetName()
	if old := newSide(before).project.FindByName(name); old != nil {
		return old.Path
	}
	return treePath
}

func formatLabel(base *source.Base, commit string) string {
	if base.Tag != "" {
		return base.Describe()
	}
	return "the merge base " + commit[:12]
}
