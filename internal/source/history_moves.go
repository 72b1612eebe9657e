package source

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
)

// locateSpecification sets Path and contentID in each commit that has the specification. Where it appears
// or disappears, git's rename detection may supply another path to search.
func (r *Repo) locateSpecification(ctx context.Context, commits []*gitCommit, treePath string) error {
	examined := map[*gitCommit]bool{}
	for candidatePaths, next := []string{treePath}, 0; next < len(candidatePaths); next++ {
		if err := r.assignContentAtPath(ctx, commits, candidatePaths[next]); err != nil {
			return err
		}
		for _, c := range commits {
			if len(c.parents) == 0 || examined[c] || (c.contentID == "") == (c.parents[0].contentID == "") {
				continue
			}
			examined[c] = true
			origin, target := c, c.parents[0]
			if c.contentID == "" {
				origin, target = target, origin
			}
			candidatePath, err := r.findMoveTarget(ctx, origin, target)
			if err != nil {
				return err
			}
			if candidatePath != "" && !slices.Contains(candidatePaths, candidatePath) {
				candidatePaths = append(candidatePaths, candidatePath)
			}
		}
	}
	return nil
}

// assignContentAtPath sets Path and contentID in those commits that have none yet and have a specification at candidatePath.
func (r *Repo) assignContentAtPath(ctx context.Context, commits []*gitCommit, candidatePath string) error {
	commits = slices.DeleteFunc(slices.Clone(commits), func(c *gitCommit) bool { return c.contentID != "" })
	contents, err := r.listSpecificationIDs(ctx, candidatePath, commits...)
	if err != nil {
		return err
	}
	var latest *gitCommit
	for i, c := range commits {
		if c.contentID = contents[i]; c.contentID != "" {
			c.Path, latest = candidatePath, c
		}
	}
	if latest == nil {
		return nil
	}
	listing, err := r.runGit(ctx, "ls-tree", "-r", "-z", latest.ID, "--", candidatePath)
	if err != nil || !bytes.Contains(append([]byte{0}, listing...), []byte("\x00"+modeSymlink+" ")) {
		return err
	}
	// Through a symbolic link, the files can change while the directory's object ID does not.
	for _, c := range commits {
		if c.contentID == "" {
			continue
		}
		files, err := r.Read(c.ID, candidatePath)
		if err != nil {
			continue
		}
		if scenarios, err := r.ReadScenarios(c.ID, candidatePath); err == nil {
			c.contentID = fmt.Sprintf("%x", HashFiles(JoinFiles(files, scenarios.Files)))
		}
	}
	return ctx.Err()
}

// HashFiles identifies a list of files, sorted by path, by their paths and contents.
func HashFiles(files []File) [sha256.Size]byte {
	hash := sha256.New()
	for _, file := range files {
		hash.Write(append([]byte(file.Path+"\x00"), file.Hash[:]...))
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

// listSpecificationIDs returns, for each commit, the object ID of the specification at candidatePath, or "".
func (r *Repo) listSpecificationIDs(ctx context.Context, candidatePath string, commits ...*gitCommit) ([]string, error) {
	// The path itself, the path as a directory, and the files that identify a specification directory.
	probes := []string{candidatePath, candidatePath + "/", path.Join(candidatePath, SystemName), path.Join(candidatePath, ManifestName)}
	if candidatePath == "." {
		probes[0], probes[1] = "", ""
	}
	names := make([]string, 0, len(probes)*len(commits))
	for _, c := range commits {
		for _, name := range probes {
			names = append(names, c.ID+":"+name)
		}
	}
	ids, err := r.resolveObjectIDs(ctx, names)
	if err != nil {
		return nil, err
	}
	var found []string
	for id := range slices.Chunk(ids, len(probes)) {
		if isDirectory, hasSpecificationFile := id[1] != "", cmp.Or(id[2], id[3]) != ""; isDirectory && !hasSpecificationFile {
			id[0] = ""
		}
		found = append(found, id[0])
	}
	return found, nil
}

// findMoveTarget returns the path in target to which most specification files of origin were renamed, or "".
func (r *Repo) findMoveTarget(ctx context.Context, origin, target *gitCommit) (string, error) {
	out, err := r.runGit(ctx, "diff-tree", "-r", "-z", "--find-renames", "--diff-filter=R", "--name-status", origin.ID, target.ID)
	if err != nil {
		return "", err
	}
	best, votes := "", map[string]int{}
	for rename := range slices.Chunk(strings.Split(string(out), "\x00"), 3) { // status, old name, new name
		if len(rename) < 3 {
			break
		}
		if candidatePath, moved := inferMovedRoot(origin.Path, rename[1], rename[2]); moved {
			if votes[candidatePath]++; votes[candidatePath] > votes[best] {
				best = candidatePath
			}
		}
	}
	if best == "" {
		return "", nil
	}
	// A specification that exists at best in both commits is a different one, which only exchanged some files.
	found, err := r.listSpecificationIDs(ctx, best, origin, target)
	if err != nil || found[0] != "" || found[1] == "" {
		return "", err
	}
	return best, nil
}

// inferMovedRoot returns the specification's new root, if renaming oldName to newName is part of a move of root.
func inferMovedRoot(root, oldName, newName string) (string, bool) {
	if oldName == root {
		return newName, true
	}
	within, inside := strings.CutPrefix(oldName, root+"/")
	if !inside && root != "." {
		return "", false
	}
	if newName == within {
		return ".", true
	}
	return strings.CutSuffix(newName, "/"+within)
}
