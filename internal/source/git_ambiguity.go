package source

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/base/sliceutil"
)

// trimRevisionSuffix returns the name in main~1, main^2 and main@{1}.
func trimRevisionSuffix(revision string) string {
	for _, operator := range []string{"~", "^", "@{"} {
		revision, _, _ = strings.Cut(revision, operator)
	}
	return revision
}

// checkUnambiguous returns an error if the name in revision matches several commits. Git would prefer a
// tag, which anyone who can push may create. commit is the commit that git chose.
func (r *Repo) checkUnambiguous(ctx context.Context, revision, commit string) error {
	name := trimRevisionSuffix(revision)
	if name == "HEAD" || name == commit {
		return nil
	}
	// The order of gitrevisions(7).
	matches, err := r.listExistingRefs(ctx, name, "refs/"+name, "refs/tags/"+name, "refs/heads/"+name, "refs/remotes/"+name, "refs/remotes/"+name+"/HEAD")
	if err != nil || len(matches) == 0 || matches[0] == name {
		return err
	}
	if strings.HasPrefix(name, "refs/") {
		return fmt.Errorf("%q does not exist, and git would read it as %s: fetch it", name, matches[0])
	}
	if len(name) >= 4 && strings.Trim(name, "0123456789abcdefABCDEF") == "" { // it may abbreviate an object ID
		out, err := r.runGit(ctx, "rev-parse", "--disambiguate="+name)
		if err != nil {
			return err
		}
		matches = append(matches, strings.Fields(string(out))...)
	}
	return r.checkSameCommit(ctx, name, matches)
}

// checkNotShadowing returns an error if the name in branch is a tag or a local branch that has the name of
// a remote's branch. A CI checkout often lacks the intended ref, so git sees no ambiguity.
func (r *Repo) checkNotShadowing(ctx context.Context, branch string) error {
	name := trimRevisionSuffix(branch)
	if name == "HEAD" || strings.HasPrefix(name, "refs/") {
		return nil
	}
	matches, err := r.listExistingRefs(ctx, "refs/tags/"+name, "refs/heads/"+name)
	if err != nil || len(matches) == 0 {
		return err
	}
	out, err := r.runGit(ctx, "remote")
	if err != nil {
		return err
	}
	candidates := []string{matches[0]}
	for _, remote := range strings.Fields(string(out)) {
		switch {
		case strings.HasPrefix(name, remote+"/"):
			return newAmbiguityError(name, append(matches, "refs/remotes/"+name))
		case matches[0] == "refs/tags/"+name:
			candidates = append(candidates, "refs/remotes/"+remote+"/"+name)
		}
	}
	if len(candidates) == 1 {
		return nil
	}
	if matches, err = r.listExistingRefs(ctx, candidates...); err != nil {
		return err
	}
	return r.checkSameCommit(ctx, name, matches)
}

// listExistingRefs returns those of fullNames that exist, in the same order.
func (r *Repo) listExistingRefs(ctx context.Context, fullNames ...string) ([]string, error) {
	out, err := r.runGit(ctx, append([]string{"for-each-ref", "--format=%(refname)", "--"}, fullNames...)...)
	existing := strings.Split(string(out), "\n") // also the refs below a name
	return slices.DeleteFunc(fullNames, func(name string) bool { return name == "" || !slices.Contains(existing, name) }), err
}

// checkSameCommit returns an error if matches, the refs and object IDs that name matches, are different commits.
func (r *Repo) checkSameCommit(ctx context.Context, name string, matches []string) error {
	if len(matches) < 2 {
		return nil
	}
	commits, err := r.resolveObjectIDs(ctx, sliceutil.Map(matches, func(match string) string { return match + "^{commit}" }))
	if err != nil || len(slices.Compact(slices.DeleteFunc(commits, func(id string) bool { return id == "" }))) < 2 {
		return err
	}
	return newAmbiguityError(name, matches)
}

func newAmbiguityError(name string, matches []string) error {
	return fmt.Errorf("%q is ambiguous: write %s", name, strings.Join(matches, " or "))
}
