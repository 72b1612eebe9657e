package source

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

const (
	branchPrefix = "refs/heads/"
	// maxListTimeout limits the listing of a remote's refs, which transfers no objects.
	maxListTimeout = time.Minute
)

// Clone is a bare clone of a remote in a cache directory. One process at a time has it open. Close it.
type Clone struct {
	// Directory is a repository after Fetch succeeds.
	Directory string

	remote  Remote
	timeout time.Duration
	lock    *lockedfile.File
}

// RefListing is a repository's branches and tags.
type RefListing struct {
	// objectIDs is indexed by full ref name.
	objectIDs map[string]string
	// head is the full name of the default branch.
	head string
}

// Fingerprint returns a hash that changes with any ref, and with the default branch.
func (l RefListing) Fingerprint() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, l.head, l.objectIDs))) // fmt sorts a map's keys
}

// OpenClone waits for the lock of remote's clone in cacheDirectory. timeout limits each git command.
func OpenClone(ctx context.Context, cacheDirectory string, remote Remote, timeout time.Duration) (*Clone, error) {
	cacheDirectory, err := filepath.Abs(cacheDirectory)
	if err == nil {
		err = os.MkdirAll(cacheDirectory, 0o750)
	}
	if err != nil {
		return nil, err
	}
	hash := sha256.Sum256([]byte(remote.URL))
	c := &Clone{Directory: filepath.Join(cacheDirectory, fmt.Sprintf("%x.git", hash[:10])), remote: remote, timeout: timeout}
	acquired := make(chan error)
	go func() {
		lock, err := lockedfile.Create(c.Directory + ".lock") // the operating system releases it if the process dies
		c.lock = lock
		select {
		case acquired <- err:
		case <-ctx.Done():
			if err == nil {
				_ = lock.Close()
			}
		}
	}()
	select {
	case err := <-acquired:
		return c, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Close releases the lock.
func (c *Clone) Close() error { return c.lock.Close() }

// ListRemoteRefs returns the remote's refs. It does not need the clone's files.
func (c *Clone) ListRemoteRefs(ctx context.Context) (RefListing, error) {
	out, err := c.runGitWithin(ctx, min(c.timeout, maxListTimeout), "ls-remote", "--symref", "--", c.remote.URL, "HEAD", "refs/heads/*", "refs/tags/*")
	if err != nil {
		return RefListing{}, err
	}
	return parseRefListing(out)
}

// parseRefListing reads the output of `git ls-remote --symref`.
func parseRefListing(out string) (RefListing, error) {
	listing := RefListing{objectIDs: map[string]string{}}
	var candidates, branches []string
	for line := range strings.Lines(out) {
		value, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		switch target, isSymbolic := strings.CutPrefix(value, "ref: "); {
		case isSymbolic && name == "HEAD":
			candidates = append(candidates, target)
		case isSymbolic:
		case strings.HasPrefix(name, branchPrefix):
			listing.objectIDs[name], branches = value, append(branches, name)
		case strings.HasPrefix(name, "refs/tags/") && !strings.HasSuffix(name, "^{}"):
			listing.objectIDs[name] = value
		}
	}
	// A bundle, or a repository whose HEAD is detached or unborn, names no default branch.
	for _, name := range slices.Concat(candidates, []string{branchPrefix + "main", branchPrefix + "master"}, branches) {
		if slices.Contains(branches, name) {
			listing.head = name
			return listing, nil
		}
	}
	return listing, errors.New("the repository has no branch")
}

// Fetch makes the clone's refs equal the remote's, which were listed as remoteRefs, and returns them. If verify is
// set, it also checks that no object is missing. A clone that cannot be updated is replaced: a killed git leaves
// lock files or an incomplete repository.
func (c *Clone) Fetch(ctx context.Context, remoteRefs RefListing, verify bool) (RefListing, error) {
	discarded := c.Directory + ".discarded"
	defer os.RemoveAll(discarded)
	if _, err := os.Lstat(c.Directory); !errors.Is(err, fs.ErrNotExist) {
		refs, err := c.updateRefs(ctx, remoteRefs)
		if err == nil && verify {
			_, err = c.runGitWithin(ctx, c.timeout, "fsck", "--connectivity-only", "--no-dangling")
		}
		if err == nil || ctx.Err() != nil || errors.Is(err, context.DeadlineExceeded) {
			return refs, err
		}
		// A deletion in place, if interrupted, would leave refs without their objects.
		if err := errors.Join(os.RemoveAll(discarded), os.Rename(c.Directory, discarded)); err != nil {
			return RefListing{}, err
		}
	}
	objectFormat := "sha1"
	if len(remoteRefs.objectIDs[remoteRefs.head]) == 2*sha256.Size {
		objectFormat = "sha256"
	}
	if _, err := c.runGitWithin(ctx, c.timeout, "init", "--quiet", "--bare", "--template=", "--object-format="+objectFormat); err != nil {
		return RefListing{}, err
	}
	return c.updateRefs(ctx, remoteRefs)
}

func (c *Clone) updateRefs(ctx context.Context, remoteRefs RefListing) (RefListing, error) {
	var out string
	for _, args := range [][]string{
		{"config", "--", "remote.origin.url", c.remote.URL},
		{"fetch", "--quiet", "--prune", "--update-shallow", "--no-recurse-submodules", "origin", "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"},
		{"symbolic-ref", "HEAD", remoteRefs.head},
		{"ls-remote", "--symref", "--", c.Directory}, // the remote may have changed since it was listed
	} {
		var err error
		if out, err = c.runGitWithin(ctx, c.timeout, args...); err != nil {
			return RefListing{}, err
		}
	}
	return parseRefListing(out)
}

// runGitWithin runs git on the clone without a terminal or a password prompt. After timeout it kills git and its children.
func (c *Clone) runGitWithin(ctx context.Context, timeout time.Duration, args ...string) (string, error) {
	commandCtx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	options, environment := c.remote.buildCredentialSettings()
	// Without GIT_DIR, git would treat an incomplete clone as a directory of an enclosing repository.
	environment = append(environment, "GIT_DIR="+c.Directory, "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never")
	options = append(options, "-c", "gc.autoDetach=false", "-c", "maintenance.autoDetach=false") // they would outlive the lock
	repo := Repo{Dir: filepath.Dir(c.Directory), environment: environment}
	cmd := repo.newCommand(commandCtx, slices.Concat(options, args)...)
	cmd.WaitDelay = time.Second // an SSH control master inherits git's pipes
	detachFromTerminal(cmd)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case cmd.ProcessState != nil && cmd.ProcessState.Success():
		return string(out), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case commandCtx.Err() != nil:
		return "", fmt.Errorf("git %s timed out after %s: %w", args[0], timeout, commandCtx.Err())
	case stderr.Len() > 0:
		return "", fmt.Errorf("git %s: %s", args[0], c.remote.redactSecret(strings.Join(strings.Fields(stderr.String()), " ")))
	}
	return "", fmt.Errorf("git %s: %w", args[0], err)
}
