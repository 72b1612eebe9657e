package webhook

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"ripple/ingest"
	"ripple/internal/dev/testutil"
	"ripple/query"
	"ripple/query/api"
)

func TestDeliver_OnlyNewBreakingRevisionsOfDefaultBranch(t *testing.T) {
	f := newFixture(t)
	f.pushChain("", "ABCDEFG")
	f.pushChain("ABCDEFG", "ABCDEF")
	f.expectDelivery() // stored before the URL was configured

	f.pushChain("ABCDEF", "ABCDE", "ABCDEX", "ABCDEXY", "A[", "ABCD")
	f.storeRevisions(newRevision("ABCD", "ABC", "feature"))
	f.expectDelivery("ABCDE", "ABCD")
	f.expectDelivery()

	f.pushChain("ABCD", "ABC") // a fast-forward merge of a stored revision
	f.expectDelivery("ABC")

	merge := newRevision("ABC", "A", "main")
	merge.Parents = append(merge.Parents, getCommitID("AB"))
	f.storeRevisions(newRevision("ABC", "AB"), merge)
	f.expectDelivery("A")
}

func TestDeliver_AppliesPolicyOfBase(t *testing.T) {
	for level, expected := range map[string][]string{"ignore": nil, "warning": nil, "error": {"AB"}} {
		t.Run(level, func(t *testing.T) {
			f := newFixture(t)
			first := newRevision("", "ABC", "main")
			first.Project = []byte(testProject + `      levels: [{subject: "shop.*", level: ` + level + "}]\n")
			f.storeRevisions(first)
			f.expectDelivery()
			f.pushChain("ABC", "AB")
			f.expectDelivery(expected...)
		})
	}
}

func TestDeliver_SkipsFirstIngestButNotItsSuccessors(t *testing.T) {
	f := newFixture(t)
	f.expectDelivery()
	f.storeRevisions(newRevision("", "ABCDE", "old")) // the default branch, until the ingest reaches main
	f.expectDelivery()
	f.pushChain("ABCDE", "ABCD", "ABC")
	f.pushChain("ABC", "AB")
	f.expectDelivery("AB")
}

func TestDeliver_SkipsOlderHistory(t *testing.T) {
	f := newFixture(t)
	f.expectDelivery()
	f.pushChain("ABC", "AB")
	f.expectDelivery()
	f.pushChain("", "ABCD", "ABC", "AB")
	f.expectDelivery()
}

func TestDeliver_RebuildNeitherAddsNorLosesMessages(t *testing.T) {
	f := newFixture(t)
	f.expectDelivery()
	f.pushChain("", "ABCDE", "ABCD")
	f.pushChain("ABCD", "ABC")
	for _, expected := range [][]string{{"ABC"}, nil} {
		testutil.Must(f.ingester.Rebuild(t.Context(), testSystem))(t)
		f.expectDelivery(expected...)
	}
}

func TestDeliver_SkipsMigration(t *testing.T) {
	path := newStorePath(t)
	testutil.WriteFile(t, path, testutil.Must(os.ReadFile("../ingest/testdata/format1/studio.db"))(t))
	f := newFixtureAt(t, path, "studio")
	f.expectDelivery()
	f.expectDelivery()
	if f.log.Len() > 0 {
		t.Errorf("expected an empty log, got %s", &f.log)
	}
	tip := testutil.Must(query.NewReader(f.store).BreakingRevision(t.Context(), api.AtRevision{InSystem: api.InSystem{System: f.system}}))(t)
	if len(tip.Changes) == 0 {
		t.Error("the migrated system has no breaking change that could have been sent")
	}
}

func TestDeliver_SkipsCopy(t *testing.T) {
	f := newFixture(t)
	f.expectDelivery()
	source := newFixture(t)
	for _, chain := range [][2]string{{"", "ABCDE"}, {"ABCDE", "ABCD"}, {"ABCD", "ABC"}} {
		source.pushChain(chain[0], chain[1])
		testutil.Must(f.ingester.Copy(t.Context(), source.store, testSystem, true))(t)
		f.expectDelivery()
	}
	f.pushChain("ABC", "AB")
	f.expectDelivery("AB")
}

func TestDeliver_UploadsOutOfOrder(t *testing.T) {
	for delay, expected := range map[time.Duration][]string{time.Hour: {"ABCD", "ABC"}, 25 * time.Hour: nil} {
		t.Run(delay.String(), func(t *testing.T) {
			f := newFixture(t)
			f.pushChain("", "ABCDE")
			f.expectDelivery()
			f.pushChain("ABCD", "ABC", "AB")
			f.expectDelivery("AB")
			f.now = f.now.Add(delay)
			f.pushChain("ABCDE", "ABCD")
			f.expectDelivery(expected...)
		})
	}
}

func TestDeliver_SkipsStoredRevisionsOfNewDefaultBranch(t *testing.T) {
	f := newFixture(t)
	f.pushChain("", "ABCDE")
	f.storeRevisions(newRevision("ABCDE", "ABCD", "develop"), newRevision("ABCD", "ABC", "develop"))
	f.expectDelivery()
	tip := newRevision("ABCD", "ABC", "develop")
	tip.DefaultBranch = "develop"
	f.storeRevisions(tip)
	f.expectDelivery()
	f.storeRevisions(newRevision("ABC", "AB", "develop"))
	f.expectDelivery("AB")
}

func TestDeliver_GitHistory(t *testing.T) {
	f, repository := newFixture(t), testutil.NewRepository(t)
	commitAndIngest := func(variants ...string) {
		for _, next := range variants {
			testutil.WriteFile(t, repository.Path("ripple.yaml"), []byte(testProject))
			for _, file := range buildFiles(next) {
				testutil.WriteFile(t, filepath.Join(repository.Path("spec"), file.Path), file.Data)
			}
			repository.CommitAll(next)
		}
		request := ingest.HistoryRequest{Path: repository.Path("spec"), System: testSystem, Force: true, Reassign: true}
		testutil.Must(f.ingester.History(t.Context(), request))(t)
	}
	f.expectDelivery()
	commitAndIngest("ABCDEF", "ABCDE")
	f.expectDelivery()
	commitAndIngest("ABCD", "ABC")
	f.expectDelivery("ABCD", "ABC")

	latest := repository.RunGit("rev-parse", "HEAD")
	for _, commit := range []string{"HEAD~2", latest} {
		repository.RunGit("reset", "--hard", commit)
		commitAndIngest()
		f.expectDelivery()
	}

	repository.RunGit("reset", "--hard", "HEAD~1")
	commitAndIngest("ABD")
	f.expectDelivery("ABD")

	repository.RunGit("checkout", "--orphan", "rewritten")
	repository.RunGit("branch", "--delete", "--force", "main")
	repository.RunGit("branch", "--move", "main")
	commitAndIngest("XYZ", "XY")
	f.expectDelivery()
	commitAndIngest("X")
	f.expectDelivery("X")
}
