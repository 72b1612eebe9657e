package source

import (
	"context"

	"ripple/internal/base/sliceutil"
)

// ProjectFile describes the file at the repository's root that has an entry for each specification.
type ProjectFile struct {
	Name string
	// FingerprintEntry identifies the entry of the specification at treePath in a commit that has the file.
	// It returns "" if there is no such entry.
	FingerprintEntry func(commit, treePath string) string
}

// assignEntries sets Entry in each of commits that has the specification and the project file.
func (r *Repo) assignEntries(ctx context.Context, commits []*gitCommit, file ProjectFile) error {
	objectIDs, err := r.resolveObjectIDs(ctx, sliceutil.Map(commits, func(c *gitCommit) string { return c.ID + ":" + file.Name }))
	if err != nil {
		return err
	}
	type entryKey struct{ objectID, treePath string }
	fingerprints := map[entryKey]string{}
	for i, c := range commits {
		if c.contentID == "" || objectIDs[i] == "" {
			continue
		}
		key := entryKey{objectIDs[i], c.Path}
		if fingerprint, isCached := fingerprints[key]; isCached {
			c.Entry = fingerprint
			continue
		}
		// The target of a symbolic link can change while the link's object ID does not.
		if c.Entry = file.FingerprintEntry(c.ID, c.Path); r.isRegularFile(c.ID, file.Name) {
			fingerprints[key] = c.Entry
		}
	}
	return r.FirstError()
}

func (r *Repo) isRegularFile(commit, treePath string) bool {
	tree, err := r.OpenTree(commit)
	if err != nil {
		return false
	}
	info, err := tree.Lstat(treePath)
	return err == nil && info.Mode().IsRegular()
}
