package source

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/internal/base/version"
)

// FindLastRelease returns the tag of the release that precedes head, and its commit. pattern is a glob; the
// default, "", matches the versions without a prefix. The tags on head name the release under test, unless
// isEdited is set: then the files under test succeed head. docs/releases.md gives the rules.
func (r *Repo) FindLastRelease(ctx context.Context, head, pattern string, isEdited bool) (tag, commit string, err error) {
	if r.Shallow {
		return "", "", errShallow
	}
	tags, err := r.listReleaseTags(ctx, head, pattern, isEdited)
	if err != nil {
		return "", "", err
	}
	if tag, err = r.findHighestRelease(ctx, head, tags); err != nil || tag != "" {
		return tag, tags.commits[tag], err
	}
	// Tags such as `nightly` have no version order. A pre-release counts only if pattern selects no release.
	tagsByCommit := map[string]string{}
	hasRelease := slices.ContainsFunc(tags.versions, func(v version.Version) bool { return !v.IsPrerelease() })
	for _, name := range tags.ancestors {
		if _, isVersion := version.Parse(name); !isVersion || pattern != "" && !hasRelease {
			tagsByCommit[tags.commits[name]] = name
		}
	}
	if len(tagsByCommit) == 0 {
		expected := "such as v1.2.0 or 1.2.0"
		if pattern != "" {
			expected = fmt.Sprintf("that matches %q", pattern)
		}
		return "", "", fmt.Errorf("no tag %s names a release before the commit under test: "+
			"run `git fetch --tags`, or pass another --tag-pattern", expected)
	}
	commit, err = r.findNearestTagged(ctx, head, tagsByCommit)
	return tagsByCommit[commit], commit, err
}

// releaseTags are the tags that match a pattern, by their relation to the revision under test.
type releaseTags struct {
	commits map[string]string // by tag name
	// versions are sorted highest first.
	versions []version.Version
	// current are on the revision, ancestors precede it, and diverged neither precede nor contain it.
	current, ancestors, diverged []string
}

func (r *Repo) listReleaseTags(ctx context.Context, head, pattern string, isEdited bool) (tags releaseTags, err error) {
	if _, err := path.Match(pattern, ""); err != nil {
		return tags, fmt.Errorf("tag pattern %q: %w", pattern, err)
	}
	refs, err := r.listRefs(ctx)
	if err != nil {
		return tags, err
	}
	merged, err := r.listTagNames(ctx, pattern, "--merged="+head)
	if err != nil {
		return tags, err
	}
	if tags.diverged, err = r.listTagNames(ctx, pattern, "--no-merged="+head, "--no-contains="+head); err != nil {
		return tags, err
	}
	tags.commits = map[string]string{}
	for _, ref := range refs {
		if ref.Tag {
			tags.commits[ref.Name] = ref.Commit
		}
	}
	for _, name := range merged {
		if tags.commits[name] == head && !isEdited {
			tags.current = append(tags.current, name)
		} else {
			tags.ancestors = append(tags.ancestors, name)
		}
	}
	tags.versions = version.ParseAll(slices.Concat(merged, tags.diverged))
	return tags, nil
}

// listTagNames lists the tags that match pattern and the filters of `git tag`.
func (r *Repo) listTagNames(ctx context.Context, pattern string, filters ...string) ([]string, error) {
	arguments := slices.Concat([]string{"tag", "--list", "--no-column", "--sort=version:refname", "--format=%(refname:strip=2)"}, filters)
	if pattern != "" {
		out, err := r.runGit(ctx, append(arguments, "--", pattern)...)
		return strings.Fields(string(out)), err
	}
	out, err := r.runGit(ctx, append(arguments, "--", "v[0-9]*", "[0-9]*")...)
	return slices.DeleteFunc(strings.Fields(string(out)), func(name string) bool {
		parsed, isVersion := version.Parse(name)
		return parsed.Prefix != "" || !isVersion && name[0] != 'v'
	}), err
}

// findHighestRelease returns the highest release that precedes head, or "".
func (r *Repo) findHighestRelease(ctx context.Context, head string, tags releaseTags) (string, error) {
	releases := slices.DeleteFunc(slices.Clone(tags.versions), version.Version.IsPrerelease)
	current := version.ParseAll(tags.current)
	if len(current) > 0 {
		releases = slices.DeleteFunc(releases, func(v version.Version) bool {
			return v.Compare(current[0]) >= 0 || slices.Contains(tags.current, v.Name)
		})
	}
	if len(releases) == 0 {
		return "", nil
	}
	ancestorIndex := slices.IndexFunc(releases, func(v version.Version) bool { return slices.Contains(tags.ancestors, v.Name) })
	if len(current) > 0 || ancestorIndex <= 0 {
		return releases[0].Name, nil
	}
	// Higher releases have diverged from head. They precede it unless head is on a maintenance branch of
	// ancestor: its commits since that release are neither in the default branch nor in the higher release.
	ancestor := releases[ancestorIndex]
	sharing, err := r.findRefsWithCommits(ctx, tags.commits[ancestor.Name], head)
	if err != nil {
		return "", err
	}
	isOnDefaultBranch := slices.ContainsFunc(defaultBranchRefs, func(ref string) bool { return sharing[ref] })
	index := slices.IndexFunc(releases, func(v version.Version) bool {
		return isOnDefaultBranch || sharing["refs/tags/"+v.Name] || v.HasSameMinor(ancestor)
	})
	return releases[index].Name, nil
}

// defaultBranchRefs may name the default branch. A CI job's clone often lacks origin/HEAD.
var defaultBranchRefs = []string{
	"refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master",
}

// findRefsWithCommits returns the full names of the refs that contain any commit of the range base..head.
func (r *Repo) findRefsWithCommits(ctx context.Context, base, head string) (map[string]bool, error) {
	out, err := r.runGit(ctx, "rev-list", "--parents", head, "^"+base)
	if err != nil {
		return nil, err
	}
	parents := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		ids := strings.Fields(line)
		parents[ids[0]] = ids[1:]
	}
	// A ref that contains any commit of the range contains one whose parents are all outside the range.
	arguments := []string{"for-each-ref", "--format=%(refname)", "--contains=" + head}
	for _, commit := range slices.Sorted(maps.Keys(parents)) {
		if !slices.ContainsFunc(parents[commit], func(parent string) bool { return parents[parent] != nil }) {
			arguments = append(arguments, "--contains="+commit)
		}
	}
	out, err = r.runGit(ctx, arguments...)
	refs := map[string]bool{}
	for _, name := range strings.Fields(string(out)) {
		refs[name] = true
	}
	return refs, err
}

// findNearestTagged returns the commit in tags with the fewest commits between it and head. An ancestor of
// another tagged commit is never the nearest, so it is skipped.
func (r *Repo) findNearestTagged(ctx context.Context, head string, tags map[string]string) (string, error) {
	out, err := r.runGit(ctx, "rev-list", "--topo-order", "--parents", head)
	if err != nil {
		return "", err
	}
	best, fewest := "", 0
	isAncestorOfTag := map[string]bool{}
	for line := range strings.Lines(string(out)) {
		ids := strings.Fields(line)
		commit, tagged := ids[0], tags[ids[0]] != ""
		if tagged && !isAncestorOfTag[commit] {
			between, err := r.runGit(ctx, "rev-list", head, "^"+commit)
			if err != nil {
				return "", err
			}
			if count := bytes.Count(between, []byte("\n")); best == "" || count < fewest {
				best, fewest = commit, count
			}
		}
		for _, parent := range ids[1:] {
			isAncestorOfTag[parent] = isAncestorOfTag[parent] || tagged || isAncestorOfTag[commit]
		}
	}
	return best, nil
}
