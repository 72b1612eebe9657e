package reader

import (
	"cmp"
	"context"
	"path"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/base/version"
	"ripple/internal/changelog"
	"ripple/internal/store"
	"ripple/query/api"
)

// BuildReleaseNotes returns the release notes between two revisions, by default since the last release.
func BuildReleaseNotes(ctx context.Context, s *Snapshot, request api.ReleaseNotesRequest) (notes api.ReleaseNotes, err error) {
	rules, err := ParseRules(request.UnderRules)
	if err != nil {
		return notes, err
	}
	resolver := s.newResolver(Cursor{})
	to, err := resolver.resolveCompiled(request.To)
	if err != nil {
		return notes, err
	}
	releases, err := s.listVersions(request)
	if err != nil {
		return notes, err
	}
	if request.From == "" {
		last, found := s.findLastRelease(releases, to, request.To)
		if !found {
			return notes, newBadRequestError("no stored tag or label names a release before %s: set from, or tag_pattern for tags with a prefix", s.revisions.getName(to))
		}
		request.From, resolver.pinned.from = last.Name, last.seq
	}
	pair, err := resolver.resolvePair(api.Between{From: request.From, To: request.To})
	if err != nil {
		return notes, err
	}
	c, err := s.loadComparison(ctx, pair)
	if err != nil {
		return notes, err
	}
	// A revision may have several versions, so the requested one takes precedence.
	getName := func(seq store.Seq, requested string) string {
		if _, isVersion := version.Parse(requested); isVersion && s.findVersionRef(requested) == seq {
			return requested
		}
		if index := slices.IndexFunc(releases, func(v storedVersion) bool { return v.seq == seq }); index >= 0 {
			return releases[index].Name
		}
		return s.revisions.getName(seq)
	}
	return changelog.Build(c, changelog.Options{Rules: rules, From: getName(pair.from, request.From), To: getName(pair.to, request.To)})
}

// storedVersion is a tag or label that is a version.
type storedVersion struct {
	version.Version
	seq store.Seq
}

// findVersionRef returns the revision with the label or tag name, or 0.
func (s *Snapshot) findVersionRef(name string) store.Seq {
	return cmp.Or(s.Ref(store.Label, name), s.Ref(store.Tag, name))
}

// listVersions returns the versions that request selects, highest first.
func (s *Snapshot) listVersions(request api.ReleaseNotesRequest) (versions []storedVersion, err error) {
	if _, err := path.Match(request.TagPattern, ""); err != nil {
		return nil, newBadRequestError("tag pattern %q: %v", request.TagPattern, err)
	}
	requested, _ := version.Parse(request.To)
	for _, v := range version.ParseAll(sliceutil.Map(s.Refs(store.Label, store.Tag), func(ref store.Ref) string { return ref.Name })) {
		if isMatch, _ := path.Match(request.TagPattern, v.Name); isMatch || request.TagPattern == "" && v.Prefix == requested.Prefix {
			versions = append(versions, storedVersion{v, s.findVersionRef(v.Name)})
		}
	}
	return versions, nil
}

// findLastRelease returns the highest release that precedes revision to, which the request calls name.
func (s *Snapshot) findLastRelease(versions []storedVersion, to store.Seq, name string) (storedVersion, bool) {
	// Releases that did not change the specification share a revision, so only a named version can follow one of to's own.
	current := slices.IndexFunc(versions, func(v storedVersion) bool { return v.Name == name })
	isNamed := current >= 0
	if !isNamed {
		current = slices.IndexFunc(versions, func(v storedVersion) bool { return v.seq == to })
	}
	descendants := s.Descendants(to)
	// An untagged revision outside the default branch may be a hotfix, which only its ancestors precede.
	requiresAncestor := current < 0 && !slices.Contains(s.FirstParentChain(s.Tip()), to)
	for _, v := range versions {
		switch {
		case v.IsPrerelease(), descendants[v.seq], v.seq == to && !isNamed:
		case current >= 0 && v.Compare(versions[current].Version) >= 0:
		case !requiresAncestor || s.Descendants(v.seq)[to]:
			return v, true
		}
	}
	return storedVersion{}, false
}
