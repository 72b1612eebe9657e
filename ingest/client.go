package ingest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json"

	"ripple/internal/analysis"
	"ripple/internal/ess/scenario"
	"ripple/internal/source"
)

// maxResponseBytes exceeds the size of a Result that lists a million stored commits.
const maxResponseBytes = 64 << 20

// Server is a running `ripple serve`.
type Server struct {
	// URL is the base URL, such as https://ripple.example.com.
	URL string
	// Token is a write token. A server that runs with --no-auth needs none.
	Token string
}

// Send uploads revision, after its ancestors that the server lacks if Read found it in git. If system is empty,
// the name is chosen as in Ingester.Store.
func (s Server) Send(ctx context.Context, system string, revision Revision) (Result, error) {
	var ancestors Result
	if revision.origin.diskPath != "" {
		j, closeRepo, err := revision.newJob(ctx, system)
		defer closeRepo()
		if err != nil {
			return Result{}, err
		}
		if revision.claim = j.claim; j.claim != nil {
			if ancestors, err = s.sendMissingCommits(ctx, system, j); err != nil {
				return Result{}, err
			}
			system = ancestors.System
		}
	}
	result, err := s.postRevision(ctx, system, revision)
	if err != nil {
		return Result{}, err
	}
	result.addCounts(ancestors)
	// The server never sees the manifest, so it cannot report a listed file that is absent.
	result.Notes = append(scenario.FormatWarnings(revision.manifestWarnings.WithDirectory(cmp.Or(revision.root, revision.Path))), result.Notes...)
	return result, nil
}

// SendHistory is Ingester.History through the server. It uploads each commit that the server lacks, and then the refs.
func (s Server) SendHistory(ctx context.Context, request HistoryRequest) (Result, error) {
	p, err := request.readPlan(ctx)
	if err != nil {
		return Result{}, err
	}
	defer p.Repo.Close()
	commits, err := s.sendMissingCommits(ctx, request.System, p.job)
	if err != nil {
		return Result{}, err
	}
	p.manifest.System = commits.System
	p.manifest.findUnchangedCommits(p.history, commits.Stored)
	result, err := s.postManifest(ctx, p.manifest)
	if err != nil {
		return Result{}, err
	}
	result.addCounts(commits)
	result.Notes = slices.Concat(p.job.resultItem.projectNotes, p.job.resultItem.formatScenarioNotes())
	return result, nil
}

// sendMissingCommits uploads, without refs, the commits that j reads from git and the server lacks. Its result has
// the system's name, the counts, and in Stored what the server had before.
func (s Server) sendMissingCommits(ctx context.Context, system string, j job) (Result, error) {
	system, err := (&writer{analyzer: analysis.New()}).resolveSystemName(ctx, system, j)
	if err != nil {
		return Result{}, err
	}
	total, err := s.postManifest(ctx, &historyManifest{System: system})
	if err != nil {
		return Result{}, err
	}
	if total.Stored == nil {
		return Result{}, fmt.Errorf("the response from %s does not list the stored commits", s.URL)
	}
	if err := j.claim.inspectStoredPath(ctx, total.Stored.Path); err != nil {
		return Result{}, err
	}
	isStored := map[string]bool{}
	for _, commit := range total.Stored.Commits {
		isStored[commit] = true
	}
	for _, item := range j.listRequiredItems(func(commit string) bool { return isStored[commit] }) {
		if !item.trustsCommit || isStored[item.revision.Commit] {
			continue
		}
		revision, err := item.readRevision(ctx)
		if err != nil {
			return Result{}, err
		}
		revision.claim = j.claim
		result, err := s.postRevision(ctx, system, revision)
		if err != nil {
			return Result{}, fmt.Errorf("commit %.12s: %w", revision.Commit, err)
		}
		total.addCounts(result)
	}
	return total, nil
}

func (r *Result) addCounts(other Result) {
	r.Added, r.Failed, r.OverLimit = r.Added+other.Added, r.Failed+other.Failed, r.OverLimit+other.OverLimit
}

func (s Server) postRevision(ctx context.Context, system string, revision Revision) (Result, error) {
	return s.postArchive(ctx, func(w io.Writer) error { return WriteArchive(w, system, revision) })
}

func (s Server) postManifest(ctx context.Context, m *historyManifest) (Result, error) {
	data, err := json.Marshal(m)
	if err != nil {
		return Result{}, err
	}
	return s.postArchive(ctx, func(w io.Writer) error { return source.WriteArchive(w, []File{{Path: historyEntry, Data: data}}) })
}

// postArchive uploads the archive that writeArchive writes.
func (s Server) postArchive(ctx context.Context, writeArchive func(io.Writer) error) (Result, error) {
	base, err := url.Parse(s.URL)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.User != nil || base.RawQuery != "" {
		return Result{}, errors.New("the server's URL must have the form https://HOST[:PORT][/PATH], without credentials: set the token in RIPPLE_TOKEN")
	}
	var archive bytes.Buffer
	if err := writeArchive(&archive); err != nil {
		return Result{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, base.JoinPath("api/v1/revisions").String(), &archive)
	if err != nil {
		return Result{}, err
	}
	request.Header.Set("Content-Type", "application/gzip")
	if s.Token != "" {
		request.Header.Set("Authorization", "Bearer "+s.Token)
	}
	// Following a redirect would turn the upload into a GET, or send the token to another address.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return Result{}, err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		var problem struct {
			Detail string `json:"detail"`
		}
		_ = json.UnmarshalRead(io.LimitReader(response.Body, maxResponseBytes), &problem) // a proxy's page has no detail
		if response.StatusCode == http.StatusUnauthorized {
			problem.Detail = cmp.Or(problem.Detail, "no detail in the response") + " (`ripple ingest` sends the one in RIPPLE_TOKEN)"
		}
		return Result{}, fmt.Errorf("%s returned %s: %s", base, response.Status,
			cmp.Or(problem.Detail, response.Header.Get("Location"), "no detail in the response"))
	}
	var result Result
	if err := json.UnmarshalRead(io.LimitReader(response.Body, maxResponseBytes), &result); err != nil || result.Revision == "" && result.Stored == nil {
		return Result{}, fmt.Errorf("the response from %s is not an ingest result: check that the URL is that of a Ripple server", base)
	}
	return result, nil
}
