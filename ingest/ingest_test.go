package ingest_test

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"ripple/ingest"
	"ripple/internal/dev/bench/synth"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/scenario"
	"ripple/internal/source"
	"ripple/internal/store"
	"ripple/query"
)

func newRevision(variants string, labels ...string) ingest.Revision {
	return ingest.Revision{Files: buildShopFiles(variants), Subject: variants, Labels: labels}
}

func newCommitRevision(id, variants string, parents ...string) ingest.Revision {
	return ingest.Revision{Files: buildShopFiles(variants), Subject: variants, Commit: id, Parents: parents}
}

// readExample reads the "before" or "after" revision of the example pair, with a suite of two of its scenarios.
func readExample(t *testing.T, name string) ingest.Revision {
	revision := testutil.Must(ingest.Read(t.Context(), "../examples/revision-pair/"+name))(t)
	m := testutil.Must(compile.New().Compile(revision.Files))(t)
	revision.Suite = testutil.Must(scenario.WrapSuite(scenario.NewSuite(m, testutil.Must(scenario.Derive(t.Context(), m))(t)[:2])))(t)
	revision.Labels, revision.Time = []string{name}, time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	return revision
}

func TestStore_IdentifiesRevisionByFiles(t *testing.T) {
	s := newSQLiteSystem(t)
	first := s.storeRevisions(t, newRevision("A", "one"))
	s.storeRevisions(t, newRevision("AB", "latest"), newRevision("ABC"))
	again := s.storeRevisions(t, newRevision("A", "latest"))
	testutil.RequireEqual(t, "storing it again", ingest.Result{System: s.system, Total: 3, Revision: first.Revision, Digest: first.Digest}, again)
	testutil.RequireEqual(t, "the first-parent chain", []string{"ABC +1", "AB +1", "A"}, s.describeChain(t, ""))
	testutil.RequireEqual(t, "the moved label", []string{"A"}, s.describeChain(t, "latest"))

	sibling := newRevision("AXY")
	sibling.Parent = "one"
	testutil.RequireEqual(t, "the base", first.Revision, s.storeRevisions(t, sibling).Base)
	reordered := newRevision("A")
	reordered.Subject, reordered.Files[0].Data = "commented", append(reordered.Files[0].Data, "# a note\n"...)
	s.storeRevisions(t, reordered)
	testutil.RequireEqual(t, "a digest names its first revision", []string{"A"}, s.describeChain(t, first.Digest[:10]))
}

func TestStore_TwoRevisionsOfOneCommit(t *testing.T) {
	s := newSQLiteSystem(t)
	first, second := s.storeRevisions(t, newCommitRevision("aaaa", "A")), s.storeRevisions(t, newCommitRevision("aaaa", "AB"))
	if first.Revision != "aaaa" || second.Revision == "aaaa" || second.Total != 2 || s.storeRevisions(t, newCommitRevision("aaaa", "AB")).Added != 0 {
		t.Errorf("got %+v and %+v", first, second)
	}
}

func TestStore_RenamedSystemOwesEverything(t *testing.T) {
	s, renamed := newSQLiteSystem(t), newRevision("AB")
	for i := range renamed.Files {
		renamed.Files[i].Data = bytes.ReplaceAll(renamed.Files[i].Data, []byte("shop"), []byte("mart"))
	}
	s.storeRevisions(t, newRevision("A"), renamed)
	request := query.RevisionsRequest{Window: query.Window{InSystem: s.inSystem()}}
	step := testutil.Must(s.reader.Revisions(t.Context(), request))(t).Items[0].Step
	if step == nil || step.Artifacts.Whole == "" || step.Artifacts.Owed == 0 || step.Artifacts.Owed != step.Artifacts.Total || step.Scenarios.Whole == "" {
		t.Errorf("the rename's step is %+v", step)
	}
	testutil.Must(s.Store(t.Context(), "", newRevision("A")))(t)
	testutil.Must(s.Store(t.Context(), "", renamed))(t)
	testutil.RequireEqual(t, "the systems", []string{"mart", "shop", s.system}, s.listSystemNames(t))
}

func TestStore_InvalidRevisionChangesNothing(t *testing.T) {
	s := newSQLiteSystem(t)
	s.storeRevisions(t, newCommitRevision("aaaa", "A", "cccc"), newCommitRevision("bbbb", "AB", "aaaa"))
	version := testutil.Must(s.reader.Version(t.Context(), s.system))(t)
	for _, c := range []struct {
		expected string
		revision ingest.Revision
	}{
		{"goods.yaml:", newRevision(invalidVariants)},
		{"no files", ingest.Revision{}},
		{"plain relative path", ingest.Revision{Files: []ingest.File{{Path: "../system.yaml"}}}},
		{"control characters", newRevision("ABC", "a\nb")},
		{"1 to 255 bytes", newRevision("ABC", strings.Repeat("x", 256))},
		{"lower-case hex", newCommitRevision("main", "ABC")},
		{"need a commit", newCommitRevision("", "ABC", "aaaa")},
		{`revision "nowhere"`, ingest.Revision{Files: buildShopFiles("ABC"), Parent: "nowhere"}},
		{"its own ancestor", newCommitRevision("dddd", "ABC", "dddd")},
		{"its own ancestor", newCommitRevision("cccc", "ABC", "bbbb")},
		{"its own ancestor", ingest.Revision{Files: buildShopFiles("AB"), Commit: "bbbb", Aliases: []string{"cccc"}}},
		{"the suite is of system `studio`", ingest.Revision{Files: buildShopFiles("ABC"), Suite: readExample(t, "before").Suite}},
	} {
		_, err := s.Store(t.Context(), s.system, c.revision)
		expectError(t, err, ingest.ErrInvalid, c.expected)
	}
	testutil.RequireEqual(t, "the version", version, testutil.Must(s.reader.Version(t.Context(), s.system))(t))
	nameless := newCommitRevision("eeee", invalidVariants)
	nameless.Files = nameless.Files[1:]
	_, err := s.Store(t.Context(), "", nameless)
	expectError(t, err, ingest.ErrInvalid, "pass --system")
}

func TestStore_SanitizesMetadata(t *testing.T) {
	s, revision := newSQLiteSystem(t), newCommitRevision("aaaa", "A")
	revision.Author, revision.Subject, revision.Time = "Caf\xe9", strings.Repeat("€", 400), time.Unix(1<<40, 0)
	s.storeRevisions(t, revision)
	actual := testutil.Must(s.reader.Revision(t.Context(), query.RevisionRequest{AtRevision: query.AtRevision{InSystem: s.inSystem()}}))(t)
	testutil.RequireEqual(t, "the revision", query.RevisionRef{
		ID: "aaaa", Name: "aaaa", Author: "Caf\ufffd", Subject: strings.Repeat("€", 333) + "…", Time: time.Unix(0, 0),
	}, actual.RevisionRef)
}

func TestStore_AttachmentsAffectImpact(t *testing.T) {
	s, before, after := newSQLiteSystem(t), readExample(t, "before"), readExample(t, "after")
	suite := before.Suite
	before.Suite = nil
	s.storeRevisions(t, before, after)
	impact := func() query.ImpactSummary {
		return testutil.Must(s.reader.Impact(t.Context(), query.Cause{Between: query.Between{InSystem: s.inSystem()}}))(t)
	}
	derived := impact()
	before.Suite, before.Generated = suite, ingest.Tree{"notes.md": ""}
	testutil.RequireEqual(t, "added by attaching", 0, s.storeRevisions(t, before).Added)
	attached := impact()
	if derived.Inventory != "derived" || attached.Inventory != "suite" || attached.Scenarios.Total != 2 || attached.Artifacts.Owed <= derived.Artifacts.Owed {
		t.Errorf("before attaching %+v, and after %+v", derived, attached)
	}
}

// Revisions arrive in runs of any length, so that some are stored by a writer that has just started.
func TestStore_RevisionsMatchFreshCompilation(t *testing.T) {
	s, system, random := newSQLiteSystem(t), synth.New(200, 1), rand.New(rand.NewPCG(1, 1))
	var storedFiles [][]ingest.File
	for len(storedFiles) < testutil.SampleCount(60) {
		run := make([]ingest.Revision, 1+random.IntN(15))
		for i := range run {
			system.Revise(1 + random.IntN(20))
			run[i].Files = testutil.Must(ingest.Discover(system.Files()))(t)
			if len(storedFiles)%7 == 3 { // an empty file that is added and removed
				run[i].Files, run[i].Commit = append(run[i].Files, source.NewFile("zz.yaml", []byte{})), "aaaa"
			}
			storedFiles = append(storedFiles, run[i].Files)
		}
		s.storeRevisions(t, run...)
	}
	snapshot := testutil.Must(store.NewReplicas(s.store).Snapshot(t.Context(), s.system))(t)
	testutil.RequireEqual(t, "the number of revisions", len(storedFiles), len(snapshot.Revisions()))
	for i, files := range storedFiles {
		seq := store.Seq(i + 1)
		read := testutil.Must(snapshot.ReadFiles(t.Context(), seq))(t)
		for j := range read {
			read[j] = source.NewFile(read[j].Path, read[j].Data)
		}
		testutil.RequireEqual(t, "the files", source.HashFiles(files), source.HashFiles(read))
		isNew, err := compile.New().Compile(files)
		testutil.RequireEqual(t, "whether it compiles", err == nil, snapshot.Revision(seq).HasModel())
		if err == nil {
			var expected, actual strings.Builder
			testutil.RequireNoError(t, isNew.WriteCompact(&expected))
			testutil.RequireNoError(t, snapshot.Model(seq).WriteCompact(&actual))
			testutil.RequireEqual(t, "the model", expected.String(), actual.String())
		}
	}
}
