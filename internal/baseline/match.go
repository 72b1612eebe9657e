package baseline

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/project"
	"ripple/internal/source"
)

// side is one snapshot of a comparison, with its ripple.yaml.
type side struct {
	source.Snapshot
	// project is nil if the file is absent, or if projectErr is set.
	project    *project.Project
	projectErr error
}

// newSide reads the ripple.yaml of snapshot. A snapshot without a repository has none.
func newSide(snapshot source.Snapshot) side {
	s := side{Snapshot: snapshot}
	if snapshot.Repo == nil {
		return s
	}
	if data, err := snapshot.ReadFile(project.FileName); err == nil {
		s.project, s.projectErr = project.Parse(project.FileName, data)
	} else if !errors.Is(err, fs.ErrNotExist) {
		s.projectErr = err
	}
	return s
}

// match is the paths of one specification on both sides. A path is "" on a side that lacks it.
type match struct{ before, after string }

// matchPaths pairs the specifications at paths. A path that both sides have is always compared with
// itself, so that editing ripple.yaml cannot exempt it.
func matchPaths(ctx context.Context, before, after side, paths []string) ([]match, error) {
	var matches []match
	var added, deleted []string
	for _, treePath := range paths {
		isInBefore, isInAfter := before.HasSpecification(treePath), after.HasSpecification(treePath)
		old := before.project.FindByName(after.project.FindByPath(treePath).GetName())
		isMoved := isInAfter && old != nil && old.Path != treePath && before.HasSpecification(old.Path)
		if isMoved {
			matches = append(matches, match{old.Path, treePath})
		}
		switch {
		case isInBefore && isInAfter:
			matches = append(matches, match{treePath, treePath})
		case isInBefore:
			deleted = append(deleted, treePath)
		case isInAfter && !isMoved:
			added = append(added, treePath)
		}
	}
	isMatched := func(oldPath string) bool {
		return slices.ContainsFunc(matches, func(m match) bool { return m.before == oldPath })
	}
	if len(added) > 0 {
		found, err := source.FindSpecifications(ctx, before.Repo, before.Commit)
		if err != nil {
			return nil, err
		}
		origins := slices.DeleteFunc(sliceutil.SortUnique(found, deleted), after.HasSpecification)
		for _, treePath := range added {
			origins = slices.DeleteFunc(origins, isMatched)
			matches = append(matches, match{findOrigin(ctx, before, after, origins, treePath), treePath})
		}
	}
	for _, treePath := range slices.DeleteFunc(deleted, isMatched) {
		matches = append(matches, match{before: treePath})
	}
	return matches, nil
}

// findMoves maps those of paths that before has and after lacks to their paths in after, if they were moved.
func findMoves(ctx context.Context, before, after side, paths []string) (map[string]string, error) {
	missing := sliceutil.Filter(slices.DeleteFunc(slices.Clone(paths), after.HasSpecification), before.HasSpecification)
	moves := map[string]string{}
	if len(missing) == 0 {
		return moves, nil
	}
	candidates, _, err := listPaths(ctx, after, side{Snapshot: after.Snapshot}) // listed or not
	if err != nil {
		return nil, err
	}
	matches, err := matchPaths(ctx, before, after, sliceutil.SortUnique(missing, candidates))
	for _, m := range matches {
		if m.after != "" && slices.Contains(missing, m.before) {
			moves[m.before] = m.after
		}
	}
	return moves, err
}

// findOrigin returns the path among origins from which the specification at treePath was moved, or "". It must
// declare the same system name. Equal files are preferred, then an equal directory name.
func findOrigin(ctx context.Context, before, after side, origins []string, treePath string) string {
	moved, _ := after.ReadRevision(ctx, treePath) // an unreadable revision has no files, and is reported later
	name := source.FindDeclaredName(moved.Files)
	var equalFiles, equalBase, equalName string
	for _, origin := range origins {
		old, _ := before.ReadRevision(ctx, origin)
		switch {
		case name == "" || source.FindDeclaredName(old.Files) != name:
		case source.HaveEqualText(old.Files, moved.Files):
			equalFiles = origin
		case path.Base(origin) == path.Base(treePath):
			equalBase = cmp.Or(equalBase, origin)
		default:
			equalName = cmp.Or(equalName, origin)
		}
	}
	return cmp.Or(equalFiles, equalBase, equalName)
}
