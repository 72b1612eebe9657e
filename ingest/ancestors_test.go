package ingest_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"ripple/ingest"
	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/internal/source"
	"ripple/internal/store"
	"ripple/query"
)

func TestIngest_StoresMissingAncestors(t *testing.T) {
	runWithEachTransport(t, func(t *testing.T, g gitIngester) {
		r := newRepository(t)
		r.commitVariants("A")
		r.commitUnrelated()
		r.commitVariants("AB")
		testutil.RequireEqual(t, "added to an empty store", 2, g.ingestHead(r).Added)
		r.commitVariants("ABC", "ABCD")
		result := g.ingestHead(r.cloneWithOrigin("--depth=4"))
		testutil.RequireEqual(t, "added from a shallow clone", [2]int{2, 4}, [2]int{result.Added, result.Total})

		r.RunGit("rm", "-r", "spec")
		r.CommitAll("gone")
		r.commitVariants(invalidVariants)
		result = g.ingestHead(r)
		testutil.RequireEqual(t, "failed, with errors", true, result.Failed == 2 && len(result.Errors) > 0)
		r.writeFiles("spec", ingest.File{Path: source.ManifestName, Data: []byte("[")})
		r.CommitAll("unreadable")
		testutil.RequireEqual(t, "an unreadable commit has errors", true, len(g.ingestHead(r).Errors) > 0)
		r.RunGit("rm", "spec/"+source.ManifestName)
		r.commitVariants("ABCDE")
		g.ingestHead(r)

		clean := newSQLiteSystem(t)
		clean.ingestHistory(t, r.Path("spec"))
		testutil.RequireEqual(t, "the query results", clean.runQueries(t), g.runQueries(t))
	})
}

func TestHistory_RefPathDefaultsToRequestedCommit(t *testing.T) {
	runWithEachTransport(t, func(t *testing.T, g gitIngester) {
		r := newRepository(t)
		r.commitVariants("A")
		r.RunGit("switch", "--create", "merged")
		r.commitVariants("AB")
		r.RunGit("switch", "main")
		r.RunGit("merge", "--no-ff", "--message", "merge", "merged")
		r.commitVariants("ABC")
		r.RunGit("tag", "v1")
		r.commitVariants("ABCD")
		t.Chdir(r.Dir)
		g.requireTip(g.runHistory(ingest.HistoryRequest{Path: "v1:spec"}), "ABC", "")
		g.requireTip(testutil.Must(g.Rebuild(t.Context(), g.system))(t), "ABC", "")

		g.requireTip(g.ingestSpecification(r), "ABCD", "")
		clean := newSQLiteSystem(t)
		clean.ingestHistory(t, r.Path("spec"))
		testutil.RequireEqual(t, "the query results", clean.runQueries(t), g.runQueries(t))
		testutil.RequireEqual(t, "added by a second run", 0, g.ingestSpecification(r).Added)
	})
}

func (s testSystem) listChangesSince(t *testing.T, since string) []query.LoggedChange {
	t.Helper()
	return testutil.Must(s.reader.ChangeLog(t.Context(), query.ChangeLogRequest{Window: query.Window{InSystem: s.inSystem(), Since: since}}))(t).Items
}

func TestCommitTime_SQLite(t *testing.T) { testCommitTime(t, newStorePath(t)) }

func TestCommitTime_Neo4j(t *testing.T) { testCommitTime(t, neo4jdev.URL(t)) }

func testCommitTime(t *testing.T, location string) {
	r, s := newRepository(t), newSystem(t, location)
	t.Setenv("GIT_AUTHOR_DATE", "2026-01-01T12:00:00Z")
	setCommitDay(t, 5)
	r.commitVariants("AB", "A")
	t.Chdir(r.Dir)
	for _, name := range []string{"HEAD~1:spec", "HEAD:spec"} {
		revision := testutil.Must(ingest.Read(t.Context(), name))(t)
		revision.CommitTime = time.Time{}
		s.uploadRevision(t, revision)
	}
	testutil.RequireEqual(t, "changes by author date", 0, len(s.listChangesSince(t, "2026-03-01")))
	s.ingestHistory(t, "spec")
	for range 2 {
		changes := s.listChangesSince(t, "2026-03-01")
		testutil.RequireEqual(t, "changes by commit date", 1, len(changes))
		ref := changes[0].Revision
		testutil.RequireEqual(t, "the dates", "2026-03-05 2026-01-01", ref.Time.Format(time.DateOnly)+" "+ref.AuthorTime.Format(time.DateOnly))
		testutil.Must(s.Rebuild(t.Context(), s.system))(t)
	}
}

func TestChangeLog_NamesCommitsThatDoNotCompile(t *testing.T) {
	r, s := newRepository(t), newSQLiteSystem(t)
	r.commitVariants("A")
	t.Setenv("GIT_AUTHOR_NAME", "Ada")
	r.commitVariants("AB[")
	broken := r.RunGit("rev-parse", "--short=8", "HEAD")
	t.Setenv("GIT_AUTHOR_NAME", "Grace")
	r.commitVariants("AB", "ABC")
	s.ingestHistory(t, r.Path("spec"))
	changes := s.listChangesSince(t, "")
	testutil.RequireEqual(t, "the caveats", [2]string{"", "may include changes from commits that could not be compiled: " + broken + " by Ada"},
		[2]string{changes[0].Revision.Caveat, changes[1].Revision.Caveat})
}

func TestUpload_RejectsInvalidHistoryManifest(t *testing.T) {
	s := newSQLiteSystem(t)
	s.storeRevisions(t, newCommitRevision("aaaa", "A"))
	for members, expected := range map[string]string{
		`"commit": "bbbb", "commits": [{"id": "bbbb"}]`:                                           "is not stored",
		`"commit": "bbbb", "commits": [{"id": "aaaa"}]`:                                           "is not one of",
		`"commit": "aaaa", "commits": [{"id": "aaaa", "parents": ["main"]}]`:                      "lower-case hex",
		`"commit": "aaaa", "commits": [{"id": "aaaa", "refs": [{"kind": "label", "name": "x"}]}]`: "invalid ref",
	} {
		var archive bytes.Buffer
		manifest := ingest.File{Path: "history.json", Data: []byte(`{"system": "` + s.system + `", ` + members + "}")}
		testutil.RequireNoError(t, source.WriteArchive(&archive, []ingest.File{manifest}))
		_, err := s.Upload(t.Context(), &archive)
		expectError(t, err, ingest.ErrInvalid, expected)
	}
	var archive bytes.Buffer
	testutil.RequireNoError(t, source.WriteArchive(&archive, []ingest.File{{Path: "history.json", Data: []byte(`{"system": "` + s.system + `"}`)}}))
	_, err := s.Upload(query.WithSystems(t.Context(), []string{"other"}), &archive)
	expectError(t, err, ingest.ErrForbidden, s.system)
}

func requireClash(t *testing.T) func(ingest.Result, error) {
	return func(_ ingest.Result, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), "give this one another name with --system") {
			t.Fatalf("got %v, expected a clash of names", err)
		}
	}
}

func TestSource_RejectsSecondSpecificationOfRepository(t *testing.T) {
	runWithEachTransport(t, func(t *testing.T, g gitIngester) {
		r := newRepository(t)
		setCommitDay(t, 1)
		r.writeFiles("dashboard", buildShopFiles("X")...)
		r.CommitAll("dashboard")
		setCommitDay(t, 2)
		r.commitVariants("A")
		g.system = "shop"
		g.ingestSpecification(r)
		testutil.Must(g.Rebuild(t.Context(), g.system))(t)
		requireClash(t)(g.tryHistory(ingest.HistoryRequest{Path: r.Path("dashboard")}))
		for _, name := range []string{"HEAD:dashboard", "HEAD~1:dashboard", "dashboard"} {
			requireClash(t)(g.tryRevision(r, "", name))
		}
		testutil.RequireEqual(t, "the revision count", 1, g.ingestSpecification(r).Total)
		testutil.Must(g.tryRevision(r, "dashboard", "HEAD:dashboard"))(t)

		beforeMove := r.cloneWithOrigin()
		setCommitDay(t, 3)
		r.RunGit("mv", "spec", "moved")
		r.writeFiles("moved", buildShopFiles("AB")...)
		r.CommitAll("moved")
		g.requireTip(testutil.Must(g.tryRevision(r.cloneWithOrigin("--depth=1"), "", "HEAD:moved"))(t), "moved", "")
		g.requireTip(g.ingestSpecification(beforeMove), "moved", "main stays")
		g.requireTip(g.runHistory(ingest.HistoryRequest{Path: r.Path("moved")}), "moved", "")
	})
}

func TestSource_IsInferredForSystemOfEarlierVersion(t *testing.T) {
	runWithEachTransport(t, func(t *testing.T, g gitIngester) {
		r, other := newRepository(t), newRepository(t)
		r.commitVariants("A", "AB")
		r.writeFiles("dashboard", buildShopFiles("X")...)
		r.CommitAll("dashboard")
		other.commitVariants("X", "XY")
		g.ingestSpecification(r)
		g.downgradeDerivation(t, func(batches []store.Batch) {
			for i := range batches {
				batches[i].Source = store.Source{}
			}
		})
		requireClash(t)(g.tryHistory(ingest.HistoryRequest{Path: r.Path("dashboard")}))
		requireClash(t)(g.tryHistory(ingest.HistoryRequest{Path: other.Path("spec"), Prune: true}))
		r.commitVariants("ABC")
		g.requireTip(g.ingestSpecification(r), "ABC", "")
	})
}

func TestSource_RejectsOtherRepository(t *testing.T) {
	runWithEachTransport(t, func(t *testing.T, g gitIngester) {
		r, other := newRepository(t), newRepository(t)
		r.commitVariants("A", "AB")
		other.commitVariants("X", "XY")
		withURL := func(clone repository, url string) repository {
			clone.RunGit("remote", "set-url", "origin", url)
			return clone
		}
		g.ingestSpecification(withURL(r.cloneWithOrigin(), "https://example.com/acme/shop.git"))
		r.commitVariants("ABC", "ABCD")
		g.ingestHead(withURL(r.cloneWithOrigin("--depth=1"), "git@example.com:acme/shop"))
		g.ingestSpecification(repository{r.Clone("--depth=1"), t})
		g.ingestSpecification(r)
		requireClash(t)(g.tryHistory(ingest.HistoryRequest{Path: other.Path("spec")}))
		requireClash(t)(g.tryRevision(withURL(other.cloneWithOrigin("--depth=1"), "git@example.com:acme/other"), g.system, "HEAD:spec"))

		g.requireTip(g.runHistory(ingest.HistoryRequest{Path: other.Path("spec"), Reassign: true, Force: true}), "XY", "main moved")
		g.ingestSpecification(other)
	})
}
