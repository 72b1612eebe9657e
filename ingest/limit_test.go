package ingest_test

import (
	"context"
	"strings"
	"testing"

	"ripple/ingest"
	"ripple/internal/base/yamltree"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

// newTooDeepRevision returns a revision with a file that exceeds the nesting limit.
func newTooDeepRevision(commitID string, parents ...string) ingest.Revision {
	revision := newCommitRevision(commitID, "AB", parents...)
	nested := strings.Repeat("[", yamltree.MaxDepth+1) + strings.Repeat("]", yamltree.MaxDepth+1)
	revision.Files[1].Data = append(revision.Files[1].Data, "summary: "+nested+"\n"...)
	return revision
}

func TestStore_RecordsLimitApartFromCompileErrors(t *testing.T) {
	ctx, s := t.Context(), newSQLiteSystem(t)
	result := s.storeRevisions(t, newCommitRevision("aaaa", "A"), newTooDeepRevision("bbbb", "aaaa"))
	if result.Failed != 0 || result.OverLimit != 1 || result.Errors != nil || !strings.Contains(result.Limit, "nested") {
		t.Errorf("the result is %+v, expected a limit and no errors", result)
	}
	testutil.RequireEqual(t, "the next revision's base", "aaaa", s.storeRevisions(t, newCommitRevision("cccc", "ABC", "bbbb")).Base)

	s.downgradeDerivation(t, nil)
	status := testutil.Must(s.Status(ctx))(t).Systems[0]
	testutil.RequireEqual(t, "the failed and over-limit counts after a migration", []int{0, 1}, []int{status.Failed, status.OverLimit})
	stored := testutil.Must(s.reader.Revisions(ctx, query.RevisionsRequest{Window: query.Window{InSystem: s.inSystem()}}))(t).Items[1]
	if !stored.Compiles || stored.Errors != nil || stored.Limit != result.Limit {
		t.Errorf("the stored revision is %+v, expected limit %q and no errors", stored, result.Limit)
	}
	_, err := s.reader.Impact(ctx, query.Cause{Between: query.Between{InSystem: s.inSystem(), From: "aaaa", To: "bbbb"}})
	expectError(t, err, query.ErrBadRequest, "exceeds a limit")
}

func TestStore_RejectsLimitWithoutCommit(t *testing.T) {
	s := newSQLiteSystem(t)
	_, err := s.Store(t.Context(), s.system, newTooDeepRevision(""))
	expectError(t, err, ingest.ErrInvalid, "exceeds a limit")
}

func TestStore_StopsOnCancellation(t *testing.T) {
	s := newSQLiteSystem(t)
	var revisions []ingest.Revision
	for _, first := range "ABCDEFGHIJKLM" {
		for _, second := range "NOPQRSTUVWXYZ" {
			revisions = append(revisions, newRevision(string(first)+string(second)))
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	written := 0
	s.Progress = func(done, _ int) {
		written = done
		cancel()
	}
	_, err := s.Store(ctx, s.system, revisions...)
	expectError(t, err, context.Canceled, "")
	if stored := testutil.Must(s.Status(t.Context()))(t).Systems[0].Revisions; stored != written || stored == len(revisions) {
		t.Errorf("%d of %d revisions are stored, expected the %d written before the cancellation", stored, len(revisions), written)
	}
}

func TestHistory_ContinuesPastOversizedFile(t *testing.T) {
	s, r := newSQLiteSystem(t), newRepository(t)
	r.commitVariants("A")
	r.writeFiles("spec", ingest.File{Path: "goods.yaml", Data: []byte(strings.Repeat("#", yamltree.MaxBytes+1))})
	r.CommitAll("oversized")
	r.commitVariants("AB")
	result := s.ingestHistory(t, r.Path("spec"))
	testutil.RequireEqual(t, "the added, failed and over-limit counts", []int{3, 0, 1}, []int{result.Added, result.Failed, result.OverLimit})
	testutil.RequireEqual(t, "the over-limit count of a rebuild", 1, testutil.Must(s.Rebuild(t.Context(), s.system))(t).OverLimit)
}
