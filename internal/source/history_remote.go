package source

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"
)

// maxReflogCommits bounds Ref.Reflog.
const maxReflogCommits = 100

// listHistoryRefs is listRefs with Ref.Reflog set. A local branch that is behind origin's, or has diverged from it,
// is replaced by origin's, so origin/NAME is listed only if NAME is ahead of it. The HEAD of a bare repository is its default branch.
func (r *Repo) listHistoryRefs(ctx context.Context) ([]Ref, error) {
	refs, err := r.listRefs(ctx)
	if err != nil {
		return nil, err
	}
	reflogs, _, err := r.readReflogs(ctx)
	if err != nil {
		return nil, err
	}
	out, err := r.runGit(ctx, "rev-parse", "--is-bare-repository")
	if err != nil {
		return nil, err
	}
	isBare, bareHead := strings.TrimSpace(string(out)) == "true", ""
	if isBare {
		out, _ = r.runGit(ctx, "symbolic-ref", "--quiet", "HEAD") // a detached HEAD names no branch
		bareHead = trimBranchPrefix(strings.TrimSpace(string(out)))
	}
	originTips := map[string]string{}
	for _, ref := range refs {
		if name, isOrigin := strings.CutPrefix(ref.Name, "origin/"); isOrigin && !ref.Tag && !ref.Unpublished {
			originTips[name] = ref.Commit
		}
	}
	isRedundant := map[string]bool{}
	for i := range refs {
		ref := &refs[i]
		if ref.Tag {
			continue
		}
		ref.Reflog = slices.Concat(reflogs["refs/heads/"+ref.Name], reflogs["refs/remotes/origin/"+ref.Name], reflogs["refs/remotes/"+ref.Name])
		ref.Default = ref.Default || ref.Name == bareHead
		switch originTip := originTips[ref.Name]; {
		case isBare || originTip == ref.Commit:
			ref.Unpublished = false
		case originTip != "":
			if ref.Unpublished, err = r.IsAncestor(ctx, originTip, ref.Commit); err != nil {
				return nil, err
			}
			if !ref.Unpublished {
				ref.Commit, ref.localCommit = originTip, ref.Commit
			}
		}
		isRedundant["origin/"+ref.Name] = !ref.Unpublished
	}
	return slices.DeleteFunc(refs, func(ref Ref) bool { return !ref.Tag && isRedundant[ref.Name] }), nil
}

// readReflogs returns the latest commits of each ref's reflog, and whether any entry is from a clone or a fetch.
func (r *Repo) readReflogs(ctx context.Context) (commitsByRef map[string][]string, hasFetched bool, err error) {
	out, err := r.runGit(ctx, "log", "--walk-reflogs", "--all", "--no-show-signature", "--format=%gD %H %gs", "--")
	commitsByRef = map[string][]string{}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		if len(fields) < 2 {
			continue
		}
		if name, _, _ := strings.Cut(fields[0], "@{"); len(commitsByRef[name]) < maxReflogCommits {
			commitsByRef[name] = append(commitsByRef[name], fields[1])
		}
		hasFetched = hasFetched || len(fields) > 2 && slices.Contains([]string{"clone", "fetch", "pull"}, strings.TrimSuffix(fields[2], ":"))
	}
	return commitsByRef, hasFetched, err
}

// ListOriginRefs asks origin for its branches and tags. It returns none for a repository that is not a clone,
// whose own refs are complete, and fails for a clone without origin.
func (r *Repo) ListOriginRefs(ctx context.Context) ([]Ref, error) {
	if r.readOriginURL(ctx) == "" {
		_, hasFetched, err := r.readReflogs(ctx)
		if err == nil && (hasFetched || r.Shallow) {
			err = errors.New("the clone has no remote named origin")
		}
		return nil, err
	}
	out, err := r.runGit(ctx, "ls-remote", "--heads", "--tags", "origin")
	var refs []Ref
	for line := range strings.Lines(string(out)) {
		commit, fullName, _ := strings.Cut(strings.TrimSpace(line), "\t")
		namespace, name, _ := strings.Cut(strings.TrimPrefix(fullName, "refs/"), "/")
		if strings.HasSuffix(name, "^{}") && len(refs) > 0 { // the commit of the preceding annotated tag
			refs[len(refs)-1].Commit = commit
		} else {
			refs = append(refs, Ref{Name: name, Tag: namespace == "tags", Commit: commit})
		}
	}
	return refs, err
}

// readOriginURL returns the URL of origin, or "" if there is no such remote.
func (r *Repo) readOriginURL(ctx context.Context) string {
	out, _ := r.runGit(ctx, "config", "--get", "remote.origin.url")
	return strings.TrimSpace(string(out))
}

// Identify returns what the clones of a repository have in common: the root of the first-parent chain of commit,
// which is "" if a shallow clone lacks it, and the OWNER/NAME of origin's URL, which is "" if there is none.
func (r *Repo) Identify(ctx context.Context, commit string) (rootCommit, remoteName string, err error) {
	out, err := r.runGit(ctx, "rev-list", "--first-parent", "--max-parents=0", commit, "--")
	if err != nil {
		return "", "", err
	}
	rootCommit = strings.TrimSpace(string(out))
	parents, err := r.readRecordedParents(rootCommit)
	if len(parents) > 0 {
		rootCommit = ""
	}
	return rootCommit, parseRemoteName(r.readOriginURL(ctx)), err
}

// parseRemoteName returns the last two segments of the path of remoteURL, or "" for a local path. It omits the
// host and any prefix, since they differ between a server's https and ssh URLs.
func parseRemoteName(remoteURL string) string {
	host, remotePath, _ := strings.Cut(remoteURL, ":")
	if strings.HasPrefix(remotePath, "//") {
		parsed, err := url.Parse(remoteURL)
		if err != nil || parsed.Host == "" {
			return ""
		}
		remotePath = parsed.Path
	} else if len(host) < 2 || strings.ContainsAny(host, `/\`) {
		return ""
	}
	remotePath = strings.TrimSuffix(strings.Trim(strings.ToLower(remotePath), "/"), ".git")
	segments := slices.DeleteFunc(strings.Split(remotePath, "/"), func(segment string) bool { return segment == "_git" }) // Azure DevOps
	return strings.Join(segments[max(0, len(segments)-2):], "/")
}

// HasSpecification reports whether commit has a specification at treePath.
func (r *Repo) HasSpecification(ctx context.Context, commit, treePath string) (bool, error) {
	ids, err := r.listSpecificationIDs(ctx, treePath, &gitCommit{Commit: Commit{ID: commit}})
	return err == nil && ids[0] != "", err
}

// ReadCommitTime returns the commit date of commit.
func (r *Repo) ReadCommitTime(ctx context.Context, commit string) (time.Time, error) {
	out, err := r.runGit(ctx, "log", "--max-count=1", "--no-show-signature", "--format=%ct", commit, "--")
	return parseUnixTime(strings.TrimSpace(string(out))), err
}
