package source

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Commit is a commit in which the specification, or its entry in the project file, differs from that of its first parent.
type Commit struct {
	ID string
	// Path is the specification's path in the commit, or before the commit if Deletes is set.
	Path    string
	Deletes bool
	// Entry is the result of ProjectFile.FingerprintEntry, or "" if the commit has no project file.
	Entry string
	// ChangesOnlyEntry means that the specification equals that of the first parent.
	ChangesOnlyEntry bool
	// Parents are, for each git parent, the nearest such commit along its first-parent chain.
	Parents []string
	// Provisional means that Parents may be wrong, because a shallow clone lacks some ancestors.
	Provisional bool
	Author      string
	// Time is the author date, and CommitTime the commit date.
	Time, CommitTime time.Time
	Subject          string
}

// History is the commits that changed a specification, and the refs that contain it.
type History struct {
	// Commits are grouped by first-parent chain, each chain oldest first.
	Commits []*Commit
	// Refs are the branches and tags that have the specification or had it.
	Refs []Ref

	byID map[string]*gitCommit
}

// gitCommit is any commit of the history.
type gitCommit struct {
	Commit
	parents []*gitCommit
	// contentID identifies the specification's files. It is empty if the commit has none.
	contentID string
	nearest   *gitCommit // the nearest commit that changed the specification, possibly this one
	// isTruncated is set at the boundary of a shallow clone, and in its descendants up to the next specification change.
	isTruncated bool
}

// ReadHistory traces the specification at treePath, across renames, through the ancestors of commit.
// If allRefs is set, it also traces it through every branch and tag.
func (r *Repo) ReadHistory(ctx context.Context, commit, treePath string, allRefs bool, projectFile ProjectFile) (*History, error) {
	refs, err := r.listHistoryRefs(ctx)
	if err != nil {
		return nil, err
	}
	tips := []string{commit}
	if allRefs {
		for _, ref := range refs {
			if ref.Default {
				tips = slices.Insert(tips, 0, ref.Commit)
			} else {
				tips = append(tips, ref.Commit)
			}
		}
	}
	h := &History{byID: map[string]*gitCommit{}}
	commits, err := r.listAncestry(ctx, tips, h.byID)
	if err != nil {
		return nil, err
	}
	if err := r.locateSpecification(ctx, commits, treePath); err != nil {
		return nil, err
	}
	if err := r.assignEntries(ctx, commits, projectFile); err != nil {
		return nil, err
	}
	for _, c := range commits {
		c.linkToParents()
	}
	h.orderCommits(tips)
	for i, ref := range refs {
		if ref.localCommit == commit && h.byID[ref.Commit] == nil { // origin's tip is not among the requested ancestors
			refs[i] = Ref{Name: ref.Name, Commit: commit, Default: ref.Default, Unpublished: true}
		}
	}
	h.Refs = slices.DeleteFunc(refs, func(ref Ref) bool { return h.FindNearest(ref.Commit) == nil })
	return h, nil
}

// FindNearest returns commit or its nearest first-parent ancestor that changed the specification, or nil.
func (h *History) FindNearest(commit string) *Commit {
	if c := h.byID[commit]; c != nil && c.nearest != nil {
		return &c.nearest.Commit
	}
	return nil
}

// listAncestry returns the ancestors of tips, parents first, and adds them to byID.
func (r *Repo) listAncestry(ctx context.Context, tips []string, byID map[string]*gitCommit) ([]*gitCommit, error) {
	lines, err := r.runGitWithInput(ctx, tips, "rev-list", "--stdin", "--topo-order", "--reverse", "--encoding=UTF-8", "--format=%H%x00%P%x00%aN%x00%at%x00%ct%x00%s")
	if err != nil {
		return nil, err
	}
	var commits []*gitCommit
	for _, line := range lines {
		fields := strings.SplitN(line, "\x00", 6)
		if len(fields) < 6 { // git prints a "commit ID" header line before each commit
			continue
		}
		c := &gitCommit{Commit: Commit{
			ID: fields[0], Author: fields[2], Time: parseUnixTime(fields[3]), CommitTime: parseUnixTime(fields[4]), Subject: fields[5],
		}}
		for parent := range strings.FieldsSeq(fields[1]) {
			c.parents = append(c.parents, byID[parent])
		}
		if len(c.parents) == 0 && r.Shallow {
			if c.Parents, err = r.readRecordedParents(c.ID); err != nil {
				return nil, err
			}
			c.isTruncated = len(c.Parents) > 0
			c.Provisional = c.isTruncated
		}
		byID[c.ID], commits = c, append(commits, c)
	}
	return commits, nil
}

func parseUnixTime(text string) time.Time {
	seconds, _ := strconv.ParseInt(text, 10, 64) // git leaves a malformed date empty
	return time.Unix(seconds, 0).UTC()
}

// readRecordedParents returns the parents in the commit object, including those that a shallow clone lacks.
func (r *Repo) readRecordedParents(commit string) ([]string, error) {
	object, err := r.objects.readObject(commit)
	if err != nil {
		return nil, err
	}
	header, _, _ := bytes.Cut(object.data, []byte("\n\n"))
	var parents []string
	for line := range strings.SplitSeq(string(header), "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, parent)
		}
	}
	return parents, nil
}

// linkToParents sets c.nearest and c.Parents. The git parents of c must already be linked.
func (c *gitCommit) linkToParents() {
	inherited, inheritedEntry := "", ""
	if len(c.parents) > 0 {
		first := c.parents[0]
		inherited, inheritedEntry, c.nearest = first.contentID, first.Entry, first.nearest
		if c.contentID == "" {
			c.Path = first.Path
		}
	}
	if c.contentID == inherited && c.Entry == inheritedEntry {
		c.isTruncated = c.isTruncated || len(c.parents) > 0 && c.parents[0].isTruncated
		return
	}
	c.nearest, c.Deletes, c.ChangesOnlyEntry = c, c.contentID == "", c.contentID == inherited
	for _, parent := range c.parents {
		if ancestor := parent.nearest; ancestor != nil && !slices.Contains(c.Parents, ancestor.ID) {
			c.Parents = append(c.Parents, ancestor.ID)
		}
		c.Provisional = c.Provisional || parent.isTruncated
	}
}

// orderCommits fills h.Commits chain by chain, since a revision is stored as its difference from the preceding one.
func (h *History) orderCommits(tips []string) {
	listed := map[string]bool{}
	for queue := tips; len(queue) > 0; queue = queue[1:] {
		var chain []*Commit
		for c := h.FindNearest(queue[0]); c != nil && !listed[c.ID]; {
			listed[c.ID], chain = true, append(chain, c)
			if len(c.Parents) == 0 {
				break
			}
			queue = append(queue, c.Parents[1:]...)
			c = h.FindNearest(c.Parents[0])
		}
		slices.Reverse(chain)
		h.Commits = append(h.Commits, chain...)
	}
}

// runGitWithInput runs git with the lines of input on stdin, and returns the lines of its output.
func (r *Repo) runGitWithInput(ctx context.Context, input []string, args ...string) ([]string, error) {
	if len(input) == 0 {
		return nil, nil
	}
	cmd := r.newCommand(ctx, args...)
	cmd.Stdin = strings.NewReader(strings.Join(input, "\n") + "\n")
	out, err := runCommand(ctx, cmd)
	return strings.Split(strings.TrimSuffix(string(out), "\n"), "\n"), err
}

// resolveObjectIDs returns the id of each named object, or "" where there is none.
func (r *Repo) resolveObjectIDs(ctx context.Context, names []string) ([]string, error) {
	ids, err := r.runGitWithInput(ctx, names, "cat-file", "--buffer", "--batch-check=%(objectname)")
	if err == nil && len(ids) != len(names) {
		err = fmt.Errorf("git cat-file returned %d lines for %d names: a path must not contain a line break", len(ids), len(names))
	}
	for i, id := range ids {
		if strings.Contains(id, " ") { // "NAME missing"
			ids[i] = ""
		}
	}
	return ids, err
}

// FirstError returns git's first error in reading an object, such as one that a partial clone could not
// fetch. Check it after a failed read, whose own error may wrongly blame the files.
func (r *Repo) FirstError() error {
	r.objects.mu.Lock()
	defer r.objects.mu.Unlock()
	return r.objects.firstErr
}
