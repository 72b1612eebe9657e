package ingest_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"ripple/ingest"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

func newSingleScenarioReport(t *testing.T, digest, status string, completedAt int) *ingest.Report {
	t.Helper()
	return testutil.Must(ingest.ReadReport("report.json", fmt.Appendf(nil, `{"format": "ess-conformance-report/2", "spec_digest": %q, "implementation": "shop 1",
		"completed_at": %d, "counts": {"total": 1, %[3]q: 1}, "outcomes": {%[3]q: ["smoke"]}}`, digest, completedAt, status)))(t)
}

func TestMigration_KeepsReportsInOrder(t *testing.T) {
	s, revision := newSQLiteSystem(t), newRevision("A")
	digest := s.storeRevisions(t, revision).Digest
	// The second run supersedes the first by its position, and the third by its time.
	revision.Reports = []*ingest.Report{
		newSingleScenarioReport(t, digest, "failed", 2), newSingleScenarioReport(t, digest, "skipped", 2), newSingleScenarioReport(t, digest, "passed", 1),
	}
	s.storeRevisions(t, revision)
	s.downgradeDerivation(t, nil)
	statuses := map[string]string{}
	for _, item := range testutil.Must(query.NewReader(s.store).Pending(t.Context(), query.PendingRequest{AtRevision: query.AtRevision{InSystem: s.inSystem()}}))(t).Items {
		statuses[item.ID] = item.Status
	}
	testutil.RequireEqual(t, "the status after the migration", "skipped", statuses["smoke"])
}

func TestStore_RejectsNilAndZeroReports(t *testing.T) {
	s, revision := newSQLiteSystem(t), newRevision("A")
	for _, report := range []*ingest.Report{nil, {}} {
		revision.Reports = []*ingest.Report{report}
		if _, err := ingest.New(s.store).Store(t.Context(), s.system, revision); !errors.Is(err, ingest.ErrInvalid) {
			t.Errorf("report %v: %v, expected ErrInvalid", report, err)
		}
	}
}

func TestStore_RepeatedFailureAfterPassIsPending(t *testing.T) {
	s, revision := newSQLiteSystem(t), newRevision("A")
	digest := s.storeRevisions(t, revision).Digest
	for _, status := range []string{"failed", "passed", "failed"} {
		revision.Reports = []*ingest.Report{newSingleScenarioReport(t, digest, status, 1)}
		s.storeRevisions(t, revision)
	}
	s.downgradeDerivation(t, nil) // a migration must keep the repeated report too
	pending := testutil.Must(query.NewReader(s.store).Pending(t.Context(), query.PendingRequest{AtRevision: query.AtRevision{InSystem: s.inSystem()}}))(t)
	if !slices.ContainsFunc(pending.Items, func(item query.PendingScenario) bool { return item.ID == "smoke" && item.Status == "failed" }) {
		t.Errorf("the pending scenarios are %+v, expected smoke to have failed", pending.Items)
	}
}
