package ingest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"time"

	"ripple/internal/base/parallel"
	"ripple/internal/base/sliceutil"
	"ripple/internal/project"
	"ripple/internal/source"
)

// Repository is a git repository to sync.
type Repository struct {
	// URL is a git URL or a local path. A user and password in it are passed to git, and never stored or reported.
	URL string
	// Name identifies the repository's status. It is, if empty, the last element of URL without ".git".
	Name string
	// Systems are, if empty, those of ripple.yaml on the default branch, else every specification on that branch.
	Systems []RepositorySystem
}

// RepositorySystem is a specification in a Repository.
type RepositorySystem struct {
	// Path is relative to the repository's root.
	Path string
	// Name is as HistoryRequest.System.
	Name string
}

// SyncRequest is the argument of Sync.
type SyncRequest struct {
	// Repositories is the store's whole list: the status of any other repository is removed.
	Repositories []Repository
	// Names, if set, limits the run to these repositories.
	Names []string
	// CacheDirectory contains a bare clone of each repository. It may be deleted between runs.
	CacheDirectory string
	// FetchTimeout limits each fetch. Zero is 10 minutes.
	FetchTimeout time.Duration
	// OnResult, if set, is called after each repository.
	OnResult func(SyncResult)
}

// SyncResult reports what Sync did with one repository.
type SyncResult struct {
	RepositoryStatus
	// Unchanged means that the repository and its stored systems were as the last run left them, so nothing was fetched.
	Unchanged bool `json:"unchanged"`
	// Results has an item for each system that was ingested.
	Results []Result `json:"results"`
}

// syncTarget is a validated Repository.
type syncTarget struct {
	name    string
	remote  source.Remote
	systems []RepositorySystem
	// checkSystem rejects the name of a system that is synced from another repository.
	checkSystem func(name string) error
}

// Sync fetches each repository, ingests the history of its systems, and records its status. The stored branches
// and tags follow the repository, through force pushes and deletions too. The failure of a repository or a system
// is in its result, and does not stop the others. The error is ErrInvalid for an invalid request, else the store's.
func (in *Ingester) Sync(ctx context.Context, request SyncRequest) ([]SyncResult, error) {
	targets, err := request.listTargets()
	if err != nil {
		return nil, err
	}
	stored, err := in.store.ReadState(ctx, syncNamespace)
	if err != nil {
		return nil, err
	}
	records := make([]syncRecord, len(targets))
	for i, target := range targets {
		records[i] = decodeSyncRecord(stored[target.name])
		delete(stored, target.name)
	}
	fetches, stopFetches := in.startFetches(ctx, request, targets, records)
	defer stopFetches()
	var results []SyncResult
	for i, target := range targets {
		if fetches[i] == nil {
			continue
		}
		// A fork passes the check of the system's source, and would overwrite and prune the refs of its original.
		target.checkSystem = func(name string) error {
			if index := slices.IndexFunc(records, func(r syncRecord) bool { return r.hasSynced(name) }); index >= 0 && index != i {
				return newInvalidError("system %q is synced from repository %q: set `name` under this repository's `systems` in config.yaml, "+
					"or remove the system from %[2]q", name, targets[index].name)
			}
			return nil
		}
		fetched := <-fetches[i]
		record, result, err := fetched.record, SyncResult{Unchanged: fetched.isUnchanged}, fetched.err
		if err == nil && !fetched.isUnchanged {
			result.Results, err = in.ingestClone(ctx, request, target, &record, fetched.refs)
		}
		if err != nil {
			record.Error = err.Error()
		}
		if err := cmp.Or(ctx.Err(), in.writeSyncRecord(ctx, target.name, &record)); err != nil {
			return results, err
		}
		records[i], result.RepositoryStatus = record, record.buildStatus(target.name)
		if results = append(results, result); request.OnResult != nil {
			request.OnResult(result)
		}
	}
	for name := range stored {
		if err := in.writeSyncRecord(ctx, name, nil); err != nil {
			return results, err
		}
	}
	return results, nil
}

// listTargets validates the request. Its errors identify a repository by position, since a URL may contain a password.
func (r SyncRequest) listTargets() ([]syncTarget, error) {
	if r.CacheDirectory == "" {
		return nil, newInvalidError("the cache directory is empty")
	}
	var targets []syncTarget
	positions := map[string]int{}
	for i, repository := range r.Repositories {
		remote, err := source.ParseRemote(repository.URL)
		if err != nil {
			return nil, newInvalidError("repository %d: %w", i+1, err)
		}
		target := syncTarget{name: cmp.Or(repository.Name, remote.GetName()), remote: remote}
		if !isValidName(target.name) {
			return nil, newInvalidError("repository %d: the name %q must be 1 to %d bytes of text without control characters", i+1, target.name, maxNameBytes)
		}
		if position, isDuplicate := positions[target.name]; isDuplicate {
			return nil, newInvalidError("repositories %d and %d are both named %q: set `name` on one of them", position, i+1, target.name)
		}
		for _, system := range repository.Systems {
			if system.Path = path.Clean(system.Path); !fs.ValidPath(system.Path) {
				return nil, newInvalidError("repository %q: the path %q must be relative to the repository's root, and inside it", target.name, system.Path)
			}
			target.systems = append(target.systems, system)
		}
		targets, positions[target.name] = append(targets, target), i+1
	}
	for _, name := range r.Names {
		if positions[name] == 0 {
			return nil, newInvalidError("no repository is named %q", name)
		}
	}
	return targets, nil
}

// computeFingerprint hashes every input of a sync of t, whose repository has refs.
func (t syncTarget) computeFingerprint(refs source.RefListing) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %s", t.remote.URL, t.systems, refs.Fingerprint())))
}

// ingestClone ingests the systems of the clone of target, which has refs, and updates record. The error is one that
// affects the whole repository.
func (in *Ingester) ingestClone(ctx context.Context, request SyncRequest, target syncTarget, record *syncRecord, refs source.RefListing) (results []Result, err error) {
	clone, err := request.openClone(ctx, target)
	if err != nil {
		return nil, err
	}
	defer clone.Close()
	systems := target.systems
	if len(systems) == 0 {
		if systems, err = findRepositorySystems(ctx, clone.Directory); err != nil {
			return nil, err
		}
	}
	previous := record.Systems
	record.Systems, record.Fingerprint = nil, target.computeFingerprint(refs)
	for _, system := range systems {
		var entry syncedSystem
		if index := slices.IndexFunc(previous, func(s syncedSystem) bool { return s.Path == system.Path }); index >= 0 {
			entry.Name, entry.LastSuccess, entry.Head = previous[index].Name, previous[index].LastSuccess, previous[index].Head
		}
		entry.Name, entry.Path = cmp.Or(system.Name, entry.Name), system.Path
		err := parallel.RecoverPanics(func() error {
			history := HistoryRequest{Repository: clone.Directory, Path: system.Path, System: system.Name, Force: true, Prune: true}
			ingested, err := in.ingestHistory(ctx, history, target.checkSystem)
			if err != nil {
				return err
			}
			entry.Name, results = ingested.System, append(results, ingested)
			entry.Head, err = requireHead(ctx, in.store, ingested.System)
			return err
		})()
		if err != nil {
			entry.Error, record.Fingerprint = formatSystemError(err), ""
		} else {
			entry.LastSuccess = record.LastAttempt
		}
		record.Systems = append(record.Systems, entry)
	}
	return results, nil
}

// formatSystemError returns the message of err and, if that recommends --system, the equivalent setting.
func formatSystemError(err error) string {
	if _, isNameError := errors.AsType[systemNameError](err); isNameError {
		return err.Error() + "\nin place of --system, set `name` under the repository's `systems` in config.yaml"
	}
	return err.Error()
}

// findRepositorySystems returns the systems of ripple.yaml at HEAD or, without that file, every specification.
func findRepositorySystems(ctx context.Context, directory string) (systems []RepositorySystem, err error) {
	head, err := source.OpenCommit(ctx, directory, "HEAD")
	if err != nil {
		return nil, err
	}
	defer head.Repo.Close()
	switch data, err := readProjectFile(head.Repo, head.Commit); {
	case err != nil:
		return nil, err
	case data == nil:
		paths, err := source.FindSpecifications(ctx, head.Repo, head.Commit)
		if err != nil {
			return nil, err
		}
		systems = sliceutil.Map(paths, func(treePath string) RepositorySystem { return RepositorySystem{Path: treePath} })
	default:
		parsed, err := project.Parse(project.FileName, data)
		if err != nil {
			return nil, err
		}
		systems = sliceutil.Map(parsed.Systems, func(s *project.System) RepositorySystem { return RepositorySystem{Path: s.Path, Name: s.Name} })
	}
	if len(systems) == 0 {
		return nil, fmt.Errorf("the default branch has no specification: list its path in %s, or under the repository's `systems`", project.FileName)
	}
	return systems, nil
}
