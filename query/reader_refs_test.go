package query_test

import (
	"testing"
	"time"

	"ripple/ingest"
	"ripple/internal/demo"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

func TestRefs_EqualTimesNewestFirst(t *testing.T) {
	commits, err := demo.BuildCommits()
	if err != nil {
		t.Fatal(err)
	}
	store, now := openSQLite(t), time.Now()
	for i, label := range []string{"one", "two"} {
		revision := ingest.Revision{Files: commits[i].Files, Labels: []string{label}, Time: now}
		if _, err := ingest.New(store).Store(t.Context(), demo.System, revision); err != nil {
			t.Fatal(err)
		}
	}
	refs, err := query.NewReader(store).Refs(t.Context(), query.InSystem{System: demo.System})
	if err != nil || len(refs.Items) != 2 || refs.Items[0].Name != "two" {
		t.Errorf("refs are %+v, with error %v", refs.Items, err)
	}
}

func TestNode_Absence(t *testing.T) {
	store := openSQLite(t)
	testutil.RequireNoError(t, demo.LoadAs(t.Context(), store, demo.System))
	for _, test := range []struct{ node, revision, expected string }{
		{"type pedal.common.Phone", "v2.1.0", "removed: Refuse rides longer than a day"},
		{"type pedal.workshop.Urgency", "v1.0.0", "later: Declare the missing urgency type"},
		{"entity pedal.passes.Sponsor", "v2.1.0", "elsewhere: Drop day passes"},
	} {
		request := query.NodeRequest{AtRevision: query.AtRevision{InSystem: query.InSystem{System: demo.System}, Revision: test.revision}, Node: test.node}
		absence := testutil.Must(query.NewReader(store).Node(t.Context(), request))(t).Absence
		if absence == nil || absence.Requested.Name != test.revision || absence.Reason+": "+absence.Nearest.Subject != test.expected {
			t.Errorf("%s at %s: absence is %+v, expected %s", test.node, test.revision, absence, test.expected)
		}
	}
}
