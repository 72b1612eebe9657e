package source

import (
	"context"
	"slices"
	"strings"
)

// Ref is a branch or a tag.
type Ref struct {
	Name   string
	Tag    bool
	Commit string
	// Default is set for the branch that origin's HEAD points at.
	Default bool
	// Unpublished is set for a local branch that is ahead of origin's, or that origin lacks.
	Unpublished bool
	// Reflog has commits that the branch has pointed at in this clone.
	Reflog []string

	// localCommit is the tip of the local branch, if Commit is that of origin's.
	localCommit string
}

// listRefs lists branches and tags. A branch of origin is listed without "origin/" unless a local branch
// has that name, since a CI job's clone often has no local branches.
func (r *Repo) listRefs(ctx context.Context) ([]Ref, error) {
	out, err := r.runGit(ctx, "for-each-ref", "--format=%(objectname) %(refname) %(symref)", "refs/heads", "refs/remotes", "refs/tags")
	if err != nil {
		return nil, err
	}
	var (
		refs          []Ref
		peeled        []string
		defaultBranch string
		local         = map[string]bool{}
	)
	for line := range strings.Lines(string(out)) { // sorted, so local branches come first
		fields := strings.Split(strings.TrimSuffix(line, "\n"), " ")
		namespace, name, _ := strings.Cut(strings.TrimPrefix(fields[1], "refs/"), "/")
		if target := fields[2]; target != "" {
			if name == "origin/HEAD" {
				defaultBranch = strings.TrimPrefix(target, "refs/remotes/origin/")
			}
			continue
		}
		if namespace == "heads" {
			local[name] = true
		} else if short, ok := strings.CutPrefix(name, "origin/"); ok && namespace == "remotes" && !local[short] {
			name = short
		}
		refs, peeled = append(refs, Ref{Name: name, Tag: namespace == "tags", Unpublished: namespace == "heads"}), append(peeled, fields[0]+"^{commit}")
	}
	commits, err := r.resolveObjectIDs(ctx, peeled)
	if err != nil {
		return nil, err
	}
	for i := range refs {
		refs[i].Commit, refs[i].Default = commits[i], !refs[i].Tag && refs[i].Name == defaultBranch
	}
	return slices.DeleteFunc(refs, func(ref Ref) bool { return ref.Commit == "" }), nil // a tag may name a tree or a blob
}
