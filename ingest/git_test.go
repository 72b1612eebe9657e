package ingest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ripple/ingest"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

type repository struct {
	testutil.Repository
	t *testing.T
}

func newRepository(t *testing.T) repository { return repository{testutil.NewRepository(t), t} }

func (r repository) writeFiles(directory string, files ...ingest.File) {
	for _, file := range files {
		testutil.WriteFile(r.t, filepath.Join(r.Path(directory), file.Path), file.Data)
	}
}

// commitVariants commits the shop in spec/ once for each of variants, which is also the commit's subject.
func (r repository) commitVariants(variants ...string) {
	for _, v := range variants {
		r.writeFiles("spec", buildShopFiles(v)...)
		r.CommitAll(v)
	}
}

// commitUnrelated commits a change outside the specification, and returns the commit ID.
func (r repository) commitUnrelated() string {
	r.writeFiles(".", ingest.File{Path: "notes.txt", Data: []byte(r.RunGit("rev-list", "--all"))})
	return r.CommitAll("notes")
}

func TestHistory_StoresCommitsThatChangeSpecification(t *testing.T) {
	r, s := newRepository(t), newSQLiteSystem(t)
	r.commitUnrelated()
	r.commitVariants("A", "AB")
	later := r.commitUnrelated()
	r.RunGit("tag", "--annotate", "--message", "release", "v1")
	r.RunGit("tag", "a-tree", "HEAD^{tree}")
	r.commitVariants(invalidVariants, "ABCD")
	r.RunGit("rm", "-r", "spec")
	r.CommitAll("gone")
	r.commitVariants("ABC")

	result := s.ingestHistory(t, r.Path("spec"))
	testutil.RequireEqual(t, "added, failed and total", [3]int{6, 2, 6}, [3]int{result.Added, result.Failed, result.Total})
	testutil.RequireEqual(t, "main", []string{"ABC +1", "gone !", "ABCD +2", "A[ !", "AB +1", "A"}, s.describeChain(t, ""))
	for _, name := range []string{"v1", later, later[:8], "main~4", "HEAD~3^"} {
		testutil.RequireEqual(t, name, []string{"AB +1", "A"}, s.describeChain(t, name))
	}

	version := testutil.Must(s.reader.Version(t.Context(), s.system))(t)
	testutil.RequireEqual(t, "added by a second run", 0, s.ingestHistory(t, r.Path("spec")).Added)
	testutil.RequireEqual(t, "the version after it", version, testutil.Must(s.reader.Version(t.Context(), s.system))(t))
	r.commitVariants("ABCE")
	testutil.RequireEqual(t, "added after a commit", 1, s.ingestHistory(t, r.Path("spec")).Added)
}

func TestHistory_BranchesMergesAndForcePushes(t *testing.T) {
	r, s := newRepository(t), newSQLiteSystem(t)
	r.commitVariants("A")
	r.RunGit("switch", "--create", "merged")
	r.commitVariants("AB", "ABC")
	r.RunGit("switch", "main")
	r.commitUnrelated()
	r.RunGit("merge", "--no-ff", "--message", "merge", "merged")
	r.RunGit("branch", "--delete", "merged")
	r.commitVariants("ABCD")
	r.RunGit("switch", "--create", "open", "HEAD~1")
	r.commitVariants("ABCX")

	s.ingestHistory(t, r.Path("spec"))
	testutil.RequireEqual(t, "the default", []string{"ABCD +1", "merge +2", "A"}, s.describeChain(t, ""))
	testutil.RequireEqual(t, "open", []string{"ABCX +1", "merge +2", "A"}, s.describeChain(t, "open"))
	var authorship []string
	for _, logged := range testutil.Must(s.reader.ChangeLog(t.Context(), query.ChangeLogRequest{Window: query.Window{InSystem: s.inSystem()}}))(t).Items {
		authorship = append(authorship, logged.Change.Member+" by "+logged.Revision.Subject)
	}
	testutil.RequireEqual(t, "the changes", "B by AB, C by ABC, D by ABCD", joinSorted(authorship))

	r.RunGit("switch", "main")
	r.RunGit("reset", "--hard", "HEAD~1")
	r.RunGit("branch", "-D", "open")
	s.ingestHistory(t, r.Path("spec"))
	testutil.RequireEqual(t, "after a rewind", []string{"merge +2", "A"}, s.describeChain(t, ""))
	testutil.RequireEqual(t, "the deleted branch", "ABCX +1", s.describeChain(t, "open")[0])
	r.commitVariants("ABCY")
	testutil.Must(s.History(t.Context(), ingest.HistoryRequest{Path: r.Path("spec"), System: s.system, Prune: true}))(t)
	testutil.RequireEqual(t, "after a force-push", []string{"ABCY +1", "merge +2", "A"}, s.describeChain(t, ""))
	testutil.RequireEqual(t, "the refs after pruning", 1, testutil.Must(s.reader.Refs(t.Context(), s.inSystem()))(t).Total)
}

func TestHistory_MovedDirectory(t *testing.T) {
	r := newRepository(t)
	r.writeFiles(".", buildShopFiles("A")...)
	r.CommitAll("at the top")
	testutil.RequireNoError(t, os.Mkdir(r.Path("spec"), 0o750))
	r.RunGit("mv", "system.yaml", "goods.yaml", "spec")
	r.CommitAll("moved down")
	r.commitVariants("AB")
	r.RunGit("branch", "behind")
	r.RunGit("mv", "spec", "shop spec")
	r.writeFiles("shop spec", buildShopFiles("ABC")...)
	r.CommitAll("moved and edited")
	expected := []string{"moved and edited +1", "AB +1", "at the top"}

	s := newSQLiteSystem(t)
	s.ingestHistory(t, r.Path("shop spec"))
	testutil.RequireEqual(t, "from the new path", expected, s.describeChain(t, "main"))
	r.RunGit("switch", "behind")
	s = newSQLiteSystem(t)
	s.ingestHistory(t, r.Path("spec"))
	testutil.RequireEqual(t, "from the old path", expected, s.describeChain(t, "main"))
}

func TestHistory_IgnoresRenameFromOtherSystem(t *testing.T) {
	r, s := newRepository(t), newSQLiteSystem(t)
	r.writeFiles("other", buildShopFiles("ABCDEF")...)
	r.CommitAll("other")
	r.writeFiles("spec", buildShopFiles("ABCDEF")...)
	r.RunGit("rm", "other/goods.yaml")
	r.CommitAll("split")
	s.ingestHistory(t, r.Path("spec"))
	testutil.RequireEqual(t, "the first-parent chain", []string{"split"}, s.describeChain(t, ""))
}

func TestHistory_SingleFileAndSymlink(t *testing.T) {
	r := newRepository(t)
	r.writeFiles("spec", buildShopFiles("A")[0])
	if err := os.Symlink("../common/goods.yaml", r.Path("spec/goods.yaml")); err != nil {
		t.Skip(err)
	}
	for _, variants := range []string{"A", "AB"} {
		files := buildShopFiles(variants)
		r.writeFiles("common", files[1], ingest.File{Path: "all.yaml", Data: append(files[0].Data, files[1].Data...)})
		r.CommitAll(variants)
	}
	r.commitUnrelated()
	for _, path := range []string{"spec", "common/all.yaml"} {
		s := newSQLiteSystem(t)
		s.ingestHistory(t, r.Path(path))
		testutil.RequireEqual(t, path, []string{"AB +1", "A"}, s.describeChain(t, ""))
	}
}

func TestHistory_FullCloneAfterShallowClones(t *testing.T) {
	r, s := newRepository(t), newSQLiteSystem(t)
	r.commitVariants("A", "AB")
	r.commitUnrelated()
	r.commitVariants("ABC")
	testutil.RequireEqual(t, "the missing parent", r.RunGit("rev-parse", "HEAD~1"), s.ingestHistory(t, r.Clone("--depth=1").Path("spec")).MissingParent)
	testutil.RequireEqual(t, "at depth 1", []string{"ABC"}, s.describeChain(t, ""))
	r.commitUnrelated()
	boundary := r.commitUnrelated()
	r.commitVariants("ABCD")
	s.ingestHistory(t, r.Clone("--depth=2").Path("spec"))
	testutil.RequireEqual(t, "at depth 2", []string{"ABCD +1", "notes"}, s.describeChain(t, ""))

	s.ingestHistory(t, r.Path("spec"))
	clean := newSQLiteSystem(t)
	clean.ingestHistory(t, r.Path("spec"))
	// An ordinal counts every stored revision, and s also has the commit at the shallow boundary.
	ordinal := regexp.MustCompile(`"ordinal":\d+,`)
	ignoreOrdinals := cmp.Comparer(func(a, b string) bool { return ordinal.ReplaceAllString(a, "") == ordinal.ReplaceAllString(b, "") })
	testutil.RequireEqual(t, "the query results after the backfill", clean.runQueries(t), s.runQueries(t), ignoreOrdinals)
	testutil.RequireEqual(t, "the commit at the shallow boundary", []string{"notes +0", "ABC +1", "AB +1", "A"}, s.describeChain(t, boundary))
	s.ingestHistory(t, r.Clone("--depth=3").Path("spec"))
	testutil.RequireEqual(t, "the query results after another shallow clone", clean.runQueries(t), s.runQueries(t), ignoreOrdinals)
}

func TestHistory_SpecificationRestoredInShallowClone(t *testing.T) {
	r, s := newRepository(t), newSQLiteSystem(t)
	r.commitVariants("A")
	r.RunGit("rm", "-r", "spec")
	r.CommitAll("gone")
	r.commitUnrelated()
	r.commitVariants("AB")
	s.ingestHistory(t, r.Clone("--depth=3").Path("spec"))
	s.ingestHistory(t, r.Path("spec"))
	testutil.RequireEqual(t, "the first-parent chain", []string{"AB +1", "gone !", "A"}, s.describeChain(t, ""))
}

func TestHistory_OctopusAndTheirsMerges(t *testing.T) {
	r, s := newRepository(t), newSQLiteSystem(t)
	r.commitVariants("A")
	for _, variants := range []string{"AB", "AC", "AD"} {
		r.RunGit("switch", "--create", variants, "main")
		r.commitVariants(variants)
	}
	r.RunGit("switch", "main")
	r.RunGit("merge", "--no-ff", "--no-commit", "--strategy=ours", "AB", "AC")
	r.commitVariants("ABC")
	r.RunGit("merge", "--no-commit", "--strategy=ours", "AD")
	r.writeFiles("spec", buildShopFiles("AD")...)
	r.CommitAll("theirs")
	s.ingestHistory(t, r.Path("spec"))
	testutil.RequireEqual(t, "the first-parent chain", []string{"theirs +3", "ABC +2", "A"}, s.describeChain(t, ""))
	var authorship []string
	for _, logged := range testutil.Must(s.reader.ChangeLog(t.Context(), query.ChangeLogRequest{Window: query.Window{InSystem: s.inSystem()}}))(t).Items {
		authorship = append(authorship, logged.Change.Member+" by "+logged.Revision.Subject)
	}
	testutil.RequireEqual(t, "the changes", "B by AB, B by theirs, C by AC, C by theirs, D by AD", joinSorted(authorship))
}

func TestStore_CommitsInAnyOrder(t *testing.T) {
	r := newRepository(t)
	r.commitVariants("A", "AB", invalidVariants)
	r.RunGit("tag", "v1")
	r.commitVariants("ABC")
	r.commitUnrelated()
	t.Chdir(r.Path("spec"))
	s, clean := newSQLiteSystem(t), newSQLiteSystem(t)
	for _, name := range []string{"HEAD:spec", "HEAD~4:./", "v1:spec", "HEAD~3:../spec"} {
		s.storeRevisions(t, testutil.Must(ingest.Read(t.Context(), name))(t))
	}
	clean.ingestHistory(t, ".")
	testutil.RequireEqual(t, "the query results", clean.runQueries(t), s.runQueries(t))

	late := testutil.Must(ingest.Read(t.Context(), "HEAD~3:spec"))(t)
	late.Branches = []string{"main"}
	s.storeRevisions(t, late)
	testutil.RequireEqual(t, "the tip after a job that ran late", "ABC +1", s.describeChain(t, "main")[0])
}

func TestStore_BranchTipIndependentOfJobOrder(t *testing.T) {
	chain := []ingest.Revision{newCommitRevision("aaaa", "A"), newCommitRevision("bbbb", "AB", "aaaa"), newCommitRevision("cccc", "ABC", "bbbb"), newCommitRevision("dddd", "ABCD", "cccc")}
	s := newSQLiteSystem(t)
	var permute func(order []int)
	permute = func(order []int) {
		for next := range chain {
			if !slices.Contains(order, next) {
				permute(append(slices.Clip(order), next))
			}
		}
		if len(order) < len(chain) {
			return
		}
		s.system = fmt.Sprint(order)
		for _, index := range order {
			chain[index].Branches = []string{"main"}
			s.storeRevisions(t, chain[index])
		}
		testutil.RequireEqual(t, "main after "+s.system, []string{"ABCD +1", "ABC +1", "AB +1", "A"}, s.describeChain(t, "main"))
	}
	permute(nil)

	// The branch is fast-forwarded to a merge, whose second parent was its tip.
	merge, forced := newCommitRevision("eeee", "ABCDE", "aaaa", "dddd"), newCommitRevision("ffff", "AF", "aaaa")
	merge.Branches, forced.Branches = []string{"main"}, []string{"main"}
	s.storeRevisions(t, merge, chain[3])
	testutil.RequireEqual(t, "main after an old job ran again", "ABCDE +4", s.describeChain(t, "main")[0])
	s.storeRevisions(t, forced)
	testutil.RequireEqual(t, "main after a force-push", "AF +1", s.describeChain(t, "main")[0])
}

func TestHistory_MissingGitObjectIsNotStored(t *testing.T) {
	r, s := newRepository(t), newSQLiteSystem(t)
	r.commitVariants("A", "AB", "ABC")
	blob := r.RunGit("rev-parse", "HEAD~1:spec/goods.yaml")
	object := r.Path(filepath.Join(".git", "objects", blob[:2], blob[2:]))
	testutil.RequireNoError(t, os.Rename(object, object+".away"))
	if _, err := s.History(t.Context(), ingest.HistoryRequest{Path: r.Path("spec"), System: s.system}); err == nil {
		t.Fatal("a missing object went unnoticed")
	}
	testutil.RequireNoError(t, os.Rename(object+".away", object))
	s.ingestHistory(t, r.Path("spec"))
	testutil.RequireEqual(t, "the first-parent chain", []string{"ABC +1", "AB +1", "A"}, s.describeChain(t, ""))
}

func TestHistory_RejectsUncommittedSpecification(t *testing.T) {
	r := newRepository(t)
	r.commitUnrelated()
	r.writeFiles("spec", buildShopFiles("A")...)
	_, err := newSQLiteSystem(t).History(t.Context(), ingest.HistoryRequest{Path: r.Path("spec")})
	expectError(t, err, ingest.ErrInvalid, "has no specification at spec: commit it")
}

func TestHistory_OriginBranchesAndDefault(t *testing.T) {
	r, s := newRepository(t), newSQLiteSystem(t)
	r.commitVariants("A")
	r.RunGit("switch", "--create", "trunk")
	r.commitVariants("AB")
	clone := newRepository(t)
	clone.Dir = t.TempDir()
	clone.RunGit("clone", r.Dir, ".")
	clone.commitVariants("ABC")
	s.ingestHistory(t, clone.Path("spec"))
	for ref, expected := range map[string]string{"": "ABC +1", "trunk": "ABC +1", "origin/trunk": "AB +1", "main": "A"} {
		testutil.RequireEqual(t, "the tip of "+ref, expected, s.describeChain(t, ref)[0])
	}
	r.RunGit("pull", clone.Dir, "trunk")
	s.ingestHistory(t, r.cloneWithOrigin().Path("spec"))
	testutil.RequireEqual(t, "origin/trunk after a push", "ABC +1", s.describeChain(t, "origin/trunk")[0])
}
