package ingest_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"ripple/ingest"
	"ripple/internal/base/diag"
	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/internal/store"
)

const invalidProject = "systems:\n  - path: spec\n    polcy: {}\n"

// buildProject returns a ripple.yaml in which owner owns the shop in spec/, after an entry that otherOwner owns.
func buildProject(owner, otherOwner string) string {
	return fmt.Sprintf("systems:\n  - {path: other, owners: {\"*\": [%s]}}\n  - {path: spec, name: outlet, owners: {\"*\": [%s]}}\n", otherOwner, owner)
}

func (r repository) writeProject(content string) {
	r.writeFiles(".", ingest.File{Path: "ripple.yaml", Data: []byte(content)})
}

func (r repository) commitProject(subject, content string) string {
	r.writeProject(content)
	return r.CommitAll(subject)
}

// listOwners lists the first-parent chain of revision to, newest first: each subject, with the owners in its entry.
func (s testSystem) listOwners(t *testing.T, to string) (lines []string) {
	t.Helper()
	d := testutil.Must(store.LoadDraft(t.Context(), s.store, *testutil.Must(store.FindHead(t.Context(), s.store, s.system))(t)))(t)
	for _, seq := range d.FirstParentChain(testutil.Must(d.Resolve(to))(t)) {
		lines = append(lines, fmt.Sprint(d.Revision(seq).Subject, testutil.Must(d.ReadProjectEntry(t.Context(), seq))(t).FindOwners("shop.goods.Size")))
	}
	return lines
}

func (s testSystem) uploadRevision(t *testing.T, revision ingest.Revision) ingest.Result {
	t.Helper()
	var archive bytes.Buffer
	testutil.RequireNoError(t, ingest.WriteArchive(&archive, s.system, revision))
	return testutil.Must(s.Upload(t.Context(), &archive))(t)
}

func TestProjectFile_SQLite(t *testing.T) { testProjectFile(t, newStorePath(t)) }

func TestProjectFile_Neo4j(t *testing.T) { testProjectFile(t, neo4jdev.URL(t)) }

func testProjectFile(t *testing.T, location string) {
	t.Run("history, upload, rebuild and copy", func(t *testing.T) { testProjectHistory(t, location) })
	t.Run("verdicts equal the gate's", func(t *testing.T) { testStoredPolicy(t, location) })
	t.Run("backfill", func(t *testing.T) { testProjectBackfill(t, location) })
}

func testProjectHistory(t *testing.T, location string) {
	r, s, uploaded := newRepository(t), newSystem(t, location), newSystem(t, location)
	t.Chdir(r.Dir)
	r.commitVariants("A")
	r.commitProject("no entry", "systems: [{path: other}]\n")
	r.commitProject("entry", buildProject("sales", "x"))
	r.commitProject("other entry", "# shifts the lines\n"+buildProject("sales", "y"))
	r.commitVariants("AB")
	invalid := r.commitProject("invalid", invalidProject)
	r.commitVariants("ABC")
	r.commitProject("corrected", buildProject("stock", "y"))
	r.RunGit("mv", "spec", "moved")
	r.commitProject("moved", strings.Replace(buildProject("depot", "y"), "spec", "moved", 1))
	r.RunGit("rm", "ripple.yaml")
	r.CommitAll("removed")

	notes := s.ingestHistory(t, "moved").Notes
	if prefix := "no policy applies from commit " + invalid[:12] + " until ripple.yaml is corrected: ripple.yaml:3:5: "; len(notes) != 1 || !strings.HasPrefix(notes[0], prefix) {
		t.Errorf("notes = %q, expected one that starts with %q", notes, prefix)
	}
	for commit := range strings.FieldsSeq(r.RunGit("rev-list", "--reverse", "HEAD~2")) {
		result := uploaded.uploadRevision(t, testutil.Must(ingest.Read(t.Context(), commit+":spec"))(t))
		if commit == invalid {
			testutil.RequireEqual(t, "the notes of the upload", notes, result.Notes)
		}
	}
	expected := []string{"removed[]", "moved[depot]", "corrected[stock]", "ABC[]", "invalid[]", "AB[sales]", "entry[sales]", "A[]"}
	testutil.RequireEqual(t, "the history", expected, s.listOwners(t, "main"))
	testutil.RequireEqual(t, "the uploads", expected[2:], uploaded.listOwners(t, r.RunGit("rev-parse", "HEAD~2")))
	testutil.RequireEqual(t, "revisions that the uploads lack", 2, uploaded.ingestHistory(t, "moved").Added)

	testutil.Must(s.Rebuild(t.Context(), s.system))(t)
	testutil.RequireEqual(t, "after a rebuild", expected, s.listOwners(t, "main"))
	copied := openSystem(t, newStorePath(t), s.system)
	testutil.Must(copied.Copy(t.Context(), s.store, s.system, false))(t)
	testutil.RequireEqual(t, "the copy", expected, copied.listOwners(t, "main"))
}

// testProjectBackfill first stores a history as an earlier version did: without ripple.yaml, and with the commits
// that change only that file as aliases.
func testProjectBackfill(t *testing.T, location string) {
	r, s := newRepository(t), newSystem(t, location)
	t.Chdir(r.Dir)
	r.writeProject(buildProject("sales", "x"))
	r.commitVariants("A")
	first := r.RunGit("rev-parse", "HEAD")
	aliases := []string{r.commitProject("entry", buildProject("stock", "x")), r.commitUnrelated()}
	r.commitVariants("AB")
	second := r.RunGit("rev-parse", "HEAD")
	r.RunGit("rm", "ripple.yaml")
	removal := r.CommitAll("removed")
	s.storeRevisions(t,
		ingest.Revision{Files: buildShopFiles("A"), Subject: "A", Commit: first, Path: "spec", Aliases: aliases},
		ingest.Revision{Files: buildShopFiles("AB"), Subject: "AB", Commit: second, Path: "spec", Parents: []string{first}, Aliases: []string{removal}, Branches: []string{"main"}})
	testutil.RequireEqual(t, "revisions added by storing a commit again", 0, s.storeRevisions(t, testutil.Must(ingest.Read(t.Context(), second+":spec"))(t)).Added)
	testutil.RequireEqual(t, "before the backfill", []string{"AB[]", "A[]"}, s.listOwners(t, "main"))

	result := s.ingestHistory(t, "spec")
	testutil.RequireEqual(t, "added and total revisions", []int{2, 4}, []int{result.Added, result.Total})
	expected := []string{"removed[]", "AB[stock]", "entry[stock]", "A[sales]"}
	testutil.RequireEqual(t, "after the backfill", expected, s.listOwners(t, "main"))
	for _, alias := range aliases {
		testutil.RequireEqual(t, "a former alias of the first revision", expected[2:], s.listOwners(t, alias))
	}
	heads := testutil.Must(s.store.ListHeads(t.Context(), s.system))(t)
	s.ingestHistory(t, "spec")
	testutil.RequireEqual(t, "the head after a repeated ingest", heads, testutil.Must(s.store.ListHeads(t.Context(), s.system))(t))
}

func TestHistory_FollowsLinkedProjectFile(t *testing.T) {
	r, s := newRepository(t), newSQLiteSystem(t)
	testutil.RequireNoError(t, os.Symlink("target.yaml", r.Path("ripple.yaml")))
	r.writeFiles("spec", buildShopFiles("A")...)
	for _, owner := range []string{"sales", "stock"} {
		r.writeFiles(".", ingest.File{Path: "target.yaml", Data: []byte(buildProject(owner, "x"))})
		r.CommitAll("owner")
	}
	s.ingestHistory(t, r.Path("spec"))
	testutil.RequireEqual(t, "the history", []string{"owner[stock]", "owner[sales]"}, s.listOwners(t, "main"))
}

func TestStore_ReadsProjectFileOfWorkingTree(t *testing.T) {
	r, s := newRepository(t), newSQLiteSystem(t)
	r.writeFiles("spec", buildShopFiles("A")...)
	read := func(content string) ingest.Revision {
		r.writeProject(content)
		return testutil.Must(ingest.Read(t.Context(), r.Path("spec")))(t)
	}
	s.storeRevisions(t, read(buildProject("sales", "x")))
	testutil.RequireEqual(t, "revisions added by another entry", 0, s.storeRevisions(t, read(buildProject("sales", "y"))).Added)
	result := s.uploadRevision(t, read(buildProject("stock", "y")))
	testutil.RequireEqual(t, "the revisions", []string{"[stock]", "[sales]"}, s.listOwners(t, result.Revision))

	_, err := s.Store(t.Context(), s.system, read(invalidProject))
	expectError(t, err, ingest.ErrInvalid, "ripple.yaml:3:5")
	testutil.RequireEqual(t, "the first printed line", "ripple.yaml is invalid:", diag.ListErrorLines(err)[0])
	_, err = s.Store(t.Context(), s.system, ingest.Revision{Files: buildShopFiles("A"), Project: []byte(buildProject("sales", "x"))})
	expectError(t, err, ingest.ErrInvalid, "`entry_path`")
}

func TestSystemName_ComesFromProjectEntry(t *testing.T) {
	r, s := newRepository(t), newSQLiteSystem(t)
	t.Chdir(r.Dir)
	storeHead := func(system string) (ingest.Result, error) {
		return s.Store(t.Context(), system, testutil.Must(ingest.Read(t.Context(), "HEAD:spec"))(t))
	}
	r.commitVariants("A")
	testutil.RequireEqual(t, "without an entry", "shop", testutil.Must(storeHead(""))(t).System)
	r.RunGit("switch", "--create", "side")
	r.commitVariants("AX")
	r.RunGit("switch", "main")
	r.commitProject("entry", buildProject("sales", "x"))
	testutil.RequireEqual(t, "with an entry", "outlet", testutil.Must(storeHead(""))(t).System)
	testutil.RequireEqual(t, "with an argument", "given", testutil.Must(storeHead("given"))(t).System)

	r.commitProject("invalid", invalidProject)
	testutil.RequireEqual(t, "a commit with an invalid file", "outlet", testutil.Must(storeHead(""))(t).System)
	var archive bytes.Buffer
	testutil.RequireNoError(t, ingest.WriteArchive(&archive, "", testutil.Must(ingest.Read(t.Context(), "HEAD:spec"))(t)))
	_, err := s.Upload(t.Context(), &archive)
	expectError(t, err, ingest.ErrInvalid, "pass --system")
	testutil.RequireEqual(t, "a history that ends in an invalid file", "outlet", testutil.Must(s.History(t.Context(), ingest.HistoryRequest{Path: "spec"}))(t).System)
}

func TestRead_ExcludesProjectFileFromRootSpecification(t *testing.T) {
	r, s := newRepository(t), newSQLiteSystem(t)
	t.Chdir(r.Dir)
	files := buildShopFiles("A")
	r.writeFiles(".", files...)
	r.commitProject("root", strings.Replace(buildProject("sales", "x"), "spec", ".", 1))
	testutil.RequireEqual(t, "errors", nil, s.ingestHistory(t, ".").Errors)
	testutil.RequireEqual(t, "the history", []string{"root[sales]"}, s.listOwners(t, "main"))

	testutil.RequireNoError(t, os.Rename("goods.yaml", "ripple.yaml"))
	testutil.RequireEqual(t, "the file count with a domain in ripple.yaml", len(files), len(testutil.Must(ingest.Read(t.Context(), "."))(t).Files))
}
