package reader

import (
	"context"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/base/version"
	"ripple/internal/history"
	"ripple/internal/store"
	"ripple/query/api"
)

// ListReleases returns the tags and labels with their predecessors: the versions, highest first, and then
// the other names, newest first.
func ListReleases(ctx context.Context, s *Snapshot, cursor Cursor, _ api.InSystem) (api.Page[api.Release], error) {
	var names []string
	namesBySeq := map[store.Seq]string{}
	for _, ref := range s.listRefsNewestFirst(store.Label, store.Tag) {
		if s.findVersionRef(ref.Name) == ref.Seq && !slices.Contains(names, ref.Name) { // a label hides a tag of the same name
			names, namesBySeq[ref.Seq] = append(names, ref.Name), ref.Name
		}
	}
	versions := sliceutil.Map(version.ParseAll(names), func(v version.Version) storedVersion { return storedVersion{v, s.findVersionRef(v.Name)} })
	otherNames := slices.DeleteFunc(names, func(name string) bool { _, isVersion := version.Parse(name); return isVersion })
	names = append(sliceutil.Map(versions, func(v storedVersion) string { return v.Name }), otherNames...)
	return buildPage(ctx, cursor, names, func(name string) api.Release {
		seq := s.findVersionRef(name)
		release := api.Release{Name: name, Revision: s.revisions.getRef(seq)}
		isAncestor := map[store.Seq]bool{}
		ancestors := history.Parents(s.Parents).Descending(isAncestor, seq)
		if current, isVersion := version.Parse(name); isVersion {
			// A hotfix that was made after this release did not precede it, although its version is lower.
			candidates := slices.DeleteFunc(slices.Clone(versions), func(v storedVersion) bool {
				return v.Prefix != current.Prefix || !isAncestor[v.seq] && !s.Revision(v.seq).Time.Before(s.Revision(seq).Time)
			})
			previous, _ := s.findLastRelease(candidates, seq, name)
			release.Previous = previous.Name
		} else if index := slices.IndexFunc(ancestors, func(ancestor store.Seq) bool { return ancestor != seq && namesBySeq[ancestor] != "" }); index >= 0 {
			release.Previous = namesBySeq[ancestors[index]]
		}
		if release.Previous != "" {
			release.PreviousRevision = new(s.revisions.getRef(s.findVersionRef(release.Previous)))
		}
		return release
	})
}
