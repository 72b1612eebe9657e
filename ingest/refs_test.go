package ingest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"ripple/ingest"
	"ripple/internal/dev/testutil"
)

// cloneWithOrigin returns a clone whose origin is r. flags are passed to git clone.
func (r repository) cloneWithOrigin(flags ...string) repository {
	clone := r
	clone.Dir = r.t.TempDir()
	clone.RunGit(append(append([]string{"clone"}, flags...), "file://"+filepath.ToSlash(r.Dir), ".")...)
	return clone
}

// setCommitDay sets the commit date of the following commits to that day of March 2026.
func setCommitDay(t *testing.T, day int) {
	t.Setenv("GIT_COMMITTER_DATE", fmt.Sprintf("2026-03-%02dT12:00:00Z", day))
}

// gitIngester ingests from git into a testSystem, directly or through a server.
type gitIngester struct {
	testSystem
	t      *testing.T
	server *ingest.Server
}

// runWithEachTransport runs test once on a store and once through a server.
func runWithEachTransport(t *testing.T, test func(*testing.T, gitIngester)) {
	t.Run("store", func(t *testing.T) { test(t, gitIngester{newSQLiteSystem(t), t, nil}) })
	t.Run("server", func(t *testing.T) {
		s := newSQLiteSystem(t)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			result, err := s.Upload(r.Context(), r.Body)
			if err != nil {
				w.WriteHeader(http.StatusUnprocessableEntity)
				_ = json.MarshalWrite(w, map[string]string{"detail": err.Error()})
				return
			}
			_ = json.MarshalWrite(w, result)
		}))
		defer server.Close()
		test(t, gitIngester{s, t, &ingest.Server{URL: server.URL}})
	})
}

func (g gitIngester) tryHistory(request ingest.HistoryRequest) (ingest.Result, error) {
	if request.System = g.system; g.server != nil {
		return g.server.SendHistory(g.t.Context(), request)
	}
	return g.History(g.t.Context(), request)
}

func (g gitIngester) runHistory(request ingest.HistoryRequest) ingest.Result {
	g.t.Helper()
	return testutil.Must(g.tryHistory(request))(g.t)
}

func (g gitIngester) ingestSpecification(r repository) ingest.Result {
	g.t.Helper()
	return g.runHistory(ingest.HistoryRequest{Path: r.Path("spec")})
}

// tryRevision ingests the one revision at name, from the root of r.
func (g gitIngester) tryRevision(r repository, system, name string) (ingest.Result, error) {
	g.t.Chdir(r.Dir)
	revision := testutil.Must(ingest.Read(g.t.Context(), name))(g.t)
	if g.server != nil {
		return g.server.Send(g.t.Context(), system, revision)
	}
	return g.Store(g.t.Context(), system, revision)
}

func (g gitIngester) ingestHead(r repository) ingest.Result {
	g.t.Helper()
	return testutil.Must(g.tryRevision(r, g.system, "HEAD:spec"))(g.t)
}

// requireTip checks the subject of the default revision, and the ref updates of result.
func (g gitIngester) requireTip(result ingest.Result, expectedSubject, expectedUpdates string) {
	g.t.Helper()
	var updates []string
	for _, update := range result.RefUpdates {
		updates = append(updates, strings.Join(strings.Fields(update.String())[1:3], " "))
	}
	testutil.RequireEqual(g.t, "the tip", expectedSubject, strings.Fields(g.describeChain(g.t, "")[0])[0])
	testutil.RequireEqual(g.t, "the ref updates", expectedUpdates, joinSorted(updates))
}

func TestRefs_StaleCloneDoesNotMoveRefsBack(t *testing.T) {
	runWithEachTransport(t, func(t *testing.T, g gitIngester) {
		r := newRepository(t)
		setCommitDay(t, 1)
		r.commitVariants("A", "AB")
		r.RunGit("tag", "stable")
		stale, shallow, behind := r.cloneWithOrigin(), r.cloneWithOrigin("--depth=1", "--no-tags"), r.cloneWithOrigin("--no-tags")
		setCommitDay(t, 2)
		r.commitVariants("ABC")
		r.RunGit("tag", "--force", "stable")
		g.requireTip(g.ingestSpecification(r), "ABC", "")
		g.requireTip(g.ingestSpecification(stale), "ABC", "main stays, stable stays")
		g.requireTip(g.ingestHead(stale), "ABC", "main stays, stable stays")
		g.requireTip(g.ingestSpecification(shallow), "ABC", "main stays")

		setCommitDay(t, 3)
		stale.commitVariants("ABX")
		g.requireTip(g.ingestSpecification(stale), "ABC", "main stays, stable stays")
		g.requireTip(g.ingestHead(stale), "ABC", "main stays")

		r.commitVariants("ABCD")
		behind.RunGit("fetch")
		g.requireTip(g.ingestSpecification(behind), "ABCD", "")
		g.requireTip(g.runHistory(ingest.HistoryRequest{Path: shallow.Path("spec"), Force: true}), "AB", "main moved")
	})
}

func TestRefs_ForcePushMovesBranch(t *testing.T) {
	runWithEachTransport(t, func(t *testing.T, g gitIngester) {
		r := newRepository(t)
		setCommitDay(t, 1)
		r.commitVariants("A", "AB", "ABC")
		old, current := r.cloneWithOrigin(), r.cloneWithOrigin()
		g.ingestSpecification(old)
		r.RunGit("reset", "--hard", "HEAD~1")
		g.requireTip(g.ingestSpecification(r.cloneWithOrigin()), "ABC", "main stays")
		current.RunGit("fetch")
		current.RunGit("reset", "--hard", "origin/main")
		g.requireTip(g.ingestSpecification(current), "AB", "main moved") // by the reflog

		setCommitDay(t, 2)
		r.RunGit("reset", "--hard", "HEAD~1")
		r.commitVariants("AX")
		g.requireTip(g.ingestHead(r.cloneWithOrigin()), "AX", "main moved") // by the commit date
		g.requireTip(g.ingestSpecification(old), "AX", "main stays")

		r.RunGit("reset", "--hard", "HEAD~1")
		g.requireTip(g.runHistory(ingest.HistoryRequest{Path: r.cloneWithOrigin().Path("spec"), Prune: true}), "A", "main moved") // by origin
	})
}

func TestRefs_PruneKeepsLiveRefs(t *testing.T) {
	runWithEachTransport(t, func(t *testing.T, g gitIngester) {
		r := newRepository(t)
		r.commitVariants("A")
		stale := r.cloneWithOrigin()
		r.RunGit("tag", "--annotate", "--message", "release", "v1")
		r.RunGit("branch", "live")
		r.RunGit("branch", "deleted")
		r.commitVariants("AB")
		g.ingestSpecification(r)
		prune := func(directory string) ingest.Result {
			return g.runHistory(ingest.HistoryRequest{Path: filepath.Join(directory, "spec"), Prune: true})
		}
		g.requireTip(prune(r.cloneWithOrigin("--depth=1").Dir), "AB", "")
		g.requireTip(prune(stale.Dir), "AB", "main stays")
		withoutOrigin := prune(r.Clone("--single-branch").Dir)
		g.requireTip(withoutOrigin, "AB", "")
		testutil.RequireEqual(t, "a note says so", true, strings.HasPrefix(strings.Join(withoutOrigin.Notes, ""), "no ref was pruned"))
		r.RunGit("branch", "--delete", "deleted")
		g.requireTip(prune(r.cloneWithOrigin("--single-branch").Dir), "AB", "deleted was")
		testutil.RequireEqual(t, "the ref count", 3, testutil.Must(g.reader.Refs(t.Context(), g.inSystem()))(t).Total)
	})
}

func TestRefs_DefaultBranchSurvivesCloneFromBeforeRename(t *testing.T) {
	r, g := newRepository(t), gitIngester{newSQLiteSystem(t), t, nil}
	r.commitVariants("A")
	stale := r.cloneWithOrigin()
	r.RunGit("branch", "--move", "trunk")
	r.commitVariants("AB")
	g.runHistory(ingest.HistoryRequest{Repository: r.cloneWithOrigin("--bare").Dir, Path: "spec"})
	g.requireTip(g.ingestSpecification(stale), "AB", "")
}

func TestRefs_ShallowCloneDoesNotHideHistory(t *testing.T) {
	runWithEachTransport(t, func(t *testing.T, g gitIngester) {
		r := newRepository(t)
		r.commitVariants("A", "AB")
		g.ingestSpecification(r)
		r.commitUnrelated()
		r.commitUnrelated()
		g.requireTip(g.ingestHead(r.cloneWithOrigin("--depth=1")), "AB", "")
		r.commitVariants("ABC", "ABCD")
		g.ingestSpecification(r)
		r.commitUnrelated()
		g.ingestHead(r.cloneWithOrigin("--depth=1"))
		g.requireTip(g.ingestSpecification(r.cloneWithOrigin()), "ABCD", "")
		testutil.RequireEqual(t, "the chain", []string{"ABCD +1", "ABC +1", "AB +1", "A"}, g.describeChain(t, ""))
	})
}
