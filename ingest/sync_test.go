package ingest_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ripple/ingest"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

// newSyncRequest returns a request that syncs spec/ of the repository at url into the system of s.
func (s testSystem) newSyncRequest(url, cacheDirectory string) ingest.SyncRequest {
	return ingest.SyncRequest{CacheDirectory: cacheDirectory, Repositories: []ingest.Repository{
		{URL: url, Name: s.system, Systems: []ingest.RepositorySystem{{Path: "spec", Name: s.system}}},
	}}
}

// requireSync runs a request with one repository, which must succeed.
func (s testSystem) requireSync(t *testing.T, request ingest.SyncRequest) ingest.SyncResult {
	t.Helper()
	result := testutil.Must(s.Sync(t.Context(), request))(t)[0]
	if result.Failed {
		t.Fatalf("the sync failed: %+v", result)
	}
	return result
}

// describeRepositories returns each repository's name, failure flag and systems, with "!" after a failed system.
func describeRepositories(statuses []ingest.RepositoryStatus) (lines []string) {
	for _, status := range statuses {
		line := fmt.Sprintf("%s failed=%t", status.Name, status.Failed)
		for _, system := range status.Systems {
			if line += " " + system.Path + "=" + system.Name; system.Error != "" {
				line += "!"
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func TestSync_FollowsRepository(t *testing.T) {
	r, s := newRepository(t), newSQLiteSystem(t)
	r.commitVariants("A", "AB")
	r.RunGit("branch", "topic")
	r.RunGit("tag", "--annotate", "--message", "release", "v1")
	request := s.newSyncRequest(r.Dir, t.TempDir())
	testutil.RequireEqual(t, "added revisions", 2, s.requireSync(t, request).Results[0].Added)

	request.CacheDirectory = t.TempDir()
	testutil.RequireEqual(t, "unchanged", true, s.requireSync(t, request).Unchanged)
	testutil.RequireEqual(t, "clones of an unchanged repository", 0, len(testutil.Must(filepath.Glob(filepath.Join(request.CacheDirectory, "*.git")))(t)))

	testutil.RequireNoError(t, s.Delete(t.Context(), s.system))
	s.requireSync(t, request)
	testutil.RequireEqual(t, "the chain of a deleted system", []string{"AB +1", "A"}, s.describeChain(t, "v1"))

	r.RunGit("reset", "--hard", "HEAD~")
	r.RunGit("branch", "-D", "topic")
	r.RunGit("branch", "topic/nested")
	r.RunGit("tag", "--delete", "v1")
	testutil.RequireEqual(t, "reported ref updates", 3, len(s.requireSync(t, request).Results[0].RefUpdates))
	testutil.RequireEqual(t, "the chain after a force push", []string{"A"}, s.describeChain(t, ""))

	r.RunGit("switch", "--create", "trunk")
	r.commitVariants("AC")
	s.requireSync(t, request)
	testutil.RequireEqual(t, "the chain of the new default branch", []string{"AC +1", "A"}, s.describeChain(t, ""))
}

func TestSync_IsolatesFailures(t *testing.T) {
	s := newSQLiteSystem(t)
	listed, discovered, invalid := newRepository(t), repository{testutil.NewRepository(t, "--object-format=sha256"), t}, newRepository(t)
	listed.writeFiles("unlisted", buildShopFiles("A")...)
	testutil.WriteFile(t, listed.Path("ripple.yaml"), "systems: [{path: absent, name: first}, {path: spec, name: second}]\n")
	listed.commitVariants("A")
	discovered.commitVariants("A")
	testutil.WriteFile(t, invalid.Path("ripple.yaml"), "systems: 1\n")
	invalid.commitVariants("A")
	request := ingest.SyncRequest{CacheDirectory: t.TempDir(), Repositories: []ingest.Repository{
		{URL: filepath.Join(t.TempDir(), "absent.git")},
		{URL: newRepository(t).Dir, Name: "empty"},
		{URL: invalid.Dir, Name: "invalid"},
		{URL: listed.Dir, Name: "listed"},
		{URL: discovered.Dir, Name: "discovered"},
	}}
	testutil.Must(s.Sync(t.Context(), request))(t)
	statuses := testutil.Must(s.Status(t.Context()))(t).Repositories
	testutil.RequireEqual(t, "the statuses", []string{
		"absent failed=true", "discovered failed=false spec=shop", "empty failed=true", "invalid failed=true",
		"listed failed=true absent=first! spec=second",
	}, describeRepositories(statuses))
	testutil.RequireEqual(t, "the systems", []string{"second", "shop"}, s.listSystemNames(t))
	if !strings.HasPrefix(statuses[3].Error, "ripple.yaml:1:10") || !statuses[4].LastSuccess.IsZero() {
		t.Errorf("got %+v, expected a located error and no last success", statuses[3:])
	}

	limited := testutil.Must(s.ListRepositories(query.WithSystems(t.Context(), []string{"second"})))(t)
	testutil.RequireEqual(t, "the statuses in scope", []string{"listed failed=false spec=second"}, describeRepositories(limited))

	request.Repositories, request.Names = request.Repositories[3:], []string{"discovered"}
	testutil.RequireNoError(t, os.Rename(discovered.Dir, discovered.Dir+".moved"))
	testutil.RequireEqual(t, "results for one name", 1, len(testutil.Must(s.Sync(t.Context(), request))(t)))
	remaining := testutil.Must(s.ListRepositories(t.Context()))(t)
	testutil.RequireEqual(t, "the statuses of the configured repositories",
		[]string{"discovered failed=true spec=shop", "listed failed=true absent=first! spec=second"}, describeRepositories(remaining))
	testutil.RequireEqual(t, "the last success", statuses[1].LastSuccess, remaining[0].LastSuccess)
}

func TestSync_ReportsNameClash(t *testing.T) {
	first, second, s := newRepository(t), newRepository(t), newSQLiteSystem(t)
	first.commitVariants("A")
	first.writeFiles("tools", buildShopFiles("XY")...)
	first.CommitAll("tools")
	second.commitVariants("BC")
	request := ingest.SyncRequest{CacheDirectory: t.TempDir(), Repositories: []ingest.Repository{{URL: first.Dir, Name: "a"}, {URL: second.Dir, Name: "b"}}}
	testutil.Must(s.Sync(t.Context(), request))(t)
	statuses := testutil.Must(s.ListRepositories(t.Context()))(t)
	testutil.RequireEqual(t, "the statuses", []string{"a failed=true spec=shop tools=!", "b failed=true spec=!"}, describeRepositories(statuses))
	if message := statuses[1].Systems[0].Error; !strings.Contains(message, "set `name` under") {
		t.Errorf("got %q, expected the remedy in config.yaml", message)
	}
}

func TestSync_RejectsForkWithSameSystemName(t *testing.T) {
	original, s := newRepository(t), newSQLiteSystem(t)
	original.commitVariants("A")
	fork := original.cloneWithOrigin()
	fork.commitVariants("AX")
	original.commitVariants("AB")
	s.system = "shop"
	request := ingest.SyncRequest{CacheDirectory: t.TempDir(), Repositories: []ingest.Repository{
		{URL: original.Dir, Name: "original"}, {URL: fork.Dir, Name: "fork"},
	}}
	for range 2 { // the second run lists the fork first
		testutil.Must(s.Sync(t.Context(), request))(t)
		statuses := testutil.Must(s.ListRepositories(t.Context()))(t)
		testutil.RequireEqual(t, "the statuses", []string{"fork failed=true spec=!", "original failed=false spec=shop"}, describeRepositories(statuses))
		testutil.RequireEqual(t, "the chain", []string{"AB +1", "A"}, s.describeChain(t, ""))
		slices.Reverse(request.Repositories)
	}

	request.Repositories = request.Repositories[1:]
	s.requireSync(t, request)
	testutil.RequireEqual(t, "the chain once only the fork is listed", []string{"AX +1", "A"}, s.describeChain(t, ""))
}

func TestSync_RejectsInvalidRequest(t *testing.T) {
	s := newSQLiteSystem(t)
	for expected, request := range map[string]ingest.SyncRequest{
		"repository 1: the URL must":          {Repositories: []ingest.Repository{{URL: "--version"}}},
		`1 and 2 are both named "shop"`:       {Repositories: []ingest.Repository{{URL: "a/shop"}, {URL: "b/shop.git"}}},
		`the path "../spec" must be relative`: {Repositories: []ingest.Repository{{URL: "a", Systems: []ingest.RepositorySystem{{Path: "../spec"}}}}},
		`no repository is named "b"`:          {Repositories: []ingest.Repository{{URL: "a"}}, Names: []string{"b"}},
	} {
		request.CacheDirectory = t.TempDir()
		_, err := s.Sync(t.Context(), request)
		expectError(t, err, ingest.ErrInvalid, expected)
	}
}

// startGitServer runs handler on loopback, and returns its host and port.
func startGitServer(t *testing.T, handler http.HandlerFunc) string {
	t.Setenv("no_proxy", "*")
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestSync_KeepsCredentialsSecret(t *testing.T) {
	r, directory := newRepository(t), t.TempDir()
	s := newSystem(t, filepath.Join(directory, "store.db"))
	r.commitVariants("A")
	r.RunGit("update-server-info")
	// The user's configuration saves credentials, and has a password prompt that leaves a file.
	t.Chdir(directory)
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(directory, "gitconfig"))
	testutil.WriteFile(t, "gitconfig", fmt.Sprintf("[credential]\nhelper = store --file '%s/credentials'\n", filepath.ToSlash(directory)))
	t.Setenv("GIT_ASKPASS", "touch")
	host := startGitServer(t, func(w http.ResponseWriter, request *http.Request) {
		switch user, password, _ := request.BasicAuth(); {
		case user == "ci" && password == "hunter2/$x":
			http.FileServer(http.Dir(r.Dir)).ServeHTTP(w, request)
		case user == "":
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
		default:
			http.Error(w, "wrong password "+password, http.StatusForbidden)
		}
	})
	var results []ingest.SyncResult
	for _, credentials := range []string{"", "ci:hunter2-wrong@", "ci:hunter2%2F$x@"} {
		request := s.newSyncRequest("http://"+credentials+host+"/.git", "cache")
		results = append(results, testutil.Must(s.Sync(t.Context(), request))(t)...)
	}
	if !strings.Contains(results[0].Error, "prompts disabled") || !strings.Contains(results[1].Error, "403") || results[2].Failed ||
		strings.Contains(fmt.Sprint(results), "hunter2") {
		t.Errorf("got %+v, expected two failures and a success, without a password", results)
	}
	testutil.RequireNoError(t, filepath.WalkDir(directory, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (strings.HasPrefix(entry.Name(), "Username") || bytes.Contains(testutil.Must(os.ReadFile(path))(t), []byte("hunter2"))) {
			t.Errorf("%s contains a password, or was made by a prompt", path)
		}
		return err
	}))
}

func TestSync_TimesOutHungServer(t *testing.T) {
	s := newSQLiteSystem(t)
	// The handler, and so the test, ends only once git's transport process is killed too.
	host := startGitServer(t, func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
	request := s.newSyncRequest("http://"+host+"/shop.git", t.TempDir())
	request.FetchTimeout = 500 * time.Millisecond
	if result := testutil.Must(s.Sync(t.Context(), request))(t)[0]; !strings.Contains(result.Error, "timed out after 500ms") {
		t.Errorf("got %+v, expected a timeout", result)
	}
}

func TestSync_FetchesRepositoriesConcurrently(t *testing.T) {
	secondRequested := make(chan struct{})
	markSecondRequested := sync.OnceFunc(func() { close(secondRequested) })
	host := startGitServer(t, func(w http.ResponseWriter, request *http.Request) {
		if strings.HasPrefix(request.URL.Path, "/second") {
			markSecondRequested()
		}
		select {
		case <-secondRequested:
			http.NotFound(w, request)
		case <-request.Context().Done():
		}
	})
	results := testutil.Must(newSQLiteSystem(t).Sync(t.Context(), ingest.SyncRequest{
		CacheDirectory: t.TempDir(), Repositories: []ingest.Repository{{URL: "http://" + host + "/first.git"}, {URL: "http://" + host + "/second.git"}},
	}))(t)
	for i, name := range []string{"first", "second"} {
		if results[i].Name != name || !strings.Contains(results[i].Error, "not found") {
			t.Errorf("result %d is %+v, expected the server's response for %s", i, results[i], name)
		}
	}
}
